"""The families that need little more than their layout."""

from collections.abc import Iterator, Mapping

from oldbytes.core import Document, Problem, Source, operation, warn
from oldbytes.layout import LayoutDocument

from .._format.layouts import TextFile, WaveFile, WindowsBitmap
from .._format.sounds import playable_sound, read_sound
from .._manifest import WAVE
from .base import Translatable
from .translated import is_translated, lost_translations


class WaveDocument(LayoutDocument):
    record = WaveFile

    def summary(self) -> Mapping[str, object]:
        sound = read_sound(self.data)
        return {
            "channels": sound.format.channels,
            "bits": sound.format.bits,
            "samples_per_second": sound.format.samples_per_second,
            "seconds": round(sound.seconds, 2),
        }

    def check(self) -> Iterator[Problem]:
        """Another program's sound need not be one that this game can play."""
        (playable_sound if self.format is WAVE else read_sound)(self.data)
        yield from ()

    def sound(self) -> bytes:
        return self.data

    @operation
    def replace_sound(self, wav: bytes) -> None:
        """Take a WAV file: PCM of 8 or 16 bits, mono or stereo."""
        playable_sound(wav)
        self.replace(wav)


class IconDocument(LayoutDocument):
    record = WindowsBitmap

    def summary(self) -> Mapping[str, object]:
        return {name: self.get(name) for name in ("width", "height", "bits_per_pixel")}


class TextDocument(Translatable):
    record = TextFile

    def edited(self, before: Source) -> None:
        if is_translated(self):
            warn(lost_translations(self.name))

    def summary(self) -> Mapping[str, object]:
        lines = self.data.splitlines()
        return {"lines": len(lines), "first_line": lines[0][:80].decode("latin-1") if lines else ""}


class RawDocument(Document):
    """Its inside is not decoded."""
