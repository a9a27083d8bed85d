"""Counting a run's instructions by routine and by opcode."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from oldbytes.core import dump_json, write_file

from .._file_envelope import AnyPath
from .._history.script_timeline import ScriptTimeline
from .._machine.program import Address
from .._symbols.source_map import Code

_MOST_SPANS = 200_000


@dataclass
class RoutineCost:
    name: str
    calls: int = 0
    own: int = 0
    """The instructions that ran in the routine itself."""
    total: int = 0
    """With those of what it called. A recursion counts once."""


@dataclass
class Profile:
    steps: int = 0
    routines: list[RoutineCost] = field(default_factory=list)
    """The costliest first."""
    opcodes: Counter[str] = field(default_factory=Counter)
    spans: list[tuple[str, int, int]] = field(default_factory=list)
    """Each call's routine, first step and last, in the order of their beginnings."""
    spans_left_out: int = 0
    """The calls that a very long run made after ``spans`` was full. They are in the counts."""

    def lines(self, most: int = 20) -> Iterator[str]:
        """Tables of the costliest routines and opcodes."""
        yield f"{'own':>11} {'total':>11} {'calls':>9}  routine"
        for cost in self.routines[:most]:
            yield f"{cost.own:>11,} {cost.total:>11,} {cost.calls:>9,}  {cost.name}"
        yield ""
        yield f"{'count':>11}  opcode"
        for opcode, count in self.opcodes.most_common(most):
            yield f"{count:>11,}  {opcode}"

    def write_trace(self, path: AnyPath) -> None:
        """Write Trace Event JSON, in which a microsecond is one instruction."""
        track = {"pid": 1, "tid": 1}
        events: list[dict[str, object]] = [
            {"ph": "M", "name": "process_name", **track, "args": {"name": "oldbytes"}},
            {"ph": "M", "name": "thread_name", **track, "args": {"name": "script"}},
        ]
        for name, start, end in self.spans:
            events.append(
                {"ph": "X", "name": name, "cat": "routine", "ts": start, "dur": end - start, **track}
            )
        counts = {"opcodes": dict(self.opcodes.most_common()), "routines": list(map(vars, self.routines))}
        trace = {"traceEvents": events, "otherData": {"steps": self.steps, **counts}}
        write_file(path, dump_json(trace, compact=True).encode())


class _Tally:
    def __init__(self, code: Code) -> None:
        self.profile, self._code = Profile(), code
        self.costs: dict[Address, RoutineCost] = {}
        self.stack: list[tuple[RoutineCost, int, int | None]] = []
        self._open: Counter[str] = Counter()

    def enter(self, entry: Address, step: int) -> None:
        if entry not in self.costs:
            self.costs[entry] = RoutineCost(self._code.name_of(entry))
        cost, spans = self.costs[entry], self.profile.spans
        cost.calls += 1
        self._open[cost.name] += 1
        has_room = len(spans) < _MOST_SPANS
        self.stack.append((cost, step, len(spans) if has_room else None))
        spans += [(cost.name, step, step)] * has_room
        self.profile.spans_left_out += not has_room

    def leave(self, step: int) -> None:
        cost, start, span = self.stack.pop()
        self._open[cost.name] -= 1
        cost.total += 0 if self._open[cost.name] else step - start
        if span is not None:
            self.profile.spans[span] = cost.name, start, step


def make_profile(timeline: ScriptTimeline, code: Code) -> Profile:
    """A routine begins where a call lands, or a jump into another unit."""
    machine, now, tally = timeline.machine, timeline.machine.steps, _Tally(code)
    counts: Counter[Hashable] = Counter()
    addresses: dict[Hashable, Address] = {}
    with timeline.excursion():
        timeline.go_to(timeline.first)
        for frame in reversed(machine.frames()):
            tally.enter(frame.address, timeline.first)
        position, address, stack = machine.position, machine.address, tally.stack
        addresses[position] = address
        for step in timeline.walk(now):
            counts[position] += 1
            stack[-1][0].own += 1
            position, unit, depth = machine.position, address.unit, machine.depth
            address = addresses.get(position) or addresses.setdefault(position, machine.address)
            if depth == len(stack) and address.unit != unit:
                tally.leave(step)
            while len(stack) > depth:
                tally.leave(step)
            while len(stack) < depth:
                tally.enter(address, step)
    while stack:
        tally.leave(now)
    profile = tally.profile
    profile.steps = now - timeline.first
    profile.routines = sorted(tally.costs.values(), key=lambda cost: -cost.own)
    for position, count in counts.items():
        for instruction in code.disassemble(addresses[position], 1):
            profile.opcodes[instruction.opcode or "(unnamed)"] += count
    return profile
