"""Drawing letters from a TrueType font so that they match one of the game's fonts."""

import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import mean, mode
from typing import Self, TypeAlias

from PIL import Image, ImageDraw, ImageFont

from oldbytes.core import FormatError, InvalidValueError

from .bitmaps import Bitmap
from .fonts import LARGEST_SIDE, Y_OFFSETS, Glyph
from .rle import TRANSPARENT

Point: TypeAlias = tuple[int, int]
Ink: TypeAlias = dict[Point, int]
"""The index at each x and y that is drawn. y counts from the top of the line."""

_FLAT_CAPITALS = "EFHILMNTZ"
_UNASSIGNED = "\U0010ffff"
"""No font has it, so it is drawn as every missing letter is."""
_NEIGHBOURS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]
_LEAST_SHARE = 0.6
"""How many of the places on one side of the strokes must be painted for that to be a shadow."""


@dataclass(frozen=True)
class _Style:
    top: int
    baseline: int
    """The row below the capitals."""
    colours: Mapping[int, int]
    """Those of the strokes, by row."""
    shadow: Mapping[Point, int]
    """The colour at each step from a stroke. An outline has all eight."""
    is_bold: bool

    @classmethod
    def of(cls, letters: Mapping[str, Glyph]) -> Self:
        inks = [ink for letter in _FLAT_CAPITALS if letter in letters and (ink := _ink(letters[letter]))]
        if not inks:
            raise InvalidValueError(f"to show its size and colours, the font needs one of {_FLAT_CAPITALS}")
        colours = _stroke_colours(inks)
        strokes = [{point for point, index in ink.items() if index in colours} for ink in inks]
        shadow = {}
        for dx, dy in _NEIGHBOURS:
            beside = [
                ink.get((x + dx, y + dy))
                for ink, stroke in zip(inks, strokes, strict=True)
                for x, y in stroke
                if (x + dx, y + dy) not in stroke
            ]
            if len(painted := [index for index in beside if index is not None]) > _LEAST_SHARE * len(beside):
                shadow[dx, dy] = mode(painted)
        by_row: dict[int, list[int]] = {}
        for ink, stroke in zip(inks, strokes, strict=True):
            for point in sorted(stroke):
                by_row.setdefault(point[1], []).append(ink[point])
        rows = [[y for _, y in stroke] for stroke in strokes if stroke]
        return cls(
            mode(map(min, rows)),
            mode(map(max, rows)) + 1,
            {y: mode(indices) for y, indices in by_row.items()},
            shadow,
            _is_bold(strokes),
        )

    def glyph(self, stroke: set[Point]) -> Glyph:
        """``stroke`` has its baseline at y 0. The game draws nothing above the line's top."""
        lowered = max(self.baseline, -min(y + dy for _, y in stroke for _, dy in ((0, 0), *self.shadow)))
        stroke = {(x, y + lowered) for x, y in stroke}
        ink = {(x + dx, y + dy): index for (dx, dy), index in self.shadow.items() for x, y in stroke}
        ink |= {(x, y): self.colours[min(self.colours, key=lambda row: abs(row - y))] for x, y in stroke}
        xs, ys = (range(min(each), max(each) + 1) for each in zip(*ink, strict=True))
        if max(len(xs), len(ys)) > LARGEST_SIDE or ys[0] not in Y_OFFSETS:
            raise InvalidValueError(
                f"a letter would be {len(xs)}x{len(ys)} at y {ys[0]}, too large for a glyph"
            )
        pixels = bytes(ink.get((x, y), TRANSPARENT) for y in ys for x in xs)
        return Glyph(ys[0], Bitmap(len(xs), len(ys), pixels))


def _ink(glyph: Glyph) -> Ink:
    width = glyph.bitmap.width
    return {
        (at % width, glyph.y_offset + at // width): index
        for at, index in enumerate(glyph.bitmap.pixels)
        if index != TRANSPARENT
    }


def _stroke_colours(inks: Sequence[Ink]) -> set[int]:
    """The commonest away from the right edge, where shadows fall, and those that shade it in other rows."""
    total, last = Counter[int](), Counter[int]()
    for ink in inks:
        for (x, y), index in ink.items():
            total[index] += 1
            last[index] += (x + 1, y) not in ink
    rows_of = {index: {y for ink in inks for (_, y), each in ink.items() if each == index} for index in total}
    main = max(total, key=lambda index: total[index] - last[index])
    return {index for index in total if index == main or not rows_of[index] & rows_of[main]}


def _is_bold(strokes: Iterable[set[Point]]) -> bool:
    """Whether the upright strokes are mostly wider than a pixel."""
    wide = [
        (x + 1, y) in stroke or (x - 1, y) in stroke
        for stroke in strokes
        for x, y in stroke
        if {(x, y - 1), (x, y + 1)} <= stroke
    ]
    return bool(wide) and mean(wide) > _LEAST_SHARE


def _stroke(face: ImageFont.FreeTypeFont, letter: str) -> set[Point]:
    side = 4 * int(face.size)
    draw = ImageDraw.Draw(image := Image.new("1", (side, side)))
    draw.text((side // 4, side // 2), letter, 1, face, anchor="ls")
    lit = (at for at, value in enumerate(image.convert("L").tobytes()) if value)
    return {(at % side, at // side - side // 2) for at in lit}


def _sized(font: bytes, capital_height: int) -> ImageFont.FreeTypeFont:
    """The largest size whose capitals are no higher."""
    face = ImageFont.truetype(io.BytesIO(font), 1000, layout_engine=ImageFont.Layout.BASIC)
    size = min(1000 * (capital_height + 1) // max(-int(face.getbbox("H", anchor="ls")[1]), 250), LARGEST_SIDE)
    face = face.font_variant(size=max(size, 1))
    while size > 1 and len({y for _, y in _stroke(face, "H")}) > capital_height:
        face = face.font_variant(size=(size := size - 1))
    return face


def draw_glyphs(font: bytes, wanted: Iterable[str], like: Mapping[str, Glyph]) -> dict[str, Glyph]:
    """Those of the ``wanted`` letters that ``font`` has, in the size, weight and colours of ``like``."""
    style = _Style.of(like)
    try:
        face = _sized(font, style.baseline - style.top)
        strokes = {letter: _stroke(face, letter) for letter in wanted}
        absent = _stroke(face, _UNASSIGNED)
        is_too_thin = style.is_bold and not _is_bold(_stroke(face, letter) for letter in _FLAT_CAPITALS)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise FormatError(f"expected a TrueType or OpenType font ({error})") from error
    return {
        letter: style.glyph(stroke | {(x + is_too_thin, y) for x, y in stroke})
        for letter, stroke in strokes.items()
        if stroke and stroke != absent
    }
