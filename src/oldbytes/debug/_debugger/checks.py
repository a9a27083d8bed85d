"""Check routines: invariants, unset reads and the balance of the stack."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from oldbytes.core import Error, InvalidValueError, NotFoundError, did_you_mean

from .._history.journal import VariableSet
from .._history.script_timeline import ScriptTimeline
from .._machine.opening import AnyMachine
from .._machine.program import Address, Value
from .._machine.user_input import unquoted
from .._symbols.source_map import Code
from .._symbols.watch_expressions import parse
from .stops import Failure, Moment
from .variables import Variables

When: TypeAlias = Literal["step", "call"]


@dataclass(eq=False)
class _Invariant:
    label: str
    holds: Callable[[], object]
    when: When
    last_pass: Moment | None = None
    is_failing: bool = False

    def test(self, now: Moment) -> Failure | None:
        """Only the first of a row of failures is reported."""
        try:
            message = "" if self.holds() else "it does not hold"
        except Error as error:
            message = str(error)
        was_failing, self.is_failing = self.is_failing, bool(message)
        if not message:
            self.last_pass = now
        return Failure(self.label, message, now, self.last_pass) if message and not was_failing else None


class _UnsetReads:
    """Finds reads of a blank variable that nothing has written. A frame's own are new in each call."""

    label = "unset-read"

    def __init__(self, timeline: ScriptTimeline) -> None:
        self._timeline, self._machine = timeline, timeline.machine
        self._written = set(map(self._machine.cell_of, self._machine.setup.variables))
        self._by_depth: defaultdict[int, set[str]] = defaultdict(set)
        self._is_local: dict[str, bool] = {}
        self._reported: set[tuple[Address, str]] = set()
        self._depth = self._machine.depth
        self._found: list[str] = []

    def wrote(self, name: str, old: Value, new: Value) -> None:
        self._written.add(name)
        self._by_depth[self._machine.depth].add(name)
        if new and name not in self._is_local:
            self._is_local[name] = name in self._machine.frames(1)[0].variables

    def read(self, name: str) -> None:
        machine = self._machine
        written = self._by_depth[machine.depth] if self._is_local.get(name) else self._written
        if name in written or machine.read(name) or (machine.address, name) in self._reported:
            return
        edits = (each for each in self._timeline.journal if isinstance(each, VariableSet))
        if not any(each.step < machine.steps and machine.cell_of(each.name) == name for each in edits):
            self._reported.add((machine.address, name))
            self._found.append(f"the instruction at {machine.address} read {name}, which nothing has set")

    def after_step(self) -> str | None:
        depth = self._machine.depth
        for left in range(depth + 1, self._depth + 1):
            self._by_depth.pop(left, None)
        self._depth, found, self._found = depth, self._found, []
        return "; ".join(found) or None


@dataclass
class _Call:
    entry: Hashable
    site: Address | None = None
    back: Address | None = None
    reached: set[Hashable] = field(default_factory=set)
    is_reported: bool = False


class _StackBalance:
    """Finds calls that do not come back to where they were made."""

    label = "stack-balance"

    def __init__(self, machine: AnyMachine, code: Code) -> None:
        self._machine, self._code = machine, code
        self._calls = [_Call(object()) for _ in range(machine.depth - 1)] + [_Call(machine.position)]
        self._following: dict[Address, Address | None] = {}

    def _after(self, site: Address) -> Address | None:
        if site not in self._following:
            self._following[site] = next((each.address for each in self._code.disassemble(site, 1, 1)), None)
        return self._following[site]

    def after_step(self) -> str | None:
        machine, calls = self._machine, self._calls
        depth, position, address = machine.depth, machine.position, machine.address
        while len(calls) < depth:
            site = machine.frames(2)[1].address
            calls.append(_Call(position, site, self._after(site)))
        call = calls[-1]
        if len(calls) > depth:
            dropped = len(calls) - depth
            del calls[depth:]
            if dropped > 1:
                return f"{dropped} calls ended at once"
            is_astray = call.back is not None and address != call.back
            return f"the call at {call.site} came back to {address}, not {call.back}" if is_astray else None
        call.reached.add(position)
        if depth == 1 or call.is_reported:
            return None
        if machine.status == "halted":
            return f"the script ended inside the call at {call.site}, which never returned"
        if call.entry != calls[-2].entry and (address == call.back or position in calls[-2].reached):
            call.is_reported = True
            return f"the call at {call.site} went back into its caller without returning"
        return None


_ANALYSERS = (_UnsetReads.label, _StackBalance.label)


def _bare(text: str) -> str:
    """Quotes that cmd.exe left round a whole check would make it a string, which always holds."""
    text = text.strip()
    return unquoted(text) if text and text.count(text[0]) == 2 else text


