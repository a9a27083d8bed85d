"""Tables that go through a spreadsheet and come back."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from .._errors import FormatError, InvalidValueError
from .._wording import brief
from .text_files import decode_text, refuse_merge_conflict, unix_lines

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50
_PLAIN_SIGNS = str.maketrans("０１２３４５６７８９＋－\N{MINUS SIGN}", "0123456789+--")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FENCED = re.compile(r"(?P<table>\s*(?P<fence>```|~~~)\w*\n.*?\n)(?P=fence) *$", re.DOTALL | re.MULTILINE)
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")
_REINTERPRETED = re.compile(
    rf"""[=+\-@\s].*                                # a formula, or spaces that would be trimmed
      | [$€£(]?[.,]?[0-9][0-9.,:/\-\s]*(?:e[+-]?[0-9]+\s*|[%)]\s*|[ap]m?\s*)?   # a number, date or time
      | (?:{_MONTH}[-/ ]?[0-9]+ | [0-9]+[-/ ]?{_MONTH}(?:[-/ ]?[0-9]+)? | true | false)\s*""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Row(NamedTuple):
    line: int
    """Where the row starts in the file, counting from 1."""
    cells: dict[str, str]


@dataclass(frozen=True, slots=True)
class Sheet:
    """The columns and rows of a table, as `read_csv` gives them."""

    columns: list[str]
    """In the file's order. Those that were asked for are spelled as they were asked for."""
    rows: list[Row]
    header: Sequence[str] = ()
    """`columns` by position, with an empty name for a column that has none."""
    header_line: int = 1
    separator: str = ","
    """Of a CSV file. It ends in a space if the file has one after each."""


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(_REINTERPRETED.fullmatch(bare)) and not _PLAIN_NUMBER.fullmatch(bare)


def guarded(text: str) -> str:
    """``text`` as a cell that no spreadsheet will compute, trim or reformat."""
    return f"'{text}" if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    """``cell`` without the apostrophe that `write_csv` would have put before it."""
    return cell[1:] if cell[:1] == "'" and _needs_guard(cell) else cell


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    """The rows as a CSV file in UTF-8.

    An apostrophe goes before a cell that a spreadsheet would compute, trim or reformat.

    The byte order mark is what makes Excel read the file as UTF-8.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in (columns, *rows))
    try:
        return text.getvalue().encode("utf-8-sig")
    except UnicodeEncodeError as error:
        line = error.object.count("\n", 0, error.start) + 1
        raise InvalidValueError("a cell has bytes that are no characters", line=line) from None


def read_csv(data: bytes, required: Sequence[str], optional: Sequence[str] = ()) -> Sheet:
    """Read what `write_csv` wrote, however it was saved since.

    The header is the first row that names all the ``required`` columns, under any delimiter.
    """
    text, delimiter = _text_and_delimiter(data, required, optional)
    text = _unfenced(text)
    _, header = _find_header(_records(text, delimiter, strict=False), required)
    # Typed by hand as "a, b, c": the spaces then belong to the separators, in every row.
    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    sheet = sheet_from_rows(_records(text, delimiter, strict=True, spaced=spaced), required, optional)
    return replace(sheet, separator=delimiter + " " * spaced)


def read_cells(data: bytes) -> tuple[str, list[list[str]]]:
    """The delimiter, and every row's cells just as they are written."""
    text, delimiter = _text_and_delimiter(data, (), ())
    return delimiter, [cells for _, cells in _records(text, delimiter, strict=True, clean=str)]


def _unfenced(text: str) -> str:
    """A table that was copied with Markdown's fence. Its opening line passes for a title."""
    fenced = _FENCED.match(text)
    if fenced and text[fenced.end() :].strip():
        line = text.count("\n", 0, fenced.end()) + 1
        raise FormatError("something follows the Markdown fence on this line; remove both", line=line)
    return fenced["table"] if fenced else text


