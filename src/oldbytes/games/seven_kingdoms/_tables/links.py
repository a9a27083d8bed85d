"""The columns that hold another row's number, and the names from which each can be worked out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, lru_cache
from operator import itemgetter
from typing import TypeAlias

from .cells import number
from .dbase import Row, Table
from .schema import generic

Tables: TypeAlias = Mapping[str, Table]
"""Tables that can refer to each other, by role: those of one set, or the stand-alone ones of one folder."""
Key: TypeAlias = tuple[str, ...]

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_DIRECTIONS = {
    "": 0,
    **{name: direction for direction, name in enumerate(COMPASS)},
    **{f"U{step}": 8 + step for step in range(8)},
    **{f"D{step}": 16 + step for step in range(8)},
}


@dataclass(frozen=True, slots=True)
class Link:
    """``table.first`` is the number, from 1, of the first row of ``target`` whose ``key`` equals ``by``.

    Both are lists of columns, in which ``=U`` stands for the constant ``U``.
    """

    table: str
    first: str | None
    by: str
    target: str
    key: str
    _: KW_ONLY
    count: str | None = None
    """The column that says how many such rows there are. With ``first``, they must be adjacent."""
    count_bias: int = 0
    no_first: str = "0"
    no_count: str = "0"
    """What the two cells hold when there is no such row."""
    optional: bool = False
    """Whether ``by`` may name something that ``target`` lacks. Always so with a ``count``."""
    subject_type: str | None = None
    """In SOUNDRES, the rows that this link applies to."""

    @property
    def derived(self) -> list[str]:
        return [column for column in (self.first, self.count) if column]

    @property
    def must_resolve(self) -> bool:
        return not self.optional and not self.count

    def applies_to(self, row: Row) -> bool:
        return self.subject_type is None or row["SUBJ_TYPE"].strip() == self.subject_type

    def key_in(self, row: Row) -> Key:
        """What a row of ``table`` asks for."""
        return _key_maker(self.by)(row)

    def key_of(self, row: Row) -> Key:
        """What a row of ``target`` answers to."""
        return _key_maker(self.key)(row)

    def spell(self, position: int) -> str:
        """The cell for the row at ``position``. SOUNDRES has its numbers as text, two wide."""
        return str(position + 1).rjust(2 if self.subject_type else 0)

    def groups(self, target: Table) -> dict[Key, list[int]]:
        """The positions of the rows of ``target`` that answer to each key."""
        found: dict[Key, list[int]] = {}
        for position, key in enumerate(map(_key_maker(self.key), target.rows)):
            if key[0]:
                found.setdefault(key, []).append(position)
        return found


@cache
def _key_maker(columns: str) -> Callable[[Row], Key]:
    """Many rows have the same cells, so each key is worked out once."""
    names = _real(columns)
    cells_of = itemgetter(*names, names[0])

    @lru_cache(maxsize=4096)
    def key(cells: tuple[str, ...]) -> Key:
        row = dict(zip(names, cells, strict=False))
        return tuple([_key_part(row, column) for column in columns.split()])

    return lambda row: key(cells_of(row))


def _key_part(row: Mapping[str, str], column: str) -> str:
    if column[0] == "=":
        return column[1:]
    text = row[column].strip().upper()
    if column == "DIR":  # SFRAME spells out the directions that SACTION numbers.
        return str(_DIRECTIONS.get(text, text))
    return str(number(text)) if column == "DIRID" else text


def _building_links(build: str, frame: str, bitmap: str, *, no_count: str, mode: str) -> list[Link]:
    """The tables of buildings and those of their destruction have one shape."""

    def pictures(column: str, mode: str) -> Link:
        return Link(build, column, f"FIRM RACE ={mode}", bitmap, "FIRM RACE MODE", optional=True)

    return [
        # RACE also holds a harbour's direction or a monster's code.
        Link(build, "RACE_ID", "RACE", "RACE", "CODE", no_first="", optional=True),
        replace(pictures("UNDERC_BMP", "U"), count="UNDERC_MAX", no_count=no_count),
        pictures("IDLE_BMP", "I"),
        pictures("GROUND_BMP", "G"),
        Link(build, "FIRSTFRAME", "FIRM RACE", frame, "FIRM RACE", count="FRAMECOUNT"),
        Link(frame, "FIRSTBMP", f"FIRM RACE ={mode} FRAME", bitmap, "FIRM RACE MODE FRAME", count="BMPCOUNT"),
    ]


_LINKS = [
    Link("SPRITE", "FIRSTACT", "NAME", "SACTION", "SPRITE", count="ACTCOUNT"),
    Link("SACTION", "FIRSTFRAME", "SPRITE ACTION DIRID", "SFRAME", "SPRITE ACTION DIR", count="FRAMECOUNT"),
    Link("SUB_SPR", "SPRITE_ID", "SPRITE", "SPRITE", "NAME"),
    Link("SUB_SPR", "SUB_SP_ID", "SUB_SPRITE", "SPRITE", "NAME"),
    Link("UNIT", "SPRITE_ID", "SPRITE", "SPRITE", "NAME"),
    Link("UNIT", "DIE_EFF_ID", "DIE_EFFECT", "SPRITE", "NAME"),
    Link("UNIT", "RACE_ID", "RACE", "RACE", "CODE", no_first=""),
    Link("UNIT", "VEHICLE_ID", "VEHICLE", "UNIT", "SPRITE"),
    Link("UNIT", "VEHUNIT_ID", "VEHUNIT", "UNIT", "SPRITE"),
    Link("UNIT", "TRAUNIT_ID", "TRANSUNIT", "UNIT", "SPRITE"),
    Link("UNIT", "FIRSTATTK", "SPRITE", "UNITATTK", "SPRITE", count="ATTKCOUNT", no_first="", no_count=""),
    Link("UNITATTK", "BUL_SPR_ID", "BUL_SPRITE", "SPRITE", "NAME"),
    Link("UNITATTK", "EFFECT_ID", "EFFECT_SPR", "SPRITE", "NAME"),
    Link("SOUNDRES", "SUBJ_ID", "SUBJ_CODE", "SPRITE", "NAME", no_first="", subject_type="S"),
    Link("SOUNDRES", "SUBJ_ID", "SUBJ_CODE", "RACE", "CODE", no_first="", subject_type="R"),
    Link("SOUNDRES", "SUBJ_ID", "SUBJ_CODE", "FIRM", "CODE", no_first="", subject_type="F"),
    Link("SOUNDRES", "SUBJ_ID", "SUBJ_CODE", "UNIT", "SPRITE", no_first="", subject_type="U"),
    Link("MONSTER", "UNITID", "UNIT", "UNIT", "SPRITE"),
    Link("GOD", "RACE_ID", "RACE", "RACE", "CODE"),
    Link("GOD", "UNIT_ID", "UNIT", "UNIT", "SPRITE"),
    Link("TECH", "CLASSID", "CLASS", "TECHCLAS", "CODE"),
    Link("TECH", "UNITID", "UNITCODE", "UNIT", "SPRITE", no_first=""),
    Link("TECH", "PUNITID", "PUNITCODE", "UNIT", "SPRITE", no_first=""),
    Link("TECH", "FIRMID", "FIRMCODE", "FIRM", "CODE", no_first=""),
    Link("TECH", "PFIRMID", "PFIRMCODE", "FIRM", "CODE", no_first=""),
    Link("FIRM", "FIRSTBUILD", "CODE", "FBUILD", "FIRM", count="BUILDCOUNT"),
    *_building_links("FBUILD", "FFRAME", "FBITMAP", no_count="0", mode="A"),
    *_building_links("FDBUILD", "FDFRAME", "FDBITMAP", no_count="", mode="D"),
    Link("TOWNLAY", "FIRSTSLOT", "CODE", "TOWNSLOT", "LAYOUTCODE", count="SLOTCOUNT"),
    Link("TOWNLAY", None, "CODE =HOUSE", "TOWNSLOT", "LAYOUTCODE TYPE", count="BUILDCOUNT"),
    Link("TOWNSLOT", "TYPE_ID", "TYPE", "TOWNBTYP", "CODE"),
    Link("TOWNBTYP", "FIRSTBUILD", "CODE", "TOWNBULD", "TYPE", count="BUILDCOUNT", no_first="", no_count=""),
    Link("TOWNBULD", "TYPE_ID", "TYPE", "TOWNBTYP", "CODE"),
    Link("TOWNBULD", "RACE_ID", "RACE", "RACE", "CODE"),
    *(Link("SNOWG", f"NEXT{n}_REC", f"NEXTFILE{n}", "SNOWG", "FILENAME") for n in range(1, 5)),
    *(Link("SNOWG", f"PREV{n}_REC", f"PREVFILE{n}", "SNOWG", "FILENAME") for n in range(1, 3)),
    # The engine adds one to this count.
    Link("PLANT#", "FIRSTBMP", "PLANT", "PLANTBM#", "PLANT", count="BMPCOUNT", count_bias=-1),
    Link("ROCK#", "FIRST_ANIM", "ROCKID", "ROCKANI#", "ROCKID", count="MAX_FRAME"),
    Link("ROCKBLK#", "ROCK_RECNO", "ROCKID", "ROCK#", "ROCKID"),
    Link("ROCKBLK#", "FIRST_BMP", "ROCKID X_LOC Y_LOC", "ROCKBMP#", "ROCKID X_LOC Y_LOC"),
]


def derived_numbers(table: Table) -> set[str]:
    """The columns that hold row numbers and counts."""
    return {name for link in links_around(table.role) if link.table == table.role for name in link.derived}


def links_around(role: str) -> Iterator[Link]:
    """Every link from or to the table with this role."""
    name, terrain_set = generic(role)
    for link in _LINKS:
        if name in (link.table, link.target):
            yield replace(
                link, table=link.table.replace("#", terrain_set), target=link.target.replace("#", terrain_set)
            )


def links_from(table: Table, tables: Tables) -> list[Link]:
    """The links of ``table`` whose target is at hand, and whose columns are all there."""
    return [
        link
        for link in links_around(table.role)
        if link.table == table.role
        and link.target in tables
        and table.has(*link.derived, *_real(link.by), link.subject_type and "SUBJ_TYPE")
        and tables[link.target].has(*_real(link.key))
    ]


def _real(columns: str) -> list[str]:
    return [column for column in columns.split() if column[0] != "="]
