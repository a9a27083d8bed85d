"""Showing a declared record to the core's tools, as a tree of `Part`s."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

from oldbytes.core import GAP, Error, LazyList, Location, Part, Source, Stream, Type, Value

from .._engine.reader import InputStream
from .._kinds.base import OPAQUE, Kind, Nothing, Trait
from .._kinds.bit_streams import BitInteger
from .._kinds.gaps import Gap
from .._kinds.lists import Items
from .._kinds.numbers import Integer
from .._kinds.slices import Slices
from .._kinds.strings import Blob
from .._schema.records import Nested
from .edits import Mount
from .list_bodies import ArrayBody, ListBody, SlicesBody
from .spots import Body, Hole, RecordBody, Spot, holes
from .values import all_plain, comparable, plain, to_python

_SHORT_BYTES = 4096


class Tree:
    """What the parts of one mounted record share."""

    def __init__(self, mount: Mount, source: Source, stream: Stream | None) -> None:
        self.mount = mount
        self.source = source
        self.stream = stream

    def stream_of(self, stream: InputStream) -> Stream | None:
        space: Any = stream.space
        if space.title and space.shown is None:
            space.shown = Stream(space.title, Source.of(space.data))
        shown: Stream | None = space.shown if space.title else self.stream
        return shown

    def locate(self, stream: InputStream, start: int, end: int) -> Location:
        return Location.of_bytes(start, min(end, stream.end) - start, self.stream_of(stream))

    def window(self, stream: InputStream, start: int, end: int) -> Source:
        shown = self.stream_of(stream) if stream.space.title else None
        return (shown.source if shown else self.source).window(start, end - start)

    def part(self, entry: Spot | Hole) -> Part:
        if isinstance(entry, Spot):
            return SpotPart(self, entry)
        return HolePart(self, entry)


class HolePart(Part):
    type = GAP

    def __init__(self, tree: Tree, hole: Hole) -> None:
        self._tree, self.name, self.place = tree, hole.name, (hole.stream, hole.start, hole.end)

    @property
    def locations(self) -> Sequence[Location]:
        return [self._tree.locate(*self.place)]

    def content(self) -> Source:
        return self._tree.window(*self.place)

    @property
    def value(self) -> Value:
        stream, start, end = self.place
        return stream.data[start:end]


class Growing(Sequence[Part]):
    """Parts that are found in turn, only as far as they are asked for."""

    def __init__(self, parts: Iterator[Part]) -> None:
        self._rest = parts
        self._found: list[Part] = []

    def reach(self, index: int | None) -> bool:
        while index is None or index >= len(self._found):
            part = next(self._rest, None)
            if part is None:
                return False
            self._found.append(part)
        return True

    def __len__(self) -> int:
        self.reach(None)
        return len(self._found)

    @overload
    def __getitem__(self, index: int) -> Part: ...
    @overload
    def __getitem__(self, index: slice) -> list[Part]: ...
    def __getitem__(self, index: int | slice) -> Part | list[Part]:
        self.reach(index if isinstance(index, int) and index >= 0 else None)
        return self._found[index]


class SpotPart(Part):
    def __init__(self, tree: Tree, spot: Spot, name: str | None = None) -> None:
        self._tree = tree
        self._spot = spot
        self.name = name if name is not None else spot.key if isinstance(spot.key, str) else ""

    @cached_property
    def placement(self) -> bool:  # type: ignore[override]
        below: tuple[str, ...] = ()
        for spot in self._spot.lineage():
            if spot.field:
                if below in spot.field.placements:
                    return True
                below = (spot.field.name, *below)
        return False

    @cached_property
    def _reached(self) -> Body | Error:
        try:
            return self._spot.body
        except Error as error:
            return error

    @cached_property
    def type(self) -> Type:  # type: ignore[override]
        field, declared, kind = self._spot.field, self._spot.declared, self._shown_kind()
        owner = next((spot.field for spot in self._spot.lineage() if spot.field), None)
        found = owner.shown_type(kind) if owner else kind.shown_type
        may_be_absent = found.is_container and not isinstance(declared, Nested | Items)
        if may_be_absent and isinstance(getattr(self._reached, "kind", None), Nothing):
            found = OPAQUE
        return replace(found, help=field.doc) if field and field.doc else found

    def _shown_kind(self) -> Kind:
        """A union's case, found without decoding where that can be avoided."""
        declared = self._spot.declared.bare
        if declared.shown_type is not OPAQUE or isinstance(self._reached, Error):
            return declared
        return self._reached.kind

    @cached_property
    def locations(self) -> Sequence[Location]:
        spot, tree, frames = self._spot, self._tree, self._spot.frames
        if frames.is_in_sequence and (frames.error or isinstance(frames.kind, Nothing)):
            return ()
        if frames.is_in_sequence and (bits := _bit_locations(spot, tree.stream_of(spot.reader.stream))):
            return bits
        places = [(spot.reader.stream, frames.start, self._end(lambda: spot.after.pos))]
        if frames.target is not None:
            places.insert(
                0, (frames.target[1].stream, frames.target[1].pos, self._end(lambda: spot.place[2]))
            )
        elif frames.is_in_sequence and isinstance(body := self._reached, SlicesBody):
            places = [(spot.reader.stream, max(frames.start, body.first), places[0][2])]
        return [tree.locate(*place) for at, place in enumerate(places) if place[2] > place[1] or not at]

    def _end(self, find: Callable[[], int]) -> int:
        """The end of the value, or of as much of it as makes sense."""
        try:
            return find()
        except Error:
            body, frames = self._reached, self._spot.frames
            if isinstance(body, Error) or body.reader.stream.space is not self._spot.reader.stream.space:
                return frames.target[1].pos if frames.target else frames.start
            return body.furthest

    @cached_property
    def children(self) -> Sequence[Part]:
        if not self.type.is_container:
            return ()
        body = self._reached
        if isinstance(body, ListBody):
            return LazyList(len(body), lambda index: SpotPart(self._tree, body.item(index)))
        return Growing(map(self._tree.part, self._entries(body))) if isinstance(body, RecordBody) else ()

    def _entries(self, body: RecordBody) -> Iterator[Spot | Hole]:
        """Fields and padding in order, and then the gaps that take reading to find."""
        index = 0
        while index < len(body.entries) or body.advance():
            entry = body.entries[index]
            index += 1
            if isinstance(entry, Hole) or not (
                entry.field and entry.field.is_optional and entry.frames.is_left_out
            ):
                yield entry
        for spot in body.spots:
            yield from _holes_beside(spot)
        spot, mount = self._spot, self._tree.mount
        if spot.outer is not None:
            yield from spot.holes_after()
        elif mount.whole:
            stream = spot.reader.stream
            yield from holes("(before)", stream, 0, mount.at)
            yield from body.stream_holes(stream.end)

    def find(self, name: str) -> Sequence[int]:
        body, children = self._reached if self.type.is_container else None, self.children
        if not isinstance(body, RecordBody) or not isinstance(children, Growing):
            return ()
        if name.startswith("("):
            return super().find(name)
        position = 0
        while name in body.kind.layout.fields and children.reach(position):
            if children[position].name == name:
                return (position,)
            position += 1
        return ()

    @property
    def value(self) -> Value:
        return plain(self._spot.lazy_value())

    def value_at_once(self) -> Value:
        body = self._reached
        has_tail = self._spot.outer is None and self._tree.mount.whole
        if (
            isinstance(body, Error)
            or has_tail
            or (self._spot.frames.room and body.kind.is_record)
            or not _is_gapless(body)
        ):
            return None
        if body.parsed is None or body.parsed.after.reading.skipped:
            return None
        try:
            return all_plain(body.parsed.value)
        except Error:
            return None

    def child_keys(self) -> Sequence[Hashable] | None:
        body, field = self._reached, self._spot.field
        if isinstance(body, RecordBody):
            holes = (child if isinstance(child, HolePart) else None for child in self.children)
            return [
                hole.value if hole and hole.place[2] - hole.place[1] <= _SHORT_BYTES else None
                for hole in holes
            ]
        if not isinstance(body, ListBody) or type(data := body.reader.data) is not bytes or body.error:
            return None
        placements = field.placements if field else frozenset()
        if not placements and not body.kind.traits & (Trait.POINTS | Trait.BITS):
            return [data[start:end] for start, end in pairwise(body.bounds())]
        with contextlib.suppress(Error):
            return body.parsed and [comparable(value, placements) for value in body.parsed.value]
        return None

    def even_items(self) -> tuple[int, Sequence[Value]] | None:
        body = self._reached
        if not isinstance(body, ArrayBody) or not body.stride or not _is_even(body.kind.item):
            return None
        values = self.value_at_once()
        return (body.stride, values) if isinstance(values, list) else None

    @property
    def label(self) -> str | None:
        stored = self._spot.field is None or self._spot.field.stored
        with contextlib.suppress(Error):
            return "absent" if stored and isinstance(self._spot.frames.kind, Nothing) else super().label
        return None

    def content(self) -> Source:
        body, room = self._spot.body, self._spot.frames.room
        if isinstance(body.kind, Nothing):
            return Source.of(b"")
        if isinstance(body.kind, Blob) and body.kind.is_raw:
            room = body.kind.locate(body.reader.branch(), body.scope)[0]
        return self._tree.window(room.stream, room.pos, room.end) if room else super().content()

    @property
    def error(self) -> Error | None:
        return self._reached if isinstance(self._reached, Error) else self._reached.error

    @property
    def writable(self) -> bool:
        field = self._spot.field
        if self._tree.mount.splice is None or self.type.name == OPAQUE.name:
            return False
        if field and field.is_supplied:
            return False
        return not self.type.is_container or self._spot.declared.size is None

    @property
    def resizable(self) -> bool:
        kind = self._spot.declared.bare
        fixed = isinstance(kind, Items) and kind.fixed_length is not None
        return self.type.kind == "list" and self._tree.mount.splice is not None and not fixed

    def set(self, value: Value) -> None:
        spot, mount = self._spot, self._tree.mount
        kind = self._shown_kind()
        mount.assign(spot, lambda old: to_python(kind, value, old, mount.where(spot.steps)))

    def insert(self, index: int, value: Value) -> None:
        spot, mount = self._spot, self._tree.mount
        kind = spot.body.kind
        if not self.resizable or not isinstance(kind, Items):
            return super().insert(index, value)
        where = mount.where((*spot.steps, index))
        return mount.resize(
            spot,
            index,
            kind.item.blank if value is None else lambda: to_python(kind.item, value, None, where),
        )

    def remove(self, index: int) -> None:
        if not self.resizable:
            return super().remove(index)
        return self._tree.mount.resize(self._spot, index, None)


