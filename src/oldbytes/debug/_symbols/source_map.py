"""A program's code as people see it: sources, lines, labels and places."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oldbytes.core import (
    InvalidValueError,
    NotFoundError,
    Workspace,
    abridged,
    did_you_mean,
)

from .._machine.opening import AnyMachine
from .._machine.program import Address, Instruction
from .code_index import CodeIndex, Source
from .sidecars import Symbols, SymbolSearch

_NUMBER = r"0[xX][0-9a-fA-F]{1,16}|[0-9]{1,18}"


def _integer(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10)


class Code:
    """What a debugger knows of the program. A unit is read when it is first asked for."""

    def __init__(
        self,
        machine: AnyMachine,
        workspace: Workspace | None,
        search: SymbolSearch,
        warn: Callable[[str], None],
    ) -> None:
        self._machine, self._search = machine, search
        self.index = CodeIndex(machine, workspace, search, warn)
        first = machine.address.unit
        units = (machine.unit(number) for number in (first, *machine.units()))
        if search.given and not any(map(search.find, units)):
            raise NotFoundError(search.explain(machine.unit(first)), code="no-symbols")
        search.find(machine.unit(first))

    def build_hash(self) -> str:
        """One hash for the whole program."""
        hashes = sorted((number, self._machine.unit(number).hash) for number in self._machine.units())
        return hashlib.sha256(repr(hashes).encode()).hexdigest()

    # Sources and instructions

    def source(self, unit: int) -> Source:
        """The unit's file; or the text that was saved with its symbols; or else a listing of its code."""
        return self.index.unit(unit).sourced[0]

    def line_of(self, address: Address) -> int:
        """The line in `source`."""
        index = self.index.unit(address.unit)
        return index.sourced[1][index.index_of(address.offset)] if index.offsets else 1

    def disassemble(self, address: Address, count: int, skip: int = 0) -> list[Instruction]:
        """Up to ``count`` instructions of one unit, from ``skip`` instructions after the one that holds
        ``address``. Those outside the unit are left out. Their lines are those of `source`.
        """
        index = self.index.unit(address.unit)
        start = index.index_of(address.offset) + skip
        chosen = range(max(start, 0), min(start + count, len(index.raw)))
        return [replace(index.raw[at], line=index.sourced[1][at]) for at in chosen]

    # Names

    def labels(self, unit: int) -> Mapping[int, str]:
        """By offset: the unit's own, and those of its symbols."""
        return self.index.unit(unit).labels

    def notes(self, unit: int) -> Mapping[int, str]:
        """By offset."""
        return self.index.unit(unit).symbols.notes

    @property
    def variable_names(self) -> Mapping[str, str]:
        """The variable that each given name stands for."""
        return self._search.variables

    def name_variable(self, name: str, variable: str) -> None:
        """Let ``name`` stand for a variable in expressions."""
        self._search.variables[_checked_name(name)] = variable

    def set_label(self, address: Address, name: str) -> None:
        """Give a place a name."""
        self.index.unit(address.unit).symbols.labels[address.offset] = _checked_name(name)
        self.index.refresh()

    def set_note(self, address: Address, text: str) -> None:
        """An empty text removes the note."""
        notes = self.index.unit(address.unit).symbols.notes
        notes[address.offset] = text
        if not text:
            del notes[address.offset]

    def name_of(self, address: Address) -> str:
        """The nearest name at or before an address, as in ``SEEN0001.pay+0x1C``."""
        index = self.index.unit(address.unit)
        before = bisect_right(index.named, address.offset, key=lambda each: each[0])
        start, label = index.named[before - 1] if before else (0, "")
        distance = f"+0x{address.offset - start:X}" if address.offset != start else ""
        return f"{index.unit.name}{'.' if label else ''}{label}{distance}"

    def symbols(self) -> Symbols:
        """All that is known, to be saved."""
        units = []
        for index in map(self.index.unit, self._machine.units()):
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
        unit = self.index.unit_of(name) if colon else self._machine.address.unit
        if re.fullmatch(_NUMBER, rest):
            return (
                Address(unit, _integer(rest)) if "x" in rest.lower() else self.index.at_line(unit, int(rest))
            )
        if re.fullmatch("#[0-9]{1,9}", rest):
            for each in self.index.unit(unit).raw:
                if each.line == int(rest[1:]) and not each.is_marker:
                    return each.address
            raise NotFoundError(
                f"{self.index.unit(unit).unit.name} has no code that is marked as line {rest[1:]}"
            )
        found = re.fullmatch(rf"([^+\s]+)(?:\s*\+\s*({_NUMBER}))?", rest)
        if not found:
            raise InvalidValueError(f"expected a line, a label or an address such as 1:0x2F, found {text!r}")
        start = self._label(found[1], unit, anywhere=not colon)
        if found[2]:
            return Address(start.unit, start.offset + _integer(found[2]))
        return Address(start.unit, self.index.unit(start.unit).past_markers(start.offset))

    def _label(self, name: str, unit: int, *, anywhere: bool) -> Address:
        def among(units: Sequence[int]) -> list[Address]:
            return [
                Address(number, offset)
                for number, index in zip(units, map(self.index.unit, units), strict=True)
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
