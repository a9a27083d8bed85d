"""Reading and changing files through a description."""

import json
import shutil

import pytest

from oldbytes.layout import BuildError, ParseError, load_ksy
from tests.layout.kaitai.descriptions import ARCHIVE_FILE, PICTURE_FILE, write_library

SLOTS = """
meta: {id: slots}
seq: [{id: slot, size: 8, type: empty}]
instances: {content: {io: slot._io, pos: 0, size-eos: true}}
types: {empty: {}}
"""


@pytest.fixture
def description(tmp_path):
    return write_library(tmp_path / "library")


def test_fields_and_instances_are_attributes(description):
    archive = load_ksy(description).parse(ARCHIVE_FILE)
    one, two = archive.members
    assert (one.title, one.level, one.stamp.value, one.body) == ("0: ONE", 5, 7, b"abc")
    assert (two.packing.name, two.stamp.value, two.body.content) == ("deflated", 130, b"squeezed " * 9)
    assert archive.build() == ARCHIVE_FILE


def test_values_grow_and_what_follows_moves(description):
    record = load_ksy(description)
    archive = record.parse(ARCHIVE_FILE)
    archive.members[0].body = b"longer"
    archive.members[1].body.content = b"other"
    again = record.parse(built := archive.build())
    assert (again.members[0].body, again.members[1].body.content) == (b"longer", b"other")
    assert again.members[1].ofs_body == 35
    assert built.endswith(b"tail")


def test_a_new_item_needs_no_offset_or_size(description):
    record = load_ksy(description)
    archive = record.parse(ARCHIVE_FILE)
    first = archive.members[0]
    archive.members.append(type(first)(name="NEW", packing=0, level=1, stamp=first.stamp, body=b"new"))
    again = record.parse(archive.build())
    assert [member.title for member in again.members] == ["0: ONE", "1: TWO", "2: NEW"]
    assert (again.members[0].body, again.members[2].body) == (b"abc", b"new")


def test_a_size_that_cannot_be_worked_backwards_is_named(description):
    picture = load_ksy(description.with_stem("picture")).parse(PICTURE_FILE)
    assert picture.image.pixels == b"abcdef"
    picture.image.pixels += b"gh"
    with pytest.raises(BuildError, match=r"this\.width \* this\.height"):
        picture.build()
    picture.image.height, picture.image.note = 4, "é!"
    assert picture.build() == b"M\0\2\0\4ABCDEFGH\4\xc3\xa9!"


def test_valid_holds_when_reading_and_when_writing(description):
    record = load_ksy(description)
    with pytest.raises(ParseError, match="num_members"):
        record.parse(b"AR\xff\0")
    archive = record.parse(ARCHIVE_FILE)
    archive.members[0].name = "TOO LONG"
    with pytest.raises(BuildError, match="name"):
        archive.build()


def test_commands_take_a_description(cli, description, tmp_path):
    (file := tmp_path / "A.ARC").write_bytes(ARCHIVE_FILE)
    assert cli("get", file, "members[1].stamp.value", "--layout", description).stdout == "130\n"
    cli("set", file, "members[0].level", "6", "--layout", description)
    assert file.read_bytes() == ARCHIVE_FILE.replace(b"\5\7", b"\6\7")
    cli("get", file, "members[0].body", "-o", description, "--layout", description, status=2)
    assert description.read_text("utf-8").startswith("meta:")


def test_an_unpacked_folder_needs_no_description_and_names_no_folder(cli, description, tmp_path):
    (file := tmp_path / "A.ARC").write_bytes(ARCHIVE_FILE)
    cli("unpack", file, tmp_path / "work", "--layout", description)
    shutil.rmtree(tmp_path / "library")
    kept = json.loads((tmp_path / "work/A.ARC/kept.json").read_bytes())
    assert [each["name"] for each in kept["descriptions"]] == ["archive.ksy", "varint.ksy"]
    cli("pack", tmp_path / "work", tmp_path / "B.ARC")
    assert (tmp_path / "B.ARC").read_bytes() == ARCHIVE_FILE


def test_an_instance_that_cannot_be_read_does_not_stop_unpacking(cli, description, tmp_path):
    (file := tmp_path / "A.ARC").write_bytes(damaged := ARCHIVE_FILE.replace(b"abcx", b"abc?"))
    assert "[unread-field]" in cli("unpack", file, tmp_path / "work", "--layout", description).stderr
    (tmp_path / "work/A.ARC/members/ONE.bin").write_bytes(b"xyz")
    cli("pack", tmp_path / "work", tmp_path / "B.ARC")
    assert (tmp_path / "B.ARC").read_bytes() == damaged.replace(b"abc", b"xyz")
    (tmp_path / "work/A.ARC/members/ONE.bin").write_bytes(b"so long that the other would move")
    assert "--allow moves-data" in cli("pack", tmp_path / "work", tmp_path / "C.ARC", status=2).stderr


def test_bytes_that_are_read_through_another_stream_count_as_explained(cli, tmp_path):
    (tmp_path / "slots.ksy").write_text(SLOTS, encoding="utf-8")
    (tmp_path / "file").write_bytes(b"12345678..")
    assert "explains 80% of" in cli("check", tmp_path / "file", "--layout", tmp_path / "slots.ksy").stdout
