"""A dungeon as a tree of parts: the declared records, with names for their numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from oldbytes.core import (
    GAP,
    LIST,
    RECORD,
    Branch,
    LazyList,
    Leaf,
    Location,
    Part,
    Source,
    Stream,
    Type,
    UnsupportedError,
    Value,
    uncovered,
)
from oldbytes.layout import Record, describe, record_part

from .._drawing.plan import label_of
from .._edit.editor import Editor, replace_map_list
from .._format import prefix_code
from .._format.detect import CHECKSUM_BYTES
from .._format.structure import CompressionHeader, Header, MapDescriptor, SquareRecord
from .._format.things import END, NONE, Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Script, stored_text
from .._model.list_walk import Survey
from .._model.maps import LISTS
from .._model.sensors import DATA_NAMES, reading_of
from .._textform import square_words

_U8 = Type("integer", "u8", minimum=0, maximum=0xFF)
_U16 = Type("integer", "u16", minimum=0, maximum=0xFFFF)
_REFERENCE = replace(
    _U16,
    name="Thing",
    choices={"end": END, "none": NONE},
    help="Index, type << 10 and cell << 14. 0xFFFE ends a list, 0xFFFF is none, and 0 is door 0",
)
_NAMED: Mapping[str, vocabulary.Names] = {
    "direction": vocabulary.DIRECTIONS,
    "scope": vocabulary.SCOPES,
    "effect": vocabulary.EFFECTS,
    "behaviour": vocabulary.BEHAVIOURS,
    "door_set_0": vocabulary.DOOR_SETS,
    "door_set_1": vocabulary.DOOR_SETS,
}
_PLAIN_SQUARES = {
    SquareRecord(element=int(element)).build()[0] | low_bits: str(element)
    for element in (Element.WALL, Element.CORRIDOR)
    for low_bits in range(16)
}
"""Most squares, whose label takes no looking up."""
_REFERS_TO = {"map": "maps", "text": "things.text"}
_DERIVED = frozenset(
    {"map_data_size", "map_count", "text_size_words", "first_thing_count", "thing_counts", *LISTS.values()}
)


def _named(type: Type, names: vocabulary.Names) -> Type:
    return replace(type, kind="enum", choices={name: number for number, name in names.items()})


def _number(value: Value) -> int:
    assert isinstance(value, int)
    return value


class _Derived(Leaf):
    def set(self, value: Value) -> None:
        raise UnsupportedError("it is worked out from what it counts or places; change that instead")


class _Encoding(_Derived):
    """Follows from the dungeon inside the compression, which is what ``diff`` compares."""

    placement = True


class _Retyped(Part):
    """A field of a record under another type, which has names for its numbers."""

    def __init__(self, part: Part, type: Type) -> None:
        self.name, self.type, self._part = part.name, type, part

    @property
    def locations(self) -> Sequence[Location]:
        return self._part.locations

    @property
    def value(self) -> Value:
        return self._part.value

    @property
    def label(self) -> str | None:
        return str(Thing(_number(self.value))) if self.type is _REFERENCE else super().label

    @property
    def writable(self) -> bool:
        return True

    def set(self, value: Value) -> None:
        self._part.set(value)


def _read_only(part: Part) -> Part:
    if part.type.is_container:
        return Branch(part.name, part.type, [_read_only(child) for child in part.children], part.locations)
    return part if part.type is GAP else _Derived(part.name, part.type, part.value, part.locations)


class Tree:
    """The parts lie in ``plain``, the file without compression.

    They are set through ``write``, which replaces some of its bytes, or ``change``, which runs an edit.
    """

    def __init__(
        self,
        write: Callable[[int, int, bytes], object],
        change: Callable[[Callable[[Editor], object]], object],
        survey: Survey,
        file: Source,
        plain: bytes,
    ) -> None:
        self._write, self._change, self._survey, self._file = write, change, survey, file
        self._dungeon = survey.dungeon
        self._plain = Source.of(plain)
        self._stream = Stream("unpacked", self._plain) if self._dungeon.compression else None
        self._position = len(self._dungeon.saved_game)

    def root(self) -> Part:
        dungeon = self._dungeon
        header = self._record(Header, self._take(_size(Header)))
        descriptors = self._take(len(dungeon.maps) * _size(MapDescriptor))
        tables = [
            self._words("column_index", dungeon.column_index, _U16),
            self._words("first_things", dungeon.first_things, _REFERENCE),
            *self._texts(self._take(2 * len(dungeon.text_words))),
            Branch("things", RECORD, [self._pool(type) for type in ThingType]),
        ]
        data = self._take(len(dungeon.stored.map_data.data))
        maps = Branch("maps", LIST, LazyList(len(dungeon.maps), partial(self._map, descriptors, data)))
        fields = [_read_only(part) if part.name in _DERIVED else part for part in header.children]
        parts = [*self._wrapping(), *fields, maps, *tables, *self._map_gaps(data), *self._checksum()]
        return Branch("", RECORD, parts, [Location.of_bytes(0, len(self._file))])

    def _take(self, size: int) -> int:
        """The offset of the next section."""
        self._position += size
        return self._position - size

    def _at(self, offset: int, size: int) -> list[Location]:
        return [Location.of_bytes(offset, size, self._stream)]

    def _gap(self, name: str, offset: int, size: int) -> Part:
        return Leaf(name, GAP, self._plain.read(offset, size), self._at(offset, size))

    def _wrapping(self) -> Iterator[Part]:
        if saved := self._dungeon.saved_game:
            yield self._gap("saved_game", 0, len(saved))
        if packed := self._dungeon.compression:
            header = record_part(CompressionHeader, self._file, endian=packed.byte_order)
            fields = [self._compression_field(it) for it in header.children]
            size = len(self._file) - prefix_code.HEADER_BYTES
            stream = self._file.window(prefix_code.HEADER_BYTES, size)
            fields.append(
                _Encoding("stream", GAP, stream, [Location.of_bytes(prefix_code.HEADER_BYTES, size)])
            )
            yield Branch("compression", RECORD, fields, [Location.of_bytes(0, len(self._file))])

    def _compression_field(self, part: Part) -> Part:
        def store(value: Value) -> None:
            self._change(lambda editor: setattr(editor.dungeon.compression, "dungeon_id", value))

        if part.name != "dungeon_id":
            return _Encoding(part.name, part.type, part.value, part.locations)
        return Leaf(part.name, part.type, part.value, part.locations, store=store)

    def _record(
        self,
        record: type[Record],
        at: int,
        names: Mapping[str, vocabulary.Names] = _NAMED,
        label: str | None = None,
    ) -> Part:
        order, write = self._dungeon.byte_order, self._write
        part = record_part(record, self._plain, at, endian=order, stream=self._stream, write=write)
        return Branch(
            "",
            part.type,
            lambda: [self._field(it, names) for it in part.children],
            part.locations,
            label=label,
        )

    def _field(self, part: Part, names: Mapping[str, vocabulary.Names]) -> Part:
        if part.type.is_container:
            return Branch(
                part.name, part.type, [self._field(it, names) for it in part.children], part.locations
            )
        if part.name.startswith("unused"):
            return self._gap(part.name, part.locations[0].start, part.locations[0].bit_count // 8)
        if part.name in names:
            return _Retyped(part, _named(part.type, names[part.name]))
        if part.name in ("next", "slot"):
            return _Retyped(part, _REFERENCE)
        if part.name in _REFERS_TO and part.type.name != "u16":
            return _Retyped(part, replace(part.type, refers_to=_REFERS_TO[part.name]))
        return part

    def _integer(self, name: str, type: Type, value: int, at: int, label: str | None = None) -> Part:
        size = 1 if type.maximum == _U8.maximum else 2

        def store(new: Value) -> None:
            self._write(at, size, _number(new).to_bytes(size, self._dungeon.byte_order))

        if type is _REFERENCE:
            label = str(Thing(value))
        return Leaf(name, type, value, self._at(at, size), store=store, label=label)

    def _words(self, name: str, words: Sequence[int], type: Type) -> Part:
        at = self._take(2 * len(words))
        items = LazyList(len(words), lambda index: self._integer("", type, words[index], at + 2 * index))
        return Branch(name, LIST, items, self._at(at, 2 * len(words)))

    def _checksum(self) -> Iterator[Part]:
        if self._dungeon.stored.checksum is not None:
            yield self._integer("checksum", _U16, self._dungeon.stored.checksum, self._take(CHECKSUM_BYTES))

    def _texts(self, at: int) -> Iterator[Part]:
        dungeon, script = self._dungeon, Script(self._dungeon)
        size = len(dungeon.text_words)
        spans = [
            (min(record.offset, size), min(stored_text(dungeon, index).stop, size))
            for index, record in enumerate(dungeon.things.text)
        ]

        def text(index: int) -> Part:
            def store(value: Value) -> None:
                self._change(lambda editor: editor.set_text(index, str(value)))

            start, stop = spans[index]
            label = "free" if dungeon.things.text[index].next == NONE else None
            place = self._at(at + 2 * start, 2 * (stop - start))
            return Leaf("", Type("text"), script.read(index), place, store=store, label=label)

        yield Branch("texts", LIST, LazyList(len(spans), text), self._at(at, 2 * size))
        for start, stop in uncovered(spans, 0, size):
            yield self._gap("unused_text", at + 2 * start, 2 * (stop - start))

    def _pool(self, type: ThingType) -> Part:
        pool = self._dungeon.things.pool(type)
        at = self._take(len(pool.data))

        def item(index: int) -> Part:
            thing = Thing.of(type, index) if index < type.cap else None
            label = label_of(self._survey, thing) if thing else None
            return self._record(
                pool.record, at + index * pool.record_bytes, self._names_in(type, thing), label
            )

        return Branch(str(type), LIST, LazyList(len(pool), item), self._at(at, len(pool.data)))

    def _names_in(self, type: ThingType, thing: Thing | None) -> Mapping[str, vocabulary.Names]:
        if type in vocabulary.KINDS:
            return {**_NAMED, "kind": vocabulary.KINDS[type]}
        home = self._survey.home(thing) if thing else None
        if thing and home and type is ThingType.SENSOR:
            reading = reading_of(self._survey, thing)
            data = DATA_NAMES.get(reading.data_meaning)
            return {**_NAMED, "kind": reading.kinds, **({"data": data} if data else {})}
        return _NAMED

    def _map(self, descriptors: int, data: int, number: int) -> Part:
        map = self._dungeon.maps[number]
        descriptor = self._record(MapDescriptor, descriptors + number * _size(MapDescriptor))
        start, end = data + map.descriptor.offset, data + len(self._dungeon.stored.map_data.data)

        def children() -> list[Part]:
            parts = [self._map_field(number, part) for part in descriptor.children]
            if start + len(map.build()) <= end:
                columns = LazyList(map.width, partial(self._column, number, start))
                parts.append(Branch("squares", LIST, columns, self._at(start, len(map.squares))))
                at = start + len(map.squares)
                for name in LISTS:
                    parts.append(self._listed(number, name, at))
                    at += len(getattr(map, name))
            return parts

        label = f"level {map.level}, {map.width} by {map.height}"
        return Branch("", descriptor.type, children, descriptor.locations, label=label)

    def _map_field(self, number: int, part: Part) -> Part:
        map = self._dungeon.maps[number]

        def resize(value: Value) -> None:
            size = {"width": map.width, "height": map.height, part.name: _number(value)}
            self._change(lambda editor: editor.resize_map(number, **size))

        if part.name in ("width", "height"):
            return Leaf(part.name, part.type, part.value, part.locations, store=resize)
        return _read_only(part) if part.name in _DERIVED or part.name == "offset" else part

    def _column(self, number: int, start: int, x: int) -> Part:
        map = self._dungeon.maps[number]
        top = map.position(x, 0)

        def square(y: int) -> Part:
            position = top + y
            if map.squares[position] in _PLAIN_SQUARES:
                byte = map.squares[position]
                return self._integer("", _U8, byte, start + position, _PLAIN_SQUARES[byte])
            element = map.element(x, y)
            words = [str(element), *(square_words(map.square(x, y)) if element > Element.CORRIDOR else ())]
            chain = self._survey.chains.get(Square(number, x, y))
            label = " ".join(words) + (f": {chain.spelled()}" if chain else "")
            return self._integer("", _U8, map.squares[position], start + position, label)

        return Branch("", LIST, LazyList(map.height, square), self._at(start + x * map.height, map.height))

    def _listed(self, number: int, name: str, at: int) -> Part:
        listed: list[int] = getattr(self._dungeon.maps[number], name)
        type = _named(_U8, vocabulary.ORNAMENTS.get(name, vocabulary.CREATURES))

        def insert(index: int, value: Value) -> None:
            item = _number(type.accept(value or 0))
            self._change(
                lambda editor: replace_map_list(
                    editor.dungeon, number, name, [*listed[:index], item, *listed[index:]]
                )
            )

        def remove(index: int) -> None:
            self._change(
                lambda editor: replace_map_list(
                    editor.dungeon, number, name, listed[:index] + listed[index + 1 :]
                )
            )

        items = [self._integer("", type, value, at + index) for index, value in enumerate(listed)]
        return Branch(name, LIST, items, self._at(at, len(listed)), insert=insert, remove=remove)

    def _map_gaps(self, at: int) -> Iterator[Part]:
        stored = self._dungeon.stored.map_data
        spans = [
            (offset, offset + size) for offset, size in stored.spans if offset + size <= len(stored.data)
        ]
        for start, stop in uncovered(spans, 0, len(stored.data)):
            yield self._gap("unused_map_data", at + start, stop - start)


def _size(record: type[Record]) -> int:
    return describe(record).size_bytes or 0
