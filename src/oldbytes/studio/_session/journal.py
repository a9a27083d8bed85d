"""The journal: unsaved edits, written as they are made, to be offered back after a crash."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from oldbytes.core import (
    Error,
    FormatError,
    Source,
    Transaction,
    check_relative,
    dump_json,
    file_source,
    located,
    storage_errors,
)

from .state_files import PLACES, append_entries, read_entries

_FOLDER = "journals"


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns]


def _digest(source: Source | None) -> str | None:
    if source is None:
        return None
    digest = hashlib.sha256()
    for chunk in source.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _lock(journal: Path) -> FileLock:
    """Held while a studio writes the journal. It dies with its process."""
    return FileLock(journal.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(journal: Path) -> None:
    with storage_errors("remove it", journal):
        journal.unlink(missing_ok=True)
    with suppress(OSError):
        journal.with_suffix(".lock").unlink(missing_ok=True)
        journal.parent.rmdir()
        journal.parent.parent.rmdir()


class Journal:
    """This studio's journal. Its file exists only while something is unsaved."""

    def __init__(self, root: Path) -> None:
        self._files = [_JournalFile(root, place) for place in PLACES]

    def update(self, unsaved: Sequence[Transaction]) -> None:
        """Make the journal hold exactly these edits, in the first folder that takes them."""
        holder = self._write(unsaved) if unsaved else None
        for file in self._files:
            if file is not holder:
                with suppress(Error):  # It is tried again at the next change.
                    file.remove()

    def _write(self, unsaved: Sequence[Transaction]) -> "_JournalFile":
        failures = []
        for file in self._files:
            try:
                file.write(unsaved)
                return file
            except Error as error:
                failures.append(error)
        raise failures[0]

    def expect_saved(self, contents: Mapping[str, Source | None]) -> None:
        """Note what the files are about to hold, so that edits which were saved are never offered again."""
        with suppress(Error):  # Saving matters more.
            digests = {name: _digest(source) for name, source in contents.items()}
            for file in self._files:
                file.note({"saving": digests})

    def close(self) -> None:
        """Leave what is written for the next studio to offer."""
        for file in self._files:
            file.release()


class _JournalFile:
    def __init__(self, root: Path, place: Callable[[Path, str], Path]) -> None:
        self._root = root
        self._place = place
        self._held: tuple[Path, FileLock] | None = None
        self._written: list[Transaction] = []

    def write(self, unsaved: Sequence[Transaction]) -> None:
        path, kept = self._open(), shared_start(self._written, unsaved)
        entries: list[object] = [{"keep": kept}]
        for transaction in unsaved[kept:]:
            stamps = {name: _stamp(self._root / name) for name in transaction.files}
            entries.append({"edit": transaction.to_json(), "files": stamps})
        self._written = self._written[:kept]
        append_entries(path, entries)
        self._written = list(unsaved)

    def note(self, entry: object) -> None:
        if self._held and self._written:
            append_entries(self._held[0], [entry])

    def _open(self) -> Path:
        if self._held is None or not self._held[0].exists():  # Somebody may have deleted the folder.
            self.release()
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.jsonl"
            path = self._place(self._root, _FOLDER) / name
            lock = _lock(path)
            with storage_errors("write the journal", path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
                lock.acquire()
                self._held = path, lock
                path.touch()
        return self._held[0]

    def release(self) -> None:
        if self._held:
            self._held[1].release()
            self._held, self._written = None, []

    def remove(self) -> None:
        if self._held:
            path = self._held[0]
            with storage_errors("remove it", path):
                path.unlink(missing_ok=True)
            self.release()
            _remove(path)


def shared_start(ours: Sequence[Transaction], theirs: Sequence[Transaction]) -> int:
    """How many transactions at the start are the same. Both lists change only at their ends, as a rule."""
    differing = (index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a is not b)
    return next(differing, min(len(ours), len(theirs)))


@dataclass(eq=False)
class Leftover:
    """The journal of a studio that ended with unsaved edits."""

    path: Path
    edits: list[Transaction] = field(default_factory=list)
    changed_since: set[str] = field(default_factory=set)
    """The files that are no longer as they were when the edits were made."""
    damage: Error | None = None
    is_saved: bool = False
    """The studio ended just after it had saved these edits."""

    def remove(self) -> None:
        _remove(self.path)

    def set_aside(self) -> Path:
        """Keep the file, under a name that is not offered again."""
        aside = self.path.with_suffix(".set-aside")
        with storage_errors("rename it", self.path):
            self.path.replace(aside)
        _remove(self.path)
        return aside


def leftovers(root: Path) -> list[Leftover]:
    """The journals that no running studio holds, oldest first. Those with nothing to offer are removed."""
    found = list(_unheld(root))
    for leftover in list(found):
        # A crash while edits pass from one journal to another leaves them in both.
        is_repeated = any(_is_within(leftover, other) for other in found if other is not leftover)
        if not leftover.damage and (leftover.is_saved or is_repeated or not leftover.edits):
            found.remove(leftover)
            with suppress(Error):
                leftover.remove()
    return found


def _is_within(part: Leftover, whole: Leftover) -> bool:
    if whole.damage or whole.is_saved or len(part.edits) > len(whole.edits):
        return False
    if whole.changed_since - part.changed_since:  # It may not fit the files, and `part` does.
        return False
    ours, theirs = (
        "".join(dump_json(edit.to_json(), compact=True) for edit in each.edits) for each in (part, whole)
    )
    return ours in theirs


def _unheld(root: Path) -> Iterator[Leftover]:
    paths: list[Path] = []
    for place in PLACES:
        with suppress(Error, OSError):
            paths += place(root, _FOLDER).glob("*.jsonl")
    for path in sorted(paths, key=lambda path: path.name):
        if path.is_symlink() or path.with_suffix(".lock").is_symlink():
            continue
        with suppress(Timeout, OSError):
            with _lock(path):
                leftover = _read(path, root)
            yield leftover


def _read(path: Path, root: Path) -> Leftover:
    leftover = Leftover(path)
    stamps: list[dict[str, object]] = []
    saving: dict[str, object] = {}
    try:
        with located(file=str(path)):
            for entry in read_entries(path):
                saving = {}
                match entry:
                    case {"saving": dict(saving)}:
                        pass
                    case {"keep": int(count)}:
                        del leftover.edits[count:], stamps[count:]
                    case {"edit": stored, "files": dict(files)}:
                        leftover.edits.append(Transaction.from_json(stored))
                        stamps.append(files)
                    case _:
                        raise FormatError("an entry is damaged")
    except Error as error:
        leftover.damage = error
    leftover.changed_since = {
        name for files in stamps for name, stamp in files.items() if _stamp(root / name) != stamp
    }
    leftover.is_saved = bool(saving) and all(_holds(root, *pair) for pair in saving.items())
    return leftover


def _holds(root: Path, name: str, digest: object) -> bool:
    try:
        check_relative(name)
        return digest == _digest(file_source(root / name) if _stamp(root / name) else None)
    except Error:
        return False
