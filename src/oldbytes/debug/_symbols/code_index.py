"""Where the lines, statements, labels and routines of each unit lie, worked out on first use."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from oldbytes.core import (
    InvalidValueError,
    NotFoundError,
    UnsupportedError,
    Workspace,
    decode_text,
    fold_name,
)

from .._file_envelope import AnyPath
from .._machine.opening import AnyMachine
from .._machine.program import Address, Instruction
from .sidecars import SymbolSearch, UnitSymbols


@dataclass(frozen=True, slots=True)
class Source:
    """The text that a unit's lines count in, from 1."""

    unit: int
    name: str
    lines: Sequence[str]
    path: Path | None = None
    """The file on disk. There is none for a listing, or for a source that was saved with symbols."""
    is_listing: bool = False

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def source_lines(text: str) -> list[str]:
    """Split as editors do, at line ends and at no other control character."""
    lines = re.split(r"\r\n?|\n", text)
    return lines if lines[-1] else lines[:-1]


class UnitIndex:
    def __init__(
        self, machine: AnyMachine, number: int, symbols: UnitSymbols, workspace: Workspace | None
    ) -> None:
        self._machine, self._number, self._workspace, self.symbols = machine, number, workspace, symbols
        self.unit = machine.unit(number)

    @property
    def labels(self) -> dict[int, str]:
        return {**self.unit.labels, **self.symbols.labels}

    @cached_property
    def named(self) -> list[tuple[int, str]]:
        return sorted(self.labels.items())

    @cached_property
    def routines(self) -> list[int]:
        return sorted(self._machine.routines(self._number))

    @cached_property
    def raw(self) -> Sequence[Instruction]:
        return self._machine.instructions(self._number)

    @cached_property
    def offsets(self) -> list[int]:
        return [each.address.offset for each in self.raw]

    @cached_property
    def sourced(self) -> tuple[Source, list[int]]:
        """The source, and each instruction's line in it."""
        workspace, symbols, name = self._workspace, self.symbols, self.unit.source
        if name and workspace and workspace.find(name):
            try:
                path: Path | None = workspace.root / name
            except UnsupportedError:
                path = None
            lines = source_lines(decode_text(workspace.document(name).data))
            return Source(self._number, name.rpartition("/")[2], lines, path), self._carried(
                {each.address.offset: each.line for each in self.raw if each.line}
            )
        if symbols.source and symbols.lines:
            source = Source(self._number, symbols.source_name or self.unit.name, symbols.source)
            return source, self._carried(symbols.lines)
        return self._listing()

    def _carried(self, lines: Mapping[int, int]) -> list[int]:
        line = lines[min(lines)] if lines else 1
        return [line := lines.get(offset, line) for offset in self.offsets]

    def _listing(self) -> tuple[Source, list[int]]:
        text, numbers, labels = [], [], self.labels
        for each in self.raw:
            if label := labels.get(each.address.offset):
                text.append(f"{label}:")
            text.append(f"    {each.address.offset:06X}  {' '.join(each.text.splitlines())}")
            numbers.append(len(text))
        return Source(self._number, f"{self.unit.name}.listing", text, is_listing=True), numbers

    @cached_property
    def statements(self) -> dict[int, int]:
        """By offset, the line of each instruction that begins one."""
        found, previous = {}, None
        for each, line in zip(self.raw, self.sourced[1], strict=True):
            if not each.is_marker and line != previous:
                found[each.address.offset] = previous = line
        return found

    def index_of(self, offset: int) -> int:
        return max(bisect_right(self.offsets, offset) - 1, 0)

    def past_markers(self, offset: int) -> int:
        """A jump to a label may land on debug data, and the stop belongs after it."""
        start = bisect_left(self.offsets, offset)
        rest = (self.raw[at] for at in range(start, len(self.raw)))
        return next((each.address.offset for each in rest if not each.is_marker), offset)


class CodeIndex:
    """The index of every unit, and the look-ups that the debugger's own parts make in it."""

    def __init__(
        self,
        machine: AnyMachine,
        workspace: Workspace | None,
        search: SymbolSearch,
        warn: Callable[[str], None],
    ) -> None:
        self._machine, self._workspace, self._search, self._warn = machine, workspace, search, warn
        self._units: dict[int, UnitIndex] = {}

    def unit(self, number: int) -> UnitIndex:
        if number not in self._units:
            unit = self._machine.unit(number)
            found = self._search.find(unit)
            symbols = found[0] if found else UnitSymbols(unit.name, unit.hash)
            self._units[number] = UnitIndex(self._machine, number, symbols, self._workspace)
            if not found and self._search.is_stale(unit):
                self._warn(self._search.explain(unit))
        return self._units[number]

    def refresh(self) -> None:
        """Read listings and sources again, after a tweak."""
        for number, old in self._units.items():
            self._units[number] = UnitIndex(self._machine, number, old.symbols, self._workspace)

    def statements(self, unit: int) -> Mapping[int, int]:
        """Where line breakpoints can stand: by offset, the line that begins there."""
        return self.unit(unit).statements

    def routines(self, unit: int) -> Sequence[int]:
        """The offsets where routines start."""
        return self.unit(unit).routines

    def routine_of(self, address: Address) -> Address:
        """The start of the routine that an address lies in."""
        starts = self.routines(address.unit)
        before = bisect_right(starts, address.offset)
        return Address(address.unit, starts[before - 1] if before else 0)

    def unit_of(self, name: AnyPath) -> int:
        """The unit with this number or name, or with this source file or listing."""
        text, units = str(name).strip(), self._machine.units()
        if re.fullmatch("[0-9]{1,18}", text) and int(text) in units:
            return int(text)
        base = fold_name(text).rpartition("/")[2]
        digits = {int(each) for each in re.findall("[0-9]{1,18}", base)}
        # A big game's units are costly to load, and their names mostly hold their numbers.
        for number in sorted(units, key=lambda number: number not in digits):
            index = self.unit(number)
            source = (index.unit.source or index.symbols.source_name).rpartition("/")[2]
            if base and base in map(fold_name, (index.unit.name, f"{index.unit.name}.listing", source)):
                return number
        raise NotFoundError(f"the script has no unit or source file {text!r}")

    def at_line(self, unit: int, line: int) -> Address:
        """The first instruction of a line of the source, or of the next line that has one."""
        later = [(each, offset) for offset, each in self.statements(unit).items() if each >= line]
        if line < 1:
            raise InvalidValueError(f"lines count from 1, not {line}; an offset is written as in 1:0x0")
        if not later:
            raise NotFoundError(f"{self.unit(unit).sourced[0].name} has no code at or after line {line}")
        return Address(unit, min(later)[1])
