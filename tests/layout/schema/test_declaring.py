"""Mistakes fail when the class is defined; and the ways in which a class can be defined."""

import gc
import linecache
import subprocess
import sys
from typing import Annotated, ClassVar

import pytest

from oldbytes.layout import (
    WORDS,
    At,
    Bits,
    Count,
    DeclarationError,
    Endian,
    Record,
    Text,
    describe,
    i16,
    make_record,
    this,
    u8,
    u16,
)
from tests.layout.declarations import Colour, define
from tests.layout.formats import Archive, Entry, TextString

MISTAKES = [
    ("", "a: u16", 'Top.a: it needs a byte order: write class Top(Record, endian="little")'),
    ('endian="middle"', "a: u8", 'Top: endian is "little" or "big"'),
    ("sise=1", "a: u8", "there is no class keyword sise"),
    (
        "size=2",
        "a: u8",
        "declared with size=2, and its fields take 1 byte; if the rest is unused, add padded=True",
    ),
    ("size=1, padded=True", "a: u8; b: u8", "size=1, and its fields take 2 bytes"),
    ('endian="big"', "a: u16; b: Annotated[u8, At(1)]", "b at byte 1 overlaps a, which takes bytes 0 to 1"),
    ('endian="big"', "a: u16; b: Annotated[bool, Bits(u16, 0, at=0)]", "b at byte 0 overlaps a"),
    (
        "",
        "a: Annotated[int, Bits(u8, 0, 3)]; b: Annotated[int, Bits(u8, 3, 4)]",
        "Top.b: it overlaps a in bit 3",
    ),
    ("", "a: Annotated[int, Bits(u8, 4, 8)]", "a word of 8 bits has no bit 8"),
    ("", "build: u8", "Top.build: build is a method of every record; call the field build_"),
    ("", "_a: u8", "does not start with an underscore"),
    ("", "a = u8", "a field needs an annotation"),
    ("", "a: int", "say which integer it is"),
    ("", "a: bytes", "say how many bytes"),
    ("", "a: list[u8]", "say how long the list is"),
    ("", "a: u8 | None", "it needs If(...)"),
    ("", "a: Annotated[u8, Count(2)]", "Count does not apply to int"),
    ("", "a: Annotated[bytes, Rest]", "write Rest(...), with brackets"),
    ("", 'a: Annotated[str, Text(2, "klingon")]', "unknown encoding: klingon"),
    ("", "a: Annotated[bytes, Rest()]; b: u8", "nothing can follow a"),
    ("", "a: u8 = const(256)", "its constant will not do: 256 does not fit in u8"),
    ("", 'a: "Top"', "a record can contain itself only"),
    ("", "size: u8; a: Annotated[bytes, Bytes(this.sise)]", "Top has no field sise; did you mean 'size'?"),
    ("", "a: Annotated[bytes, Bytes(this.size)]; size: u8", "this.size has not been read at this point"),
    ("", "n: u8; a: Annotated[bytes, Bytes(this.n.each)]", "describes one item"),
    ("", "n: f32 = computed(1); a: Annotated[bytes, Bytes(lambda r: 1)]", "not a lambda"),
    (
        "",
        "n: Annotated[u8, WORDS]; a: Annotated[bytes, Bytes(this.n)]",
        "this.n counts words, and is used as a number of bytes",
    ),
    (
        "",
        "n: Annotated[u8, WORDS]; a: Annotated[list[u8], Count(this.n + 1)]",
        "is used as a number of items",
    ),
    ("", "n: u8; a: Annotated[u8 | None, If(this.n and this.n)]", "has no truth value"),
    ("", "n: u8; a: Annotated[u8 | None, If(this.n in (1, 2))]", "one_of(x, ...) for in"),
    ("", 'a: u8 = checksum("crc99")', "there is no checksum 'crc99'"),
    ("", "a: Annotated[u8, AsMessage()]", "AsMessage marks text"),
    ("", "a: Annotated[bytes, Bytes(1), AsPicture(1, 1, transparent=256)]", "from 0 to 255, not 256"),
    ("", 'a: bool = checksum("sum")', "a checksum by sum is a number"),
    ("", 'a: u8 = checksum("md5")', "a checksum by md5 is bytes"),
    ("", "a: Annotated[u8, At(this)]", "this is a whole record; name one of its fields"),
    ("", "a: u8 = derived(root)", "root is a whole record"),
    ("", "n: u8; a: Annotated[list[u8], Count(1)] = derived(this.n)", "gives a single value"),
    ("", "n: u8; a: int = computed(size_of(this))", "not known until the record has been read"),
    ("", 'a: Annotated[str, Text(2, "idna")]', "the encoding will not do"),
    ("", "a: Annotated[u8, Pointer(Annotated[int, BitInt(4)])]", "in a bit stream needs a field"),
    ("", "a: Annotated[u8, Pointer(u8, lazy=True)] = const(1)", "its pointer cannot be lazy"),
    ("", "a: Annotated[u8, Pointer(u8, lazy=True)]; n: u8 = derived(size_of(this.a))", "cannot be lazy"),
    ("", 'n: u8 = checksum("sum", over=this.a); a: Annotated[u8, Pointer(u8, lazy=True)]', "cannot be lazy"),
]


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
@pytest.mark.parametrize(("options", "body", "message"), MISTAKES)
def test_a_mistake_fails_when_the_class_is_defined(future, options, body, message):
    with pytest.raises(DeclarationError) as caught:
        define(f"{future}class Top(Record, {options}):\n    {body}")
    assert message in str(caught.value)


