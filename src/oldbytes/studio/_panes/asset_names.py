"""The names of all assets, those inside archives too, gathered a little at a time for searching."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from oldbytes.core import Document, Error, HasMembers, Member, chain_paths, fold_name
from oldbytes.core._model.workspace import relative_name

from .._session.copies import Forgetful
from .._session.session import Session

_SLICE_SECONDS = 0.04


class Entry(NamedTuple):
    file: str
    member: str
    name: str
    place: str
    """The folders and archives around it, as people read them."""


def members_of(document: Document) -> list[Member]:
    """Empty for what is no archive, or too broken to list; its field tree then says why."""
    with suppress(Error):
        archive = document.ability(HasMembers)
        return list(archive.members()) if archive else []
    return []


class NameIndex:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._revision = -1
        self._entries: dict[str, list[tuple[str, Entry]]] = {}
        """By file: the file itself, then what is known to be in it, each after its folded full name."""
        self._depths: dict[str, int] = {}
        """By file: 0 if it is unread, 1 if its own members are listed, 2 if theirs are too."""
        self._reading: Iterator[None] = iter(())

    def search(self, text: str, files: Callable[[], list[str]]) -> tuple[list[Entry], bool]:
        """What is found so far, and whether there is more to read."""
        if self._revision != self._session.revision:
            self._follow_changes(files())
        deadline = time.monotonic() + _SLICE_SECONDS
        growing = any(time.monotonic() > deadline for _ in self._reading)
        words = fold_name(text).split() or [""]
        found = [pair for entries in self._entries.values() for pair in entries]
        for word in words:
            found = [pair for pair in found if word in pair[0]]
        # The very name comes first, and what is only inside something that matches comes last.
        last = words[-1].rpartition("/")[2]
        found.sort(key=lambda pair: ((own := pair[0].rpartition("/")[2]) != last, last not in own))
        return [entry for _, entry in found], growing

    def _follow_changes(self, files: list[str]) -> None:
        touched = self._session.touched_since(self._revision)
        known, self._entries = self._entries, {}
        for file in files:
            if touched is None or file in touched or file not in known:
                place, _, name = relative_name(self._session.workspace, file).rpartition("/")
                known[file], self._depths[file] = [_named(Entry(file, "", name, place))], 0
            self._entries[file] = known[file]
        self._revision, self._reading = self._session.revision, self._read()

    def _read(self) -> Iterator[None]:
        """Archives inside archives come last: they are rare, and to find them every member is opened."""
        try:
            copy = Forgetful(self._session.snapshot())
        except Error:  # An edited file changed on disk. The page is asking the user about that.
            return
        for depth in (0, 1):
            for file, entries in self._entries.items():
                if self._depths.get(file) != depth:
                    continue
                found = list(entries)
                # At depth 1, the list grows as it is gone through.
                for position, (_, outer) in enumerate(found if depth else entries):
                    if position >= depth:
                        found += _inside(copy, outer)
                        yield None
                entries[:] = found
                self._depths[file] = depth + 1
                copy.finished(file)


def _named(entry: Entry) -> tuple[str, Entry]:
    return fold_name(f"{entry.place}/{entry.name}"), entry


def _inside(copy: Forgetful, outer: Entry) -> list[tuple[str, Entry]]:
    place = f"{outer.place}/{outer.name}".lstrip("/")
    with suppress(Error):
        document = copy.workspace.document(outer.file)
        members = members_of(document[outer.member].open() if outer.member else document)
        return [_named(Entry(outer.file, chain_paths(outer.member, m.path), m.name, place)) for m in members]
    return []
