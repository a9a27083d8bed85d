"""What expressions can see while a record is read or written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from .._errors import EvaluationError

ByteOrder: TypeAlias = Literal["little", "big"]
WHOLE_RECORD = ""
"""The name under which a record's own span is kept."""


class Stream:
    """A run of bytes that offsets count from: a file, a sub-stream, or decoded data.

    ``base`` is where it starts in its `space`, which is a file or one piece of decoded data.
    A stream that is a space other than the first file has a ``title``.
    """

    outer: Stream | None = None
    lender: Stream | None = None  # The stream whose bytes this one reads a second time.
    title = ""

    @property
    def size(self) -> int:
        raise EvaluationError("the size of the stream is not known here")

    def origin(self) -> int:
        """Where it starts in its space."""
        return 0

    def offset(self, chunk: Any, pos: int) -> int:
        """The offset in this stream of a position in the data, or when writing in the buffer ``chunk``."""
        return pos

    def slice(self, start: int, end: int) -> bytes:
        raise EvaluationError("the bytes of the stream are not known here")

    def beside(self, name: str) -> Stream:
        """Another file, which lies beside this one."""
        raise EvaluationError(f"{name} is not known here")

    @property
    def file(self) -> Stream:
        return self.outer.file if self.outer else self

    @property
    def space(self) -> Stream:
        around = self.lender or self.outer
        return around.space if around and not self.title else self

    def is_within(self, other: Stream) -> bool:
        return self is other or (self.outer is not None and self.outer.is_within(other))

    def start_of(self, other: Stream) -> int:
        """Where ``other`` starts, as an offset in this stream."""
        if other is self:
            return 0
        if other.space is not self.space:
            raise EvaluationError("an offset cannot cross into or out of decoded data")
        return other.origin() - self.origin()


class Span(NamedTuple):
    """Where a value lies. When writing, ``start`` and ``end`` are in the buffer ``chunk``, which may move."""

    stream: Stream
    chunk: Any
    start: int
    end: int

    def offsets(self) -> tuple[int, int]:
        start = self.stream.offset(self.chunk, self.start)
        return start, start + self.end - self.start


class Scope:
    """One record, as seen from one of its fields.

    ``order`` is the byte order that the caller asked for, if any; ``endian`` is the one in force.
    ``index`` is the position in ``items``, the nearest list. ``depth`` counts the records down to this one.
    """

    item: Any = None  # What ``item`` stands for.
    here: tuple[Any, int] | None = None  # The chunk and position at which an expression is evaluated.
    via: Any = None  # The kind that gave the record its arguments.
    reader: Any = None  # For lazy fields that are needed before their turn,
    early: dict[Any, Any] | None = None  # and those that were.
    original: Any = None  # The record, where ``record`` is a copy of it as it was read.
    frozen: Scope | None = None  # The scope that has that copy.
    _own: Scope | None = None

    def __init__(
        self,
        record: Any,
        parent: Scope | None,
        stream: Stream,
        order: ByteOrder | None = None,
        endian: ByteOrder = "little",
        depth: int = 0,
        index: int | None = None,
        items: Sequence[Any] | None = None,
        spans: Any = None,
    ) -> None:
        self.record = record
        self.parent = parent
        self.stream = stream
        self.order = order
        self.endian = endian
        self.depth = depth
        self.index = index
        self.items = items
        self.spans: dict[str, Span] = spans

    @property
    def own(self) -> Scope:
        """The record as seen from its start, outside its own lists and sub-streams."""
        return self._own or self

    @property
    def as_parent(self) -> Scope | None:
        """The parent of a record that lies here. The scope around the outermost record has no record."""
        return None if self.record is None else self._own or self

    @property
    def root(self) -> Scope:
        while self.parent is not None:
            self = self.parent  # noqa: PLW0642
        return self

    def but(self, **changes: object) -> Scope:
        """The same record, seen with another stream, list position, item or byte order."""
        other = Scope.__new__(Scope)
        other.__dict__.update(self.__dict__, _own=self._own or self, **changes)
        return other

    def at(self, index: int, items: Sequence[Any] | None = None) -> Scope:
        return self.but(index=index, items=items)

    def within(self, stream: Stream) -> Scope:
        return self if stream is self.stream else self.but(stream=stream)

    def standing(self, chunk: Any, pos: int) -> Scope:
        """This scope, told where the next expression is evaluated."""
        self.here = chunk, pos
        return self

    def lineage(self) -> Iterator[Scope]:
        """This scope and those of the records around it."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def trail(self) -> list[str | int]:
        """The way to the record from the outermost one. Generated code keeps none, so it is searched for."""
        if self.parent is None:
            return []
        wanted, holder = self.original or self.record, self.parent.original or self.parent.record
        for name, field in holder._layout_.fields.items():
            try:
                way = (
                    _way_to(wanted, object.__getattribute__(holder, name), self.index)
                    if field.stored
                    else None
                )
            except AttributeError:
                continue
            if way is not None:
                return [*self.parent.trail(), name, *way]
        return self.parent.trail()


def _way_to(wanted: object, value: object, likely: int | None) -> list[int] | None:
    if value is wanted:
        return []
    if isinstance(value, list):
        if likely is not None and likely < len(value) and value[likely] is wanted:
            return [likely]
        for index, item in enumerate(value):
            if (way := _way_to(wanted, item, likely)) is not None:
                return [index, *way]
    return None
