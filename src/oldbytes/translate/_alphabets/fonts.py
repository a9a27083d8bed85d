"""Making a TrueType font draw each stand-in as the character that it stands for."""

import io
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from oldbytes.core import Error, FormatError

from .spelling import is_wide

_FAMILY, _UNIQUE, _FULL, _POSTSCRIPT, _TYPOGRAPHIC_NAMES = 1, 3, 4, 6, (16, 17, 21, 22)
_WINDOWS_ENGLISH = (3, 1, 0x409)
_OF_THE_OLD_GLYPHS = ("hdmx", "LTSH", "VDMX", "kern", "vhea", "vmtx", "EBDT", "EBLC", "EBSC", "GPOS", "GSUB")
_VARIATIONS = ("avar", "cvar", "fvar", "gvar", "HVAR", "MVAR", "STAT", "VVAR")
_ASCII = "".join(map(chr, range(0x20, 0x7F)))


@contextmanager
def _opened(data: bytes) -> Iterator[TTFont]:
    """fontTools reads a table when it is first used, and lets any kind of error through."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    try:
        with TTFont(io.BytesIO(data), fontNumber=0, recalcTimestamp=False, recalcBBoxes=False) as font:
            yield font
    except (Error, MemoryError):
        raise
    except Exception as error:
        raise FormatError(f"expected a TrueType or OpenType font ({error})") from error


def characters_in(data: bytes) -> str:
    """Those that the font has a glyph for."""
    with _opened(data) as font:
        found = "".join(chr(point) for point in font.getBestCmap() or () if not 0xD800 <= point < 0xE000)
    if not found:
        raise FormatError("this font has no Unicode characters; choose another")
    return found


def with_stand_ins(
    data: bytes, stand_ins: Mapping[str, str], *, family: str, code_page_bit: int, in_cells: bool
) -> bytes:
    """A copy of the font under another name. ``in_cells`` fits its letters to half an em or a whole one."""
    with _opened(data) as font:
        glyphs = font.getBestCmap()
        drawn = {ord(new): glyphs[ord(old)] for old, new in stand_ins.items() if ord(old) in glyphs}
        if in_cells and "glyf" in font:
            drawn = {ord(each): glyphs[ord(each)] for each in _ASCII if ord(each) in glyphs} | drawn
            drawn = _fit_to_cells(font, drawn)
        _set_characters(font, glyphs | drawn)
        _rename(font, family)
        if (metrics := font.get("OS/2")) is not None:
            metrics.version = max(metrics.version, 1)
            metrics.ulCodePageRange1 = getattr(metrics, "ulCodePageRange1", 1) | 1 << code_page_bit
            metrics.ulCodePageRange2 = getattr(metrics, "ulCodePageRange2", 0)
        _drop(font, "DSIG")
        font.flavor = None
        font.save(written := io.BytesIO())
    return written.getvalue()


def _drop(font: TTFont, *tables: str) -> None:
    for table in filter(font.has_key, tables):
        del font[table]


def _set_characters(font: TTFont, glyphs: Mapping[int, str]) -> None:
    """A game stores nothing beyond the first plane, so one table of format 4 serves every system."""
    font["cmap"].tables = []
    for platform, encoding in ((0, 3), (3, 1)):
        table = CmapSubtable.newSubtable(4)
        table.platformID, table.platEncID, table.language = platform, encoding, 0
        table.cmap = {point: name for point, name in glyphs.items() if point < 0xFFFF}
        font["cmap"].tables.append(table)


def _rename(font: TTFont, family: str) -> None:
    """It must not take the place of the font that it was made from, and many licences forbid that name."""
    names = font["name"]
    for number in (_FAMILY, _UNIQUE, _FULL, _POSTSCRIPT, *_TYPOGRAPHIC_NAMES):
        names.removeNames(nameID=number)
    for number in (_FAMILY, _UNIQUE, _FULL):
        names.setName(family, number, *_WINDOWS_ENGLISH)
    names.setName(family.replace(" ", ""), _POSTSCRIPT, *_WINDOWS_ENGLISH)


def _fit_to_cells(font: TTFont, glyphs: Mapping[int, str]) -> dict[int, str]:
    """Add a glyph for each, squeezed if it is wider than its cell and centred if it is narrower."""
    _drop(font, *_OF_THE_OLD_GLYPHS, *_VARIATIONS)
    em, outlines, fitted = font["head"].unitsPerEm, font.getGlyphSet(), {}
    for point, name in glyphs.items():
        cell = em // 2 if chr(point).isascii() or not (is_wide(chr(point)) or point < 0xFF61) else em
        width = outlines[name].width
        scale = min(1, cell / (width or cell))
        recording, pen = DecomposingRecordingPen(outlines), TTGlyphPen(None)
        outlines[name].draw(recording)
        recording.replay(TransformPen(pen, (scale, 0, 0, 1, (cell - width * scale) / 2, 0)))
        fitted[point] = f"cell{point:04X}"
        glyph = font["glyf"][fitted[point]] = pen.glyph()
        glyph.recalcBounds(font["glyf"])
        font["hmtx"][fitted[point]] = cell, glyph.xMin
    font.setGlyphOrder(font["glyf"].glyphOrder)
    font.recalcBBoxes = True
    font["post"].isFixedPitch = 1
    return fitted
