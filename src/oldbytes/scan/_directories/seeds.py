"""Columns of numbers that could be offsets or sizes, in the places where directories lie.

Those are the front of the file, its end, and wherever a number in the header or the footer points.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .directory import ByteOrder, Cell, Numbers, column

LONGEST_ENTRY_BYTES = 300
HEADER_BYTES = 64
FLAG = 1 << 31
"""Some formats set the top bit of every offset."""
_WINDOW_BYTES = 384
_STEPS = 16
_MOST_SEEDS = 8
_MOST_ANCHORS = 4


class Seed(NamedTuple):
    cell: Cell
    order: ByteOrder
    stride: int
    is_flagged: bool = False


def pointed_places(data: bytes, order: ByteOrder) -> list[int]:
    """Where the numbers at the two ends of the file lead, the farthest first."""
    ends = (column(data, Cell(start, 4), order, 1, HEADER_BYTES - 3) for start in (0, max(len(data) - 32, 0)))
    places = {place for numbers in ends for place in numbers.tolist() if HEADER_BYTES < place < len(data) - 8}
    return sorted(places, reverse=True)[:_MOST_ANCHORS]


def seeds(data: bytes) -> Iterator[Iterator[Seed]]:
    """In groups, the likelier first."""
    order: ByteOrder
    for size in (4, 2):
        for order in ("little", "big"):
            pointed = pointed_places(data, order) if size == 4 else []
            for anchor, direction in ((0, 1), (len(data), -1), *((place, 1) for place in pointed)):
                yield _seeds_from(data, order, size, anchor, direction, is_pointed=0 < anchor < len(data))


def _seeds_from(
    data: bytes, order: ByteOrder, size: int, anchor: int, direction: int, *, is_pointed: bool
) -> Iterator[Seed]:
    """Try every place near ``anchor`` with every stride, and keep the columns that look best for longest."""
    reach = _WINDOW_BYTES + _STEPS * LONGEST_ENTRY_BYTES
    first = max(anchor - reach, 0) if direction < 0 else anchor
    raw = column(data, Cell(first, size), order, 1, reach)
    for is_flagged in (False, True) if size == 4 and anchor == 0 else (False,):
        numbers = (raw - FLAG * is_flagged)[::direction]
        numbers = np.append(
            np.where((numbers >= 0) & (numbers <= len(data)), numbers, -1), np.full(reach, -1)
        )
        for place, stride in _best_columns(numbers, size, direction, is_pointed, len(data) * (anchor == 0)):
            offset = first + (place if direction > 0 else len(raw) - 1 - place)
            yield Seed(Cell(offset, size), order, stride, is_flagged)


def _best_columns(
    numbers: Numbers, size: int, direction: int, is_pointed: bool, file_bytes: int
) -> list[tuple[int, int]]:
    """``numbers`` is -1 where one cannot be inside the file. Gives places and strides.

    ``file_bytes`` is given for the front of the file, where a short table must account for it exactly.
    """
    # Nearly any two bytes fit in a file, so for those the search keeps closer to the anchor.
    places = np.flatnonzero(numbers[: _WINDOW_BYTES if size == 4 else 32] > 0)
    strides = np.arange(size, LONGEST_ENTRY_BYTES if size == 4 else 40)
    # The number must be in one of the first two entries, after a header; where a pointer leads there is none.
    rows, columns = np.nonzero(places[:, None] < 2 * strides + (8 if is_pointed else HEADER_BYTES * 2))
    place, stride = places[rows], strides[columns]
    first, second = numbers[place], numbers[place + stride]
    has_third = (numbers[place + 2 * stride] > 0) | ((place >= stride) & (numbers[place - stride] == 0))
    alive = np.flatnonzero((second >= 0) & (second != first) & has_third)
    place, stride = place[alive], stride[alive]
    values = numbers[place + stride * np.arange(_STEPS)[:, None]]
    inside = np.logical_and.accumulate(values >= 0)[1:]
    steps = np.diff(values, axis=0) * direction
    rising = np.logical_and.accumulate(inside & (steps >= 0)) & (steps > 0)
    # A number that is read a byte too early or too late has a low byte that never changes.
    changing = inside & (values[1:] & 0xFF != values[:-1] & 0xFF) & (values[1:] > 0)
    found: dict[tuple[int, int], tuple[int, int]] = {}
    scores = [rising.sum(axis=0) + (rising & changing).any(axis=0), changing.sum(axis=0)]
    if file_bytes:
        ends = (place + stride * np.arange(1, _STEPS + 1)[:, None])[2:]
        # The first member starts where the table ends; or the sizes and the table make up the file.
        overshoots = (ends - values[0], ends + np.cumsum(values, axis=0)[2:] - file_bytes)
        is_exact = sum(
            holds[1:] & (over >= 0) & (over <= stride - size)
            for holds, over in zip((rising, inside), overshoots, strict=True)
        )
        is_first = place < stride + HEADER_BYTES // 2
        scores.append(_STEPS * (is_first & (np.any(is_exact, axis=0) | (changing.sum(axis=0) >= _STEPS - 2))))
    for score in scores:
        # A multiple of the true stride scores as well, so the shortest goes first.
        ranked = np.lexsort((place, stride, -np.minimum(score, _STEPS // 2)))[: 20 * _MOST_SEEDS]
        most = len(found) + _MOST_SEEDS * size // 4
        for at, step, is_scored in np.stack([place, stride, score], axis=1)[ranked].tolist():
            if len(found) < most and is_scored:
                found.setdefault((at % step, step), (at, step))
    return list(found.values())
