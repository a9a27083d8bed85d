"""A table as a document. Its edits keep the numbers in the tables around it right."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Protocol, runtime_checkable

from oldbytes.core import (
    GAP,
    LIST,
    RECORD,
    Branch,
    Document,
    Error,
    HasMembers,
    InvalidValueError,
    LazyList,
    Leaf,
    Location,
    NotFoundError,
    Part,
    Problem,
    Transaction,
    Value,
    cached,
    chain_paths,
    join_path,
    operation,
    refuse,
)
from oldbytes.layout import record_part

from .. import _manifest as formats
from .._format.layouts import TableHeader
from .._saves.copies import has_saves
from .._tables import faults
from .._tables.dbase import Row, Table
from .._tables.fixed_rows import IN_CODE, IN_SAVES
from .._tables.links import links_around
from .._tables.numbering import follow_name, names_to_numbers, numbers_to_names
from .._tables.pointers import (
    Catalogue,
    PointerColumn,
    locate_pictures,
    names_to_pointers,
    pointer_columns,
    rows_by_file,
)
from .._tables.schema import role_of_file, role_of_member, text_encoding
from .base import Decoded
from .table_parts import RowParts, cell_text


@runtime_checkable
class PictureFile(Protocol):
    """What a table needs of a file that it points into."""

    def catalogue(self) -> Catalogue: ...

    def add_entry(self, file: bytes, position: int | None = None) -> Transaction: ...


def table_in(document: Document, role: str) -> "TableDocument | None":
    """The table with this role that a file is or, being a set, holds. The engine takes the first."""
    if archive := document.ability(HasMembers):
        names = [member.name for member in archive.members()]
        document = document.member(names.index(role)) if role in names else document
    return document if isinstance(document, TableDocument) and document.role == role else None


def readable_tables(document: Document) -> list["TableDocument"]:
    """The engine's tables that a file is or holds. A damaged one reports that itself."""
    candidates, found = [document], []
    with suppress(Error):
        if archive := document.ability(HasMembers):
            names = [member.name for member in archive.members()]
            candidates = [document.member(at) for at, name in enumerate(names) if role_of_member(name)]
    for candidate in candidates:
        with suppress(Error):
            if isinstance(candidate, TableDocument) and candidate.content.role:
                found.append(candidate)
    return found


