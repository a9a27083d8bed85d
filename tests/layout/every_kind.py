"""Small records that between them use every part that a stored declaration or its notes can have."""

import struct
import zlib
from enum import IntEnum, IntFlag
from typing import Annotated

from oldbytes.layout import (
    WORDS,
    Align,
    AsMember,
    AsMessage,
    AsPicture,
    AsSound,
    AsTable,
    At,
    Between,
    BitInt,
    Bits,
    Bytes,
    Count,
    CText,
    Doc,
    Endian,
    FixedPoint,
    If,
    Int,
    Lzss,
    Names,
    Pad,
    Peek,
    Pointer,
    Record,
    RefersTo,
    Rest,
    Rle,
    Size,
    Switch,
    Text,
    Transform,
    Unit,
    Until,
    Valid,
    Varint,
    While,
    With,
    Words,
    Xor,
    Zlib,
    checksum,
    computed,
    const,
    derived,
    end_of,
    f16,
    f32,
    f64,
    i8,
    i16,
    item,
    length_of,
    make_record,
    one_of,
    parameter,
    parent,
    peek,
    root,
    size_of,
    sleb128,
    start_of,
    stream_position,
    stream_size,
    sum_of,
    this,
    u8,
    u16,
    u24,
    u32,
    when,
)


class Gait(IntEnum):
    WALKS = 0
    FLIES = 1


class Mode(IntFlag):
    READ = 1
    WRITE = 2


class Numbers(Record, endian="little", size=40, padded=True):
    magic: bytes = const(b"NU")
    health: Annotated[i16, Doc("Hit points")]
    wide: Annotated[int, Int(5, signed=True)]
    network: Annotated[u24, Endian("big")]
    half: Annotated[f16, Endian("little")]
    single: f32
    double: f64
    alive: bool
    gait: Annotated[Gait | int, u8]
    mode: Annotated[Mode, u8]
    flies: Annotated[bool, Bits(u16, 0, at=30)]
    depth: Annotated[int, Bits(u16, 3, 6, at=30, signed=True)]
    width: Annotated[int, Bits(u8, 0, 4, bias=1, new_word=True)]
    spare: Annotated[u8, Pad(1)] = 7


class Texts(Record, endian="big", pinned=True, pad_to=4):
    name: Annotated[str, Text(6, "cp437", terminated=True)]
    spaced: Annotated[str, Text(4, "ascii", pad=" ")]
    said: Annotated[str, Text(u8, "cp932"), AsMessage(speaker=this.name)]
    dos: Annotated[str, CText("ascii", terminator="$", or_end=True)]
    wide_size: Annotated[u8, WORDS] = derived()
    wide: Annotated[str, Words(this.wide_size), Text(None, "utf-16-le")]


class Row(Record):
    kind: u8
    label: Annotated[str, Text(parent.label_size, "ascii", pad="\0")]


class Lists(Record, endian="little"):
    label_size: u8
    rows: Annotated[list[Row], Until(item.kind == 0), AsTable()]
    total: Annotated[list[u8], Count(sum_of(this.rows.each.kind))]
    marked: Annotated[list[i8], Until(-1)]
    words: Annotated[list[u16], Until(b"EN")]
    grid: Annotated[list[Annotated[list[bool], Count(2)]], Count(u8)]
    rest: Annotated[list[u16], Size(1, Unit("sectors", 4)), Rest()]


class Choices(Record):
    flags: u8
    extra: Annotated[u8 | None, If((this.flags & 1 != 0) & ~one_of(this.flags, 3, 5))] = None
    body: Annotated[object, Switch(this.flags >> 1, {0: bool, 1: None}, default=Annotated[bytes, Bytes(2)])]
    inside: Annotated[list["Choices"], Count(u8)]


class Entry(Record, endian="little", align=2):
    name: Annotated[str, Text(3, "ascii")]
    offset: u16


class Places(Record, endian="little"):
    count: u8 = derived()
    start: u8 = derived()
    near: Annotated[bytes, Pointer(u8, origin="record"), Bytes(2)]
    far: Annotated[u16 | None, Pointer(u8, null=0, unit=WORDS, align=2, lazy=True)]
    aligned: Annotated[u8, Align(8, origin="stream")]
    index: Annotated[list[Entry], At(this.start), Count(this.count + 1)]
    files: Annotated[
        list[bytes],
        Between(this.index.each.offset, origin=end_of(this.index)),
        AsMember(name=this.index.each.name),
    ]


