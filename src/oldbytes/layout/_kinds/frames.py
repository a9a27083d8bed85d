"""Kinds that give another some bytes to itself: by a size, by what comes after, or by a terminator."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from oldbytes.core import plural

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING
from .._codegen.writing import WriteCode
from .._engine.reader import InputStream, Reader, Reading
from .._engine.writer import OutputStream, Writer
from .._errors import EvaluationError
from .._expr.scope import Scope, Stream
from .amounts import Amount, Pledge
from .base import Framed, Inside, Trait, Wrapper, framed
from .strings import find

_TAKES = "takes {} UNITS"


class Content(NamedTuple):
    """The memo of a value in a frame, and what it left over: bytes, or a sub-stream's `Remainder`."""

    inner: Any
    rest: Any


@dataclass(eq=False)
class Frame(Wrapper):
    """With ``as_stream``, offsets inside it count from its start. The memo is ``Framed(frame, Content)``."""

    as_stream: bool

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        """Step over the frame. Gives a reader of what is inside it, and the frame's own memo."""
        raise NotImplementedError

    @property
    def greedy(self) -> bool:
        return False

    @cached_property
    def rests_on_record(self) -> bool:
        """Whether a record in it carries the remainder, so that it can be moved or built on its own."""
        inner = (kind for kind in self.inner.passages() if isinstance(kind, Frame))
        return self.as_stream and self.inner.is_record and not any(kind.rests_on_record for kind in inner)

    def adapted(self, writer: Writer, scope: Scope, value: Any) -> Any:
        return self.inner.adapted(writer, scope, value)

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        window, memo = self.window(reader, scope)
        reader.reading.bits = Reading.bits
        if self.as_stream and window.stream is reader.stream:
            window = window.as_stream()
        return Inside(self.inner, window, scope.within(window.stream), memo)

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        return framed(inside.memo, self.content(inside, value, memo))

    def content(self, inside: Inside, value: Any, memo: Any) -> Content | None:
        reader = inside.reader
        reader.reading.bits = Reading.bits
        rest = self.rest_of(reader.reading, reader.stream, reader.pos, reader.end)
        if self.rests_on_record and hasattr(value, "_layout_"):
            value._rest_, rest = rest, None
        return None if memo is None and rest is None else Content(memo, rest)

    def rest_of(self, reading: Reading, stream: InputStream, pos: int, end: int) -> Any:
        if pos > end:
            raise ValueError("generated code has read past the end")
        if self.as_stream:
            return reading.remainder(stream, pos, has_pointers=Trait.POINTS in self.inner.traits)
        return Reader(reading, stream, pos, end).take_unexplained(end - pos)

    def write_content(
        self, writer: Writer, scope: Scope, value: Any, memo: Any, room: int | None = None, title: str = ""
    ) -> Stream:
        """A fixed ``room`` is filled out if that cannot change the value. Gives the value's stream."""
        (memo, rest), start, cuts = memo or (None, None), len(writer.out), len(writer.cuts)
        writer.bits = Writer.bits
        if self.as_stream:
            if self.rests_on_record and hasattr(value, "_layout_"):
                rest = getattr(value, "_rest_", None)
            stream = OutputStream(writer, rest, scope.stream, title)
            self.inner.dump(writer, scope := scope.within(stream), value, memo)
            stream.close(room)
        else:
            self.inner.dump(writer, scope, value, memo)
            self.end_content(writer, start, cuts, rest, room)
        writer.bits = Writer.bits
        return scope.stream

    def end_content(self, writer: Writer, start: int, cuts: int, rest: Any, room: int | None) -> None:
        """For a value that has no need of a stream of its own."""
        if self.as_stream:
            OutputStream(writer, rest, start=start).close(room)
        elif room is None or self.inner.greedy:
            writer.out += rest or b""
        else:
            writer.pad(rest, room - (len(writer.out) - start))
        writer.end_region(cuts, len(writer.out))

    @property
    def _needs_stream(self) -> bool:
        return self.as_stream and bool(self.inner.traits & (Trait.POINTS | Trait.PLACED))

    @property
    def _ends_bits(self) -> bool:
        """Whether bits that follow might go on in a byte that was begun in it, or before an empty one."""
        return Trait.BITS in self.inner.traits or not (self.size or self.inner.least_size)

    def emit_read_content(self, code: ReadCode, end: str) -> Got:
        """From ``pos`` to ``end``, which has been checked."""
        view, got, rest = code.view, code.variables(self.inner.keeps), code.local("rest")
        stream = view.stream
        if self.as_stream:
            stream = f"InputStream({view.data}, {code.if_used('start', 'pos')}, {end}, {stream})"
        if self._needs_stream:
            stream = code.named(stream, "stream")
        forget_bits = ["reading.bits = -1, 0"] * self._ends_bits
        code.add(*forget_bits * (Trait.BITS in self.inner.traits))
        with code.seeing(end=end, **{"stream": stream} if self._needs_stream else {}):
            code.read_into(self.inner, got)
        find_rest = f"{code.refer(self.rest_of, 'rest_of')}(reading, {stream}, pos, {end})"
        always = self.as_stream and Trait.POINTS in self.inner.traits
        code.add(
            f"{rest} = {'' if always else f'None if pos == {end} else '}{find_rest}",
            f"pos = {end}",
            *forget_bits,
        )
        if self.rests_on_record:
            code.add(f"if {self._emit_is_record(got.value)}: {got.value}._rest_ = {rest}; {rest} = None")
        return Got(got.value, code.named(code.memo(Content, got.memo, rest), "memo"))

    def _emit_is_record(self, value: str) -> str:
        return "True" if self.inner.value_class else f"hasattr({value}, '_layout_')"

    def emit_write_content(self, code: WriteCode, value: str, memo: str, room: int | None) -> None:
        value, view = code.named(value), code.view
        memo, rest = code.parts_of(memo, "memo", "rest")
        if self.rests_on_record:
            rest, other = code.local("rest"), rest
            code.line(
                f"{rest} = getattr({value}, '_rest_', None) if {self._emit_is_record(value)} else {other}"
            )
        forget_bits = [f"{view.writer}.bits = -1, 0"] * self._ends_bits
        code.add(*forget_bits * (Trait.BITS in self.inner.traits))
        if self._needs_stream:
            stream = code.named(f"OutputStream({view.writer}, {rest}, {view.stream})", "stream")
            with code.seeing(stream=stream):
                code.write(self.inner, value, memo)
            code.add(f"{stream}.close({room})", *forget_bits)
            return
        start, cuts = code.mark(), code.named(f"len({view.writer}.cuts)", "cuts")
        code.write(self.inner, value, memo)
        end = f"{code.refer(self.end_content, 'end_content')}({view.writer}, {start}, {cuts}, {rest}, {room})"
        code.add(
            end if room is not None else f"if {rest} is not None or {view.writer}.cuts: {end}", *forget_bits
        )


