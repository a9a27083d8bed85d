"""Run work in a child process, and make one of its steps on the file system go wrong.

Steps are noticed below oldbytes, by an audit hook and at `open`, so a write that bypassed the safe writer
would be caught like any other.
"""

import builtins
import errno
import gc
import io
import json
import os
import signal
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

KILLED = -9
CRASHED = 99
_EVENTS = (
    "os.mkdir",
    "os.link",
    "os.symlink",
    "os.rename",
    "os.remove",
    "os.rmdir",
    "os.chmod",
    "os.truncate",
)
NEED_ROOM = ("open", "write", "sync", "os.mkdir", "os.link", "os.rename")


@dataclass
class Outcome:
    status: int
    steps: list
    """The kind of each step, and the file if it opens one."""
    output: str
    messages: str
    seconds: float
    """From the first step to the last."""


def kill(step, since):
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt(step, since):
    if since == 0:
        raise KeyboardInterrupt


def full_disk(step, since):
    """The disk stays full. A rename needs room only if its folder has to grow, so only the first fails."""
    if step in NEED_ROOM and (step != "os.rename" or since == 0):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@dataclass(frozen=True)
class KillAfter:
    """No step is tampered with: the parent sends SIGKILL this long after the first one."""

    seconds: float


class _Watched:
    """A file whose writes can stop halfway."""

    def __init__(self, file, step):
        self._file, self._step = file, step

    def write(self, data):
        half = len(data) // 2
        self._file.write(data[:half])
        self._file.flush()
        self._step("write")
        self._file.write(data[half:])
        return len(data)

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._file.close()


class _Watcher:
    """Lists the child's steps inside the current folder, and applies ``fault`` from step ``at`` on."""

    def __init__(self, fault, at, started):
        self.steps, self.times = [], []
        self._fault, self._at, self._started = fault, at, started
        self._folder, self._open = Path.cwd(), io.open
        sys.addaudithook(self._on_event)
        if not isinstance(fault, KillAfter):
            io.open = builtins.open = self._watched_open
            # Nothing here cuts the power, so waiting for the disk would only cost time.
            os.fsync = lambda handle: self._step("sync")

    def _is_inside(self, path):
        if isinstance(path, int):
            return False
        return Path(os.path.abspath(os.fsdecode(path))).is_relative_to(self._folder)

    def _step(self, kind, path=None):
        if not self.steps:
            os.write(self._started, b"!")
        self.steps.append([kind, path])
        self.times.append(time.perf_counter())
        if callable(self._fault) and len(self.steps) > self._at:
            self._fault(kind, len(self.steps) - self._at - 1)

    def _on_event(self, event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and self._is_inside(arguments[0]):
            kind = "reopen" if os.path.exists(arguments[0]) else event
            self._step(kind, os.path.relpath(os.fsdecode(arguments[0]), self._folder))
        elif event in _EVENTS and self._is_inside(arguments[0]):
            is_idle = event == "os.mkdir" and os.path.exists(arguments[0])
            if not is_idle:
                self._step(event)

    def _watched_open(self, path, mode="r", *arguments, **keywords):
        file = self._open(path, mode, *arguments, **keywords)
        return _Watched(file, self._step) if set(mode) & set("wax+") and self._is_inside(path) else file


def run_in_child(work, folder, fault=None, at=0, *, output=None):
    """Call ``work`` in ``folder``, with ``fault`` from step ``at`` on. ``output`` is its standard output."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, tempfile.TemporaryFile() as log:
        has_started, started = os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # NumPy's idle threads.
            child = os.fork()
        if child == 0:
            handles = (out.fileno() if output is None else output, err.fileno())
            _be_child(work, folder, lambda: _Watcher(fault, at, started), handles, log)
        os.close(started)
        if isinstance(fault, KillAfter) and os.read(has_started, 1):
            time.sleep(fault.seconds)
            os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.close(has_started)
        report, *texts = [(file.seek(0), file.read().decode(errors="replace"))[1] for file in (log, out, err)]
    steps, seconds, modules = json.loads(report) if status >= 0 else ([], 0, [])
    # The next child inherits them, which makes it several times as quick.
    for name in modules:
        with suppress(ImportError):
            import_module(name)
    return Outcome(status, steps, *texts, seconds)


def _be_child(work, folder, watch, handles, log):
    status, known = CRASHED, set(sys.modules)
    try:
        gc.disable()  # A collection would copy every page of the parent.
        os.chdir(folder)
        for number, handle in enumerate(handles, 1):
            os.dup2(handle, number)
        sys.stdin = io.TextIOWrapper(io.BytesIO())
        sys.stdout, sys.stderr = (
            os.fdopen(number, "w", encoding="utf-8", closefd=False) for number in (1, 2)
        )
        sys.dont_write_bytecode = True
        watcher = watch()
        try:
            work()
            status = 0
        except SystemExit as ending:
            status = ending.code or 0
        sys.stdout.flush()
    except BaseException:
        status = CRASHED
        traceback.print_exc()
    finally:
        try:
            sys.stderr.flush()
            seconds = watcher.times[-1] - watcher.times[0] if watcher.times else 0
            modules = [name for name in sys.modules if name not in known]
            log.write(json.dumps([watcher.steps, seconds, modules]).encode())
            log.flush()
        finally:
            os._exit(status)
