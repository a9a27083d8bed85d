"""The debugger's findings as lines of text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from .._debugger import Debugger, Stop, Variable
from .._machine.program import Address, Frame, Instruction
from .._symbols.watch_expressions import show_value

_BYTES_SHOWN = 12


def place(debugger: Debugger, address: Address) -> str:
    code = debugger.code
    return f"{code.name_of(address)} ({code.source(address.unit).name}:{code.line_of(address)})"


def source_lines(debugger: Debugger, address: Address, around: int = 0) -> Iterator[str]:
    lines, here = debugger.code.source(address.unit).lines, debugger.code.line_of(address)
    for number in range(max(here - around, 1), min(here + around, len(lines)) + 1):
        yield f"{'=>' if number == here else '  '} {number:>4}  {lines[number - 1].expandtabs(4)}".rstrip()
    if note := debugger.code.notes(address.unit).get(address.offset):
        yield f"   Note: {note}"


def stop_lines(debugger: Debugger, stop: Stop) -> Iterator[str]:
    if stop.text:
        yield stop.text
    if stop.write and stop.write.address != stop.address:
        yield f"  written at {place(debugger, stop.write.address)}"
    if stop.failure and (passed := stop.failure.last_pass):
        yield f"  last passed at step {passed.step:,}, {place(debugger, passed.address)}"
    yield f"Step {stop.step:,} at {place(debugger, stop.address)}"
    yield from source_lines(debugger, stop.address)
    if wait := debugger.machine.waiting:
        for each in wait.choices:
            yield f"  {each.number}. {each.text}{'' if each.enabled else ' (disabled)'}"
        yield "Answer with: " + ("choose N" if wait.kind == "choice" else "click X Y")


def stack_lines(frames: Iterable[Frame], describe: Iterable[str]) -> Iterator[str]:
    texts = (
        f"{frame.name}({', '.join(map(show_value, frame.arguments))}) at {where}"
        for frame, where in zip(frames, describe, strict=True)
    )
    level = 0
    for text, same in groupby(texts):
        count = len(list(same))
        yield f"#{level} {text}" + f" ({count:,} times)" * (count > 1)
        level += count


def variable_line(variable: Variable) -> str:
    name = f"{variable.alias} ({variable.name})" if variable.alias else variable.name
    return f"{name} = {show_value(variable.value)}"


def instruction_line(instruction: Instruction, *, is_next: bool = False) -> str:
    data = instruction.data[:_BYTES_SHOWN].hex() + "…" * (len(instruction.data) > _BYTES_SHOWN)
    mark = "=>" if is_next else "  "
    return f"{mark} {instruction.address!s:<10} {data:<{2 * _BYTES_SHOWN + 1}}  {instruction.text}"


def disassembly_lines(debugger: Debugger, instructions: Iterable[Instruction]) -> Iterator[str]:
    code, shown = debugger.code, None
    for each in instructions:
        unit, offset = each.address
        if label := code.labels(unit).get(offset):
            yield f"{label}:"
        source = code.source(unit)
        if not source.is_listing and each.line != shown and 0 < (each.line or 0) <= len(source.lines):
            shown = each.line or 0
            yield f"   ; {shown}: {source.lines[shown - 1].strip()}"
        note = code.notes(unit).get(offset)
        yield instruction_line(each, is_next=each.address == debugger.machine.address) + (
            f"  ; {note}" if note else ""
        )