@dataclass(eq=False, kw_only=True)
class Sized(Frame):
    """A value that fills a stated size."""

    amount: Amount

    def __post_init__(self) -> None:
        self.size = self.amount.fixed

    @property
    def least_size(self) -> int:
        return self.size or self.amount.least_size + self.inner.least_size

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.amount,)

    def blank(self) -> Any:
        value = self.inner.blank()
        return bytes(self.size) if self.size and value == b"" else value

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        size, memo = self.amount.read(reader, scope)
        return reader.window(size), memo

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        prefix_memo, memo = memo or (None, None)
        pledge = Pledge(self.amount, writer, scope, prefix_memo)
        start = len(writer.out)
        self.write_content(writer, scope, value, memo, self.size)
        pledge.keep(len(writer.out) - start, _TAKES)

    def emit_read(self, code: ReadCode) -> Got:
        size = self.amount.emit_read(code)
        code.flush()
        end = code.named(f"pos + {size.value}", "end")
        code.fail_if(f"{end} > {code.view.end}")
        got = self.emit_read_content(code, end)
        return Got(got.value, code.named(code.memo(Framed, size.memo, got.memo), "memo"))

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        prefix_memo, memo = code.parts_of(memo, "prefix", "memo")
        keep = self.amount.emit_pledge(code, prefix_memo if self.amount.keeps else NOTHING)
        start = code.mark()
        self.emit_write_content(code, value, memo, self.size)
        keep(code.named(f"len({code.view.out}) - {start}", "size"))


