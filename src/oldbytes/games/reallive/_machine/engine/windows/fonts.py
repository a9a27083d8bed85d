"""How wide characters are in a proportional font."""

import io
import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from oldbytes.core import FormatError, read_file

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont, ImageFont

_MEASURED_AT = 2048
"""Widths are scaled down from this size, so that they do not depend on the hinting of a FreeType version."""
_LIKE = {"ß": "b", "æ": "m", "œ": "m", "Æ": "W", "Œ": "W", "—": "M", "…": "M", "‘": "'", "’": "'"}


class Font:
    """The font in a TrueType or OpenType file; without one, the Aileron that comes with Pillow."""

    def __init__(self, path: str | None) -> None:
        self._own = _open(path) if path else None
        self._ems: dict[str, float] = {}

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


def _open(path: str) -> "FreeTypeFont":
    from PIL import ImageFont

    data = io.BytesIO(read_file(Path(path)))
    try:
        return ImageFont.truetype(data, _MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        raise FormatError("expected a TrueType or OpenType font", file=path) from None


@cache
def _pillows_font() -> "FreeTypeFont | ImageFont":
    from PIL import ImageFont

    return ImageFont.load_default(_MEASURED_AT)
