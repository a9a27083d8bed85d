"""Bytes that mean nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.solver import is_derived
from .._engine.writer import Writer
from .._errors import EvaluationError
from .._expr.scope import Scope
from .._expr.terms import Term
from .amounts import RECORD_START, STREAM_START, Amount, Anchor
from .base import Framed, Inside, Kind, Trait, Wrapper, framed


class CutShort(NamedTuple):
    """The memo of a closing gap of which the stream had only ``data``."""

    data: bytes


@dataclass(eq=False)
class Gap(Kind):
    """So many bytes, up to the offset ``to``, or up to a ``multiple``. The memo is the bytes.

    A ``closing`` gap may be cut short by the end of the stream.
    """

    size: int | None = None
    to: Amount | None = None
    multiple: int = 1
    anchor: Anchor = STREAM_START
    closing: bool = False

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.to,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    @property
    def _aligns_in_record(self) -> bool:
        return self.size is None and self.to is None and self.anchor == RECORD_START

    def shallow_traits(self) -> Trait:
        return (
            Trait.NONE
            if self.size is not None or self._aligns_in_record
            else Trait.PLACED | super().shallow_traits()
        )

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

    def skip(self, reader: Reader, scope: Scope) -> bool:
        size = self.measure(reader, scope)
        reader.window(min(size, reader.left) if self.closing else size)
        return True

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        size = self.measure(reader, scope)
        if self.closing and size > reader.left:
            return None, CutShort(reader.take(reader.left))
        return None, reader.take_unexplained(size) if self.to else reader.take(size) or None

    def emit_read(self, code: ReadCode) -> Got:
        if self.size is not None:
            return Got(NOTHING, code.slot(f"{self.size}s"))
        if not (self._aligns_in_record and code.view.record_start):
            return super().emit_read(code)
        memo, (data, end) = code.local("gap"), (code.view.data, code.view.end)
        code.add(f"stop = pos + ({code.view.record_start} - pos) % {self.multiple}")
        code.add(f"if stop == pos: {memo} = None")
        if self.closing:
            short = code.refer(CutShort, "Memo")
            code.add(f"elif pos <= {end} < stop: {memo} = {short}({data}[pos:(pos := {end})])")
        code.add(f"else: {memo} = {data}[pos:(pos := stop)]")
        return Got(NOTHING, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if self.size is not None:
            writer.pad(memo, self.size)
        elif self.to is not None:
            self._write_to(writer, scope, self.to, self.anchor.distance(writer, scope), memo)
        else:
            self.fill(writer, -self.anchor.distance(writer, scope) % self.multiple, memo)

    def fill(self, writer: Writer, size: int, memo: Any) -> None:
        if isinstance(memo, tuple):
            (memo,) = memo
            if writer.still_last(min(size, len(memo))):
                size = min(size, len(memo))
        writer.pad(memo, size)

    def _write_to(self, writer: Writer, scope: Scope, to: Amount, offset: int, memo: bytes | None) -> None:
        """Reach the offset if that can be done; otherwise keep the gap and move the offset."""
        assert to.term is not None
        try:
            follows = any(is_derived(path, scope) for path in to.term.unknowns())
            size = -1 if follows else to.term.number(scope) * to.scale - offset
        except EvaluationError:
            size = -1
        if size < 0:
            size = len(memo or b"") if to.constant is None else 0
            size += -(offset + size) % to.scale
            to.write(writer, scope, None, offset + size, "has to start at offset {}")
        writer.pad(memo, size)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if self.size is not None:
            code.slot(f"{self.size}s", f"{memo} or b''")
        elif self._aligns_in_record and code.view.record_start:
            size = f"({code.view.record_start} - len({code.view.out})) % {self.multiple}"
            code.add(f"if size := {size}: {code.refer(self.fill, 'fill')}({code.view.writer}, size, {memo})")
        else:
            super().emit_write(code, value, memo)


@dataclass(eq=False)
class Padded(Wrapper):
    """A value after a gap, where the two come and go together: in a list, or under a condition."""

    gap: Gap

    def __post_init__(self) -> None:
        self.is_record = self.inner.is_record
        if self.gap.size is not None and self.inner.size is not None:
            self.size = self.gap.size + self.inner.size

    @property
    def least_size(self) -> int:
        return self.gap.least_size + self.inner.least_size

    def inner_kinds(self) -> tuple[Kind, ...]:
        return self.gap, self.inner

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        return Inside(self.inner, reader, scope, self.gap.read(reader, scope)[1])

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        return framed(inside.memo, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        gap, memo = memo or (None, None)
        self.gap.write(writer, scope, None, gap)
        self.inner.dump(writer, scope, value, memo)

    def emit_read(self, code: ReadCode) -> Got:
        gap, got = code.read(self.gap), code.read(self.inner)
        return Got(got.value, code.named(code.memo(Framed, gap.memo, got.memo), "memo"))

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        gap, memo = code.parts_of(memo, "gap", "memo")
        code.write(self.gap, NOTHING, gap)
        code.write(self.inner, value, memo)
