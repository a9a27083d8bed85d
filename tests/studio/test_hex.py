"""Finding the fields of a page of bytes."""

import struct
from typing import Annotated

import pytest

import oldbytes
from oldbytes import Workspace
from oldbytes.core import Source
from oldbytes.layout import Bits, Count, Record, layout_format, u8, u16, u32
from oldbytes.studio._hex.pages import find_bytes, hex_page, offset_of_line
from oldbytes.studio._hex.text import encodings_of, readings, text_column


class Item(Record, endian="little"):
    low: Annotated[int, Bits(u8, 0, 3)]
    high: Annotated[int, Bits(u8, 4, 7)]
    value: u16


class Items(Record, endian="little"):
    items: Annotated[list[Item], Count(u32)]


def spans_of(document, offset, size, anchor=None):
    return {(span["path"], span["start"]) for span in hex_page(document, anchor, offset, size)["spans"]}


def test_a_page_of_a_long_list_is_found_without_reading_the_list():
    class Counting(Source):
        bytes_read = 0

        def __len__(self):
            return 4 + 3 * 10**8

        def _read(self, start, stop):
            self.bytes_read += stop - start
            return struct.pack("<I", 10**8)[start:stop].ljust(stop - start, b"\0")

    source = Counting()
    document = Workspace.in_memory({"huge": source}, [layout_format(Items)]).document()
    at = 4 + 3 * 70_000_000
    assert spans_of(document, at + 2, 2) == {
        ("items[70000000].value", at + 1),
        ("items[70000001].low", at + 3),
        ("items[70000001].high", at + 3),
    }
    assert source.bytes_read < 10_000


def test_pages_agree_with_a_walk_of_every_small_sample_file(demo_original, monkeypatch):
    monkeypatch.setattr("oldbytes.studio._hex.pages._THOROUGH_SECONDS", 60)
    with oldbytes.open(demo_original) as workspace:
        documents = [document for document in workspace.documents() if len(document.source) < 3000]
        assert len(documents) > 5
        for document in documents:
            owners = {
                (node.path, byte)
                for node in document.root.walk()
                if not node.type.is_container
                for at in node.locations
                if at.stream is None
                for byte in range(at.start, at.stop)
            }
            found = set()
            for offset in range(0, len(document.source), 256):
                for span in hex_page(document, None, offset, 256)["spans"]:
                    if not document[span["path"]].type.is_container:
                        found.update((span["path"], byte) for byte in range(span["start"], span["stop"]))
            assert found <= owners, document.name
            assert {byte for _, byte in found} == {byte for _, byte in owners}, document.name


@pytest.mark.parametrize(("start", "expected"), [(0, 5), (6, (4 << 20) - 1), (4 << 20, 5)])
def test_find_crosses_pieces_and_goes_round(start, expected):
    data = bytearray(5 << 20)
    data[5:8] = data[(4 << 20) - 1 : (4 << 20) + 2] = b"abc"
    assert next(filter(None, find_bytes(Source.of(data), [b"abc", b"cba"], start))) == (expected, b"abc")


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("12 34", {b"\x12\x34"}),
        ("0x1234", {b"\x12\x34", b"\x34\x12"}),
        ("0x12, 0x3", {b"\x12\x03"}),
        (r"\x12\x34", {b"\x12\x34"}),
        ('"1234"', {b"1234"}),
        ("123", {b"123"}),
        ("Jäger", {b"J\x84ger"}),
        ("霧", {b"\x96\xb6"}),
    ],
)
def test_what_find_looks_for_first(typed, first):
    assert readings(typed, ["cp437", "cp932"])[0].keys() == first


def test_the_text_column_has_a_character_at_its_first_byte():
    assert text_column(b"a\x96\xb6\x00\x96", "cp932") == ["a", "霧", "", "·", "·"]
    assert text_column("aé".encode("utf-16-le") + b"x", "utf-16-le") == ["a", "", "é", "", "·"]


@pytest.mark.parametrize(
    ("file", "member", "encoding"),
    [
        ("seven-kingdoms/RESOURCE/STD.SET", "UNIT", "latin-1"),
        ("reallive/SEEN.TXT", None, "cp932"),
        ("actors/Assets/World/Courtyard.xml", None, "utf-8"),
    ],
)
def test_a_games_own_encoding_comes_first(demo_original, file, member, encoding):
    with oldbytes.open(demo_original / file) as workspace:
        document = workspace.document()
        assert encodings_of(document.member(member) if member else document)[0] == encoding


def test_a_line_and_column_become_an_offset():
    assert offset_of_line(Source.of(b"one\r\ntwo\nthree"), 3, 2) == 10
    assert offset_of_line(Source.of(b"one"), 1, 1) == 0
