"""A program's code as people see it: sources, lines, labels and places."""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from oldbytes.core import (
    InvalidValueError,
    NotFoundError,
    UnsupportedError,
    Workspace,
    abridged,
    decode_text,
    did_you_mean,
    fold_name,
)

from .._file_envelope import AnyPath
from .._machine.opening import AnyMachine
from .._machine.program import Address, Instruction
from .sidecars import Symbols, SymbolSearch, UnitSymbols

_NUMBER = r"0[xX][0-9a-fA-F]{1,16}|[0-9]{1,18}"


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


def _integer(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10)


class _UnitIndex:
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


class Code:
    """What a debugger knows of the program. A unit is read when it is first asked for."""

    def __init__(
        self,
        machine: AnyMachine,
        workspace: Workspace | None,
        search: SymbolSearch,
        warn: Callable[[str], None],
    ) -> None:
        self._machine, self._workspace, self._search, self._warn = machine, workspace, search, warn
        self._units: dict[int, _UnitIndex] = {}
        first = machine.address.unit
        units = (machine.unit(number) for number in (first, *machine.units()))
        if search.given and not any(map(search.find, units)):
            raise NotFoundError(search.explain(machine.unit(first)), code="no-symbols")
        search.find(machine.unit(first))

    def _index(self, number: int) -> _UnitIndex:
        if number not in self._units:
            unit = self._machine.unit(number)
            found = self._search.find(unit)
            symbols = found[0] if found else UnitSymbols(unit.name, unit.hash)
            self._units[number] = _UnitIndex(self._machine, number, symbols, self._workspace)
            if not found and self._search.is_stale(unit):
                self._warn(self._search.explain(unit))
        return self._units[number]

    def _refresh(self) -> None:
        """Read listings and sources again, after a tweak."""
        for number, old in self._units.items():
            self._units[number] = _UnitIndex(self._machine, number, old.symbols, self._workspace)

    def build_hash(self) -> str:
        """One hash for the whole program."""
        hashes = sorted((number, self._machine.unit(number).hash) for number in self._machine.units())
        return hashlib.sha256(repr(hashes).encode()).hexdigest()

    # Sources and instructions

    def source(self, unit: int) -> Source:
        """The unit's file; or the text that was saved with its symbols; or else a listing of its code."""
        return self._index(unit).sourced[0]

    def line_of(self, address: Address) -> int:
        """The line in `source`."""
        index = self._index(address.unit)
        return index.sourced[1][index.index_of(address.offset)] if index.offsets else 1

    def _statements(self, unit: int) -> Mapping[int, int]:
        """Where line breakpoints can stand: by offset, the line that begins there."""
        return self._index(unit).statements

    def disassemble(self, address: Address, count: int, skip: int = 0) -> list[Instruction]:
        """Up to ``count`` instructions of one unit, from ``skip`` instructions after the one that holds
        ``address``. Those outside the unit are left out. Their lines are those of `source`.
        """
        index = self._index(address.unit)
        start = index.index_of(address.offset) + skip
        chosen = range(max(start, 0), min(start + count, len(index.raw)))
        return [replace(index.raw[at], line=index.sourced[1][at]) for at in chosen]

    # Names

    def labels(self, unit: int) -> Mapping[int, str]:
        """By offset: the unit's own, and those of its symbols."""
        return self._index(unit).labels

    def notes(self, unit: int) -> Mapping[int, str]:
        """By offset."""
        return self._index(unit).symbols.notes

    @property
    def variable_names(self) -> Mapping[str, str]:
        """The variable that each given name stands for."""
        return self._search.variables

    def name_variable(self, name: str, variable: str) -> None:
        """Let ``name`` stand for a variable in expressions."""
        self._search.variables[_checked_name(name)] = variable

    def set_label(self, address: Address, name: str) -> None:
        """Give a place a name."""
        self._index(address.unit).symbols.labels[address.offset] = _checked_name(name)
        self._refresh()

    def set_note(self, address: Address, text: str) -> None:
        """An empty text removes the note."""
        notes = self._index(address.unit).symbols.notes
        notes[address.offset] = text
        if not text:
            del notes[address.offset]

    def name_of(self, address: Address) -> str:
        """The nearest name at or before an address, as in ``SEEN0001.pay+0x1C``."""
        index = self._index(address.unit)
        before = bisect_right(index.named, address.offset, key=lambda each: each[0])
        start, label = index.named[before - 1] if before else (0, "")
        distance = f"+0x{address.offset - start:X}" if address.offset != start else ""
        return f"{index.unit.name}{'.' if label else ''}{label}{distance}"

    def _routines(self, unit: int) -> Sequence[int]:
        """The offsets where routines start."""
        return self._index(unit).routines

    def _routine_of(self, address: Address) -> Address:
        """The start of the routine that an address lies in."""
        starts = self._routines(address.unit)
        before = bisect_right(starts, address.offset)
        return Address(address.unit, starts[before - 1] if before else 0)

    def symbols(self) -> Symbols:
        """All that is known, to be saved."""
        units = []
        for index in map(self._index, self._machine.units()):
            symbols = replace(index.symbols, name=index.unit.name, labels=index.labels)
            if index.unit.source and not (source := index.sourced[0]).is_listing:
                symbols.source_name, symbols.source = source.name, list(source.lines)
                symbols.lines = dict(index.statements)
            units.append(symbols)
        return Symbols(dict(self.variable_names), units)

    def symbols_for(self, unit: int) -> Path:
        """The file that has this unit's symbols. The error for none says where it was looked for."""
        if found := self._search.find(self._machine.unit(unit)):
            return found[1]
        raise NotFoundError(self._search.explain(self._machine.unit(unit)), code="no-symbols")

    # Places

    def _unit_of(self, name: AnyPath) -> int:
        """The unit with this number or name, or with this source file or listing."""
        text, units = str(name).strip(), self._machine.units()
        if re.fullmatch("[0-9]{1,18}", text) and int(text) in units:
            return int(text)
        base = fold_name(text).rpartition("/")[2]
        digits = {int(each) for each in re.findall("[0-9]{1,18}", base)}
        # A big game's units are costly to load, and their names mostly hold their numbers.
        for number in sorted(units, key=lambda number: number not in digits):
            index = self._index(number)
            source = (index.unit.source or index.symbols.source_name).rpartition("/")[2]
            if base and base in map(fold_name, (index.unit.name, f"{index.unit.name}.listing", source)):
                return number
        raise NotFoundError(f"the script has no unit or source file {text!r}")

    def _at_line(self, unit: int, line: int) -> Address:
        """The first instruction of a line of `source`, or of the next line that has one."""
        later = [(each, offset) for offset, each in self._statements(unit).items() if each >= line]
        if line < 1:
            raise InvalidValueError(f"lines count from 1, not {line}; an offset is written as in 1:0x0")
        if not later:
            raise NotFoundError(f"{self.source(unit).name} has no code at or after line {line}")
        return Address(unit, min(later)[1])

    def locate(self, place: str | Address, *, exact: bool = True) -> Address:
        """Find ``LINE``, ``0xOFFSET``, ``#LINE`` (as the compiler marked it) or ``LABEL[+OFFSET]``, each
        alone or after ``UNIT:``. Unless ``exact`` is off, an instruction must start there.
        """
        address = self._parse(place.strip()) if isinstance(place, str) else place
        if exact:
            try:
                self._machine.instruction(address)
            except NotFoundError as error:
                near = self.disassemble(address, 1)
                hint = f"; the nearest before it is at {near[0].address}" if near else ""
                raise NotFoundError(error.message + hint) from None
        return address

    def _parse(self, text: str) -> Address:
        name, colon, rest = text.rpartition(":")
        unit = self._unit_of(name) if colon else self._machine.address.unit
        if re.fullmatch(_NUMBER, rest):
            return Address(unit, _integer(rest)) if "x" in rest.lower() else self._at_line(unit, int(rest))
        if re.fullmatch("#[0-9]{1,9}", rest):
            for each in self._index(unit).raw:
                if each.line == int(rest[1:]) and not each.is_marker:
                    return each.address
            raise NotFoundError(
                f"{self._index(unit).unit.name} has no code that is marked as line {rest[1:]}"
            )
        found = re.fullmatch(rf"([^+\s]+)(?:\s*\+\s*({_NUMBER}))?", rest)
        if not found:
            raise InvalidValueError(f"expected a line, a label or an address such as 1:0x2F, found {text!r}")
        start = self._label(found[1], unit, anywhere=not colon)
        if found[2]:
            return Address(start.unit, start.offset + _integer(found[2]))
        return Address(start.unit, self._index(start.unit).past_markers(start.offset))

    def _label(self, name: str, unit: int, *, anywhere: bool) -> Address:
        def among(units: Sequence[int]) -> list[Address]:
            return [
                Address(number, offset)
                for number, index in zip(units, map(self._index, units), strict=True)
                for offset, label in (*index.unit.labels.items(), *index.symbols.labels.items(), (0, ""))
                if name in (label, f"{index.unit.name}.{label}".rstrip("."))
            ]

        found = sorted(set(among([unit]) or among(self._machine.units() if anywhere else [])))
        if not found:
            raise NotFoundError(f"there is no label {name!r}{did_you_mean(name, self.labels(unit).values())}")
        if len(found) > 1:
            names = abridged(map(self.name_of, found))
            raise NotFoundError(f"there are {len(found)} labels {name!r}; choose one of {names}")
        return found[0]


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise InvalidValueError(f"expected a name of letters, digits and underscores, found {name!r}")
    return name
