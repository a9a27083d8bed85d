"""A game in progress, as the page shows it."""

from contextlib import suppress
from dataclasses import dataclass

from oldbytes.core import InvalidValueError

from .._format.things import Element, Square
from .._mechanisms.player import Action
from .._mechanisms.simulator import Event, Simulator
from .._mechanisms.walk import Walk
from .._mechanisms.world import OPEN, Site, World
from .._model import vocabulary
from .._textform.routes import action_line
from .._textform.syntax import spelled

_TURNS_SHOWN = 40
_TYPES = {icon: str(type) for type, icons in vocabulary.ICONS_BY_KIND.items() for icon in icons}


@dataclass(frozen=True)
class Loose:
    """An item or a group. ``word`` names an item in a route."""

    type: str
    label: str
    cell: int = 0
    word: str = ""


@dataclass(frozen=True)
class ChangedSquare:
    x: int
    y: int
    fields: dict[str, int]
    things: list[Loose]


@dataclass(frozen=True)
class Turn:
    """An action, or the start of the game, and what came of it."""

    line: str
    events: list[Event]


@dataclass(frozen=True)
class WalkScene:
    party: Square
    facing: int
    tick: int
    champions: int
    pack: list[Loose]
    changed: list[ChangedSquare]
    """On the party's map."""
    lit: list[str]
    """The sensors that the last action fired."""
    actions: int
    turns: list[Turn]
    """The latest, and of those first the last."""
    ending: str | None


def replayed(world: World, actions: list[Action]) -> Walk:
    """A walk with as many of these actions as can still be done."""
    walk = Walk(world)
    with suppress(InvalidValueError):
        for action in actions:
            walk.do(action)
    return walk


def walk_scene(walk: Walk) -> WalkScene:
    game, state = walk.simulator, walk.simulator.state
    changed = {
        square for square in (*state.states, *state.items, *state.groups) if square.map == state.party.map
    }
    lines = ["start of the game", *map(action_line, walk.actions)]
    return WalkScene(
        state.party,
        state.facing,
        state.clock,
        state.champions,
        [
            Loose(_TYPES.get(it.icon, "junk"), str(it), 0, spelled(it.icon, vocabulary.ICONS))
            for it in state.pack
        ],
        [_changed(game, game.world[square]) for square in sorted(changed)],
        [str(event.sensor) for event in walk.events[-1] if event.sensor],
        len(lines) - 1,
        [Turn(*turn) for turn in list(zip(lines, walk.events, strict=True))[: -_TURNS_SHOWN - 1 : -1]],
        "the game is won" if state.has_won else state.freeze,
    )


def _changed(game: Simulator, site: Site) -> ChangedSquare:
    state, group = game.state_of(site), game.group_on(site)
    name = {Element.DOOR: "state", Element.TELEPORTER: "active"}.get(site.element, "open")
    things = [Loose(_TYPES.get(item.icon, "junk"), str(item), item.cell) for item in game.items_on(site)]
    return ChangedSquare(
        site.square.x,
        site.square.y,
        {name: state if name == "state" else state == OPEN},
        things + ([Loose("group", str(group))] if group else []),
    )
