"""The backend of the table grid."""

from collections.abc import Generator, Sequence
from contextlib import suppress

from oldbytes.core import Document, Error, HasTable, InvalidValueError, Node, Transaction

from .._panes.fields import as_counted, describe_node, describe_type, nearest, position_of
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


def _name_column(cells: Sequence[Node]) -> int | None:
    """The text that a row is known by: the one that is called "name", or else the first."""
    texts = [column for column, cell in enumerate(cells) if cell.type.kind == "text"]
    return min(texts, key=lambda column: cells[column].name.casefold() != "name", default=None)


class TableBackend:
    """An ``index`` is a row's own, however they are sorted. ``count`` is how many rows the page knew of."""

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
            "nameColumn": _name_column(rows[0] if rows else ()),
        }

    def rows(
        self, start: int, count: int, text: str, column: int | None, descending: bool, left: int, right: int
    ) -> Generator[None, None, Json]:
        """A page of the rows that hold ``text``, sorted by ``column``. An edit does not move its row.

        Each has its cells from ``left`` up to ``right``, and its name.
        """
        order = yield from self._ordered(text, column, descending)
        rows, items = self._table.children, []
        name = _name_column(_cells(rows[0])) if rows else None
        for index in (index for index in order[start : start + count] if index < len(rows)):
            cells = {
                at: describe_node(cell, brief=True)
                for at, cell in enumerate(_cells(rows[index]))
                if left <= at < right or at == name
            }
            items.append({"index": index, "count": len(rows), "path": rows[index].path, "cells": cells})
        return {"total": len(order), "items": items}

    def place(
        self, path: str, text: str, column: int | None, descending: bool
    ) -> Generator[None, None, Json | None]:
        """The row and column at which the node at ``path`` is shown, if it is."""
        order = yield from self._ordered(text, column, descending)
        row = cell = nearest(self._document, path)
        while row.parent and row.parent.path != self._table.path:
            row, cell = row.parent, row
        if row.parent is None or (index := position_of(row)) not in order:
            return None
        cells = [each.path for each in _cells(row)]
        return {"row": order.index(index), "column": cells.index(cell.path) if cell.path in cells else 0}

    def _ordered(
        self, text: str, column: int | None, descending: bool
    ) -> Generator[None, None, Sequence[int]]:
        key = text, column, descending, len(self._table.children)
        if key != self._order[0]:
            self._order = key, (yield from self._arrange(text.casefold(), column, descending))
        return self._order[1]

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

    def _cell(self, index: int, count: int, column: int) -> Node:
        cells = _cells(as_counted(self._table, count)[index])
        if not 0 <= column < len(cells):
            raise InvalidValueError(f"row {index} has no column {column}", file=self._document.name)
        return cells[column]

    def cell(self, index: int, count: int, column: int) -> Json:
        return describe_node(self._cell(index, count, column))

    def set_cell(self, index: int, count: int, column: int, text: str) -> Transaction:
        return self._cell(index, count, column).set(text)

    def duplicate(self, index: int, count: int) -> Transaction:
        table = as_counted(self._table, count)
        return table.insert(index + 1, table[index].value)

    def remove(self, index: int, count: int) -> Transaction:
        return as_counted(self._table, count).remove(index)
