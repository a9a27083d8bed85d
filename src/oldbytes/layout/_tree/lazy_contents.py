"""What lies at a spot: a single value, or a record or list whose parts are found as they are needed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from oldbytes.core import Error, LazyList, limits

from .._engine.reader import Reader
from .._errors import ParseError
from .._expr.scope import WHOLE_RECORD, Scope, Span
from .._kinds.base import Amount, Kind
from .._kinds.lists import Array, Items, Slices
from .._kinds.sized import Gap, Sized
from .._kinds.strings import Blob
from .._schema.record_layout import Nested, Step
from .._schema.specs import Const
from .unwrapping import Hole, branch, has_pointers, holes

if TYPE_CHECKING:
    from .lazy_nodes import Spot


_SMALL_RECORD_BYTES = 4096


class Body:
    """A value with nothing inside it; and the base of records and lists."""

    def __init__(self, spot: Spot, kind: Kind, reader: Reader, scope: Scope) -> None:
        self.spot = spot
        self.kind = kind
        self.reader = reader
        self.scope = scope
        self.reached = reader.pos  # The end of what has been made sense of.

    @cached_property
    def content(self) -> Reader:
        """For bytes and text, a reader of what is inside the prefix or terminator."""
        assert isinstance(self.kind, Blob)
        reader = branch(self.reader)
        content = self.kind.locate(reader, self.scope)[0]
        self.reached = reader.pos
        return content

    @cached_property
    def value_and_memo(self) -> tuple[Any, Any]:
        reader = branch(self.reader)
        result = self.kind.read(reader, self.scope)
        self.reached = reader.pos
        field = self.spot.field
        if field and (mismatch := field.const_mismatch(result[0])):
            raise self.reader.error(mismatch)
        return result

    @property
    def end(self) -> int:
        if self.kind.size is not None:
            self.reader.need(self.kind.size)
            return self.reader.pos + self.kind.size
        _ = self.content if isinstance(self.kind, Blob) else self.value_and_memo
        return self.reached

    @property
    def error(self) -> Error | None:
        try:
            _ = self.end
        except Error as error:
            return error
        return None

    @property
    def spots(self) -> Sequence[Spot]:
        return ()

    @property
    def furthest(self) -> int:
        """In broken data, the end of the last value that could be read, at any depth."""
        last = self.spots[-1] if self.error and self.spots else None
        with contextlib.suppress(Error):
            if last is not None and last.frames.end is None:
                return max(self.reached, last.body.furthest)
        return self.reached

    def lazy_value(self) -> Any:
        return self.value_and_memo[0]


class Fields:
    """Stands for a record in expressions."""

    def __init__(self, body: RecordBody) -> None:
        self._body = body

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = self._body.field(name).lazy_value()
        return value


class Spans(dict[str, Span]):
    def __init__(self, body: RecordBody) -> None:
        self._body = body

    def __missing__(self, name: str) -> Span:
        try:
            return self._body.field(name).span
        except AttributeError:
            raise KeyError(name) from None


class RecordBody(Body):
    kind: Nested

    def __init__(self, spot: Spot, kind: Nested, reader: Reader, scope: Scope) -> None:
        reader = branch(reader)
        reader.reading.depth += 1
        if reader.reading.depth > limits.nesting:
            reader.require("nesting", reader.reading.depth, "the depth of records inside records")
        if not kind.layout.least_size:
            reader.spend(empties=1)
        super().__init__(spot, kind, reader, scope)
        span = reader.span_from(reader.offset)
        self.inner = kind.layout.scope(
            Fields(self), None if scope.record is None else scope, span, kind.order(scope.order)
        )
        self.inner.spans = Spans(self)
        self.inner.spans[WHOLE_RECORD] = span
        self.entries: list[Spot | Hole] = []
        self._by_name: dict[str, Spot] = {}
        self._failure: Error | None = None
        self._scan = self._scan_steps()
        self._scanning = False

    def advance(self) -> bool:
        """Find one more entry, if there is one."""
        if self._scanning:  # An expression is looking for a field that comes after its own.
            return False
        self._scanning = True
        try:
            entry = next(self._scan, None)
        except Error as error:
            entry, self._failure = None, error
        finally:
            self._scanning = False
        if entry is not None and not isinstance(entry, Hole):
            self._by_name[str(entry.key)] = entry
        if entry is not None:
            self.entries.append(entry)
        return entry is not None

    def _scan_steps(self) -> Iterator[Spot | Hole]:
        for step in self.kind.layout.steps:
            if step.fields:
                yield from self._scan_fields(step)
                continue
            reader = branch(self.reader, step.name, self.reached)
            assert isinstance(step.kind, Gap)
            size = step.kind.measure(reader, self.inner)
            reader.window(min(size, reader.left) if step.kind.closing else size)
            yield from holes("(padding)", reader.stream, self.reached, reader.pos)
            self.reached = reader.pos

    def _scan_fields(self, step: Step) -> Iterator[Spot | Hole]:
        for field in step.fields:
            spot = self.spot.child(
                field.kind, branch(self.reader, field.name, self.reached), self.inner, field.name, field
            )
            if isinstance(field.role, Const):
                spot.lazy_value()
            if not isinstance(field.kind, Nested | Items):
                yield from holes("(padding)", self.reader.stream, self.reached, spot.frames.start)
                if spot.frames.end is None and not isinstance(spot.frames.kind, Nested | Items):
                    _ = spot.end  # A value that is cut short is left out; a list or record is shown in part.
            yield spot
        self.reached = spot.end

    def field(self, name: str) -> Spot:
        while name not in self._by_name:
            if not self.advance():
                raise self._failure or AttributeError(name)
        return self._by_name[name]

    @property
    def error(self) -> Error | None:
        while self.advance():
            pass
        return self._failure

    @property
    def end(self) -> int:
        size = self.kind.size
        if size is not None and size <= self.reader.left:
            return self.reader.pos + size
        if error := self.error:
            raise error
        return self.reached

    @property
    def spots(self) -> Sequence[Spot]:
        _ = self.error
        return list(self._by_name.values())

    def lazy_value(self) -> Any:
        return self.inner.record


def quick_record(kind: Kind, reader: Reader, scope: Scope) -> Any:
    """A small self-contained record, by generated code, which is far cheaper than its spots."""
    if isinstance(kind, Nested) and kind.size is not None and kind.size <= _SMALL_RECORD_BYTES:
        return (kind.read_many(reader, scope, 1) or [None])[0]
    return None


class ListBody(Body):
    kind: Items

    def __init__(self, spot: Spot, kind: Items, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self._failure: Error | None = None
        self._kept: dict[int, Spot] = {}

    def __len__(self) -> int:
        raise NotImplementedError

    def _make(self, index: int) -> Spot:
        raise NotImplementedError

    def item(self, index: int) -> Spot:
        """Items with pointers are kept, since following one twice would be counted twice."""
        if index not in self._kept:
            if len(self._kept) > 64 and not has_pointers(self.kind.item):
                self._kept.clear()
            self._kept[index] = self._make(index)
        return self._kept[index]

    @property
    def spots(self) -> Sequence[Spot]:
        return LazyList(len(self), self.item)

    @property
    def error(self) -> Error | None:
        len(self)
        return self._failure

    @property
    def end(self) -> int:
        if error := self.error:
            raise error
        return self.reached

    def lazy_value(self) -> Any:
        if error := self.error:
            raise error
        return LazyList(len(self), self._item_value)

    def _item_value(self, index: int) -> Any:
        return self.item(index).lazy_value()


class ArrayBody(ListBody):
    kind: Array

    def __init__(self, spot: Spot, kind: Array, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self.items = branch(reader)
        self.count = kind.read_count(self.items, scope)[0] if kind.count else None
        self.stride = kind.item.size if kind.count or kind.to_end else None
        self._starts: list[int] = []

    def _start(self, index: int) -> int:
        return self._starts[index] if self.stride is None else self.items.pos + index * self.stride

    def _make(self, index: int) -> Spot:
        reader = branch(self.items, index, self._start(index))
        return self.spot.child(self.kind.item, reader, self.scope.at(index), index)

    def _item_value(self, index: int) -> Any:
        reader = Reader(self.items.reading, self.items.stream, self._start(index), self.items.end)
        record = quick_record(self.kind.item, reader, self.scope)
        return self.item(index).lazy_value() if record is None else record

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        self.reached, self._found = self.items.pos, 0
        try:
            self._scan() if self.stride is None else self._measure(self.stride)
        except Error as error:
            left = self.items.left
            self._failure = (
                self.kind.blame_count(error, self.count, left) if isinstance(error, ParseError) else error
            )
            return (
                self._found
                + (self._found < len(self._starts) or self.stride is not None) * self._shown_in_part()
            )
        return self._found

    def _shown_in_part(self) -> bool:
        return isinstance(self.kind.item, Nested | Items) and self.reached < self.items.end

    def _measure(self, stride: int) -> None:
        wanted = -(-self.items.left // stride) if self.count is None else self.count
        self._found = min(wanted, self.items.left // stride) if stride else wanted
        self.reached += self._found * stride
        if self._found < wanted:
            _ = self.item(self._found).end

    def _scan(self) -> None:
        kind, reader = self.kind, branch(self.items)
        in_memory = isinstance(reader.data, bytes) and kind.marker is None and kind.last is None
        while self._found != self.count and not (kind.to_end and not reader.left):
            if kind.at_raw_marker(reader):
                break
            start, index = reader.pos, self._found
            self._starts.append(start)
            if not (in_memory and kind.item.read_many(reader, self.scope, 1)):
                reader.pos = self.item(index).end
            if (
                kind.marker is not None
                and not isinstance(kind.marker, bytes)
                and kind.is_marker(self._item_value(index))
            ):
                break
            self._found, self.reached = index + 1, reader.pos
            if kind.last is not None and reader.evaluate(
                kind.last, self.scope.at(index, self._item_value(index))
            ):
                break
            if self.count is None:
                kind.require_progress(reader, start)
        self.reached = reader.pos


class SlicesBody(ListBody):
    kind: Slices

    def __init__(self, spot: Spot, kind: Slices, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self.count = kind.length(reader, scope)
        self.first = kind.first(reader, scope, self.count)

    def _bounds(self, index: int) -> tuple[int, int]:
        start, end = (self.kind.bound(self.reader, self.scope, at, self.count) for at in (index, index + 1))
        return start, end

    def _make(self, index: int) -> Spot:
        start, end = self._bounds(index)
        framed = Slice(self.kind.item, Amount(), self.kind.as_stream, self.kind, self.first, end)
        return self.spot.child(framed, branch(self.reader, index, start), self.scope.at(index), index)

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        """Offsets in the middle are checked when their items are used, unless the last is wrong."""
        end = self.kind.bound(self.reader, self.scope, self.count, self.count) if self.count else self.first
        self.reached = end
        if self.first <= end <= self.reader.end:
            return self.count
        self.reached = self.first
        for index in range(self.count):
            try:
                self.reached = self.item(index).end
            except Error as error:
                self._failure = error
                return index
        return self.count


@dataclass(eq=False)
class Slice(Sized):
    """One item of `Slices`, whose bounds have been looked up."""

    slices: Slices
    first: int
    until: int

    def enter(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        if not self.first <= reader.pos <= reader.end:
            raise reader.error("its offset lies outside the data that the list covers")
        return self.slices.window(reader, self.until), None
