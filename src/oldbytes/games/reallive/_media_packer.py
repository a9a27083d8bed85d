"""Pictures, animations and sounds to the files that people edit, and back.

No encoder gives the bytes that the game's own tools gave. So the game's file is kept in ``packed/``, and is
written again for as long as it holds what the editable files do.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    InvalidValueError,
    Source,
    UnpackedFolder,
    Unpacker,
    UnsupportedError,
    convert_json,
    fold_name,
    from_image,
    from_wav,
    located,
    to_png,
    track,
    versioned,
)

from ._documents.media import (
    G00Document,
    GanDocument,
    NwaDocument,
    PdtDocument,
    PictureDocument,
    VoicesDocument,
)
from ._media import Graphic, Region, gan, nwa
from ._media.layouts import GanFile
from ._media.voices import ARCHIVES, Voice, VoiceArchive

_VERSION = 1
_SUFFIXES = {"g00": ".png", "pdt": ".png", "gan": ".json", "nwa": ".wav"}
_NEW_FILE = re.compile(
    r"(.*\.(g00|pdt))\.png|(.*\.(gan))\.json|(.*\.(nwa))\.wav|(.*\.(ovk|nwk|koe))/[^/]+", re.I
)


@dataclass
class _StoredRegion:
    x: int
    y: int
    width: int
    height: int
    origin_x: int = 0
    origin_y: int = 0


@dataclass
class _Regions:
    regions: list[_StoredRegion]
    stacked: bool = False


@dataclass
class _Animation:
    picture: str
    sets: list[list[dict[str, int]]]


@dataclass
class _Work:
    """One of the game's files, as it lies in the unpacked folder."""

    name: str
    kind: str
    folder: UnpackedFolder

    @property
    def companions(self) -> list[str]:
        """The files that go with the editable one, if they are there."""
        return [_packed_name(self.name), *([f"{self.name}.json"] if self.kind == "g00" else [])]

    @cached_property
    def former(self) -> bytes | None:
        name = self.folder.find(_packed_name(self.name))
        return self.folder.read(name) if name else None

    @property
    def editable(self) -> str:
        return self.name + _SUFFIXES.get(self.kind, "")

    def unless_same(self, is_same: bool, encode: Callable[[], bytes]) -> bytes:
        return self.former if self.former and is_same and not self.folder.rebuild else encode()


def _packed_name(name: str) -> str:
    folder, own = posixpath.split(name)
    return posixpath.join(folder, "packed", f"{own}.bin")


class MediaPacker:
    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        for document in track(documents, "Decoding"):
            with out.decoding(document) as name:
                files = dict(_editable(document))
                for suffix in files:
                    if document.workspace.is_folder and document.workspace.find(document.file + suffix):
                        raise UnsupportedError(f"it would become {name}{suffix}, and there is such a file")
                for suffix, content in files.items():
                    if isinstance(content, bytes):
                        out.write(name + suffix, content)
                    else:
                        out.write_json(name + suffix, {"version": _VERSION, **content})
                if not _is_derivable(document):
                    out.write(_packed_name(name), document.source)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterator[tuple[str, bytes | Source]]:
        kinds = {name: format.partition("/")[2] for name, format in files.items()}
        for name, kind in (kinds | _new_files(folder, kinds)).items():
            if kind not in _BUILDERS:
                raise UnsupportedError(f"this oldbytes cannot pack the format {files[name]}", file=name)
            work = _Work(name, kind, folder)
            if folder.find(work.editable) or folder.entries(work.editable):
                with located(file=work.editable):
                    data = folder.cached(
                        name, partial(_BUILDERS[kind], work), work.editable, *work.companions
                    )
                yield name, data
            else:
                _note_deleted(work)


def _editable(document: Document) -> Iterator[tuple[str, bytes | Mapping[str, object]]]:
    """What follows the document's name in each file's, and the content."""
    if isinstance(document, PictureDocument):
        graphic = document.graphic()
        yield ".png", to_png(graphic.picture)
        if not graphic.is_whole:
            yield ".json", {"stacked": graphic.is_stacked, "regions": [r._asdict() for r in graphic.regions]}
    elif isinstance(document, GanDocument):
        yield ".json", vars(_animation(document.content))
    elif isinstance(document, NwaDocument):
        yield ".wav", document.sound()
    elif isinstance(document, VoicesDocument):
        archive = document.archive
        if not archive.entries:
            raise UnsupportedError("it holds no voices")
        for number, voice in archive.by_number().items():
            yield f"/{number:05d}{archive.suffix}", archive.export(voice)


