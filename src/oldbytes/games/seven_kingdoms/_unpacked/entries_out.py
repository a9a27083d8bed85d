"""An archive's entries as the files of a folder."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from oldbytes.core import FormatError, Match, NamePool, Source, Unpacker

from .._format.bitmaps import Colouring
from .._format.recognise import dbf, is_text
from .._format.sounds import playable_sound
from .._tables.dbase import Table
from .._tables.pointers import Catalogues
from .._tables.schema import role_of_member
from .notes import Facts
from .payloads import export_entry_picture, export_text
from .sheets import by_role, export_table, fits_a_sheet, name_references


@dataclass
class Entry:
    name: str
    payload: bytes
    facts: Facts = field(default_factory=dict)
    stem: str = ""
    suffix: str = ""

    @property
    def listing(self) -> object:
        """Its item in the folder's notes: only its file's name, if there is no more to say."""
        return {"file": self.stem + self.suffix, **self.facts} if self.facts else self.stem + self.suffix


def export_entries(
    entries: Sequence[Entry],
    folder: str,
    colouring: Colouring,
    out: Unpacker,
    catalogues: Catalogues | None,
    *,
    has_saves: bool,
) -> None:
    """Write the files, and fill in each entry's file name and facts. A set is given ``catalogues``."""
    tables = [_editable_table(entry, is_set=catalogues is not None) for entry in entries]
    roles = by_role(filter(None, tables))
    if catalogues:
        name_references(roles, catalogues)
    names = NamePool()
    for entry, table in zip(entries, tables, strict=True):
        entry.stem = names.take(entry.name)
        entry.suffix, data = (
            (".csv", export_table(table, roles, entry.facts, has_saves=has_saves))
            if table
            else _export(entry, colouring)
        )
        out.write(f"{folder}/{entry.stem}{entry.suffix}", data)


def _editable_table(entry: Entry, *, is_set: bool) -> Table | None:
    if dbf(Source.of(entry.payload), "") is not Match.LIKELY:
        return None
    with suppress(FormatError):
        table = Table.decode(entry.payload, role_of_member(entry.name) if is_set else "")
        return table if fits_a_sheet(table) else None
    return None


def _export(entry: Entry, colouring: Colouring) -> tuple[str, bytes]:
    with suppress(FormatError):
        if entry.payload.startswith(b"RIFF"):
            playable_sound(entry.payload)
            return ".wav", entry.payload
    if is_text(Source.of(entry.payload)):
        return ".txt", export_text(entry.payload, entry.facts)
    with suppress(FormatError):
        return ".png", export_entry_picture(entry.payload, colouring, entry.facts)
    return ".bin", entry.payload
