"""A few bytes of data or of a stored declaration cannot ask for any amount of time or memory."""

import contextlib
import json
import zlib
from typing import Annotated

import pytest

from oldbytes import Error
from oldbytes.core import LimitError, limits
from oldbytes.layout import (
    Align,
    At,
    Between,
    Bytes,
    Count,
    CText,
    DeclarationError,
    If,
    Int,
    Pad,
    ParseError,
    Pointer,
    Text,
    Transform,
    Zlib,
    computed,
    derived,
    length_of,
    make_record,
    root,
    this,
    u8,
    u16,
    u32,
)
from oldbytes.layout._folder.packer import Memory, pack
from oldbytes.layout._folder.stored_declaration import dump_declaration

NOTHING = Annotated[bytes, Bytes(0)]
SMALL = {"file_bytes": 1000, "member_bytes": 1000}


def record(*fields, **options):
    return make_record("Top", fields, endian="little", **options)


def nested_lists(item, spec, depth):
    for _ in range(depth):
        item = Annotated[list[item], spec]
    return item


def doubled(depth):
    inner = record()
    for _ in range(depth):
        inner = record(("a", inner), ("b", inner))
    return inner


def packed(top, values, files=(), **kept):
    kept = {
        "version": 1,
        "record": "Top",
        "endian": None,
        "omitted": [],
        "before": {"bytes": ""},
        "notes": {},
    } | kept
    kept.setdefault("declaration", dump_declaration(top._layout_))
    texts = {"kept.json": json.dumps(kept).encode(), "fields.json": json.dumps(values).encode()}
    return pack(Memory({**texts, **dict(files)}), None, rebuild=False)[1].data


@pytest.mark.parametrize(
    "annotation",
    [
        nested_lists(NOTHING, Count(this.n), 8),
        nested_lists(NOTHING, Between(root.offsets.each), 8),
        doubled(60),
    ],
    ids=["counts", "offsets", "records"],
)
def test_empty_values_cannot_multiply(annotation):
    top = record(("n", u8), ("offsets", Annotated[list[u8], Count(this.n)]), ("many", annotation))
    data = bytes([50, *[51] * 50]) + bytes(60)
    with pytest.raises(ParseError, match="far more empty items"):
        top.parse(data)
    assert any("far more empty items" in str(node.error) for node in top.annotate(data).walk())


def test_the_allowance_for_empty_items_is_exact():
    top = record(("items", Annotated[list[NOTHING], Count(u32)]))
    assert len(top.parse((20_016).to_bytes(4, "little")).items) == 20_016
    with pytest.raises(ParseError, match="far more empty items"):
        top.parse((20_017).to_bytes(4, "little"))


def test_a_lazy_tree_pays_once_for_each_place():
    top = record(("items", Annotated[list[Annotated[bytes, Bytes(u8), Transform(Zlib())]], Count(u8)]))
    data = top(items=[bytes(100)] * 100).build()
    with limits.changed(member_bytes=10_000):
        items = top.annotate(data)["items"]
        assert [bytes(item.content) for _ in range(3) for item in items] == [bytes(100)] * 300


def test_a_lazy_tree_stops_decoding_bombs(monkeypatch):
    bomb = Annotated[bytes, Bytes(u8), Transform(Zlib())]
    top = record(("items", Annotated[list[bomb], Count(u8)]))
    data, calls, inflater = top(items=[bytes(50_000)] * 50).build(), [], zlib.decompressobj
    monkeypatch.setattr(zlib, "decompressobj", lambda wbits: calls.append(wbits) or inflater(wbits))
    with limits.changed(member_bytes=20_000):
        assert all(isinstance(item.error, LimitError) for item in top.annotate(data)["items"])
    assert len(calls) == 2


@pytest.mark.parametrize(
    "annotation",
    [nested_lists(NOTHING, Count(1 << 40), 1), nested_lists(NOTHING, Count(9), 12), doubled(60)],
    ids=["count", "counts", "records"],
)
def test_pack_makes_no_huge_value_that_the_folder_leaves_out(annotation):
    top = record(("many", annotation))
    with pytest.raises(LimitError, match="values that it leaves out"):
        packed(top, {}, omitted=["Top.many"])
    with pytest.raises(Error, match=r"has 0 items|expected the fields"):
        packed(top, {"many": []})