@dataclass
class ActiveChecks:
    """The checks that are on, by label. `Checks` adds and removes them, and the `Checker` runs them."""

    invariants: dict[str, _Invariant] = field(default_factory=dict)
    analysers: set[str] = field(default_factory=set)


class Checks:
    """Tests that run with the script and stop it, with the reason ``check``, when they first fail."""

    def __init__(self, machine: AnyMachine, variables: Variables, active: ActiveChecks) -> None:
        self._machine, self._variables = machine, variables
        self._invariants, self._analysers = active.invariants, active.analysers

    def add(self, test: str | Callable[[AnyMachine], object], *, label: str = "", when: When = "step") -> str:
        """Test a function of the machine after each step, or at each call and return. Gives its label.

        A text is ``unset-read``, ``stack-balance``, or ``[calls] [LABEL:] EXPRESSION``.
        """
        if when not in ("step", "call"):
            raise InvalidValueError(f"expected a check at each step or call, found {when!r}")
        if not isinstance(test, str):
            made = _Invariant(label or getattr(test, "__name__", "check"), lambda: test(self._machine), when)
        elif (text := _bare(test)) in _ANALYSERS:
            self._analysers.add(text)
            return text
        else:
            made = self._written(text, label, when)
        self._invariants[made.label] = made
        return made.label

    def _written(self, text: str, label: str, when: When) -> _Invariant:
        found = re.fullmatch(r"(calls\s+)?(?:([\w -]+):)?(.*)", text, re.DOTALL)
        assert found, "the last group matches anything"
        try:
            self._variables.try_out(found[3])
        except Error as error:
            error.message += did_you_mean(text, _ANALYSERS)
            raise
        expression, label = parse(found[3]), label or (found[2] or found[3]).strip()
        return _Invariant(label, lambda: expression(self._variables.read), "call" if found[1] else when)

    def remove(self, label: str) -> None:
        """Take what `add` gave."""
        if label in self._analysers:
            self._analysers.remove(label)
        elif not self._invariants.pop(label, None):
            raise NotFoundError(f"there is no check {label!r}")

    def __iter__(self) -> Iterator[str]:
        """The labels of the checks that are on."""
        return iter([*self._invariants, *(each for each in _ANALYSERS if each in self._analysers)])


class Checker:
    """Runs the `Checks`."""

    def __init__(self, checks: ActiveChecks, timeline: ScriptTimeline, code: Code) -> None:
        self._checks, self._timeline, self._code, self._machine = checks, timeline, code, timeline.machine
        self.unset: _UnsetReads | None = None
        self._analysers: list[_UnsetReads | _StackBalance] = []
        self._wanted: set[str] = set()
        self._step, self._depth = -1, 0

    @property
    def is_active(self) -> bool:
        return bool(self._analysers or self._checks.invariants)

    def prepare(self) -> Failure | None:
        """Catch up with any travel or change of the checks, before going forwards."""
        machine, wanted = self._machine, set(self._checks.analysers)
        has_moved = self._step != machine.steps
        if has_moved or wanted != self._wanted:
            self._wanted = wanted
            self._replay_past()
        self._step, self._depth = machine.steps, machine.depth
        now, failures = Moment(machine.steps, machine.address), []
        for each in self._checks.invariants.values():
            if has_moved:
                each.last_pass = None
            if each.last_pass is None:
                failures.append(each.test(now))
        return next(filter(None, failures), None)

    def _replay_past(self) -> None:
        timeline, machine, now = self._timeline, self._machine, self._machine.steps
        self.unset, self._analysers = None, []
        if not self._wanted:
            return
        with timeline.excursion():
            timeline.go_to(timeline.first)
            if _UnsetReads.label in self._wanted:
                self.unset = _UnsetReads(timeline)
                self._analysers.append(self.unset)
                machine.on_write, machine.on_read = self.unset.wrote, self.unset.read
            if _StackBalance.label in self._wanted:
                self._analysers.append(_StackBalance(machine, self._code))
            for _ in timeline.walk(now):
                for analyser in self._analysers:
                    analyser.after_step()

    def after_step(self) -> Failure | None:
        machine = self._machine
        now, depth = Moment(machine.steps, machine.address), machine.depth
        is_call = depth != self._depth or machine.status == "halted"
        self._step, self._depth = now.step, depth
        invariants = self._checks.invariants.values()
        failures = [each.test(now) for each in invariants if is_call or each.when == "step"]
        for analyser in self._analysers:
            if message := analyser.after_step():
                failures.append(Failure(analyser.label, message, now))
        return next(filter(None, failures), None)
