"""What a stream held besides the values that were read from it in sequence."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from oldbytes.core import uncovered


def digest(data: bytes | bytearray) -> bytes:
    """Tells whether bytes have changed, without keeping a copy of them."""
    return hashlib.sha256(data).digest()[:16]


def is_alignment(start: int, size: int) -> bool:
    """Whether a gap looks like the padding before something on a multiple of 2, 4, 8 or 16."""
    return size < 16 and (start + size) % (1 << size.bit_length()) == 0


class Original(Protocol):
    """The stream that a value was read from, or what an unpacked folder remembers of it."""

    def held(self, start: int, end: int, data: bytes | bytearray) -> bool:
        """Whether ``data`` is what lay between these offsets."""

    def digest_of(self, start: int, end: int) -> bytes: ...


@dataclass(frozen=True)
class Digested:
    """The original of one value in an unpacked folder."""

    digest: bytes

    def held(self, start: int, end: int, data: bytes | bytearray) -> bool:
        return digest(data) == self.digest

    def digest_of(self, start: int, end: int) -> bytes:
        return self.digest


class Target(NamedTuple):
    """The memo of a pointer: where it led, and the memos of its stored offset and of its value.

    A null pointer, and one past the end to no bytes, has no ``original``.
    """

    original: Original | None = None
    start: int = 0
    end: int = 0
    offset: int | None = None
    prefix: Any = None
    inner: Any = None
    is_none: bool = False  # Whether it could have been null, but led to a value that is None itself.

    def held(self, data: bytes | bytearray) -> bool:
        original = self.original
        return (
            original is not None
            and len(data) == self.end - self.start
            and original.held(self.start, self.end, data)
        )


@dataclass
class Remainder:
    """The gaps between what pointers reach, and the tail. The body is the part that is read in sequence.

    Finding them is put off until `complete` is called, since most parses are never built.
    """

    body_size: int
    gaps: list[tuple[int, bytes]] = field(default_factory=list)
    tail: bytes = b""
    tail_start: int | None = None  # Older unpacked folders do not say.
    stream: Any = None  # That was read; None if this comes from an unpacked folder.
    base: int = 0  # Where the outermost stream starts in its file.
    beside: dict[str, Remainder] = field(default_factory=dict)  # Of the other files that pointers lead to.
    pending: Callable[[], None] | None = None  # Follows the lazy pointers.
    keeps_tail: bool = True

    def owns(self, target: Target) -> bool:
        """Whether a value was read from this stream. One that is brought from another gets a new place."""
        return target.original is self.stream or (
            self.stream is None and isinstance(target.original, Digested)
        )

    def complete(self) -> Remainder:
        if self.pending:
            self.pending()
            self.pending, stream = None, self.stream
            last = self.tail_start = max([self.body_size, *(end for _, end in stream.claims)])
            ranges = uncovered(stream.claims, self.body_size, last)
            self.gaps = [(start, stream.slice(start, end)) for start, end in ranges]
            self.tail = stream.slice(last, stream.size) if self.keeps_tail else b""
            for name, other in stream.others.items():
                self.beside[name] = Remainder(0, stream=other, pending=lambda: None).complete()
        return self

    @property
    def unexplained_bytes(self) -> int:
        gaps = self.complete().gaps
        return len(self.tail) + sum(len(data) for start, data in gaps if not is_alignment(start, len(data)))

    def __getstate__(self) -> object:
        return vars(self.complete())
