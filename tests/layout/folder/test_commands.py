"""Whole jobs through the commands: records in a ROM, typed members, paths, second files and pictures."""

import io
import json
import random
from pathlib import Path
from typing import Annotated

import pytest
from PIL import Image

from oldbytes.core import HasMembers, HasPicture, Workspace
from oldbytes.layout import (
    AsPicture,
    AsTable,
    Bytes,
    Count,
    CText,
    Pointer,
    Record,
    Rest,
    Switch,
    Text,
    derived,
    layout_format,
    make_record,
    this,
    u8,
    u16,
)
from oldbytes.layout._folder import packer


class Word(Record, endian="little"):
    at: u16 = derived()
    text: Annotated[str, Pointer(this.at - 0x8000), CText("ascii")]


class Words(Record):
    words: Annotated[list[Word], Count(2)]


class Thing(Record):
    x: u8
    y: u8


class Entry(Record):
    name: Annotated[str, Text(12, "ascii")]
    offset: u8 = derived()
    size: u8 = derived()
    data: Annotated[
        object,
        Pointer(this.offset),
        Bytes(this.size),
        Switch(
            this.name, {"THINGS": Annotated[list[Thing], Rest(), AsTable()], "START": Thing}, default=bytes
        ),
    ]


class Pak(Record):
    entries: Annotated[list[Entry], Count(u8)]


class Slot(Record):
    offset: u8 = derived()
    size: u8 = derived()
    data: Annotated[bytes, Pointer(this.offset, file=".dat"), Bytes(this.size)]


class Index(Record):
    slots: Annotated[list[Slot], Rest()]


class Sparse(Record):
    marks: Annotated[list[Annotated[u8, Pointer(u8)]], Count(8)]


