"""Values that lie outside the sequence: behind a pointer, or in bytes that the next fields read again."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING, Code
from .._codegen.writing import WriteCode
from .._engine.reader import InputStream, Reader, Reading
from .._engine.remainder import Target
from .._engine.writer import BorrowedStream, OutputStream, Piece, Writer
from .._errors import BuildError, EvaluationError
from .._expr.places import StreamSize
from .._expr.scope import WHOLE_RECORD, Scope, Span
from .._expr.terms import Constant, Path, Term
from .amounts import STREAM_START, Amount, Anchor, Pledge
from .base import ABSENT, Inside, Trait, Wrapper
from .frames import Sized
from .strings import Blob

_IS_AT = "is at offset {}"
_NEW = Target()


@dataclass(eq=False)
class Elsewhere(Wrapper):
    """What pointers and second readings have in common. The memo is a `Target`."""

    leads_elsewhere = True

    @property
    def greedy(self) -> bool:
        return False

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        bits, reader.reading.bits = reader.reading.bits, Reading.bits
        result = super().read(reader, scope)
        reader.reading.bits = bits
        return result

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        reader, begun = inside.reader, inside.memo
        if begun is None or begun.original is None:
            return begun
        reader.spend(size_bytes=reader.pos - inside.start)
        reader.reading.claims.append((reader.stream, begun.start, reader.offset))
        reader.reading.pointed = reader.span_from(inside.start)
        return begun._replace(end=reader.offset, inner=memo)

    def write_piece(self, piece: Piece, value: Any, memo: Any) -> None:
        self.inner.dump(piece, piece.scope.within(piece.home), value, memo and memo.inner)
        piece.set_aside(len(piece.out))
        piece.writing.pointed = Span(piece.home, piece, 0, len(piece.out))


@dataclass(eq=False)
class Pointed(Elsewhere):
    """A value at ``offset``. One in a stream that does not enclose the pointer can change only in place."""

    offset: Amount
    anchor: Anchor = STREAM_START
    null: int | None = None
    align: int = 1
    in_order: bool = False

    def __post_init__(self) -> None:
        self.size = self.offset.prefix.size if self.offset.prefix else 0
        # Archives leave any offset in an empty member, so that may lie past the end.
        size = self.inner.amount.term if type(self.inner) is Blob and self.inner.amount else None
        self._stray_size = None if size is None or size.is_placed else size
        self.own_traits = Trait.POINTS | Trait.PLACED | (Trait.OUTER if self.anchor.beside else Trait.NONE)

    @property
    def least_size(self) -> int:
        return self.offset.least_size

    @cached_property
    def alignment(self) -> int:
        return max(self.align, self.offset.scale)

    @cached_property
    def is_from_end(self) -> bool:
        return any(isinstance(node, StreamSize) for term in self.terms() for node in term.walk())

    @cached_property
    def _offset_field(self) -> str:
        """The field that simply holds the value's position, if there is one."""
        is_plain = self.anchor is STREAM_START and self.null is None and self.offset.scale == 1
        return (is_plain and self.offset.own_field) or ""

    def pinned_at(self, piece: Piece) -> int:
        """The position that a constant offset gives; else 0."""
        if type(self.offset.term) is not Constant or self.is_from_end:
            return 0
        return piece.origin() + (self.offset.constant or 0)

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.offset,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return self.anchor.terms()

    def blank(self) -> Any:
        return self.inner.blank() if self.null is None else None

    @property
    def blank_bytes(self) -> int:
        return self.inner.blank_bytes if self.null is None else 0

    def accepts(self, value: object) -> bool:
        return (value is None and self.null is not None) or self.inner.accepts(value)

    def _is_null(self, offset: int) -> bool:
        return self.null is not None and offset == self.null * self.offset.scale

    def skip(self, reader: Reader, scope: Scope) -> bool:
        return self.offset.prefix is None or self.offset.read_signed(reader, scope) is not None

    def locate(self, scope: Scope, offset: int) -> tuple[InputStream, int]:
        """The stream that ``offset`` leads into, and the position in its data."""
        stream = self.anchor.stream(scope)
        position = stream.base + self.anchor.offset(scope, stream) + offset
        if not (0 if self.anchor.file else stream.base) <= position <= stream.end:
            raise EvaluationError(
                f"the offset {offset:#x} leads to {position:#x}, "
                f"outside the data, which ends at {stream.end:#x}"
            )
        return stream.borrowed(scope.stream) if self._borrows(scope, stream) else stream, position

    def _borrows(self, scope: Scope, stream: Any) -> bool:
        return self.anchor.into is not None and not scope.stream.is_within(stream)

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        at = reader.pos
        offset, prefix_memo = self.offset.read_signed(reader, scope)
        if reader.reading.probing or self._is_null(offset):
            return Inside(ABSENT, reader, scope, None if prefix_memo is None else Target(prefix=prefix_memo))
        try:
            stream = self.anchor.stream(scope.standing(None, at))
            if self._stray_size and offset > stream.size and not self._stray_size.number(scope):
                target = Reader(reader.reading, stream, stream.end, stream.end)
                return Inside(self.inner, target, scope, Target(offset=offset, prefix=prefix_memo))
            stream, position = self.locate(scope, offset)
            refuse_cycle(scope)
        except EvaluationError as error:
            raise reader.error(str(error)) from None
        reader.spend(pointers=1)
        begun = Target(stream, position - stream.base, 0, offset, prefix_memo)
        return Inside(
            self.inner,
            Reader(reader.reading, stream, position, stream.end),
            scope.within(stream),
            begun,
            position,
        )

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        target = super().leave(inside, value, memo)
        is_none = value is None and self.null is not None and inside.kind is not ABSENT
        return target._replace(is_none=True) if is_none else target

    def emit_read(self, code: ReadCode) -> Got:
        if self.anchor != STREAM_START and any(
            term.is_placed for term in self.terms() if term is not self.anchor.term
        ):
            return super().emit_read(code)
        at = code.if_used("at", code.position()[1])
        (offset, prefix_memo), got = self.offset.emit_read(code, signed=True), code.variables(True)
        code.flush()
        memo = code.refer(Target, "Target")
        code.add("if False: pass")
        if self.null is not None:
            null = NOTHING if prefix_memo == NOTHING else f"{memo}(prefix={prefix_memo})"
            code.add(
                f"elif {offset} == {self.null * self.offset.scale:d}: {got.value} = None; {got.memo} = {null}"
            )
        if self._stray_size:
            stream = code.view.stream
            size = f"{stream}.end - {stream}.base"
            if self.anchor != STREAM_START:
                size = f"{code.refer(self.anchor.stream, 'stream_of')}({code.scope()}).size"
            stray = f"{got.value} = b''; {got.memo} = {memo}(offset={offset}, prefix={prefix_memo})"
            code.add(f"elif {offset} > {size} and not {code.number(self._stray_size)}: {stray}")
        with code.block("else"):
            self._emit_follow(code, at, offset, prefix_memo, got)
        return got

    def emit_is_null(self, code: Code) -> str | None:
        """A test for a null offset, if that is simply a field. Tables are often mostly empty."""
        term = self.offset.term
        return (
            f"{term.emit(code)} == {self.null:d}"
            if term and self.offset.own_field and self.null is not None
            else None
        )

    def _emit_follow(self, code: ReadCode, at: str, offset: str, prefix_memo: str, got: Got) -> None:
        back, start, end, changes = code.local("back"), code.local("start"), code.local("end"), {}
        code.add(f"{back} = pos")
        if self.anchor == STREAM_START:
            stream = code.named(code.view.stream, "stream")
            code.add(f"pos = {stream}.base + {offset}", f"{end} = {stream}.end")
            code.fail_if(f"{offset} < 0 or pos > {end}")
        else:
            stream = changes["stream"] = code.local("stream")
            changes["data"] = code.local("data")
            locate = code.refer(self.locate, "locate")
            code.add(f"{stream}, pos = {locate}({code.scope()}.standing(None, {at}), {offset})")
            code.add(f"{changes['data']} = {stream}.data", f"{end} = {stream}.end")
        has_bits, bits = Trait.BITS in self.inner.traits, code.local("bits")
        code.add(f"{start} = pos", *[f"{bits}, reading.bits = reading.bits, (-1, 0)"] * has_bits)
        code.spend("pointers", "1")
        with code.seeing(end=end, **changes):
            code.read_into(self.inner, got)
            code.check_bound()
        code.spend("size_bytes", f"pos - {start}")
        is_none = self.null is not None and f"{got.value} is None"
        parts = f"{stream}, {start}, pos, {offset}, {prefix_memo}, {got.memo}, {is_none}"
        code.add(
            f"{start} -= {stream}.base; pos -= {stream}.base",
            f"reading.claims.append(({stream}, {start}, pos))",
            f"{got.memo} = make({code.refer(Target, 'Target')}, ({parts}))",
            f"pos = {back}",
            *[f"reading.bits = {bits}"] * has_bits,
        )

    def open(self, writer: Writer, scope: Scope, value: Any, memo: Target | None) -> Piece | None:
        """Write the pointer itself. Gives the piece that the value goes in, unless it needs none."""
        old = memo or _NEW
        if value is None and self.null is not None and not old.is_none:
            if old.original is not None:
                self._clear_size(writer, scope)
            null = self.null * self.offset.scale
            return self.offset.write(writer, scope, old.prefix, null, "is None, which takes the offset {}")  # type: ignore[func-returns-value]
        if old.original is None and old.offset is not None and self.inner.accepts(value) and not value:
            self.inner.write(writer, scope, value, None)
            return self.offset.write(writer, scope, old.prefix, old.offset, _IS_AT)  # type: ignore[func-returns-value]
        home: Any = scope.stream if self.anchor is STREAM_START else self._home(writer, scope)
        piece = Piece(writer, home, self, scope, memo)
        if self._offset_field and writer.writing.fast:
            return piece
        is_old = piece.old or isinstance(piece.home, BorrowedStream)
        piece.pledge = Pledge(
            self.offset, writer, scope, old.prefix, self._guess(piece, old) if is_old else 0
        )
        return piece

    def _guess(self, piece: Piece, old: Target) -> int:
        """The offset as it was. An unpacked folder may keep only where it led, and the origin can move."""
        if old.offset is not None:
            return old.offset // self.offset.scale
        if self.offset.prefix is not None and piece.old:
            guess = (old.start - piece.origin()) // self.offset.scale
            with contextlib.suppress(BuildError):
                self.offset.prefix.bare.write_apart(piece.scope, guess, None)
                return guess
        return 0

    def _home(self, writer: Writer, scope: Scope) -> OutputStream:
        try:
            stream = self.anchor.stream(scope)
        except EvaluationError as error:
            if self.anchor.into is None:
                raise writer.error(str(error)) from None
            stream = None
        if self._borrows(scope, stream):
            return BorrowedStream(writer, scope.stream, partial(self.anchor.stream, scope))
        assert isinstance(stream, OutputStream)
        return stream

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if piece := self.open(writer, scope, value, memo):
            self.write_piece(piece, value, memo)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        value, memo, piece, out = (
            code.named(value),
            code.named(memo, "memo"),
            code.local("piece"),
            code.local("out"),
        )
        scope = code.scope(rare=self.null is not None)
        opened = f"{code.refer(self.open, 'open')}({code.view.writer}, {scope}, {value}, {memo})"
        is_null = self.emit_is_null(code)
        code.add(f"{piece} = {f'None if {value} is None and {is_null} else ' if is_null else ''}{opened}")
        with code.block(f"if {piece} is not None"):
            if type(self.inner) is Blob and self._stray_size:
                raw = self.inner.emit_checked(code, value)  # The piece is the value itself, not a copy.
                code.add(f"{piece}.out = {raw}")
                self.inner.amounts()[0].emit_write(code, NOTHING, f"len({raw})")  # type: ignore[union-attr]
                return
            code.add(f"{out} = {piece}.out")
            inner = (
                code.named(f"{memo} and {memo}.inner", "memo")
                if self.inner.keeps and memo != NOTHING
                else NOTHING
            )
            with code.seeing(
                writer=piece, out=out, **{} if self.anchor is STREAM_START else {"stream": f"{piece}.home"}
            ):
                code.write(self.inner, value, inner)
                code.flush()

    def state_offset(self, piece: Piece) -> None:
        """Called once the piece has its position."""
        if piece.pledge is None:
            if getattr(piece.scope.record, self._offset_field) != piece.position:
                self.offset.restate(piece.source, piece.scope, piece.position, _IS_AT)
        elif self.anchor is STREAM_START and self.null is None:
            piece.pledge.keep(piece.position, _IS_AT)
        else:
            piece.writing.when_known(piece.pledge.trail, partial(self._state_offset, piece))

    def _state_offset(self, piece: Piece) -> None:
        offset = piece.position - self.anchor.offset(piece.scope.standing(piece.source, piece.at), piece.home)
        if self._is_null(offset):
            raise EvaluationError(f"it would lie at offset {self.null}, which means that there is nothing")
        piece.pledge.keep(offset, _IS_AT)

    def borrowed_at(self, piece: Piece, lender: OutputStream) -> int:
        """Where it lies in a stream that it cannot move in."""
        if piece.old is not None:
            return piece.old.start
        if self.offset.term is None:
            raise EvaluationError("a new value cannot be placed in bytes that other fields own")
        return (
            self.anchor.offset(piece.scope, lender) + self.offset.term.number(piece.scope) * self.offset.scale
        )

    def _clear_size(self, writer: Writer, scope: Scope) -> None:
        """A value that is taken away takes its size with it."""
        amount = self.inner.amount if isinstance(self.inner, Sized | Blob) else None
        if amount is not None and isinstance(amount.term, Path) and not amount.term.up:
            amount.write(writer, scope, None, 0, "takes {} UNITS")


