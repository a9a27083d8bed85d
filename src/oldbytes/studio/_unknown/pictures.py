"""Any range of bytes as a picture, read just as a field that is marked `AsPicture` would be."""

from dataclasses import dataclass
from typing import Any

from oldbytes.core import InvalidValueError, Picture, Source, read_palette

_MOST_PIXELS = 1 << 20
_LONGEST_SIDE = 4096

DEPTHS: dict[str, tuple[int, dict[str, Any]]] = {
    "8 bits": (8, {}),
    "4 bits": (4, {"bits": 4}),
    "4 bits, low first": (4, {"bits": 4, "first": "low"}),
    "2 bits": (2, {"bits": 2}),
    "1 bit": (1, {"bits": 1}),
    "4 planes by row": (4, {"bits": 4, "planes": "row"}),
    "4 planes by word": (4, {"bits": 4, "planes": "word"}),
    "4 whole planes": (4, {"bits": 4, "planes": "picture"}),
    "16 bits, 565": (16, {"colour": "R5G6B5"}),
    "16 bits, 555": (16, {"colour": "X1R5G5B5"}),
    "24 bits, RGB": (24, {"colour": "RGB"}),
    "24 bits, BGR": (24, {"colour": "BGR"}),
    "32 bits, RGBX": (32, {"colour": "RGBX"}),
    "32 bits, BGRX": (32, {"colour": "BGRX"}),
}
"""By name: the bits of a pixel, and the keywords of `AsPicture`."""


@dataclass(frozen=True)
class Look:
    """``palette`` is a palette's file; 768 bytes of R, G and B are one. Without it there are greys."""

    width: int
    depth: str
    palette: bytes | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.width <= _LONGEST_SIDE:
            raise InvalidValueError(f"expected a width from 1 to {_LONGEST_SIDE}, found {self.width}")
        if self.depth not in DEPTHS:
            raise InvalidValueError(f"there is no depth {self.depth!r}")

    @property
    def row_bytes(self) -> int:
        bits, keywords = DEPTHS[self.depth]
        if "planes" not in keywords:
            return -(-self.width * bits // 8)
        group = 16 if keywords["planes"] == "word" else 8
        return bits * (self.width + -self.width % group) // 8

    def height_in(self, size: int) -> int:
        """The whole rows in so many bytes, within the limits."""
        if size < self.row_bytes:
            raise InvalidValueError(f"a row takes {self.row_bytes:,} bytes; select more, or lower the width")
        return min(size // self.row_bytes, _LONGEST_SIDE, _MOST_PIXELS // self.width)

    def keywords(self) -> dict[str, Any]:
        bits, keywords = DEPTHS[self.depth]
        if bits > 8 or self.palette is None:
            return keywords
        return {**keywords, "palette": read_palette(self.palette)[: 3 << bits]}

    def picture(self, source: Source) -> Picture:
        from oldbytes.layout import AsPicture
        from oldbytes.layout._tree.pixels import Pixels

        bits, height, keywords = DEPTHS[self.depth][0], self.height_in(len(source)), self.keywords()
        stored = Pixels(AsPicture(self.width, height, **keywords), self.width, height, min(bits, 8), "little")
        pixels = stored.decode(source.read(0, height * self.row_bytes))
        if bits > 8:
            return Picture(self.width, height, pixels)
        greys = bytes(index // 3 * 255 // (2**bits - 1) for index in range(3 << bits))
        return Picture(self.width, height, pixels, keywords.get("palette", greys))
