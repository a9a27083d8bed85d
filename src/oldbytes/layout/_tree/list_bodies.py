"""The bodies of lists: where their items lie, found by arithmetic where that can be done."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from oldbytes.core import Error, LazyList

from .._engine.reader import Reader
from .._errors import ParseError
from .._expr.scope import Scope
from .._kinds.base import Kind, Trait
from .._kinds.frames import Frame
from .._kinds.lists import Array, Items
from .._kinds.slices import Slices
from .._schema.records import Nested
from .spots import Body, Spot

_SMALL_BYTES = 4096


class LazyItems(LazyList[Any]):
    """Stands for a list in expressions."""

    def __init__(self, body: ListBody) -> None:
        super().__init__(len(body), body.item_value)
        self._spot_ = body.item


class ListBody(Body):
    kind: Items

    def __init__(self, spot: Spot, kind: Items, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self._failure: Error | None = None
        self._kept: dict[int, Spot] = {}
        self._after = reader

    def _place_of(self, index: int) -> tuple[Kind, Reader, Scope]:
        raise NotImplementedError

    def _count_items(self) -> int:
        """Also sets ``reached``, and ``_after`` or ``_failure``."""
        raise NotImplementedError

    def bounds(self) -> Sequence[int]:
        """In a sound list, where each item starts, and where the last ends."""
        raise NotImplementedError

    @cached_property
    def _length(self) -> int:
        return self._count_items()

    def __len__(self) -> int:
        return self._length

    def item(self, index: int) -> Spot:
        if index not in self._kept:
            if len(self._kept) > 64:
                self._kept.clear()
            self._kept[index] = Spot(*self._place_of(index), self.spot, index)
        return self._kept[index]

    def item_value(self, index: int) -> Any:
        if whole := vars(self).get("parsed"):
            return whole.value[index]
        kind = self.kind.item
        is_small = (
            isinstance(kind, Nested)
            and kind.size is not None
            and kind.size <= _SMALL_BYTES
            and not kind.traits
        )
        parsed = self.parse(*self._place_of(index)) if is_small else None
        return parsed.value if parsed else self.item(index).lazy_value()

    @property
    def spots(self) -> Sequence[Spot]:
        return LazyList(len(self), self.item)

    @property
    def error(self) -> Error | None:
        len(self)
        return self._failure

    def _step_through(self) -> Reader:
        if error := self.error:
            raise error
        return self._after

    def lazy_value(self) -> Any:
        self._step_through()
        return LazyItems(self)


class ArrayBody(ListBody, of=Array):
    kind: Array

    def __init__(self, spot: Spot, kind: Array, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self.items = reader.branch()
        self.count = kind.read_count(self.items, scope)[0]
        self.stride = kind.stride
        self.starts: list[int] = []
        self._bits: dict[int, tuple[int, int]] = {}
        self._values: list[Any] = []

    def _place_of(self, index: int) -> tuple[Kind, Reader, Scope]:
        reader = self.items.branch(
            index, pos=self.starts[index] if self.stride is None else self.items.pos + index * self.stride
        )
        reader.reading.bits = self._bits.get(index, reader.reading.bits)
        return (
            self.kind.item,
            reader,
            self.scope.at(index, self._values if self.stride is None else LazyList(index, self.item_value)),
        )

    @property
    def is_cheap_to_parse(self) -> bool:
        if self.stride is None:
            len(self)  # That parses it if it is cheap, and notes the items' places on the way.
            return "parsed" in vars(self)
        return super().is_cheap_to_parse

    def _count_items(self) -> int:
        self.reached = self.items.pos
        try:
            if self.stride is not None:
                return self._measure(self.stride)
            if type(self.reader.data) is bytes and not self.kind.traits & (Trait.DECODES | Trait.BITS):
                if parsed := self.parse(self.kind, self.reader, self.scope, self.starts):
                    vars(self)["parsed"], (self._values, self._after) = parsed, parsed
                    return len(self._values)
                self.starts.clear()
            self.kind.scan(after := self.items.branch(), self.scope, self.count, self._values, self._take)
            self._after = after
            return len(self._values)
        except Error as error:
            left = self.items.left
            self._failure = (
                self.kind.blame_count(error, self.count, left) if isinstance(error, ParseError) else error
            )
        found = left // self.stride if self.stride else len(self._values)
        has_begun = self.stride is not None or found < len(self.starts)
        return found + (
            has_begun and isinstance(self.kind.item, Nested | Items) and self.reached < self.items.end
        )

    def bounds(self) -> Sequence[int]:
        if self.stride is not None:
            return [self.items.pos + index * self.stride for index in range(len(self) + 1)]
        return [*self.starts[: len(self)], self.after.pos]

    def _measure(self, stride: int) -> int:
        wanted = -(-self.items.left // stride) if self.count is None else self.count
        found = min(wanted, self.items.left // stride) if stride else wanted
        self.reached += found * stride
        if found < wanted:
            _ = self.item(found).after
        self._after = self.items.branch(pos=self.reached)
        return found

    def _take(self, reader: Reader, scope: Scope) -> tuple[Any, None]:
        index, value = len(self.starts), None
        self.starts.append(reader.pos)
        self.reached = reader.pos
        if Trait.BITS in self.kind.traits:
            self._bits[index] = reader.reading.bits
        spot = self.item(index)
        is_empty = (spot.after.pos, spot.after.spare_bits) == (reader.pos, reader.spare_bits)
        if is_empty and self.kind.item.is_solid:  # It cannot fit its frame, and any count of frames would.
            self.kind.item.read(reader, scope)
        reader.pos, reader.reading.bits = spot.after.pos, spot.after.reading.bits
        if self.kind.looks_at_items or Trait.PREVIOUS in self.kind.traits:
            parsed = self.parse(spot.declared, spot.reader, spot.scope)
            value = parsed.value if parsed else spot.lazy_value()
        self.reached = reader.pos
        return value, None


class SlicesBody(ListBody, of=Slices):
    kind: Slices

    def __init__(self, spot: Spot, kind: Slices, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        self.count = kind.length(reader, scope)
        self.first = kind.first(reader, scope, self.count)

    def _place_of(self, index: int) -> tuple[Kind, Reader, Scope]:
        reader = self.reader.branch(index, pos=self.kind.bound(self.reader, self.scope, index))
        kind = self.kind.each if self.first <= reader.pos <= reader.end else _Outside(self.kind.item, False)
        return kind, reader, self.scope.at(index, LazyList(index, self.item_value))

    @property
    def is_cheap_to_parse(self) -> bool:
        return "parsed" in vars(self) or (Trait.POINTS in self.kind.traits and super().is_cheap_to_parse)

    def bounds(self) -> Sequence[int]:
        return [
            self.kind.bound(self.reader, self.scope, index) for index in range(self.count + bool(self.count))
        ]

    def _count_items(self) -> int:
        """Offsets in the middle are checked when their items are used, unless the last is wrong."""
        self.reached = self.kind.bound(self.reader, self.scope, self.count) if self.count else self.first
        if not self.first <= self.reached <= self.reader.end:
            self.reached = self.first
            for index in range(self.count):
                try:
                    self.reached = self.item(index).after.pos
                except Error as error:
                    self._failure = error
                    return index
        self._after = self.reader.branch(pos=self.reached)
        return self.count


class _Outside(Frame):
    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        raise reader.error("its offset lies outside the data that the list covers")
