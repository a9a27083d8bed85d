"""A value on its way from one number to another."""

import math
from typing import NamedTuple


class Motion(NamedTuple):
    first: int
    last: int
    start_ms: int
    duration_ms: int
    curve: int = 0
    """0 is linear. The engine's other curves are not known; they slow down here, as in rlvm."""

    @property
    def end_ms(self) -> int:
        return self.start_ms + max(0, self.duration_ms)

    def value(self, now_ms: int) -> int:
        if now_ms >= self.end_ms:
            return self.last
        if now_ms <= self.start_ms:
            return self.first
        done = (now_ms - self.start_ms) / self.duration_ms
        return self.first + int((self.last - self.first) * (math.log2(1 + done) if self.curve else done))
