"""The journal: unsaved edits, written as they are made, to be offered back after a crash."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from oldbytes.core import (
    Error,
    Source,
    StorageError,
    Transaction,
    digest,
    storage_errors,
    try_lock,
)

from .state_files import PLACES, append_entries, stamp

FOLDER = "journals"


def lock_journal(journal: Path) -> ExitStack | None:
    """Held while a studio writes the journal. It dies with its process."""
    return try_lock(journal.with_suffix(".lock"))


def remove_journal(journal: Path) -> None:
    with storage_errors("remove it", journal):
        journal.unlink(missing_ok=True)
    with suppress(OSError):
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
            digests = {name: None if data is None else digest(data) for name, data in contents.items()}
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
        self._held: tuple[Path, ExitStack] | None = None
        self._written: list[Transaction] = []

    def write(self, unsaved: Sequence[Transaction]) -> None:
        path, kept = self._open(), shared_start(self._written, unsaved)
        entries: list[object] = [{"keep": kept}]
        for transaction in unsaved[kept:]:
            stamps = {name: stamp(self._root / name) for name in transaction.files}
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
            path = self._place(self._root, FOLDER) / name
            with storage_errors("write the journal", path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
                if (lock := lock_journal(path)) is None:
                    raise StorageError("the journal could not be locked", file=str(path))
                self._held = path, lock
                path.touch()
        return self._held[0]

    def release(self) -> None:
        if self._held:
            self._held[1].close()
            self._held, self._written = None, []

    def remove(self) -> None:
        if self._held:
            path = self._held[0]
            with storage_errors("remove it", path):
                path.unlink(missing_ok=True)
            self.release()
            remove_journal(path)


def shared_start(ours: Sequence[Transaction], theirs: Sequence[Transaction]) -> int:
    """How many transactions at the start are the same. Both lists change only at their ends, as a rule."""
    differing = (index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a is not b)
    return next(differing, min(len(ours), len(theirs)))
