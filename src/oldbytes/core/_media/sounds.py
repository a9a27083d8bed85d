"""Sounds as files that audio programs open."""

import io


def to_wav(samples: bytes | bytearray, *, rate: int, bits: int, channels: int = 1) -> bytes:
    """A WAV file of these PCM samples: unsigned if of 8 bits, otherwise signed and little-endian."""
    import wave

    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((channels, bits // 8, rate, 0, "NONE", ""))
        sound.writeframes(samples)
    return file.getvalue()
