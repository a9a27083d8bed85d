"""Where a game keeps its files, and how one file finds another."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from oldbytes.core import fold_name

RESOURCE = "RESOURCE"
SPRITE = "SPRITE"
STANDARD_PALETTE = "PAL_STD.RES"

_FOLDERS = {RESOURCE, SPRITE, "IMAGE", "ENCYC", "ENCYC2", "SCENARIO", "SCENARI2", "SOUND", "TUTORIAL"}
_LANDMARKS = {"STD.SET", STANDARD_PALETTE}
_DEEPEST_FOLDER = 2  # ENCYC/UNIT


class Files(Protocol):
    """The names of a game's files. A workspace is one."""

    def find(self, name: str) -> str | None: ...

    def beside(self, name: str) -> list[str]: ...


class FileList:
    """`Files` for names that are not in a workspace."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._folded = {fold_name(name): name for name in sorted(self._names)}

    def find(self, name: str) -> str | None:
        return name if name in self._names else self._folded.get(fold_name(name))

    def beside(self, name: str) -> list[str]:
        folder = fold_name(posixpath.dirname(name))
        return sorted(other for other in self._names if fold_name(posixpath.dirname(other)) == folder)


def base_name(file: str) -> str:
    """The file's name as the game spells it: in capitals, without folders."""
    return posixpath.basename(file).upper()


def stem(file: str) -> str:
    return posixpath.splitext(base_name(file))[0]


def _folders_around(near: str, folder: str) -> list[str]:
    """Where the game's ``folder`` may be, seen from a file. Files copied into one folder count too."""
    outer = posixpath.dirname(near)
    places = [outer, posixpath.join(outer, folder)]
    for _ in range(_DEEPEST_FOLDER):
        outer = posixpath.dirname(outer)
        places.append(posixpath.join(outer, folder))
    return list(dict.fromkeys(places))


def locate(files: Files, near: str, name: str, folder: str = RESOURCE) -> str | None:
    """The file ``folder/name`` of the game that the file ``near`` belongs to."""
    found = (files.find(posixpath.join(place, name)) for place in _folders_around(near, folder))
    return next(filter(None, found), None)


def locate_sets(files: Files, near: str) -> list[str]:
    """That game's ``.SET`` files. It ships with one, but a mod may add its own."""
    standard = locate(files, near, "STD.SET")
    anchors = (
        [standard] if standard else [posixpath.join(place, "") for place in _folders_around(near, RESOURCE)]
    )
    for anchor in anchors:
        if sets := [name for name in files.beside(anchor) if base_name(name).endswith(".SET")]:
            return sets
    return []


def locate_palette(files: Files, picture_file: str) -> str | None:
    """The file with the colours of the pictures in ``picture_file``."""
    own = None
    if base_name(picture_file).endswith(".ICN"):
        own = files.find(f"{picture_file[:-4]}.COL")
    elif base_name(picture_file) == "I_ENCYC.RES":
        own = locate(files, picture_file, "PAL_ENC.RES")
    return own or locate(files, picture_file, STANDARD_PALETTE)


def home(path: Path) -> Path | None:
    """The game's folder, if ``path`` is or lies in one of the folders that a game has."""
    for folder in (path, *path.parents)[: _DEEPEST_FOLDER + 1]:
        if folder.name.upper() in _FOLDERS and _is_game(folder.parent):
            return folder.parent
    return None


def _is_game(folder: Path) -> bool:
    try:
        resources = [folder / name for name in os.listdir(folder) if name.upper() == RESOURCE]
        return any(
            name.upper() in _LANDMARKS and (resource / name).is_file()
            for resource in resources
            for name in os.listdir(resource)
        )
    except OSError:
        return False
