"""Rows that the engine's code knows by number, so that no renumbering can follow them if they move."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oldbytes.core import InvalidValueError, Problem, warn

from .dbase import Table


class _Fixed(NamedTuple):
    numbers: range
    identity: tuple[str, ...]
    """A row is still the same one while any of these cells is."""


_FIXED = {
    "UNIT": _Fixed(range(1, 45), ("NAME", "SPRITE")),
    "RACE": _Fixed(range(1, 11), ("NAME", "CODE")),
    "FIRM": _Fixed(range(1, 11), ("NAME", "CODE")),
    "GOD": _Fixed(range(1, 11), ("RACE", "UNIT")),
    "RAW": _Fixed(range(1, 4), ("NAME",)),
    "TOWNBTYP": _Fixed(range(1, 5), ("CODE",)),
    "CURSOR": _Fixed(range(1, 40), ("FILENAME",)),
    "SPRITE": _Fixed(range(12, 13), ("NAME",)),  # The tornado.
}


def fixed_rows(table: Table) -> dict[int, list[str]]:
    """What identifies each such row, by its number."""
    fixed = _FIXED.get(table.role)
    if fixed is None or not table.has(*fixed.identity):
        return {}
    present = [number for number in fixed.numbers if number <= len(table.rows)]
    return {number: [table.rows[number - 1][column] for column in fixed.identity] for number in present}


def guard_fixed_rows(table: Table, before: Mapping[int, Sequence[str]]) -> None:
    """Refuse a UNIT table whose rows have moved since `fixed_rows` gave ``before``, and warn of others."""
    fixed = _FIXED.get(table.role)
    if fixed is None or not table.has(*fixed.identity):
        return
    for number, identity in before.items():
        places = [
            position + 1
            for position, row in enumerate(table.rows)
            if any(row[column] == cell for column, cell in zip(fixed.identity, identity, strict=False))
        ]
        if number in places or (not places and number <= len(table.rows)):
            continue
        fate = f"has moved to row {places[0]}" if places else "is gone"
        message = (
            f"row {number} of {table.role} was {identity[0]} and {fate}, but the game's code knows "
            f"that row by its number; leave the rows in their order and add new ones at the end"
        )
        line = table.rows[places[0] - 1].line if places else None
        if table.role == "UNIT":
            raise InvalidValueError(message, file=table.file, where=table.path, line=line, code="fixed-row")
        warn(Problem("fixed-row", "warning", message, file=table.file, where=table.path or None, line=line))
        return
