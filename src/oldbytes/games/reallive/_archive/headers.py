"""The declarations of SEEN.TXT and of a scenario's container."""

from typing import Annotated

from oldbytes.layout import (
    AsMember,
    At,
    Bytes,
    Count,
    Doc,
    Pointer,
    Record,
    Rest,
    Text,
    const,
    derived,
    stream_position,
    this,
    u8,
    u32,
)

HEADER_BYTES = 0x1D0
_SLOTS = Count(10_000)
ENTRYPOINT_COUNT = 100
_SAVEPOINTS = Doc("0 as Gameexe.ini says, 1 on, 2 off")


class Slot(Record, endian="little", size=8):
    """One of the 10,000 places in an archive's index."""

    offset: Annotated[u32, Doc("From the start of the archive; 0 if there is no such scenario")]
    length: u32


class Index(Record):
    """The start of an archive, without what it points to."""

    slots: Annotated[list[Slot], _SLOTS]


class FilledSlot(Slot):
    """Lazy, so that a slot which leads outside the archive is written back as it was."""

    body: Annotated[
        bytes | None, Pointer(this.offset, null=0, lazy=True, in_order=True), Bytes(this.length), AsMember()
    ]


class SeenTxt(Record):
    slots: Annotated[list[FilledSlot], _SLOTS]


class Table(Record, endian="little", size=12):
    offset: u32 = 0
    count: u32 = 0
    size_bytes: u32 = 0


class Header(Record, endian="little", size=HEADER_BYTES):
    header_size: u32
    compiler_version: Annotated[u32, Doc("10002, or 110002 if the code needs a key")]
    kidoku: Annotated[Table, Doc("One value for each marker: a source line, or 1000000 + an entrypoint")]
    names: Annotated[Table, Doc("The speakers' names, for debugging")]
    code_offset: u32 = 0
    unpacked_size: u32
    packed_size: u32 = 0
    debug_entries: Annotated[list[u32], Count(2)]
    entrypoints: Annotated[list[u32], Count(ENTRYPOINT_COUNT), Doc("Offsets in the unpacked code")]
    message_savepoints: Annotated[u32, _SAVEPOINTS]
    selection_savepoints: Annotated[u32, _SAVEPOINTS]
    start_savepoints: Annotated[u32, _SAVEPOINTS]


class Name(Record, endian="little"):
    size: u32 = derived()
    text: Annotated[bytes, Bytes(this.size - 1)]
    end: bytes = const(b"\0")


_HEADER = this.header


class Container(Record, endian="little"):
    """A scenario, as a member of the archive or as a loose file."""

    header: Header
    kidoku: Annotated[
        list[u32], At(_HEADER.kidoku.offset), Bytes(_HEADER.kidoku.size_bytes), Count(_HEADER.kidoku.count)
    ]
    names: Annotated[list[Name], At(_HEADER.names.offset), Bytes(_HEADER.names.size_bytes)]
    metadata: Annotated[bytes, Bytes(_HEADER.code_offset - stream_position)]
    code: Annotated[bytes, Bytes(_HEADER.packed_size), Doc("Packed with LZSS, and perhaps enciphered")]
    tail: Annotated[bytes, Rest()]


class Metadata(Record, endian="little"):
    """What rldev notes about a build."""

    size_bytes: u32
    id_length: u32
    compiler: Annotated[str, Text(6, "ascii")]
    compiler_version: Annotated[u32, Doc("Times 100")]
    engine_version: Annotated[list[u8], Count(4)]
    transform: Annotated[u8, Doc("0 none, 1 Chinese, 2 Western, 3 Korean")]
