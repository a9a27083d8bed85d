"""The safe writer at every one of its steps, with a second fault on top, and on less able file systems."""

import errno
import os
import shutil
import tempfile
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from types import SimpleNamespace

import pytest

import oldbytes
from oldbytes.core import FolderWriter, Workspace, listening, write_file
from oldbytes.core._storage import patience
from oldbytes.core._storage.sources import stamp_of
from tests.faults.injection import KILLED, full_disk, interrupt, kill, run_in_child
from tests.faults.jobs import Job
from tests.faults.trials import Trial, files_in, litter, visible

OLD = {"game/kept": b"kept", "game/a": b"old a", "game/sub/b": b"old b", "game/gone/c": b"old c"}
NEW = {"game/kept": b"kept", "game/a": b"new a", "game/sub/b": b"new b", "game/more/d": b"new d"}
NOBODY = 65534


def change_folder():
    with FolderWriter("game", replace=True) as folder:
        folder.expect("sub/b", stamp_of(Path("game/sub/b")))
        folder.delete("gone/c")
        for name, data in NEW.items():
            folder.write(name.removeprefix("game/"), data)


def change_folder_without_links():
    """As on a memory card."""

    def refuse(*arguments, **keywords):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    os.link = os.chmod = refuse
    change_folder()


def make_folder():
    with FolderWriter("far/away") as folder:
        folder.write("sub/a", b"new a")
        folder.make_folder("empty")


def make_file():
    write_file("far/a", b"new a")


def open_game():
    Workspace("game", []).close()


@pytest.fixture
def old(tmp_path):
    for name, data in OLD.items():
        (tmp_path / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "old" / name).write_bytes(data)
    return tmp_path / "old"


@pytest.fixture
def trial(old, tmp_path):
    return Trial(Job(change_folder, "game"), old, tmp_path / "work")


def halfway(trial):
    """Kill the change between the renames of two of its files."""
    for at in reversed([at for at, (kind, _) in enumerate(trial.clean.steps) if kind == "os.rename"]):
        trial.reset()
        trial.run(kill, at)
        if visible(trial.folder).items() >= {"game/a": b"new a", "game/sub/b": b"old b"}.items():
            return at
    raise AssertionError("the files were never a mixture")


@pytest.mark.parametrize(
    ("work", "fault"),
    [
        *product([change_folder, make_folder, make_file], [kill, full_disk]),
        (change_folder_without_links, kill),
        (change_folder, interrupt),
    ],
)
def test_a_fault_at_any_step_leaves_the_old_files_or_the_new(work, fault, old, tmp_path):
    trial = Trial(Job(work, "game"), old, tmp_path / "work")
    results = {trial.attempt(fault, at) for at in range(len(trial.clean.steps))}
    assert "old" in results
    assert ("completed by the next open" in results) == (fault is kill and "change" in work.__name__)


def test_a_fault_while_completing_a_change_only_delays_it(trial):
    first = halfway(trial)
    for second in range(len(run_in_child(open_game, trial.folder).steps)):
        trial.reset()
        killed = trial.run(kill, first)
        outcome = run_in_child(
            Job(open_game).run, trial.folder, full_disk if second % 3 == 0 else kill, second
        )
        assert outcome.status in (0, KILLED) or "no space left" in outcome.messages
        assert trial.judge(killed) != "old"


def held_open(tries, and_kill_after=None):
    """Windows refuses to rename over such a file."""

    def fault(step, since):
        if since < tries:
            raise PermissionError(errno.EACCES, "Access is denied")
        if since == and_kill_after:
            kill(step, since)

    return fault


@pytest.mark.parametrize("work", [change_folder, make_folder, make_file])
def test_a_file_that_a_scanner_holds_for_a_moment_is_waited_for(work, old, tmp_path, monkeypatch):
    trial = Trial(Job(work, "game"), old, tmp_path / "work")
    monkeypatch.setattr(patience, "time", SimpleNamespace(sleep=lambda seconds: None))
    tries = next(count for count, waited in enumerate(accumulate(patience._PAUSES_SECONDS), 1) if waited > 2)
    renames = [at for at, (kind, _) in enumerate(trial.clean.steps) if kind == "os.rename"]
    assert {trial.attempt(held_open(tries), at) for at in renames} == {"new"}


