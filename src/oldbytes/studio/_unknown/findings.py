"""Running ``scan`` beside the editor, on a copy of the workspace, so that editing never waits for it."""

import contextvars
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from oldbytes.core import ConflictError, Document, Workspace, digest, listening

from .._hex.pages import field_within
from .._session.session import Session
from .._wire import Json, as_problem

_SHOWN_OF_A_KIND = 60
_KEPT_SCANS = 32

_Key = tuple[str, str]


class _Superseded(BaseException):
    """Other bytes are wanted now."""


@dataclass(frozen=True)
class _Scan:
    revision: int
    shown: Json
    digest: str = ""
    directory: tuple[int, int] | None = None
    declaration: str = ""


class Scanner:
    """Scans one document at a time. ``finished`` is called from another thread."""

    def __init__(self, session: Session, finished: Callable[[], None]) -> None:
        self._session = session
        self._finished = finished
        self._scans: dict[_Key, _Scan] = {}
        self._wanted: tuple[_Key, int] | None = None
        self._turn = threading.Lock()

    def findings(self, document: Document) -> Json:
        """The last that were found. If the bytes may have changed since, it also starts a scan."""
        key = document.file, document.path
        wanted, last = (key, self._session.revision), self._scans.get(key)
        is_current = self._is_current(last, document)
        if not is_current and self._wanted != wanted:
            copy, self._wanted = self._session.snapshot(), wanted
            run = contextvars.copy_context().run
            threading.Thread(target=run, args=[self._work, copy, wanted], daemon=True).start()
        return {
            **(last.shown if last else {}),
            "running": not is_current,
            "hasNewDirectory": bool(last and last.directory and not field_within(document, *last.directory)),
        }

    def declaration(self, document: Document) -> str:
        """The text of a declaration for the directory that was found."""
        last = self._scans.get((document.file, document.path))
        if not (last and last.declaration and self._is_current(last, document)):
            raise ConflictError("no directory was found in it as it is now", file=document.name)
        return last.declaration

    def _is_current(self, scan: _Scan | None, document: Document) -> bool:
        touched = self._session.touched_since(scan.revision) if scan else None
        return touched is not None and document.file not in touched

    def _work(self, copy: Workspace, wanted: tuple[_Key, int]) -> None:
        def go_on(*progress: object) -> None:
            if self._wanted is not wanted:
                raise _Superseded

        (file, member), revision = wanted
        with suppress(_Superseded), copy, self._turn, listening(lambda problem: None, go_on):
            go_on()
            last = self._scans.get((file, member))
            try:
                data = (copy.document(file)[member].open() if member else copy.document(file)).data
                is_same = last and last.digest == digest(data)
                found = replace(last, revision=revision) if last and is_same else _scan(data, revision)
            except Exception as error:
                found = _Scan(revision, {"error": as_problem(error).message})
            self._scans = dict([*self._scans.items(), ((file, member), found)][-_KEPT_SCANS:])
            if self._wanted is wanted:
                self._wanted = None
            self._finished()


def _scan(data: bytes, revision: int) -> _Scan:
    from oldbytes.scan import entropy_profile, guess_declaration, scan  # It needs NumPy.

    findings, counts, shown = scan(data), Counter[str](), []
    for finding in sorted(findings, key=lambda each: -each.size):
        counts[finding.kind] += 1
        if counts[finding.kind] <= _SHOWN_OF_A_KIND:
            shown.append(finding)
    shown.sort(key=lambda each: (each.kind != "table", each.offset))
    page: Json = {
        "findings": [each.to_json() for each in shown],
        "counts": counts,
        "entropy": entropy_profile(data),
    }
    table = next((each.span for each in findings if each.kind == "table"), None)
    return _Scan(revision, page, digest(data), table, guess_declaration(data, findings) if table else "")
