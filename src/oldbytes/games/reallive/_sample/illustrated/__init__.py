"""The illustrated sample: "Lantern Night". Its pictures and sounds are computed by the modules here."""

import math
from collections.abc import Sequence
from functools import cache

from oldbytes.core import Picture, Source

from ..._media import Graphic, Region, g00, gan, nwa
from ..._media.sounds import wav_of
from ..._media.voices import Nwk, Voice
from .. import scripts
from . import figures, interface, music, scenery
from .paint import Painting


@cache
def files() -> dict[str, bytes]:
    window = interface.panel(600, 124, "#fff", "#fff")
    pictures: dict[str, Sequence[Painting]] = {
        "DUSK": [scenery.dusk()],
        "SHRINE": [scenery.shrine()],
        "NIGHT": [scenery.night(with_lanterns=False)],
        "LANTERNS": [scenery.night(with_lanterns=True)],
        "HANA": [figures.hana(is_glad=is_glad) for is_glad in (False, True)],
        "FOX": [figures.fox(is_glad=is_glad) for is_glad in (False, True)],
        "LOGO": [interface.logo()],
        "BEGIN": interface.buttons(180, "Begin"),
        "CONTINUE": interface.buttons(180, "Continue"),
        "LEAVE": interface.buttons(180, "Leave"),
        "OPTION": interface.buttons(440),
        "FRAME": [interface.window_frame(600, 124)],
        "BACKING": [window],
        "NAME_FRAME": [interface.panel(130, 34, ("#a8482cf0", "#6c2420f0"), "#f2c879")],
        "CURSOR": [interface.key_cursor(6, 16)],
        "FLAME": [interface.flame(size) for size in (13, 13.5, 14)],
    }
    sway = [
        {
            "pattern": step % 3,
            "x": round(5 * math.sin(turn)),
            "y": round(7 * math.cos(turn)),
            "milliseconds": 140,
            "alpha": 255,
        }
        for step, turn in enumerate(step * math.tau / 18 for step in range(18))
    ]
    voices = (
        music.voice(("on", 420, 520), ("ia", 560, 440)),
        music.voice(("ei", 480, 640), ("ao", 660, 500)),
    )
    return {
        **scripts(__name__),
        **{f"G00/{name}.g00": _stacked(patterns) for name, patterns in pictures.items()},
        "GAN/SWAY.gan": gan.encode("FLAME", [sway]),
        "BGM/LANTERNS.nwa": nwa.encode(music.tune()),
        "WAV/CHIME.wav": wav_of(music.chime()),
        "KOE/z0001.nwk": Nwk().build(
            {n: Voice(Source.of(nwa.encode(each))) for n, each in enumerate(voices, 1)}
        ),
    }


def _stacked(patterns: Sequence[Painting]) -> bytes:
    width, height = patterns[0].image.size
    sheet = Picture(width, height * len(patterns), b"".join(each.picture().pixels for each in patterns))
    regions = [Region(0, at * height, width, height) for at in range(len(patterns))]
    return g00.encode(Graphic.of(sheet, regions, is_stacked=len(patterns) > 1))
