"""Rows that the engine's code or the scenarios know by number, so that nothing follows if they move."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oldbytes.core import Problem, refuse

from .dbase import Row, Table
from .schema import generic

_ALL = range(1, 1 << 15)


class _Rows(NamedTuple):
    numbers: range
    identity: tuple[str, ...]
    """A row is still the same one while any of these is: each is a cell, or several together."""
    prefix: str = ""
    """Only the rows whose identity starts so."""

    def identify(self, row: Row) -> list[str]:
        return ["/".join([row[column] for column in columns.split()]) for columns in self.identity]


class KnownRows(NamedTuple):
    code: str
    knower: str
    tables: Mapping[str, _Rows]

    def _rows(self, table: Table) -> _Rows | None:
        rows = self.tables.get(generic(table.role)[0])
        return rows if rows and table.has(*" ".join(rows.identity).split()) else None

    def of(self, table: Table) -> dict[int, list[str]]:
        """What identifies each such row, by its number."""
        if (rows := self._rows(table)) is None:
            return {}
        found = {at: rows.identify(row) for at, row in enumerate(table.rows, 1) if at in rows.numbers}
        return {number: identity for number, identity in found.items() if identity[0].startswith(rows.prefix)}

    def guard(self, table: Table, before: Mapping[int, Sequence[str]]) -> None:
        """Refuse a table whose rows have moved since `of` gave ``before``."""
        if not before or (rows := self._rows(table)) is None:
            return
        numbers: dict[tuple[int, str], list[int]] = {}
        for number, row in enumerate(table.rows, 1):
            for part in enumerate(rows.identify(row)):
                numbers.setdefault(part, []).append(number)
        for number, identity in before.items():
            places = sorted(place for part in enumerate(identity) for place in numbers.get(part, ()))
            if number in places or (not places and number <= len(table.rows)):
                continue
            fate = f"has moved to row {places[0]}" if places else "is gone"
            message = (
                f"row {number} of {table.role} was {identity[0]} and {fate}, but {self.knower} "
                f"that row by its number; leave the rows in their order and add new ones at the end"
            )
            line = table.rows[places[0] - 1].line if places else None
            refuse(Problem(self.code, "error", message, file=table.file, where=table.path or None, line=line))
            return


IN_CODE = KnownRows(
    "fixed-row",
    "the game's code knows",
    {
        "UNIT": _Rows(range(1, 45), ("NAME", "SPRITE")),
        "RACE": _Rows(range(1, 11), ("NAME", "CODE")),
        "FIRM": _Rows(range(1, 11), ("NAME", "CODE")),
        "GOD": _Rows(range(1, 11), ("RACE", "UNIT")),
        "RAW": _Rows(range(1, 4), ("NAME",)),
        "TOWNBTYP": _Rows(range(1, 5), ("CODE",)),
        "CURSOR": _Rows(range(1, 40), ("FILENAME",)),
        "SPRITE": _Rows(range(12, 13), ("NAME",)),  # The tornado.
    },
)
IN_SAVES = KnownRows(
    "saved-row",
    "scenarios and saved games know",
    {
        "SPRITE": _Rows(range(1, 91), ("NAME",)),
        "FBUILD": _Rows(range(1, 35), ("FIRM RACE",)),
        "MONSTER": _Rows(range(1, 14), ("NAME", "UNIT")),
        "TECH": _Rows(range(1, 9), ("UNITCODE FIRMCODE",)),
        "TECHCLAS": _Rows(range(1, 3), ("CODE",)),
        "TOWNLAY": _Rows(range(1, 79), ("CODE",)),
        "TOWNBULD": _Rows(range(1, 121), ("TYPE CODE RACE",)),
        "TOWNNAME": _Rows(_ALL, ("NAME",), prefix="@"),
        "WALL": _Rows(range(1, 94), ("FILENAME",)),
        "SNOWG": _Rows(range(1, 8), ("FILENAME",)),
        "TUT_LIST": _Rows(range(1, 14), ("CODE",)),
        "TERRAIN#": _Rows(_ALL, ("FILENAME",)),
        "HILL#": _Rows(_ALL, ("FILENAME",)),
        "PLANTBM#": _Rows(_ALL, ("FILENAME",)),
        "ROCK#": _Rows(_ALL, ("ROCKID",)),
    },
)
"""The shipped rows whose numbers are on a save's map, or in its units, towns and buildings."""