def refuse_cycle(scope: Scope) -> None:
    """Pointers must not have led to the very record that they started from."""
    layout = getattr(scope.record, "_layout_", None)
    if layout is None or not layout.is_recursive:
        return
    own = scope.spans[WHOLE_RECORD]
    for outer in list(scope.lineage())[1:]:
        if outer.record._layout_ is layout:
            span = outer.spans[WHOLE_RECORD]
            if (
                span.start == own.start
                and span.stream.space is own.stream.space
                and span.stream.size == own.stream.size
            ):
                raise EvaluationError(f"a pointer leads back to 0x{own.start:X}, which contains it: a cycle")


@dataclass(eq=False)
class Peeked(Elsewhere):
    """A value in the bytes that come next, which are not stepped over. The fields that follow own them.

    One that ``follows`` is not written until it has been read.
    """

    follows: bool = False
    size = 0
    own_traits = Trait.PLACED

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        stream = reader.stream.borrowed(reader.stream)
        target = Reader(reader.reading, stream, reader.pos, reader.end)
        return Inside(self.inner, target, scope.within(stream), Target(stream, reader.offset), reader.pos)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if memo is not None or not self.follows:
            home = BorrowedStream(writer, scope.stream, lambda: scope.stream)
            home.lender = scope.stream
            self.write_piece(Piece(writer, home, self, scope, memo), value, memo)

    def borrowed_at(self, piece: Piece, lender: OutputStream) -> int:
        return lender.offset(piece.source, piece.at)
