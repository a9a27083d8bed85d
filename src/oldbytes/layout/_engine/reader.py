"""The state of one parse: where it is, how it got there, and how much it may still spend."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from oldbytes.core import LimitError, Problem, Source, limits, plural

from .._errors import EvaluationError, ParseError, path_text
from .._expr.scope import Scope, Span, Stream
from .._expr.terms import Term
from .remainder import Remainder, digest

_FREE = 20_000  # Allowed even in a tiny file.
_SEARCH_BYTES = 4096
Files = Callable[[str], bytes]


class Data(Protocol):
    """Bytes that can be sliced and searched, and need not be in memory."""

    def __len__(self) -> int: ...
    def __getitem__(self, window: slice, /) -> bytes: ...
    def find(self, marker: bytes, start: int, end: int, /) -> int: ...


class Windowed:
    """A source or a buffer, which is read piece by piece rather than copied."""

    def __init__(self, data: Source | memoryview | bytearray) -> None:
        self.data = data

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, window: slice) -> bytes:
        return bytes(self.data[window])

    def find(self, marker: bytes, start: int, end: int) -> int:
        size = _SEARCH_BYTES
        while start < end:
            found = self[start : min(end, start + size + len(marker))].find(marker)
            if found >= 0:
                return start + found
            start, size = start + size, min(2 * size, 1 << 22)
        return -1


class InputStream(Stream):
    """A stream being read: ``data`` from ``base`` to ``end``. ``claims`` are what pointers reach in it."""

    files: Files | None = None
    others: Mapping[str, InputStream] = {}
    is_lent = False  # Whether a field outside it reads it.
    shown: Any = None  # What a tree of nodes calls it.

    def __init__(self, data: Data, base: int, end: int, outer: Stream | None = None, title: str = "") -> None:
        self.data = data
        self.base = base
        self.end = end
        self.outer = outer
        self.title = title
        self.claims: list[tuple[int, int]] = []

    @property
    def size(self) -> int:
        return self.end - self.base

    def origin(self) -> int:
        return self.base

    def offset(self, chunk: Any, pos: int) -> int:
        return pos - self.base

    def slice(self, start: int, end: int) -> bytes:
        return self.data[self.base + start : self.base + end]

    def beside(self, name: str) -> InputStream:
        if name not in self.others:
            if self.files is None:
                raise EvaluationError(f"it lies in {name}, so give that file too: files={{{name!r}: data}}")
            data = self.files(name)
            self.others = {**self.others, name: InputStream(data, 0, len(data), None, name)}
        return self.others[name]

    def borrowed(self, outer: Stream) -> InputStream:
        """The same bytes, for a second reading that lays no claim to them."""
        twin = InputStream(self.data, self.base, self.end, outer)
        twin.lender, self.is_lent = self, self.is_lent or (outer is not self and self.outer is not None)
        return twin

    def held(self, start: int, end: int, data: bytes | bytearray) -> bool:
        if isinstance(self.data, bytes):
            return self.data.startswith(data, self.base + start)
        return self.slice(start, end) == data

    def digest_of(self, start: int, end: int) -> bytes:
        return digest(self.slice(start, end))

    def __deepcopy__(self, memo: object) -> InputStream:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return InputStream, (self.data[: self.end], self.base, self.end)


@dataclass(slots=True)
class Budget:
    """What is left for work that the size of the input does not bound."""

    pointers: int = _FREE
    empties: int = _FREE  # Items and records that may take no bytes.
    size_bytes: int = 0
    paid: set[tuple[object, ...]] | None = None  # Kept by a lazy tree, which comes to a place many times.

    @classmethod
    def of(cls, size_bytes: int) -> Budget:
        return cls(_FREE + size_bytes // 2, _FREE + 4 * size_bytes, limits.member_bytes + 2 * size_bytes)

    def earn(self, size_bytes: int) -> None:
        """Allow for so much more data."""
        self.pointers += size_bytes // 2
        self.empties += 4 * size_bytes


class Reading:
    """What all the readers of one parse share."""

    probing = False  # Only looking for the field that runs off the end: pointers are left alone.
    outermost: Reading | None = None
    is_finished = False
    bits = (-1, 0)  # In a bit stream: a position, and how many bits of the byte before it are unread.
    pointed: Span | None = None  # Where the last pointer led.
    decoded: Span | None = None  # What was last decoded.

    def __init__(self, name: str, budget: Budget, *, fast: bool) -> None:
        self.trail: list[str | int] = [name]
        self.budget = budget
        self.fast = fast  # Whether generated code may run. It keeps no trail.
        self.claims: list[tuple[InputStream, int, int]] = []
        self.finishers: list[Callable[[], object]] = []  # Run once the outermost value has been read.
        self.unread: list[Any] = []  # Lazy values.
        self.audits: list[Callable[[], Problem | None]] = []  # What `check` looks at besides.
        self.skipped: list[tuple[Stream, int | Remainder]] = []  # Bytes that no field explains.

    def fork(self, *steps: str | int) -> Reading:
        """This parse as it stands, to be carried on later at ``steps`` from here."""
        other = Reading.__new__(Reading)
        other.__dict__.update(self.__dict__, trail=[*self.trail, *steps])
        return other

    def apart(self, *, fast: bool) -> Reading:
        """A parse of one lazy value, whose claims count only if it succeeds."""
        other = self.fork()
        other.fast, other.outermost, other.bits = fast, self.outermost or self, Reading.bits
        other.claims, other.unread, other.audits, other.skipped = [], [], [], []
        return other

    def _logs(self) -> tuple[list[Any], ...]:
        return self.claims, self.finishers, self.unread, self.audits, self.skipped

    def mark(self) -> tuple[int, ...]:
        return tuple(map(len, self._logs()))

    def rewind(self, mark: tuple[int, ...]) -> None:
        """Forget what a failed attempt to read something has left behind."""
        for log, length in zip(self._logs(), mark, strict=True):
            del log[length:]

    def finish(self, since: int = 0) -> None:
        while len(self.finishers) > since:
            self.finishers.pop()()
        self.is_finished = True

    def close(self) -> None:
        """Follow every lazy pointer, and tell each stream what is reached in it."""
        while self.unread:
            (later := self.unread.pop()).attempt()
            if later.reading:
                later.reading.close()
                self.audits += later.reading.audits
                self.skipped += later.reading.skipped
        for stream, start, end in self.claims:
            stream.claims.append((start, end))
        self.claims.clear()

    def remainder(self, stream: InputStream, pos: int, *, has_pointers: bool) -> Remainder | None:
        """What is left of a stream whose body ends at ``pos``."""
        size = pos - stream.base
        if has_pointers:
            remainder = Remainder(size, stream=stream, pending=self.close)
        elif pos < stream.end:
            remainder = Remainder(size, [], stream.data[pos : stream.end], size)
        else:
            return None
        self.skipped.append((stream, remainder))
        return remainder


class Reader:
    """A position in a stream, and a bound. Both are offsets into the stream's ``data``."""

    __slots__ = ("data", "end", "pos", "reading", "stream")

    def __init__(self, reading: Reading, stream: InputStream, pos: int, end: int) -> None:
        self.reading = reading
        self.stream = stream
        self.data = stream.data
        self.pos = pos
        self.end = end

    @classmethod
    def over(cls, data: Data, at: int = 0, name: str = "", *, fast: bool = False) -> Reader:
        """A parse of its own, whose stream starts at ``at``."""
        size = len(data)
        if not 0 <= at <= size:
            raise ParseError(f"it would start at offset {at}, outside the {size} bytes given", where=name)
        return cls(Reading(name, Budget.of(size), fast=fast), InputStream(data, at, size), at, size)

    def branch(self, *steps: str | int, pos: int | None = None) -> Reader:
        """A reader that can be used later, whatever becomes of this one."""
        return Reader(self.reading.fork(*steps), self.stream, self.pos if pos is None else pos, self.end)

    @property
    def left(self) -> int:
        return self.end - self.pos

    @property
    def offset(self) -> int:
        """The position as an offset in the stream."""
        return self.pos - self.stream.base

    @property
    def spare_bits(self) -> int:
        """How many bits of the last byte a bit stream has left unread."""
        pos, spare = self.reading.bits
        return spare if pos == self.pos else 0

    def span_from(self, pos: int) -> Span:
        return Span(self.stream, None, pos, self.pos)

    def error(self, reason: str, at: int | None = None) -> ParseError:
        if (space := self.stream.space).title:
            reason += f" (counting in {'the decoded ' if space.outer else ''}{space.title})"
        return ParseError(reason, where=path_text(self.reading.trail), offset=self.pos if at is None else at)

    def evaluate(self, term: Term, scope: Scope) -> Any:
        try:
            return term.evaluate(scope.standing(None, self.pos))
        except EvaluationError as error:
            raise self.error(str(error)) from None

    def number(self, term: Term, scope: Scope) -> int:
        try:
            return term.number(scope.standing(None, self.pos))
        except EvaluationError as error:
            raise self.error(str(error)) from None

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

    def take_unexplained(self, size: int) -> bytes | None:
        if size:
            self.reading.skipped.append((self.stream, size))
        return self.take(size) or None

    def window(self, size: int) -> Reader:
        """A reader of the next ``size`` bytes, which this one steps over."""
        self.need(size)
        self.pos += size
        return Reader(self.reading, self.stream, self.pos - size, self.pos)

    def as_stream(self) -> Reader:
        """A reader of what is left, whose offsets count from here."""
        return Reader(
            self.reading, InputStream(self.data, self.pos, self.end, self.stream), self.pos, self.end
        )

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
