"""Single values: their bytes, and the cursor of each kind of buffer in each dialect."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import Error, FormatError, InvalidValueError, LimitError, UnsupportedError
from oldbytes.games import gamemaker
from oldbytes.games.gamemaker import (
    Buffer,
    DataType,
    Kind,
    OutOfRangeError,
    OutOfSpaceError,
    Seek,
    WrongTypeError,
    decode,
    encode,
)

T = DataType


@pytest.mark.parametrize(
    ("type", "value", "stored"),
    [
        (T.U8, 257.9, "01"),
        (T.U8, -1.9, "ff"),
        (T.S32, 0xFFFFFF80, "80ffffff"),
        (T.U64, -10, "f6ffffffffffffff"),
        (T.U64, 2**53 + 1, "0100000000002000"),
        (T.U16, math.nan, "0000"),
        (T.U32, -math.inf, "00000000"),
        (T.U16, np.uint8(7), "0700"),
        (T.F32, np.float32(1.5), "0000c03f"),
        (T.F32, 1e39, "0000807f"),
        (T.F64, -(10**400), "000000000000f0ff"),
        (T.F16, 0.3, "cc34"),
        (T.F16, 65535, "ff7b"),
        (T.F16, -65536, "00fc"),
        (T.F16, 1.9 * 2**-24, "0100"),
        (T.F16, -1e-9, "0080"),
        (T.BOOL, 0.5, "00"),
        (T.BOOL, 7, "01"),
        (T.STRING, "é😀", "c3a9f09f988000"),
        (T.TEXT, "a\udcff", "61ff"),
    ],
)
def test_gamemaker_bytes(type, value, stored):
    buffer = Buffer(16)
    buffer.write(type, value)
    assert encode(type, value).hex() == buffer.getvalue().hex() == stored


@pytest.mark.parametrize(
    ("type", "value", "stored"),
    [
        (T.U16, 258.7, "0102"),
        (T.S8, 255, "ff"),
        (T.BOOL, 7, "07"),
        (T.F32, 1.5, "3fc00000"),
        (T.U64, 2**53 + 1, "0020000000000000"),
        (T.TEXT, "a", "6100"),
    ],
)
def test_enigma_bytes(type, value, stored):
    assert encode(type, value, "enigma").hex() == stored


@pytest.mark.parametrize(
    ("type", "value"),
    [
        (T.U8, 256),
        (T.S8, -129),
        (T.U64, 2**63 - 1),
        (T.U32, math.nan),
        (T.U8, 10**5000),
        (T.F16, 1),
        (T.U8, "1"),
    ],
    ids=range(7),
)
def test_what_enigma_leaves_undefined_is_refused_and_stores_nothing(type, value):
    buffer = Buffer.from_bytes(b"\xaa" * 16, dialect="enigma")
    with pytest.raises(Error):
        buffer.write(type, value)
    assert (bytes(buffer), buffer.tell()) == (b"\xaa" * 16, 0)


def test_invalid_utf8_survives():
    assert encode(T.STRING, decode(T.STRING, b"\xff\xc3(\0rest")) == b"\xff\xc3(\0"


def outcome(work):
    try:
        return repr(work())
    except Error as error:
        return type(error)


@settings(max_examples=400)
@given(
    st.sampled_from(["gamemaker", "enigma"]),
    st.sampled_from(DataType),
    st.integers(-300, 300)
    | st.integers(-(2**65), 2**65)
    | st.floats()
    | st.booleans()
    | st.text("aé", max_size=3),
)
def test_reads_and_writes_agree_with_the_pair_of_functions(dialect, type, value):
    buffer = Buffer.from_bytes(b"\xaa" * 32, Kind.FIXED, dialect=dialect)

    def written():
        buffer.write(type, value)
        return bytes(buffer)[: buffer.tell()]

    assert outcome(written) == outcome(lambda: encode(type, value, dialect))
    assert set(bytes(buffer)[buffer.tell() :]) == {0xAA}
    buffer.poke(31, T.U8, 0)
    buffer.seek(0)
    assert outcome(lambda: buffer.read(type)) == outcome(lambda: decode(type, bytes(buffer), dialect))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Buffer(4, T.U8),
        lambda: Buffer(4, 1),
        lambda: Buffer(4).write(Kind.GROW, 1),
        lambda: Buffer(4).write(1, 1),
        lambda: Buffer(4).read(Seek.RELATIVE),
        lambda: Buffer(4).peek(0, 1),
        lambda: Buffer(4).seek(0, Kind.FIXED),
    ],
)
def test_one_enum_cannot_stand_for_another(mistake):
    with pytest.raises(TypeError, match="expected a"):
        mistake()


def test_alignment_comes_before_each_item_and_skips_bytes():
    buffer = Buffer.from_bytes(b"\xff" * 8, Kind.FIXED, 3)
    buffer.write(T.U8, 1)
    assert (buffer.alignment, buffer.tell()) == (4, 1)
    buffer.write(T.U8, 2)
    assert (bytes(buffer).hex(), buffer.tell()) == ("01ffffff02ffffff", 5)


def test_enigma_zeroes_padding_and_checks_it():
    buffer = Buffer.from_bytes(b"\xff" * 8, Kind.FIXED, 4, dialect="enigma")
    buffer.write(T.U8, 1)
    buffer.write(T.U8, 2)
    assert bytes(buffer).hex() == "0100000002ffffff"
    buffer.poke(2, T.U8, 9)
    buffer.seek(1)
    with pytest.raises(FormatError, match="at 0x2: expected a zero of padding, found 0x09"):
        buffer.read(T.U8)


@pytest.mark.parametrize(
    ("dialect", "size", "text", "grown"),
    [
        ("gamemaker", 0, "INIT DATA", 16),
        ("gamemaker", 5, "x" * 10, 20),
        ("gamemaker", 5, "four", 5),
        ("enigma", 5, "four", 6),
    ],
)
def test_growth(dialect, size, text, grown):
    buffer = Buffer(size, dialect=dialect)
    buffer.write(T.STRING, text)
    assert buffer.size == grown


def test_a_full_fixed_buffer():
    ours, theirs = Buffer(6, Kind.FIXED, 4), Buffer(3, Kind.FIXED, dialect="enigma")
    ours.write(T.U8, 1)
    with pytest.raises(OutOfSpaceError):
        ours.write(T.U32, 2)
    assert (bytes(ours), ours.tell(), ours.used_size) == (b"\1\0\0\0\0\0", 4, 1)
    theirs.write(T.U32, 0x01020304)
    theirs.write(T.U8, 9)
    assert (bytes(theirs), theirs.tell(), theirs.read(T.U8), theirs.read(T.U8)) == (b"\1\2\x09", 2, 9, 9)


def test_a_fast_buffer_holds_bytes():
    buffer = Buffer(8, Kind.FAST)
    buffer.write(T.S8, -1)
    for refused in (
        lambda: buffer.write(T.U16, 1),
        lambda: buffer.read(T.STRING),
        lambda: buffer.peek(0, T.BOOL),
    ):
        with pytest.raises(WrongTypeError):
            refused()
    assert buffer.tell() == 1


def test_items_cross_the_end_of_a_wrap_buffer():
    buffer = Buffer(6, Kind.WRAP)
    buffer.seek(10)
    buffer.write(T.STRING, "abcd")
    assert (bytes(buffer), buffer.tell(), buffer.used_size) == (b"cd\0\0ab", 3, 6)
    assert (buffer.seek(-2), buffer.read(T.STRING), buffer.tell()) == (4, "abcd", 3)
    assert buffer.peek(11, T.U16) == int.from_bytes(b"bc", "little")


def test_alignment_counts_on_through_the_laps_of_a_wrap_buffer():
    buffer = Buffer(6, Kind.WRAP, 4)
    for number in (1, 2, 3, 4):
        buffer.write(T.U8, number)
    assert bytes(buffer) == bytes([4, 0, 3, 0, 2, 0])


def test_seeking():
    ours, theirs = Buffer(8), Buffer(8, dialect="enigma")
    assert [ours.seek(3, Seek.END), ours.seek(9, Seek.RELATIVE), ours.seek(-1), ours.size] == [5, 8, 0, 8]
    assert [theirs.seek(-3, Seek.END), theirs.seek(9, Seek.RELATIVE), theirs.size] == [4, 13, 14]


def test_reading_past_the_end():
    buffer = Buffer.from_bytes(b"abc")
    assert (buffer.read(T.TEXT), buffer.tell(), Buffer().read(T.TEXT)) == ("abc", 3, "")
    for type in (T.U8, T.STRING):
        with pytest.raises(OutOfRangeError, match=r"at 0x3: expected a .* 0 left of its 3"):
            buffer.read(type)


@pytest.mark.parametrize(
    ("kind", "alignment", "fault"),
    [
        (Kind.FIXED, 1, lambda buffer: buffer.write(T.STRING, "abc")),
        (Kind.FIXED, 1, lambda buffer: buffer.read(T.STRING)),
        (Kind.WRAP, 1, lambda buffer: buffer.peek(0, T.STRING)),
        (Kind.WRAP, 1, lambda buffer: buffer.peek(2, T.U16)),
        (Kind.GROW, 1, lambda buffer: buffer.read(T.U32)),
        (Kind.FIXED, 4, lambda buffer: [buffer.write(T.U8, 1), buffer.write(T.U8, 1)]),
        (Kind.FIXED, 0, lambda buffer: buffer.write(T.U8, 1)),
        (Kind.FIXED, 0, lambda buffer: buffer.read(T.U8)),
        (Kind.FIXED, 0, lambda buffer: buffer.fill(0, T.U8, 1)),
        (Kind.FIXED, 1, lambda buffer: buffer.fill(4, T.U8, 1, 1)),
        (Kind.GROW, 1, lambda buffer: buffer.seek(2**40)),
    ],
)
def test_where_enigma_would_hang_or_overrun(kind, alignment, fault):
    with pytest.raises(Error):
        fault(Buffer.from_bytes(b"xyz", kind, alignment, dialect="enigma"))


def test_resize_and_used_size():
    buffer = Buffer(8, Kind.FIXED)
    buffer.write(T.U64, -1)
    buffer.resize(3)
    buffer.resize(5)
    assert (bytes(buffer), buffer.used_size, buffer.tell()) == (b"\xff\xff\xff\0\0", 3, 3)
    buffer.used_size = 99
    assert buffer.used_size == 5
    with pytest.raises(UnsupportedError, match="enigma dialect has no used size"):
        Buffer(dialect="enigma").used_size = 0


def test_sizes_are_checked():
    with pytest.raises(LimitError):
        Buffer(2**31)
    with pytest.raises(InvalidValueError):
        Buffer(4).resize(-1)


def test_an_address_lasts_until_the_size_changes():
    buffer = Buffer(4)
    view = buffer.address()
    part = view[1:]
    part[0] = 7
    assert (buffer.peek(1, T.U8), buffer.used_size) == (7, 0)
    buffer.seek(4)
    buffer.write(T.U8, 9)
    assert bytes(buffer) == b"\0\7\0\0\x09\0\0\0"
    with pytest.raises(ValueError, match="released"):
        view[0] = 1


def test_the_package_is_light_and_has_all_its_names():
    assert all(getattr(gamemaker, name) for name in gamemaker.__all__)
    code = (
        "import sys, oldbytes.games.gamemaker._manifest as m;"
        "assert m.__package__ + '._buffers.buffer' not in sys.modules;"
        "from oldbytes.games.gamemaker import Buffer, Runtime;"
        "assert not {'numpy', 'PIL', 'click', 'asyncio', 'oldbytes.layout'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
