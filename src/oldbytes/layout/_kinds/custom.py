"""Field types of the user's own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from oldbytes.core import Type, plural

from .._codecs.base import BAD_INPUT
from .._codegen.reading import Got, ReadCode
from .._engine.reader import Data, Reader
from .._errors import MisfitError, ParseError
from .._expr.scope import ByteOrder, Scope
from .base import OPAQUE, Leaf

T = TypeVar("T")
_SHOWN_AS: dict[Any, Any] = {bool: "bool", int: "integer", float: "float", str: "text", bytes: "bytes"}


class Cursor:
    """The bytes that a field type reads from."""

    __slots__ = ("_data", "_end", "endian", "pos")

    def __init__(self, data: Data, pos: int, end: int, endian: ByteOrder) -> None:
        self._data = data
        self.pos = pos
        self._end = end
        self.endian = endian

    @property
    def left(self) -> int:
        """The number of bytes before the end of the stream."""
        return self._end - self.pos

    def take(self, size_bytes: int) -> bytes:
        """The next bytes. It is an error if there are too few."""
        start = self.pos
        stop = start + size_bytes
        if start <= stop <= self._end:
            self.pos = stop
            return self._data[start:stop]
        if size_bytes < 0:
            raise ParseError(f"a size of {size_bytes} bytes cannot be right", offset=start)
        raise ParseError(f"need {plural(size_bytes, 'byte')}, {self.left} left", offset=start)

    def take_until(self, marker: bytes, *, or_end: bool = False) -> bytes:
        """The bytes before ``marker``, which is stepped over."""
        size = self._data.find(marker, self.pos, self._end) - self.pos
        if size >= 0:
            return self.take(size + len(marker))[:size]
        if not or_end:
            raise ParseError(f"no closing {marker.hex(' ').upper()}", offset=self.pos)
        return self.take(self.left)


class FieldType(ABC, Generic[T]):
    """A way to store a value, used as ``Annotated[int, VarInt()]``.

    Raise ValueError for bad bytes or a bad value. An unchanged value keeps the bytes it had.
    """

    size_bytes: int | None = None
    """Set this if every value takes the same number of bytes."""

    @abstractmethod
    def read(self, cursor: Cursor) -> T:
        """Take one value's bytes from ``cursor``."""

    @abstractmethod
    def write(self, value: T, endian: ByteOrder) -> bytes:
        """The bytes of ``value``."""


class BytesAsRead(NamedTuple):
    data: bytes
    endian: ByteOrder


@dataclass(eq=False)
class Custom(Leaf):
    """A `FieldType`, whose values are of the Python type ``base``."""

    field_type: FieldType[Any]
    base: Any
    pin: ByteOrder | None = None

    def __post_init__(self) -> None:
        self.size = self.field_type.size_bytes

    @cached_property
    def shown_type(self) -> Type:
        return (
            Type(_SHOWN_AS[self.base], type(self.field_type).__name__) if self.base in _SHOWN_AS else OPAQUE
        )

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        start, endian = reader.pos, self.pin or scope.endian
        reader.need(self.size or 0)
        cursor = Cursor(reader.data, start, reader.end if self.size is None else start + self.size, endian)
        try:
            value = self.field_type.read(cursor)
        except ParseError as error:
            raise reader.error(error.message, error.offset) from None
        except BAD_INPUT as error:
            raise reader.error(str(error), start) from error
        return value, BytesAsRead(reader.take(cursor.pos - start if self.size is None else self.size), endian)

    def emit_read(self, code: ReadCode) -> Got:
        got, data, endian = code.variables(True), code.view.data, self.pin or code.view.endian
        end, stop = (code.view.end, "cursor.pos") if self.size is None else (f"pos + {self.size}",) * 2
        memo = code.refer(BytesAsRead, "Memo")
        code.add(
            f"cursor = new({code.refer(Cursor, 'Cursor')})",
            f"cursor._data = {data}; cursor.pos = pos; cursor._end = {end}; cursor.endian = {endian!r}",
            f"{got.value} = {code.refer(self.field_type.read, 'read')}(cursor)",
            f"{got.memo} = make({memo}, ({data}[pos:(pos := {stop})], {endian!r}))",
        )
        return got

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        endian = self.pin or endian
        try:
            data = bytes(self.field_type.write(value, endian))
        except (*BAD_INPUT, TypeError, AttributeError) as error:
            if memo and self.value_of(*memo) == value and memo[1] == endian:
                return bytes(memo[0])
            raise MisfitError(str(error)) from error
        if memo and memo[1] == endian and data != memo[0]:
            old = self.value_of(*memo)
            if old == value or repr(old) == repr(value):  # NaN is not equal to itself.
                return bytes(memo[0])
        if self.size is not None and len(data) != self.size:
            raise MisfitError(f"takes {plural(len(data), 'byte')}, and there must be {self.size}")
        return data

    def value_of(self, data: bytes, endian: ByteOrder) -> Any:
        return self.field_type.read(Cursor(data, 0, len(data), endian))

    def blank(self) -> Any:
        try:
            return self.value_of(bytes(self.size or 64), "little")
        except BAD_INPUT:
            return self.base()

    def accepts(self, value: object) -> bool:
        return not isinstance(self.base, type) or isinstance(value, self.base)
