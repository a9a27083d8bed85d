"""docs/reference/layout-shapes.md: where shapes go wrong or meet, and the kinds only data has."""

import random
import zlib

import pytest

from oldbytes import Error
from oldbytes.core import LimitError
from oldbytes.layout import BuildError, DeclarationError, Lzss, ParseError, Rle
from oldbytes.layout._engine.writer import Writing
from oldbytes.layout._expr.operations import Call
from oldbytes.layout._expr.places import StreamOf
from oldbytes.layout._expr.terms import Constant, Path
from oldbytes.layout._kinds.amounts import Amount, Anchor
from oldbytes.layout._kinds.frames import Delimited, Sized
from oldbytes.layout._kinds.lazy import Lazy
from oldbytes.layout._kinds.numbers import Integer
from oldbytes.layout._kinds.pointers import Pointed
from oldbytes.layout._kinds.strings import Blob
from oldbytes.layout._record import new_record
from oldbytes.layout._schema.layout import Field
from oldbytes.layout._schema.records import Nested
from oldbytes.layout._schema.running import build, parse
from tests.layout.declarations import define
from tests.layout.formats import Wad, wad_bytes

pytestmark = pytest.mark.filterwarnings("error")
both_ways = pytest.mark.parametrize("fast", [True, False])


def top(*lines):
    return define('class Top(Record, endian="little"):\n    ' + "\n    ".join(lines))


def own(name):
    return Path("this", 0, (name,))


def from_data(**kinds):
    record = new_record("Made", kinds)
    record._layout_.define(Field(name, kind) for name, kind in kinds.items())
    return record


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['t: Annotated[str, Text(2, "ascii")]', 'v: Annotated[int, Switch(this.t, {b"AB": u16})]'],
         "this.t is text and b'AB' is bytes, so they can never match; write 'AB'"),
        (["t: Annotated[bytes, Bytes(2)]", 'v: Annotated[u8 | None, If(this.t == "AB")]'], "write b'AB'"),
        (["t: u8", 'v: Annotated[u8 | None, If(one_of(this.t, 1, "A"))]'], "never match"),
        (['v: Annotated[int, Switch(peek(1), {(b"a", "b"): u8})]'], "peek(1) is bytes and 'b' is text"),
        (['v: Annotated[list[u8], Until(item == b"a")]'], "item is a number"),
        (["v: Annotated[u8, Pointer(-1)]"], 'origin="end"'),
        (['v: u8 = checksum("sum", over=this.w, decoded=True)', "w: u8"], "has no Transform"),
    ],
)  # fmt: skip
def test_what_could_never_work_is_refused(lines, message):
    with pytest.raises(DeclarationError) as caught:
        top(*lines)
    assert message in str(caught.value)


@pytest.mark.parametrize("start", ["parent", "root"])
def test_a_key_that_cannot_match_an_outer_field_is_refused(start):
    source = f"""
class Inner(Record):
    v: Annotated[int, Switch({start}.tag, {{"A": u8}})]
class Top(Record):
    tag: Annotated[bytes, Bytes(1)]
    inner: Inner"""
    with pytest.raises(DeclarationError, match="can never match"):
        define(source)


def test_a_name_in_quotes_that_never_comes_is_named_on_first_use():
    with pytest.raises(DeclarationError, match="its field a names Never, and no record of that name"):
        top('a: "Never"').parse(b"")


@pytest.mark.parametrize(
    ("lines", "data", "message"),
    [
        (["a: Annotated[int, BitInt(3)]", "b: Annotated[int, BitInt(6)]"], b"\0", "need 6 bits, 5 left"),
        (["a: u16", "b: Annotated[int, BitInt(this.a)]"], b"\xff\xff", "a number has 0 to 512 bits"),
        (["a: uleb128"], b"\x80" * 99, "does not end within 19 bytes"),
        (["a: Annotated[bytes, Rest(leave=4)]"], b"ab", "need 4 bytes, 2 left"),
        (["a: Annotated[u8, Valid(item < 3)]"], b"\3", "found 3, but it has to be that item < 3"),
        (["a: u8", "b: Annotated[u16, Endian(this.a)]"], b"\0\0\0", 'not "little" or "big"'),
        (["a: u16", "b: Annotated[bytes, Transform(Xor(this.a))]"], b"\0\1x", "an XOR key is a number"),
        (['a: Annotated[u8, Pointer(0, file="X")]'], b"", "it lies in X"),
        (["a: Annotated[list[Annotated[bytes, Bytes(0)]], While(item_index >= 0)]"], b"a", "would never end"),
    ],
)  # fmt: skip
def test_bad_input_gets_a_sentence(lines, data, message):
    with pytest.raises(ParseError) as caught:
        top(*lines).parse(data)
    assert message in str(caught.value)


