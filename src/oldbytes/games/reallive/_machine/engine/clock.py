"""Virtual time, with the timers and frame counters that go by it, and seeded random numbers."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Motion: TypeAlias = Literal["", "Loop", "Turn", "Accel", "Decel"]

FRAME_MS = 10
LIVE_FRAME_MS = 20
_MASK_64 = (1 << 64) - 1


class FrameCounter(NamedTuple):
    """A value that goes from ``first`` to ``last`` in ``duration_ms``."""

    first: int
    last: int
    duration_ms: int
    started_ms: int
    motion: Motion = ""

    def is_active(self, now_ms: int) -> bool:
        repeats = self.motion in ("Loop", "Turn")
        return self.duration_ms > 0 and (repeats or now_ms - self.started_ms < self.duration_ms)

    def value(self, now_ms: int) -> int:
        if not self.is_active(now_ms):
            return self.last
        whole = self.duration_ms
        laps, done = divmod(now_ms - self.started_ms, whole)
        if self.motion == "Turn" and laps % 2:
            done = whole - done
        elif self.motion == "Accel":
            done, whole = done * done, whole * whole
        elif self.motion == "Decel":
            done, whole = done * (2 * whole - done), whole * whole
        covered = abs(self.last - self.first) * done // whole
        return self.first + (covered if self.last > self.first else -covered)


@dataclass(slots=True)
class Clock:
    """Time passes only when the script waits or polls, so neither markers nor words change it.

    The fields are replaced and never changed in place, so a shallow copy is a snapshot.
    """

    random_state: int = 0
    now_ms: int = 0
    pollers: tuple[int, ...] = ()
    """The places that have looked at the clock since it last moved."""
    timers: dict[int, int] = field(default_factory=dict)
    """When each timer was at zero."""
    counters: dict[int, FrameCounter] = field(default_factory=dict)

    def pass_time(self, milliseconds: int) -> None:
        if milliseconds > 0:
            self.now_ms += milliseconds
            self.pollers = ()

    def poll(self, place: int) -> int:
        """The time. An instruction that asks twice is waiting for it to change, so a frame passes."""
        if place in self.pollers:
            self.pass_time(FRAME_MS)
        self.pollers += (place,)
        return self.now_ms

    def random_below(self, bound: int) -> int:
        """SplitMix64, whose whole state is one number and which is the same on every Python."""
        mixed = self.random_state = (self.random_state + 0x9E3779B97F4A7C15) & _MASK_64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK_64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK_64
        return (mixed ^ mixed >> 31) % bound
