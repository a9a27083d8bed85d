"""Rows that the engine takes in the order in which they lie, and the column that says that order."""

from collections.abc import Collection
from operator import itemgetter
from typing import NamedTuple

from .dbase import Table
from .schema import generic


class _Order(NamedTuple):
    group: str
    column: str
    tie: str | None = None
    """Decides between rows with one number. Without it, a group that repeats a number is left alone."""


_ORDERS = {
    "SFRAME": _Order("SPRITE ACTION DIR", "FRAME", "FILENAME"),
    "FFRAME": _Order("FIRM RACE", "FRAME"),
    "FDFRAME": _Order("FIRM RACE", "FRAME"),
    "FBITMAP": _Order("FIRM RACE MODE", "FRAME", "FRAME"),
    "UNITATTK": _Order("SPRITE", "ATTK_ID"),
    "SUB_SPR": _Order("SPRITE", "SUB_NO"),
    "PLANTBM#": _Order("PLANT", "SIZE"),
    "ROCKANI#": _Order("ROCKID", "FRAME_NO"),
    "ROCKBMP#": _Order("ROCKID X_LOC Y_LOC", "FRAME_NO"),
    "TERANM#": _Order("BASE_FILE", "FRAME_NO"),
}


def order_column(table: Table) -> str | None:
    order = _ORDERS.get(generic(table.role)[0])
    return order.column if order and table.has(*order.group.split(), order.column, order.tie) else None


def unordered_groups(table: Table) -> dict[str, list[int]]:
    """The positions of the rows of each group that does not lie in the order of its numbers."""
    if order_column(table) is None:
        return {}
    order = _ORDERS[generic(table.role)[0]]
    groups: dict[object, list[int]] = {}
    for position, key in enumerate(map(itemgetter(*order.group.split()), table.rows)):
        groups.setdefault(key, []).append(position)
    found = {}
    for positions in groups.values():
        cells = [table.rows[position][order.column].strip() for position in positions]
        numbers = [int(cell) for cell in cells if cell.isdecimal()]
        if numbers != sorted(numbers) and len(numbers if order.tie else set(numbers)) == len(cells):
            found["/".join(table.rows[positions[0]][name] for name in order.group.split())] = positions
    return found


def put_in_order(table: Table, but: Collection[str]) -> None:
    """Sort each group within the places that its rows have."""
    for name, positions in unordered_groups(table).items():
        order, rows = _ORDERS[generic(table.role)[0]], [table.rows[position] for position in positions]
        if name not in but:
            rows.sort(key=lambda row: (int(row[order.column]), row[order.tie or order.column]))
            for position, row in zip(positions, rows, strict=True):
                table.rows[position] = row
