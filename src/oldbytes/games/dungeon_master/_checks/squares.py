"""Faults of a map and its squares: its creatures, doors, teleporters, stairs and pits."""

from collections.abc import Iterator

from .._format.structure import PitSquare, StairsSquare
from .._format.things import (
    OWN_RECORD,
    Element,
    Square,
)
from .._model import vocabulary
from .._model.dungeon import Dungeon, across_levels
from .._model.list_walk import Survey
from .faults import Fault


def square_faults(survey: Survey) -> Iterator[Fault]:
    for number, map in enumerate(survey.dungeon.maps):
        for position, kind in enumerate(map.creatures):
            if kind not in vocabulary.CREATURES:
                text = f"map {number} lists creature {kind}, which the game does not have; take it out"
                yield Fault("kind-range", f"maps[{number}].creatures[{position}]", text)
        for x, y, element in map.features():
            square = Square(number, x, y)
            if found := _element_fault(survey, square, element):
                yield Fault(found[0], square.path, found[1], square)


def _element_fault(survey: Survey, square: Square, element: Element) -> tuple[str, str] | None:
    dungeon = survey.dungeon
    if element is Element.INVALID:
        return "bad-element", "element 7 is no kind of square; paint another over it"
    if element in OWN_RECORD:
        own = OWN_RECORD[element]
        things = survey.on(square)
        if things and things[0].type is own:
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
