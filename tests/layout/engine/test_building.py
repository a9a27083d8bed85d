"""What building works out, what it keeps, and what it refuses."""

import copy
import pickle
import struct
import zlib
from typing import Annotated

import pytest

from oldbytes.layout import (
    WORDS,
    At,
    Between,
    Bits,
    BuildError,
    Bytes,
    Count,
    Endian,
    If,
    ParseError,
    Pointer,
    Record,
    Rest,
    Switch,
    Text,
    Transform,
    Zlib,
    checksum,
    computed,
    const,
    derived,
    end_of,
    item_index,
    parent,
    read,
    root,
    size_of,
    sum_of,
    this,
    u8,
    u16,
    u32,
)
from tests.layout.declarations import define
from tests.layout.formats import Archive, Entry, Lump, TextString, Wad, archive_bytes, wad_bytes

pytestmark = pytest.mark.filterwarnings("error")
MEMBERS = [(b"A\0junk", b"first"), (b"B", b""), (b"C", b"third")]


def test_a_bigger_member_moves_the_later_ones_and_nothing_else():
    archive = Archive.parse(archive_bytes(*MEMBERS, gap=b"gap", tail=b"tail"))
    archive.blobs[0] = b"much bigger"
    assert archive.build() == archive_bytes(
        (b"A\0junk", b"much bigger"), *MEMBERS[1:], gap=b"gap", tail=b"tail"
    )


def test_a_record_made_from_nothing_gets_its_derived_values():
    archive = Archive(index=[Entry(name="", offset=0)] * 3, blobs=[b"a", b"bc"])
    assert archive.build() == archive_bytes((b"", b"a"), (b"", b"bc"))
    assert archive == Archive.parse(archive.build())


def test_a_failed_build_leaves_the_record_as_it_was():
    archive = Archive.parse(archive_bytes(*MEMBERS))
    archive.blobs.insert(0, b"no entry")
    before = copy.deepcopy(archive)
    with pytest.raises(
        BuildError,
        match=r"Archive.blobs: has 4 items and so needs 5 offsets, but length_of\(this.index\) is 4",
    ):
        archive.build()
    assert archive == before


class Linked(Record):
    next: Annotated["Linked | None", Pointer(u8, null=0, lazy=True)]


def test_a_pickle_follows_lazy_pointers_and_keeps_the_gaps():
    assert pickle.loads(pickle.dumps(Linked.parse(b"\2.\0tail"))).build() == b"\2.\0tail"


def test_copies_keep_the_junk():
    data = archive_bytes(*MEMBERS, tail=b"tail")
    archive = Archive.parse(data)
    assert copy.deepcopy(archive).build() == pickle.loads(pickle.dumps(archive)).build() == data


def test_a_record_inside_other_data_keeps_no_tail():
    record, end = read(TextString, bytearray(b"..\1\2\3\4.."), 2)
    assert (record.build(), end) == (b"\1\2\3\4", 6)


class Picture(Record, endian="little"):
    width: u8
    height: u8
    pixels: Annotated[bytes, Bytes(this.width * this.height)]
    area: int = computed(this.width * this.height)


def test_a_product_is_checked_and_not_guessed():
    picture = Picture.parse(b"\2\1ab")
    picture.pixels = b"abcd"
    with pytest.raises(BuildError, match=r"is 4 bytes long, but this.width \* this.height is 2"):
        picture.build()
    picture.height = 2
    assert (picture.build(), picture.area) == (b"\2\2abcd", 4)


def test_two_lists_cannot_disagree_about_their_count():
    class Pairs(Record):
        count: u8 = derived()
        left: Annotated[list[u8], Count(this.count)]
        right: Annotated[list[u8], Count(this.count)]

    assert Pairs(left=[1], right=[2]).build() == b"\1\1\2"
    with pytest.raises(BuildError, match=r"Pairs.left: has 1 item, but this.count is 2"):
        Pairs(left=[1], right=[2, 3]).build()


def test_conversion_keeps_unused_bits_per_word_and_leaves_pinned_things_alone():
    class Tag(Record, endian="little", pinned=True):
        number: u16

    class Network(Record, endian="big"):
        port: u16

    class Mixed(Record, endian="little"):
        string: TextString
        fixed: Annotated[u16, Endian("little")]
        tag: Tag
        network: Network

    little, big = bytes.fromhex("0102 0680 0102 0304 0506"), bytes.fromhex("0201 8006 0102 0304 0506")
    assert Mixed.parse(little).build(endian="big") == big
    assert Mixed.parse(big, endian="big").build() == big
    assert Mixed.parse(big, endian="big").build(endian="little") == little


class Guarded(Record, endian="little"):
    note: u8
    size: u8 = derived(size_of(this))
    body: Annotated[bytes, Bytes(2)]
    crc: u32 = checksum("crc32", over=this.body)


