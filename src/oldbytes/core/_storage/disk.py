"""The single steps of a safe write: verify, sync and rename."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .._errors import ConflictError
from .file_names import check_relative
from .patience import patiently
from .sources import Source

_FEW_FILES = 32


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


def discard(file: Path) -> None:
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
    if source.is_executable:
        with suppress(OSError):
            mode = path.stat().st_mode
            path.chmod(mode | (mode & 0o444) >> 2)


def replace_file(temporary: Path, target: Path, source: Source) -> None:
    """Put ``source`` at ``target`` by way of ``temporary``, which is gone afterwards in any case."""
    try:
        write_verified(temporary, source)
        sync_file(temporary)
        move_over(temporary, target)
        sync_folder(target.parent)
    except BaseException:
        discard(temporary)
        raise


def move_over(new: Path, target: Path) -> None:
    # Some file systems, such as those of memory cards, have no modes to set.
    with suppress(OSError):
        shutil.copymode(target, new)
    patiently(new.replace, target)


def sync_file(path: Path) -> None:
    with patiently(path.open, "r+b") as file:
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
