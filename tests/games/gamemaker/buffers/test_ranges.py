"""Bulk operations, against models that move one byte at a time."""

import hashlib
import tracemalloc
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import FormatError, InvalidValueError, LimitError, limits
from oldbytes.games.gamemaker import Buffer, DataType, Kind, encode

kinds = st.sampled_from([Kind.FIXED, Kind.GROW, Kind.WRAP])
sizes, small = st.integers(1, 20), st.integers(0, 30)
many = settings(max_examples=400)


def numbered(size, kind, first=1, alignment=1):
    buffer = Buffer.from_bytes(bytes(range(first, first + size)), kind, alignment)
    buffer.used_size = 0
    return buffer


class Model:
    def __init__(self, buffer):
        self.data, self.kind, self.used = bytearray(bytes(buffer)), buffer.kind, 0

    def index(self, at):
        if self.kind is Kind.WRAP:
            return at % len(self.data)
        return at if 0 <= at < len(self.data) else None

    def extend(self, size):
        if self.kind is Kind.GROW:
            self.data = self.data.ljust(size, b"\0")

    def store(self, at, byte):
        if (index := self.index(at)) is not None:
            self.data[index], self.used = byte, max(self.used, index + 1)

    def check(self, buffer):
        assert (bytes(buffer), buffer.used_size, buffer.tell()) == (self.data, self.used, 0)


@many
@given(kinds, sizes, st.sampled_from([1, 2, 4, 8]), small, st.integers(0, 70), st.text("ab", max_size=5))
def test_fill(kind, size, alignment, offset, length, text):
    buffer = numbered(size, kind, alignment=alignment)
    model, item = Model(buffer), encode(DataType.STRING, text)
    at = offset % size if kind is Kind.WRAP else offset
    end = at + length if kind is Kind.WRAP else min(at + length, size)
    while at < end and (at % alignment or at + len(item) <= end):
        for byte in b"\0" if at % alignment else item:
            model.store(at, byte)
            at += 1
    buffer.fill(offset, DataType.STRING, text, length)
    model.check(buffer)


@many
@given(kinds, sizes, kinds, sizes, small, small, small)
def test_copy(source_kind, source_size, kind, size, offset, length, target_offset):
    source, target = numbered(source_size, source_kind), numbered(size, kind, 100)
    origin, model = Model(source), Model(target)
    start = offset if source_kind is Kind.WRAP else min(offset, source_size - 1)
    run = [origin.data[at] for at in map(origin.index, range(start, start + length)) if at is not None]
    model.extend(target_offset + len(run))
    for number, byte in enumerate(run):
        model.store(target_offset + number, byte)
    source.copy_to(target, offset, length, target_offset)
    model.check(target)
    assert source.md5(offset, length) == hashlib.md5(bytes(run)).hexdigest()


@many
@given(*[st.tuples(kinds, sizes, st.integers(-8, 12), st.integers(-5, 5))] * 2, st.integers(1, 4), sizes)
def test_copy_stride(source_side, target_side, item_size, count):
    source, target = numbered(*source_side[1::-1]), numbered(*target_side[1::-1], 100)
    origin, model = Model(source), Model(target)
    (offset, stride), (target_offset, target_stride) = source_side[2:], target_side[2:]
    start = offset + source.size * (offset < 0)
    target_start = target_offset + target.size * (target_offset < 0)
    model.extend(target_start + max(0, target_stride * (count - 1)) + item_size)
    for item, byte in ((item, byte) for item in range(count) for byte in range(item_size)):
        here, there = origin.index(start + item * stride + byte), target_start + item * target_stride + byte
        if here is None or model.index(there) is None:
            break
        model.store(there, origin.data[here])
    source.copy_stride_to(
        target,
        item_size=item_size,
        count=count,
        stride=stride,
        target_stride=target_stride,
        offset=offset,
        target_offset=target_offset,
    )
    model.check(target)


def test_fill_over_several_blocks():
    buffer = Buffer(900_001)
    buffer.fill(0, DataType.TEXT, "abc")
    assert bytes(buffer) == b"abc" * 300_000 + b"\0"


def test_enigma_fill_aligns_the_whole_range_and_rewinds():
    buffer = Buffer.from_bytes(b"\xff" * 12, Kind.FIXED, 4, dialect="enigma")
    buffer.seek(5)
    buffer.fill(1, DataType.U16, 0x0102, 7)
    assert (bytes(buffer).hex(), buffer.tell()) == ("ffffffff010200000102ffff", 0)


def test_enigma_leaves_a_spare_byte_and_starts_no_copy_past_the_end():
    source, target = Buffer.from_base64("AQI", dialect="enigma"), Buffer(2, dialect="enigma")
    source.copy_to(target, 0, 2, 2)
    assert (bytes(source), bytes(target)) == (b"\1\2\0", b"\0\0")
    source.copy_to(target, 0, 2, 1)
    assert bytes(target) == b"\0\1\2\0"


def test_huge_counts_on_small_buffers_take_no_time_or_memory():
    ring, target, most = numbered(4, Kind.WRAP), Buffer(3, Kind.WRAP), 2**31 - 1
    ring.copy_to(target, 0, most)
    assert bytes(target) == bytes([3, 1, 2])
    ring.copy_stride_to(target, item_size=1, count=most, stride=0, target_stride=1)
    assert bytes(target) == b"\1\1\1"
    target.fill(0, DataType.U8, 5, most)
    assert bytes(target) == b"\5\5\5"
    with pytest.raises(LimitError):
        ring.md5(0, most)
    with pytest.raises(LimitError):
        ring.copy_stride_to(Buffer(), item_size=4, count=most, stride=0, target_stride=4)


def test_a_buffer_is_not_copied_into_itself():
    buffer = Buffer(4)
    with pytest.raises(InvalidValueError, match="into itself"):
        buffer.copy_to(buffer)


def test_crc32():
    data = bytes(range(32, 96))
    assert Buffer.from_bytes(data).crc32() == 0xE809C6C8
    assert Buffer.from_bytes(data, dialect="enigma").crc32() == zlib.crc32(data)


@pytest.mark.parametrize(
    ("text", "data"),
    [("TQ==", b"M"), ("TWE", b"Ma"), ("T W\r\nFué", b"Man"), ("TQ==TQ==", b"MM"), ("T", b"")],
)
def test_base64(text, data):
    assert bytes(Buffer.from_base64(text)) == data


def test_enigma_stops_on_a_foreign_base64_character():
    with pytest.raises(FormatError, match="at 0x2"):
        Buffer.from_base64("TW Fu", dialect="enigma")


@pytest.mark.parametrize("size", [5, 17 << 20])
def test_zlib_round_trip_ignores_what_follows(size):
    packed = Buffer.from_bytes(b"x" * size).compress()
    packed.resize(packed.size + 9)
    assert bytes(packed.decompress()) == b"x" * size


@pytest.mark.parametrize(
    "data", [b"", b"plain", zlib.compress(b"abc")[:-1], zlib.compress(b"abc")[:-1] + b"?"]
)
def test_bad_zlib(data):
    with pytest.raises(FormatError, match="zlib"):
        Buffer.from_bytes(data).decompress()


def test_a_bomb_is_refused_in_little_memory():
    deflater = zlib.compressobj()
    first, more = (deflater.compress(bytes(1 << 20)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    bomb = Buffer.from_bytes(first + more * 2000)
    tracemalloc.start()
    try:
        with limits.changed(member_bytes=128 << 20), pytest.raises(LimitError):
            bomb.decompress()
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()
