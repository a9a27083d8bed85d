"""Counts, sizes and offsets, and what offsets count from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from .._codegen.reading import Got, ReadCode
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Demand, Writer, blaming
from .._errors import DeclarationError, EvaluationError
from .._expr.places import Measure
from .._expr.scope import Scope, Stream
from .._expr.terms import Constant, Path, Term
from .base import Kind, Leaf


@dataclass(frozen=True)
class Unit:
    """What a size or offset counts."""

    name: str
    size_bytes: int

    def __post_init__(self) -> None:
        if type(self.size_bytes) is not int or self.size_bytes < 1:
            raise DeclarationError(f"a unit is a whole number of bytes, not {self.size_bytes!r}")


BYTES = Unit("bytes", 1)
WORDS = Unit("words", 2)


@dataclass
class Amount:
    """An expression, or a number stored just before the value, whose memo is then the amount's."""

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
    def fixed(self) -> int | None:
        """A constant size or count. A negative one is left to fail when it is read."""
        return self.constant if (self.constant or 0) >= 0 else None

    @cached_property
    def own_field(self) -> str | None:
        """The name of the field, if the amount is simply one of its own record's."""
        term = self.term
        return (
            term.names[0]
            if isinstance(term, Path) and term.is_own and len(term.steps) == len(term.names) == 1
            else None
        )

    @property
    def least_size(self) -> int:
        return self.prefix.least_size if self.prefix else 0

    @property
    def keeps(self) -> bool:
        return self.prefix is not None and self.prefix.keeps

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

    def emit_read(self, code: ReadCode, *, signed: bool = False) -> Got:
        if self.constant is not None and (signed or self.constant >= 0):
            return Got(str(self.constant))
        got = code.read(self.prefix) if self.term is None else Got(code.number(self.term))
        code.flush()
        number = code.named(got.value + f" * {self.scale:d}" * (self.scale != 1), "amount")
        if not signed and getattr(self.prefix, "low", -1) < 0:
            code.fail_if(f"{number} < 0")
        return Got(number, got.memo)

    def write(self, writer: Writer, scope: Scope, memo: Any, number: int, meaning: str) -> None:
        """State an amount that is already known. In ``meaning``, ``{}`` is that, and UNITS its unit."""
        if number == self.constant:
            return
        with blaming(tuple(writer.writing.trail)):
            number = self.in_units(number)
        if self.term is not None:
            writer.demand(scope, self.term, number, self.worded(meaning))
        elif self.prefix is not None:
            self.prefix.write(writer, scope, number, memo)

    def restate(self, writer: Writer, scope: Scope, number: int, meaning: str) -> None:
        """`write`, for one that is an `own_field` and has turned out wrong."""
        writing, name = writer.writing, self.own_field
        if name and writing.passes == 1 and scope.record._layout_.fields[name] in writing.watched:
            writing.changes.assign(scope.record, name, number)  # Nothing else rests on it: no need to solve.
        else:
            self.write(writer, scope, None, number, meaning)

    def emit_write(self, code: WriteCode, memo: str, number: str, at: str = "None") -> None:
        if self.scale != 1:
            code.decline_if(f"{number} % {self.scale:d}")
            number = f"{number} // {self.scale:d}"
        if self.term is not None:
            code.demand(self.term, number, at=at)
        else:
            code.write(self.prefix, number, memo)

    def emit_pledge(self, code: WriteCode, memo: str) -> Callable[[str], None]:
        """`Pledge`, for a size. What it gives generates the rest, once the value has been written."""
        prefix, at = self.prefix, code.mark("at")
        if prefix is None:
            return partial(self.emit_write, code, memo, at=at)
        if not (isinstance(prefix, Leaf) and prefix.size and self.scale == 1):
            pledge, make = code.local("pledge"), code.refer(partial(Pledge, self), "Pledge")
            code.add(f"{pledge} = {make}({code.view.writer}, {code.scope()}, {memo})")
            return lambda number: code.add(f"{pledge}.keep({number}, '')")
        code.slot(f"{prefix.size}s", "b''")
        encode, out, endian = code.refer(prefix.encode, "encode"), code.view.out, code.view.endian
        return lambda number: code.add(
            f"{out}[{at}:{at} + {prefix.size}] = {encode}({number}, {memo}, {endian!r})"
        )

    def worded(self, meaning: str) -> str:
        return meaning.replace("UNITS", (self.unit or BYTES).name)

    def in_units(self, size_bytes: int) -> int:
        if self.unit is None:
            return size_bytes
        number, odd = divmod(size_bytes, self.unit.size_bytes)
        if odd:
            raise EvaluationError(f"{size_bytes} bytes is not a whole number of {self.unit.name}")
        return number