class Coded(Record, endian="little"):
    masked: Annotated[bytes, Bytes(3), Transform(Xor(b"ab"))]
    plain: Annotated[str, Bytes(u8), Transform(Zlib(level=9), size=u8), Text(None, "ascii")]
    foreign: Annotated[bytes, Bytes(u8), Transform(Xor(0x55)), Transform(Zlib(wbits=-15))]
    crc: u32 = checksum("crc32")
    wrong: u8 = checksum("sum", over=(this.masked, this.plain))
    size: u8 = derived(size_of(this.plain) + start_of(this.plain) - start_of(this))
    letters: int = computed(length_of(this.plain) * 2)


class Media(Record, endian="little"):
    palette: Annotated[bytes, Bytes(9)]
    width: u8
    height: u8
    pixels: Annotated[
        bytes,
        Bytes(this.width * this.height),
        AsPicture(this.width, this.height, palette=this.palette, transparent=0),
    ]
    rate: u16
    jingle: Annotated[bytes, Bytes(u8), AsSound(rate=this.rate)]
    area: int = computed(root.width)


class Twig(Record):
    width: int = parameter()
    marks: Annotated[list[Annotated[int, BitInt(this.width, first="low")]], Count(2)]
    fork: Annotated["Fork | None", If(peek(u8) == 0xF0)]


class Fork(Record):
    sign: Annotated[u8, Valid(item >= 0xF0)]
    twig: Annotated[Twig, With(width=4)]


class Shapes(Record, endian="little"):
    whole: Annotated[u16, Peek()]
    key: Annotated[u8, RefersTo("steps")]
    kind: Annotated[u8, Names({3: "three"})]
    number: Annotated[u16, Endian(when(this.kind > 1, "big", "little"))]
    body: Annotated[object, Switch(this.kind, {(0, range(2, 9)): sleb128, 1: u16})]
    speed: Annotated[float, FixedPoint(i16, 8)]
    twig: Annotated[Twig, With(width=this.kind)]
    steps: Annotated[list[Annotated[int, Varint("big")]], While(peek(1) != b"!")]
    mark: bytes = const(b"!")
    masked: Annotated[bytes, Bytes(2), Transform(Xor(this.key))]
    crc: u8 = checksum("sum", over=this.masked, decoded=True)
    runs: Annotated[bytes, Transform(Rle(), size=u8, ends_itself=True)]
    copies: Annotated[bytes, Bytes(u8), Transform(Lzss())]
    left: int = computed(stream_size - stream_position)
    last: Annotated[u8, Pointer(-1, origin="end")]
    middle: Annotated[bytes, Rest(leave=1)]


def _coded():
    plain = zlib.compress(b"hello", 0)
    foreign = bytes(byte ^ 0x55 for byte in b"\0\1\0\xfe\xffa\1\1\0\xfe\xffb")
    body = b"\0\0\0" + bytes([1 + len(plain), 5]) + plain + bytes([len(foreign)]) + foreign
    return body + struct.pack("<IBB", zlib.crc32(body), 99, 5 + len(plain))


# Each with junk wherever its record has room for some.
SAMPLES = {
    Numbers: bytes.fromhex(
        "4e55 feff fdffffffff 010203 003e 0100c07f 000000000000d03f 02 01 03 cc 7380 e4 dd 07"
    )
    + b"junk!",
    Texts: b"Ren\x82\0!ab  \2\x82\xa0OK$\2h\0i\0xyz",
    Lists: b"\3\2a\0!\0end\5\6\1\xfe\xff\7\0EN\1\2\0\x08\0\x09\0",
    Choices: b"\1\x09\2\2\2\0\4\xab\xcd\0",
    Places: b"\2\x0a\x20\x11....\3?A\0!.\0\0B\0\0.\2\0\0\0\0\0\4\0ab" + b"cd..\x34\x12tail",
    Coded: _coded(),
    Shapes: bytes.fromhex("20 03 0102 ff7f 8001 d1 f0 21 05 808100 21 4142 c3 03fe61 04 0161eef0 6d6d 09"),
    Media: bytes.fromhex("000000 ff0000 ff0000 0301 000102 401f 02 8081"),
}


def in_one():
    """A record that holds each sample in a sub-stream, and its bytes."""
    fields = [(record.__name__.lower(), Annotated[record, Bytes(u8)]) for record in SAMPLES]
    top = make_record("Everything", [("width", u8), *fields])
    return top, b"\3" + b"".join(bytes([len(data)]) + data for data in SAMPLES.values())
