"""From a column of numbers to a table whose members fill the file. Numbers that are chance do not do that."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .directory import Cell, Numbers, Table, column
from .seeds import FLAG, Seed

FEWEST_ENTRIES = 3
_MOST_ENTRIES = 1 << 18
_LEAST_SHARE = 0.6
"""Of the bytes outside the table, members must cover so much."""
_MOST_PADDING_BYTES = 4096
_UNITS = (2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048)


def tables(data: bytes, seed: Seed) -> Iterator[Table]:
    first, numbers = _whole_column(data, seed)
    if len(numbers) < FEWEST_ENTRIES:
        return
    here = (seed.cell.offset - first.offset) // seed.stride
    base = -FLAG * seed.is_flagged
    alone = list(_offsets_alone(data, seed, first, numbers, here, base))
    # The seed may lie at the very edge of a table, where its sizes are hard to tell.
    inside = {(table.cells[0].offset - first.offset) // seed.stride + 1 for table in alone}
    for entry in {here, *inside}:
        yield from _with_sizes(data, seed, first, numbers, entry, base)
    yield from alone
    if not seed.is_flagged:
        yield from _sizes_alone(data, seed, first, numbers)


def _stretch(good: NDArray[np.bool_], here: int) -> slice:
    """The unbroken run of true values around ``here``."""
    bad = np.flatnonzero(~good)
    after = int(np.searchsorted(bad, here))
    return slice(int(bad[after - 1]) + 1 if after else 0, int(bad[after]) if after < len(bad) else len(good))


def _whole_column(data: bytes, seed: Seed) -> tuple[Cell, Numbers]:
    """The seed's column, in both directions, for as long as its numbers could lie inside the file."""
    reach = 64
    while True:
        before = min(reach, seed.cell.offset // seed.stride)
        first = Cell(seed.cell.offset - before * seed.stride, seed.cell.size)
        numbers = column(data, first, seed.order, seed.stride, before + reach) - FLAG * seed.is_flagged
        good = (numbers >= 0) & (numbers <= len(data))
        if seed.cell.size == 2:
            # Two bytes always fit, so such a column is followed only as far as its numbers could reach.
            good &= np.arange(len(numbers)) < before + 4096
        run = _stretch(good, before)
        is_cut = (run.start == 0 and before == reach) or run.stop == before + reach
        if not is_cut or reach >= (_MOST_ENTRIES if seed.cell.size == 4 else 4096):
            return Cell(first.offset + run.start * seed.stride, first.size), numbers[run]
        reach *= 8


def _moved(cell: Cell, entries: int, stride: int) -> Cell:
    return Cell(cell.offset + entries * stride, cell.size)


def _with_sizes(
    data: bytes, seed: Seed, first: Cell, offsets: Numbers, here: int, base: int
) -> Iterator[Table]:
    """A column of sizes, anywhere in the entry, such that one member ends about where another starts."""
    stride = seed.stride
    for sizes_cell, unit in _size_columns(data, seed, first, offsets, here):
        skipped = int(sizes_cell.offset < 0)
        sizes = column(data, _moved(sizes_cell, skipped, stride), seed.order, stride, len(offsets) - skipped)
        starts = offsets[skipped : skipped + len(sizes)] * unit
        places = min(first.offset, sizes_cell.offset) + stride * np.arange(skipped, skipped + len(sizes))
        for is_relative in (False, True):
            if not len(sizes):
                break
            run = _members_run(
                starts, sizes, places, min(max(here - skipped, 0), len(sizes) - 1), len(data), is_relative
            )
            if (
                shift := _origin(starts[run], sizes[run], places[run], stride, len(data), is_relative)
            ) is not None:
                cells = (_moved(cell, skipped + run.start, stride) for cell in (first, sizes_cell))
                begin = starts[run] + shift
                yield Table(
                    seed.order,
                    stride,
                    len(begin),
                    next(cells),
                    next(cells),
                    begin,
                    begin + sizes[run],
                    base + shift,
                    unit,
                )


def _size_columns(
    data: bytes, seed: Seed, first: Cell, offsets: Numbers, here: int
) -> Iterator[tuple[Cell, int]]:
    """Each column whose numbers, in a few entries near the seed, lead from one offset to the next; and the
    unit.
    """
    stride, low = seed.stride, max(here - 4, 0) if here + 16 > len(offsets) else here
    low = max(low - 8, 0) if here + 4 > len(offsets) else low
    reach = 2048 if first.size == 4 else 0  # A column of two bytes runs on into whatever follows it.
    sample, ordered = offsets[low : low + 16], np.unique(offsets[max(low - reach, 0) : low + 16 + reach])
    following = np.searchsorted(ordered, sample, "right")
    rows = np.flatnonzero(following < len(ordered))
    room = (ordered[following[rows]] - sample[rows])[:, None]
    for size in (4, 2) if len(rows) >= 2 else ():
        distances = np.r_[max(first.size - stride, -72) : 1 - size, first.size : min(stride - size, 72) + 1]
        places = first.offset + stride * (low + rows)[:, None] + distances
        lowest = max(int(places.min(initial=len(data))), 0)
        near = column(data, Cell(lowest, size), seed.order, 1, int(places.max(initial=0)) - lowest + 1)
        if not len(near):
            continue
        sizes = near[np.clip(places - lowest, 0, len(near) - 1)]
        scores = {
            unit: _fits(room * unit, sizes, unit)
            for unit in (1, *_UNITS)
            if unit * ordered[len(ordered) // 2] <= len(data)
        }
        for unit, score in sorted(scores.items(), key=lambda item: -item[1].max())[:2]:
            # The same column, read in the entry before or after, may fit as well.
            for index in np.argsort(-score, kind="stable")[:2].tolist():
                if score[index] >= max(2, 0.3 * len(rows)):
                    yield Cell(first.offset + int(distances[index]), size), unit


def _fits(room: Numbers, sizes: Numbers, unit: int) -> Numbers:
    """For each column, how many sizes fill their room, but for padding up to a round number or a small
    header.
    """
    slack = room - sizes
    allowed = np.maximum(np.minimum(room & -room, _MOST_PADDING_BYTES), np.minimum(sizes // 8, 64) + unit)
    return np.count_nonzero((sizes > 0) & (slack >= 0) & (slack < allowed), axis=0)  # type: ignore[no-any-return]


def _members_run(
    starts: Numbers, sizes: Numbers, places: Numbers, here: int, file_bytes: int, is_relative: bool
) -> slice:
    """The entries around ``here`` that can be real: in the file, and not inside the members they name."""
    ends = starts + sizes
    run = _stretch(ends <= file_bytes, here)
    if not run.start <= here < run.stop:
        return slice(0, 0)
    is_real, index = sizes > 0, np.arange(len(sizes))
    in_run = is_real & (index >= run.start) & (index < run.stop)
    if is_relative:
        # The members come after the table, so the table ends where they would no longer fit.
        fit = places + np.maximum.accumulate(np.where(in_run & (index >= here), ends, 0)) <= file_bytes
    else:
        ahead = np.where(in_run & (index >= here) & (starts > places[here]), starts, file_bytes)
        behind = np.where(in_run & (index <= here) & (ends <= places[here]), ends, 0)
        fit = (places < np.minimum.accumulate(ahead)) & (places >= np.maximum.accumulate(behind[::-1])[::-1])
        fit &= ~(is_real & (starts <= places[here]) & (ends > places[here]))
    run = _stretch(fit & (ends <= file_bytes), here)
    return _without_strays(starts, ends, run)


def _without_strays(starts: Numbers, ends: Numbers, run: slice) -> slice:
    """Without the entries at either end that are empty, or that cut into another member: those are not
    entries.
    """
    real = run.start + np.flatnonzero(ends[run] > starts[run])
    if len(real) < FEWEST_ENTRIES:
        return slice(0, 0)
    # An entry is vouched for if its member ends shortly before another starts, or starts shortly after one
    # ends.
    begin, end = np.sort(starts[real]), np.sort(ends[real])
    after = np.append(begin, 1 << 40)[np.searchsorted(begin, ends[real])] - ends[real]
    before = starts[real] - np.append(end, -1 << 40)[np.searchsorted(end, starts[real], "right") - 1]
    gap = np.minimum(after, before)
    is_inside = np.searchsorted(begin, starts[real], "left") > np.searchsorted(end, starts[real], "right")
    sound = real[
        (gap <= max(int(np.percentile(gap, 75, method="lower")) * 4, 3))
        & (gap < _MOST_PADDING_BYTES)
        & ~is_inside
    ]
    return slice(int(sound[0]), int(sound[-1]) + 1) if len(sound) else slice(0, 0)


def _origin(
    starts: Numbers, sizes: Numbers, places: Numbers, stride: int, file_bytes: int, is_relative: bool
) -> int | None:
    """What the offsets count from, if the members fill the file."""
    spans = np.unique((starts << 32 | sizes)[sizes > 0])
    if len(spans) < FEWEST_ENTRIES:
        return None
    begin, length = spans >> 32, spans & 0xFFFFFFFF
    end, table_start, table_end = begin + length, int(places[0]), int(places[-1]) + stride
    overlaps = np.count_nonzero(np.maximum.accumulate(end)[:-1] > begin[1:])
    rest = file_bytes - (table_end - table_start)
    if overlaps > len(spans) // 20 or not _LEAST_SHARE * rest <= end.max() - begin[0] <= file_bytes:
        return None
    # Between two members lies nothing, or padding up to a round offset, or a small header.
    gaps, step = begin[1:] - end[:-1], int(np.gcd.reduce(begin[1:] if len(begin) < 5 else np.diff(begin[1:])))
    is_tight = (gaps >= 0) & (
        gaps < np.maximum(min(step & -step, _MOST_PADDING_BYTES), np.minimum(length[:-1] // 16, 256))
    )
    if (
        np.count_nonzero(is_tight | ((gaps == np.median(gaps)) & (gaps <= 256))) < 0.8 * len(gaps)
        or 8 * length.sum() < rest
    ):
        return None
    if not is_relative:
        is_clear = (end <= table_start) | (begin >= table_end - stride + 2)
        return 0 if is_clear.all() else None
    shift = file_bytes - int(end.max())
    return shift if begin[0] == 0 and table_end - stride < shift < table_end + _MOST_PADDING_BYTES else None


def _offsets_alone(
    data: bytes, seed: Seed, first: Cell, numbers: Numbers, here: int, base: int
) -> Iterator[Table]:
    """Offsets that rise from just after the table to the end of the file, or from its start to the table."""
    stride, size = seed.stride, len(data)
    rises = np.diff(numbers) >= 0
    if not len(rises):
        return
    run = _stretch(rises, min(here, len(rises) - 1) - (here > 0 and not rises[min(here, len(rises) - 1)]))
    # Numbers of the header may happen to lead in.
    for start in range(run.start, min(run.start + 1 + 32 // stride + 2, run.stop - 1)):
        offsets, place = numbers[start : run.stop + 1], first.offset + start * stride
        if place < offsets[0]:  # The table is at the front.
            count, shift, stop = (
                min(len(offsets), (int(offsets[0]) - place - first.size) // stride + 1),
                0,
                size,
            )
            gap = data[place + count * stride : offsets[0]][: _MOST_PADDING_BYTES + 1]
            fits = len(gap) <= 4 or (len(gap) <= _MOST_PADDING_BYTES and len(set(gap)) == 1)
        elif offsets[0] < place and offsets[-3] <= place:  # It follows the members.
            count, shift, stop = int(np.count_nonzero(offsets <= place)), 0, place
            fits = offsets[0] <= 256 and offsets[1] > 0
        else:  # It is at the front, and counts from its own end.
            count = int(np.count_nonzero(offsets + place + stride * np.arange(len(offsets)) < size))
            shift, stop, fits = place + count * stride, size, offsets[0] == 0 < offsets[1] and place < 4096
        starts = offsets[:count] + shift
        if fits and count >= FEWEST_ENTRIES and _rises_like_offsets(starts, stop, first.size, stride, size):
            ends = np.append(starts[1:], max(stop, int(starts[-1])))
            yield Table(
                seed.order, stride, count, _moved(first, start, stride), None, starts, ends, base + shift
            )
            return


def _rises_like_offsets(starts: Numbers, stop: int, number_bytes: int, stride: int, file_bytes: int) -> bool:
    """Ramps and counters rise too, but in small steps, and do not reach across the file."""
    steps = np.diff(starts)
    count = int(np.count_nonzero(steps))
    chance_bits = math.lgamma(count + 2) / math.log(2) + count * max(
        8 * number_bytes - math.log2(file_bytes), 0
    )
    reaches = starts[-1] - starts[0] >= (stop - starts[0]) * min(0.5, count / 24)
    is_spread = count >= 2 and np.median(steps[steps > 0]) >= max(stride / 2, 4) and 2 * count >= len(steps)
    return bool(reaches and is_spread and chance_bits >= 24 and steps.max() < 0.98 * (starts[-1] - starts[0]))


def _sizes_alone(data: bytes, seed: Seed, first: Cell, numbers: Numbers) -> Iterator[Table]:
    """Sizes that, with the table itself, add up to the file."""
    stride = seed.stride
    for start in range(min(3 + 32 // stride, len(numbers) - 2)) if first.offset < 512 else ():
        sizes, place = numbers[start : start + _MOST_ENTRIES], first.offset + start * stride
        # How far each count would leave the table's end beyond its last size.
        excess = len(data) - np.cumsum(sizes) - (place + first.size + stride * np.arange(len(sizes)))
        for last in np.flatnonzero((excess >= 0) & (excess <= min(stride - first.size, place + stride)))[
            :1
        ].tolist():
            chosen = sizes[: last + 1]
            if (
                last + 1 >= FEWEST_ENTRIES
                and 2 * np.count_nonzero(chosen) > last
                and chosen[0]
                and np.median(chosen) >= 4
            ):
                ends = len(data) - chosen.sum() + np.cumsum(chosen)
                yield Table(
                    seed.order, stride, last + 1, None, _moved(first, start, stride), ends - chosen, ends
                )