def test_a_file_that_another_program_holds_open_stops_the_whole_change(trial, monkeypatch):
    """A kill while the change is taken back is survived too."""
    monkeypatch.setattr(patience, "_PAUSES_SECONDS", ())
    at = halfway(trial)
    trial.reset()
    outcome = trial.run(held_open(1), at)
    assert (outcome.status, "it is open in another program" in outcome.messages) == (2, True)
    assert (files_in(trial.folder), litter(trial.folder)) == (OLD, [])
    for later in range(1, len(outcome.steps) - at):
        trial.attempt(held_open(1, later), at)


@pytest.mark.parametrize("opened", [".", "game", "game/sub", "game/sub/b"])
def test_a_change_is_completed_from_above_or_below_and_says_so(opened, trial):
    halfway(trial)
    heard = []
    with listening(heard.append):
        oldbytes.open(trial.folder / opened).close()
    assert visible(trial.folder) == NEW
    assert [problem.code for problem in heard] == ["interrupted-change"]


def test_what_was_edited_since_the_kill_is_backed_up(trial):
    halfway(trial)
    (trial.folder / "saved").write_bytes(b"an evening's work")
    (trial.folder / "saved").replace(trial.folder / "game/sub/b")
    oldbytes.open(trial.folder).close()
    assert {b"an evening's work", *OLD.values()} <= set(files_in(trial.folder).values())


def test_a_later_write_is_not_overwritten_by_the_interrupted_one(trial):
    halfway(trial)
    write_file(trial.folder / "game/sub/b", b"newer b")
    oldbytes.open(trial.folder).close()
    assert visible(trial.folder) == NEW | {"game/sub/b": b"newer b"}


def test_a_write_that_the_system_cuts_short_changes_nothing(old):
    """Nothing is injected here: the kernel refuses, as it does on a file system with a size limit."""

    def write_too_much():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, 1 << 16))
        write_file("game/a", bytes(1 << 17))

    outcome = run_in_child(Job(write_too_much).run, old)
    assert (outcome.status, "a: cannot write it: file too large" in outcome.messages) == (2, True)
    assert files_in(old) == OLD


def test_writers_in_one_folder_take_turns(old):
    def write_pairs(mark):
        for number in range(25):
            with FolderWriter("game", replace=True) as folder:
                # New names need no backups, so that the lock's own folder comes and goes.
                folder.write(f"{mark}/{number}", mark.encode())
                folder.write(f"{mark}-{number}", mark.encode())

    def race():
        children = []
        for mark in "wxyz":
            if not (child := os.fork()):
                outcome = run_in_child(Job(partial(write_pairs, mark)).run, ".")
                os.write(2, outcome.messages.encode())
                os._exit(outcome.status)
            children.append(child)
        assert [os.waitpid(child, 0)[1] for child in children] == [0] * 4

    outcome = run_in_child(race, old)
    assert outcome.status == 0, outcome.messages
    added = {f"game/{mark}{joint}{n}": mark.encode() for mark in "wxyz" for joint in "/-" for n in range(25)}
    assert files_in(old) == OLD | added


def _unprivileged(work):
    def run():
        if os.getuid() == 0:
            os.setuid(NOBODY)
        Job(work).run()

    return run


@pytest.fixture
def shared(trial):
    """The old files where another user can reach them, since root may write anywhere."""
    trial.reset()
    with tempfile.TemporaryDirectory() as top:
        os.chmod(top, 0o755)
        folder = shutil.copytree(trial.folder, Path(top, "old"))
        if os.getuid() == 0:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        yield folder


@pytest.mark.parametrize(
    ("work", "read_only"),
    [
        (change_folder, "game"),
        (change_folder, "game/sub"),
        (change_folder, "game/gone"),
        (change_folder, "game/a"),
        (make_folder, "."),
        (make_file, "."),
    ],
)
def test_a_read_only_place_is_named_and_nothing_changes(work, read_only, shared):
    (shared / read_only).chmod(0o555)
    outcome = run_in_child(_unprivileged(work), shared)
    assert (outcome.status, "it is read-only" in outcome.messages) == (2, True), outcome.messages
    assert outcome.messages.partition(": ")[0].endswith((shared / read_only).name)
    assert files_in(shared) == OLD
    assert run_in_child(_unprivileged(open_game), shared).status == 0
