"""Faults in one thing's record: its kind, its ornament and its target."""

from collections.abc import Iterator

from .._format.records import CENTRED, Door, Group, Sensor, Teleporter, ThingRecord, kind_of
from .._format.things import (
    Element,
    Square,
    Thing,
    ThingType,
)
from .._model import vocabulary
from .._model.creatures import creature
from .._model.dungeon import Dungeon
from .._model.sensors import SensorReading
from .faults import Fault


def thing_faults(dungeon: Dungeon, thing: Thing, square: Square) -> Iterator[Fault]:
    for code, field, text in record_faults(dungeon, thing.type, dungeon.things[thing], square):
        yield Fault(code, thing.path + field, f"{thing} {text}", square, thing)


def record_faults(
    dungeon: Dungeon, type: ThingType, record: ThingRecord, square: Square
) -> Iterator[tuple[str, str, str]]:
    """What is wrong with a record if it lies on ``square``: a code, a field and half a sentence."""
    map = dungeon.maps[square.map]
    if (kind := kind_of(record)) is not None:
        allowed = map.creatures if type is ThingType.GROUP else None
        yield from _kind_faults("kind", kind, vocabulary.KINDS[type], allowed)
        if isinstance(record, Group):
            yield from _crowd_faults("count_minus_1", kind, record.count_minus_1 + 1)
            if record.count_minus_1 and (
                record.cells == CENTRED or not getattr(record, f"health{record.count_minus_1}")
            ):
                yield "group-incomplete", "", "has a creature without health or without a cell; give it both"
    elif isinstance(record, Door):
        yield from _ornament_faults(record.ornament, map.door_ornaments)
    elif isinstance(record, Teleporter):
        if not dungeon.contains(there := Square(record.map, record.x, record.y)):
            yield "teleporter-target-outside", "", f"leads to {there}, which does not exist; rewire it"
    elif isinstance(record, Sensor):
        reading = SensorReading(record, dungeon.element(square) is Element.WALL)
        yield from _ornament_faults(record.ornament, map.ornaments_at(square.x, square.y))
        if reading.role == "generator":
            yield from _kind_faults("data", record.data, vocabulary.CREATURES, map.creatures)
            yield from _crowd_faults("value", record.data, record.value & 7)
        if (target := reading.target) and not map.contains(target.x, target.y):
            text = (
                f"aims at x {target.x}, y {target.y}, but the map is {map.width} by {map.height}; rewire it"
            )
            yield "sensor-target-outside", ".action", text


def _kind_faults(
    field: str, kind: int, kinds: vocabulary.Names, allowed: list[int] | None
) -> Iterator[tuple[str, str, str]]:
    if kind not in kinds:
        text = f"has kind {kind}, which the game does not have (the last is {max(kinds)}); choose another"
        yield "kind-range", f".{field}", text
    elif allowed is not None and kind not in allowed:
        text = (
            f"needs the {kinds[kind]}, whose pictures this map does not load; add it to the map's creatures"
        )
        yield "creature-not-allowed", f".{field}", text


def _crowd_faults(field: str, kind: int, count: int) -> Iterator[tuple[str, str, str]]:
    if count > (most := creature(kind).most_in_a_group):
        text = f"has {count} creatures, and a square has room for {most} of this kind; take some out"
        yield "group-too-large", f".{field}", text


def _ornament_faults(ordinal: int, listed: list[int]) -> Iterator[tuple[str, str, str]]:
    if ordinal > len(listed):
        yield (
            "ornament-range",
            ".ornament",
            f"has ornament {ordinal} of the map's {len(listed)}; choose another",
        )