def test_a_path_to_the_parent_is_checked_when_the_parent_is_defined():
    inner = "class Row(Record):\n    cells: Annotated[bytes, Bytes(parent.width)]\n"
    with pytest.raises(DeclarationError, match=r"Top.row: parent.width: Top has no field width"):
        define(inner + "class Top(Record):\n    height: u8\n    row: Row")


def test_words_can_be_turned_into_bytes_in_the_open():
    top = define(
        "class Top(Record):\n    n: Annotated[u8, WORDS] = derived()\n"
        "    a: Annotated[bytes, Bytes(this.n * 2)]"
    )
    assert top(a=b"abcd").build() == b"\2abcd"


def test_quoted_annotations_see_the_locals_of_enclosing_functions():
    top = define(
        "from __future__ import annotations\n"
        "def outer(width):\n"
        "    class Inner(Record):\n        a: Annotated[bytes, Bytes(width)]\n"
        "    def inner():\n"
        "        class Top(Record):\n            inner: Inner\n"
        "        return Top\n"
        "    return inner()\n"
        "Top = outer(2)"
    )
    assert top.parse(b"ab").inner.a == b"ab"


def test_a_subclass_adds_fields_and_methods():
    class Sized(Entry):
        LIMIT: ClassVar[int] = 5
        size: u16 = 3

        def end(self):
            return self.offset + self.size

    record = Sized(name="A", offset=1)
    assert (record.end(), Sized.view(record.build()).end(), record.build()[-2:]) == (4, 4, b"\3\0")


def test_the_constructor_names_what_is_wrong():
    with pytest.raises(TypeError, match="Entry needs a value for offset"):
        Entry(name="A")
    with pytest.raises(TypeError, match="Entry has no field ofset"):
        Entry(name="A", ofset=1)
    with pytest.raises(AttributeError):
        Entry(name="A", offset=1).ofset = 2


@pytest.mark.parametrize("name", ["a b", "a=print(1)", "class", "ﬁ", ""])
def test_a_name_made_at_run_time_cannot_reach_generated_code(name):
    with pytest.raises(DeclarationError, match="a Python name"):
        make_record("Row", [(name, u8)])


def test_text_is_never_evaluated_for_a_record_made_at_run_time():
    with pytest.raises(DeclarationError, match="takes types, not text"):
        make_record("Row", [("a", "1 / 0")])


def test_fields_with_explicit_offsets_may_come_in_any_order():
    record = make_record(
        "Row", [("b", Annotated[u8, At(2)]), ("a", Annotated[u8, At(0)])], size=4, padded=True
    )
    assert record.parse(b"\1.\2.").build() == b"\1.\2."
    assert record(a=1, b=2).build() == b"\1\0\2\0"


def test_describe_gives_each_fields_place():
    class Row(Record, endian="little"):
        name: Annotated[str, Text(3, "ascii")]
        size: Annotated[u16, WORDS, Endian("big")]
        colour: Annotated[Colour, Bits(u16, 4, 5)]
        grid: Annotated[list[Annotated[list[i16], Count(3)]], Count(2)]
        string: TextString

    info = describe(Row, endian="big")
    name, size, colour, grid, string = info.fields
    assert (info.size_bytes, info.records) == (23, {TextString: "big"})
    assert [field.offset_bytes for field in info.fields] == [0, 3, 5, 7, 19]
    assert (name.kind, name.encoding, name.pad) == ("text", "ascii", b"\0")
    assert (size.unit, size.pinned) == (WORDS, True)
    assert (colour.kind, colour.enum, colour.bits, colour.size_bytes) == ("enum", Colour, (4, 5), 2)
    assert (grid.shape, grid.signed, grid.size_bytes, grid.endian) == ((2, 3), True, 2, "big")
    assert string.record is TextString
    assert describe(Archive).size_bytes is None


def test_code_is_generated_on_first_use_and_can_be_shown():
    record = make_record("Fresh", [("size", u8), ("items", Annotated[list[u8], Count(this.size)])])
    assert not record._layout_.generated
    record.parse(b"\0")
    file = record._layout_.generated[None].__code__.co_filename
    assert linecache.getline(file, 1).startswith("def generated(")
    del record
    gc.collect()
    assert not linecache.getline(file, 1)


def test_importing_loads_no_heavy_library():
    code = "import sys, oldbytes.layout; sys.exit(bool({'numpy', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