class TableDocument(Decoded[Table]):
    record = TableHeader

    @property
    def member_name(self) -> str:
        return self.name.removeprefix(f"{self.holder.document.name}/") if self.holder else ""

    @property
    def role(self) -> str:
        if self.holder is None:
            return role_of_file(self.file)
        return role_of_member(self.member_name) if self.holder.document.format is formats.SET else ""

    def text_encoding(self) -> str:
        return text_encoding(self.role)

    def decode(self, data: bytes) -> Table:
        return Table.decode(
            data, self.role, self.file, join_path("", self.member_name) if self.holder else ""
        )

    def record_path(self, path: str) -> str:
        return chain_paths("header", path)

    def describe(self) -> Part:
        header = record_part(TableHeader, self.source, name="header", write=self.splice)
        try:
            table = self.content
        except Error as error:
            return Branch("", RECORD, [header], error=error)
        parts = RowParts(table, self._set_cell)
        everything = parts.row_location(0, len(table.rows))
        rows = Branch(
            "rows",
            LIST,
            LazyList(len(table.rows), parts.row),
            [everything],
            insert=self._insert_row,
            remove=self._remove_row,
        )
        tail = Leaf("(tail)", GAP, table.tail, [Location.of_bytes(everything.stop, len(table.tail))])
        return Branch("", RECORD, [header, rows, tail] if table.tail else [header, rows])

    def table_path(self) -> str:
        return "rows"

    def summary(self) -> Mapping[str, object]:
        table = self.content
        return {
            "rows": len(table.rows),
            "row_bytes": table.description.row_bytes,
            "columns": [str(table.columns[name]) for name in table.names],
        }

    @cached
    def pointing_rows(self) -> dict[str, tuple[PointerColumn, list[int]]]:
        """For each picture file's name, the column and the positions of the rows that point into it."""
        return {
            file: (column, positions)
            for column in pointer_columns(self.content)
            for file, positions in rows_by_file(self.content, column).items()
        }

    def picture_file(self, name: str) -> PictureFile | None:
        found = locate_pictures(self.workspace, self.file, name)
        return self.workspace.document(found).ability(PictureFile) if found else None

    def _catalogue(self, name: str) -> Catalogue | None:
        pictures = self.picture_file(name)
        return pictures.catalogue() if pictures else None

    def _related_documents(self) -> dict[str, "TableDocument"]:
        """This table, and those at hand that refer to it or that it refers to."""
        found = {self.role: self}
        roles = {role for link in links_around(self.role) for role in (link.table, link.target)}
        for role in sorted(roles - {self.role}):
            if self.holder:
                holder: Document | None = self.holder.document
            else:
                file = self.workspace.find(posixpath.join(posixpath.dirname(self.file), f"{role}.RES"))
                holder = self.workspace.document(file) if file else None
            if holder and (table := table_in(holder, role)):
                found[role] = table
        return found

    def relatives(self) -> dict[str, Table]:
        tables = {}
        for role, document in self._related_documents().items():
            with suppress(Error):  # It reports its own damage.
                tables[role] = document.content
        return tables

    def problems(self) -> Iterator[Problem]:
        """Those that `check` yields have their whole path already, since some lie in other tables."""
        try:
            yield from self.check()
        except Error as error:
            where = chain_paths(self.path, error.where)
            yield replace(Problem.from_error(error), file=self.file, where=where or None)

    def check(self) -> Iterator[Problem]:
        table = self.content
        yield from faults.column_faults(table)
        yield from faults.cell_faults(table)
        yield from faults.link_faults(table, self.relatives())
        for file, (column, positions) in self.pointing_rows.items():
            try:
                catalogue = self._catalogue(file)
            except Error:
                continue  # The picture file reports its own damage.
            if catalogue:
                yield from faults.pointer_faults(table, column, positions, catalogue)

    def _set_cell(self, position: int, name: str, text: str) -> None:
        table = self.content
        with table.at(table.rows[position], name):
            text = table.columns[name].tidy(text)
        if text == table.rows[position][name]:
            return
        row = Row({**table.rows[position], name: text})
        edited = replace(table, rows=[*table.rows[:position], row, *table.rows[position + 1 :]])
        follow_name({**self.relatives(), self.role: edited}, edited, row, name)
        self._follow_picture(edited, row, name)
        for column in pointer_columns(table):
            if name in column.derived and (catalogue := self._catalogue(column.file_of(row))):
                found = faults.pointer_faults(edited, column, [position], catalogue)
                refuse(*(fault for fault in found if fault.where == edited.cell_path(position, name)))
        self.replace(edited.encode())

    def _follow_picture(self, table: Table, row: Row, changed: str) -> None:
        """A row that is given another picture's name or pointer gets that picture's other cells too."""
        for column in pointer_columns(table):
            if changed in (column.name, column.pointer) and (
                catalogue := self._catalogue(column.file_of(row))
            ):
                by_name = changed == column.name
                spot = catalogue.named(row[changed]) if by_name else catalogue.by_pointer.get(row[changed])
                row.update(spot.cells(column) if spot else {})

    def _new_row(self, values: Value, image: bytes | None = None) -> Row:
        table, row = self.content, self.content.blank_row()
        if not isinstance(values, Mapping | None):
            raise InvalidValueError(f'expected cells by column, as in {{"{table.names[0]}": …}}')
        spellings = {name.upper(): name for name in table.names}
        for name, value in (values or {}).items():
            if name.upper() not in spellings:
                raise NotFoundError(f"there is no column {name}; there are {', '.join(table.names)}")
            row[spellings[name.upper()]] = cell_text(value)
        if image is not None:
            self._add_picture_for(row, image)
        try:
            names_to_pointers(replace(self.content, rows=[row]), self._catalogue)
        except Error as error:
            error.where = None  # The row has no place yet.
            raise
        return row

    def _add_picture_for(self, row: Row, image: bytes) -> None:
        columns = pointer_columns(self.content)
        if len(columns) != 1:
            raise InvalidValueError(f"a picture needs a table with one pointer, and this has {len(columns)}")
        name = columns[0].file_of(row)
        pictures = self.picture_file(name)
        if pictures is None:
            raise NotFoundError(f"the picture would go into {name}, which is not here")
        pictures.add_entry(image)
        row[columns[0].pointer] = list(pictures.catalogue().by_pointer)[-1]

    def _insert_row(self, position: int, values: Value) -> None:
        self._restructure(position, self._new_row(values))

    def _remove_row(self, position: int) -> None:
        self._restructure(position, None)

    def _restructure(self, position: int, row: Row | None) -> int:
        """Insert ``row``, or remove one, and renumber. Returns where a new row ended up."""
        documents = self._related_documents()
        tables = {role: document.content.copy() for role, document in documents.items()}
        table = tables[self.role]
        fixed = IN_CODE.of(table)
        saved = {role: IN_SAVES.of(tables[role]) for role in tables if has_saves(self.workspace, self.file)}
        numbers_to_names(tables)
        if row is None:
            del table.rows[position]
        else:
            table.rows.insert(position, row)
        IN_CODE.guard(table, fixed)
        names_to_numbers(tables)
        for role, before in saved.items():
            IN_SAVES.guard(tables[role], before)
        encoded = {role: changed.encode() for role, changed in tables.items()}
        for role, data in encoded.items():
            documents[role].replace(data)
        return position if row is None else table.position(row)

    @operation
    def add_row(
        self, values: Mapping[str, object], position: int | None = None, image: bytes | None = None
    ) -> None:
        """Add a row from its cells by column: at the end or beside its like, unless told where.

        Leave out row numbers, pointers and sizes, which follow from the names. An image is its new picture.
        """
        count = len(self.content.rows)
        if position is not None and not 0 <= position <= count:
            raise InvalidValueError(f"expected a position from 0 to {count}, found {position}")
        row = self._new_row({name: cell_text(value) for name, value in values.items()}, image)
        self.shifted("rows", self._restructure(count if position is None else position, row), inserted=True)

    @operation
    def remove_row(self, position: int) -> None:
        """Take out the row at a position, from 0. Refused while another row refers to it."""
        self["rows"].remove(position)