class Pledge:
    """An amount that lies before the value which it describes, and is put right by `keep`."""

    __slots__ = ("after", "amount", "at", "memo", "scope", "stated", "trail", "turn", "writer")

    def __init__(self, amount: Amount, writer: Writer, scope: Scope, memo: Any, guess: int = 0) -> None:
        self.amount, self.writer, self.scope, self.memo = amount, writer, scope, memo
        self.trail = tuple(writer.writing.trail)
        self.at = len(writer.out)
        self.stated: int | None = None
        if amount.prefix is not None:
            self.stated, self.turn = writer.writing.guess(guess)
            amount.prefix.write(writer, scope, self.stated, memo)
            self.after = len(writer.out)

    def keep(self, size_bytes: int, meaning: str) -> None:
        """``meaning`` is as for `Amount.write`."""
        amount, scale = self.amount, self.amount.unit.size_bytes if self.amount.unit else 1
        if size_bytes == self.stated and scale == 1:
            return
        writer, writing = self.writer, self.writer.writing
        if size_bytes % scale:
            writing.waiting.append((self.trail, partial(amount.in_units, size_bytes)))  # type: ignore[arg-type]
            return
        number = size_bytes // scale
        if amount.term is not None:
            demand = Demand(
                self.trail, self.scope, (writer, self.at), amount.term, number, amount.worded(meaning), False
            )
            writing.when_known(self.trail, partial(writing.meet, demand))
        elif number != self.stated:
            writing.revise(self.turn, number)
            if isinstance(amount.prefix, Leaf):
                with blaming(self.trail):
                    writer.patch(
                        self.at, self.after, amount.prefix.encode(number, self.memo, self.scope.endian)
                    )
            else:
                writing.again = True


@dataclass(frozen=True)
class Anchor:
    """What an offset counts from: ``term``, or else the start of a stream.

    That is the current one, the ``file``, the one that ``into`` gives, or the file called ``beside``.
    """

    term: Term | None = None
    file: bool = False
    into: Term | None = None
    beside: Term | None = None

    def terms(self) -> tuple[Term | None, ...]:
        return self.term, self.into, self.beside

    def stream(self, scope: Scope) -> Any:
        """The stream that the offset leads into."""
        if self.beside is not None:
            return scope.root.stream.file.beside(str(self.beside.evaluate(scope)))
        if self.into is not None:
            if not isinstance(stream := self.into.evaluate(scope), Stream):
                raise EvaluationError(f"{self.into} is not a stream")
            return stream
        if self.file:
            return scope.stream.file
        if isinstance(self.term, Measure) and self.term.path.up:
            self.term.path.start(scope)
            return [*scope.lineage()][self.term.path.up - 1].own.stream
        return scope.stream

    def offset(self, scope: Scope, stream: Stream) -> int:
        """Where the origin lies in ``stream``."""
        if self.file:
            return stream.start_of(stream.file) - stream.file.origin()
        origin = self.term.number(scope) if self.term else 0
        return origin if self.into or self.beside else origin + stream.start_of(scope.stream)

    def position(self, reader: Reader, scope: Scope) -> int:
        """Where the origin lies in the reader's data."""
        try:
            return reader.stream.base + self.offset(scope.standing(None, reader.pos), reader.stream)
        except EvaluationError as error:
            raise reader.error(str(error)) from None

    def distance(self, writer: Writer, scope: Scope) -> int:
        """How far the writer is past the origin."""
        with blaming(tuple(writer.writing.trail)):
            return writer.offset(scope) - self.offset(scope.standing(writer, len(writer.out)), scope.stream)


STREAM_START = Anchor()
RECORD_START = Anchor(Measure("start", Path("this")))
