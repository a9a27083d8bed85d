"""The faults of one scenario's code and tables."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import fields, is_dataclass

from oldbytes.core import Problem, Severity

from ._archive.headers import ENTRYPOINT_COUNT
from ._archive.scenario import ENTRYPOINT_BASE, Scenario
from ._archive.seen_txt import scenario_name
from ._assembly import format_expression
from ._bytecode import BANKS, FUNCTIONS, Call, Code, Kind, Variable, constant_value

EntrypointsOf = Callable[[int], Container[int] | None]
"""Given a scenario's number, the entrypoints that it has; None if the game has no such scenario."""

_FAR_CALLS = [f.opcode for name, f in FUNCTIONS.items() if name.endswith(("jump", "farcall", "farcall_with"))]
_VARIABLE = re.compile(rb"\$(?=([^\xff\xc8])\[(?:\$\xff(....)\]|([\\(]))?)", re.DOTALL)


def check_scenario(scenario: Scenario, entrypoints_of: EntrypointsOf | None = None) -> Iterator[Problem]:
    """Calls to other scenarios are checked only if ``entrypoints_of`` is given."""
    yield from _check_jumps(scenario.code)
    yield from _check_markers(scenario)
    yield from _check_entrypoints(scenario)
    yield from _check_variables(scenario.code)
    if entrypoints_of:
        yield from _check_calls(scenario.code, entrypoints_of)


def _at(code: Code, offset: int, name: str, message: str, severity: Severity = "error") -> Problem:
    index = code.index_at(offset)
    return Problem(name, severity, message, where=f"code[{index}]", offset=code.offsets[index])


def _check_jumps(code: Code) -> Iterator[Problem]:
    for operand, target in zip(code.jump_operands, code.targets(), strict=True):
        if not code.is_boundary(target):
            index = code.index_at(target)
            lands = (
                f"in the middle of the element at 0x{code.offsets[index]:X}"
                if index < len(code)
                else f"past the end of the code at 0x{len(code.data):X}"
            )
            message = f"this jumps to 0x{target:X}, {lands}; point it at the start of an element"
            yield _at(code, operand, "bad-jump", message)


def _check_markers(scenario: Scenario) -> Iterator[Problem]:
    code, count = scenario.code, len(scenario.kidoku)
    seen: set[int] = set()
    for offset, index in zip(code.markers, code.marker_indices(), strict=True):
        if index >= count:
            message = f"marker {index} is not in the kidoku table, which has {count} values; add it there"
            yield _at(code, offset, "bad-marker", message)
        elif index in seen:
            message = (
                f"an earlier marker has index {index} too, so they share one value; number them in order"
            )
            yield _at(code, offset, "bad-marker", message)
        seen.add(index)
    if unused := sorted(set(range(count)) - seen):
        message = (
            f"no marker in the code has this index ({len(unused)} of {count} are unused); remove the value"
        )
        yield Problem("bad-marker-table", "error", message, where=f"kidoku[{unused[0]}]")
    elif len(code.markers) == count and code.marker_indices() != list(range(count)):
        message = "the markers are not numbered in the code's order, as every compiler numbers them"
        yield Problem("bad-marker-table", "warning", message, where="kidoku")


def _check_entrypoints(scenario: Scenario) -> Iterator[Problem]:
    seen = set()
    for index, value in enumerate(scenario.kidoku):
        number = value - ENTRYPOINT_BASE
        if number >= ENTRYPOINT_COUNT or number in seen:
            fault = "is defined twice" if number in seen else f"is not among 0 to {ENTRYPOINT_COUNT - 1}"
            message = f"entrypoint {number} {fault}; give it another number"
            yield Problem("bad-entrypoint", "error", message, where=f"kidoku[{index}]")
        elif number >= 0:
            seen.add(number)
    if 0 not in scenario.entrypoints:
        message = "there is no entrypoint 0, where a jump to this scenario starts; add one"
        yield Problem("no-entrypoint", "warning", message, where="kidoku")
    for number, stated in enumerate(scenario.entry_offsets):
        actual = scenario.entrypoints.get(number)
        if stated not in (
            (0, scenario.entry_offsets[0], scenario.entrypoints.get(0)) if actual is None else (actual,)
        ):
            truth = (
                "no marker defines it; set it to 0"
                if actual is None
                else f"its marker is at 0x{actual:X}; set it to that"
            )
            message = f"the header puts entrypoint {number} at 0x{stated:X}, but {truth}"
            yield Problem("bad-entrypoint", "error", message, where=f"header.entrypoints[{number}]")


def _check_variables(code: Code) -> Iterator[Problem]:
    for index in _suspects(code):
        for variable in _variables(code[index]):
            bank, position = BANKS.get(variable.bank), constant_value(variable.index)
            if bank is None:
                message = f"bank byte 0x{variable.bank:02X} is no known kind of variable"
                yield _at(code, code.offsets[index], "unknown-bank", message, "warning")
            elif position is not None and not 0 <= position < bank.size:
                message = (
                    f"{format_expression(variable)} is out of range; use an index from 0 to {bank.size - 1}"
                )
                is_allowed_by_rlvm = bank.name == "strK" and position > 0
                yield _at(
                    code,
                    code.offsets[index],
                    "bad-index",
                    message,
                    "warning" if is_allowed_by_rlvm else "error",
                )


def _suspects(code: Code) -> Iterator[int]:
    """The elements whose bytes may hold a bad variable, which spares parsing the rest."""
    last = -1
    for found in _VARIABLE.finditer(code.data):
        bank = BANKS.get(found[1][0])
        if not bank or found[3] or (found[2] and int.from_bytes(found[2], "little") >= bank.size):
            index = code.index_at(found.start())
            if index != last and code.kinds[index] != Kind.TEXT:
                yield (last := index)


def _variables(root: object) -> Iterator[Variable]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, Variable):
            yield node
        if isinstance(node, tuple):
            pending += reversed(node)
        elif is_dataclass(node):
            pending += [getattr(node, field.name) for field in reversed(fields(node))]


def _check_calls(code: Code, entrypoints_of: EntrypointsOf) -> Iterator[Problem]:
    for index in sorted(index for opcode in _FAR_CALLS for index in code.uses.get(opcode, ())):
        call = code[index]
        assert isinstance(call, Call)
        number, entry, *_ = [*map(constant_value, call.arguments), 0, 0]
        if number is None or not call.arguments:
            continue
        entrypoints = entrypoints_of(number)
        if entrypoints is None:
            message = (
                f"this goes to scenario {number}, which the game does not have; add it, or change the number"
            )
            yield _at(code, code.offsets[index], "missing-scenario", message)
        elif entry is not None and entry not in entrypoints:
            message = (
                f"this goes to entrypoint {entry}, which {scenario_name(number)} does not have; add it there"
            )
            yield _at(code, code.offsets[index], "missing-entrypoint", message)
