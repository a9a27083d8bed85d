"""References to things, and the squares that they lie on."""

import re
from enum import IntEnum
from typing import NamedTuple, Self

from oldbytes.core import InvalidValueError

END = 0xFFFE
"""Ends a list. Zero does not: it is door 0."""
NONE = 0xFFFF
"""No thing. As a record's ``next``, it marks the record as free."""
FIRST_SPELL = 0xFF80
"""Plus a kind of explosion: a spell in flight, which has no record."""
IDENTITY_MASK = 0x3FFF
MAX_RECORDS = 1024
CHEST_SLOTS = 8
"""The game opens a chest into so many slots. It loses any further items, or overruns its table."""
EXTRA_FIRST_THINGS = 300
"""The slots that a new game adds to the first-thing table."""


class ThingType(IntEnum):
    """The types of thing, each with its own pool of records. Numbers 11 to 13 have no records."""

    DOOR = 0
    TELEPORTER = 1
    TEXT = 2
    SENSOR = 3
    GROUP = 4
    WEAPON = 5
    ARMOUR = 6
    SCROLL = 7
    POTION = 8
    CONTAINER = 9
    JUNK = 10
    PROJECTILE = 14
    EXPLOSION = 15

    def __str__(self) -> str:
        return self.name.lower()

    @property
    def extra(self) -> int:
        """How many free records a new game adds to the pool."""
        return _EXTRA.get(self, 0)

    @property
    def cap(self) -> int:
        """The most records in play. Higher explosion numbers would be taken for spells."""
        return 768 if self is ThingType.EXPLOSION else MAX_RECORDS


_EXTRA = {
    ThingType.GROUP: 75,
    ThingType.WEAPON: 100,
    ThingType.ARMOUR: 120,
    ThingType.POTION: 5,
    ThingType.JUNK: 140,
    ThingType.PROJECTILE: 60,
    ThingType.EXPLOSION: 50,
}
TYPES_BY_NAME = {str(type): type for type in ThingType}
_TYPES_BY_NUMBER = {int(type): type for type in ThingType}
FIXTURES = frozenset(type for type in ThingType if type <= ThingType.SENSOR)
"""The types that must come first in a square's list."""
ITEMS = frozenset(type for type in ThingType if ThingType.WEAPON <= type <= ThingType.JUNK)
HOLDERS = frozenset({ThingType.GROUP, ThingType.CONTAINER, ThingType.PROJECTILE})
"""The types that have a ``slot``."""


class Thing(int):
    """A reference to a record, as the word that lists hold. It also says in which cell the thing lies."""

    __slots__ = ()

    @classmethod
    def of(cls, type: ThingType, index: int, cell: int = 0) -> Self:
        if not 0 <= index < MAX_RECORDS:
            raise InvalidValueError(f"expected a record number from 0 to {MAX_RECORDS - 1}, found {index}")
        return cls(type << 10 | index).in_cell(cell)

    @classmethod
    def named(cls, name: str) -> Self:
        """The thing called ``door 0``, ``door:0`` or ``things.door[0]``."""
        found = re.fullmatch(r"\s*(?:things\.)?([a-z]+)[ :\[]*([0-9]{1,6})\]?\s*", name.lower())
        if not found or found[1] not in TYPES_BY_NAME:
            raise InvalidValueError(f"expected a thing such as 'door 0' or 'weapon:12', found {name!r}")
        return cls.of(TYPES_BY_NAME[found[1]], int(found[2]))

    @property
    def type(self) -> ThingType:
        try:
            return _TYPES_BY_NUMBER[self >> 10 & 15]
        except KeyError:
            raise InvalidValueError(f"0x{self:04X} has type {self >> 10 & 15}, which has no pool") from None

    @property
    def index(self) -> int:
        return self & 0x3FF

    @property
    def cell(self) -> int:
        """On a floor 0 NW, 1 NE, 2 SE, 3 SW; on a wall the side: 0 N, 1 E, 2 S, 3 W."""
        return self >> 14

    @property
    def identity(self) -> Self:
        """The same thing in cell 0. Compare these to ask whether two references name one record."""
        return self.__class__(self & IDENTITY_MASK)

    def in_cell(self, cell: int) -> Self:
        if not 0 <= cell <= 3:
            raise InvalidValueError(f"expected a cell from 0 to 3, found {cell}")
        return self.__class__(self & IDENTITY_MASK | cell << 14)

    @property
    def path(self) -> str:
        """The path of its record in a document."""
        return f"things.{self.type}[{self.index}]"

    def __bool__(self) -> bool:
        """Door 0 is the number 0, and as much a thing as any other."""
        return True

    def __str__(self) -> str:
        if self >= FIRST_SPELL:
            return {END: "end", NONE: "none"}.get(self, f"spell {self - FIRST_SPELL}")
        number = self >> 10 & 15
        return f"{_TYPES_BY_NUMBER.get(number, f'type-{number}')} {self.index}"

    def __repr__(self) -> str:
        return f"<{self}{f', cell {self.cell}' if self.cell and self < FIRST_SPELL else ''}>"


class Square(NamedTuple):
    """A place in the dungeon. x grows east and y south."""

    map: int
    x: int
    y: int

    @property
    def path(self) -> str:
        """The path of its byte in a document."""
        return f"maps[{self.map}].squares[{self.x}][{self.y}]"

    def __str__(self) -> str:
        return f"map {self.map}, x {self.x}, y {self.y}"


class Element(IntEnum):
    """What a square is."""

    WALL = 0
    CORRIDOR = 1
    PIT = 2
    STAIRS = 3
    DOOR = 4
    TELEPORTER = 5
    FAKEWALL = 6
    INVALID = 7

    def __str__(self) -> str:
        return self.name.lower()


OWN_RECORD = {Element.DOOR: ThingType.DOOR, Element.TELEPORTER: ThingType.TELEPORTER}
"""The squares whose list must start with a record of their own."""
