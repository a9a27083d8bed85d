"""What only serves to pack an untouched dungeon back byte for byte. Authors never edit it."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, get_args, get_origin

from oldbytes.core import FormatError, versioned

from .._checks import Fault
from .._format.things import Square, Thing
from .record_lines import map_key

VERSION = 1
DAMAGED = "it is not as unpack wrote it; restore it, or delete it to pack with new record numbers"


@dataclass
class ExactRecords:
    """Keys name things (``door 0``), squares (``1 3,4``) or maps. Bytes are hex, and words little-endian."""

    pools: dict[str, int] = field(default_factory=dict)
    """The records of each type, free ones included."""
    squares: dict[str, list[str]] = field(default_factory=dict)
    """The things written under each square, as ``door 0 9f3a``: the number, and a hash of the line."""
    records: dict[str, str] = field(default_factory=dict)
    """A free or leaked record; for any other, what its line leaves unsaid."""
    faulty_lists: dict[str, list[int]] = field(default_factory=dict)
    """The words of each broken or disordered list, the one that ends it included."""
    unused_bits: dict[str, str] = field(default_factory=dict)
    """Of the header, the maps' descriptors and the squares."""
    table_slots: int = 0
    table_hash: str = ""
    """Of the squares that had lists. The next two apply only while that stays."""
    column_index: list[int] = field(default_factory=list)
    spare_slots: list[int] = field(default_factory=list)
    text_size_words: int = 0
    text_lengths: dict[str, int] = field(default_factory=dict)
    """The words of each text that is written out; 0 if it shares them."""
    text_spellings: dict[str, list[int]] = field(default_factory=dict)
    """Texts that the original tools would have encoded otherwise."""
    text_gaps: dict[str, list[int]] = field(default_factory=dict)
    """By offset, the words that belong to no text that is written out."""
    map_data: str = ""
    """If the maps do not tile it: the map data, with the maps zeroed."""
    map_spans: list[list[int]] = field(default_factory=list)
    wrong_checksum: list[int] = field(default_factory=list)
    """The stored and the true sum."""
    saved_byte_order: str = ""
    """Of a saved game, whose scrambled part cannot follow a change."""
    faults: list[str] = field(default_factory=list)
    """What the dungeon had already, and so does not stop it from being packed."""

    def to_json(self) -> dict[str, object]:
        return {"version": VERSION, **{name: value for name, value in asdict(self).items() if value}}

    @classmethod
    def from_json(cls, value: object) -> Self:
        given: dict[str, Any] = {
            name: item for name, item in versioned(value, VERSION).items() if name != "version"
        }
        shapes = {known.name: known.type for known in fields(cls)}
        for name, item in given.items():
            if not _has_shape(item, shapes.get(name)):
                raise FormatError(DAMAGED, where=name)
        return cls(**given)


def _has_shape(value: object, shape: object) -> bool:
    if get_origin(shape) in (list, dict):
        items = value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ()
        return type(value) is get_origin(shape) and all(_has_shape(it, get_args(shape)[-1]) for it in items)
    return type(value) is shape and (not isinstance(value, int) or 0 <= value <= 0xFFFF)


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
