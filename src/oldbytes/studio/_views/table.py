"""The backend of the table grid."""

from collections.abc import Generator, Sequence
from contextlib import suppress

from oldbytes.core import Document, Error, HasTable, Node, Transaction

from .._panes.fields import describe_node, describe_type
from .._wire import Json
from .media import ability_of

_MEASURED_ROWS = 24
_ROWS_AT_A_TIME = 200


def _cells(row: Node) -> list[Node]:
    if not row.type.is_container:
        return [row]
    with suppress(Error):
        return [cell for cell in row.children if cell.type.kind != "gap"]
    return []


def _plain(cell: Node) -> object:
    """The value if it is a small one."""
    with suppress(Error):
        if cell.type.kind != "bytes" and not cell.type.is_container:
            return cell.value
    return None


def _words(cell: Node) -> str:
    value = _plain(cell)
    return "" if value is None else f"{value} {cell.label or ''}".rstrip()


def _sort_key(cells: Sequence[Node], column: int) -> tuple[float, str]:
    value = _plain(cells[column]) if column < len(cells) else None
    return (value, "") if isinstance(value, int | float) else (float("inf"), str(value or "").casefold())


class TableBackend:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._order: tuple[object, Sequence[int]] = None, ()

    @property
    def _table(self) -> Node:
        return self._document[ability_of(self._document, HasTable).table_path()]

    def shape(self) -> Json:
        """The columns, each with the length of its longest text in the first rows."""
        table = self._table
        rows = [_cells(row) for row in table.children[:_MEASURED_ROWS]]
        if not rows and table.error:
            raise table.error
        columns = [
            {
                "name": cell.name or "value",
                "type": describe_type(cell.type),
                "length": max(len(_words(cells[column])) for cells in rows if column < len(cells)),
            }
            for column, cell in enumerate(rows[0] if rows else ())
        ]
        return {
            "path": table.path,
            "count": len(table.children),
            "resizable": table.resizable,
            "columns": columns,
        }

    def rows(
        self, start: int, count: int, text: str, column: int | None, descending: bool, left: int, right: int
    ) -> Generator[None, None, Json]:
        """A page of the rows that hold ``text``, sorted by ``column``. An edit does not move its row.

        Each has its cells from ``left`` up to ``right``.
        """
        key = text, column, descending, len(self._table.children)
        order = self._order[1]
        if key != self._order[0]:
            order = yield from self._arrange(text.casefold(), column, descending)
            self._order = key, order
        rows = self._table.children
        shown = [(index, rows[index]) for index in order[start : start + count] if index < len(rows)]
        items = [
            {
                "index": index,
                "path": row.path,
                "left": left,
                "cells": [describe_node(cell, brief=True) for cell in _cells(row)[left:right]],
            }
            for index, row in shown
        ]
        return {"total": len(order), "items": items}

    def _arrange(
        self, text: str, column: int | None, descending: bool
    ) -> Generator[None, None, Sequence[int]]:
        rows = self._table.children
        if not text and column is None:
            return range(len(rows))
        keys = {}
        for index in range(len(rows)):
            cells = _cells(rows[index])
            if not text or any(text in _words(cell).casefold() for cell in cells):
                keys[index] = (0.0, "") if column is None else _sort_key(cells, column)
            if index % _ROWS_AT_A_TIME == 0:
                yield None
        return sorted(keys, key=keys.__getitem__, reverse=descending)

    def duplicate(self, index: int) -> Transaction:
        table = self._table
        return table.insert(index + 1, table[index].value)