@both_ways
@pytest.mark.parametrize(
    ("lines", "values", "message"),
    [
        (["a: Annotated[u8, Peek()]", "b: u8"], {"a": 1, "b": 2}, "it disagrees with another field"),
        (["a: Annotated[list[u8], While(peek(u8) > 0)]"], {"a": [1, 0]}, r"Top.a\[1\]: is an item, but"),
        (["a: Annotated[list[u8], While(peek(u8) > 0)]", "b: u8"], {"a": [1], "b": 1}, "Top.a: ends here"),
        (["a: Annotated[u8, Valid(item < 3)]"], {"a": 3}, "has to be valid"),
        (["a: Annotated[float, FixedPoint(u8, 4)]"], {"a": 16.0}, r"does not fit in 4.4 fixed point"),
        (["n: u8", "a: Annotated[bytes, Bytes(this.n % 4)]"], {"n": 1, "a": b"ab"},
         "this.n % 4 is 1, and building cannot run that backwards"),
    ],
)  # fmt: skip
def test_values_that_would_not_be_read_back_are_refused(lines, values, message, fast):
    with pytest.raises(BuildError, match=message):
        build(top(*lines)(**values), fast=fast)


@pytest.mark.parametrize(("first", "data"), [("high", b"\xb7\xa5"), ("low", b"\xf5\xa6")])
def test_bits_go_through_records_and_keep_what_is_unused(first, data):
    source = f"""
class Inner(Record):
    b: Annotated[int, BitInt(7, first="{first}")]
class Top(Record):
    a: Annotated[int, BitInt(3, first="{first}")]
    inner: Inner"""
    record = define(source).parse(data)
    assert (record.a, record.inner.b, record.build()) == (5, 0x5E, data)
    root = type(record).annotate(data)
    assert sum(place.bit_count for place in root["inner.b"].locations) == 7
    root["inner.b"].set(0)
    assert root.document.data == {"high": b"\xa0\x25", "low": b"\x05\xa4"}[first]


def test_a_new_key_encodes_the_same_content_anew():
    record = top("key: u8", "a: Annotated[bytes, Transform(Xor(this.key))]").parse(b"\1a")
    record.key = 2
    assert record.build() == b"\2b"


def test_a_checksum_of_decoded_bytes_follows_an_edit():
    record = top(
        'crc: u32 = checksum("crc32", over=this.a, decoded=True)', "a: Annotated[bytes, Transform(Zlib())]"
    )
    edited = record.parse(record(a=b"old").build())
    edited.a = b"new"
    assert edited.build()[:4] == zlib.crc32(b"new").to_bytes(4, "little")


CODECS = [
    *(Rle(scheme, 7) for scheme in ("packbits", "pcx", "pairs", "escape")),
    Lzss(),
    Lzss(word="little", distance_bias=0, shortest=2, fill=0),
    Lzss(word="big", length_first=True, distance_bias=1, first_flag="high", literal_flag=0),
    Lzss(length_bits=6, start=0),
]


@pytest.mark.parametrize("codec", CODECS, ids=repr)
def test_a_codec_gives_back_what_it_packed_and_survives_any_bytes(codec):
    rng = random.Random(1)
    words = [rng.randbytes(rng.randrange(1, 9)) for _ in range(40)] + [b"\7" * 300, b"\xff\xff"]
    for count in (0, 1, 2, 9, 900):
        plain = b"".join(rng.choices(words, k=count))
        stored = codec.encode(plain)
        assert codec.decode(stored, len(plain)) == plain
        assert codec.decode_start(memoryview(stored + b"more"), len(plain), len(plain)) == (
            plain,
            len(stored),
        )
    assert len(stored) < len(plain)
    with pytest.raises(LimitError):
        codec.decode(stored, len(plain) - 1)
    for _ in range(50):
        try:
            assert len(codec.decode(rng.randbytes(rng.randrange(40)), 500)) <= 500
        except (ValueError, Error):
            continue


@pytest.mark.parametrize(
    ("codec", "stored", "plain"),
    [
        (Rle(), "feaa 0280002a 80", "aaaaaa 80002a"),
        (Rle("pcx"), "c305 01 c1c8", "050505 01 c8"),
        (Rle("escape", 0xFE), "01 fe0402", "01 02020202"),
        (CODECS[6], "20 6162 1001", "6162 61626162"),
        (Lzss(), "00 0000", "202020"),
    ],
)
def test_the_codecs_read_the_usual_forms(codec, stored, plain):
    assert codec.decode(bytes.fromhex(stored), 99) == bytes.fromhex(plain)


