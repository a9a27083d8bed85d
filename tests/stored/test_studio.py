"""A journal and a list of sources, as version 1 wrote them."""

import hashlib
import os
import shutil
from contextlib import closing
from pathlib import Path

import click
import pytest

import oldbytes
from oldbytes.studio._session.session import Session
from oldbytes.translate import read_entries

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


@pytest.mark.parametrize("is_in_profile", [False, True])
def test_a_translated_message_keeps_its_source(folder, cli, tmp_path, is_in_profile):
    if is_in_profile:
        key = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
        (spare := Path(click.get_app_dir("oldbytes", roaming=False), "studio", key)).mkdir(parents=True)
        shutil.move(folder / SOURCES, spare)
    cli("text", "init", folder, tmp_path / "project", "--language", "fr")
    row = read_entries(tmp_path / "project/text/SEEN0001.po")[0]
    assert (row.id, row.source, row.translation) == ("SEEN0001.0000", "The ferry is in.", "Bonjour.")


def test_a_later_list_of_sources_is_named_and_left_alone(folder, cli, tmp_path):
    later = from_a_later_version(folder / SOURCES)
    ran = cli("text", "init", folder, tmp_path / "project", "--language", "fr", "--json", status=2)
    assert (ran.json["problems"][0]["code"], (folder / SOURCES).read_bytes()) == ("newer-version", later)
