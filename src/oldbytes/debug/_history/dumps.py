"""Minidumps: where a run was and how it got there, in a small file."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from oldbytes.core import FormatError, UnsupportedError

from .._file_envelope import GZIP_MAGIC, SUFFIXES, AnyPath, convert, read_envelope, store
from .._machine.json_state import restore_from_json, state_to_json
from .._machine.program import Address, Fault, Frame, Instruction, Unit, Value
from .._machine.protocol import Machine
from .._machine.screen import Wait
from .._machine.simulation import Status
from .._symbols.source_map import Code
from .game_paths import follow_hint, hint_for
from .journal import SwitchedOff, Tweaked
from .recordings import Recording
from .script_timeline import ScriptTimeline
from .timeline import Checkpoint

_RECENT_STEPS = 100
_MOST_STEPS_AFTER_STATE = 100_000
_MOST_INPUTS = 20_000
"""A run with more answers and numbers than this keeps only its last stretch, so that the file stays small."""


@dataclass
class SavedState:
    """A machine some steps before the dump, so that opening one never plays a long run again."""

    machine: dict[str, object]
    numbers_used: dict[str, int]
    is_first: bool
    """Whether the history before it was left out."""


@dataclass
class Dump:
    """A run as it was at one moment, with enough of its past to step back."""

    cause: str
    """A fault's code, a check's label, or ``request``."""
    message: str
    status: Status
    place: str
    stack: list[Frame]
    """The innermost frames, innermost first."""
    scopes: dict[str, dict[str, Value]]
    recent: list[Instruction]
    """The last instructions that ran, oldest first."""
    code: list[Instruction]
    """Those round each frame's address."""
    unit_names: dict[int, str]
    recording: Recording
    state: SavedState
    fault: Fault | None = None
    waiting: Wait | None = None
    variable_names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.stack:
            raise ValueError("it has no stack")
        if (self.status == "fault", self.status == "waiting") != (bool(self.fault), bool(self.waiting)):
            raise ValueError(f"its status, {self.status}, does not fit the rest")
        numbers = self.recording.numbers
        if not all(0 <= used <= len(numbers.get(kind, ())) for kind, used in self.state.numbers_used.items()):
            raise ValueError("its state has used numbers that its recording lacks")

    def write(self, path: AnyPath) -> None:
        recording = replace(self.recording, program=hint_for(self.recording.program, path))
        store(path, "dump", replace(self, recording=recording))

    def __str__(self) -> str:
        choices = self.recording.choices
        route = f", after choosing {','.join(map(str, choices[:30]))}{'…' * (len(choices) > 30)}"
        what = f"{self.message} [{self.cause}]" if self.message else "A dump made on request"
        return f"{what}\n  at {self.place}, step {self.recording.steps:,}{route if choices else ''}"


def recording_of(run: Dump | Recording) -> Recording:
    return run.recording if isinstance(run, Dump) else run


def is_saved_run(path: AnyPath) -> bool:
    """Whether a file is meant as a dump or a recording, by its name or its first bytes."""
    if Path(path).suffix.lower() in SUFFIXES.values():
        return True
    with suppress(OSError, zlib.error), open(path, "rb") as file:
        if (start := file.read(1000)).startswith(GZIP_MAGIC):  # A game's own file may be gzipped too.
            start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, 200)
        return bool(re.search(rb'"oldbytes-(dump|recording|symbols)"', start[:200]))
    return False


def read_run(path: AnyPath) -> Dump | Recording:
    """A dump or a recording, whichever the file holds."""
    kind, fields = read_envelope(path, "dump", "recording")
    run = convert(path, fields, Dump) if kind == "dump" else convert(path, fields, Recording)
    recording = recording_of(run)
    recording.program = follow_hint(recording.program, path)
    return run


def game_of(run: Dump | Recording) -> Path | None:
    """The run's game, if that is still where it was."""
    program = recording_of(run).program
    return Path(program) if os.path.exists(program) else None


def recent_instructions(timeline: ScriptTimeline, code: Code, count: int) -> list[Instruction]:
    machine, now = timeline.machine, timeline.machine.steps
    with timeline.excursion():
        timeline.go_to(max(timeline.first, now - count))
        addresses = [machine.address, *(machine.address for _ in timeline.walk(now))]
    return [each for address in addresses[:-1] for each in code.disassemble(address, 1)]


