"""Values that lie elsewhere."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from oldbytes.core import Error, Problem

from .._engine.gaps import Extent, Piece, digest
from .._engine.reader import InputStream, Reader
from .._engine.writer import OutputStream, Writer
from .._expr.scope import Scope
from .._expr.terms import EvaluationError, Path, Term
from .base import Amount, Anchor
from .sized import Sized, Wrapper
from .strings import Blob

UNREAD: Any = object()
"""Stands for the value of a lazy pointer that has not been, or cannot be, followed."""


class Later:
    """The memo of a lazy pointer, which reads the value and the real memo when first asked."""

    def __init__(self, read: Callable[[], tuple[Any, Any]], offset: int, prefix_memo: object) -> None:
        self._read = read
        self._result: tuple[Any, Any] | None = None
        self.offset = offset
        self.prefix_memo = prefix_memo

    def result(self) -> tuple[Any, Any]:
        if self._result is None:
            self._result = self._read()
        return self._result

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or a pickle, holds the real memo."""
        return tuple, (self.result()[1],)

    def problem(self) -> Problem | None:
        try:
            self.result()
        except Error as error:
            return Problem.from_error(error)
        return None

    def attempt(self) -> tuple[Any, Any]:
        """A fault that the data already had must not stop it from being written back."""
        with contextlib.suppress(Error):
            return self.result()
        return UNREAD, None


