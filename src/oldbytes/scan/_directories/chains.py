"""Archives without a table, in which a small header with a size stands before each member."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .directory import ByteOrder, Cell, Table, column
from .tables import FEWEST_ENTRIES

_FIRST_BYTES = 160
_LONGEST_HEADER_BYTES = 128
_STEPS = 6


def chains(data: bytes) -> Iterator[tuple[Table, int]]:
    """Each chain that ends exactly where the file does, and the offset of its first header."""
    order: ByteOrder
    for order in ("little", "big") if len(data) >= 16 else ():
        words: NDArray[np.uint32] = np.ndarray(
            len(data) - 3, "<u4" if order == "little" else ">u4", data, 0, (1,)
        )
        sizes = column(data, Cell(0, 4), order, 1, _FIRST_BYTES)
        places = np.flatnonzero((sizes > 0) & (sizes < len(data)))
        first, stride = (
            each.ravel() for each in np.meshgrid(places, np.arange(4, _LONGEST_HEADER_BYTES + 1))
        )
        at, steps = first.copy(), np.zeros_like(first)
        for _ in range(_STEPS):
            size = words[np.minimum(at, len(words) - 1)].astype(np.int64)
            goes_on = (at < len(words)) & (size > 0)
            at, steps = at + (size + stride) * goes_on, steps + goes_on
        likely = np.flatnonzero(
            (at <= len(data) + first) & ((steps == _STEPS) | ((at >= len(data)) & (steps >= FEWEST_ENTRIES)))
        )
        for index in likely[:32].tolist():
            if found := _follow(data, order, int(first[index]), int(stride[index])):
                yield found


def _follow(data: bytes, order: ByteOrder, first: int, stride: int) -> tuple[Table, int] | None:
    places: list[int] = []
    at, empty = first, 0
    while at + 4 <= len(data) and empty <= 2 + len(places) // 4:
        size = int.from_bytes(data[at : at + 4], order)
        places.append(at)
        at, empty = at + stride + size, empty + (size == 0)
    # The next size would lie as far beyond the end as a size lies inside its header.
    inside = at - len(data)
    if (
        not 0 <= inside <= min(first, stride - 4)
        or len(places) < FEWEST_ENTRIES
        or 8 * stride * len(places) > 4 * len(data)
    ):
        return None
    headers = np.array([*places, at]) - inside
    return Table(
        order, stride, len(places), None, Cell(first, 4), headers[:-1] + stride, headers[1:]
    ), first - inside