@both_ways
def test_growing_a_member_takes_one_pass(fast, monkeypatch):
    wad, passes, begin = Wad.parse(wad_bytes(b"onetwo", (b"A", 0, 3), (b"B", 3, 3))), [], Writing.finish
    wad.lumps[0].data = b"first"
    monkeypatch.setattr(Writing, "finish", lambda writing: passes.append(1) or begin(writing))
    assert build(wad, fast=fast) == wad_bytes(b"firsttwo", (b"A", 0, 5), (b"B", 5, 3))
    assert len(passes) == 1


def test_members_that_were_aligned_stay_so():
    wad = Wad.parse(wad_bytes(b"a...bb..ccc.", (b"A", 0, 1), (b"B", 4, 2), (b"C", 8, 3)))
    wad.lumps[0].data = b"longer"
    wad.lumps.append(type(wad.lumps[0])(name="D", data=b"d"))
    assert [lump.offset % 4 for lump in Wad.parse(wad.build()).lumps] == [0] * 4


@both_ways
@pytest.mark.parametrize(
    ("options", "data", "value", "edited"),
    [
        ({"terminator": b"|"}, b"ab|!", b"ab", b"x|!"),
        ({"terminator": b"|", "consume": False}, b"ab|", b"ab", b"x|"),
        ({"amount": Amount(Constant(4)), "pad": b"."}, b"ab..!", b"ab", b"x...!"),
        ({"amount": Amount(Constant(4)), "terminator": b"|", "pad": b"."}, b"ab|?!", b"ab", b"x|..!"),
    ],
)
def test_terminators_and_padding(options, data, value, edited, fast):
    record = parse(from_data(a=Delimited(Blob(), False, **options), b=Integer(1))._layout_, data, fast=fast)[
        0
    ]
    assert (record.a, build(record, fast=fast)) == (value, data)
    record.a = b"x"
    assert build(record, fast=fast) == edited
    record.a = b"x|" if "terminator" in options else b"x."
    with pytest.raises(BuildError, match="would not be read back whole"):
        build(record, fast=fast)


@both_ways
@pytest.mark.parametrize("ahead", [True, False])
def test_a_lazy_value_can_be_used_early_and_a_broken_one_does_no_harm(ahead, fast):
    def at(name, offset):
        return Lazy(Pointed(Integer(1), Amount(Constant(offset))), name, ahead)

    made = from_data(
        body=Blob(Amount(Call("abs", abs, (own("size"),)))), size=at("size", 3), broken=at("broken", 9)
    )
    record = parse(made._layout_, b"ab.\2", fast=fast)[0]
    assert (record.body, record.size, build(record, fast=fast)) == (b"ab", 2, b"ab.\2")
    assert made.annotate(b"ab.\2")["body"].value == b"ab"
    with pytest.raises(ParseError, match=r"Made.broken .* outside the data"):
        _ = record.broken


@both_ways
def test_a_value_in_the_stream_of_another_field_changes_only_in_place(fast):
    table = from_data(head=Integer(1))
    table._layout_.scoped = True
    name = Pointed(Blob(terminator=b"\0"), Amount(own("at")), Anchor(into=StreamOf(own("table"))))
    made = from_data(
        at=Integer(1), table=Sized(Nested(table._layout_), True, amount=Amount(Constant(4))), name=name
    )
    record = parse(made._layout_, b"\1\7ab\0", fast=fast)[0]
    record.name = b"cd"
    assert build(record, fast=fast) == b"\1\7cd\0"
    record.name = b"longer"
    with pytest.raises(BuildError, match="cannot change its size"):
        build(record, fast=fast)


@pytest.mark.parametrize("lazy", [False, True])
def test_items_behind_a_pointer_are_aligned_from_their_records_start(lazy):
    items = f"items: Annotated[list[Annotated[u8, Align(2)]], Count(2), Pointer(this.at, lazy={lazy})]"
    table = top("at: u8", items).parse(b"\1-a-b")
    table.items[1] = ord("c")
    assert table.build() == b"\1-a-c"


@both_ways
def test_the_spare_bits_of_the_last_byte_hold_no_further_byte(fast):
    record = top("flags: Annotated[int, BitInt(3)]", "rest: Annotated[list[u8], Rest()]")
    assert parse(record._layout_, b"\xff", fast=fast)[0].rest == []


@both_ways
@pytest.mark.parametrize("lazy", [False, True])
def test_an_offset_from_the_stream_position_counts_from_its_own_first_byte(fast, lazy):
    record = top("n: u8", f"value: Annotated[u8, Pointer(u8, origin=stream_position, lazy={lazy})]")
    parsed = parse(record._layout_, b"\0\2abc", fast=fast)[0]
    assert (parsed.value, parsed.build()) == (ord("b"), b"\0\2abc")
