"""The core of every machine: it steps, takes the inputs that its game defines, and can be restored."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from oldbytes.core import UnsupportedError

S = TypeVar("S")
I = TypeVar("I")  # noqa: E741
Status: TypeAlias = Literal["ready", "waiting", "halted", "fault"]


@dataclass(frozen=True, slots=True)
class Snapshot(Generic[S]):
    """A simulation's whole state."""

    steps: int
    status: Status
    state: S


class Simulation(ABC, Generic[S, I]):
    """The core of a machine: anything that moves in steps and can save its state.

    ``S`` is the type of its saved state, and ``I`` that of its inputs.

    It supplies `execute`, `take`, `save` and `load`, and a `Timeline` can then move it through its run in
    both directions. It sets ``status`` to ``waiting`` when it needs an input, and to ``ready`` to go on.
    """

    version = ""
    """A plug-in changes this whenever its machine runs differently or saves another state."""

    def __init__(self) -> None:
        self.status: Status = "ready"
        self.steps = 0
        self.listeners: list[Callable[[Any], None]] = []
        self.on_input: Callable[[str, int], int] | None = None
        """Hears ``"random"`` or ``"clock"`` and the machine's number, and returns the number to use."""

    @abstractmethod
    def execute(self) -> None:
        """Do one step's work."""

    def take(self, given: I, /) -> None:
        """Act on an input, which is not a step. To refuse it, raise an `Error` before changing anything.

        Annotate it with a type such as `save` may give: an input from a recording is checked against that.
        """
        raise UnsupportedError("this machine takes no inputs")

    @abstractmethod
    def save(self) -> S:
        """The state, as a value that is never changed afterwards.

        Build it from numbers, strings, bytes, tuples, dicts, named tuples and dataclasses, and annotate the
        result: that is the type which a snapshot from a file is checked against.
        """

    @abstractmethod
    def load(self, state: S) -> None:
        """Take what `save` gave."""

    def check_state(self, state: S) -> None:
        """Raise `ValueError` if a state from a file has the right types but cannot be."""

    def emit(self, event: object) -> None:
        """Tell the listeners."""
        for listener in self.listeners:
            listener(event)

    def input(self, kind: Literal["random", "clock"], number: int) -> int:
        """The number to use for a random one or a reading of the clock. A replay gives the recorded one."""
        return self.on_input(kind, number) if self.on_input else number

    def step(self) -> None:
        """Do one step, if it is ready."""
        if self.status == "ready":
            self.steps += 1
            self.execute()

    def run(self, steps: int) -> None:
        """The same as that many calls of `step`. A machine may have a quicker way."""
        stop = self.steps + steps
        while self.status == "ready" and self.steps < stop:
            self.step()

    def snapshot(self) -> Snapshot[S]:
        """The whole state, for `restore`."""
        return Snapshot(self.steps, self.status, self.save())

    def restore(self, snapshot: Snapshot[S]) -> None:
        """Go back, or on, to a `snapshot`."""
        self.load(snapshot.state)
        self.steps, self.status = snapshot.steps, snapshot.status
