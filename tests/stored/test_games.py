"""Folders that the first release unpacked from Seven Kingdoms, Dungeon Master and GameMaker files."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.games.seven_kingdoms import plain

SAMPLES = Path(__file__).parent / "samples"
KINGDOMS, SPRITE, TABLE = "seven-kingdoms-1", "seven-kingdoms-sprite-1", "seven-kingdoms-table-1"
DUNGEONS, SAVES = "dungeon-master-1", "gamemaker-1"


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "out").mkdir()
    return lambda sample: Path(shutil.copytree(SAMPLES / sample / "unpacked", tmp_path / "work"))


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize("sample", [KINGDOMS, SPRITE, TABLE, DUNGEONS, SAVES])
def test_it_packs_to_the_recorded_bytes(cli, copy, tree, tmp_path, sample):
    problems = cli("pack", copy(sample), tmp_path / "out", "--json").json["problems"]
    # This dungeon was damaged on purpose, and its folder does not say that it came so.
    assert [it for it in problems if (it["file"], it["severity"]) != ("MINI.DAT", "warning")] == []
    assert tree(tmp_path / "out") == tree(SAMPLES / sample / "packed")


def test_a_picture_saved_as_rgba_keeps_its_look_alike_index(cli, copy, tree, tmp_path):
    work = copy(KINGDOMS)
    for path in work.rglob("*.png"):
        plain.open_image(path).convert("RGBA").save(path)
    cli("pack", work, tmp_path / "out")
    assert tree(tmp_path / "out") == tree(SAMPLES / KINGDOMS / "packed")


def test_a_new_colour_in_the_palette_leaves_the_pictures_alone(cli, copy, tmp_path):
    work = copy(KINGDOMS)
    edit(work / "IMAGE/END.COL.gpl", "200  30  30", "201  30  30")
    cli("pack", work, tmp_path / "out")
    assert (tmp_path / "out/IMAGE/END.COL").read_bytes()[11] == 201
    assert (tmp_path / "out/IMAGE/END.ICN").read_bytes() == b"\3\0\1\0\0\2\1"


def test_rows_that_the_engine_knows_still_cannot_move(cli, copy, tmp_path):
    work = copy(KINGDOMS)
    plain.edit_csv(work / "RESOURCE/STD.SET/UNIT.csv", list.reverse)
    assert "UNIT.csv" in cli("pack", work, tmp_path / "out", status=2).stderr


@pytest.mark.parametrize(
    ("sample", "change"),
    [
        (SPRITE, lambda work: Image.new("RGBA", (1, 1)).save(work / "SPARK.SPR/D-N-1.png")),
        (TABLE, lambda work: plain.edit_csv(work / "PLANTBM1.RES.csv", list.reverse)),
    ],
)
def test_what_a_table_outside_leads_to_still_cannot_move(cli, copy, tmp_path, sample, change):
    change(work := copy(sample))
    (problem,) = cli("pack", work, tmp_path / "out", "--json", status=2).json["problems"]
    assert problem["code"] == "table-not-here"


def test_a_thing_in_a_dungeon_is_still_known_by_its_line(cli, copy, tmp_path):
    work = copy(DUNGEONS)
    edit(work / "DUNGEON.DAT/maps/00.txt", "  weapon sword cell=se\n", "")
    edit(work / "DUNGEON.DAT/maps/01.txt", "  junk apple\n", "  weapon axe\n  weapon sword cell=se\n")
    cli("pack", work, tmp_path / "out")
    weapons = cli("get", tmp_path / "out/DUNGEON.DAT", "things.weapon", "--json").json
    assert [weapon["kind"] for weapon in weapons] == [10, 27, 18]


@pytest.mark.parametrize("save", ["slot.sav", "lines.sav"])
def test_an_edited_save_gets_its_wrappings(cli, copy, tmp_path, save):
    work = copy(SAVES)
    edit(work / f"{save}.json", "40.0", "99.0")
    cli("pack", work, tmp_path / "out")
    assert cli("get", tmp_path / "out" / save, "gold", "--json").json == 99
    facts = cli("info", tmp_path / "out" / save, "--json").json
    assert facts["wrappings"] == ["zlib" if save == "slot.sav" else "base64", "nul"]


@pytest.mark.parametrize(
    ("sample", "file"),
    [
        (KINGDOMS, "RESOURCE/_files.json"),
        (KINGDOMS, "RESOURCE/STD.SET/_index.json"),
        (DUNGEONS, "MINI.DAT/dungeon.txt"),
        (DUNGEONS, "MINI.DAT/exact/records.json"),
        (SAVES, "slot.sav.wrappings"),
    ],
)
def test_a_newer_version_is_refused_by_name(cli, copy, tmp_path, sample, file):
    path = copy(sample) / file
    path.write_text("version 2\n" if file.endswith(".txt") else json.dumps({"version": 2}), "utf-8")
    (problem,) = cli("pack", tmp_path / "work", tmp_path / "out", "--json", status=2).json["problems"]
    assert problem["file"].endswith(file)
    assert "newer" in problem["message"]


def test_a_picture_that_may_have_been_flattened_is_refused(cli, copy, tmp_path):
    button = (work := copy(KINGDOMS)) / "RESOURCE/I_BUTTON.RES/OK.png"
    opaque = Image.new("RGB", (2, 2), tuple(plain.open_image(button).getpalette()[:3]))
    opaque.save(button)
    assert "--allow no-transparency" in cli("pack", work, tmp_path / "out", status=2).stderr
    opaque.convert("RGBA").save(button)
    cli("pack", work, tmp_path / "out")


def test_a_crash_is_refused_in_a_copy_of_an_old_folder(cli, copy, tmp_path):
    help_file = (work := copy(KINGDOMS)) / "RESOURCE/HELP.RES.txt"
    help_file.write_bytes(b"TOPIC\r\nTitle\r\nText\r\n~\r\n" * 250)
    assert "too old to say" in cli("pack", work, tmp_path / "out", status=2).stderr
