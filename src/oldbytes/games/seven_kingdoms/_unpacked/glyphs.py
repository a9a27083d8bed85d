"""A font as a folder: a picture for each glyph, and a CSV file that says how high each stands."""

import posixpath
import re

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    UnpackedFolder,
    Unpacker,
    UnsupportedError,
    cell_integer,
    located,
    read_csv,
    write_csv,
)

from .._documents.font import FontDocument
from .._format.bitmaps import Colouring
from .._format.fonts import CODES, Y_OFFSETS, Font, font_encoding, glyph_name
from .._format.layouts import FontIndex
from .notes import Facts, Notes, spell_bytes
from .payloads import PICTURE_SUFFIXES, export_picture, import_picture, refuse_unconverted

_SHEET = "glyphs.csv"


def export_font(document: FontDocument, name: str, colouring: Colouring, out: Unpacker) -> Facts:
    font, stored = document.content, FontIndex.parse(document.data, at=0)
    stated = (stored.max_width, stored.max_height)
    if not font.glyphs or font.encode(stated) != document.data:
        raise UnsupportedError("its glyphs do not follow each other in the order of their codes")
    facts: Facts = {"line_height": font.line_height, "codes": [font.codes[0], font.codes[-1]]}
    if stated != font.largest:
        facts |= {"largest": font.largest, "stated_largest": stated}
    if font.tail:
        facts["tail"] = spell_bytes(font.tail)
    pictures: dict[str, Facts] = {}
    for code, glyph in font.glyphs.items():
        png = export_picture(glyph.bitmap, colouring, pictures.setdefault(str(code), {}))
        out.write(f"{name}/{glyph_name(code)}.png", png)
    if noted := {code: picture for code, picture in pictures.items() if picture}:
        facts["glyphs"] = noted
    rows = [
        (str(code), _character(code, colouring.file), str(glyph.y_offset))
        for code, glyph in font.glyphs.items()
    ]
    out.write(f"{name}/{_SHEET}", write_csv(("CODE", "CHARACTER", "Y_OFFSET"), rows))
    return facts


def _character(code: int, file: str) -> str:
    character = bytes([code]).decode(font_encoding(file), "ignore")
    return character if character.isprintable() else ""


def import_font(folder: UnpackedFolder, name: str, colouring: Colouring, notes: Notes) -> bytes:
    codes = notes.items("codes", int, 2)
    if not all(code in CODES for code in codes):
        raise notes.wrong("codes", "the first and last code, from 0 to 255")
    slots = range(codes[0], codes[1] + 1) if codes else range(0)
    font = Font(notes.get("line_height", 0), slots, {}, notes.binary("tail"))
    y_offsets, files = _read_offsets(folder, f"{name}/{_SHEET}"), _glyph_files(folder, name)
    # Those with a stated height come first, since they show where the baseline is.
    for code in sorted(files, key=lambda code: code not in y_offsets):
        with located(file=files[code]):
            bitmap = import_picture(
                folder.read(files[code]), colouring, notes.inner("glyphs").inner(str(code))
            )
            font.place(code, bitmap, y_offsets.get(code))
    if "line_height" not in notes:
        font.line_height = font.largest[1]
    stated = (
        notes.items("stated_largest", int, 2) if notes.items("largest", int) == list(font.largest) else []
    )
    return font.encode((stated[0], stated[1]) if stated else None)


def _glyph_files(folder: UnpackedFolder, name: str) -> dict[int, str]:
    files: dict[int, str] = {}
    for file in folder.entries(name):
        if file.lower().endswith(PICTURE_SUFFIXES):
            code = re.match(r"[0-9]{1,3}(?![0-9])", posixpath.basename(file))
            if code is None or int(code[0]) not in CODES:
                raise FormatError(
                    "a glyph's name starts with its code from 0 to 255, as in 065_A.png", file=file
                )
            if (other := files.setdefault(int(code[0]), file)) != file:
                raise FormatError(f"it and {other} are for the same character; remove one", file=file)
    stems = {posixpath.splitext(file)[0] for file in files.values()}
    numbered = (file for file in folder.entries(name) if posixpath.basename(file)[:1].isdigit())
    refuse_unconverted(file for file in numbered if posixpath.splitext(file)[0] not in stems)
    return files


def _read_offsets(folder: UnpackedFolder, name: str) -> dict[int, int]:
    if folder.find(name) is None:
        return {}
    offsets = {}
    with located(file=name):
        for line, cells in read_csv(folder.read(name), ("CODE", "Y_OFFSET")).rows:
            with located(line=line):
                code = _number_in(cells, "CODE", CODES)
                if code in offsets:
                    raise InvalidValueError(f"code {code} has a row already; remove one", where="column CODE")
                offsets[code] = _number_in(cells, "Y_OFFSET", Y_OFFSETS)
    return offsets


def _number_in(cells: dict[str, str], column: str, allowed: range) -> int:
    with located(where=f"column {column}"):
        if (value := cell_integer(cells[column])) not in allowed:
            raise InvalidValueError(f"expected {allowed[0]} to {allowed[-1]}, found {value}")
    return value
