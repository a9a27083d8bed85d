"""Writing files so that a kill or a full disk never leaves a mixture of old and new.

New content is staged, verified and synced first. A new folder then appears by one rename. A change to
an existing folder is decided by the rename of ``plan.json``: before it the change is dropped, after it
the next open completes it. docs/stored-files.md describes both.
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Self

from ._errors import ConflictError, FormatError, StorageError, located, storage_errors
from ._names import STATE_FOLDER, check_relative, is_skipped, walk_folder
from ._sources import FileSource, Source

_FEW_FILES = 32


def file_source(path: str | os.PathLike[str]) -> Source:
    """A file's bytes, unread as yet and within the size limit, or an error that names it."""
    with located(file=os.fspath(path)):
        return FileSource(Path(path))


def read_file(path: str | os.PathLike[str]) -> bytes:
    """The whole of `file_source`."""
    return bytes(file_source(path))


def write_file(path: str | os.PathLike[str], data: bytes | Source, *, backup: bool = True) -> None:
    """Write one file whole or not at all. What it replaces is kept, unless ``backup`` is off."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise ConflictError("it exists and is not a plain file; choose another name", file=str(path))
    if backup and target.exists():
        with FolderWriter(target.parent, replace=True) as folder:
            folder.write(target.name, data)
        return
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}{STATE_FOLDER}")
    try:
        with storage_errors("write it", path):
            target.parent.mkdir(parents=True, exist_ok=True)
            _write_verified(temporary, Source.of(data))
            _sync_file(temporary)
            _move_over(temporary, target)
            _sync_folder(target.parent)
    finally:
        with suppress(OSError):
            temporary.unlink()


class FolderWriter:
    """Writes many files, which all appear when the ``with`` block ends, or none does.

    A folder that has content is refused unless ``replace`` is set. Then files that change are backed
    up, and with ``prune`` the files that were not written are moved to the backup too.
    """

    def __init__(self, folder: str | os.PathLike[str], *, replace: bool = False, prune: bool = False) -> None:
        self._shown = os.fspath(folder)
        self._folder = Path(os.path.realpath(folder))
        self._replace = replace
        self._prune = prune
        self._is_new = not self._folder.exists()
        beside = self._folder.with_name(f".{self._folder.name[:100]}{STATE_FOLDER}") if self._is_new else None
        self._state = beside or self._folder / STATE_FOLDER
        self._stage = self._state / "pending" / "files"
        self._names: set[str] = set()
        self._made: set[Path] = set()
        self._staged: list[str] = []
        self._deleted: list[str] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with storage_errors("write there", self._shown), ExitStack() as cleanup:
            if not self._is_new:
                self._check_replaceable()
            cleanup.enter_context(_locked(self._state))
            _finish(self._state)
            cleanup.callback(_drop_undecided, self._state)
            self._stage.mkdir(parents=True)
            self._cleanup = cleanup.pop_all()
        return self

    def _check_replaceable(self) -> None:
        if not self._folder.is_dir():
            raise ConflictError("it is a file, and a folder is needed", file=self._shown)
        if not self._replace and any(not is_skipped(name) for name in os.listdir(self._folder)):
            raise ConflictError(
                "the folder already has content; choose another, or use --force to write over it "
                f"(what changes is backed up in {STATE_FOLDER}/backups)",
                file=self._shown,
            )

    def write(self, name: str, data: bytes | Source) -> None:
        """Add a file. ``name`` is relative, with ``/`` between its parts."""
        if check_relative(name) in self._names:
            raise ConflictError("two files would get this name", file=name)
        self._names.add(name)
        source = Source.of(data)
        with storage_errors("write it", os.path.join(self._shown, name)):
            if not self._is_new:
                target = self._checked_target(name)
                if target.is_file() and source.same_as(FileSource(target)):
                    return
            staged = self._stage / name
            if staged.parent not in self._made:
                staged.parent.mkdir(parents=True, exist_ok=True)
                self._made.add(staged.parent)
            _write_verified(staged, source)
        self._staged.append(name)

    def _checked_target(self, name: str) -> Path:
        """Find now whatever would stop the final renames halfway."""
        target = _inside(self._folder, name)
        nearest = next(parent for parent in target.parents if parent.exists())
        if target.is_dir() or not nearest.is_dir():
            raise ConflictError("a file and a folder would have the same name; remove one", file=str(target))
        if not os.access(nearest, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise StorageError("cannot write it: it is read-only", file=str(target))
        return target

    def make_folder(self, name: str) -> None:
        """Add a folder that no file is written to."""
        with storage_errors("make it", name):
            base = self._stage if self._is_new else self._folder
            _inside(base, name).mkdir(parents=True, exist_ok=True)

    def delete(self, name: str) -> None:
        if not self._is_new and self._checked_target(name).exists():
            self._deleted.append(name)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with storage_errors("write there", self._shown), self._cleanup:
            if kind is None:
                self._commit()

    def _commit(self) -> None:
        if self._is_new:
            _sync_tree(self._stage, self._staged)
            self._stage.rename(self._folder)
            _sync_folder(self._folder.parent)
            return
        if self._prune:
            for name in walk_folder(self._folder):
                if name not in self._names and not name.endswith("/"):
                    self.delete(name)
        if self._staged or self._deleted:
            self._back_up()
            _sync_tree(self._stage, self._staged)
            plan = {"version": 1, "write": self._staged, "delete": self._deleted}
            write_file(self._state / "pending" / "plan.json", json.dumps(plan).encode(), backup=False)
            _finish(self._state)

    def _back_up(self) -> None:
        for name in (*self._staged, *self._deleted):
            old, kept = self._folder / name, self._state / "pending" / "backup" / name
            if old.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                try:
                    os.link(old.resolve(), kept)
                except OSError:
                    shutil.copy2(old, kept)
                    _sync_file(kept)


def recover(path: Path) -> None:
    """Complete or drop the unfinished changes of any folder that ``path`` is, or is inside."""
    for folder in (path, *path.parents):
        state = folder / STATE_FOLDER
        if os.path.isdir(state / "pending") and _is_ours(state):
            with storage_errors("complete the change that was interrupted", folder), _locked(state):
                _finish(state)


def _is_ours(state: Path) -> bool:
    """Another user's plan in a shared parent folder must not be carried out with this user's rights."""
    if state.is_symlink() or (state / "pending").is_symlink():
        return False
    return sys.platform == "win32" or state.stat().st_uid == os.getuid()


def _finish(state: Path) -> None:
    pending, folder = state / "pending", state.parent
    plan = pending / "plan.json"
    if plan.exists():
        written, deleted = _read_plan(plan)
        _keep_backup(state)
        for name in deleted:
            _inside(folder, name).unlink(missing_ok=True)
        for name in written:
            staged, target = _inside(state, f"pending/files/{name}"), _inside(folder, name)
            if staged.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                _move_over(staged, target)
        for parent in {(folder / name).parent for name in (*written, *deleted)}:
            _sync_folder(parent)
        for parent in {(folder / name).parent for name in deleted}:
            with suppress(OSError):
                os.removedirs(parent)
        plan.unlink()
    _drop_undecided(state)


def _keep_backup(state: Path) -> None:
    if (state / "pending" / "backup").exists():
        stamp = time.strftime("%Y%m%d-%H%M%S")
        candidates = (_inside(state, f"backups/{stamp}-{number}") for number in count(1))
        (state / "backups").mkdir(exist_ok=True)
        (state / "pending" / "backup").rename(next(free for free in candidates if not free.exists()))


def _drop_undecided(state: Path) -> None:
    if not (state / "pending" / "plan.json").exists():
        shutil.rmtree(state / "pending", ignore_errors=True)


def _read_plan(plan: Path) -> tuple[list[str], list[str]]:
    with suppress(ValueError, RecursionError):
        match json.loads(plan.read_bytes()):
            case {"version": 1, "write": list(written), "delete": list(deleted)}:
                return [str(name) for name in written], [str(name) for name in deleted]
    raise FormatError(
        "this record of an interrupted change is damaged, or from a newer oldbytes; "
        "the new files and the old ones are in the folders beside it",
        file=str(plan),
    )


def _inside(folder: Path, name: str) -> Path:
    target = folder / check_relative(name)
    if not target.parent.resolve().is_relative_to(folder.resolve()):
        raise ConflictError(
            "a link leads out of the folder; write to the real place instead", file=str(target)
        )
    return target


@contextmanager
def _locked(state: Path) -> Iterator[None]:
    """Keep other oldbytes processes out. The lock dies with its process, so a kill leaves none behind."""
    from filelock import FileLock, Timeout

    if state.is_symlink():
        raise ConflictError("it is a link, and must be a plain folder; remove it", file=str(state))
    state.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(state / "lock", timeout=30):
            yield
    except Timeout:
        raise ConflictError("another oldbytes is writing here; try again", file=str(state.parent)) from None
    finally:
        with suppress(OSError):
            if set(os.listdir(state)) <= {"lock"}:
                (state / "lock").unlink(missing_ok=True)
                state.rmdir()


def _write_verified(path: Path, source: Source) -> None:
    with path.open("x+b") as file:
        for chunk in source.chunks():
            file.write(chunk)
        file.flush()
        file.seek(0)
        if any(file.read(len(chunk)) != chunk for chunk in source.chunks()):
            raise OSError("what was read back is not what was written")


def _move_over(new: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, new)
    new.replace(target)


def _sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some file systems cannot sync one; their renames are journalled.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _sync_tree(folder: Path, names: list[str]) -> None:
    if sys.platform == "linux" and len(names) > _FEW_FILES:
        # One call for the whole file system takes far less time than thousands of fsyncs.
        import ctypes

        handle = os.open(folder, os.O_RDONLY)
        try:
            if ctypes.CDLL(None).syncfs(handle) == 0:
                return
        finally:
            os.close(handle)
    for name in names:
        _sync_file(folder / name)
    for parent in {(folder / name).parent for name in names}:
        _sync_folder(parent)
