"""The search behind `explore`: which route to play next, and when to give one up.

Each option of a choice starts a route. A menu that is worked by the mouse can have too many states for that,
so a route also wanders through it at random, preferring the clicks that have got it somewhere.
"""

import hashlib
import heapq
import random
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from oldbytes.core import Problem

from .._machine.opening import AnyMachine
from .._machine.program import Address
from .._machine.screen import Answer, Click, Wait
from .._machine.simulation import Snapshot
from .scripted import Run, problem_at, run, skip_pauses

Menu: TypeAlias = tuple[Address, ...]
"""A question, with the calls that led to it: one routine may ask all of a game's."""
Option: TypeAlias = tuple[Menu, Answer]

_LONGEST_ROUTE = 1000
"""In choices. A menu that counts its visits would otherwise make one route endless."""
_MOST_IDLE_CLICKS = 300
_MOST_IDLE_STEPS = 200_000
"""A route that spends this much in menus, with no new message and no untried option, has stalled."""
_PATIENCE_STEPS = 1_000_000
"""So has one that reads only known messages for this long."""
_SCENE_PATIENCE_STEPS = 40_000
_WASTED_STEPS_A_ROUTE = 6000
_LEAST_WASTED_STEPS = 6_000_000
"""The search ends when this many steps in all have shown known messages or gone into menus."""
_SLICE_STEPS = 20_000
_FRAMES_IN_A_MENU = 8
_FOR_NEW_TEXT, _FOR_A_CHANGE, _FOR_NOTHING = 20, 1, 0.05
"""What a click earns."""


def menu_of(machine: AnyMachine) -> Menu:
    return tuple(frame.address for frame in machine.frames(_FRAMES_IN_A_MENU)[:_FRAMES_IN_A_MENU])


@dataclass(frozen=True)
class Finding:
    """A problem, and what leads there from the start."""

    problem: Problem
    choices: tuple[int, ...] = ()
    clicks: tuple[Click, ...] = ()
    start: tuple[int, int] | None = None
    """The scene and the entry, if it is not the game's own start."""


class Route(NamedTuple):
    answers: tuple[Answer, ...] = ()
    start: tuple[int, int] | None = None

    def finding(self, problem: Problem) -> Finding:
        choices = tuple(each for each in self.answers if isinstance(each, int))
        clicks = tuple(each for each in self.answers if isinstance(each, Click))
        return Finding(problem, choices, clicks, self.start)


class _Branch(NamedTuple):
    snapshot: Snapshot[Any]
    route: Route
    option: Option | None = None
    """The route's last answer, which is still to be given."""


@dataclass
class _Effort:
    """What one route has spent since it last met something new."""

    stop: int
    patience: int
    steps: int = 0
    menu_steps: int = 0
    clicks: int = 0

    def renew(self) -> None:
        self.steps = self.menu_steps = self.clicks = 0

    def is_idle(self, *, is_promising: bool) -> bool:
        """A menu that has led to the story gets all the route's patience."""
        most_steps = self.patience if is_promising else min(self.patience, _MOST_IDLE_STEPS)
        return self.clicks >= _MOST_IDLE_CLICKS or self.menu_steps >= most_steps


