"""Folders that the first release unpacked. It noted no digests and no faults, so file times must tell."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..._problems import Problem
from ..._reporting import warn
from ..._storage.builds import UNKNOWN_DIGEST
from ..._storage.file_names import fold_name, walk_folder
from ..._storage.sources import FileSource, digest, stamp_of
from ..formats import Format
from ..workspace import Workspace, hazards_in
from .manifest import COPIED, GIT_ATTRIBUTES, MANIFEST, owners_of

_COARSEST_TIME_NS = 2_000_000_000


class OldFolder:
    """``files`` are its manifest's. What is no newer than the manifest is as the game had it."""

    def __init__(self, path: Path, files: Mapping[str, str]) -> None:
        self._path, self._files = path, files
        self._unpacked_ns = _time_of_unpacking(path)

    def original_digests(self, place_of: Callable[[str], Path]) -> dict[str, str]:
        """From the folder's copy of each file, or else from the target's, which ``place_of`` gives."""
        return {name: self._digest(name, place_of(name)) for name in self._files}

    def _digest(self, name: str, in_target: Path) -> str:
        for path in [self._path / name] * (self._files[name] == COPIED) + [in_target]:
            if os.path.isfile(path) and self._is_untouched(path):
                return digest(FileSource(path, is_limited=False))
        return UNKNOWN_DIGEST

    def new_hazards(self, built: Workspace, formats: Sequence[tuple[str, Format]]) -> list[Problem]:
        """Those that are probably the user's doing: a folder that nobody has changed must pack.

        Where the times are lost, the others are warned of.
        """
        if self._unpacked_ns is None:
            judged = [(name, format) for name, format in formats if format.shipped_hazards is not None]
        else:
            untouched = self._untouched_files()
            judged = [(name, format) for name, format in formats if name not in untouched]
        shipped = {code for _, format in judged for code in format.shipped_hazards or ()}
        found = hazards_in(built, judged)
        if self._unpacked_ns is None:
            unjudged = hazards_in(built, [pair for pair in formats if pair[1].shipped_hazards is None])
            for problem in (*unjudged, *(each for each in found if each.code in shipped)):
                if problem.severity != "note":
                    warn(replace(problem, severity="warning"))
        doubt = "this folder is too old to say whether the game came so"
        new = (each for each in found if each.severity != "note" and each.code not in shipped)
        return [replace(each, message=f"{each.message} ({doubt})") for each in new]

    def _is_untouched(self, path: Path) -> bool:
        if self._unpacked_ns is None or not os.path.exists(path):
            return False
        return max(path.stat().st_mtime_ns, path.stat().st_ctime_ns) <= self._unpacked_ns

    def _untouched_files(self) -> set[str]:
        """The game's files that are made of nothing newer than the manifest. A removal ages its folder."""
        is_old: dict[str, bool] = {}
        for name in walk_folder(self._path):
            path = self._path / name
            for owner in (fold_name(name), *owners_of(name)):
                places = [path, path.parent] if fold_name(name).startswith(f"{owner}/") else [path]
                is_old[owner] = is_old.get(owner, True) and all(map(self._is_untouched, places))
        return {name for name in self._files if is_old.get(fold_name(name))}


def _time_of_unpacking(folder: Path) -> int | None:
    """In nanoseconds, while times are as `unpack` left them.

    It wrote git's attributes last. A checkout writes them first, and a copy later than their time says.
    """
    unpacked, last = stamp_of(folder / MANIFEST), stamp_of(folder / GIT_ATTRIBUTES)
    if not (unpacked and last and unpacked[1] <= last[1]):
        return None
    is_copy = (folder / GIT_ATTRIBUTES).stat().st_ctime_ns > last[1] + _COARSEST_TIME_NS
    return None if is_copy else unpacked[1]
