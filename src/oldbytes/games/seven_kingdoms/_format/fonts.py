"""Fonts: glyphs by character code, and lines of text as the game spaces them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from oldbytes.core import FormatError, InvalidValueError, limits
from oldbytes.layout import read

from .bitmaps import SIZE_BYTES, Bitmap
from .game_folder import stem
from .layouts import ENCODING, BitmapSize, FontFile, FontIndex, GlyphEntry
from .rle import TRANSPARENT

CODES = range(256)
Y_OFFSETS = range(-128, 128)
FACES = ("STD", "SAN", "MID", "SMAL", "NEWS", "CASA")
"""The game needs each of these in a language's code page."""
CODE_PAGES = {"": ENCODING} | {
    f"8859{part}": f"iso8859-{part}" for part in (2, 5, 3, 7, 9, 13, 15, 16, 4, 10, 14)
}
"""By the suffix of a font's name. The game draws from left to right, so Arabic and Hebrew are not here."""
LARGEST_SIDE = 255
_SPACING = {"FNT_SAN": 0, "FNT_STD": 2}


class Glyph(NamedTuple):
    y_offset: int
    bitmap: Bitmap


def font_encoding(file: str) -> str:
    """The code page that the font's name gives, as in ``FNT_STD_88592.RES``."""
    suffix = re.search(r"_8859([1-9]|1[013-6])$", stem(file))
    return f"iso8859-{suffix[1]}" if suffix else ENCODING


def face_of(file: str) -> str:
    """``STD`` for ``FNT_STD_88592.RES``."""
    return stem(file).removeprefix("FNT_").partition("_")[0]


def font_file(face: str, suffix: str) -> str:
    return f"FNT_{face}{'_' * bool(suffix)}{suffix}.RES"


