"""What gets into an unpacked folder by a slip stays out of the game, whichever game it is."""

import shutil
from pathlib import Path

import pytest

CONFLICT = b"<<<<<<< HEAD\r\nours\r\n=======\r\ntheirs\r\n>>>>>>> giants\r\n"
LAYOUT = """
from typing import Annotated
from oldbytes.layout import *

class Entry(Record):
    size: u8
    data: Annotated[bytes, Bytes(this.size), AsMember()]

class Bundle(Record):
    count: u8
    entries: Annotated[list[Entry], Count(this.count)]
"""
SET = "seven-kingdoms/RESOURCE/STD.SET"


@pytest.fixture(scope="module")
def sample(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    cli("demo", folder / "game")
    shutil.rmtree(folder / "game/reallive-illustrated")
    (folder / "game/MERGING (1).TXT").write_bytes(CONFLICT)
    cli("unpack", folder / "game", folder / "work")
    (folder / "bundle.py").write_text(LAYOUT, "utf-8")
    (folder / "B.DAT").write_bytes(b"\2\3one\3two")
    cli("unpack", folder / "B.DAT", folder / "mine", "--layout", f"{folder}/bundle.py:Bundle")
    return folder


@pytest.fixture(autouse=True)
def here(sample, tmp_path, monkeypatch):
    for name in ("work", "mine"):
        shutil.copytree(sample / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


def one(pattern):
    return min(Path().glob(pattern))


def refusal(cli, path):
    problems = cli("pack", path.parts[0], "out", "--json", status=2).json["problems"]
    assert not Path("out").exists()
    return problems[-1]["code"], Path(path.parts[0], problems[-1]["file"])


def test_what_the_game_came_with_is_no_slip(cli, sample, tree):
    cli("pack", "work", "out")
    assert tree("out") == tree(sample / "game")


@pytest.mark.parametrize(
    "pattern",
    [
        "work/*/Gameexe.ini",
        "work/*/RESOURCE/HELP.RES.txt",
        "work/*/SEEN.TXT/*.rlasm",
        "work/*/DUNGEON.DAT/maps/*.txt",
        "work/actors/**/*.xml",
        f"work/{SET}/UNIT.csv",
        "mine/B.DAT/*/*.bin",
    ],
)
@pytest.mark.parametrize("markers", [CONFLICT, CONFLICT.partition(b"\n")[2]], ids=["all", "half-removed"])
def test_conflict_markers_are_refused(cli, pattern, markers):
    path = one(pattern)
    path.write_bytes(path.read_bytes() + b"\n" + markers)
    assert refusal(cli, path) == ("merge-conflict", path)


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        *(
            (f"work/{SET}/UNIT.csv", name)
            for name in (
                "UNIT (1).csv",
                "unit(2).csv",
                "UNIT - Kopie.csv",
                "UNIT copy.csv",
                "Copy of UNIT.csv",
                "UNIT.csv.csv",
                "UNIT.csv.txt",
                "UNIT_LOCAL_4711.csv",
                "UNIT2.csv",
            )
        ),
        ("work/*/RESOURCE/CURSOR.RES.csv", "CURSOR.RES (1).csv"),
        (f"work/{SET}", "STD - Copy.SET"),
        ("work/*/Gameexe.ini", "Gameexe (Ann's conflicted copy 2026-01-02).ini"),
        ("work/*/SEEN.TXT/SEEN0001.rlasm", "SEEN0001 (1).rlasm"),
        ("work/*/DUNGEON.DAT/dungeon.txt", "dungeon (1).txt"),
        ("mine/B.DAT/fields.json", "fields (1).json"),
    ],
)
def test_a_second_copy_is_refused(cli, pattern, name):
    path = one(pattern)
    (shutil.copytree if path.is_dir() else shutil.copy)(path, path.with_name(name))
    assert refusal(cli, path) == ("stray-copy", path.with_name(name))


def test_a_copy_in_a_layout_is_no_new_member_unless_allowed(cli):
    member = one("mine/B.DAT/*/*.bin")
    copy = Path(shutil.copy(member, member.with_stem(f"{member.stem} (1)")))
    assert refusal(cli, copy) == ("stray-copy", copy)
    cli("pack", "mine", "out", "--allow", "stray-copy")
    assert Path("out").read_bytes() == b"\3\3one\3two\3one"


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        *(
            ("work/*/RESOURCE/CURSOR.RES.csv", name)
            for name in ("CURSOR.csv", "mouse.csv", "CURSOR2.RES.csv")
        ),
        ("work/*/RESOURCE/CURSOR.RES.csv", "../CURSOR.RES.csv.old"),
        ("work/*/RESOURCE/HELP.RES.txt", "HELP.txt"),
        ("work/*/RESOURCE/I_IF.RES", "I_IF"),
        ("work/*/RESOURCE/I_IF.RES/_index.json", "index.json"),
        ("work/*/RESOURCE/I_IF.RES/M_MAIN.png", "M_MAIN.xcf"),
        ("work/*/SEEN.TXT/SEEN0003.rlasm", "SEEN0003.txt"),
        ("work/*/SEEN.TXT/SEEN0003.rlasm", "../../SEEN0003.rlasm"),
        ("work/*/SEEN.TXT", "SEEN"),
    ],
)
def test_a_renamed_file_is_not_taken_for_a_deleted_one(cli, pattern, name):
    path = one(pattern)
    path.rename(path.parent / name)
    is_assembly = name == "SEEN" or name.endswith(".rlasm")
    assert refusal(cli, path)[0] == ("not-assembled" if is_assembly else "renamed-file")


def test_deleting_and_adding_are_no_slips(cli, sample, tree):
    one("work/*/RESOURCE/CURSOR.RES.csv").unlink()
    for name in ("Manual.pdf", "Manual (German).pdf", "Gameexe.ini.orig"):
        Path("work/seven-kingdoms/RESOURCE", name).write_bytes(CONFLICT if "orig" in name else b"new")
    cli("pack", "work", "out", "--allow", "missing-file")
    differing = {name.rpartition("/")[2] for name in tree("out").keys() ^ tree(sample / "game").keys()}
    assert differing == {"CURSOR.RES", "Manual.pdf", "Manual (German).pdf"}