@dataclass(eq=False, kw_only=True)
class AllBut(Frame):
    """A value that fills what is left, but for the last ``leave_bytes``."""

    leave_bytes: int

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        reader.need(self.leave_bytes)
        return reader.window(reader.left - self.leave_bytes), None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        self.write_content(writer, scope, value, memo and memo[1])


@dataclass(eq=False, kw_only=True)
class Delimited(Frame):
    """A value that ends at a ``terminator``, or where the ``pad`` bytes at the right begin.

    Given an ``amount``, or ``to_end``, it takes that much in any case. Otherwise it takes the terminator
    too if it is to ``consume`` it, and without one it needs ``or_end``. With ``include`` the terminator is
    part of the value. That is looked for at multiples of its own length.
    The frame's memo is what follows the value.
    """

    amount: Amount | None = None
    to_end: bool = False
    terminator: bytes | None = None
    pad: bytes | None = None
    include: bool = False
    consume: bool = True
    or_end: bool = False
    constrains = True

    def __post_init__(self) -> None:
        assert self.amount is None or self.amount.prefix is None
        self.size = self.amount.fixed if self.amount else None
        self.fills = self.amount is not None or self.to_end

    @property
    def least_size(self) -> int:
        takes_terminator = not self.fills and not self.or_end and (self.consume or self.include)
        return len(self.terminator or b"") if takes_terminator else self.size or 0

    @property
    def greedy(self) -> bool:
        return self.to_end

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.amount,)

    def _length(self, data: bytes) -> int:
        """That of the value in ``data``."""
        found = find(data, self.terminator, len(self.terminator)) if self.terminator else len(data)
        if found < len(data):
            return found + len(self.terminator or b"") * self.include
        return len(data.rstrip(self.pad)) if self.pad else len(data)

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        if self.fills:
            room = reader.window(self.amount.read(reader, scope)[0] if self.amount else reader.left)
            return room.window(self._length(room.data[room.pos : room.end])), room.take(room.left)
        assert self.terminator
        size = reader.find(self.terminator, len(self.terminator))
        if size < 0 and not self.or_end:
            raise reader.error(
                f"no closing {self.terminator.hex(' ').upper()} in the {plural(reader.left, 'byte')} left"
            )
        if size < 0:
            return reader.window(reader.left), b""
        content = reader.window(size + len(self.terminator) * self.include)
        reader.pos += len(self.terminator) * (self.consume and not self.include)
        return content, None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        (after, memo), start = memo or (None, None), len(writer.out)
        pledge = self.amount and Pledge(self.amount, writer, scope, None)
        room = self._room(writer, scope)
        self.write_content(writer, scope, value, memo)
        data = bytes(writer.out[start:])
        closing = self._closing(writer, data, after, room)
        if self._length(data + closing) != len(data):
            raise writer.error(f"it would not be read back whole, because of {self.terminator or self.pad!r}")
        if self.include and not self.fills and after is None and not data.endswith(self.terminator or b""):
            raise writer.error(f"it has to end with {self.terminator!r}")
        writer.out += closing
        if pledge:
            pledge.keep(len(writer.out) - start, _TAKES)

    def _room(self, writer: Writer, scope: Scope) -> int | None:
        try:
            term = self.amount and self.amount.term
            return (
                term.number(scope.standing(writer, len(writer.out))) * self.amount.scale
                if term and self.amount
                else None
            )
        except EvaluationError:
            return None

    def _closing(self, writer: Writer, data: bytes, after: bytes | None, room: int | None) -> bytes:
        terminator = b"" if self.include else self.terminator or b""
        if not self.fills:
            return b"" if not self.consume or (after is not None and writer.still_last(0)) else terminator
        spare = len(terminator if after is None else after) if room is None else room - len(data)
        if after is not None and len(after) == spare and self._length(data + after) == len(data):
            return after
        writer.need(spare)
        return terminator.ljust(spare, self.pad or b"\0")[: max(spare, 0)]
