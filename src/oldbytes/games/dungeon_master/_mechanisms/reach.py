"""What the search never came to, and what is missing there."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .._format.things import Element, Square
from .._model.sensors import OnWall
from . import rules
from .goals import Goal
from .rules import PARTY
from .search import ABILITIES, Search
from .world import OPEN, Item, Mechanism, Site, World

Verdict = Literal["impossible", "finished by this route", "not ruled out"]

_ALWAYS_ASSUMED = (
    "the party has a champion, and survives",
    "keys are never used up, and time is ignored",
    "creatures cast no spells and steal nothing",
)
_DEEPEST_CAUSE = 3


@dataclass(frozen=True)
class Area:
    """Squares that adjoin, none of which can be entered, and what keeps the party out."""

    squares: list[Square]
    missing: list[str]


@dataclass(frozen=True)
class LostItem:
    name: str
    square: Square
    path: str
    missing: str


@dataclass(frozen=True)
class Reach:
    squares: int
    squares_reached: int
    items: int
    items_reached: int
    unreached_areas: list[Area]
    unreached_items: list[LostItem]
    goal: list[str]
    unmet: list[str]
    """The parts of the goal that no game can meet."""
    verdict: Verdict | None
    """None without a goal."""
    assumptions: list[str]


def reach(world: World, goal: Sequence[Goal] = (), without: Collection[str | int] = ()) -> Reach:
    search = Search(world, without, [it.number for it in goal if it.kind == "meeting"])
    causes, floors, items = _Causes(search), list(world.floors()), list(world.items())
    entered = {site.square for site in search.entered}
    unreached = [square for square in floors if square not in entered]
    lost = [
        LostItem(str(item), site.square, item.thing.path, causes.of_item(item, site))
        for site, item in items
        if item.thing and not search.takes(item)
    ]
    unmet = [str(it) for it in goal if not it.is_met(search)]
    return Reach(
        len(floors),
        len(floors) - len(unreached),
        len(items),
        len(items) - len(lost),
        [Area([it.square for it in area], causes.of_area(area)) for area in _areas(world, unreached)],
        lost,
        [str(it) for it in goal],
        unmet,
        "impossible" if unmet else "not ruled out" if goal else None,
        [
            *_ALWAYS_ASSUMED,
            *(text for name, text in ABILITIES.items() if name not in without),
            *_lacks(world, without),
        ],
    )


def _lacks(world: World, without: Collection[str | int]) -> Iterator[str]:
    if without:
        yield "doing without: " + ", ".join(it if isinstance(it, str) else str(Item(it)) for it in without)
    if world.dungeon.saved_game:
        yield "a new party starts afresh: this saved game's own, and its waiting events, are not read"


def _areas(world: World, squares: list[Square]) -> Iterator[list[Site]]:
    left = {world[square] for square in squares}
    for first in map(world.__getitem__, squares):
        if first in left:
            left.remove(first)
            area = [first]
            for site in area:
                near = [it for direction in range(4) if (it := world.beside(site, direction)) in left]
                left.difference_update(near)
                area += near
            yield area


class _Causes:
    def __init__(self, search: Search) -> None:
        self._search, self._world = search, search.world
        self._entries: dict[Square, list[Site]] = {}
        for site in map(self._world.__getitem__, self._world.features()):
            if site.leads_to:
                self._entries.setdefault(site.leads_to, []).append(site)

    def of_area(self, area: list[Site]) -> list[str]:
        """The ways in that the party gets to, and failing those the ways that it does not."""
        search, inside = self._search, set(area)
        near, far = [], []
        for site in area:
            beside = [it for way in range(4) if (it := self._world.beside(site, way)) in search.entered]
            if any(map(search.stands_on, beside)):
                near.append(f"{site} stays shut: {self._unworked(site)}")
            else:
                near += [self._never_left(it) for it in beside]
            for entry in self._entries.get(site.square, ()):
                if entry in search.entered:
                    near.append(self._never_taken(entry))
                elif entry not in inside:
                    far.append(f"the way in is {entry}, which is out of reach too")
        return list(dict.fromkeys(near or far)) or ["no way leads in"]

    def _never_left(self, site: Site) -> str:
        if site.element is Element.STAIRS:
            return f"{site} cannot be passed"
        return f"{site} always carries the party off: {self._unworked(site)}"

    def _never_taken(self, site: Site) -> str:
        if rules.carries_to(self._world, site, OPEN, PARTY) is None:
            return f"{site} leads here, but does not take the party"
        return (
            f"{site} leads here, but stays {'off' if site.teleporter else 'closed'}: {self._unworked(site)}"
        )

    def _unworked(self, site: Site, depth: int = 0) -> str:
        """Why no message changes a square."""
        wires = [
            it for it in self._world.wires_to.get(site.square, ()) if not depth or not self._search.sends(it)
        ]
        return "; ".join(dict.fromkeys(self._unfired(it, depth) for it in wires)) or (
            "no message can change that" if depth else "nothing is wired to it"
        )

    def _unfired(self, sensor: Mechanism, depth: int) -> str:
        search, site = self._search, self._world[sensor.square]
        if sent := search.sends(sensor):
            return f"{sensor} sends only {' and '.join(map(str, sent))}"
        if sensor.is_a(OnWall.GATE) or sensor.is_a(OnWall.COUNTDOWN):
            deeper = f" ({self._unworked(site, depth + 1)})" if depth + 1 < _DEEPEST_CAUSE else ""
            return f"{sensor} never fires{deeper}"
        if sensor.wants is not None and not search.holds(sensor.wants):
            return f"{sensor} needs the {Item(sensor.wants)}, which the party never holds"
        if not search.stands_on(self._world.beside(site, sensor.cell) if sensor.on_wall else site):
            return f"{sensor} is out of reach"
        return f"{sensor} never fires"

    def of_item(self, item: Item, site: Site) -> str:
        if not self._search.allows(item.icon):
            return "it is done without"
        if site.element is Element.WALL and rules.is_buried(site, item):
            return "it is buried in the wall"
        if site.element is Element.WALL:
            return "its place in the wall is never opened to the party"
        return "a creature keeps it" if self._search.stands_on(site) else "the party never stands near it"
