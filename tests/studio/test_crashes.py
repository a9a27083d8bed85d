"""The studio dies at each step on disk in turn, and the next one has every edit that was answered."""

import os
import shutil
import sys
from contextlib import closing, suppress
from itertools import count

import pytest

from oldbytes import ConflictError, Workspace
from oldbytes.studio._session.session import Session

_STEPS = {"open", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate"}
_DIED = 9


def start(folder):
    return closing(Session(lambda: Workspace(folder, [])))


def restore(session):
    for offer in session.state()["leftovers"]:
        session.restore(offer["name"])


def add(session, letter):
    """Insertions, which would fit a second time."""
    with session.workspace.edit("Add"):
        for name in ("one", "twö"):
            document = session.document(name)
            document.splice(len(document.source), 0, letter)
    session.notice_edits()


def work(folder, answered):
    with start(folder) as session:
        restore(session)
        add(session, b"b")
        answered.write(b"b")
        session.save()
        add(session, b"c")
        answered.write(b"c")


def dies_at(step, folder, answers):
    steps = count()

    def die(event, arguments):
        if event in _STEPS and str(folder) in str(arguments) and next(steps) == step:
            os._exit(_DIED)

    if not (child := os.fork()):
        try:
            with answers.open("wb", buffering=0) as answered:
                sys.addaudithook(die)
                work(folder, answered)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, _DIED)
    return status == _DIED


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_no_edit_is_lost_or_made_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    original, answers = tmp_path / "original", tmp_path / "answers"
    original.mkdir()
    for name in ("one", "twö"):
        (original / name).write_bytes(b"")
    with start(original) as session:
        add(session, b"a")

    for step in count():
        folder = shutil.copytree(original, tmp_path / f"gâme {step}")
        if not dies_at(step, folder, answers):
            break
        with start(folder) as session:
            restore(session)
            one, two = (session.document(name).data for name in ("one", "twö"))
        assert one == two, step
        assert b"abc".startswith(one), step
        assert one.startswith(b"a" + answers.read_bytes()), step
    assert step > 30


def test_an_outdated_journal_does_not_stand_in_for_a_later_one(tmp_path):
    def put(session, offset, letter):
        session.document("one").splice(offset, 1, letter)
        session.notice_edits()

    (tmp_path / "one").write_bytes(b"..")
    with start(tmp_path) as session:
        put(session, 0, b"a")
        put(session, 1, b"b")
    (tmp_path / "one").write_bytes(b"x. and more")
    with start(tmp_path) as session:
        put(session, 1, b"b")
    with start(tmp_path) as session:
        for offer in session.state()["leftovers"]:
            with suppress(ConflictError):
                session.restore(offer["name"])
        assert session.document("one").data == b"xb and more"
