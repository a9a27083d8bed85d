"""Archives with an index: their entries, and the faults that an index can have."""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from oldbytes.core import FormatError, InvalidValueError, Source

from .layouts import IndexEntry, NamedArchive, padded_archive
from .recognise import IndexShape, misshapen_index

LONGEST_NAME = 8
MOST_ENTRIES = 32_767
"""The engine reads the count as a signed number."""


def entry_name(name: str) -> str:
    """A new entry's name, in capitals like all those that the game looks for."""
    if not 0 < len(name) <= LONGEST_NAME or not (name.isascii() and name.isprintable()):
        raise InvalidValueError(
            f"an entry's name has 1 to {LONGEST_NAME} ASCII characters, and {name!r} has {len(name)}"
            f"{'' if name.isascii() else ', not all ASCII'}; rename it",
            code="bad-name",
        )
    return name.upper()


def refuse_misshapen(source: Source) -> None:
    if shape := misshapen_index(source):
        faults = [f"{shape.padding_bytes} byte(s) of padding after the name"] * bool(shape.padding_bytes)
        faults += ["a 64-bit offset"] * (shape.offset_bytes == 8)
        raise FormatError(
            f"the index was written with {shape.slot_bytes}-byte entries instead of 13-byte ones: "
            f"its writer's struct has {' and '.join(faults)}. Pack that struct (#pragma pack(1), "
            "uint32_t offset), or mend the file with oldbytes check --fix",
            where="index",
            offset=2,
            code="padded-index",
        )


def build_archive(index: Sequence[IndexEntry], entries: Sequence[bytes]) -> bytes:
    """``index`` includes the slot that marks the end."""
    return NamedArchive(index=list(index), entries=list(entries)).build()


def reshape_index(data: bytes, shape: IndexShape) -> bytes:
    """The archive that the writer of a misshapen one meant to write."""
    padded = padded_archive(shape.padding_bytes, shape.offset_bytes).parse(data)
    slots, payloads = attrgetter("index", "data")(padded)
    starts = [slot.offset - slots[0].offset for slot in slots]
    if starts[-1] > len(payloads):
        raise FormatError(
            f"its entries need {starts[-1]:,} bytes and there are {len(payloads):,}", where="data"
        )
    tail: bytes = payloads[starts[-1] :]
    entries = [payloads[start:stop] for start, stop in pairwise(starts)]
    return build_archive([IndexEntry(name=slot.name) for slot in slots], entries) + tail
