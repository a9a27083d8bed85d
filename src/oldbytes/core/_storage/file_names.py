"""File names that stay inside their folder and work on Windows."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from .._errors import InvalidValueError, located, storage_errors
from .._limits import limits

STATE_FOLDER = ".oldbytes"
"""Holds backups and unfinished writes. Every command skips it, and names that end with it."""

_DEVICES = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*%~\ud800-\udfff]|^[ .]|[ .]\Z|\.(?=oldbytes\Z)')
_SHORT_NAMES = re.compile(
    r"(git|oldbyt|(gi|ol)[0-9a-f]{4})~[0-9]+|[^.]{0,6}~[0-9]+\.old|(\.git|.*\.oldbytes)[ .]+", re.IGNORECASE
)
"""The other names by which Windows knows ``.git`` and ``.oldbytes``."""
_LONGEST_BYTES = 180


def spare_state_folder(root: Path) -> Path:
    """In the user's profile: the `STATE_FOLDER` of a game whose folder is read-only or whose disk is full."""
    import click

    key = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    return Path(click.get_app_dir("oldbytes", roaming=False), "studio", key)


def fold_name(name: str) -> str:
    """The form in which names are equal if any common file system or game takes them to be."""
    return unicodedata.normalize("NFC", name.replace("\\", "/")).casefold()


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts ``map2`` before ``Map10``."""
    runs = re.findall(r"([0-9]{1,18})|([^0-9]+)", name.casefold())
    return [(int(digits or -1), text) for digits, text in runs]


def safe_name(name: str) -> str:
    """``name`` as one file name. What is unsafe becomes ``%`` and hex digits, as in a URL."""
    safe = _UNSAFE.sub(_escape, name) or "%"
    if _DEVICES.fullmatch(safe):
        safe = f"%{ord(safe[0]):02X}{safe[1:]}"
    shortened = safe.encode()[:_LONGEST_BYTES].decode(errors="ignore")
    return safe if shortened == safe else shortened.rstrip(" .")


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


class NamePool:
    """Gives out the file names of one folder: safe, and different even if letter case is ignored."""

    def __init__(self, *reserved: str) -> None:
        self._taken = {fold_name(name) for name in reserved}
        self._repeats: dict[str, int] = {}

    def take(self, name: str, suffix: str = "") -> str:
        """A file name for ``name``. Repeats get ``~2``, ``~3`` and so on before ``suffix``."""
        stem = safe_name(name)
        candidate = first = stem + suffix
        while fold_name(candidate) in self._taken:
            repeat = self._repeats[fold_name(first)] = self._repeats.get(fold_name(first), 1) + 1
            candidate = f"{stem}~{repeat}{suffix}"
        self._taken.add(fold_name(candidate))
        return candidate


def check_relative(name: str) -> str:
    """Return ``name``, a path with ``/`` between its parts, or refuse it if it could leave its folder."""
    parts = name.split("/")
    limits.require("nesting", len(parts) - 1, "the depth of folders inside folders")
    windows_trap = os.name == "nt" and any(re.search(r"[\\:]", p) or _DEVICES.fullmatch(p) for p in parts)
    if (
        windows_trap
        or not _is_storable(name)
        or any(part in ("", ".", "..") or is_skipped(part) or _SHORT_NAMES.fullmatch(part) for part in parts)
    ):
        raise InvalidValueError(f"{name!r} is not a name for a file inside the folder", code="unsafe-name")
    return name


def _is_storable(name: str) -> bool:
    """A name from JSON may hold a lone surrogate that stands for no byte."""
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeEncodeError:
        return False


def is_skipped(name: str) -> bool:
    return name.lower() == ".git" or name.lower().endswith(STATE_FOLDER)


def walk_folder(
    folder: Path, prefix: str = "", wanted: Callable[[str], bool] = lambda name: True
) -> Iterator[str]:
    """The files below ``folder`` in order, and its empty folders with a ``/`` at the end.

    Links to files are followed. A link to a folder is followed unless it leads back up.
    """
    return _walk(folder, prefix, wanted, (os.path.realpath(folder),))


def _walk(folder: Path, prefix: str, wanted: Callable[[str], bool], above: tuple[str, ...]) -> Iterator[str]:
    with located(file=str(folder)):
        limits.require("nesting", len(above) - 1, "the depth of folders inside folders")
    with storage_errors("list it", folder), os.scandir(folder) as scan:
        entries = sorted(
            (entry for entry in scan if not is_skipped(entry.name)), key=lambda entry: entry.name
        )
        kinds = [(entry, entry.is_dir(), entry.is_file()) for entry in entries]
    if not entries and len(above) > 1:
        yield prefix
    for entry, is_folder, is_file in kinds:
        if not wanted(prefix + entry.name):
            continue
        if is_file:
            yield prefix + entry.name
        elif is_folder:
            real = os.path.realpath(entry.path)
            if not any(Path(outer).is_relative_to(real) for outer in above):
                yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", wanted, (*above, real))
