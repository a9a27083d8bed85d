"""Faults of mechanisms: sensors that can never fire, wires that do nothing, and what crashes the game."""

from collections.abc import Iterator
from functools import cached_property

from oldbytes.core import Severity

from .._format.things import Element, Square, ThingType
from .._mechanisms import rules
from .._mechanisms.simulator import Simulator
from .._mechanisms.world import Effect, Item, Mechanism, Site, World, place
from .._model import vocabulary
from .._model.sensors import CLICKED, ITEM_LAUNCHERS, LAUNCHERS, LOCKS, SQUARE_LAUNCHERS, InAlcove, OnWall
from .faults import Fault


def wiring_faults(world: World) -> Iterator[Fault]:
    if any(chain.fault for chain in world.survey.chains.values()):
        return  # What a broken list has lost would be reported a second time, as missing.
    wiring = _Wiring(world)
    for sensor in world.sensors:
        for code, ending in wiring.sensor_faults(sensor) if sensor.kind else ():
            # The originals have dead wires, but none that costs the party a key.
            is_harmless = code == "dead-wire" and not (sensor.on_wall and sensor.kind in LOCKS)
            text = f"{sensor.thing} ({sensor.label}) {ending}"
            yield Fault(
                code, sensor.thing.path, text, sensor.square, sensor.thing, "note" if is_harmless else None
            )
    for square in world.survey.chains:
        if isinstance(square, Square) and world.dungeon.element(square) is Element.WALL:
            yield from _buried_faults(world[square])
    for site in world.having(ThingType.TELEPORTER):
        if site.teleporter and site.leads_to and _is_blind(world[site.leads_to]):
            thing = world.survey.on(site.square)[0].identity
            text = f"{thing} leads into the wall at {site.leads_to}"
            yield Fault("teleporter-target-wall", thing.path, text, site.square, thing)
    for ring in world.rings:
        yield from _ring_faults(world, ring)
    yield from _freeze_faults(world)


class _Wiring:
    def __init__(self, world: World) -> None:
        self._world = world
        self._landings = {site.leads_to for site in world.having(ThingType.TELEPORTER)}

    @cached_property
    def _icons(self) -> set[int]:
        """Of all the items that a game can have."""
        world, makers = self._world, (OnWall.GIVER, *ITEM_LAUNCHERS)
        icons = world.icons() | rules.made_in_play(world) | {rules.ZOKATHRA}
        icons |= {it.data for it in world.sensors if it.on_wall and it.kind in makers}
        return icons.union(*map(rules.made_from, icons))

    def sensor_faults(self, sensor: Mechanism) -> Iterator[tuple[str, str]]:
        """Codes, each with the end of a sentence."""
        world = self._world
        # A saved game's party may have any item.
        if sensor.wants is not None and sensor.wants not in self._icons and not world.dungeon.saved_game:
            yield "item-missing", f"needs the {Item(sensor.wants)}, and the dungeon has none; add one"
        if (
            sensor.target
            and world.dungeon.contains(sensor.target)
            and self._is_dead(sensor, world[sensor.target])
        ):
            yield "dead-wire", f"is wired to {world[sensor.target]}, where nothing reacts; rewire it"
        if sensor.is_unwired and not (sensor.on_wall and sensor.kind in rules.SELF_ROTATING):
            yield "dead-wire", "is wired to nothing; give it a target"
        if sensor.on_wall:
            yield from self._wall_faults(sensor, world[sensor.square])

    def _is_dead(self, sensor: Mechanism, target: Site) -> bool:
        return not (
            target.element in rules.SWITCHED
            or rules.listeners(target, target.sensors, sensor.target_cell)
            or any(rules.shows_or_hides(target, it.thing.cell, sensor.target_cell) for it in target.writings)
        )

    def _wall_faults(self, sensor: Mechanism, wall: Site) -> Iterator[tuple[str, str]]:
        world, side = self._world, [it for it in wall.sensors if it.cell == sensor.cell]
        before, way = world.beside(wall, sensor.cell), vocabulary.DIRECTIONS[sensor.cell]
        turns = any(it.rotates or it.kind in rules.SELF_ROTATING for it in wall.sensors)
        faces = {rules.face_of(it) for it in (side if turns else side[-1:])}
        is_fed = "alcove" in faces or wall.square in self._landings
        if sensor.kind in CLICKED and not (is_fed and sensor.kind <= InAlcove.OTHER_ITEM):
            if "ornament" not in faces:
                shows = "an alcove" if "alcove" in faces else "no ornament"
                yield (
                    "never-fires",
                    f"cannot be clicked, since its side shows {shows}; choose one, such as lever_up",
                )
            elif sensor.kind == OnWall.CLICK and sensor.effect is Effect.HOLD:
                yield (
                    "never-fires",
                    "has the effect hold, which a click never sends; choose set, clear or toggle",
                )
            elif before.element is Element.WALL:
                yield (
                    "never-fires",
                    f"faces the rock to the {way}, where nobody can click it; choose another side",
                )
        if sensor.kind in LAUNCHERS and not world.dungeon.contains(before.square):
            yield "launcher-off-map", f"shoots {way} off the map, which crashes the game; choose another side"
        is_loaded = is_fed or any(rules.stock_of(sensor, item.icon, item.cell) for item in wall.items)
        if sensor.kind in SQUARE_LAUNCHERS and not is_loaded and not world.dungeon.saved_game:
            yield (
                "launcher-empty",
                "has nothing to shoot, which can crash the game; put an item on its side",
            )
        if sensor.kind == OnWall.PORTRAIT and world.champion_before(sensor) is None:
            yield (
                "champion-missing",
                f"has no champion on the square before it, at {place(before.square)}; add one there",
            )


