"""Patterns in paths, and outputs that name an input."""

import os
import shutil
from pathlib import Path

import pytest

from tests.layout.kaitai.descriptions import ARCHIVE_FILE, VARINT, write_library


@pytest.fixture(scope="module")
def sample(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    cli("demo", folder)
    shutil.rmtree(folder / "reallive-illustrated")
    cli("reallive", "disassemble", folder / "reallive/SEEN.TXT", "1", "-o", folder / "one.rlasm")
    (folder / "mine.py").write_text(
        "from oldbytes.layout import *\nclass Mine(Record):\n    a: u8\n", "utf-8"
    )
    return folder


@pytest.fixture(autouse=True)
def here(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "here"))


@pytest.mark.parametrize(
    "line",
    [
        "reallive disassemble reallive/SEEN.TXT 1 -o reallive/SEEN.TXT",
        "reallive assemble one.rlasm -o reallive/../one.rlasm",
        "dungeon draw dungeon-master/DUNGEON.DAT --map 0 -o dungeon-master/DUNGEON.DAT",
        "symbols map reallive -o reallive/SEEN.TXT",
        "profile reallive -o reallive/Gameexe.ini",
        "patch make reallive actors -o reallive/SEEN.TXT",
        "c accessors mine.py:Mine -o mine.py",
        "set one.rlasm a 1 --layout mine.py:Mine -o mine.py",
    ],
)
def test_a_result_never_replaces_what_it_is_made_from(cli, tree, line):
    before = tree(".")
    assert cli(*line.split(), status=2).stderr
    assert tree(".") == before


def test_a_result_never_replaces_a_description_that_its_layout_imports(cli):
    Path("A.ARC").write_bytes(ARCHIVE_FILE)
    layout, imported = write_library(Path()), Path("common/varint.ksy")
    assert "what it is made from" in cli("get", "A.ARC", "--layout", layout, "-o", imported, status=2).stderr
    assert imported.read_text(encoding="utf-8") == VARINT


def test_an_edit_or_a_conversion_may_name_its_input_and_a_result_its_earlier_self(cli):
    dungeon = "dungeon-master/DUNGEON.DAT"
    before = Path(dungeon).read_bytes()
    cli("dungeon", "convert", dungeon, dungeon, "--byte-order", "big")
    assert Path(dungeon).read_bytes() != before
    cli("set", "one.rlasm", "a", "7", "--layout", "mine.py:Mine", "-o", "one.rlasm")
    assert Path("one.rlasm").read_bytes()[0] == 7
    for _ in range(2):
        cli("symbols", "map", "reallive", "-o", "reallive/game.map")
        cli("profile", "reallive", "-o", "reallive/profile.json")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_is_not_replaced(cli):
    cli("unpack", "dungeon-master/DUNGEON.DAT", "work")
    os.mkfifo("pipe")
    assert "not a plain file" in cli("pack", "work", "pipe", status=2).stderr


def test_patterns_are_expanded_where_the_shell_leaves_them(cli):
    cli("text", "export", "reallive", "sheets [1]")
    by_folder = cli("text", "import", "reallive", "sheets [1]", "--dry-run", "--json").json
    assert cli("text", "import", "reallive", "sheets [1]/*.csv", "--dry-run", "--json").json == by_folder
    assert cli("info", "dungeon-m*/DUNGEON.?AT").stdout == cli("info", "dungeon-master/DUNGEON.DAT").stdout
    assert "only one is taken" in cli("info", "*", status=2).stderr
    assert "*.nothing: there is no such file" in cli("info", "*.nothing", status=2).stderr
