"""Recordings: all that came into a run from outside, which is enough to play it again exactly."""

import hashlib
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from oldbytes.core import ConflictError, Error, abridged

from .._file_envelope import AnyPath, store
from .._machine.opening import AnyMachine
from .._machine.protocol import Setup
from .._machine.screen import Answer, Click, Wait
from .._runs.scripted import Player
from .game_paths import hint_for
from .journal import AnswerGiven, Entry
from .script_timeline import ScriptTimeline

_MOST_STEPS = 1 << 62


@dataclass
class Recording:
    """A run from its start to ``steps``."""

    setup: Setup
    hashes: dict[int, str]
    """Of the units that the run reached."""
    steps: int
    ending: str
    """A digest of the machine at the last step, which tells whether a replay was exact."""
    made_by: str
    """The versions that decide how a script runs; see `maker`."""
    journal: list[Entry] = field(default_factory=list)
    numbers: dict[str, list[int]] = field(default_factory=dict)
    """The random numbers and the readings of the clock."""
    program: str = ""
    """The script's full path, as a hint. A file holds it relative to itself."""

    def __post_init__(self) -> None:
        steps = [0, *(entry.step for entry in self.journal), self.steps, _MOST_STEPS]
        if any(earlier > later for earlier, later in pairwise(steps)):
            raise ValueError("its steps are out of order")
        if any(each and not -(1 << 63) <= min(each) <= max(each) < 1 << 63 for each in self.numbers.values()):
            raise ValueError("one of its numbers needs more than 64 bits")

    def write(self, path: AnyPath) -> None:
        store(path, "recording", replace(self, program=hint_for(self.program, path)))

    @property
    def choices(self) -> list[int]:
        """The options that were chosen, in order."""
        return [answer for answer in self._answers("choice") if isinstance(answer, int)]

    def _answers(self, kind: str) -> list[Answer]:
        return [each.answer for each in self.journal if isinstance(each, AnswerGiven) and each.wait == kind]

    def player(self) -> Player:
        """Gives the same choices and clicks in turn, at whatever steps they are asked for."""
        left = {kind: deque(self._answers(kind)) for kind in ("choice", "click")}

        def answer(wait: Wait) -> Answer | None:
            if wait.kind in ("pause", "time"):
                return Click()
            offered = [each.number for each in wait.choices if each.enabled]
            queue = left[wait.kind]
            fits = queue and (wait.kind == "click" or not wait.choices or queue[0] in offered)
            return queue.popleft() if fits else None

        return answer

    def _differences(self, machine: AnyMachine) -> list[str]:
        """The units that are not as they were."""
        found = []
        for number, recorded in self.hashes.items():
            try:
                unit = machine.unit(number)
            except Error:
                found.append(f"unit {number} is missing")
            else:
                found += [f"{unit.name} is {unit.hash[:12]}, not {recorded[:12]}"] * (unit.hash != recorded)
        return found

    def require_build(self, machine: AnyMachine) -> None:
        if found := self._differences(machine):
            raise ConflictError(
                f"it was made with another build: {abridged(found, 3)}; "
                "open that build, or give this one the same answers with --other-build",
                code="other-build",
            )


@cache
def _our_version() -> str:
    from importlib.metadata import version  # It is slow to import.

    return version("oldbytes")


def maker(machine: AnyMachine) -> str:
    return f"oldbytes {_our_version()}" + f" with machine {machine.version}" * bool(machine.version)


def digest(machine: AnyMachine) -> str:
    facts = (machine.steps, machine.status, tuple(machine.address), sorted(machine.variables().items()))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def record(timeline: ScriptTimeline, units: Iterable[int], program: str) -> Recording:
    """The run up to the present step."""
    machine = timeline.machine
    return Recording(
        machine.setup,
        {number: machine.unit(number).hash for number in sorted(units)},
        machine.steps,
        digest(machine),
        maker(machine),
        [entry for entry in timeline.journal if entry.step <= machine.steps],
        timeline.numbers_so_far(),
        program,
    )