def _is_derivable(document: Document) -> bool:
    with suppress(Error):
        if isinstance(document, GanDocument):
            return gan.encode(**vars(_animation(document.content))) == document.content
        if isinstance(document, NwaDocument):
            data = document.content
            return nwa.read_header(data).level < 0 and nwa.encode(nwa.decode(data)) == data
        if isinstance(document, VoicesDocument):
            old, new = document.archive, document.kind()
            voices = {number: new.adopt(old.export(voice)) for number, voice in old.by_number().items()}
            return new.build(dict(sorted(voices.items()))) == document.content
    return False


def _new_files(folder: UnpackedFolder, known: Mapping[str, str]) -> dict[str, str]:
    """The kind of each file that was added since unpacking, as its name tells it."""
    taken = {fold_name(name) for name in known}
    matches = filter(None, map(_NEW_FILE.fullmatch, folder.unread()))
    pairs = (tuple(filter(None, match.groups())) for match in matches)
    return {
        name: kind.lower() for name, kind in pairs if fold_name(name) not in taken and not folder.find(name)
    }


def _note_deleted(work: _Work) -> None:
    """A file that was saved in another format must not pass for a deleted one."""
    for name in filter(work.folder.find, work.companions):
        work.folder.source(name)  # What was not read would be copied into the game.
    for other in work.folder.unread():
        if fold_name(other).startswith(fold_name(work.name) + "."):
            raise UnsupportedError(f"pack does not read this file; save it as {work.editable}", file=other)


def _picture(work: _Work) -> bytes:
    codec = G00Document if work.kind == "g00" else PdtDocument
    with located(file=_packed_name(work.name)):
        old = codec.decode(work.former) if work.former else None
        original = old.picture if old else None
    picture = from_image(work.folder.read(work.editable), original=original)
    graphic = Graphic.of(picture)
    if work.kind == "g00" and work.folder.find(name := f"{work.name}.json"):
        with located(file=name):
            stored = convert_json(versioned(work.folder.read_json(name), _VERSION), _Regions)
        regions = [Region(**vars(each)) for each in stored.regions]
        graphic = Graphic.of(picture, regions, is_stacked=stored.stacked)
    elif old and not old.is_whole:
        graphic = old.repainted(picture)
    return work.unless_same(bool(old and old.is_like(graphic)), lambda: codec.encode(graphic, work.former))


def _animation(data: bytes) -> _Animation:
    file = GanFile.parse(data)
    return _Animation(file.picture, [list(map(gan.stated, each.frames)) for each in file.sets])


def _gan(work: _Work) -> bytes:
    new = convert_json(versioned(work.folder.read_json(work.editable), _VERSION), _Animation)
    return work.unless_same(
        bool(work.former and _animation(work.former) == new), lambda: gan.encode(**vars(new))
    )


def _nwa(work: _Work) -> bytes:
    sound = from_wav(work.folder.read(work.editable))
    with located(file=_packed_name(work.name)):
        is_same = bool(work.former and nwa.decode(work.former) == sound)
    return work.unless_same(is_same, lambda: nwa.encode(sound))


def _voices(work: _Work) -> bytes:
    with located(file=_packed_name(work.name)):
        archive = ARCHIVES[work.kind](Source.of(work.former) if work.former else None)
    old, voices = archive.by_number(), dict[int, Voice]()
    for number, name in sorted(_voice_files(work, archive).items()):
        with located(file=name):
            file = work.folder.read(name)
            is_same = number in old and archive.holds(old[number], file)
            voices[number] = old[number] if is_same else archive.adopt(file)
    return work.unless_same(voices == old, lambda: archive.build(voices))


def _voice_files(work: _Work, archive: VoiceArchive) -> dict[int, str]:
    files: dict[int, str] = {}
    for name in work.folder.entries(work.name):
        stem, suffix = posixpath.splitext(posixpath.basename(name))
        if not re.fullmatch("[0-9]{1,10}", stem):
            if suffix.lower() == archive.suffix:
                raise FormatError(f"a voice's file is named by its number, as in 00012{suffix}", file=name)
        elif suffix.lower() != archive.suffix:
            if not work.folder.find(name.removesuffix(suffix) + archive.suffix):
                raise UnsupportedError(
                    f"this archive holds {archive.suffix} files; save it as one", file=name
                )
        elif (other := files.setdefault(int(stem), name)) != name:
            raise InvalidValueError(f"{other} is voice {int(stem)} too; remove one", file=name)
    return files


_BUILDERS: Mapping[str, Callable[[_Work], bytes]] = {
    "g00": _picture,
    "pdt": _picture,
    "gan": _gan,
    "nwa": _nwa,
    **dict.fromkeys(ARCHIVES, _voices),
}
