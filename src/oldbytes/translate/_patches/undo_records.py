"""What a game remembers of the patches that were applied to it, in its folder ``.oldbytes``.

- ``undo/N.patch`` is the way back from one patch, and is a patch itself. It may also hold the applied patch
  as the member ``applied.patch``, with that file's name as ``applied_as`` in the manifest.
- ``patches.json`` has ``version`` (1); ``applied``, the numbers N of the patches in force, oldest first; and
  ``added``, the files that patches have ever added. Without this file, the patches in force are the records
  that have no ``applied.patch``.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from oldbytes.core import (
    Error,
    FolderWriter,
    Source,
    convert_json,
    dump_json,
    fold_name,
    load_json,
    located,
    read_file,
    versioned,
    write_file,
)
from oldbytes.core._storage.file_names import STATE_FOLDER

from .patch_file import About, Change, Patch, read_patch
from .states import State

_ORDER = "patches.json"
_VERSION = 1


@dataclass(frozen=True)
class Record:
    """The way back is made on the player's machine, so that a patch need not hold what it replaces."""

    undo: Patch
    number: int | None = None
    """None until it is stored."""

    @classmethod
    def of(cls, before: State, after: State, like: Patch) -> Self:
        """``like`` gives what is remembered of the patch itself."""
        from .deltas import make_delta

        changes = [
            Change(
                c.name,
                c.new,
                c.old,
                executable=not c.new and Source.of(before.source(c.name) or b"").is_executable,
            )
            for c in before.changes_to(after)
        ]
        deltas = {c.name: make_delta(after.data(c.name), before.data(c.name)) for c in changes if c.new}
        return cls(replace(like, is_folder=True, changes=changes, unchanged={}, deltas=deltas))

    @property
    def about(self) -> About:
        return self.undo.about

    @cached_property
    def patch(self) -> Patch | None:
        """As it was applied. The first release did not keep it."""
        return Patch.from_bytes(self.undo.applied) if self.undo.applied else None

    @cached_property
    def files(self) -> frozenset[str]:
        """Folded."""
        return self.undo.files | (self.patch.files if self.patch else frozenset())


@dataclass(frozen=True)
class _Order:
    version: int
    applied: list[int]
    added: list[str] = field(default_factory=list)
    """Every file that a patch has brought, folded. Its backup is no sign that the game came with it."""


def _numbers(root: Path) -> list[int]:
    stems = (path.stem for path in (root / STATE_FOLDER / "undo").glob("*.patch"))
    return sorted(int(stem) for stem in stems if stem.isdecimal())


def _path(root: Path, number: int) -> Path:
    return root / STATE_FOLDER / "undo" / f"{number}.patch"


def _read_order(root: Path) -> _Order | None:
    path = root / STATE_FOLDER / _ORDER
    with located(file=str(path)):
        return (
            convert_json(versioned(load_json(read_file(path)), _VERSION), _Order) if path.exists() else None
        )


def read_records(root: Path) -> list[Record]:
    """Oldest first."""
    order = _read_order(root)
    records = [
        Record(read_patch(_path(root, number)), number)
        for number in (order.applied if order else _numbers(root))
    ]
    # With no order, one that holds its patch is from a first change that was cut off.
    return [record for record in records if order or not record.undo.applied]


def added_by_patches(root: Path, records: Sequence[Record]) -> set[str]:
    """The folded names of the files that these patches added, or any that were taken back."""
    order = _read_order(root)
    added = (change.name for record in records for change in record.undo.changes if not change.new)
    return {*map(fold_name, added), *(order.added if order else ())}


@contextmanager
def changing(root: Path) -> Iterator[FolderWriter]:
    """A writer for the game. Afterwards the records that are not in use are removed."""
    try:
        with FolderWriter(root, replace=True) as folder:
            yield folder
    finally:
        # An interrupted change may still be completed, and then needs its records.
        if _numbers(root) and not (root / STATE_FOLDER / "pending" / "plan.json").exists():
            with suppress(OSError, Error), FolderWriter(root, replace=True):
                for number in {*_numbers(root)} - {record.number for record in read_records(root)}:
                    _path(root, number).unlink()
                _path(root, 0).parent.rmdir()


def store_records(root: Path, records: Sequence[Record], folder: FolderWriter) -> None:
    """They count from the moment when ``folder``'s files do."""
    numbers, last = [], max(_numbers(root), default=0)
    for record in records:
        if record.number is None:
            last += 1
            write_file(_path(root, last), record.undo.to_bytes(), backup=False)
        numbers.append(last if record.number is None else record.number)
    folder.write_state(
        _ORDER, dump_json(_Order(_VERSION, numbers, sorted(added_by_patches(root, records)))).encode()
    )
