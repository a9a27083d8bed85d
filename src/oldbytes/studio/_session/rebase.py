"""Making edits again on other bytes than those that they were made on.

That is needed when earlier edits are discarded from under them, and when a journal is restored after newer
edits. An edit is moved along with the bytes around it, and is given up if the two touch the same value.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from oldbytes.core import ConflictError, Document, Error, Transaction, Workspace
from oldbytes.core._model.transactions import Change, Presence, Shift, Splice

from .._hex.pages import share_a_value

_NEAR_BYTES = 24
"""Changes that are further apart are not in one number, even if that is written as text."""
_CHANGED_RUN = re.compile(rb"[^\0]+(?:\0{1,3}[^\0]+)*")


class _Difference(NamedTuple):
    """What was from ``start`` to ``stop`` when the next edit was made is now ``growth`` bytes longer."""

    start: int
    stop: int
    growth: int


class Rebase:
    """Takes edits in the order in which they were made. Each is skipped, or made in ``workspace``."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._differences: dict[str, list[_Difference]] = defaultdict(list)
        self._replaced: set[str] = set()
        """The files that a skipped edit created or deleted."""

    def skip(self, edit: Transaction) -> None:
        for change in _narrowed(edit):
            if isinstance(change, Presence):
                self._replaced.add(change.file)
            elif isinstance(change, Splice):
                known = self._differences[change.file]
                met = _near(known, change, 0)
                own = _Difference(change.offset, change.offset + len(change.old), -_growth(change))
                starts, stops, growths = zip(own, *known[met], strict=True)
                known[met] = [_Difference(min(starts), max(stops) + _growth(change), sum(growths))]
                _move(known, met.start + 1, _growth(change))

    def make(self, edit: Transaction) -> Transaction:
        """Raises `ConflictError`, and changes nothing, if it cannot be made without what was skipped."""
        differences = {name: list(self._differences[name]) for name in edit.files}
        if not any(differences.values()) and self._replaced.isdisjoint(edit.files):
            return self._workspace.apply(edit)
        shifts = {name: [0, *accumulate(each.growth for each in differences[name])] for name in edit.files}
        neighbours: list[Splice] = []
        with self._workspace.edit(edit.label) as moved:
            for change in _narrowed(edit):
                known = differences[change.file]
                if change.file in self._replaced or (isinstance(change, Presence) and known):
                    raise _collision(edit, change)
                if isinstance(change, Splice) and known:
                    if any(_overlaps(change, other) for other in known[_near(known, change, 0)]):
                        raise _collision(edit, change)
                    neighbours.append(change)
                    before = bisect_right(known, change.offset, key=lambda other: other.stop)
                    self._workspace.record(
                        replace(change, offset=change.offset + shifts[change.file][before])
                    )
                    _move(known, before, _growth(change))
                else:
                    self._workspace.record(change)
            for change in neighbours:
                document = self._workspace.document(change.file)
                if _splits_a_value(document, change, differences[change.file], shifts[change.file]):
                    raise _collision(edit, change)
        self._differences.update(differences)
        return moved


def _collision(edit: Transaction, change: Change) -> Error:
    return ConflictError(f"{edit.label!r} changes bytes that another edit changed", file=change.file)


def _growth(splice: Splice) -> int:
    return len(splice.new) - len(splice.old)


def _near(known: list[_Difference], splice: Splice, distance: int) -> slice:
    first = bisect_left(known, splice.offset - distance, key=lambda other: other.stop)
    return slice(
        first, bisect_right(known, splice.offset + len(splice.old) + distance, key=lambda other: other.start)
    )


def _overlaps(splice: Splice, touching: _Difference) -> bool:
    """Where a size changes, it is not certain which of two neighbours the new bytes belong to."""
    is_beside = touching.stop == splice.offset or touching.start == splice.offset + len(splice.old)
    return bool(not is_beside or touching.growth or _growth(splice))


def _move(known: list[_Difference], first: int, by: int) -> None:
    if by:
        known[first:] = [_Difference(start + by, stop + by, growth) for start, stop, growth in known[first:]]


def _splits_a_value(document: Document, splice: Splice, known: list[_Difference], shifts: list[int]) -> bool:
    """One byte of a number from each of two edits would make a number that neither meant."""
    near = _near(known, splice, _NEAR_BYTES)
    for index, other in enumerate(known[near], near.start):
        if other.stop <= splice.offset:
            ends = other.stop + shifts[index + 1] - 1, splice.offset + shifts[index + 1]
        else:
            ends = splice.offset + len(splice.new) + shifts[index] - 1, other.start + shifts[index]
        if share_a_value(document, *ends):
            return True
    return False


def _narrowed(edit: Transaction) -> Iterator[Change]:
    """A splice may span bytes that it leaves alone. But where things moved, equal bytes are a coincidence."""
    moved = {
        change.file
        for change in edit.changes
        if isinstance(change, Shift) or (isinstance(change, Splice) and _growth(change))
    }
    for change in edit.changes:
        if isinstance(change, Splice) and change.file not in moved:
            unequal = (int.from_bytes(change.old) ^ int.from_bytes(change.new)).to_bytes(len(change.old))
            for run in _CHANGED_RUN.finditer(unequal):
                part = slice(*run.span())
                yield Splice(change.file, change.offset + part.start, change.old[part], change.new[part])
        else:
            yield change
