"""Sending a sheet to somebody who has no copy of the project, and taking their work back.

Each row that is sent bears a digest of what it held, so it can be told later who has changed it.
"""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from oldbytes.core import ConflictError, Problem, located, unix_lines, write_file

from .._entries import SENT, Entry, problem_at, same_text, shortened
from .._exchange.files import open_file, require_suffix, updated
from .._exporting import Progress, chosen_groups, progress_of
from .._merging import Preference, joined_notes
from .project import Project
from .sheets import TEXT_FOLDER

_PARTS = ("translation", "status", "notes")


class Conflict(NamedTuple):
    """A message that was translated anew both in the project and in the sheet."""

    ours: Entry
    theirs: Entry


@dataclass(frozen=True, slots=True)
class Received:
    changed: Sequence[Entry]
    """The rows as the project is to have them."""
    conflicts: Sequence[Conflict]
    problems: Sequence[Problem]
    """Of the rows that were left out."""


def _digest(text: str) -> str:
    """A letter in front keeps a spreadsheet from taking it for a number."""
    return "x" + hashlib.sha256(unix_lines(text).strip().encode(errors="replace")).hexdigest()[:7]


def rows_to_send(project: Project, groups: Sequence[str] = ()) -> list[Entry]:
    project.refresh()
    messages = project.messages.values()
    wanted = set(chosen_groups(list(dict.fromkeys(message.group for message in messages)), groups))
    rows = (project.entry(message.id) for message in messages if not wanted or message.group in wanted)
    return [
        replace(
            row,
            extra={**row.extra, SENT: "-".join(_digest(getattr(row, part)) for part in _PARTS)},
            line=None,
        )
        for row in rows
    ]


def send_sheet(project: Project, out: str | os.PathLike[str], groups: Sequence[str] = ()) -> list[Progress]:
    """Write the project's rows to the PO, CSV or XLSX file ``out``, unless that has work that they lack."""
    with located(file=os.fspath(out)):
        require_suffix(Path(out).suffix.lower(), None)
        if Path(os.path.realpath(out)).parent == Path(os.path.realpath(project.folder / TEXT_FOLDER)):
            raise ConflictError("it would be a part of the project; put it somewhere else")
        file, rows = open_file(out), rows_to_send(project, groups)
        waiting = compare_sheet(project, file.entries)
        if waiting.changed or waiting.conflicts or waiting.problems:
            raise ConflictError(
                "it has work that the project lacks; take it back first, or choose another name"
            )
        write_file(out, updated(file, rows, language=project.settings.language))
    return progress_of((project.messages[row.id] for row in rows), {row.id for row in rows if row.is_ready})


def compare_sheet(project: Project, rows: Iterable[Entry], prefer: Preference | None = None) -> Received:
    """What these rows would change. For ``prefer`` the project is ``first``, and the rows ``last``."""
    project.refresh()
    changed: dict[str, Entry] = {}
    conflicts, problems = [], []
    for theirs in rows:
        message = project.messages.get(theirs.id)
        if theirs.is_obsolete or not (message or theirs.is_translated):
            continue
        if message is None:
            reason = "the game has no message with this id, so the row is left out"
            problems.append(problem_at(theirs, "unknown-id", "error", reason))
            continue
        ours = changed.get(theirs.id) or project.entry(theirs.id)
        joined, is_conflict = _joined(ours, theirs, prefer)
        if (joined != ours or is_conflict) and theirs.source and not same_text(theirs.source, message.text):
            reason = (
                f"the game has {shortened(message.text)} here, and the row has {shortened(theirs.source)}"
            )
            problems.append(problem_at(theirs, "stale-source", "error", f"{reason}, so it is left out"))
            continue
        if is_conflict:
            conflicts.append(Conflict(ours, theirs))
        if joined != ours:
            changed[theirs.id] = joined
    return Received(list(changed.values()), conflicts, problems)


def _joined(ours: Entry, theirs: Entry, prefer: Preference | None) -> tuple[Entry, bool]:
    """A sheet that was not sent from here is taken to have been empty."""
    digests = theirs.extra.get(SENT, "").strip().split("-")
    sent = dict(zip(_PARTS, digests if len(digests) == len(_PARTS) else [_digest("")] * 3, strict=True))

    def has_changed(row: Entry, part: str) -> bool:
        return _digest(getattr(row, part)) != sent[part]

    new = {
        part: getattr(theirs, part)
        for part in _PARTS
        if has_changed(theirs, part) and _digest(getattr(theirs, part)) != _digest(getattr(ours, part))
    }
    if "notes" in new and has_changed(ours, "notes"):
        new["notes"] = joined_notes(ours.notes, theirs.notes)
    is_conflict = "translation" in new and has_changed(ours, "translation")
    if is_conflict and prefer != "last":
        del new["translation"]
    if "translation" in new:
        ours = taken_over(ours, theirs)
    elif not same_text(ours.translation, theirs.translation):
        new.pop("status", None)  # It is their verdict on another text.
    added = {
        name: text for name, text in theirs.extra.items() if text and name != SENT and _keeps_columns(ours)
    }
    return replace(ours, **new, extra={**ours.extra, **added}), is_conflict and not prefer


def taken_over(ours: Entry, theirs: Entry) -> Entry:
    """Our row with their translation, which brings its own status."""
    return replace(
        ours, translation=theirs.translation, status=theirs.status, source=theirs.source or ours.source
    )


def _keeps_columns(row: Entry) -> bool:
    return not (row.file or ".po").lower().endswith((".po", ".pot"))
