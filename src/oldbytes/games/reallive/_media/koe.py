"""The voices of a KOE archive: blocks of 1,024 samples, each one of 256 levels on a square law."""

import struct
from functools import cache

from oldbytes.core import FormatError, InvalidValueError, Pcm, limits

from .samples import koe_block

BLOCK_SAMPLES = 1024
USUAL_RATE = 22050
_SILENCE = b"\x80" * BLOCK_SAMPLES


@cache
def _levels() -> list[int]:
    return [-32768, *(2 * step * abs(step) - (step > 0) + (step < 0) for step in range(-127, 127)), 32767]


def decode(data: bytes, blocks: int, rate: int) -> Pcm:
    import numpy as np

    limits.require("member_bytes", 2 * blocks * BLOCK_SAMPLES, "the sound's size in bytes")
    pieces, at = [], 2 * blocks
    try:
        for size in struct.unpack_from(f"<{blocks}H", data):
            block, at = data[at : at + size], at + size
            if len(block) < size:
                raise IndexError
            is_plain = size in (0, BLOCK_SAMPLES)
            pieces.append((block or _SILENCE) if is_plain else koe_block(block, BLOCK_SAMPLES))
    except (IndexError, struct.error):
        raise FormatError(f"the voice ends in block {len(pieces)} of {blocks}", code="bad-sound") from None
    samples = np.array(_levels(), "<i2").take(np.frombuffer(b"".join(pieces), np.uint8))
    return Pcm(samples.tobytes(), rate, 16, 1)


def encode(sound: Pcm, rate: int) -> tuple[bytes, int]:
    """The voice, with silence to fill its last block, and how many blocks that makes."""
    import numpy as np

    if sound[1:] != (rate, 16, 1):
        raise InvalidValueError(
            f"it has {sound.channels} channels of {sound.bits} bits at {sound.rate} Hz; "
            f"save it as 16-bit mono at {rate} Hz, like all of this archive",
            code="bad-sound",
        )
    levels = np.array(_levels())
    nearest = np.searchsorted((levels[:-1] + levels[1:]) / 2, np.frombuffer(sound.samples, "<i2"))
    blocks = -(-sound.frames // BLOCK_SAMPLES)
    data = nearest.astype(np.uint8).tobytes().ljust(blocks * BLOCK_SAMPLES, _SILENCE[:1])
    return struct.pack("<H", BLOCK_SAMPLES) * blocks + data, blocks
