"""The backgrounds."""

import math
from random import Random

import numpy as np
from PIL import Image

from .paint import Paint, Painting, box, curve, oval

WIDTH, HEIGHT = 640, 480
_SHORE = 300


def lantern(art: Painting, x: float, y: float, size: float) -> None:
    art.glow(x, y, 4 * size, "#ff9a3c90")
    art.fill(oval(x, y, 0.75 * size, size, squareness=3.2), ("#ff8a3c", "#ffc46b", "#fff3c4"))


def _stars(art: Painting, count: int, lowest: int) -> None:
    chance = Random(7)
    for _ in range(count):
        x, y = chance.uniform(4, WIDTH - 4), 4 + lowest * chance.random() ** 1.5
        art.glow(x, y, chance.choice((2, 2, 2.5, 3.5)), f"#fff6e8{chance.randrange(150, 256):02x}")


def _ridge(art: Painting, seed: int, level: float, rise: float, foot: float, paint: Paint) -> None:
    phases = [Random(seed + octave).uniform(0, math.tau) for octave in range(5)]

    def height(x: float) -> float:
        waves = (abs(math.sin(x / 170 * 2**n + phase)) / 2**n for n, phase in enumerate(phases))
        return level - rise * (1.4 - sum(waves))

    art.fill([(0, foot), *((x, height(x)) for x in range(0, WIDTH + 1, 4)), (WIDTH, foot)], paint)


def _pine(art: Painting, x: float, foot: float, height: float, paint: Paint) -> None:
    side = []
    for tier in range(1, 8):
        y, reach = foot - height * (1 - tier / 7.6), height * 0.026 * (tier + 0.6)
        side += [(reach, y), (reach * (0.45 if tier < 7 else 0.1), y - height * 0.018)]
    side.append((height * 0.02, foot))
    art.fill(
        [(x, foot - height), *((x + a, b) for a, b in side), *((x - a, b) for a, b in side[::-1])], paint
    )


def _reflect(art: Painting, depths: Paint) -> None:
    """The water mirrors what is above the shore, each row shifted by its ripple."""
    pixels, chance = np.array(art.image), Random(3)
    for depth in range(HEIGHT - _SHORE):
        ripple = math.sin(depth**0.8 * 1.7) * (1 + depth / 22) + chance.uniform(-1, 1)
        pixels[_SHORE + depth] = pixels[_SHORE - 1 - depth * 5 // 4].take(
            np.arange(WIDTH) + round(ripple), axis=0, mode="clip"
        )
    art.image = Image.fromarray(pixels)
    art.fill(box(-1, _SHORE, WIDTH + 2, HEIGHT - _SHORE), depths)


def _banks(art: Painting, far: str, near: str) -> None:
    chance = Random(5)
    for x in (*range(6, 170, 11), *range(520, 640, 11)):
        _pine(art, x, _SHORE, 16 + chance.uniform(0, 16) + abs(x - 340) ** 2 / 3300, far)
    art.fill(box(0, _SHORE - 4, WIDTH, 4), near)


def _jetty(art: Painting, wood: str) -> None:
    art.fill([(0, 402), (168, 372), (214, 378), (0, 438)], wood)
    for post, head, foot in (40, 420, 480), (120, 398, 446), (198, 352, 412):
        art.stroke([(post, head), (post, foot)], wood, 7)
    art.stroke(curve("160,402 160,300 160,268 176,264 196,270", closed=False), wood, 4)
    art.stroke([(194, 268), (194, 282)], wood, 1)
    lantern(art, 194, 292, 11)
    chance = Random(9)
    for _ in range(16):
        x, top, lean = chance.uniform(530, 640), chance.uniform(350, 430), chance.uniform(-34, 6)
        art.stroke(curve(f"{x},480 {x},{top + 40} {x + lean},{top}", closed=False), wood, 2)


