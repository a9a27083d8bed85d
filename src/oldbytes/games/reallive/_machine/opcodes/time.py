"""Module Sys's waits, timers, frame counters and calendar, all on the virtual clock."""

from __future__ import annotations

from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, get_args

from oldbytes.debug import Media, ScriptError

from ..clock import FrameCounter, Motion
from ..memory import Reference
from ..numbers import wrap
from .arrays import fill
from .declaring import opcode

if TYPE_CHECKING:
    from ..machine import RealLiveMachine

_COUNTERS = 255
_CENTURY_MS = 100 * 365 * 86_400_000


def now(machine: RealLiveMachine) -> int:
    clock = machine.clock
    clock.now_ms = machine.input("clock", clock.poll(machine.place))
    return clock.now_ms


@opcode("wait", "i")
def wait(machine: RealLiveMachine, milliseconds: int) -> None:
    if milliseconds > 0:
        machine.perform(Media(machine.address, "delay", "wait", (milliseconds,)))
        machine.clock.pass_time(milliseconds)


@opcode("waitC", "i")
def wait_unless_clicked(machine: RealLiveMachine, milliseconds: int) -> int:
    """The player is patient, so no click cuts a wait short."""
    wait(machine, milliseconds)
    return 0


def _key(bank: int, counter: int) -> int:
    if not 0 <= counter < _COUNTERS:
        raise ScriptError(f"there is no counter {counter}: they are 0 to {_COUNTERS - 1}", code="bad-index")
    return bank * _COUNTERS + counter


def _declare_timers(ex: str, bank: int) -> None:
    @opcode(f"Set{ex}Timer", "i", "i i")
    def set_timer(machine: RealLiveMachine, milliseconds: int, counter: int = 0) -> None:
        clock = machine.clock
        clock.timers = clock.timers | {_key(bank, counter): clock.now_ms - milliseconds}

    @opcode(f"Reset{ex}Timer", "i", "")
    def reset(machine: RealLiveMachine, counter: int = 0) -> None:
        set_timer(machine, 0, counter)

    @opcode(f"{ex}Timer", "i", "")
    def read(machine: RealLiveMachine, counter: int = 0) -> int:
        return wrap(now(machine) - machine.clock.timers.get(_key(bank, counter), 0))

    @opcode(f"Cmp{ex}Timer", "i", "i i")
    def is_past(machine: RealLiveMachine, milliseconds: int, counter: int = 0) -> int:
        return int(read(machine, counter) > milliseconds)

    @opcode(f"time{ex}", "i", "i i")
    def wait_until(machine: RealLiveMachine, milliseconds: int, counter: int = 0) -> None:
        wait(machine, milliseconds - read(machine, counter))

    @opcode(f"time{ex}C", "i", "i i")
    @opcode(f"time{ex}C2", "i", "i i")
    def wait_until_unless_clicked(machine: RealLiveMachine, milliseconds: int, counter: int = 0) -> int:
        return wait_unless_clicked(machine, milliseconds - read(machine, counter))


def _start_counters(bank: int, motion: Motion, machine: RealLiveMachine, *rows: tuple[int, ...]) -> None:
    clock = machine.clock
    clock.counters = clock.counters | {
        _key(bank, counter): FrameCounter(first, last, duration_ms, clock.now_ms, motion)
        for counter, first, last, duration_ms in rows
    }


def _start_counter(bank: int, motion: Motion, machine: RealLiveMachine, *row: int) -> None:
    _start_counters(bank, motion, machine, row)


def _declare_frame_counters(ex: str, bank: int) -> None:
    for motion in get_args(Motion):
        opcode(f"Init{ex}Frame{motion}", "i i i i")(partial(_start_counter, bank, motion))
        opcode(f"Init{ex}Frames{motion}", "(iiii)*")(partial(_start_counters, bank, motion))

    def counter_of(machine: RealLiveMachine, counter: int) -> FrameCounter:
        return machine.clock.counters.get(_key(bank, counter), FrameCounter(0, 0, 0, 0))

    def in_use(machine: RealLiveMachine) -> list[int]:
        return [key % _COUNTERS for key in machine.clock.counters if key // _COUNTERS == bank]

    @opcode(f"Read{ex}Frame", "i")
    def read(machine: RealLiveMachine, counter: int) -> int:
        return counter_of(machine, counter).value(now(machine))

    @opcode(f"{ex}FrameActive", "i")
    def is_active(machine: RealLiveMachine, *counters: int) -> int:
        now_ms = now(machine)
        return int(any(counter_of(machine, counter).is_active(now_ms) for counter in counters))

    @opcode(f"Any{ex}FrameActive", "", "i")
    def is_any_active(machine: RealLiveMachine, ignored: int = 0) -> int:
        return is_active(machine, *in_use(machine))

    @opcode(f"Read{ex}Frames", "(iI)*")
    def read_several(machine: RealLiveMachine, *pairs: tuple[int, Reference]) -> int:
        result = is_active(machine, *(counter for counter, _ in pairs))
        for counter, target in pairs:
            machine.memory.write_int(*target, counter_of(machine, counter).value(machine.clock.now_ms))
        return result

    @opcode(f"Clear{ex}Frame", "i", "i i")
    def clear(machine: RealLiveMachine, counter: int, value: int = 0) -> None:
        _start_counter(bank, "", machine, counter, value, value, 0)

    @opcode(f"ClearAll{ex}Frames", "i", "")
    def clear_all(machine: RealLiveMachine, value: int = 0) -> None:
        _start_counters(bank, "", machine, *((counter, value, value, 0) for counter in in_use(machine)))


for _bank, _ex in enumerate(["", "Ex"]):
    _declare_timers(_ex, _bank)
    _declare_frame_counters(_ex, _bank)


def _calendar(machine: RealLiveMachine) -> list[int]:
    at = machine.started + timedelta(milliseconds=now(machine) % _CENTURY_MS)
    date = [at.year, at.month, at.day, at.isoweekday() % 7]
    return [*date, at.hour, at.minute, at.second, at.microsecond // 1000]


def _calendar_field(position: int, machine: RealLiveMachine) -> int:
    return _calendar(machine)[position]


for _position, _name in enumerate(["Year", "Month", "Day", "DayOfWeek", "Hour", "Minute", "Second", "Ms"]):
    opcode(f"Get{_name}")(partial(_calendar_field, _position))


@opcode("GetDate", "I I I I")
@opcode("GetDateTime", "I I I I I I I I")
def get_date(machine: RealLiveMachine, *targets: Reference) -> None:
    fill(machine, targets, _calendar(machine))


@opcode("GetTime", "I I I I")
def get_time(machine: RealLiveMachine, *targets: Reference) -> None:
    fill(machine, targets, _calendar(machine)[4:])
