"""Voice archives: OVK holds Ogg files, NWK holds NWA files, and KOE a packing of its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import ClassVar, NamedTuple

from oldbytes.core import FormatError, Source, UnsupportedError, from_wav
from oldbytes.layout import Record

from . import koe, nwa
from .layouts import KoeEntry, KoeFile, KoeIndex, NwkEntry, NwkFile, NwkIndex, OvkEntry, OvkFile, OvkIndex
from .sounds import Sound, ogg_length, open_sound, wav_of


class Voice(NamedTuple):
    """A member as it is stored."""

    data: Source
    length: int = 0
    """What the index says beyond its size: frames in an OVK, blocks in a KOE."""


class VoiceArchive(ABC):
    """Reads only the index of ``source``, and the voices that are asked for."""

    record: ClassVar[type[Record]]
    suffix: ClassVar[str] = ".wav"
    """Of the files that `export` gives."""

    def __init__(self, source: Source | None = None) -> None:
        self.entries: list[tuple[int, Voice]] = [] if source is None else self._read(source)
        """Each voice with its number, in the file's order."""

    @abstractmethod
    def _read(self, source: Source) -> list[tuple[int, Voice]]: ...

    @abstractmethod
    def build(self, voices: Mapping[int, Voice]) -> bytes:
        """An archive like this one, of other voices."""

    @abstractmethod
    def adopt(self, file: bytes) -> Voice:
        """The voice in a file like those that `export` gives."""

    def by_number(self) -> dict[int, Voice]:
        if len(voices := dict(self.entries)) < len(self.entries):
            raise UnsupportedError("two of its voices have one number")
        return voices

    def holds(self, voice: Voice, file: bytes) -> bool:
        """Whether ``file`` is this voice still, whatever an audio program did to its header."""
        exported = self.export(voice)
        with suppress(FormatError):  # A voice that is really Ogg or MP3 is exported as it is.
            return from_wav(exported) == from_wav(file)
        return exported == file

    def sound(self, voice: Voice) -> Sound:
        return open_sound(voice.data)

    def export(self, voice: Voice) -> bytes:
        return self.sound(voice).playable()


def _window(source: Source, number: int, offset: int, size: int) -> Source:
    if not offset <= offset + size <= len(source):
        raise FormatError(
            f"voice {number} lies outside the file; it is cut short or damaged", code="bad-sound"
        )
    return source.window(offset, size)


def _start(source: Source, count_at: int, head_bytes: int, entry_bytes: int) -> bytes:
    return source[: head_bytes + entry_bytes * int.from_bytes(source.read(count_at, 4), "little")]


class Ovk(VoiceArchive):
    record = OvkFile
    suffix = ".ogg"

    def _read(self, source: Source) -> list[tuple[int, Voice]]:
        return [
            (each.number, Voice(_window(source, each.number, each.offset, each.size_bytes), each.frames))
            for each in OvkIndex.parse(_start(source, 0, 4, 16)).index
        ]

    def build(self, voices: Mapping[int, Voice]) -> bytes:
        index = [OvkEntry(number=number, frames=voice.length) for number, voice in voices.items()]
        return OvkFile(index=index, voices=[bytes(voice.data) for voice in voices.values()]).build()

    def adopt(self, file: bytes) -> Voice:
        return Voice(Source.of(file), ogg_length(Source.of(file))[1])

    def sound(self, voice: Voice) -> Sound:
        return Sound(*ogg_length(voice.data), lambda: self.export(voice))

    def holds(self, voice: Voice, file: bytes) -> bool:
        return bytes(voice.data) == file

    def export(self, voice: Voice) -> bytes:
        return bytes(voice.data)


class Nwk(VoiceArchive):
    record = NwkFile

    def _read(self, source: Source) -> list[tuple[int, Voice]]:
        return [
            (each.number, Voice(_window(source, each.number, each.offset, each.size_bytes)))
            for each in NwkIndex.parse(_start(source, 0, 4, 12)).index
        ]

    def build(self, voices: Mapping[int, Voice]) -> bytes:
        index = [NwkEntry(number=number) for number in voices]
        return NwkFile(index=index, voices=[bytes(voice.data) for voice in voices.values()]).build()

    def adopt(self, file: bytes) -> Voice:
        return Voice(Source.of(nwa.encode(from_wav(file))))


class Koe(VoiceArchive):
    record = KoeFile
    _header = KoeIndex(index=[])

    @property
    def _rate(self) -> int:
        return self._header.rate or koe.USUAL_RATE

    def _read(self, source: Source) -> list[tuple[int, Voice]]:
        self._header = KoeIndex.parse(_start(source, 16, 32, 8))
        if self._rate >= 1 << 20:
            raise FormatError(f"a sound cannot have {self._rate} here", where="rate", code="bad-sound")
        starts = sorted({*(each.offset for each in self._header.index), len(source)})
        ends = dict(pairwise(starts))
        entries = []
        for each in self._header.index:
            size = ends.get(each.offset, each.offset) - each.offset
            entries.append((each.number, Voice(_window(source, each.number, each.offset, size), each.blocks)))
        return entries

    def build(self, voices: Mapping[int, Voice]) -> bytes:
        old = self._header
        return KoeFile(
            spare=old.spare, unknown=old.unknown, rate=old.rate, more=old.more,
            index=[KoeEntry(number=number, blocks=voice.length) for number, voice in voices.items()],
            voices=[bytes(voice.data) for voice in voices.values()],
        ).build()  # fmt: skip

    def adopt(self, file: bytes) -> Voice:
        data, blocks = koe.encode(from_wav(file), self._rate)
        return Voice(Source.of(data), blocks)

    def sound(self, voice: Voice) -> Sound:
        def playable() -> bytes:
            return wav_of(koe.decode(bytes(voice.data), voice.length, self._rate))

        return Sound(self._rate, voice.length * koe.BLOCK_SAMPLES, playable)


ARCHIVES: Mapping[str, type[VoiceArchive]] = {"ovk": Ovk, "koe": Koe, "nwk": Nwk}
"""By extension, in the order that the engine tries."""
