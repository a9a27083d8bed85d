"""Pictures, animations and sounds as documents."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Literal, Self

from oldbytes.core import (
    Difference,
    Document,
    Error,
    Format,
    Frame,
    Member,
    Node,
    NotFoundError,
    Picture,
    Problem,
    Source,
    UnsupportedError,
    cached,
    from_image,
    from_wav,
    located,
    operation,
    plural,
)
from oldbytes.layout import LayoutDocument

from .._manifest import KOE_VOICE
from .._media import Graphic, Library, g00, gan, nwa, pdt
from .._media.layouts import G00File, GanFile, NwaFile, PdtFile
from .._media.sounds import wav_of
from .._media.voices import Koe, Nwk, Ovk, Voice, VoiceArchive


class Decodable(LayoutDocument):
    """A document whose bytes must obey more than its layout can say."""

    @property
    def content(self) -> bytes:
        """Unlike `data` it is not kept, nor is what it decodes to: a game has gigabytes of these files."""
        return bytes(self.source)

    def decode_fully(self, data: bytes) -> object:
        raise NotImplementedError

    def check(self) -> Iterator[Problem]:
        self.decode_fully(self.content)
        yield from ()

    def is_sound(self, data: bytes) -> bool:
        with suppress(Error):
            self.decode_fully(data)
            return True
        return False

    def edited(self, before: Source) -> None:
        """An edit may not ruin a sound file. A damaged one takes any, since it may be the cure."""
        if not self.is_sound(self.content) and self.is_sound(bytes(before)):
            self.decode_fully(self.content)


class PictureDocument(Decodable):
    @staticmethod
    def decode(data: bytes) -> Graphic:
        raise NotImplementedError

    @staticmethod
    def encode(graphic: Graphic, former: bytes | None) -> bytes:
        raise NotImplementedError

    def decode_fully(self, data: bytes) -> Picture:
        return self.decode(data).picture

    def graphic(self) -> Graphic:
        with located(file=self.name):
            graphic = self.decode(self.content)
            return Graphic.of(graphic.picture, graphic.regions, is_stacked=graphic.is_stacked)

    def summary(self) -> Mapping[str, object]:
        graphic = self.graphic()
        facts = {"width": graphic.width, "height": graphic.height, "patterns": len(graphic.regions)}
        return {**facts, "stacked": graphic.is_stacked, "opaque": graphic.is_opaque}

    def picture(self) -> Picture:
        return self.graphic().picture

    def differences(self, newer: Self) -> Iterator[Difference]:
        """Of the pixels, since one stroke of paint changes all the packed bytes after it."""
        old, new = self.graphic(), newer.graphic()
        if old.is_like(new):
            yield Difference("", "", "changed", detail="the same picture, stored differently")
        if old.rgba.shape != new.rgba.shape:
            yield Difference(
                "", "", "changed", detail=f"{old.width}x{old.height} pixels became {new.width}x{new.height}"
            )
        elif old.picture != new.picture:
            ys, xs, _ = (old.rgba.view("u4") != new.rgba.view("u4")).nonzero()
            place = f"from x {xs.min()}, y {ys.min()} to x {xs.max()}, y {ys.max()}"
            yield Difference("", "", "changed", detail=f"{plural(len(xs), 'pixel')} repainted, {place}")
        pairs = () if old.is_whole and new.is_whole else zip_longest(old.regions, new.regions)
        for at, (before, after) in enumerate(pairs):
            if before != after:
                kind: Literal["changed", "added", "removed"]
                kind = "changed" if before and after else "added" if after else "removed"
                values = (each._asdict() if each else None for each in (before, after))
                yield Difference("", f"regions.items[{at}]", kind, next(values), next(values))

    @operation
    def replace_picture(self, image: bytes) -> None:
        """Take a picture file. The regions stay as they are."""
        if not self.is_sound(self.content):
            self.replace(self.encode(Graphic.of(from_image(image)), None))
        elif (picture := from_image(image, original=self.picture())) != self.picture():
            self.replace(self.encode(self.graphic().repainted(picture), self.content))


class G00Document(PictureDocument):
    record = G00File
    decode = staticmethod(g00.decode)
    encode = staticmethod(g00.encode)


class PdtDocument(PictureDocument):
    record = PdtFile
    decode = staticmethod(pdt.decode)
    encode = staticmethod(pdt.encode)


class GanDocument(Decodable):
    record = GanFile

    def decode_fully(self, data: bytes) -> gan.Gan:
        return gan.decode(data)

    @cached
    def gan(self) -> gan.Gan:
        return self.decode_fully(self.content)

    def summary(self) -> Mapping[str, object]:
        return {
            "picture": self.gan.picture,
            "sets": len(self.gan.sets),
            "frames": sum(map(len, self.gan.sets)),
        }

    def animations(self) -> Sequence[str]:
        return [f"Set {number}" for number in range(len(self.gan.sets))]

    def frames(self, animation: str) -> Sequence[Frame]:
        if animation not in (names := self.animations()):
            raise NotFoundError(f"it has no animation {animation!r}", file=self.name)
        graphic = Library.around(self).picture(self.gan.picture)
        if graphic is None:
            message = f"its picture {self.gan.picture} was not found; open the game's whole folder"
            raise NotFoundError(message, file=self.name)
        return [_shown(graphic, frame) for frame in self.gan.sets[names.index(animation)]]


def _shown(graphic: Graphic, frame: "gan.GanFrame") -> Frame:
    pixels, region = graphic.pattern(frame.pattern).copy(), graphic.region(frame.pattern)
    opacity = 0 if frame.pattern == -1 else min(max(frame.alpha, 0), 255)
    pixels[..., 3] = pixels[..., 3].astype(int) * opacity // 255
    picture = Picture(region.width, region.height, pixels.tobytes())
    return Frame(picture, frame.x - region.origin_x, frame.y - region.origin_y, max(frame.milliseconds, 0))


class NwaDocument(Decodable):
    record = NwaFile

    def decode_fully(self, data: bytes) -> object:
        return nwa.decode(data)

    def summary(self) -> Mapping[str, object]:
        header = nwa.read_header(self.source[: nwa.HEADER_BYTES])
        facts = {name: getattr(header, name) for name in ("channels", "bits", "rate", "level")}
        return {**facts, "seconds": round(header.samples / header.channels / header.rate, 2)}

    def sound(self) -> bytes:
        with located(file=self.name):
            return wav_of(nwa.decode(self.content))

    @operation
    def replace_sound(self, wav: bytes) -> None:
        """Take a WAV file. It is stored without loss."""
        sound = from_wav(wav)
        if not self.is_sound(self.content) or sound != nwa.decode(self.content):
            self.replace(nwa.encode(sound))


class VoicesDocument(Decodable):
    kind: type[VoiceArchive]
    _member_suffix = ""

    def decode_fully(self, data: bytes) -> VoiceArchive:
        return self.kind(Source.of(data))

    @cached
    def archive(self) -> VoiceArchive:
        return self.kind(self.source)

    def summary(self) -> Mapping[str, object]:
        return {"voices": len(self.archive.entries)}

    def members(self) -> Sequence[Member]:
        return [
            Member(f"{number:05d}{self._member_suffix}", f"voices[{at}]")
            for at, (number, _) in enumerate(self.archive.entries)
        ]

    def check(self) -> Iterator[Problem]:
        for member, (_, voice) in zip(self.members(), self.archive.entries, strict=True):
            try:
                self.archive.sound(voice).playable()
            except Error as error:
                yield Problem(error.code, "error", error.message, where=member.path)

    @operation
    def put_voice(self, number: int, file: bytes) -> None:
        """Add or replace a voice: an Ogg file in an OVK archive, and otherwise a WAV file."""
        voices = {**self.archive.by_number(), number: self.archive.adopt(file)}
        self.replace(self.archive.build(dict(sorted(voices.items()))))


class OvkDocument(VoicesDocument):
    kind, record, _member_suffix = Ovk, Ovk.record, ".ogg"


class NwkDocument(VoicesDocument):
    kind, record, _member_suffix = Nwk, Nwk.record, ".nwa"


class KoeDocument(VoicesDocument):
    kind, record = Koe, Koe.record

    def member_format(self, holder: Node) -> Format:
        return KOE_VOICE


class KoeVoiceDocument(Document):
    """Only its archive knows its length and its rate."""

    def _entry(self) -> tuple[KoeDocument, int, Voice]:
        assert self.holder is not None
        outer = self.holder.document
        assert isinstance(outer, KoeDocument)
        return outer, *outer.archive.entries[[each.path for each in outer.members()].index(self.holder.path)]

    def sound(self) -> bytes:
        outer, _, voice = self._entry()
        return outer.archive.export(voice)

    @operation
    def replace_sound(self, wav: bytes) -> None:
        """Take a WAV file of 16-bit mono, at the archive's rate."""
        outer, number, _ = self._entry()
        if from_wav(wav) != from_wav(self.sound()):
            outer.put_voice(number, wav)


class SiglusDocument(Document):
    def summary(self) -> Mapping[str, object]:
        raise UnsupportedError(g00.SIGLUS, file=self.name, code="siglus")

    def check(self) -> Iterator[Problem]:
        yield Problem("siglus", "warning", g00.SIGLUS)
