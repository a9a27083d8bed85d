"""A kind is one way of storing a value. This plain reading and writing defines what is right."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._engine.reader import Reader
from .._engine.writer import OutputStream, Writer, Writing
from .._errors import MisfitError
from .._expr.scope import Evaluator, Scope, Stream
from .._expr.terms import Constant, EvaluationError, Measure, Term
from .._schema.specs import BYTES, Unit

if TYPE_CHECKING:
    from .._schema.specs import ByteOrder


class Kind:
    """Reads a value and a *memo*, and writes them back.

    The memo holds whatever the value does not, so that an unchanged value gives the same bytes:
    junk after a NUL, padding, the original compressed data. It is plain data, and None when there
    is nothing to add or the value was never read.
    """

    size: int | None = None  # In bytes, if it is the same for every value and place.
    keeps = True  # Whether the memo is ever other than None.

    @property
    def least_size(self) -> int:
        return self.size or 0

    @property
    def greedy(self) -> bool:
        """Whether it takes all that is left of its stream."""
        return any(inner.greedy for inner in self.inner_kinds())

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        raise NotImplementedError

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        raise NotImplementedError

    def write_apart(self, scope: Scope, value: Any, memo: Any, where: str = "", offset: int = 0) -> bytes:
        """The bytes that a value would have at ``offset``. Nothing that depends on it is looked at."""
        writer = Writer(Writing(where, fast=False), OutputStream(0, None), start=offset)
        self.write(writer, scope.within(writer.stream), value, memo)
        return bytes(writer.out)

    def read_many(self, reader: Reader, scope: Scope, count: int | None) -> list[Any] | None:
        """``count`` values, or all that are left, by generated code; None if it must be done plainly."""
        return None

    def write_many(self, writer: Writer, scope: Scope, values: Sequence[Any]) -> bool:
        """The reverse of `read_many`; False if it must be done plainly."""
        return False

    def blank(self) -> Any:
        """The value of a new, empty field."""
        raise NotImplementedError

    def accepts(self, value: object) -> bool:
        """Whether ``value`` is of the right Python type, which tells a union's cases apart."""
        raise NotImplementedError

    def inner_kinds(self) -> tuple[Kind, ...]:
        return ()

    def amounts(self) -> tuple[Amount | None, ...]:
        return ()

    def other_terms(self) -> tuple[Term | None, ...]:
        return ()

    def terms(self) -> Iterator[Term]:
        """The expressions that this kind itself evaluates."""
        yield from (amount.term for amount in self.amounts() if amount and amount.term)
        yield from filter(None, self.other_terms())

    def walk(self) -> Iterator[Kind]:
        """This kind and those inside it, without entering other records."""
        yield self
        for amount in self.amounts():
            if amount and amount.prefix:
                yield amount.prefix
        for inner in self.inner_kinds():
            yield from inner.walk()


class Leaf(Kind):
    """A kind whose bytes do not depend on where it is or on other fields."""

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        """The bytes for ``value``; raises MisfitError."""
        raise NotImplementedError

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        try:
            writer.out += self.encode(value, memo, scope.endian)
        except MisfitError as error:
            raise writer.error(str(error)) from None


@dataclass
class Amount:
    """A count, size or offset: an expression, or a number stored just before the value."""

    term: Term | None = None
    prefix: Kind | None = None
    unit: Unit | None = None  # None until the field that the term names has had its say.

    @property
    def scale(self) -> int:
        return (self.unit or BYTES).size_bytes

    @property
    def constant(self) -> int | None:
        if isinstance(self.term, Constant) and isinstance(self.term.value, int):
            return self.term.value * self.scale
        return None

    @property
    def least_size(self) -> int:
        return self.prefix.least_size if self.prefix else 0

    def read_signed(self, reader: Reader, scope: Scope) -> tuple[int, Any]:
        if self.term is not None:
            return reader.number(self.term, scope) * self.scale, None
        assert self.prefix is not None
        number, memo = self.prefix.read(reader, scope)
        return number * self.scale, memo

    def read(self, reader: Reader, scope: Scope) -> tuple[int, Any]:
        start = reader.pos
        number, memo = self.read_signed(reader, scope)
        if number < 0:
            name = self.term or "the stored length"
            raise reader.error(f"{name} is {number // self.scale}; it cannot be negative", start)
        return number, memo

    def write(self, writer: Writer, scope: Scope, memo: Any, number: int, meaning: str) -> None:
        """State an amount that is already known."""
        if self.prefix is None:
            if number != self.constant:
                self.expect(writer, scope, memo, lambda: number, meaning)
            return
        try:
            self.prefix.write(writer, scope, self._in_units(number), memo)
        except EvaluationError as error:
            raise writer.error(str(error)) from None

    def expect(
        self, writer: Writer, scope: Scope, memo: Any, number: Callable[[], int], meaning: str
    ) -> None:
        """State an amount that will be known when the pass is complete."""
        meaning = meaning.replace("UNITS", (self.unit or BYTES).name)
        if self.term is not None:
            writer.demand(scope, self.term, lambda: self._in_units(number()), meaning)
            return
        assert self.prefix is not None
        cell = writer.writing.cell(0)
        self.prefix.write(writer, scope, cell.value, memo)
        writer.demand(scope, cell, lambda: self._in_units(number()), meaning)

    def _in_units(self, size_bytes: int) -> int:
        number, odd = divmod(size_bytes, self.scale)
        if odd and self.unit:
            raise EvaluationError(f"{size_bytes} bytes is not a whole number of {self.unit.name}")
        return number


@dataclass(frozen=True)
class Anchor:
    """What an offset counts from: a term, or else the start of the file or the current stream."""

    term: Term | None = None
    file: bool = False

    def stream(self, evaluator: Evaluator, scope: Scope) -> Stream:
        """The stream that the offset leads into."""
        if self.file:
            return scope.stream.file
        if not isinstance(self.term, Measure) or not self.term.path.up:
            return scope.stream
        try:
            return self.term.path.start(scope).stream
        except EvaluationError as error:
            raise evaluator.error(str(error)) from None

    def offset(self, scope: Scope, stream: Stream) -> int:
        """Where the origin lies in ``stream``."""
        if self.file:
            return stream.start_of(stream.file) - stream.file.base
        return (self.term.number(scope) if self.term else 0) + stream.start_of(scope.stream)

    def position(self, reader: Reader, scope: Scope) -> int:
        """Where the origin lies in the reader's data."""
        try:
            return reader.stream.base + self.offset(scope, reader.stream)
        except EvaluationError as error:
            raise reader.error(str(error)) from None
