"""Packing: picture files first, so that the tables can then be told where the pictures landed."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    NotFoundError,
    Problem,
    Source,
    UnpackedFolder,
    UnsupportedError,
    fold_name,
    located,
    palette_mark,
    read_palette,
    refuse,
)

from .._documents.records import unfollowed_move
from .._format.archives import MOST_ENTRIES, build_archive
from .._format.bitmaps import GREYS, Colouring
from .._format.game_folder import FileList, base_name, locate_palette
from .._format.layouts import IndexEntry, RecordFile, UnnamedArchive
from .._format.palettes import STANDARD_HEADER
from .._format.recognise import family_by_name
from .._manifest import PREFIX
from .._saves.copies import SET_FILE, SUFFIXES, Copies, attach, copies_in, row_counts, saves_of, stale_faults
from .._saves.layouts import SavedGame
from .._tables.pointers import Catalogue, Catalogues, Spot, expected_column, spots_of
from .._tables.schema import is_standalone, role_of_file
from .catalogues import catalogues_for
from .entries_in import EntryFile, entry_files, import_entries, listed_entries
from .glyphs import import_font
from .notes import CONTAINER_NOTES, FOLDER_NOTES, Notes
from .payloads import PICTURE_SUFFIXES, import_picture, import_text, refuse_unconverted
from .sheets import SheetFile, import_tables

_SUFFIXES = {
    "palette": (".gpl", ".pal", ".act"),
    "bitmap": PICTURE_SUFFIXES,
    "text": (".txt",),
    "dbf": (".csv",),
    "savegame": ("", ".bin"),
}
_CONTAINERS = ("records", "font", "unnamed-index", "named-index", "set")
_GAME_FILE = re.compile(r"(.*?\.(?:RES|SET|SPR|ICN|SCP|COL|SCT))(/[^/]+|\.\w+)", re.IGNORECASE)


class Packing:
    def __init__(self, files: Mapping[str, str], folder: UnpackedFolder) -> None:
        self._folder = folder
        self._families = {name: format.removeprefix(PREFIX) for name, format in files.items()}
        self._families |= _new_files(folder, files)
        for name, family in self._families.items():
            if family not in (*_SUFFIXES, *_CONTAINERS):
                raise UnsupportedError(f"this oldbytes cannot pack the format {PREFIX}{family}", file=name)
        self._folder_notes = {
            place: Notes.read(folder, posixpath.join(place, FOLDER_NOTES))
            for place in dict.fromkeys(map(posixpath.dirname, self._families))
        }
        self._palette_names = FileList(name for name, family in self._families.items() if family == "palette")
        self._source_of = cache(self._find_source)
        self._built: dict[str, bytes | Source] = {}
        self._catalogues: dict[str, Catalogue] = {}

    def run(self) -> Iterator[tuple[str, bytes | Source]]:
        builders: dict[str, Callable[[str], bytes]] = {
            "palette": self._palette,
            "records": self._records,
            "set": self._named_archive,
            "named-index": self._named_archive,
            "unnamed-index": self._unnamed_archive,
            "font": self._font,
            "bitmap": self._bitmap,
            "text": self._text,
        }
        for family, build in builders.items():
            for name in self._present(family):
                with located(file=self._source_of(name)):
                    data = self._folder.cached(name, partial(build, name), *self._inputs(name))
                if family in ("palette", "records", "set"):
                    self._built[name] = data
                yield name, data
            if family == "set":
                yield from self._tables()
        yield from self._saves()
        if not self._folder.notes_original:
            refuse(*self._stale_copies())

    def _stale_copies(self) -> Iterator[Problem]:
        """The first release only copied scenarios, so they cannot follow the tables."""
        copied = FileList(name for name in self._folder.names if name not in self._families)
        for table_set in self._present("set"):
            for name in saves_of(copied, table_set):
                with suppress(FormatError):
                    save = SavedGame.parse(self._folder.read(name))
                    yield from stale_faults(save, copies_in(bytes(self._built[table_set])), name)

    def _saves(self) -> Iterator[tuple[str, bytes | Source]]:
        """Each is built again only if what it repeats of the tables has changed."""
        saves = FileList(self._present("savegame"))
        played: dict[str, Copies] = {}
        for table_set in self._present("set"):
            if names := saves_of(saves, table_set):
                with located(file=table_set):
                    played |= dict.fromkeys(names, copies_in(bytes(self._built[table_set])))
        for name in self._present("savegame"):
            source = self._source_of(name) or name
            if name not in played and source != name:
                raise NotFoundError(f"it is missing, and {name} takes some values from it", file=SET_FILE)
            build = partial(self._save, name, played.get(name))
            with located(file=source):
                data = self._folder.cached(name, build, source, extra=repr(played.get(name)).encode())
            yield name, data

    def _save(self, name: str, copies: Copies | None) -> bytes:
        return self._read(name) if copies is None else attach(self._read(name), copies)

    def _inputs(self, name: str) -> Iterator[str]:
        """All in the folder that a game's file depends on."""
        others = (
            [] if self._families[name] in ("palette", "text") else [locate_palette(self._palette_names, name)]
        )
        if self._families[name] in ("set", "dbf"):
            others += self._pointed_at[self._families[name]]
        for file in filter(None, [name, *others]):
            yield self._source_of(file) or file
            yield posixpath.join(posixpath.dirname(file), FOLDER_NOTES)

    @cached_property
    def _pointed_at(self) -> dict[str, list[str]]:
        """The picture files that the tables of a set point into, and those that stand-alone ones do."""
        files: dict[str, list[str]] = {"set": [], "dbf": []}
        for name in self._present("records"):
            if column := expected_column(name):
                files["dbf" if is_standalone(column.table) else "set"].append(name)
        return files

    def _catalogues_for(self, name: str) -> Catalogues:
        return catalogues_for(name, self._present("records"), self._catalogue)

    def _catalogue(self, name: str) -> Catalogue:
        """A picture file that the last build made is read only if a table needs it."""
        if name not in self._catalogues:
            stems = [entry.stem for entry in entry_files(self._folder, name, self._notes(name))]
            spots = spots_of(RecordFile.parse(bytes(self._built[name])).entries)
            self._catalogues[name] = Catalogue(name, stems, spots)
        return self._catalogues[name]

    def _find_source(self, name: str) -> str | None:
        """The file or folder that a game's file is made from; None if it was deleted."""
        family = self._families[name]
        if family in _CONTAINERS:
            return name if self._folder.entries(name) else None
        found = [file for suffix in _SUFFIXES[family] if (file := self._folder.find(name + suffix))]
        if len(found) > 1:
            raise InvalidValueError(f"it and {found[0]} would both become {name}; remove one", file=found[1])
        if not found:
            beside = self._folder.entries(posixpath.dirname(name))
            refuse_unconverted(file for file in beside if fold_name(file).startswith(fold_name(name) + "."))
        return found[0] if found else None

    def _present(self, family: str) -> list[str]:
        return [name for name, other in self._families.items() if other == family and self._source_of(name)]

    def _read(self, name: str) -> bytes:
        return self._folder.read(self._source_of(name) or name)

    def _notes(self, name: str) -> Notes:
        if self._families[name] in _CONTAINERS:
            return Notes.read(self._folder, f"{name}/{CONTAINER_NOTES}")
        place, file = posixpath.split(name)
        return self._folder_notes[place].inner("files").inner(file)

    def _colouring(self, name: str, notes: Notes) -> Colouring:
        if "colours" in notes:
            if len(colours := notes.binary("colours")) not in range(3, len(GREYS) + 1, 3):
                raise notes.wrong("colours", "1 to 256 colours")
            return Colouring(name, colours)
        palette = locate_palette(self._palette_names, name)
        if palette is None:
            return Colouring(name, GREYS)
        if palette not in self._built:
            raise NotFoundError(f"it is missing, and {name} takes its colours from it", file=f"{palette}.gpl")
        marks = self._notes(palette).items("marks", int, 2)
        header = self._notes(palette).binary("header", STANDARD_HEADER)
        return Colouring(name, self._built[palette][len(header) :], (marks[0], marks[1]) if marks else None)

    def _palette(self, name: str) -> bytes:
        notes, colours = self._notes(name), read_palette(self._read(name))
        header, filled = notes.binary("header", STANDARD_HEADER), colours.ljust(len(GREYS), b"\0")
        if header == STANDARD_HEADER and colours != filled:
            # Paint programs drop the blacks at the end. Any other missing colour cannot be made up.
            if notes.items("marks", int, 2)[:1] != [palette_mark(filled)]:
                raise InvalidValueError(
                    f"it has {len(colours) // 3} colours, and the game needs all 256; "
                    "change them in the palette that unpack wrote, and keep the rest",
                    code="bad-palette",
                )
            colours = filled
        return header + colours

    def _bitmap(self, name: str) -> bytes:
        notes = self._notes(name)
        return import_picture(self._read(name), self._colouring(name, notes), notes, solid=True).encode()

    def _text(self, name: str) -> bytes:
        return import_text(self._read(name), self._notes(name))

    def _font(self, name: str) -> bytes:
        notes = self._notes(name)
        return import_font(self._folder, name, self._colouring(name, notes), notes)

    def _tables(self) -> Iterator[tuple[str, bytes | Source]]:
        """The stand-alone tables of one folder refer to each other, so they are imported together."""
        by_folder: dict[str, list[str]] = {}
        for name in self._present("dbf"):
            by_folder.setdefault(posixpath.dirname(name), []).append(name)
        for names in by_folder.values():
            inputs = dict.fromkeys(file for name in names for file in self._inputs(name))
            tables = cache(partial(self._import_tables, names))
            for name in names:
                yield name, self._folder.cached(name, lambda: tables()[name], *inputs)  # noqa: B023 - called at once

    def _import_tables(self, names: Sequence[str]) -> dict[str, bytes]:
        sheets = [
            SheetFile(self._source_of(name) or name, self._read(name), role_of_file(name), self._notes(name))
            for name in names
        ]
        return dict(zip(names, import_tables(sheets, self._catalogues_for(names[0])), strict=True))

    def _entries(self, name: str, notes: Notes) -> tuple[list[EntryFile], list[bytes]]:
        entries = entry_files(self._folder, name, notes)
        catalogues = self._catalogues_for(name) if self._families[name] == "set" else None
        return entries, import_entries(
            entries, self._folder, cache(lambda: self._colouring(name, notes)), catalogues
        )

    def _named_archive(self, name: str) -> bytes:
        notes = self._notes(name)
        entries, payloads = self._entries(name, notes)
        if len(entries) > max(MOST_ENTRIES, len(listed_entries(notes))):
            raise InvalidValueError(
                f"it has {len(entries):,} entries, and the game reads at most {MOST_ENTRIES:,}"
            )
        index = [_slot(entry.notes, "name_bytes", entry.name) for entry in entries]
        data = build_archive([*index, _slot(notes, "end_name", "")], payloads) + notes.binary("tail")
        if "saved_counts" in notes:
            _guard_counts(notes.inner("saved_counts"), row_counts(copies_in(data)))
        return data

    def _unnamed_archive(self, name: str) -> bytes:
        notes = self._notes(name)
        _, payloads = self._entries(name, notes)
        return UnnamedArchive(offsets=[0] * (len(payloads) + 1), entries=payloads).build() + notes.binary(
            "tail"
        )

    def _records(self, name: str) -> bytes:
        notes = self._notes(name)
        entries, payloads = self._entries(name, notes)
        if b"" in payloads:
            raise InvalidValueError("it is empty; remove it", file=entries[payloads.index(b"")].file)
        spots = spots_of(payloads)
        if "pointed_at_by" in notes:
            _guard_spots(name, notes, entries, spots)
        self._catalogues[name] = Catalogue(name, [entry.stem for entry in entries], spots)
        return RecordFile(entries=payloads).build()