@pytest.mark.parametrize(
    ("item", "value"),
    [
        (Annotated[u8, Pad(99)], 0),
        (Annotated[u8, Align(200, origin="stream")], 0),
        (Annotated[u8, Pointer(u16, align=200)], 0),
        (Annotated[str, Text(100, "ascii")], ""),
        (Annotated[str, Text(100, "ascii"), Pointer(u16)], ""),
        (Annotated[str, Text(100, "ascii"), Bytes(u8), Transform(Zlib())], ""),
        (Annotated[str, CText("ascii", terminator="$" * 100)], ""),
        (record(size=100, padded=True), {}),
        (Annotated[bytes, Bytes(100)], {"file": "one.bin"}),
    ],
)
def test_what_is_packed_stays_under_the_limit_for_a_file(item, value):
    top = record(("items", Annotated[list[item], Count(u8)]))
    with limits.changed(**SMALL):
        assert top.parse(packed(top, {"items": [value] * 4}, {"one.bin": bytes(100)})).items
        with pytest.raises(LimitError, match="--limit file-bytes"):
            packed(top, {"items": [value] * 11}, {"one.bin": bytes(100)})


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (Annotated[u8, At(this.size - 1)], 0),
        (Annotated[str, Text(this.size - 4, "ascii", pad=" ")], ""),
    ],
)
def test_the_limit_for_a_file_is_exact(annotation, value):
    top = record(("size", u32), ("last", annotation))
    with limits.changed(**SMALL):
        assert [len(packed(top, {"size": size, "last": value})) for size in (999, 1000)] == [999, 1000]
        for size in (1001, 0xFFFFFFFF):
            with pytest.raises(LimitError, match="--limit file-bytes"):
                packed(top, {"size": size, "last": value})


def test_a_huge_alignment_is_refused_before_it_is_filled():
    top = record(("value", Annotated[u8, Pointer(u32, align=1 << 60)]))
    with pytest.raises(LimitError, match="--limit file-bytes"):
        top(value=1).build()


def test_a_stream_that_could_not_be_opened_again_is_not_built():
    top = record(("body", Annotated[bytes, Transform(Zlib())]))
    with limits.changed(member_bytes=1000):
        assert top.parse(top(body=bytes(1000)).build()).body == bytes(1000)
        with pytest.raises(LimitError, match="--limit member-bytes=1001"):
            top(body=bytes(1001)).build()


def test_a_derived_table_cannot_grow_without_end():
    top = record(
        ("table", Annotated[list[u8], Count(u8)], derived()),
        ("far", Annotated[u8, Pointer(length_of(this.table), align=4096)]),
    )
    with limits.changed(member_bytes=1000), pytest.raises(LimitError, match=r"this\.table"):
        top(far=1).build()


@pytest.mark.parametrize("wrap", [If(this.n), Pointer(u8)])
def test_a_huge_size_is_a_mistake_wherever_it_is(wrap):
    with pytest.raises(DeclarationError, match="over the limit for a file"):
        record(("n", u8), ("text", Annotated[str, Text(1 << 40, "ascii"), wrap]))


@pytest.mark.parametrize(
    ("first", "step"),
    [
        (this.n, lambda x: x * x),
        (this.text, lambda x: x + x),
        (this.n, lambda x: x << 2000),
        (this.text, lambda x: x % 1),
    ],
)
def test_computed_values_cannot_grow_without_end(first, step):
    chain = [(f"v{at + 1}", int, computed(step(root[f"v{at}"]))) for at in range(60)]
    top = record(("n", u8), ("text", Annotated[str, CText("ascii")]), ("v0", int, computed(first)), *chain)
    with pytest.raises(ParseError, match="cannot work out"):
        top.parse(b"\3%99999999999d\0")


def test_fields_computed_from_each_other_are_a_mistake():
    with pytest.raises(DeclarationError, match="computed from itself: a from b from a"):
        record(("a", int, computed(this.b)), ("b", int, computed(this.a + 1)))


def test_a_circle_through_the_root_is_a_sentence():
    top = record(("a", u8), ("b", int, computed(root.b)))
    with pytest.raises(ParseError, match=r"root\.b"):
        top.parse(b"\1")
    with pytest.raises(ParseError, match="computed from itself"):
        _ = top.view(bytearray(1)).b


def test_a_damaged_memo_gives_no_python_warning(recwarn):
    top = record(("name", Annotated[str, Text(2, "ascii")]), ("flag", bool))
    for memo in (["A", 7], ["A"], {"items": {"99999999999": 1}}, 0, "", []):
        with contextlib.suppress(Error):
            assert packed(top, {"name": "A", "flag": True}, notes={"memos": {"name": memo}}) == b"A\0\1"
    assert not recwarn


def test_the_allowance_for_pointers_is_exact():
    top = record(("items", Annotated[list[Annotated[u8, Pointer(root.at)]], Count(u32)]))
    top = record(("at", u16), ("inner", top))
    with pytest.raises(ParseError, match="far more pointers"):
        top.parse(b"\0\0" + (20_004).to_bytes(4, "little"))
    assert len(top.parse(b"\0\0" + (20_003).to_bytes(4, "little")).inner.items) == 20_003


def test_the_widest_numbers():
    top = record(("n", Annotated[int, Int(64)]), ("shifted", int, computed(this.n << 2047)))
    assert top.parse((1).to_bytes(64, "little")).shifted == 1 << 2047
    with pytest.raises(ParseError, match="too large"):
        _ = top.parse((2).to_bytes(64, "little")).shifted
    with pytest.raises(DeclarationError, match="at most 64 bytes"):
        record(("n", Annotated[int, Int(65)]))
