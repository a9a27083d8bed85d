"""Entering the wrappers around a value, without reading the value."""

from __future__ import annotations

from dataclasses import dataclass

from oldbytes.core import Error

from .._engine.reader import InputStream, Reader
from .._expr.scope import Scope
from .._kinds.base import Kind
from .._kinds.choices import Choice, Conditional, Nothing
from .._kinds.pointers import Pointed
from .._kinds.sized import Padded, Sized
from .._kinds.transforms import Transformed
from .._schema.record_layout import Nested


@dataclass(frozen=True)
class Hole:
    """Bytes that no field explains. Offsets are into the stream's data."""

    name: str
    stream: InputStream
    start: int
    end: int


def holes(name: str, stream: InputStream, start: int, end: int) -> list[Hole]:
    return [Hole(name, stream, start, end)] if start < end else []


def branch(reader: Reader, step: str | int | None = None, pos: int | None = None) -> Reader:
    """A reader that can be used later, whatever becomes of this one."""
    reading = reader.reading.fork() if step is None else reader.reading.fork(step)
    return Reader(reading, reader.stream, reader.pos if pos is None else pos, reader.end)


def has_pointers(kind: Kind) -> bool:
    known: bool | None = kind.__dict__.get("_has_pointers")
    if known is None:
        known = kind.__dict__["_has_pointers"] = any(
            isinstance(inner, Pointed) or (isinstance(inner, Nested) and inner.layout.has_pointers)
            for inner in kind.walk()
        )
    return known


class Frames:
    """The wrappers around a value, entered as far as is cheap. Decoding waits for `inside`."""

    def __init__(self, kind: Kind, reader: Reader, scope: Scope) -> None:
        self.kind, self.reader, self.scope = kind, reader, scope
        self.start = reader.pos  # After any padding.
        self.end: int | None = None  # In the sequence, if a frame says so.
        self.target: Reader | None = None  # Where a pointer leads.
        self.target_end: int | None = None
        self.room: Reader | None = None  # The innermost stated size.
        self.own_stream = False
        self.absent = False
        self.error: Error | None = None  # Past a pointer or a size, so that the sequence can go on.
        self._enter_all()

    def _enter_all(self) -> None:
        try:
            while self._enter():
                pass
        except Error as error:
            if self.end is None:
                raise
            self.error = error

    def _enter(self) -> bool:
        kind, reader, scope = self.kind, self.reader, self.scope
        if isinstance(kind, Conditional):
            self.absent = not reader.evaluate(kind.condition, scope)
            self.kind = Nothing() if self.absent else kind.inner
        elif isinstance(kind, Choice):
            self.kind = kind.choose(reader, scope)
        elif isinstance(kind, Padded):
            reader.window(kind.gap.measure(reader, scope))
            self.kind = kind.inner
            self.start = reader.pos if self.end is None else self.start
        elif isinstance(kind, Sized):
            self._narrow(kind.enter(reader, scope)[0], own_stream=kind.as_stream)
            self._ended(reader.pos)
            self.kind = kind.inner
        elif isinstance(kind, Pointed):
            self._follow(kind)
        elif isinstance(kind, Transformed) and kind.decoded_size is None:
            self._ended(reader.pos + (reader.left if kind.size is None else kind.size), reader)
            return False
        else:
            if isinstance(kind, Transformed):
                self._ended(reader.end)
            return False
        return True

    def _follow(self, kind: Pointed) -> None:
        offset = kind.offset.read_signed(self.reader, self.scope)[0]
        self._ended(self.reader.pos)
        if kind.is_null(offset):
            self.kind = Nothing()
            return
        self.reader = kind.follow(self.reader, self.scope, offset)
        self.target, self.target_end, self.room = branch(self.reader), None, None
        self.kind, self.scope = kind.inner, self.scope.within(self.reader.stream)

    def _ended(self, pos: int, reader: Reader | None = None) -> None:
        if reader is not None:
            reader.need(pos - reader.pos)
        if self.end is None:
            self.end = pos
        elif self.target is not None and self.target_end is None:
            self.target_end = pos

    def _narrow(self, room: Reader, *, own_stream: bool) -> None:
        self.reader, self.room, self.own_stream = room, branch(room), own_stream
        if own_stream:
            self.scope = self.scope.within(room.stream)

    def inside(self) -> tuple[Kind, Reader, Scope]:
        while self.error is None and isinstance(kind := self.kind, Transformed):
            try:
                self._narrow(kind.enter(self.reader, self.scope)[0], own_stream=True)
            except Error as error:
                self.error = error
            else:
                self.kind = kind.inner
                self._enter_all()
        if self.error:
            raise self.error
        return self.kind, self.reader, self.scope
