"""A kind is one way of storing a value. Its plain `read` and `write` define what is right."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from oldbytes.core import Type

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING, entry_view
from .._codegen.writing import WriteCode
from .._engine.reader import InputStream, Reader
from .._engine.writer import OutputStream, Writer, Writing
from .._errors import MisfitError
from .._expr.scope import ByteOrder, Scope
from .._expr.terms import Term

OPAQUE = Type("text", "(no form)")
"""The type of a value that cannot be typed in."""
VALUE_BYTES = 64
"""Roughly the memory that one value takes."""


class Trait(enum.Flag):
    """What a kind does besides taking the next bytes. Whatever holds it has the trait too."""

    NONE = 0
    POINTS = enum.auto()  # It lays claim to bytes elsewhere in a stream.
    PLACED = enum.auto()  # It needs to know which stream it is in, and where.
    OUTER = enum.auto()  # It needs the records around its own.
    DECODES = enum.auto()
    BITS = enum.auto()  # It may end inside a byte.
    PREVIOUS = enum.auto()  # It needs the item before.


class Kind:
    """Reads a value and a *memo*, and writes them back.

    The memo holds whatever the value does not, so that an unchanged value gives the same bytes: junk after
    a NUL, padding, the original compressed data. It is None, a number, bytes or a named tuple of memos.
    An unpacked folder gives those back as plain tuples, so take them apart by position.

    A new kind is a dataclass with `read`, `write`, `blank` and `accepts`. Generated code calls those
    until it has `emit_read` and `emit_write`.
    """

    size: int | None = None  # In bytes, if it is the same for every value and place.
    keeps = True  # Whether the memo is ever other than None.
    stored: ClassVar[bool] = True
    is_raw = False  # Whether the value is the bytes themselves.
    is_record = False  # Whether the value is a record that starts here.
    own_traits = Trait.NONE
    value_class: type | None = None  # Of the values that it reads, if they all have one.

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        raise NotImplementedError

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        raise NotImplementedError

    def blank(self) -> Any:
        """The value of a new, empty field."""
        raise NotImplementedError

    def accepts(self, value: object) -> bool:
        """Whether ``value`` is of the right Python type, which tells a union's cases apart."""
        raise NotImplementedError

    def skip(self, reader: Reader, scope: Scope) -> bool:
        """Step over the value, if that can be done without reading what is inside it."""
        if self.size is None or self.size > reader.left:
            return False
        reader.pos += self.size
        return True

    def emit_read(self, code: ReadCode) -> Got:
        return code.plainly(self.read)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        code.plainly(self.write, value, memo)

    def inner_kinds(self) -> tuple[Kind, ...]:
        return ()

    def amounts(self) -> tuple[Any, ...]:
        """Its counts, sizes and offsets: each an `Amount` or None."""
        return ()

    def other_terms(self) -> tuple[Term | None, ...]:
        return ()

    @property
    def least_size(self) -> int:
        return self.size or 0

    @property
    def is_solid(self) -> bool:
        """Whether every value takes at least one bit, so that the data bounds how many there can be."""
        return self.least_size > 0

    @property
    def greedy(self) -> bool:
        """Whether it takes all that is left of its stream."""
        return any(inner.greedy for inner in self.inner_kinds())

    @property
    def bare(self) -> Kind:
        """The kind that gives the value, inside whatever frames or places it."""
        return self

    @property
    def shown_type(self) -> Type:
        """What the tools call it."""
        return OPAQUE

    @property
    def blank_bytes(self) -> int:
        """Roughly the memory that `blank` takes. A few lines of declaration can ask for any amount."""
        return max([self.size or 0, *(inner.blank_bytes for inner in self.inner_kinds())])

    def adapted(self, writer: Writer, scope: Scope, value: Any) -> Any:
        """``value``, or what takes its place now that a flag or a tag was changed in an editor."""
        return value

    def terms(self) -> Iterator[Term]:
        """The expressions that this kind itself evaluates."""
        yield from (amount.term for amount in self.amounts() if amount and amount.term)
        yield from filter(None, self.other_terms())

    def walk(self) -> Iterator[Kind]:
        """This kind and those inside it, without entering other records."""
        yield self
        yield from (amount.prefix for amount in self.amounts() if amount and amount.prefix)
        for inner in self.inner_kinds():
            yield from inner.walk()

    def passages(self) -> Iterator[Kind]:
        """Those that may lie between here and the value."""
        return iter(())

    def innermost(self) -> list[Kind]:
        """The kinds of the single values and records in it, through its lists and unions."""
        return [found for inner in self.bare.inner_kinds() for found in inner.innermost()] or [self.bare]

    def shallow_traits(self) -> Trait:
        """Its own, and those of its expressions."""
        return self.own_traits | traits_of(*self.terms())

    @cached_property
    def traits(self) -> Trait:
        """Ask only once every record inside it has been defined."""
        found = self.shallow_traits()
        for inner in [*self.inner_kinds(), *(amount.prefix for amount in self.amounts() if amount)]:
            found |= inner.traits if inner else Trait.NONE
        return found

    @cached_property
    def is_compound(self) -> bool:
        """Whether it has enough inside it to be worth a generated function of its own."""
        return any(inner.is_compound for inner in self.inner_kinds())

    def load(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        """`read`, by generated code where that is allowed and the data is, or can be put, in memory."""
        if not (reader.reading.fast and self.is_compound):
            return self.read(reader, scope)
        if type(reader.data) is bytes:
            return self.run_reader(reader, scope)
        probe = reader.branch()
        if self.traits & (Trait.POINTS | Trait.PLACED) or not self.skip(probe, scope):
            return self.read(reader, scope)
        data = reader.take(probe.pos - reader.pos)
        stream = InputStream(data, 0, len(data), reader.stream)
        return self.run_reader(Reader(reader.reading, stream, 0, len(data)), scope.within(stream))

    def run_reader(self, reader: Reader, scope: Scope, starts: list[int] | None = None) -> tuple[Any, Any]:
        """With ``starts``, a list notes there where each of its items starts."""
        key = scope.order, scope.endian, starts is not None
        if key not in self._readers:
            code = ReadCode(entry_view(scope.order, scope.endian))
            code.starts_of = None if starts is None else self
            got = self.emit_read(code)
            code.check_bound()
            code.add(f"return {got.value}, {got.memo}, pos")
            self._readers[key] = code.define(
                type(self).__name__, "reading, data, pos, end, scope, depth, starts"
            )
        function = self._readers[key]
        value, memo, reader.pos = function(
            reader.reading, reader.data, reader.pos, reader.end, scope, scope.depth, starts
        )
        return value, memo

    @cached_property
    def _readers(self) -> dict[object, Callable[..., Any]]:
        return {}

    def dump(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        """`write`, by generated code where that is allowed."""
        if not (writer.writing.fast and self.is_compound):
            return self.write(writer, scope, value, memo)
        plan, key = writer.writing.plan, (self, scope.order, scope.endian)
        if key not in plan.writers:
            code = WriteCode(entry_view(scope.order, scope.endian), plan)
            self.emit_write(code, "value", "memo" if self.keeps else NOTHING)
            plan.writers[key] = code.define(type(self).__name__, "writer, scope, depth, value, memo")
        plan.writers[key](writer, scope, scope.depth, value, memo)
        return None

    def write_apart(
        self, scope: Scope, value: Any, memo: Any, where: str = "", offset: int = 0, *, verify: bool = False
    ) -> bytes:
        """The bytes that a value would have at ``offset``. Nothing that depends on it is changed."""
        writer = Writer(Writing(where))
        stream = OutputStream(writer, start=-offset)
        try:
            self.write(writer, scope.within(stream), value, memo)
            for check in writer.writing.doubts if verify else ():
                check()
            return bytes(writer.out)
        finally:
            writer.writing.changes.roll_back()


def traits_of(*terms: Term) -> Trait:
    paths = [path for term in terms for path in term.paths()]
    found = Trait.PLACED if any(term.is_placed for term in terms) else Trait.NONE
    if any(path.up or path.base == "root" for path in paths):
        found |= Trait.OUTER
    return found | Trait.PREVIOUS if any(path.base == "previous" for path in paths) else found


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

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        data = f"{code.refer(self.encode, 'encode')}({value}, {memo}, {code.view.endian!r})"
        if self.size is None:
            code.add(f"{code.view.out} += {data}")
        else:
            code.slot(f"{self.size}s", data)


class Inside(NamedTuple):
    """What a `Passage` leads to. If ``reader`` is a new one, the old one is already past the value."""

    kind: Kind
    reader: Reader
    scope: Scope
    memo: Any = None
    start: int = 0


class Passage(Kind):
    """A kind that leads to another. The tools `enter` it without reading the value."""

    leads_elsewhere: ClassVar[bool] = False  # Whether the value lies outside the sequence.
    is_costly: ClassVar[bool] = False  # Whether entering it decodes.
    constrains: ClassVar[bool] = False  # Whether a value that suits the kind inside may not suit this one.

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        raise NotImplementedError

    def passages(self) -> Iterator[Kind]:
        yield self
        for inner in self.inner_kinds():
            yield from inner.passages()

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        """The memo, once the value has been read."""
        return memo

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        inside = self.enter(reader, scope)
        value, memo = inside.kind.load(inside.reader, inside.scope)
        return value, self.leave(inside, value, memo)

    def skip(self, reader: Reader, scope: Scope) -> bool:
        if super().skip(reader, scope):
            return True
        inside = self.enter(reader, scope)
        return inside.reader is not reader or inside.kind.skip(reader, inside.scope)


@dataclass(eq=False)
class Wrapper(Passage):
    """A passage whose value is always that of the same kind."""

    inner: Kind

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (self.inner,)

    @property
    def bare(self) -> Kind:
        return self.inner.bare

    @property
    def shown_type(self) -> Type:
        return self.inner.shown_type

    def blank(self) -> Any:
        return self.inner.blank()

    def accepts(self, value: object) -> bool:
        return self.inner.accepts(value)


@dataclass(eq=False)
class Transparent(Wrapper):
    """A wrapper that takes just the bytes of what is inside it."""

    def __post_init__(self) -> None:
        self.size, self.keeps, self.is_record = self.inner.size, self.inner.keeps, self.inner.is_record

    @property
    def least_size(self) -> int:
        return self.inner.least_size

    @property
    def is_solid(self) -> bool:
        return self.inner.is_solid

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        return Inside(self.inner, reader, scope)


class Framed(NamedTuple):
    """The memo of a value, and of the prefix, gap or marker that goes with it."""

    frame: Any
    inner: Any


def framed(frame: Any, inner: Any) -> Framed | None:
    return None if frame is None and inner is None else Framed(frame, inner)


@dataclass(eq=False)
class Nothing(Kind):
    """No bytes and no value: what an absent field, a null pointer or an empty case leads to."""

    size = 0
    keeps = False
    value_class = type(None)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return None, None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        """There is nothing to write."""

    def emit_read(self, code: ReadCode) -> Got:
        return Got(NOTHING)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        """There is nothing to write."""

    def blank(self) -> None:
        return None

    def accepts(self, value: object) -> bool:
        return value is None


ABSENT = Nothing()
