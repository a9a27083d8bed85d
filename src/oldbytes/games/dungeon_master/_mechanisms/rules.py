"""How each part of a dungeon behaves, as functions of its state that change nothing.

The simulator asks them about the state that there is, and the search about every state that there may be.
"""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from .._format.things import Element, ThingType
from .._model import vocabulary
from .._model.creatures import creature
from .._model.sensors import LAUNCHERS, LOCKS, InAlcove, OnFloor, OnWall
from .world import DESTROYED, EAST, NORTH, OPEN, SHUT, Effect, Item, Mechanism, Site, World, opposite

Who = Literal["party", "group", "item", "missile"]

ZOKATHRA = vocabulary.ICON_OF["zokathra spell"]
"""The item that a spell makes from nothing."""
OPEN_DOOR = 4
SELF_ROTATING = frozenset({OnWall.LOCK_AND_ROTATE, OnWall.LOCK_AND_VANISH, OnWall.GIVER, OnWall.HOLDER})
"""The kinds that change which sensor is the last of their side."""
MOST_HOPS = 1000
"""After so many pits and teleporters in one move, the game leaves a thing where it is."""

_SCOPES: dict[Who, tuple[int, ...]] = {
    "party": (2, 3),
    "group": (1, 3),
    "item": (0, 2, 3),
    "missile": (0, 2, 3),
}
_POTIONS = frozenset(vocabulary.ICONS_BY_KIND[ThingType.POTION])
_PORTCULLIS, _WOOD = 0, 1
_FIREBALL, _LIGHTNING = 0, 2
_ENGINE_VERSION = 20
_MOST_COUNTED = 511


class Body(NamedTuple):
    """Something that moves, as far as squares can tell one from another."""

    who: Who
    levitates: bool = False
    is_material: bool = True


PARTY, ITEM, MISSILE = Body("party"), Body("item"), Body("missile", levitates=True)


def body_of(kind: int) -> Body:
    """Of a kind of creature."""
    return Body("group", creature(kind).levitates, creature(kind).is_material)


# Moving


def is_open(state: int) -> bool:
    """A door that is a quarter shut can be passed."""
    return state in (OPEN, OPEN + 1, DESTROYED)


def admits(site: Site, state: int, body: Body) -> bool:
    """Whether a body can step or fly into a square."""
    match site.element:
        case Element.WALL | Element.INVALID:
            return False
        case Element.DOOR:
            return is_open(state) or not body.is_material
        case Element.FAKEWALL:
            return state == OPEN or site.imaginary
        case Element.STAIRS:
            return body.who != "group"
        case Element.PIT if body.who == "group":
            return state != OPEN or site.imaginary or body.levitates
    return True


def may_slip_through(site: Site) -> bool:
    """Whether some missiles pass this door when it is shut. That takes luck, so only the search allows it."""
    return site.element is Element.DOOR and site.door_set == _PORTCULLIS


def carries_to(world: World, site: Site, state: int, body: Body) -> Site | None:
    """Where a pit, a teleporter or stairs take a body that is on them. The party takes stairs by itself."""
    if site.leads_to is None:
        return None
    if site.teleporter:
        takes = state == OPEN and site.teleporter.scope in _SCOPES[body.who]
    elif site.element is Element.PIT:
        takes = state == OPEN and not site.imaginary and not body.levitates
    elif body.who == "item":
        stairs = site if site.leads_up else world[site.leads_to]
        return world.beside(stairs, way_off(world, stairs))
    else:
        takes = False
    return world[site.leads_to] if takes else None


def turned(site: Site, direction: int, body: Body) -> int:
    """The facing, or an item's cell, after a square has carried it off."""
    if site.teleporter is None or (site.teleporter.absolute and body.who == "item"):
        return direction
    return (site.teleporter.rotation + (0 if site.teleporter.absolute else direction)) % 4


def way_off(world: World, stairs: Site) -> int:
    """The direction in which one leaves stairs."""
    first = NORTH if stairs.north_south else EAST
    return opposite(first) if world.beside(stairs, first).element in (Element.WALL, Element.STAIRS) else first


def cells_in_reach(site: Site, state: int, facing: int) -> tuple[int, ...]:
    """The cells of the square ahead that the hand reaches, alcoves aside."""
    if site.element is Element.WALL or (site.element is Element.FAKEWALL and state != OPEN):
        return ()
    return opposite(facing), (facing + 3) % 4


def breaks_by(site: Site) -> Literal["force", "magic"] | None:
    """How a shut door can be broken. No blow is hard enough for any but wood."""
    if site.door and site.door.melee_breaks and site.door_set == _WOOD:
        return "force"
    return "magic" if site.door and site.door.magic_breaks else None