def _slot(notes: Notes, key: str, name: str) -> IndexEntry:
    if key not in notes:
        return IndexEntry(name=name)
    with located(file=notes.file, where=key):
        return IndexEntry.parse(notes.binary(key))


def _guard_counts(saved: Notes, counts: Mapping[str, int]) -> None:
    if changed := [role for role in saved.names() if saved.get(role, 0) != counts.get(role)]:
        message = (
            f"the game's scenarios have an entry for each row of {changed[0]}, and were not unpacked here; "
            "unpack the whole game, and make the change there"
        )
        refuse(Problem("stale-save", "error", message))


def _guard_spots(name: str, notes: Notes, entries: Sequence[EntryFile], spots: Sequence[Spot]) -> None:
    """Pictures may not move if the table that points at them cannot follow."""
    now = {
        entry.notes.get("file", ""): [spot.offset, *spot.size]
        for entry, spot in zip(entries, spots, strict=True)
    }
    repeated = 3 if base_name(name).endswith(".SPR") else 1  # SFRAME has the width and the height too.
    listed = [(entry.get("file", ""), entry.items("spot", int)) for entry in listed_entries(notes)]
    moved = [file for file, was in listed if was and now.get(file, [])[:repeated] != was[:repeated]]
    if moved and (table := notes.get("pointed_at_by", "")):
        raise InvalidValueError(
            f"the edits move or resize {moved[0]}, and {table} points at it but was not unpacked here; "
            "unpack the whole game, and make the change there",
            code="table-not-here",
        )
    if moved:
        refuse(unfollowed_move(name))


def _new_files(folder: UnpackedFolder, known: Mapping[str, str]) -> dict[str, str]:
    """The family of each game file that was added since unpacking, as its name and suffix tell it."""
    taken = {fold_name(name) for name in known}
    found = {}
    for file in folder.unread():
        if (save := file.removesuffix(".bin")).upper().endswith(SUFFIXES) and fold_name(save) not in taken:
            found[save] = "savegame"
        match = _GAME_FILE.fullmatch(file)
        if match and fold_name(match[1]) not in taken and (family := _family_of(match[1], match[2].lower())):
            taken.add(fold_name(match[1]))
            found[match[1]] = family
    return found


def _family_of(name: str, rest: str) -> str | None:
    expected = family_by_name(name)
    if rest.startswith("/"):
        default = {".RES": "named-index", ".SET": "set"}.get(base_name(name)[-4:])
        return expected if expected in _CONTAINERS else None if expected else default
    by_suffix = next((family for family, suffixes in _SUFFIXES.items() if rest in suffixes), None)
    return by_suffix if expected in (by_suffix, None) else None
