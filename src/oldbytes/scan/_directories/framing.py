"""Around a table's columns: where its entries start and end, their names, and the numbers about it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .._findings import Octets
from .directory import Cell, Directory, Meaning, Stated, Table, column
from .seeds import HEADER_BYTES, LONGEST_ENTRY_BYTES
from .tables import FEWEST_ENTRIES

_SAMPLED_ENTRIES = 256
_MOST_FURTHER_ENTRIES = 1024
_FOOTER_BYTES = 32


def frame_table(data: bytes, table: Table) -> tuple[float, Directory] | None:
    """The framing that most facts agree with, and how many do."""
    best: tuple[float, Directory] | None = None
    numbers = _outer_numbers(data, table)
    for grown in _other_lengths(data, table, numbers):
        for start in _likely_starts(data, grown, numbers):
            directory = _framed(data, grown, start, numbers)
            score = _support(directory) - (grown.count != table.count) / 4
            if best is None or score > best[0]:
                best = score, directory
    return best


def frame_chain(data: bytes, table: Table, start: int) -> tuple[float, Directory]:
    rows = np.array(
        [list(data[at - table.stride : at]) for at in table.starts[:_SAMPLED_ENTRIES].tolist()], np.uint8
    )
    names, samples = _names(rows, table, start)
    directory = Directory(table, start, names, (), False, True, samples, len(data))
    stated = [
        each
        for each in _stated(directory, _outer_numbers(data, table))
        if each.meaning in ("count", "file_size")
    ]
    return 2 * len(stated) + 3 * bool(names) + 1 + (start <= 16), replace(directory, stated=stated)


def _outer_numbers(data: bytes, table: Table) -> dict[int, list[Cell]]:
    """The numbers of the header, of the footer and just before the table, with the cells that hold each."""
    before = min(cell.offset for cell in table.cells) - table.stride - 8
    zones = (
        (0, HEADER_BYTES),
        (max(before, 0), table.stride + 8),
        (max(len(data) - _FOOTER_BYTES, 0), _FOOTER_BYTES),
    )
    found: dict[int, list[Cell]] = {}
    for size in (4, 2):
        for start, length in zones:
            for index, number in enumerate(column(data, Cell(start, size), table.order, 1, length).tolist()):
                found.setdefault(number, []).append(Cell(start + index, size))
    return found


def _other_lengths(data: bytes, table: Table, numbers: dict[int, list[Cell]]) -> Iterator[Table]:
    """The table, and others with entries more or fewer at its ends that a number in the header speaks for.

    A marker of no bytes shows nothing of itself, and a number next to the table may look like one more
    offset.
    """
    yield table
    if table.sizes is None:
        yield from (
            _cut(table, *ends)
            for ends in ((1, 0), (0, 1), (1, 1))
            if table.count - sum(ends) >= FEWEST_ENTRIES
        )
    elif table.offsets:
        first, last = (_further_entries(data, table, direction) for direction in (-1, 1))
        latest = min(cell.offset for cell in table.cells)
        pointed = {(latest - number) // table.stride for number in numbers}
        for before in sorted(count for count in {-1, 0, 1, *pointed} if -1 <= count <= first)[:6]:
            counted = {number - table.count - before for number in numbers}
            for after in sorted(count for count in {0, last, *counted} if -1 <= count <= last)[:6]:
                if (before or after) and table.count + before + after >= FEWEST_ENTRIES:
                    yield _grown(data, table, before, after)


def _cut(table: Table, first: int, last: int) -> Table:
    assert table.offsets
    kept, cell = (
        slice(first, table.count - last),
        Cell(table.offsets.offset + first * table.stride, table.offsets.size),
    )
    return table._replace(
        count=table.count - first - last, offsets=cell, starts=table.starts[kept], ends=table.ends[kept]
    )


def _grown(data: bytes, table: Table, before: int, after: int) -> Table:
    offsets, sizes = (Cell(cell.offset - before * table.stride, cell.size) for cell in table.cells)
    places, lengths = (
        column(data, cell, table.order, table.stride, table.count + before + after)
        for cell in (offsets, sizes)
    )
    count = min(len(places), len(lengths))
    starts = table.base + table.unit * places[:count]
    return table._replace(
        count=count, offsets=offsets, sizes=sizes, starts=starts, ends=starts + lengths[:count]
    )


def _further_entries(data: bytes, table: Table, direction: int) -> int:
    """How many more entries on that side would name bytes in the file, or none."""
    room = (
        min(_MOST_FURTHER_ENTRIES, min(cell.offset for cell in table.cells) // table.stride)
        if direction < 0
        else _MOST_FURTHER_ENTRIES
    )
    grown = _grown(data, table, room * (direction < 0), room * (direction > 0))
    is_sound = (grown.ends == grown.starts) | ((grown.starts >= 0) & (grown.ends <= len(data)))
    further = is_sound[:room][::-1] if direction < 0 else is_sound[table.count :]
    return int(np.argmin(np.append(further, False)))


def _likely_starts(data: bytes, table: Table, numbers: dict[int, list[Cell]]) -> Iterator[int]:
    """Of the places where the first entry could start, those that something speaks for."""
    latest, length = min(cell.offset for cell in table.cells), table.stride * table.count
    earliest = max(max(cell.end for cell in table.cells) - table.stride, 0)
    real = table.ends > table.starts
    if not real.any():
        return
    first, last = int(table.starts[real].min()), int(table.ends[real].max())
    counts = (cell.end for count in (table.count, table.count - 1) for cell in numbers.get(count, ()))
    likely = {
        latest,
        earliest,
        first - length,
        len(data) - length,
        last,
        *numbers,
        *counts,
        *_name_starts(data, table, earliest, latest),
    }
    for start in sorted(likely):
        is_clear = start + length <= (first if first > latest and table.base <= 0 else len(data))
        if earliest <= start <= latest and is_clear and (table.offsets or start + length == first):
            yield start


def _name_starts(data: bytes, table: Table, earliest: int, latest: int) -> list[int]:
    """Where, before the columns, text begins in every entry."""
    rows = _rows(data, table, earliest)[:, : latest - earliest]
    is_text = (
        np.append(False, _is_printable(rows).mean(axis=0) >= 0.9) if len(rows) else np.zeros(1, np.bool_)
    )
    return [earliest + int(index) for index in np.flatnonzero(is_text[1:] & ~is_text[:-1])]


def _rows(data: bytes, table: Table, start: int) -> Octets:
    count = min(table.count, _SAMPLED_ENTRIES, (len(data) - start) // table.stride)
    return np.frombuffer(data, np.uint8, count * table.stride, start).reshape(count, table.stride)


def _framed(data: bytes, table: Table, start: int, numbers: dict[int, list[Cell]]) -> Directory:
    if table.sizes is None:
        table = _with_known_ends(table, start, len(data))
    closes = table.sizes is None and bool(table.starts[-1] == table.ends[-1])
    names, samples = _names(_rows(data, table, start)[: table.count - closes], table, start)
    directory = Directory(table, start, names, (), closes, False, samples, len(data))
    return replace(directory, stated=list(_stated(directory, numbers)))


def _with_known_ends(table: Table, start: int, file_bytes: int) -> Table:
    """Without sizes, what the offsets count from and the last member's end depend on the table's edges."""
    starts, base = table.starts, table.base
    if base > 0:
        starts, base = starts - base + start + table.stride * table.count, start + table.stride * table.count
    stop = start if starts[0] < start else file_bytes
    return table._replace(starts=starts, ends=np.append(starts[1:], max(stop, int(starts[-1]))), base=base)


def _stated(directory: Directory, numbers: dict[int, list[Cell]]) -> Iterator[Stated]:
    table = directory.table
    real = table.ends > table.starts
    first, last = int(table.starts[real].min()), int(table.ends[real].max())
    length, is_apart = directory.end - directory.start, directory.start > first
    wanted: list[tuple[Meaning, int, int]] = [
        ("directory_offset", directory.start if is_apart or directory.start > 8 else 0, 0),
        ("count", table.count, -directory.has_closing_entry),
        ("count", table.count, 0),
        ("directory_size", length, 0),
        ("file_size", directory.file_bytes, 0),
        ("data_offset", 0 if is_apart else first, 0),
    ]
    taken = [Cell(directory.start, length), Cell(first, last - first)]
    seen = set()
    for meaning, value, excess in wanted:
        free = [cell for cell in numbers.get(value + excess, ()) if not any(map(cell.overlaps, taken))]
        # Only a count is often as small as two bytes; and among equals a field is likelier to be aligned.
        free = [
            cell
            for cell in free
            if cell.size == 4 or meaning == "count" or all(each.size == 2 for each in table.cells)
        ]
        if value and free and meaning not in seen:
            cell = min(
                free,
                key=lambda cell: (cell.end != directory.start and cell.offset % cell.size > 0, -cell.size),
            )
            seen.add(meaning)
            taken.append(cell)
            yield Stated(cell, meaning, excess)


def _support(directory: Directory) -> float:
    table = directory.table
    real = table.ends > table.starts
    touches = directory.end in (int(table.starts[real].min()), directory.file_bytes) and table.base <= 0
    touches = touches and table.offsets is not None  # Sizes alone were placed so that they do.
    follows = table.sizes is not None and directory.start == int(table.ends[real].max())
    after_count = any(each.cell.end == directory.start for each in directory.stated)
    opens_with_name = directory.names is not None and directory.names.offset == directory.start
    is_exact = table.base > 0 and table.sizes is not None and table.base == directory.end
    closes = directory.has_closing_entry
    stated = sum(2 if each.meaning != "data_offset" else 0 for each in directory.stated)
    names = (
        0
        if directory.names is None
        else 3
        if len(directory.samples) == directory.member_count or all(directory.samples)
        else 1
    )
    return stated + 2 * (touches + is_exact) + names + closes + follows + (after_count + opens_with_name) / 2


def _is_printable(rows: Octets) -> NDArray[np.bool_]:
    return (rows >= 32) & (rows < 127)


def _names(rows: Octets, table: Table, start: int) -> tuple[Cell | None, list[str]]:
    """The longest field that starts with text in nearly every entry, and in which the entries differ."""
    is_free = np.ones(table.stride + 1, np.bool_)
    for cell in (*table.cells, Cell(start + table.stride, 1)):
        is_free[cell.offset - start : cell.end - start] = False
    begins = np.append((_is_printable(rows) & (rows > 32)).mean(axis=0) >= 0.9, False) & is_free
    best: tuple[int, Cell | None, list[str]] = 0, None, []
    for first in np.flatnonzero(begins & ~np.append(False, begins[:-1])).tolist():
        field = rows[:, first : first + int(np.argmin(is_free[first:]))][:, :LONGEST_ENTRY_BYTES]
        width = _name_width(field)
        names = [bytes(row[:width]).partition(b"\0")[0].decode("cp437") for row in field]
        letters = sum(sum(map(str.isalnum, name)) for name in names)
        is_varied = 2 * len(set(names)) > len(names) or len(set(names)) > 8
        if (
            is_varied
            and letters >= 2.2 * len(names)
            and 3 * letters >= 2 * sum(len(name.strip()) for name in names)
            and letters > best[0]
        ):
            best = letters, Cell(start + first, width), names[:4]
    return best[1:]


def _name_width(field: Octets) -> int:
    """As far as every name has ended, and on over the padding. What follows a name's NUL may be junk."""
    is_text = _is_printable(field) | (field >= 0xA0)
    lengths = np.argmin(np.pad(is_text, ((0, 0), (0, 1))), axis=1)
    ends_well = np.pad(field, ((0, 0), (0, 1)))[np.arange(len(field)), lengths] == 0
    # A name that fills its field runs on into the next, which is seldom text too.
    width = int(lengths.max()) if ends_well.all() else int(lengths[~ends_well].min())
    is_blank = np.append(~field[:, width:].any(axis=0), False)
    has_junk = (field[:, :width] * (np.arange(width) > lengths[:, None])).any()
    return field.shape[1] if has_junk and field.shape[1] - width > 8 else width + int(np.argmin(is_blank))
