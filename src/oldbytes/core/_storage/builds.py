"""Folders that are made from a source, and can be made again over themselves.

For each file a build compares three contents: what it has to write, what is there, and what it wrote last
time (failing that, the game's original). docs/stored-files.md has the table, and the record's format.
"""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from types import TracebackType
from typing import Self

from .._errors import ConflictError, FormatError, located, storage_errors
from .._problems import Problem
from .._reporting import warn
from .._text.json_text import convert_json, dump_json, load_json
from .._versions import versioned
from .._wording import abridged
from .file_names import STATE_FOLDER, check_relative, fold_name
from .safe_writes import FolderWriter, others_than, read_file, require_empty, require_plain
from .sources import FileSource, Source, Stamp, digest, stamp_of

_RECORD = "build.json"
_VERSION = 1
UNKNOWN_DIGEST = ""
"""For a file that the original had, with content that nobody noted."""


@dataclass(frozen=True, slots=True)
class _Written:
    sha256: str | None
    """None for a file of the original that it removed."""
    is_added: bool
    """It took the place of no file of the original, so it goes when it is no longer built."""
    stamp: Stamp | None = None
    """Spares reading the file to see that it is still as it was written."""
    inputs: str = ""


@dataclass(slots=True)
class _Record:
    version: int
    sources: dict[str, dict[str, _Written]]


