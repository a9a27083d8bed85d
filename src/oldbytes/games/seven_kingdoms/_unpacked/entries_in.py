"""The files of a folder as an archive's entries."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from oldbytes.core import FormatError, UnpackedFolder, fold_name, located

from .._format.archives import entry_name
from .._format.bitmaps import Colouring
from .._format.sounds import playable_sound
from .._tables.pointers import Catalogues
from .._tables.schema import role_of_member
from .notes import Notes
from .payloads import (
    PICTURE_SUFFIXES,
    import_entry_picture,
    import_text,
    refuse_doubtful_flattening,
    refuse_unconverted,
)
from .sheets import SheetFile, import_tables

_SUFFIXES = (*PICTURE_SUFFIXES, ".wav", ".csv", ".txt", ".bin")


@dataclass(frozen=True)
class EntryFile:
    file: str
    notes: Notes
    listed_stem: str | None
    """How the notes spell its name; None for a file that is new."""

    @property
    def stem(self) -> str:
        return self.listed_stem or _stem(self.file)

    @property
    def name(self) -> str:
        """Its name in an index."""
        if self.listed_stem is not None:
            return self.notes.get("name", self.listed_stem)
        with located(file=self.file):
            return entry_name(unquote(self.stem))


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def listed_entries(notes: Notes) -> list[Notes]:
    items = notes.get("entries", list[object]())
    return [Notes({"file": item} if isinstance(item, str) else item, notes.file) for item in items]


def entry_files(folder: UnpackedFolder, name: str, notes: Notes) -> list[EntryFile]:
    """The listed files that are still there, in the listed order, and then the new ones by name."""
    present: dict[str, list[str]] = {}
    others = []
    for file in folder.entries(name):
        if file.lower().endswith(_SUFFIXES) and folder.find(file):
            present.setdefault(fold_name(_stem(file)), []).append(file)
        else:
            others.append(file)
    refuse_unconverted(file for file in others if fold_name(_stem(file)) not in present)
    found = []
    for entry in listed_entries(notes):
        listed = _stem(entry.get("file", ""))
        if files := present.pop(fold_name(listed), None):
            found.append(EntryFile(_only(files), entry, listed))
    return found + [EntryFile(_only(present[stem]), Notes({}, notes.file), None) for stem in sorted(present)]


def _only(files: Sequence[str]) -> str:
    if len(files) > 1:
        raise FormatError(f"it and {files[0]} would be the same entry; remove one", file=files[1])
    return files[0]


def import_entries(
    entries: Sequence[EntryFile],
    folder: UnpackedFolder,
    colouring: Callable[[], Colouring],
    catalogues: Catalogues | None = None,
) -> list[bytes]:
    """The payload of each. A set of tables is given ``catalogues``."""
    sheets = [
        SheetFile(
            entry.file, folder.read(entry.file), role_of_member(entry.name) if catalogues else "", entry.notes
        )
        for entry in entries
        if entry.file.lower().endswith(".csv")
    ]
    tables = import_tables(sheets, catalogues or (lambda name: None))
    encoded = {sheet.name: table for sheet, table in zip(sheets, tables, strict=True)}
    return [encoded.get(entry.file) or _import(entry, folder, colouring) for entry in entries]


def _import(entry: EntryFile, folder: UnpackedFolder, colouring: Callable[[], Colouring]) -> bytes:
    data, suffix = folder.read(entry.file), posixpath.splitext(entry.file)[1].lower()
    with located(file=entry.file):
        if suffix in PICTURE_SUFFIXES:
            data = import_entry_picture(data, colouring(), entry.notes, rebuild=folder.rebuild)
            if not folder.notes_original and "file" in entry.notes and not entry.notes.get("solid", False):
                refuse_doubtful_flattening(folder.read(entry.file), colouring())
        elif suffix == ".wav":
            playable_sound(data)
        elif suffix == ".txt":
            data = import_text(data, entry.notes)
    return data
