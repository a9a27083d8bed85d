"""The timeline of a script machine, whose journal also has answers and the debugger's edits."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from oldbytes.core import InvalidValueError

from .._machine.opening import AnyMachine
from .._machine.program import Address, Value
from .journal import AnswerGiven, Entry, Jumped, SwitchedOff, Tweaked, VariableSet
from .timeline import Checkpoint, Timeline


class ScriptTimeline(Timeline):
    machine: AnyMachine

    def __init__(self, machine: AnyMachine) -> None:
        super().__init__(machine)
        self.code_version = 0
        """Changes whenever a tweak is made or taken back."""
        self._originals: dict[tuple[Address, int], Value] = {}
        self._tweaks: dict[tuple[Address, int], Value] = {}
        self._code_edits: list[Tweaked | SwitchedOff] = []
        self._first_off = machine.switched_off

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
            case _:
                super()._apply(entry)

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
        super().record(entry)
        if isinstance(entry, Tweaked | SwitchedOff):
            self._code_edits.append(entry)

    def forget_future(self, *, numbers: bool = True) -> None:
        super().forget_future(numbers=numbers)
        self._code_edits = [edit for edit in self._code_edits if edit.step <= self.machine.steps]

    def foresee(
        self,
        journal: Iterable[Entry],
        numbers: Mapping[str, Iterable[int]],
        last: int,
        start: Checkpoint | None = None,
    ) -> None:
        journal = list(journal)
        self._code_edits = [entry for entry in journal if isinstance(entry, Tweaked | SwitchedOff)]
        super().foresee(journal, numbers, last, start)

    def restore(self, checkpoint: Checkpoint) -> None:
        super().restore(checkpoint)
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

    @contextmanager
    def muted(self) -> Iterator[None]:
        machine = self.machine
        hooks = machine.on_write, machine.on_read, machine.watched
        machine.on_write = machine.on_read = machine.watched = None
        try:
            with super().muted():
                yield
        finally:
            machine.on_write, machine.on_read, machine.watched = hooks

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
