"""Names, notes and source lines that are kept apart from a build, and the search for them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from oldbytes.core import NotFoundError
from oldbytes.core._storage.file_names import STATE_FOLDER

from .._file_envelope import SUFFIXES, AnyPath, convert, read_envelope, store
from .._machine.program import Unit

STORE_VARIABLE = "OLDBYTES_SYMBOLS"
_SUFFIX = SUFFIXES["symbols"]


@dataclass
class UnitSymbols:
    """What is known about one build of one unit. Labels, notes and lines go by offset."""

    name: str
    hash: str
    labels: dict[int, str] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    lines: dict[int, int] = field(default_factory=dict)
    """Each holds until the next."""
    source_name: str = ""
    source: list[str] = field(default_factory=list)
    """The lines of the source as it was."""

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-fA-F]{1,128}", self.hash):
            raise ValueError("expected a hash of hex digits")


@dataclass
class Symbols:
    """The content of a symbol file."""

    variables: dict[str, str] = field(default_factory=dict)
    """The variable that each name stands for."""
    units: list[UnitSymbols] = field(default_factory=list)

    @classmethod
    def read(cls, path: AnyPath) -> Self:
        return convert(path, read_envelope(path, "symbols")[1], cls)

    def write(self, path: AnyPath) -> None:
        store(path, "symbols", self)

    def add_to_store(self, folder: AnyPath) -> None:
        """Write a file for each unit, named by its hash, so that every build keeps its own."""
        for unit in self.units:
            path, entry = Path(folder, unit.hash + _SUFFIX), Symbols(self.variables, [unit])
            if path.is_file():
                old = Symbols.read(path)
                # Units with the same code share a file, and names that people gave are never dropped.
                entry.variables = old.variables | self.variables
                entry.units += [each for each in old.units if each.name != unit.name]
                for each in old.units:
                    unit.notes = each.notes | unit.notes if each.name == unit.name else unit.notes
                if entry == old:
                    continue
            entry.write(path)


def symbol_store(folder: AnyPath) -> Path:
    """Where to keep the symbols of what is built from ``folder``."""
    return next(iter(_shared_stores()), Path(folder, STATE_FOLDER, "symbols"))


def _shared_stores() -> list[Path]:
    return [Path(each) for each in os.environ.get(STORE_VARIABLE, "").split(os.pathsep) if each]


def sidecar_of(program: Path) -> Path:
    """The symbol file beside a script's file or folder."""
    return Path(os.path.abspath(program) + _SUFFIX)


class SymbolSearch:
    """Looks in the given files and stores, then in the program's sidecar, then in the shared stores."""

    def __init__(self, given: Iterable[AnyPath] = (), program: Path | None = None) -> None:
        self.given = [Path(each) for each in given]
        for path in self.given:
            if not path.exists():
                raise NotFoundError("there is no such symbol file or store", file=str(path))
        self._places = [*self.given, *([sidecar_of(program)] if program else []), *_shared_stores()]
        self._files: dict[Path, Symbols] = {}
        self.variables: dict[str, str] = {}
        """From the files that matched so far."""

    def _candidates(self, unit: Unit) -> Iterable[Path]:
        for place in self._places:
            if place.is_dir() and (own := place / STATE_FOLDER / "symbols").is_dir():
                yield own / (unit.hash + _SUFFIX)
            else:
                yield place if place.is_file() or place.suffix == _SUFFIX else place / (unit.hash + _SUFFIX)

    def _read(self, path: Path) -> Symbols:
        if path not in self._files:
            self._files[path] = Symbols.read(path) if path.is_file() else Symbols()
        return self._files[path]

    def find(self, unit: Unit) -> tuple[UnitSymbols, Path] | None:
        """Symbols for another build of the unit are never used."""
        for path in self._candidates(unit):
            symbols = self._read(path)
            matches = [each for each in symbols.units if each.hash == unit.hash]
            if matches:
                self.variables = symbols.variables | self.variables
                return min(matches, key=lambda each: each.name != unit.name), path
        return None

    def is_stale(self, unit: Unit) -> bool:
        """Whether a place has symbols by this unit's name, though `find` has none."""
        return any(
            each.name == unit.name for path in self._candidates(unit) for each in self._read(path).units
        )

    def explain(self, unit: Unit) -> str:
        """Why `find` has nothing."""
        lines = [f"no symbols match {unit.name}, whose hash is {unit.hash[:12]}; looked in:"]
        for path in self._candidates(unit):
            other = [each.hash[:12] for each in self._read(path).units if each.name == unit.name]
            absent = f"has no {unit.name}" if path.is_file() else "not there"
            lines.append(f"  {path} ({f'refused: it is for the build {other[0]}' if other else absent})")
        return "\n".join(lines)