def _text_and_delimiter(data: bytes, required: Sequence[str], optional: Sequence[str]) -> tuple[str, str]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FormatError("this is a spreadsheet's own file, not CSV; save it as CSV UTF-8")
    text = unix_lines(decode_text(data))
    refuse_merge_conflict(text)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    wanted = {_plain(name) for name in (*required, *optional)}

    needed = set(map(_plain, required))

    def header_score(delimiter: str) -> tuple[float, int, int]:
        """The earliest whole header wins, since a later one may be inside a cell; then the fullest."""
        best = (-math.inf, 0, 0)
        for line, cells in islice(_records(text, delimiter, strict=False), _TITLE_ROWS):
            names = set(map(_plain, cells))
            best = max(
                best, (-line if needed and needed <= names else -math.inf, len(wanted & names), len(cells))
            )
        return best

    return text, max(_DELIMITERS, key=header_score)


def _records(
    text: str, delimiter: str, *, strict: bool, spaced: bool = False, clean: Callable[[str], str] = unguarded
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=strict, skipinitialspace=spaced)
    line = 1
    try:
        for cells in reader:
            yield line, list(map(clean, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise FormatError(
            'a quoted cell in this row does not end properly; a " inside one is written ""', line=line
        ) from None


def sheet_from_rows(
    rows: Iterable[tuple[int, Sequence[str]]], required: Sequence[str], optional: Sequence[str] = ()
) -> Sheet:
    """Make a sheet of numbered rows: skip titles, match the header loosely, and drop blank rows."""
    remaining = iter(rows)
    header_line, header = _find_header(remaining, required)
    spelling = {_plain(name): name for name in (*required, *optional)}
    columns = [spelling.get(_plain(name), name.strip()) for name in header]
    for name in spelling.values():
        if columns.count(name) > 1:
            raise FormatError(f"there are two columns called {name}; remove one", line=header_line)
    # Joined files repeat the header, and the repeats lack the columns that were added afterwards.
    found, least = [], max((columns.index(name) + 1 for name in required), default=len(header))
    for line, cells in remaining:
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise FormatError(
                f"this row has {len(cells)} cells and the header {len(columns)}; "
                "put quotes around a cell that contains the separator",
                line=line,
            )
        is_header = list(cells[:least]) == header[:least] and all(
            cell in (name, "") for cell, name in zip(cells, header, strict=False)
        )
        if any(cell.strip() for cell in cells) and not is_header:
            padded = [*cells, *[""] * (len(columns) - len(cells))]
            found.append(Row(line, dict(zip(columns, padded, strict=False))))
    return Sheet([name for name in columns if name], found, columns, header_line)


def _find_header(rows: Iterator[tuple[int, Sequence[str]]], required: Sequence[str]) -> tuple[int, list[str]]:
    best_line, best_missing = None, list(required)
    for line, cells in islice(rows, _TITLE_ROWS):
        present = set(map(_plain, cells))
        missing = [name for name in required if _plain(name) not in present]
        if not missing:
            return line, list(cells)
        if len(missing) < len(best_missing):
            best_line, best_missing = line, missing
    what = "the header row lacks" if best_line else "there is no header row with"
    raise FormatError(
        f"{what} the column{'s' * (len(best_missing) > 1)} {', '.join(best_missing)}", line=best_line
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip(' \t\ufeff\xa0"').casefold())


def cell_integer(text: str) -> int:
    """A whole number as a spreadsheet may have reformatted it: ``+5``, ``5.0``, ``5,00``, ``1 200``."""
    spelled = text.strip().translate(_PLAIN_SIGNS)
    if re.fullmatch(r"[+-]?[0-9][.,]?[0-9]*[eE]\+[0-9]+", spelled):
        raise InvalidValueError(f"{brief(text)} may have lost digits; make the spreadsheet show them all")
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", spelled):
        raise InvalidValueError(f"{text!r} could be thousands or a fraction; write it without the separator")
    match = re.fullmatch(
        r"([+-]?(?:[0-9]{1,30}|[0-9]{1,3}([,.'\s])[0-9]{3}(?:\2[0-9]{3}){0,8}))(?:(?!\2)[.,]0*)?", spelled
    )
    if match is None:
        raise InvalidValueError(
            f"expected a whole number, found {brief(text) if spelled else 'an empty cell'}"
        )
    return int(re.sub(r"[^0-9+-]", "", match[1]))
