"""The 13 thing records, as they lie on disk and in ScummVM's memory.

Each serves both byte orders: pass ``endian="big"`` for the Atari ST, Amiga, X68000 and Macintosh.
The facts come from ScummVM's ``engines/dm``, ReDMCSB and CSBwin.
"""

from collections.abc import Mapping
from typing import Annotated

from oldbytes.layout import Bits, Doc, Names, Record, RefersTo, u8, u16

from . import names
from .things import END, NONE, ThingType

REFERENCE = Names({END: "end", NONE: "none"})
"""Marks a word that names a thing."""
CENTRED = 255
"""The ``cells`` of a group whose one creature stands in the middle."""


class ThingRecord(Record, endian="little"):
    """What every record starts with."""

    next: Annotated[
        u16, Doc("The next thing in the list; 0xFFFE ends it, 0xFFFF marks a free record"), REFERENCE
    ] = END


class Door(ThingRecord, size=4):
    """The leaf of a door square."""

    door_set: Annotated[int, Bits(u16, 0, at=2), Doc("Which of the map's two door sets")] = 0
    ornament: Annotated[int, Bits(u16, 1, 4, at=2), Doc("Ordinal in the map's door ornaments")] = 0
    vertical: Annotated[bool, Bits(u16, 5, at=2), Doc("Opens upwards")] = False
    button: Annotated[bool, Bits(u16, 6, at=2)] = False
    magic_breaks: Annotated[bool, Bits(u16, 7, at=2)] = False
    melee_breaks: Annotated[bool, Bits(u16, 8, at=2)] = False


class Teleporter(ThingRecord, size=6):
    """Where a teleporter square leads."""

    x: Annotated[int, Bits(u16, 0, 4, at=2)] = 0
    y: Annotated[int, Bits(u16, 5, 9, at=2)] = 0
    rotation: Annotated[int, Bits(u16, 10, 11, at=2), Doc("Quarter turns clockwise")] = 0
    absolute: Annotated[bool, Bits(u16, 12, at=2), Doc("The rotation replaces the facing")] = False
    scope: Annotated[
        int,
        Bits(u16, 13, 14, at=2),
        Doc("0 items, 1 creatures, 2 items and party, 3 all"),
        Names(names.SCOPES),
    ] = 0
    audible: Annotated[bool, Bits(u16, 15, at=2)] = False
    map: Annotated[
        int, Bits(u16, 8, 15, at=4), Doc("Index of the target's map, not its level"), RefersTo("maps")
    ] = 0


class Text(ThingRecord, size=4):
    """An inscription, a message, a champion, or the words of a scroll."""

    visible: Annotated[bool, Bits(u16, 0, at=2)] = False
    offset: Annotated[int, Bits(u16, 3, 15, at=2), Doc("In words, into the text data")] = 0


class SensorTarget(Record, endian="little", size=8, padded=True):
    """A sensor's ``action``, when it acts on another square."""

    target_cell: Annotated[int, Bits(u16, 4, 5, at=6)] = 0
    target_x: Annotated[int, Bits(u16, 6, 10, at=6)] = 0
    target_y: Annotated[int, Bits(u16, 11, 15, at=6)] = 0


class Sensor(ThingRecord, size=8):
    """A switch, pressure plate, launcher, generator or portrait."""

    __overlays__ = (SensorTarget,)

    kind: Annotated[int, Bits(u16, 0, 6, at=2), Doc("Means one thing on a wall and another on a floor")] = 0
    data: Annotated[int, Bits(u16, 7, 15, at=2), Doc("By kind: an icon, a creature, a count...")] = 0
    once: Annotated[bool, Bits(u16, 2, at=4)] = False
    effect: Annotated[
        int, Bits(u16, 3, 4, at=4), Doc("0 set, 1 clear, 2 toggle, 3 hold"), Names(names.EFFECTS)
    ] = 0
    revert: Annotated[bool, Bits(u16, 5, at=4)] = False
    audible: Annotated[bool, Bits(u16, 6, at=4)] = False
    value: Annotated[int, Bits(u16, 7, 10, at=4), Doc("The delay in ticks; a generator's count")] = 0
    local: Annotated[bool, Bits(u16, 11, at=4), Doc("Acts on its own square")] = False
    ornament: Annotated[int, Bits(u16, 12, 15, at=4), Doc("Ordinal in the map's ornaments")] = 0
    action: Annotated[int, Bits(u16, 4, 15, at=6), Doc("Unless local: cell, x << 2, y << 7")] = 0


class Group(ThingRecord, size=16):
    """One to four creatures of a kind."""

    slot: Annotated[u16, Doc("The first item carried"), REFERENCE] = END
    kind: Annotated[u8, Names(names.CREATURES)] = 0
    cells: Annotated[u8, Doc("Two bits a creature; 255 is one in the centre")] = 255
    health0: u16 = 0
    health1: u16 = 0
    health2: u16 = 0
    health3: u16 = 0
    behaviour: Annotated[int, Bits(u16, 0, 3, at=14), Names(names.BEHAVIOURS)] = 0
    count_minus_1: Annotated[int, Bits(u16, 5, 6, at=14)] = 0
    direction: Annotated[int, Bits(u16, 8, 9, at=14), Names(names.DIRECTIONS)] = 0
    keep: Annotated[bool, Bits(u16, 10, at=14), Doc("Never discarded from a full pool")] = False


