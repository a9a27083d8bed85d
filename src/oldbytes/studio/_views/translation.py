"""The backend of the translation view.

A game's file holds only the text that players read, so each message's source is put aside before it is
first translated. Scenes are read as they are needed, and the rest a little at each request.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from oldbytes.core import Document, Error, Message, Problem, Transaction, warn
from oldbytes.translate import Catalog

from .._session.state_files import PLACES, append_entries, read_entries
from .._wire import Json

Status = Literal["all", "todo", "done"]

_SOURCES = "sources.jsonl"
_SLICE_SECONDS = 0.02
_TYPING_PAUSE_SECONDS = 0.5
"""Reading ahead waits this long after the translator last did something."""


class _Sources:
    """The texts that one document's messages had before the studio translated them, by id."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.texts: dict[str, str] = {}
        self._unwritten: list[Json] = []
        for place in PLACES:
            try:
                path = place(document.workspace.root, _SOURCES)
                for entry in read_entries(path) if os.path.exists(path) else ():
                    match entry:
                        case {"document": document.name, "id": str(id), "text": str(text)}:
                            self.texts.setdefault(id, text)
            except Error as error:
                warn(Problem.from_error(error, "warning"))

    def keep(self, message: Message) -> None:
        if message.id not in self.texts:
            self.texts[message.id] = message.text
            self._unwritten.append({"document": self._document.name, "id": message.id, "text": message.text})
        failures = []
        for place in PLACES:
            try:
                if self._unwritten:
                    append_entries(place(self._document.workspace.root, _SOURCES), self._unwritten)
                self._unwritten = []
                return
            except Error as error:
                failures.append(Problem.from_error(error, "warning"))
        warn(
            replace(failures[0], message=f"the source text is not yet kept for later: {failures[0].message}")
        )


class TranslationBackend:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._catalog = Catalog(document.workspace, documents=[document])
        self._sources = _Sources(document)
        self._revision = -1
        self._typed_at = 0.0
        self._groups: dict[str, list[Message]] = {}
        self._stale: dict[str, None] = {}
        """The groups that were not read since the bytes changed, in order."""
        self._filter: object = None
        self._listed: dict[str, list[tuple[str, int]]] = {}
        """By group, the places of the messages that pass the filter."""

    def _follow_edits(self) -> None:
        if self._revision != self._document.workspace.revision:
            self._groups = {name: self._groups.get(name, []) for name in self._catalog.groups()}
            self._stale = dict.fromkeys(self._groups)
            self._revision = self._document.workspace.revision

    def _read(self, group: str) -> list[Message]:
        if group in self._stale:
            del self._stale[group]
            try:
                self._groups[group] = self._catalog.messages(group)
            except Error as error:  # One damaged scene must not hide the others.
                self._groups[group] = []
                warn(Problem.from_error(error, "warning"))
            self._listed.pop(group, None)
        return self._groups[group]

    def _is_done(self, message: Message) -> bool:
        return self._sources.texts.get(message.id, message.text) != message.text

    def _fits(self, message: Message, text: str, status: Status) -> bool:
        if status != "all" and self._is_done(message) != (status == "done"):
            return False
        fields = message.id, message.speaker, message.text, self._sources.texts.get(message.id, "")
        return not text or text in "\n".join(fields).casefold()

    def _list(self, text: str, status: Status, groups: Sequence[str]) -> list[tuple[str, int]]:
        """Kept until its group is read again, so that a row does not leave the list as it is translated."""
        if self._filter != (text, status, groups):
            self._filter, self._listed = (text, status, groups), {}
        found = []
        for group in groups:
            if group not in self._listed:
                self._listed[group] = [
                    (group, position)
                    for position, message in enumerate(self._groups[group])
                    if (not text and status == "all") or self._fits(message, text, status)
                ]
            found += self._listed[group]
        return found

    def _row(self, message: Message) -> Json:
        return {
            "id": message.id,
            "group": message.group,
            "speaker": message.speaker,
            "note": message.note,
            "source": self._sources.texts.get(message.id, message.text),
            "translation": message.text if self._is_done(message) else "",
        }

    def groups(self) -> list[str]:
        self._follow_edits()
        return list(self._groups)

    def rows(self, start: int, count: int, text: str, status: Status, group: str) -> Json:
        self._follow_edits()
        groups = [group] if group in self._groups else list(self._groups)
        for name in dict(self._list(text.casefold(), status, groups)[start : start + count]):
            self._read(name)
        is_short = len(self._list(text.casefold(), status, groups)) < start + count
        if is_short or time.monotonic() > self._typed_at + _TYPING_PAUSE_SECONDS:
            self._read_some(name for name in groups if name in self._stale)
        listed = self._list(text.casefold(), status, groups)
        return {
            "total": len(listed),
            "items": [self._row(self._groups[name][at]) for name, at in listed[start : start + count]],
            "growing": any(name in self._stale for name in groups),
        }

    def _read_some(self, groups: Iterable[str]) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for group in groups:
            self._read(group)
            if time.monotonic() > deadline:
                break

    def progress(self) -> Json:
        """Of the messages that have been read so far."""
        known = self._sources.texts
        groups = self._groups.values()
        done = sum(self._is_done(message) for group in groups for message in group if message.id in known)
        return {"done": done, "total": sum(map(len, groups))}

    def place(self, id: str) -> Json | None:
        """A message's group, and its row when only that group is listed."""
        self._follow_edits()
        message = self._catalog.find(id)
        if message is None or message.group not in self._groups:
            return None
        return {
            "group": message.group,
            "row": [each.id for each in self._read(message.group)].index(message.id),
        }

    def _wanted(self, id: str, text: str) -> str:
        """An empty translation stands for the source."""
        return text if text.strip() else self._sources.texts.get(id, "")

    def review(self, id: str, text: str) -> Json:
        """What is wrong with a translation, and how it would look. Changes nothing."""
        self._typed_at, preview = time.monotonic(), None
        with suppress(Error):  # The check says why.
            preview = self._catalog.preview(id, self._wanted(id, text))
        return {"id": id, "problems": self._catalog.check({id: text}), "preview": preview}

    def translate(self, id: str, text: str) -> Transaction:
        self._follow_edits()
        message = self._catalog.message(id)
        self._sources.keep(message)
        wanted = self._wanted(id, text)
        transaction = self._catalog.translate({id: wanted}, check=bool(text.strip()))
        # Unless it is a name that other messages show, nothing needs to be read again.
        is_name = any(each.speaker == message.text for group in self._groups.values() for each in group)
        if message.group in self._groups and not is_name:
            now = replace(message, text=wanted)
            self._groups[message.group] = [
                now if each.id == id else each for each in self._groups[message.group]
            ]
            self._revision = self._document.workspace.revision
        self._typed_at = time.monotonic()
        return transaction
