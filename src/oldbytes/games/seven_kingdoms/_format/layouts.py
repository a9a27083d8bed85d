"""The bytes of every family of files. Numbers are little-endian, and nothing is aligned.

- In an index, offsets count from the file's start, and an entry ends where the next slot points. The game
  takes the first name that matches.
- No flag says whether a picture is compressed: it is if it has fewer bytes than pixels. Then 248 and a count,
  or 249 to 255 for 7 down to 1, stand for transparent pixels. Runs cross the ends of rows.
- A palette has 256 colours, but ``CREDITS6.COL`` stops at 235.
- A table is dBASE III. A column whose name ends in ``PTR`` claims to be 4 characters and holds a binary u32.
  ``RACENAME`` is in code page 850, with þ and Þ swapped as the engine has them, and the others in Latin-1.
- A sound is a whole WAV file: PCM, 8 or 16 bits, mono or stereo.
"""

from functools import cache
from typing import Annotated

from oldbytes.layout import (
    Between,
    Bytes,
    Codec,
    Count,
    Doc,
    If,
    Int,
    Pad,
    Pointer,
    Record,
    Rest,
    Text,
    Transform,
    Until,
    const,
    derived,
    end_of,
    i8,
    i32,
    make_record,
    this,
    u8,
    u16,
    u32,
)

from . import rle

ENCODING = "latin-1"


class IndexEntry(Record, endian="little", size=13):
    """The name and offset of one member of a `NamedArchive`."""

    name: Annotated[str, Text(9, ENCODING)]
    offset: u32 = derived()


class NamedIndex(Record, endian="little"):
    count: u16 = derived()
    index: Annotated[list[IndexEntry], Count(this.count + 1), Doc("The last slot only marks the end")]


class NamedArchive(NamedIndex):
    """A ``.RES`` archive whose members have names."""

    entries: Annotated[list[bytes], Between(this.index.each.offset)]


@cache
def padded_archive(padding_bytes: int, offset_bytes: int) -> type[Record]:
    """A named archive as a compiler lays it out when the index's struct is not packed."""
    offset = Annotated[int, Pad(padding_bytes), Int(offset_bytes)]
    entry = make_record(
        "PaddedEntry", [("name", Annotated[str, Text(9, ENCODING)]), ("offset", offset)], endian="little"
    )
    index = Annotated[list[entry], Count(this.count + 1)]  # type: ignore[valid-type]
    fields = [("count", u16), ("index", index), ("data", Annotated[bytes, Rest()])]
    return make_record("PaddedArchive", fields, endian="little")


class UnnamedIndex(Record, endian="little"):
    count: u16 = derived()
    offsets: Annotated[list[u32], Count(this.count + 1)]


class UnnamedArchive(UnnamedIndex):
    entries: Annotated[list[bytes], Between(this.offsets.each)]


class RecordFile(Record, endian="little"):
    """Tables in other files point at the length before each entry."""

    entries: Annotated[list[Annotated[bytes, Bytes(u32)]], Rest()]


class TransparentRuns(Codec):
    def decode(self, data: bytes, limit: int) -> bytes:
        return rle.expand(data, limit)

    def encode(self, data: bytes) -> bytes:
        return rle.compress(data)


class BitmapSize(Record, endian="little"):
    width: u16
    height: u16


class PlainBitmap(BitmapSize):
    pixels: Annotated[bytes, Bytes(this.width * this.height), Doc("Palette indices, top row first")]


class CompressedBitmap(BitmapSize):
    pixels: Annotated[bytes, Rest(), Transform(TransparentRuns()), Doc("Palette indices, top row first")]


class Colour(Record, size=3):
    red: u8
    green: u8
    blue: u8


class PaletteHeader(Record, endian="little", size=8):
    """Animator Pro's. The game skips it."""

    file_bytes: u32 = 776
    signature: u16 = 0xB123
    version: u16 = 0


class PaletteFile(Record):
    header: PaletteHeader
    colours: Annotated[list[Colour], Rest()]


class GlyphEntry(Record, endian="little", size=7):
    y_offset: Annotated[i8, Doc("From the top of the line")]
    width: Annotated[u8, Doc("0 if the font lacks this character")]
    height: u8
    offset: u32 = derived()


class FontIndex(Record, endian="little"):
    max_width: u16
    max_height: u16
    line_height: u16
    first_code: u16
    last_code: u16 = derived()
    glyphs: Annotated[list[GlyphEntry], Count(this.last_code - this.first_code + 1)]


class FontFile(FontIndex):
    pictures: list[
        Annotated[
            bytes | None,
            If(this.glyphs.each.width > 0),
            Pointer(this.glyphs.each.offset, origin=end_of(this.glyphs)),
            Bytes(4 + this.glyphs.each.width * this.glyphs.each.height),
        ]
    ]


class ColumnEntry(Record, endian="little", size=32):
    name: Annotated[str, Text(11, ENCODING)]
    type: Annotated[str, Text(1, ENCODING), Doc("C for characters, N for a number")]
    offset: Annotated[u32, Doc("Not reliable: the widths say where a cell is")]
    width: u8
    decimals: u8 = 0
    reserved: Annotated[bytes, Bytes(14)] = bytes(14)


class TableHeader(Record, endian="little"):
    """dBASE III."""

    version: u8 = const(3)
    year: u8
    month: u8
    day: u8
    row_count: u32 = derived()
    header_bytes: u16
    row_bytes: u16
    reserved: Annotated[bytes, Bytes(20)] = bytes(20)
    columns: Annotated[list[ColumnEntry], Until(b"\r")]


@cache
def table_row(widths: tuple[int, ...]) -> type[Record]:
    """A row of cells so wide. Its fields are numbered, since a column's name need not suit Python."""
    cells = [(f"cell_{number}", Annotated[bytes, Bytes(width)]) for number, width in enumerate(widths)]
    return make_record("Row", cells)


@cache
def table_rows(widths: tuple[int, ...]) -> type[Record]:
    rows = Annotated[list[table_row(widths)], Rest()]  # type: ignore[misc, valid-type]
    return make_record("Rows", [("rows", rows)])


class WaveFile(Record, endian="little"):
    """The chunks stay bytes: one of the game's sounds lacks the padding that RIFF asks for."""

    signature: bytes = const(b"RIFF")
    size_bytes: u32
    kind: bytes = const(b"WAVE")
    chunks: Annotated[bytes, Rest()]


class ChunkHeader(Record, endian="little"):
    kind: Annotated[bytes, Bytes(4)]
    size_bytes: u32


class WaveFormat(Record, endian="little"):
    encoding: u16
    channels: u16
    samples_per_second: u32
    bytes_per_second: u32
    frame_bytes: u16
    bits: u16


class WindowsBitmap(Record, endian="little"):
    signature: bytes = const(b"BM")
    file_bytes: u32
    reserved: u32
    pixels_offset: u32
    header_bytes: u32
    width: i32
    height: i32
    planes: u16
    bits_per_pixel: u16


class TextFile(Record):
    text: Annotated[str, Text(None, ENCODING)]
