"""The state of one parse: where it is, how it got there, and how much it may still spend."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from oldbytes.core import LimitError, Problem, limits, plural, uncovered

from .._errors import ParseError, path_text
from .._expr.scope import Evaluator, Span, Stream
from .gaps import Remainder

_tokens = itertools.count(1)
_FREE = 20_000  # Allowed even in a tiny file.


class Data(Protocol):
    """Bytes that can be sliced and searched, and need not be in memory."""

    def __len__(self) -> int: ...
    def __getitem__(self, window: slice, /) -> bytes: ...
    def find(self, marker: bytes, start: int, end: int, /) -> int: ...


class InputStream(Stream):
    """A stream being read. It notes what pointers reach, so as to tell what they do not."""

    def __init__(
        self, data: Data, base: int, end: int, outer: Stream | None = None, decoded_from: str = ""
    ) -> None:
        super().__init__(base, outer, decoded_from)
        self.data = data
        self.end = end
        self.token = next(_tokens)
        self.claims: list[tuple[int, int]] = []

    def slice(self, start: int, end: int) -> bytes:
        return self.data[self.base + start : self.base + end]

    def remainder(self, reading: Reading, body_size: int, *, keep_tail: bool = True) -> Remainder | None:
        size = self.end - self.base
        if not self.claims and not reading.unread and (body_size == size or not keep_tail):
            return None
        remainder = Remainder(self.token, body_size, [], b"")

        def fill() -> None:
            last = max([body_size, *(end for _, end in self.claims)])
            gaps = uncovered(self.claims, body_size, last)
            remainder.gaps = [(start, self.slice(start, end)) for start, end in gaps]
            remainder.tail = self.slice(last, size) if keep_tail else b""
            remainder.complete = None

        if reading.unread:
            reading.closers.append(fill)
            remainder.complete = reading.close
        else:
            fill()
        return remainder


@dataclass
class Budget:
    """What is left for work that the size of the input does not bound."""

    pointers: int = _FREE
    empties: int = _FREE  # Items and records that may take no bytes.
    size_bytes: int = 0
    paid: set[tuple[object, ...]] | None = None  # Kept by a lazy tree, which comes to a place many times.

    def earn(self, size_bytes: int) -> None:
        """Allow for so much more data."""
        self.pointers += size_bytes // 2
        self.empties += 4 * size_bytes


class Reading:
    """What all the readers of one parse share."""

    def __init__(self, name: str, size_bytes: int, *, fast: bool) -> None:
        self.trail: list[str | int] = [name]
        self.fast = fast
        self.failure: Exception | None = None  # Of generated code, for the plain reader to explain.
        self.depth = 0
        self.probing = False  # Only looking for the field that runs off the end: pointers are left alone.
        self.following: tuple[tuple[int, int, int], ...] = ()
        self.finishers: list[Callable[[], None]] = []
        self.audits: list[Callable[[], Problem | None]] = []  # What `check` looks at besides.
        self.unread: list[Callable[[], object]] = []  # Lazy pointers.
        self.closers: list[Callable[[], None]] = []  # Run once every pointer has been followed.
        self.pointed: Span | None = None  # Where the last pointer led.
        self.budget = Budget(size_bytes=limits.member_bytes + 2 * size_bytes)
        self.budget.earn(size_bytes)

    def fork(self, *steps: str | int) -> Reading:
        """This parse as it stands, to be carried on later at ``steps`` from here."""
        other = Reading.__new__(Reading)
        other.__dict__.update(self.__dict__, trail=[*self.trail, *steps])
        return other

    def finish(self) -> None:
        while self.finishers:
            self.finishers.pop()()

    def close(self) -> None:
        """Follow every lazy pointer, and work out the gaps that are left."""
        while self.unread:
            self.unread.pop()()
        while self.closers:
            self.closers.pop()()


class Reader(Evaluator):
    """A position in a stream, and a bound. Both are offsets into the stream's ``data``."""

    __slots__ = ("data", "end", "pos", "reading", "stream")

    def __init__(self, reading: Reading, stream: InputStream, pos: int, end: int) -> None:
        self.reading = reading
        self.stream = stream
        self.data = stream.data
        self.pos = pos
        self.end = end

    @classmethod
    def over(cls, data: bytes) -> Reader:
        """A reader of some bytes on their own."""
        size = len(data)
        return cls(Reading("", size, fast=False), InputStream(data, 0, size), 0, size)

    @property
    def left(self) -> int:
        return self.end - self.pos

    @property
    def offset(self) -> int:
        """The position as an offset in the stream."""
        return self.pos - self.stream.base

    def span_from(self, offset: int) -> Span:
        return self.stream, offset, self.offset

    def error(self, reason: str, at: int | None = None) -> ParseError:
        if within := self.stream.space.decoded_from:
            reason += f" (counting in the decoded {within})"
        return ParseError(reason, where=path_text(self.reading.trail), offset=self.pos if at is None else at)

    def require(self, limit: str, amount: int, what: str) -> None:
        """Hold ``amount`` to one of the core's limits."""
        try:
            limits.require(limit, amount, what)
        except LimitError as error:
            error.where, error.offset = path_text(self.reading.trail), self.pos
            raise

    def need(self, size: int) -> None:
        if size > self.end - self.pos:
            raise self.error(f"need {plural(size, 'byte')}, {self.left} left")

    def take(self, size: int) -> bytes:
        self.need(size)
        self.pos += size
        return self.data[self.pos - size : self.pos]

    def window(self, size: int) -> Reader:
        """A reader of the next ``size`` bytes, which this one steps over."""
        self.need(size)
        self.pos += size
        return Reader(self.reading, self.stream, self.pos - size, self.pos)

    def as_stream(self) -> Reader:
        """A reader of what is left, whose offsets count from here."""
        stream = InputStream(self.data, self.pos, self.end, self.stream)
        return Reader(self.reading, stream, self.pos, self.end)

    def find(self, marker: bytes, step: int = 1) -> int:
        """How many bytes come before ``marker``, in multiples of ``step``; -1 if it is missing."""
        found = self.data.find(marker, self.pos, self.end)
        while found >= 0 and (found - self.pos) % step:
            found = self.data.find(marker, found + 1, self.end)
        return found - self.pos if found >= 0 else -1

    def spend(self, *, pointers: int = 0, empties: int = 0, size_bytes: int = 0) -> None:
        """Account for work that the size of the input does not bound."""
        budget = self.reading.budget
        place = () if budget.paid is None else (pointers, empties, size_bytes, *self.reading.trail)
        if budget.paid and place in budget.paid:
            return
        if pointers > budget.pointers or empties > budget.empties:
            what = "pointers" if pointers else "empty items"
            raise self.error(f"there are far more {what} than data of this size can mean")
        budget.pointers -= pointers
        budget.empties -= empties
        budget.size_bytes -= size_bytes
        if budget.size_bytes < 0:
            total = limits.member_bytes - budget.size_bytes
            self.require("member_bytes", total, "the number of bytes that pointers and decoding add")
        if budget.paid is not None:
            budget.paid.add(place)
