"""Damaged data gets a sentence, and costs no more than its size."""

import struct
import tracemalloc
import zlib
from typing import Annotated

import pytest

from oldbytes import Error
from oldbytes.core import LimitError, limits
from oldbytes.layout import (
    Bytes,
    Count,
    If,
    ParseError,
    Pointer,
    Record,
    Rest,
    Transform,
    Zlib,
    make_record,
    parent,
    this,
    u8,
    u16,
    u32,
)
from tests.layout.declarations import define
from tests.layout.formats import Archive, Entry, Wad, archive_bytes, wad_bytes

DATA = archive_bytes((b"A", b"first"), (b"B", b"second"))


def errors_of(record, data):
    """The message from parsing, and those in the annotated tree."""
    with pytest.raises(Error) as caught:
        record.parse(data)
    return str(caught.value), {str(node.error) for node in record.annotate(data).walk() if node.error}


def test_the_error_names_the_field_the_offset_and_the_shortfall():
    message = "Archive.index[1].offset at 0x18: need 4 bytes, 1 left"
    assert errors_of(Archive, DATA[:0x19]) == (message, {message})


def test_every_truncation_is_reported_alike_by_parse_and_annotate():
    for size in range(len(DATA)):
        message, annotated = errors_of(Archive, DATA[:size])
        assert annotated == {message}


def test_falling_offsets_are_named():
    data = bytearray(DATA)
    struct.pack_into("<I", data, 24, 3)
    message, annotated = errors_of(Archive, bytes(data))
    assert message == "Archive.blobs[0] at 0x29: it would end at 0x3, before it starts: offsets must not fall"
    assert message in annotated


class Empty(Record):
    nothing: Annotated[bytes, Bytes(parent.zero)]


@pytest.mark.parametrize(
    "item", [u8, Entry, Annotated[bytes, Bytes(u8)], Empty, Annotated[u8 | None, If(this.zero)]]
)
def test_a_huge_count_is_refused_before_allocating(item):
    record = make_record(
        "Many", [("zero", u8), ("items", Annotated[list[item], Count(u32)])], endian="little"
    )
    tracemalloc.start()
    try:
        message, annotated = errors_of(record, b"\0\xff\xff\xff\xff" + bytes(20))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "4294967295 items" in message or "empty items" in message
    assert annotated
    assert peak < 2_000_000


def test_items_that_take_no_bytes_cannot_fill_a_stream():
    record = make_record("Endless", [("zero", u8), ("items", Annotated[list[Empty], Rest()])])
    assert "would never end" in errors_of(record, b"\0\1")[0]


class Node(Record, endian="little"):
    left: Annotated["Node | None", Pointer(u16, null=0xFFFF)]
    right: Annotated["Node | None", Pointer(u16, null=0xFFFF)]


def chain(length, *, both=False):
    links = (struct.pack("<HH", 4 * at, 4 * at if both else 0xFFFF) for at in range(1, length))
    return b"".join(links) + b"\xff" * 4


def test_a_pointer_cycle_is_named():
    message, annotated = errors_of(Node, b"\4\0\xff\xff\0\0\xff\xff")
    assert "a cycle" in message
    assert message in annotated


def test_shared_pointers_cannot_multiply_the_work():
    with pytest.raises(ParseError, match="far more pointers"):
        Node.parse(chain(30, both=True))


def test_pointers_cannot_multiply_the_bytes():
    data = wad_bytes(bytes(10_000), *[(b"X", 0, 10_000)] * 50)
    with limits.changed(member_bytes=100_000), pytest.raises(LimitError, match="member-bytes"):
        Wad.parse(data)


def test_nesting_is_limited_and_the_limit_can_be_raised():
    assert Node.parse(chain(100)).build() == chain(100)
    message, annotated = errors_of(Node, chain(101))
    assert "--limit nesting=101" in message
    assert message in annotated
    with limits.changed(nesting=120):
        assert Node.parse(chain(120)).build() == chain(120)


def test_a_record_that_contains_itself_cannot_be_built():
    node = Node(left=None, right=None)
    node.left = node
    with pytest.raises(Error, match="this record contains itself"):
        node.build()


@pytest.mark.parametrize(
    ("size", "stored", "reason"),
    [
        (None, zlib.compress(bytes(2000)), "--limit member-bytes"),
        (10, zlib.compress(bytes(2000)), "should decode to 10 bytes, but gives more"),
        (5000, b"", "--limit member-bytes=5000"),
        (10, zlib.compress(bytes(9)), "should decode to 10 bytes, but gives 9"),
        (None, zlib.compress(b"abc")[:-2], "stops before its end"),
        (None, b"not zlib", "cannot be decoded with Zlib"),
    ],
)
def test_bad_compressed_data_is_refused(size, stored, reason):
    record = make_record("Packed", [("body", Annotated[bytes, Transform(Zlib(), size=size)])])
    with limits.changed(member_bytes=1000):
        message, annotated = errors_of(record, stored)
    assert reason in message
    assert message in annotated


def test_an_offset_in_decoded_data_says_so():
    record = make_record("Packed", [("body", Annotated[Entry, Transform(Zlib())])])
    message = errors_of(record, zlib.compress(bytes(10)))[0]
    assert message == "Packed.body.offset at 0x9: need 4 bytes, 1 left (counting in the decoded Packed.body)"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a: Annotated[u8, Pointer(u8, origin=start_of(parent.n))]", "the record has no parent"),
        ("n: u8; a: Annotated[bytes, Bytes(root.n[0])]", "something that is not a list"),
    ],
)
def test_a_path_that_only_the_data_can_check_is_named(body, expected):
    message, annotated = errors_of(define(f"class Top(Record):\n    {body}"), b"\1\1")
    assert expected in message
    assert message in annotated


def test_the_deepest_records_unpack_and_pack(cli, tmp_path):
    def unpack(depth, *options, status=0):
        (tmp_path / "deep.dat").write_bytes(chain(depth))
        layout = ("--layout", f"{__name__}:Node", *options)
        return cli("unpack", tmp_path / "deep.dat", tmp_path / str(depth), *layout, status=status)

    unpack(100)
    cli("pack", tmp_path / "100", tmp_path / "out.dat")
    assert (tmp_path / "out.dat").read_bytes() == chain(100)
    assert "--limit nesting=101" in unpack(101, status=2).stderr
    unpack(101, "--limit", "nesting=101")
    assert "--limit nesting=101" in cli("pack", tmp_path / "101", tmp_path / "over.dat", status=2).stderr
    cli("pack", tmp_path / "101", tmp_path / "over.dat", "--limit", "nesting=101")
    assert (tmp_path / "over.dat").read_bytes() == chain(101)
