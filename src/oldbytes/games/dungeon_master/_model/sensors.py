"""What a sensor's ``data`` and ``action`` mean, which depends on its kind and on whether it is on a wall."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from .._format.records import Sensor
from .._format.things import Element, Square, Thing, ThingType
from . import vocabulary
from .list_walk import Survey

Role = Literal["remote", "local", "launcher", "generator", "passive"]
DataMeaning = Literal["item", "spell", "creature", "facing", "portrait", "count", "data"]


class OnFloor(IntEnum):
    """The kinds of sensor on any square but a wall."""

    DISABLED = 0
    ANYTHING = 1
    PARTY_OR_CREATURE = 2
    PARTY = 3
    ITEM = 4
    PARTY_ON_STAIRS = 5
    GENERATOR = 6
    CREATURE = 7
    PARTY_CARRYING = 8
    VERSION_CHECK = 9


class OnWall(IntEnum):
    """The kinds of sensor on a wall."""

    DISABLED = 0
    CLICK = 1
    CLICK_WITH_ANY_ITEM = 2
    CLICK_WITH_ITEM = 3
    LOCK = 4
    GATE = 5
    COUNTDOWN = 6
    ITEM_LAUNCHER = 7
    SPELL_LAUNCHER = 8
    DOUBLE_ITEM_LAUNCHER = 9
    DOUBLE_SPELL_LAUNCHER = 10
    LOCK_AND_ROTATE = 11
    GIVER = 12
    HOLDER = 13
    SQUARE_LAUNCHER = 14
    DOUBLE_SQUARE_LAUNCHER = 15
    EXCHANGER = 16
    LOCK_AND_VANISH = 17
    END_GAME = 18
    PORTRAIT = 127


class InAlcove(IntEnum):
    """What the first kinds of `OnWall` mean when an item is put into the wall or taken out."""

    ANY_ITEM = 1
    ITEM = 2
    OTHER_ITEM = 3


LOCKS = frozenset({OnWall.LOCK, OnWall.LOCK_AND_ROTATE, OnWall.LOCK_AND_VANISH})
ITEM_LAUNCHERS = frozenset({OnWall.ITEM_LAUNCHER, OnWall.DOUBLE_ITEM_LAUNCHER})
SPELL_LAUNCHERS = frozenset({OnWall.SPELL_LAUNCHER, OnWall.DOUBLE_SPELL_LAUNCHER})
SQUARE_LAUNCHERS = frozenset({OnWall.SQUARE_LAUNCHER, OnWall.DOUBLE_SQUARE_LAUNCHER})
LAUNCHERS = ITEM_LAUNCHERS | SPELL_LAUNCHERS | SQUARE_LAUNCHERS
CLICKED = LOCKS | {
    OnWall.CLICK,
    OnWall.CLICK_WITH_ANY_ITEM,
    OnWall.CLICK_WITH_ITEM,
    OnWall.GIVER,
    OnWall.HOLDER,
    OnWall.EXCHANGER,
    OnWall.PORTRAIT,
}
ROTATIONS = frozenset({1, 2})
"""The local actions that move the first sensor of a side behind the last."""

_FLOOR_DATA: Mapping[int, DataMeaning] = {
    OnFloor.PARTY: "facing",
    OnFloor.ITEM: "item",
    OnFloor.GENERATOR: "creature",
    OnFloor.PARTY_CARRYING: "item",
}
_WALL_DATA: Mapping[int, DataMeaning] = {
    OnWall.COUNTDOWN: "count",
    OnWall.PORTRAIT: "portrait",
    **dict.fromkeys(SPELL_LAUNCHERS, "spell"),
    **dict.fromkeys(
        (*LOCKS, *ITEM_LAUNCHERS, OnWall.CLICK_WITH_ITEM, OnWall.GIVER, OnWall.HOLDER, OnWall.EXCHANGER),
        "item",
    ),
}
_PART_NAMES: Mapping[tuple[bool, int], tuple[str, ...]] = {
    (True, OnWall.CLICK): ("lever", "button"),
    (True, OnWall.LOCK): ("keyhole", "coin slot"),
}
"""By whether it is on a wall, and its kind: the words of an ornament's name that say what a sensor is."""
DATA_NAMES: Mapping[DataMeaning, vocabulary.Names] = {
    "item": vocabulary.ICONS,
    "spell": vocabulary.EXPLOSIONS,
    "creature": vocabulary.CREATURES,
    "facing": {0: "any", **{number + 1: name for number, name in vocabulary.DIRECTIONS.items()}},
}


class Target(NamedTuple):
    """Where a remote sensor sends its message, on its own map."""

    x: int
    y: int
    cell: int

    @classmethod
    def of(cls, action: int) -> "Target":
        return cls(action >> 2 & 31, action >> 7, action & 3)

    @property
    def action(self) -> int:
        return self.cell | self.x << 2 | self.y << 7


