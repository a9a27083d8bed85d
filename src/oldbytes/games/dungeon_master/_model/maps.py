"""One map: its descriptor, its squares, and the lists of what may appear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from oldbytes.core import InvalidValueError, NotFoundError

from .._format.structure import SQUARE_RECORDS, MapContent, MapDescriptor, SquareRecord, content_bytes
from .._format.things import Element

MAX_SIDE = 32
MAX_LISTED = 15
LISTS = {
    "creatures": "creature_count",
    "wall_ornaments": "wall_ornament_count",
    "floor_ornaments": "floor_ornament_count",
    "door_ornaments": "door_ornament_count",
}
"""The lists that follow the squares, in order, and the descriptor's count of each."""

ELEMENTS = [Element(SquareRecord.parse(bytes([byte << 5])).element) for byte in range(8)]
_HAS_THINGS = SquareRecord(has_things=True).build()[0]
_FLAGGED = bytes(bool(byte & _HAS_THINGS) for byte in range(256))


@dataclass
class Map:
    """``squares`` has a byte for each, column by column. `Dungeon.build` sets the descriptor's counts."""

    descriptor: MapDescriptor
    squares: bytearray
    creatures: list[int] = field(default_factory=list)
    wall_ornaments: list[int] = field(default_factory=list)
    floor_ornaments: list[int] = field(default_factory=list)
    door_ornaments: list[int] = field(default_factory=list)

    @classmethod
    def solid(cls, width: int, height: int) -> Self:
        """A map of nothing but walls."""
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise InvalidValueError(f"a map is 1 to {MAX_SIDE} squares each way, found {width} by {height}")
        return cls(MapDescriptor(width=width, height=height), bytearray(width * height))

    @classmethod
    def read(cls, descriptor: MapDescriptor, map_data: bytes) -> Self:
        """What lies beyond ``map_data`` reads as zeros."""
        data = _padded(map_data, descriptor.offset, content_bytes(descriptor))
        content = MapContent.parse(data, arguments={"descriptor": descriptor})
        return cls(descriptor, bytearray(content.squares), *(getattr(content, name) for name in LISTS))

    def build(self) -> bytes:
        """Its part of the map data."""
        data = bytes(self.squares)
        for name, count in LISTS.items():
            listed = getattr(self, name)
            if len(listed) > MAX_LISTED:
                what = name.replace("_", " ")
                raise InvalidValueError(f"a map lists at most {MAX_LISTED} {what}, found {len(listed)}")
            setattr(self.descriptor, count, len(listed))
            data += bytes(listed)
        return data

    @property
    def width(self) -> int:
        return self.descriptor.width

    @property
    def height(self) -> int:
        return self.descriptor.height

    @property
    def level(self) -> int:
        return self.descriptor.level

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.descriptor.width and 0 <= y < self.descriptor.height

    def position(self, x: int, y: int) -> int:
        """Where a square is in ``squares``."""
        if not self.contains(x, y):
            raise NotFoundError(f"x {x}, y {y} is outside the map, which is {self.width} by {self.height}")
        return x * self.height + y

    def element(self, x: int, y: int) -> Element:
        return ELEMENTS[self.squares[self.position(x, y)] >> 5]

    def elements(self) -> Iterator[tuple[int, int, Element]]:
        """Each square's x, y and element, column by column."""
        height = self.height
        return ((at // height, at % height, ELEMENTS[byte >> 5]) for at, byte in enumerate(self.squares))

    def features(self) -> list[tuple[int, int, Element]]:
        """As `elements`, without the walls and corridors."""
        height, plain = self.height, (Element.CORRIDOR + 1) << 5
        squares = enumerate(self.squares)
        return [(at // height, at % height, ELEMENTS[byte >> 5]) for at, byte in squares if byte >= plain]

    def square(self, x: int, y: int) -> SquareRecord:
        """A view of the square's byte, with the fields that its element has."""
        return SQUARE_RECORDS[self.element(x, y)].view(self.squares, self.position(x, y))

    def flags(self) -> bytearray:
        """For each square, 1 if it has a list of things."""
        return self.squares.translate(_FLAGGED)

    def ornaments_at(self, x: int, y: int) -> list[int]:
        """The list in which a sensor on this square names its ornament."""
        return self.wall_ornaments if self.element(x, y) is Element.WALL else self.floor_ornaments

    def runs_north_south(self, x: int, y: int) -> bool:
        """Whether the walls around a square suggest that it is walked from north to south."""

        def walls(*places: tuple[int, int]) -> int:
            return sum(not self.contains(*at) or self.element(*at) is Element.WALL for at in places)

        return walls((x - 1, y), (x + 1, y)) > walls((x, y - 1), (x, y + 1))


def listed_as(listed: list[int], number: int, what: str) -> int:
    """The ordinal of ``number`` in one of a map's lists, to which it is added if need be."""
    if number not in listed:
        if len(listed) >= MAX_LISTED:
            raise InvalidValueError(f"the map lists {MAX_LISTED} {what} already, and has no room for another")
        listed.append(number)
    return listed.index(number) + 1


def _padded(data: bytes | bytearray, offset: int, size: int) -> bytes:
    return bytes(data[offset : offset + size]).ljust(size, b"\0")


@dataclass(frozen=True)
class MapData:
    """The maps as they were stored: ``spans`` has each one's offset and size, and need not tile ``data``."""

    data: bytes = b""
    spans: Sequence[tuple[int, int]] = ()

    @classmethod
    def tiled(cls, blocks: Sequence[bytes]) -> Self:
        spans, offset = [], 0
        for block in blocks:
            spans.append((offset, len(block)))
            offset += len(block)
        return cls(b"".join(blocks), spans)

    def holding(self, blocks: Sequence[bytes]) -> "MapData":
        """With these maps: each in its old place if all still fit there, and otherwise end to end."""
        if [len(block) for block in blocks] == [size for _, size in self.spans]:
            data = bytearray(self.data)
            for (offset, size), block in zip(self.spans, blocks, strict=True):
                data[offset : offset + size] = block[: max(0, len(data) - offset)]
            if all(_padded(data, *span) == block for span, block in zip(self.spans, blocks, strict=True)):
                return MapData(bytes(data), self.spans)
        return MapData.tiled(blocks)
