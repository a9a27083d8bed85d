"""``oldbytes.json``: what an unpacked folder was made from."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..._errors import ConflictError, FormatError, located
from ..._problems import Problem, Severity
from ..._storage.file_names import check_relative, fold_name
from ..._storage.safe_writes import read_file
from ..._text.json_text import convert_json, load_json
from ..._versions import versioned

MANIFEST = "oldbytes.json"
GIT_ATTRIBUTES = ".gitattributes"
VERSION = 1
COPIED = "copied"


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    severity: Severity
    message: str
    file: str | None
    where: str | None

    def as_problem(self) -> Problem:
        return Problem(self.code, self.severity, self.message, file=self.file, where=self.where)


@dataclass(frozen=True, slots=True)
class Manifest:
    version: int
    packs_to: Literal["file", "folder"]
    files: dict[str, str]
    """The format of each of the game's files, or `COPIED`."""
    empty_folders: list[str]
    sha256: dict[str, str] | None = None
    """Of each file as the game had it. The first release noted nothing from here on."""
    decoded_to: dict[str, list[str]] | None = None
    """By folder, the files that packers wrote."""
    copied_formats: dict[str, str] = field(default_factory=dict)
    """Of the copied files that have one, for when such a file is deleted."""
    faults: list[Fault] = field(default_factory=list)
    """What `pack` would refuse, had the game not come with it."""

    def unpacked_names(self) -> set[str]:
        """The files that `unpack` is known to have written."""
        copied = {name for name, format in self.files.items() if format == COPIED}
        folders = (self.decoded_to or {}).items()
        return copied | {
            f"{folder}/{name}" if folder else name for folder, names in folders for name in names
        }


def by_folder(names: Iterable[str]) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for folder, _, name in sorted(name.rpartition("/") for name in names):
        folders.setdefault(folder, []).append(name)
    return folders


def as_faults(problems: Iterable[Problem]) -> list[Fault]:
    return [Fault(each.code, each.severity, each.message, each.file, each.where) for each in problems]


def read_manifest(folder: Path) -> Manifest:
    with located(file=MANIFEST):
        stored = versioned(load_json(read_file(folder / MANIFEST)), VERSION)
        try:
            manifest = convert_json(stored, Manifest)
            if manifest.packs_to == "file" and len(manifest.files) != 1:
                raise FormatError("expected the one file that was unpacked", where="files")
        except FormatError as error:
            error.message += "; restore this file"
            raise
        for name in (*manifest.files, *manifest.empty_folders):
            check_relative(name)
    return manifest


def owners_of(name: str) -> list[str]:
    """The folded names of the game's files that could have become ``name``: ``X.ext``, or inside ``X``."""
    folded = fold_name(name)
    folders = [folded[:end] for end, character in enumerate(folded) if character == "/"]
    return [*folders, os.path.splitext(folded)[0]]


def refuse_overlap(source: Path, target: str | os.PathLike[str]) -> None:
    real = Path(os.path.realpath(target))
    if source.is_relative_to(real) or real.is_relative_to(source):
        raise ConflictError(f"it and {source} lie one inside the other; choose a place apart", file=str(real))
