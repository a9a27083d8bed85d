"""Lists that are cut by a table of offsets."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oldbytes.core import plural

from .._codegen.reading import Got, ReadCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._expr.operations import Operation
from .._expr.scope import Scope
from .._expr.terms import Path, Term
from .amounts import Amount, Anchor
from .base import Framed, Inside, Trait, framed
from .frames import Frame
from .lists import ItemMemos, Items


@dataclass(eq=False)
class Slices(Items):
    """Items that lie between neighbouring offsets. The frame's memo is the gap before them.

    ``offset`` has ``.each`` in it. With ``to_end`` there is no closing offset.
    """

    offset: Amount
    anchor: Anchor
    to_end: bool
    own_traits = Trait.PLACED

    def __post_init__(self) -> None:
        self.entries = Operation("length_of", (self.table,))

    @cached_property
    def each(self) -> Slice:
        return Slice(self.item, self.item.is_record, slices=self)

    @property
    def table(self) -> Path:
        table = self.offset.term.ranged_list() if self.offset.term else None
        assert table is not None
        return table

    @property
    def greedy(self) -> bool:
        return self.to_end

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.offset,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    def length(self, reader: Reader, scope: Scope) -> int:
        offsets = reader.number(self.entries, scope)
        if not offsets and not self.to_end:
            raise reader.error(f"{self.table} is empty, so it lacks the closing offset")
        reader.spend(empties=offsets)
        return offsets - (not self.to_end)

    def bound(self, reader: Reader, scope: Scope, index: int) -> int:
        """Where item ``index`` starts in the reader's data."""
        if self.to_end and index == reader.number(self.entries, scope):
            return reader.end
        return self.anchor.position(reader, scope) + self.offset.read_signed(reader, scope.at(index))[0]

    def first(self, reader: Reader, scope: Scope, length: int) -> int:
        start = self.bound(reader, scope, 0) if length or not self.to_end else reader.pos
        if start < reader.pos:
            raise reader.error(f"the first offset leads back to {start:#x}, inside what comes before")
        if start > reader.end:
            raise reader.error(f"the first offset leads to 0x{start:X}, past the end at 0x{reader.end:X}")
        return start

    def _begin(self, reader: Reader, scope: Scope) -> tuple[tuple[int, int], bytes | None]:
        """Step over the gap. Gives the length and the origin, and the gap."""
        length, origin = self.length(reader, scope), self.anchor.position(reader, scope)
        return (length, origin), reader.take_unexplained(self.first(reader, scope, length) - reader.pos)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        (length, _), gap = self._begin(reader, scope)
        values: list[Any] = []
        memos = []
        for index in range(length):
            reader.reading.trail.append(index)
            value, memo = self.each.read(reader, scope.at(index, values))
            values.append(value)
            memos.append(memo)
            reader.reading.trail.pop()
        return values, framed(gap, ItemMemos.of(values, memos))

    def emit_read(self, code: ReadCode) -> Got:
        assert self.offset.term is not None
        (begun, gap), (values, memos), end = (
            code.plainly(self._begin),
            code.variables(True),
            code.local("end"),
        )
        index, outer_end = code.local("index"), code.view.end
        code.add(f"{values} = []", f"{memos} = []")
        with code.block(f"for {index} in range({begun}[0])"):
            with code.seeing(index=f"({index} + 1)"):
                bound = f"{begun}[1] + {code.number(self.offset.term)} * {self.offset.scale}"
            code.add(f"{end} = {f'{outer_end} if {index} + 1 == {begun}[0] else ' * self.to_end}{bound}")
            code.fail_if(f"not pos <= {end} <= {outer_end}")
            with code.seeing(index=index, items=values):
                value, memo = self.each.emit_read_content(code, end)
            code.add(f"{values}.append({value})", f"{memos}.append({memo})")
        code.add(f"{memos} = {code.refer(ItemMemos.of, 'item_memos')}({values}, {memos})")
        return Got(values, code.named(code.memo(Framed, gap, memos), "memo"))

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        gap, kept = memo or (None, None)
        memos, count = self.item_memos(writer, value, kept), len(value) + (not self.to_end)
        writer.demand(
            scope, self.entries, count, f"has {plural(len(value), 'item')} and so needs {{}} offsets"
        )
        writer.out += gap or b""
        writer.pad(None, -self.anchor.distance(writer, scope) % self.offset.scale)  # To a whole unit.
        origin = len(writer.out) - self.anchor.distance(writer, scope)
        for index in range(count):
            writer.writing.trail.append(index)
            each = scope.at(index, value)
            self.offset.write(writer, each, None, len(writer.out) - origin, "starts at offset {}")
            if index < len(value):
                self.each.write_content(writer, each, value[index], memos[index])
            writer.need(0)
            writer.writing.trail.pop()


@dataclass(eq=False, kw_only=True)
class Slice(Frame):
    """One item of ``slices``, from where the reader is to the next offset. The memo is the `Content`."""

    slices: Slices

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        assert scope.index is not None
        end = self.slices.bound(reader, scope, scope.index + 1)
        if end < reader.pos:
            raise reader.error(f"it would end at {end:#x}, before it starts: offsets must not fall")
        return reader.window(end - reader.pos), None

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        return self.content(inside, value, memo)