def _holes_beside(spot: Spot) -> list[Hole]:
    """A record shows its own gaps. Those of anything else are shown by the record around it."""
    try:
        kind = spot.frames.kind.bare
        if isinstance(kind, Nested) or (isinstance(kind, Blob) and kind.greedy):
            return []
        body = spot.body if spot.frames.room or isinstance(kind, Items) else None
        before = (
            holes("(gap)", body.reader.stream, body.reader.pos, body.first)
            if isinstance(body, SlicesBody)
            else []
        )
        return before + (spot.holes_after() if body and not isinstance(body, RecordBody) else [])
    except Error:
        return []


def all_kinds(kind: Kind) -> Iterator[Kind]:
    for inner in kind.walk():
        yield inner
        for layout in inner.layout.reachable if isinstance(inner, Nested) else ():
            yield from layout.kinds()


def _is_gapless(body: Body) -> bool:
    """Whether no padding can be in it. Long bytes that are not in memory are left to their own parts."""
    in_memory, known = type(body.reader.data) is bytes, vars(body.kind)
    if "_gaps" not in known:
        kinds = list(all_kinds(body.kind))
        known["_gaps"] = Trait.POINTS in body.kind.traits or any(
            isinstance(kind, Gap | Slices) for kind in kinds
        )
        known["_long"] = any(
            kind.is_raw and (kind.size is None or kind.size > _SHORT_BYTES) for kind in kinds
        )
    return not known["_gaps"] and (in_memory or not known["_long"])


