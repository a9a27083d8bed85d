"""SEEN.TXT: an index of 10,000 slots, then the scenarios' bodies.

Every command imports this to recognise files, so the declarations in `headers` are loaded only on use.
"""

import re
from collections.abc import Iterator, Mapping

from oldbytes.core import FormatError, InvalidValueError, Source, UnsupportedError, uncovered

SLOT_COUNT = 10_000
INDEX_BYTES = 8 * SLOT_COUNT
AVG32_MAGIC = b"PACL"
_LOOSE_NAME = re.compile(r"(?:.*/)?seen([0-9]{4})\.txt", re.IGNORECASE)


def scenario_name(number: int) -> str:
    return f"SEEN{number:04}"


def loose_number(file: str) -> int | None:
    """The scenario that a file called ``SEENnnnn.TXT`` stands for."""
    found = _LOOSE_NAME.fullmatch(file)
    return int(found[1]) if found else None


def read_index(archive: Source) -> dict[int, tuple[int, int]]:
    """The offset and length in each slot that is in use. `body_in` checks them."""
    if archive[:4] == AVG32_MAGIC:
        raise UnsupportedError("this is an archive of AVG32, an older engine that is not supported")
    if len(archive) < INDEX_BYTES:
        raise FormatError(f"its index needs {INDEX_BYTES:,} bytes; there are only {len(archive):,}")
    return {number: slot for number, slot in _all_slots(archive) if slot[0]}


def unused_slots(archive: Source) -> dict[int, tuple[int, int]]:
    """Those that have a length, and yet no offset."""
    return {number: slot for number, slot in _all_slots(archive) if not slot[0]}


def _all_slots(archive: Source) -> Iterator[tuple[int, tuple[int, int]]]:
    from .headers import Index

    slots = enumerate(Index.parse(archive[:INDEX_BYTES]).slots)
    return ((number, (slot.offset, slot.length)) for number, slot in slots if slot.offset or slot.length)


def body_in(archive: Source, number: int, slot: tuple[int, int]) -> Source:
    offset, length = slot
    if not INDEX_BYTES <= offset <= offset + length <= len(archive):
        raise FormatError(
            f"the index puts {scenario_name(number)} at bytes {offset:,} to {offset + length:,}, "
            f"but scenarios lie between {INDEX_BYTES:,} and the file's end at {len(archive):,}",
            where=f"index.{scenario_name(number)}",
            offset=8 * number,
            code="bad-offset",
        )
    return archive.window(offset, length)


def build_archive(bodies: Mapping[int, bytes]) -> bytes:
    """An archive as the usual tools write it: in slot order, without gaps."""
    return rewrite_archive(bytes(INDEX_BYTES), bodies)


def rewrite_archive(archive: bytes, bodies: Mapping[int, bytes | None]) -> bytes:
    """Replace, add or (with None) remove scenarios. Order, gaps, the tail and damaged slots are kept."""
    from .headers import FilledSlot, SeenTxt

    sound = sound_slots(read_index(Source.of(archive)), len(archive))
    parsed = SeenTxt.parse(archive)
    for number, body in bodies.items():
        if not 0 <= number < SLOT_COUNT:
            raise InvalidValueError(f"expected a scenario number from 0 to {SLOT_COUNT - 1}, found {number}")
        if number in sound:
            parsed.slots[number].body = body
        else:
            parsed.slots[number] = FilledSlot(offset=0, length=0, body=body)
    return parsed.build()


def overlapping(slots: Mapping[int, tuple[int, int]]) -> set[int]:
    """The scenarios that share bytes with another."""
    found = set()
    furthest_end, furthest = 0, 0
    for (offset, length), number in sorted((slot, number) for number, slot in slots.items()):
        if offset < furthest_end:
            found |= {number, furthest}
        if offset + length > furthest_end:
            furthest_end, furthest = offset + length, number
    return found


def sound_slots(slots: Mapping[int, tuple[int, int]], size: int) -> dict[int, tuple[int, int]]:
    """The slots that lie inside an archive of this size."""
    return {number: slot for number, slot in slots.items() if INDEX_BYTES <= slot[0] <= size - slot[1]}


def gaps_in(slots: Mapping[int, tuple[int, int]], size: int) -> Iterator[tuple[int, int]]:
    """The offset and size of each run of bytes that no slot covers."""
    claims = [(offset, offset + length) for offset, length in slots.values()]
    return ((start, stop - start) for start, stop in uncovered(claims, INDEX_BYTES, size))
