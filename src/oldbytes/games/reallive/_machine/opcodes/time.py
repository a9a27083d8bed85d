"""Module Sys's waits, timers, frame counters and calendar, all on the virtual clock."""

from datetime import timedelta
from functools import partial
from typing import get_args

from oldbytes.debug import Media, ScriptError

from ..engine import Engine
from ..engine.clock import FrameCounter, Motion
from ..engine.effects import Sleep
from ..engine.memory import Reference
from ..numbers import wrap
from .arrays import fill
from .declaring import opcode

_COUNTERS = 255
_CENTURY_MS = 100 * 365 * 86_400_000


def now(engine: Engine) -> int:
    clock = engine.clock
    clock.now_ms = engine.input("clock", engine.poll())
    return clock.now_ms


@opcode("wait", "i")
def wait(engine: Engine, milliseconds: int) -> Sleep:
    if milliseconds > 0:
        engine.perform(Media(engine.address, "delay", "wait", (milliseconds,)))
    return Sleep(milliseconds)


@opcode("waitC", "i")
def wait_unless_clicked(engine: Engine, milliseconds: int) -> Sleep:
    return wait(engine, milliseconds)._replace(result=0, until="click")


def _key(bank: int, counter: int) -> int:
    if not 0 <= counter < _COUNTERS:
        raise ScriptError(f"there is no counter {counter}: they are 0 to {_COUNTERS - 1}", code="bad-index")
    return bank * _COUNTERS + counter


def _declare_timers(ex: str, bank: int) -> None:
    @opcode(f"Set{ex}Timer", "i", "i i")
    def set_timer(engine: Engine, milliseconds: int, counter: int = 0) -> None:
        clock = engine.clock
        clock.timers = clock.timers | {_key(bank, counter): clock.now_ms - milliseconds}

    @opcode(f"Reset{ex}Timer", "i", "")
    def reset(engine: Engine, counter: int = 0) -> None:
        set_timer(engine, 0, counter)

    @opcode(f"{ex}Timer", "i", "")
    def read(engine: Engine, counter: int = 0) -> int:
        return wrap(now(engine) - engine.clock.timers.get(_key(bank, counter), 0))

    @opcode(f"Cmp{ex}Timer", "i", "i i")
    def is_past(engine: Engine, milliseconds: int, counter: int = 0) -> int:
        return int(read(engine, counter) > milliseconds)

    @opcode(f"time{ex}", "i", "i i")
    def wait_until(engine: Engine, milliseconds: int, counter: int = 0) -> Sleep:
        return wait(engine, milliseconds - read(engine, counter))

    @opcode(f"time{ex}C", "i", "i i")
    @opcode(f"time{ex}C2", "i", "i i")
    def wait_until_unless_clicked(engine: Engine, milliseconds: int, counter: int = 0) -> Sleep:
        return wait_unless_clicked(engine, milliseconds - read(engine, counter))


def _start_counters(bank: int, motion: Motion, engine: Engine, *rows: tuple[int, ...]) -> None:
    clock = engine.clock
    clock.counters = clock.counters | {
        _key(bank, counter): FrameCounter(first, last, duration_ms, clock.now_ms, motion)
        for counter, first, last, duration_ms in rows
    }


def _start_counter(bank: int, motion: Motion, engine: Engine, *row: int) -> None:
    _start_counters(bank, motion, engine, row)


def _declare_frame_counters(ex: str, bank: int) -> None:
    for motion in get_args(Motion):
        opcode(f"Init{ex}Frame{motion}", "i i i i")(partial(_start_counter, bank, motion))
        opcode(f"Init{ex}Frames{motion}", "(iiii)*")(partial(_start_counters, bank, motion))

    def counter_of(engine: Engine, counter: int) -> FrameCounter:
        return engine.clock.counters.get(_key(bank, counter), FrameCounter(0, 0, 0, 0))

    def in_use(engine: Engine) -> list[int]:
        return [key % _COUNTERS for key in engine.clock.counters if key // _COUNTERS == bank]

    @opcode(f"Read{ex}Frame", "i")
    def read(engine: Engine, counter: int) -> int:
        return counter_of(engine, counter).value(now(engine))

    @opcode(f"{ex}FrameActive", "i")
    def is_active(engine: Engine, *counters: int) -> int:
        now_ms = now(engine)
        return int(any(counter_of(engine, counter).is_active(now_ms) for counter in counters))

    @opcode(f"Any{ex}FrameActive", "", "i")
    def is_any_active(engine: Engine, ignored: int = 0) -> int:
        return is_active(engine, *in_use(engine))

    @opcode(f"Read{ex}Frames", "(iI)*")
    def read_several(engine: Engine, *pairs: tuple[int, Reference]) -> int:
        result = is_active(engine, *(counter for counter, _ in pairs))
        for counter, target in pairs:
            engine.memory.write_int(*target, counter_of(engine, counter).value(engine.clock.now_ms))
        return result

    @opcode(f"Clear{ex}Frame", "i", "i i")
    def clear(engine: Engine, counter: int, value: int = 0) -> None:
        _start_counter(bank, "", engine, counter, value, value, 0)

    @opcode(f"ClearAll{ex}Frames", "i", "")
    def clear_all(engine: Engine, value: int = 0) -> None:
        _start_counters(bank, "", engine, *((counter, value, value, 0) for counter in in_use(engine)))


for _bank, _ex in enumerate(["", "Ex"]):
    _declare_timers(_ex, _bank)
    _declare_frame_counters(_ex, _bank)


def date_at(engine: Engine, now_ms: int) -> tuple[int, int, int, int, int, int, int, int]:
    at = engine.started + timedelta(milliseconds=now_ms % _CENTURY_MS)
    date = at.year, at.month, at.day, at.isoweekday() % 7
    return *date, at.hour, at.minute, at.second, at.microsecond // 1000


def _calendar(engine: Engine) -> tuple[int, ...]:
    return date_at(engine, now(engine))


def _calendar_field(position: int, engine: Engine) -> int:
    return _calendar(engine)[position]


for _position, _name in enumerate(["Year", "Month", "Day", "DayOfWeek", "Hour", "Minute", "Second", "Ms"]):
    opcode(f"Get{_name}")(partial(_calendar_field, _position))


@opcode("GetDate", "I I I I")
@opcode("GetDateTime", "I I I I I I I I")
def get_date(engine: Engine, *targets: Reference) -> None:
    fill(engine, targets, _calendar(engine))


@opcode("GetTime", "I I I I")
def get_time(engine: Engine, *targets: Reference) -> None:
    fill(engine, targets, _calendar(engine)[4:])
