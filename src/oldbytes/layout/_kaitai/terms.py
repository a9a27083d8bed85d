"""The terms, the list and the codec that Kaitai needs beyond the engine's own."""

import contextlib
from dataclasses import dataclass
from typing import Any

from .._codecs.base import Codec
from .._codegen.reading import Got, ReadCode
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import DeclarationError, EvaluationError
from .._expr.operators import Expr
from .._expr.places import Here, PlaceTerm
from .._expr.scope import Scope, Stream
from .._expr.terms import Emitter, Path, Term
from .._kinds.base import Kind
from .._kinds.lists import Array, Take


@dataclass(frozen=True)
class ImportedRoot(Path):
    """A path from ``_root`` in an imported file: there it is the outermost of the file's own ``records``."""

    records: frozenset[type] = frozenset()

    def start(self, scope: Scope) -> Scope:
        while scope.parent is not None and type(scope.parent.record) in self.records:
            scope = scope.parent
        return scope

    def emit(self, code: Emitter) -> str:
        return Term.emit(self, code)


@dataclass(frozen=True)
class PositionIn(PlaceTerm):
    """How far another stream has been read: to the end of the part of it in which this record lies."""

    stream: Term

    def children(self) -> tuple[Term, ...]:
        return (self.stream,)

    def evaluate(self, scope: Scope) -> int:
        wanted: Stream = self.stream.evaluate(scope)
        inner = scope.stream
        if wanted is inner:
            return Here().evaluate(scope)
        while inner.outer is not None and inner.outer is not wanted:
            inner = inner.outer
        # A stream that is not around this one has been read, and nearly always to its end.
        return wanted.start_of(inner) + inner.size if inner.outer else wanted.size

    def __str__(self) -> str:
        return f"{self.stream}.pos"


def parent_of(kin: frozenset[type], record: Any) -> Any:
    """Only ``kin``, the records of the same file, can be a parent."""
    scope: Scope | None = getattr(record, "_scope_", None)
    if scope is None:
        raise EvaluationError("the parent of that record is not known here")
    parent = scope.parent and (scope.parent.original or scope.parent.record)
    return parent if isinstance(parent, tuple(kin)) else None


def root_of(top: type, kin: frozenset[type], record: Any) -> Any:
    while hasattr(record, "_scope_") and (parent := parent_of(kin, record)) is not None:
        record = parent
    return record if isinstance(record, top) else None


@dataclass(eq=False, kw_only=True)
class Growing(Array):
    """A list whose items look at those before them. It is the field ``name`` from its first item on.

    If it ``grows_when_built``, the items that are yet to be written are hidden likewise.
    """

    name: str
    grows_when_built: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        self.looks_at_items = True

    def scan(
        self, reader: Reader, scope: Scope, count: int | None, values: list[Any], take: Take
    ) -> tuple[Any, list[Any]]:
        setattr(scope.record, self.name, values)
        return super().scan(reader, scope, count, values, take)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        try:
            return super().read(reader, scope)
        except Exception:
            self._forget(scope.record)
            raise

    def _forget(self, record: Any) -> None:
        """An instance that cannot be read has no value, and its record lives on."""
        with contextlib.suppress(AttributeError):
            object.__delattr__(record, self.name)

    def emit_read(self, code: ReadCode) -> Got:
        with code.block("try"):
            got = super().emit_read(code)
            code.check_bound()
        with code.block("except Exception"):
            code.add(f"{code.refer(self._forget, 'forget')}({code.view.holder.record})", "raise")
        return got

    def _emit_empty(self, code: ReadCode, values: str) -> str:
        return f"{values} = {code.view.holder.record}.{self.name} = []"

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        setattr(scope.record, self.name, [] if self.grows_when_built else value)
        try:
            super().write(writer, scope, value, memo)
        finally:
            setattr(scope.record, self.name, value)

    def _write_item(self, writer: Writer, scope: Scope, value: Any, memo: Any, is_last: bool) -> None:
        super()._write_item(writer, scope, value, memo, is_last)
        if self.grows_when_built:
            getattr(scope.record, self.name).append(value)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        Kind.emit_write(self, code, value, memo)


@dataclass(frozen=True)
class Rotate(Codec):
    """Each byte is rotated left by ``bits`` when it is decoded."""

    bits: int | Expr
    keeps_size = True

    def __post_init__(self) -> None:
        if not isinstance(self.bits, int | Expr):
            raise DeclarationError(f"bytes are rotated by a number of bits, not by {self.bits!r}")

    def _turned(self, data: bytes, direction: int) -> bytes:
        assert isinstance(self.bits, int)
        left = self.bits * direction % 8
        return data.translate(bytes((byte << left | byte >> 8 - left) & 0xFF for byte in range(256)))

    def decode(self, data: bytes, limit: int) -> bytes:
        return self._turned(data, 1)

    def encode(self, data: bytes) -> bytes:
        return self._turned(data, -1)
