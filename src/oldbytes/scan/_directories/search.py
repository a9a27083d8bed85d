"""Choosing among the tables that fit."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

import numpy as np

from .chains import chains
from .directory import Directory, Table
from .framing import frame_chain, frame_table
from .seeds import seeds
from .tables import FEWEST_ENTRIES, tables

_MOST_FRAMED = 4
_NEAR_FRONT_BYTES, _NEAR_END_BYTES = 128, 32


def find_directory(data: bytes) -> Directory | None:
    """The likeliest directory, if the evidence for any is beyond chance."""
    best: tuple[float, Directory | None] = 0, None
    for framed in _candidates(data):
        for support, directory in framed:
            if support >= _needed(directory) and _is_well_placed(directory):
                best = max(
                    best, (_weight(directory.table) * (2 + support) ** 2, directory), key=itemgetter(0)
                )
                if support >= 7 and directory.member_count >= 16 and directory.table.offsets:
                    return best[1]
    return best[1]


def _candidates(data: bytes) -> Iterator[Iterable[tuple[float, Directory]]]:
    for group in seeds(data):
        found = {
            (table.stride, table.count, table.offsets, table.sizes): table
            for seed in group
            for table in tables(data, seed)
        }
        ranked = sorted(found.values(), key=_weight, reverse=True)
        with_offsets = [table for table in ranked if table.offsets][:_MOST_FRAMED]
        likeliest = (
            with_offsets
            + sorted((table for table in ranked if not table.offsets), key=lambda table: table.cells)[
                :_MOST_FRAMED
            ]
        )
        yield filter(None, (frame_table(data, table) for table in likeliest))
    yield (frame_chain(data, table, start) for table, start in chains(data))


def _is_well_placed(directory: Directory) -> bool:
    """A reader must be able to find it."""
    is_pointed_to = any(each.meaning == "directory_offset" for each in directory.stated)
    is_last = directory.file_bytes - directory.end <= _NEAR_END_BYTES
    return is_pointed_to or is_last or directory.start <= _NEAR_FRONT_BYTES


def _weight(table: Table) -> float:
    """More members, more columns and wider numbers are less likely to fit by chance."""
    members = len(np.unique(table.starts[table.ends > table.starts]))
    # Sizes alone agree with the file in one sum only, however many they are.
    return (members if table.offsets else min(members, 6)) * sum(cell.size for cell in table.cells) ** 2


def _needed(directory: Directory) -> int:
    """How much else must speak for a table. Long ones of wide numbers speak for themselves."""
    table = directory.table
    members = int(np.count_nonzero(table.ends > table.starts))
    is_wide = all(cell.size == 4 for cell in table.cells)
    is_counted = any(each.meaning == "count" for each in directory.stated)
    is_odd = members < FEWEST_ENTRIES or (table.stride > 64 and members < 16 and not directory.names)
    is_slight = (
        members < 6 and not directory.is_chain and not (is_counted and (directory.names or members == 5))
    )
    is_ramp = table.offsets is None and members >= 8 and bool((np.diff(table.ends - table.starts) > 0).all())
    if is_odd or is_ramp or (len(table.cells) == 1 and is_slight):
        return 99
    # Evenly spaced members may be no more than a counter.
    if len(np.unique(np.diff(table.starts))) <= 2 and not (is_counted or directory.names):
        return 99
    if len(table.cells) == 2:
        return (0 if members >= 12 else 3) if is_wide else (3 if members >= 16 else 6)
    if table.offsets:
        return (2 if members >= 6 else 4) if is_wide else (3 if members >= 12 else 6)
    is_vouched = directory.names or is_counted
    return 2 if is_wide and (is_vouched or (directory.is_chain and members >= 12)) else 7
