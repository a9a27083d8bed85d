"""What expressions can see while a record is read or written."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from .terms import EvaluationError, Path, Term

if TYPE_CHECKING:
    from oldbytes.core import Error

    from .._schema.specs import ByteOrder


class Evaluator:
    """A reader or a writer: it knows the place at which an expression that has no value is reported."""

    __slots__ = ()

    def error(self, reason: str) -> Error:
        raise NotImplementedError

    def evaluate(self, term: Term, scope: Scope) -> Any:
        try:
            return term.evaluate(scope)
        except EvaluationError as error:
            raise self.error(str(error)) from None

    def number(self, term: Term, scope: Scope) -> int:
        try:
            return term.number(scope)
        except EvaluationError as error:
            raise self.error(str(error)) from None


class Stream:
    """A run of bytes that offsets count from: the file, a sub-stream, or decoded data.

    ``base`` is where it starts in its ``space``, which is the file or one piece of decoded data.
    """

    def __init__(self, base: int, outer: Stream | None, decoded_from: str = "") -> None:
        self.base = base
        self.file: Stream = outer.file if outer else self
        self.space: Stream = outer.space if outer and not decoded_from else self
        self.decoded_from = decoded_from

    def slice(self, start: int, end: int) -> bytes:
        raise NotImplementedError

    def start_of(self, other: Stream) -> int:
        """Where ``other`` starts, as an offset in this stream."""
        if other.space is not self.space:
            raise EvaluationError("an offset cannot cross into or out of decoded data")
        return other.base - self.base


Span: TypeAlias = tuple[Stream, int, int]
WHOLE_RECORD = ""


@dataclass(slots=True)
class Scope:
    """One record, as seen from one of its fields.

    ``order`` is the byte order that the caller asked for, if any; ``endian`` is the one in force.
    """

    record: Any
    parent: Scope | None
    stream: Stream
    order: ByteOrder | None
    endian: ByteOrder
    spans: dict[str, Span]
    index: int | None = None
    item: Any = None

    def at(self, index: int | None, item: object = None) -> Scope:
        """The same record, as seen from an item of one of its lists."""
        return Scope(self.record, self.parent, self.stream, self.order, self.endian, self.spans, index, item)

    def within(self, stream: Stream) -> Scope:
        """The same record, as seen from inside a sub-stream."""
        return Scope(self.record, self.parent, stream, self.order, self.endian, self.spans, self.index)

    def is_inside(self, record: object) -> bool:
        return self.record is record or (self.parent is not None and self.parent.is_inside(record))

    def span(self, path: Path) -> Span:
        name = str(path.steps[0]) if path.steps else WHOLE_RECORD
        try:
            return path.start(self).spans[name]
        except KeyError:
            raise EvaluationError(f"the place of {path} is not known here") from None