class Search:
    def __init__(self, machine: AnyMachine, max_steps: int, max_total_steps: int) -> None:
        self._machine, self._max_steps, self._steps_left = machine, max_steps, max_total_steps
        self._start = machine.snapshot()
        self.findings: dict[tuple[object, ...], Finding] = {}
        self._queue: list[tuple[bool, bool, int, _Branch]] = []
        """Options that were never taken come first, and among them those of the story before a menu's."""
        self._order = count()
        self._queued: set[Option] = set()
        self._taken = Counter[Option]()
        self._earned: dict[Option, float] = {}
        self._chance = random.Random(0).random
        self._situations: set[bytes] = set()
        self._read: set[int] = set()
        self._wasted_steps = 0
        self._menus: dict[Menu, Route] = {}
        self._fruitful: set[Menu] = set()
        self._left: set[Menu] = set()

    @property
    def has_more(self) -> bool:
        return bool(self._queue)

    def from_start(self, max_routes: int) -> Iterator[tuple[str, Address]]:
        """Play routes, and tell how and where each ends."""
        self._queue = [(False, False, next(self._order), _Branch(self._start, Route()))]
        most_wasted = max(_LEAST_WASTED_STEPS, _WASTED_STEPS_A_ROUTE * max_routes)
        for _ in range(max_routes):
            if self._wasted_steps >= most_wasted or not (branch := self._next(only_untried=False)):
                break
            yield self._play(branch, _PATIENCE_STEPS), self._machine.address

    def from_scene(self, unit: int, messages: Set[Address]) -> int:
        """Start at a unit's entries for as long as it has messages to show, and count those starts."""
        machine, started = self._machine, 0
        for entry, address in machine.entries(unit).items():
            if messages <= machine.visited():
                break
            machine.restore(self._start)
            machine.jump(address)
            self._queue = [(False, False, 0, _Branch(machine.snapshot(), Route(start=(unit, entry))))]
            self._queued, started = set(self._taken), started + 1
            while not messages <= machine.visited() and (branch := self._next(only_untried=True)):
                self._play(branch, _SCENE_PATIENCE_STEPS)
        return started

    def dead_menus(self, *, are_messages_due: bool) -> list[tuple[Address, Route]]:
        """Those that no click left. If none of the script's messages was read, at least the first menu."""
        untried = {menu for menu, answer in self._queued if not self._taken[menu, answer]}
        dead = [menu for menu in self._menus if menu not in self._left | untried]
        has_failed = any(each.problem.severity == "error" for each in self.findings.values())
        if are_messages_due and not (dead or self._read or has_failed):
            dead = list(self._menus)[:1]
        return [(menu[0], self._menus[menu]) for menu in dead]

    def _next(self, *, only_untried: bool) -> _Branch | None:
        while self._queue and self._steps_left > 0 and not (only_untried and self._queue[0][0]):
            is_familiar, is_aside, order, branch = heapq.heappop(self._queue)
            if is_familiar or not (branch.option and self._taken[branch.option]):
                return branch
            heapq.heappush(self._queue, (True, is_aside, order, branch))
        return None

    def _play(self, branch: _Branch, patience: int) -> str:
        """A click that leads to nothing new is taken back for another, and does not end the route."""
        effort, spare = _Effort(branch.snapshot.steps + self._max_steps, patience), list[_Branch]()
        while (ending := self._follow(branch, effort, spare)) == "merged" and spare:
            branch = spare.pop(0)
        return ending

    def _follow(self, branch: _Branch, effort: _Effort, spare: list[_Branch]) -> str:
        """``spare`` is kept filled with the other clicks at the latest menu."""
        machine = self._machine
        machine.restore(branch.snapshot)
        _, route, option = branch
        while True:
            known = len(self._read)
            ending = self._run_to_question(route, option, effort)
            is_fruitful, here = len(self._read) > known, menu_of(machine) if ending == "waiting" else None
            options = self._options() if here else ()
            is_new = bool(options) and self._is_new_situation()
            if option:
                self._learn(option, is_fruitful=is_fruitful, has_left=here != option[0], is_new=is_new)
            if not (here and options and machine.waiting):
                return ending
            is_by_mouse = machine.waiting.kind == "click"
            if is_by_mouse or machine.waiting.is_menu:
                self._menus.setdefault(here, route)
            if sum(isinstance(each, int) for each in route.answers) >= _LONGEST_ROUTE:
                return "limit"
            latest_menu = spare[0].option if spare else option
            if effort.is_idle(is_promising=bool(latest_menu and latest_menu[0] in self._fruitful)):
                return "stalled"
            if not is_new:
                return "merged"
            (_, route, option), *others = self._fork(route, here, options, is_story=is_fruitful)
            if is_by_mouse or is_fruitful:
                spare[:] = others * is_by_mouse

    def _learn(self, option: Option, *, is_fruitful: bool, has_left: bool, is_new: bool) -> None:
        if has_left or is_fruitful:
            self._left.add(option[0])
        if is_fruitful:
            self._fruitful.add(option[0])
        earned = _FOR_NEW_TEXT if is_fruitful else _FOR_A_CHANGE if is_new and not has_left else _FOR_NOTHING
        self._earned[option] = self._earned.get(option, _FOR_A_CHANGE) + earned

    def _run_to_question(self, route: Route, option: Option | None, effort: _Effort) -> str:
        machine, answers = self._machine, [option[1]] if option else []
        is_in_menu = bool(machine.waiting and (machine.waiting.kind == "click" or machine.waiting.is_menu))
        effort.clicks += is_in_menu
        if option:
            self._taken[option] += 1
            if self._taken[option] == 1 and not (route.start and is_in_menu):
                effort.renew()

        def player(wait: Wait) -> Answer | None:
            return answers.pop() if answers else skip_pauses(wait)

        while True:
            before, known = machine.steps, len(self._read)
            outcome = run(
                machine, player, max_steps=min(_SLICE_STEPS, effort.stop - before, self._steps_left)
            )
            spent = machine.steps - before
            self._steps_left -= spent
            self._read.update(hash((said.address, said.text)) for said in outcome.transcript)
            if len(self._read) > known:
                effort.renew()
            elif outcome.transcript or route.start or (is_in_menu and outcome.waiting):
                # Work that shows nothing may be long and still end: on a route, only the limit cuts it short.
                effort.steps += spent
                effort.menu_steps += spent * is_in_menu * bool(outcome.waiting)
                self._wasted_steps += spent
            is_at_limit = outcome.status == "limit" and (
                machine.steps >= effort.stop or self._steps_left <= 0
            )
            self._note(outcome, route, is_at_limit=is_at_limit)
            if is_at_limit or outcome.status != "limit":
                return outcome.status
            if effort.steps >= effort.patience:
                return "stalled"

    def _note(self, outcome: Run, route: Route, *, is_at_limit: bool) -> None:
        machine, problems = self._machine, list(outcome.problems)
        if outcome.fault:
            problems.append(outcome.fault.problem())
        elif is_at_limit:
            message = "the route was still running at the step limit"
            problems.append(problem_at(machine, machine.address, "step-limit", "warning", message))
        for problem in problems:
            key = (
                problem.code,
                problem.file,
                problem.offset,
                problem.code.endswith("-file") and problem.message,
            )
            known = self.findings.get(key)
            if route.start and (known or (problem.code == "bad-return" and machine.depth == 1)):
                continue  # A scene that is meant to be called has nowhere to return to.
            if not known or len(route.answers) < len(known.choices) + len(known.clicks):
                self.findings[key] = route.finding(problem)

    def _options(self) -> Sequence[Answer]:
        wait = self._machine.waiting
        if wait and wait.kind == "click":
            return self._machine.clicks()
        return [each.number for each in wait.choices if each.enabled] if wait else []

    def _is_new_situation(self) -> bool:
        frames = [(frame.address, *frame.variables.items()) for frame in self._machine.frames()]
        groups = [tuple(variables.items()) for variables in self._machine.scopes().values()]
        registers = self._machine.registers
        kept = [pair for group in groups for pair in group if pair[0] not in registers]
        situation = hashlib.sha256(repr((frames, kept)).encode("utf-8", "replace")).digest()
        is_new = situation not in self._situations
        self._situations.add(situation)
        return is_new

    def _rank(self, option: Option) -> tuple[float, bool]:
        """Untried options come first. Clicks then draw lots, and of other options the least taken wins."""
        taken = self._taken[option]
        if taken and isinstance(option[1], Click):
            return 2 - self._chance() ** ((taken + 1) / self._earned.get(option, _FOR_A_CHANGE)), True
        return taken, option in self._queued

    def _fork(self, route: Route, menu: Menu, answers: Sequence[Answer], *, is_story: bool) -> list[_Branch]:
        """The options, the most promising first. The others are queued."""
        snapshot = self._machine.snapshot()
        options = sorted(((menu, answer) for answer in answers), key=self._rank)
        branches = [
            _Branch(snapshot, route._replace(answers=(*route.answers, each[1])), each) for each in options
        ]
        for branch in branches[1:]:
            is_aside = bool(self._read) and not is_story
            heapq.heappush(self._queue, (branch.option in self._queued, is_aside, next(self._order), branch))
        self._queued.update(options)
        return branches
