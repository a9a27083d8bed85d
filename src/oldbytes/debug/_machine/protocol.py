"""A script machine: a simulation with code, variables and text, which asks a player for answers."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TypeVar

from oldbytes.core import InvalidValueError, NotFoundError

from .abilities import HasText, HasVariables
from .events import Answered, Asked, Noted, Renderer
from .program import Address, Fault, ScriptError, Value
from .screen import Answer, Area, Click, Control, Screen, Wait
from .simulation import Simulation, Snapshot

S = TypeVar("S")

_FRAMES_IN_A_FAULT = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """How a run starts. With the player's answers, this decides all that happens."""

    scene: int | None = None
    """The unit to start in; by default the game's own choice."""
    entry: int = 0
    variables: Mapping[str, Value] = field(default_factory=dict)
    seed: int = 0
    start_time: str = "2000-01-01T12:00:00"
    """What the virtual clock shows at first."""
    lenient: bool = False
    """Whether to repair faults and go on."""


@dataclass(frozen=True, slots=True)
class ScriptSnapshot(Snapshot[S]):
    waiting: Wait | None
    fault: Fault | None


class Machine(Simulation[S, Control], HasText, HasVariables):
    """Runs a script, one instruction at a time. ``S`` is the type of its saved state.

    A machine supplies the abstract members and overrides whichever defaults it can better. Tools call
    `step`, `run`, `answer`, `snapshot` and `restore`, and never `execute`, `resume`, `save` or `load`.
    """

    def __init__(self, setup: Setup | None = None) -> None:
        super().__init__()
        self.setup = setup or Setup()
        self.waiting: Wait | None = None
        self.fault: Fault | None = None
        self.renderer: Renderer | None = None
        self.on_write: Callable[[str, Value, Value], None] | None = None
        """Hears a variable's name, its old value and its new one, whenever the script writes it."""
        self.watched: Set[str] | None = None
        """If set, `on_write` need hear only of these, as `cell_of` names them. Replace it to change it."""
        self.on_read: Callable[[str], None] | None = None
        """Hears a variable's name whenever the script reads it."""
        self.switched_off: frozenset[str] = frozenset()
        self._visited: set[Address] = set()

    @abstractmethod
    def execute(self) -> None:
        """Do the instruction at `address` and move on. Or call `wait` or `halt`, or raise `ScriptError`."""

    # What a machine calls

    def wait(self, wait: Wait) -> None:
        """Stay at this instruction until the player answers; `resume` then finishes it."""
        self.status, self.waiting = "waiting", wait
        self.emit(Asked(self.address, wait))

    def halt(self) -> None:
        """End the script."""
        self.status = "halted"

    def wrote(self, name: str, old: Value, new: Value) -> None:
        """Report a write by the script, after making it."""
        if self.on_write:
            self.on_write(name, old, new)

    def complain(self, code: str, message: str, repair: str) -> None:
        """Meet a fault that has a cure. Strict: raise. Lenient: log it and return, for the caller to cure."""
        if not self.setup.lenient:
            raise ScriptError(message, code=code)
        self.emit(Noted(self.address, code, "error", f"{message} ({repair})"))

    # Running

    def step(self) -> None:
        """Do one instruction, if the machine is ready."""
        if self.status == "ready":
            self.steps += 1
            try:
                self.execute()
            except ScriptError as error:
                self._fail(error)

    def run(self, steps: int) -> None:
        """The same as that many calls of `step`. A machine may have a quicker way."""
        stop = self.steps + steps
        while self.status == "ready" and self.steps < stop:
            self._visited.add(self.address)
            self.step()

    def answer(self, answer: Answer = 0) -> None:
        """Give the player's answer to `waiting`. This finishes the instruction, and is not a step."""
        wait = self.waiting
        if wait is None:
            raise InvalidValueError("the script is not waiting for an answer")
        if wait.kind == "choice":
            _check_choice(wait, answer)
        elif not isinstance(answer, Click):
            answer = Click()
        self.status, self.waiting = "ready", None
        self.emit(Answered(self.address, wait, answer))
        self.guarded(lambda: self.resume(answer))

    def guarded(self, work: Callable[[], None]) -> None:
        """Do some of the script's work outside a step, as for an input. A `ScriptError` becomes a fault."""
        try:
            work()
        except ScriptError as error:
            self._fail(error)

    def resume(self, answer: Answer) -> None:
        """Finish the instruction that called `wait`, and move on."""
        raise NotImplementedError("a machine that waits must have a resume method")

    def _fail(self, error: ScriptError) -> None:
        address = self.address
        frames = self.frames(_FRAMES_IN_A_FAULT)
        name = self.unit(address.unit).name
        self.fault = Fault(error.code, error.message, address, name, frames[0].line, (*frames,), self.depth)
        self.status, self.waiting = "fault", None

    def snapshot(self) -> ScriptSnapshot[S]:
        """The whole state, for `restore`."""
        return ScriptSnapshot(self.steps, self.status, self.save(), self.waiting, self.fault)

    def restore(self, snapshot: Snapshot[S]) -> None:
        """Go back, or on, to a `snapshot`."""
        assert isinstance(snapshot, ScriptSnapshot)
        super().restore(snapshot)
        self.waiting, self.fault = snapshot.waiting, snapshot.fault

    # Looking

    def visited(self) -> Set[Address]:
        """Every instruction that `run` has reached. `restore` does not forget them."""
        return self._visited

    def screen(self) -> Screen:
        """What the player sees now."""
        return Screen(hot_areas=self.waiting.choices if self.waiting else ())

    def clicks(self) -> Sequence[Click]:
        """At a wait for a click: one click for each different thing that the player can do."""
        screen = self.screen()
        whole = Area(0, 0, screen.width, screen.height)
        areas = [each.area for each in screen.hot_areas if each.area] or [whole]
        return [Click(int(x + width / 2), int(y + height / 2)) for x, y, width, height in areas]

    # Experiments

    def switch_off(self, modules: Collection[str]) -> None:
        """From now on skip the instructions of these modules, and of no others."""
        if unknown := set(modules) - set(known := self.modules()):
            raise NotFoundError(f"there is no module {min(unknown)!r}; there are {', '.join(known)}")
        self.switched_off = frozenset(modules)

    def jump(self, address: Address) -> None:
        """Make this the next instruction, leaving the stack alone. It ends any wait, halt or fault."""
        self.instruction(address)
        self.move_to(address)
        self.status, self.waiting, self.fault = "ready", None, None


def _check_choice(wait: Wait, answer: Answer) -> None:
    numbers = [choice.number for choice in wait.choices if choice.enabled]
    if isinstance(answer, Click) or (wait.choices and answer not in numbers):
        offered = ", ".join(f"{each.number} ({each.text})" for each in wait.choices if each.enabled)
        is_disabled = any(choice.number == answer for choice in wait.choices)
        raise InvalidValueError(
            f"option {answer} is {'disabled' if is_disabled else 'not on offer'}; "
            f"choose {offered or 'a number'}",
            code="bad-choice",
        )
