"""Faults of the file as a whole: its checksum, its counts, its tables and where its maps lie."""

from collections.abc import Iterator

from .._format.things import (
    NONE,
    Element,
    ThingType,
)
from .._model.dungeon import Dungeon, most_records, start_square
from .._model.first_things import computed_column_index, flagged_squares
from .faults import FIX, Fault


def file_faults(dungeon: Dungeon) -> Iterator[Fault]:
    stored, computed = dungeon.stored.checksum, dungeon.stored.computed_checksum
    if dungeon.has_checksum and stored != computed:
        yield Fault(
            "bad-checksum", "checksum", f"it is {stored}, but the bytes add up to {computed}; {FIX} sets it"
        )
    for type in ThingType:
        count, most = len(dungeon.things.pool(type)), most_records(dungeon, type)
        if count > most:
            yield Fault(
                "pool-overflow",
                f"things.{type}",
                f"{count} {type} records and the {type.cap - most} that a new game adds are more than "
                f"{type.cap}; keep to {most}",
            )
    start = start_square(dungeon)
    if not dungeon.contains(start):
        yield Fault("party-start", "party_start", f"the party starts at {start}, outside the map; move it")
    elif dungeon.element(start) is Element.WALL:
        yield Fault("party-start", "party_start", "the party starts in this wall; move it", start)


def table_faults(dungeon: Dungeon) -> Iterator[Fault]:
    pairs = enumerate(zip(dungeon.column_index, computed_column_index(dungeon), strict=True))
    if wrong := [(column, *pair) for column, pair in pairs if pair[0] != pair[1]]:
        column, stored, computed = wrong[0]
        more = f", and {len(wrong) - 1} later columns are wrong too" if len(wrong) > 1 else ""
        yield Fault(
            "column-index",
            f"column_index[{column}]",
            f"it is {stored}, but {computed} squares before this column have things{more}; {FIX} sets it",
        )
    flagged = list(flagged_squares(dungeon))
    if len(flagged) > len(dungeon.first_things):
        yield Fault(
            "table-overflow",
            "first_things",
            f"{len(flagged)} squares have things, but the table ends after {len(dungeon.first_things)}, "
            f"before this one; {FIX} clears their marks",
            flagged[len(dungeon.first_things)],
        )
    for slot in range(len(flagged), len(dungeon.first_things)):
        if (word := dungeon.first_things[slot]) != NONE:
            text = f"no square uses this slot, yet it holds 0x{word:04X} and not 0xFFFF; {FIX} frees it"
            yield Fault("spare-slot-not-free", f"first_things[{slot}]", text)


def map_data_faults(dungeon: Dungeon) -> Iterator[Fault]:
    size, end = len(dungeon.stored.map_data.data), 0
    for (offset, length), number in sorted((span, n) for n, span in enumerate(dungeon.stored.map_data.spans)):
        where = f"maps[{number}].offset"
        if offset + length > size:
            yield Fault("map-gap", where, f"map {number} ends at byte {offset + length} of only {size}")
        elif offset < end:
            yield Fault("map-gap", where, f"map {number} starts at byte {offset}, inside another map")
        elif offset > end:
            text = f"no map uses the {offset - end} bytes before map {number}"
            yield Fault("map-gap", where, text, lowered_to="warning")
        end = max(end, offset + length)
    if end < size:
        text = f"no map uses the last {size - end} bytes of the map data"
        yield Fault("map-gap", "map_data_size", text, lowered_to="warning")
