"""Unpacking: which file becomes what, in an order that lets tables name the pictures that they point at."""

import posixpath
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    Problem,
    Unpacker,
    UnsupportedError,
    palette_mark,
    track,
    warn,
    write_palette,
)
from oldbytes.layout import read

from .. import _manifest as formats
from .._documents.archives import NamedArchiveDocument, UnnamedArchiveDocument
from .._documents.base import colouring_of
from .._documents.bitmap import BitmapDocument
from .._documents.font import FontDocument
from .._documents.palette import PaletteDocument
from .._documents.records import RecordFileDocument
from .._documents.saved_game import SavedGameDocument
from .._documents.simple import TextDocument
from .._documents.table import TableDocument
from .._documents.translated import is_translated
from .._format.bitmaps import GREYS, Colouring
from .._format.game_folder import FileList, base_name, locate_palette
from .._format.layouts import IndexEntry, NamedArchive, NamedIndex, UnnamedArchive, UnnamedIndex
from .._format.palettes import STANDARD_HEADER
from .._format.rle import TRANSPARENT
from .._saves.copies import Copies, attach, copies_in, detach, has_saves, row_counts, saves_of
from .._tables.dbase import Table
from .._tables.links import links_around
from .._tables.pointers import Catalogue, Catalogues, expected_column, pointing_files
from .catalogues import catalogues_for
from .entries_out import Entry, export_entries
from .glyphs import export_font
from .notes import CONTAINER_NOTES, FOLDER_NOTES, Facts, spell_bytes, write_notes
from .payloads import export_picture, export_text
from .sheets import by_role, export_table, fits_a_sheet, name_references, order_mark

_FIRST = (formats.PALETTE, formats.RECORDS, formats.SET)


