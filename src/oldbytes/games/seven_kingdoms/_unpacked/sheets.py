"""Tables as CSV files, in which rows refer to each other and to pictures by name."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    Problem,
    Sheet,
    located,
    read_csv,
    refuse,
    write_csv,
)

from .._tables.cells import FLAG, Column, escape
from .._tables.dbase import END_MARK, Row, Table, make_header, parse_columns
from .._tables.fixed_rows import IN_CODE, IN_SAVES
from .._tables.links import Tables, links_around, links_from
from .._tables.numbering import names_to_numbers, numbers_to_names
from .._tables.order import order_column, put_in_order, unordered_groups
from .._tables.pointers import Catalogues, names_to_pointers, pointer_columns, pointers_to_names
from .._tables.schema import engine_columns
from .notes import Facts, Notes, spell_bytes

_NEW_TABLE_DATE = (97, 1, 1)
_WIDEST_COLUMN = 254


def fits_a_sheet(table: Table) -> bool:
    """Whether the columns' names can be told apart in a header row that is matched loosely."""
    names = [table.columns[name].name for name in table.names]
    distinct = {re.sub("_+", "_", name.upper()) for name in (FLAG, *names)}
    return len(distinct) == len(names) + 1 and all(re.fullmatch(r"\w+", name, re.ASCII) for name in names)


def by_role(tables: Iterable[Table]) -> Tables:
    """The engine takes the first of two with one name, so the other is left as it is."""
    found: dict[str, Table] = {}
    for table in tables:
        if table.role:
            found.setdefault(table.role, table)
    return found


def _derived_columns(table: Table, tables: Tables) -> set[str]:
    if tables.get(table.role) is not table:
        return set()
    numbers = {name for link in links_from(table, tables) for name in link.derived}
    return numbers.union(*(column.derived for column in pointer_columns(table)))


def name_references(tables: Tables, catalogues: Catalogues) -> None:
    numbers_to_names(tables)
    for table in tables.values():
        pointers_to_names(table, catalogues)


def export_table(table: Table, tables: Tables, facts: Facts, *, has_saves: bool) -> bytes:
    """The CSV file of a table after `name_references`. A derived column is there only if it has overrides."""
    facts.update(_header_facts(table))
    if table.tail != END_MARK:
        facts["tail"] = spell_bytes(table.tail)
    known = {"fixed_rows": IN_CODE.of(table), "saved_rows": IN_SAVES.of(table) if has_saves else {}}
    facts |= {key: {str(at): names for at, names in rows.items()} for key, rows in known.items() if rows}
    if order_column(table):
        facts["unordered"] = list(unordered_groups(table))
    optional = {FLAG, *_derived_columns(table, tables)}
    shown = [
        name for name in (*table.names, FLAG) if name not in optional or any(r[name] for r in table.rows)
    ]
    anchor = next(position for position, name in enumerate(shown) if name not in optional)
    return write_csv(shown, (_lasting([row[name] for name in shown], shown, anchor) for row in table.rows))


def _lasting(cells: list[str], header: list[str], anchor: int) -> list[str]:
    """Readers drop blank rows and repeated headers, so such a row has one character escaped."""
    if cells == header or not any(map(str.strip, cells)):
        text = cells[anchor] or " "
        cells[anchor] = escape(text[0]) + text[1:]
    return cells


def _header_facts(table: Table) -> Facts:
    header, description = table.header_for(0), table.description
    date = (description.year, description.month, description.day)
    columns = " ".join(str(table.columns[name]) for name in table.names)
    with suppress(Error):
        if make_header(parse_columns(columns), date) == header:
            return {"date": date, "columns": columns}
    return {"header": spell_bytes(header)}


def order_mark(table: Table, row_count: int) -> int:
    """Changes when any of the first rows moves in a way that the tables which count them would notice."""
    links = [
        link
        for link in links_around(table.role)
        if link.target == table.role and table.has(*link.key.split())
    ]
    keys = [[link.key_of(row) for link in links] for row in table.rows[:row_count]]
    return zlib.crc32(repr(keys).encode())


class SheetFile(NamedTuple):
    name: str
    data: bytes
    role: str
    notes: Notes


