"""Playing a script without a player: scripted answers, limits, and what happened."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from oldbytes.core import Error, Problem, Severity

from .._machine.events import Answered, Drawn, Event, Media, Noted, Overflowed, Printed, Said, Skipped
from .._machine.opening import AnyMachine
from .._machine.program import Address, Fault, Value
from .._machine.screen import Answer, Click, Wait

Outcome: TypeAlias = Literal["halted", "waiting", "limit", "fault"]
Player: TypeAlias = Callable[[Wait], Answer | None]
"""Answers a wait; or gives None, which ends the run."""

MAX_STEPS = 20_000_000
_SLICE_STEPS = 20_000
_MOST_MESSAGES = 200_000
_MOST_CHARACTERS = 5_000_000
"""Both are beyond a route of the longest novels, so a transcript this long is an endless loop."""
_MOST_IDLE_CLICKS = 20
_MOST_KEPT = 1000
_ONCE_FOR_EACH_FILE = ("missing-file", "damaged-file")


class Scripted:
    """A player who gives these answers in turn, and goes on at every pause.

    Once ``clicks`` has run out it clicks in the corner, until that seems to lead nowhere.
    """

    def __init__(self, choices: Iterable[int] = (), clicks: Iterable[Click] = ()) -> None:
        self.choices, self.clicks = deque(choices), deque(clicks)
        """Those that have not been given yet."""
        self._idle_clicks = 0

    def __call__(self, wait: Wait) -> Answer | None:
        if wait.kind == "time":
            return Click()
        if wait.kind != "click":
            self._idle_clicks = 0
            return Click() if wait.kind == "pause" else self.choices.popleft() if self.choices else None
        if self.clicks:
            return self.clicks.popleft()
        self._idle_clicks += 1
        return Click() if self._idle_clicks <= _MOST_IDLE_CLICKS else None


def skip_pauses(wait: Wait) -> Answer | None:
    """A player who goes on at every pause, and leaves choices and clicks to others."""
    return Click() if wait.kind in ("pause", "time") else None


def in_turn(first: Player | None, second: Player) -> Player:
    """A player who asks ``second`` where ``first`` has no answer."""
    return lambda wait: answer if first and (answer := first(wait)) is not None else second(wait)


@dataclass
class Run:
    """The result of `run`."""

    status: Outcome = "limit"
    steps: int = 0
    memory: dict[str, Value] = field(default_factory=dict)
    transcript: list[Said] = field(default_factory=list)
    """Without their spans."""
    choices: list[Answered] = field(default_factory=list)
    waiting: Wait | None = None
    fault: Fault | None = None
    problems: list[Problem] = field(default_factory=list)
    """Repairs, doubts and overflowing pages, once for each instruction."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How often each unknown opcode was met."""
    media: Counter[str] = field(default_factory=Counter)
    """How many commands there were of each kind."""
    printed: deque[str] = field(default_factory=lambda: deque(maxlen=_MOST_KEPT))
    """The end of the script's debugging output."""


@contextmanager
def hearing(machine: AnyMachine, listener: Callable[[Event], None]) -> Iterator[None]:
    machine.listeners.append(listener)
    try:
        yield
    finally:
        machine.listeners.remove(listener)


def problem_of(event: Noted | Overflowed, machine: AnyMachine) -> Problem:
    if isinstance(event, Overflowed):
        event = Noted(
            event.address, "overflow", "warning", f"the text overflows its window: {event.text[:60]!r}"
        )
    return problem_at(machine, event.address, event.code, event.severity, event.message)


def problem_at(machine: AnyMachine, address: Address, code: str, severity: Severity, message: str) -> Problem:
    file, line = machine.unit(address.unit).name, machine.instruction(address).line
    return Problem(code, severity, message, file=file, offset=address.offset, line=line)


def give_answer(machine: AnyMachine, answer: Answer) -> None:
    """An answer that is refused gets the place of the question."""
    try:
        machine.answer(answer)
    except Error as error:
        address = machine.address
        error.offset = address.offset
        raise error.locate(
            file=machine.unit(address.unit).name, line=machine.instruction(address).line
        ) from None


class _Recorder:
    def __init__(self, machine: AnyMachine) -> None:
        self.run = Run()
        self._machine = machine
        self._characters = 0
        self._reported: set[tuple[Address, str]] = set()

    @property
    def is_full(self) -> bool:
        return len(self.run.transcript) >= _MOST_MESSAGES or self._characters >= _MOST_CHARACTERS

    def hear(self, event: Event) -> None:
        run = self.run
        if isinstance(event, Drawn):
            return
        if isinstance(event, Media):
            run.media[event.kind] += 1
        elif isinstance(event, Said):
            run.transcript.append(Said(event.address, event.speaker, event.text))
            self._characters += len(event.text)
        elif isinstance(event, Answered) and event.wait.kind == "choice":
            run.choices.append(event)
        elif isinstance(event, Skipped):
            run.skipped[event.opcode] += 1
        elif isinstance(event, Printed):
            run.printed.append(event.text)
        elif isinstance(event, Noted | Overflowed):
            key = (event.address, event.code if isinstance(event, Noted) else "")
            if isinstance(event, Noted) and event.code in _ONCE_FOR_EACH_FILE:
                key = (event.address, event.message)
            if key not in self._reported:
                self._reported.add(key)
                run.problems.append(problem_of(event, self._machine))


def run(machine: AnyMachine, player: Player | None = None, *, max_steps: int = MAX_STEPS) -> Run:
    """Run until the script halts or faults, the player has no answer, or a limit is met."""
    player, recorder = player or Scripted(), _Recorder(machine)
    stop, result = machine.steps + max_steps, recorder.run
    with hearing(machine, recorder.hear):
        while True:
            if machine.waiting and (answer := player(machine.waiting)) is not None:
                give_answer(machine, answer)
            elif machine.status != "ready" or machine.steps >= stop or recorder.is_full:
                break
            else:
                machine.run(min(_SLICE_STEPS, stop - machine.steps))
    if unfinished := machine.unfinished_message():
        recorder.hear(unfinished)
    result.status = "limit" if machine.status == "ready" else machine.status
    result.steps, result.memory = machine.steps, dict(machine.variables())
    result.waiting, result.fault = machine.waiting, machine.fault
    return result
