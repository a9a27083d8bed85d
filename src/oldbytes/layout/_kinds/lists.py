"""Lists: counted, to the end, up to a marker, and cut by a table of offsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from oldbytes.core import brief, plural

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import ParseError
from .._expr.scope import Scope
from .._expr.terms import EvaluationError, Operation, Path, Term
from .base import Amount, Anchor, Kind
from .sized import pack_memos, read_all, write_all

IMPLAUSIBLE_COUNT = 1 << 16


@dataclass(frozen=True)
class ItemMemos:
    """The memos of a list's items. With ``values`` they follow the items when those move."""

    memos: Sequence[Any] | dict[int, Any]
    values: Sequence[Any] | None = None

    @classmethod
    def of(cls, values: list[Any], memos: list[Any]) -> ItemMemos | None:
        return None if all(memo is None for memo in memos) else cls(memos, tuple(values))

    def match(self, values: Sequence[Any]) -> list[Any]:
        old = self.values
        if old is None:
            assert isinstance(self.memos, dict)
            return [*map(self.memos.get, range(len(values)))]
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
    """What all lists have in common."""

    item: Kind

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (self.item,)

    def blank(self) -> list[Any]:
        return []

    def accepts(self, value: object) -> bool:
        return isinstance(value, list | tuple)

    def item_memos(self, writer: Writer, value: Any, memos: ItemMemos | None) -> list[Any]:
        if not isinstance(value, list | tuple):
            raise writer.error(f"expected a list, found {brief(value)}")
        return memos.match(value) if memos else [None] * len(value)


@dataclass(eq=False)
class Array(Items):
    """Items end to end: ``count`` of them, up to ``marker``, through ``last``, or to the end.

    The memo is that of the count or marker, and the items'.
    """

    count: Amount | None = None
    marker: Any = None
    last: Term | None = None

    def __post_init__(self) -> None:
        length = self.count.constant if self.count else None
        if length is not None and self.item.size is not None:
            self.size = length * self.item.size
        prefix = self.count.prefix if self.count else None
        self.keeps = self.item.keeps or (prefix is not None and prefix.keeps)
        self.to_end = self.count is None and self.marker is None and self.last is None

    @property
    def least_size(self) -> int:
        if self.count is None:
            return 0
        return self.count.least_size + (self.count.constant or 0) * self.item.least_size

    @property
    def greedy(self) -> bool:
        return self.to_end or self.item.greedy

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.count,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.last,)

    def blank(self) -> list[Any]:
        return [self.item.blank() for _ in range(self.count.constant or 0)] if self.count else []

    def read_count(self, reader: Reader, scope: Scope) -> tuple[int, Any]:
        assert self.count is not None
        count, memo = self.count.read(reader, scope)
        if not self.item.least_size:
            reader.spend(empties=count)
        return count, memo

    def blame_count(self, error: ParseError, count: int | None, size_bytes: int) -> ParseError:
        """Running off the end is a poor account of a count that could never have been right."""
        if count and count >= IMPLAUSIBLE_COUNT and count * self.item.least_size > size_bytes:
            error.message += f" (the list is said to have {count} items, which cannot fit)"
        return error

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        count, frame_memo = self.read_count(reader, scope) if self.count else (None, None)
        if count is not None or self.to_end:
            values = self.item.read_many(reader, scope, count) if reader.reading.fast else None
            if values is not None:
                return values, pack_memos(frame_memo, None)
        left = reader.left
        try:
            if count is not None:
                self._refuse_overrun(reader, scope, count)
            values, memos, marker_memo = self._read_items(reader, scope, count)
        except ParseError as error:
            raise self.blame_count(error, count, left) from error.__cause__
        return values, pack_memos(frame_memo if self.count else marker_memo, ItemMemos.of(values, memos))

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

    def _read_items(
        self, reader: Reader, scope: Scope, count: int | None
    ) -> tuple[list[Any], list[Any], Any]:
        values: list[Any] = []
        memos: list[Any] = []
        trail = reader.reading.trail
        while len(values) != count and not (self.to_end and not reader.left):
            if self.at_raw_marker(reader):
                break
            start = reader.pos
            trail.append(len(values))
            value, memo = self.item.read(reader, scope.at(len(values)))
            if self.is_marker(value):
                trail.pop()
                return values, memos, memo
            values.append(value)
            memos.append(memo)
            done = self.last is not None and reader.evaluate(self.last, scope.at(len(values) - 1, value))
            if count is None and not done:
                self.require_progress(reader, start)
            trail.pop()
            if done:
                break
        return values, memos, None

    def at_raw_marker(self, reader: Reader) -> bool:
        """Step over the marker bytes if they come next."""
        if not isinstance(self.marker, bytes):
            return False
        if not reader.left:
            raise reader.error(f"the data ends before the closing {self.marker.hex(' ').upper()}")
        end = min(reader.end, reader.pos + len(self.marker))
        if reader.data[reader.pos : end] != self.marker:
            return False
        reader.pos = end
        return True

    def is_marker(self, value: object) -> bool:
        return self.marker is not None and not isinstance(self.marker, bytes) and value == self.marker

    def require_progress(self, reader: Reader, start: int) -> None:
        if reader.pos == start:
            raise reader.error("this item takes no bytes, so the list would never end")

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        frame_memo, kept = memo or (None, None)
        memos = self.item_memos(writer, value, kept)
        if self.count:
            self.count.write(writer, scope, frame_memo, len(value), "has {} items")
        plain = self.marker is not None or self.last is not None or kept is not None
        if plain or not (writer.writing.fast and self.item.write_many(writer, scope, value)):
            self._write_items(writer, scope, value, memos)
        if isinstance(self.marker, bytes):
            writer.out += self.marker
        elif self.marker is not None:
            self.item.write(writer, scope.at(len(value)), self.marker, frame_memo)
        elif self.last is not None and not value:
            raise writer.error(f"is empty, but must end with an item for which {self.last}")

    def _write_items(self, writer: Writer, scope: Scope, values: Sequence[Any], memos: list[Any]) -> None:
        trail = writer.writing.trail
        for index, (value, memo) in enumerate(zip(values, memos, strict=True)):
            trail.append(index)
            start = len(writer.out)
            self.item.write(writer, scope.at(index), value, memo)
            writer.need(0)
            raw = self.marker if isinstance(self.marker, bytes) else None
            if self.is_marker(value) or (raw and writer.out.startswith(raw, start)):
                raise writer.error(
                    f"reads as the marker {brief(self.marker)}, which would end the list early"
                )
            if self.last is not None:
                is_last = index == len(values) - 1
                test, meaning = (
                    Operation("bool", (self.last,)),
                    "is the last item" if is_last else "is not last",
                )
                writer.demand(scope.at(index, value), test, partial(bool, is_last), meaning, polite=True)
            trail.pop()