def import_tables(files: Sequence[SheetFile], catalogues: Catalogues) -> list[bytes]:
    """The tables of one set, or the stand-alone ones of one folder, with every number worked out."""
    tables = [_empty_table(file) for file in files]
    roles = by_role(tables)
    refuse(*_unread_copies(tables, files, roles))
    former_units: list[str] = []
    for table, file in zip(tables, files, strict=True):
        with located(file=file.name):
            _read_rows(table, file.data, _derived_columns(table, roles))
        fixed = _noted_fixed_rows(file.notes.inner("fixed_rows"))
        IN_CODE.guard(table, fixed)
        if "unordered" in file.notes:
            put_in_order(table, but=file.notes.items("unordered", str))
        _guard_order(table, file.notes)
        if table is roles.get("UNIT"):
            former_units = [identity[-1] for identity in fixed.values()]
    names_to_numbers(roles, former_units)
    for table, file in zip(tables, files, strict=True):
        IN_SAVES.guard(table, _noted_fixed_rows(file.notes.inner("saved_rows")))
    for table in roles.values():
        names_to_pointers(table, catalogues)
    return [table.encode() for table in tables]


def _unread_copies(tables: Sequence[Table], files: Sequence[SheetFile], roles: Tables) -> Iterator[Problem]:
    """A new table that the engine never opens, with the columns of one that it does, was meant to be that."""
    for table, file in zip(tables, files, strict=True):
        for known in () if table.role or file.notes.names() else roles.values():
            if {*table.names} ^ {*known.names} <= _derived_columns(known, roles):
                message = f"the game reads only {known.file}, which has the same columns; save it as that"
                yield Problem("stray-copy", "error", message, file=file.name)
                break


def _noted_fixed_rows(notes: Notes) -> Mapping[int, list[str]]:
    for number in notes.names():
        if not re.fullmatch("[0-9]{1,6}", number) or not notes.items(number, str):
            raise notes.wrong(number, "a row's number and its names")
    return {int(number): notes.items(number, str) for number in notes.names()}


def _guard_order(table: Table, notes: Notes) -> None:
    outsider, row_count = notes.get("numbered_by", ""), notes.get("row_count", 0)
    if outsider and order_mark(table, row_count) != notes.get("order_mark", 0):
        raise InvalidValueError(
            f"rows have moved, and {outsider} refers to them by number but was not unpacked; "
            "unpack the whole game, and make the change there",
            file=table.file,
            code="table-not-here",
        )


def _empty_table(file: SheetFile) -> Table:
    notes = file.notes
    with located(file=notes.file):
        header = notes.binary("header")
        if not header:
            spelled = notes.get("columns", "") or engine_columns(file.role)
            columns = parse_columns(spelled) if spelled else _guess_columns(file)
            year, month, day = notes.items("date", int, 3) or _NEW_TABLE_DATE
            header = make_header(columns, (year, month, day))
        table = Table(header, [], notes.binary("tail", END_MARK), file.role, file.name)
        if not fits_a_sheet(table):
            raise FormatError(f"two columns of {file.name} have one name, or a name is not a word")
    return table


def _guess_columns(file: SheetFile) -> list[Column]:
    """For a new table that the engine does not know: text, as wide as it needs to be."""
    with located(file=file.name):
        sheet = read_csv(file.data, ())
        widths = {name: max((1, *(len(row.cells[name]) for row in sheet.rows))) for name in sheet.columns}
        return parse_columns(
            " ".join(f"{name}:C{min(width, _WIDEST_COLUMN)}" for name, width in widths.items())
        )


def _read_rows(table: Table, data: bytes, derived: set[str]) -> None:
    optional = [FLAG, *derived]
    sheet = read_csv(data, [name for name in table.names if name not in derived], optional)
    refuse(*_strange_columns(table, sheet))
    blank = table.blank_row()
    for number, (line, cells) in enumerate(sheet.rows, 1):
        row = Row(blank)
        row.update(cells)
        row.line, row.number = line, number
        table.rows.append(row)
    for name in (name for name in sheet.columns if name in table.columns and name not in derived):
        for row, cell in zip(table.rows, table.converted(name, table.columns[name].tidy), strict=True):
            row[name] = cell


def _strange_columns(table: Table, sheet: Sheet) -> Iterator[Problem]:
    filled = (name for name in sheet.columns if any(row.cells.get(name, "").strip() for row in sheet.rows))
    if strange := [name for name in filled if name not in table.columns]:
        message = (
            f"the game's columns are fixed, so {', '.join(strange)} would be left out; remove or rename that"
        )
        yield Problem("unknown-column", "error", message, file=table.file)
