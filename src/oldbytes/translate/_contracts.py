"""What the object behind a document's `HasMessages` may offer besides. Each is optional."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from oldbytes.core import Message

from ._entries import Entry


@dataclass(frozen=True, slots=True)
class Preview:
    """A text as its window would show it."""

    columns: int
    """In half-width cells."""
    rows: int
    pages: Sequence[Sequence[str]]
    """The lines of each page, without control codes."""
    speaker: str = ""
    """The name, if it is shown apart from the lines."""


@runtime_checkable
class HasPreview(Protocol):
    """For a game that knows the size of its text window."""

    def preview(self, id: str, text: str) -> Preview | None:
        """How ``text`` would look in place of that message, if that can be known."""


@runtime_checkable
class HasMessageGroups(Protocol):
    """For a game so large that one message should not cost reading them all."""

    def groups(self) -> Sequence[str]:
        """In order. A group may turn out to be empty."""

    def messages_in(self, group: str) -> Sequence[Message]: ...

    def find_message(self, id: str) -> Message | None: ...


@runtime_checkable
class HasMessageFiles(Protocol):
    """For a game whose community has a file format of its own for translations."""

    def message_file_suffixes(self) -> Sequence[str]:
        """In lower case, with the dot."""

    def read_message_file(self, name: str, data: bytes) -> Sequence[Entry]: ...

    def write_message_file(self, suffix: str, entries: Sequence[Entry], exported: Sequence[Entry]) -> bytes:
        """Entries that the format has no place for are left out; if all are, the result is empty.

        ``exported`` is the whole export, which may be several files: it has the speakers' names.
        """
