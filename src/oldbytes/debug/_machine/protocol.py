"""The protocol between a script machine and the tools that run it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeAlias, TypeVar

from oldbytes.core import InvalidValueError, NotFoundError, UnsupportedError

from .events import Answered, Asked, Event, Noted, Renderer, Said
from .program import Address, Fault, Frame, Instruction, ScriptError, Unit, Value
from .screen import Answer, Click, Screen, Wait

S = TypeVar("S")
Status: TypeAlias = Literal["ready", "waiting", "halted", "fault"]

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
class Snapshot(Generic[S]):
    """A machine's whole state."""

    steps: int
    status: Status
    waiting: Wait | None
    fault: Fault | None
    state: S


class Machine(ABC, Generic[S]):
    """Runs a script, one instruction at a time. ``S`` is the type of its saved state.

    A machine supplies the abstract members and overrides whichever defaults it can better. Tools call
    `step`, `run`, `answer`, `snapshot` and `restore`, and never `execute`, `resume`, `save` or `load`.
    """

    version = ""
    """A plug-in changes this whenever its machine runs a script differently or saves another state."""
    registers: Collection[str] = ()
    """Variables that only carry a value from one instruction to the next, and so are not behaviour."""

    def __init__(self, setup: Setup | None = None) -> None:
        self.setup = setup or Setup()
        self.status: Status = "ready"
        self.steps = 0
        self.waiting: Wait | None = None
        self.fault: Fault | None = None
        self.listeners: list[Callable[[Event], None]] = []
        self.renderer: Renderer | None = None
        self.on_write: Callable[[str, Value, Value], None] | None = None
        """Hears a variable's name, its old value and its new one, whenever the script writes it."""
        self.watched: Set[str] | None = None
        """If set, `on_write` need hear only of these, as `cell_of` names them. Replace it to change it."""
        self.on_read: Callable[[str], None] | None = None
        """Hears a variable's name whenever the script reads it."""
        self.on_input: Callable[[str, int], int] | None = None
        """Hears ``"random"`` or ``"clock"`` and the machine's number, and returns the number to use."""
        self.switched_off: frozenset[str] = frozenset()
        self._visited: set[Address] = set()

    # What a machine must supply

    @property
    @abstractmethod
    def address(self) -> Address:
        """The next instruction; or the one that waits, halted or is at fault."""

    @abstractmethod
    def execute(self) -> None:
        """Do the instruction at `address` and move on. Or call `wait` or `halt`, or raise `ScriptError`."""

    @abstractmethod
    def instructions(self, unit: int) -> Sequence[Instruction]:
        """In the order of their addresses."""

    @abstractmethod
    def variables(self) -> Mapping[str, Value]:
        """The script's memory by name, leaving out what is zero or empty."""

    @abstractmethod
    def write(self, name: str, value: Value) -> None:
        """Set a variable from outside the script."""

    @abstractmethod
    def save(self) -> S:
        """The state, as a value that is never changed afterwards.

        Build it from numbers, strings, bytes, tuples, dicts, named tuples and dataclasses, and annotate the
        result: that is the type which a snapshot from a file is checked against.
        """

    @abstractmethod
    def load(self, state: S) -> None:
        """Take what `save` gave."""

    # What a machine calls

    def emit(self, event: Event) -> None:
        """Tell the listeners."""
        for listener in self.listeners:
            listener(event)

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

    def input(self, kind: Literal["random", "clock"], number: int) -> int:
        """The number to use for a random one or a reading of the clock. A replay gives the recorded one."""
        return self.on_input(kind, number) if self.on_input else number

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
        try:
            self.resume(answer)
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
        self.status = "fault"

    def snapshot(self) -> Snapshot[S]:
        """The whole state, for `restore`."""
        return Snapshot(self.steps, self.status, self.waiting, self.fault, self.save())

    def restore(self, snapshot: Snapshot[S]) -> None:
        """Go back, or on, to a `snapshot`."""
        self.load(snapshot.state)
        self.steps, self.status = snapshot.steps, snapshot.status
        self.waiting, self.fault = snapshot.waiting, snapshot.fault

    def check_state(self, state: S) -> None:
        """Raise `ValueError` if a state from a file has the right types but cannot be."""

    # Looking at the code

    def units(self) -> Sequence[int]:
        """The numbers of the units of code."""
        return [self.address.unit]

    def unit(self, unit: int) -> Unit:
        """A unit's name, hash, labels and source."""
        listing = "\n".join(f"{each.data.hex()} {each.text}" for each in self.instructions(unit))
        return Unit(f"unit {unit}", hashlib.sha256(listing.encode()).hexdigest())

    def instruction(self, address: Address) -> Instruction:
        """The one that starts here, or `NotFoundError`."""
        for instruction in self.instructions(address.unit):
            if instruction.address == address:
                return instruction
        raise NotFoundError(f"no instruction starts at {address}")

    def addresses(self, unit: int) -> Iterable[Address]:
        """Of the instructions that coverage counts: all but the markers."""
        return [each.address for each in self.instructions(unit) if not each.is_marker]

    def routines(self, unit: int) -> Iterable[int]:
        """The offsets that calls go to, as far as the code shows."""
        return ()

    def messages(self, unit: int) -> Iterable[Said]:
        """What the code could show, each with the address of an instruction that runs when it does."""
        return [Said(each.address, "", each.message) for each in self.instructions(unit) if each.message]

    def find_message(self, id: str) -> Address | None:
        """Where to `jump` to see the message that has this id in the document's `HasMessages`."""
        return None

    def visited(self) -> Set[Address]:
        """Every instruction that `run` has reached. `restore` does not forget them."""
        return self._visited

    def modules(self) -> Sequence[str]:
        """The groups of opcodes that `switch_off` takes."""
        return sorted({each.module for unit in self.units() for each in self.instructions(unit)} - {""})

    # Looking at the state

    @property
    def position(self) -> Hashable:
        """Stands for `address`, one to one. A debugger asks after every step, so make it cheap."""
        return self.address

    @property
    def depth(self) -> int:
        """How many frames there are. Stepping over a call asks this after every step."""
        return len(self.frames())

    def frames(self, most: int | None = None) -> Sequence[Frame]:
        """The call stack, innermost first. Frames after the first ``most`` may be left out."""
        try:
            return [Frame(self.address, line=self.instruction(self.address).line)]
        except NotFoundError:
            return [Frame(self.address)]

    def read(self, name: str) -> Value:
        """A variable's value. Looking changes nothing, and calls no hook."""
        return self.variables().get(name, 0)

    def cell_of(self, name: str) -> str:
        """The name that `on_write` hears when this variable is written."""
        return name

    def scopes(self) -> Mapping[str, Mapping[str, Value]]:
        """For a debugger's list: `variables` in titled groups, and any registers. Frames have the rest."""
        return {"Memory": self.variables()}

    def screen(self) -> Screen:
        """What the player sees now."""
        return Screen(hot_areas=self.waiting.choices if self.waiting else ())

    def unfinished_message(self) -> Said | None:
        """Text that is on the screen and has not yet been reported as `Said`."""
        return None

    @property
    def is_typesetting(self) -> bool:
        """Whether the script is in a routine that lays out text, so that its writes depend on the words."""
        return False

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

    def move_to(self, address: Address) -> None:
        """Set `address`, for `jump`."""
        raise UnsupportedError("this machine cannot set the next instruction")

    def tweak(self, address: Address, operand: int, value: Value) -> None:
        """Change a constant, by its position in `Instruction.operands`. Snapshots do not undo this."""
        raise UnsupportedError("this machine cannot change its constants")

    def store_tweaks(self) -> Sequence[str]:
        """Put the tweaks into the workspace's files, unsaved, and name those files."""
        raise UnsupportedError("this machine cannot write constants back to its source")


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