def _is_even(kind: Kind) -> bool:
    """Whether every value has the same parts in the same places."""
    return all(
        inner.size is not None and inner.bare is inner and inner.shown_type is not OPAQUE
        for inner in all_kinds(kind)
    )


def _bit_locations(spot: Spot, stream: Stream | None) -> list[Location]:
    """Those of a field that need not fill whole bytes; none for any other."""
    kind, reader = spot.frames.kind, spot.frames.reader
    if isinstance(kind, Integer) and kind.bits:
        pos, size, shift, width, endian = (
            reader.pos,
            kind.size,
            kind.shift,
            kind.width,
            kind.pin or spot.scope.endian,
        )
    elif isinstance(kind, BitInteger) and not spot.body.error:
        pos, after, endian = reader.pos - (reader.spare_bits > 0), spot.after, kind.order
        size, used = after.pos - pos, -reader.spare_bits & 7
        shift, width = after.spare_bits if endian == "big" else used, 8 * size - used - after.spare_bits
    else:
        return []
    if endian == "little":
        return [Location(8 * pos + shift, width, stream)]
    locations = []
    for byte in reversed(range(shift // 8, (shift + width - 1) // 8 + 1)):
        low, high = max(shift, 8 * byte), min(shift + width, 8 * byte + 8)
        locations.append(Location(8 * (pos + size - 1 - byte) + low % 8, high - low, stream))
    return locations
