"""Terms that look at the stream: where things lie, how much is left, and what comes next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from .._errors import EvaluationError
from .scope import WHOLE_RECORD, Scope, Span, Stream
from .terms import Emitter, Path, Term, TypeOf


class PlaceTerm(Term):
    """When building, it may have no value until the stream is complete."""

    uses_place = True

    def type_in(self, type_of: TypeOf) -> type | None:
        return int


def span_of(path: Path, scope: Scope, suffix: str = "") -> Span:
    """Where a record, or one of its own fields, lies."""
    try:
        return path.start(scope).spans[(str(path.steps[0]) if path.steps else WHOLE_RECORD) + suffix]
    except (KeyError, TypeError):
        raise EvaluationError(f"the place of {path} is not known here") from None


@dataclass(frozen=True)
class Measure(PlaceTerm):
    """Where a field or record starts or ends in the current stream, or its size, in bytes."""

    what: Literal["start", "end", "size"]
    path: Path

    def children(self) -> tuple[Term, ...]:
        return (self.path,)

    def value_paths(self) -> Iterator[Path]:
        return iter(())

    def evaluate(self, scope: Scope) -> int:
        span = span_of(self.path, scope)
        if self.what == "size":
            return span.end - span.start
        return span.offsets()[self.what == "end"] + scope.stream.start_of(span.stream)

    def __str__(self) -> str:
        return f"{self.what}_of({self.path})"


def _here(scope: Scope) -> int:
    if scope.here is None:
        raise EvaluationError("the position in the stream is not known here")
    return scope.stream.offset(*scope.here)


@dataclass(frozen=True)
class Here(PlaceTerm):
    """The offset in the stream of the next byte."""

    def evaluate(self, scope: Scope) -> int:
        return _here(scope)

    def emit(self, code: Emitter) -> str:
        cursor = code.cursor()
        return f"({cursor[1]} - {cursor[0]}.base)" if cursor else super().emit(code)

    def __str__(self) -> str:
        return "stream_position"


@dataclass(frozen=True)
class StreamOf(PlaceTerm):
    """The stream in which a record lies, as a value. A record reached through fields must be ``scoped``."""

    record: Term

    def children(self) -> tuple[Term, ...]:
        return (self.record,)

    def type_in(self, type_of: TypeOf) -> type | None:
        return None

    def evaluate(self, scope: Scope) -> Stream:
        record = self.record
        if isinstance(record, Path) and not record.steps and record.base in ("this", "root"):
            return record.start(scope).own.stream
        found: Scope | None = getattr(record.evaluate(scope), "_scope_", None)
        if found is None:
            raise EvaluationError(f"the stream of {record} is not known here")
        return found.stream

    def __str__(self) -> str:
        return f"stream_of({self.record})"


@dataclass(frozen=True)
class StreamSize(PlaceTerm):
    """The size in bytes of the current stream, or of the one that ``stream`` gives."""

    stream: Term | None = None

    def children(self) -> tuple[Term, ...]:
        return (self.stream,) if self.stream else ()

    def evaluate(self, scope: Scope) -> int:
        stream = self.stream.evaluate(scope) if self.stream else scope.stream
        if not isinstance(stream, Stream):
            raise EvaluationError(f"{self.stream} is not a stream")
        return stream.size

    def emit(self, code: Emitter) -> str:
        cursor = None if self.stream else code.cursor()
        return f"{cursor[0]}.size" if cursor else super().emit(code)

    def __str__(self) -> str:
        return f"size_of({self.stream})" if self.stream else "stream_size"


@dataclass(frozen=True)
class Ahead(PlaceTerm):
    """The next bytes, which are not stepped over. As a number it is None if the stream ends before them."""

    size_bytes: int
    reading: Literal["bytes", "unsigned", "signed"] = "bytes"

    def evaluate(self, scope: Scope) -> Any:
        start = _here(scope)
        data = scope.stream.slice(start, min(start + self.size_bytes, scope.stream.size))
        if self.reading == "bytes":
            return data
        whole = len(data) == self.size_bytes
        return int.from_bytes(data, scope.endian, signed=self.reading == "signed") if whole else None

    def emit(self, code: Emitter) -> str:
        cursor = code.cursor() if (self.size_bytes, self.reading) == (1, "unsigned") else None
        if cursor is None:
            return super().emit(code)
        stream, pos = cursor
        return f"({stream}.data[{pos}] if {pos} < {stream}.end else None)"

    def type_in(self, type_of: TypeOf) -> type | None:
        return bytes if self.reading == "bytes" else int

    def __str__(self) -> str:
        letter = {"bytes": "", "unsigned": "u", "signed": "i"}[self.reading]
        return f"peek({letter}{self.size_bytes * (8 if letter else 1)})"