def _is_blind(site: Site) -> bool:
    """Whether it is a wall with no use for what is sent into it."""
    uses = (rules.face_of(it) == "alcove" or it.kind in SQUARE_LAUNCHERS for it in site.sensors)
    return site.element is Element.WALL and not any(uses)


def _buried_faults(wall: Site) -> Iterator[Fault]:
    for item in wall.items:
        if item.thing and rules.is_buried(wall, item):
            text = f"{item.thing} ({item}) is buried in the wall; move it, or give its side an alcove"
            # The originals have buried items, but no buried chest.
            lowered: Severity | None = None if item.thing.type is ThingType.CONTAINER else "note"
            yield Fault("buried-item", item.thing.path, text, wall.square, item.thing, lowered)


def _ring_faults(world: World, ring: list[Site]) -> Iterator[Fault]:
    is_switched = any(site.square in world.wires_to for site in ring)
    bodies = (rules.PARTY, rules.ITEM, rules.Body("group"))
    traps = any(all(rules.carries_to(world, site, site.state, body) for site in ring) for body in bodies)
    if traps and not is_switched:
        first, way = ring[0].square, " -> ".join(place(site.square) for site in (*ring, ring[0]))
        yield Fault(
            "teleporter-loop", first.path, f"whatever enters goes round and round: {way}; rewire one", first
        )


def _freeze_faults(world: World) -> Iterator[Fault]:
    """Try, in a new game, each message from outside to gates that pass messages on without a delay."""
    passing = {it for it in world.sensors if it.is_a(OnWall.GATE) and it.target and not it.delay}
    walls = {it.square for it in passing}
    relays = {it.square for it in passing if it.target in walls}
    tried = set()
    for sensor in (it for it in world.sensors if it.target in relays and it not in passing):
        effect = Effect.SET if sensor.effect is Effect.HOLD else sensor.effect
        if sensor.target and (message := (sensor.target, sensor.target_cell, effect)) not in tried:
            tried.add(message)
            game = Simulator(world, lambda event: None)
            game.send(world[sensor.target], sensor.target_cell, effect, 0)
            game.tick()
            if game.state.freeze:
                text = f"when {sensor.thing} ({sensor.label}) fires, {game.state.freeze}"
                yield Fault("message-ring", sensor.thing.path, text, sensor.square, sensor.thing)
                return
