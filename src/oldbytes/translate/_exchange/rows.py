"""What the formats share: a file is rows, and an update leaves alone those that it does not change."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from .._entries import Entry

_LIKENESSES: Sequence[Callable[[Entry], object]] = (
    lambda entry: (entry.line, entry.source, entry.translation) if entry.line else None,
    lambda entry: (entry.id, entry.source),
    lambda entry: entry.id,
)
"""How a new entry is known to be an old row, surest first. The first follows a row that gets another id."""


class TranslationFile(ABC):
    """Made from a file's bytes, which are empty for a new file, and the name that its entries bear."""

    entries: list[Entry]

    @abstractmethod
    def __init__(self, data: bytes, name: str) -> None: ...

    @abstractmethod
    def update(self, entries: Sequence[Entry], language: str = "") -> bytes:
        """Hold these entries from now on, and give the file's new bytes."""

    def old_rows(self, entries: Sequence[Entry]) -> list[int | None]:
        """For each of ``entries``, the position of the present entry that it takes the place of."""
        same = {id(entry): position for position, entry in enumerate(self.entries)}
        found = [same.pop(id(entry), None) for entry in entries]
        free = set(same.values())
        for likeness in _LIKENESSES if free else ():
            alike: dict[object, deque[int]] = {}
            for position in sorted(free):
                alike.setdefault(likeness(self.entries[position]), deque()).append(position)
            for number, entry in enumerate(entries):
                if found[number] is None and (rows := alike.get(likeness(entry))):
                    free.remove(rows[0])
                    found[number] = rows.popleft()
        return found


def placed(entry: Entry, name: str, line: int) -> Entry:
    return entry if entry.line == line and entry.file == name else replace(entry, file=name, line=line)


def numbered(entries: Sequence[Entry], texts: Sequence[str], name: str, line: int) -> Iterator[Entry]:
    """The entries of a text file in which their ``texts`` follow each other from ``line`` on."""
    for entry, text in zip(entries, texts, strict=True):
        yield placed(entry, name, line)
        line += text.count("\n")
