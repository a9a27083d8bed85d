"""Finding values in data without reading what lies around them.

A `Spot` is a value at a known place. Annotation, documents and views all walk these.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from oldbytes.core import Error, uncovered

from .._engine.reader import InputStream, Reader
from .._expr.scope import Scope, Span
from .._expr.terms import EvaluationError
from .._kinds.base import Kind
from .._kinds.lists import Array, Slices
from .._schema.record_layout import Field, Nested
from .lazy_contents import ArrayBody, Body, RecordBody, SlicesBody
from .unwrapping import Frames, Hole, branch, has_pointers, holes


class Spot:
    """A declared kind at a reader's position. Its frames are entered when first needed."""

    def __init__(
        self,
        kind: Kind,
        reader: Reader,
        scope: Scope,
        outer: Spot | None,
        key: str | int,
        field: Field | None,
    ) -> None:
        self.declared = kind
        self.reader = reader
        self.scope = scope
        self.outer = outer
        self.key = key
        self.field = field
        self._claimed = self._measuring = False

    def child(
        self, kind: Kind, reader: Reader, scope: Scope, key: str | int, field: Field | None = None
    ) -> Spot:
        return Spot(kind, reader, scope, self, key, field)

    def lineage(self) -> Iterator[Spot]:
        """This spot and those that it lies in."""
        yield self
        if self.outer:
            yield from self.outer.lineage()

    @property
    def steps(self) -> tuple[str | int, ...]:
        """The way here from the outermost record."""
        return (*self.outer.steps, self.key) if self.outer else ()

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.declared, branch(self.reader), self.scope)

    @cached_property
    def body(self) -> Body:
        """The value itself. Raises if it cannot be reached."""
        kind, reader, scope = self.frames.inside()
        if isinstance(kind, Nested):
            return RecordBody(self, kind, reader, scope)
        if isinstance(kind, Array):
            return ArrayBody(self, kind, reader, scope)
        if isinstance(kind, Slices):
            return SlicesBody(self, kind, reader, scope)
        return Body(self, kind, reader, scope)

    @cached_property
    def end(self) -> int:
        """Where the next value starts. Raises if that cannot be told."""
        size = self.declared.size
        if size is not None and size <= self.reader.left:
            return self.reader.pos + size
        end = self.frames.end
        return self.body.end if end is None else end

    @property
    def span(self) -> Span:
        """What `size_of` and its like measure: for a pointer, the target."""
        if self._measuring:
            raise EvaluationError("its place depends on itself")
        self._measuring = True
        try:
            target = self.frames.target
            reader, end = target or self.reader, self.target_end if target else self.end
        finally:
            self._measuring = False
        return reader.stream, reader.offset, end - reader.stream.base

    @property
    def target_end(self) -> int:
        end = self.frames.target_end
        return self.body.end if end is None else end

    def lazy_value(self) -> Any:
        """The value as expressions see it: lists and records are read only as far as they look."""
        if self.field and self.field.formula is not None:
            try:
                return self.reader.evaluate(self.field.formula, self.scope)
            except RecursionError:  # A circle through root or parent cannot be seen in one declaration.
                raise self.reader.error("it is computed from itself, or through too many others") from None
        return self.body.lazy_value()

    def holes_after(self) -> list[Hole]:
        """What the value leaves unexplained in the room or the stream that it has to itself."""
        reader = self.frames.room
        if reader is None:
            return []
        stream = reader.stream
        if self.body.error:
            return holes("(unread)", stream, self.body.furthest, reader.end)
        if not self.frames.own_stream:
            return holes("(tail)", stream, self.body.end, reader.end)
        return stream_holes(self, stream, self.body.end)

    def claim_targets(self) -> None:
        """Follow every pointer in here, so that streams know which of their bytes are reached."""
        if self._claimed or not has_pointers(self.declared):
            return
        self._claimed = True
        try:
            if (target := self.frames.target) is not None:
                target.stream.claims.append(self.span[1:])
                target.spend(size_bytes=self.span[2] - self.span[1])
            inner = self.body.spots if has_pointers(self.frames.kind) else ()
        except Error:
            return  # It is reported where it lies, and its bytes count as unexplained.
        for spot in inner:
            spot.claim_targets()


def stream_holes(spot: Spot, stream: InputStream, body_end: int) -> list[Hole]:
    spot.claim_targets()
    base, size = stream.base, stream.end - stream.base
    ranges = uncovered(stream.claims, body_end - base, size)
    return [
        Hole("(tail)" if end == size else "(gap)", stream, base + start, base + end) for start, end in ranges
    ]
