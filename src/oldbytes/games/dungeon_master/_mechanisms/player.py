"""What a player can do in a simulated game. Each action takes at least a tick."""

from typing import Literal, NamedTuple

from oldbytes.core import InvalidValueError

from .._format.things import Element, Square
from .._model.creatures import creature
from .._model.sensors import OnWall
from . import rules
from .goals import Goal
from .rules import PARTY
from .simulator import Simulator
from .world import SHUT, Effect, Item, Mechanism, Site, opposite, place

STEPS = {"forward": 0, "right": 1, "back": 2, "left": 3}
TURNS = {"right": 1, "left": 3}

_MOST_CHAMPIONS = 4
_PATIENCE_TICKS = 20
"""The longest delay of a message, and a door's way."""


class Action(NamedTuple):
    """A line of a route. ``number`` counts steps, ticks or squares, and for ``start`` the facing."""

    verb: Literal[
        "step",
        "turn",
        "wait",
        "pace",
        "click",
        "take",
        "put",
        "throw",
        "kill",
        "break",
        "cast",
        "start",
        "expect",
    ]
    word: str = ""
    """The way of a step or a turn, the spell, or ``ahead``."""
    number: int = 1
    items: tuple[int, ...] = ()
    """Icons."""
    square: Square | None = None
    goal: Goal | None = None


