"""Playing random routes unattended, and grouping what goes wrong by its cause."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from oldbytes.core import Error

from .._history.dumps import Dump
from .._machine.events import Answered, Event, Said
from .._machine.opening import AnyMachine
from .._machine.program import Address
from .._machine.screen import Answer, Click, Wait
from .._runs.scripted import Player
from .._runs.search import Menu, menu_of
from .session import Debugger

SOAK_STEPS = 1_000_000
_LIMIT = "limit"


@dataclass
class Trouble:
    """The runs that failed for one cause at one instruction."""

    cause: str
    address: Address
    dump: Dump
    """Of the shortest of them."""
    seeds: list[int] = field(default_factory=list)

    @property
    def is_limit(self) -> bool:
        return self.cause == _LIMIT


@dataclass
class Soak:
    endings: Counter[str] = field(default_factory=Counter)
    """How many runs ``halted``, met a ``fault``, a ``check`` or the ``limit``, or were left ``waiting``.

    One that is ``unfinished`` was still getting on with the story at the limit, which is no failure.
    """
    steps: int = 0
    troubles: list[Trouble] = field(default_factory=list)
    """The commonest first."""
    is_interrupted: bool = False


def random_player(debugger: Debugger, seed: int) -> Player:
    # Only random() is promised to give the same numbers in every version of Python.
    fraction = random.Random(f"route {seed}").random

    def answer(wait: Wait) -> Answer | None:
        if wait.kind == "choice":
            numbers = [each.number for each in wait.choices if each.enabled] if wait.choices else [0, 1, 2, 3]
            return numbers[int(fraction() * len(numbers))] if numbers else None
        if wait.kind != "click":
            return Click()
        clicks = debugger.machine.clicks()
        return clicks[int(fraction() * len(clicks))]

    return answer


def play_through(debugger: Debugger, max_steps: int) -> str:
    """Run past breaks in the script, to an ending, a failed check or the limit."""
    while (stop := debugger.resume(max_steps - debugger.machine.steps)).reason == "break":
        pass
    return stop.reason


class _Pulse:
    """Tells a long route from an endless loop."""

    def __init__(self, machine: AnyMachine) -> None:
        self._machine, self._read = machine, set[int]()
        self._new_message = self._message = -1
        """The latest step with each."""
        self._answers: dict[Menu, int] = {}
        """The latest step at which each question was answered."""
        machine.listeners.append(self._hear)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Said):
            self._message, known = self._machine.steps, len(self._read)
            self._read.add(hash((event.address, re.sub("[0-9０-９]+", "", event.text))))
            self._new_message = self._message if len(self._read) > known else self._new_message
        elif isinstance(event, Answered) and event.wait.kind != "pause":
            self._answers[menu_of(self._machine)] = self._machine.steps

    @property
    def is_healthy(self) -> bool:
        """In the latter half of the run it read something new, or both read and chose, or changed menus."""
        half = self._machine.steps // 2
        questions = sum(step > half for step in self._answers.values())
        return self._new_message > half or questions + (self._message > half) > 1


def soak(launch: Callable[[int], Debugger], seeds: Iterable[int], *, max_steps: int = SOAK_STEPS) -> Soak:
    """Play a route for each seed. ``launch`` starts a debugger with that seed and any checks.

    Ctrl+C ends the soak early, with what it has found.
    """
    result, troubles = Soak(), dict[tuple[str, Address], Trouble]()
    try:
        for seed in seeds:
            debugger = launch(seed)
            debugger.player = random_player(debugger, seed)
            pulse = _Pulse(debugger.machine)
            try:
                ending = play_through(debugger, max_steps)
            except Error as error:
                error.message += f" (on the route of seed {seed})"
                raise
            ending = "unfinished" if ending == _LIMIT and pulse.is_healthy else ending
            result.endings[ending] += 1
            result.steps += debugger.machine.steps
            if ending in ("fault", "check", "limit"):
                _file(debugger, seed, troubles)
    except KeyboardInterrupt:
        result.is_interrupted = True
    result.troubles = sorted(troubles.values(), key=lambda each: -len(each.seeds))
    return result


def _file(debugger: Debugger, seed: int, troubles: dict[tuple[str, Address], Trouble]) -> None:
    machine, failure = debugger.machine, debugger.stop.failure
    cause = machine.fault.code if machine.fault else failure.label if failure else _LIMIT
    # A limit falls anywhere in an endless loop, so those go by routine.
    address = machine.address if machine.fault or failure else debugger.code.index.routine_of(machine.address)
    known = troubles.get((cause, address))
    if known is None or machine.steps < known.dump.recording.steps:
        dump = debugger.dump()
        dump.cause, dump.message = cause, dump.message or f"still running after {machine.steps:,} steps"
        known = troubles[cause, address] = Trouble(cause, address, dump, known.seeds if known else [])
    known.seeds.append(seed)
