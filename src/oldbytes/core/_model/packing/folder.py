"""An unpacked folder, as a packer reads it."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from pathlib import Path

from ..._errors import ConflictError, NotFoundError, located
from ..._problems import Problem
from ..._reporting import listening, warn
from ..._storage.builds import Build
from ..._storage.file_names import fold_name, walk_folder
from ..._storage.sources import FileSource, Source, digest
from ..._text.json_text import load_json
from ..._text.text_files import decode_text, unix_lines
from .manifest import MANIFEST
from .strays import conflict_in, is_litter

_SECOND_NS = 10**9
_TICK_NS = 20 * 10**6


class UnpackedFolder:
    """The editable files, for a packer to read. Names match in any letter case."""

    def __init__(
        self,
        path: Path,
        *,
        rebuild: bool,
        options: Mapping[str, object],
        build: Build | None = None,
        with_markers: Collection[str | None] = (),
        notes_original: bool = True,
    ) -> None:
        self.rebuild = rebuild
        """Encode every payload afresh, ignoring cached encodings."""
        self.notes_original = notes_original
        """False if the first release unpacked it, which noted less about how the game came."""
        self.options = options
        self.path = path
        self.names = [name for name in walk_folder(path) if not name.endswith("/")]
        self.fingerprints: dict[str, str] = {}
        self.reused: set[str] = set()
        self._build = build
        self._with_markers = with_markers
        self._unread = dict.fromkeys(name for name in self.names if name != MANIFEST and not is_litter(name))
        self._spellings: dict[str, list[str]] = {}
        self._folders: dict[str, dict[str, None]] = {}
        self._inputs: dict[str, tuple[list[str], str]] = {}
        self._real_folder = cache(os.path.realpath)
        for name in self.names:
            self._spellings.setdefault(fold_name(name), []).append(name)
        for entry in self._unread:
            self._list(entry)

    def _list(self, entry: str) -> None:
        folder = entry.rpartition("/")[0]
        entries = self._folders.setdefault(fold_name(folder), {})
        if folder and not entries:
            self._list(folder)
        entries[entry] = None

    def find(self, name: str) -> str | None:
        """The file's real name, if it is there."""
        spellings = self._spellings.get(fold_name(name), [])
        if len(spellings) > 1 and name not in spellings:
            raise NotFoundError(f"it could be {' or '.join(spellings)}; remove one", file=name)
        return name if name in spellings else next(iter(spellings), None)

    def entries(self, folder: str) -> list[str]:
        """The full names of the files and folders directly in ``folder``, without hidden ones."""
        return list(self._folders.get(fold_name(folder), ()))

    def unread(self) -> list[str]:
        """The files that nothing has read yet. Copied files were read first, so new ones are among these."""
        return list(self._unread)

    def source(self, name: str, *, is_limited: bool = True) -> Source:
        """A file's content. A file that no packer reads is copied into the game."""
        real = self.find(name)
        if real is None:
            raise NotFoundError("it is missing from the unpacked folder", file=name)
        self._unread.pop(real, None)
        path = self.path / real
        place = os.path.realpath(path) if path.is_symlink() else self._real_folder(path.parent)
        if not Path(place).is_relative_to(self.path):
            raise ConflictError("it is a link out of the folder; put the file itself there", file=name)
        with located(file=name):
            source = FileSource(path, is_limited=is_limited)
        if real not in self._with_markers and (conflict := conflict_in(real, source)):
            raise conflict
        return source

    def read(self, name: str) -> bytes:
        return bytes(self.source(name))

    def read_text(self, name: str) -> str:
        """Text however an editor saved it, with ``\\n`` for line ends."""
        with located(file=name):
            return unix_lines(decode_text(self.read(name)))

    def read_json(self, name: str) -> object:
        with located(file=name):
            return load_json(self.read(name))

    def cached(
        self, name: str, make: Callable[[], bytes | Source], *inputs: str, extra: bytes = b""
    ) -> bytes | Source:
        """The game's file ``name``: from ``make``, or as the last build had it if nothing changed since.

        It may depend only on the options, on ``extra``, and on the files and folders named in ``inputs``.
        """
        if self._build is None:
            return make()
        files, marks = zip(*map(self._input, inputs), strict=True)
        fingerprint = digest(repr((_release(), self.rebuild, self.options, marks)).encode() + extra)
        earlier = None if self.rebuild else self._build.reuse(name, fingerprint)
        if earlier is not None:
            self.reused.add(name)
            for file in (file for group in files for file in group):
                self._unread.pop(file, None)
            return earlier
        heard: list[Problem] = []
        with listening(heard.append):
            data = make()
        for problem in heard:
            warn(problem)
        # What there is to say about the inputs must be said by the next build too.
        if not heard and all(self._unread.keys().isdisjoint(group) for group in files):
            self.fingerprints[name] = fingerprint
        return data

    def _input(self, name: str) -> tuple[list[str], str]:
        """The files at or below ``name``, and a mark that changes whenever one of them does."""
        if name not in self._inputs:
            files = list(self._below(name))
            self._inputs[name] = files, digest(repr([(file, self._mark(file)) for file in files]).encode())
        return self._inputs[name]

    def _below(self, name: str) -> Iterator[str]:
        if real := self.find(name):
            yield real
        for entry in self.entries(name) if real is None else ():
            yield from (entry,) if entry in self._unread else self._below(entry)

    def _mark(self, file: str) -> object:
        status = os.stat(os.path.join(self.path, file))
        # A second write within the same tick of the file system's clock would not show. FAT's is 2 seconds.
        tick = _TICK_NS if status.st_mtime_ns % _SECOND_NS else 2 * _SECOND_NS
        if abs(time.time_ns() - status.st_mtime_ns) < tick:
            return digest(FileSource(self.path / file, is_limited=False))
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def _release() -> str:
    from importlib.metadata import version

    return version("oldbytes")
