"""A dungeon as its mechanisms see it when a game begins: plain values that never change."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

from oldbytes.core import FormatError

from .._format import text_codes
from .._format.records import Door, Group, Teleporter, Text, kind_of
from .._format.structure import DoorSquare, FakewallSquare, PitSquare, StairsSquare, TeleporterSquare
from .._format.things import ITEMS, Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Script, across_levels, start_square
from .._model.list_walk import Survey
from .._model.maps import ELEMENTS
from .._model.sensors import ROTATIONS, OnFloor, OnWall, reading_of

NORTH, EAST, SOUTH, WEST = range(4)
OPEN, SHUT, DESTROYED = 0, 4, 5
"""The states of a door, with three more between open and shut. Other squares are only open or shut."""
UNKNOWN_ICON = -1

_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def opposite(direction: int) -> int:
    return direction ^ 2


def place(square: Square) -> str:
    """As routes and goals write it."""
    return f"{square.map}:{square.x},{square.y}"


class Effect(IntEnum):
    SET = 0
    CLEAR = 1
    TOGGLE = 2
    HOLD = 3

    def __str__(self) -> str:
        return self.name.lower()


class Item(NamedTuple):
    """``thing`` is None for one that the game makes."""

    icon: int
    cell: int = 0
    thing: Thing | None = None
    contents: tuple["Item", ...] = ()

    def __str__(self) -> str:
        return vocabulary.ICONS.get(self.icon, "unknown item")


class Creatures(NamedTuple):
    """A group, with what it carries."""

    kind: int
    items: tuple[Item, ...] = ()
    thing: Thing | None = None

    def __str__(self) -> str:
        return vocabulary.CREATURES.get(self.kind, "unknown creature")


class Mechanism(NamedTuple):
    """A sensor. One that has no ``target`` is local, or of a kind that sends nothing."""

    thing: Thing
    square: Square
    cell: int
    on_wall: bool
    kind: int
    data: int
    effect: Effect
    once: bool
    revert: bool
    delay: int
    target: Square | None
    target_cell: int
    rotates: bool
    is_unwired: bool
    pause_ticks: int
    """How long a generator rests."""
    ornament: int | None
    label: str
    wants: int | None
    """The icon of an item without which it does nothing."""

    def is_a(self, kind: OnWall | OnFloor) -> bool:
        return self.kind == kind and self.on_wall == isinstance(kind, OnWall)

    def __str__(self) -> str:
        name, _, detail = self.label.partition(": ")
        return f"the {name}{f' ({detail})' if detail else ''} at {place(self.square)}"


class Writing(NamedTuple):
    """An inscription, a message or a champion."""

    thing: Thing
    visible: bool


@dataclass(eq=False, slots=True)
class Site:
    """A square. What only some elements have keeps its default on the others."""

    square: Square
    element: Element
    state: int = SHUT
    """A pit or a fake wall that is open, and a teleporter that is on, are `OPEN`."""
    imaginary: bool = False
    north_south: bool = False
    leads_up: bool = False
    leads_to: Square | None = None
    door: Door | None = None
    door_set: int = 0
    teleporter: Teleporter | None = None
    sensors: tuple[Mechanism, ...] = ()
    writings: tuple[Writing, ...] = ()
    items: tuple[Item, ...] = ()
    group: Creatures | None = None

    def __str__(self) -> str:
        name = "fake wall" if self.element is Element.FAKEWALL else self.element
        return f"the {name} at {place(self.square)}"


class World:
    """Sites are made when they are first asked for. Beyond the edge of a map, all is wall."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.dungeon = survey, survey.dungeon
        self.start, self.start_facing = start_square(self.dungeon), self.dungeon.party_start.direction
        self._sites: dict[tuple[int, int, int], Site] = {}
        self._shapes = [(map.width, map.height, map.squares) for map in self.dungeon.maps]

    @classmethod
    def playable(cls, survey: Survey) -> Self:
        """A world in which a game can begin, and of which nothing is lost to a broken list."""
        world = cls(survey)
        if broken := next((chain for chain in survey.chains.values() if chain.fault), None):
            raise FormatError(
                f"the list at {broken.place} is broken; repair the dungeon first", code=broken.fault
            )
        if world[world.start].element is Element.WALL:
            raise FormatError(f"the party starts in {world[world.start]}; move the start", code="party-start")
        return world

    def __getitem__(self, square: tuple[int, int, int]) -> Site:
        site = self._sites.get(square)
        if site is None:
            site = self._sites[square] = self._make(Square(*square))
        return site

    def beside(self, site: Site, direction: int) -> Site:
        (map, x, y), (east, south) = site.square, _STEPS[direction]
        return self[map, x + east, y + south]

    @cached_property
    def furnished(self) -> list[Site]:
        """The sites that have things."""
        return [self[owner] for owner in self.survey.chains if isinstance(owner, Square)]

    def having(self, type: ThingType) -> list[Site]:
        """The sites that have such a thing, found without making the others."""
        homes = (
            chain for thing, chain in self.survey.homes.items() if thing >> 10 == type and not chain.depth
        )
        return [self[square] for square in dict.fromkeys(chain.square for chain in homes)]

    @cached_property
    def sensors(self) -> list[Mechanism]:
        return [sensor for site in self.having(ThingType.SENSOR) for sensor in site.sensors]

    @cached_property
    def wires_to(self) -> dict[Square, list[Mechanism]]:
        wires: dict[Square, list[Mechanism]] = {}
        for sensor in self.sensors:
            if sensor.target:
                wires.setdefault(sensor.target, []).append(sensor)
        return wires

    @cached_property
    def rings(self) -> list[list[Site]]:
        """The rings of teleporters and pits that lead to each other, whether they are open or not."""
        rings, seen = [], set[Site]()
        for first in self.having(ThingType.TELEPORTER):
            site, path = first, []
            while site.leads_to and site.element is not Element.STAIRS and site not in seen:
                seen.add(site)
                path.append(site)
                site = self[site.leads_to]
            if site in path[:-1]:
                rings.append(path[path.index(site) :])
        return rings

    @property
    def starts_with_a_champion(self) -> bool:
        """A new game has none. Where there is none to take, the party is taken to have come with one."""
        return bool(self.dungeon.saved_game) or not any(it.is_a(OnWall.PORTRAIT) for it in self.sensors)

    def floors(self) -> Iterator[Square]:
        """Every square that is no wall."""
        for number, map in enumerate(self.dungeon.maps):
            yield from (Square(number, x, y) for x, y, element in map.elements() if element)

    def features(self) -> Iterator[Square]:
        """Every square that is neither a wall nor a corridor."""
        for number, map in enumerate(self.dungeon.maps):
            yield from (Square(number, x, y) for x, y, _ in map.features())

    def icons(self) -> set[int]:
        """Of all the items that lie anywhere."""
        return {self._icon(Thing(thing)) for thing in self.survey.homes if thing >> 10 in ITEMS}

    def items(self) -> Iterator[tuple[Site, Item]]:
        """Every item, those in chests and on creatures too."""
        for site in self.furnished:
            for item in (*site.items, *(site.group.items if site.group else ())):
                yield from ((site, each) for each in (item, *item.contents))

    @cached_property
    def _script(self) -> Script:
        return Script(self.dungeon)

    def words(self, writing: Writing) -> str:
        return self._script.read(writing.thing.index)

    def champion_before(self, portrait: Mechanism) -> str | None:
        """The name of the champion whose text lies on the square that a portrait faces."""
        writings = self.beside(self[portrait.square], portrait.cell).writings
        champion = text_codes.as_champion(self.dungeon.text(writings[0].thing.index)) if writings else None
        return champion and champion.names.partition("\n")[0]

    def _make(self, square: Square) -> Site:
        width, height, squares = self._shapes[square.map]
        if not (0 <= square.x < width and 0 <= square.y < height):
            return Site(square, Element.WALL)
        site = Site(square, ELEMENTS[squares[square.x * height + square.y] >> 5])
        if site.element > Element.CORRIDOR:
            self._read_square(site)
        if square in self.survey.chains:
            self._read_things(site)
        return site

    def _read_square(self, site: Site) -> None:
        square = site.square
        record = self.dungeon.maps[square.map].square(square.x, square.y)
        if isinstance(record, DoorSquare):
            site.state, site.north_south = min(record.state, DESTROYED), record.north_south
        elif isinstance(record, StairsSquare):
            site.leads_up, site.north_south = record.up, record.north_south
            site.leads_to = across_levels(self.dungeon, square, -1 if record.up else 1)
        elif isinstance(record, TeleporterSquare):
            site.state = OPEN if record.active else SHUT
        elif isinstance(record, PitSquare | FakewallSquare):
            site.state, site.imaginary = OPEN if record.open else SHUT, record.imaginary
            site.leads_to = across_levels(self.dungeon, square, 1) if site.element is Element.PIT else None

    def _read_things(self, site: Site) -> None:
        sensors, writings, items = [], [], []
        for thing in self.survey.on(site.square):
            record = self.dungeon.things[thing]
            if thing.type in ITEMS:
                items.append(self._item(thing))
            elif thing.type is ThingType.SENSOR:
                sensors.append(self._mechanism(thing, site.square))
            elif isinstance(record, Text):
                writings.append(Writing(thing, record.visible))
            elif isinstance(record, Group) and not site.group:
                carried = (self._item(it) for it in self.survey.on(thing) if it.type in ITEMS)
                site.group = Creatures(record.kind, tuple(carried), thing.identity)
            elif isinstance(record, Door) and site.element is Element.DOOR and not site.door:
                sets = self.dungeon.maps[site.square.map].descriptor
                site.door, site.door_set = record, sets.door_set_1 if record.door_set else sets.door_set_0
            elif (
                isinstance(record, Teleporter) and site.element is Element.TELEPORTER and not site.teleporter
            ):
                target = Square(record.map, record.x, record.y)
                site.teleporter, site.leads_to = record, target if self.dungeon.contains(target) else None
        site.sensors, site.writings, site.items = tuple(sensors), tuple(writings), tuple(items)

    def _item(self, thing: Thing) -> Item:
        """What lies in a chest within a chest counts as lying in the outer one."""
        inside = (Item(self._icon(it), 0, it.identity) for it in self.survey.below(thing) if it.type in ITEMS)
        return Item(self._icon(thing), thing.cell, thing.identity, tuple(inside))

    def _icon(self, thing: Thing) -> int:
        icons, kind = vocabulary.ICONS_BY_KIND[thing.type], kind_of(self.dungeon.things[thing]) or 0
        return icons[kind] if kind < len(icons) else UNKNOWN_ICON

    def _mechanism(self, thing: Thing, square: Square) -> Mechanism:
        reading = reading_of(self.survey, thing)
        sensor, target, pause = reading.sensor, reading.target, reading.sensor.action >> 4
        return Mechanism(
            thing.identity,
            square,
            thing.cell,
            reading.on_wall,
            sensor.kind,
            sensor.data,
            Effect(sensor.effect),
            sensor.once,
            sensor.revert,
            sensor.value,
            Square(square.map, target.x, target.y) if target else None,
            target.cell if target else 0,
            reading.role == "local" and sensor.action in ROTATIONS,
            reading.role == "local" and sensor.action == 0,
            pause if pause < 128 else (pause - 126) * 64,
            reading.ornament,
            reading.label,
            sensor.data if reading.needs_its_item else None,
        )
