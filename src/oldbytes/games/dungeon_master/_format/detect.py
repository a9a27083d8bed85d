"""Finding a dungeon in a file. It has no signature, so the test is whether its sizes add up.

This runs on every file that is opened, so the declarations are loaded only for one that passes a first look.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from oldbytes.core import Match, Source

from . import prefix_code

ByteOrder = Literal["little", "big"]

HEADER_BYTES = 44
DESCRIPTOR_BYTES = 16
CHECKSUM_BYTES = 2
LARGEST_BYTES = 6 << 20
"""More than a header can describe."""

_ORDERS: tuple[ByteOrder, ...] = ("little", "big")
_HEAD_BYTES = HEADER_BYTES + 255 * DESCRIPTOR_BYTES
_LARGEST_SAVE_BYTES = 256 << 10
_SAVED_STATE_BYTES = 32 << 10  # The party and the timeline take about 10 KB.
_SEQUEL_SAVE_HEADER_BYTES = 42
_EMBEDDED = re.compile(
    rb"""[^\0] (?= \0 .{6}                           # From the header's map count on:
    (?: (?:[\0-\4].){11} | (?:.[\0-\4]){11} )       # counts that are small in one byte order,
    \0{6} .{4}                                      # no records of types 11 to 13,
    \0\0 .{6} (?!\0\0) )                            # and a first map at offset 0, with a size.""",
    re.DOTALL | re.VERBOSE,
)
_MAP_COUNT_OFFSET, _UNUSED_COUNTS_OFFSET = 4, 34
# CSBwin's mark as it is, and under the fixed key of its "simple encryption".
_EXTENDED_MARKS = (b" Extended Features ", bytes.fromhex("1abddaed078ecc653a9b0b6b75fa6e976ec155"))
_USUAL_NAME = re.compile(r"(.*/)?(dungeon[a-z]?|mini[a-z]?)\.dat", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Outline:
    """What a header at ``offset`` says, read in one byte order."""

    offset: int
    byte_order: ByteOrder
    size_bytes: int
    """Without a checksum. Too small if the map descriptors are cut off."""
    spare_bytes: int
    """What the data has beyond that; negative if it is too short."""
    chained_maps: int
    """How many maps, from the first, end just where the next one or the map data does."""
    usual_counts: bool
    is_sequel: bool

    @property
    def fits(self) -> bool:
        return self.spare_bytes in (0, CHECKSUM_BYTES)

    @property
    def plausible(self) -> bool:
        return self.chained_maps + self.usual_counts >= 2


def _outline(data: bytes, offset: int, order: ByteOrder, total_bytes: int) -> Outline:
    from .structure import RECORD_UNITS, Header, MapDescriptor, content_bytes, dungeon_bytes

    header, start = Header.parse(data, at=offset, endian=order), offset + HEADER_BYTES
    places = range(start, len(data) - DESCRIPTOR_BYTES + 1, DESCRIPTOR_BYTES)[: header.map_count]
    maps = [MapDescriptor.parse(data, at=at, endian=order) for at in places]
    chained = end = 0
    for map, following in zip(maps, [*(map.offset for map in maps[1:]), header.map_data_size], strict=False):
        end += content_bytes(map)
        if end != following or end <= 1 or maps[0].offset:
            break
        chained += 1
    counts = header.thing_counts
    usual = not (counts.unused_11 or counts.unused_12 or counts.unused_13 or header.unused)
    usual = usual and all(getattr(counts, name) <= 1024 for name in RECORD_UNITS)
    size = dungeon_bytes(header, maps)
    spare = total_bytes - offset - size
    # Dungeon Master II uses two words of the descriptor that are always zero before it.
    sequel = any(
        map.unused_1 or map.unused_2 for map in maps[: len(maps) if spare in (0, CHECKSUM_BYTES) else chained]
    )
    return Outline(offset, order, size, spare if header.map_count else -1, chained, usual, sequel)


def outline_at(data: bytes, offset: int = 0, total_bytes: int | None = None) -> Outline | None:
    """The header in the byte order that makes more sense. ``data`` may be the start of ``total_bytes``."""
    if len(data) - offset < HEADER_BYTES:
        return None
    total = len(data) if total_bytes is None else total_bytes
    both = (_outline(data, offset, order, total) for order in _ORDERS)
    return max(both, key=lambda it: (it.fits, it.chained_maps, it.usual_counts, -abs(it.spare_bytes)))


def _likely_outline(data: bytes, offset: int, total_bytes: int) -> Outline | None:
    """As `outline_at`, but quick to give up with no maps, or neither the first at 0 nor usual counts."""
    first_map, unused_counts = offset + HEADER_BYTES, offset + _UNUSED_COUNTS_OFFSET
    if not any(data[offset + _MAP_COUNT_OFFSET : offset + _MAP_COUNT_OFFSET + 1]):
        return None
    if any(data[first_map : first_map + 2]) and any(data[unused_counts : unused_counts + 6]):
        return None
    return outline_at(data, offset, total_bytes)


def _embedded(head: bytes, total_bytes: int) -> Iterator[Outline]:
    """The plausible headers after a saved game's scrambled state."""
    if total_bytes <= _LARGEST_SAVE_BYTES:
        for found in _EMBEDDED.finditer(head, _MAP_COUNT_OFFSET + 1, _SAVED_STATE_BYTES):
            offset = found.start() - _MAP_COUNT_OFFSET
            if any(head[offset + 2 : offset + 4]):
                outline = outline_at(head, offset, total_bytes)
                if outline and outline.plausible:
                    yield outline


def find_outline(source: Source) -> Outline | None:
    """The uncompressed dungeon that fills ``source`` or its tail; failing that, what is left of one."""
    if len(source) > LARGEST_BYTES:
        return None
    whole = _likely_outline(source.read(0, _HEAD_BYTES), 0, len(source))
    if whole and (whole.plausible or (whole.fits and (whole.chained_maps or whole.usual_counts))):
        return whole
    head = source.read(0, _SAVED_STATE_BYTES + _HEAD_BYTES) if len(source) <= _LARGEST_SAVE_BYTES else b""
    inside = [
        outline
        for outline in _embedded(head, len(source))
        if outline.fits
        or outline.chained_maps >= 2
        or (outline.is_sequel and outline.offset == _SEQUEL_SAVE_HEADER_BYTES)
    ]
    return max(inside, key=lambda outline: outline.fits, default=None)


def is_compressed(source: Source) -> bool:
    """An uncompressed dungeon can start with the signature too, as its seed."""
    if source.read(0, 2) not in prefix_code.SIGNATURES:
        return False
    plain = _likely_outline(source.read(0, _HEAD_BYTES), 0, len(source))
    return not (plain and plain.fits and plain.plausible)


def _compressed_outline(source: Source) -> Outline | None:
    header = source.read(0, prefix_code.HEADER_BYTES)
    if len(header) < prefix_code.HEADER_BYTES:
        return None
    stream = source.read(len(header), 2 * _HEAD_BYTES)
    head = prefix_code.decode(stream, header[-prefix_code.TABLE_BYTES :], _HEAD_BYTES)
    size = int.from_bytes(header[2:6], "big" if header[0] == 0x81 else "little")
    outline = outline_at(head, 0, size)
    return outline if outline and (outline.fits or outline.plausible) else None


def _any_outline(source: Source) -> Outline | None:
    return (_compressed_outline(source) if is_compressed(source) else None) or find_outline(source)


def is_extended(source: Source) -> bool:
    return source.read(0, len(_EXTENDED_MARKS[0])) in _EXTENDED_MARKS


def recognise_dungeon(source: Source, name: str) -> Match:
    outline = _any_outline(source)
    if outline is None:
        if source.read(0, 4) == b"\x81\x04\0\0":
            return Match.WEAK
        return Match.NAME if _USUAL_NAME.fullmatch(name) else Match.NO
    if outline.is_sequel:
        return Match.NO
    return Match.LIKELY if outline.fits else Match.DAMAGED


def recognise_sequel(source: Source, name: str) -> Match:
    # A saved game's dungeon starts just after its header, so there is no need to search.
    outline = _compressed_outline(source) if is_compressed(source) else None
    head = source.read(0, _SEQUEL_SAVE_HEADER_BYTES + _HEAD_BYTES)
    places = (_likely_outline(head, offset, len(source)) for offset in (0, _SEQUEL_SAVE_HEADER_BYTES))
    for found in (outline, *places):
        if found and found.is_sequel and (found.plausible or (found.fits and found.usual_counts)):
            return Match.LIKELY
    return Match.NO


def recognise_extended(source: Source, name: str) -> Match:
    return Match.CERTAIN if is_extended(source) else Match.NO
