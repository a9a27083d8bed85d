"""Trying a script's choices, to find what no route reaches and what goes wrong on some."""

import hashlib
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from oldbytes.core import Error, Problem, track

from .._machine.events import Said
from .._machine.opening import AnyMachine
from .._machine.program import Address
from .._machine.simulation import Snapshot
from .scripted import MAX_STEPS, Run, Scripted, run

MAX_ROUTES = 1000
MAX_TOTAL_STEPS = 200_000_000
_LONGEST_ROUTE = 1000
"""In choices. A menu that counts its visits would otherwise make one route endless."""


class Finding(NamedTuple):
    problem: Problem
    choices: tuple[int, ...]
    """What leads there from the start."""


class Coverage(NamedTuple):
    name: str
    reached: int
    instructions: int


@dataclass
class Exploration:
    """A route ends where the script does, or at a choice that was met before with the same variables."""

    routes: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    """How many routes ``halted``, ``merged``, met a ``fault`` or the ``limit``, or were left ``waiting``."""
    is_complete: bool = True
    """Whether every option was followed to its end. If not, more may be reachable."""
    coverage: list[Coverage] = field(default_factory=list)
    unreached: list[Said] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


class _Branch(NamedTuple):
    snapshot: Snapshot[Any]
    choices: tuple[int, ...]


class _Explorer:
    def __init__(self, machine: AnyMachine, max_steps: int) -> None:
        self._machine, self._max_steps = machine, max_steps
        self.result = Exploration()
        self.steps = 0
        self._fresh = deque([_Branch(machine.snapshot(), ())])
        self._familiar: deque[_Branch] = deque()
        """Options that have been taken before, with other variables. They wait for the fresh ones."""
        self._taken: set[tuple[Address, int]] = set()
        self._situations: set[bytes] = set()
        self._findings: dict[tuple[object, ...], Finding] = {}

    def routes(self, max_routes: int, max_total_steps: int) -> Iterator[None]:
        while self._fresh or self._familiar:
            if self.result.routes >= max_routes or self.steps >= max_total_steps:
                self.result.is_complete = False
                break
            branch: _Branch | None = (self._fresh or self._familiar).popleft()
            steps_left = min(self._max_steps, max_total_steps - self.steps)
            while branch:
                before = self.steps
                branch = self._follow(branch, steps_left)
                steps_left -= self.steps - before
            self.result.routes += 1
            yield
        self.result.findings = list(self._findings.values())

    def _follow(self, branch: _Branch, max_steps: int) -> _Branch | None:
        """Run to the next choice, and return the option that this route goes on with."""
        machine = self._machine
        machine.restore(branch.snapshot)
        player = Scripted(branch.choices[-1:])
        outcome = run(machine, player, max_steps=max_steps)
        self.steps += machine.steps - branch.snapshot.steps
        for problem in self._problems(outcome):
            key = (problem.code, problem.file, problem.offset)
            if key not in self._findings or len(branch.choices) < len(self._findings[key].choices):
                self._findings[key] = Finding(problem, branch.choices)
        numbers = [each.number for each in outcome.waiting.choices if each.enabled] if outcome.waiting else []
        if numbers and len(branch.choices) < _LONGEST_ROUTE and self._is_new_situation():
            return self._fork(branch.choices, numbers)
        is_merged = numbers and len(branch.choices) < _LONGEST_ROUTE
        self.result.endings["merged" if is_merged else "limit" if numbers else outcome.status] += 1
        self.result.is_complete &= bool(is_merged) or outcome.status in ("halted", "fault")
        return None

    def _problems(self, outcome: Run) -> Iterator[Problem]:
        yield from outcome.problems
        if outcome.fault:
            yield outcome.fault.problem()
        elif outcome.status == "limit":
            address = self._machine.address
            name, line = self._machine.unit(address.unit).name, self._machine.instruction(address).line
            message = "the route was still running at the step limit"
            yield Problem("step-limit", "warning", message, file=name, offset=address.offset, line=line)

    def _is_new_situation(self) -> bool:
        frames = [(frame.address, *frame.variables.items()) for frame in self._machine.frames()]
        groups = [tuple(variables.items()) for variables in self._machine.scopes().values()]
        registers = self._machine.registers
        kept = [pair for group in groups for pair in group if pair[0] not in registers]
        situation = hashlib.sha256(repr((frames, kept)).encode("utf-8", "replace")).digest()
        is_new = situation not in self._situations
        self._situations.add(situation)
        return is_new

    def _fork(self, choices: tuple[int, ...], numbers: list[int]) -> _Branch:
        snapshot, address = self._machine.snapshot(), self._machine.address
        first, *others = sorted(numbers, key=lambda number: (address, number) in self._taken)
        for number in others:
            queue = self._familiar if (address, number) in self._taken else self._fresh
            queue.append(_Branch(snapshot, (*choices, number)))
        self._taken.update((address, number) for number in numbers)
        return _Branch(snapshot, (*choices, first))


def explore(
    machine: AnyMachine,
    *,
    max_routes: int = MAX_ROUTES,
    max_steps: int = MAX_STEPS,
    max_total_steps: int = MAX_TOTAL_STEPS,
) -> Exploration:
    """Follow the choices of a new machine, untried options first. ``max_steps`` is for one route."""
    explorer = _Explorer(machine, max_steps)
    for _ in track(explorer.routes(max_routes, max_total_steps), "Exploring"):
        pass
    result, visited = explorer.result, machine.visited()
    for unit in track(machine.units(), "Counting"):
        try:
            addresses = set(machine.addresses(unit))
            result.coverage.append(
                Coverage(machine.unit(unit).name, len(addresses & visited), len(addresses))
            )
            result.unreached += [said for said in machine.messages(unit) if said.address not in visited]
        except Error as error:
            result.findings.append(Finding(Problem.from_error(error), ()))
    return result
