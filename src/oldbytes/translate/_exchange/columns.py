"""Entries as the rows of a table."""

import codecs
import re
from collections.abc import Iterator, Sequence

from oldbytes.core import FormatError, Sheet

from .._entries import Entry

COLUMNS = ("id", "speaker", "source", "translation", "status", "notes", "context")
REQUIRED = ("id", "translation")
OPTIONAL = tuple(name for name in COLUMNS if name not in REQUIRED)

# Each language has its own words for #NAME? and Err:509.
_COMPUTED = re.compile(r"#[¿¡]?[A-ZÀ-ÞА-Я]{3,12}(?:/0)?[?!]|#N/[ADV]|(?:Err|Fehler|Ошибка) ?:5[0-9]{2}")
_MISREAD_MARK = codecs.BOM_UTF8.decode("cp1252")


def refuse_misread(start: str) -> None:
    """A program that ignores our byte order mark saves it as text, and has then spoiled every accent."""
    if _MISREAD_MARK in start:
        raise FormatError(
            "it was opened as Western text and saved so, which spoils all but ASCII; "
            "open the exported file again as UTF-8, or export to .xlsx",
            line=1,
            code="encoding",
        )


def entries_of(sheet: Sheet, name: str) -> Iterator[Entry]:
    added = [column for column in sheet.columns if column not in COLUMNS]
    for line, cells in sheet.rows:
        if _COMPUTED.fullmatch(cells["translation"]):
            raise FormatError(
                f"the spreadsheet took the translation for a formula and saved {cells['translation']}; "
                "type it again with an apostrophe in front",
                line=line,
                where=cells["id"],
            )
        yield Entry(
            cells["id"].strip(),
            cells.get("source", ""),
            cells["translation"],
            speaker=cells.get("speaker", ""),
            status=cells.get("status", ""),
            notes=cells.get("notes", ""),
            context=cells.get("context", ""),
            extra={column: cells[column] for column in added},
            file=name,
            line=line,
        )


def cell_of(entry: Entry, column: str) -> str:
    return getattr(entry, column) if column in COLUMNS else entry.extra.get(column, "")


def missing_columns(header: Sequence[str], entries: Sequence[Entry]) -> list[str]:
    """Those that a new table starts with, or that an old one must gain to hold these entries."""
    added = dict.fromkeys(column for entry in entries for column in entry.extra)
    return [
        column
        for column in (*COLUMNS, *added)
        if column not in header and (not header or any(cell_of(entry, column) for entry in entries))
    ]


def changed_cells(header: Sequence[str], old: Entry | None, new: Entry) -> dict[int, str]:
    """By position. A column without a name is not ours."""
    if old is new:
        return {}
    cells = ((at, cell_of(new, column), column) for at, column in enumerate(header) if column)
    return {at: text for at, text, column in cells if old is None or text != cell_of(old, column)}