def burns(spell: int, site: Site) -> bool:
    """Whether a launcher's spell breaks a shut door."""
    return spell in (_FIREBALL, _LIGHTNING) and site.door is not None and site.door.magic_breaks


# Items


def made_in_play(world: World) -> set[int]:
    """The icons of items that need not lie anywhere: what creatures drop, and a champion's bones."""
    kinds = {site.group.kind for site in world.having(ThingType.GROUP) if site.group}
    kinds |= {sensor.data for sensor in world.sensors if sensor.is_a(OnFloor.GENERATOR)}
    names = [name for kind in kinds for name in creature(kind).drops]
    return {vocabulary.ICON_OF[name] for name in (*names, "bones (champion's)")}


def made_from(icon: int) -> Collection[int]:
    """Any flask can be emptied, and filled by a spell or at a fountain."""
    return _POTIONS if icon in _POTIONS else ()


# Sensors that feel something come or go


class Touch(NamedTuple):
    """A body arrives on a square or leaves it. A turn is a leaving and an arrival where the party stays."""

    who: Who
    arriving: bool
    icon: int | None = None
    party_stays: bool = False
    facing: int = NORTH
    has_champion: bool = True
    carried: Collection[int] = ()
    """The icons of the party's items."""
    other_items: Collection[int] = ()
    """The icons of the other items on the square; on a wall, on that side."""
    other_group: bool = False


def feels(sensor: Mechanism, site: Site, touch: Touch) -> Effect | None:
    """What a sensor sends at a touch."""
    pressed = _in_wall(sensor, touch) if sensor.on_wall else _on_floor(sensor, site, touch)
    return None if pressed is None else _sent(sensor, pressed != sensor.revert)


def _sent(sensor: Mechanism, is_true: bool) -> Effect | None:
    if sensor.effect is Effect.HOLD:
        return Effect.SET if is_true else Effect.CLEAR
    return sensor.effect if is_true else None


def _on_floor(sensor: Mechanism, site: Site, touch: Touch) -> bool | None:
    """Whether the sensor is pressed; None if it does not notice."""
    is_party, pressed = touch.who == "party", touch.arriving
    match sensor.kind:
        case OnFloor.ANYTHING:
            notices = not (touch.party_stays or touch.other_items or touch.other_group)
        case OnFloor.PARTY_OR_CREATURE:
            notices = touch.who != "item" and not (touch.party_stays or touch.other_group)
        case OnFloor.PARTY:
            notices = is_party and touch.has_champion and (sensor.data > 0 or not touch.party_stays)
            pressed = touch.arriving and sensor.data in (0, touch.facing + 1)
        case OnFloor.ITEM:
            notices = touch.icon == sensor.data and sensor.data not in touch.other_items
        case OnFloor.PARTY_ON_STAIRS:
            notices = is_party and site.element is Element.STAIRS
        case OnFloor.CREATURE:
            notices = touch.who == "group" and not touch.other_group
        case OnFloor.PARTY_CARRYING:
            notices, pressed = is_party, sensor.data in touch.carried
        case OnFloor.VERSION_CHECK:
            notices = is_party and touch.arriving and not touch.party_stays
            pressed = sensor.data <= _ENGINE_VERSION
        case _:
            notices = False
    return pressed if notices else None


def _in_wall(sensor: Mechanism, touch: Touch) -> bool | None:
    match sensor.kind:
        case InAlcove.ANY_ITEM:
            notices = not touch.other_items
        case InAlcove.ITEM:
            notices = touch.icon == sensor.data and sensor.data not in touch.other_items
        case InAlcove.OTHER_ITEM:
            notices = touch.icon != sensor.data and all(icon == touch.icon for icon in touch.other_items)
        case _:
            notices = False
    return touch.arriving if notices and touch.who == "item" else None


# Sensors that are clicked


def face_of(last: Mechanism | None) -> Literal["bare", "alcove", "ornament"]:
    """What a side of a wall shows, which its last sensor decides. Only an ornament can be clicked."""
    if last is None or last.ornament is None:
        return "bare"
    return "alcove" if last.ornament in vocabulary.ALCOVES else "ornament"


class Click(NamedTuple):
    """What a sensor does when its side is clicked."""

    effect: Effect | None = None
    hand: Literal["destroyed", "given", "taken", "stored", "swapped", "recruited"] | None = None
    """What happens to the hand: the item is ``data``, but for a swap and for a champion's own."""
    rotates: bool = False
    vanishes: bool = False


