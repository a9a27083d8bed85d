"""The fixed records of an archive and of a scenario."""

from typing import Annotated

from oldbytes.layout import Count, Doc, Record, Text, u8, u32

HEADER_BYTES = 0x1D0
ENTRYPOINT_COUNT = 100
_SAVEPOINTS = Doc("0 as Gameexe.ini says, 1 on, 2 off")


class Slot(Record, endian="little", size=8):
    """One of the 10,000 places in an archive's index."""

    offset: Annotated[u32, Doc("From the start of the archive; 0 if there is no such scenario")]
    length: u32


class Table(Record, endian="little", size=12):
    offset: u32
    count: u32
    size_bytes: u32


class Header(Record, endian="little", size=HEADER_BYTES):
    """Followed by the kidoku table, the name table, any metadata and the packed code, back to back."""

    header_size: u32
    compiler_version: Annotated[u32, Doc("10002, or 110002 if the code needs a key")]
    kidoku: Annotated[Table, Doc("One value for each marker: a source line, or 1000000 + an entrypoint")]
    names: Annotated[Table, Doc("The speakers' names, for debugging")]
    code_offset: u32
    unpacked_size: u32
    packed_size: u32
    debug_entries: Annotated[list[u32], Count(2)]
    entrypoints: Annotated[list[u32], Count(ENTRYPOINT_COUNT), Doc("Offsets in the unpacked code")]
    message_savepoints: Annotated[u32, _SAVEPOINTS]
    selection_savepoints: Annotated[u32, _SAVEPOINTS]
    start_savepoints: Annotated[u32, _SAVEPOINTS]


class Metadata(Record, endian="little"):
    """What rldev notes about a build."""

    size_bytes: u32
    id_length: u32
    compiler: Annotated[str, Text(6, "ascii")]
    compiler_version: Annotated[u32, Doc("Times 100")]
    engine_version: Annotated[list[u8], Count(4)]
    transform: Annotated[u8, Doc("0 none, 1 Chinese, 2 Western, 3 Korean")]
