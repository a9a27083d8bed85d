"""Finding the clicks that a menu tells apart, by watching what its code compares the pointer with.

A trial click is played on a spare machine. Its x and y are numbers that also carry what they would be at
every other position along their axis. Each comparison then narrows the positions at which the script would
have done just the same, and the next trial is made outside all those.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oldbytes.debug import Address, Click, Drawn, Event, Media, Value

from .screen.frame import front_parts
from .stepper import Stepper

Snapshot: TypeAlias = Any
"""What `Machine.snapshot` gives."""

_MOST_TRIALS = 200
_TRIAL_STEPS = 10_000
_STEPS_TO_DECIDE = 1000
_ALL_STEPS = 150_000
_STEPS_A_VISIT = 500
_STEPS_OF_A_CHEAP_MENU = 2000
_CALLERS_IN_A_MENU = 8
_UNSTATED_SCREEN = (1280, 1024)
"""Without Gameexe.ini, a game's buttons may be outside the screen that we assume."""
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


def _middle(alike: NDArray[np.bool_], at: int, screen: int) -> int:
    """Of the stretch of positions round ``at``; of its part on the screen, if ``at`` is there."""
    breaks = np.flatnonzero(~alike)
    end = min([*breaks[breaks > at][:1], alike.size, *[screen] * (at < screen)])
    return int(max(breaks[breaks < at][-1:], default=-1) + end) // 2


class _Outcome(NamedTuple):
    """What a click led to."""

    status: str
    place: int
    commands: frozenset[Address]
    """Those that drew or played something."""
    changes: frozenset[tuple[str, Value]]
    """To the variables, but for those that only hold the position."""


class Prober:
    def __init__(self, spare: Stepper) -> None:
        self._spare = spare
        width, height = spare.size if spare.numbers_of("SCREENSIZE_MOD") else _UNSTATED_SCREEN
        self._size = min(width, _LONGEST_AXIS), min(height, _LONGEST_AXIS)
        self._known: dict[tuple[int, ...], list[Click]] = {}
        self._steps = 0
        self._debts = Counter[tuple[int, ...]]()
        """For each menu, the steps spent on it that its visits have not yet earned."""

    def clicks(self, snapshot: Snapshot) -> list[Click]:
        """One for each outcome. A menu that is costly to try is tried again only now and then."""
        core = snapshot.state.core
        menu = (core.place, *(caller[0] for caller in core.stack[-_CALLERS_IN_A_MENU:]))
        self._debts[menu] = max(0, self._debts[menu] - _STEPS_A_VISIT)
        if menu not in self._known or self._debts[menu] < _STEPS_OF_A_CHEAP_MENU:
            self._steps = 0
            with np.errstate(all="ignore"):
                self._known[menu] = self._find(snapshot)
            self._debts[menu] = self._steps
        return self._known[menu]

    def _find(self, snapshot: Snapshot) -> list[Click]:
        """The outcome that most of the screen has is that of clicking on nothing. It comes last."""
        found: dict[_Outcome, tuple[int, Click]] = {}
        for outcome, pixels, click in self._trials(snapshot):
            found[outcome] = max(found.get(outcome, (0, click)), (pixels, click))
        nothing = max(found.values())[1]
        others = (click for _, click in found.values() if click != nothing)
        right = nothing._replace(button="right")
        is_right_different = self._try(snapshot, right)[0] not in found
        return [*sorted(others, key=lambda at: (at.y, at.x)), nothing, *[right] * is_right_different]

    def _trials(self, snapshot: Snapshot) -> Iterator[tuple[_Outcome, int, Click]]:
        """The middle of each object on the screen is tried first, and then whatever is left."""
        spare, (width, height) = self._spare, self._size
        spare.restore(snapshot)
        areas = [part.area for part in front_parts(spare, spare.clock.now_ms) if part.is_shown]
        middles = [(int(x + across / 2), int(y + down / 2)) for x, y, across, down in reversed(areas)]
        untried = np.ones((height, width), bool)
        rest = (divmod(int(untried.argmax()), width)[::-1] for _ in range(_MOST_TRIALS))
        for x, y in chain(middles, rest):
            if self._steps > _ALL_STEPS or not untried.any():
                break
            if 0 <= x < width and 0 <= y < height and untried[y, x]:
                outcome, columns, rows = self._try(snapshot, Click(x, y))
                untried[rows] &= ~columns
                untried[y, x] = False
                middle = Click(_middle(columns, x, spare.size[0]), _middle(rows, y, spare.size[1]))
                yield outcome, int(rows.sum() * columns.sum()), middle

    def _try(self, snapshot: Snapshot, click: Click) -> tuple[_Outcome, NDArray[np.bool_], NDArray[np.bool_]]:
        """What a click leads to, and the columns and rows where it would lead the same way."""
        spare, axes = self._spare, [_Axis(size) for size in self._size]
        x, y = (
            _Traced.of(at, axis, np.arange(axis.alike.size, dtype=np.int64))
            for at, axis in zip(click[:2], axes, strict=True)
        )
        heard, first, last = set[Address](), dict[str, Value](), dict[str, Value]()

        def hear(event: Event) -> None:
            if isinstance(event, Media | Drawn):
                heard.add(event.address)

        def wrote(name: str, old: Value, new: Value) -> None:
            first.setdefault(name, old)
            last[name] = new

        spare.listeners, spare.on_write = [hear], wrote
        spare.restore(snapshot)
        spare.answer(Click(x, y, click.button))
        stop, pointer = spare.steps + _TRIAL_STEPS, spare.pointer
        while spare.status == "ready" and spare.steps < stop and pointer.clicking:
            spare.step()
        # What the script then does may be long, and its start tells it apart.
        stop = min(stop, spare.steps + (spare.steps - snapshot.steps) + _STEPS_TO_DECIDE)
        while spare.status == "ready" and spare.steps < stop and not pointer.turns:
            spare.step()
        self._steps += spare.steps - snapshot.steps
        plain = ((name, new) for name, new in last.items() if type(new) is not _Traced and name != "store")
        changes = frozenset(pair for pair in plain if pair[1] != first[pair[0]])
        return _Outcome(spare.status, spare.place, frozenset(heard), changes), axes[0].alike, axes[1].alike
