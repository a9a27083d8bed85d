"""The journal: unsaved edits, written as they are made, to be offered back after a crash."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from oldbytes.core import Error, FormatError, Transaction, located
from oldbytes.core._internal import storage_errors

from ._state_files import append_entries, read_entries, state_path

_FOLDER = "journals"


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns]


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
        self._root = root
        self._file: tuple[Path, FileLock] | None = None
        self._written: list[Transaction] = []

    def update(self, unsaved: Sequence[Transaction]) -> None:
        """Make the journal hold exactly these edits."""
        if not unsaved:
            self.close()
            return
        kept = shared_start(self._written, unsaved)
        entries: list[object] = [{"keep": kept}]
        for transaction in unsaved[kept:]:
            stamps = {name: _stamp(self._root / name) for name in transaction.files}
            entries.append({"edit": transaction.to_json(), "files": stamps})
        self._written = self._written[:kept]
        append_entries(self._open(), entries)
        self._written = list(unsaved)

    def _open(self) -> Path:
        if self._file is None:
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.jsonl"
            path = state_path(self._root, _FOLDER, name)
            lock = _lock(path)
            with storage_errors("write the journal", path):
                path.parent.mkdir(parents=True, exist_ok=True)
                lock.acquire()
            self._file = path, lock
        return self._file[0]

    def close(self, *, keep: bool = False) -> None:
        if self._file:
            path, lock = self._file
            self._file, self._written = None, []
            lock.release()
            if not keep:
                _remove(path)


def shared_start(ours: Sequence[Transaction], theirs: Sequence[Transaction]) -> int:
    """How many transactions at the start are the same. Both lists change only at their ends, as a rule."""
    differing = (index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a is not b)
    return next(differing, min(len(ours), len(theirs)))


@dataclass
class Leftover:
    """The journal of a studio that ended with unsaved edits."""

    path: Path
    edits: list[Transaction] = field(default_factory=list)
    changed_since: set[str] = field(default_factory=set)
    """The files that are no longer as they were when the edits were made."""
    damage: Error | None = None

    def remove(self) -> None:
        _remove(self.path)

    def set_aside(self) -> Path:
        """Keep the file, under a name that is not offered again."""
        aside = self.path.with_suffix(".set-aside")
        with storage_errors("rename it", self.path):
            self.path.replace(aside)
        _remove(self.path)
        return aside


def leftovers(root: Path) -> Iterator[Leftover]:
    """The journals that no running studio holds, oldest first."""
    for path in sorted(state_path(root, _FOLDER).glob("*.jsonl")):
        if path.is_symlink() or path.with_suffix(".lock").is_symlink():
            continue
        with suppress(Timeout, OSError):
            with _lock(path):
                leftover = _read(path, root)
            yield leftover


def _read(path: Path, root: Path) -> Leftover:
    leftover = Leftover(path)
    stamps: list[dict[str, object]] = []
    try:
        with located(file=str(path)):
            for entry in read_entries(path):
                match entry:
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
    return leftover
