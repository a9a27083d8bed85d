"""Records of one size: stretches in which a byte tends to equal the one a fixed distance before it."""

from collections.abc import Iterator

import numpy as np

from ._findings import Finding, Octets

_WINDOW_BYTES = 2048
_LONGEST_BYTES = 320
_FEWEST_RECORDS = 6
_MOST_WINDOWS = 96
_LEAST_LEAD = 0.15
"""By how much the share of equal bytes at the record's size must pass that at the sizes next to it."""


def fixed_records(data: bytes, start: int, stop: int, *, file_bytes: int) -> Iterator[Finding]:
    """Only some windows are tried, so in a large file a short table can be missed."""
    octets = np.frombuffer(data, np.uint8, stop - start, start)
    width = min(_WINDOW_BYTES, len(octets))
    reached = 0
    for first in (
        range(0, len(octets) - width + 1, max(width, file_bytes // _MOST_WINDOWS)) if width >= 64 else ()
    ):
        if first >= reached and (size := _period(octets[first : first + width])):
            begin, end = _extent(octets, first + width // 2, size, reached)
            if (count := (end - begin) // size) >= _FEWEST_RECORDS:
                reached = begin + count * size
                same = _share(octets[begin:reached], size)
                evidence = f"{same:.0%} of its bytes equal the byte {size} before them"
                what = f"about {count:,} records, or rows of a picture, of {size} bytes"
                yield Finding("records", start + begin, count * size, what, evidence, {"record_size": size})


def _share(octets: Octets, distance: int) -> float:
    return np.count_nonzero(octets[distance:] == octets[:-distance]) / max(len(octets) - distance, 1)


def _period(window: Octets) -> int:
    longest = min(_LONGEST_BYTES, len(window) // _FEWEST_RECORDS)
    shifted = np.lib.stride_tricks.sliding_window_view(window, len(window) - longest - 1)
    equal = np.packbits(shifted == shifted[0], axis=1)
    shares = _BIT_COUNTS[equal].sum(axis=1) / shifted.shape[1]
    leads = shares[3:-1] - np.maximum(np.maximum(shares[2:-2], shares[4:]), np.median(shares))
    if not len(leads) or leads.max() < _LEAST_LEAD:
        return 0
    # Every multiple of the size stands out too, and less so the size of a field that repeats inside it.
    near_best = (leads >= _LEAST_LEAD) & (shares[3:-1] >= shares[3:-1][leads.argmax()] - 0.04)
    size = int(near_best.argmax()) + 3
    return 0 if size % 2 == 0 and shares[2] >= shares[size] - 0.04 else size


_BIT_COUNTS = np.array([number.bit_count() for number in range(256)], np.uint8)


def _extent(octets: Octets, middle: int, size: int, floor: int) -> tuple[int, int]:
    """How far from ``middle`` the size goes on standing out, in both directions."""
    step = size * max(4, 128 // size)

    def stands_out(first: int, last: int) -> bool:
        piece = octets[max(first - size, floor) : last]
        return len(piece) > 2 * size and _share(piece, size) - _share(piece, size + 1) >= _LEAST_LEAD / 4

    begin = end = max(middle, floor)
    while begin > floor and stands_out(begin - step, begin):
        begin = max(begin - step, floor)
    stride = step
    while end < len(octets) and stride >= step:
        if stands_out(end + stride - step, end + stride) and stands_out(
            end + stride // 2 - step // 2, end + stride // 2 + step // 2
        ):
            end, stride = min(end + stride, len(octets)), min(2 * stride, 64 * step)
        else:
            stride //= 2
    return begin, end
