"""Changes, recorded as bytes so that undo is exact and a journal needs no knowledge of any format."""

import binascii
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import AnyStr, Self, TypeAlias

from .._errors import FormatError
from .._storage.sources import Source
from .._text.json_text import convert_json
from .._versions import versioned

_BLOCK_BYTES = 4096


@dataclass(frozen=True, slots=True)
class Splice:
    """At ``offset`` in ``file``, ``old`` becomes ``new``."""

    file: str
    offset: int
    old: bytes
    new: bytes

    def inverse(self) -> Self:
        return replace(self, old=self.new, new=self.old)


@dataclass(frozen=True, slots=True)
class Presence:
    """``file`` comes into being, empty; or, being empty, ceases to."""

    file: str
    exists: bool

    def inverse(self) -> Self:
        return replace(self, exists=not self.exists)


@dataclass(frozen=True, slots=True)
class Shift:
    """An item entered or left the list at ``path``. It moves no byte: it lets nodes keep their identity."""

    file: str
    path: str
    index: int
    inserted: bool
    parked: list[object] = field(default_factory=list, compare=False, repr=False)
    """Holds the node of the item while it is out. Shared with the inverse, which puts that node back."""

    def inverse(self) -> Self:
        return replace(self, inserted=not self.inserted)


Change: TypeAlias = Splice | Presence | Shift


class Transaction:
    """One change as the user sees it, to any number of files. False if it changed nothing."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.changes: list[Change] = []

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __repr__(self) -> str:
        return f"<Transaction {self.label!r} on {', '.join(self.files) or 'nothing'}>"

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(change.file for change in self.changes))

    def inverse(self) -> "Transaction":
        """The transaction that takes this one back."""
        inverse = Transaction(f"Undo: {self.label}")
        inverse.changes = [change.inverse() for change in reversed(self.changes)]
        return inverse

    def to_json(self) -> dict[str, object]:
        return {"version": 1, "label": self.label, "changes": [_encode(change) for change in self.changes]}

    @classmethod
    def from_json(cls, stored: object) -> Self:
        known = convert_json(versioned(stored), _Stored)
        transaction = cls(known.label)
        transaction.changes = [_decode(change) for change in known.changes]
        return transaction


@dataclass(frozen=True, slots=True)
class _Stored:
    label: str
    changes: list[dict[str, object]]


@dataclass(frozen=True, slots=True)
class _StoredShift:
    file: str
    list: str
    index: int
    inserted: bool


def _encode(change: Change) -> Mapping[str, object]:
    match change:
        case Splice(file, offset, old, new):
            before, after = (binascii.b2a_base64(data, newline=False).decode() for data in (old, new))
            return {"file": file, "offset": offset, "old": before, "new": after}
        case Presence(file, exists):
            return {"file": file, "exists": exists}
        case Shift(file, path, index, inserted):
            return {"file": file, "list": path, "index": index, "inserted": inserted}


def _decode(stored: Mapping[str, object]) -> Change:
    if "exists" in stored:
        return convert_json(stored, Presence)
    if "list" in stored:
        shift = convert_json(stored, _StoredShift)
        return Shift(shift.file, shift.list, shift.index, shift.inserted)
    if (splice := convert_json(stored, Splice)).offset < 0:
        raise FormatError("a change in the transaction has a negative offset")
    return splice


def common_prefix(ours: AnyStr, theirs: AnyStr) -> int:
    """How many bytes or characters at the start are the same."""
    limit = min(len(ours), len(theirs))
    same, step = 0, 1 << 16
    while step:
        while same + step <= limit and ours[same : same + step] == theirs[same : same + step]:
            same += step
        step //= 4
    return same


def common_suffix(ours: AnyStr, theirs: AnyStr) -> int:
    """How many bytes or characters at the end are the same."""
    limit = min(len(ours), len(theirs))
    same, step = 0, 1 << 16
    while step:
        while (
            same + step <= limit
            and ours[-same - step : -same or None] == theirs[-same - step : -same or None]
        ):
            same += step
        step //= 4
    return same


def differing_spans(before: Source, after: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Splices ``(offset, size, data)``, to be applied in order, that turn ``before`` into ``after``.

    What stayed in place is left out, and so is the tail that only moved.
    """
    old = bytes(before)
    tail = 0
    if len(old) != len(after):
        tail = common_suffix(old, after)
    shared = min(len(old), len(after)) - tail
    start = None
    for offset in range(0, shared + _BLOCK_BYTES, _BLOCK_BYTES):
        stop = min(offset + _BLOCK_BYTES, shared)
        if old[offset:stop] != after[offset:stop]:
            start = offset if start is None else start
        elif start is not None:
            yield _trimmed(old, after, start, min(offset, shared))
            start = None
    if len(old) != len(after):
        yield shared, len(old) - tail - shared, after[shared : len(after) - tail]


def _trimmed(old: bytes, new: bytes, start: int, stop: int) -> tuple[int, int, bytes]:
    start += common_prefix(old[start:stop], new[start:stop])
    stop -= common_suffix(old[start:stop], new[start:stop])
    return start, stop - start, new[start:stop]
