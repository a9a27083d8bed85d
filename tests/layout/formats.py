"""Small formats that several test modules use."""

import struct
from typing import Annotated

from oldbytes.layout import (
    AsPicture,
    AsSound,
    AsTable,
    Between,
    Bits,
    Bytes,
    Count,
    Pointer,
    Record,
    Text,
    const,
    derived,
    root,
    this,
    u8,
    u16,
    u32,
)


class Entry(Record, endian="little"):
    name: Annotated[str, Text(9, "cp437")]
    offset: u32


class Archive(Record, endian="little"):
    count: u16 = derived()
    index: Annotated[list[Entry], Count(this.count + 1)]
    blobs: Annotated[list[bytes], Between(this.index.each.offset)]


class TextString(Record, endian="little", size=4):
    next_thing: u16
    visible: Annotated[bool, Bits(u16, 0, at=2)]
    word_offset: Annotated[int, Bits(u16, 3, 15, at=2)]


class Lump(Record, endian="little"):
    offset: u32 = derived()
    size: u32 = derived()
    name: Annotated[str, Text(8, "ascii")]
    data: Annotated[bytes, Pointer(this.offset), Bytes(this.size)]


class Wad(Record, endian="little"):
    """Its directory lies behind a pointer, and so does each lump."""

    magic: bytes = const(b"PWAD")
    count: u32 = derived()
    directory: u32 = derived()
    lumps: Annotated[list[Lump], Pointer(this.directory), Count(this.count)]


def archive_bytes(*members, gap=b"", tail=b""):
    """An `Archive`, made without the layout engine. A member is its name's bytes and its content."""
    offset, index = 2 + 13 * (len(members) + 1) + len(gap), b""
    for name, content in (*members, (b"", b"")):
        index += struct.pack("<9sI", name, offset)
        offset += len(content)
    return struct.pack("<H", len(members)) + index + gap + b"".join(content for _, content in members) + tail


def wad_bytes(heap, *lumps, tail=b""):
    """A `Wad` whose lumps, each a name, a start and a size, lie in ``heap``."""
    directory = b"".join(struct.pack("<II8s", 12 + start, size, name) for name, start, size in lumps)
    return struct.pack("<4sII", b"PWAD", len(lumps), 12 + len(heap)) + heap + directory + tail


class Sprite(Record):
    name: Annotated[str, Text(6, "ascii")]
    width: u8
    height: u8
    pixels: Annotated[
        bytes, Bytes(this.width * this.height), AsPicture(this.width, this.height, palette=root.palette)
    ]


class Monster(Record, endian="little"):
    name: Annotated[str, Text(6, "ascii")]
    health: Annotated[int, Bits(u16, 0, 9)]
    flies: Annotated[bool, Bits(u16, 10)]


class Game(Record, endian="little"):
    """Has every mark that changes how it unpacks."""

    sprites: Annotated[list[Sprite], Count(u8)]
    palette: Annotated[bytes, Bytes(9)]
    monsters: Annotated[list[Monster], Count(u8), AsTable()]
    rate: u16
    jingle: Annotated[bytes, Bytes(u16), AsSound(rate=this.rate)]


def sample_game():
    return Game(
        sprites=[Sprite(name="hero", width=2, height=1, pixels=b"\0\1")],
        palette=bytes.fromhex("ff0000 00ff00 0000ff"),
        monsters=[Monster.parse(b"=rat\0j\5\x80"), Monster.parse(b"bat\0\0\0\7\x44")],
        rate=8000,
        jingle=b"\x80\x81",
    )