def visible_letters(text: str) -> str:
    """Each once, with its accents joined to it, and without spaces and control codes."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(dict.fromkeys(each for each in composed if unicodedata.category(each)[0] not in "CZ"))


@cache
def codes_in(encoding: str) -> Mapping[str, int]:
    """The code of each visible character of a code page."""
    codes = {bytes([code]).decode(encoding, "ignore"): code for code in CODES}
    return {letter: code for letter, code in codes.items() if visible_letters(letter)}


def glyph_name(code: int) -> str:
    """``065_A``: it sorts by code, and stays distinct where letter case is ignored."""
    return f"{code:03}_{chr(code)}" if chr(code).isascii() and chr(code).isalnum() else f"{code:03}"


@dataclass
class Font:
    line_height: int
    codes: range
    """Those that have a slot. It grows when a glyph needs it to."""
    glyphs: dict[int, Glyph]
    tail: bytes = b""

    @classmethod
    def decode(cls, data: bytes) -> Self:
        stored = FontFile.parse(data)
        if not stored.first_code <= stored.last_code <= CODES[-1]:
            raise FormatError(
                f"expected character codes from 0 to 255, found {stored.first_code} to {stored.last_code}",
                where="last_code",
            )
        glyphs = {}
        pictures_start = end = read(FontIndex, data)[1]
        for slot, (entry, picture) in enumerate(zip(stored.glyphs, stored.pictures, strict=True)):
            if picture is not None:
                start = pictures_start + entry.offset
                glyphs[stored.first_code + slot] = _decode_glyph(entry, picture, slot, start)
                end = max(end, start + len(picture))
        return cls(stored.line_height, range(stored.first_code, stored.last_code + 1), glyphs, data[end:])

    @property
    def largest(self) -> tuple[int, int]:
        """The widest glyph's width, and how far down the lowest reaches."""
        glyphs = self.glyphs.values()
        return (
            max((glyph.bitmap.width for glyph in glyphs), default=0),
            max((0, *(glyph.y_offset + glyph.bitmap.height for glyph in glyphs))),
        )

    def encode(self, largest: tuple[int, int] | None = None) -> bytes:
        if not self.glyphs:
            raise InvalidValueError("a font needs at least one glyph")
        used = (*self.codes, *self.glyphs)
        slots = [self.glyphs.get(code) for code in range(min(used), max(used) + 1)]
        max_width, max_height = largest or self.largest
        stored = FontFile(
            max_width=max_width,
            max_height=max_height,
            line_height=self.line_height,
            first_code=min(used),
            glyphs=[_entry(glyph) for glyph in slots],
            pictures=[glyph.bitmap.encode() if glyph else None for glyph in slots],
        )
        return stored.build() + self.tail

    def place(self, code: int, bitmap: Bitmap, y_offset: int | None = None) -> None:
        """Add or replace a glyph. Unless told, a new one stands on the baseline and an old one stays put."""
        if max(bitmap.width, bitmap.height) > LARGEST_SIDE:
            raise InvalidValueError(
                f"it is {bitmap.width}x{bitmap.height}; a glyph's side can have {LARGEST_SIDE} pixels"
            )
        if y_offset is None:
            old = self.glyphs.get(code)
            y_offset = old.y_offset if old else max(self._baseline() - bitmap.height, Y_OFFSETS[0])
        self.glyphs[code] = Glyph(y_offset, bitmap)

    def letters(self, encoding: str) -> dict[str, Glyph]:
        """What it can draw. Some of the game's fonts have blank glyphs."""
        found = ((letter, self.glyphs.get(code)) for letter, code in codes_in(encoding).items())
        return {
            letter: glyph for letter, glyph in found if glyph and set(glyph.bitmap.pixels) != {TRANSPARENT}
        }

    def _baseline(self) -> int:
        bottoms = [glyph.y_offset + glyph.bitmap.height for glyph in self.glyphs.values()]
        return max(bottoms, key=bottoms.count, default=self.line_height)

    def _space_width(self) -> int:
        """The game has no glyph for a space: it advances by the width of ``t``."""
        return self.glyphs[ord("t")].bitmap.width if ord("t") in self.glyphs else self.largest[0] // 2

    def count_lines(self, text: bytes, width: int, file: str) -> int:
        """How many the game wraps a text to, at ``width`` pixels."""
        spacing, space, lines = _spacing(file), self._space_width(), 0
        widths = {code: glyph.bitmap.width for code, glyph in self.glyphs.items()}
        for paragraph in text.split(b"\n"):
            lines, x = lines + 1, 0
            for word in paragraph.split(b" "):
                length = sum(widths.get(code, space) + spacing for code in word)
                if x and x + length > width:
                    lines, x = lines + 1, 0
                x += length + space + spacing
        return lines

    def render(self, text: bytes, file: str = "") -> Bitmap:
        """One line."""
        spacing, space = _spacing(file), self._space_width()
        placed, x = [], 0
        for code in text:
            if code == ord(" ") or code not in self.codes:
                x += space * (8 if code == ord("\t") else 1)
            elif glyph := self.glyphs.get(code):
                placed.append((x, glyph))
                x += glyph.bitmap.width
            x += spacing
        top = min((0, *(glyph.y_offset for _, glyph in placed)))
        width, height = max(x - spacing, 1), max(self.line_height, self.largest[1], 1) - top
        limits.require("member_bytes", width * height, "the line's size in pixels")
        pixels = bytearray([TRANSPARENT]) * (width * height)
        for left, (y_offset, bitmap) in placed:
            for y in range(bitmap.height):
                start = (y_offset - top + y) * width + left
                pixels[start : start + bitmap.width] = bitmap.pixels[
                    y * bitmap.width : (y + 1) * bitmap.width
                ]
        return Bitmap(width, height, bytes(pixels))


def _spacing(file: str) -> int:
    return _SPACING.get(stem(file), 0 if face_of(file) == "SAN" else 1)


def _entry(glyph: Glyph | None) -> GlyphEntry:
    if glyph is None:
        return GlyphEntry(y_offset=0, width=0, height=0)
    return GlyphEntry(y_offset=glyph.y_offset, width=glyph.bitmap.width, height=glyph.bitmap.height)


def _decode_glyph(entry: GlyphEntry, picture: bytes, slot: int, offset: int) -> Glyph:
    size = BitmapSize.parse(picture[:SIZE_BYTES])
    if (size.width, size.height) != (entry.width, entry.height) or not size.height:
        raise FormatError(
            f"expected {entry.width}x{entry.height}, as the index says, found {size.width}x{size.height}",
            where=f"pictures[{slot}]",
            offset=offset,
        )
    return Glyph(entry.y_offset, Bitmap(size.width, size.height, picture[SIZE_BYTES:]))