def test_a_wrong_checksum_stays_until_its_input_changes():
    wrong = b"\0\x63ab\1\2\3\4"
    record = Guarded.parse(wrong)
    record.note = 9
    assert record.build() == b"\x09" + wrong[1:]
    record.body = b"cd"
    assert record.build() == b"\x09\x63cd" + struct.pack("<I", zlib.crc32(b"cd"))
    record.body = b"ab"
    assert record.build() == b"\x09" + wrong[1:]
    assert Guarded(note=0, body=b"ab").build() == b"\0\x08ab" + struct.pack("<I", zlib.crc32(b"ab"))


def test_a_checksum_covers_values_that_building_rewrote():
    class Summed(Record, endian="big"):
        count: u8 = derived()
        items: Annotated[list[u8], Count(this.count)]
        total: u16 = checksum("sum")

    assert Summed(items=[200, 200]).build() == b"\2\xc8\xc8\x01\x92"


class Packed(Record, endian="little"):
    plain_size: u16 = derived()
    stored_size: u16 = derived()
    archive: Annotated[Archive, Bytes(this.stored_size), Transform(Zlib(), size=this.plain_size)]
    after: u8


def packed_bytes(plain, level):
    stored = zlib.compress(plain, level)
    return struct.pack("<HH", len(plain), len(stored)) + stored + b"\7"


def test_compressed_bytes_are_kept_until_their_content_changes():
    data = packed_bytes(archive_bytes(*MEMBERS, tail=b"inner tail"), 0)
    packed = Packed.parse(data)
    packed.after = 8
    assert packed.build() == data[:-1] + b"\x08"
    packed.after, packed.archive.blobs[1] = 7, b"new"
    assert packed.build() == packed_bytes(
        archive_bytes(MEMBERS[0], (b"B", b"new"), MEMBERS[2], tail=b"inner tail"), 0
    )


class TestPointers:
    HEAP = b"..one--two!"
    DATA = wad_bytes(HEAP, (b"TWO", 7, 3), (b"ONE", 2, 3), (b"SAME", 2, 3), (b"PART", 3, 2), tail=b"end")

    def test_order_gaps_sharing_and_overlap_survive(self):
        wad = Wad.parse(self.DATA)
        assert [lump.data for lump in wad.lumps] == [b"two", b"one", b"one", b"ne"]
        assert wad.build() == self.DATA

    def test_editing_a_shared_value_leaves_the_others(self):
        wad = Wad.parse(self.DATA)
        wad.lumps[1].data = b"FIRST"
        lumps = (b"TWO", 12, 3), (b"ONE", 5, 5), (b"SAME", 2, 3), (b"PART", 3, 2)
        assert wad.build() == wad_bytes(b"..oneFIRST--two!", *lumps, tail=b"end")

    def test_a_removed_value_takes_its_bytes_and_a_new_one_goes_before_the_tail(self):
        wad = Wad.parse(self.DATA)
        del wad.lumps[0]
        wad.lumps.append(Lump(name="NEW", data=b"fresh"))
        data = wad.build()
        assert b"two" not in data
        assert data.endswith(b"freshend")
        assert Wad.parse(data) == wad

    def test_a_value_from_another_file_does_not_bring_its_place(self):
        wad = Wad.parse(self.DATA)
        wad.lumps.append(Wad.parse(wad_bytes(b"..xyz", (b"OTHER", 2, 3))).lumps[0])
        assert [lump.data for lump in Wad.parse(wad.build()).lumps] == [b"two", b"one", b"one", b"ne", b"xyz"]

    def test_a_target_may_start_in_the_header(self):
        data = wad_bytes(b"abcd", (b"ALL", -12, 14), (b"MAGIC", -12, 4))
        assert Wad.parse(data).build() == data

    def test_offsets_count_from_their_origin_in_their_unit(self):
        class Strings(Record, endian="little"):
            offsets: Annotated[list[Annotated[u8, WORDS]], Count(u8)] = derived()
            texts: list[
                Annotated[str, Text(3, "ascii"), Pointer(this.offsets.each, origin=end_of(this.offsets))]
            ]

        assert Strings(texts=["abc", "de"]).build() == b"\2\0\2abc\0de\0"

    def test_entries_can_count_from_the_end_of_their_own_table(self):
        class Glyph(Record):
            width: u8
            offset: u8 = derived()
            pixels: Annotated[
                bytes | None,
                If(this.width != 0),
                Pointer(this.offset, origin=end_of(parent.glyphs)),
                Bytes(this.width),
            ]

        class Font(Record):
            glyphs: Annotated[list[Glyph], Count(u8)]

        font = Font.parse(b"\2\0\0\2\1.ab")
        font.glyphs.insert(0, Glyph(width=1, pixels=b"c"))
        assert font.build() == b"\3\1\3\0\0\2\1.abc"
        assert Font.annotate(font.build())["glyphs[0].pixels"].value == b"c"
        with pytest.raises(ParseError, match=r"Font.glyphs\[1\].offset at 0x4: need 1 byte, 0 left"):
            Font.parse(b"\2\1\0\2")

    def test_a_sub_stream_has_its_own_offsets_and_can_reach_the_file(self):
        class Inner(Record):
            near: Annotated[u8, Pointer(u8)]
            far: Annotated[u8, Pointer(u8, origin="file")]

        class Outer(Record):
            inner: Annotated[Inner, Bytes(u8)]

        assert Outer(inner=Inner(near=7, far=8)).build() == b"\3\2\4\7\x08"

    def test_a_lazy_pointer_is_followed_on_use_and_a_broken_one_does_not_block_building(self):
        class Lazy(Record):
            size: u8
            good: Annotated[bytes, Pointer(u8, lazy=True), Bytes(this.size)]
            broken: Annotated[u8, Pointer(u8, lazy=True)]

        record = Lazy.parse(b"\2\4\x63.ab")
        record.size = 1
        assert record.good == b"ab"
        with pytest.raises(ParseError, match=r"Lazy.broken .* outside the data"):
            _ = record.broken
        assert record.build() == b"\2\4\x63.ab"


