"""A document's messages before it has a project. They are read a little at each request."""

import time
from collections.abc import Sequence

from oldbytes.core import Document, Error, Message, Problem, warn
from oldbytes.translate import Catalog

_SLICE_SECONDS = 0.02


class Browsing:
    def __init__(self, document: Document) -> None:
        self.catalog = Catalog(document.workspace, documents=[document])
        self.generation = -1
        self.groups: dict[str, list[Message]] = {}
        self.unread: dict[str, None] = {}
        """The groups that were not read since the bytes changed, in order."""

    def follow(self) -> None:
        if self.generation != self.catalog.workspace.revision:
            self.groups = {name: [] for name in self.catalog.groups()}
            self.unread = dict.fromkeys(self.groups)
            self.generation = self.catalog.workspace.revision

    def read_some(self, groups: Sequence[str]) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for group in [name for name in groups if name in self.unread]:
            del self.unread[group]
            try:
                self.groups[group] = self.catalog.messages(group)
            except Error as error:  # One damaged scene must not hide the others.
                warn(Problem.from_error(error, "warning"))
            if time.monotonic() > deadline:
                break
