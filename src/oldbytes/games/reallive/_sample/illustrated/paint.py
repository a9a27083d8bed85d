"""Soft-edged shapes, gradients and glows."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from oldbytes.core import Picture

Point = tuple[float, float]
Paint = str | Sequence[str]
"""A colour, or the colours of a gradient from a shape's top to its bottom."""

_FINENESS = 3
"""Shapes are drawn this many times too large, and reduced."""


def points(text: str) -> list[Point]:
    """``"0,0 4,2"``. A point that is given twice is a corner of a `curve`."""
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]


def curve(text: str, *, closed: bool = True) -> list[Point]:
    """A rounded outline within the points, made by cutting its corners again and again."""
    path = points(text)
    for _ in range(3):
        pairs = pairwise([*path, path[0]] if closed else path)
        cut = [(a + (c - a) * t, b + (d - b) * t) for (a, b), (c, d) in pairs for t in (0.25, 0.75)]
        path = cut if closed else [path[0], *cut, path[-1]]
    return path


def oval(
    x: float, y: float, across: float, down: float | None = None, *, squareness: float = 2
) -> list[Point]:
    def bent(value: float) -> float:
        return math.copysign(abs(value) ** (2 / squareness), value)

    angles = (step * math.tau / 40 for step in range(40))
    return [(x + across * bent(math.cos(a)), y + (down or across) * bent(math.sin(a))) for a in angles]


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> list[Point]:
    left, top, right, bottom = x + radius, y + radius, x + width - radius, y + height - radius
    return [
        (cx + radius * math.cos(angle), cy + radius * math.sin(angle))
        for quarter, (cx, cy) in enumerate(((right, bottom), (left, bottom), (left, top), (right, top)))
        for angle in ((quarter + step / 6) * math.pi / 2 for step in range(7))
    ]


def mirrored(path: Sequence[Point], x: float) -> list[Point]:
    return [(2 * x - a, b) for a, b in path]


class Painting:
    def __init__(self, width: int, height: int, paint: Paint = "#0000") -> None:
        self.image = _filled((width, height), paint)

    def fill(self, path: Sequence[Point], paint: Paint) -> None:
        self._draw(path, paint, 0)

    def stroke(self, path: Sequence[Point], paint: Paint, width: float) -> None:
        self._draw(path, paint, width)

    def _draw(self, path: Sequence[Point], paint: Paint, width: float) -> None:
        xs, ys = zip(*path, strict=True)
        left, top = math.floor(min(xs) - width), math.floor(min(ys) - width)
        size = math.ceil(max(xs) + width) - left + 1, math.ceil(max(ys) + width) - top + 1
        mask = Image.new("L", (size[0] * _FINENESS, size[1] * _FINENESS))
        fine = [((x - left) * _FINENESS, (y - top) * _FINENESS) for x, y in path]
        if width:
            ImageDraw.Draw(mask).line(fine, 255, round(width * _FINENESS), "curve")
        else:
            ImageDraw.Draw(mask).polygon(fine, 255)
        self._lay(mask.reduce(_FINENESS), paint, left, top)

    def glow(self, x: float, y: float, radius: float, colour: str, down: float | None = None) -> None:
        across, rows = np.linspace(-1, 1, round(2 * radius)), np.linspace(-1, 1, round(2 * (down or radius)))
        falloff = (1 - np.hypot(across, rows[:, None])).clip(0) ** 2
        mask = Image.fromarray((255 * falloff).astype(np.uint8))
        self._lay(mask, colour, round(x - radius), round(y - (down or radius)))

    def write(self, x: float, y: float, text: str, size: int, paint: Paint, *, spacing: float = 0) -> None:
        """Centred on the point."""
        font = ImageFont.load_default(size)
        widths = [font.getlength(letter) + spacing for letter in text]
        mask = Image.new("L", (math.ceil(sum(widths)) + 4, 2 * size))
        for at, letter in enumerate(text):
            ImageDraw.Draw(mask).text((2 + sum(widths[:at]), size), letter, 255, font, "lm")
        self._lay(mask, paint, round(x - (mask.width - spacing) / 2), round(y - size))

    def _lay(self, mask: Image.Image, paint: Paint, left: int, top: int) -> None:
        layer = _filled(mask.size, paint)
        layer.putalpha(ImageChops.multiply(layer.getchannel("A"), mask))
        self.image.alpha_composite(layer, (max(left, 0), max(top, 0)), (max(-left, 0), max(-top, 0)))

    def picture(self) -> Picture:
        return Picture(*self.image.size, self.image.tobytes())


def _filled(size: tuple[int, int], paint: Paint) -> Image.Image:
    if isinstance(paint, str):
        return Image.new("RGBA", size, paint)
    stops = np.array([ImageColor.getcolor(colour, "RGBA") for colour in paint])
    places = np.linspace(0, len(paint) - 1, size[1])
    column = np.stack([np.interp(places, range(len(paint)), channel) for channel in stops.T], axis=-1)
    return Image.fromarray(column.astype(np.uint8)[:, None]).resize(size, Image.Resampling.NEAREST)