class Snapshot:
    """A record's fields as they were when a lazy pointer was met, whatever is assigned since."""

    def __init__(self, record: Any) -> None:
        self._record = record
        for name in record._layout_.fields:
            with contextlib.suppress(AttributeError, Error):
                setattr(self, name, object.__getattribute__(record, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._record, name)


def _snapshot(scope: Scope) -> Scope:
    record = scope.record if isinstance(scope.record, Snapshot) else Snapshot(scope.record)
    return replace(scope, record=record, parent=scope.parent and _snapshot(scope.parent))


@dataclass(eq=False)
class Pointed(Wrapper):
    """The memo is that of the offset, the stream's token, the old extent, and the value's memo.

    A stray pointer has no extent, and its offset in place of the value's memo.
    """

    offset: Amount
    anchor: Anchor
    null: int | None = None
    align: int = 1
    lazy: bool = False

    def __post_init__(self) -> None:
        self.size = self.offset.prefix.size if self.offset.prefix else 0

    @property
    def greedy(self) -> bool:
        return False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.offset,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    def blank(self) -> Any:
        return self.inner.blank() if self.null is None else None

    def accepts(self, value: object) -> bool:
        return (value is None and self.null is not None) or self.inner.accepts(value)

    def is_null(self, offset: int) -> bool:
        return self.null is not None and offset == self.null * self.offset.scale

    def is_stray(self, reader: Reader, scope: Scope, offset: int) -> bool:
        """Whether it leads to no bytes, past the end. Archives leave any offset in an empty member."""
        stream = self.anchor.stream(reader, scope)
        size = self.inner.amount if type(self.inner) is Blob else None
        assert isinstance(stream, InputStream)
        if size is None or size.term is None or offset <= stream.end - stream.base:
            return False
        return not size.read_signed(reader, scope)[0]

    def follow(self, reader: Reader, scope: Scope, offset: int) -> Reader:
        """A reader at the pointer's target, on a parse of its own that remembers the way there."""
        stream = self.anchor.stream(reader, scope)
        assert isinstance(stream, InputStream)
        target = Reader(reader.reading.fork(), stream, stream.base, stream.end)
        position = self.anchor.position(target, scope) + offset
        if self.is_stray(reader, scope, offset):
            position = stream.end
        if not (0 if self.anchor.file else stream.base) <= position <= stream.end:
            raise reader.error(
                f"the offset {offset:#x} leads to {position:#x}, "
                f"outside the data, which ends at {stream.end:#x}"
            )
        target.pos = position
        place = (id(self), id(stream.space), position)
        if place in reader.reading.following:
            raise reader.error(f"the pointer leads back to 0x{position:X}, which contains it: a cycle")
        target.reading.following += (place,)
        reader.spend(pointers=1)
        return target

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        offset, prefix_memo = self.offset.read_signed(reader, scope)
        if reader.reading.probing:
            return None, None
        if self.is_null(offset):
            return None, None if prefix_memo is None else (prefix_memo, None, None, None)
        if self.is_stray(reader, scope, offset):
            return b"", (prefix_memo, None, None, offset)
        if not self.lazy:
            target = self.follow(reader, scope, offset)
            result = self._read_target(target, scope, prefix_memo)
            reader.reading.pointed = target.reading.pointed
            return result
        here, then = Reader(reader.reading.fork(), reader.stream, reader.pos, reader.end), _snapshot(scope)

        def read_now() -> tuple[Any, Any]:
            result = self._read_target(self.follow(here, then, offset), then, prefix_memo)
            here.reading.finish()
            return result

        later = Later(read_now, offset, prefix_memo)
        reader.reading.unread.append(later.attempt)
        reader.reading.audits.append(later.problem)
        return UNREAD, later

    def _read_target(self, target: Reader, scope: Scope, prefix_memo: object) -> tuple[Any, Any]:
        stream, start = target.stream, target.offset
        value, memo = self.inner.read(target, scope.within(stream))
        target.spend(size_bytes=target.offset - start)
        stream.claims.append((start, target.offset))
        target.reading.pointed = target.span_from(start)
        extent = Extent(start, target.offset, digest(stream.slice(start, target.offset)))
        return value, (prefix_memo, stream.token, extent, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if isinstance(memo, Later):
            if value is UNREAD:
                return self.offset.write(writer, scope, memo.prefix_memo, memo.offset, "is at offset {}")
            memo = memo.attempt()[1]
        prefix_memo, token, extent, memo = memo or (None, None, None, None)
        if value is None and self.null is not None:
            if extent is not None:
                self._clear_size(writer, scope)
            null = self.null * self.offset.scale
            return self.offset.write(writer, scope, prefix_memo, null, "is None, which takes the offset {}")
        if extent is None and isinstance(memo, int) and self.inner.accepts(value) and not value:
            self.inner.write(writer, scope, value, None)
            return self.offset.write(writer, scope, prefix_memo, memo, "is at offset {}")
        stream = self.anchor.stream(writer, scope)
        assert isinstance(stream, OutputStream)
        if stream.remainder is None or stream.remainder.token != token:
            extent = None
        position = writer.writing.cell(extent.start if extent else 0)
        target = Writer(writer.writing, stream, bytearray(), position.value)
        order = len(stream.pieces)
        self.inner.write(target, scope.within(stream), value, memo)
        target.set_aside(len(target.out))
        align = max(self.align, self.offset.scale)
        piece = Piece(bytes(target.out), extent, align, lambda: self.anchor.offset(scope, stream))
        stream.pieces.insert(order, piece)  # Before whatever it points to in turn.
        writer.writing.pointed = target.span_from(position.value)
        writer.demand(scope, position, lambda: piece.position, "")
        return self.offset.expect(
            writer, scope, prefix_memo, lambda: self._offset_of(piece), "is at offset {}"
        )

    def _offset_of(self, piece: Piece) -> int:
        offset = piece.position - piece.origin()
        if self.is_null(offset):
            raise EvaluationError(f"it would lie at offset {self.null}, which means that there is nothing")
        return offset

    def _clear_size(self, writer: Writer, scope: Scope) -> None:
        """A value that is taken away takes its size with it."""
        amount = self.inner.amount if isinstance(self.inner, Sized | Blob) else None
        if amount is not None and isinstance(amount.term, Path) and not amount.term.up:
            amount.write(writer, scope, None, 0, "takes {} UNITS")
