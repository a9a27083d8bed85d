"""Kinds that pad another, or give it a size."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._engine.reader import Reader
from .._engine.solver import is_derived
from .._engine.writer import Writer
from .._expr.scope import Scope
from .._expr.terms import EvaluationError, Term
from .base import Amount, Anchor, Kind


@dataclass(eq=False)
class Wrapper(Kind):
    """A kind whose value is that of the one inside."""

    inner: Kind

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (self.inner,)

    def blank(self) -> Any:
        return self.inner.blank()

    def accepts(self, value: object) -> bool:
        return self.inner.accepts(value)


@dataclass(eq=False)
class Gap(Kind):
    """Bytes that mean nothing: so many, up to the offset ``to``, or up to a ``multiple``.

    The memo is the bytes. A ``closing`` gap may be cut short by the end of the stream, and its
    memo is then the bytes in a tuple.
    """

    size: int | None = None
    to: Amount | None = None
    multiple: int = 1
    anchor: Anchor = Anchor()  # noqa: RUF009 - frozen
    closing: bool = False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.to,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    def measure(self, reader: Reader, scope: Scope) -> int:
        if self.size is not None:
            return self.size
        offset = reader.pos - self.anchor.position(reader, scope)
        if self.to is None:
            return -offset % self.multiple
        target = self.to.read(reader, scope)[0]
        if target < offset:
            raise reader.error(
                f"should start at offset 0x{target:X}, but what is before it ends at 0x{offset:X}"
            )
        return target - offset

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        size = self.measure(reader, scope)
        if self.closing and size > reader.left:
            return None, (reader.take(reader.left),)
        return None, reader.take(size) or None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if self.size is not None:
            return writer.pad(memo, self.size)
        try:
            offset = writer.offset - self.anchor.offset(scope, writer.stream)
        except EvaluationError as error:
            raise writer.error(str(error)) from None
        if self.to is not None:
            return self._write_to(writer, scope, self.to, offset, memo)
        size = -offset % self.multiple
        if isinstance(memo, tuple):
            (memo,) = memo
            if writer.still_last(scope, min(size, len(memo))):
                size = min(size, len(memo))
        return writer.pad(memo, size)

    def _write_to(self, writer: Writer, scope: Scope, to: Amount, offset: int, memo: bytes | None) -> None:
        """Reach the offset if that can be done; otherwise keep the gap and move the offset."""
        assert to.term is not None
        try:
            size = -1 if is_derived(to.term, scope) else to.term.number(scope) * to.scale - offset
        except EvaluationError:
            size = -1
        if size < 0:
            size = len(memo or b"") if to.constant is None else 0
            size += -(offset + size) % to.scale
            to.write(writer, scope, None, offset + size, "has to start at offset {}")
        writer.pad(memo, size)


@dataclass(eq=False)
class Padded(Wrapper):
    """A value after a gap, where the two come and go together: in a list, or under a condition."""

    gap: Gap

    def __post_init__(self) -> None:
        if self.gap.size is not None and self.inner.size is not None:
            self.size = self.gap.size + self.inner.size

    @property
    def least_size(self) -> int:
        return self.gap.least_size + self.inner.least_size

    def inner_kinds(self) -> tuple[Kind, ...]:
        return self.gap, self.inner

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        gap = self.gap.read(reader, scope)[1]
        value, memo = self.inner.read(reader, scope)
        return value, pack_memos(gap, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        gap, memo = memo or (None, None)
        self.gap.write(writer, scope, None, gap)
        self.inner.write(writer, scope, value, memo)


def pack_memos(*memos: object) -> tuple[object, ...] | None:
    return None if all(memo is None for memo in memos) else memos


def read_all(kind: Kind, reader: Reader, scope: Scope, *, as_stream: bool) -> tuple[Any, Any]:
    """Read a value that has all of ``reader`` to itself, and keep what it leaves over.

    A record carries the remainder of its own stream, so it can be moved or built on its own.
    """
    if not as_stream:
        value, memo = kind.read(reader, scope)
        return value, pack_memos(memo, reader.take(reader.left) or None)
    value, memo = kind.read(reader, scope.within(reader.stream))
    remainder = reader.stream.remainder(reader.reading, reader.offset)
    if hasattr(value, "_layout_"):
        value._rest_, remainder = (0, remainder), None
    return value, pack_memos(memo, remainder)


def write_stream(
    kind: Kind,
    writer: Writer,
    scope: Scope,
    value: Any,
    memo: Any,
    room: int | None = None,
    decoded: str = "",
) -> bytearray:
    """The bytes of a value that `read_all` would read as a stream."""
    memo, remainder = memo or (None, None)
    if hasattr(value, "_layout_"):
        remainder = getattr(value, "_rest_", (0, None))[1]
    inner = writer.sub_stream(remainder, decoded)
    kind.write(inner, scope.within(inner.stream), value, memo)
    return inner.stream.close(room)


def write_all(
    kind: Kind,
    writer: Writer,
    scope: Scope,
    value: Any,
    memo: Any,
    *,
    as_stream: bool,
    room: int | None = None,
) -> None:
    """The reverse of `read_all`. A fixed ``room`` is filled out if that cannot change the value."""
    if as_stream:
        writer.out += write_stream(kind, writer, scope, value, memo, room)
        return
    start = writer.offset
    memo, tail = memo or (None, None)
    outer, writer.region = writer.region, []
    kind.write(writer, scope, value, memo)
    if room is None or kind.greedy:
        writer.out += tail or b""
    else:
        writer.pad(tail, room - (writer.offset - start))
    writer.region.append(writer.offset)
    writer.region = outer


@dataclass(eq=False)
class Sized(Wrapper):
    """A value that fills a stated size."""

    amount: Amount
    as_stream: bool

    def __post_init__(self) -> None:
        self.size = self.amount.constant

    @property
    def least_size(self) -> int:
        return self.size or self.amount.least_size + self.inner.least_size

    @property
    def greedy(self) -> bool:
        return False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.amount,)

    def blank(self) -> Any:
        value = self.inner.blank()
        return bytes(self.size) if self.size and value == b"" else value

    def enter(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        size, memo = self.amount.read(reader, scope)
        window = reader.window(size)
        return window.as_stream() if self.as_stream else window, memo

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        window, prefix_memo = self.enter(reader, scope)
        value, memo = read_all(self.inner, window, scope, as_stream=self.as_stream)
        return value, pack_memos(prefix_memo, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        prefix_memo, memo = memo or (None, None)
        size = 0
        self.amount.expect(writer, scope, prefix_memo, lambda: size, "takes {} UNITS")
        start = writer.offset
        write_all(self.inner, writer, scope, value, memo, as_stream=self.as_stream, room=self.size)
        size = writer.offset - start
