"""Directories whose entries hold their own offsets, as archives have them."""

import struct
from dataclasses import replace
from functools import partial
from typing import Annotated

import pytest

import oldbytes
from oldbytes import Workspace
from oldbytes.core import listening
from oldbytes.core._model.packing import pack
from oldbytes.layout import (
    Between,
    Bytes,
    Count,
    LayoutPacker,
    ParseError,
    Pointer,
    Record,
    checksum,
    derived,
    layout_format,
    this,
    u8,
)


class Entry(Record):
    offset: u8 = derived()
    size: u8 = derived()
    data: Annotated[bytes, Pointer(this.offset), Bytes(this.size)]


class Archive(Record):
    entries: Annotated[list[Entry], Count(u8)]


def opened(data):
    return Workspace.in_memory({"a": data}, [layout_format(Archive)])


STRAY = struct.pack("5B", 2, 200, 0, 5, 2) + b"hi"


def test_an_empty_member_keeps_an_offset_past_the_end(tmp_path):
    assert Archive.parse(STRAY).build() == STRAY
    assert opened(STRAY).get("entries[0].data") == b""
    assert opened(STRAY).check() == []
    oldbytes.unpack(opened(STRAY), tmp_path / "work")
    assert "offset" not in (tmp_path / "work/a/fields.json").read_text("utf-8")
    oldbytes.pack(tmp_path / "work", tmp_path / "new")
    assert (tmp_path / "new").read_bytes() == STRAY


def test_it_gets_a_real_offset_with_its_first_bytes():
    workspace = opened(STRAY)
    workspace.document().set("entries[0].data", b"now")
    assert [entry.data for entry in Archive.parse(workspace.document().data).entries] == [b"now", b"hi"]


def test_a_member_with_bytes_must_lie_in_the_file():
    with pytest.raises(ParseError, match="outside the data"):
        Archive.parse(struct.pack("3B", 1, 200, 1))


def test_diff_leaves_out_what_only_moved():
    old, new = (
        opened(Archive(entries=[Entry(data=data) for data in members]).build())
        for members in ([b"one", b"two", b"three"], [b"two", b"three"])
    )
    assert [(found.where, found.kind) for found in oldbytes.diff(old, new)] == [("entries[0]", "removed")]


def test_diff_leaves_out_the_offsets_of_a_separate_index():
    class Slot(Record, endian="little"):
        tag: u8
        offset: u8

    class Indexed(Record, endian="little"):
        index: Annotated[list[Slot], Count(3)]
        blobs: Annotated[list[bytes], Between(this.index.each.offset)]

    old, new = (
        Workspace.in_memory({"a": data}, [layout_format(Indexed)])
        for data in (b"\1\6\2\7\0\x08ab", b"\1\6\3\x08\0\x09aab")
    )
    tag, blob = oldbytes.diff(old, new)
    assert (tag.where, tag.new, blob.kind) == ("index[1].tag", 3, "changed")


def test_diff_lines_up_the_gaps_that_stayed():
    old = struct.pack("7B", 3, 8, 1, 10, 1, 12, 1) + b"1a2b3c"
    new = struct.pack("7B", 3, 7, 1, 9, 1, 11, 1) + b"a2b3c"
    assert [(found.kind, found.old) for found in oldbytes.diff(opened(old), opened(new))] == [
        ("removed", b"1")
    ]


def test_diff_still_reports_a_file_in_which_only_an_offset_changed():
    assert len(list(oldbytes.diff(opened(STRAY), opened(STRAY.replace(b"\xc8", b"\xc9"))))) == 1


def test_a_game_packs_with_its_own_code_and_no_layout_flag(tmp_path):
    class Summed(Record):
        value: u8
        check: u8 = checksum(len)

    known = replace(layout_format(Summed), name="game/summed", packer=partial(LayoutPacker, Summed))
    notes = []
    with listening(notes.append, lambda *progress: None):
        oldbytes.unpack(Workspace.in_memory({"a": b"\7\1"}, [known]), tmp_path / "work")
    pack(tmp_path / "work", tmp_path / "new", [known])
    assert (notes, (tmp_path / "new").read_bytes()) == ([], b"\7\1")
