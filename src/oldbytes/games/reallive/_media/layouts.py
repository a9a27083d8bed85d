"""The bytes of the media files."""

from typing import Annotated

from oldbytes.layout import (
    Between,
    Bytes,
    Count,
    Doc,
    If,
    Pointer,
    Record,
    Rest,
    Text,
    Until,
    const,
    derived,
    i32,
    this,
    u8,
    u16,
    u32,
)


class G00Region(Record, endian="little"):
    """What scripts call a pattern. The second corner is inside it."""

    x1: i32
    y1: i32
    x2: i32
    y2: i32
    origin_x: i32
    origin_y: i32


class G00Regions(Record, endian="little"):
    count: u32 = derived()
    items: Annotated[list[G00Region], Count(this.count)]


class G00File(Record, endian="little"):
    type: Annotated[u8, Doc("0 is opaque, 1 has a palette, 2 has regions")]
    width: u16
    height: u16
    regions: Annotated[G00Regions | None, If(this.type == 2)] = None
    block_bytes: u32 = derived()
    unpacked_bytes: Annotated[u32, Doc("Type 0 states four bytes a pixel, though three come out")]
    packed: Annotated[bytes, Bytes(this.block_bytes - 8)]


class G00Palette(Record, endian="little"):
    """The unpacked block of type 1."""

    count: u16 = derived()
    bgra: Annotated[bytes, Bytes(this.count * 4)]
    indices: Annotated[bytes, Rest()]


class G00Slot(Record, endian="little"):
    offset: i32
    size_bytes: Annotated[i32, Doc("0 if the pattern is empty; negative if it repeats an earlier one")]


class G00Slots(Record, endian="little"):
    """The start of the unpacked block of type 2: where each region's pattern is."""

    count: u32 = derived()
    items: Annotated[list[G00Slot], Count(this.count)]


class G00Part(Record, endian="little"):
    x: u16
    y: u16
    has_alpha: u16
    width: u16
    height: u16
    spare: Annotated[bytes, Bytes(82)] = bytes(82)
    bgra: Annotated[bytes, Bytes(this.width * this.height * 4)]


class G00Pattern(Record, endian="little"):
    kind: u16 = 1
    count: u16 = derived()
    x: Annotated[i32, Doc("With y, width and height, the box around the parts")]
    y: i32
    width: i32
    height: i32
    origin_x: i32
    origin_y: i32
    region_width: i32
    region_height: i32
    spare: Annotated[bytes, Bytes(80)] = bytes(80)
    parts: Annotated[list[G00Part], Count(this.count)]


class PdtPalette(Record, endian="little"):
    bgrx: Annotated[bytes, Bytes(1024)]
    distances: Annotated[list[u32], Count(16), Doc("How far back each kind of match copies from")]


class PdtFile(Record, endian="little"):
    magic: bytes = const(b"PDT1")
    version: Annotated[u32, Doc("48 is PDT10, in direct colour; 49 is PDT11, with a palette")]
    file_bytes: u32
    width: u32
    height: u32
    spare: Annotated[bytes, Bytes(8)] = bytes(8)
    alpha_offset: Annotated[u32, Doc("0 if the picture is opaque")]
    palette: Annotated[PdtPalette | None, If(this.version == 49)] = None
    packed: Annotated[bytes, Rest(), Doc("The colours, then any alpha")]


class GanValue(Record, endian="little"):
    tag: Annotated[i32, Doc("From 30100: pattern, x, y, milliseconds, alpha, z")]
    value: i32


class GanValues(Record, endian="little"):
    values: Annotated[list[GanValue], Until((999999).to_bytes(4, "little"))]


class GanSet(Record, endian="little"):
    mark: i32 = const(30000)
    count: u32 = derived()
    frames: Annotated[list[GanValues], Count(this.count)]


class GanFile(Record, endian="little"):
    magic: bytes = const(b"\x10\x27\0\0\x10\x27\0\0\x74\x27\0\0")
    picture: Annotated[str, Text(u32, "cp932", terminated=True)]
    mark: i32 = const(20000)
    count: u32 = derived()
    sets: Annotated[list[GanSet], Count(this.count)]


class NwaHeader(Record, endian="little"):
    """Samples are counted over all the channels."""

    channels: u16
    bits: u16
    rate: u32
    level: Annotated[i32, Doc("-1 is plain samples; 0 to 5 are lossy")]
    uses_runs: u32 = 0
    blocks: u32 = 0
    pcm_bytes: u32
    file_bytes: u32 = 0
    samples: u32
    block_samples: u32 = 0
    last_block_samples: u32 = 0
    unknown: u32 = 0


class NwaFile(NwaHeader):
    offsets: Annotated[list[u32] | None, If(this.level >= 0), Count(this.blocks)] = None
    data: Annotated[bytes, Rest()]


class NwkEntry(Record, endian="little"):
    size_bytes: u32 = 0
    offset: u32 = 0
    number: u32


class OvkEntry(NwkEntry):
    frames: u32


class NwkIndex(Record, endian="little"):
    count: u32 = derived()
    index: Annotated[list[NwkEntry], Count(this.count)]


class OvkIndex(Record, endian="little"):
    count: u32 = derived()
    index: Annotated[list[OvkEntry], Count(this.count)]


class NwkFile(NwkIndex):
    voices: list[Annotated[bytes, Pointer(this.index.each.offset), Bytes(this.index.each.size_bytes)]]


class OvkFile(OvkIndex):
    voices: list[Annotated[bytes, Pointer(this.index.each.offset), Bytes(this.index.each.size_bytes)]]


class KoeEntry(Record, endian="little"):
    number: u16
    blocks: u16
    offset: u32 = 0


class KoeIndex(Record, endian="little"):
    magic: bytes = const(b"KOEPAC")
    spare: Annotated[bytes, Bytes(10)] = bytes(10)
    count: u32 = derived()
    unknown: u32 = 0
    rate: Annotated[u32, Doc("0 means 22050")] = 0
    more: u32 = 0
    index: Annotated[list[KoeEntry], Count(this.count)]


class KoeFile(KoeIndex):
    voices: Annotated[list[bytes], Between(this.index.each.offset, to_end=True)]
