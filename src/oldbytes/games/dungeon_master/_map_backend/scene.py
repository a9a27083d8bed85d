"""What the page shows of a map, and where on the maps a thing or a path is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from oldbytes.core import InvalidValueError

from .._checks import find_faults
from .._drawing.plan import Plan, label_of, plan_of, text_index
from .._format import text_codes
from .._format.records import Door, Sensor, Teleporter, Text
from .._format.things import Square, Thing, ThingType
from .._model.creatures import creature
from .._model.dungeon import Script, start_square
from .._model.list_walk import Survey
from .._model.sensors import reading_of
from .._textform import champion_words

_REPAIRABLE = frozenset(
    {
        "bad-checksum",
        "column-index",
        "cycle",
        "dangling-ref",
        "door-missing",
        "empty-list",
        "free-in-list",
        "free-marker-in-list",
        "list-order",
        "scroll-text",
        "shared",
        "spare-slot-not-free",
        "table-overflow",
    }
)
_MAP_PATH = re.compile(r"maps\[(\d+)\](?:\.squares\[(\d+)\]\[(\d+)\])?")
_THING_PATH = re.compile(r"(?:things\.([a-z]+)|texts)\[(\d+)\]")


@dataclass(frozen=True)
class Place:
    """What a path is about: a map, perhaps a square of it, and perhaps the path of a thing there."""

    map: int
    square: tuple[int, int] | None = None
    thing: str | None = None


@dataclass(frozen=True)
class MapSummary:
    level: int
    width: int
    height: int
    errors: int


@dataclass(frozen=True)
class Damage:
    """A fault that `repair` mends."""

    code: str
    path: str
    square: Square | None


@dataclass(frozen=True)
class Controls:
    """What the page offers for a thing, in place of the numbers in its record."""

    aimable: bool = False
    ornaments: str | None = None
    """Which of the map's lists has its ornament."""
    ornament: int | None = None
    gate: int | None = None
    delay: int | None = None
    most_creatures: int | None = None
    hidden: tuple[str, ...] = ()
    """The fields that these stand for, or that mean nothing to it."""


@dataclass(frozen=True)
class Scene:
    plan: Plan
    maps: list[MapSummary]
    damage: list[Damage]
    words: dict[str, dict[str, str]]
    """By the name of a text or a scroll: its ``text`` and, for a champion, the numbers that it spells."""
    controls: dict[str, Controls]


@dataclass(frozen=True)
class Found:
    label: str
    type: str
    path: str
    square: Square
    text: str


def scene_of(survey: Survey, number: int) -> Scene:
    script, faults = Script(survey.dungeon), list(find_faults(survey))
    errors = Counter(it.square.map for it in faults if it.square and it.severity == "error")
    things = [
        thing for chain in survey.chains.values() if chain.square.map == number for thing in chain.things
    ]
    return Scene(
        plan_of(survey, number, faults),
        [MapSummary(it.level, it.width, it.height, errors[n]) for n, it in enumerate(survey.dungeon.maps)],
        [Damage(it.code, it.where, it.square) for it in faults if it.code in _REPAIRABLE],
        {str(thing): words for thing in things if (words := words_of(survey, script, thing))},
        {str(thing): controls for thing in things if (controls := _controls(survey, thing))},
    )


def _controls(survey: Survey, thing: Thing) -> Controls | None:
    record, map = survey.dungeon.things[thing], survey.dungeon.maps[survey.homes[thing.identity].square.map]
    if isinstance(record, Sensor):
        reading = reading_of(survey, thing)
        hidden = ["ornament", *(["action", "local"] if reading.role in ("remote", "passive") else [])]
        hidden += ["data"] if reading.is_gate or (reading.data_meaning == "data" and not record.data) else []
        sends = reading.role in ("remote", "local")
        hidden += ["value"] if sends else []
        listed = "wall_ornaments" if reading.on_wall else "floor_ornaments"
        gate = record.data if reading.is_gate else None
        delay = record.value if sends else None
        return Controls(sends, listed, reading.ornament, gate, delay, hidden=tuple(hidden))
    if isinstance(record, Door):
        ornament = dict(enumerate(map.door_ornaments, 1)).get(record.ornament)
        return Controls(False, "door_ornaments", ornament, hidden=("ornament",))
    if thing.type is ThingType.GROUP:
        group = survey.dungeon.things.group[thing.index]
        absent = (f"health{member}" for member in range(group.count_minus_1 + 1, 4))
        most = max(creature(group.kind).most_in_a_group, group.count_minus_1 + 1)
        return Controls(most_creatures=most, hidden=("count_minus_1", "cells", *absent))
    return Controls(aimable=True) if isinstance(record, Teleporter) else None


def words_of(survey: Survey, script: Script, thing: Thing) -> dict[str, str]:
    if (index := text_index(survey, thing)) is None:
        return {}
    text = script.read(index)
    if (champion := text_codes.as_champion(text)) is None:
        return {"text": text}
    _, gender, *numbers = champion_words(champion, Text())
    return {"text": champion.shown, "gender": gender, **dict(it.split("=") for it in numbers)}


def find(survey: Survey, typed: str) -> Iterator[Found]:
    """The things of any map that have every typed word in their label, their name or their text."""
    script, wanted = Script(survey.dungeon), typed.lower().split()
    for chain in survey.chains.values():
        for thing in chain.things:
            label = label_of(survey, thing) or str(thing.type)
            text = " ".join(words_of(survey, script, thing).get("text", "").split())
            kind = "creature" if thing.type is ThingType.GROUP else ""
            if all(word in f"{label} {thing} {kind} {text}".lower() for word in wanted):
                yield Found(label, str(thing.type), thing.path, chain.square, text)


def place_of(survey: Survey, path: str) -> Place | None:
    if found := _THING_PATH.match(path):
        try:
            return _place_of_thing(survey, Thing.named(f"{found[1] or 'text'} {found[2]}"))
        except InvalidValueError:
            return None
    if path.startswith("party_start"):
        square = start_square(survey.dungeon)
    elif (found := _MAP_PATH.match(path)) and int(found[1]) < len(survey.dungeon.maps):
        if found[2] is None:
            return Place(int(found[1]))
        square = Square(*(int(number) for number in found.groups()))
    else:
        return None
    return Place(square.map, (square.x, square.y) if survey.dungeon.contains(square) else None)


def _place_of_thing(survey: Survey, thing: Thing) -> Place | None:
    if thing.type is ThingType.TEXT and not survey.home(thing):
        thing = survey.scroll_texts().get(thing.index, thing)
    home = survey.home(thing)
    return Place(home.square.map, (home.square.x, home.square.y), thing.path) if home else None
