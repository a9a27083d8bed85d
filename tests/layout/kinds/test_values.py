"""Each way of storing a value: literal bytes, the value, and what is refused."""

import enum
import math
from typing import Annotated

import pytest

from oldbytes.layout import (
    Align,
    At,
    Bits,
    BuildError,
    Bytes,
    Count,
    CText,
    Endian,
    Int,
    Pad,
    ParseError,
    Pointer,
    Rest,
    Size,
    Text,
    Transform,
    Unit,
    Until,
    Words,
    Xor,
    f16,
    f32,
    f64,
    i8,
    i24,
    i64,
    item,
    make_record,
    u8,
    u16,
    u24,
    u32,
    u64,
)
from oldbytes.layout._schema.running import build, parse
from tests.layout.declarations import Colour, Mode, VarInt

pytestmark = pytest.mark.filterwarnings("error")
both_paths = pytest.mark.parametrize("fast", [True, False], ids=["generated", "plain"])


def holder(annotation, **options):
    return make_record("One", [("value", annotation)], endian="little", **options)


class Sign(enum.IntEnum):
    MINUS = -1


STORED = [
    (u8, "ff", 255),
    (i8, "ff", -1),
    (u24, "010203", 0x030201),
    (i24, "feffff", -2),
    (u64, "ff" * 8, 2**64 - 1),
    (i64, "00" * 7 + "80", -(2**63)),
    (Annotated[int, Int(5)], "0000000001", 1 << 32),
    (Annotated[u32, Endian("big")], "00000102", 258),
    (f16, "003c", 1.0),
    (f32, "0000c0bf", -1.5),
    (f64, "000000000000f07f", math.inf),
    (bool, "01", True),
    (Annotated[bool, u32], "00000000", False),
    (Annotated[Colour, u8], "03", Colour.BLUE),
    (Annotated[Colour, u8], "02", 2),
    (Annotated[Mode, u8], "03", Mode(3)),
    (Annotated[int, Bits(u16, 6, 10, bias=1)], "c007", 32),
    (Annotated[int, Bits(u8, 4, 7, signed=True)], "e0", -2),
    (Annotated[Sign, Bits(u8, 0, 1, signed=True)], "03", Sign.MINUS),
    (Annotated[str, Text(4, "cp437")], "82410000", "éA"),
    (Annotated[str, Text(2, "ascii")], "4142", "AB"),
    (Annotated[str, Text(4, "ascii", pad=" ")], "20412020", " A"),
    (Annotated[str, Text(6, "utf-16-le")], "410000010000", "AĀ"),
    (Annotated[str, Text(u16, "cp932")], "020082a0", "あ"),
    (Annotated[str, Text(u8, "ascii", terminated=True)], "024100", "A"),
    (Annotated[str, CText("utf-8")], "c3a900", "é"),
    (Annotated[str, CText("ascii", terminator="$")], "4124", "A"),
    (Annotated[str, CText("utf-16-le")], "410000010000", "AĀ"),
    (Annotated[str, Text(None, "ascii")], "410042", "A\0B"),
    (Annotated[bytes, Words(u8)], "010708", b"\7\x08"),
    (Annotated[bytes, Size(1, Unit("triples", 3))], "010203", b"\1\2\3"),
    (Annotated[bytes, Until(b"\xff")], "01ff", b"\1"),
    (Annotated[bytes, Rest()], "0102", b"\1\2"),
    (Annotated[bytes, Bytes(2), Transform(Xor(b"\1\2"))], "0000", b"\1\2"),
    (Annotated[list[u16], Count(u8)], "0201000200", [1, 2]),
    (Annotated[list[u16], Bytes(u8)], "0401000200", [1, 2]),
    (Annotated[list[u16], Rest()], "01000200", [1, 2]),
    (Annotated[list[u16], Until(0xFFFE)], "0100feff", [1]),
    (Annotated[list[u16], Until(b"\xff")], "0100ff", [1]),
    (Annotated[list[u8], Until(item >= 128)], "0180", [1, 128]),
    (Annotated[list[Annotated[list[u8], Count(2)]], Count(2)], "01020304", [[1, 2], [3, 4]]),
    (Annotated[list[Annotated[u8, Align(2)]], Count(2)], "010002", [1, 2]),
    (Annotated[u8, Pad(2)], "000007", 7),
    (Annotated[u8, At(1)], "0007", 7),
    (Annotated[u8, Pointer(u8)], "0107", 7),
    (Annotated[u8 | None, Pointer(u8, null=0)], "00", None),
    (Annotated[list[u8], Count(Annotated[int, VarInt()])], "8001" + "00" * 128, [0] * 128),
]


@both_paths
@pytest.mark.parametrize(("annotation", "stored", "value"), STORED)
def test_bytes_and_value_correspond(annotation, stored, value, fast):
    record, data = holder(annotation), bytes.fromhex(stored)
    found = parse(record._layout_, data, fast=fast)[0].value
    assert (found, type(found)) == (value, type(value))
    assert build(record(value=value), fast=fast) == data


