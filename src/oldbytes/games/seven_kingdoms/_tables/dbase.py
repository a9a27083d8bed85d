"""A dBASE III table in memory, with its cells as text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import Self, TypeVar

from oldbytes.core import Error, FormatError, brief, join_path
from oldbytes.layout import describe, read

from .._format.layouts import ColumnEntry, TableHeader, table_row, table_rows
from .cells import FLAG, Column
from .schema import text_encoding

T = TypeVar("T")

END_MARK = b"\x1a"
_COLUMN = re.compile(r"(\w{1,11}):([A-Z])([0-9]{1,3})", re.ASCII)


class Row(dict[str, str]):
    """Cells by column. Two rows with the same cells are still two rows, so compare them with ``is``."""

    line: int | None = None
    """Where it starts, if it came from a CSV file."""
    number: int = 0
    """Its place among that file's rows, from 1."""


def parse_columns(spelled: str) -> list[Column]:
    """The columns of ``NAME:C15 SPEED:N2``."""
    matches = [_COLUMN.fullmatch(word) for word in spelled.split()]
    if not matches or not all(matches):
        raise FormatError(f"expected columns such as NAME:C15 SPEED:N2, found {brief(spelled)}")
    return [Column(match[1], match[2], int(match[3])) for match in matches if match]


def make_header(columns: Iterable[Column], date: tuple[int, int, int]) -> bytes:
    """The header of an empty table, as the game's own tools wrote them."""
    entries, offset = [], 1
    for column in columns:
        entries.append(ColumnEntry(name=column.name, type=column.type, offset=offset, width=column.width))
        offset += column.width
    year, month, day = date
    header = TableHeader(
        year=year, month=month, day=day, row_count=0, header_bytes=0, row_bytes=offset, columns=entries
    )
    header.header_bytes = len(header.build())
    return header.build()


@dataclass(eq=False)
class Table:
    header: bytes
    """All that comes before the rows. The count of rows in it is rewritten by `encode`."""
    rows: list[Row] = field(default_factory=list)
    tail: bytes = END_MARK
    role: str = ""
    """The engine's name for it, such as ``UNIT``; empty for a table that it never opens."""
    file: str = ""
    path: str = ""
    """Its place inside ``file``, for messages."""

    @classmethod
    def decode(cls, data: bytes, role: str = "", file: str = "", path: str = "") -> Self:
        header = _checked_header(data)
        end = header.header_bytes + header.row_count * header.row_bytes
        if end > len(data):
            raise FormatError(
                f"{header.row_count:,} rows of {header.row_bytes} bytes need {end:,} bytes, "
                f"and the table has {len(data):,}; it is cut short, or its count is wrong",
                where="rows",
                offset=header.header_bytes,
            )
        table = cls(data[: header.header_bytes], [], data[end:], role, file, path)
        cells_of = attrgetter(*(part.name for part in describe(table_row(table.widths)).fields))
        stored = attrgetter("rows")(table_rows(table.widths).parse(data[header.header_bytes : end]))
        by_column = zip(table.columns.values(), zip(*map(cells_of, stored), strict=True), strict=False)
        texts = [map(cache(column.text), cells) for column, cells in by_column]
        table.rows = [Row(zip(table.columns, cells, strict=True)) for cells in zip(*texts, strict=True)]
        return table

    @cached_property
    def description(self) -> TableHeader:
        return _checked_header(self.header)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """With `FLAG` first. A name that is taken gets ``~`` and the column's number."""
        columns = {FLAG: Column(FLAG, "C", 1)}
        for position, entry in enumerate(self.description.columns, 1):
            column = Column(entry.name, entry.type, entry.width, entry.decimals, text_encoding(self.role))
            columns[f"{entry.name}~{position}" if entry.name in columns else entry.name] = column
        return columns

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(column.width for column in self.columns.values())

    @property
    def names(self) -> list[str]:
        """Those of the real columns."""
        return list(self.columns)[1:]

    def has(self, *names: str | None) -> bool:
        return all(name is None or name in self.columns for name in names)

    def blank_row(self) -> Row:
        return Row(dict.fromkeys(self.columns, ""))

    def copy(self) -> Self:
        return replace(self, rows=[Row(row) for row in self.rows])

    def header_for(self, row_count: int) -> bytes:
        header = TableHeader.parse(self.header)
        header.row_count = row_count
        return header.build()

    def encode(self) -> bytes:
        columns = [self.converted(name, column.cell) for name, column in self.columns.items()]
        return b"".join(
            [self.header_for(len(self.rows)), *map(b"".join, zip(*columns, strict=True)), self.tail]
        )

    def converted(self, column: str, convert: Callable[[str], T]) -> list[T]:
        """A column's cells through ``convert``, which sees each text once. Errors get their place."""
        cells, results = [row[column] for row in self.rows], {}
        for cell in dict.fromkeys(cells):
            try:
                results[cell] = convert(cell)
            except Error as error:
                raise self.blame(error, self.rows[cells.index(cell)], column) from None
        return [results[cell] for cell in cells]

    def position(self, row: Row) -> int:
        return next(position for position, other in enumerate(self.rows) if other is row)

    def cell_path(self, position: int, column: str) -> str:
        return join_path(self.path, "rows", position, column)

    def blame(self, error: Error, row: Row, column: str) -> Error:
        """``error``, placed at this cell in the file that the user would edit."""
        where = (
            f"row {row.number}, column {column}" if row.line else self.cell_path(self.position(row), column)
        )
        return error.locate(file=self.file, where=where, line=row.line)

    @contextmanager
    def at(self, row: Row, column: str) -> Iterator[None]:
        try:
            yield
        except Error as error:
            raise self.blame(error, row, column) from None


def _checked_header(data: bytes) -> TableHeader:
    header, end = read(TableHeader, data)
    if header.header_bytes < end or not header.columns:
        raise FormatError(
            f"the header describes {len(header.columns)} columns in {end} bytes, "
            f"but gives its size as {header.header_bytes}",
            where="header.header_bytes",
            offset=8,
        )
    for position, column in enumerate(header.columns):
        if not column.width:
            raise FormatError(
                "expected a width of 1 or more, found 0", where=f"header.columns[{position}].width"
            )
    if (row_bytes := 1 + sum(column.width for column in header.columns)) != header.row_bytes:
        raise FormatError(
            f"expected {row_bytes}, the columns' widths and the flag byte, found {header.row_bytes}",
            where="header.row_bytes",
            offset=10,
        )
    return header
