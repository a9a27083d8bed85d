"""How wide characters are in a proportional font, and what they look like."""

import io
import math
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from oldbytes.core import FormatError, read_file

from ...program import Program

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFont import FreeTypeFont

LARGEST = 1000
_JAPANESE_FONTS = (
    "msgothic.ttc",
    "fonts-japanese-gothic.ttf",
    "NotoSansCJK-Regular.ttc",
    "Arial Unicode.ttf",
)
_MEASURED_AT = 2048
"""Widths are scaled down from this size, so that they do not depend on the hinting of a FreeType version."""
_LIKE = {"ß": "b", "æ": "m", "œ": "m", "Æ": "W", "Œ": "W", "—": "M", "…": "M", "‘": "'", "’": "'"}


class Font:
    """The font in a TrueType or OpenType file; without one, the Aileron that comes with Pillow."""

    def __init__(self, data: bytes | None = None, name: str = "") -> None:
        self._own = None if data is None else _open(data, name)
        self._ems: dict[str, float] = {}
        self.glyph = lru_cache(4096)(self._glyph)

    @classmethod
    def of(cls, program: Program) -> "Font":
        """The one that the user named, or else the one that a translated build carries."""
        if path := str(program.workspace.options.get("font", "")):
            return cls(read_file(Path(path)), path)
        if name := program.letters.font:
            return cls(bytes(program.workspace.source(name)), name)
        return cls()

    def _glyph(self, character: str, size: int, room: int) -> "Image":
        """A mask, ``room`` wide, with the character in its middle. One that is too wide is squeezed."""
        from PIL import Image, ImageDraw

        face = self._own or (None if character.isascii() else _system_font()) or _pillows_font()
        sized = _sized(face, size)
        width = max(room, math.ceil(sized.getlength(character)))
        mask = Image.new("L", (width, size * 5 // 4 + 1))
        ImageDraw.Draw(mask).text((width / 2, size * 0.86), character, 255, sized, "ms")
        return mask.resize((room, mask.height), Image.Resampling.LANCZOS)

    def write(
        self, image: "Image", text: str, x: int, y: int, size: int, colour: tuple[int, int, int]
    ) -> None:
        size = min(max(size, 1), LARGEST)
        for character in text:
            room = max(1, self.width(character, size))
            if -room < x < image.width and -2 * size < y < image.height:
                image.paste((*colour, 255), (x, y), self.glyph(character, size, room))
            x += room

    def width(self, character: str, size: int) -> int:
        if character not in self._ems:
            self._ems[character] = self._measure(character)
        return round(self._ems[character] * size)

    def _measure(self, character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1
        if self._own is None:
            # Pillow's font has little beyond ASCII, and a letter is as wide as it is without its accent.
            character = _LIKE.get(character) or unicodedata.normalize("NFKD", character)[0]
        return (self._own or _pillows_font()).getlength(character) / _MEASURED_AT


def _open(data: bytes, path: str) -> "FreeTypeFont":
    from PIL import ImageFont

    try:
        return ImageFont.truetype(io.BytesIO(data), _MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        raise FormatError("expected a TrueType or OpenType font", file=path) from None


@cache
def _pillows_font() -> "FreeTypeFont":
    from PIL import ImageFont

    return cast("FreeTypeFont", ImageFont.load_default(_MEASURED_AT))


@cache
def _system_font() -> "FreeTypeFont | None":
    """Only for drawing: what the script can measure must not depend on the computer."""
    from PIL import ImageFont

    for name in _JAPANESE_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name)
    return None


@lru_cache(32)
def _sized(face: "FreeTypeFont", size: int) -> "FreeTypeFont":
    return face.font_variant(size=size)
