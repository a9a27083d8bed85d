"""Waiting for another program to let go of a file.

Windows, and its shares on any system, refuse to replace or remove a file that is open. A virus scanner or a
search indexer opens each new file for a moment.
"""

import errno
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_PAUSES_SECONDS = (0.01, 0.02, 0.05, 0.1, *[0.2] * 20)
_IN_USE = (errno.EACCES, errno.EBUSY)


def patiently(step: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """Call ``step``, and again for a few seconds while the file that it needs is in use."""
    pauses = iter(_PAUSES_SECONDS)
    while True:
        try:
            return step(*arguments, **keywords)
        except OSError as error:
            if error.errno not in _IN_USE:
                raise
            if (pause := next(pauses, None)) is None:
                reason = f"it is open in another program, or protected ({str(error.strerror).lower()})"
                raise OSError(error.errno, f"{reason}; close it and try again", error.filename) from error
        time.sleep(pause)
