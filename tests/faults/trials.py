"""What must hold after a job has met a fault."""

import json
import os
import shutil
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import oldbytes
from oldbytes.core import digest, listening
from tests.faults.injection import KILLED, run_in_child

_OLDER = b"an older result"


def _content(path):
    """A workbook holds the time of its making, which must not tell two runs apart."""
    if path.suffix == ".xlsx":
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as book:
            parts = {name: book.read(name) for name in book.namelist()}
            del parts["docProps/core.xml"]
            return b"".join(parts.values())
    return path.read_bytes()


def files_in(folder):
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder).as_posix(): _content(path) for path in found}


def visible(folder):
    """The files without backups and temporary ones."""
    return {name: data for name, data in files_in(folder).items() if ".oldbytes" not in name}


def litter(folder):
    """What a write that was not finished has left."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    return [
        name
        for name in names
        if "/pending" in name or (".oldbytes" in name and ".oldbytes" not in name.split("/"))
    ]


def copy_inputs(job, inputs, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in job.inputs.split():
        (shutil.copytree if (inputs / name).is_dir() else shutil.copy)(inputs / name, folder / name)


class Trial:
    """One job in one folder. With ``over``, its target is there already, with other content."""

    def __init__(self, job, inputs, folder, *, over=False):
        self.job, self.folder = job, folder
        self._inputs = inputs
        self._older = {}
        self._work = job.run
        self._run_cleanly()
        if over:
            names = [name for name in self.new if name.startswith(job.target)][::2]
            self._older = dict.fromkeys(names, _OLDER) | self._older_records()
            self._work = partial(job.run, over=True)
            self._run_cleanly()

    def _older_records(self):
        """A build writes only over what it remembers as its own."""
        records = {}
        for path in self.folder.glob(f"{self.job.target}.oldbytes/build.json"):
            record = json.loads(path.read_bytes())
            for written in (each for files in record["sources"].values() for each in files.values()):
                written.update(sha256=digest(_OLDER), inputs="")
            records[path.relative_to(self.folder)] = json.dumps(record).encode()
        return records

    def _run_cleanly(self):
        self.reset()
        self.old = visible(self.folder)
        self.clean = self.run()
        assert self.clean.status == self.job.status, self.clean.messages
        self.new = visible(self.folder)
        assert self.new != self.old, "it wrote nothing"
        assert litter(self.folder) == []
        self._check_backups()

    def reset(self):
        copy_inputs(self.job, self._inputs, self.folder)
        for name, data in self._older.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)

    def run(self, fault=None, at=0):
        return run_in_child(self._work, self.folder, fault, at)

    def attempt(self, fault, at=0):
        """Run from the start with the fault, and `judge` that."""
        self.reset()
        return self.judge(self.run(fault, at))

    def judge(self, outcome):
        """Assert that no work was lost and that running again works. Say how the files were left."""
        left = visible(self.folder)
        torn = [
            name
            for name in {*left, *self.old}
            if left.get(name) not in (self.old.get(name), self.new.get(name))
        ]
        assert torn == [], "neither the old file nor the new one"
        if outcome.status != KILLED:
            self._check_ending(outcome, left)
        with listening(lambda problem: None):
            oldbytes.open(self.folder).close()
        settled = visible(self.folder)
        if settled == self.new:
            self._check_backups()
            return "new" if left == self.new else "completed by the next open"
        assert settled == self.old or not self.job.together, "a mixture of old and new files"
        again = self.run()
        assert again.status == self.job.status, again.messages
        assert visible(self.folder) == self.new
        assert litter(self.folder) == []
        return "old"

    def _check_ending(self, outcome, left):
        """A process that is still alive says what happened, and tidies up."""
        assert "Traceback" not in outcome.messages
        if outcome.status == self.job.status and left == self.new:
            return
        assert outcome.status == 2, outcome.messages
        if "interrupted" not in outcome.messages:
            assert "no space left on device" in outcome.messages.lower(), outcome.messages
            assert left == self.old or not self.job.together, "it failed, and yet wrote"
            assert litter(self.folder) == []

    def _check_backups(self):
        if self.job.backs_up:
            kept = {data for name, data in files_in(self.folder).items() if ".oldbytes/backups/" in name}
            lost = [
                name for name, data in self.old.items() if data != self.new.get(name) and data not in kept
            ]
            assert lost == [], "overwritten without a backup"
