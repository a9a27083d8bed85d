"""The sample's palette, and a canvas that is painted in its indices."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from .._format.bitmaps import OUTLINE, OUTLINE_OVER_SHADOW, TEAM_RAMP, Bitmap, Form
from .._format.rle import TRANSPARENT

INK = 0x01
SKY, SKY_SHADES = 0x10, 32
HAZE, GRASS, STONE, WOOD, SKIN, GOLD, STEEL = range(0x30, 0xA0, 0x10)
"""Each starts a ramp of 16 shades, from dark to light."""
TEAM, TEAM_TRIM = TEAM_RAMP, TEAM_RAMP + 4
RED_TEAM = 0xA0

_TEAM_COLOURS = ("f0483c", "4c8cf8", "4cc850", "b85cd8", "fc9c2c", "f8e048", "b0804c", "b4bcc0")
_RAMPS: dict[int, tuple[int, *tuple[str, ...]]] = {
    INK: (15, "140c1c", "1c3c6c", "9cd8f0"),
    SKY: (SKY_SHADES, "10143c", "3c2c6c", "a84c74", "f08858", "ffe0a0"),
    HAZE: (16, "201838", "5c3c6c", "c87c84"),
    GRASS: (16, "081c1c", "245038", "6c9c44", "d0e080"),
    STONE: (16, "181424", "54506c", "e8d8cc"),
    WOOD: (16, "24100c", "7c4824", "e8b878"),
    SKIN: (16, "502818", "d89064", "ffe8cc"),
    GOLD: (16, "583004", "f0b020", "fffcd0"),
    STEEL: (16, "000000", "788498", "ffffff"),
    TEAM: (4, "48e0d0", "106864"),
    TEAM_TRIM: (4, "2c9c98", "083c40"),
    OUTLINE: (OUTLINE_OVER_SHADOW - OUTLINE + 1, "284878", "203050"),
}


def _ramp(count: int, *stops: str) -> bytes:
    colours = np.array([list(bytes.fromhex(stop)) for stop in stops])
    steps, places = np.linspace(0, 1, count), np.linspace(0, 1, len(stops))
    channels = [np.interp(steps, places, channel) for channel in colours.T]
    return np.stack(channels, axis=1).round().astype(np.uint8).tobytes()


def make_palette() -> bytes:
    """Like the game's, it has the teams' ramps where the engine expects them, and black more than once."""
    ramps = {start: _ramp(*ramp) for start, ramp in _RAMPS.items()}
    for team, colour in enumerate(_TEAM_COLOURS):
        shades = _ramp(12, colour, "100808")
        ramps[RED_TEAM + 4 * team] = b"".join(shades[3 * shade : 3 * shade + 3] for shade in (0, 2, 4, 6))
        ramps[0xC0 + 4 * team] = b"".join(shades[3 * shade : 3 * shade + 3] for shade in (3, 5, 7, 9))
    palette = bytearray(3 * 256)
    for start, colours in ramps.items():
        palette[3 * start : 3 * start + len(colours)] = colours
    return bytes(palette)


class Canvas:
    def __init__(self, width: int, height: int, fill: int = TRANSPARENT) -> None:
        self.image = Image.new("L", (width, height), fill)
        self.draw = ImageDraw.Draw(self.image)

    def paste(self, bitmap: Bitmap, x: int, y: int, scale: int = 1) -> None:
        """Leaves out the transparent pixels."""
        image = Image.frombytes("L", (bitmap.width, bitmap.height), bitmap.pixels)
        image = image.resize((bitmap.width * scale, bitmap.height * scale), Image.Resampling.NEAREST)
        self.image.paste(image, (x, y), image.point([255] * TRANSPARENT + [0]))

    def shade(self, outline: Sequence[tuple[float, float]], top: int, bottom: int) -> None:
        """Fill a polygon with a dithered blend from one index at its top to another at its bottom."""
        mask = Image.new("L", self.image.size)
        ImageDraw.Draw(mask).polygon(list(outline), 255)
        heights = [y for _, y in outline]
        y, x = np.indices((self.image.height, self.image.width))
        level = np.interp(y, (min(heights), max(heights)), (top, bottom))
        threshold = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
        self.image.paste(Image.fromarray((level + threshold[y % 4, x % 4]).astype(np.uint8)), mask=mask)

    def outline(self, index: int = INK) -> None:
        """Draw a line around all that is painted."""
        solid = np.pad(np.asarray(self.image) != TRANSPARENT, 1)
        beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
        self.image.paste(index, mask=Image.fromarray(beside & ~solid[1:-1, 1:-1]))

    def bitmap(self, form: Form = Form.PLAIN, box: tuple[int, int, int, int] | None = None) -> Bitmap:
        image = self.image.crop(box) if box else self.image
        return Bitmap(image.width, image.height, image.tobytes(), form)

    def painted_box(self) -> tuple[int, int, int, int]:
        return self.image.point([255] * TRANSPARENT + [0]).getbbox() or (0, 0, 1, 1)
