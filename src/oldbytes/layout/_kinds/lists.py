"""Lists whose items lie end to end."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from oldbytes.core import LIST, Type, brief

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING, ByCount
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import ParseError
from .._expr.operations import Operation
from .._expr.scope import ByteOrder, Scope
from .._expr.terms import Path, Term
from .amounts import Amount
from .base import VALUE_BYTES, Framed, Kind, Trait, framed
from .numbers import Number

IMPLAUSIBLE_COUNT = 1 << 16
Take = Callable[[Reader, Scope], tuple[Any, Any]]


class ItemMemos(NamedTuple):
    """The memos of a list's items. With ``values`` they follow the items when those move."""

    memos: Sequence[Any] | dict[int, Any]
    values: Sequence[Any] | None = None

    @classmethod
    def of(cls, values: list[Any], memos: list[Any]) -> ItemMemos | None:
        return None if memos.count(None) == len(memos) else cls(memos, tuple(values))

    def match(self, values: Sequence[Any]) -> Sequence[Any]:
        old = self.values
        if old is None:
            assert isinstance(self.memos, dict)
            return [*map(self.memos.get, range(len(values)))]
        if len(old) == len(values) and all(map(operator.is_, old, values)):
            return list(self.memos)
        found: list[int | None] = [
            at if at < len(old) and old[at] is value else None for at, value in enumerate(values)
        ]
        spare: dict[int, list[int]] = {}
        for at in sorted(set(range(len(old))) - set(found), reverse=True):
            spare.setdefault(id(old[at]), []).append(at)
        for at, value in enumerate(values):
            if found[at] is None and spare.get(id(value)):
                found[at] = spare[id(value)].pop()
        taken = set(found)  # An item that was replaced hands its memo to the one in its place.
        found = [
            at if was is None and at < len(old) and at not in taken else was for at, was in enumerate(found)
        ]
        return [None if was is None else self.memos[was] for was in found]


@dataclass(eq=False)
class Items(Kind):
    """What all lists have in common. The memo is ``Framed(frame, ItemMemos)``."""

    item: Kind
    value_class = list
    is_compound = True

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (self.item,)

    @property
    def shown_type(self) -> Type:
        return LIST

    @property
    def fixed_length(self) -> int | None:
        return None

    @property
    def table(self) -> Path | None:
        """The list that has an entry for each item of this one."""
        return None

    @property
    def each(self) -> Kind:
        """The kind of an item, with whatever frame the list gives it."""
        return self.item

    def blank(self) -> list[Any]:
        return [self.item.blank() for _ in range(self.fixed_length or 0)]

    @cached_property
    def blank_bytes(self) -> int:
        return self.fixed_length * (VALUE_BYTES + self.item.blank_bytes) if self.fixed_length else 0

    def accepts(self, value: object) -> bool:
        return isinstance(value, list | tuple)

    def item_memos(self, writer: Writer, value: Any, memos: ItemMemos | None) -> Sequence[Any]:
        if not isinstance(value, list | tuple):
            raise writer.error(f"expected a list, found {brief(value)}")
        return memos.match(value) if memos else [None] * len(value)


