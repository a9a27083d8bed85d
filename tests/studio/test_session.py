"""Unsaved edits, the journal and changes on disk, without a server."""

import errno
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import ConflictError, Error, Workspace
from oldbytes.studio._api import Api
from oldbytes.studio._session.session import Session
from tests.core.formats import FILES, FORMATS, PARTY


@pytest.fixture
def start(game):
    sessions = []

    def make(opened=game):
        sessions.append(Session(lambda: Workspace(opened, FORMATS)))
        return sessions[-1]

    yield make
    for session in sessions:
        session.close()


def edit(session, file, path, value):
    session.document(file).set(path, value)
    session.notice_edits()


def contents(session):
    return {name: session.document(name).data for name in session.files}


def offers(session):
    return session.state()["leftovers"]


def restore(session):
    [offer] = offers(session)
    session.restore(offer["name"])


def write_later(path, data):
    path.write_bytes(data)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["name", "member", "undo", "undo", "redo", "save", "create"]), max_size=12))
def test_the_journal_restores_any_mixture_of_edits_undo_and_saving(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("game")
    for name in ("party.xml", "data.blob", "index.ptr"):
        (folder / name).write_bytes(FILES[name])
    first = Session(lambda: Workspace(folder, FORMATS))
    for number, step in enumerate(steps):
        match step:
            case "name":
                first.document("party.xml").set("heroes[0].name", "N" * number)
            case "member":
                first.document("data.blob").set('["B-1"].heroes[0].name', "M" * number)
            case "create":
                first.workspace.create(f"new/{number}.bin", b"new")
            case "save":
                first.save()
            case _:
                getattr(first.workspace, step)()
        first.notice_edits()
    expected, unsaved = contents(first), len(first.unsaved)
    first.close()

    second = Session(lambda: Workspace(folder, FORMATS))
    assert [offer["count"] for offer in offers(second)] == [unsaved] * bool(unsaved)
    if unsaved:
        restore(second)
    assert contents(second) == expected
    second.save()
    second.close()
    assert not (folder / ".oldbytes" / "journals").exists()


def test_looking_and_undoing_leave_nothing_behind(start, game):
    session = start()
    edit(session, "party.xml", "class", "thief")
    assert [step["label"] for step in session.state()["unsaved"]] == ["Set class"]
    session.workspace.undo()
    session.notice_edits()
    assert session.state()["unsavedCount"] == 0
    assert not (game / ".oldbytes").exists()


def test_a_running_studio_keeps_its_journal_and_others_get_only_their_own_files(start, game):
    first = start()
    edit(first, "party.xml", "class", "thief")
    assert offers(start()) == []
    first.close()
    assert offers(start(game / "data.blob")) == []
    assert offers(start(game / "party.xml"))[0]["files"] == ["party.xml"]


def test_a_line_cut_off_by_the_crash_loses_only_its_own_edit(start, game):
    first = start()
    edit(first, "party.xml", "class", "thief")
    edit(first, "party.xml", "heroes[0].name", "Zed")
    first.close()
    [journal] = game.glob(".oldbytes/journals/*.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])
    second = start()
    restore(second)
    assert second.document("party.xml").data == PARTY.replace(b"monk", b"thief")


@pytest.mark.parametrize("saved", [False, True])
def test_edits_are_offered_only_if_the_crash_came_before_they_were_saved(start, game, monkeypatch, saved):
    """An insertion fits the saved file too, so it would be made twice."""
    save = Workspace.save

    def crash(workspace, **options):
        if saved:
            save(workspace, **options)
        raise KeyboardInterrupt

    first = start()
    first.document("party.xml").splice(len(PARTY), 0, b"\n")
    first.workspace.delete("Saves/Scores.Z")
    first.notice_edits()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Workspace, "save", crash)
        first.save()
    first.close()

    second = start()
    if not saved:
        restore(second)
        second.save()
    assert offers(second) == []
    assert (game / "party.xml").read_bytes() == PARTY + b"\n"
    assert not (game / "Saves/Scores.Z").exists()
    assert not (game / ".oldbytes/journals").exists()


@pytest.mark.parametrize("harm", ["file", "garbage", "version", "outside"])
def test_a_journal_that_fails_is_set_aside_and_changes_nothing(start, game, harm):
    first = start()
    edit(first, "Saves/Scores.Z", "scores[0]", 1)
    edit(first, "party.xml", "class", "thief")
    first.close()
    [journal] = game.glob(".oldbytes/journals/*.jsonl")
    old, new = {
        "file": (b"", b""),
        "garbage": (b'"edit"', b"\xff"),
        "version": (b'{"version": 1}\n', b'{"version": "one"}\n'),
        "outside": (b'"party.xml"', b'"../party.xml"'),
    }[harm]
    journal.write_bytes(journal.read_bytes().replace(old, new))
    if harm == "file":
        write_later(game / "party.xml", PARTY.replace(b"monk", b"king"))
    second = start()
    before = contents(second)
    assert ("party.xml" in offers(second)[0]["changedSince"]) == (harm == "file")
    with pytest.raises(ConflictError, match="set-aside"):
        restore(second)
    assert contents(second) == before
    assert journal.with_suffix(".set-aside").exists()
    assert offers(start()) == []


def test_the_journal_goes_to_the_profile_if_the_game_does_not_take_it(start, game, tmp_path, profile):
    (tmp_path / "elsewhere").mkdir()
    (game / ".oldbytes").symlink_to(tmp_path / "elsewhere", target_is_directory=True)
    first = start()
    edit(first, "party.xml", "class", "thief")
    assert first.state()["warnings"] == []
    first.close()
    assert not list((tmp_path / "elsewhere").iterdir())

    (game / ".oldbytes").unlink()
    second = start()
    restore(second)
    assert second.save() == ["party.xml"]
    assert (game / "party.xml").read_bytes() == PARTY.replace(b"monk", b"thief")
    assert not list(profile.rglob("*.jsonl"))


def test_a_full_disk_loses_nothing(start, game, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    first = start()
    edit(first, "Saves/Scores.Z", "scores[0]", 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        edit(first, "party.xml", "class", "thief")
        [warning] = first.state()["warnings"]
        assert warning.startswith("Unsaved edits will be lost if the studio ends.")
        with pytest.raises(Error, match=r"(space|full).*edits are still here"):
            first.save()
    assert {name: (game / name).read_bytes() for name in FILES} == FILES
    edit(first, "party.xml", "heroes[0].name", "Zed")
    assert first.state()["warnings"] == []
    expected = contents(first)
    first.close()

    second = start()
    assert offers(second)[0]["count"] == 3
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        restore(second)
    assert contents(second) == expected
    second.save()
    second.close()
    assert offers(start()) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete a file that is locked")
def test_a_journal_that_was_deleted_is_written_again_whole(start, game):
    first = start()
    edit(first, "Saves/Scores.Z", "scores[0]", 1)
    shutil.rmtree(game / ".oldbytes")
    edit(first, "party.xml", "class", "thief")
    first.close()
    assert offers(start())[0]["files"] == ["Saves/Scores.Z", "party.xml"]


def test_other_programs_are_followed_but_never_overwritten(start, game):
    session = start()
    contents(session)
    edit(session, "Saves/Scores.Z", "scores[0]", 1)
    write_later(game / "party.xml", PARTY.replace(b"monk", b"king"))
    (game / "Saves" / "new.bin").write_bytes(b"new")
    session.notice_disk()
    assert session.document("party.xml").get("class") == "king"
    assert "Saves/new.bin" in session.files
    assert session.state()["undo"] == "Set scores[0]"

    edit(session, "party.xml", "class", "thief")
    write_later(game / "party.xml", PARTY)
    with pytest.raises(ConflictError, match="another program"):
        session.save()
    assert (game / "Saves/Scores.Z").read_bytes() == FILES["Saves/Scores.Z"]
    session.revert(session.state()["conflicts"])
    assert session.save() == ["Saves/Scores.Z"]
    assert (game / "party.xml").read_bytes() == PARTY


def test_discarding_a_file_takes_those_that_changed_in_step_with_it(start):
    session = start()
    edit(session, "data.blob", '["B-1"].heroes[0].name', "A longer name")
    edit(session, "party.xml", "class", "thief")
    session.revert(["index.ptr"])
    session.close()
    again = start()
    restore(again)
    assert contents(again) == {**FILES, "party.xml": PARTY.replace(b"monk", b"thief")}


def test_search_goes_into_archives_inside_archives_and_follows_edits(start, game):
    inner = FILES["data.blob"]
    (game / "nested.blob").write_bytes(b"BLOB" + len(inner).to_bytes(2, "little") + inner)
    (game / "index.ptr").unlink()
    (game / ".hidden").write_bytes(b"")
    session = start()
    api = Api(session, lambda status: None)

    def search(text):
        while (page := api.search(text, 0, 20))["growing"]:
            pass
        return [(entry["place"], entry["name"]) for entry in page["items"]]

    assert search("b-2") == [("data.blob", "B-2"), ("nested.blob/B-0", "B-2")]
    assert search("NESTED b-1") == [("nested.blob/B-0", "B-1")]
    assert search("hidden") == []
    session.document("nested.blob").set("blobs[0]", b"plain")
    session.notice_edits()
    assert search("b-2") == [("data.blob", "B-2")]


def test_a_name_comes_before_those_that_only_hold_it(start, game):
    for name in ("a-unit", "unit-b/x", "unit/x", "z/unit"):
        (game / name).parent.mkdir(exist_ok=True)
        (game / name).write_bytes(b"")
    api = Api(start(), lambda status: None)
    assert [entry["name"] for entry in api.search("unit", 0, 9)["items"]] == ["unit", "a-unit", "x", "x"]
    assert [entry["name"] for entry in api.assets({"file": ""}, 1, 3)["items"]] == ["unit", "unit-b", "z"]
