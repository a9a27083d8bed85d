"""Entries as the rows of a table, in CSV."""

import codecs
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from oldbytes.core import FormatError, Sheet, read_csv, write_csv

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


def entries_of(sheet: Sheet) -> Iterator[Entry]:
    added = [name for name in sheet.columns if name not in COLUMNS]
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
            extra={name: cells[name] for name in added},
            line=line,
        )


def table_of(entries: Sequence[Entry]) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    added = list(dict.fromkeys(name for entry in entries for name in entry.extra))
    rows = [
        [*(getattr(entry, name) for name in COLUMNS), *(entry.extra.get(name, "") for name in added)]
        for entry in entries
    ]
    return [*COLUMNS, *added], rows


def read(data: bytes) -> list[Entry]:
    refuse_misread(data[:16].decode(errors="replace"))
    return list(entries_of(read_csv(data, REQUIRED, OPTIONAL)))


def write(entries: Sequence[Entry], path: Path) -> bytes:
    return write_csv(*table_of(entries))
