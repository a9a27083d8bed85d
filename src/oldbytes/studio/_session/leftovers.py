"""The journals of studios that ended with unsaved edits, wherever in the game those were opened."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from oldbytes.core import (
    Error,
    FormatError,
    Transaction,
    check_relative,
    digest,
    dump_json,
    file_source,
    located,
    storage_errors,
)

from .journal import FOLDER, lock_journal, remove_journal
from .state_files import PLACES, append_entries, read_entries, stamp


@dataclass(frozen=True, slots=True)
class _Entry:
    edit: Transaction
    stamps: dict[str, object]


@dataclass(eq=False)
class Leftover:
    """The part of a journal that concerns what is open now. The rest stays in it, for when that is opened."""

    path: Path
    home: Path
    """The folder that the journal's names start from."""
    taken: set[str] = field(default_factory=set)
    """The files of this part, by the journal's names for them."""
    edits: list[Transaction] = field(default_factory=list)
    """By the open workspace's names."""
    changed_since: set[str] = field(default_factory=set)
    """The files that are no longer as they were when the edits were made."""
    damage: Error | None = None
    is_out_of_reach: bool = False
    """Some edits to the open files also change files that can only be opened from `home`."""

    @property
    def files(self) -> list[str]:
        return sorted({name for edit in self.edits for name in edit.files})

    def is_still_there(self) -> bool:
        """Another studio may have been offered it too."""
        try:
            return any(self.taken.intersection(entry.edit.files) for entry in _read(self.path, self.home))
        except Error:
            return self.path.exists()

    def remove(self) -> None:
        entries = [] if self.damage or not self.path.exists() else _read(self.path, self.home)
        if rest := [entry for entry in entries if self.taken.isdisjoint(entry.edit.files)]:
            shorter = self.path.with_suffix(f".{os.urandom(4).hex()}")
            append_entries(shorter, [{"edit": entry.edit.to_json(), "files": entry.stamps} for entry in rest])
            with storage_errors("write it", self.path):
                shorter.replace(self.path)
        else:
            remove_journal(self.path)

    def set_aside(self) -> Path:
        """Keep the file, under a name that is not offered again."""
        aside = self.path.with_suffix(".set-aside")
        if not aside.exists():  # One that is there has these edits too.
            with storage_errors("copy it", self.path):
                shutil.copyfile(self.path, aside)
        self.remove()
        return aside


def leftovers(root: Path, opened: Path, folders: Iterable[Path]) -> list[Leftover]:
    """Those that no running studio holds, oldest first. Those with nothing to offer are removed.

    A journal lies in the root of its own workspace, which may be around ``root`` or one of ``folders``.
    """
    homes = dict.fromkeys([root, opened, *folders, *opened.parents])
    journals = sorted(
        ((path, home) for home in homes for path in _journals(home)), key=lambda pair: pair[0].name
    )
    found = []
    for path, home in journals:
        with suppress(OSError, Error):
            if (lock := lock_journal(path)) is None:
                continue
            with lock:
                leftover = _part_for(path, home, root, opened)
            if leftover is None:
                remove_journal(path)
            elif (
                leftover.edits or leftover.is_out_of_reach or (leftover.damage and home.is_relative_to(root))
            ):
                found.append(leftover)
    for leftover in list(found):
        # A crash while edits pass from one journal to another leaves them in both.
        if leftover.edits and any(_is_within(leftover, other) for other in found if other is not leftover):
            found.remove(leftover)
            with suppress(Error):
                leftover.remove()
    return found


def linked_files(names: Iterable[str], edits: Sequence[Transaction]) -> set[str]:
    """These files, and all that an edit changes in step with one of them."""
    linked, groups = set(names), {frozenset(edit.files) for edit in edits}
    while more := {name for group in groups if linked & group for name in group} - linked:
        linked |= more
    return linked


def _journals(home: Path) -> Iterator[Path]:
    for place in PLACES:
        with suppress(Error, OSError):
            for path in place(home, FOLDER).glob("*.jsonl"):
                if not (path.is_symlink() or path.with_suffix(".lock").is_symlink()):
                    yield path


def _part_for(path: Path, home: Path, root: Path, opened: Path) -> Leftover | None:
    """None if the journal is spent."""
    leftover = Leftover(path, home)
    try:
        entries = _read(path, home)
    except Error as error:
        return replace(leftover, damage=error)
    edits = [entry.edit for entry in entries]
    names = {name for edit in edits for name in edit.files}
    beyond = linked_files((name for name in names if not (home / name).is_relative_to(root)), edits)
    wanted = linked_files((name for name in names if (home / name).is_relative_to(opened)), edits)
    leftover.taken, leftover.is_out_of_reach = wanted - beyond, bool(wanted & beyond)
    renamed = {name: (home / name).relative_to(root).as_posix() for name in leftover.taken}
    for entry in entries:
        if leftover.taken.intersection(entry.edit.files):
            entry.edit.changes = [replace(change, file=renamed[change.file]) for change in entry.edit.changes]
            leftover.edits.append(entry.edit)
            leftover.changed_since |= {
                renamed[name]
                for name in renamed.keys() & entry.stamps
                if stamp(home / name) != entry.stamps[name]
            }
    return leftover if entries else None


def _is_within(part: Leftover, whole: Leftover) -> bool:
    if len(part.edits) > len(whole.edits):
        return False
    if whole.changed_since - part.changed_since:  # It may not fit the files, and `part` does.
        return False
    ours, theirs = (
        "".join(dump_json(edit.to_json(), compact=True) for edit in each.edits) for each in (part, whole)
    )
    return ours in theirs


def _read(path: Path, home: Path) -> list[_Entry]:
    """The edits that it holds. None are left if its studio ended just after it had saved them."""
    entries: list[_Entry] = []
    saving: dict[str, object] = {}
    with located(file=str(path)):
        for line in read_entries(path):
            saving = {}
            match line:
                case {"saving": dict(saving)}:
                    pass
                case {"keep": int(count)}:
                    del entries[count:]
                case {"edit": stored, "files": dict(stamps)}:
                    entries.append(_Entry(Transaction.from_json(stored), stamps))
                    for name in entries[-1].edit.files:
                        check_relative(name)
                case _:
                    raise FormatError("an entry is damaged")
    return [] if saving and all(_holds(home, *pair) for pair in saving.items()) else entries


def _holds(home: Path, name: str, expected: object) -> bool:
    try:
        check_relative(name)
        return expected == (digest(file_source(home / name)) if stamp(home / name) else None)
    except Error:
        return False
