"""A run's past and future: checkpoints, and a journal that makes the way from one to the next exact."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from oldbytes.core import ConflictError, Error, InvalidValueError

from .._machine.json_state import input_from_json
from .._machine.simulation import Simulation, Snapshot
from .journal import Entry, InputGiven

CHECKPOINT_STEPS = 5_000
_MOST_CHECKPOINTS = 256
_KEPT_NEAR = 8


class Checkpoint(NamedTuple):
    """The machine at a step, before that step's entries in the journal."""

    step: int
    snapshot: Snapshot[object]
    numbers_used: Mapping[str, int]


class Timeline:
    """Moves a simulation to any step of its run. Once it has one, change it only from here.

    A moment is a step number: the machine has run that many steps and has been given every entry of
    the journal up to that step.
    """

    def __init__(self, machine: Simulation[Any, Any]) -> None:
        self.machine = machine
        self.journal: list[Entry] = []
        self.numbers: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        """The random numbers and the readings of the clock, in order, by kind."""
        self.last = machine.steps
        """The furthest step that is known."""
        self._applied = 0
        self._numbers_used: defaultdict[str, int] = defaultdict(int)
        self._checkpoints = [Checkpoint(machine.steps, machine.snapshot(), {})]
        machine.on_input = self._number

    @property
    def first(self) -> int:
        """The earliest step that is known."""
        return self._checkpoints[0].step

    def _number(self, kind: str, offered: int) -> int:
        known, index = self.numbers[kind], self._numbers_used[kind]
        self._numbers_used[kind] = index + 1
        if index == len(known):
            known.append(offered)
        return known[index]

    @property
    def inputs(self) -> list[Any]:
        """All that were given, in order, those of the known future too."""
        return [entry.input for entry in self.journal if isinstance(entry, InputGiven)]

    # Going forwards

    def give(self, given: object) -> None:
        """Give a new input now. What was known of the future no longer holds."""
        self.record(InputGiven(self.machine.steps, given))

    def run(self, max_steps: int) -> None:
        """Step for as long as it is ready. Over known ground, the same inputs are given again."""
        machine, target = self.machine, self.machine.steps + max_steps
        self._replay()
        while machine.status == "ready" and machine.steps < target:
            machine.run(self.steps_to_go(target))
            self.settle()

    def steps_to_go(self, target: int) -> int:
        """How far the machine may run by itself towards ``target``, before `settle` is due."""
        now = self.machine.steps
        stop = min(target, now - now % CHECKPOINT_STEPS + CHECKPOINT_STEPS)
        if self._applied < len(self.journal):
            stop = min(stop, self.journal[self._applied].step)
        return stop - now

    def settle(self) -> None:
        """Call this once after the machine has run: it takes a checkpoint and replays what is due."""
        now = self.machine.steps
        self.last = max(self.last, now)
        if now % CHECKPOINT_STEPS == 0:
            self._take_checkpoint()
        self._replay()

    def _replay(self) -> None:
        journal, now = self.journal, self.machine.steps
        while self._applied < len(journal) and journal[self._applied].step <= now:
            try:
                self._apply(journal[self._applied])
            except Error as error:
                raise self._divergence(error.message) from None
            self._applied += 1

    def _divergence(self, reason: str) -> ConflictError:
        self.forget_future()
        return ConflictError(
            f"the run leaves its recording at step {self.machine.steps:,}: {reason}; "
            "the game, its settings or its options must differ",
            code="diverged",
        )

    def _apply(self, entry: Entry) -> None:
        assert isinstance(entry, InputGiven)
        self.machine.take(entry.input)

    def record(self, entry: Entry) -> None:
        """Do something new at this step. What was known of the future no longer holds."""
        with self._fresh_numbers():
            self._apply(entry)
        self.forget_future(numbers=False)
        self.journal.append(entry)
        self._applied += 1

    @contextmanager
    def _fresh_numbers(self) -> Iterator[None]:
        """Drop the numbers of the old future, unless the block fails."""
        dropped = {}
        if self.machine.steps < self.last:
            dropped = {kind: known[self._numbers_used[kind] :] for kind, known in self.numbers.items()}
            self._forget_numbers()
        try:
            yield
        except Error:
            for kind, numbers in dropped.items():
                self.numbers[kind] += numbers
            raise

    def forget_future(self, *, numbers: bool = True) -> None:
        now = self.last = self.machine.steps
        del self.journal[self._applied :]
        del self._checkpoints[self._index_after(now) :]
        if numbers:
            self._forget_numbers()

    def _forget_numbers(self) -> None:
        for kind, known in self.numbers.items():
            del known[self._numbers_used[kind] :]

    def numbers_so_far(self) -> dict[str, list[int]]:
        return {kind: known[: self._numbers_used[kind]].tolist() for kind, known in self.numbers.items()}

    def foresee(
        self,
        journal: Iterable[Entry],
        numbers: Mapping[str, Iterable[int]],
        last: int,
        start: Checkpoint | None = None,
    ) -> None:
        """Take a recording as the future of a run that has not begun."""
        self._checkpoints = [start or self._checkpoints[0]]
        self.journal = [
            InputGiven(each.step, input_from_json(self.machine, each.input))
            if isinstance(each, InputGiven)
            else each
            for each in journal
        ]
        self.last = last
        for kind, known in numbers.items():
            self.numbers[kind] = array("q", known)
        self.restore(self._checkpoints[0])
        self._replay()

    # Checkpoints

    def _index_after(self, step: int) -> int:
        return bisect_right(self._checkpoints, step, key=lambda each: each.step)

    def checkpoint_before(self, step: int) -> Checkpoint:
        """The latest one at or before ``step``."""
        return self._checkpoints[max(self._index_after(step) - 1, 0)]

    def _take_checkpoint(self) -> None:
        now = self.machine.steps
        if self.checkpoint_before(now).step != now:
            self.add_checkpoint(Checkpoint(now, self.machine.snapshot(), dict(self._numbers_used)))

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Once there are too many, the one that leaves the smallest gap goes, but none near this one."""
        points, index = self._checkpoints, self._index_after(checkpoint.step)
        points.insert(index, checkpoint)
        if len(points) > _MOST_CHECKPOINTS:
            far = (at for at in range(1, len(points) - 1) if abs(at - index) > _KEPT_NEAR)
            del points[min(far, key=lambda at: points[at + 1].step - points[at - 1].step)]

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go to a checkpoint, and leave its step's entries to `settle`."""
        self.machine.restore(checkpoint.snapshot)
        self._numbers_used = defaultdict(int, checkpoint.numbers_used)
        self._applied = bisect_left(self.journal, checkpoint.step, key=lambda entry: entry.step)

    # Travelling

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Nobody hears what the machine does again. Hooks that are set inside the block end with it."""
        listeners, self.machine.listeners = self.machine.listeners, []
        try:
            yield
        finally:
            self.machine.listeners = listeners

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Travel freely and unheard inside the block, and come back."""
        now = self.machine.steps
        try:
            with self.muted():
                yield
        finally:
            self.go_to(min(now, self.last))

    def go_to(self, step: int) -> None:
        """Go, unheard, to a step from `first` to `last`."""
        machine, checkpoint = self.machine, self.checkpoint_before(step)
        with self.muted():
            if not checkpoint.step <= machine.steps <= step:
                self.restore(checkpoint)
            self._replay()
            self.run_to(step)

    def go_to_input(self, number: int) -> None:
        """Go, unheard, to just before one of `inputs`; or, for the number after their last, to the end."""
        entries = [at for at, entry in enumerate(self.journal) if isinstance(entry, InputGiven)]
        if not 0 <= number <= len(entries):
            raise InvalidValueError(f"expected an input from 0 to {len(entries):,}, found {number:,}")
        if number == len(entries):
            self.go_to(self.last)
            return
        journal, step = self.journal, self.journal[entries[number]].step
        self.journal = journal[: entries[number]]
        try:
            self.restore(self.checkpoint_before(step))
            self.go_to(step)
        finally:
            self.journal = journal

    def run_to(self, step: int) -> None:
        """Go on to a later step by the machine's quickest way."""
        while self.machine.steps < step:
            self._require_ready()
            self.machine.run(self.steps_to_go(step))
            self.settle()

    def walk(self, stop: int) -> Iterator[int]:
        """Go on to the step ``stop``, yielding the number of each step once it is done."""
        machine = self.machine
        step: Callable[[], None] = machine.step
        while machine.steps < stop:
            for _ in range(self.steps_to_go(stop) - 1):
                self._require_ready()
                step()
                yield machine.steps
            self._require_ready()
            step()
            self.settle()
            yield machine.steps

    def _require_ready(self) -> None:
        if self.machine.status != "ready":
            raise self._divergence(f"it should go on, and its status is {self.machine.status!r}")

    def windows_before(self, step: int) -> Iterator[tuple[int, int]]:
        """Stretches of steps that cover the past, latest first. They grow, since most searches end soon."""
        size = 64
        while step > self.first:
            start = max(self.first, step - size)
            if size >= CHECKPOINT_STEPS:
                start = max(self.first, (step - 1) // CHECKPOINT_STEPS * CHECKPOINT_STEPS)
            yield start, step
            step, size = start, min(size * 8, CHECKPOINT_STEPS)
