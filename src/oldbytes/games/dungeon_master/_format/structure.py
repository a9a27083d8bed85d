"""The declaration of a dungeon file, and of everything in it that is not a thing."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from oldbytes.layout import (
    WORDS,
    Bits,
    Bytes,
    Count,
    Doc,
    If,
    Names,
    Record,
    Size,
    Unit,
    describe,
    make_record,
    parameter,
    parent,
    stream_position,
    stream_size,
    sum_of,
    this,
    u8,
    u16,
    u32,
)

from . import names
from .records import DISK_RECORDS, REFERENCE
from .things import Element

HEADER_BYTES, DESCRIPTOR_BYTES = 44, 16


class PartyStart(Record, endian="little", size=2):
    """Where a new game begins, on the first map."""

    x: Annotated[int, Bits(u16, 0, 4, at=0)] = 0
    y: Annotated[int, Bits(u16, 5, 9, at=0)] = 0
    direction: Annotated[int, Bits(u16, 10, 11, at=0), Names(names.DIRECTIONS)] = 0


class ThingCounts(Record, endian="little", size=32):
    """The records in each pool, free ones included."""

    door: u16 = 0
    teleporter: u16 = 0
    text: u16 = 0
    sensor: u16 = 0
    group: u16 = 0
    weapon: u16 = 0
    armour: u16 = 0
    scroll: u16 = 0
    potion: u16 = 0
    container: u16 = 0
    junk: u16 = 0
    unused_11: u16 = 0
    unused_12: u16 = 0
    unused_13: u16 = 0
    projectile: u16 = 0
    explosion: u16 = 0


class Header(Record, endian="little", size=HEADER_BYTES):
    seed: Annotated[u16, Doc("Decides where random ornaments appear")] = 0
    map_data_size: Annotated[u16, Doc("In bytes")] = 0
    map_count: u8 = 0
    unused: u8 = 0
    text_size_words: Annotated[u16, WORDS] = 0
    party_start: PartyStart = PartyStart()
    first_thing_count: Annotated[u16, Doc("The first-thing table's slots, spare ones included")] = 0
    thing_counts: ThingCounts = ThingCounts()


class MapDescriptor(Record, endian="little", size=DESCRIPTOR_BYTES):
    offset: Annotated[u16, Doc("Where the map starts in the map data")] = 0
    unused_1: u16 = 0
    unused_2: u16 = 0
    origin_x: Annotated[u8, Doc("Where the map lies in the grid that all levels share")] = 0
    origin_y: u8 = 0
    level: Annotated[int, Bits(u16, 0, 5, at=8)] = 0
    width: Annotated[int, Bits(u16, 6, 10, at=8, bias=1)] = 1
    height: Annotated[int, Bits(u16, 11, 15, at=8, bias=1)] = 1
    wall_ornament_count: Annotated[int, Bits(u16, 0, 3, at=10)] = 0
    random_wall_count: Annotated[int, Bits(u16, 4, 7, at=10), Doc("How many may appear at random")] = 0
    floor_ornament_count: Annotated[int, Bits(u16, 8, 11, at=10)] = 0
    random_floor_count: Annotated[int, Bits(u16, 12, 15, at=10), Doc("How many may appear at random")] = 0
    door_ornament_count: Annotated[int, Bits(u16, 0, 3, at=12)] = 0
    creature_count: Annotated[int, Bits(u16, 4, 7, at=12)] = 0
    difficulty: Annotated[int, Bits(u16, 12, 15, at=12)] = 0
    floor_set: Annotated[int, Bits(u16, 0, 3, at=14)] = 0
    wall_set: Annotated[int, Bits(u16, 4, 7, at=14)] = 0
    door_set_0: Annotated[int, Bits(u16, 8, 11, at=14), Names(names.DOOR_SETS)] = 0
    door_set_1: Annotated[int, Bits(u16, 12, 15, at=14), Names(names.DOOR_SETS)] = 0


_MAP = this.descriptor


class MapContent(Record):
    """What lies at a map's offset in the map data."""

    descriptor: MapDescriptor = parameter()
    squares: Annotated[bytes, Bytes(_MAP.width * _MAP.height), Doc("Column by column")]
    creatures: Annotated[list[u8], Count(_MAP.creature_count), Names(names.CREATURES)]
    wall_ornaments: Annotated[list[u8], Count(_MAP.wall_ornament_count), Names(names.WALL_ORNAMENTS)]
    floor_ornaments: Annotated[list[u8], Count(_MAP.floor_ornament_count), Names(names.FLOOR_ORNAMENTS)]
    door_ornaments: Annotated[list[u8], Count(_MAP.door_ornament_count), Names(names.DOOR_ORNAMENTS)]


def content_bytes(map: MapDescriptor) -> int:
    """The size of a map's `MapContent`."""
    ornaments = map.wall_ornament_count + map.floor_ornament_count + map.door_ornament_count
    return map.width * map.height + map.creature_count + ornaments


