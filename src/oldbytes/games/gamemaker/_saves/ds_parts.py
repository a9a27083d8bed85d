"""What ``ds_map_write`` and ``ds_list_write`` store, as parts that know where they lie.

The facts are from the source of GameMaker's HTML5 runner. After a version and a count come the values, each
a u32 kind and its data. A map has a key before each value.
"""

import struct
from collections.abc import Callable, Sequence
from functools import partial

from oldbytes.core import (
    LIST,
    RECORD,
    Branch,
    FormatError,
    InvalidValueError,
    Leaf,
    Location,
    Part,
    Stream,
    Type,
    Value,
    brief,
    limits,
)

from .._buffers.enums import DataType
from .._buffers.values import decode, encode

_REAL, _STRING, _ARRAY, _UNDEFINED, _BOOL = 0, 1, 2, 5, 13
_INT64 = Type("integer", "int64", minimum=-(1 << 63), maximum=(1 << 63) - 1)
_NUMBERS = {
    _REAL: ("<d", Type("float", "real")),
    3: ("<q", _INT64),  # A pointer.
    7: ("<i", Type("integer", "int32", minimum=-(1 << 31), maximum=(1 << 31) - 1)),
    10: ("<q", _INT64),
    _BOOL: ("<d", Type("bool")),
}
_MAPS = (402, 403)
_WITH_ROWS = (302, 402)
"""Before GameMaker 2.3 every array was a list of rows."""


class DsTree:
    def __init__(
        self, data: bytes, stream: Stream | None, write: Callable[[int, int, bytes], object]
    ) -> None:
        self._data, self._stream, self._write = data, stream, write
        self._version, self._at = int.from_bytes(data[:4], "little"), 4

    def root(self) -> Part:
        """Raises if any of it is damaged."""
        root = self._list("", partial(self._value, "", 1))
        if self._version in _MAPS or self._at < len(self._data):
            self._at = 4
            entries = [self._value(_name(self._value("", 1).value), 1) for _ in range(self._count())]
            root = Branch("", RECORD, entries, self._since(4))
        if self._at < len(self._data):
            raise FormatError("expected the end of the map, found more bytes", offset=self._at)
        return root

    def _take(self, size: int) -> bytes:
        if size > len(self._data) - self._at:
            raise FormatError(f"it is cut short: expected {size:,} more bytes", offset=self._at)
        self._at += size
        return self._data[self._at - size : self._at]

    def _count(self) -> int:
        return int.from_bytes(self._take(4), "little")

    def _since(self, start: int) -> list[Location]:
        return [Location.of_bytes(start, self._at - start, self._stream)]

    def _value(self, name: str, depth: int) -> Part:
        limits.require("nesting", depth, "the depth of the arrays")
        kind, start = self._count(), self._at
        if kind == _ARRAY:
            item = partial(self._value, "", depth + 1)
            if self._version not in _WITH_ROWS:
                return self._list(name, item)
            if (rows := self._count()) == 1:
                return self._list(name, item)
            return Branch(name, LIST, [self._list("", item) for _ in range(rows)], self._since(start))
        if kind == _STRING:
            text = decode(DataType.TEXT, self._take(self._count()))
            size = self._at - start
            return Leaf(
                name,
                Type("text", "string"),
                text,
                self._since(start),
                store=lambda new: self._write(start, size, self._spelled(new)[4:]),
            )
        if kind in _NUMBERS:
            code, type = _NUMBERS[kind]
            [number] = struct.unpack(code, self._take(size := struct.calcsize(code)))
            return Leaf(
                name,
                type,
                bool(number) if kind == _BOOL else number,
                self._since(start),
                store=lambda new: self._write(start, size, struct.pack(code, new)),
            )
        if kind == _UNDEFINED:
            return Leaf(name, Type("text", "undefined"), None, self._since(start - 4))
        raise FormatError(
            f"expected a number, a string or an array, found a value of kind {kind}", offset=start - 4
        )

    def _list(self, name: str, read_item: Callable[[], Part]) -> Part:
        start, count = self._at, self._count()
        edges, items = [self._at], []
        for _ in range(count):
            items.append(read_item())
            edges.append(self._at)

        def splice(low: int, high: int, data: bytes) -> None:
            new_count = struct.pack("<I", count + bool(data) - (high - low))
            self._write(start, edges[high] - start, new_count + self._data[edges[0] : edges[low]] + data)

        return Branch(
            name,
            LIST,
            items,
            self._since(start),
            insert=lambda index, value: splice(index, index, self._spelled(value)),
            remove=lambda index: splice(index, index + 1, b""),
        )

    def _spelled(self, value: Value) -> bytes:
        if value is None:
            return struct.pack("<I", _UNDEFINED)
        if isinstance(value, int | float):
            return struct.pack(
                "<Id", _BOOL if isinstance(value, bool) else _REAL, _NUMBERS[_REAL][1].accept(value)
            )
        if isinstance(value, str):
            return struct.pack("<II", _STRING, len(text := encode(DataType.TEXT, value))) + text
        if isinstance(value, Sequence) and not isinstance(value, bytes):
            rows = struct.pack("<I", 1) if self._version in _WITH_ROWS else b""
            return b"".join(
                [struct.pack("<I", _ARRAY), rows, struct.pack("<I", len(value)), *map(self._spelled, value)]
            )
        raise InvalidValueError(f"expected a number, a text or a list, found {brief(value)}")


def _name(key: Value) -> str:
    return str(int(key) if isinstance(key, float) and key.is_integer() else key)
