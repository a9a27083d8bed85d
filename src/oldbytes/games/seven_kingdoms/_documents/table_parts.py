"""A table's rows and cells as parts of its document."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from oldbytes.core import GAP, RECORD, Branch, Leaf, Location, Part, Type, Value
from oldbytes.layout import describe

from .._format.layouts import table_row
from .._tables.cells import FLAG, Column
from .._tables.dbase import Table
from .._tables.links import derived_numbers
from .._tables.pointers import pointer_columns


@dataclass(frozen=True, slots=True)
class _NumberOrBlank(Type):
    def accept(self, value: object) -> Value:
        is_blank = value is None or (isinstance(value, str) and value.strip().lower() in ("", "null"))
        return None if is_blank else Type.accept(self, value)


def _type_of(column: Column) -> Type:
    name = f"{column.type}{column.width}"
    if not column.is_number:
        return Type("text", name, help=f"Up to {column.width} characters")
    hint = "An offset into a picture file, or blank" if column.is_pointer else "A number, or blank"
    return _NumberOrBlank("integer", name, minimum=column.numbers[0], maximum=column.numbers[-1], help=hint)


def _value_of(column: Column, text: str) -> Value:
    if not column.is_number:
        return text
    return int(text) if text.removeprefix("-").isdecimal() else text or None


def cell_text(value: object) -> str:
    return "" if value is None else str(value)


class RowParts:
    """Makes the part of each row. ``store`` is given a row's position, a column and the new text."""

    def __init__(self, table: Table, store: Callable[[int, str, str], object]) -> None:
        self._table = table
        self._store = store
        self._derived = derived_numbers(table).union(*(column.derived for column in pointer_columns(table)))
        self._types = {name: _type_of(column) for name, column in table.columns.items()}

    @cached_property
    def _offsets(self) -> dict[str, int]:
        fields = describe(table_row(self._table.widths)).fields
        return {
            name: field.offset_bytes or 0 for name, field in zip(self._table.columns, fields, strict=True)
        }

    def row_location(self, position: int, count: int = 1) -> Location:
        row_bytes = self._table.description.row_bytes
        return Location.of_bytes(len(self._table.header) + position * row_bytes, count * row_bytes)

    def cell_location(self, position: int, name: str) -> Location:
        start = self.row_location(position).start + self._offsets[name]
        return Location.of_bytes(start, self._table.columns[name].width)

    def row(self, position: int) -> Part:
        return Branch(
            "",
            RECORD,
            lambda: [self._cell(position, name) for name in self._table.columns],
            [self.row_location(position)],
        )

    def _cell(self, position: int, name: str) -> Part:
        column, text = self._table.columns[name], self._table.rows[position][name]
        place = [self.cell_location(position, name)]
        if name == FLAG:
            return Leaf("(flag)", GAP, column.cell(text), place, label="deleted" if text == "*" else None)
        cell = Leaf(
            name,
            self._types[name],
            _value_of(column, text),
            place,
            store=lambda value: self._store(position, name, cell_text(value)),
        )
        cell.placement = name in self._derived
        return cell
