"""The columns that point into picture files, and the names that stand for those pointers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from oldbytes.core import InvalidValueError, NamePool, closest, fold_name

from .._format.bitmaps import SIZE_BYTES
from .._format.game_folder import RESOURCE, SPRITE, Files, base_name, locate, locate_sets
from .._format.layouts import BitmapSize
from .dbase import Row, Table
from .overrides import as_literal, literal
from .schema import is_standalone

_LENGTH_BYTES = 4
_PICTURE_SUFFIX = ".png"


@dataclass(frozen=True, slots=True)
class PointerColumn:
    table: str
    file: str
    """Empty for SFRAME, where each row's SPRITE names the file."""
    pointer: str = "BITMAPPTR"
    name: str = "FILENAME"

    @property
    def sizes(self) -> tuple[str, ...]:
        """The columns that repeat the picture's width and height."""
        return () if self.file else ("WIDTH", "HEIGHT")

    @property
    def derived(self) -> tuple[str, ...]:
        return (self.pointer, *self.sizes)

    def file_of(self, row: Row) -> str:
        return self.file or f"{row['SPRITE'].strip().upper()}.SPR"


_COLUMNS = [
    PointerColumn("SFRAME", ""),
    PointerColumn("FBITMAP", "I_FIRM.RES"),
    PointerColumn("FDBITMAP", "I_FIRMDI.RES"),
    PointerColumn("TOWNBULD", "I_TOWN.RES"),
    PointerColumn("WALL", "I_WALL.RES"),
    PointerColumn("SNOWG", "I_SNOW.RES"),
    PointerColumn("RACE", "I_RACE.RES", "ICONPTR", "ICONNAME"),
    *(PointerColumn("UNIT", f"I_UNIT{x}I.RES", f"{x}ICONPTR", f"{x}ICONNAME") for x in "LGKSTU"),
    PointerColumn("CURSOR", "I_CURSOR.RES"),
    *(
        PointerColumn(f"{table}{terrain_set}", f"I_{file}{terrain_set}.RES")
        for table, file in (
            ("HILL", "HILL"),
            ("PLANTBM", "PLANT"),
            ("ROCKBMP", "ROCK"),
            ("TERRAIN", "TERN"),
            ("TERANM", "TERA"),
        )
        for terrain_set in range(1, 10)
    ),
]


def pointer_columns(table: Table) -> list[PointerColumn]:
    return [
        column
        for column in _COLUMNS
        if column.table == table.role
        and table.has(*column.derived, column.name, None if column.file else "SPRITE")
        and table.columns[column.pointer].is_pointer
    ]


def picture_folder(name: str) -> str:
    return SPRITE if name.endswith(".SPR") else RESOURCE


def locate_pictures(files: Files, table_file: str, name: str) -> str | None:
    """The picture file so called that a table in ``table_file`` means."""
    return locate(files, table_file, name, picture_folder(name))


def expected_column(picture_file: str) -> PointerColumn | None:
    """The column that points into a file so called."""
    name = "" if base_name(picture_file).endswith(".SPR") else base_name(picture_file)
    return next((column for column in _COLUMNS if column.file == name), None)


def pointing_files(files: Files, picture_file: str) -> list[str]:
    """The files whose `expected_column` points into this very file, and not into a namesake."""
    column = expected_column(picture_file)
    if column is None:
        return []
    if is_standalone(column.table):
        candidates = list(filter(None, [locate(files, picture_file, f"{column.table}.RES")]))
    else:
        candidates = locate_sets(files, picture_file)
    name = base_name(picture_file)
    return [file for file in candidates if locate_pictures(files, file, name) == picture_file]


def rows_by_file(table: Table, column: PointerColumn) -> dict[str, list[int]]:
    """The positions of the rows that point into each file."""
    found: dict[str, list[int]] = {}
    for position, row in enumerate(table.rows):
        found.setdefault(column.file_of(row), []).append(position)
    return found


class Spot(NamedTuple):
    """Where a picture lies in its file."""

    offset: int
    size: tuple[int, ...]
    """Width and height; empty if the entry is too short to have them."""

    def cells(self, column: PointerColumn) -> dict[str, str]:
        return dict(zip(column.derived, map(str, (self.offset, *self.size)), strict=False))


@lru_cache(maxsize=4096)
def _size_in(start: bytes) -> tuple[int, int]:
    size = BitmapSize.parse(start)
    return size.width, size.height


def spots_of(entries: Iterable[bytes]) -> list[Spot]:
    spots, offset = [], 0
    for entry in entries:
        spots.append(Spot(offset, _size_in(entry[:SIZE_BYTES]) if len(entry) >= SIZE_BYTES else ()))
        offset += _LENGTH_BYTES + len(entry)
    return spots


