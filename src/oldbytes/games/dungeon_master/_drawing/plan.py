"""A map as plain data, for whatever draws it. ``dataclasses.asdict`` gives JSON's types."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from oldbytes.core import Severity
from oldbytes.layout import describe

from .._checks import Fault, find_faults
from .._format import text_codes
from .._format.records import Group, Projectile, Scroll, Sensor, Teleporter, Text, kind_of
from .._format.structure import SQUARE_RECORDS, StairsSquare
from .._format.things import END, FIRST_SPELL, NONE, Element, Square, Thing
from .._model import vocabulary
from .._model.dungeon import Dungeon, Script, across_levels
from .._model.list_walk import Chain, Survey
from .._model.sensors import alcove_sides, reading_of
from .._textform import Setting, square_words, thing_words


@dataclass(frozen=True)
class PlanSquare:
    element: str
    fields: dict[str, int]
    """What its byte says, under the names of its record."""
    words: str
    """The same as the text form has it, and as `paint_square` takes it."""
    leads_to: Square | None
    """For stairs and pits."""


@dataclass(frozen=True)
class PlanThing:
    """``name`` is such as ``door 0``. A thing that is ``inside`` another follows it."""

    name: str
    type: str
    path: str
    x: int
    y: int
    cell: int
    inside: str | None
    depth: int
    label: str
    words: str
    text: str | None
    count: int
    """The creatures in a group; otherwise 1."""


@dataclass(frozen=True)
class PlanWire:
    """From a sensor or teleporter to its target. ``effect`` is a sensor's, or ``teleport``."""

    thing: str
    effect: str
    source: Square
    target: Square
    target_cell: int | None


@dataclass(frozen=True)
class PlanFault:
    code: str
    severity: Severity
    message: str
    path: str
    x: int
    y: int
    chain: list[str]
    """For a broken list, its things and then the word at fault."""


@dataclass(frozen=True)
class Plan:
    """``rows[y][x]`` are the squares. ``wires`` include the teleporters that arrive from other maps."""

    number: int
    level: int
    origin: tuple[int, int]
    width: int
    height: int
    party: tuple[int, int, int] | None
    """On the first map: x, y and direction."""
    rows: list[list[PlanSquare]]
    things: list[PlanThing]
    wires: list[PlanWire]
    faults: list[PlanFault]


def label_of(survey: Survey, thing: Thing) -> str | None:
    """A thing in a few words: ``samurai sword``, ``mummy``, ``keyhole: iron key``."""
    record, home = survey.dungeon.things[thing], survey.home(thing)
    if record.next == NONE:
        return "free"
    if (kind := kind_of(record)) is not None:
        return vocabulary.KINDS[thing.type].get(kind)
    if isinstance(record, Sensor) and home:
        return reading_of(survey, thing).label
    if isinstance(record, Teleporter):
        return f"to {Square(record.map, record.x, record.y)}"
    if isinstance(record, Projectile) and FIRST_SPELL <= record.slot < END:
        return vocabulary.EXPLOSIONS.get(record.slot - FIRST_SPELL)
    return None


def text_index(survey: Survey, thing: Thing) -> int | None:
    """The text record that has the words of a text or a scroll."""
    record = survey.dungeon.things[thing]
    if isinstance(record, Scroll) and record.text < len(survey.dungeon.things.text):
        return record.text
    return thing.index if isinstance(record, Text) else None


def plan_of(survey: Survey, number: int, faults: Iterable[Fault] | None = None) -> Plan:
    """``faults`` are the dungeon's, if they are known already."""
    dungeon = survey.dungeon
    map, start = dungeon.map(number), dungeon.party_start
    return Plan(
        number,
        map.level,
        (map.descriptor.origin_x, map.descriptor.origin_y),
        map.width,
        map.height,
        (start.x, start.y, start.direction) if number == 0 else None,
        [[_square(dungeon, Square(number, x, y)) for x in range(map.width)] for y in range(map.height)],
        list(_things(survey, number)),
        [wire for wire in _wires(survey) if number in (wire.source.map, wire.target.map)],
        list(_faults(survey, number, find_faults(survey) if faults is None else faults)),
    )


_SQUARE_FIELDS = {
    element: [field.name for field in describe(record).fields if field.name != "element"]
    for element, record in SQUARE_RECORDS.items()
}


def _square(dungeon: Dungeon, square: Square) -> PlanSquare:
    element, record = dungeon.element(square), dungeon.maps[square.map].square(square.x, square.y)
    leads_to = None
    if element in (Element.STAIRS, Element.PIT):
        leads_to = across_levels(dungeon, square, -1 if isinstance(record, StairsSquare) and record.up else 1)
    fields = {name: getattr(record, name) for name in _SQUARE_FIELDS[element]}
    words = square_words(record) if element > Element.CORRIDOR else []
    return PlanSquare(str(element), fields, " ".join(["up"] * fields.get("up", 0) + words), leads_to)


def _things(survey: Survey, number: int) -> Iterator[PlanThing]:
    dungeon, script = survey.dungeon, Script(survey.dungeon)
    names = [str(other) for other in range(len(dungeon.maps))]
    squares = [owner for owner in survey.chains if isinstance(owner, Square) and owner.map == number]
    for square in sorted(squares, key=lambda square: (square.y, square.x)):
        setting = Setting(square, dungeon.maps[number], names, alcove_sides(survey, square))
        for thing in survey.below(square):
            record, home = dungeon.things[thing], survey.homes[thing.identity]
            text = None if (index := text_index(survey, thing)) is None else script.read(index)
            champion = text_codes.as_champion(text) if text else None
            yield PlanThing(
                str(thing),
                str(thing.type),
                thing.path,
                square.x,
                square.y,
                thing.cell,
                str(home.owner) if home.depth else None,
                home.depth,
                "champion" if champion else label_of(survey, thing) or str(thing.type),
                " ".join(thing_words(record, thing.cell, setting)),
                champion.shown if champion else text,
                record.count_minus_1 + 1 if isinstance(record, Group) else 1,
            )


def _wires(survey: Survey) -> Iterator[PlanWire]:
    for chain in survey.chains.values():
        for thing in chain.things:
            record, square = survey.dungeon.things[thing], chain.square
            if isinstance(record, Teleporter):
                yield PlanWire(str(thing), "teleport", square, Square(record.map, record.x, record.y), None)
            elif isinstance(record, Sensor) and (target := reading_of(survey, thing).target):
                effect, there = vocabulary.EFFECTS[record.effect], Square(square.map, target.x, target.y)
                yield PlanWire(str(thing), effect, square, there, target.cell)


def _faults(survey: Survey, number: int, faults: Iterable[Fault]) -> Iterator[PlanFault]:
    broken: dict[object, Chain] = {
        (it.square, it.fault, it.end.identity): it for it in survey.chains.values() if it.fault
    }
    for fault in faults:
        if fault.square and fault.square.map == number:
            chain = broken.get((fault.square, fault.code, fault.thing))
            names = [str(thing) for thing in (*chain.things, chain.end)] if chain else []
            yield PlanFault(fault.code, fault.severity, fault.text, fault.where, *fault.square[1:], names)