def dusk() -> Painting:
    art = Painting(WIDTH, HEIGHT)
    art.fill(box(-1, -1, WIDTH + 2, _SHORE + 2), ("#1d2252", "#4b3a78", "#b0588a", "#f5936c", "#ffd9a0"))
    _stars(art, 50, 110)
    art.glow(300, 232, 230, "#ffd9a0c0", 170)
    art.fill(oval(300, 222, 28), "#fff4d6")
    for x, y, length in (120, 132, 150), (210, 150, 110), (520, 168, 140), (580, 112, 100), (330, 196, 90):
        art.glow(x, y, length, "#ffc2b0b0", 12)
    _ridge(art, 11, 238, 62, _SHORE, ("#8a5590", "#e58d84"))
    _ridge(art, 23, 268, 44, _SHORE, ("#5c3f7c", "#a8628a"))
    _ridge(art, 42, 290, 20, _SHORE, ("#3b2d63", "#5e3f78"))
    _banks(art, "#261f4a", "#261f4a")
    _reflect(art, ("#2b285c30", "#141838c0"))
    _jetty(art, "#15132e")
    return art


def night(*, with_lanterns: bool) -> Painting:
    art = Painting(WIDTH, HEIGHT)
    art.fill(box(-1, -1, WIDTH + 2, _SHORE + 2), ("#070b24", "#12204e", "#2b3f7c", "#6a5a94"))
    _stars(art, 130, 220)
    _ridge(art, 11, 238, 62, _SHORE, ("#232c62", "#4a4682"))
    _ridge(art, 23, 268, 44, _SHORE, ("#181f4c", "#343466"))
    _banks(art, "#0d1130", "#0d1130")
    chance = Random(12)
    if with_lanterns:
        art.glow(380, _SHORE, 320, "#ff8a4c90", 130)
        for size in sorted(1.5 + 9 * chance.random() ** 3 for _ in range(120)):
            y = chance.uniform(14, 284)
            x = chance.gauss(340, 70 + (_SHORE - y) * 0.7)
            is_behind_title = abs(x - 320) < 205 and 85 < y < 180
            if 0 < x < WIDTH and not is_behind_title:
                lantern(art, x, y, size)
    _reflect(art, ("#0d143840", "#060a20c0"))
    _jetty(art, "#05071a")
    return art


def shrine() -> Painting:
    art = Painting(WIDTH, HEIGHT, ("#0a1230", "#1c3a62", "#3f7a8c", "#16304a", "#0a1424"))
    _stars(art, 60, 150)
    art.glow(320, 96, 190, "#bfe6ffa0")
    art.fill(oval(320, 96, 30), "#f2f8ff")
    chance = Random(2)
    for foot, tall, paint in (300, 120, ("#2c5674", "#3f7488")), (330, 200, ("#173552", "#285068")):
        for x in range(0, WIDTH, tall // 4):
            _pine(art, x + chance.uniform(0, 16), foot, tall * (0.55 + abs(x - 320) / 400), paint)
    art.fill(curve("0,480 0,480 0,322 0,322 320,290 640,322 640,322 640,480 640,480"), ("#1b3a4e", "#08111f"))
    for step in range(8):
        y, reach = 308 + step * (11 + 1.5 * step), 44 + 15 * step
        art.fill(box(320 - reach, y, 2 * reach, 7 + 2.4 * step, 3), ("#56788a", "#223a4c"))
    red = ("#e0563f", "#7c2430")
    for x in 256, 372:
        art.fill(box(x, 176, 12, 142), red)
    art.fill(box(238, 202, 164, 10), red)
    art.fill(box(314, 180, 12, 24), red)
    art.fill(curve("226,170 226,170 320,180 414,170 414,170 410,183 410,183 320,190 230,183 230,183"), red)
    art.fill(
        curve("214,158 214,158 320,174 426,158 426,158 420,171 420,171 320,182 220,171 220,171"), "#131a2e"
    )
    for x in 196, 444:
        art.fill(box(x - 3, 300, 6, 52), "#0e1a2a")
        lantern(art, x, 292, 10)
        art.fill([(x - 16, 284), (x, 272), (x + 16, 284)], "#0e1a2a")
    for x, tall in (20, 460), (92, 330), (560, 350), (628, 470):
        _pine(art, x, 450, tall, ("#0b1a30", "#060d1a"))
    for _ in range(26):
        art.glow(chance.uniform(20, 620), chance.uniform(210, 420), chance.uniform(3, 8), "#e6ff9c")
    return art