class Unpacking:
    def __init__(self, documents: Sequence[Document], out: Unpacker) -> None:
        self._documents = sorted(
            documents, key=lambda document: (*_FIRST, document.format).index(document.format)
        )
        self._out = out
        self._files = {document.file for document in documents}
        self._palettes: dict[str, bytes] = {}
        self._catalogues: dict[str, Catalogue] = {}
        self._sheets: dict[str, tuple[bytes, Facts]] = {}
        self._folder_notes: dict[str, Facts] = {}
        self._copies: dict[str, Copies] = {}
        """What each scenario repeats of the tables that were unpacked with it."""
        self._uncoloured: list[str] = []

    def run(self) -> None:
        for document in track(self._documents, "Unpacking"):
            if unpack := self._method_for(document):
                with self._out.decoding(document) as name:
                    unpack(name)
        for folder, files in self._folder_notes.items():
            write_notes(
                self._out, posixpath.join(folder, FOLDER_NOTES), {"files": dict(sorted(files.items()))}
            )
        if self._uncoloured:
            message = (
                f"no palette was found, so the pictures of {len(self._uncoloured)} file(s) are grey; "
                "for colours, unpack from the game's folder or put PAL_STD.RES beside the file"
            )
            warn(Problem("no-palette", "warning", message, file=self._uncoloured[0]))

    def _method_for(self, document: Document) -> Callable[[str], None] | None:
        """None for a file that is of most use as it is."""
        match document:
            case PaletteDocument():
                return lambda name: self._palette(document, name)
            case BitmapDocument():
                return lambda name: self._bitmap(document, name)
            case TextDocument() if not base_name(document.file).endswith(".TXT"):
                return lambda name: self._text(document, name)
            case TableDocument():
                return lambda name: self._table(document, name)
            case FontDocument():
                return lambda name: self._font(document, name)
            case RecordFileDocument():
                return lambda name: self._records(document, name)
            case UnnamedArchiveDocument():
                return lambda name: self._unnamed_archive(document, name)
            case NamedArchiveDocument():
                return lambda name: self._named_archive(document, name)
            case SavedGameDocument() if document.file in self._copies:
                return lambda name: self._save(document, name)
        return None

    def _save(self, document: SavedGameDocument, name: str) -> None:
        data, copies = bytes(document.source), self._copies[document.file]
        detached = detach(data, copies)
        if attach(detached, copies) != data:
            raise UnsupportedError("it is not in step with the tables; check says how")
        self._write_single(document, name, ".bin", detached, {})

    def _save_facts(self, document: NamedArchiveDocument) -> Facts:
        """The counts that may not change, if the game has scenarios that `pack` cannot bring into step."""
        with suppress(Error):
            if saves := saves_of(document.workspace, document.file):
                copies = copies_in(document.data)
                self._copies |= dict.fromkeys(saves, copies)
                outside = (document.workspace.document(name) for name in saves if name not in self._files)
                if any(isinstance(save, SavedGameDocument) and save.counts_rows for save in outside):
                    return {"saved_counts": row_counts(copies)}
        return {}

    def _write_single(self, document: Document, name: str, suffix: str, data: bytes, facts: Facts) -> None:
        if _is_taken(document, suffix):
            raise UnsupportedError(f"it would become {name}{suffix}, and there is such a file already")
        self._out.write(name + suffix, data)
        if facts:
            folder, file = posixpath.split(name)
            self._folder_notes.setdefault(folder, {})[file] = facts

    @cached_property
    def _palette_names(self) -> FileList:
        """Complete by the time it is asked for, since the palettes go first."""
        return FileList(self._palettes)

    def _catalogues_for(self, name: str) -> Catalogues:
        return catalogues_for(name, self._catalogues, self._catalogues.__getitem__)

    def _colour_facts(self, colouring: Colouring, name: str) -> Facts:
        """The palette, but only if `pack` will not find it among the unpacked files."""
        if colouring.palette is GREYS:
            self._uncoloured.append(colouring.file)
        found = self._palettes.get(locate_palette(self._palette_names, name) or "", GREYS)
        return {} if colouring.palette == found else {"colours": spell_bytes(colouring.palette)}

    def _palette(self, document: PaletteDocument, name: str) -> None:
        header, colours = document.content
        facts: Facts = {"marks": [palette_mark(colours), palette_mark(colours, TRANSPARENT)]}
        if header != STANDARD_HEADER:
            facts["header"] = spell_bytes(header)
        self._write_single(document, name, ".gpl", write_palette(colours, posixpath.basename(name)), facts)
        self._palettes[name] = colours

    def _bitmap(self, document: BitmapDocument, name: str) -> None:
        bitmap, colouring = document.content, colouring_of(document)
        facts = self._colour_facts(colouring, name)
        png = export_picture(bitmap, colouring, facts, solid=True)
        self._write_single(document, name, ".png", png, facts)

    def _text(self, document: TextDocument, name: str) -> None:
        facts = _translation_facts(document, document.data)
        self._write_single(document, name, ".txt", export_text(document.data, facts), facts)

    def _font(self, document: FontDocument, name: str) -> None:
        colouring = colouring_of(document)
        facts = export_font(document, name, colouring, self._out) | self._colour_facts(colouring, name)
        write_notes(self._out, f"{name}/{CONTAINER_NOTES}", facts)

    def _is_editable(self, document: TableDocument) -> bool:
        """Whether this table becomes a CSV file, so that `pack` can change its numbers."""
        with suppress(FormatError):
            if document.holder and isinstance(archive := document.holder.document, NamedArchiveDocument):
                _after_entries(archive.content, archive.data)
            is_taken = document.holder is None and _is_taken(document, ".csv")
            return document.file in self._files and fits_a_sheet(document.content) and not is_taken
        return False

    def _table(self, document: TableDocument, name: str) -> None:
        if not fits_a_sheet(document.content):
            raise UnsupportedError("two of its columns have one name, or a name is not a word")
        if document.file not in self._sheets:
            self._sheets |= self._export_tables_beside(document, name)
        self._write_single(document, name, ".csv", *self._sheets.get(document.file, (b"", {})))

    def _export_tables_beside(
        self, document: TableDocument, name: str
    ) -> Iterator[tuple[str, tuple[bytes, Facts]]]:
        """The stand-alone tables of one folder refer to each other, so they are exported together."""
        neighbours = set(document.workspace.beside(document.file))
        tables = [
            other.content.copy()
            for other in self._documents
            if other.file in neighbours and isinstance(other, TableDocument) and self._is_editable(other)
        ]
        roles = by_role(tables)
        name_references(roles, self._catalogues_for(name))
        outside = {base_name(file) for file in neighbours} - {f"{role}.RES" for role in roles}
        for table in tables:
            facts = _order_facts(table, outside)
            yield (
                table.file,
                (
                    export_table(table, roles, facts, has_saves=has_saves(document.workspace, document.file)),
                    facts,
                ),
            )

    def _write_container(self, document: Document, name: str, entries: Sequence[Entry], facts: Facts) -> None:
        colouring = colouring_of(document)
        catalogues = self._catalogues_for(name) if document.format is formats.SET else None
        export_entries(
            entries,
            name,
            colouring,
            self._out,
            catalogues,
            has_saves=has_saves(document.workspace, document.file),
        )
        for entry in entries:
            if entry.suffix == ".txt":
                entry.facts.update(_translation_facts(document, entry.payload))
        if any(entry.suffix == ".png" for entry in entries):
            facts |= self._colour_facts(colouring, name)
        for entry in entries if isinstance(document, NamedArchiveDocument) else ():
            if entry.stem != entry.name:
                entry.facts["name"] = entry.name
        listing = [entry.listing for entry in entries]
        write_notes(self._out, f"{name}/{CONTAINER_NOTES}", {**facts, "entries": listing})

    def _named_archive(self, document: NamedArchiveDocument, name: str) -> None:
        archive = document.content
        facts = {**_after_entries(archive, document.data), **_junk_facts(archive.index[-1], "end_name", "")}
        slots = zip(archive.index, archive.entries, strict=False)
        entries = [
            Entry(slot.name, payload, _junk_facts(slot, "name_bytes", slot.name)) for slot, payload in slots
        ]
        self._write_container(document, name, entries, facts | self._save_facts(document))

    def _unnamed_archive(self, document: UnnamedArchiveDocument, name: str) -> None:
        archive = document.content
        entries = [Entry(*pair) for pair in zip(document.entry_names(), archive.entries, strict=True)]
        self._write_container(document, name, entries, _after_entries(archive, document.data))

    def _records(self, document: RecordFileDocument, name: str) -> None:
        entries = [Entry(*pair) for pair in zip(document.entry_names(), document.content, strict=True)]
        facts: Facts = {}
        if (outsider := self._outside_table(document)) is not None:
            facts["pointed_at_by"] = outsider
            for entry, spot in zip(entries, document.spots, strict=True):
                entry.facts["spot"] = [spot.offset, *spot.size]
        self._write_container(document, name, entries, facts)
        self._catalogues[name] = Catalogue(name, [entry.stem for entry in entries], document.spots)

    def _outside_table(self, document: RecordFileDocument) -> str | None:
        """The file of a table that points here and that `pack` cannot change; empty if it was not found."""
        if expected_column(document.file) is None:
            return None
        files = pointing_files(document.workspace, document.file)
        with suppress(Error):
            stuck = [
                pointing.table.file
                for pointing in document.pointing()
                if not self._is_editable(pointing.table)
            ]
            if files and not stuck:
                return None
            files = stuck
        return files[0] if files else ""


