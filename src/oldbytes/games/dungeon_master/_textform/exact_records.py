"""What only serves to pack an untouched dungeon back byte for byte. Authors never edit it.

A dungeon's ``exact/`` folder has up to three files:

- ``records.json``: ``version`` (1), and those fields of `ExactRecords` that are not empty. Without it, pack
  numbers the records afresh, which plays the same in a new game but not in a saved one.
- ``saved-game.bin``: what precedes the dungeon in a saved game.
- ``compressed.bin``: the compressed file, only if oldbytes would compress it otherwise.
"""

import zlib
from dataclasses import asdict, dataclass, field
from typing import Annotated, Self, TypeAlias

from msgspec import Meta

from oldbytes.core import FormatError, convert_json, versioned

from .._checks import Fault
from .._format.things import Square, Thing
from .record_lines import map_key

VERSION = 1
DAMAGED = "it is not as unpack wrote it; restore it, or delete it to pack with new record numbers"

Word: TypeAlias = Annotated[int, Meta(ge=0, le=0xFFFF)]


@dataclass
class ExactRecords:
    """Keys name things (``door 0``), squares (``1 3,4``) or maps. Bytes are hex, and words little-endian."""

    pools: dict[str, Word] = field(default_factory=dict)
    """The records of each type, free ones included."""
    squares: dict[str, list[str]] = field(default_factory=dict)
    """The things written under each square, as ``door 0 9f3a``: the number, and a hash of the line.

    So a thing keeps its number when it is either moved or changed.
    """
    records: dict[str, str] = field(default_factory=dict)
    """A free or leaked record; for any other, what its line leaves unsaid."""
    faulty_lists: dict[str, list[Word]] = field(default_factory=dict)
    """The words of each broken or disordered list, the one that ends it included.

    Such a list is mended when a thing is added to it or removed.
    """
    unused_bits: dict[str, str] = field(default_factory=dict)
    """Of the header, the maps' descriptors and the squares."""
    table_slots: Word = 0
    table_hash: str = ""
    """Of the squares that had lists. The next two apply only while that stays."""
    column_index: list[Word] = field(default_factory=list)
    spare_slots: list[Word] = field(default_factory=list)
    text_size_words: Word = 0
    text_lengths: dict[str, Word] = field(default_factory=dict)
    """The words of each text that is written out; 0 if it shares them."""
    text_spellings: dict[str, list[Word]] = field(default_factory=dict)
    """Texts that the original tools would have encoded otherwise."""
    text_gaps: dict[str, list[Word]] = field(default_factory=dict)
    """By offset, the words that belong to no text that is written out."""
    map_data: str = ""
    """If the maps do not tile it: the map data, with the maps zeroed."""
    map_spans: list[list[Word]] = field(default_factory=list)
    wrong_checksum: list[Word] = field(default_factory=list)
    """The stored and the true sum."""
    saved_byte_order: str = ""
    """Of a saved game, whose scrambled part cannot follow a change."""
    faults: list[str] = field(default_factory=list)
    """What the dungeon had already, and so does not stop it from being packed."""
    wiring_checked: bool = False
    """Whether ``faults`` covers mechanisms and the engine's limits.

    If not, those faults are refused only if the file that is being replaced lacks them.
    """

    def to_json(self) -> dict[str, object]:
        return {"version": VERSION, **{name: value for name, value in asdict(self).items() if value}}

    @classmethod
    def from_json(cls, value: object) -> Self:
        stored = versioned(value, VERSION)
        try:
            return convert_json(stored, cls)
        except FormatError as error:
            raise FormatError(DAMAGED, where=error.where) from None


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


def long_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


class Keys:
    """The exact records' names for places, which stay when maps are added or reordered."""

    def __init__(self, map_names: list[str]) -> None:
        self.maps = [map_key(name) for name in map_names]

    def of(self, owner: Square | Thing) -> str:
        return f"{self.maps[owner.map]} {owner.x},{owner.y}" if isinstance(owner, Square) else str(owner)

    def of_fault(self, fault: Fault) -> str:
        subject = fault.thing or fault.square
        return f"{fault.code} {self.of(subject) if subject else fault.where}"
