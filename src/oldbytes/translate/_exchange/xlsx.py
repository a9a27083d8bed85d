"""Entries in an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

import openpyxl
from openpyxl.cell import Cell, MergedCell, WriteOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.reader.strings import read_string_table
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.xml.constants import SHARED_STRINGS

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    limits,
    located,
    storage_errors,
    unix_lines,
    warn,
)
from oldbytes.core._text.csv_tables import sheet_from_rows, unguarded

from .._entries import SENT, Entry, problem_at
from .columns import (
    OPTIONAL,
    REQUIRED,
    cell_of,
    changed_cells,
    entries_of,
    missing_columns,
    refuse_misread,
)
from .rows import TranslationFile, placed
from .xlsx_cells import check_order, storable, unescaped, with_cells

_WIDTHS = {"id": 24, "speaker": 14, "source": 60, "translation": 60, "status": 10}
_MOST_ROWS = 1 << 20
_CELL_BYTES = 8
# These stand before a cell's text to say what else is known of it. No workbook can contain them.
_CONVERTED = "\ud800"
_FORMULA = "\ud801"
_FAILED = "\ud802"
_EMPTY_RESULT = "\ud803"
_MARKS = _CONVERTED + _FORMULA + _FAILED + _EMPTY_RESULT
_COMPUTES = re.compile(r"[A-Za-z]\(|\b[A-Z]{1,3}\$?[0-9]+\b|[&!]\S")
"""A call, a cell's name or an operator: what a formula has, and a smiley such as =_= lacks."""

Grid = list[list[str]]


@dataclass(eq=False)
class _Tab:
    file: str
    header: list[str]
    header_line: int
    used_lines: set[int]
    last_line: int = 0

    def line_after(self, line: int) -> int:
        """Take a line for a new row: the next if that is blank, or else one at the end."""
        line = line + 1 if line + 1 not in self.used_lines else self.last_line + 1
        self.used_lines.add(line)
        self.last_line = max(self.last_line, line)
        return line

    def __post_init__(self) -> None:
        self.last_line = max(self.used_lines)


