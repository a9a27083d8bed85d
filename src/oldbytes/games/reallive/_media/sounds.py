"""A sound of any format that the engine plays. Scripts wait for sounds, so its length comes cheaply."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

from oldbytes.core import FormatError, Pcm, Source, to_wav

from . import nwa

_HEAD_BYTES = 16 << 10
_LARGEST_OGG_PAGE = 65_307
_MP3_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
"""For MPEG 1, and for the later versions."""


@dataclass(frozen=True)
class Sound:
    rate: int
    frames: int
    playable: Callable[[], bytes]
    """Gives a WAV, Ogg or MP3 file."""

    @property
    def milliseconds(self) -> int:
        return self.frames * 1000 // self.rate


def wav_of(sound: Pcm) -> bytes:
    return to_wav(sound.samples, rate=sound.rate, bits=sound.bits, channels=sound.channels)


def open_sound(source: Source) -> Sound:
    """By its content, since games give Ogg files the names of others."""
    head = source[:_HEAD_BYTES]
    if head[:4] == b"OggS":
        measure = ogg_length
    elif head[:4] == b"RIFF":
        measure = _wav_length
    elif head[:3] == b"ID3" or head[:1] == b"\xff":
        measure = _mp3_length
    else:
        header = nwa.read_header(head)
        return Sound(
            header.rate, header.samples // header.channels, lambda: wav_of(nwa.decode(bytes(source)))
        )
    return Sound(*measure(source), lambda: bytes(source))


def _damaged(kind: str) -> FormatError:
    return FormatError(f"it is not a whole {kind} file", code="bad-sound")


def ogg_length(source: Source) -> tuple[int, int]:
    """The rate, and the frames that the last page says have passed."""
    head, tail = source[:128], source[-_LARGEST_OGG_PAGE:]
    first, last = head.find(b"\1vorbis"), tail.rfind(b"OggS\0")
    rate = int.from_bytes(head[first + 12 : first + 16], "little")
    if min(first, last) < 0 or not rate:
        raise _damaged("Ogg Vorbis")
    return rate, max(0, int.from_bytes(tail[last + 6 : last + 14], "little", signed=True))


def _wav_length(source: Source) -> tuple[int, int]:
    """From the bytes a second, which holds for packed samples too."""
    at, rate, byte_rate = 12, 0, 0
    while len(chunk := source.read(at, 20)) >= 8 and at < 1 << 20:
        size = int.from_bytes(chunk[4:8], "little")
        if chunk[:4] == b"fmt " and len(chunk) == 20:
            rate, byte_rate = struct.unpack_from("<II", chunk, 12)
        elif chunk[:4] == b"data" and rate and byte_rate:
            return rate, min(size, len(source) - at - 8) * rate // byte_rate
        at += 8 + size + size % 2
    raise _damaged("WAV")


def _mp3_length(source: Source) -> tuple[int, int]:
    """From the count of frames that a file of varying bit rate starts with, or else from the bit rate."""
    tag = source[:10]
    at = 10 + sum(byte << 7 * (3 - n) for n, byte in enumerate(tag[6:])) if tag[:3] == b"ID3" else 0
    frame = source.read(at, 64).ljust(64, b"\0")
    version = frame[1] >> 3 & 3
    rate = (44100, 48000, 32000, 0)[frame[2] >> 2 & 3] >> (2, 2, 1, 0)[version]
    kilobits = _MP3_KILOBITS[version == 3][frame[2] >> 4]
    if frame[0] != 255 or not rate or not kilobits:
        raise _damaged("MP3")
    if (mark := frame.find(b"Xing")) >= 0:
        return rate, int.from_bytes(frame[mark + 8 : mark + 12], "big") * (1152 if version == 3 else 576)
    return rate, (len(source) - at) * rate // (kilobits * 125)
