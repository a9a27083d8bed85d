"""Running forwards and backwards until there is a reason to stop."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from oldbytes.core import InvalidValueError

from .._history.journal import VariableSet
from .._history.script_timeline import ScriptTimeline
from .._machine.events import Break, Event, Said
from .._machine.opening import AnyMachine
from .._machine.program import Value
from .._symbols.source_map import Code
from .._symbols.watch_expressions import show_value
from .breakpoints import Breakpoint, Triggers
from .checks import Checker
from .stops import Failure, Reason, Stop, Write

Kind: TypeAlias = Literal["in", "over", "out"]
Unit: TypeAlias = Literal["line", "instruction"]
Goal: TypeAlias = Callable[[], bool]
"""Whether the machine is where a step should end."""


def step_goal(machine: AnyMachine, code: Code, kind: Kind, by: Unit, *, is_backwards: bool) -> Goal:
    if kind not in ("in", "over", "out") or by not in ("line", "instruction"):
        raise InvalidValueError(
            f"expected a step in, over or out, by line or instruction; found {kind}, {by}"
        )
    depth, start = machine.depth, machine.address
    deepest = {"in": None, "over": depth, "out": depth - 1}[kind]
    line = code.line_of(start) if by == "line" else 0

    def is_reached() -> bool:
        if deepest is not None and machine.depth > deepest:
            return False
        if by == "instruction" or (is_backwards and kind == "out"):
            return True
        address = machine.address
        if address.offset in code.index.statements(address.unit):
            return True
        if is_backwards or any(each.is_marker for each in code.disassemble(address, 1)):
            return False
        return (address.unit, code.line_of(address), machine.depth) != (start.unit, line, depth)

    return is_reached


@dataclass
class _Heard:
    """What the hooks noticed in the current step."""

    is_break: bool
    breakpoints: list[Breakpoint]
    write: Write | None = None


class Motions:
    """One motion is under way at a time, and goes on in slices."""

    def __init__(
        self, timeline: ScriptTimeline, triggers: Triggers, checker: Checker, answer: Callable[[], bool]
    ) -> None:
        """``answer`` tries to answer the machine's wait, and tells whether it did."""
        self._timeline, self._machine = timeline, timeline.machine
        self._triggers, self._checker, self._answer = triggers, checker, answer
        self._goal: Goal | None = None
        self._windows: Iterator[tuple[int, int]] | None = None
        """What is still to be searched, in a motion backwards."""
        self._origin = 0
        self._heard: _Heard | None = None
        self.is_unexamined = True
        """Whether the machine came here without a look at the breakpoints, as it does by an answer."""
        self._machine.listeners.append(self._hear)

    @property
    def is_backwards(self) -> bool:
        return self._windows is not None

    def stop(self, reason: Reason, text: str = "") -> Stop:
        return Stop(reason, self._machine.steps, self._machine.address, text)

    def standstill(self) -> Stop | None:
        """The stop for a machine that cannot go on."""
        machine = self._machine
        if machine.fault:
            return self.stop("fault", f"Fault: {machine.fault.message} [{machine.fault.code}]")
        if machine.waiting:
            awaited = {"pause": "a key", "time": "time to pass"}.get(
                kind := machine.waiting.kind, f"a {kind}"
            )
            return self.stop("waiting", f"The script waits for {awaited}.")
        return self.stop("halted", "The script has ended.") if machine.status == "halted" else None

    def begin(self, goal: Goal | None, *, is_backwards: bool = False) -> None:
        self._goal, self._origin = goal, self._machine.steps
        self._windows = self._timeline.windows_before(self._origin) if is_backwards else None

    def interrupt(self) -> None:
        """The machine was moved by other means."""
        self._goal, self._windows, self._heard, self.is_unexamined = None, None, None, False

    def proceed(self, max_steps: int) -> Stop:
        self._triggers.update()
        stop = (
            self._forwards(max_steps) if self._windows is None else self._backwards(self._windows, max_steps)
        )
        if stop.reason not in ("limit", "waiting"):
            self._goal = self._windows = None
        return stop

    # The hooks

    def _noticed(self) -> _Heard:
        self._heard = self._heard or _Heard(False, [])
        return self._heard

    def _hear(self, event: Event) -> None:
        if isinstance(event, Break):
            self._noticed().is_break = True
        elif isinstance(event, Said) and (found := self._triggers.for_message(event)):
            self._noticed().breakpoints += found

    def _wrote(self, name: str, old: Value, new: Value) -> None:
        if found := self._triggers.by_cell.get(name):
            heard = self._noticed()
            heard.breakpoints += [each for each in found if each not in heard.breakpoints]
            heard.write = Write(self._machine.steps, self._machine.address, name, old, new)

    def set_hooks(self, *, is_checking: bool = True) -> None:
        machine, cells = self._machine, frozenset(self._triggers.by_cell)
        machine.on_write, machine.on_read, machine.watched = self._wrote if cells else None, None, cells
        if is_checking and (unset := self._checker.unset):

            def wrote(name: str, old: Value, new: Value) -> None:
                unset.wrote(name, old, new)
                self._wrote(name, old, new)

            machine.on_write, machine.on_read, machine.watched = wrote, unset.read, None

    def _firing(self, breakpoints: Iterable[Breakpoint], *, is_backwards: bool = False) -> list[Breakpoint]:
        return [each for each in breakpoints if self._triggers.fires(each, is_backwards=is_backwards)]

    def _stop_for(self, fired: list[Breakpoint], heard: _Heard | None) -> Stop | None:
        if not fired:
            return self.stop("break", "The script asks for a break.") if heard and heard.is_break else None
        write = heard.write if heard and fired[0].kind == "write" else None
        text = str(fired[0]) + (f": {show_value(write.old)} -> {show_value(write.new)}" if write else "")
        stop = self.stop("write" if write else "breakpoint", text)
        return replace(stop, breakpoints=tuple(fired), write=write)

    def _stop_for_check(self, failure: Failure) -> Stop:
        return replace(
            self.stop("check", f"Check {failure.label} failed: {failure.message}"), failure=failure
        )

    # Forwards

    def _forwards(self, max_steps: int) -> Stop:
        machine, timeline = self._machine, self._timeline
        failure = self._checker.prepare()
        self.set_hooks()
        if failure:
            return self._stop_for_check(failure)
        if machine.waiting and self._answer():
            self.is_unexamined = True
            self._origin = -1
        if self.is_unexamined and (stop := self._examine(is_start=machine.steps == self._origin)):
            return stop
        target = machine.steps + max_steps
        while machine.status == "ready" and machine.steps < target:
            self._run(timeline.steps_to_go(target))
            timeline.settle()
            if machine.waiting:
                self._answer()
            if stop := self._examine():
                return stop
        return self.standstill() or self.stop("limit", f"Still running after {max_steps:,} steps.")

    def _run(self, steps: int) -> None:
        """Do at least one step, and go on while there is nothing to look at. Speed matters here."""
        machine, step = self._machine, self._machine.step
        if self._goal or self._checker.is_active:
            step()
            return
        standing = self._triggers.by_position.get
        for _ in range(steps):
            step()
            if standing(machine.position, True) or self._heard or machine.status != "ready":
                return

    def _examine(self, *, is_start: bool = False) -> Stop | None:
        """Look at the step that was just done, and at the next instruction."""
        machine, heard = self._machine, self._heard
        self._heard, self.is_unexamined = None, False
        here = self._triggers.here()
        fired = self._firing(heard.breakpoints) if heard else []
        if here and machine.status == "ready":
            fired += self._firing(here)
        failure = self._checker.after_step() if self._checker.is_active else None
        if machine.fault or (is_start and self._goal):
            return None
        if failure:
            return self._stop_for_check(failure)
        if (fired or heard) and (stop := self._stop_for(fired, heard)):
            return stop
        return self.stop("step") if self._goal and machine.status == "ready" and self._goal() else None

    def answered(self) -> None:
        self.is_unexamined, self._origin = True, -1

    # Backwards

    def _backwards(self, windows: Iterator[tuple[int, int]], max_steps: int) -> Stop:
        timeline = self._timeline
        self.is_unexamined = False
        for start, end in windows:
            found = self._latest_stop(start, end)
            timeline.go_to(found.step if found else start)
            if found:
                return replace(found, address=self._machine.address)
            if (max_steps := max_steps - (end - start)) <= 0 and start > timeline.first:
                return self.stop("limit", "Still searching backwards.")
        return self.stop("start", "This is the start of the history.")

    def _latest_stop(self, start: int, end: int) -> Stop | None:
        """The last reason to stop at a step from ``start`` up to, but not at, ``end``."""
        machine, timeline = self._machine, self._timeline
        timeline.go_to(start)
        with timeline.muted():
            self._heard = None
            self.set_hooks(is_checking=False)
            machine.listeners.append(self._hear)
            found = self._stop_before()
            for step in timeline.walk(end):
                if heard := self._heard:
                    self._heard = None
                    stop = self._stop_for(self._firing(heard.breakpoints, is_backwards=True), heard)
                    found = replace(stop, step=step - 1) if stop else found
                found = (step < end and self._stop_before()) or found
        return found

    def _stop_before(self) -> Stop | None:
        if (here := self._triggers.here()) and (fired := self._firing(here, is_backwards=True)):
            return self._stop_for(fired, None)
        return self.stop("step") if self._goal and self._goal() else None


def last_write(timeline: ScriptTimeline, cell: str) -> Write | None:
    """Search the past, latest first, by running it again."""
    machine, found = timeline.machine, list[Write]()

    def wrote(name: str, old: Value, new: Value) -> None:
        if name == cell:
            found.append(Write(machine.steps, machine.address, name, old, new))

    now = machine.steps
    edits = (each for each in reversed(timeline.journal) if isinstance(each, VariableSet))
    edit = next((each for each in edits if each.step <= now and machine.cell_of(each.name) == cell), None)
    with timeline.excursion():
        machine.on_write, machine.watched = wrote, frozenset([cell])
        for start, end in timeline.windows_before(now):
            if found or (edit and end <= edit.step):
                break
            timeline.go_to(start)
            timeline.run_to(end)
        if not edit or (found and found[-1].step > edit.step):
            return found[-1] if found else None
        old = timeline.value_before(edit, cell)
        return Write(edit.step, machine.address, cell, old, machine.read(cell), is_edit=True)