class Weapon(ThingRecord, size=4):
    """A weapon, a torch or a staff."""

    kind: Annotated[int, Bits(u16, 0, 6, at=2), Names(names.WEAPONS)] = 0
    keep: Annotated[bool, Bits(u16, 7, at=2), Doc("Never discarded from a full pool")] = False
    cursed: Annotated[bool, Bits(u16, 8, at=2)] = False
    poisoned: Annotated[bool, Bits(u16, 9, at=2)] = False
    charges: Annotated[int, Bits(u16, 10, 13, at=2)] = 0
    broken: Annotated[bool, Bits(u16, 14, at=2)] = False
    lit: Annotated[bool, Bits(u16, 15, at=2)] = False


class Armour(ThingRecord, size=4):
    """Clothing, armour or a shield."""

    kind: Annotated[int, Bits(u16, 0, 6, at=2), Names(names.ARMOUR)] = 0
    keep: Annotated[bool, Bits(u16, 7, at=2), Doc("Never discarded from a full pool")] = False
    cursed: Annotated[bool, Bits(u16, 8, at=2)] = False
    charges: Annotated[int, Bits(u16, 9, 12, at=2)] = 0
    broken: Annotated[bool, Bits(u16, 13, at=2)] = False


class Scroll(ThingRecord, size=4):
    """A scroll. It owns its text record, which is on no list."""

    text: Annotated[int, Bits(u16, 0, 9, at=2), Doc("Index of its text record"), RefersTo("things.text")] = 0
    closed: Annotated[int, Bits(u16, 10, 15, at=2), Doc("0 or 1")] = 0


class Potion(ThingRecord, size=4):
    """A flask or a bomb."""

    power: Annotated[int, Bits(u16, 0, 7, at=2)] = 0
    kind: Annotated[int, Bits(u16, 8, 14, at=2), Names(names.POTIONS)] = 0
    keep: Annotated[bool, Bits(u16, 15, at=2), Doc("Never discarded from a full pool")] = False


class Container(ThingRecord, size=8):
    """A chest."""

    slot: Annotated[u16, Doc("The first item inside"), REFERENCE] = END
    kind: Annotated[int, Bits(u16, 1, 2, at=4), Names(names.CONTAINERS)] = 0
    unused: Annotated[u16, Doc("A word, so that it follows a change of byte order")] = 0


class Junk(ThingRecord, size=4):
    """Any other item: keys, coins, food."""

    kind: Annotated[int, Bits(u16, 0, 6, at=2), Names(names.JUNK)] = 0
    keep: Annotated[bool, Bits(u16, 7, at=2), Doc("Never discarded from a full pool")] = False
    cursed: Annotated[bool, Bits(u16, 8, at=2)] = False
    charges: Annotated[int, Bits(u16, 14, 15, at=2), Doc("Water left; for bones, the champion")] = 0


class Projectile(ThingRecord, size=8):
    """An item or a spell in flight."""

    slot: Annotated[u16, Doc("One item, or 0xFF80 plus a kind of explosion; not a list"), REFERENCE] = END
    energy: u8 = 0
    attack: u8 = 0
    event: Annotated[u16, Doc("Index in the timeline")] = 0


class Explosion(ThingRecord, size=4):
    """A blast, a cloud or a fluxcage."""

    kind: Annotated[int, Bits(u16, 0, 6, at=2), Names(names.EXPLOSIONS)] = 0
    centred: Annotated[bool, Bits(u16, 7, at=2)] = False
    attack: Annotated[int, Bits(u16, 8, 15, at=2)] = 0


class ScummVMGroup(ThingRecord, size=18):
    """A group in ScummVM's memory and saves, where ``kind`` and ``cells`` take a word each."""

    slot: u16 = END
    kind: u16 = 0
    cells: u16 = 255
    health0: u16 = 0
    health1: u16 = 0
    health2: u16 = 0
    health3: u16 = 0
    behaviour: Annotated[int, Bits(u16, 0, 3, at=16)] = 0
    count_minus_1: Annotated[int, Bits(u16, 5, 6, at=16)] = 0
    direction: Annotated[int, Bits(u16, 8, 9, at=16)] = 0
    keep: Annotated[bool, Bits(u16, 10, at=16)] = False


class ScummVMProjectile(ThingRecord, size=10):
    """A projectile in ScummVM's memory and saves, where ``energy`` and ``attack`` take a word each."""

    slot: u16 = END
    energy: u16 = 0
    attack: u16 = 0
    event: u16 = 0


DISK_RECORDS: Mapping[ThingType, type[ThingRecord]] = {
    ThingType.DOOR: Door,
    ThingType.TELEPORTER: Teleporter,
    ThingType.TEXT: Text,
    ThingType.SENSOR: Sensor,
    ThingType.GROUP: Group,
    ThingType.WEAPON: Weapon,
    ThingType.ARMOUR: Armour,
    ThingType.SCROLL: Scroll,
    ThingType.POTION: Potion,
    ThingType.CONTAINER: Container,
    ThingType.JUNK: Junk,
    ThingType.PROJECTILE: Projectile,
    ThingType.EXPLOSION: Explosion,
}
SCUMMVM_RECORDS: Mapping[str, type[ThingRecord]] = {
    "TextString" if record is Text else record.__name__: record for record in DISK_RECORDS.values()
} | {"Group": ScummVMGroup, "Projectile": ScummVMProjectile}
"""All 13 as they lie in ScummVM's memory, by the names that it gives them."""
_KINDED = (Group, Weapon, Armour, Potion, Container, Junk, Explosion)


def kind_of(record: ThingRecord) -> int | None:
    """Which item, creature or explosion a record is, if it is one."""
    return record.kind if isinstance(record, _KINDED) else None


def type_of(record: ThingRecord) -> ThingType:
    return next(type for type, declared in DISK_RECORDS.items() if isinstance(record, declared))
