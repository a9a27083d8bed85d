"""Giving each thing of the text form a record: the one that it had, wherever that can be told."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from oldbytes.core import FormatError

from .._format.things import END, NONE, Thing, ThingType
from .._model.dungeon import Dungeon
from .._model.pools import free_indices
from .exact_records import DAMAGED, ExactRecords, Keys
from .read import Draft


class _Trace(NamedTuple):
    """What a thing can be recognised by."""

    type: ThingType
    square: str
    hash: str


_RESEMBLANCES: Sequence[Callable[[_Trace], Hashable]] = (
    lambda trace: trace,
    lambda trace: (trace.type, trace.hash),  # It was moved.
    lambda trace: (trace.type, trace.square),  # It was changed.
)


def recognise(drafts: Iterable[Draft], dungeon: Dungeon, exact: ExactRecords, keys: Keys) -> list[Thing]:
    """Give drafts the records that they had, and return the records of the things that are gone."""
    old: dict[Thing, _Trace] = {}
    for square, entries in exact.squares.items():
        for entry in entries:
            name, _, hash = entry.rpartition(" ")
            thing = Thing.named(name)
            if dungeon.things[thing].next == NONE:
                raise FormatError(DAMAGED)
            old[thing] = _Trace(thing.type, square, hash)
    new = {draft: _Trace(draft.type, keys.of(draft.square), draft.hash) for draft in drafts}
    for resemblance in _RESEMBLANCES:
        waiting: dict[Hashable, deque[Thing]] = defaultdict(deque)
        for thing, trace in old.items():
            waiting[resemblance(trace)].append(thing)
        for draft, trace in list(new.items()):
            if alike := waiting.get(resemblance(trace)):
                draft.thing = alike.popleft()
                del old[draft.thing], new[draft]
    return list(old)


class Allocator:
    """Hands out the free records, lowest first, and then new ones."""

    def __init__(self, dungeon: Dungeon, reserved: Iterable[int]) -> None:
        """``reserved`` are the words that broken lists end in. A new thing there would join such a list."""
        self._things = dungeon.things
        self._reserved = {Thing(word).identity for word in reserved if word < END}
        self._free = {type: deque(free_indices(dungeon.things.pool(type))) for type in ThingType}

    def take(self, type: ThingType) -> Thing:
        """A blank record."""
        pool, free = self._things.pool(type), self._free[type]
        while True:
            if not free:
                pool.grow(1)
            index = free.popleft() if free else len(pool) - 1
            if index >= type.cap:
                raise FormatError(f"a dungeon has room for {type.cap} {type} records at most; remove some")
            if (thing := Thing.of(type, index)) not in self._reserved:
                pool[index] = pool.record()
                return thing


def release(dungeon: Dungeon, things: Iterable[Thing]) -> None:
    for thing in things:
        dungeon.things[thing].next = NONE
