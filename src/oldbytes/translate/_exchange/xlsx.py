"""Entries in an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import openpyxl
from openpyxl.cell import Cell, MergedCell, WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    Problem,
    limits,
    located,
    storage_errors,
    warn,
)
from oldbytes.core._storage.file_names import STATE_FOLDER
from oldbytes.core._text.csv_tables import sheet_from_rows, unguarded

from .._entries import Entry
from .csv import OPTIONAL, REQUIRED, entries_of, refuse_misread, table_of

_WIDTHS = {"id": 24, "speaker": 14, "source": 60, "translation": 60, "status": 10}
_CELL_CHARACTERS = 32_767
_MOST_ROWS = 1 << 20
_CELL_BYTES = 8
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F]|FFF[EF])_")
_TAB = re.compile(r"xl/worksheets/[^/]+\.xml")
_CONVERTED = "\ud800"
"""Stands before a cell that no longer holds what was typed. No workbook can contain it."""
_FORMULA = "\ud801"

Grid = list[list[str]]


def write(entries: Sequence[Entry], path: Path) -> bytes:
    """Every cell has the Text format, so that nothing typed in it becomes a formula or a date."""
    if len(entries) >= _MOST_ROWS:
        raise InvalidValueError(
            f"a workbook holds {_MOST_ROWS - 1:,} messages; export to a folder, PO or CSV"
        )
    header, rows = table_of(entries)
    header, *rows = map(_storable, [header, *rows])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Messages")
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    for number, name in enumerate(header, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 30)

    def styled(*, bold: bool) -> list[Cell]:
        cells = [WriteOnlyCell(sheet) for _ in header]
        for cell in cells:
            cell.number_format = "@"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(name="Calibri", size=11, bold=bold)
        return cells

    file = io.BytesIO()
    with storage_errors("build it in the system's temporary folder", path):
        try:
            # A row is written as it is appended, so its cells can be used again: styling is the slow part.
            for cells, texts in ((styled(bold=True), [header]), (styled(bold=False), rows)):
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
    _warn_of_tabs(path)
    return file.getvalue()


def _storable(row: Sequence[str]) -> list[str]:
    cells = [_NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text) for text in row]
    if max(map(len, cells)) > _CELL_CHARACTERS:
        reason = f"a workbook's cell holds {_CELL_CHARACTERS:,} characters, and this has more; use PO or CSV"
        raise InvalidValueError(reason, where=row[0][:60])
    return cells


def _warn_of_tabs(replaced: Path) -> None:
    with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(replaced) as archive:
        if (count := sum(bool(_TAB.fullmatch(name)) for name in archive.namelist())) > 1:
            reason = (
                f"its {count} tabs become one, and those without messages are left out; "
                f"the old workbook is kept in {STATE_FOLDER}/backups"
            )
            warn(Problem("tabs-joined", "warning", reason, file=str(replaced)))


def read(data: bytes) -> list[Entry]:
    """The entries of every tab that has the columns."""
    entries: list[Entry] = []
    refusals: list[Error] = []
    tabs = _tabs(data)
    for title, grid in tabs.items():
        width = max(map(len, grid), default=0)
        refuse_misread("".join(grid[0][:1]) if grid else "")
        rows = ([*row, *[""] * (width - len(row))] if row else [] for row in grid)
        try:
            with located(where=f"tab {title}" if len(tabs) > 1 else None):
                entries += map(_checked, entries_of(sheet_from_rows(enumerate(rows, 1), REQUIRED, OPTIONAL)))
        except FormatError as error:
            if not _is_other_table(grid):
                raise
            refusals.append(error)
    if refusals and len(refusals) == len(tabs):
        raise refusals[0]
    return entries


def _is_other_table(grid: Grid) -> bool:
    """A glossary or a read-me, rather than messages whose header is damaged."""
    rows = ({cell.strip().lower() for cell in row} for row in grid[:50])
    return not any(len(names & {"id", "source", "translation"}) > 1 and "id" in names for names in rows)


def _tabs(data: bytes) -> dict[str, Grid]:
    if not data.startswith(b"PK"):
        raise FormatError("this is not an .xlsx workbook, or it has a password; save it as .xlsx without one")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.require("member_bytes", size, "the workbook's unpacked size")
        tabs = dict(_grids(data, computed=False))
        formulas = [
            (title, y, x)
            for title, grid in tabs.items()
            for y, row in enumerate(grid)
            for x, value in enumerate(row)
            if value.startswith(_FORMULA)
        ]
        results = dict(_grids(data, computed=True)) if formulas else {}
    except (Error, MemoryError):
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise FormatError(f"this workbook is damaged, or is not .xlsx ({error})") from error
    for title, y, x in formulas:
        tabs[title][y][x] = _computed(tabs[title][y][x][1:], "".join(results[title][y][x : x + 1]))
    return tabs


def _computed(formula: str, result: str) -> str:
    """A formula without a sound result was meant as text. But Excel itself puts = before a leading dash."""
    is_sound = result and not result.startswith("#")
    return result if is_sound or (result and formula.startswith(("=-", "=+"))) else formula


def _grids(data: bytes, *, computed: bool) -> Iterator[tuple[str, Grid]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and extensions, which are not read.
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state a wrong size.
                yield sheet.title, _grid(sheet.iter_rows())


def _grid(rows: Iterable[Sequence[Cell | MergedCell]]) -> Grid:
    """A few bytes can name a cell far down or far to the right, and all before it then take room."""
    grid: Grid = []
    width = 0
    for row in rows:
        grid.append(cells := list(map(_text, row)))
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        if len(grid) > _MOST_ROWS:
            raise FormatError(f"this workbook is damaged: a tab has more than {_MOST_ROWS:,} rows")
        limits.require("member_bytes", len(grid) * width * _CELL_BYTES, "the room that a tab's cells take")
    return grid


def _text(cell: Cell | MergedCell) -> str:
    match value := cell.value:
        case None:
            return ""
        case _ if cell.data_type == "f":
            return f"{_FORMULA}{getattr(value, 'text', value)}"
        case str():
            text = _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
            # Our own cells are Text. Others may have begun as our CSV, with its apostrophes.
            return (text if cell.number_format == "@" else unguarded(text)).replace("\r\n", "\n")
        case bool():
            return _CONVERTED + str(value).upper()
        # 50% is stored as 0.5 and 1.50 as 1.5, so only a plain whole number is what was typed.
        case int() | float() if (
            value % 1 == 0 and abs(value) < 1e11 and cell.number_format in ("General", "@")
        ):
            return str(int(value))
    return f"{_CONVERTED}{value}"


def _checked(entry: Entry) -> Entry:
    for column in ("id", "source", "translation"):
        if (text := getattr(entry, column)).startswith(_CONVERTED):
            raise FormatError(
                f"the spreadsheet turned the {column} into the date or number {text[1:]}; "
                "format the cell as Text and type it again",
                line=entry.line,
            )
    plain = {
        name: getattr(entry, name).lstrip(_CONVERTED) for name in ("speaker", "status", "notes", "context")
    }
    extra = {name.lstrip(_CONVERTED): text.lstrip(_CONVERTED) for name, text in entry.extra.items()}
    return replace(entry, **plain, extra=extra)