RECORD_UNITS = {
    str(type): Unit(f"{type} records", describe(record).size_bytes or 0)
    for type, record in DISK_RECORDS.items()
}
Pools: Any = make_record(
    "Pools",
    [
        (name, Annotated[bytes, Size(parent.header.thing_counts[name], unit)])
        for name, unit in RECORD_UNITS.items()
    ],
)
"""The records of each type of thing. They stay bytes, which the model has views of."""


class DungeonFile(Record, endian="little"):
    """A whole dungeon, without compression. Maps may overlap or be cut off, so their data stays bytes."""

    header: Header
    maps: Annotated[list[MapDescriptor], Count(this.header.map_count)]
    column_index: Annotated[list[u16], Count(sum_of(this.maps.each.width))]
    first_things: Annotated[list[u16], Count(this.header.first_thing_count), REFERENCE]
    text_words: Annotated[list[u16], Count(this.header.text_size_words)]
    things: Pools
    map_data: Annotated[bytes, Bytes(this.header.map_data_size)]
    checksum: Annotated[u16 | None, If(stream_position < stream_size)] = None


def dungeon_bytes(header: Header, maps: Iterable[MapDescriptor]) -> int:
    """The size that a `DungeonFile` would have without a checksum, which tells one from other files."""
    words = sum(map.width for map in maps) + header.first_thing_count + header.text_size_words
    things = sum(getattr(header.thing_counts, name) * unit.size_bytes for name, unit in RECORD_UNITS.items())
    return HEADER_BYTES + DESCRIPTOR_BYTES * header.map_count + 2 * words + things + header.map_data_size


class CompressionHeader(Record, endian="big", size=28):
    """What precedes the bit stream of a compressed dungeon."""

    signature: u16
    unpacked_size: u32
    dungeon_id: u16
    short_codes: Annotated[bytes, Bytes(4), Doc("The bytes that take 3 bits")]
    medium_codes: Annotated[bytes, Bytes(16), Doc("The bytes that take 6 bits")]


class SquareRecord(Record, size=1):
    """What the byte of every square has. The low four bits depend on the element."""

    element: Annotated[int, Bits(u8, 5, 7, at=0)] = 0
    has_things: Annotated[bool, Bits(u8, 4, at=0)] = False


class WallSquare(SquareRecord, size=1):
    random_west: Annotated[bool, Bits(u8, 0, at=0), Doc("A random ornament may appear")] = False
    random_south: Annotated[bool, Bits(u8, 1, at=0)] = False
    random_east: Annotated[bool, Bits(u8, 2, at=0)] = False
    random_north: Annotated[bool, Bits(u8, 3, at=0)] = False


class CorridorSquare(SquareRecord, size=1):
    random_ornament: Annotated[bool, Bits(u8, 3, at=0)] = False


class PitSquare(SquareRecord, size=1):
    imaginary: Annotated[bool, Bits(u8, 0, at=0)] = False
    invisible: Annotated[bool, Bits(u8, 2, at=0)] = False
    open: Annotated[bool, Bits(u8, 3, at=0)] = False


class StairsSquare(SquareRecord, size=1):
    up: Annotated[bool, Bits(u8, 2, at=0)] = False
    north_south: Annotated[bool, Bits(u8, 3, at=0), Doc("The way in which they are walked")] = False


class DoorSquare(SquareRecord, size=1):
    state: Annotated[int, Bits(u8, 0, 2, at=0), Doc("0 open, 1 to 4 quarters shut, 5 destroyed")] = 0
    north_south: Annotated[bool, Bits(u8, 3, at=0), Doc("The way in which it is walked")] = False


class TeleporterSquare(SquareRecord, size=1):
    visible: Annotated[bool, Bits(u8, 2, at=0)] = False
    active: Annotated[bool, Bits(u8, 3, at=0)] = False


class FakewallSquare(SquareRecord, size=1):
    imaginary: Annotated[bool, Bits(u8, 0, at=0)] = False
    open: Annotated[bool, Bits(u8, 2, at=0)] = False
    random_ornament: Annotated[bool, Bits(u8, 3, at=0)] = False


SQUARE_RECORDS: Mapping[Element, type[SquareRecord]] = {
    Element.WALL: WallSquare,
    Element.CORRIDOR: CorridorSquare,
    Element.PIT: PitSquare,
    Element.STAIRS: StairsSquare,
    Element.DOOR: DoorSquare,
    Element.TELEPORTER: TeleporterSquare,
    Element.FAKEWALL: FakewallSquare,
    Element.INVALID: SquareRecord,
}


def usual_square(element: Element, *, north_south: bool) -> SquareRecord:
    """A square as an author who has only painted it would expect it."""
    usual = {
        Element.PIT: PitSquare(open=True),
        Element.STAIRS: StairsSquare(north_south=north_south),
        Element.DOOR: DoorSquare(state=4, north_south=north_south),
        Element.TELEPORTER: TeleporterSquare(active=True),
    }
    record = usual.get(element) or SQUARE_RECORDS[element]()
    record.element = int(element)
    return record
