"""Keeping other oldbytes processes out. A lock dies with its process, so a kill leaves none behind."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from .._errors import ConflictError
from .disk import discard
from .patience import patiently
from .sources import stamp_of

_PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.02
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


def try_lock(file: Path) -> ExitStack | None:
    """Take the lock ``file``, or give None if another has it. Closing the result frees and removes it."""
    from filelock import FileLock, Timeout

    lock = FileLock(file, timeout=0, thread_local=False)
    # The file, and perhaps its folder, go whenever another holder is done.
    with suppress(FileNotFoundError, FileExistsError, Timeout), ExitStack() as held:
        if sys.platform == "win32":
            patiently(file.parent.mkdir, exist_ok=True)
            held.callback(discard, file)  # There it cannot be removed while anybody has it open.
            held.enter_context(lock)
            return held.pop_all()
        file.parent.mkdir(exist_ok=True)
        # Only its holder removes the file, and whoever locked a removed one starts again.
        with file.open("ab") as opened:
            held.enter_context(lock)
            if os.path.samestat(os.fstat(opened.fileno()), file.stat()):
                held.callback(discard, file)
                return held.pop_all()
    return None


@contextmanager
def locked(state: Path) -> Iterator[None]:
    """Wait for the turn to write in the folder that holds ``state``. Whoever has it may take it again.

    A ``state`` folder that holds nothing else is removed afterwards.
    """
    if state in _held.get():
        yield
        return
    if state.is_symlink():
        raise ConflictError("it is a link, and must be a plain folder; remove it", file=str(state))
    before = _held.get()
    try:
        with _wait_for(state / "lock"):
            _held.set(before | {state})
            yield
    finally:
        _held.set(before)
        with suppress(OSError):
            state.rmdir()


def _wait_for(file: Path) -> ExitStack:
    """Patience starts afresh with each holder, so a long queue that moves is no reason to give up."""
    holder, polls = None, 0
    while polls < _PATIENCE_SECONDS / _POLL_SECONDS:
        if held := try_lock(file):
            return held
        if file.parent.is_file():
            raise ConflictError("it is a file, and must be a folder; remove it", file=str(file.parent))
        if (now := stamp_of(file.parent)) != holder:
            holder, polls = now, 0
        polls += 1
        time.sleep(_POLL_SECONDS)
    raise ConflictError("another oldbytes is writing here; try again", file=str(file.parent.parent))
