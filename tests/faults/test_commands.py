"""Every command that writes, killed or refused room at a few seeded steps. campaign.py tries them all."""

import gc
import os
import random
import shlex
import sys
import tempfile
from contextlib import suppress

import click
import pytest

from oldbytes.cli._main import oldbytes as command_line
from oldbytes.translate import Entry, write_entries
from tests.faults.injection import NEED_ROOM, KillAfter, full_disk, interrupt, kill, run_in_child
from tests.faults.jobs import READERS, SERVERS, WRITERS, Job
from tests.faults.trials import Trial, copy_inputs

_WRITING_OPTIONS = {"output", "fix", "store", "dump", "merge"}


def _commands(command, words=()):
    if not isinstance(command, click.Group):
        yield list(words), command
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        yield from _commands(command.get_command(context, name), (*words, name))


def _lines(jobs, words):
    lines = (shlex.split(job.work) for job in jobs if isinstance(job.work, str))
    return [line for line in lines if line[: len(words)] == words]


def test_every_command_and_every_option_that_writes_has_a_job():
    missing = []
    for words, command in _commands(command_line):
        if not _lines([*WRITERS, *READERS], words) and " ".join(words) not in SERVERS:
            missing.append(" ".join(words))
        used = {word for line in _lines(WRITERS, words) for word in line}
        for option in command.params:
            is_writing = {flag.lstrip("-") for flag in option.opts} & _WRITING_OPTIONS
            if isinstance(option, click.Option) and is_writing and not used & set(option.opts):
                missing.append(" ".join([*words, option.opts[-1]]))
    assert missing == [], "add it to WRITERS or READERS in jobs.py"


@pytest.mark.parametrize("job", READERS, ids=lambda job: job.name)
def test_a_reading_command_writes_nothing_and_reports_output_that_was_lost(job, inputs, tmp_path):
    copy_inputs(job, inputs, tmp_path)
    outcome = run_in_child(job.run, tmp_path)
    assert (outcome.status, outcome.steps) == (job.status, []), outcome.messages
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            outcome = run_in_child(job.run, tmp_path, output=full.fileno())
        assert (outcome.status, "no space left on device" in outcome.messages) == (2, True), outcome.messages


@pytest.mark.parametrize("job", WRITERS, ids=lambda job: job.name)
def test_a_writing_command_loses_nothing(job, inputs, tmp_path):
    if job.needs:
        pytest.importorskip(job.needs)
    trial = Trial(job, inputs, tmp_path, over=bool(job.target))
    steps = trial.clean.steps
    assert [path for _, path in steps if path and ".oldbytes" not in path] == [], (
        "it bypasses the safe writer"
    )
    chance = random.Random(job.name)
    trial.attempt(kill, chance.randrange(len(steps)))
    trial.attempt(full_disk, chance.choice([at for at, (kind, _) in enumerate(steps) if kind in NEED_ROOM]))
    trial.attempt(
        chance.choice([interrupt, KillAfter(chance.uniform(0, trial.clean.seconds))]),
        chance.randrange(len(steps)),
    )


@pytest.mark.parametrize("rows", [10, 500])
def test_a_workbook_names_the_temporary_folder_if_that_has_no_room(rows, tmp_path):
    """openpyxl writes each tab there first: a short one as it is closed, and a long one row by row."""
    resource = pytest.importorskip("resource")

    def export():
        sys.unraisablehook, tempfile.tempdir = sys.__unraisablehook__, str(tmp_path)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, usual[1]))
        with suppress(SystemExit):
            Job(lambda: write_entries("out.xlsx", [Entry(str(n), "x" * 100) for n in range(rows)])).run()
        gc.collect()
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    (folder := tmp_path / "work").mkdir()
    outcome = run_in_child(export, folder)
    assert outcome.messages == "out.xlsx: cannot build it in the system's temporary folder: file too large\n"
    assert list(folder.iterdir()) == []
