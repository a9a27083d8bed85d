"""A whole scenario as assembly, from which the assembler makes the same scenario."""

from collections.abc import Iterator, Mapping

from .._archive.headers import Metadata
from .._archive.scenario import ENTRYPOINT_BASE, Scenario, entry_table, is_rldev_metadata
from .._bytecode import Kind, function_of
from .directives import FORMAT_VERSION
from .literals import spell
from .printer import INDENT, format_element

_VALUES_PER_LINE = 12


def default_labels(scenario: Scenario) -> dict[int, str]:
    """A name for each element that a jump lands on or in: ``sub_N`` for a subroutine, else ``label_N``."""
    code = scenario.code
    is_called: dict[int, bool] = {}
    for operand, target in zip(code.jump_operands, code.targets(), strict=True):
        opcode = code.opcode(code.index_at(operand))
        function = function_of(opcode) if opcode else None
        start = code.offsets[code.index_at(target)]
        is_called[start] = is_called.get(start, False) or bool(function and "gosub" in function.name)
    numbered = enumerate(sorted(is_called), 1)
    return {offset: f"{'sub' if is_called[offset] else 'label'}_{number}" for number, offset in numbered}


def disassemble(scenario: Scenario, labels: Mapping[int, str] | None = None) -> str:
    """``labels`` gives offsets names of your own."""
    code, transform = scenario.code, scenario.transform
    names = default_labels(scenario) | dict(labels or {})
    entry_sign = _usual_entry_sign(scenario)
    kidoku = iter(scenario.kidoku)

    def label(target: int) -> str:
        start = code.offsets[code.index_at(target)]
        return names[start] if start == target else f"{names[start]} + {target - start}"

    lines = [*_directives(scenario, entry_sign), ""]
    printed: dict[bytes, str] = {}
    for index, (offset, kind) in enumerate(zip(code.offsets, code.kinds, strict=False)):
        if offset in names:
            lines.append(f"{names[offset]}:")
        if kind == Kind.LINE:  # Up to half of all elements, so it is spared the tree.
            lines.append(f"{INDENT}line {code.data[offset + 1] | code.data[offset + 2] << 8}")
        elif kind == Kind.MARKER and entry_sign:
            lines.append(INDENT + format_marker(next(kidoku)))
        else:
            raw = code.raw(index)
            if raw not in printed:
                text = format_element(code[index], transform, label)
                printed[raw] = INDENT + text.replace("\n", "\n" + INDENT)
            lines.append(printed[raw])
    if len(code.data) in names:
        lines.append(f"{names[len(code.data)]}:")
    return "\n".join(lines) + "\n"


def format_marker(value: int) -> str:
    """The statement for a marker that has this value in the kidoku table."""
    if value >= ENTRYPOINT_BASE:
        return f"entrypoint {value - ENTRYPOINT_BASE}"
    return f"marker {value}" if value else "marker"


def _usual_entry_sign(scenario: Scenario) -> str | None:
    """What the entrypoints start with; None if the markers are too odd to be numbered by the assembler."""
    code = scenario.code
    if code.marker_indices() != list(range(len(scenario.kidoku))):
        return None
    signs = [(value, chr(code.data[at])) for value, at in zip(scenario.kidoku, code.markers, strict=True)]
    entries = [(value, sign) for value, sign in signs if value >= ENTRYPOINT_BASE]
    entry_signs = {sign for _, sign in entries} or {"!"}
    is_usual = (
        len(entry_signs) == 1
        and len(entries) == len(scenario.entrypoints)
        and max(scenario.entrypoints, default=0) < len(scenario.entry_offsets)
        and all(sign == "@" for value, sign in signs if value < ENTRYPOINT_BASE)
    )
    return entry_signs.pop() if is_usual else None


def _directives(scenario: Scenario, entry_sign: str | None) -> Iterator[str]:
    blank, transform = Scenario(b""), scenario.transform
    yield f".format {FORMAT_VERSION}"
    yield f".compiler {scenario.compiler_version}"
    if scenario.key:
        yield f'.key "{scenario.key}"'
    if transform:
        yield f".transform {transform.name.lower()}"
    if is_rldev_metadata(scenario.metadata) and scenario.metadata[-1] == transform:
        metadata = Metadata.parse(scenario.metadata)
        yield f".rldev {metadata.compiler_version}, {'.'.join(map(str, metadata.engine_version))}"
    elif scenario.metadata:
        yield f'.metadata "{scenario.metadata.hex()}"'
    for name in scenario.names:
        yield f".name {spell(transform.decode_exact(name), transform)}"
    if scenario.savepoints != blank.savepoints:
        yield f".savepoints {', '.join(map(str, scenario.savepoints))}"
    if scenario.debug_entries != blank.debug_entries:
        yield f".debug_entries {', '.join(map(str, scenario.debug_entries))}"
    if scenario.tail:
        yield f'.tail "{scenario.tail.hex()}"'
    yield from _marker_directives(scenario, entry_sign)


def _marker_directives(scenario: Scenario, entry_sign: str | None) -> Iterator[str]:
    if entry_sign == "@":
        yield '.entry_sign "@"'
    if entry_sign is None:
        for start in range(0, len(scenario.kidoku), _VALUES_PER_LINE):
            yield f".kidoku {', '.join(map(str, scenario.kidoku[start : start + _VALUES_PER_LINE]))}"
    if scenario.repeats_first_entry:
        yield ".unused_entries first"
    expected = entry_table(scenario.entrypoints, repeat_first=scenario.repeats_first_entry)
    for number, offset in enumerate(scenario.entry_offsets):
        if offset != expected[number]:
            yield f".entry_offset {number}, {offset}"
