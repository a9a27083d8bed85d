"""Replacing elements by bytes of another length, and moving everything that points past them."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from oldbytes.core import InvalidValueError

from .._bytecode import Code
from .scenario import Scenario, entry_table, find_entrypoints

MOST_MARKERS = 0x10000


class Replacement(NamedTuple):
    """Elements ``start`` up to ``stop`` give way to ``data``, which is whole elements. Either may be empty.

    A jump to ``start`` lands on ``data``. Jumps in ``data`` hold offsets in the old code, so elements can be
    copied as they are; with ``local`` they hold offsets in ``data`` instead.
    """

    start: int
    stop: int
    data: bytes
    local: bool = False


class _Span(NamedTuple):
    old_start: int
    old_stop: int
    new_start: int
    new_stop: int
    local: bool


def relocate(
    scenario: Scenario, replacements: Iterable[Replacement], *, new_kidoku: Sequence[int] = ()
) -> Scenario:
    """Apply the replacements, and rewrite the jumps, the markers, the kidoku table and the entrypoints.

    A marker in new data holds an index into the old kidoku table followed by ``new_kidoku``.
    """
    old = scenario.code
    ordered = sorted(replacements, key=lambda change: change[:2])
    data, spans = _splice(old, ordered)
    if all(not change.local and change.data == old.raw(change.start, change.stop) for change in ordered):
        return scenario
    new = Code(data, bang_markers=old.bang_markers)
    for span in spans:
        if not (new.is_boundary(span.new_start) and new.is_boundary(span.new_stop)):
            raise InvalidValueError(
                "the new code here would run together with the element beside it", offset=span.old_start
            )
    patched = bytearray(data)
    _move_jumps(new, spans, patched)
    kidoku, indices = scenario.kidoku, new.marker_indices()
    if new_kidoku or indices != old.marker_indices():
        kidoku = _renumber_markers(new, (*kidoku, *new_kidoku), patched)
        indices = list(range(len(kidoku)))
    entrypoints = find_entrypoints(zip(new.markers, indices, strict=True), kidoku)
    table = entry_table(entrypoints, repeat_first=scenario.repeats_first_entry)
    return replace(scenario, data=bytes(patched), kidoku=kidoku, entry_offsets=table)


def _splice(code: Code, replacements: Sequence[Replacement]) -> tuple[bytes, list[_Span]]:
    limits = [0, *(index for replacement in replacements for index in replacement[:2]), len(code)]
    if any(earlier > later for earlier, later in pairwise(limits)):
        raise InvalidValueError("the replacements overlap, or lie outside the code")
    pieces: list[bytes] = []
    spans = []
    done = growth = 0
    for start, stop, data, local in replacements:
        old_start, old_stop = code.offsets[start], code.offsets[stop]
        pieces += (code.data[done:old_start], data)
        spans.append(_Span(old_start, old_stop, old_start + growth, old_start + growth + len(data), local))
        growth += len(data) - (old_stop - old_start)
        done = old_stop
    return b"".join([*pieces, code.data[done:]]), spans


def _move_jumps(code: Code, spans: Sequence[_Span], patched: bytearray) -> None:
    old_starts = [span.old_start for span in spans]
    new_starts = [span.new_start for span in spans]
    for operand, target in zip(code.jump_operands, code.targets(), strict=True):
        holder = spans[max(0, bisect_right(new_starts, operand) - 1)]
        following = bisect_left(old_starts, target)
        if holder.local and holder.new_start <= operand < holder.new_stop:
            moved = holder.new_start + target
        elif following < len(spans) and old_starts[following] == target:
            moved = new_starts[following]
        elif following == 0:
            moved = target
        elif target < (before := spans[following - 1]).old_stop:
            raise InvalidValueError(
                "a jump lands here, inside the code that is to be replaced", offset=target
            )
        else:
            moved = target + before.new_stop - before.old_stop
        struct.pack_into("<I", patched, operand, moved & 0xFFFFFFFF)


def _renumber_markers(code: Code, values: Sequence[int], patched: bytearray) -> tuple[int, ...]:
    indices = code.marker_indices()
    if len(indices) > MOST_MARKERS:
        raise InvalidValueError(f"a scenario has room for {MOST_MARKERS:,} markers, not {len(indices):,}")
    for number, (offset, index) in enumerate(zip(code.markers, indices, strict=True)):
        if index >= len(values):
            raise InvalidValueError(
                f"marker {index} is not in the kidoku table of {len(values)}", offset=offset
            )
        struct.pack_into("<H", patched, offset + 1, number)
    return tuple(values[index] for index in indices)