def clicked(sensor: Mechanism, hand: int | None, *, is_last: bool, is_stocked: bool) -> Click:
    """``hand`` is the icon of what it holds. `stock_of` says what ``is_stocked`` is about."""
    kind, fits = sensor.kind, hand == sensor.data
    match kind:
        case OnWall.PORTRAIT:
            return Click(hand="recruited")
        case OnWall.CLICK if sensor.effect is not Effect.HOLD:
            return Click(sensor.effect)
        case OnWall.CLICK_WITH_ANY_ITEM:
            return Click(_sent(sensor, (hand is not None) != sensor.revert))
        case OnWall.CLICK_WITH_ITEM:
            return Click(_sent(sensor, fits != sensor.revert))
        case _ if kind in LOCKS and (is_last or kind == OnWall.LOCK):
            opens = fits != sensor.revert
            effect = _sent(sensor, opens)
            return Click(
                effect,
                "destroyed" if effect is not None and hand is not None else None,
                rotates=opens and kind == OnWall.LOCK_AND_ROTATE,
                vanishes=opens and kind == OnWall.LOCK_AND_VANISH,
            )
        case OnWall.GIVER if is_last:
            is_empty = hand is None
            return Click(_sent(sensor, is_empty), "given" if is_empty else None, rotates=is_empty)
        case OnWall.HOLDER if hand is None and is_stocked:
            return Click(_sent(sensor, sensor.effect is not Effect.HOLD), "taken", rotates=True)
        case OnWall.HOLDER if fits and not is_stocked:
            return Click(_sent(sensor, True), "stored", rotates=True)
        case OnWall.EXCHANGER if is_last and fits and is_stocked:
            return Click(_sent(sensor, True), "swapped")
    return Click()


def stock_of(sensor: Mechanism, icon: int, cell: int) -> bool:
    """Whether a sensor can hand out an item that lies in its wall."""
    if sensor.kind == OnWall.HOLDER:
        return (icon, cell) == (sensor.data, sensor.cell)
    if sensor.kind in (OnWall.SQUARE_LAUNCHER, OnWall.DOUBLE_SQUARE_LAUNCHER):
        return cell in (sensor.cell, (sensor.cell + 1) % 4)
    return sensor.kind == OnWall.EXCHANGER or (sensor.kind == OnWall.PORTRAIT and cell == sensor.cell)


def is_buried(wall: Site, item: Item) -> bool:
    """Whether no alcove and no sensor could ever give up an item of a wall, or the chest that it is in."""
    item = next((it for it in wall.items if item in it.contents), item)
    return not any(
        stock_of(it, item.icon, item.cell) or (it.cell == item.cell and face_of(it) == "alcove")
        for it in wall.sensors
    )


# Messages

SWITCHED = frozenset({Element.DOOR, Element.PIT, Element.TELEPORTER, Element.FAKEWALL})
"""The squares that a message opens and shuts."""


def switched(state: int, effect: Effect) -> int:
    """The state that a message sends a square to. A toggle shuts a door only if it is fully open."""
    if state == DESTROYED:
        return state
    return SHUT if effect is Effect.CLEAR or (effect is Effect.TOGGLE and state == OPEN) else OPEN


def listeners(site: Site, sensors: Iterable[Mechanism], cell: int) -> list[Mechanism]:
    """Those of a square's sensors that hear a message."""
    if site.element is Element.CORRIDOR:
        return [sensor for sensor in sensors if sensor.kind == OnFloor.GENERATOR]
    return [
        sensor
        for sensor in (sensors if site.element is Element.WALL else ())
        if sensor.kind in (OnWall.GATE, OnWall.COUNTDOWN, OnWall.END_GAME)
        or (sensor.kind in LAUNCHERS and sensor.cell == cell)
    ]


def shows_or_hides(site: Site, text_cell: int, cell: int) -> bool:
    """Whether a message reaches a text of its square."""
    return site.element is Element.CORRIDOR or (site.element is Element.WALL and text_cell == cell)


def counts(sensor: Mechanism, data: int, cell: int, effect: Effect) -> tuple[int, Effect | None]:
    """The new ``data`` of a gate or a countdown that hears a message, and what it sends."""
    if sensor.kind == OnWall.GATE:
        bit = 1 << cell
        data = data ^ bit if effect is Effect.TOGGLE else data | bit if effect is Effect.SET else data & ~bit
        return data, _sent(sensor, (data & 15 == data >> 4 & 15) != sensor.revert)
    if data == 0:
        return 0, None
    data = min(data + 1, _MOST_COUNTED) if effect is Effect.SET else data - 1
    return data, _sent(sensor, (data == 0) != (sensor.revert and sensor.effect is Effect.HOLD))
