"""Changing cells in a workbook's XML and leaving every other byte as it is.

A library that loads a workbook and saves it again drops the results of its formulas, its charts and whatever
else it does not know.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string, get_column_letter

from oldbytes.core import FormatError, InvalidValueError, UnsupportedError, decode_text, encode_like

Changes = Mapping[int, Mapping[int, str]]
"""New texts by row, from 1, and column, from 0."""

CELL_CHARACTERS = 32_767
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}[_\x00-\x1f\ufffe\uffff])")
_DATA = re.compile(r"<(\w+:|)sheetData\b[^>]*?(?:/>|>(.*)</\1sheetData>)", re.DOTALL)
_ROW = re.compile(r"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<(\w+:|)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_PLACE = re.compile(r"""\sr\s*=\s*["'](?:([A-Za-z]{0,3})([0-9]{1,7})["'])?""")
_STYLE = re.compile(r"""\ss=["'][0-9]+["']""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_FORMULA = re.compile(r"<(?:\w+:)?f\b([^>]*)>")
_EXTENT = re.compile(r'(<(?:\w+:)?(?:dimension|autoFilter) ref="[A-Z]+[0-9]+:)([A-Z]{1,3})([0-9]{1,7})"')
_CHAIN = re.compile(rb"<[^<>]*calcChain\.xml[^<>]*/>")


def storable(text: str) -> str:
    """With a workbook's escapes for what XML cannot hold."""
    if len(text) > CELL_CHARACTERS:
        reason = f"a workbook's cell holds {CELL_CHARACTERS:,} characters, and this has more; use PO or CSV"
        raise InvalidValueError(reason)
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def with_cells(workbook: bytes, changes: Mapping[str, Changes]) -> bytes:
    """``changes`` go by the tabs' files. The list of formulas is left for the spreadsheet to make again."""
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(written, "w") as new:
        for member in old.infolist():
            try:
                data = old.read(member)
            except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
                raise FormatError(f"this workbook is damaged in {member.filename} ({error})") from None
            if member.filename in changes:
                data = encode_like(data, _changed_tab(decode_text(data), changes[member.filename]))
            elif member.filename.endswith(("[Content_Types].xml", ".rels")):
                data = _CHAIN.sub(b"", data)
            if not member.filename.endswith("calcChain.xml"):
                new.writestr(member, data, zipfile.ZIP_DEFLATED)
    return written.getvalue()


def check_order(tab: bytes) -> None:
    """openpyxl passes over rows and cells that are out of order. ``tab`` is well-formed XML."""
    found = _DATA.search(decode_text(tab))
    for _, row in _numbered(_ROW.finditer((found and found[2]) or "")):
        _cells(row)


def _place(element: re.Match[str]) -> re.Match[str] | None:
    """The letters and the number of a row or a cell, if it states them."""
    if (place := _PLACE.search(element[2])) and not place[2]:
        raise FormatError("this workbook is damaged: a row or a cell has an impossible number")
    return place


def _numbered(rows: Iterable[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
    number = 0
    for row in rows:
        above, number = number, int(place[2]) if (place := _place(row)) else number + 1
        if number <= above:
            raise FormatError("this workbook is damaged: its rows are out of order", line=above)
        yield number, row


def _changed_tab(xml: str, changes: Changes) -> str:
    found = _DATA.search(xml)
    if found is None:
        raise UnsupportedError("a tab of this workbook cannot be updated; save it again in a spreadsheet")
    prefix, rows = found[1], {number: row[0] for number, row in _numbered(_ROW.finditer(found[2] or ""))}
    for number in sorted(changes):
        rows[number] = _changed_row(prefix, number, rows, changes[number])
    columns = 1 + max(column for cells in changes.values() for column in cells)

    def widened(extent: re.Match[str]) -> str:
        last = get_column_letter(max(columns, column_index_from_string(extent[2])))
        return f'{extent[1]}{last}{max(int(extent[3]), *changes)}"'

    before, after = (_EXTENT.sub(widened, part) for part in (xml[: found.start()], xml[found.end() :]))
    body = "".join(rows[number] for number in sorted(rows))
    return f"{before}<{prefix}sheetData>{body}</{prefix}sheetData>{after}"


def _cells(row: re.Match[str] | None) -> dict[int, re.Match[str]]:
    cells, column = {}, -1
    for cell in _CELL.finditer((row and row[3]) or ""):
        place = _place(cell)
        left, column = column, column_index_from_string(place[1]) - 1 if place and place[1] else column + 1
        if column <= left:
            raise FormatError("this workbook is damaged: the cells of a row are out of order")
        cells[column] = cell
    return cells


def _changed_row(prefix: str, number: int, rows: Mapping[int, str], texts: Mapping[int, str]) -> str:
    """A new cell looks like the one above it."""
    row = _ROW.match(rows.get(number, ""))
    old, above = _cells(row), _cells(_ROW.match(rows.get(number - 1, "")))
    cells = {column: cell[0] for column, cell in old.items()}
    for column, text in texts.items():
        place, model = f"{get_column_letter(column + 1)}{number}", old.get(column) or above.get(column)
        formula = _FORMULA.search(old[column][3] or "") if column in old else None
        if formula and "shared" in formula[1] and "ref=" in formula[1]:
            raise UnsupportedError(f"other cells share the formula in {place}; change it in the spreadsheet")
        style = _STYLE.search(model[2]) if model else None
        start = f'<{prefix}c r="{place}"{style[0] if style else ""}'
        content = (
            f'<{prefix}is><{prefix}t xml:space="preserve">{escape(storable(text))}</{prefix}t></{prefix}is>'
        )
        cells[column] = f'{start} t="inlineStr">{content}</{prefix}c>' if text else f"{start}/>"
    attributes = _SPANS.sub("", row[2]) if row else f' r="{number}"'
    return f"<{prefix}row{attributes}>{''.join(cells[column] for column in sorted(cells))}</{prefix}row>"
