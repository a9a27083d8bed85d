"""The formats of the descriptions beside this file, as records."""

from typing import Annotated

from oldbytes.layout import (
    Bytes,
    Count,
    If,
    Pointer,
    Record,
    Rest,
    Switch,
    Text,
    Until,
    const,
    derived,
    i16,
    parent,
    this,
    u8,
    u16,
    u32,
    vlq,
)


class Lump(Record, endian="little"):
    offset: u32 = derived()
    size: u32 = derived()
    name: Annotated[str, Text(8, "ascii")]
    data: Annotated[bytes, Pointer(this.offset), Bytes(this.size)]


class Wad(Record, endian="little"):
    magic: Annotated[str, Text(4, "ascii")]
    count: u32 = derived()
    directory: u32 = derived()
    lumps: Annotated[list[Lump], Pointer(this.directory), Count(this.count)]


class Post(Record):
    top: u8
    length: u8 = derived()
    pad1: u8
    pixels: Annotated[bytes, Bytes(this.length)]
    pad2: u8


class Column(Record):
    posts: Annotated[list[Post], Until(b"\xff")]


class Sprite(Record, endian="little"):
    width: u16 = derived()
    height: u16
    left: i16
    top: i16
    columns: Annotated[list[Annotated[Column, Pointer(u32)]], Count(this.width)]


class Meta(Record):
    kind: u8
    body: Annotated[bytes, Bytes(vlq)]


class Two(Record):
    a: u8
    b: u8


class Event(Record):
    delta: vlq
    status: u8
    body: Annotated[object, Switch(this.status >> 4, {(8, 9, 10, 11, 14): Two, 15: Meta}, default=u8)]


class Track(Record, endian="big"):
    magic: bytes = const(b"MTrk")
    events: Annotated[list[Event], Bytes(u32), Rest()]


class Midi(Record, endian="big"):
    magic: bytes = const(b"MThd")
    size: u32 = const(6)
    format: u16
    count: u16 = derived()
    division: u16
    tracks: Annotated[list[Track], Count(this.count)]


class Row(Record, endian="little"):
    x: i16
    y: i16
    cell: Annotated[bytes, Bytes(parent.parent.cell_size)]
    extra: Annotated[u16 | None, If(parent.parent.version > 1)]


class Chunk(Record, endian="little"):
    tag: Annotated[str, Text(4, "ascii")]
    row: Annotated[Row, Bytes(u16)]


class Body(Record):
    version: u8
    cell_size: u8
    chunks: Annotated[list[Chunk], Rest()]


class Group(Record, endian="little"):
    tag: Annotated[str, Text(4, "ascii")]
    body: Annotated[Body, Bytes(u32)]


class Chunks(Record):
    groups: Annotated[list[Group], Rest()]
