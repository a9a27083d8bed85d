"""The core's own formats as version 1 stored them, and the manual's list of all stored formats."""

import json
import re
import shutil
from pathlib import Path

import oldbytes
from oldbytes import Transaction, Workspace

SAMPLES = Path(__file__).with_name("samples")
PAGE = Path(__file__).parents[2] / "docs" / "stored-files.md"


def test_an_unpacked_folder_packs_to_its_files(tmp_path, tree):
    oldbytes.pack(SAMPLES / "unpacked-1" / "folder", tmp_path / "game")
    assert tree(tmp_path / "game") == {"READ ME.DOC": b"\x01Have fun.\r\n", "DATA/CAFE.BIN": b"\0\1\2\xff"}
    assert (tmp_path / "game" / "SAVE").is_dir()
    oldbytes.pack(SAMPLES / "unpacked-1" / "file", tmp_path / "one")
    assert (tmp_path / "one").read_bytes() == b"\0\1\2\xff"


def test_a_build_follows_the_one_that_its_record_tells_of(tmp_path, tree):
    both = shutil.copytree(SAMPLES / "build-1", tmp_path / "both")
    (both / "game/state").rename(both / "game/.oldbytes")
    (both / "game/kept").write_bytes(b"played")
    (both / "work/edited").write_bytes(b"second build")
    (both / "work/added").unlink()
    oldbytes.pack(both / "work", both / "game")
    assert tree(both / "game") == {"kept": b"played", "edited": b"second build"}


def test_an_interrupted_change_is_completed_and_its_backups_stay(tmp_path, tree):
    """The sample's state folder has another name, or opening the checkout would complete it."""
    game = shutil.copytree(SAMPLES / "interrupted-change-1", tmp_path / "game")
    state = (game / "state").rename(game / ".oldbytes")
    assert oldbytes.open(game).files() == ["a", "kept", "more/d", "sub/b"]
    assert tree(game) == {"a": b"new a", "kept": b"kept", "more/d": b"new d", "sub/b": b"new b"}
    assert (game / "empty").is_dir()
    assert not (state / "pending").exists()
    backups = [tree(folder) for folder in (state / "backups").iterdir()]
    assert {"a": b"first a"} in backups
    assert {"a": b"old a", "sub/b": b"old b", "gone/c": b"old c"} in backups


def test_a_transaction_applies_and_is_taken_back():
    transaction = Transaction.from_json(json.loads((SAMPLES / "transaction-1" / "edit.json").read_bytes()))
    workspace = Workspace.in_memory(old := {"a": b"old a", "gone": b"old c"}, ())
    assert workspace.apply(transaction).label == "Several files"
    assert {each.file: each.data for each in workspace.documents()} == {"a": b"newer a", "more/d": b"new d"}
    workspace.apply(transaction.inverse())
    assert {each.file: each.data for each in workspace.documents()} == old


def test_each_version_of_each_listed_format_has_a_sample_that_a_test_opens():
    rows = re.findall(r"(?m)^\| \[(.*?)\].* \| ([0-9]+) \| .* \| (.*) \|$", PAGE.read_text("utf-8"))
    listed = set()
    for name, newest, samples in rows:
        listed.update(folders := re.findall(r"`(.*?)`", samples))
        assert {int(each.rpartition("-")[2]) for each in folders} == set(range(1, int(newest) + 1)), name
    assert listed == {folder.name for folder in SAMPLES.iterdir()}
    tests = "".join(file.read_text("utf-8") for file in SAMPLES.parent.glob("test_*.py"))
    assert [folder for folder in listed if f'"{folder.rpartition("-")[0]}' not in tests] == []
