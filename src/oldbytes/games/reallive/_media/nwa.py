"""NWA sounds: plain samples, or blocks of differences."""

from oldbytes.core import FormatError, InvalidValueError, Pcm, limits

from .layouts import NwaFile, NwaHeader
from .samples import nwa_block

HEADER_BYTES = 44
_PLAIN = -1
_MOST_SAMPLES_A_BYTE = 160
"""A run takes 14 bits, and stands for at most 256 samples."""


def read_header(start: bytes) -> NwaHeader:
    header = NwaHeader.parse(start[:HEADER_BYTES])
    allowed = {"channels": (1, 2), "bits": (8, 16), "level": range(-1, 6), "rate": range(1, 1 << 20)}
    for name, values in allowed.items():
        if (value := getattr(header, name)) not in values:
            raise FormatError(f"a sound cannot have {value} here", where=name, code="bad-sound")
    return header


def decode(data: bytes) -> Pcm:
    header = read_header(data)
    file, size = NwaFile.parse(data), header.samples * header.bits // 8
    if size > len(file.data) * (1 if header.level == _PLAIN else 2 * _MOST_SAMPLES_A_BYTE):
        message = f"{len(file.data):,} bytes cannot hold {header.samples:,} samples; the file is cut short"
        raise FormatError(message, code="bad-sound")
    limits.require("member_bytes", size, "the sound's size in bytes")
    samples = file.data[:size] if file.offsets is None else _blocks(data, file, file.offsets)
    return Pcm(samples, header.rate, header.bits, header.channels)


def _blocks(data: bytes, file: NwaFile, offsets: list[int]) -> bytes:
    blocks, left = [], file.samples
    for number, (start, stop) in enumerate(zip(offsets, [*offsets[1:], len(data)], strict=False)):
        count = min(file.block_samples, left)
        if not count:
            break
        # Some encoders leave out the last bits of a block, if they are all zero.
        block = data[start:stop][: 4 + 2 * count] + b"\0\0"
        try:
            blocks.append(
                nwa_block(block, count, file.channels, file.bits // 8, file.level, bool(file.uses_runs))
            )
        except IndexError:
            message = f"block {number} ends before its {count} samples; the file is damaged"
            raise FormatError(message, offset=start, code="bad-sound") from None
        left -= count
    if left:
        raise FormatError(f"its blocks lack {left:,} of its {file.samples:,} samples", code="bad-sound")
    return b"".join(blocks)


def encode(sound: Pcm) -> bytes:
    """As plain samples, since each level of packing loses something."""
    if sound.bits not in (8, 16) or sound.channels not in (1, 2) or not 0 < sound.rate < 1 << 20:
        raise InvalidValueError(
            f"it has {sound.channels} channels of {sound.bits} bits at {sound.rate} Hz; "
            "save it as 16-bit PCM, in mono or stereo",
            code="bad-sound",
        )
    size = len(sound.samples)
    return NwaFile(
        channels=sound.channels, bits=sound.bits, rate=sound.rate, level=_PLAIN, pcm_bytes=size,
        samples=size * 8 // sound.bits, data=sound.samples,
    ).build()  # fmt: skip
