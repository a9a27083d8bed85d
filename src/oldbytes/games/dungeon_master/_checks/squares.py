"""Faults of a map and its squares: its creatures, doors, teleporters, stairs and pits."""

from collections.abc import Iterator

from .._format.structure import DoorSquare, PitSquare, StairsSquare
from .._format.things import (
    OWN_RECORD,
    Element,
    Square,
)
from .._model import vocabulary
from .._model.dungeon import Dungeon, across_levels
from .._model.list_walk import Survey
from .._model.maps import Map
from .faults import Fault

_LAST_SETS = {"floor_set": 0, "wall_set": 0, "door_set_0": 3, "door_set_1": 3}


def square_faults(survey: Survey) -> Iterator[Fault]:
    for number, map in enumerate(survey.dungeon.maps):
        yield from _map_faults(number, map)
        for x, y, element in map.features():
            square = Square(number, x, y)
            if found := _element_fault(survey, square, element):
                yield Fault(found[0], square.path, found[1], square)


def _map_faults(number: int, map: Map) -> Iterator[Fault]:
    for name, known in vocabulary.LISTED.items():
        what, code = name[:-1].replace("_", " "), "kind-range" if name == "creatures" else "ornament-range"
        for position, item in enumerate(getattr(map, name)):
            if item not in known:
                text = f"map {number} lists {what} {item}, which the game does not have"
                text += f" (the last is {max(known)}); take it out"
                yield Fault(code, f"maps[{number}].{name}[{position}]", text)
    for name, last in _LAST_SETS.items():
        if (chosen := getattr(map.descriptor, name)) > last:
            text = f"map {number} has {name} {chosen}, for which the game has no pictures; the last is {last}"
            yield Fault("graphics-set", f"maps[{number}].{name}", text)


def _is_lengthwise(map: Map, x: int, y: int) -> bool:
    """Whether a door has walls before and behind it, and floor on both of its other sides."""
    record = map.square(x, y)
    east, south = (0, 1) if isinstance(record, DoorSquare) and record.north_south else (1, 0)

    def is_floor(x: int, y: int) -> bool:
        return map.contains(x, y) and map.element(x, y) is not Element.WALL

    along = is_floor(x + east, y + south) or is_floor(x - east, y - south)
    return not along and is_floor(x + south, y + east) and is_floor(x - south, y - east)


def _element_fault(survey: Survey, square: Square, element: Element) -> tuple[str, str] | None:
    dungeon = survey.dungeon
    if element is Element.INVALID:
        return "bad-element", "element 7 is no kind of square; paint another over it"
    if element in OWN_RECORD:
        own = OWN_RECORD[element]
        things = survey.on(square)
        if things and things[0].type is own:
            if element is Element.DOOR and _is_lengthwise(dungeon.maps[square.map], square.x, square.y):
                return "door-lengthwise", "the door stands lengthwise in its corridor; change its passage"
            return None
        found = survey.chains[square].spelled() if things else "nothing"
        return f"{own}-missing", f"a {own} square's list must start with its {own}, and has {found}"
    record = dungeon.maps[square.map].square(square.x, square.y)
    if isinstance(record, StairsSquare):
        end = across_levels(dungeon, square, -1 if record.up else 1)
        if end is None or dungeon.element(end) is not Element.STAIRS:
            way = "up" if record.up else "down"
            return "stairs-unmatched", f"the stairs lead {way} to {_landing(dungeon, end)}; put stairs there"
    if isinstance(record, PitSquare) and not record.imaginary:
        end = across_levels(dungeon, square, 1)
        if end is None or dungeon.element(end) is Element.WALL:
            return "pit-no-landing", f"the pit drops to {_landing(dungeon, end)}; put a floor there"
    return None


def _landing(dungeon: Dungeon, square: Square | None) -> str:
    return f"a {dungeon.element(square)} at {square}" if square else "a place that no map covers"
