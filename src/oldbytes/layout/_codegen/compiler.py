"""The fast path: generated code for records that are self-contained.

Whether a record has generated code is settled by its declaration. The code has no error paths:
when it fails, the plain implementation runs to find the place and the reason.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import Any

from oldbytes.core import limits

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import MisfitError
from .._expr.terms import Constant, Operation, Path, Term
from .._kinds.base import Amount, Kind
from .._kinds.choices import Choice, Conditional, Nothing
from .._kinds.lists import Array
from .._kinds.numbers import Integer, Real
from .._kinds.sized import Gap
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Layout, Nested
from .._schema.specs import ByteOrder
from .read_source import ReadGenerator
from .write_source import DeclinedError, WriteGenerator

FAILURES = (EOFError, ValueError, ArithmeticError, TypeError, AttributeError, struct.error, MisfitError)
_SYMBOLS = {"+", "-", "*", "//", "%", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "one_of"}
_MAX_DEPTH = 6  # Of lists and choices in one field; Python limits how deep blocks nest.
_MAX_FIXED_BYTES = 1 << 30


class ByOrder(dict[ByteOrder | None, Callable[..., Any]]):
    """Functions that are generated when first called for."""

    def __init__(self, layout: Layout, generator: type[ReadGenerator | WriteGenerator]) -> None:
        self._layout, self._generator = layout, generator

    def __missing__(self, order: ByteOrder | None) -> Callable[..., Any]:
        function = self[order] = self._generator(self._layout, order).generate()
        return function


class Compiled:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.readers = ByOrder(layout, ReadGenerator)
        self.writers = ByOrder(layout, WriteGenerator)
        inner = (kind for step in layout.steps for kind in step.kind.walk() if isinstance(kind, Nested))
        self.depth: int = 1 + max(
            (kind.layout.compiled.depth for kind in inner if kind.layout.compiled), default=0
        )

    def read_alone(
        self, data: bytes, at: int, endian: ByteOrder | None, whole: bool
    ) -> tuple[Any, int] | None:
        """One record without the cost of setting up a parse. None if there is a tail to keep, or an error."""
        function = self.readers[endian and self.layout.order_for(endian)]
        if at < 0 or self.depth > limits.nesting:
            return None
        try:
            (record,), end = function(data, at, len(data), 1)
        except FAILURES:
            return None
        return None if whole and end < len(data) else (record, end)

    def write_alone(self, record: Any, order: ByteOrder | None) -> bytes | None:
        """The reverse of `read_alone`, for a record in which nothing has to be rewritten."""
        out, function = bytearray(), self.writers[order]
        if getattr(record, "_rest_", (0, None))[1] is not None:
            return None
        try:
            function(out, (record,), _decline)
        except (DeclinedError, *FAILURES):
            return None
        return bytes(out)

    def read(self, reader: Reader, order: ByteOrder | None, count: int | None) -> list[Any] | None:
        """None if the plain reader has to take over, as it does for data that is not in memory."""
        data, pos, end, base = reader.data, reader.pos, reader.end, 0
        if reader.reading.depth + self.depth > limits.nesting:
            return None
        if type(data) is not bytes:
            if self.layout.size is None or count is None or pos + count * self.layout.size > end:
                return None
            data, pos, end, base = (
                data[pos : pos + count * self.layout.size],
                0,
                count * self.layout.size,
                pos,
            )
        function: Callable[..., tuple[list[Any], int]] = self.readers[order]
        try:
            records, pos = function(data, pos, end, count)
        except FAILURES as error:
            reader.reading.fast, reader.reading.failure = False, error
            return None
        reader.pos = base + pos
        return records

    def write(self, writer: Writer, order: ByteOrder | None, records: Sequence[Any]) -> bool:
        start, function = len(writer.out), self.writers[order]
        try:
            function(writer.out, records, writer.writing.replace)
        except DeclinedError:
            pass
        except FAILURES as error:
            writer.writing.fast, writer.writing.failure = False, error
        else:
            return True
        del writer.out[start:]
        return False


def _decline(*change: object) -> None:
    raise DeclinedError


def compile_layout(layout: Layout) -> Compiled | None:
    if not 0 < layout.least_size < _MAX_FIXED_BYTES or layout.derived_fields:
        return None
    if any(field.formula and not field.live for field in layout.fields.values()):
        return None
    return Compiled(layout) if all(_suits(step.kind, layout, 0) for step in layout.steps) else None


def _suits(kind: Kind, layout: Layout, depth: int) -> bool:
    if depth > _MAX_DEPTH or not all(_amount_suits(amount, layout) for amount in kind.amounts() if amount):
        return False
    match kind:
        case Integer() | Real() | Nothing():
            return True
        case Gap():
            return kind.size is not None
        case Chars() if (kind.pad and kind.size is None) or (kind.terminator and kind.step > 1):
            return False
        case Blob():
            return not kind.greedy and not kind.or_end
        case Nested():
            return kind.layout is not layout and kind.layout.compiled is not None
        case Array():
            own = kind.count is not None and kind.item.least_size > 0
        case Conditional():
            own = _is_plain(kind.condition, layout) and not kind.inner.accepts(None)
        case Choice():
            own = _is_plain(kind.tag, layout) or (
                isinstance(kind.tag, Path) and isinstance(_target(kind.tag, layout), Blob)
            )
        case _:
            return False
    return own and all(_suits(inner, layout, depth + 1) for inner in kind.inner_kinds())


def _amount_suits(amount: Amount, layout: Layout) -> bool:
    if amount.term is not None:
        return _is_plain(amount.term, layout)
    return isinstance(amount.prefix, Integer) and amount.prefix.meaning is int


def _is_plain(term: Term, layout: Layout) -> bool:
    """Whether a term is arithmetic on this record's own integers, and means the same as Python."""
    if isinstance(term, Operation):
        return term.symbol in _SYMBOLS and all(_is_plain(operand, layout) for operand in term.operands)
    if isinstance(term, Path):
        return isinstance(_target(term, layout), Integer)
    return isinstance(term, Constant) and isinstance(term.value, int)


def _target(path: Path, layout: Layout) -> Kind | None:
    kind: Kind | None = Nested(layout) if path.base == "this" and not path.up else None
    for step in path.steps:
        field = kind.layout.fields.get(step) if isinstance(kind, Nested) and isinstance(step, str) else None
        kind = field.kind if field else None
    return kind
