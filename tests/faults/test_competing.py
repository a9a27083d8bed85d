"""Several writers at once, on a machine that is kept busy: each edit is kept, or its writer is told."""

import itertools
import os
import shutil
import signal
from contextlib import contextmanager
from functools import partial

import pytest

import oldbytes
from oldbytes.cli import main
from oldbytes.core import ConflictError, read_file, write_file
from tests.faults.injection import run_in_child
from tests.faults.trials import litter

WRITERS, ROUNDS = 6, 4
SET = "kingdoms/RESOURCE/STD.SET"


@contextmanager
def load():
    """More busy processes than a small machine has cores, so that writers are cut off at any step."""
    hogs = []
    for _ in range(2):
        if not (hog := os.fork()):
            os.nice(5)
            signal.alarm(60)
            any(False for _ in itertools.count())
        hogs.append(hog)
    try:
        yield
    finally:
        for hog in hogs:
            os.kill(hog, signal.SIGKILL)
            os.waitpid(hog, 0)


def race(folder, jobs):
    """Start the jobs at the same moment, each in a process of its own. All must succeed."""

    def run_all():
        gate, opener = os.pipe()
        children = []
        for job in jobs:
            if not (child := os.fork()):
                os.close(opener)
                os.read(gate, 1)
                outcome = run_in_child(job, ".")
                os.write(2, outcome.messages.encode() * bool(outcome.status))
                os._exit(outcome.status)
            children.append(child)
        os.close(opener)
        with load():
            assert [os.waitpid(child, 0)[1] for child in children] == [0] * len(jobs)

    outcome = run_in_child(run_all, folder)
    assert outcome.status == 0, outcome.messages
    assert litter(folder) == []
    assert list(folder.rglob("lock")) == []


@pytest.fixture
def folder(inputs, tmp_path):
    shutil.copytree(inputs / "kingdoms", tmp_path / "kingdoms")
    return tmp_path


def field(writer):
    return f"SFRAME.rows[{writer}].OFFSET_X"


def offsets(folder):
    with oldbytes.open(folder / SET) as tables:
        return [tables.get(field(writer)) for writer in range(WRITERS)]


def test_commands_that_set_different_fields_all_take_effect(folder):
    for turn in range(ROUNDS):
        values = [10 * turn + writer for writer in range(WRITERS)]
        race(folder, [partial(main, ["set", SET, field(at), str(value)]) for at, value in enumerate(values)])
        assert offsets(folder) == values


def test_saves_from_above_and_below_lose_no_count(folder):
    """The folder around the game has another lock than the game."""

    def count_up(writer):
        opened, name = (".", SET) if writer % 2 else (SET, None)
        done = 0
        while done < ROUNDS:
            try:
                with oldbytes.open(opened) as workspace:
                    node = workspace.document(name)[field(0)]
                    node.set(node.value + 1)
                    workspace.save()
                done += 1
            except ConflictError:
                continue

    start = offsets(folder)[0]
    race(folder, [partial(count_up, writer) for writer in range(WRITERS)])
    assert offsets(folder)[0] == start + WRITERS * ROUNDS


def test_a_write_that_states_what_it_replaces_loses_no_count(tmp_path):
    def count_up():
        done = 0
        while done < 5 * ROUNDS:
            try:
                old = read_file("count")
                write_file("count", old + b"x", backup=False, replaces=old)
                done += 1
            except ConflictError:
                continue

    (tmp_path / "count").touch()
    race(tmp_path, [count_up] * WRITERS)
    assert len((tmp_path / "count").read_bytes()) == 5 * ROUNDS * WRITERS


def test_builds_into_one_new_folder_take_turns(folder, tree):
    oldbytes.unpack(folder / "kingdoms", folder / "work")
    race(folder, [partial(main, ["pack", "work", "far/mod"])] * WRITERS)
    assert tree(folder / "far/mod") == tree(folder / "kingdoms")
