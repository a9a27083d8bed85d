"""Running ``check`` beside the editor, on a copy of the workspace, so that editing never waits for it."""

import contextvars
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from oldbytes.core import Error, Problem, Workspace, listening

from .._wire import Json, as_problem, placed
from .copies import Forgetful
from .session import Session

_LARGE_BYTES = 64 << 20
"""Larger files are checked only on request."""
_QUICK_SECONDS = 1.0
"""While checking everything takes less, it is done after every edit; otherwise only what was edited is."""
_QUIET_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 1.0
_BETWEEN_FILES = ""
_RANKS = {"error": 0, "warning": 1, "note": 2}


class _Superseded(BaseException):
    """The bytes changed, so the run is of no more use."""


class Checker:
    """Keeps the problems of the session's files. ``changed`` is called, from any thread, with a `status`."""

    def __init__(self, session: Session, changed: Callable[[Json], None]) -> None:
        self._session = session
        self._changed = changed
        self._found: dict[str, list[Problem]] = {}
        self._folder_checks: dict[str, Callable[[Workspace], Iterable[Problem]] | None] = {}
        self._problems: list[Problem] = []
        self._skipped: frozenset[str] = frozenset()
        self._checked_revision = -1
        self._started_revision = -1
        self._full_seconds = 0.0
        self._run: object | None = None
        self._version = 0

    def status(self) -> Json:
        return {
            "version": self._version,
            "running": self._run is not None,
            "counts": Counter(problem.severity for problem in self._problems),
            "skipped": len(self._skipped),
        }

    def page(self, start: int, count: int, severities: list[str], text: str) -> Json:
        wanted = text.casefold()
        shown = [
            problem
            for problem in self._problems
            if problem.severity in severities and (not wanted or wanted in str(problem).casefold())
        ]
        items = [placed(problem) for problem in shown[start : start + count]]
        return {"total": len(shown), "items": items}

    def start(self, *, everything: bool = False) -> None:
        """Bring the problems up to date, unless they are or soon will be."""
        session = self._session
        if self._started_revision == session.revision and not everything:
            return
        touched = session.touched_since(self._checked_revision)
        if everything or self._checked_revision < 0 or self._full_seconds < _QUICK_SECONDS:
            touched = None
        self._started_revision = session.revision
        try:
            copy = session.snapshot()
        except Error:  # An edited file changed on disk. The page is asking the user about that.
            return
        self._run = run = object()
        work = partial(self._work, run, copy, list(session.files), touched, session.revision, everything)
        threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
        self._changed(self.status())

    def _work(
        self,
        run: object,
        copy: Workspace,
        files: list[str],
        touched: list[str] | None,
        revision: int,
        everything: bool,
    ) -> None:
        def go_on(*progress: object) -> None:
            """Python runs one thread at a time, so this one steps aside while the page is asking."""
            patience = time.monotonic() + _LONGEST_WAIT_SECONDS
            while time.monotonic() < min(self._session.used_at + _QUIET_SECONDS, patience):
                time.sleep(_QUIET_SECONDS)
            if self._run is not run or self._session.revision != revision:
                raise _Superseded

        began = time.thread_time()
        with suppress(_Superseded), copy, listening(lambda problem: None, go_on):
            found, skipped, reader = {}, set(), Forgetful(copy)
            for name in files:
                if touched is not None and name not in touched and name in self._found:
                    found[name] = self._found[name]
                elif everything or _is_small(copy, name):
                    go_on()
                    found[name] = _collect(partial(self._check_file, reader, name), name)
                else:
                    skipped.add(name)
            checks = dict.fromkeys(self._folder_checks.get(name) for name in found if copy.is_folder)
            found[_BETWEEN_FILES] = [
                problem for check in filter(None, checks) for problem in _collect(partial(check, copy), None)
            ]
            go_on()
            if touched is None:
                self._full_seconds = time.thread_time() - began
            self._finish(found, skipped, revision)

    def _check_file(self, reader: Forgetful, name: str) -> Iterator[Problem]:
        document = reader.workspace.document(name)
        self._folder_checks[name] = document.format.check_folder
        yield from document.problems()
        reader.finished(name)

    def _finish(self, found: dict[str, list[Problem]], skipped: set[str], revision: int) -> None:
        unique = dict.fromkeys(problem for problems in found.values() for problem in problems)
        self._problems = sorted(unique, key=lambda problem: _RANKS[problem.severity])
        self._found, self._skipped, self._checked_revision = found, frozenset(skipped), revision
        self._version += 1
        self._run = None
        self._changed(self.status())


def _is_small(workspace: Workspace, name: str) -> bool:
    try:
        return len(workspace.document(name).source) <= _LARGE_BYTES
    except Exception:  # Checking it reports why it cannot be opened.
        return True


def _collect(check: Callable[[], Iterable[Problem]], file: str | None) -> list[Problem]:
    problems: list[Problem] = []
    try:
        problems.extend(check())
    except Exception as error:  # One format's fault must not hide the problems of the other files.
        problems.append(as_problem(error.locate(file=file) if isinstance(error, Error) else error))
    return problems
