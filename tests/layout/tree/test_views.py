"""Views and tables work on the buffer itself."""

import copy
import mmap
from typing import Annotated

import numpy
import pytest

from oldbytes.layout import (
    BuildError,
    Count,
    DeclarationError,
    ParseError,
    Record,
    checksum,
    f32,
    table,
    u8,
    u24,
)
from tests.layout.formats import Archive, Entry, TextString, archive_bytes


class Actor(Record, endian="little"):
    entry: Entry
    strings: Annotated[list[TextString], Count(2)]
    speed: f32
    score: u24


def test_setting_a_flag_changes_one_bit():
    buffer = bytearray(b"\xfe" * 0x50)
    TextString.view(buffer, at=0x40).visible = True
    assert buffer == b"\xfe" * 0x42 + b"\xff" + b"\xfe" * 0xD


def test_a_view_follows_the_buffer_in_either_order():
    buffer = bytearray(4)
    view = TextString.view(buffer, endian="big")
    buffer[2:] = b"\1\x0e"
    assert (view.visible, view.word_offset) == (False, 33)
    view.word_offset = 1
    assert buffer[2:] == b"\0\x0e"


@pytest.mark.parametrize(
    ("path", "value"),
    [("speed", 1e39), ("speed", "fast"), ("score", -1), ("entry.offset", 1 << 32), ("entry.offset", 1.5),
     ("entry.name", "much too long"), ("strings", []), ("entry", None)],
)  # fmt: skip
def test_a_value_that_does_not_fit_changes_no_byte(path, value):
    buffer = bytearray(range(1, 29))
    view = Actor.view(buffer)
    *outer, name = path.split(".")
    with pytest.raises(BuildError):
        setattr(view.entry if outer else view, name, value)
    assert buffer == bytes(range(1, 29))


def test_views_reach_into_lists_and_nested_records():
    buffer = bytearray(28)
    view = Actor.view(memoryview(buffer))
    view.strings[-1].word_offset = 3
    view.strings[0] = view.strings[1]
    view.entry.name, view.score = "A", 0x010203
    assert Actor.parse(buffer) == view
    assert buffer == b"A" + bytes(12) + b"\0\0\x18\0" * 2 + bytes(4) + b"\3\2\1"
    with pytest.raises(BuildError, match="cannot add or remove"):
        view.strings.append(view.strings[0])


def test_a_copy_of_a_view_is_a_record_of_its_own():
    buffer = bytearray(4)
    record = copy.copy(TextString.view(buffer))
    record.visible = True
    assert (type(record), buffer) == (TextString, bytes(4))


def test_a_short_or_read_only_buffer_gets_a_sentence():
    with pytest.raises(ParseError, match=r"TextString.visible at 0x3: need 2 bytes, 1 left"):
        TextString.view(bytearray(4), at=1)
    with pytest.raises(BuildError, match="read-only"):
        TextString.view(bytes(4)).visible = True


def test_a_mapping_can_be_closed_while_a_view_exists():
    with mmap.mmap(-1, 4) as mapping:
        view = TextString.view(mapping)
        view.next_thing = 0x0102
        assert mapping[:2] == b"\2\1"


def test_a_record_of_varying_size_allows_only_changes_that_keep_it():
    buffer = bytearray(archive_bytes((b"A", b"old"), tail=b"tail"))
    view = Archive.view(buffer)
    view.blobs[0] = b"new"
    with pytest.raises(BuildError, match=r"Archive.blobs\[0\]: this changes the size by \+3 bytes"):
        view.blobs[0] = b"longer"
    with pytest.raises(BuildError, match="follows from other fields"):
        view.count = 7
    assert buffer == archive_bytes((b"A", b"new"), tail=b"tail")


def test_a_view_keeps_a_checksum_right():
    class Summed(Record):
        a: u8
        total: u8 = checksum("sum")

    buffer = bytearray(2)
    Summed.view(buffer).a = 5
    assert buffer == b"\5\5"


def test_a_table_shares_the_buffer():
    buffer = bytearray(1 + 2 * 28)
    rows = table(Actor, buffer, at=1, endian="big")
    rows["entry"]["offset"] = [1, 2]
    rows["strings"]["visible_word"][1, 0] = 1
    second = Actor.parse(buffer, at=29, endian="big")
    assert numpy.shares_memory(rows, numpy.frombuffer(buffer, "u1"))
    assert (second.entry.offset, second.strings[0].visible) == (2, True)


def test_a_table_needs_whole_fixed_records():
    with pytest.raises(ParseError, match="need 26 bytes for 2 rows, 14 left"):
        table(Entry, bytes(14))
    with pytest.raises(DeclarationError, match="vary in size"):
        table(Archive, bytes(15))