@dataclass(eq=False)
class Array(Items):
    """``count`` items, up to ``marker``, through the ``last``, as long as ``more``, or to the end.

    The frame's memo is that of the count or of the marker.
    """

    count: Amount | None = None
    marker: Any = None
    last: Term | None = None
    more: Term | None = None

    def __post_init__(self) -> None:
        if self.fixed_length is not None and self.item.size is not None:
            self.size = self.fixed_length * self.item.size
        self.keeps = self.item.keeps or (self.count is not None and self.count.keeps)
        self.raw_marker = self.marker if isinstance(self.marker, bytes) else None
        self.looks_at_items = any(end is not None for end in (self.marker, self.last, self.more))
        self.to_end = self.count is None and not self.looks_at_items

    @property
    def fixed_length(self) -> int | None:
        return self.count.fixed if self.count else None

    @property
    def table(self) -> Path | None:
        match self.count:
            case Amount(term=Operation("length_of", (Path() as table,))):
                return table
        return None

    @property
    def stride(self) -> int | None:
        """The bytes from one item to the next, if any item can be found without reading the others."""
        return None if self.looks_at_items or (self.to_end and not self.item.size) else self.item.size

    @property
    def least_size(self) -> int:
        return self.count.least_size + (self.fixed_length or 0) * self.item.least_size if self.count else 0

    @property
    def greedy(self) -> bool:
        return self.to_end or self.item.greedy

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.count,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return self.last, self.more

    def read_count(self, reader: Reader, scope: Scope) -> tuple[int | None, Any]:
        if self.count is None:
            return None, None
        count, memo = self.count.read(reader, scope)
        if not self.item.is_solid:
            reader.spend(empties=count)
        return count, memo

    def skip(self, reader: Reader, scope: Scope) -> bool:
        if not self.stride:
            return super().skip(reader, scope)
        count = self.read_count(reader, scope)[0]
        size = reader.left + -reader.left % self.stride if count is None else count * self.stride
        reader.pos += size
        return reader.left >= 0

    def blame_count(self, error: ParseError, count: int | None, size_bytes: int) -> ParseError:
        """Running off the end is a poor account of a count that could never have been right."""
        if count and count >= IMPLAUSIBLE_COUNT and count * self.item.least_size > size_bytes:
            error.message += f" (the list is said to have {count} items, which cannot fit)"
        return error

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        (count, count_memo), left = self.read_count(reader, scope), reader.left
        values: list[Any] = []
        try:
            if count is not None:
                self._refuse_overrun(reader, scope, count)
            marker_memo, memos = self.scan(reader, scope, count, values, self.item.load)
        except ParseError as error:
            raise self.blame_count(error, count, left) from error.__cause__
        return values, framed(count_memo if self.count else marker_memo, ItemMemos.of(values, memos))

    def _refuse_overrun(self, reader: Reader, scope: Scope, count: int) -> None:
        """Go straight to the item that does not fit, rather than reading all those before it."""
        size = self.item.size
        if size and count * size > reader.left:
            fitting = reader.left // size
            reader.pos += fitting * size
            reader.reading.trail.append(fitting)
            reader.reading.probing = True
            self.item.read(reader, scope.at(fitting))
            reader.need(size)

    def scan(
        self, reader: Reader, scope: Scope, count: int | None, values: list[Any], take: Take
    ) -> tuple[Any, list[Any]]:
        """Add to ``values`` what ``take`` reads of each item. Gives the marker's memo, and the items'."""
        memos, trail = list[Any](), reader.reading.trail
        while len(values) != count and self._goes_on(reader, each := scope.at(len(values), values)):
            start = reader.pos, reader.spare_bits
            trail.append(len(values))
            value, memo = take(reader, each)
            if self._is_marker(value):
                trail.pop()
                return memo, memos
            done = self.last is not None and reader.evaluate(self.last, each.but(item=value))
            if count is None and not done and start == (reader.pos, reader.spare_bits):
                raise reader.error("this item takes no bytes, so the list would never end")
            values.append(value)
            memos.append(memo)
            trail.pop()
            if done:
                break
        return None, memos

    def _goes_on(self, reader: Reader, scope: Scope) -> bool:
        """Whether an item comes next. A marker of bytes is stepped over."""
        if self.raw_marker:
            if not reader.left:
                raise reader.error(f"the data ends before the closing {self.raw_marker.hex(' ').upper()}")
            end = min(reader.end, reader.pos + len(self.raw_marker))
            if reader.data[reader.pos : end] == self.raw_marker:
                reader.pos = end
                return False
        elif self.to_end or self.more is not None:
            if not reader.left and not self._fits_in(reader.spare_bits):
                return False
            return self.more is None or bool(reader.evaluate(self.more, scope))
        return True

    def _fits_in(self, bits: int) -> bool:
        return Trait.BITS in self.item.traits and bits >= (getattr(self.item, "fixed_width", None) or 1)

    def _is_marker(self, value: object) -> bool:
        return self.marker is not None and not self.raw_marker and value == self.marker

    def _list_format(self, endian: ByteOrder) -> str | None:
        return self.item.list_format(endian) if isinstance(self.item, Number) and self.stride else None

    def emit_read(self, code: ReadCode) -> Got:
        if self.count is None and Trait.BITS in self.item.traits:
            return super().emit_read(code)
        count, count_memo = self.count.emit_read(code) if self.count else (None, NOTHING)
        least, end = self.item.least_size, code.view.end
        if count is None:
            code.check_bound()
        elif not self.item.is_solid:
            code.spend("empties", count)
        else:
            code.fail_if(f"{count} * {least} > {end} - pos" if least else f"{count} > 8 * ({end} - pos + 1)")
        if letters := self._list_format(code.view.endian):
            values, memos = self._emit_read_numbers(
                code, letters, count or f"({end} - pos + {least - 1}) // {least}"
            )
        else:
            (values, memos), marker_memo = self._emit_read_items(code, count)
            count_memo = count_memo if self.count else marker_memo
        return Got(values, code.named(code.memo(Framed, count_memo, memos), "memo"))

    def _emit_read_numbers(self, code: ReadCode, letters: str, count: str) -> Got:
        (values, memos), count, data = (
            code.variables(self.item.keeps),
            code.named(count, "count"),
            code.view.data,
        )
        if letters.endswith("B"):
            code.add(f"{values} = [*{data}[pos:pos + {count}]]")
        else:
            code.add(
                f"{values} = [*{code.refer(ByCount(letters, 'unpack_from'), 'unpack')}[{count}]({data}, pos)]"
            )
        if self.item.keeps:
            nans = f"{code.refer(self._nan_memos, 'nan_memos')}({values}, {data}, pos, {code.view.endian!r})"
            code.add(f"{memos} = None if (total := sum({values})) == total else {nans}")
        code.add(f"pos += {count} * {self.item.size}")
        return Got(values, memos)

    def _nan_memos(self, values: list[float], data: bytes, pos: int, endian: ByteOrder) -> ItemMemos | None:
        assert isinstance(self.item, Number)
        size, endian = self.item.size, self.item.pin or endian
        words = (int.from_bytes(data[at : at + size], endian) for at in range(pos, len(data), size))
        return ItemMemos.of(
            values, [word if math.isnan(value) else None for value, word in zip(values, words, strict=False)]
        )

    def _emit_read_items(self, code: ReadCode, count: str | None) -> tuple[Got, str]:
        (values, memos), end = code.variables(self.item.keeps), code.view.end
        has_marker = self.marker is not None and not self.raw_marker
        marker_memo = code.local("memo") if has_marker and self.item.keeps else NOTHING
        code.add(self._emit_empty(code, values), *[f"{memos} = []"] * self.item.keeps)
        to_end = self.to_end or self.more is not None
        header = f"for _ in range({count})" if count else f"while pos < {end}" if to_end else "while True"
        done = f"len({values})"
        with code.rows(header, self.stride, count, done), code.seeing(index=done, items=values):
            self._emit_goes_on(code)
            start = code.if_used("start", "pos")
            value, memo = code.read(self.item)
            value = code.named(value)
            if has_marker:
                keep = f"{marker_memo} = {memo}; " if self.item.keeps else ""
                code.add(f"if {value} == {code.refer(self.marker, 'marker')}: {keep}break")
            with code.seeing(item=value):
                is_last = self.last and code.named(code.expression(self.last), "is_last")
            code.then(f"{values}.append({value})", *[f"{memos}.append({memo})"] * self.item.keeps)
            if is_last:
                code.add(f"if {is_last}: break")
            if not (count or self.stride):
                code.fail_if(f"pos > {end}" + f" or pos == {start}" * (not self.item.least_size))
        if self.item.keeps:
            code.add(f"{memos} = {code.refer(ItemMemos.of, 'item_memos')}({values}, {memos})")
        return Got(values, memos), marker_memo

    def _emit_empty(self, code: ReadCode, values: str) -> str:
        """The line that starts the list of items."""
        return f"{values} = []"

    def _emit_goes_on(self, code: ReadCode) -> None:
        data, end = code.view.data, code.view.end
        if self.raw_marker:
            code.fail_if(f"pos >= {end}")
            test = f"{data}.startswith({code.refer(self.raw_marker, 'marker')}, pos, {end})"
            if len(self.raw_marker) == 1:
                test = f"{data}[pos] == {self.raw_marker[0]}"
            code.add(f"if {test}: pos += {len(self.raw_marker)}; break")
        if self.more is not None:
            code.add(f"if not {code.expression(self.more)}: break")
        if code.starts_of is self:
            code.add("starts.append(pos)")

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        frame_memo, kept = memo or (None, None)
        memos, trail = self.item_memos(writer, value, kept), writer.writing.trail
        if self.count:
            self.count.write(writer, scope, frame_memo, len(value), "has {} items")
        for index, (own, own_memo) in enumerate(zip(value, memos, strict=True)):
            trail.append(index)
            self._write_item(writer, scope.at(index, value), own, own_memo, index == len(value) - 1)
            trail.pop()
        after = scope.at(len(value), value)
        if self.raw_marker:
            writer.out += self.raw_marker
        elif self.marker is not None:
            self.item.write(writer, after, self.marker, frame_memo)
        elif self.more is not None:
            writer.watch_end()
            writer.demand(after, _Stops(self.more), True, "ends here", polite=True)
        elif self.last is not None and not value:
            raise writer.error(f"is empty, but must end with an item for which {self.last}")

    def _write_item(self, writer: Writer, scope: Scope, value: Any, memo: Any, is_last: bool) -> None:
        start = len(writer.out)
        if self.more is not None:
            writer.demand(scope, Operation("bool", (self.more,)), True, "is an item", polite=True)
        self.item.dump(writer, scope, value, memo)
        writer.need(0)
        if self._is_marker(value) or (self.raw_marker and writer.out.startswith(self.raw_marker, start)):
            raise writer.error(f"reads as the marker {brief(self.marker)}, which would end the list early")
        if self.last is not None:
            meaning = "is the last item" if is_last else "is not last"
            writer.demand(
                scope.but(item=value), Operation("bool", (self.last,)), is_last, meaning, polite=True
            )

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if self.more is not None:
            return super().emit_write(code, value, memo)
        values = code.named(value, "items")
        frame_memo, kept = code.parts_of(memo if self.keeps else NOTHING, "frame", "kept")
        code.decline_if(
            f"type({values}) is not list and type({values}) is not tuple"
            + f" or not {values}" * bool(self.last)
        )
        if self.count:
            self.count.emit_write(code, frame_memo, f"len({values})")
        if letters := self._list_format(code.view.endian):
            pack = (
                f"{code.view.out} += {code.refer(ByCount(letters, 'pack'), 'pack')}[len({values})](*{values})"
            )
            if not self.item.keeps:
                return code.add(pack)
            code.add(f"if {kept} is None: {pack}")
            with code.block("else"):
                return self._emit_write_items(code, values, kept)
        self._emit_write_items(code, values, kept)
        if self.raw_marker:
            code.add(f"{code.view.out} += {code.refer(self.raw_marker, 'marker')}")
        elif self.marker is not None:
            with code.seeing(index=f"len({values})", items=values):
                code.write(
                    self.item, code.refer(self.marker, "marker"), frame_memo if self.item.keeps else NOTHING
                )
        return None

    def _emit_write_items(self, code: WriteCode, values: str, kept: str) -> None:
        value, index, out = code.local("item"), code.local("index"), code.view.out
        memo, targets, source = NOTHING, value, values
        if self.item.keeps and kept != NOTHING:
            memo = code.local("memo")
            targets = f"{value}, {memo}"
            source = f"zip({values}, {kept}.match({values}) if {kept} else [None] * len({values}))"
        with code.block(f"for {targets} in {source}"), code.seeing(index=index, items=values):
            first, start = len(code.lines), code.mark()
            code.write(self.item, value, memo)
            code.flush()
            if self.raw_marker:
                code.decline_if(f"{out}.startswith({code.refer(self.raw_marker, 'marker')}, {start})")
            elif self.marker is not None:
                code.decline_if(f"{value} == {code.refer(self.marker, 'marker')}")
            elif self.last is not None:
                with code.seeing(item=value):
                    code.demand(
                        Operation("bool", (self.last,)), f"({index} == len({values}) - 1)", polite=True
                    )
            if index in code.needed_lines(first)[1]:
                code.lines[first - 1] = (
                    code.indent - 1,
                    f"for {index}, ({targets}) in enumerate({source}):",
                    None,
                )


@dataclass(frozen=True)
class _Stops(Term):
    """Whether a list that goes on as long as ``more`` would end here."""

    more: Term

    def evaluate(self, scope: Scope) -> bool:
        assert scope.here is not None
        writer, pos = scope.here
        is_at_end = scope.stream.size == scope.stream.offset(writer, pos) or pos in writer.region_ends
        return is_at_end or not self.more.evaluate(scope)

    def __str__(self) -> str:
        return f"~({self.more})"
