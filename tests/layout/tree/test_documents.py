"""Declared formats as documents: nodes, edits, laziness and abilities."""

import io
import struct
import wave
import zlib
from typing import Annotated

import pytest
from PIL import Image

from oldbytes import Error
from oldbytes.core import (
    RECORD,
    Branch,
    Document,
    Format,
    HasMembers,
    HasMessages,
    HasPicture,
    HasSound,
    HasTable,
    Location,
    Match,
    Source,
    Workspace,
)
from oldbytes.layout import (
    AsMessage,
    Bits,
    Bytes,
    Count,
    Doc,
    If,
    Pointer,
    Record,
    Switch,
    Text,
    Transform,
    Zlib,
    checksum,
    layout_format,
    record_part,
    this,
    u8,
    u16,
    u32,
)
from oldbytes.layout._tree.parts import SpotPart
from tests.layout.declarations import Colour
from tests.layout.formats import Archive, Entry, Game, TextString, Wad, archive_bytes, sample_game, wad_bytes

MEMBERS = [(b"A\0junk", b"first"), (b"B", b"second")]


def document_of(record, data, **options):
    return Workspace.in_memory({"file": data}, [layout_format(record, **options)]).document("file")


def gaps(root):
    return [(node.locations[0].start, node.value) for node in root.walk() if node.type.kind == "gap"]


def test_nodes_have_places_and_gaps_are_marked():
    root = Archive.annotate(archive_bytes(*MEMBERS, gap=b"gap", tail=b"tail"))
    assert root["index[1].offset"].locations == [Location.of_bytes(0x18, 4)]
    assert root["blobs[1]"].locations == [Location.of_bytes(49, 6)]
    assert gaps(root) == [(41, b"gap"), (55, b"tail")]
    assert gaps(Wad.annotate(wad_bytes(b"..one--", (b"A", 2, 3)))) == [(12, b".."), (17, b"--")]


def test_a_bit_field_of_a_big_endian_word_has_two_places():
    assert TextString.annotate(bytes(4))["word_offset"].locations == [Location(19, 13)]
    assert TextString.annotate(bytes(4), endian="big")["word_offset"].locations == [
        Location(16, 8),
        Location(27, 5),
    ]


def test_broken_data_gives_the_tree_so_far():
    root = Archive.annotate(archive_bytes(*MEMBERS)[:0x19])
    assert root["index[1].name"].value == "B"
    assert gaps(root) == [(0x18, b"\x2e")]


def test_types_carry_what_a_form_needs():
    class Thing(Record):
        width: Annotated[int, Bits(u8, 0, 4, bias=1), Doc("In squares")]
        colour: Annotated[Colour, Bits(u8, 5, 6)]

    width, colour = Thing.annotate(b"\x60")
    assert (width.type.minimum, width.type.maximum, width.type.help) == (1, 32, "In squares")
    assert (colour.type.choices["BLUE"], colour.label) == (3, "BLUE")


def test_edits_move_offsets_and_can_be_undone():
    data = archive_bytes(*MEMBERS, tail=b"tail")
    document = document_of(Archive, data)
    second = document["index[1]"]
    document.set('["A"]', b"longer than it was")
    document["blobs"].insert(0, b"new")
    document.set("index[0].name", "N")
    members = (b"N", b"new"), (MEMBERS[0][0], b"longer than it was"), MEMBERS[1]
    assert document.data == archive_bytes(*members, tail=b"tail")
    assert second.path == "index[2]"
    for _ in range(3):
        document.workspace.undo()
    assert document.data == data


def test_an_edit_does_not_show_through_another_pointer_to_the_same_bytes():
    document = document_of(Wad, wad_bytes(b"onetwo", (b"A", 0, 3), (b"B", 0, 3), (b"C", 3, 3)))
    document.set("C", b"TWO")
    document.set("B", b"ONE")
    assert document.data == wad_bytes(b"oneONETWO", (b"A", 0, 3), (b"B", 3, 3), (b"C", 6, 3))


def test_bytes_that_are_absent_say_so_and_can_be_given():
    class Slots(Record):
        slots: Annotated[list[Annotated[bytes | None, Pointer(u8, null=0), Bytes(1)]], Count(1)]

    document = document_of(Slots, b"\0")
    slot = document["slots[0]"]
    assert (slot.value, slot.label, len(slot.content)) == (None, "absent", 0)
    slot.set(b"x")
    assert document.data == b"\1x"


def test_a_derived_value_can_be_set_only_to_mend_a_file():
    data = archive_bytes(*MEMBERS)
    with pytest.raises(Error, match="count: it follows from other fields, which make it 2"):
        document_of(Archive, data).set("count", 1)
    broken = document_of(Archive, b"\xff\xff" + data[2:])
    broken.set("count", 2)
    assert broken.data == data


def test_setting_a_flag_or_a_tag_brings_its_field_along():
    class Word(Record, endian="little"):
        number: u16

    class Thing(Record, endian="little"):
        kind: u8
        named: bool
        body: Annotated[object, Switch(this.kind, {0: Word, 1: Annotated[list[u8], Count(2)]})]
        name: Annotated[str | None, If(this.named), Text(2, "ascii")]

    document = document_of(Thing, b"\0\0\1\2")
    document.set("kind", 1)
    document.set("named", True)
    assert document.get() == {"kind": 1, "named": True, "body": [1, 2], "name": ""}


@pytest.mark.filterwarnings("error")
def test_a_tag_can_leave_the_default_case_without_a_warning():
    class Thing(Record):
        kind: u8
        body: Annotated[bytes | int, Switch(this.kind, {1: Annotated[bytes, Bytes(2)]}, default=u8)]

    document = document_of(Thing, b"\0\7")
    document.set("kind", 1)
    assert document.data == b"\1\0\0"