@dataclass(eq=False)
class Slices(Items):
    """Items that lie between neighbouring offsets. The memo is the gap before them, and theirs."""

    offset: Amount
    table: Path
    anchor: Anchor
    to_end: bool
    as_stream: bool

    @property
    def greedy(self) -> bool:
        return self.to_end

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.offset,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.anchor.term,)

    def length(self, reader: Reader, scope: Scope) -> int:
        offsets = reader.number(Operation("length_of", (self.table,)), scope)
        if not offsets and not self.to_end:
            raise reader.error(f"{self.table} is empty, so it lacks the closing offset")
        reader.spend(empties=offsets)
        return offsets - (not self.to_end)

    def bound(self, reader: Reader, scope: Scope, index: int, length: int) -> int:
        """Where item ``index`` starts in the reader's data."""
        if self.to_end and index == length:
            return reader.end
        return self.anchor.position(reader, scope) + self.offset.read_signed(reader, scope.at(index))[0]

    def first(self, reader: Reader, scope: Scope, length: int) -> int:
        start = self.bound(reader, scope, 0, length) if length or not self.to_end else reader.pos
        if start < reader.pos:
            raise reader.error(f"the first offset leads back to {start:#x}, inside what comes before")
        if start > reader.end:
            raise reader.error(f"the first offset leads to 0x{start:X}, past the end at 0x{reader.end:X}")
        return start

    def window(self, reader: Reader, end: int) -> Reader:
        if end < reader.pos:
            raise reader.error(f"it would end at {end:#x}, before it starts: offsets must not fall")
        window = reader.window(end - reader.pos)
        return window.as_stream() if self.as_stream else window

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        length = self.length(reader, scope)
        gap = reader.take(self.first(reader, scope, length) - reader.pos)
        values, memos = [], []
        for index in range(length):
            reader.reading.trail.append(index)
            window = self.window(reader, self.bound(reader, scope, index + 1, length))
            value, memo = read_all(self.item, window, scope.at(index), as_stream=self.as_stream)
            values.append(value)
            memos.append(memo)
            reader.reading.trail.pop()
        return values, pack_memos(gap or None, ItemMemos.of(values, memos))

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        gap, kept = memo or (None, None)
        memos = self.item_memos(writer, value, kept)
        count = len(value) + (not self.to_end)
        meaning = f"has {plural(len(value), 'item')} and so needs {{}} offsets"
        writer.demand(scope, Operation("length_of", (self.table,)), lambda: count, meaning)
        writer.out += gap or b""
        self._align(writer, scope)
        for index in self._offsets(writer, scope, count):
            if index < len(value):
                write_all(
                    self.item, writer, scope.at(index), value[index], memos[index], as_stream=self.as_stream
                )

    def _align(self, writer: Writer, scope: Scope) -> None:
        """With a unit, the first item has to start on a whole one."""
        try:
            writer.pad(None, (self.anchor.offset(scope, writer.stream) - writer.offset) % self.offset.scale)
        except EvaluationError as error:
            raise writer.error(str(error)) from None

    def _offsets(self, writer: Writer, scope: Scope, count: int) -> Iterator[int]:
        """State each offset in turn, as the writer reaches it."""
        origin = self.anchor.offset(scope, writer.stream)
        for index in range(count):
            writer.writing.trail.append(index)
            self.offset.write(writer, scope.at(index), None, writer.offset - origin, "starts at offset {}")
            yield index
            writer.need(0)
            writer.writing.trail.pop()
