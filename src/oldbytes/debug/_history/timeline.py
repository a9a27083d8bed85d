"""A run's past and future: checkpoints, and a journal that makes the way from one to the next exact."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from oldbytes.core import ConflictError, Error, InvalidValueError

from .._machine.opening import AnyMachine
from .._machine.program import Address, Value
from .._machine.protocol import Snapshot
from .journal import AnswerGiven, Entry, Jumped, SwitchedOff, Tweaked, VariableSet

CHECKPOINT_STEPS = 5_000
_MOST_CHECKPOINTS = 256
_KEPT_NEAR = 8


class Checkpoint(NamedTuple):
    """The machine at a step, before that step's entries in the journal."""

    step: int
    snapshot: Snapshot[object]
    numbers_used: Mapping[str, int]


class Timeline:
    """Moves a machine to any step of its run.

    A moment is a step number: the machine has run that many instructions and has been given every entry of
    the journal up to that step.
    """

    def __init__(self, machine: AnyMachine) -> None:
        self.machine = machine
        self.journal: list[Entry] = []
        self.numbers: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        """The random numbers and the readings of the clock, in order, by kind."""
        self.last = machine.steps
        """The furthest step that is known."""
        self.code_version = 0
        """Changes whenever a tweak is made or taken back."""
        self._applied = 0
        self._numbers_used: defaultdict[str, int] = defaultdict(int)
        self._checkpoints = [Checkpoint(machine.steps, machine.snapshot(), {})]
        self._originals: dict[tuple[Address, int], Value] = {}
        self._tweaks: dict[tuple[Address, int], Value] = {}
        self._code_edits: list[Tweaked | SwitchedOff] = []
        self._first_off = machine.switched_off
        machine.on_input = self._number

    @property
    def first(self) -> int:
        return self._checkpoints[0].step

    def _number(self, kind: str, offered: int) -> int:
        known, index = self.numbers[kind], self._numbers_used[kind]
        self._numbers_used[kind] = index + 1
        if index == len(known):
            known.append(offered)
        return known[index]

    # Going forwards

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
        match entry:
            case AnswerGiven():
                self.machine.answer(entry.answer)
            case VariableSet():
                self.machine.write(entry.name, entry.value)
            case Jumped():
                self.machine.jump(entry.address)
            case Tweaked():
                self._tweak(entry.address, entry.operand, entry.value)
            case SwitchedOff():
                self.machine.switch_off(entry.modules)

    def _tweak(self, address: Address, operand: int, value: Value) -> None:
        operands = self.machine.instruction(address).operands
        old = operands[operand].constant if 0 <= operand < len(operands) else None
        if old is None:
            raise InvalidValueError(f"operand {operand} of the instruction at {address} is not a constant")
        self.machine.tweak(address, operand, value)
        self._originals.setdefault((address, operand), old)
        self._tweaks[address, operand] = value
        self.code_version += 1

    def record(self, entry: Entry) -> None:
        """Do something new at this step. What was known of the future no longer holds."""
        with self._fresh_numbers():
            self._apply(entry)
        self.forget_future(numbers=False)
        self.journal.append(entry)
        self._applied += 1
        if isinstance(entry, Tweaked | SwitchedOff):
            self._code_edits.append(entry)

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
        self._code_edits = [edit for edit in self._code_edits if edit.step <= now]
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
        self.journal, self.last = list(journal), last
        self._code_edits = [entry for entry in self.journal if isinstance(entry, Tweaked | SwitchedOff)]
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
        self._restore_code(checkpoint.step)

    def _restore_code(self, step: int) -> None:
        """Tweaks and switches are no part of a snapshot."""
        wanted, off = dict(self._originals), self._first_off
        for edit in self._code_edits:
            if edit.step < step and isinstance(edit, Tweaked):
                wanted[edit.address, edit.operand] = edit.value
            elif edit.step < step and isinstance(edit, SwitchedOff):
                off = frozenset(edit.modules)
        for (address, operand), value in wanted.items():
            if self._tweaks.get((address, operand)) != value:
                self._tweak(address, operand, value)
        if off != self.machine.switched_off:
            self.machine.switch_off(off)

    # Travelling

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Nobody hears what the machine does again. Hooks that are set inside the block end with it."""
        machine = self.machine
        hooks = machine.listeners, machine.on_write, machine.on_read, machine.watched
        machine.listeners, machine.on_write, machine.on_read, machine.watched = [], None, None, None
        try:
            yield
        finally:
            machine.listeners, machine.on_write, machine.on_read, machine.watched = hooks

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

    def run_to(self, step: int) -> None:
        """Go on to a later step by the machine's quickest way."""
        while self.machine.steps < step:
            self._require_ready()
            self.machine.run(self.steps_to_go(step))
            self.settle()

    def value_before(self, edit: VariableSet, name: str) -> Value:
        """What a variable held just before an edit. This goes to the edit's step."""
        if edit.step == self.first:
            self.restore(self._checkpoints[0])
        else:
            self.go_to(edit.step - 1)
            self.machine.step()
        while self.journal[self._applied] is not edit:
            self._apply(self.journal[self._applied])
            self._applied += 1
        value = self.machine.read(name)
        self._replay()
        return value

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
