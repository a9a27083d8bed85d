"""A game's media by the names that its scripts use, which have no folder and no extension."""

import posixpath
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self, TypeVar, cast

from cachetools import LRUCache

from oldbytes.core import Document, Error, Source, Workspace, fold_name, located

from .._gameexe import Gameexe
from .._transforms import Transform
from . import g00, gan, pdt
from .gan import Gan
from .graphic import Graphic
from .sounds import Sound, open_sound
from .voices import ARCHIVES

T = TypeVar("T")

_KINDS = ("G00", "PDT", "GAN", "ANM", "HIK", "BGM", "WAV", "KOE", "DAT")
_VOICES_AN_ARCHIVE = 100_000
_KEPT_BYTES = 96 << 20
_LEAST_BYTES = 64 << 10


def decode_picture(data: bytes) -> Graphic:
    return pdt.decode(data) if data.startswith(b"PDT") else g00.decode(data)


class Library:
    """Each lookup gives None for a missing file, and raises an error that names a damaged one.

    What was used last stays decoded, until the file is edited.
    """

    def __init__(self, workspace: Workspace, folder: str, gameexe: Gameexe) -> None:
        """``folder`` is what the names of the game's files start with: nothing, or a folder and ``/``."""
        named = {each.key.partition(".")[2].upper(): each.strings for each in gameexe.under("FOLDNAME")}
        own = (Transform.NONE.decode(names[0]).replace("\\", "/") for names in named.values() if names)
        folders = [*filter(None, own), *(kind for kind in _KINDS if kind not in named)]
        spellings = (each for name in folders for each in (name, name.upper(), name.lower(), name.title()))
        self._workspace = workspace
        self._folders = [folder + name for name in dict.fromkeys(spellings)]
        self._listed: tuple[int, dict[str, str]] = -1, {}
        self._kept = LRUCache[str, tuple[Source, object]](_KEPT_BYTES, lambda kept: _weight(kept[1]))

    @classmethod
    def around(cls, document: Document) -> Self:
        """That of the game whose media folders hold ``document``."""
        workspace, game = document.workspace, posixpath.dirname(posixpath.dirname(document.file))
        settings = workspace.find(posixpath.join(game, "Gameexe.ini"))
        gameexe = Gameexe(bytes(workspace.source(settings)) if settings else b"")
        return cls(workspace, game and f"{game}/", gameexe)

    def find(self, name: str, *extensions: str) -> str | None:
        """The file's name in the workspace. Any of the game's folders will do, as in rlvm."""
        if self._listed[0] != self._workspace.revision:
            files: dict[str, str] = {}
            for folder in self._folders:
                with suppress(Error):
                    for file in self._workspace.under(folder):
                        files.setdefault(fold_name(file.rpartition("/")[2]), file)
            self._listed = self._workspace.revision, files
        found = (self._listed[1].get(fold_name(f"{name}.{extension}")) for extension in extensions)
        return next(filter(None, found), None)

    def document(self, name: str, *extensions: str) -> Document | None:
        file = self.find(name, *extensions)
        return self._workspace.document(file) if file else None

    def picture(self, name: str) -> Graphic | None:
        def decode(source: Source) -> Graphic:
            graphic = decode_picture(bytes(source))
            return replace(graphic, load=_naming(graphic.load, file))

        file = self.find(name, "g00", "pdt")
        return self._load(file, decode)

    def animation(self, name: str) -> Gan | None:
        return self._load(self.find(name, "gan"), lambda source: gan.decode(bytes(source)))

    def sound(self, name: str) -> Sound | None:
        """Music or an effect, by the name of its file."""
        file = self.find(name, "wav", "ogg", "nwa", "mp3")
        sound = self._load(file, open_sound)
        return sound and replace(sound, playable=_naming(sound.playable, file))

    def voice(self, number: int) -> Sound | None:
        group, member = divmod(number, _VOICES_AN_ARCHIVE)
        file = self.find(f"z{group:04d}", *ARCHIVES)
        archive = self._load(file, ARCHIVES[file[-3:].lower()]) if file else None
        if archive and (voice := next((v for n, v in archive.entries if n == member), None)):
            with located(file=file, where=f"voice {member}"):
                sound = archive.sound(voice)
            return replace(sound, playable=_naming(sound.playable, file))
        return self.sound(f"z{group:04d}{member:05d}")

    def _load(self, file: str | None, decode: Callable[[Source], T]) -> T | None:
        if file is None:
            return None
        source = self._workspace.source(file)
        if file not in self._kept or self._kept[file][0] is not source:
            with located(file=file):
                self._kept[file] = source, decode(source)
        return cast("T", self._kept[file][1])


def _weight(value: object) -> int:
    """In bytes. A picture that is larger than the whole cache is kept too, alone."""
    pixels = value.width * value.height if isinstance(value, Graphic) else 0
    return min(_LEAST_BYTES + 4 * pixels, _KEPT_BYTES)


def _naming(decode: Callable[[], T], file: str | None) -> Callable[[], T]:
    """Damage may show only when the pixels or the samples are decoded."""

    def named() -> T:
        with located(file=file):
            return decode()

    return named
