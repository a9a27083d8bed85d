"""Writing files so that a kill or a full disk never leaves a mixture of old and new.

New content is staged, verified and synced first. A new file or folder then appears by one rename; a
change to an existing folder is a `Pending` one. docs/stored-files.md describes both.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import TracebackType
from typing import Self

from .._errors import ConflictError, StorageError, located, storage_errors
from .atomic_commit import Pending, Plan, is_ours, recover_folder
from .disk import inside, making, replace_file, sync_file, sync_folder, sync_tree, write_verified
from .file_names import STATE_FOLDER, check_relative, fold_name, is_skipped
from .locks import locked
from .patience import patiently
from .sources import FileSource, Source, Stamp, same_bytes, stamp_of

_CHANGED = "another program changed it after it was opened here"
_target_check: ContextVar[Callable[[Path, Source], None] | None] = ContextVar("target_check", default=None)


def file_source(path: str | os.PathLike[str]) -> Source:
    """A file's bytes, unread as yet and within the size limit, or an error that names it."""
    with located(file=os.fspath(path)):
        return FileSource(Path(path))


def read_file(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, within the size limit, or an error that names it."""
    return bytes(file_source(path))


def write_file(
    path: str | os.PathLike[str], data: bytes | Source, *, backup: bool = True, replaces: bytes | None = None
) -> None:
    """Write one file whole or not at all. What it replaces is kept, unless ``backup`` is off.

    With ``replaces``, the file must still hold those bytes; a missing one holds none.
    """
    with storage_errors("write it", path), located(file=os.fspath(path)), ExitStack() as held:
        target = Path(os.path.realpath(path))
        _complete_around(target)
        require_plain(target)
        if target.exists() and (check := _target_check.get()):
            check(target, Source.of(data))
        _require_writable(target)
        held.enter_context(making([target.parent]))
        if replaces is not None:
            held.enter_context(locked(target.parent / STATE_FOLDER))
            if (read_file(target) if target.exists() else b"") != replaces:
                raise ConflictError(_CHANGED)
        _clear_temporaries(target)
        if backup and target.exists():
            with FolderWriter(target.parent, replace=True) as folder:
                folder.write(target.name, data)
        else:
            temporary = target.with_name(f"{_hidden(target)}.{os.urandom(4).hex()}{STATE_FOLDER}")
            replace_file(temporary, target, Source.of(data))


@contextmanager
def checking_targets(check: Callable[[Path, Source], None]) -> Iterator[None]:
    """Inside the block, `write_file` shows ``check``, which may raise, each old file and its new content."""
    token = _target_check.set(check)
    try:
        yield
    finally:
        _target_check.reset(token)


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


def require_plain(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise ConflictError("it exists and is not a plain file; choose another name", file=str(target))


def _require_writable(target: Path) -> None:
    nearest = next((parent for parent in target.parents if parent.exists()), None)
    if nearest is None:
        raise StorageError("cannot write it: there is no such drive", file=str(target))
    if not nearest.is_dir():
        raise ConflictError(f"{nearest.name} is a file, and a folder is needed there", file=str(target))
    if target.is_dir():
        raise ConflictError("a file and a folder would have the same name; remove one", file=str(target))
    require_plain(target)
    if not os.access(nearest, os.W_OK):
        raise StorageError("cannot write in this folder: it is read-only", file=str(nearest))
    if target.exists() and not os.access(target, os.W_OK):
        raise StorageError("cannot write it: it is read-only", file=str(target))


def require_empty(folder: str | os.PathLike[str]) -> None:
    if os.path.isdir(folder) and any(not is_skipped(name) for name in os.listdir(folder)):
        raise ConflictError(
            "the folder already has content; choose another, or use --force to write into it "
            f"(what changes is backed up in {STATE_FOLDER}/backups)",
            file=os.fspath(folder),
        )


class FolderWriter:
    """Writes many files, which all appear when the ``with`` block ends, or none does.

    A folder that has content is refused unless ``replace`` is set. Then files that change are backed up.
    """

    def __init__(self, folder: str | os.PathLike[str], *, replace: bool = False) -> None:
        self._shown = os.fspath(folder)
        self._folder = Path(os.path.realpath(folder))
        self._replace = replace
        self._beside = self._folder.parent / f"{_hidden(self._folder)}{STATE_FOLDER}"
        self._names: set[str] = set()
        self._made: set[Path] = set()
        self._recovered = {self._folder, *self._folder.parents}
        self._plan = Plan([], [], [])
        self._expected: dict[str, Stamp | None] = {}

    def __enter__(self) -> Self:
        with storage_errors("write there", self._shown), ExitStack() as cleanup:
            _complete_around(self._folder)
            self._is_new = not self._folder.exists() and self._lock_beside(cleanup)
            if not self._is_new:
                self._clear_beside()
                self._check_replaceable()
                cleanup.enter_context(locked(self._folder / STATE_FOLDER))
            self._pending = Pending(self._beside if self._is_new else self._folder / STATE_FOLDER)
            self._pending.settle()
            if not self._replace:
                require_empty(self._shown)
            cleanup.callback(self._pending.drop)
            self._pending.stage.mkdir(parents=True)
            self._cleanup = cleanup.pop_all()
        return self

    def _lock_beside(self, cleanup: ExitStack) -> bool:
        """False if another writer made the folder meanwhile."""
        _require_writable(self._folder)
        with ExitStack() as held:
            held.enter_context(making([self._folder.parent]))
            held.enter_context(locked(self._beside))
            if self._folder.exists():
                return False
            cleanup.push(held.pop_all())
        return True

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

    def expect(self, name: str, stamp: Stamp | None) -> None:
        """Refuse the whole change unless this file is, at the last moment, still as it was seen."""
        self._expected[name] = stamp

    def place_of(self, name: str) -> Path:
        """Where the content is that ``name`` will have when the block ends."""
        staged = self._pending.stage / name
        return staged if os.path.exists(staged) else self._folder / name

    def write_state(self, name: str, data: bytes) -> None:
        """Put a file in the folder's ``.oldbytes``, together with the others."""
        place = self._pending.stage / STATE_FOLDER if self._is_new else self._pending.state_stage
        place.mkdir(exist_ok=True)
        write_verified(place / name, Source.of(data))
        sync_file(place / name)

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
            patiently(self._pending.stage.rename, self._folder)
            sync_folder(self._folder.parent)
            return
        self._plan.delete[:] = others_than(self._names, self._folder, self._plan.delete)
        if self._plan != Plan([], [], []) or self._pending.state_stage.exists():
            self._pending.commit(self._plan, self._as_expected())
        else:
            self._check_expected()

    @contextmanager
    def _as_expected(self) -> Iterator[None]:
        """A writer that opened a folder further up or down has another lock, but shares the file's own."""
        folders = {(self._folder / name).parent for name, stamp in self._expected.items() if stamp}
        with ExitStack() as held:
            for folder in sorted(filter(os.path.isdir, folders)):
                held.enter_context(locked(folder / STATE_FOLDER))
            self._check_expected()
            yield

    def _check_expected(self) -> None:
        for name, stamp in self._expected.items():
            if stamp_of(self._folder / name) != stamp:
                raise ConflictError(_CHANGED, file=name)


def others_than(written: Collection[str], folder: Path, names: Iterable[str]) -> list[str]:
    """Where letter case is ignored, a name may be that of a written file under its old spelling."""
    twins = {fold_name(name): folder / name for name in written}

    def is_written(name: str) -> bool:
        twin = twins.get(fold_name(name))
        return name in written or bool(twin and twin.exists() and twin.samefile(folder / name))

    return [name for name in names if not is_written(name)]


def _holds(file: Path, source: Source) -> bool:
    return same_bytes(source, FileSource(file, is_limited=False))
