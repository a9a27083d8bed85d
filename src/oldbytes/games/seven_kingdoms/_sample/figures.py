"""The sample's soldiers and icons."""

import math
from typing import NamedTuple

from PIL import Image

from .._format.bitmaps import SHADOW, Bitmap, Form
from .._format.rle import TRANSPARENT
from .paint import GOLD, GRASS, INK, SKIN, STEEL, STONE, TEAM, TEAM_TRIM, WOOD, Canvas

_SIZE = 64
_X, _GROUND = 32, 52
_ORIGIN = (16, 24)
"""The corner of the square that a unit stands on, from which a frame's offsets count."""


class Stance(NamedTuple):
    direction: int
    """0 for north to 4 for south, clockwise. The game mirrors these to face west."""
    stride: int = 0
    swing_degrees: int = 20
    fall_degrees: int = 0


class Drawing(NamedTuple):
    bitmap: Bitmap
    x: int
    y: int


def _cropped(canvas: Canvas) -> Drawing:
    box = canvas.painted_box()
    return Drawing(canvas.bitmap(Form.COMPRESSED, box), box[0] - _ORIGIN[0], box[1] - _ORIGIN[1])


def soldier(stance: Stance, *, archer: bool) -> Drawing:
    figure = Canvas(_SIZE, _SIZE)
    side = (0, 1, 2, 1, 0)[stance.direction]
    faces_us = stance.direction >= 2
    top = _GROUND - 34 + abs(stance.stride)
    _legs(figure, stance.stride, side)
    if not faces_us:
        _weapon(figure, top, stance.swing_degrees, archer=archer)
    _body(figure, top, side, faces_us=faces_us)
    _head(figure, top, side, faces_us=faces_us, archer=archer)
    if faces_us:
        _weapon(figure, top, stance.swing_degrees, archer=archer)
    if not archer:
        _shield(figure, _X - 8 + 2 * side, top + 15)
    pivot = (_X, _GROUND - 4)
    turned = figure.image.rotate(
        stance.fall_degrees, Image.Resampling.NEAREST, center=pivot, fillcolor=TRANSPARENT
    )
    figure.image.paste(turned)
    figure.outline()
    canvas = Canvas(_SIZE, _SIZE)
    canvas.draw.ellipse((_X - 10, _GROUND - 2, _X + 11, _GROUND + 3), SHADOW)
    canvas.paste(figure.bitmap(), stance.fall_degrees // 8, 0)
    return _cropped(canvas)


def _legs(canvas: Canvas, stride: int, side: int) -> None:
    for leg, shade in ((-1, 6), (1, 9)):
        hip = _X + leg * (3 - side)
        x, y = hip + 2 * leg * stride * side, _GROUND - (3 - side) * (leg * stride > 0)
        canvas.draw.line((hip, _GROUND - 10, x, y - 2), STEEL + shade, 3)
        canvas.draw.rectangle((x - 1, y - 2, x + 1 + side, y), WOOD + shade - 2)


def _body(canvas: Canvas, top: int, side: int, *, faces_us: bool) -> None:
    half = 6 - side // 2
    shoulder, hem = top + 12, top + 26
    canvas.draw.polygon(
        [(_X - half, shoulder), (_X + half, shoulder), (_X + half + 1, hem), (_X - half - 1, hem)], TEAM + 1
    )
    canvas.draw.rectangle((_X - half + 1, shoulder + 1, _X - half + 3, hem - 1), TEAM)
    canvas.draw.line((_X + half - 1, shoulder + 1, _X + half, hem), TEAM + 2, 2)
    canvas.draw.line((_X - half - 1, hem, _X + half + 1, hem), TEAM_TRIM + 1)
    canvas.draw.rectangle((_X - half, top + 20, _X + half, top + 21), WOOD + 5)
    if faces_us:
        canvas.draw.rectangle((_X + side - 1, top + 20, _X + side + 1, top + 21), GOLD + 9)
    for x in (_X - half, _X + half):
        canvas.draw.ellipse((x - 2, shoulder - 1, x + 2, shoulder + 3), STEEL + 11)


def _head(canvas: Canvas, top: int, side: int, *, faces_us: bool, archer: bool) -> None:
    cover = GRASS + 8 if archer else STEEL + 11
    canvas.draw.line((_X, top + 1, _X - 2 - side, top - 3, _X - 5 - side, top - 1), TEAM, 2)
    canvas.draw.ellipse((_X - 5, top, _X + 5, top + 11), cover - 2)
    canvas.draw.ellipse((_X - 5, top, _X + 3, top + 9), cover)
    canvas.draw.line((_X - 3, top + 3, _X - 1, top + 1), cover + 4)
    if faces_us:
        canvas.draw.rectangle((_X - 3 + 2 * side, top + 5, _X + 3 + side, top + 10), SKIN + 10)
        for eye in (_X - 2 + 2 * side + side // 2, _X + 2 + side)[: 2 - side // 2]:
            canvas.draw.line((eye, top + 6, eye, top + 7), INK)


def _weapon(canvas: Canvas, top: int, swing_degrees: int, *, archer: bool) -> None:
    x, y = _X + 9, top + 19
    across, up = math.sin(math.radians(swing_degrees)), math.cos(math.radians(swing_degrees))
    canvas.draw.line((_X + 6, top + 15, x, y), STEEL + 9, 3)
    if archer:
        pull = max(0, 20 - swing_degrees) // 8
        canvas.draw.arc((x - 9, y - 13, x + 3, y + 11), -80, 80, WOOD + 10, 2)
        canvas.draw.line((x - 2, y - 12, x - 2 - pull, y - 1, x - 2, y + 10), STONE + 14)
    else:
        canvas.draw.line((x, y, round(x + 17 * across), round(y - 17 * up)), STEEL + 14, 2)
        guard_x, guard_y = x + 2 * across, y - 2 * up
        ends = (guard_x - 3 * up, guard_y - 3 * across, guard_x + 3 * up, guard_y + 3 * across)
        canvas.draw.line([round(value) for value in ends], GOLD + 8, 2)
    canvas.draw.rectangle((x - 1, y - 1, x + 1, y + 1), SKIN + 9)


def _shield(canvas: Canvas, x: int, y: int, scale: int = 1) -> None:
    def at(*corners: tuple[int, int]) -> list[tuple[int, int]]:
        return [(x + across * scale, y + down * scale) for across, down in corners]

    canvas.draw.polygon(at((-4, 0), (4, 0), (4, 7), (0, 12), (-4, 7)), TEAM_TRIM, GOLD + 9, scale)
    canvas.draw.line(at((0, 1), (0, 10)), GOLD + 12, scale)
    canvas.draw.line(at((-3, 4), (3, 4)), GOLD + 12, scale)


def arrow(direction: int) -> Drawing:
    canvas = Canvas(_SIZE, _SIZE)
    across, up = math.sin(direction * math.pi / 4), math.cos(direction * math.pi / 4)
    for start, stop, index, width in ((-7, 7, WOOD + 11, 1), (5, 8, STEEL + 14, 2), (-8, -5, TEAM, 3)):
        ends = (_X + start * across, _X - start * up, _X + stop * across, _X - stop * up)
        canvas.draw.line([round(value) for value in ends], index, width)
    canvas.outline()
    return _cropped(canvas)


def spark(step: int) -> Drawing:
    canvas = Canvas(_SIZE, _SIZE)
    for ray in range(8):
        across, up = math.sin(ray * math.pi / 4), math.cos(ray * math.pi / 4)
        near, far = 3 * step, 3 * step + 6 - 2 * (ray % 2)
        ends = (_X + near * across, _X - near * up, _X + far * across, _X - far * up)
        canvas.draw.line([round(value) for value in ends], GOLD + 15 - 3 * step, 2)
    return _cropped(canvas)


def icon(name: str, form: Form) -> Bitmap:
    """One of SHIELD, CROWN, COINS, TOWER and POINTER."""
    canvas = Canvas(32, 32)
    draw = canvas.draw
    if name == "SHIELD":
        _shield(canvas, 16, 3, 2)
    elif name == "CROWN":
        canvas.shade([(5, 25), (3, 8), (10, 16), (16, 5), (22, 16), (29, 8), (27, 25)], GOLD + 14, GOLD + 5)
        for x in (9, 16, 23):
            draw.ellipse((x - 1, 20, x + 1, 22), TEAM + 1)
    elif name == "COINS":
        for x, y in ((3, 19), (3, 15), (3, 11), (14, 20), (14, 16)):
            draw.ellipse((x, y + 2, x + 14, y + 9), GOLD + 4)
            draw.ellipse((x, y, x + 14, y + 6), GOLD + 10, GOLD + 13)
    elif name == "TOWER":
        canvas.shade([(9, 9), (22, 9), (24, 29), (7, 29)], STONE + 13, STONE + 7)
        for x in (7, 14, 21):
            draw.rectangle((x, 3, x + 3, 9), STONE + 13)
        draw.rounded_rectangle((13, 20, 18, 29), 3, WOOD + 5)
    else:
        canvas.shade([(1, 1), (18, 14), (10, 15), (14, 25), (11, 26), (7, 17), (1, 22)], GOLD + 15, GOLD + 6)
    canvas.outline()
    return canvas.bitmap(form)