def test_values_in_decoded_data_have_a_stream_and_can_be_set():
    class Packed(Record):
        entry: Annotated[Entry, Transform(Zlib())]

    document = document_of(Packed, zlib.compress(bytes(13)))
    (place,) = document["entry.offset"].locations
    assert (place.start, bytes(place.stream.source)) == (9, bytes(13))
    document.set("entry.offset", 1)
    assert zlib.decompress(document.data) == bytes(9) + b"\1\0\0\0"


def test_check_reports_a_wrong_checksum_which_can_then_be_set():
    class Summed(Record):
        body: Annotated[bytes, Bytes(2)]
        total: u8 = checksum("sum")

    document = document_of(Summed, b"\1\2\7")
    (problem,) = document.problems()
    assert (problem.code, problem.where, problem.offset) == ("bad-checksum", "total", 2)
    document.set("total", 3)
    assert not list(document.problems())


class Huge(Source):
    """A gigabyte of zeros after a header, which counts what is read of it."""

    def __init__(self, header, size):
        self.header, self.size, self.bytes_read = header, size, 0

    def __len__(self):
        return self.size

    def _read(self, start, stop):
        self.bytes_read += stop - start
        assert self.bytes_read < 10_000
        return self.header[start:stop].ljust(stop - start, b"\0")


def test_a_huge_table_is_read_and_edited_only_where_asked():
    class Rows(Record, endian="little"):
        rows: Annotated[list[TextString], Count(u32)]
        last: u8

    document = document_of(Rows, Huge(struct.pack("<I", 1 << 28), 5 + (1 << 30)))
    document.set("rows[200000000].visible", True)
    assert document.get("rows[200000000]") == {"next_thing": 0, "visible": True, "word_offset": 0}
    assert document.summary() == {
        "record": "Rows",
        "rows": "268,435,456 items",
        "last": 0,
        "explained_bytes": 5 + (1 << 30),
    }


def test_huge_members_are_listed_without_being_read():
    header = struct.pack("<H9sI9sI9sI", 2, b"BIG", 41, b"SMALL", 1 << 30, b"", (1 << 30) + 2)
    document = document_of(Archive, Huge(header, (1 << 30) + 2))
    assert [member.name for member in document.ability(HasMembers).members()] == ["BIG", "SMALL"]
    assert len(document["BIG"].content) == (1 << 30) - 41
    document.set("SMALL", b"hi")
    assert document.get("SMALL") == b"hi"


def test_a_game_can_mount_a_record_in_its_own_tree():
    class Own(Document):
        def describe(self):
            return Branch("", RECORD, [record_part(Archive, self.source, 2, name="inner", write=self.splice)])

    own = Format("test/own", "own", lambda source, name: Match.CERTAIN, Own)
    document = Workspace.in_memory({"file": b"<<" + archive_bytes(*MEMBERS) + b">>"}, [own]).document("file")
    document.set("inner.blobs[1]", b"2")
    assert document.data == b"<<" + archive_bytes(MEMBERS[0], (b"B", b"2")) + b">>"


def test_only_marks_give_abilities():
    document = document_of(Entry, bytes(13))
    assert not any(map(document.ability, (HasMembers, HasMessages, HasPicture, HasSound, HasTable)))


def test_a_marked_picture_is_a_member_that_can_be_replaced_by_a_bigger_one():
    document = document_of(Game, sample_game().build())
    drawing = document.member("hero").ability(HasPicture)
    assert (drawing.picture().width, drawing.picture().pixels) == (2, b"\0\1")
    image = io.BytesIO()
    Image.new("RGB", (1, 3), (0, 0, 255)).save(image, "PNG")
    drawing.replace_picture(image.getvalue())
    hero = document.parse().sprites[0]
    assert (hero.width, hero.height, hero.pixels) == (1, 3, b"\2\2\2")


def test_a_marked_sound_and_table_are_the_documents_own():
    document = document_of(Game, sample_game().build())
    assert document.ability(HasTable).table_path() == "monsters"
    with wave.open(io.BytesIO(document.ability(HasSound).sound())) as sound:
        assert (sound.getframerate(), sound.readframes(9)) == (8000, b"\x80\x81")


def test_marked_text_can_be_translated():
    class Line(Record):
        who: Annotated[str, Text(3, "ascii")]
        text: Annotated[str, Text(u8, "latin-1"), AsMessage(speaker=this.who)]

    class Script(Record):
        lines: Annotated[list[Line], Count(u8)]

    document = document_of(Script, b"\1Ann\2hi")
    messages = document.ability(HasMessages)
    assert [(line.id, line.speaker, line.text) for line in messages.messages()] == [
        ("lines[0].text", "Ann", "hi")
    ]
    assert [problem.where for problem in messages.check_translations({"lines[0].text": "你好"})] == [
        "lines[0].text"
    ]
    messages.translate({"lines[0].text": "olé"})
    assert document.data == b"\1Ann\3ol\xe9"


def test_a_long_list_is_read_without_a_part_for_each_field(monkeypatch):
    data = archive_bytes(*[(b"N%d" % number, b"") for number in range(500)])
    document = Workspace.in_memory({"file": data}, [layout_format(Archive)]).document("file")
    visited = []
    monkeypatch.setattr(SpotPart, "value", property(lambda part: visited.append(part.name)))
    assert document.get("index")[499] == {"name": "N499", "offset": 2 + 13 * 501}
    assert visited == []