@both_paths
@pytest.mark.parametrize(
    ("annotation", "stored"),
    [
        (Annotated[str, Text(5, "ascii")], "41006a756e"),
        (Annotated[str, Text(2, "cp932")], "8790"),  # Decodes to a character that encodes as 81 E0.
        (Annotated[str, Text(2, "utf-8")], "ffc3"),
        (Annotated[str, Text(3, "utf-16-le")], "00d841"),
        (Annotated[str, CText("ascii", or_end=True)], "4142"),
        (f32, "0100a07f"),  # A signalling NaN, which a Python float makes quiet.
        (Annotated[list[f16], Count(2)], "003c01fc"),
        (bool, "02"),
        (Annotated[bool, Bits(u8, 1, 3)], "fd"),
        (Annotated[u8, Pad(2)], "aabb07"),
        (Annotated[int, VarInt()], "818000"),
        (Annotated[u8, Pointer(u8)], "03aabb07cc"),
        (u8, "07" + "aa" * 5),
    ],
)
def test_what_the_value_does_not_show_survives(annotation, stored, fast):
    data = bytes.fromhex(stored)
    assert build(parse(holder(annotation)._layout_, data, fast=fast)[0], fast=fast) == data


@both_paths
@pytest.mark.parametrize(
    ("annotation", "value", "reason"),
    [
        (u8, 256, "256 does not fit in u8 (0 to 255)"),
        (i24, -(1 << 23) - 1, "-8388609 does not fit in i24 (-8388608 to 8388607)"),
        (u16, "7", "expected a whole number, found '7'"),
        (u16, 1.0, "expected a whole number, found 1.0"),
        (f32, 1e39, "1e+39 does not fit in f32"),
        (bool, 2, "expected True or False, found 2"),
        (Annotated[int, Bits(u16, 6, 10, bias=1)], 0, "0 does not fit in 5 bits (1 to 32)"),
        (Annotated[int, Bits(u16, 0, 2)], 8, "8 does not fit in 3 bits (0 to 7)"),
        (Annotated[str, Text(2, "ascii")], "ABC", "'ABC' takes 3 bytes, and there is room for 2"),
        (Annotated[str, Text(2, "ascii", terminated=True)], "AB", "'AB' takes 3 bytes with its closing NUL"),
        (Annotated[str, Text(4, "cp437")], "a€", "'€' in 'a€' cannot be written in cp437"),
        (Annotated[str, Text(4, "ascii")], "a\0b", "holds a NUL"),
        (Annotated[str, CText("ascii")], "a\0b", "would end it early"),
        (Annotated[str, Text(u8, "ascii")], "a" * 256, "256 does not fit in u8"),
        (Annotated[bytes, Bytes(2)], b"a", "is 1 byte long, but the declaration says 2"),
        (Annotated[bytes, Words(u8)], b"abc", "3 bytes is not a whole number of words"),
        (Annotated[list[u8], Count(2)], [1], "has 1 item, but the declaration says 2"),
        (Annotated[list[u8], Until(0)], [1, 0], "would end the list early"),
        (Annotated[list[u8], Until(item == 0)], [1], "is the last item"),
        (Annotated[list[u8], Rest()], b"ab", "expected a list"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(annotation, value, reason, fast):
    with pytest.raises(BuildError) as caught:
        build(holder(annotation)(value=value), fast=fast)
    assert caught.value.where.startswith("One.value")
    assert reason in caught.value.message


@pytest.mark.parametrize(
    ("annotation", "stored", "message"),
    [
        (Annotated[str, CText("ascii")], "4142", "One.value at 0x0: no closing 00 in the 2 bytes left"),
        (Annotated[list[u16], Rest()], "010002", "One.value[1] at 0x2: need 2 bytes, 1 left"),
        (
            Annotated[list[u8], Count(i8)],
            "ff",
            "One.value at 0x0: the stored length is -1; it cannot be negative",
        ),
        (Annotated[list[u8], Until(b"\0")], "01", "One.value at 0x1: the data ends before the closing 00"),
    ],
)
def test_bad_bytes_get_a_sentence(annotation, stored, message):
    with pytest.raises(ParseError) as caught:
        holder(annotation).parse(bytes.fromhex(stored))
    assert str(caught.value) == message


@both_paths
def test_new_text_clears_the_old_text_and_leaves_the_junk_after_it(fast):
    record = holder(Annotated[str, Text(9, "ascii")]).parse(b"ABCD\0junk")
    record.value = "X"
    assert build(record, fast=fast) == b"X\0\0\0\0junk"
    record.value = "ABCDEF"
    assert build(record, fast=fast) == b"ABCDEF\0nk"


def test_junk_follows_an_item_that_moves():
    record = holder(Annotated[list[Annotated[str, Text(4, "ascii")]], Count(u8)]).parse(b"\2aa\0xbb\0y")
    record.value.insert(0, "new")
    assert record.build() == b"\3new\0aa\0xbb\0y"


def test_a_missing_terminator_comes_back_once_something_follows():
    record = holder(Annotated[list[Annotated[str, CText("ascii", or_end=True)]], Rest()]).parse(b"a\0b")
    record.value.append("c")
    assert record.build() == b"a\0b\0c\0"


def test_the_record_wide_rule_aligns_every_item():
    fields = [("a", u8), ("b", Annotated[str, CText("ascii")]), ("c", Annotated[list[u8], Count(u8)])]
    record = make_record("Save", fields, endian="little", align=4)
    assert record(a=1, b="x", c=[7, 8]).build() == b"\1\0\0\0x\0\0\0\2\0\0\0\7\0\0\0\x08"