ROM = b"HEAD\4\x80\7\x80aa\0b\0MACHINE-CODE"
MEMBERS = {
    "THINGS": [Thing(x=1, y=2)],
    "START": Thing(x=3, y=4),
    "maps/e1.bsp": b"map",
    "default.cfg": b"cfg",
}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs a command with a layout of this module, in a folder with a file for each."""
    monkeypatch.chdir(tmp_path)
    Path("game.rom").write_bytes(ROM)
    Path("q.pak").write_bytes(
        Pak(entries=[Entry(name=name, data=data) for name, data in MEMBERS.items()]).build()
    )
    Path("a.idx").write_bytes(b"\0\3\4\3")
    Path("a.dat").write_bytes(b"one.two")
    return lambda record, *words, **more: cli(*words, "--layout", f"{__name__}:{record.__name__}", **more)


def test_what_lies_after_a_record_at_an_offset_stays_where_it_is(run):
    refusal = run(Words, "set", "game.rom", "words[0].text", "longer", "--offset", 4, status=2).stderr
    assert "needs 4 bytes more than it has" in refusal
    assert "--allow moves-data" in refusal
    run(Words, "set", "game.rom", "words[0].text", "a", "--offset", 4)
    assert Path("game.rom").read_bytes() == ROM.replace(b"aa", b"a\0")
    run(Words, "set", "game.rom", "words[1].text", "bbb", "--offset", 4, "--allow", "moves-data")
    assert Path("game.rom").read_bytes().endswith(b"bbb\0MACHINE-CODE")


def test_packing_keeps_it_in_place_too(run, cli):
    run(Words, "unpack", "game.rom", "work", "--offset", 4)
    fields = Path("work/game.rom/fields.json")
    text = fields.read_text("utf-8")
    fields.write_text(text.replace('"aa"', '"longer"'), "utf-8")
    assert "moves-data" in cli("pack", "work", "new.rom", status=2).stderr
    fields.write_text(text.replace('"aa"', '"a"').replace('"b"', '""'), "utf-8")
    cli("pack", "work", "new.rom")
    assert Path("new.rom").read_bytes() == b"HEAD\4\x80\7\x80a\0\0\0\0MACHINE-CODE"


def test_elsewhere_it_is_said_when_unexplained_bytes_move(run):
    Path("game.rom").write_bytes(ROM[4:])
    said = run(Words, "set", "game.rom", "words[0].text", "aaa").stderr
    assert "this moves 12 bytes that no field explains by 1 byte" in said


def test_check_and_info_say_how_much_is_explained(run):
    assert (
        "explains 42.8% of the file, so 12 bytes went unchecked"
        in run(Words, "check", "game.rom", "--offset", 4).stdout
    )
    assert json.loads(run(Words, "info", "game.rom", "--offset", 4, "--json").stdout)["explained_bytes"] == 9
    assert "(100%)" in run(Pak, "info", "q.pak").stdout
    assert "No problems" in run(Pak, "check", "q.pak").stderr


def test_show_folds_a_run_of_gaps(run):
    Path("sparse").write_bytes(bytes(range(10, 90, 10)).ljust(90, b"."))
    assert "5 more gaps, 45 bytes in all" in run(Sparse, "show", "sparse").stdout
    assert "more gaps" not in run(Sparse, "show", "sparse", "--all").stdout


def test_a_member_with_a_type_is_still_a_member(run):
    assert json.loads(run(Pak, "info", "q.pak", "--json").stdout)["members"] == list(MEMBERS)
    assert run(Pak, "get", "q.pak", "THINGS[0].y").stdout == "2\n"
    assert run(Pak, "get", "q.pak", "default.cfg").stdout == b"cfg".hex() + "\n"
    for name, data in (("START", b"\3\4"), ("default.cfg", b"cfg"), ("maps/e1.bsp", b"map")):
        run(Pak, "get", "q.pak", name, "-o", "one")
        assert Path("one").read_bytes() == data
    assert (
        "not known to be a picture" in run(Pak, "get", "q.pak", "default.cfg", "-o", "a.png", status=2).stderr
    )
    assert "what it is made from" in run(Pak, "get", "q.pak", "START", "-o", "q.pak", status=2).stderr


def test_members_unpack_into_folders_and_typed_ones_into_files_of_their_own(run, cli):
    run(Pak, "unpack", "q.pak", "work")
    folder = Path("work/q.pak/entries")
    (folder / "THINGS.csv").write_text("x,y\n1,2\n5,6\n", "utf-8")
    (folder / "START.json").unlink()
    assert (folder / "maps/e1.bsp").read_bytes() == b"map"
    (folder / "maps/e2.bsp").write_bytes(b"new")
    cli("pack", "work", "new.pak")
    assert {entry.name: entry.data for entry in Pak.parse(Path("new.pak").read_bytes()).entries} == {
        "THINGS": [Thing(x=1, y=2), Thing(x=5, y=6)],
        "maps/e1.bsp": b"map",
        "default.cfg": b"cfg",
        "maps/e2.bsp": b"new",
    }


@pytest.mark.parametrize("name", ["../../x", "/etc/x", "a//b", "..\\x", "a/", ".git/config"])
def test_a_member_s_path_stays_inside_its_folder(name):
    data = Pak(entries=[Entry(name=name, data=b"x")]).build()
    document = Workspace.in_memory({"file": data}, [layout_format(Pak)]).document()
    (saved,) = packer.unpack(document).keys() - {"fields.json", "kept.json"}
    assert saved.startswith("entries/")
    assert not {"", "..", ".git"} & set(saved.split("/"))
    assert [member.name for member in document.ability(HasMembers).members()] == [name]


def test_an_index_and_its_data_file_are_edited_and_packed_together(run, cli):
    run(Index, "set", "a.idx", "slots[1].data", b"TWO".hex())
    run(Index, "set", "a.idx", "slots[0].data", b"first".hex())
    assert (Path("a.idx").read_bytes(), Path("a.dat").read_bytes()) == (b"\0\5\6\3", b"first.TWO")
    run(Index, "unpack", "a.idx", "work")
    Path("work/a.idx/slots/0.bin").write_bytes(b"1")
    Path("out").mkdir()
    cli("pack", "work", "out")
    assert (Path("out/a.idx").read_bytes(), Path("out/a.dat").read_bytes()) == (b"\0\1\2\3", b"1.TWO")
    Path("a.dat").unlink()
    assert "it lies in a.dat, which is missing" in run(Index, "check", "a.idx", status=1).stdout


PICTURES = [
    ({"bits": 1}, "a0 40", [1, 0, 1, 0, 1, 0]),
    ({"bits": 2, "first": "low"}, "1b 24", [3, 2, 1, 0, 1, 2]),
    ({"bits": 4, "row_align": 4}, "1230 0000 4560 0000", [1, 2, 3, 4, 5, 6]),
    ({"bits": 2, "planes": "picture"}, "a0 00 c0 20", [3, 2, 1, 0, 0, 2]),
    ({"bits": 2, "planes": "row"}, "a0 c0 00 20", [3, 2, 1, 0, 0, 2]),
    ({"bits": 3, "planes": "word"}, "a000 c000 0000 0000 2000 8000", [3, 2, 1, 4, 0, 2]),
    ({"colour": "BGR"}, "010203" * 6, [3, 2, 1, 255] * 6),
    ({"colour": "X1R5G5B5"}, "1f7c" * 6, [255, 0, 255, 255] * 6),
    ({"colour": "A4R4G4B4"}, "2381" * 6, [0x11, 0x22, 0x33, 0x88] * 6),
]


@pytest.mark.parametrize(("options", "stored", "pixels"), PICTURES)
def test_pictures_of_every_depth_are_shown_and_come_back_with_their_spare_bits(options, stored, pixels):
    record = make_record(
        "Top", [("pixels", Annotated[bytes, Rest(), AsPicture(3, 2, **options)])], endian="little"
    )

    def opened(data):
        return Workspace.in_memory({"file": data}, [layout_format(record)]).document()

    data = bytes.fromhex(stored)
    assert list(opened(data).ability(HasPicture).picture().pixels) == pixels
    noisy = opened(random.Random(1).randbytes(len(data)))
    files = packer.unpack(noisy)
    assert Image.open(io.BytesIO(files["pixels.png"])).size == (3, 2)
    assert packer.pack(files, None, rebuild=False)[1].data == noisy.data
    noisy.ability(HasPicture).replace_picture(packer.unpack(opened(data))["pixels.png"])
    assert list(noisy.ability(HasPicture).picture().pixels) == pixels
