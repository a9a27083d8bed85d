"""Removing debug data from a scenario, as rldev's ``rlc -g`` leaves it out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from .._bytecode import END_TEXT, FUNCTIONS, Call, Code, Comma, Halt, Kind, Line, Select, Special, Tuple
from .relocation import Replacement, relocate
from .scenario import ENTRYPOINT_BASE, Scenario

T = TypeVar("T")


def strip_debug_data(scenario: Scenario) -> Scenario:
    """Without line markers, source lines, the name table, debug messages and the closing text."""
    stripped = relocate(scenario, _replacements(scenario.code))
    kidoku = tuple(value if value >= ENTRYPOINT_BASE else 0 for value in stripped.kidoku)
    return replace(stripped, kidoku=kidoku, names=())


def _replacements(code: Code) -> Iterator[Replacement]:
    messages = set(code.uses.get(FUNCTIONS["DebugMessage"].opcode, ()))
    last = len(code.kinds.rstrip(bytes([Kind.HALT]))) - 1
    run_start = 0
    for index, kind in enumerate(code.kinds):
        if kind == Kind.LINE or index in messages:
            continue
        is_end = index == last and code.raw(index) == END_TEXT
        if run_start < index:
            yield from _dropped(run_start, index, b"" if is_end else _separator(code, run_start - 1, index))
        run_start = index + 1
        if is_end:
            yield Replacement(index, index + 1, Halt().encode() if index + 1 == len(code) else b"")
        elif Kind.COMMAND <= kind <= Kind.SELECT and b"\n" in code.raw(index)[8:]:
            call = code[index]
            assert isinstance(call, Call)
            yield Replacement(index, index + 1, _without_lines(call).encode())
    yield from _dropped(run_start, len(code), b"")


def _dropped(start: int, stop: int, separator: bytes) -> Iterator[Replacement]:
    """One at a time, since a jump may land on any of them."""
    return (
        Replacement(index, index + 1, separator if index + 1 == stop else b"") for index in range(start, stop)
    )


def _separator(code: Code, before: int, after: int) -> bytes:
    """What must stay between two elements, so that they do not run together."""
    if before < 0:
        return b""
    first = code.data[code.offsets[after]]
    if code.kinds[before] == Kind.TEXT:
        runs_on = code.kinds[after] in (Kind.TEXT, Kind.COMMA) or (first == 0x21 and not code.bang_markers)
        return Line(0).encode() if runs_on else b""
    return Comma().encode() if first in b"({\\" else b""


def _without_lines(item: T) -> T:
    if isinstance(item, Select):
        choices = tuple(replace(choice, line=0) for choice in item.choices)
        first_line = None if item.first_line is None else 0
        return replace(item, choices=choices, first_line=first_line, last_lines=(0,) * len(item.last_lines))
    if isinstance(item, Call):
        return replace(item, parameters=_without_lines(item.parameters))
    if isinstance(item, Special):
        return replace(item, value=_without_lines(item.value))
    if isinstance(item, Tuple):
        has_lines = any(isinstance(inner, Line) for inner in item.items)
        items = Tuple.of(*item.values).items if has_lines else item.items
        return replace(item, items=tuple(map(_without_lines, items)))
    return item
