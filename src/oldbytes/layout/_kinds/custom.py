"""The two ways to extend layouts: field types and codecs."""

from __future__ import annotations

import struct
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from oldbytes.core import Error, LimitError, plural

from .._engine.reader import Reader
from .._errors import DeclarationError, MisfitError, ParseError
from .._expr.scope import Scope
from .._schema.specs import ByteOrder
from .base import Leaf

T = TypeVar("T")

# What a field type or codec raises, on purpose or by running off the end, when given bad input.
BAD_INPUT = (ValueError, LookupError, ArithmeticError, EOFError, struct.error, zlib.error, Error)


class Cursor:
    """The bytes that a field type reads from."""

    def __init__(self, reader: Reader, endian: ByteOrder) -> None:
        self._reader = reader
        self.endian = endian

    @property
    def left(self) -> int:
        """The number of bytes before the end of the stream."""
        return self._reader.left

    def take(self, size_bytes: int) -> bytes:
        """The next bytes. It is an error if there are too few."""
        if size_bytes < 0:
            raise self._reader.error(f"a size of {size_bytes} bytes cannot be right")
        return self._reader.take(size_bytes)

    def take_until(self, marker: bytes, *, or_end: bool = False) -> bytes:
        """The bytes before ``marker``, which is stepped over."""
        size = self._reader.find(marker)
        if size >= 0:
            return self._reader.take(size + len(marker))[:size]
        if not or_end:
            raise self._reader.error(f"no closing {marker.hex(' ').upper()}")
        return self._reader.take(self.left)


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


class Codec(ABC):
    """Compression or scrambling, used as ``Transform(MyCodec())``."""

    keeps_size: bool = False
    """Set this if the encoded and decoded bytes are always equally long."""

    @abstractmethod
    def decode(self, data: bytes, limit: int) -> bytes:
        """The plain bytes. Raise ValueError if ``data`` is bad, and LimitError past ``limit`` bytes."""

    @abstractmethod
    def encode(self, data: bytes) -> bytes:
        """The stored bytes."""


@dataclass(frozen=True)
class Xor(Codec):
    """Exclusive or with one byte, or with a key that repeats."""

    key: int | bytes
    keeps_size = True

    def __post_init__(self) -> None:
        if not (
            self.key if isinstance(self.key, bytes) else isinstance(self.key, int) and 0 <= self.key <= 255
        ):
            raise DeclarationError(f"an XOR key is a number from 0 to 255 or some bytes, not {self.key!r}")

    def decode(self, data: bytes, limit: int) -> bytes:
        return self.encode(data)

    def encode(self, data: bytes) -> bytes:
        key = bytes([self.key]) if isinstance(self.key, int) else self.key
        mask = (key * (len(data) // len(key) + 1))[: len(data)]
        return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))


@dataclass(frozen=True, kw_only=True)
class Zlib(Codec):
    """Deflate. ``wbits`` is as in the zlib module: -15 for no header, 31 for gzip's.

    ``level`` is for new data; a stream that was read keeps its own settings.
    """

    level: int = -1
    wbits: int = 15

    def __post_init__(self) -> None:
        if self.level not in range(-1, 10):
            raise DeclarationError(f"a zlib level is from 0 to 9, not {self.level!r}")
        if self.wbits not in (*range(-15, -8), *range(9, 16), *range(25, 32)):
            raise DeclarationError(
                f"wbits is 9 to 15, or -9 to -15 for no header, or 25 to 31 for gzip's, not {self.wbits!r}"
            )

    def decode(self, data: bytes, limit: int) -> bytes:
        inflater = zlib.decompressobj(self.wbits)
        plain = inflater.decompress(data, limit + 1)
        if len(plain) > limit:
            raise LimitError(f"it unpacks to more than {plural(limit, 'byte')}")
        if not inflater.eof:
            raise ValueError("the compressed data stops before its end")
        return plain

    def encode(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level, self.wbits)


@dataclass(eq=False)
class Custom(Leaf):
    """A user's field type. The memo is ``(bytes, byte order)`` as read."""

    field_type: FieldType[Any]
    base: Any
    pin: ByteOrder | None = None

    def __post_init__(self) -> None:
        self.size = self.field_type.size_bytes

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        start, endian = reader.pos, self.pin or scope.endian
        source = reader if self.size is None else reader.window(self.size)
        try:
            value = self.field_type.read(Cursor(source, endian))
        except ParseError:
            raise
        except BAD_INPUT as error:
            raise reader.error(str(error), start) from error
        return value, (reader.data[start : reader.pos], endian)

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
        return self.field_type.read(Cursor(Reader.over(data), endian))

    def blank(self) -> Any:
        try:
            return self.value_of(bytes(self.size or 64), "little")
        except BAD_INPUT:
            return self.base()

    def accepts(self, value: object) -> bool:
        return not isinstance(self.base, type) or isinstance(value, self.base)
