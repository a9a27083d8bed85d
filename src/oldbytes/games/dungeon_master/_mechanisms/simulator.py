"""One game, followed exactly: things move, sensors fire, and messages arrive tick by tick.

Creatures stand still, a missile flies its whole way at once, and nothing is left to chance.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from oldbytes.core import abridged

from .._format.things import Element, Square, Thing
from .._model import vocabulary
from .._model.sensors import (
    ITEM_LAUNCHERS,
    SPELL_LAUNCHERS,
    SQUARE_LAUNCHERS,
    OnWall,
    spell_bits,
)
from . import rules
from .rules import ITEM, MISSILE, PARTY, Body, Touch
from .state import Slot, State
from .world import DESTROYED, OPEN, SHUT, Creatures, Effect, Item, Mechanism, Site, World, place

_RANKS = [Element.DOOR, Element.PIT, Element.TELEPORTER, Element.FAKEWALL, Element.WALL, Element.CORRIDOR]
_DOOR_STEP = len(_RANKS)
_USUAL_EVENTS = 8
_MOST_EVENTS = 3000
"""In one tick: more than all the sensors that a dungeon can have would send."""
_DOUBLE = (OnWall.DOUBLE_ITEM_LAUNCHER, OnWall.DOUBLE_SQUARE_LAUNCHER)
_WORDS = {Element.TELEPORTER: ("comes on", "goes off")}


@dataclass(frozen=True)
class Event:
    """Something that happened. One of the kind ``fired`` has its ``sensor``."""

    tick: int
    kind: Literal["fired", "changed", "moved", "said", "fault"]
    text: str
    square: Square
    sensor: Thing | None = None


class Simulator:
    def __init__(self, world: World, tell: Callable[[Event], object]) -> None:
        self.world, self._tell = world, tell
        self.state = State(world.start, world.start_facing, int(world.starts_with_a_champion))

    # Looking

    @property
    def here(self) -> Site:
        return self.world[self.state.party]

    @property
    def ahead(self) -> Site:
        return self.world.beside(self.here, self.state.facing)

    def state_of(self, site: Site) -> int:
        return self.state.states.get(site.square, site.state)

    def sensors_on(self, site: Site) -> tuple[Mechanism, ...]:
        return self.state.sensors.get(site.square, site.sensors)

    def items_on(self, site: Site) -> tuple[Item, ...]:
        return self.state.items.get(site.square, site.items)

    def group_on(self, site: Site) -> Creatures | None:
        return self.state.groups.get(site.square, site.group)

    def is_awaited(self, site: Site) -> bool:
        """Whether a message is on its way to a square, or its door is moving."""
        return any(slot.square == site.square for slot in self.state.queue)

    def is_at(self, square: Square) -> bool:
        return self.state.party == square

    def has_state(self, square: Square, state: int) -> bool:
        """A door that is moving counts as what it is becoming."""
        steps = (
            it for slot, it in self.state.queue.items() if (slot.square, slot.rank) == (square, _DOOR_STEP)
        )
        now, step = self.state_of(self.world[square]), next(steps, None)
        is_open = rules.is_open(now) if step is None else step is Effect.SET
        return is_open == (state == OPEN)

    def holds(self, icon: int) -> bool:
        return any(item.icon == icon for item in self.state.pack)

    def meets(self, kind: int) -> bool:
        groups = (self.group_on(self.world.beside(self.here, direction)) for direction in range(4))
        return any(group and group.kind == kind for group in groups)

    @property
    def has_won(self) -> bool:
        return self.state.has_won

    def say(self, kind: Literal["changed", "moved", "said", "fault"], site: Site, text: str) -> None:
        self._tell(Event(self.state.clock, kind, text, site.square))

    # Time and messages

    def tick(self) -> None:
        """Run every event that is due, then add one to the clock."""
        state, visited, moments = self.state, list[Square](), dict[Hashable, int]()
        while (
            slot := min(state.queue, key=lambda slot: slot[:2], default=None)
        ) and slot.tick <= state.clock:
            if state.has_won or state.freeze:
                break
            # A ring shows as a moment that comes again; or, if it makes things as it turns, by its length.
            since = (
                moments.setdefault(state.moment(), len(visited)) if len(visited) >= _USUAL_EVENTS else None
            )
            if len(visited) > _MOST_EVENTS or since not in (None, len(visited)):
                self._freeze(visited[_USUAL_EVENTS:])
                break
            site, effect = self.world[slot.square], state.queue.pop(slot)
            visited.append(slot.square)
            if slot.rank == _DOOR_STEP:
                self._step_door(site, effect)
            else:
                self._deliver(site, slot.cell, effect)
        state.clock += 1

    def _freeze(self, ring: list[Square]) -> None:
        squares = abridged(map(place, sorted(set(ring))))
        self.state.freeze = (
            f"messages go round {squares} without end, which freezes the game; give one a delay"
        )
        self.say("fault", self.world[ring[-1]], self.state.freeze)

    def send(self, site: Site, cell: int, effect: Effect, delay: int) -> None:
        if site.element in _RANKS:
            cell = cell if site.element is Element.WALL else 0
            self.state.queue[
                Slot(self.state.clock + delay, _RANKS.index(site.element), site.square, cell)
            ] = effect

    def fire(self, sensor: Mechanism, effect: Effect, cause: str) -> None:
        """Whoever calls this rotates the sensor's side afterwards, if it ``rotates``."""
        if sensor.once:
            self.change_sensor(sensor, kind=0)
        if sensor.target:
            target = self.world[sensor.target]
            self.send(target, sensor.target_cell, effect, sensor.delay)
            does = f"sends {effect} to {target}" + (
                f" with a delay of {sensor.delay}" if sensor.delay else ""
            )
        else:
            does = "rotates its side" if sensor.rotates else "sends nothing"
        text = f"{sensor} {does}, because {cause}"
        self._tell(Event(self.state.clock, "fired", text, sensor.square, sensor.thing))

    def change_sensor(self, sensor: Mechanism, **changes: int) -> None:
        sensors = self.sensors_on(self.world[sensor.square])
        self.state.sensors[sensor.square] = tuple(
            it._replace(**changes) if it.thing == sensor.thing else it  # type: ignore[arg-type]
            for it in sensors
        )

    def rotate(self, site: Site, side: int | None) -> None:
        """Move the first sensor of a side, or of a floor, behind the last."""
        sensors = list(self.sensors_on(site))
        if places := [at for at, sensor in enumerate(sensors) if side in (None, sensor.cell)]:
            sensors.insert(places[-1], sensors.pop(places[0]))
            self.state.sensors[site.square] = tuple(sensors)

    def _deliver(self, site: Site, cell: int, effect: Effect) -> None:
        if site.element is Element.DOOR:
            self._start_door(site, effect)
        elif site.element in rules.SWITCHED:
            self._switch(site, rules.switched(self.state_of(site), effect))
        for writing in site.writings:
            if rules.shows_or_hides(site, writing.thing.cell, cell):
                was = self.state.visible.get(writing.thing, writing.visible)
                shown = self.state.visible[writing.thing] = (
                    rules.switched(OPEN if was else SHUT, effect) == OPEN
                )
                if shown != was:
                    self.say(
                        "changed", site, f"the text at {place(site.square)} {'shows' if shown else 'hides'}"
                    )
        rotations = [
            self._hear(it, site, cell, effect) for it in rules.listeners(site, self.sensors_on(site), cell)
        ]
        if any(rotations):
            self.rotate(site, cell)

    def _hear(self, sensor: Mechanism, site: Site, cell: int, effect: Effect) -> bool:
        """Whether the side is to be rotated."""
        if not sensor.on_wall:
            self._generate(sensor, site)
        elif sensor.kind == OnWall.END_GAME:
            self.state.has_won = True
            self.say("said", site, f"the game is won, by the ending at {place(site.square)}")
        elif sensor.kind in (OnWall.GATE, OnWall.COUNTDOWN):
            data, sent = rules.counts(sensor, sensor.data, cell, effect)
            self.change_sensor(sensor, data=data)
            now = f"has {spell_bits(data)}" if sensor.kind == OnWall.GATE else f"stands at {data}"
            if sent is not None:
                self.fire(sensor, sent, f"it {now}")
                return sensor.rotates
            self.say("changed", site, f"{sensor} now {now}")
        else:
            self._launch(sensor, site)
        return False

    def _switch(self, site: Site, state: int) -> None:
        if site.element is Element.FAKEWALL and state == SHUT and (site is self.here or self._has_body(site)):
            self.send(site, 0, Effect.CLEAR, 1)
            return
        if state != self.state_of(site):
            self.state.states[site.square] = state
            self.say(
                "changed", site, f"{site} {_WORDS.get(site.element, ('opens', 'closes'))[state == SHUT]}"
            )
        if state == OPEN and site.leads_to:
            self._shake(site)

    def _has_body(self, site: Site) -> bool:
        group = self.group_on(site)
        return group is not None and rules.body_of(group.kind).is_material

    def _shake(self, site: Site) -> None:
        """A pit or a teleporter takes what is on it."""
        if site is self.here and rules.carries_to(self.world, site, OPEN, PARTY):
            self.move_party(site)
        group = self.group_on(site)
        if group and rules.carries_to(self.world, site, OPEN, rules.body_of(group.kind)):
            self.lift_group(site)
            self._put_group(group, site)
        for item in self.items_on(site) if rules.carries_to(self.world, site, OPEN, ITEM) else ():
            self.lift_item(item, site)
            self.put_item(item, site)

    def _start_door(self, site: Site, effect: Effect) -> None:
        slot = Slot(self.state.clock, _DOOR_STEP, site.square, 0)
        moving = self.state.queue.pop(slot, None)
        if effect is Effect.TOGGLE and moving is not None:
            effect = Effect.CLEAR if moving is Effect.SET else Effect.SET
        if (goal := rules.switched(self.state_of(site), effect)) != self.state_of(site):
            self.state.queue[slot] = Effect.SET if goal == OPEN else Effect.CLEAR
            self.say("changed", site, f"{site} starts to {'open' if goal == OPEN else 'shut'}")

    def _step_door(self, site: Site, effect: Effect) -> None:
        state, goal, delay = self.state_of(site), OPEN if effect is Effect.SET else SHUT, 1
        if state in (goal, DESTROYED):
            return
        if goal == SHUT and state != OPEN and site is self.here:
            state, delay = OPEN, 2
            self.say("changed", site, f"{site} hits the party and springs open")
        elif goal == OPEN or (state != OPEN and self._has_body(site)):
            state -= 1
        else:
            state += 1
        self.state.states[site.square] = state
        if state == goal:
            self.say("changed", site, f"{site} is {'open' if goal == OPEN else 'shut'}")
        else:
            self.state.queue[Slot(self.state.clock + delay, _DOOR_STEP, site.square, 0)] = effect

    def break_door(self, site: Site, cause: str) -> None:
        self.state.states[site.square] = DESTROYED
        self.say("changed", site, f"{site} is broken by {cause}")

    def _generate(self, sensor: Mechanism, site: Site) -> None:
        if (
            self.state.clock < self.state.rested_at.get(sensor.thing, 0)
            or site is self.here
            or self.group_on(site)
        ):
            return
        self.state.rested_at[sensor.thing] = self.state.clock + sensor.pause_ticks
        self._use(sensor, "makes a group")
        self._put_group(Creatures(sensor.data), site)

    def _use(self, sensor: Mechanism, does: str) -> None:
        if sensor.once:
            self.change_sensor(sensor, kind=0)
        text = f"{sensor} {does}, because a message came"
        self._tell(Event(self.state.clock, "fired", text, sensor.square, sensor.thing))

    def _launch(self, sensor: Mechanism, site: Site) -> None:
        self._use(sensor, "shoots")
        count = 1 + (sensor.kind in _DOUBLE)
        items = [Item(sensor.data)] * count if sensor.kind in ITEM_LAUNCHERS else []
        if sensor.kind in SQUARE_LAUNCHERS:
            items = [it for it in self.items_on(site) if rules.stock_of(sensor, it.icon, it.cell)][:count]
            for item in items:
                self.remove_item(item, site)
        path, _ = self.flight(site, sensor.cell)
        for item in items if path else ():
            self.put_item(item, path[-1])
        if sensor.kind in SPELL_LAUNCHERS:
            self.strike(sensor.data, site, sensor.cell)

    # Missiles

    def line(self, start: Site, direction: int) -> Iterator[Site]:
        """The squares that a missile comes to, through teleporters, and last the one that stops it."""
        seen: set[tuple[Site, int]] = set()
        site = start
        while (site, direction) not in seen:
            seen.add((site, direction))
            site = self.world.beside(site, direction)
            if rules.admits(site, self.state_of(site), MISSILE):
                site, direction = self._carry(site, MISSILE, direction, None)
            yield site
            if not rules.admits(site, self.state_of(site), MISSILE):
                return

    def flight(self, start: Site, direction: int) -> tuple[list[Site], Site | None]:
        """Where an item could land, up to the first creature or the party; and what is in its way."""
        path: list[Site] = []
        for site in self.line(start, direction):
            if not rules.admits(site, self.state_of(site), MISSILE):
                return path, site
            path.append(site)
            if site is self.here or self.group_on(site):
                break
        return path, None

    def strike(self, spell: int, start: Site, direction: int) -> bool:
        """Let a spell fly. Whether it did anything to a door."""
        path, obstacle = self.flight(start, direction)
        if spell == rules.OPEN_DOOR:
            doors = (it for it in (*path, obstacle) if it and it.door and self.state_of(it) != DESTROYED)
            if (site := next(doors, None)) and site.door and site.door.button:
                self.send(site, 0, Effect.TOGGLE, 1)
                return True
        elif obstacle and rules.burns(spell, obstacle) and self.state_of(obstacle) == SHUT:
            self.break_door(obstacle, f"a {vocabulary.EXPLOSIONS[spell]}")
            return True
        return False

    # Moving

    def _carry(self, site: Site, body: Body, direction: int, name: str | None) -> tuple[Site, int]:
        """Where pits and teleporters leave a body, and how they turn it. Sensors on the way feel nothing."""
        first, seen = site, set[Site]()
        for _ in range(rules.MOST_HOPS):
            onward = rules.carries_to(self.world, site, self.state_of(site), body)
            if onward is None:
                break
            if name and site not in seen:
                verb = {Element.PIT: "drops", Element.TELEPORTER: "sends"}.get(site.element, "pass")
                self.say("moved", site, f"{site} {verb} {name} to {place(onward.square)}")
            seen.add(site)
            direction = rules.turned(site, direction, body)
            if onward is site:
                break
            site = onward
        else:
            if name:
                self.say("fault", first, f"{name} goes round a ring of teleporters until the game gives up")
        return site, direction

    def _touch(self, site: Site, touch: Touch, cause: str, side: int | None = None) -> None:
        if not site.sensors:
            return
        items = [item.icon for item in self.items_on(site) if side in (None, item.cell)]
        touch = touch._replace(other_items=items, other_group=self.group_on(site) is not None)
        rotates = False
        for sensor in self.sensors_on(site):
            if side in (None, sensor.cell) and (effect := rules.feels(sensor, site, touch)) is not None:
                self.fire(sensor, effect, cause)
                rotates |= sensor.rotates
        if rotates:
            self.rotate(site, side)

    def touch_by_party(self, *, arriving: bool, stays: bool = False) -> None:
        state, site = self.state, self.here
        carried = [item.icon for item in state.pack]
        touch = Touch("party", arriving, None, stays, state.facing, state.champions > 0, carried)
        self._touch(site, touch, "the party " + ("turned" if stays else "came" if arriving else "left"))
        for writing in site.writings if arriving and not stays else ():
            if state.visible.get(writing.thing, writing.visible):
                self.say("said", site, f'it says "{" ".join(self.world.words(writing).split())}"')

    def move_party(self, site: Site) -> None:
        self.touch_by_party(arriving=False)
        self.land_party(site)

    def land_party(self, site: Site) -> None:
        site, self.state.facing = self._carry(site, PARTY, self.state.facing, "the party")
        if self.state.champions and self.group_on(site):
            self.kill(site, "the party lands on it")
        self.state.party = site.square
        self.touch_by_party(arriving=True)

    def remove_item(self, item: Item, site: Site) -> None:
        """Take an item away, unnoticed by sensors."""
        items = list(self.items_on(site))
        items.remove(item)
        self.state.items[site.square] = tuple(items)

    def add_item(self, item: Item, site: Site) -> None:
        """Lay an item down, unnoticed by sensors."""
        self.state.items[site.square] = (*self.items_on(site), item)

    def lift_item(self, item: Item, site: Site) -> None:
        self.remove_item(item, site)
        self._touch_by_item(item, site, arriving=False)

    def put_item(self, item: Item, site: Site) -> None:
        site, cell = self._carry(site, ITEM, item.cell, f"the {item}")
        item = item._replace(cell=cell)
        self._touch_by_item(item, site, arriving=True)
        self.add_item(item, site)

    def _touch_by_item(self, item: Item, site: Site, *, arriving: bool) -> None:
        touch = Touch("item", arriving, item.icon, site is self.here)
        side = item.cell if site.element is Element.WALL else None
        self._touch(site, touch, f"the {item} {'came' if arriving else 'went'}", side)

    def lift_group(self, site: Site) -> None:
        if group := self.group_on(site):
            self.state.groups[site.square] = None
            self._touch_by_group(group, site, arriving=False)

    def _put_group(self, group: Creatures, start: Site) -> None:
        site, _ = self._carry(start, rules.body_of(group.kind), 0, f"the {group}")
        if group.kind not in self.world.dungeon.maps[site.square.map].creatures:
            self.say(
                "changed", site, f"the {group} dies, because map {site.square.map} does not list its kind"
            )
            self._drop(group, site)
            return
        if site is self.here or self.group_on(site):
            site = start  # The game keeps a group back until its square is free. This one stays.
        else:
            self._touch_by_group(group, site, arriving=True)
        self.state.groups[site.square] = group

    def _touch_by_group(self, group: Creatures, site: Site, *, arriving: bool) -> None:
        if not rules.body_of(group.kind).levitates:
            self._touch(site, Touch("group", arriving), f"the {group} {'came' if arriving else 'went'}")

    def kill(self, site: Site, cause: str) -> None:
        if group := self.group_on(site):
            self.say("changed", site, f"the {group} at {place(site.square)} dies, because {cause}")
            self._drop(group, site)
            self.lift_group(site)

    def _drop(self, group: Creatures, site: Site) -> None:
        for item in group.items:
            self.put_item(item, site)