class Workbook(TranslationFile):
    """Rows stay where they are, since comments, formulas and formatting refer to their places."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self.entries = []
        self._tabs: list[_Tab] = []
        self._tab_of: list[_Tab] = []
        refusals: list[Error] = []
        grids = _grids(self._data) if self._data else {}
        for (title, file), grid in grids.items():
            width = max(map(len, grid), default=0)
            refuse_misread("".join(grid[0][:1]) if grid else "")
            rows = ([*row, *[""] * (width - len(row))] if row else [] for row in grid)
            try:
                with located(where=f"tab {title}" if len(grids) > 1 else None):
                    sheet = sheet_from_rows(enumerate(rows, 1), REQUIRED, OPTIONAL)
                    self.entries += map(_checked, entries_of(sheet, self._name))
            except FormatError as error:
                if not _is_other_table(grid):
                    raise
                refusals.append(error)
                continue
            header = [column.lstrip(_MARKS) for column in sheet.header]
            used_lines = {line for line, row in enumerate(grid, 1) if row}
            self._tabs.append(_Tab(file, header, sheet.header_line, used_lines))
            self._tab_of += [self._tabs[-1]] * len(sheet.rows)
        if self._data and not self._tabs:
            raise refusals[0] if refusals else FormatError("this workbook is damaged: it has no tabs")

    def update(self, entries: Sequence[Entry], language: str = "") -> bytes:
        if len(entries) >= _MOST_ROWS:
            raise InvalidValueError(
                f"a workbook holds {_MOST_ROWS - 1:,} messages; export to a folder, PO or CSV"
            )
        if not self._data:
            self._data = _new_workbook(entries, self._name)
            lines = set(range(1, len(entries) + 2))
            self._tabs = [_Tab("xl/worksheets/sheet1.xml", missing_columns([], entries), 1, lines)]
            self.entries = [placed(entry, self._name, line) for line, entry in enumerate(entries, 2)]
            self._tab_of = self._tabs * len(entries)
        elif changes := self._take(entries):
            self._data = with_cells(self._data, changes)
        return self._data

    def _take(self, entries: Sequence[Entry]) -> dict[str, dict[int, dict[int, str]]]:
        """The cells to change. A new row goes to the tab that has the entry before it."""
        changes: dict[str, dict[int, dict[int, str]]] = defaultdict(dict)
        rows, tabs, now = self.old_rows(entries), self._tabs[:1], []
        for row in rows:
            tabs.append(tabs[-1] if row is None else self._tab_of[row])
        del tabs[0]
        for tab in self._tabs:
            own = [entry for entry, home in zip(entries, tabs, strict=True) if home is tab]
            if added := missing_columns(tab.header, own):
                changes[tab.file][tab.header_line] = dict(enumerate(added, len(tab.header)))
                tab.header += added
        latest: dict[_Tab, int] = {}
        for entry, row, tab in zip(entries, rows, tabs, strict=True):
            old = None if row is None else self.entries[row]
            line = latest[tab] = (old and old.line) or tab.line_after(latest.get(tab, tab.header_line))
            if cells := changed_cells(tab.header, old, entry):
                changes[tab.file][line] = cells
            now.append(placed(entry, self._name, line))
        for row in set(range(len(self.entries))).difference(rows):
            old, tab = self.entries[row], self._tab_of[row]
            changes[tab.file][old.line or 0] = changed_cells(tab.header, old, Entry(""))
        self.entries, self._tab_of = now, tabs
        return {file: kept for file, own in changes.items() if (kept := {n: c for n, c in own.items() if c})}


def _new_workbook(entries: Sequence[Entry], name: str) -> bytes:
    """Every cell has the Text format, so that nothing typed in it becomes a formula or a date."""
    header = missing_columns([], entries)
    rows = []
    for entry in entries:
        with located(where=entry.id[:60]):
            rows.append([storable(cell_of(entry, column)) for column in header])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Messages")
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    for number, column in enumerate(header, 1):
        dimensions = sheet.column_dimensions[get_column_letter(number)]
        dimensions.width, dimensions.hidden = _WIDTHS.get(column, 30), column == SENT

    def styled(*, bold: bool) -> list[Cell]:
        cells = [WriteOnlyCell(sheet) for _ in header]
        for cell in cells:
            cell.number_format = "@"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(name="Calibri", size=11, bold=bold)
        return cells

    file = io.BytesIO()
    with storage_errors("build it in the system's temporary folder", name):
        try:
            # A row is written as it is appended, so its cells can be used again: styling is the slow part.
            for cells, texts in ((styled(bold=True), [[*map(storable, header)]]), (styled(bold=False), rows)):
                for row in texts:
                    for cell, text in zip(cells, row, strict=True):
                        cell.value = text or None
                        cell.data_type = "s" if text else "n"
                    sheet.append(cells)
            sheet.close()
        except BaseException:
            with suppress(Exception):  # Left open, it would fail again when collected, with a traceback.
                sheet.close()
            raise
        book.save(file)
    return file.getvalue()


def _is_other_table(grid: Grid) -> bool:
    """A glossary or a read-me, rather than messages whose header is damaged."""
    rows = ({cell.strip().lower() for cell in row} for row in grid[:50])
    return not any(len(names & {"id", "source", "translation"}) > 1 and "id" in names for names in rows)


def _grids(data: bytes) -> dict[tuple[str, str], Grid]:
    """By each tab's title and file."""
    if not data.startswith(b"PK"):
        raise FormatError("this is not an .xlsx workbook, or it has a password; save it as .xlsx without one")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.require("member_bytes", size, "the workbook's unpacked size")
        grids = dict(_read_tabs(data, computed=False))
        formulas = [
            (tab, y, x)
            for tab, grid in grids.items()
            for y, row in enumerate(grid)
            for x, value in enumerate(row)
            if value.startswith(_FORMULA)
        ]
        results = dict(_read_tabs(data, computed=True)) if formulas else {}
    except (Error, MemoryError):
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise FormatError(f"this workbook is damaged, or is not .xlsx ({error})") from error
    for tab, y, x in formulas:
        grids[tab][y][x] = _computed(grids[tab][y][x][1:], "".join(results[tab][y][x : x + 1]))
    return grids


