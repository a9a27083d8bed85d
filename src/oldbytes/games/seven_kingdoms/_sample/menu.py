"""The sample's main menu: a castle at dusk, painted at half size and doubled."""

import math
from dataclasses import replace

from .._format.bitmaps import SCREEN_SIZE, TEAMS, Bitmap
from .._format.fonts import Font
from .._sprites import mirrored
from .figures import Stance, soldier
from .lettering import caption
from .paint import GOLD, GRASS, HAZE, INK, RED_TEAM, SKY, SKY_SHADES, STEEL, STONE, WOOD, Canvas

_WIDTH, _HEIGHT = SCREEN_SIZE[0] // 2, SCREEN_SIZE[1] // 2
_CHOICES = ("New Kingdom", "Load Game", "Chronicle", "Quit")


def main_menu(font: Font) -> Canvas:
    scene = Canvas(_WIDTH, _HEIGHT, INK)
    _sky(scene)
    _ridge(scene, 168, ((22, 41, 1.0), (9, 13, 0.3), (3, 5, 2.0)), HAZE + 10, HAZE + 15)
    _ridge(scene, 196, ((16, 53, 4.0), (6, 17, 1.0), (2, 6, 0.0)), HAZE + 4, HAZE + 11)
    _castle(scene, 288, 198)
    _ridge(scene, 216, ((22, 75, 0.85), (2, 19, 0.0)), GRASS + 8, GRASS + 2)
    scene.shade([(283, 195), (293, 195), (262, 232), (270, 262), (214, 262), (244, 228)], WOOD + 11, WOOD + 6)
    for x, y, height in ((352, 212, 30), (372, 222, 38), (390, 226, 28), (208, 218, 22), (192, 226, 28)):
        _pine(scene, x, y, height)
    _ridge(scene, 258, ((7, 60, 2.0), (1, 11, 0.0)), GRASS + 6, GRASS + 1)
    _soldiers(scene)
    for line, scale, y in (("THREE HILLS", 4, 20), ("a sample kingdom to take apart", 1, 56)):
        text = caption(font, line, scale)
        scene.paste(text, (_WIDTH - text.width) // 2, y)
    for position, choice in enumerate(_CHOICES):
        scene.paste(plaque(font, choice), 26, 172 + 27 * position)
    screen = Canvas(*SCREEN_SIZE)
    screen.paste(scene.bitmap(), 0, 0, 2)
    return screen


def plaque(font: Font, text: str, *, lit: bool = False) -> Bitmap:
    canvas = Canvas(112, 22)
    corners = [(6, 1), (105, 1), (110, 10), (105, 20), (6, 20), (1, 10)]
    canvas.shade(corners, WOOD + 7 + 3 * lit, WOOD + 2 + 3 * lit)
    canvas.draw.polygon(corners, outline=GOLD + 7 + 6 * lit)
    canvas.outline()
    words = caption(font, text)
    canvas.paste(words, (112 - words.width) // 2, 6)
    return canvas.bitmap()


def _sky(scene: Canvas) -> None:
    scene.shade([(0, 0), (_WIDTH, 0), (_WIDTH, 195), (0, 195)], SKY, SKY + SKY_SHADES - 1)
    for star in range(46):
        scene.draw.point((star * star * 37 % _WIDTH, star * 53 % 84), STEEL + 9 + star % 7)
    scene.draw.ellipse((132, 122, 196, 186), GOLD + 12)
    scene.draw.ellipse((135, 125, 193, 183), GOLD + 14)
    for x, y, length in ((30, 104, 80), (58, 110, 70), (150, 137, 74), (318, 92, 66), (338, 98, 56)):
        scene.draw.rounded_rectangle((x, y, x + length, y + 3), 2, SKY + y // 6 + 3)


def _ridge(
    scene: Canvas, level: int, waves: tuple[tuple[int, int, float], ...], top: int, bottom: int
) -> None:
    """Each wave is a height, a length and a phase."""
    crest = [
        (x, round(level + sum(height * math.sin(x / length + phase) for height, length, phase in waves)))
        for x in range(_WIDTH + 1)
    ]
    scene.shade([*crest, (_WIDTH, _HEIGHT), (0, _HEIGHT)], top, bottom)


def _castle(scene: Canvas, x: int, ground: int) -> None:
    for left, width, height, roofed in (
        (-15, 30, 70, True),
        (-38, 76, 34, False),
        (-48, 17, 52, True),
        (31, 17, 52, True),
    ):
        start, stop, top = x + left, x + left + width, ground - height
        scene.shade(
            [(start, top), (stop, top), (stop, ground + 8), (start, ground + 8)], STONE + 9, STONE + 4
        )
        scene.draw.line((start, top, start, ground + 8), STONE + 13, 2)
        if roofed:
            middle, peak = (start + stop) // 2, top - width // 2 - 10
            scene.draw.polygon([(start - 3, top), (middle, peak), (stop + 3, top)], RED_TEAM + 3)
            scene.draw.polygon([(start - 3, top), (middle, peak), (middle - 2, top)], RED_TEAM + 1)
            scene.draw.line((middle, peak, middle, peak - 9), INK)
            scene.draw.polygon(
                [(middle + 1, peak - 9), (middle + 10, peak - 7), (middle + 1, peak - 4)], GOLD + 9
            )
            scene.draw.rounded_rectangle((middle - 2, top + 9, middle + 2, top + 17), 2, GOLD + 11)
        else:
            for merlon in range(start + 9, stop - 8, 8):
                scene.draw.rectangle((merlon, top - 4, merlon + 4, top), STONE + 9)
    scene.draw.rounded_rectangle((x - 7, ground - 22, x + 7, ground + 8), 7, GOLD + 6, INK)


def _pine(scene: Canvas, x: int, y: int, height: int) -> None:
    scene.draw.line((x, y, x, y - 6), WOOD + 2, 2)
    for tier in range(3):
        base, half = y - 4 - tier * height // 4, height // 3 - tier * height // 12
        scene.draw.polygon([(x - half, base), (x, base - height // 2), (x + half, base)], GRASS + 2)
        scene.draw.polygon([(x - half, base), (x, base - height // 2), (x - 1, base - 1)], GRASS + 5)


def _soldiers(scene: Canvas) -> None:
    for x, y, team, archer in (
        (178, 238, "red", True),
        (220, 246, "red", False),
        (300, 246, "blue", False),
        (342, 240, "blue", True),
    ):
        bitmap = soldier(Stance(3), archer=archer).bitmap
        bitmap = replace(bitmap, pixels=bitmap.pixels.translate(TEAMS[team]))
        scene.paste(mirrored(bitmap) if team == "blue" else bitmap, x, y)
