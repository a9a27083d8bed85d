"""No work is lost to an overwrite, or a name that leads elsewhere. tests/faults has kills and full disks."""

import os

import pytest

from oldbytes import ConflictError, Error, InvalidValueError
from oldbytes.core import FolderWriter, NamePool, Workspace, fold_name
from tests.core.formats import FILES

NEW = {"party.xml": b"new party", "Saves/Scores.Z": b"new scores", "more/file": b"added"}


def write_all(folder, files, **settings):
    with FolderWriter(folder, **settings) as writer:
        for name, data in files.items():
            writer.write(name, data)


def test_a_folder_with_content_is_replaced_only_on_request(game, tree):
    with pytest.raises(ConflictError, match="--force"):
        write_all(game, NEW)
    write_all(game, NEW, replace=True)
    assert tree(game) == FILES | NEW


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
    ("plan", "code"),
    [
        (b"{", "malformed"),
        (b'{"version": 1, "write": []}', "malformed"),
        (b'{"version": 2}', "newer-version"),
        (
            b'{"version": 1, "write": [], "delete": ["party.xml", "../precious"], "folders": []}',
            "unsafe-name",
        ),
    ],
)
def test_a_foreign_plan_is_not_carried_out(plan, code, game, tmp_path, tree):
    (tmp_path / "precious").touch()
    (game / ".oldbytes" / "pending").mkdir(parents=True)
    (game / ".oldbytes" / "pending" / "plan.json").write_bytes(plan)
    with pytest.raises(Error, match=r"plan\.json") as raised:
        Workspace(game, [])
    assert raised.value.code == code
    assert (tmp_path / "precious").exists()
    assert tree(game) == FILES


def test_a_confined_workspace_does_not_see_through_links(game, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "secret").touch()
    (game / "folder").symlink_to(tmp_path / "outside", target_is_directory=True)
    (game / "file").symlink_to(tmp_path / "outside" / "secret")
    (game / "loop").symlink_to(game, target_is_directory=True)
    workspace = Workspace(game, [])
    assert set(workspace.files()) == {*FILES, "file", "folder/secret"}
    workspace.file_table.confine()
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


def test_a_file_made_again_in_another_letter_case_survives_where_case_is_ignored(tmp_path, monkeypatch):
    (tmp_path / "seen.txt").write_bytes(b"same")
    # A link that no listing shows is how a second spelling behaves on Windows.
    (tmp_path / "SEEN.TXT").symlink_to("seen.txt")
    listdir = os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: [name for name in listdir(path) if name != "SEEN.TXT"])
    with Workspace(tmp_path, []) as workspace:
        workspace.delete("seen.txt")
        workspace.create("SEEN.TXT", b"same")
        workspace.save()
    assert (tmp_path / "SEEN.TXT").read_bytes() == b"same"


def test_a_change_of_letter_case_is_saved_or_undone(workspace, game, tree):
    def rename():
        with workspace.edit("Rename"):
            workspace.delete("party.xml")
            workspace.create("PARTY.XML", FILES["party.xml"])

    rename()
    workspace.undo()
    assert workspace.save() == []
    rename()
    workspace.save()
    assert tree(game) == {name.replace("party.xml", "PARTY.XML"): data for name, data in FILES.items()}
