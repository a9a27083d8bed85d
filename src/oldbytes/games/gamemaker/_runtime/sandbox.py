"""From a file name in GML to a path that is inside the runtime's directory."""

import os
from pathlib import Path, PureWindowsPath

from oldbytes.core import InvalidValueError, brief, check_relative, fold_name


def locate(directory: Path, name: str | os.PathLike[str], folder: str = "") -> Path:
    """The file ``name`` in ``folder``, with either slash and in any letter case, as on Windows.

    An absolute name, such as ``working_directory + name``, will do if it is inside ``directory``.
    """
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    if not isinstance(text, str):
        raise InvalidValueError(f"expected a file name, found {brief(name)}")
    outside = InvalidValueError(f"{text!r} is not the name of a file inside {directory}", code="unsafe-name")
    relative = text.replace("\\", "/")
    if "\0" in relative or relative.rpartition("/")[2] in ("", "."):
        raise outside
    if PureWindowsPath(relative).anchor:
        real = Path(os.path.realpath(relative))
        if not (Path(relative).is_absolute() and real.is_relative_to(directory)):
            raise outside
        relative, folder = real.relative_to(directory).as_posix(), ""
    parts = [part for part in f"{folder}/{relative}".replace("\\", "/").split("/") if part not in ("", ".")]
    path = directory
    for part in check_relative("/".join(parts)).split("/"):
        path /= _spelling(path, part)
    if not Path(os.path.realpath(path)).is_relative_to(directory):  # Through a link.
        raise outside
    return path


def _spelling(folder: Path, name: str) -> str:
    try:
        if not os.path.lexists(folder / name):
            return min(
                (entry for entry in os.listdir(folder) if fold_name(entry) == fold_name(name)), default=name
            )
    except OSError:
        pass
    return name