@dataclass(frozen=True, slots=True)
class SensorReading:
    """A sensor, read for the square that it is on."""

    sensor: Sensor
    on_wall: bool
    in_alcove: bool = False
    """Whether its side of the wall shows an alcove, or can come to."""
    ornament: int | None = None
    """The ornament's own number."""

    @property
    def kinds(self) -> vocabulary.Names:
        # The button of a secret alcove is clicked while it hides the alcove.
        is_button = self.sensor.kind == OnWall.CLICK and self.ornament not in (None, *vocabulary.ALCOVES)
        if self.in_alcove and not is_button:
            return vocabulary.ALCOVE_SENSORS
        return vocabulary.WALL_SENSORS if self.on_wall else vocabulary.FLOOR_SENSORS

    @property
    def role(self) -> Role:
        """Which reading ``action`` has. A passive sensor has no use for it."""
        kind = self.sensor.kind
        if kind == 0 or (self.on_wall and kind in (OnWall.END_GAME, OnWall.PORTRAIT)):
            return "passive"
        if self.on_wall and kind in LAUNCHERS:
            return "launcher"
        if not self.on_wall and kind == OnFloor.GENERATOR:
            return "generator"
        return "local" if self.sensor.local else "remote"

    @property
    def data_meaning(self) -> DataMeaning:
        kind = self.sensor.kind
        if self.in_alcove and kind == InAlcove.ITEM:
            return "item"
        return (_WALL_DATA if self.on_wall else _FLOOR_DATA).get(kind, "data")

    @property
    def needs_its_item(self) -> bool:
        """Whether ``data`` is an item that must be brought to it, as opposed to one that it makes."""
        makes = self.on_wall and self.sensor.kind in (*ITEM_LAUNCHERS, OnWall.GIVER)
        avoids = self.sensor.revert or (self.in_alcove and self.sensor.kind == InAlcove.OTHER_ITEM)
        return self.data_meaning == "item" and not makes and not avoids

    @property
    def is_gate(self) -> bool:
        return self.on_wall and self.sensor.kind == OnWall.GATE

    @property
    def target(self) -> Target | None:
        return Target.of(self.sensor.action) if self.role == "remote" else None

    @property
    def label(self) -> str:
        """What a designer would call it: ``lever``, ``keyhole: iron key``, ``pressure plate: party``."""
        sensor = self.sensor
        looks = vocabulary.WALL_ORNAMENTS if self.on_wall else vocabulary.FLOOR_ORNAMENTS
        look = "" if self.ornament is None else looks.get(self.ornament, "")
        kind = self.kinds.get(sensor.kind, f"kind {sensor.kind}")
        subject = DATA_NAMES.get(self.data_meaning, {}).get(sensor.data, "any")
        if not sensor.kind:
            return look or kind
        if self.is_gate:
            return f"gate: {spell_bits(sensor.data)}, wants {spell_bits(sensor.data >> 4)}"
        if self.in_alcove and sensor.kind <= InAlcove.OTHER_ITEM and self.ornament in vocabulary.ALCOVES:
            return "alcove: " + ("any item", subject, f"any but {subject}")[sensor.kind - 1]
        name = next((word for word in _PART_NAMES.get((self.on_wall, sensor.kind), ()) if word in look), kind)
        label = name if subject == "any" else f"{name}: {subject}"
        return f"pressure plate: {label.replace(':', '')}" if look.endswith("plate") else label


def spell_bits(number: int) -> str:
    """A gate's four bits, in the order of the cells that messages name: north, east, south, west."""
    return f"{number & 15:04b}"[::-1]


def ornament_of(survey: Survey, sensor: Thing, square: Square) -> int | None:
    listed = survey.dungeon.maps[square.map].ornaments_at(square.x, square.y)
    ordinal = survey.dungeon.things.sensor[sensor.index].ornament
    return listed[ordinal - 1] if 0 < ordinal <= len(listed) else None


def alcove_sides(survey: Survey, square: Square) -> frozenset[int]:
    """The sides of a wall on which any sensor has an alcove for its ornament."""
    if survey.dungeon.element(square) is not Element.WALL:
        return frozenset()
    sensors = (thing for thing in survey.on(square) if thing.type is ThingType.SENSOR)
    return frozenset(it.cell for it in sensors if ornament_of(survey, it, square) in vocabulary.ALCOVES)


def reading_of(survey: Survey, sensor: Thing) -> SensorReading:
    """Of a sensor that is on a list."""
    home = survey.homes[sensor.identity]
    record, square = survey.dungeon.things.sensor[sensor.index], home.square
    on_wall = survey.dungeon.element(square) is Element.WALL
    in_alcove = (
        on_wall
        and record.kind <= InAlcove.OTHER_ITEM
        and home.cell_of(sensor) in alcove_sides(survey, square)
    )
    return SensorReading(record, on_wall, in_alcove, ornament_of(survey, sensor, square))
