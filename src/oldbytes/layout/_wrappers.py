"""Kinds that frame, place, decode or choose another."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Any

from oldbytes.core import Error, LimitError, limits

from ._custom import BAD_INPUT, Codec
from ._errors import ParseError, brief, path_text, plural
from ._kind import Amount, Anchor, Kind
from ._reader import InputStream, Reader
from ._remainder import digest
from ._scope import Scope
from ._settle import is_derived
from ._terms import EvaluationError, Operation, Term
from ._writer import OutputStream, Writer, Writing


@dataclass(eq=False)
class Wrapper(Kind):
    """A kind whose value is that of the one inside."""

    inner: Kind

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (self.inner,)

    def blank(self) -> Any:
        return self.inner.blank()

    def accepts(self, value: object) -> bool:
        return self.inner.accepts(value)


@dataclass(eq=False)
class Gap(Kind):
    """Bytes that mean nothing: so many, up to the offset ``to``, or up to a ``multiple``.

    The memo is the bytes. A ``closing`` gap may be cut short by the end of the stream, and its
    memo is then the bytes in a tuple.
    """

    size: int | None = None
    to: Amount | None = None
    multiple: int = 1
    anchor: Anchor = Anchor()  # noqa: RUF009 - frozen
    closing: bool = False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.to,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    def measure(self, reader: Reader, scope: Scope) -> int:
        if self.size is not None:
            return self.size
        offset = reader.pos - self.anchor.position(reader, scope)
        if self.to is None:
            return -offset % self.multiple
        target = self.to.read(reader, scope)[0]
        if target < offset:
            raise reader.error(
                f"should start at offset 0x{target:X}, but what is before it ends at 0x{offset:X}"
            )
        return target - offset

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        size = self.measure(reader, scope)
        if self.closing and size > reader.left:
            return None, (reader.take(reader.left),)
        return None, reader.take(size) or None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if self.size is not None:
            return writer.pad(memo, self.size)
        try:
            offset = writer.offset - self.anchor.offset(scope, writer.stream)
        except EvaluationError as error:
            raise writer.error(str(error)) from None
        if self.to is not None:
            return self._write_to(writer, scope, self.to, offset, memo)
        size = -offset % self.multiple
        if isinstance(memo, tuple):
            (memo,) = memo
            if writer.still_last(scope, min(size, len(memo))):
                size = min(size, len(memo))
        return writer.pad(memo, size)

    def _write_to(self, writer: Writer, scope: Scope, to: Amount, offset: int, memo: bytes | None) -> None:
        """Reach the offset if that can be done; otherwise keep the gap and move the offset."""
        assert to.term is not None
        try:
            size = -1 if is_derived(to.term, scope) else to.term.number(scope) * to.scale - offset
        except EvaluationError:
            size = -1
        if size < 0:
            size = len(memo or b"") if to.constant is None else 0
            size += -(offset + size) % to.scale
            to.write(writer, scope, None, offset + size, "has to start at offset {}")
        writer.pad(memo, size)


@dataclass(eq=False)
class Padded(Wrapper):
    """A value after a gap, where the two come and go together: in a list, or under a condition."""

    gap: Gap

    def __post_init__(self) -> None:
        if self.gap.size is not None and self.inner.size is not None:
            self.size = self.gap.size + self.inner.size

    @property
    def least_size(self) -> int:
        return self.gap.least_size + self.inner.least_size

    def inner_kinds(self) -> tuple[Kind, ...]:
        return self.gap, self.inner

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        gap = self.gap.read(reader, scope)[1]
        value, memo = self.inner.read(reader, scope)
        return value, pack_memos(gap, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        gap, memo = memo or (None, None)
        self.gap.write(writer, scope, None, gap)
        self.inner.write(writer, scope, value, memo)


def pack_memos(*memos: object) -> tuple[object, ...] | None:
    return None if all(memo is None for memo in memos) else memos


def read_all(kind: Kind, reader: Reader, scope: Scope, *, as_stream: bool) -> tuple[Any, Any]:
    """Read a value that has all of ``reader`` to itself, and keep what it leaves over.

    A record carries the remainder of its own stream, so it can be moved or built on its own.
    """
    if not as_stream:
        value, memo = kind.read(reader, scope)
        return value, pack_memos(memo, reader.take(reader.left) or None)
    value, memo = kind.read(reader, scope.within(reader.stream))
    remainder = reader.stream.remainder(reader.reading, reader.offset)
    if hasattr(value, "_layout_"):
        value._rest_, remainder = (0, remainder), None
    return value, pack_memos(memo, remainder)


def write_stream(
    kind: Kind,
    writer: Writer,
    scope: Scope,
    value: Any,
    memo: Any,
    room: int | None = None,
    decoded: str = "",
) -> bytearray:
    """The bytes of a value that `read_all` would read as a stream."""
    memo, remainder = memo or (None, None)
    if hasattr(value, "_layout_"):
        remainder = getattr(value, "_rest_", (0, None))[1]
    inner = writer.sub_stream(remainder, decoded)
    kind.write(inner, scope.within(inner.stream), value, memo)
    return inner.stream.close(room)


def write_all(
    kind: Kind,
    writer: Writer,
    scope: Scope,
    value: Any,
    memo: Any,
    *,
    as_stream: bool,
    room: int | None = None,
) -> None:
    """The reverse of `read_all`. A fixed ``room`` is filled out if that cannot change the value."""
    if as_stream:
        writer.out += write_stream(kind, writer, scope, value, memo, room)
        return
    start = writer.offset
    memo, tail = memo or (None, None)
    outer, writer.region = writer.region, []
    kind.write(writer, scope, value, memo)
    if room is None or kind.greedy:
        writer.out += tail or b""
    else:
        writer.pad(tail, room - (writer.offset - start))
    writer.region.append(writer.offset)
    writer.region = outer


@dataclass(eq=False)
class Sized(Wrapper):
    """A value that fills a stated size."""

    amount: Amount
    as_stream: bool

    def __post_init__(self) -> None:
        self.size = self.amount.constant

    @property
    def least_size(self) -> int:
        return self.size or self.amount.least_size + self.inner.least_size

    @property
    def greedy(self) -> bool:
        return False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.amount,)

    def blank(self) -> Any:
        value = self.inner.blank()
        return bytes(self.size) if self.size and value == b"" else value

    def enter(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        size, memo = self.amount.read(reader, scope)
        window = reader.window(size)
        return window.as_stream() if self.as_stream else window, memo

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        window, prefix_memo = self.enter(reader, scope)
        value, memo = read_all(self.inner, window, scope, as_stream=self.as_stream)
        return value, pack_memos(prefix_memo, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        prefix_memo, memo = memo or (None, None)
        size = 0
        self.amount.expect(writer, scope, prefix_memo, lambda: size, "takes {} UNITS")
        start = writer.offset
        write_all(self.inner, writer, scope, value, memo, as_stream=self.as_stream, room=self.size)
        size = writer.offset - start


@dataclass(eq=False)
class Transformed(Wrapper):
    """A value inside decoded bytes. The memo has the stored bytes if they cannot be made again."""

    codec: Codec
    decoded_size: Amount | None = None

    def __post_init__(self) -> None:
        if self.codec.keeps_size and self.decoded_size is None:
            self.size = self.inner.size

    @property
    def greedy(self) -> bool:
        return self.size is None

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.decoded_size,)

    def enter(self, reader: Reader, scope: Scope) -> tuple[Reader, bytes, Any]:
        """Step over the stored bytes. Gives a reader of the decoded ones, the stored ones and a memo."""
        size, prefix_memo = self.decoded_size.read(reader, scope) if self.decoded_size else (None, None)
        if size is not None:
            reader.require("member_bytes", size, "its decoded size in bytes")
        start = reader.pos
        stored = reader.take(reader.left if self.size is None else self.size)
        reader.pos, end = start, reader.pos
        plain = self._decode(reader, stored, size)
        reader.spend(size_bytes=max(0, len(plain) - len(stored)))
        reader.pos = end
        reader.reading.budget.items += len(plain) // 2
        name = path_text(reader.reading.trail) or "data"
        stream = InputStream(plain, 0, len(plain), reader.stream, name)
        return Reader(reader.reading, stream, 0, len(plain)), stored, prefix_memo

    def _decode(self, reader: Reader, stored: bytes, size: int | None) -> bytes:
        try:
            plain = bytes(self.codec.decode(stored, limits.member_bytes if size is None else size))
        except LimitError as error:
            if size is None:
                reader.require(
                    "member_bytes", limits.member_bytes + 1, "its decoded size in bytes, at least,"
                )
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives more") from error
        except BAD_INPUT as error:
            raise reader.error(f"cannot be decoded with {type(self.codec).__name__}: {error}") from error
        if size not in (None, len(plain)):
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives {len(plain)}")
        if not self.codec.keeps_size:
            reader.require("member_bytes", len(plain), "its decoded size in bytes")
        return plain

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        plain, stored, prefix_memo = self.enter(reader, scope)
        original = Encoding(digest(plain.data[:]), stored, self.codec, plain.data[:])
        value, memo = read_all(self.inner, plain, scope, as_stream=True)
        return value, (prefix_memo, original, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        prefix_memo, original, memo = memo or (None, None, None)
        writing = writer.writing
        plain = bytes(
            write_stream(self.inner, writer, scope, value, memo, decoded=path_text(writing.trail) or "data")
        )
        if self.decoded_size:
            self.decoded_size.write(writer, scope, prefix_memo, len(plain), "decodes to {} UNITS")
        key = (id(self.codec), digest(plain))
        if original and original.digest == key[1] and not writing.reencode:
            writing.encoded[key] = original.stored
        elif key not in writing.encoded:
            try:
                writing.encoded[key] = bytes(self.codec.encode(plain))
            except BAD_INPUT as error:
                raise writer.error(f"cannot be encoded with {type(self.codec).__name__}: {error}") from error
        writer.out += writing.encoded[key]


@dataclass(frozen=True)
class Encoding:
    """How some decoded bytes were stored."""

    digest: bytes
    stored: bytes
    codec: Codec | None = None
    plain: bytes = b""

    def reproducible(self) -> bool:
        """Whether encoding gives the stored bytes anyway, so that they need not be kept."""
        try:
            return self.codec is not None and self.codec.encode(self.plain) == self.stored
        except BAD_INPUT:
            return False


@dataclass(eq=False)
class Conditional(Wrapper):
    """A value or None."""

    condition: Term

    def __post_init__(self) -> None:
        self.keeps = self.inner.keeps

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.condition,)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return self.inner.read(reader, scope) if reader.evaluate(self.condition, scope) else (None, None)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if value is None and self.inner.accepts(None) and writer.evaluate(self.condition, scope):
            return self.inner.write(writer, scope, value, memo)  # A null pointer.
        present = value is not None
        meaning = "has a value" if present else "is None"
        writer.demand(scope, Operation("bool", (self.condition,)), lambda: present, meaning, polite=True)
        return self.inner.write(writer, scope, value, memo) if present else None

    def blank(self) -> Any:
        return None

    def accepts(self, value: object) -> bool:
        return value is None or self.inner.accepts(value)


@dataclass(eq=False)
class Choice(Kind):
    """A tagged union. The memo is the position of the case that was read, and that case's memo."""

    tag: Term
    cases: dict[Any, Kind]
    default: Kind | None

    def __post_init__(self) -> None:
        sizes = {case.size for case in self.inner_kinds()}
        self.size = sizes.pop() if len(sizes) == 1 else None
        self.positions = {id(case): position for position, case in enumerate(self.inner_kinds())}

    @property
    def least_size(self) -> int:
        return min(case.least_size for case in self.inner_kinds())

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (*self.cases.values(), *([self.default] if self.default else []))

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.tag,)

    def case_for(self, tag: object) -> Kind | None:
        try:
            return self.cases.get(getattr(tag, "value", tag), self.default)
        except TypeError:
            return self.default

    def choose(self, reader: Reader, scope: Scope) -> Kind:
        tag = reader.evaluate(self.tag, scope)
        case = self.case_for(tag)
        if case is None:
            raise self.unknown(reader, tag)
        return case

    def unknown(self, reader: Reader, tag: object) -> ParseError:
        known = ", ".join(map(brief, list(self.cases)[:12]))
        return reader.error(f"{self.tag} is {brief(tag)}, and the known cases are {known}")

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        case = self.choose(reader, scope)
        value, memo = case.read(reader, scope)
        return value, None if memo is None else (self.positions[id(case)], memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        tag = writer.evaluate(self.tag, scope)
        case = self.case_for(tag)
        if case is None or not case.accepts(value):
            fitting = [key for key, other in self.cases.items() if other.accepts(value)]
            if not fitting:
                raise writer.error(f"{brief(value)} does not suit the case for {self.tag} = {brief(tag)}")
            tag, case = fitting[0], self.cases[fitting[0]]
        meaning = f"holds a {type(value).__name__}, which is the case {{}}"
        writer.demand(scope, self.tag, lambda: tag, meaning, polite=True)
        same_case = memo is not None and memo[0] == self.positions[id(case)]
        case.write(writer, scope, value, memo[1] if same_case else None)

    def blank(self) -> Any:
        return (self.case_for(0) or self.inner_kinds()[0]).blank()

    def accepts(self, value: object) -> bool:
        return any(case.accepts(value) for case in self.inner_kinds())


@dataclass(eq=False)
class Nothing(Kind):
    """The case of a union that has no bytes."""

    size = 0
    keeps = False

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return None, None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        """There is nothing to write."""

    def blank(self) -> None:
        return None

    def accepts(self, value: object) -> bool:
        return value is None


def adapted(kind: Kind, writer: Writer, scope: Scope, value: Any) -> Any:
    """``value``, or what takes its place now that a flag or a tag was changed in an editor."""
    if isinstance(kind, Conditional):
        if not writer.evaluate(kind.condition, scope):
            return None
        return kind.inner.blank() if value is None else adapted(kind.inner, writer, scope, value)
    if isinstance(kind, Sized):
        return adapted(kind.inner, writer, scope, value)
    case = kind.case_for(writer.evaluate(kind.tag, scope)) if isinstance(kind, Choice) else None
    if case is None or case.accepts(value):
        return value
    old = next((other for other in kind.inner_kinds() if other.accepts(value)), None)
    if old is not None and old.size is not None and old.size == case.size:  # Read the same bytes anew.
        scratch = Writer(Writing("", fast=False), OutputStream(0, None))
        with contextlib.suppress(Error):
            old.write(scratch, scope, value, None)
            reader = Reader.over(bytes(scratch.out))
            return case.read(reader, scope.within(reader.stream))[0]
    return case.blank()
