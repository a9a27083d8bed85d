"""Spots as the core's Parts."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, overload

from oldbytes.core import GAP, Error, LazyList, Leaf, Location, Part, Source, Stream, Type, Value

from .._engine.reader import InputStream
from .._kinds.choices import Conditional, Nothing
from .._kinds.lists import Array, Items
from .._kinds.numbers import Integer
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Nested
from .._schema.references import value_kind
from .._schema.specs import Const
from .bulk_values import bulk_value, even_items
from .edits import Mount
from .lazy_contents import ArrayBody, Body, ListBody, RecordBody, SlicesBody
from .lazy_nodes import Spot, stream_holes
from .unwrapping import Hole, holes
from .values import OPAQUE, plain, to_python, type_of


class Tree:
    """What the parts of one mounted record share."""

    def __init__(self, mount: Mount, source: Source, stream: Stream | None) -> None:
        self.mount = mount
        self.source = source
        self.stream = stream

    def stream_of(self, stream: InputStream) -> Stream | None:
        space: Any = stream.space
        if not space.decoded_from:
            return self.stream
        if "shown" not in vars(space):
            space.shown = Stream(space.decoded_from, Source.of(space.data))
        shown: Stream = space.shown
        return shown

    def locate(self, stream: InputStream, start: int, end: int) -> Location:
        return Location.of_bytes(start, min(end, stream.end) - start, self.stream_of(stream))

    def window(self, stream: InputStream, start: int, end: int) -> Source:
        shown = self.stream_of(stream) if stream.space.decoded_from else None
        return (shown.source if shown else self.source).window(start, end - start)

    def part(self, entry: Spot | Hole) -> Part:
        if isinstance(entry, Spot):
            return SpotPart(self, entry)
        place = (entry.stream, entry.start, entry.end)
        return Leaf(entry.name, GAP, self.window(*place), [self.locate(*place)])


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
        field = self._spot.field
        if field and not field.stored:
            found = _computed_type(field.annotation)
        else:
            found = type_of(self._shown_kind())
            may_be_absent = found.is_container and not isinstance(self._spot.declared, Nested | Items)
            if may_be_absent and isinstance(getattr(self._reached, "kind", None), Nothing):
                found = Type("text", OPAQUE)
        return replace(found, help=field.doc) if field and field.doc else found

    def _shown_kind(self) -> Any:
        """A union's case, found without decoding where that can be avoided."""
        declared = value_kind(self._spot.declared)
        if type_of(declared).name != OPAQUE or isinstance(self._reached, Error):
            return declared
        return self._reached.kind

    @cached_property
    def locations(self) -> Sequence[Location]:
        spot, tree = self._spot, self._tree
        try:
            frames = spot.frames
        except Error:
            return ()
        if isinstance(spot.declared, Integer) and spot.declared.bits:
            return _bit_locations(spot.declared, spot, tree.stream_of(spot.reader.stream))
        places = [(spot.reader.stream, frames.start, self._end(lambda: spot.end))]
        if frames.target is not None:
            places.insert(0, (frames.target.stream, frames.target.pos, self._end(lambda: spot.target_end)))
        elif isinstance(frames.kind, Nothing) and frames.end is None:
            return ()
        elif isinstance(self._slices(), SlicesBody):
            places = [(spot.reader.stream, max(frames.start, self._slices().first), places[0][2])]
        return [tree.locate(*place) for at, place in enumerate(places) if place[2] > place[1] or not at]

    def _slices(self) -> Any:
        return self._reached if self._spot.frames.end is None else None

    def _end(self, find: Callable[[], int]) -> int:
        """The end of the value, or of as much of it as makes sense."""
        try:
            return find()
        except Error:
            body = self._reached
            if isinstance(body, Error) or body.reader.stream.space is not self._spot.reader.stream.space:
                target = self._spot.frames.target
                return target.pos if target else self._spot.frames.start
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
            if (
                isinstance(entry, Hole)
                or not isinstance(entry.declared, Conditional)
                or not entry.frames.absent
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
            yield from (
                holes("(unread)", stream, body.furthest, stream.end)
                if body.error
                else stream_holes(spot, stream, body.end)
            )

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
        has_tail = self._spot.outer is None and self._tree.mount.whole
        return None if has_tail else bulk_value(self._spot)

    def even_items(self) -> tuple[int, list[Value]] | None:
        return even_items(self._reached) if isinstance(self._reached, ArrayBody) else None

    @property
    def label(self) -> str | None:
        stored = self._spot.field is None or self._spot.field.stored
        with contextlib.suppress(Error):
            return "absent" if stored and isinstance(self._spot.frames.kind, Nothing) else super().label
        return None

    def content(self) -> Source:
        body = self._spot.body
        if isinstance(body.kind, Nothing):
            return Source.of(b"")
        if isinstance(body.kind, Blob) and not isinstance(body.kind, Chars):
            return self._tree.window(body.content.stream, body.content.pos, body.content.end)
        return super().content()

    @property
    def error(self) -> Error | None:
        return self._reached if isinstance(self._reached, Error) else self._reached.error

    @property
    def writable(self) -> bool:
        field = self._spot.field
        if self._tree.mount.splice is None or self.type.name == OPAQUE:
            return False
        if field and (not field.stored or field.follows or isinstance(field.role, Const)):
            return False
        return not self.type.is_container or self._spot.declared.size is None

    @property
    def resizable(self) -> bool:
        kind = value_kind(self._spot.declared)
        fixed = isinstance(kind, Array) and kind.count is not None and kind.count.constant is not None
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
        frames = spot.frames
        plain_bytes = isinstance(kind := value_kind(frames.kind), Blob) and kind.greedy
        if isinstance(kind, Nested) or plain_bytes or not (frames.room or isinstance(kind, Items)):
            return []
        body = spot.body
        before = (
            holes("(gap)", body.reader.stream, body.reader.pos, body.first)
            if isinstance(body, SlicesBody)
            else []
        )
        return before + spot.holes_after()
    except Error:
        return []


def _computed_type(annotation: object) -> Type:
    kinds: dict[object, Type] = {
        bool: Type("bool"),
        float: Type("float"),
        str: Type("text"),
        bytes: Type("bytes"),
    }
    return kinds.get(annotation, Type("integer"))


def _bit_locations(kind: Integer, spot: Spot, stream: Stream | None) -> list[Location]:
    start = 8 * spot.reader.pos
    if (kind.pin or spot.scope.endian) == "little":
        return [Location(start + kind.shift, kind.width, stream)]
    locations = []
    for byte in reversed(range(kind.shift // 8, (kind.shift + kind.width - 1) // 8 + 1)):
        low, high = max(kind.shift, 8 * byte), min(kind.shift + kind.width, 8 * byte + 8)
        locations.append(Location(start + 8 * (kind.size - 1 - byte) + low % 8, high - low, stream))
    return locations