def _saved_state(timeline: ScriptTimeline, recording: Recording) -> tuple[SavedState, Recording]:
    machine = timeline.machine
    checkpoint = timeline.checkpoint_before(machine.steps - _RECENT_STEPS)
    with timeline.excursion():
        timeline.restore(checkpoint)
        state, used = state_to_json(machine), dict(checkpoint.numbers_used)
        timeline.settle()
    inputs = len(recording.journal) + sum(map(len, recording.numbers.values()))
    if inputs <= _MOST_INPUTS and not timeline.first:
        return SavedState(state, used, is_first=False), recording
    journal = [
        each
        for each in recording.journal
        if each.step >= checkpoint.step or isinstance(each, Tweaked | SwitchedOff)
    ]
    numbers = {kind: known[used.get(kind, 0) :] for kind, known in recording.numbers.items()}
    return SavedState(state, {}, is_first=True), replace(recording, journal=journal, numbers=numbers)


def make_dump(
    timeline: ScriptTimeline,
    code: Code,
    recording: Recording,
    stack: Sequence[Frame],
    cause: str,
    message: str,
) -> Dump:
    machine = timeline.machine
    recent = recent_instructions(timeline, code, _RECENT_STEPS)
    near = {each.address: each for frame in stack for each in code.disassemble(frame.address, 11, -5)}
    state, recording = _saved_state(timeline, recording)
    return Dump(
        cause,
        message,
        machine.status,
        code.name_of(machine.address),
        list(stack),
        {title: dict(values) for title, values in machine.scopes().items()},
        recent,
        list(near.values()),
        {number: machine.unit(number).name for number in recording.hashes},
        recording,
        state,
        machine.fault,
        machine.waiting,
        dict(code.variable_names),
    )


def load_dump(dump: Dump, timeline: ScriptTimeline) -> None:
    """Give the dump's history to a timeline that has not begun."""
    recording, machine, start = dump.recording, timeline.machine, timeline.machine.snapshot()
    restore_from_json(machine, dump.state.machine)
    saved = Checkpoint(machine.steps, machine.snapshot(), dump.state.numbers_used)
    machine.restore(start)
    if not max(recording.steps - _MOST_STEPS_AFTER_STATE, 0) <= saved.step <= recording.steps:
        raise FormatError(f"it is damaged: its state is at step {saved.step:,} of {recording.steps:,}")
    timeline.foresee(
        recording.journal, recording.numbers, recording.steps, saved if dump.state.is_first else None
    )
    if saved.step > timeline.first:
        timeline.add_checkpoint(saved)


class Remains(Machine[None]):
    """What a dump shows without its game: one moment, which can be looked at and not moved."""

    def __init__(self, dump: Dump) -> None:
        super().__init__(dump.recording.setup)
        self.dump = dump
        self.steps, self.status, self.fault = dump.recording.steps, dump.status, dump.fault
        self.waiting = dump.waiting
        self._code = sorted({each.address: each for each in (*dump.recent, *dump.code)}.items())

    def refuse(self) -> NoReturn:
        raise UnsupportedError("the dump is open without its game, so it can only be looked at")

    def execute(self) -> None:
        self.refuse()

    def write(self, name: str, value: Value) -> None:
        self.refuse()

    @property
    def address(self) -> Address:
        return self.dump.stack[0].address

    def units(self) -> Sequence[int]:
        return list(self.dump.unit_names)

    def unit(self, unit: int) -> Unit:
        return Unit(self.dump.unit_names.get(unit, f"unit {unit}"), "0")

    def instructions(self, unit: int) -> Sequence[Instruction]:
        return [each for address, each in self._code if address.unit == unit]

    def frames(self, most: int | None = None) -> Sequence[Frame]:
        return self.dump.stack[:most]

    def scopes(self) -> Mapping[str, Mapping[str, Value]]:
        return self.dump.scopes

    def variables(self) -> Mapping[str, Value]:
        groups = (*self.dump.scopes.values(), self.dump.stack[0].variables)
        return {name: value for values in groups for name, value in values.items()}

    def save(self) -> None:
        return None

    def load(self, state: None) -> None:
        pass