class Door(Record, endian="little"):
    key: u16


class Pit(Record):
    depth: u8


def things(tag_default):
    class Thing(Record, endian="little"):
        kind: Annotated[int, Bits(u8, 0, 3)] = tag_default
        named: Annotated[bool, Bits(u8, 7)] = tag_default
        body: Annotated[Door | Pit, Switch(this.kind, {0: Door, 1: Pit})]
        name: Annotated[str | None, If(this.named), Text(u8, "ascii")]

    return Thing


def test_derived_tags_and_flags_follow_the_values():
    assert things(derived())(body=Pit(depth=5), name="x").build() == b"\x81\5\1x"


def test_other_tags_and_flags_have_to_agree():
    with pytest.raises(BuildError, match=r"Thing.body: holds a Pit, which is the case 1, but this.kind is 0"):
        things(0)(body=Pit(depth=5)).build()
    with pytest.raises(BuildError, match=r"Thing.name: has a value, but"):
        things(0)(body=Door(key=5), name="x").build()
    with pytest.raises(ParseError, match=r"Thing.body at 0x1: this.kind is 7, and the known cases are 0, 1"):
        things(0).parse(b"\7\0\0")


def test_items_see_their_parent_and_the_root():
    class Row(Record):
        cells: Annotated[bytes, Bytes(parent.widths[item_index])]
        extra: Annotated[u8 | None, If(root.version > 1)]

    class Sheet(Record):
        version: u8
        widths: Annotated[list[u8], Count(2)]
        rows: Annotated[list[Row], Count(2)]
        marks: Annotated[bytes, Bytes(sum_of(this.widths.each))]

    sheet = Sheet.parse(b"\2\1\2a\7bc\x08xyz")
    sheet.rows[0].cells, sheet.marks = b"", b"xy"
    assert sheet.build() == b"\2\0\2\7bc\x08xy"


def test_chunks_nest_and_the_last_may_lack_its_padding():
    class Chunk(Record, endian="little", pad_to=2):
        tag: Annotated[str, Text(1, "ascii")]
        body: Annotated[object, Bytes(u8), Switch(this.tag, {"L": list["Chunk"]}, default=bytes)]

    data = b"L\7a\1x?b\1y"
    chunk = Chunk.parse(data)
    assert chunk.build() == data
    chunk.body.append(Chunk(tag="c", body=b"zz"))
    assert chunk.build() == b"L\x0ca\1x?b\1y\0c\2zz"


def test_a_field_at_a_stored_offset_keeps_the_gap_before_it():
    class Header(Record):
        magic: bytes = const(b"M")
        start: u8 = derived()
        name: Annotated[str, Text(u8, "ascii")]
        data: Annotated[bytes, At(this.start), Rest()]

    header = Header.parse(b"M\6\1a..data")
    header.name = "abc"
    assert header.build() == b"M\x08\3abc..data"
    with pytest.raises(ParseError, match=r"Header.magic at 0x0: expected b'M', found b'X'"):
        Header.parse(b"X\6\1a..data")


def test_members_without_a_closing_offset_run_to_the_end():
    class Plain(Record):
        offsets: Annotated[list[u8], Count(u8)] = derived()
        members: Annotated[list[bytes], Between(this.offsets, to_end=True)]

    assert Plain(members=[b"a", b"bc"]).build() == b"\2\3\4abc"
    assert Plain.parse(b"\2\3\4abc").members == [b"a", b"bc"]


def test_a_masked_header_of_fixed_size_can_point_past_itself():
    top = define(
        "class Head(Record):\n    far: Annotated[u8, Pointer(u8)]\n"
        "class Top(Record):\n    head: Annotated[Head, Transform(Xor(0x80))]"
    )
    record = top.parse(b"\x82?\x87")
    assert record.head.far == 7
    record.head.far = 8
    assert record.build() == b"\x82?\x88"
