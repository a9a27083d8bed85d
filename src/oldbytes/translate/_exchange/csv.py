"""Entries in a CSV file."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from itertools import pairwise

from oldbytes.core import FormatError, Sheet, decode_text, encode_like, read_csv, unix_lines
from oldbytes.core._text.csv_tables import guarded

from .._entries import Entry, shortened
from .columns import OPTIONAL, REQUIRED, changed_cells, entries_of, missing_columns, refuse_misread
from .rows import TranslationFile, numbered

_ID = re.compile(r"\S*[0-9._]\S*")


class CsvFile(TranslationFile):
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data or codecs.BOM_UTF8, name
        refuse_misread(data[:16].decode(errors="replace"))
        sheet = read_csv(data, REQUIRED, OPTIONAL) if data else Sheet([], [])
        text = decode_text(data)
        self._line_end = "\r\n" if "\r\n" in text.partition("\n")[0] + "\n" else "\n"
        self._separator, self._header = sheet.separator, sheet.header
        self.entries = list(entries_of(sheet, name))
        lines = unix_lines(text).removesuffix("\n").split("\n") if data else []
        starts = [1, sheet.header_line, *(row.line for row in sheet.rows), len(lines) + 1]
        self._titles, self._header_text, *self._texts = (
            "".join(f"{line}\n" for line in lines[start - 1 : stop - 1]) for start, stop in pairwise(starts)
        )
        """A row's text has the blank rows that follow it."""
        rows = [self._split(text)[0] for text in self._texts]
        self._refuse_broken_rows(rows)
        # Among full rows, one that was typed short would look broken.
        for at, cells in enumerate(rows):
            if len(cells) != len(self._header):
                self._texts[at] = self._rewritten(self._texts[at], {})

    def _split(self, text: str) -> tuple[list[str], str]:
        """The cells of the first row in ``text``, as they are written, and the text after that row."""
        stream = io.StringIO(text)
        reader = csv.reader(stream, delimiter=self._separator[0], skipinitialspace=self._separator[1:] == " ")
        return next(reader, []), stream.read()

    def _refuse_broken_rows(self, rows: Sequence[Sequence[str]]) -> None:
        """A missing quotation mark often leaves sound CSV, in which only the cells' content is amiss."""
        are_full = 2 * sum(len(cells) == len(self._header) for cells in rows) > len(rows)
        for entry, cells in zip(self.entries, rows, strict=True):
            at = self._header.index("translation") + 1
            rest = cells[at] if at < len(cells) else ""
            is_odd = len(cells) > len(self._header) or (are_full and len(cells) < len(self._header))
            if entry.is_translated and rest.strip() and (is_odd or rest.startswith(" ")):
                reason = (
                    f"the translation seems cut at a {self._separator[0]!r} before {shortened(rest)}; "
                    "put double quotes around all of it"
                )
                raise FormatError(reason, line=entry.line, where=entry.id)
            inner = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
            if swallowed := next(filter(self._is_row, inner), None):
                reason = (
                    f"a quote is not closed, so the cell takes in the row {shortened(swallowed)}; close it"
                )
                raise FormatError(reason, line=entry.line, where=entry.id)

    def _is_row(self, line: str) -> bool:
        """Whether it has an id of the kind that the file's other rows have, where they have it."""
        cells, at = line.split(self._separator[0]), self._header.index("id")
        if len(cells) <= max(at, 1) or not (id := cells[at].strip()) or " " in id:
            return False
        is_familiar = any(entry.id[:3] == id[:3] for entry in self.entries) and len(id) > 3
        return (is_familiar or bool(_ID.fullmatch(id))) and (is_familiar or len(cells) >= len(self._header))

    def _rewritten(self, text: str, changes: dict[int, str]) -> str:
        cells, rest = self._split(text)
        cells = (cells + [""] * len(self._header))[: len(self._header)]
        cells = [guarded(cell) if cell.startswith(" ") else cell for cell in cells]
        for at, cell in changes.items():
            cells[at] = guarded(cell)
        row = io.StringIO()
        csv.writer(row, delimiter=self._separator[0], lineterminator="\n").writerow(cells)
        return row.getvalue() + rest

    def update(self, entries: Sequence[Entry], language: str = "") -> bytes:
        added = dict(enumerate(missing_columns(self._header, entries), len(self._header)))
        self._header = [*self._header, *added.values()]
        self._header_text = self._rewritten(self._header_text, added) if added else self._header_text
        texts = []
        for entry, row in zip(entries, self.old_rows(entries), strict=True):
            old, text = (None, "") if row is None else (self.entries[row], self._texts[row])
            changes = dict.fromkeys(added, "") | changed_cells(self._header, old, entry)
            texts.append(self._rewritten(text, changes) if changes else text)
        head = self._titles + self._header_text
        if added or texts != self._texts:
            self._data = encode_like(self._data, "".join([head, *texts]).replace("\n", self._line_end))
        self._texts, self.entries = texts, list(numbered(entries, texts, self._name, head.count("\n") + 1))
        return self._data