class Player:
    """An action that cannot be done raises `InvalidValueError`, perhaps after some of it has been."""

    def __init__(self, simulator: Simulator) -> None:
        self._game = simulator

    def begin(self) -> None:
        self._game.land_party(self._game.here)
        self._game.tick()

    def do(self, action: Action) -> None:
        game = self._game
        match action.verb:
            case "expect":
                self._expect(action.goal)
            case "pace":
                game.state.pace_ticks = action.number
            case "step" | "wait":
                for _ in range(action.number):
                    if game.has_won or game.state.freeze:
                        break
                    if action.verb == "step":
                        self._step(STEPS[action.word])
                    game.tick()
            case _:
                if action.verb not in ("turn", "click", "start") and not game.state.champions:
                    raise InvalidValueError("the party has no champion yet; click a portrait first")
                getattr(self, f"_{action.verb}")(action)
                game.tick()

    def _expect(self, goal: Goal | None) -> None:
        if goal and not goal.is_met(self._game):
            found = (
                f"; the party is at {place(self._game.state.party)}"
                if goal.kind == "at"
                else ", and it is not so"
            )
            raise InvalidValueError(f"expected {goal}{found}", code="unexpected")

    def _start(self, action: Action) -> None:
        game, state = self._game, self._game.state
        site = game.world[action.square or state.party]
        if site.element is Element.WALL:
            raise InvalidValueError(f"the party cannot start in {site}")
        state.facing, state.champions = action.number, max(state.champions, 1)
        state.pack += tuple(map(Item, action.items))
        game.move_party(site)

    # Walking

    def _step(self, turns: int) -> None:
        game, state = self._game, self._game.state
        while state.clock < state.next_step_tick and not state.freeze:
            game.tick()
        if game.here.element is Element.STAIRS and turns == STEPS["back"]:
            self._take_stairs()
            return
        for _ in range(_PATIENCE_TICKS):
            site = game.world.beside(game.here, (state.facing + turns) % 4)
            if rules.admits(site, game.state_of(site), PARTY) or not game.is_awaited(site) or state.freeze:
                break
            game.tick()
        site = game.world.beside(game.here, (state.facing + turns) % 4)
        if state.freeze or state.has_won:
            return
        if not rules.admits(site, game.state_of(site), PARTY):
            raise InvalidValueError(f"{site} is in the way", code="blocked")
        if state.champions and (group := game.group_on(site)):
            raise InvalidValueError(f"the {group} at {place(site.square)} is in the way", code="blocked")
        state.next_step_tick = state.clock + state.pace_ticks
        if site.element is Element.STAIRS:
            game.touch_by_party(arriving=False)
            state.party = site.square
            self._take_stairs()
        else:
            game.move_party(site)

    def _take_stairs(self) -> None:
        game, stairs = self._game, self._game.here
        if stairs.leads_to is None:
            raise InvalidValueError(f"{stairs} lead to a place that no map covers", code="blocked")
        end = game.world[stairs.leads_to]
        game.touch_by_party(arriving=False)
        game.say(
            "moved", stairs, f"{stairs} lead {'up' if stairs.leads_up else 'down'} to {place(end.square)}"
        )
        game.state.facing = rules.way_off(game.world, end)
        game.land_party(end)

    def _turn(self, action: Action) -> None:
        game = self._game
        if game.here.element is Element.STAIRS:
            self._take_stairs()
            return
        game.touch_by_party(arriving=False, stays=True)
        game.state.facing = (game.state.facing + TURNS[action.word]) % 4
        game.touch_by_party(arriving=True, stays=True)

    # The hand

    def _held(self, action: Action) -> Item:
        found = next((item for item in self._game.state.pack if item.icon in action.items), None)
        if found is None:
            raise InvalidValueError(f"the party has no {Item(action.items[0])}", code="not-held")
        return found

    def _lose(self, item: Item) -> None:
        pack = list(self._game.state.pack)
        pack.remove(item)
        self._game.state.pack = tuple(pack)

    def _gain(self, item: Item, site: Site) -> None:
        self._game.state.pack += (item._replace(contents=()), *item.contents)
        inside = f", with {', '.join(map(str, item.contents))}" if item.contents else ""
        self._game.say("changed", site, f"the party takes the {item}{inside}")

    def _side(self) -> list[Mechanism]:
        """The sensors of the wall's face ahead."""
        game, side = self._game, opposite(self._game.state.facing)
        return [it for it in game.sensors_on(game.ahead) if it.on_wall and it.cell == side]

    def _face(self) -> str:
        return rules.face_of(next(reversed(self._side()), None))

    def _click(self, action: Action) -> None:
        game, site = self._game, self._game.ahead
        hand = self._held(action) if action.items else None
        if site.door and site.door.button and hand is None and game.state.champions:
            game.send(site, 0, Effect.TOGGLE, 1)
            game.say("changed", site, f"the button of {site} is pressed")
        elif self._face() == "ornament":
            self._click_wall(site, hand)
        elif self._face() == "alcove":
            raise InvalidValueError("an alcove is not clicked; take from it, or put into it")
        else:
            raise InvalidValueError(f"{site} has nothing that this click could work")

    def _click_wall(self, site: Site, hand: Item | None) -> None:
        game, side, rotates, did = self._game, self._side(), False, False
        for sensor in side:
            if not game.state.champions and sensor.kind != OnWall.PORTRAIT:
                continue
            stock = [item for item in game.items_on(site) if rules.stock_of(sensor, item.icon, item.cell)]
            click = rules.clicked(
                sensor, hand and hand.icon, is_last=sensor is side[-1], is_stocked=bool(stock)
            )
            if click.effect is not None:
                game.fire(
                    sensor, click.effect, f"it was clicked with the {hand}" if hand else "it was clicked"
                )
            if click.vanishes and sensor.thing != game.sensors_on(site)[0].thing:
                game.state.sensors[site.square] = tuple(
                    it for it in game.sensors_on(site) if it.thing != sensor.thing
                )
            hand = self._exchange(sensor, click, hand, stock)
            rotates |= click.rotates or (sensor.rotates and click.effect is not None)
            did |= click != rules.Click()
        if rotates:
            game.rotate(site, side[0].cell)
        if not did:
            why = "" if game.state.champions else ", because the party has no champion yet"
            game.say("said", site, f"nothing happens at {side[-1]}{why}")

    def _exchange(
        self, sensor: Mechanism, click: rules.Click, hand: Item | None, stock: list[Item]
    ) -> Item | None:
        """Do what a click does to the hand, and give what that holds now."""
        game, site = self._game, self._game.world[sensor.square]
        if click.hand == "recruited":
            self._recruit(sensor, stock)
        if hand and click.hand in ("destroyed", "stored", "swapped"):
            self._lose(hand)
            game.say("changed", site, f"{sensor} keeps the {hand}")
            if click.hand != "destroyed":
                game.add_item(hand._replace(cell=sensor.cell), site)
            hand = None
        if click.hand in ("taken", "swapped"):
            game.remove_item(stock[0], site)
        if click.hand in ("given", "taken", "swapped"):
            self._gain(Item(sensor.data) if click.hand == "given" else stock[0], site)
            hand = next(
                item
                for item in reversed(game.state.pack)
                if item.icon == (stock[0].icon if stock else sensor.data)
            )
        return hand

    def _recruit(self, portrait: Mechanism, gear: list[Item]) -> None:
        game, site = self._game, self._game.world[portrait.square]
        name = game.world.champion_before(portrait)
        if name is None:
            raise InvalidValueError(f"{portrait} has no champion on the square before it")
        if game.state.champions >= _MOST_CHAMPIONS:
            raise InvalidValueError(f"the party has its {_MOST_CHAMPIONS} champions")
        game.state.champions += 1
        game.change_sensor(game.sensors_on(site)[0], kind=0)
        game.say("changed", site, f"{name} joins the party")
        for item in gear:
            game.remove_item(item, site)
            self._gain(item, site)

    def _cells_ahead(self) -> tuple[int, ...]:
        game = self._game
        if self._face() == "alcove":
            return (opposite(game.state.facing),)
        return rules.cells_in_reach(game.ahead, game.state_of(game.ahead), game.state.facing)

    def in_reach(self) -> list[tuple[Item, Site]]:
        game = self._game
        cells = () if game.group_on(game.ahead) else self._cells_ahead()
        ahead = [(item, game.ahead) for item in game.items_on(game.ahead) if item.cell in cells]
        return ahead + [(item, game.here) for item in game.items_on(game.here) if game.here.element]

    def _take(self, action: Action) -> None:
        found = self.in_reach()
        if action.items:
            found = [
                it for it in found if any(each.icon in action.items for each in (it[0], *it[0].contents))
            ][:1]
        if not found:
            raise InvalidValueError(f"no {Item(action.items[0]) if action.items else 'item'} is in reach")
        for item, site in found:
            self._gain(item, site)
            self._game.lift_item(item, site)

    def _put(self, action: Action) -> None:
        game, item = self._game, self._held(action)
        site, cells = (game.ahead, self._cells_ahead()) if action.word else (game.here, (game.state.facing,))
        if not cells:
            raise InvalidValueError(f"nothing can be put into {site}")
        self._lose(item)
        game.put_item(item._replace(cell=cells[0]), site)

    # From a distance

    def _throw(self, action: Action) -> None:
        game, item = self._game, self._held(action)
        path, _ = game.flight(game.here, game.state.facing)
        if action.number > len(path):
            raise InvalidValueError(f"the way ahead is clear for only {len(path)} of {action.number} squares")
        self._lose(item)
        site = [game.here, *path][action.number or -1]
        game.say("moved", site, f"the {item} lands at {place(site.square)}")
        game.put_item(item._replace(cell=game.state.facing), site)

    def _kill(self, action: Action) -> None:
        game = self._game
        path, _ = game.flight(game.here, game.state.facing)
        group = game.group_on(path[-1]) if path else None
        if group is None:
            raise InvalidValueError("no creature stands in a clear line ahead")
        if not creature(group.kind).can_die:
            raise InvalidValueError(f"{group} cannot be killed")
        game.kill(path[-1], "the party kills it")

    def _break(self, action: Action) -> None:
        game = self._game
        _, site = game.flight(game.here, game.state.facing)
        if site is None or site.door is None or game.state_of(site) != SHUT:
            raise InvalidValueError("no shut door is in a clear line ahead")
        if (means := rules.breaks_by(site)) is None:
            raise InvalidValueError(f"{site} cannot be broken")
        game.break_door(site, means)

    def _cast(self, action: Action) -> None:
        game = self._game
        if action.word == "zokathra":
            self._gain(Item(rules.ZOKATHRA), game.here)
        elif not game.strike(rules.OPEN_DOOR, game.here, game.state.facing):
            raise InvalidValueError("no door with a button is in a clear line ahead")
