"""Small media files of every kind."""

import struct
from functools import cache

import numpy as np

from oldbytes.core import Pcm, Picture, Source, to_wav
from oldbytes.games.reallive._media import Graphic, Region, g00, gan, nwa, pdt
from oldbytes.games.reallive._media.layouts import NwaFile, PdtFile, PdtPalette
from oldbytes.games.reallive._media.voices import Koe, Nwk, Ovk, Voice

TONE = Pcm(struct.pack("<6h", 0, 7, 199, -7, -199, 0), 22050, 16, 1)


def picture(width, height, *, alpha=False, colours=5, seed=0):
    random = np.random.default_rng(seed)
    palette = random.integers(1, 256, (colours, 4), np.uint8)
    palette[:, 3] = palette[:, 3] if alpha else 255
    return Picture(width, height, palette[random.integers(0, colours, (height, width))].tobytes())


def wav(sound):
    return to_wav(sound.samples, rate=sound.rate, bits=sound.bits, channels=sound.channels)


def ogg(frames, rate=44100):
    """Only what tells its length."""
    first = b"OggS\0\2" + bytes(22) + b"\1vorbis" + bytes(4) + b"\1" + struct.pack("<I", rate)
    return first + b"OggS\0\4" + struct.pack("<q", frames) + bytes(13)


def lossy_nwa():
    """From 100 at level 2: code 1 adds 2 << 5, code 0 keeps it, code 1 takes 1 << 5, and code 7 zeroes it."""
    bits = "".join(["100", "010", "000", "100", "101", "111", "1"])
    block = struct.pack("<h", 100) + int(bits[::-1], 2).to_bytes(3, "little")
    return NwaFile(
        channels=1, bits=16, rate=8000, level=2, blocks=1, pcm_bytes=8, samples=4, block_samples=4,
        last_block_samples=4, offsets=[48], data=block,
    ).build()  # fmt: skip


@cache
def small_files():
    with_palette = g00.G00File(
        type=1, width=1, height=1, unpacked_bytes=7, packed=b"\xff\1\0abc\xff\0"
    ).build()
    palette = PdtPalette(bgrx=bytes(1024), distances=[1] * 16)
    pdt11 = PdtFile(
        version=49, file_bytes=0, width=1, height=1, alpha_offset=0, palette=palette, packed=b"\x80\0"
    )
    sheet = picture(8, 6, alpha=True)
    halves = [Region(0, 0, 4, 6, 1, -2), Region(4, 0, 4, 6)]
    bands = [Region(0, 0, 8, 3), Region(0, 3, 8, 3)]
    return {
        "G00/FLAT.g00": g00.encode(Graphic.of(picture(8, 6))),
        "G00/FEW.g00": g00.encode(Graphic.of(sheet), with_palette),
        "G00/HALVES.g00": g00.encode(Graphic.of(sheet, halves)),
        "G00/STACK.g00": g00.encode(Graphic.of(sheet, bands, is_stacked=True)),
        "PDT/TEN.PDT": pdt.encode(Graphic.of(sheet)),
        "PDT/ELEVEN.PDT": pdt.encode(Graphic.of(picture(8, 6)), pdt11.build()),
        "GAN/HOP.gan": gan.encode(
            "HALVES", [[{"pattern": 1, "y": -3, "x": 2, "milliseconds": 40, "30199": 5}]]
        ),
        "BGM/PLAIN.nwa": nwa.encode(TONE),
        "BGM/LOSSY.nwa": lossy_nwa(),
        "KOE/z0001.ovk": Ovk().build({12: Ovk().adopt(ogg(441)), 3: Ovk().adopt(ogg(882))}),
        "KOE/z0002.nwk": Nwk().build({1: Voice(Source.of(lossy_nwa())), 2: Nwk().adopt(wav(TONE))}),
        "KOE/Z0003.KOE": Koe().build({7: Voice(Source.of(b"\0\2\0\0" + b"\x11" * 512), 2)}),
    }