def picture_names(spots: Sequence[Spot], column: PointerColumn | None, rows: Iterable[Row]) -> list[str]:
    """What the first row that points at each picture calls it; failing that, its position."""
    names: dict[str, str] = {}
    for row in rows:
        if column and row[column.name].strip():
            names.setdefault(row[column.pointer], row[column.name].strip())
    return [names.get(str(spot.offset), f"{position:04}") for position, spot in enumerate(spots)]


class Catalogue:
    """The pictures of one file, by the names that their files have when unpacked."""

    def __init__(self, file: str, stems: Sequence[str], spots: Sequence[Spot]) -> None:
        self.file = file
        self._stems = {str(spot.offset): stem for stem, spot in zip(stems, spots, strict=True)}
        self._spots = {fold_name(stem): spot for stem, spot in zip(stems, spots, strict=True)}
        self._by_name: dict[str, Spot | None] = {}
        self.by_pointer = {str(spot.offset): spot for spot in spots}

    def named(self, name: str) -> Spot | None:
        """The picture that a table's name column means."""
        if name not in self._by_name:
            spellings = (NamePool().take(name.strip()), name.strip()) if name.strip() else ()
            found = (self._spots.get(fold_name(spelling)) for spelling in spellings)
            self._by_name[name] = next(filter(None, found), None)
        return self._by_name[name]

    def override_for(self, pointer: str) -> str:
        override = self._stems.get(pointer, "") + _PICTURE_SUFFIX
        return override if pointer in self._stems and as_literal(override) is None else literal(pointer)

    def require(self, name: str, override: str) -> Spot:
        stem = override.strip()
        stem = stem[: -len(_PICTURE_SUFFIX)] if stem.lower().endswith(_PICTURE_SUFFIX) else stem
        if spot := self._spots.get(fold_name(stem)) if stem else self.named(name):
            return spot
        wanted = stem or name.strip()
        close = closest(wanted, self._stems.values(), cutoff=0.8)
        hint = f"; the nearest is {close}" if close else ""
        raise InvalidValueError(
            f"{self.file} has no picture {wanted}{hint}. Add the picture, or change or remove this row",
            code="unknown-picture",
        )


Catalogues: TypeAlias = Callable[[str], Catalogue | None]
"""Given a file's name, such as ``NORMAN.SPR``. None if that file is not at hand."""


def _with_catalogues(
    table: Table, catalogues: Catalogues
) -> Iterator[tuple[PointerColumn, list[Row], Catalogue | None]]:
    for column in pointer_columns(table):
        for file, positions in rows_by_file(table, column).items():
            yield column, [table.rows[position] for position in positions], catalogues(file)


def pointers_to_names(table: Table, catalogues: Catalogues) -> None:
    """Empty every pointer and size that the picture's name gives, and put overrides in the others."""
    for column, rows, catalogue in _with_catalogues(table, catalogues):
        for row in rows:
            pointer, name = row[column.pointer], row[column.name]
            spot = catalogue.by_pointer.get(pointer) if catalogue else None
            if (not pointer and not name.strip()) or (catalogue and spot and catalogue.named(name) == spot):
                row[column.pointer] = ""
            else:
                row[column.pointer] = catalogue.override_for(pointer) if catalogue else literal(pointer)
            sizes = spot.cells(column) if spot else {}
            for size in column.sizes:
                row[size] = "" if row[size] == sizes.get(size, "") else literal(row[size])


def names_to_pointers(table: Table, catalogues: Catalogues) -> None:
    """Fill in every pointer and size."""
    for column, rows, catalogue in _with_catalogues(table, catalogues):
        stated = {row[column.name].strip(): Row(row) for row in rows if as_literal(row[column.pointer])}
        cells_of, filled = itemgetter(column.name, *column.derived), dict[object, dict[str, str]]()
        for row in rows:
            if (given_cells := cells_of(row)) in filled:  # Most pictures serve several rows.
                row.update(filled[given_cells])
                continue
            override, name = row[column.pointer], row[column.name].strip()
            pointer = as_literal(override)
            if pointer is not None or not (name or override.strip()):
                spot = catalogue.by_pointer.get(pointer or "") if catalogue else None
                cells = {**(spot.cells(column) if spot else {}), column.pointer: pointer or ""}
            else:
                with table.at(row, column.pointer if override.strip() else column.name):
                    cells = (
                        catalogue.require(name, override).cells(column)
                        if catalogue
                        else _like_another_row(column, row, stated.get(name))
                    )
            row[column.pointer] = cells[column.pointer]
            for size in column.sizes:
                given = as_literal(row[size])
                row[size] = (row[size].strip() or cells.get(size, "")) if given is None else given
            filled[given_cells] = {derived: row[derived] for derived in column.derived}


def _like_another_row(column: PointerColumn, row: Row, other: Row | None) -> dict[str, str]:
    if other is None:
        raise InvalidValueError(
            f"the picture {row[column.name].strip()} would be in {column.file_of(row)}, which is not here; "
            "add that file, or unpack it together with this table",
            code="unknown-picture",
        )
    return {name: as_literal(other[name]) or "" for name in column.derived}
