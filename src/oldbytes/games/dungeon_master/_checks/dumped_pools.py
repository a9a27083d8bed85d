"""Faults of one pool that was dumped from a running engine, where there is no dungeon to compare it with."""

from collections.abc import Iterator
from typing import Any

from oldbytes.core import abridged
from oldbytes.layout import describe

from .._format.records import DISK_RECORDS, SCUMMVM_RECORDS
from .._format.things import END, NONE, Thing, ThingType
from .._model.pools import Pool
from .faults import Fault

_TYPES = {
    record: type
    for records in (DISK_RECORDS.values(), SCUMMVM_RECORDS.values())
    for type, record in zip(DISK_RECORDS, records, strict=True)
}


def pool_faults(pool: Pool[Any]) -> Iterator[Fault]:
    yield from _stride_faults(pool)
    yield from _link_faults(pool, _TYPES[pool.record])


def _stride_faults(pool: Pool[Any]) -> Iterator[Fault]:
    """An allocator writes 0xFFFE at its stride times the number that it returns.

    With the wrong stride those marks land inside other records, while the numbered records are in use.
    """
    size_words = pool.record_bytes // 2
    words = [int.from_bytes(pool.data[at : at + 2], pool.byte_order) for at in range(0, len(pool.data), 2)]
    links = {
        (field.offset_bytes or 0) // 2
        for field in describe(pool.record).fields
        if field.name in ("next", "slot")
    }
    stray = {at for at, word in enumerate(words) if word == END and at % size_words not in links}
    marked = {
        stride: [at // stride for at in sorted(stray) if at % stride == 0 and _was_filled(pool, at // stride)]
        for stride in range(1, 2 * size_words + 1)
        if stride != size_words
    }
    stride = max(marked, key=lambda stride: (len(marked[stride]), stride == size_words // 2, stride))
    if len(marked[stride]) > 1 and 2 * len(marked[stride]) > len(stray):
        first = marked[stride][0]
        halved = ", as if a size in words had been halved again" * (stride == size_words // 2)
        text = (
            f"records {abridged(map(str, marked[stride]), 8)} were allocated {stride} words apart, but a "
            f"record has {size_words} ({pool.record_bytes} bytes){halved}; so allocating record {first} "
            f"wrote 0xFFFE into record {first * stride // size_words}. Step through the pool, and clear "
            f"a record, by {size_words} words"
        )
        yield Fault("wrong-stride", f"[{first}]", text)


def _was_filled(pool: Pool[Any], index: int) -> bool:
    return index < len(pool) and pool[index].next != NONE


def _link_faults(pool: Pool[Any], type: ThingType) -> Iterator[Fault]:
    """Only links to the pool's own kind can be followed."""
    following: dict[int, int] = {}
    for index, record in enumerate(pool):
        where = f"[{index}].next"
        if record.next == 0 and type is not ThingType.DOOR:
            yield Fault(
                "shared",
                where,
                "it is 0, which names door:0; a neighbouring record was probably cleared too far",
            )
        elif record.next < END and record.next >> 10 & 15 == type:
            target = record.next & 0x3FF
            if target >= len(pool):
                yield Fault(
                    "dangling-ref", where, f"it names {Thing(record.next)}, beyond the end of the pool"
                )
            elif pool[target].next == NONE:
                yield Fault("free-in-list", where, f"it names {Thing(record.next)}, which is free")
            elif target in following.values():
                yield Fault("shared", where, f"it names {Thing(record.next)}, as another record does")
            following[index] = target
    while following:
        walked, index = [], next(iter(following))
        while index in following:
            walked.append(index)
            index = following.pop(index)
        if index in walked:
            ring = " > ".join(map(str, [*walked[walked.index(index) :], index]))
            yield Fault(
                "cycle", f"[{walked[-1]}].next", f"the list never ends, which freezes the game: {ring}"
            )