def _computed(formula: str, result: str) -> str:
    """What cannot be computed was meant as text. But Excel itself puts = before a leading dash."""
    if result == _EMPTY_RESULT or (result == "0" and formula != "=0"):  # A blank cell counts as 0.
        return ""
    if result and not result.startswith("#"):
        return result
    if _COMPUTES.search(formula):
        return _FAILED + result if result else _FORMULA + formula
    return result if result and formula.startswith(("=-", "=+")) else formula


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl undoes the escape of an underscore, and no other, unless it is in small letters."""
        if part := next((each for each in self.package.Override if each.ContentType == SHARED_STRINGS), None):
            table = self.archive.read(part.PartName[1:]).replace(b"x005F_", b"x005f_")
            self.shared_strings = read_string_table(io.BytesIO(table))


def _read_tabs(data: bytes, *, computed: bool) -> Iterator[tuple[tuple[str, str], Grid]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and extensions, which are not read.
        reader = _Reader(io.BytesIO(data), read_only=True, data_only=computed)
        reader.read()
        files = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        with closing(reader.wb) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state a wrong size.
                grid = _grid(sheet.iter_rows(), computed=computed)
                if not computed:
                    check_order(reader.archive.read(files[sheet.title]))
                yield (sheet.title, files[sheet.title]), grid


def _grid(rows: Iterable[Sequence[Cell | MergedCell]], *, computed: bool) -> Grid:
    """A few bytes can name a cell far down or far to the right, and all before it then take room."""
    grid: Grid = []
    width = 0
    for row in rows:
        grid.append(cells := list(map(_result if computed else _text, row)))
        if any(getattr(cell, "row", len(grid)) != len(grid) for cell in row):
            raise FormatError("this workbook is damaged: a row holds another row's cell", line=len(grid))
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        if len(grid) > _MOST_ROWS:
            raise FormatError(f"this workbook is damaged: a tab has more than {_MOST_ROWS:,} rows")
        limits.require("member_bytes", len(grid) * width * _CELL_BYTES, "the room that a tab's cells take")
    return grid


def _result(cell: Cell | MergedCell) -> str:
    """A formula that was never computed has no value either, but it has no type of text."""
    return _text(cell) or _EMPTY_RESULT * (cell.data_type in ("s", "str"))


def _text(cell: Cell | MergedCell) -> str:
    number_format = cell.number_format  # Of an empty cell too: its style must exist, for an update keeps it.
    match value := cell.value:
        case None:
            return ""
        case _ if cell.data_type == "f":
            return f"{_FORMULA}{getattr(value, 'text', value)}"
        case str():
            # Excel writes a carriage return as an escape, before the line feed that XML keeps.
            text = unix_lines(text) if "\r" in (text := unescaped(value)) else text
            # Our own cells are Text. Others may have begun as our CSV, with its apostrophes.
            return text if number_format == "@" else unguarded(text)
        case bool():
            return _CONVERTED + str(value).upper()
        # 50% is stored as 0.5 and 1.50 as 1.5, so only a plain whole number is what was typed.
        case int() | float() if value % 1 == 0 and abs(value) < 1e11 and number_format in ("General", "@"):
            return str(int(value))
    return f"{_CONVERTED}{value}"


def _checked(entry: Entry) -> Entry:
    for column in ("id", "source", "translation"):
        text = getattr(entry, column)
        if text.startswith(_CONVERTED):
            raise FormatError(
                f"the spreadsheet turned the {column} into the date or number {text[1:]}; "
                "format the cell as Text and type it again",
                line=entry.line,
            )
        if text.startswith(_FORMULA):
            raise FormatError(
                f"the formula {text[1:60]} in the {column} has no result; "
                "open the workbook in a spreadsheet and save it, or put an apostrophe before the text",
                line=entry.line,
            )
    if entry.translation.startswith(_FAILED):
        reason = f"the translation's formula gives {entry.translation[1:]}, so the row counts as untranslated"
        warn(problem_at(entry, "failed-formula", "warning", reason))
    plain: dict[str, Any] = {column: _unmarked(getattr(entry, column)) for column in (*REQUIRED, *OPTIONAL)}
    extra = {column.lstrip(_MARKS): _unmarked(text) for column, text in entry.extra.items()}
    return replace(entry, **plain, extra=extra)


def _unmarked(text: str) -> str:
    return "" if text.startswith((_FAILED, _FORMULA)) else text.lstrip(_MARKS)
