"""An unpacked folder of version 1 whose stored declaration has every kind of part, and its packed file."""

import json
import shutil
from pathlib import Path

import pytest

from oldbytes.layout._folder.stored_declaration import load_declaration

SAMPLE = Path(__file__).parent / "samples" / "layout-1"
PACKED = (SAMPLE / "EVERY.DAT").read_bytes()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLE / "unpacked", tmp_path / "work") / "EVERY.DAT"


def parse(data):
    kept = json.loads((SAMPLE / "unpacked/EVERY.DAT/kept.json").read_bytes())
    return load_declaration(kept["declaration"]).parse(data[6:])


def test_it_packs_to_the_recorded_bytes(cli, tmp_path):
    cli("pack", SAMPLE / "unpacked", tmp_path / "out.dat")
    assert (tmp_path / "out.dat").read_bytes() == PACKED


def test_its_declaration_reads_the_values():
    top = parse(PACKED)
    assert (top.numbers.wide, top.numbers.network, top.numbers.depth, top.numbers.width) == (-3, 66051, -2, 5)
    assert (top.numbers.gait.name, top.numbers.mode.name) == ("FLIES", "READ|WRITE")
    assert (top.texts.name, top.texts.said, top.texts.wide) == ("René", "あ", "hi")
    assert (top.lists.total, top.choices.inside[1].body, top.places.far) == ([5, 6], b"\xab\xcd", 0x1234)
    assert (top.coded.plain, top.coded.letters, top.media.area) == ("hello", 10, 3)


def test_edits_to_it_are_packed(cli, folder, tmp_path):
    (folder / "places.files/C.bin").write_bytes(b"new!")
    (folder / "coded.foreign.bin").write_bytes(b"longer")
    cli("pack", folder.parent, tmp_path / "out.dat", "--allow", "moves-data")  # It lies at an offset.
    top = parse((tmp_path / "out.dat").read_bytes())
    assert ([entry.name for entry in top.places.index], top.places.files[2]) == (["A", "B", "C", ""], b"new!")
    assert (top.coded.foreign, top.places.far, top.numbers.build()[-5:]) == (b"longer", 0x1234, b"junk!")


def test_a_newer_version_is_refused(cli, folder, tmp_path):
    kept = folder / "kept.json"
    kept.write_bytes(kept.read_bytes().replace(b'"version": 1', b'"version": 3'))
    refusal = cli("pack", folder.parent, tmp_path / "out.dat", status=2).stderr
    assert "kept.json" in refusal
    assert "newer" in refusal


def test_junk_follows_its_row(cli, folder, tmp_path):
    sheet = folder / "lists.rows.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"2,a", b"1,new\n2,a"))
    fields = folder / "fields.json"
    fields.write_bytes(fields.read_bytes().replace(b"[5, 6]", b"[5, 6, 7]"))
    cli("pack", folder.parent, tmp_path / "out.dat", "--allow", "moves-data")  # It lies at an offset.
    assert b"\1new\2a\0!\0end" in (tmp_path / "out.dat").read_bytes()


def test_a_folder_with_kaitai_descriptions_packs_with_an_edit(cli, tmp_path):
    sample = SAMPLE.with_name("layout-2")
    work = shutil.copytree(sample / "unpacked", tmp_path / "work")
    (work / "A.ARC/members/ONE.bin").write_bytes(b"xyz")
    cli("pack", work, tmp_path / "out.arc")
    assert (tmp_path / "out.arc").read_bytes() == (sample / "A.ARC").read_bytes().replace(b"abc", b"xyz")