def _translation_facts(document: Document, text: bytes) -> Facts:
    return {"translated": zlib.crc32(text)} if is_translated(document) else {}


def _is_taken(document: Document, suffix: str) -> bool:
    return document.workspace.is_folder and document.workspace.find(document.file + suffix) is not None


def _junk_facts(slot: IndexEntry, key: str, name: str) -> Facts:
    """The slot's bytes, if it holds more than ``name``."""
    stored, plain = IndexEntry.parse(slot.build()), IndexEntry(name=name)
    stored.offset = 0
    return {} if stored.build() == plain.build() else {key: spell_bytes(stored.build())}


def _after_entries(archive: NamedArchive | UnnamedArchive, data: bytes) -> Facts:
    if isinstance(archive, NamedArchive):
        offsets, index_end = [slot.offset for slot in archive.index], read(NamedIndex, data)[1]
    else:
        offsets, index_end = archive.offsets, read(UnnamedIndex, data)[1]
    if offsets[0] != index_end:
        raise FormatError(
            f"expected the data to start where the index ends, at {index_end}, found {offsets[0]}",
            code="index-gap",
        )
    return {"tail": spell_bytes(data[offsets[-1] :])} if offsets[-1] < len(data) else {}


def _order_facts(table: Table, outside: set[str]) -> Facts:
    referrers = (f"{link.table}.RES" for link in links_around(table.role) if link.target == table.role)
    if outsider := next((file for file in referrers if file in outside), None):
        count = len(table.rows)
        return {"numbered_by": outsider, "row_count": count, "order_mark": order_mark(table, count)}
    return {}
