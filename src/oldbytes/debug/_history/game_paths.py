"""Where a saved run's game is: a full path in memory, and in the file a relative one, fit for sharing."""

import os
import re
from pathlib import Path

from .._file_envelope import AnyPath

_NETWORK_PATH = re.compile(r"[\\/][\\/?]")
"""On Windows, a share or a device."""


def _folder_of(path: AnyPath) -> str:
    return os.path.realpath(os.path.dirname(os.path.abspath(path)))


def hint_for(program: str, file: AnyPath) -> str:
    """How ``file`` stores the path of a game."""
    if not program:
        return ""
    try:
        game = os.path.join(_folder_of(program), os.path.basename(program))
        return Path(os.path.relpath(game, _folder_of(file))).as_posix()
    except ValueError:
        return os.path.basename(program)  # It is on another drive, and a full path may hold the user's name.


def follow_hint(hint: str, file: AnyPath) -> str:
    """The full path that a hint in ``file`` stands for, or nothing if it is not safe to look there."""
    # Even to look at a network path would send the user's credentials to a host that the file chose.
    if not hint or _NETWORK_PATH.match(hint):
        return ""
    return os.path.normpath(os.path.join(_folder_of(file), hint))