class Build:
    """Writes what is made from ``source`` to ``folder``, all or none, when the ``with`` block ends.

    The next build from the same source writes only what changed, and clears what is no longer made. A file
    that was changed in the folder alone stays. One that changed on both sides stops the build, unless a
    name or pattern in ``overwrite`` matches it.

    A folder with other content needs ``force``. ``original`` has the `digest` of each file of the game
    that the source started from, so that the folder may be that game.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        source: str | os.PathLike[str],
        force: bool = False,
        overwrite: Collection[str] = (),
        original: Mapping[str, str] | None = None,
    ) -> None:
        self._shown = os.fspath(folder)
        self._folder = Path(os.path.realpath(folder))
        self._source = _name_of(source, self._folder)
        self._force = force
        self._overwrite = [fold_name(pattern) for pattern in overwrite]
        self._original = original
        self._now: dict[str, _Written] = {}
        self._removed: list[str] = []
        self._conflicts: list[str] = []
        self._kept: list[str] = []
        self.changed: list[str] = []
        """The files that it writes or removes."""

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._writer = cleanup.enter_context(FolderWriter(self._shown, replace=True))
            self._sources = self._read_record()
            if not self._force and self._source not in self._sources:
                require_empty(self._shown)
            self._before = self._sources.get(self._source, {})
            found = [self._is_original(name) for name in self._original or ()]
            self._is_the_game = 2 * sum(found) > len(found)
            self._cleanup = cleanup.pop_all()
        return self

    def _read_record(self) -> dict[str, dict[str, _Written]]:
        path = self._folder / STATE_FOLDER / _RECORD
        if not os.path.isfile(path):
            return {}
        try:
            with located(file=str(path)):
                return convert_json(versioned(load_json(read_file(path)), _VERSION), _Record).sources
        except FormatError as error:
            error.message += "; delete this record of the last build, and use --force"
            raise

    def _by_any_source(self, name: str) -> list[_Written]:
        return [files[name] for files in self._sources.values() if name in files]

    def _is_original(self, name: str) -> bool:
        is_added = any(written.is_added for written in self._by_any_source(name))
        return not is_added and os.path.exists(self._folder / name)

    def write(self, name: str, data: bytes | Source, *, inputs: str = "") -> None:
        """Add a file. ``inputs`` is any fingerprint of all that it was made from, for `reuse`."""
        if check_relative(name) in self._now:
            raise ConflictError("two files would get this name", file=name)
        before, original = self._before.get(name), (self._original or {}).get(name)
        ours, last, stamp = digest(data), before.sha256 if before else original, stamp_of(self._folder / name)
        is_added = original is None or not (self._is_the_game or self._is_original(name))
        written = self._now[name] = _Written(ours, is_added, None, inputs)
        if stamp is None:
            if self._is_the_game and ours == last == original and not self._is_forced(name):
                self._kept.append(name)
            else:
                self._put(name, data, stamp)
            return
        theirs = last if before and before.stamp == stamp and ours == last else self._digest(name)
        if theirs == ours:
            self._now[name] = replace(written, stamp=stamp)
        elif self._may_replace(name, theirs):
            self._put(name, data, stamp)
        else:
            (self._kept if ours == last else self._conflicts).append(name)

    def _put(self, name: str, data: bytes | Source, found: Stamp | None) -> None:
        self._expect(name, found)
        self._writer.write(name, data)
        self.changed.append(name)
        self._now[name] = replace(self._now[name], stamp=stamp_of(self._writer.place_of(name)))

    def reuse(self, name: str, inputs: str) -> Source | None:
        """The file as the last build wrote it, if that had the same ``inputs``. It then counts as written."""
        before, stamp = self._before.get(name), stamp_of(self._folder / check_relative(name))
        if not (before and inputs and before.inputs == inputs and stamp):
            return None
        if stamp != before.stamp and self._digest(name) != before.sha256:
            return None
        self._now[name] = replace(before, stamp=stamp)
        return FileSource(self._folder / name, is_limited=False)

    def remove(self, name: str) -> None:
        """Say that the source no longer has this file of the original."""
        self._removed.append(check_relative(name))

    def make_folder(self, name: str) -> None:
        """Add a folder that no file is written to."""
        if not self._is_the_game:
            self._writer.make_folder(name)

    def _digest(self, name: str) -> str | None:
        path = self._folder / name
        return digest(FileSource(path, is_limited=False)) if os.path.isfile(path) else None

    def _is_forced(self, name: str) -> bool:
        folded = fold_name(name)
        return any(folded == pattern or fnmatchcase(folded, pattern) for pattern in self._overwrite)

    def _may_replace(self, name: str, theirs: str | None) -> bool:
        """Whether the file in the folder holds nobody's work."""
        before = self._before.get(name)
        # In the game itself, what another source wrote is a mod that was installed.
        builds = [before] if self._is_the_game else self._by_any_source(name)
        if self._is_forced(name) or any(written and written.sha256 == theirs for written in builds):
            return True
        return before is None if self._original is None else theirs == self._original.get(name, False)

    def _expect(self, name: str, stamp: Stamp | None) -> None:
        if not self._is_forced(name):
            self._writer.expect(name, stamp)

    def files(self) -> Iterator[tuple[str, Source]]:
        """What the folder will hold of this build, once all its files have been given."""
        for name in self._now:
            if os.path.isfile(place := self._writer.place_of(name)):
                yield name, FileSource(place, is_limited=False)

    def gone(self) -> list[str]:
        """The files that it will remove, once all its files have been given."""
        added = (name for name, written in self._before.items() if written.is_added)
        names = (check_relative(name) for name in dict.fromkeys((*self._removed, *added)))
        return others_than(self._now, self._folder, (n for n in names if os.path.isfile(self._folder / n)))

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if kind is not None:
            self._cleanup.__exit__(kind, error, trace)
            return
        with self._cleanup, storage_errors("write there", self._shown):
            self._finish()
        if self._kept:
            message = f"changed there and not by this build, so left alone: {abridged(self._kept)}"
            warn(Problem("changed-in-target", "note", message, file=self._shown))

    def _finish(self) -> None:
        for name in self.gone():
            stamp = stamp_of(self._folder / name)
            if name in self._before and self._before[name].sha256 is None and not self._is_forced(name):
                self._kept.append(name)
            elif self._may_replace(name, self._digest(name)):
                self._expect(name, stamp)
                self._writer.delete(name)
                self.changed.append(name)
                if name in (self._original or ()):
                    self._now[name] = _Written(None, is_added=False)
            else:
                self._conflicts.append(name)
        if self._conflicts:
            raise self._conflict()
        replaced = {name: written for name, written in self._before.items() if not written.is_added}
        if self._sources.get(self._source) != (files := replaced | self._now):
            record = _Record(_VERSION, self._sources | {self._source: files})
            self._writer.write_state(_RECORD, dump_json(record, compact=True).encode())
            self._writer.write_state(".gitignore", b"*\n")

    def _conflict(self) -> ConflictError:
        first = self._conflicts[0]
        is_known = first in self._before or (self._original or {}).get(first) != UNKNOWN_DIGEST
        reason = (
            "changed both there and in what this is built from"
            if is_known
            else "different there, and nothing says which side changed"
        )
        return ConflictError(
            f"{reason}: {abridged(self._conflicts, 10)}. Nothing was written. Bring what you want to keep "
            f"into your work; then --overwrite {first} replaces the file, and keeps a backup",
            file=self._shown,
            code="changed-on-both-sides",
        )


def build_file(
    path: str | os.PathLike[str],
    data: bytes | Source,
    *,
    source: str | os.PathLike[str],
    overwrite: Collection[str] = (),
    original: Mapping[str, str] | None = None,
) -> bool:
    """A `Build` of one file. Returns whether it was written.

    A file that is neither an earlier build nor named in ``original`` is replaced, with a backup.
    """
    target = Path(os.path.realpath(path))
    require_plain(target)
    folded = fold_name(target.name)
    digests = [sha for name, sha in (original or {}).items() if fold_name(name) == folded]
    known = {target.name: digests[0]} if digests else None
    # Under another name it is a build apart, which must not clear the one beside it.
    source = source if known else os.path.join(source, target.name)
    with Build(target.parent, source=source, force=True, overwrite=overwrite, original=known) as build:
        build.write(target.name, data)
    return target.name in build.changed


def _name_of(source: str | os.PathLike[str], folder: Path) -> str:
    """Survives moving both folders together, and tells whoever is sent the build nothing of this machine."""
    path = os.path.realpath(source)
    if Path(path).drive == folder.drive:
        path = os.path.relpath(path, folder)
    return hashlib.sha256(os.fsencode(path.replace("\\", "/"))).hexdigest()[:16]
