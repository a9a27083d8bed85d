"""A dungeon as a tree of parts: the declared file, arranged by map and with labels."""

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
from oldbytes.layout import Names, record_part

from .._drawing.plan import label_of
from .._edit.editor import Editor, replace_map_list
from .._format import prefix_code
from .._format.structure import CompressionHeader, DungeonFile, MapContent, SquareRecord, content_bytes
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
_PLAIN_SQUARES = {
    SquareRecord(element=int(element)).build()[0] | low_bits: str(element)
    for element in (Element.WALL, Element.CORRIDOR)
    for low_bits in range(16)
}
"""Most squares, whose label takes no looking up."""
_DERIVED = frozenset(
    {"map_data_size", "map_count", "text_size_words", "first_thing_count", "thing_counts", *LISTS.values()}
)


def _by_name(record: Part) -> dict[str, Part]:
    return {part.name: part for part in record.children}


def _start(part: Part) -> int:
    return part.locations[0].start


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
        self._mount = partial(
            record_part, source=plain, endian=self._dungeon.byte_order, stream=self._stream, write=write
        )

    def root(self) -> Part:
        dungeon = self._dungeon
        file = _by_name(self._mount(DungeonFile, at=len(dungeon.saved_game)))
        pools, data = _by_name(file["things"]), _start(file["map_data"])
        tables = [
            self._field(file["column_index"]),
            self._field(file["first_things"]),
            *self._texts(_start(file["text_words"])),
            Branch("things", RECORD, [self._pool(type, pools[str(type)]) for type in ThingType]),
        ]
        maps = Branch("maps", LIST, LazyList(len(dungeon.maps), partial(self._map, file["maps"], data)))
        fields = [
            _read_only(part) if part.name in _DERIVED else part
            for part in self._field(file["header"]).children
        ]
        checksum = [file["checksum"]] if "checksum" in file else []
        parts = [*self._wrapping(), *fields, maps, *tables, *self._map_gaps(data), *checksum]
        return Branch("", RECORD, parts, [Location.of_bytes(0, len(self._file))])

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

    def _field(
        self, part: Part, names: Mapping[str, vocabulary.Names] | None = None, label: str | None = None
    ) -> Part:
        """A declared part, with ``names`` for the fields whose meaning depends on where the record is."""
        if part.type.is_container:
            inner = part.children
            fields = LazyList(len(inner), lambda index: self._field(inner[index], names))
            return Branch(part.name, part.type, fields, part.locations, label=label)
        if part.name.startswith("unused"):
            return self._gap(part.name, _start(part), part.locations[0].bit_count // 8)
        if names and part.name in names:
            return _Retyped(part, Names(names[part.name]).applied_to(part.type))
        return _Retyped(part, _REFERENCE) if part.type.choices == _REFERENCE.choices else part

    def _square(self, value: int, at: int, label: str) -> Part:
        def store(new: Value) -> None:
            self._write(at, 1, bytes([_number(new)]))

        return Leaf("", _U8, value, self._at(at, 1), store=store, label=label)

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

    def _pool(self, type: ThingType, stored: Part) -> Part:
        pool, at = self._dungeon.things.pool(type), _start(stored)

        def item(index: int) -> Part:
            thing = Thing.of(type, index) if index < type.cap else None
            label = label_of(self._survey, thing) if thing else None
            record = self._mount(pool.record, at=at + index * pool.record_bytes)
            return Branch(
                "",
                record.type,
                lambda: self._field(record, self._sensor_names(thing)).children,
                record.locations,
                label=label,
            )

        return Branch(str(type), LIST, LazyList(len(pool), item), stored.locations)

    def _sensor_names(self, thing: Thing | None) -> Mapping[str, vocabulary.Names]:
        if not (thing and thing.type is ThingType.SENSOR and self._survey.home(thing)):
            return {}
        reading = reading_of(self._survey, thing)
        data = DATA_NAMES.get(reading.data_meaning)
        return {"kind": reading.kinds, **({"data": data} if data else {})}

    def _map(self, descriptors: Part, data: int, number: int) -> Part:
        map, descriptor = self._dungeon.maps[number], descriptors.children[number]
        start, end = data + map.descriptor.offset, data + len(self._dungeon.stored.map_data.data)

        def children() -> list[Part]:
            parts = [self._map_field(number, self._field(part)) for part in descriptor.children]
            if start + content_bytes(map.descriptor) <= end:
                content = _by_name(
                    self._mount(MapContent, at=start, arguments={"descriptor": map.descriptor})
                )
                columns = LazyList(map.width, partial(self._column, number, start))
                parts.append(Branch("squares", LIST, columns, content["squares"].locations))
                parts += [self._listed(number, content[name]) for name in LISTS]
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
                return self._square(byte, start + position, _PLAIN_SQUARES[byte])
            element = map.element(x, y)
            words = [str(element), *(square_words(map.square(x, y)) if element > Element.CORRIDOR else ())]
            chain = self._survey.chains.get(Square(number, x, y))
            label = " ".join(words) + (f": {chain.spelled()}" if chain else "")
            return self._square(map.squares[position], start + position, label)

        return Branch("", LIST, LazyList(map.height, square), self._at(start + x * map.height, map.height))

    def _listed(self, number: int, part: Part) -> Part:
        name = part.name
        listed: list[int] = getattr(self._dungeon.maps[number], name)
        type = Names(vocabulary.LISTED[name]).applied_to(_U8)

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

        return Branch(name, LIST, part.children, part.locations, insert=insert, remove=remove)

    def _map_gaps(self, at: int) -> Iterator[Part]:
        stored = self._dungeon.stored.map_data
        spans = [
            (offset, offset + size) for offset, size in stored.spans if offset + size <= len(stored.data)
        ]
        for start, stop in uncovered(spans, 0, len(stored.data)):
            yield self._gap("unused_map_data", at + start, stop - start)
