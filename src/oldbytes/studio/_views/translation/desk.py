"""A project while it is open in the studio."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from oldbytes.core import Message, Problem
from oldbytes.translate import Entry, Project
from oldbytes.translate._merging import joined_notes
from oldbytes.translate._project.sharing import Conflict

_REFRESH_SECONDS = 1.0
_LEAST_LIKENESS = 60
_MOST_LIKE_LINES = 4


class Desk:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.conflicts: dict[str, Conflict] = {}
        self.problems: dict[str, Problem] = {}
        """The worst of each message, as far as it has been checked."""
        self.earlier: list[list[tuple[Entry, Entry]]] = []
        """The rows before and after each change that can be undone."""
        self.generation = 0
        """Rises when more has changed than the rows that were edited here."""
        self.groups: dict[str, list[Message]] = {}
        self.done: set[str] = set()
        self.statuses: set[str] = set()
        self._seen_revision = -1
        self._refreshed_at = time.monotonic()

    def follow(self, *, looks_at_disk: bool = False) -> None:
        if looks_at_disk and time.monotonic() > self._refreshed_at + _REFRESH_SECONDS:
            self.project.refresh()
            self._refreshed_at = time.monotonic()
        if self._seen_revision != self.project.revision:
            messages, self.groups = self.project.messages, {}
            for message in messages.values():
                self.groups.setdefault(message.group, []).append(message)
            self.done = set(filter(self.project.is_done, messages))
            self.statuses = {self.project.entry(id).status for id in messages}
            self._seen_revision, self.generation = self.project.revision, self.generation + 1

    @contextmanager
    def changing(self, ids: Sequence[str]) -> Iterator[None]:
        """Change these rows inside, as one step for `undo`."""
        self.project.refresh_rows(ids)
        self.follow()
        before = list(map(self.project.entry, ids))
        yield
        if changed := [(old, new) for old in before if (new := self.project.entry(old.id)) != old]:
            self.earlier.append(changed)
        for _, new in changed:
            (self.done.add if self.project.is_done(new.id) else self.done.discard)(new.id)
            self.statuses.add(new.status)
        if self.project.revision == self._seen_revision + 1 and len(ids) == 1:
            self._seen_revision += 1

    def undo(self) -> str | None:
        """Take back the latest change, in the rows that nobody has changed since. Gives the first id."""
        self.project.refresh()
        pairs = [
            pair for pair in (self.earlier[-1] if self.earlier else ()) if pair[0].id in self.project.messages
        ]
        rows = [old for old, new in pairs if self.project.entry(old.id) == new]
        self.project.put(rows)
        del self.earlier[-1:]
        for row in rows:
            self.problems.pop(row.id, None)
        return rows[0].id if rows else None

    def edit(self, id: str, text: str, was: str) -> list[Problem]:
        """``was`` is the translation that the page showed. If it has changed since, that is a conflict."""
        with self.changing([id]):
            row = self.project.entry(id)
            if row.translation not in (was, text):
                # Conflicts end with the session, so the notes keep what was typed.
                self.project.edit(id, notes=joined_notes(row.notes, f"Also translated as: {text}"))
                self.conflicts[id] = Conflict(row, replace(row, translation=text))
                reason = "somebody else changed this line meanwhile; choose between the two under Sheet"
                return [Problem("conflict", "error", reason, where=id)]
            self.project.edit(id, translation=text)
        self.problems.pop(id, None)
        self.note(problems := self.project.check(id, text))
        return problems

    def note(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            if problem.where and (problem.severity == "error" or problem.where not in self.problems):
                self.problems.update({problem.where: problem} if problem.severity != "note" else {})

    def like(self, id: str) -> list[tuple[Entry, int]]:
        """The translated lines whose sources are most like this one's, with a percentage."""
        from rapidfuzz import fuzz, process

        messages = self.project.messages
        sources = {other: messages[other].text for other in self.done if other != id}
        found = process.extract(
            messages[id].text, sources, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=50
        )
        rows: dict[tuple[str, str], tuple[Entry, int]] = {}
        for source, likeness, other in sorted(found, key=lambda each: (-each[1], each[2])):
            row = self.project.entry(other)
            rows.setdefault((source, row.translation), (replace(row, source=source), int(likeness)))
        return list(rows.values())[:_MOST_LIKE_LINES]
