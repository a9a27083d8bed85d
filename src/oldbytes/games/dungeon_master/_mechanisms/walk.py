"""A walk through a dungeon, on the debugger's timeline so that it can be taken back."""

from collections.abc import Sequence

from oldbytes.core import InvalidValueError
from oldbytes.debug import Simulation, Timeline

from .player import Action, Player
from .simulator import Event, Simulator
from .state import State
from .world import World

ASSUMPTIONS = (
    "creatures stand still, and kill, break, throw and cast always succeed",
    "damage, food, light, weight and the range of missiles are ignored",
)


class _Game(Simulation[State, Action]):
    """A step is one action, however many ticks that takes."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.simulator = Simulator(world, self.emit)
        self.player = Player(self.simulator)
        self.refusal: InvalidValueError | None = None
        self._action: Action | None = None

    def take(self, given: Action, /) -> None:
        state = self.simulator.state
        if given.verb != "expect" and (state.has_won or state.freeze):
            raise InvalidValueError(f"the game {'is won already' if state.has_won else 'has frozen'}")
        self._action, self.status = given, "ready"

    def execute(self) -> None:
        self.refusal, self.status = None, "waiting"
        try:
            if self._action:
                self.player.do(self._action)
            else:
                self.player.begin()
        except InvalidValueError as refusal:
            self.refusal = refusal

    def save(self) -> State:
        return self.simulator.state.copy()

    def load(self, state: State) -> None:
        self.simulator.state, self._action = state.copy(), None


class Walk:
    def __init__(self, world: World) -> None:
        self._game = _Game(world)
        self.simulator, self.player = self._game.simulator, self._game.player
        self.events: list[list[Event]] = [[]]
        """What happened at the start, and then at each of `actions`."""
        self._game.listeners.append(self._hear)
        self._timeline = Timeline(self._game)
        self._timeline.run(1)

    def _hear(self, event: Event) -> None:
        self.events[-1].append(event)

    @property
    def actions(self) -> Sequence[Action]:
        return self._timeline.inputs[: len(self.events) - 1]

    def do(self, action: Action) -> list[Event]:
        """What happened. An action that cannot be done raises `InvalidValueError`, and changes nothing."""
        self._timeline.give(action)
        self.events.append([])
        self._timeline.run(1)
        if refusal := self._game.refusal:
            self.back()
            raise refusal
        return self.events[-1]

    def back(self) -> None:
        """Take back the last action, if there is one."""
        if len(self.events) > 1:
            self.events.pop()
            self._timeline.go_to_input(len(self.events) - 1)
            self._timeline.forget_future()
