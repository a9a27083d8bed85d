"""Sounds are whole WAV files. They are looked into, and never written anew."""

from typing import NamedTuple

from oldbytes.core import FormatError, plural
from oldbytes.layout import read

from .layouts import ChunkHeader, WaveFile, WaveFormat

_PCM = 1
_FLOAT = 3
_EXTENSIBLE = 0xFFFE


class Sound(NamedTuple):
    format: WaveFormat
    sample_bytes: int
    is_padded: bool
    """Whether a chunk of odd length comes before the samples."""

    @property
    def seconds(self) -> float:
        return self.sample_bytes / (self.format.bytes_per_second or 1)


def read_sound(data: bytes) -> Sound:
    """What a WAV file holds."""
    if data[:4] != b"RIFF" or data[8:12] != b"WAVE":
        raise FormatError(
            f"expected a WAV file, which starts with RIFF, found {data[:4]!r}; export it as WAV",
            offset=0,
            code="bad-sound",
        )
    at = len(data) - len(WaveFile.parse(data).chunks)
    found: WaveFormat | None = None
    is_padded = False
    while at < len(data):
        chunk, start = read(ChunkHeader, data, at)
        if chunk.kind == b"fmt ":
            found = WaveFormat.parse(data, at=start)
        elif chunk.kind == b"data" and found:
            if chunk.size_bytes > len(data) - start:
                raise FormatError(
                    f"it is cut short: expected {chunk.size_bytes:,} bytes, found {len(data) - start:,}; "
                    "export the sound again, straight to a file",
                    offset=start,
                    code="bad-sound",
                )
            return Sound(found, chunk.size_bytes, is_padded)
        is_padded |= chunk.size_bytes % 2 == 1
        at = start + chunk.size_bytes + chunk.size_bytes % 2
    raise FormatError("expected a fmt chunk and then a data chunk; export the sound again", code="bad-sound")


def playable_sound(data: bytes) -> None:
    """Refuse a WAV file that the game cannot play."""
    found = read_sound(data).format
    if found.encoding != _PCM or found.bits not in (8, 16) or found.channels not in (1, 2):
        kind = {_PCM: "PCM", _FLOAT: "floating-point samples", _EXTENSIBLE: "the extensible header"}.get(
            found.encoding
        )
        raise FormatError(
            "the game plays mono or stereo PCM of 8 or 16 bits, and this has "
            f"{kind or f'encoding {found.encoding}'}, {found.bits} bits and "
            f"{plural(found.channels, 'channel')}; export it as plain 16-bit PCM",
            code="bad-sound",
        )
