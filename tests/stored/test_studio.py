"""A journal and a list of sources, as version 1 wrote them."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

import oldbytes
from oldbytes.core import listening
from oldbytes.studio._session.session import Session
from oldbytes.studio._views.translation import TranslationBackend

JOURNAL = ".oldbytes/journals/20260101-120000-0123abcd.jsonl"
SOURCES = ".oldbytes/sources.jsonl"
SAVED = {"my notes.txt": b"one deux three four\n", "new/file.txt": b"new\n"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "profile"))
    return shutil.copytree(Path(__file__).parent / "samples" / "studio-1", tmp_path / "game")


def start(folder):
    return closing(Session(lambda: oldbytes.open(folder)))


def texts(folder):
    return {name: (folder / name).read_bytes() for name in [*SAVED, "old.txt"] if (folder / name).exists()}


def from_a_later_version(path):
    path.write_bytes(path.read_bytes().replace(b'{"version": 1}\n', b'{"version": 2}\n'))
    return path.read_bytes()


def test_the_journal_is_replayed(folder):
    with start(folder) as session:
        [offer] = session.state()["leftovers"]
        session.restore(offer["name"])
        assert [edit.label for edit in session.unsaved] == ["Spell two", "Add a word", "Replace a file"]
        session.save()
    assert texts(folder) == SAVED


def test_the_journal_is_spent_if_its_last_save_went_through(folder):
    (folder / "old.txt").unlink()
    (folder / "new").mkdir()
    for name, data in SAVED.items():
        (folder / name).write_bytes(data)
    with start(folder) as session:
        assert session.state()["leftovers"] == []
    assert not (folder / JOURNAL).exists()


def test_a_later_journal_is_named_and_left_alone(folder):
    later = from_a_later_version(folder / JOURNAL)
    with start(folder) as session:
        state = session.state()
    assert state["leftovers"] == []
    assert "newer" in state["warnings"][0]
    assert (folder / JOURNAL).read_bytes() == later


def test_a_translated_message_shows_its_source(folder):
    with oldbytes.open(folder) as workspace:
        [row] = TranslationBackend(workspace.document("SEEN.TXT")).rows(0, 9, "", "done", "")["items"]
    assert (row["id"], row["source"], row["translation"]) == ("SEEN0001.0000", "The ferry is in.", "Bonjour.")


def test_a_later_list_of_sources_is_named_and_left_alone(folder):
    later, told = from_a_later_version(folder / SOURCES), []
    with oldbytes.open(folder) as workspace, listening(on_problem=told.append):
        TranslationBackend(workspace.document("SEEN.TXT")).translate("SEEN0001.0000.choice1", "Attendre")
    assert told[0].code == "newer-version"
    assert (folder / SOURCES).read_bytes() == later


def test_sources_go_to_the_profile_if_the_folder_does_not_take_them(folder):
    shutil.rmtree(folder / ".oldbytes")
    (folder / ".oldbytes").write_bytes(b"a file, where a folder should be")
    with oldbytes.open(folder) as workspace:
        TranslationBackend(workspace.document("SEEN.TXT")).translate("SEEN0001.0000.choice1", "Attendre")
        [row] = TranslationBackend(workspace.document("SEEN.TXT")).rows(0, 9, "", "done", "")["items"]
    assert (row["source"], row["translation"]) == ("Wait", "Attendre")
