"""The three-way merge of plain values. A dict is a record, and a tuple a list whose length is fixed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..._conflicts import Conflict
from ..._errors import LimitError
from ..paths import join_path
from .pairing import frozen, key_field, pair_items

ABSENT = object()
"""Stands for a field, item or file on a side that lacks it."""
_SHOWN_BYTES = 32


def same(one: object, other: object) -> bool:
    """Unlike ``==``, it takes a NaN to be itself."""
    return one is other or one == other


class Run(NamedTuple):
    """What one side has between two items that both sides kept."""

    added: list[object]
    orphans: dict[int, object]
    """Items that the other side removed, by their position in the base."""


class Merger:
    """Gathers ``conflicts`` as it goes, and at each takes A's value or, if told to, B's."""

    def __init__(self, file: str, *, prefers_b: bool = False) -> None:
        self.file = file
        self.conflicts: list[Conflict] = []
        self._prefers_b = prefers_b

    def merge(self, base: object, a: object, b: object, where: str = "") -> object:
        if same(a, b) or same(base, b):
            return a
        if same(base, a):
            return b
        if isinstance(a, dict) and isinstance(b, dict) and (base is ABSENT or isinstance(base, dict)):
            return self._records(base if isinstance(base, dict) else {}, a, b, where)
        if isinstance(base, list | tuple) and isinstance(a, list | tuple) and isinstance(b, list | tuple):
            try:
                return type(a)(self._lists(base, a, b, where))
            except LimitError as error:
                return self.conflict(base, a, b, where, error.message)
        return self.merge_leaves(base, a, b, where)

    def merge_leaves(self, base: object, a: object, b: object, where: str) -> object:
        """Three different values that have no parts, as far as this class knows."""
        return self.conflict(base, a, b, where)

    def conflict(self, base: object, a: object, b: object, where: str, reason: str = "") -> object:
        values = [None if each is ABSENT else each for each in (base, a, b)]
        if any(isinstance(each, bytes) and len(each) > _SHOWN_BYTES for each in values):
            is_removed = a is ABSENT or b is ABSENT
            verb = "add" if base is ABSENT else "change"
            said = (
                "one side removes it, and the other changes it"
                if is_removed
                else f"both {verb} it, in different ways"
            )
            values, reason = [None] * 3, reason or said
        self.conflicts.append(Conflict(self.file, where, values[0], values[1], values[2], reason))
        return b if self._prefers_b else a

    def _records(
        self, base: Mapping[str, object], a: Mapping[str, object], b: Mapping[str, object], where: str
    ) -> dict[str, object]:
        merged = {
            name: self.merge(
                base.get(name, ABSENT), a.get(name, ABSENT), b.get(name, ABSENT), join_path(where, name)
            )
            for name in {**a, **b}
        }
        return {name: value for name, value in merged.items() if value is not ABSENT}

    def _item(self, base: object, a: object, b: object, where: str, position: int) -> Iterator[object]:
        known = len(self.conflicts)
        merged = a if same(a, b) else self.merge(base, a, b, join_path(where, position))
        record = a if base is ABSENT else base
        if len(self.conflicts) > known and isinstance(record, dict):
            name = next((value for value in record.values() if isinstance(value, str)), "")
            self.conflicts[known:] = [
                replace(each, item=each.item or name) for each in self.conflicts[known:]
            ]
        if merged is not ABSENT:
            yield merged

    def _lists(
        self, base: Sequence[object], a: Sequence[object], b: Sequence[object], where: str
    ) -> list[object]:
        from_a, from_b = pair_items(base, a), pair_items(base, b)
        in_a, in_b = ({was: now for now, was in sorted(pairs.items())} for pairs in (from_a, from_b))
        order_a, order_b = [was for was in in_a if was in in_b], [was for was in in_b if was in in_a]
        if sorted(order_a) not in (order_a, order_b) and order_a != order_b:
            self.conflict(None, None, None, where, "both put its items in another order")
            return list(b if self._prefers_b else a)
        key = key_field(base, a, b)
        a, b = self._without_twins(key, list(a), from_a, list(b), from_b, where)
        runs_a, runs_b = _runs(a, from_a, in_b), _runs(b, from_b, in_a)
        merged: list[object] = []
        for kept in [-1, *(order_b if order_a == sorted(order_a) else order_a)]:
            if kept >= 0:
                merged += self._item(base[kept], a[in_a[kept]], b[in_b[kept]], where, kept)
            ours, theirs = runs_a.get(kept), runs_b.get(kept)
            if ours or theirs:
                ours, theirs = ours or Run([], {}), theirs or Run([], {})
                for was, item in ours.orphans.items():
                    merged += self._item(base[was], item, ABSENT, where, was)
                for was, item in theirs.orphans.items():
                    merged += self._item(base[was], ABSENT, item, where, was)
                merged += self.join_added(ours, theirs, join_path(where, kept + 1))
        names = Counter(frozen(item.get(key)) for item in merged if key and isinstance(item, dict))
        for name in (name for name, count in names.items() if count > 1):
            self.conflict(None, None, None, where, f"two items would have the {key} {name!r}")
        return merged

    def _without_twins(
        self,
        key: str | None,
        a: list[object],
        from_a: Mapping[int, int],
        b: list[object],
        from_b: Mapping[int, int],
        where: str,
    ) -> tuple[list[object], list[object]]:
        """A record that both sides add, whole or by its key, is one record. It stays on A's side."""

        def added(side: list[object], pairs: Mapping[int, int]) -> Iterator[tuple[object, int]]:
            for at, item in enumerate(side):
                if at not in pairs and isinstance(item, dict):
                    yield frozen(item.get(key, item)), at

        places = dict(added(a, from_a))
        for mark, at in list(added(b, from_b)):
            if (twin := places.pop(mark, None)) is not None:
                [a[twin]], b[at] = self._item(ABSENT, a[twin], b[at], where, twin), ABSENT
        return a, b

    def join_added(self, a: Run, b: Run, where: str) -> list[object]:
        """What the two sides add at one place: A's, and then whatever else B adds."""
        repeats = Counter(map(frozen, a.added))
        joined = list(a.added)
        for item in b.added:
            repeats[frozen(item)] -= 1
            if repeats[frozen(item)] < 0:
                joined.append(item)
        return joined


def _runs(side: Sequence[object], origins: Mapping[int, int], in_other: Mapping[int, int]) -> dict[int, Run]:
    """By the base's position of the last item before each that both sides kept; -1 at the start."""
    runs: dict[int, Run] = {}
    kept = -1
    for at, item in enumerate(side):
        was = origins.get(at)
        if was is not None and was in in_other:
            kept = was
        elif was is not None:
            runs.setdefault(kept, Run([], {})).orphans[was] = item
        elif item is not ABSENT:
            runs.setdefault(kept, Run([], {})).added.append(item)
    return runs
