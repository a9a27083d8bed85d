"""Sounds as files that audio programs open, and back."""

import io
import struct
from typing import NamedTuple

from .._errors import FormatError

_EXTENSIBLE_PCM = bytes.fromhex("0100000000001000800000aa00389b71")


class Pcm(NamedTuple):
    """Samples, the channels taking turns: unsigned if of 8 bits, otherwise signed and little-endian."""

    samples: bytes
    rate: int
    bits: int
    channels: int

    @property
    def frames(self) -> int:
        return len(self.samples) * 8 // (self.bits * self.channels)


def to_wav(samples: bytes | bytearray, *, rate: int, bits: int, channels: int = 1) -> bytes:
    """A WAV file of these PCM samples: unsigned if of 8 bits, otherwise signed and little-endian."""
    import wave

    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((channels, bits // 8, rate, 0, "NONE", ""))
        sound.writeframes(samples)
    return file.getvalue()


def from_wav(file: bytes) -> Pcm:
    """The samples of a WAV file."""
    import wave

    # Audio programs write the extensible header as they please, and `wave` takes it only from Python 3.12.
    at = file.find(b"fmt (\0\0\0\xfe\xff", 0, 4096)
    if at >= 0 and file[at + 32 : at + 48] == _EXTENSIBLE_PCM:
        file = file[: at + 8] + b"\1\0" + file[at + 10 :]
    try:
        with wave.open(io.BytesIO(file)) as sound:
            channels, size = sound.getnchannels(), sound.getsampwidth()
            samples = sound.readframes(min(sound.getnframes(), len(file)))
            whole = len(samples) - len(samples) % (channels * size)
            return Pcm(samples[:whole], sound.getframerate(), 8 * size, channels)
    except (wave.Error, EOFError, RuntimeError, struct.error) as error:
        raise FormatError(
            f"this is not a WAV file of plain PCM samples ({str(error) or 'it is cut short'}); "
            "save it as 16-bit PCM",
            code="bad-sound",
        ) from None
