"""The single steps of a safe write: verify, sync, rename and lock."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .._errors import ConflictError
from .file_names import check_relative
from .sources import Source

_FEW_FILES = 32
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.02


def inside(folder: Path, *names: str) -> Path:
    """The path of ``names``, joined, in ``folder``; refused if it would lie anywhere else."""
    target = folder.joinpath(*map(check_relative, names))
    if not target.parent.resolve().is_relative_to(folder.resolve()):
        raise ConflictError(
            "a link leads out of the folder; write to the real place instead", file=str(target)
        )
    return target


@contextmanager
def making(folders: Iterable[Path]) -> Iterator[None]:
    """Make these folders for the block, and take the new ones away again if it fails."""
    missing = sorted({each for folder in folders for each in (folder, *folder.parents) if not each.exists()})
    try:
        for folder in missing:
            folder.mkdir(exist_ok=True)
        yield
    except BaseException:
        for folder in reversed(missing):
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def locked(state: Path) -> Iterator[None]:
    """Keep other oldbytes processes out. The lock dies with its process, so a kill leaves none behind.

    A ``state`` folder that holds nothing else is removed afterwards.
    """
    if state.is_symlink():
        raise ConflictError("it is a link, and must be a plain folder; remove it", file=str(state))
    try:
        with _wait_for(state / "lock"):
            yield
    finally:
        with suppress(OSError):
            if sys.platform == "win32":  # There it cannot be removed while anybody has it open.
                (state / "lock").unlink(missing_ok=True)
            state.rmdir()


def _wait_for(lock: Path) -> ExitStack:
    from filelock import FileLock, Timeout

    for _ in range(int(_PATIENCE_SECONDS / _POLL_SECONDS)):
        # The file and its folder go whenever another holder is done.
        with suppress(FileNotFoundError, FileExistsError, Timeout), ExitStack() as held:
            lock.parent.mkdir(exist_ok=True)
            if sys.platform == "win32":
                held.enter_context(FileLock(lock, timeout=0))
                return held.pop_all()
            # Only its holder removes the file, and whoever locked a removed one starts again.
            file = held.enter_context(lock.open("ab"))
            held.enter_context(FileLock(lock, timeout=0))
            if os.path.samestat(os.fstat(file.fileno()), lock.stat()):
                held.callback(_remove, lock)
                return held.pop_all()
        if lock.parent.is_file():
            raise ConflictError("it is a file, and must be a folder; remove it", file=str(lock.parent))
        time.sleep(_POLL_SECONDS)
    raise ConflictError("another oldbytes is writing here; try again", file=str(lock.parent.parent))


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def write_verified(path: Path, source: Source) -> None:
    with path.open("x+b") as file:
        for chunk in source.chunks():
            file.write(chunk)
        file.flush()
        file.seek(0)
        if any(file.read(len(chunk)) != chunk for chunk in source.chunks()):
            raise OSError("what was read back is not what was written")


def replace_file(temporary: Path, target: Path, source: Source) -> None:
    """Put ``source`` at ``target`` by way of ``temporary``, which is gone afterwards in any case."""
    try:
        write_verified(temporary, source)
        sync_file(temporary)
        move_over(temporary, target)
        sync_folder(target.parent)
    except BaseException:
        _remove(temporary)
        raise


def move_over(new: Path, target: Path) -> None:
    # Some file systems, such as those of memory cards, have no modes to set.
    with suppress(OSError):
        shutil.copymode(target, new)
    new.replace(target)


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some file systems cannot sync one; their renames are journalled.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def sync_tree(folder: Path, names: list[str]) -> None:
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
        sync_file(folder / name)
    for parent in {(folder / name).parent for name in names}:
        sync_folder(parent)
