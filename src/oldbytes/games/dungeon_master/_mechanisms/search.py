"""The optimistic search: everything that may happen in some game, found by only ever adding facts.

Keys are not used up, time is ignored, and what can be open and can be shut is both at once. So what the
search never reaches cannot be reached, and what it does reach only may be.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from .._format.things import Element, Square
from .._model.sensors import ITEM_LAUNCHERS, SPELL_LAUNCHERS, SQUARE_LAUNCHERS, OnFloor, OnWall
from . import rules
from .rules import ITEM, MISSILE, PARTY, Body, Touch
from .world import OPEN, SHUT, Creatures, Effect, Item, Mechanism, Site, World, opposite

ABILITIES = {
    "breaking": "doors that are marked as breakable can be broken: wood by force, others by magic",
    "killing": "creatures in a clear line can be killed, which frees the plate under them",
    "looting": "creatures can be made to drop what they carry",
    "throwing": "an item can be thrown onto any square of a clear line, through a portcullis too",
    "open_door": "the open-door spell works a door's button from a distance",
    "zokathra": "the Zokathra spell can be cast",
    "wandering": "creatures may walk wherever they can, and die there",
}
"""What the search allows beyond walking and using items, unless it is told to do without."""

Fact = tuple[Any, ...]
"""A method of `Search` that draws the consequences, and its arguments."""

_ANY = -2
_HELD = Item(_ANY)
"""Stands for every item that the party may hold."""
_EFFECTS = (Effect.SET, Effect.CLEAR, Effect.TOGGLE)


class _Walker(NamedTuple):
    """Groups that squares cannot tell apart walk as one, unless what they are or carry is still sought."""

    body: Body
    sought: Creatures | None = None


class Search:
    """``without`` has `ABILITIES` and the icons of items. ``sought`` are kinds of creature to meet."""

    def __init__(
        self, world: World, without: Collection[str | int] = (), sought: Collection[int] = ()
    ) -> None:
        self.world, self._without, self._sought = world, without, sought
        self._facts: set[Fact] = set()
        self._barred = {(Search._holds, icon) for icon in without}
        self._new: list[Fact] = []
        self._later: list[Fact] = []
        self._waiting: defaultdict[Fact, list[tuple[Sequence[Fact], Fact]]] = defaultdict(list)
        self._rings = {site for ring in world.rings for site in ring}
        self.entered: set[Site] = set()
        """Where the party may stand, or pass through."""
        self._begin()
        while self._new or self._later:
            fact = (self._new or self._later).pop()
            fact[0](self, *fact[1:])
            for conditions, consequence in self._waiting.pop(fact, ()):
                self._given(conditions, *consequence)

    # The answers

    def is_at(self, square: Square) -> bool:
        return self.world[square] in self.entered

    def holds(self, icon: int) -> bool:
        return (Search._holds, icon) in self._facts

    def meets(self, kind: int) -> bool:
        return (Search._meets, kind) in self._facts

    @property
    def has_won(self) -> bool:
        return (Search._wins,) in self._facts

    def takes(self, item: Item) -> bool:
        return (Search._takes, item) in self._facts and self.holds(item.icon)

    def stands_on(self, site: Site) -> bool:
        return (Search._stands, site) in self._facts

    def has_state(self, square: Square, state: int) -> bool:
        site = self.world[square]
        return rules.is_open(site.state) == (state == OPEN) or (Search._is, site, state) in self._facts

    def allows(self, icon: int) -> bool:
        return icon not in self._without

    def sends(self, sensor: Mechanism) -> list[Effect]:
        return [effect for effect in _EFFECTS if (Search._fires, sensor, effect) in self._facts]

    # Facts

    def _know(self, *fact: Any) -> None:
        if fact not in self._facts and fact not in self._barred:
            self._facts.add(fact)
            self._new.append(fact)

    def _given(self, conditions: Sequence[Fact], *fact: Any) -> None:
        """Know a fact as soon as all the conditions are known."""
        for condition in conditions:
            if condition not in self._facts:
                self._waiting[condition].append((conditions, fact))
                return
        self._know(*fact)

    def _in_any_state(self, site: Site, outcome: Callable[[int], Fact | None]) -> None:
        """Know what follows from each state of a square, once it may be in that state."""
        for state in {site.state, OPEN, SHUT} if site.element in rules.SWITCHED else (site.state,):
            if fact := outcome(state):
                self._given([] if state == site.state else [(Search._is, site, state)], *fact)

    def _entering(self, site: Site, body: Body, *fact: Any) -> None:
        self._in_any_state(site, lambda state: fact if rules.admits(site, state, body) else None)

    def _moving(self, site: Site, body: Body, moves: Callable[[Site], Fact], rests: Fact) -> None:
        """A body that has come to a square is carried on, or comes to rest."""

        def outcome(state: int) -> Fact:
            onward = rules.carries_to(self.world, site, state, body)
            return moves(onward) if onward and onward is not site else rests

        self._in_any_state(site, outcome)
        if site in self._rings:
            self._know(*rests)

    def _begin(self) -> None:
        self._know(Search._enters, self.world[self.world.start])
        for icon in rules.made_in_play(self.world) | ({rules.ZOKATHRA} if self._can("zokathra") else set()):
            self._know(Search._holds, icon)
        for site in self.world.furnished:
            for item in site.items:
                self._know(Search._lies, item, site, item.cell)
            if site.group:
                self._know(Search._waits, self._walker(site.group), site)

    def _can(self, ability: str) -> bool:
        return ability not in self._without

    # The party

    def _enters(self, site: Site) -> None:
        self.entered.add(site)
        self._moving(site, PARTY, lambda onward: (Search._enters, onward), (Search._stands, site))

    def _stands(self, site: Site) -> None:
        self.entered.add(site)
        if site.element is Element.STAIRS and site.leads_to:
            self._know(Search._enters, self.world[site.leads_to])
        if site.sensors or site.element is not Element.CORRIDOR:
            self._press_by_party(site)
            self._know(Search._lands, _HELD, site)
        for facing in range(4):
            ahead = self.world.beside(site, facing)
            if ahead.element is Element.CORRIDOR:
                # All that the party can do to this square, it can do standing on it.
                self._know(Search._stands, ahead)
            elif ahead.element is not Element.WALL:
                self._faces_feature(ahead, facing)
            elif side := [sensor for sensor in ahead.sensors if sensor.cell == opposite(facing)]:
                for sensor in side:
                    rotated = [] if sensor is side[-1] else [(Search._rotates, ahead, sensor.cell)]
                    self._given(rotated, Search._shows, sensor)

    def _faces_feature(self, ahead: Site, facing: int) -> None:
        self._entering(ahead, PARTY, Search._enters, ahead)
        self._know(Search._nears, None, ahead, facing)
        self._in_any_state(
            ahead,
            lambda state: (
                (Search._reaches, ahead, facing) if rules.cells_in_reach(ahead, state, facing) else None
            ),
        )
        if ahead.door and ahead.door.button:
            self._know(Search._hears, ahead, 0, Effect.TOGGLE)

    def _reaches(self, site: Site, facing: int) -> None:
        """The hand reaches into the square ahead."""
        self._know(Search._lands, _HELD, site)

    def _press_by_party(self, site: Site) -> None:
        for sensor in site.sensors:
            facings = range(4) if sensor.kind == OnFloor.PARTY and sensor.data else (0,)
            for arriving, facing in product((True, False), facings):
                touch = Touch("party", arriving, facing=facing)
                self._feel([], sensor, touch)
                if sensor.kind == OnFloor.PARTY_CARRYING:
                    self._feel([(Search._holds, sensor.data)], sensor, touch._replace(carried=[sensor.data]))

    def _feel(self, conditions: Sequence[Fact], sensor: Mechanism, touch: Touch) -> None:
        if (effect := rules.feels(sensor, self.world[sensor.square], touch)) is not None:
            self._given(conditions, Search._fires, sensor, effect)

    def _shows(self, last: Mechanism) -> None:
        """The party faces a side of a wall, of which this may be the last sensor."""
        site, face = self.world[last.square], rules.face_of(last)
        if face == "alcove":
            self._know(Search._opens_alcove, site, last.cell)
        for sensor in site.sensors if face == "ornament" else ():
            if sensor.cell == last.cell:
                self._know(Search._clicks, sensor, sensor is last)

    def _opens_alcove(self, site: Site, side: int) -> None:
        self._know(Search._arrives, _HELD, site, side)

    def _clicks(self, sensor: Mechanism, is_last: bool) -> None:
        site = self.world[sensor.square]
        for hand, is_stocked in product((None, sensor.data, _ANY), (True, False)):
            click = rules.clicked(sensor, hand, is_last=is_last, is_stocked=is_stocked)
            conditions: list[Fact] = [] if hand is None else [(Search._holds, hand)]
            conditions += [(Search._stocks, sensor)] if is_stocked else []
            if click.effect is not None:
                self._given(conditions, Search._fires, sensor, click.effect)
            if click.rotates or click.vanishes:
                self._given(conditions, Search._rotates, site, sensor.cell)
            if click.hand == "given":
                self._given(conditions, Search._holds, sensor.data)
            if click.hand in ("stored", "swapped"):
                self._given(conditions, Search._lies, Item(sensor.data), site, sensor.cell)
            if click.hand in ("taken", "swapped", "recruited"):
                self._given(conditions, Search._hands_out, sensor)

    # Items

    def _lands(self, item: Item, site: Site) -> None:
        """An item comes to a square, in any of its cells."""
        self._moving(site, ITEM, lambda onward: (Search._lands, item, onward), (Search._settles, item, site))

    def _settles(self, item: Item, site: Site) -> None:
        if item is not _HELD or site.sensors:
            for cell in range(4):
                self._know(Search._arrives, item, site, cell)

    def _arrives(self, item: Item, site: Site, cell: int) -> None:
        self._press_by_item(item, site, cell, arriving=True)
        self._know(Search._lies, item, site, cell)

    def _leaves(self, item: Item, site: Site, cell: int) -> None:
        self._press_by_item(item, site, cell, arriving=False)

    def _press_by_item(self, item: Item, site: Site, cell: int, *, arriving: bool) -> None:
        for sensor in site.sensors:
            if not sensor.on_wall or sensor.cell == cell:
                for icon, conditions in self._icons(item, sensor):
                    self._feel(conditions, sensor, Touch("item", arriving, icon))

    def _icons(self, item: Item, sensor: Mechanism) -> Iterable[tuple[int, list[Fact]]]:
        """What an item may be, as far as a sensor can tell, and on which conditions."""
        if item is _HELD:
            return [(icon, [(Search._holds, icon)]) for icon in (sensor.data, _ANY)]
        return [(item.icon, [])]

    def _lies(self, item: Item, site: Site, cell: int) -> None:
        ways: list[Fact] = [(Search._stands, site), (Search._opens_alcove, site, cell)]
        ways += [
            (Search._reaches, site, it) for it in range(4) if cell in rules.cells_in_reach(site, OPEN, it)
        ]
        for way in ways:
            self._given([way], Search._takes, item)
            if site.sensors:
                self._given([way], Search._leaves, item, site, cell)
        if onward := rules.carries_to(self.world, site, OPEN, ITEM):
            self._given([(Search._shakes, site)], Search._lands, item, onward)
            self._given([(Search._shakes, site)], Search._leaves, item, site, cell)
        for sensor in site.sensors if site.element is Element.WALL else ():
            for icon, conditions in self._icons(item, sensor):
                if rules.stock_of(sensor, icon, cell):
                    self._given(conditions, Search._stocks, sensor)
                    self._given([*conditions, (Search._hands_out, sensor)], Search._takes, item)
                    self._given([*conditions, (Search._launches, sensor)], Search._shoots, item, sensor)

    def _takes(self, item: Item) -> None:
        for inner in item.contents:
            self._know(Search._takes, inner)
        if item is not _HELD:
            self._know(Search._holds, item.icon)

    def _holds(self, icon: int) -> None:
        for other in (_ANY, *rules.made_from(icon)):
            self._know(Search._holds, other)

    # Missiles. None is whatever the party may throw or cast, and a number is a launcher's spell.

    def _shoots(self, missile: Item | int, launcher: Mechanism) -> None:
        ahead = self.world.beside(self.world[launcher.square], launcher.cell)
        self._know(Search._flies, missile, ahead, launcher.cell)

    def _nears(self, missile: Item | int | None, site: Site, direction: int) -> None:
        """A missile is about to fly into a square."""
        self._entering(site, MISSILE, Search._flies, missile, site, direction)
        self._strike(missile, site)
        if rules.may_slip_through(site):
            self._know(Search._flies, missile, site, direction)

    def _strike(self, missile: Item | int | None, site: Site) -> None:
        if not site.door:
            return
        is_own = missile is None
        if site.door.button and (missile == rules.OPEN_DOOR or (is_own and self._can("open_door"))):
            self._know(Search._hears, site, 0, Effect.TOGGLE)
        burns = isinstance(missile, int) and rules.burns(missile, site)
        if burns or (is_own and self._can("breaking") and rules.breaks_by(site)):
            self._know(Search._is, site, OPEN)

    def _flies(self, missile: Item | int | None, site: Site, direction: int) -> None:
        self._strike(missile, site)  # A launcher or a teleporter may have put it right into a door.
        if missile is None:
            self._know(Search._sees, site)
        if isinstance(missile, Item) or (missile is None and self._can("throwing")):
            self._know(Search._lands, missile or _HELD, site)
        self._moving(
            site,
            MISSILE,
            lambda onward: (Search._flies, missile, onward, rules.turned(site, direction, MISSILE)),
            (Search._nears, missile, self.world.beside(site, direction), direction),
        )
        if site.leads_to == site.square:
            spun = rules.turned(site, direction, MISSILE)
            self._know(Search._nears, missile, self.world.beside(site, spun), spun)

    # Creatures

    def _walker(self, group: Creatures) -> _Walker:
        return _Walker(
            rules.body_of(group.kind), group if group.items or group.kind in self._sought else None
        )

    def _comes(self, walker: _Walker, site: Site) -> None:
        self._moving(
            site, walker.body, lambda onward: (Search._comes, walker, onward), (Search._halts, walker, site)
        )

    def _halts(self, walker: _Walker, site: Site) -> None:
        self._press_by_group(walker.body, site, arriving=True)
        self._know(Search._waits, walker, site)

    def _goes(self, body: Body, site: Site) -> None:
        self._press_by_group(body, site, arriving=False)

    def _press_by_group(self, body: Body, site: Site, *, arriving: bool) -> None:
        for sensor in () if body.levitates else site.sensors:
            self._feel([], sensor, Touch("group", arriving))

    def _waits(self, walker: _Walker, site: Site) -> None:
        """A group is on a square."""
        body, group = walker
        for sight in self._sights(site) if group or site.sensors else ():
            if self._can("killing"):
                self._given([sight], Search._goes, body, site)
            if group:
                self._given([sight], Search._meets, group.kind)
        for item in group.items if group and self._can("looting") else ():
            self._know(Search._lands, item, site)
        if site.leads_to and (onward := rules.carries_to(self.world, site, OPEN, body)):
            self._given([(Search._shakes, site)], Search._comes, walker, onward)
            self._given([(Search._shakes, site)], Search._goes, body, site)
        if self._can("wandering"):
            # Last of all, since by then the party has found most groups where they began.
            self._later.append((Search._wanders, walker, site))

    def _sights(self, site: Site) -> list[Fact]:
        return [
            (Search._stands, site),
            (Search._sees, site),
            *((Search._reaches, site, it) for it in range(4)),
        ]

    def _wanders(self, walker: _Walker, site: Site) -> None:
        body, group = walker
        if (
            group
            and all(map(self.takes, group.items))
            and (group.kind not in self._sought or self.meets(group.kind))
        ):
            walker = _Walker(body)
        if body.levitates and not walker.sought:
            return
        self._press_by_group(body, site, arriving=False)
        for direction in range(4):
            ahead = self.world.beside(site, direction)
            if ahead.element is Element.CORRIDOR and not ahead.sensors:
                self._know(Search._waits, walker, ahead)
            elif ahead.element is not Element.WALL:
                self._entering(ahead, body, Search._comes, walker, ahead)

    # Messages

    def _fires(self, sensor: Mechanism, effect: Effect) -> None:
        if sensor.target:
            self._know(Search._hears, self.world[sensor.target], sensor.target_cell, effect)
        if sensor.rotates:
            # A gate rotates the side that its message named.
            for side in range(4) if sensor.kind in (OnWall.GATE, OnWall.COUNTDOWN) else (sensor.cell,):
                self._know(Search._rotates, self.world[sensor.square], side)

    def _hears(self, site: Site, cell: int, effect: Effect) -> None:
        if site.element in rules.SWITCHED:
            self._in_any_state(site, lambda state: (Search._is, site, rules.switched(state, effect)))
            if effect is not Effect.CLEAR:
                self._know(Search._shakes, site)
        for sensor in rules.listeners(site, site.sensors, cell):
            if not sensor.on_wall:
                self._know(Search._comes, self._walker(Creatures(sensor.data)), site)
            elif sensor.kind == OnWall.END_GAME:
                self._know(Search._wins)
            elif sensor.kind in SQUARE_LAUNCHERS:
                self._know(Search._launches, sensor)
            elif sensor.kind in ITEM_LAUNCHERS | SPELL_LAUNCHERS:
                self._know(
                    Search._shoots,
                    Item(sensor.data) if sensor.kind in ITEM_LAUNCHERS else sensor.data,
                    sensor,
                )
            else:
                self._know(Search._has_count, sensor, sensor.data)

    def _has_count(self, sensor: Mechanism, data: int) -> None:
        site = self.world[sensor.square]
        for cell, effect in product(range(4), _EFFECTS):
            heard = [(Search._hears, site, cell, effect)]
            after, sent = rules.counts(sensor, data, cell, effect)
            if sent is not None:
                self._given(heard, Search._fires, sensor, sent)
            # A countdown sends nothing from a higher count that it does not send from this one.
            if sensor.kind == OnWall.GATE or after < data:
                self._given(heard, Search._has_count, sensor, after)

    # Facts that are only conditions of others

    def _is(self, site: Site, state: int) -> None:
        """A square may be in this state."""

    def _shakes(self, site: Site) -> None:
        """A message may make a pit or a teleporter take what lies on it."""

    def _rotates(self, site: Site, side: int) -> None:
        """Any sensor of this side may become its last."""

    def _sees(self, site: Site) -> None:
        """The party may have a clear line to this square."""

    def _stocks(self, sensor: Mechanism) -> None:
        """Its wall may have an item for it."""

    def _hands_out(self, sensor: Mechanism) -> None:
        """It may give the party what its wall has for it."""

    def _launches(self, sensor: Mechanism) -> None:
        """It may shoot what its wall has for it."""

    def _meets(self, kind: int) -> None:
        """The party may come upon such a creature."""

    def _wins(self) -> None:
        """An ending may fire."""
