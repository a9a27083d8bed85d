"""Finding the clicks that a menu tells apart, by watching what its code compares the pointer with.

A trial click is played on a spare machine. Its x and y are numbers that also carry what they would be at
every other position along their axis. Each comparison then narrows the positions at which the script would
have done just the same, and the next trial is made outside all those.
"""

import hashlib
import operator
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oldbytes.debug import Address, Click, Drawn, Media

from .engine.memory import GLOBAL_BANKS, INT_L, SAVED_BANKS
from .stepper import Stepper

_MOST_TRIALS = 200
_TRIAL_STEPS = 40_000
_ALL_STEPS = 1_000_000
_LONGEST_AXIS = 4096
_LEAST_CELL = 8
"""A position that is divided by this or more is taken to pick a row or a column."""


class _Axis:
    def __init__(self, size: int) -> None:
        self.alike = np.ones(size, bool)
        """The positions at which all comparisons so far come out as they did."""


class _Traced(int):
    """A number that depends on one coordinate of the pointer."""

    axis: _Axis
    values: NDArray[np.int64]

    @classmethod
    def of(cls, value: int, axis: _Axis, values: NDArray[np.int64]) -> "_Traced":
        traced = cls(value)
        traced.axis, traced.values = axis, values
        return traced

    def applied(self, operation: Callable[[Any, Any], Any], other: object, is_reflected: bool) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        theirs = other.values if isinstance(other, _Traced) and other.axis is self.axis else int(other)
        order = -1 if is_reflected else 1
        result = operation(*(int(self), int(other))[::order])
        with np.errstate(all="ignore"):
            values = operation(*(self.values, theirs)[::order])
        is_cell = operation is operator.floordiv and not is_reflected and abs(int(other)) >= _LEAST_CELL
        if isinstance(result, bool) or is_cell:
            self.axis.alike &= values == result
            if isinstance(other, _Traced) and other.axis is not self.axis:
                other.axis.alike &= operation(*(int(self), other.values)[::order]) == result
            return result
        return _Traced.of(result, self.axis, values) if abs(result) < 1 << 62 else result

    __hash__ = int.__hash__

    def __neg__(self) -> int:
        return 0 - self


def _trace(name: str, is_reflected: bool = False) -> None:
    operation = getattr(operator, f"__{name}__")
    method = f"__r{name}__" if is_reflected else f"__{name}__"
    setattr(_Traced, method, lambda self, other: self.applied(operation, other, is_reflected))


for _name in "lt", "le", "gt", "ge", "eq", "ne":
    _trace(_name)
for _name in "add", "sub", "mul", "floordiv", "mod", "and", "rshift":
    _trace(_name)
    _trace(_name, is_reflected=True)


def _middle(alike: NDArray[np.bool_], at: int) -> int:
    """Of the stretch of positions round ``at``."""
    breaks = np.flatnonzero(~alike)
    return int(max(breaks[breaks < at], default=-1) + min(breaks[breaks > at], default=alike.size)) // 2


class Prober:
    def __init__(self, spare: Stepper) -> None:
        self._spare = spare
        self._size = min(spare.size[0], _LONGEST_AXIS), min(spare.size[1], _LONGEST_AXIS)

    def clicks(self, snapshot: Any) -> list[Click]:
        """One for each outcome. That of clicking on nothing, which most of the screen has, comes last."""
        found: dict[Hashable, tuple[int, Click]] = {}
        for outcome, pixels, click in self._trials(snapshot):
            found[outcome] = max(found.get(outcome, (0, click)), (pixels, click))
        nothing = max(found.values())[1]
        clicks = sorted(
            (click for _, click in found.values() if click != nothing), key=lambda at: (at.y, at.x)
        )
        right = nothing._replace(button="right")
        return [*clicks, nothing, *[right] * (self._try(snapshot, right)[0] not in found)]

    def _trials(self, snapshot: Any) -> Iterator[tuple[Hashable, int, Click]]:
        untried, steps = np.ones(self._size[::-1], bool), 0
        for _ in range(_MOST_TRIALS):
            y, x = divmod(int(untried.argmax()), self._size[0])
            if not untried[y, x] or steps > _ALL_STEPS:
                break
            outcome, columns, rows = self._try(snapshot, Click(x, y))
            steps += self._spare.steps - snapshot.steps
            untried[rows] &= ~columns
            untried[y, x] = False
            yield outcome, int(rows.sum() * columns.sum()), Click(_middle(columns, x), _middle(rows, y))

    def _try(self, snapshot: Any, click: Click) -> tuple[Hashable, NDArray[np.bool_], NDArray[np.bool_]]:
        """What a click leads to, and the columns and rows where it would lead the same way."""
        spare, axes = self._spare, [_Axis(size) for size in self._size]
        x, y = (
            _Traced.of(at, axis, np.arange(axis.alike.size, dtype=np.int64))
            for at, axis in zip(click[:2], axes, strict=True)
        )
        heard = set[Address]()
        spare.listeners = [
            lambda event: heard.add(event.address) if isinstance(event, Media | Drawn) else None
        ]
        spare.restore(snapshot)
        spare.answer(Click(x, y, click.button))
        stop, pointer = spare.steps + _TRIAL_STEPS, spare.pointer
        while spare.status == "ready" and spare.steps < stop and (pointer.clicking or pointer.turns < 2):
            spare.step()
        cells = spare.memory.cells
        banks = [
            tuple([None if type(cell) is _Traced else cell for cell in cells[bank]])
            for bank in (*SAVED_BANKS, *GLOBAL_BANKS, INT_L)
        ]
        outcome = hashlib.sha256(repr((spare.status, spare.place, sorted(heard), banks)).encode()).digest()
        return outcome, axes[0].alike, axes[1].alike
