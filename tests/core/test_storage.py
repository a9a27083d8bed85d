"""No work is lost: not to a full disk, a kill, or a name that leads elsewhere."""

import errno
import itertools
import os
import subprocess
import sys

import pytest

from oldbytes import ConflictError, FormatError, InvalidValueError, StorageError
from oldbytes.core import NamePool, Workspace, write_file
from oldbytes.core._internal import FolderWriter, fold_name
from tests.core.formats import FILES

NEW = {"party.xml": b"new party", "Saves/Scores.Z": b"new scores", "more/file": b"added"}

KILLED_WRITER = f"""
import os, sys
from oldbytes.core._internal import FolderWriter
import filelock
steps = int(sys.argv[2])
def die_in_time(event, arguments):
    global steps
    writing = event == "open" and arguments[1] != "r"
    if writing or event in ("os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir"):
        steps -= 1
        if steps < 0:
            os._exit(9)
sys.addaudithook(die_in_time)
with FolderWriter(sys.argv[1], replace=True, prune=True) as folder:
    for name, data in {NEW!r}.items():
        folder.write(name, data)
"""


def write_all(folder, files, **settings):
    with FolderWriter(folder, **settings) as writer:
        for name, data in files.items():
            writer.write(name, data)


@pytest.mark.parametrize("old", [FILES, {}], ids=["existing folder", "new folder"])
def test_after_a_kill_at_any_step_the_next_open_finds_all_old_or_all_new(old, tmp_path, tree):
    outcomes = set()
    for steps in itertools.count(0, 2):
        folder = tmp_path / str(steps) / "game"
        folder.parent.mkdir()
        if old:
            write_all(folder, old)
        status = subprocess.run(
            [sys.executable, "-B", "-c", KILLED_WRITER, folder, str(steps)], check=False
        ).returncode
        if folder.exists():
            Workspace(folder, [])
        assert tree(folder) in (old, NEW)
        if status == 0:
            break
        assert status == 9
        outcomes.add(tree(folder) == NEW)
        write_all(folder, NEW, replace=True, prune=True)
        assert tree(folder) == NEW
    assert outcomes == {False, True}


@pytest.mark.parametrize("target", ["game", "fresh"])
def test_a_full_disk_leaves_everything_as_it_was(target, game, tmp_path, tree, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = sorted(tmp_path.rglob("*"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="no space left on device"):
        write_all(tmp_path / target, NEW, replace=True)
    with pytest.raises(StorageError, match="no space left on device"):
        write_file(tmp_path / target / "party.xml" if target == "game" else tmp_path / "file", b"new")
    assert tree(game) == FILES
    assert sorted(tmp_path.rglob("*")) == before


def test_a_folder_with_content_is_replaced_only_on_request(game, tree):
    with pytest.raises(ConflictError, match="--force"):
        write_all(game, NEW)
    write_all(game, NEW, replace=True)
    assert tree(game) == FILES | NEW


def test_pruning_backs_up_what_it_removes_and_spares_git(game, tree):
    (game / ".git").mkdir()
    (game / ".git" / "HEAD").write_bytes(b"ref")
    write_all(game, {"party.xml": FILES["party.xml"]}, replace=True, prune=True)
    assert set(tree(game)) == {"party.xml", ".git/HEAD"}
    [backup] = (game / ".oldbytes" / "backups").iterdir()
    assert set(tree(backup)) == set(FILES) - {"party.xml"}


@pytest.mark.parametrize(
    "name", ["../x", "/x", "a/../../x", "", "a//b", ".oldbytes/pending/plan.json", ".git/config"]
)
def test_a_name_cannot_leave_the_folder(name, tmp_path):
    with pytest.raises(InvalidValueError):
        write_all(tmp_path / "out", {name: b""})
    assert list(tmp_path.iterdir()) == []


def test_a_link_cannot_lead_a_write_out_of_the_folder(game, tmp_path):
    (tmp_path / "outside").mkdir()
    (game / "link").symlink_to(tmp_path / "outside", target_is_directory=True)
    with pytest.raises(ConflictError, match="leads out"):
        write_all(game, {"link/file": b""}, replace=True)
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    "plan", [b"{", b'{"version": 2}', b'{"version": 1, "write": [], "delete": ["../precious"]}']
)
def test_a_foreign_plan_is_not_carried_out(plan, game, tmp_path):
    (tmp_path / "precious").touch()
    (game / ".oldbytes" / "pending").mkdir(parents=True)
    (game / ".oldbytes" / "pending" / "plan.json").write_bytes(plan)
    with pytest.raises((FormatError, InvalidValueError)):
        Workspace(game, [])
    assert (tmp_path / "precious").exists()


def test_a_confined_workspace_does_not_see_through_links(game, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "secret").touch()
    (game / "folder").symlink_to(tmp_path / "outside", target_is_directory=True)
    (game / "file").symlink_to(tmp_path / "outside" / "secret")
    (game / "loop").symlink_to(game, target_is_directory=True)
    workspace = Workspace(game, [])
    assert set(workspace.files()) == {*FILES, "file", "folder/secret"}
    workspace.confine()
    assert set(workspace.files()) == set(FILES)
    assert [workspace.find(name) for name in ("file", "folder/secret", "../outside/secret")] == [None] * 3
    with pytest.raises(ConflictError, match="leads out"):
        workspace.create("folder/new", b"")


def test_member_names_become_safe_and_distinct():
    pool = NamePool("index.json")
    names = ["M_MAIN", "m_main", "M_MAIN", "../x", "CON", "aux.txt", "", "a ", "a:b\\c", "x" * 300, "x" * 301]
    taken = [pool.take(name, ".png") for name in names]
    assert taken[:9] == [
        "M_MAIN.png", "m_main~2.png", "M_MAIN~3.png", "%2E.%2Fx.png", "%43ON.png", "%61ux.txt.png", "%.png",
        "a%20.png", "a%3Ab%5Cc.png",
    ]  # fmt: skip
    assert len({fold_name(name) for name in taken}) == len(names)
    assert max(map(len, taken)) < 200
    assert pool.take("INDEX", ".json") == "INDEX~2.json"
