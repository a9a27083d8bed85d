"""Single values: the cursor, alignment, and what happens at the end of each kind of buffer."""

import struct
from typing import Literal, TypeAlias, overload

from oldbytes.core import FormatError, InvalidValueError, limits

from .dialects import Dialect
from .enums import (
    SIZES,
    DataType,
    Kind,
    OutOfRangeError,
    OutOfSpaceError,
    Seek,
    WrongTypeError,
    require_member,
)
from .storage import LARGEST_SIZE, Storage
from .values import Item, decode, encode, gml_name, shortcuts

Textual: TypeAlias = Literal[DataType.STRING, DataType.TEXT]
Real: TypeAlias = Literal[DataType.F16, DataType.F32, DataType.F64]
Integral: TypeAlias = Literal[
    DataType.U8,
    DataType.S8,
    DataType.U16,
    DataType.S16,
    DataType.U32,
    DataType.S32,
    DataType.U64,
    DataType.BOOL,
]


class Cursor(Storage):
    """The part of `Buffer` that reads and writes one item at a time."""

    def __init__(self, size: int, kind: Kind, alignment: int, dialect: Dialect) -> None:
        super().__init__(size, kind, dialect)
        self._alignment = self._rules.alignment(alignment)
        self._position = 0
        self._skew = 0  # The laps that a wrap buffer has made, in bytes, modulo the alignment.
        self._only_bytes = kind is Kind.FAST and self._rules.fast_holds_only_bytes
        self._skips_padding = not self._rules.padding_is_zero
        self._writers, self._readers = shortcuts(self._rules, self._only_bytes)
        self._texts = () if self._only_bytes else (DataType.STRING, DataType.TEXT)
        self._set_plain_end()

    def _set_plain_end(self) -> None:
        """An item that ends no later than this needs none of the rules for the end of a buffer."""
        self._plain_end = 0 if self._skew else len(self._data) - self._rules.cursor_needs_a_byte

    def _set_size(self, size: int) -> None:
        super()._set_size(size)
        self._set_plain_end()

    @property
    def alignment(self) -> int:
        """Every item that is read or written starts on a multiple of this, whatever its type."""
        return self._alignment

    def tell(self) -> int:
        """The cursor, which reads and writes share."""
        return self._position

    def seek(self, offset: int, base: Seek = Seek.START) -> int:
        """Move the cursor and return it. In GameMaker, `Seek.END` goes *back* by ``offset``."""
        require_member(base, Seek)
        if base is Seek.RELATIVE:
            offset += self._position
        else:
            offset = self._rules.from_end(len(self._data), offset) if base is Seek.END else offset
            self._skew = 0
            self._set_plain_end()
        self._move(offset)
        return self._position

    def resize(self, size: int) -> None:
        """Make it exactly ``size`` bytes, whatever its kind. New bytes are zero."""
        self._set_size(size)
        if self._rules.resize_caps_cursor:
            self._position = min(self._position, size)

    def write(self, type: DataType, value: Item) -> None:
        """Align the cursor, store ``value`` and step over it.

        Raises `OutOfSpaceError` and `WrongTypeError` where GameMaker returns their codes.
        """
        try:
            pack_into, size, low, high = self._writers[type]
            start = self._position
            if self._alignment != 1 and start % self._alignment:
                start = start + -start % self._alignment if self._skips_padding else LARGEST_SIZE
            end = start + size
            # pack_into zeroes its target before it refuses a value, so the comparison has to refuse first.
            if end <= self._plain_end and low <= value and value <= high:  # type: ignore[operator]
                pack_into(self._data, start, value)
                self._position = end
                if end > self._used:
                    self._used = end
                return
        except (KeyError, TypeError, ValueError, ZeroDivisionError, struct.error):
            pass
        if self._only_bytes:
            self._check_type(type)
        item = encode(type, value, self._rules.name)
        start = self._align(writing=True) if self._alignment != 1 or self._wraps else self._position
        end = start + len(item)
        if end > self._plain_end:
            self._write_at_end(start, type, item)
            return
        self._data[start:end] = item
        self._position = end
        if end > self._used:
            self._used = end

    @overload
    def read(self, type: Textual) -> str: ...
    @overload
    def read(self, type: Integral) -> int: ...
    @overload
    def read(self, type: Real) -> float: ...
    @overload
    def read(self, type: DataType) -> Item: ...
    def read(self, type: DataType) -> Item:
        """Align the cursor, and return the value that it then steps over, or raise `OutOfRangeError`."""
        try:
            unpack_from, size = self._readers[type]
            start = self._position
            if self._alignment != 1 and start % self._alignment:
                start = start + -start % self._alignment if self._skips_padding else LARGEST_SIZE
        except (KeyError, ZeroDivisionError):
            return self._read_item(type)
        end = start + size
        if end <= self._plain_end:
            self._position = end
            return unpack_from(self._data, start)[0]
        if type in self._texts and (end := self._data.find(0, start, self._plain_end)) >= 0:
            self._position = end + 1
            return decode(type, self._data[start:end])
        return self._read_item(type)

    @overload
    def peek(self, offset: int, type: Textual) -> str: ...
    @overload
    def peek(self, offset: int, type: Integral) -> int: ...
    @overload
    def peek(self, offset: int, type: Real) -> float: ...
    @overload
    def peek(self, offset: int, type: DataType) -> Item: ...
    def peek(self, offset: int, type: DataType) -> Item:
        """The value at ``offset``, unaligned. The cursor stays."""
        self._check_type(type)
        if SIZES[type]:
            return self._number_at(offset, type)
        return decode(type, self._string_at(offset), self._rules.name)

    def poke(self, offset: int, type: DataType, value: Item, *, grow: bool = False) -> None:
        """Store ``value`` at ``offset``, unaligned. The cursor stays, and so does the size.

        Only ENIGMA has ``grow``, which extends a grow buffer instead of raising `OutOfSpaceError`.
        """
        if grow:
            self._rules.require("growing poke")
        self._check_type(type)
        item = encode(type, value, self._rules.name)
        fits = offset + len(item) <= len(self._data) or (grow and self._grows)
        if not self._wraps and (offset < 0 or not fits):
            raise self._no_space(offset, type, item)
        self._place(item, offset)

    def _check_type(self, type: DataType) -> None:
        if type.__class__ is not DataType:
            require_member(type, DataType)
        if self._only_bytes and type not in (DataType.U8, DataType.S8):
            raise WrongTypeError(f"a fast buffer holds only buffer_u8 and buffer_s8, not {gml_name(type)}")

    def _no_space(self, offset: int, type: DataType, item: bytes) -> OutOfSpaceError:
        return OutOfSpaceError(
            f"a {gml_name(type)} of {len(item)} bytes does not fit here in a buffer of {len(self._data)}",
            offset=offset if offset >= 0 else None,
        )

    def _move(self, target: int) -> None:
        size = len(self._data)
        if not self._rules.cursor_needs_a_byte:
            if self._wraps and size and not 0 <= target <= size:
                target = self._lapped(target)
            self._position = min(max(target, 0), size)
        elif target < 0:
            self._position = 0
        elif self._wraps:
            self._position = self._wrapped(target)
        elif self._grows:
            if target >= size:
                self._set_size(target + 1)
            self._position = target
        else:
            self._position = min(target, max(size - 1, 0))

    def _lapped(self, offset: int) -> int:
        """``offset`` inside a wrap buffer. Alignment goes on counting as if it had not wrapped."""
        inside = self._wrapped(offset)
        self._skew = (self._skew + offset - inside) % self._alignment
        self._set_plain_end()
        return inside

    def _check_alignment(self) -> None:
        if not self._alignment:
            raise InvalidValueError("the buffer's alignment is 0, so no item has a place; create it with 1")

    def _align(self, *, writing: bool) -> int:
        """Where the next item starts."""
        self._check_alignment()
        if not self._skips_padding:
            while self._position % self._alignment:
                self._pass_padding_byte(writing=writing)
            return self._position
        start = self._position + -(self._position + self._skew) % self._alignment
        return self._lapped(start) if self._wraps and start >= len(self._data) else start

    def _pass_padding_byte(self, *, writing: bool) -> None:
        before = self._position
        self._move(before)
        at = self._position
        self._move(at + 1)
        if self._position == before or not self._data:
            raise OutOfRangeError(
                f"the buffer's {len(self._data)} bytes end in the padding to a multiple of {self._alignment}",
                offset=before,
            )
        if writing:
            self._data[at] = 0
        elif self._data[at]:
            raise FormatError(
                f"expected a zero of padding, found 0x{self._data[at]:02X}; "
                "read the same types, with the same alignment, as were written",
                offset=at,
                code="padding",
            )

    def _write_at_end(self, start: int, type: DataType, item: bytes) -> None:
        size, end = len(self._data), start + len(item)
        if self._grows:
            if end > size:
                self._set_size(
                    max(end, min(self._rules.grown_size(size, end), LARGEST_SIZE, limits.file_bytes))
                )
            self._data[start:end] = item
            self._used = max(self._used, end)
        else:
            if end > size and not self._wraps:
                self._check_overflow(start, type, item)
            self._place(item, start)
        self._move(end)

    def _check_overflow(self, start: int, type: DataType, item: bytes) -> None:
        loses_nul = not SIZES[type] and self._rules.string_needs_nul
        if loses_nul or not self._rules.overflow_is_cut:
            self._move(start)
            raise self._no_space(start, type, item)

    def _read_item(self, type: DataType) -> Item:
        self._check_type(type)
        start = self._align(writing=False)
        if size := SIZES[type]:
            value = self._number_at(start, type)
            self._move(start + size)
            return value
        text = self._string_at(start)
        end = start + len(text)
        closed = not self._data[self._wrapped(end)] if self._wraps else end < len(self._data)
        if not closed and self._rules.string_needs_nul and text and not self._grows:
            raise self._no_nul(start)
        self._move(end + (closed or self._rules.string_needs_nul))
        return decode(type, text, self._rules.name)

    def _number_at(self, offset: int, type: DataType) -> Item:
        size = SIZES[type]
        if self._wraps and self._data:
            offset = self._wrapped(offset)
        goes_round = self._wraps and self._rules.numbers_cross_wrap_end and self._data
        if not goes_round and not 0 <= offset <= len(self._data) - size:
            raise self._outside(offset, f"a {gml_name(type)} of {size} bytes")
        return decode(type, bytes(self._take(offset, size)), self._rules.name)

    def _string_at(self, offset: int) -> bytearray:
        """The bytes up to the NUL, or to the end if the dialect allows that."""
        data = self._data
        if not 0 <= offset < len(data):
            if self._rules.string_needs_nul or offset == len(data) == 0:
                return bytearray()
            if not (self._wraps and data):
                raise self._outside(offset, "a string")
            offset = self._wrapped(offset)
        if (end := data.find(0, offset)) >= 0:
            return data[offset:end]
        if self._wraps and (end := data.find(0, 0, offset)) >= 0:
            return data[offset:] + data[:end]
        if self._wraps and self._rules.string_needs_nul:
            raise self._no_nul(offset)
        return data[offset:]

    def _outside(self, offset: int, what: str) -> OutOfRangeError:
        if offset < 0:
            return OutOfRangeError(f"expected an offset of 0 or more, found {offset}")
        left = max(len(self._data) - offset, 0)
        return OutOfRangeError(
            f"expected {what}, but the buffer has {left} left of its {len(self._data)}", offset=offset
        )

    def _no_nul(self, offset: int) -> OutOfRangeError:
        return OutOfRangeError("the string that starts here has no closing NUL in the buffer", offset=offset)
