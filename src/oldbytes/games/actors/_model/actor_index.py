"""Where a level's actors are in its bytes, kept up to date by reading again only what an edit touched."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from oldbytes.core import Error, FormatError, Source

from .._xml import Coding, Element, Markup, Style, read_content, read_document

LISTS = ("StaticActors", "Actors")


class Change(NamedTuple):
    """From position ``at``, ``removed`` actors gave way to those with ``ids``."""

    at: int
    removed: int
    ids: list[int]


def actor_list(root: Element) -> Element | None:
    return next(filter(None, map(root.child, LISTS)), None)


class Index:
    """Positions are in units of `coding`.

    An element keeps the positions of the markup that it was read from; `starts` has the true ones.
    `shell` is the level with the body of its list cut out: what lies after the cut is really `gap` later.
    """

    shell: Element
    coding: Coding
    style: Style

    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.ids = np.zeros(0, np.int64)
        self.starts = np.zeros(0, np.int64)
        self.cut: int | None = None
        self.gap = 0
        self.changes: list[Change] = []
        self.is_stale = True
        self._new_ids = count(1)
        self._parked: dict[tuple[int, str], list[int]] = {}

    def read(self, source: Source) -> None:
        data = bytes(source)
        coding = Coding.of(data)
        units = coding.units(data)
        root = read_document(Markup(units, coding))
        if root.name != "World":
            raise root.markup.error(
                f"expected a level, whose root is <World>, found <{root.name}>", root.start
            )
        listed = actor_list(root)
        for child in () if listed else root.children:
            child.refuse_miscased(*LISTS)
        start, stop = listed.body if listed and listed.body else (0, 0)
        self.coding, self.style = coding, Style.of(root)
        self.shell = read_document(Markup(units[:start] + units[stop:], coding))
        self.cut, self.gap = start or None, stop - start
        self._replace(0, len(self.elements), listed.children if listed else (), 0, 0)
        self.is_stale = False

    def follow(self, source: Source, offset: int, removed: int, added: int) -> None:
        """Take in a splice. Whatever is not plainly inside or outside the list makes the index stale."""
        if self.is_stale or self.cut is None:
            self.is_stale = True
            return
        width = self.coding.width
        start, stop, growth = offset // width, (offset + removed) // width, (added - removed) // width
        try:
            if offset % width or removed % width or added % width:
                self.is_stale = True
            elif self.cut <= start and stop <= self.cut + self.gap:
                self._follow_actors(source, self.cut, start, stop, growth)
            elif stop < self.cut or start > self.cut + self.gap:
                self._follow_shell(source, self.cut + (growth if stop < self.cut else 0))
            else:
                self.is_stale = True
        except Error:
            self.is_stale = True

    def units(self, source: Source, start: int, stop: int) -> str:
        return self.coding.units(source[start * self.coding.width : stop * self.coding.width])

    def stop_of(self, position: int) -> int:
        element = self.elements[position]
        return int(self.starts[position]) + element.stop - element.start

    def gap_around(self, first: int, last: int) -> tuple[int, int]:
        """From the end of the actor before ``first`` to the start of the actor ``last``."""
        assert self.cut is not None
        low = self.stop_of(first - 1) if first else self.cut
        return low, int(self.starts[last]) if last < len(self.elements) else self.cut + self.gap

    def _follow_actors(self, source: Source, cut: int, start: int, stop: int, growth: int) -> None:
        first = int(self.starts.searchsorted(start, "right"))
        if first and self.stop_of(first - 1) > start:
            first -= 1
        last = max(first, int(self.starts.searchsorted(stop, "left")))
        low, high = self.gap_around(first, last)
        found = read_content(Markup(self.units(source, low, high + growth), self.coding))
        self._replace(first, last, found, low, growth)
        self.gap += growth

    def _follow_shell(self, source: Source, cut: int) -> None:
        units = self.units(source, 0, cut) + self.units(source, cut + self.gap, len(source))
        shell = read_document(Markup(units, self.coding))
        listed = actor_list(shell)
        same_start = units[: shell.start] == self.shell.markup.units[: self.shell.start]
        if not (same_start and shell.name == "World" and listed and listed.body == (cut, cut)):
            raise FormatError("the list of actors is no longer where it was")
        self.starts += cut - (self.cut or 0)
        self.shell, self.cut = shell, cut

    def _replace(self, first: int, last: int, found: Sequence[Element], origin: int, growth: int) -> None:
        ids = self._ids_for(first, last, found)
        starts = np.array([origin + element.start for element in found], np.int64)
        self.starts[last:] += growth
        if len(found) == last - first:
            self.starts[first:last] = starts
        else:
            self.starts = np.concatenate([self.starts[:first], starts, self.starts[last:]])
            self.ids = np.concatenate([self.ids[:first], np.array(ids, np.int64), self.ids[last:]])
        self.elements[first:last] = found
        self.changes.append(Change(first, last - first, ids))

    def _ids_for(self, first: int, last: int, found: Sequence[Element]) -> list[int]:
        """An actor keeps its id while it is edited, and has it again when undo or redo brings it back."""
        old, ids = self.elements[first:last], self.ids[first:last].tolist()
        shared, tail = min(len(old), len(found)), 0
        while len(old) != len(found) and tail < shared and old[-1 - tail].units == found[-1 - tail].units:
            tail += 1
        head = shared - tail
        for at in range(head, len(old) - tail):
            self._parked.setdefault((first + at, old[at].units), []).append(ids[at])
        arrived = []
        for at in range(head, len(found) - tail):
            parked = self._parked and self._parked.get((first + at, found[at].units))
            arrived.append(parked.pop() if parked else next(self._new_ids))
        return [*ids[:head], *arrived, *ids[len(ids) - tail :]]

    def position_of(self, actor_id: int) -> int | None:
        found = np.flatnonzero(self.ids == actor_id) if 0 < actor_id < 2**62 else self.ids[:0]
        return int(found[0]) if len(found) else None

    def outside(self, position: int) -> int:
        """The true place of a position in `shell`."""
        return position + self.gap if self.cut is not None and position >= self.cut else position
