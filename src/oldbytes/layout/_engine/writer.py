"""The state of one build.

A count or offset is usually written before its value is known. So a pass writes what the record
holds and collects demands; `_settle` meets them; and passes repeat until nothing changes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from oldbytes.core import LimitError, limits

from .._errors import BuildError, path_text
from .._expr.scope import Evaluator, Scope, Span, Stream
from .._expr.terms import Term
from .gaps import Piece, Remainder, place


@dataclass(slots=True)
class Cell:
    """A number that has no field of its own, such as a length prefix, carried between passes."""

    value: int


@dataclass(slots=True)
class Demand:
    """``target`` must come to ``wanted()`` once the pass is complete.

    ``meaning`` says what the wanted value is, with ``{}`` where it goes. A ``polite`` demand
    rewrites only a field that is declared ``derived()``.
    """

    trail: tuple[str | int, ...]
    scope: Scope
    target: Term | Cell
    wanted: Callable[[], Any]
    meaning: str
    polite: bool = False


class Writing:
    """What all the writers of one build share."""

    def __init__(self, name: str, *, fast: bool, reencode: bool = False, adapt: bool = False) -> None:
        self.trail: list[str | int] = [name]
        self.fast = fast
        self.reencode = reencode
        self.adapt = adapt  # Values follow their flags and tags, rather than having to agree with them.
        self.failure: Exception | None = None  # Of generated code, for the plain writer to explain.
        self.depth = 0
        self.aside_bytes = 0
        self.contradicted = False  # Whether demands may have wanted one field to have two values.
        self.pointed: Span | None = None  # Where the last pointer led.
        self.demands: list[Demand] = []
        self.derivations: list[Callable[[], None]] = []
        self.encoded: dict[tuple[object, ...], bytes] = {}
        self.changes: dict[tuple[int, str | int], tuple[Any, Any]] = {}
        self.undo: list[tuple[Any, str | int, Any]] = []
        self._cells: list[Cell] = []
        self._cells_used = 0

    def begin_pass(self) -> None:
        self.demands, self.derivations, self.changes = [], [], {}
        self._cells_used = self.aside_bytes = 0

    def cell(self, guess: int) -> Cell:
        """The next cell, which every pass asks for in the same order."""
        if self._cells_used == len(self._cells):
            self._cells.append(Cell(guess))
        self._cells_used += 1
        return self._cells[self._cells_used - 1]

    def assign(self, holder: Any, key: str | int, value: object) -> None:
        """Change a field or list item in a way that a failed build can take back."""
        old = fetch(holder, key)
        if old != value and (old == old or value == value):  # NaN stays NaN.
            self.contradicted |= (id(holder), key) in self.changes
            self.changes.setdefault((id(holder), key), (holder, old))
            self.undo.append((holder, key, old))
            store(holder, key, value)

    def replace(self, record: Any, name: str, value: object) -> None:
        """Change a field that has not been written yet in this pass."""
        if value is not (old := getattr(record, name)):
            self.undo.append((record, name, old))
            setattr(record, name, value)

    def settled(self) -> bool:
        """Whether this pass wrote the values that the record now holds."""
        return all(fetch(holder, key) == old for (_, key), (holder, old) in self.changes.items())

    def roll_back(self) -> None:
        while self.undo:
            store(*self.undo.pop())


def fetch(holder: Any, key: str | int) -> Any:
    return getattr(holder, key) if isinstance(key, str) else holder[key]


def store(holder: Any, key: str | int, value: object) -> None:
    if isinstance(key, str):
        setattr(holder, key, value)
    else:
        holder[key] = value


class OutputStream(Stream):
    """A stream being written: its body, then the values that pointers lead to."""

    def __init__(
        self,
        base: int,
        remainder: Remainder | None,
        outer: Stream | None = None,
        decoded_from: str = "",
    ) -> None:
        super().__init__(base, outer, decoded_from)
        if remainder and remainder.complete:
            remainder.complete()
        self.remainder = remainder
        self.data = bytearray()
        self.pieces: list[Piece] = []

    def slice(self, start: int, end: int) -> bytes:
        return bytes(self.data[start:end])

    def close(self, room: int | None = None) -> bytearray:
        """Add pieces, gaps and tail. If ``room`` is fixed, the tail gives and takes the slack."""
        if self.pieces or self.remainder:
            place(self.data, self.pieces, self.remainder)
        tail = self.remainder.tail if self.remainder else b""
        self.data += tail if room is None else fit_gap(tail, room - len(self.data))
        return self.data


def fit_gap(old: bytes | None, size: int) -> bytes:
    """A gap of ``size`` bytes that ends as the old one did."""
    return (old or b"")[-size:].rjust(size, b"\0") if size > 0 else b""


class Writer(Evaluator):
    """Appends to ``out``, whose first byte lies at offset ``start`` of the stream."""

    __slots__ = ("out", "region", "start", "stream", "writing")

    def __init__(
        self, writing: Writing, stream: OutputStream, out: bytearray | None = None, start: int = 0
    ) -> None:
        self.writing = writing
        self.stream = stream
        self.out = stream.data if out is None else out
        self.start = start
        self.region: list[int] = []  # Will hold the end of the innermost sized value, if there is one.

    @property
    def offset(self) -> int:
        return self.start + len(self.out)

    def span_from(self, offset: int) -> Span:
        return self.stream, offset, self.offset

    def error(self, reason: str) -> BuildError:
        return BuildError(reason, where=path_text(self.writing.trail))

    def sub_stream(self, remainder: Remainder | None, decoded_from: str = "") -> Writer:
        base = 0 if decoded_from else self.stream.base + self.offset
        return Writer(self.writing, OutputStream(base, remainder, self.stream, decoded_from))

    def pad(self, old: bytes | None, size: int) -> None:
        self.need(size)
        self.out += fit_gap(old, size)

    def need(self, size: int) -> None:
        """Refuse to go on by ``size`` bytes if the file would be too large to open again."""
        if len(self.out) + size > limits.file_bytes:
            self.require("file_bytes", len(self.out) + size, "the size in bytes of what is built")

    def set_aside(self, size: int) -> None:
        """Account for bytes that are not in ``out``: behind a pointer, or yet to be encoded."""
        self.writing.aside_bytes += size
        if self.writing.aside_bytes > limits.file_bytes:
            self.require("file_bytes", self.writing.aside_bytes, "the size in bytes of what is built")

    def require(self, limit: str, amount: int, what: str) -> None:
        """Hold ``amount`` to one of the core's limits."""
        try:
            limits.require(limit, amount, what)
        except LimitError as error:
            raise error.locate(where=path_text(self.writing.trail)) from None

    def still_last(self, scope: Scope, size: int) -> bool:
        """Whether the stream or region still ends ``size`` bytes on, where it cut something short."""
        cell, region, end = self.writing.cell(True), self.region, self.offset + size
        data = self.stream.data
        self.demand(scope, cell, lambda: cell.value and end == (region[0] if region else len(data)), "")
        return bool(cell.value)

    def demand(
        self,
        scope: Scope,
        target: Term | Cell,
        wanted: Callable[[], Any],
        meaning: str,
        *,
        polite: bool = False,
    ) -> None:
        trail = tuple(self.writing.trail)
        self.writing.demands.append(Demand(trail, scope, target, wanted, meaning, polite))
