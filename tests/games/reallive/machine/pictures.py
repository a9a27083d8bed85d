"""A small game's pictures and sounds, made from noise so that any misplaced pixel shows."""

from functools import cache

import numpy as np

import oldbytes
from oldbytes.core import Picture, to_wav
from oldbytes.debug import Setup, open_machine, run
from oldbytes.games.reallive._media import Graphic, Region, g00, gan
from oldbytes.plugin._registry import installed_formats
from tests.games.reallive.machine.scripts import game_files

WIDTH, HEIGHT = 160, 120
SETTINGS = f"""\
#CAPTION="test"
#REGNAME="oldbytes\\test"
#DISKMARK="x"
#SEEN_START=1
#SEEN_MENU=1
#MEMORY=1
#SCREENSIZE_MOD=999,{WIDTH},{HEIGHT}
#FOLDNAME.G00="g00"=0:""
#FOLDNAME.GAN="gan"=0:""
#COLOR_TABLE.000=255,255,255
#WINDOW_ATTR=0,0,0,255,1
#SELR.000=0,0,{WIDTH},{HEIGHT},0,0,0,0,0,0,0,0,0,0,255,0
#SELR.001=0,0,{WIDTH},{HEIGHT},0,0,1000,0,0,0,0,0,0,0,255,0
"""


def encoded(pixels, regions=None):
    height, width, _ = pixels.shape
    picture = Picture(width, height, pixels.astype(np.uint8).tobytes(), b"")
    return g00.encode(Graphic.of(picture, tuple(regions or [Region(0, 0, width, height)])))


def noise(seed, width, height, *, is_opaque=False):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4))
    pixels[..., 3] = 255 if is_opaque else np.clip(pixels[..., 3] * 2 - 128, 0, 255)
    return pixels


def flat(colour, width=20, height=20):
    return np.full((height, width, 4), (*colour, 255)[:4])


@cache
def media_files():
    tiles = [Region(at * 24, 0, 24, 16, origin_x=at * 4, origin_y=at * 2) for at in range(4)]
    steps = [{"pattern": at, "x": at * 10, "y": 0, "milliseconds": 100, "alpha": 255} for at in range(3)]
    return {
        "g00/day.g00": encoded(noise(1, WIDTH, HEIGHT, is_opaque=True)),
        "g00/night.g00": encoded(noise(2, WIDTH, HEIGHT, is_opaque=True)),
        "g00/doll.g00": encoded(noise(3, 32, 48)),
        "g00/tiles.g00": encoded(noise(4, 96, 16), tiles),
        "g00/digits.g00": encoded(noise(5, 104, 12), [Region(at * 8, 0, 8, 12) for at in range(13)]),
        "g00/red.g00": encoded(flat((255, 0, 0))),
        "g00/blue.g00": encoded(flat((0, 0, 255), WIDTH, HEIGHT)),
        "gan/walk.gan": gan.encode("tiles", [steps, steps[:1]]),
        "wav/second.wav": to_wav(bytes(8000), rate=8000, bits=8),
        "wav/z000100002.wav": to_wav(bytes(16000), rate=8000, bits=8),
    }


def illustrated(*sources, settings="", files=None, **setup):
    """A machine for these scenarios, run to its first wait or its end."""
    game = game_files(*sources, settings=settings + SETTINGS) | media_files() | (files or {})
    machine = open_machine(oldbytes.Workspace.in_memory(game, installed_formats()), Setup(**setup))
    machine.result = run(machine, lambda wait: None)
    return machine


def pixel(machine, x, y, after_ms=0):
    return tuple(machine.picture(after_ms)[y, x].tolist())
