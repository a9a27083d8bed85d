"""Writing files so that a kill or a full disk never leaves a mixture of old and new.

New content is staged, verified and synced first. A new file or folder then appears by one rename; a
change to an existing folder is a `Pending` one. docs/stored-files.md describes both.
"""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from .._errors import ConflictError, StorageError, located, storage_errors
from .atomic_commit import Pending, Plan, is_ours, recover_folder
from .disk import inside, locked, making, replace_file, sync_folder, sync_tree, write_verified
from .file_names import STATE_FOLDER, check_relative, fold_name, is_skipped, walk_folder
from .sources import FileSource, Source, same_bytes


def file_source(path: str | os.PathLike[str]) -> Source:
    """A file's bytes, unread as yet and within the size limit, or an error that names it."""
    with located(file=os.fspath(path)):
        return FileSource(Path(path))


def read_file(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, within the size limit, or an error that names it."""
    return bytes(file_source(path))


def write_file(path: str | os.PathLike[str], data: bytes | Source, *, backup: bool = True) -> None:
    """Write one file whole or not at all. What it replaces is kept, unless ``backup`` is off."""
    with storage_errors("write it", path):
        target = Path(os.path.realpath(path))
        _complete_around(target)
        if target.exists() and not target.is_file():
            raise ConflictError("it exists and is not a plain file; choose another name", file=str(path))
        _clear_temporaries(target)
        if backup and target.exists():
            with FolderWriter(target.parent, replace=True) as folder:
                folder.write(target.name, data)
            return
        _require_writable(target)
        with making([target.parent]):
            temporary = target.with_name(f"{_hidden(target)}.{os.urandom(4).hex()}{STATE_FOLDER}")
            replace_file(temporary, target, Source.of(data))


def _hidden(path: Path) -> str:
    """The start of a temporary name, short enough in bytes to leave room for the rest."""
    return f".{path.name[:50]}"


def _clear_temporaries(target: Path) -> None:
    """Remove what a killed writer of this file left. A live one fails, and harms nothing."""
    left = re.compile(rf"{re.escape(_hidden(target))}\.[0-9a-f]{{8}}{re.escape(STATE_FOLDER)}")
    with suppress(OSError):
        for name in filter(left.fullmatch, os.listdir(target.parent)):
            target.with_name(name).unlink()


def _complete_around(path: Path) -> None:
    """An interrupted change that was completed later would overwrite what is written now."""
    for folder in reversed(path.parents):
        recover_folder(folder, decided_only=True)


def _require_writable(target: Path) -> None:
    nearest = next((parent for parent in target.parents if parent.exists()), None)
    if nearest is None:
        raise StorageError("cannot write it: there is no such drive", file=str(target))
    if not nearest.is_dir():
        raise ConflictError(f"{nearest.name} is a file, and a folder is needed there", file=str(target))
    if target.is_dir():
        raise ConflictError("a file and a folder would have the same name; remove one", file=str(target))
    if not os.access(nearest, os.W_OK):
        raise StorageError("cannot write in this folder: it is read-only", file=str(nearest))
    if target.exists() and not os.access(target, os.W_OK):
        raise StorageError("cannot write it: it is read-only", file=str(target))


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
        self._beside = self._folder.parent / f"{_hidden(self._folder)}{STATE_FOLDER}"
        self._names: set[str] = set()
        self._made: set[Path] = set()
        self._recovered = {self._folder, *self._folder.parents}
        self._plan = Plan([], [], [])

    def __enter__(self) -> Self:
        with storage_errors("write there", self._shown), ExitStack() as cleanup:
            _complete_around(self._folder)
            self._is_new = not self._folder.exists()
            if self._is_new:
                _require_writable(self._folder)
                cleanup.enter_context(making([self._folder.parent]))
            else:
                self._clear_beside()
                self._check_replaceable()
            state = self._beside if self._is_new else self._folder / STATE_FOLDER
            cleanup.enter_context(locked(state))
            self._pending = Pending(state)
            self._pending.settle()
            cleanup.callback(self._pending.drop)
            self._pending.stage.mkdir(parents=True)
            self._cleanup = cleanup.pop_all()
        return self

    def _clear_beside(self) -> None:
        """A kill just after a new folder's rename leaves the place where it was built."""
        with suppress(OSError):
            if self._beside.is_dir() and is_ours(self._beside):
                with locked(self._beside):
                    Pending(self._beside).drop()

    def _check_replaceable(self) -> None:
        if not self._folder.is_dir():
            raise ConflictError("it is a file, and a folder is needed", file=self._shown)
        if not os.access(self._folder, os.W_OK):
            raise StorageError("cannot write in this folder: it is read-only", file=self._shown)
        recover_folder(self._folder, decided_only=True)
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
                target = self._target(name)
                if target.is_file() and _holds(target, source):
                    return
                _require_writable(target)
            staged = self._pending.stage / name
            if staged.parent not in self._made:
                staged.parent.mkdir(parents=True, exist_ok=True)
                self._made.add(staged.parent)
            write_verified(staged, source)
        self._plan.write.append(name)

    def _target(self, name: str) -> Path:
        target = inside(self._folder, name)
        for folder in reversed(target.parents):
            if folder not in self._recovered:
                self._recovered.add(folder)
                recover_folder(folder, decided_only=True)
        return target

    def make_folder(self, name: str) -> None:
        """Add a folder that no file is written to."""
        with storage_errors("make it", os.path.join(self._shown, name)):
            if self._is_new:
                inside(self._pending.stage, name).mkdir(parents=True, exist_ok=True)
            elif not self._target(name).is_dir():
                self._plan.folders.append(name)

    def delete(self, name: str) -> None:
        with storage_errors("remove it", os.path.join(self._shown, name)):
            if not self._is_new and (target := self._target(name)).exists():
                _require_writable(target)
                self._plan.delete.append(name)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with storage_errors("write there", self._shown):
            if kind is not None:
                self._cleanup.__exit__(kind, error, trace)
                return
            with self._cleanup:
                self._commit()

    def _commit(self) -> None:
        if self._is_new:
            sync_tree(self._pending.stage, self._plan.write)
            self._pending.stage.rename(self._folder)
            sync_folder(self._folder.parent)
            return
        self._plan.delete[:] = self._unwritten(self._plan.delete)
        if self._prune:
            for name in self._unwritten(name for name in walk_folder(self._folder) if not name.endswith("/")):
                self.delete(name)
        if any(self._plan):
            self._pending.commit(self._plan)

    def _unwritten(self, names: Iterable[str]) -> list[str]:
        """Where letter case is ignored, a name may be that of a written file under its old spelling."""
        written = {fold_name(name): self._folder / name for name in self._names}

        def is_written(name: str) -> bool:
            twin = written.get(fold_name(name))
            return name in self._names or bool(twin and twin.exists() and twin.samefile(self._folder / name))

        return [name for name in names if not is_written(name)]


def _holds(file: Path, source: Source) -> bool:
    """The size comes first, so that a file over the size limit can still be replaced."""
    return file.stat().st_size == len(source) and same_bytes(source, FileSource(file))
