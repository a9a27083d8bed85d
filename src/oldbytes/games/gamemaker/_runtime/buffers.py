"""The functions that work on buffers alone."""

from contextlib import suppress
from typing import Literal, TypeAlias, overload

from oldbytes.core import FormatError

from .._buffers.buffer import Buffer
from .._buffers.enums import OutOfRangeError, OutOfSpaceError, WrongTypeError
from .._buffers.values import Item
from .base import BASES, KINDS, TYPES, Base, constant, data_type, size_argument, string, whole

Textual: TypeAlias = Literal[11, 13]
Integral: TypeAlias = Literal[1, 2, 3, 4, 5, 6, 10, 12]
Real: TypeAlias = Literal[7, 8, 9]
_U64 = Base.buffer_u64


class BufferFunctions(Base):
    def buffer_create(self, size: float, type: int, alignment: float) -> int:
        kind = constant(KINDS, type, "buffer_grow")
        return self.adopt(Buffer(size_argument(size), kind, self._int(alignment), dialect=self.dialect))

    def buffer_delete(self, buffer: int) -> None:
        self._buffers.pop(buffer).release_views()

    def buffer_exists(self, buffer: object) -> bool:
        return buffer in self._buffers

    def buffer_get_size(self, buffer: int) -> int:
        return self._buffers[buffer].size

    def buffer_get_type(self, buffer: int) -> int:
        return self._buffers[buffer].kind.value

    def buffer_get_alignment(self, buffer: int) -> int:
        return self._buffers[buffer].alignment

    def buffer_get_used_size(self, buffer: int) -> int:
        return self._buffers[buffer].used_size

    def buffer_set_used_size(self, buffer: int, size: float) -> None:
        self._buffers[buffer].used_size = self._int(size)

    def buffer_get_address(self, buffer: int) -> memoryview:
        """A writable view, which is released when the buffer changes its size or is deleted."""
        return self._buffers[buffer].address()

    def buffer_sizeof(self, type: int) -> int:
        return TYPES[number].size if (number := whole(type)) in TYPES else 0

    def buffer_resize(self, buffer: int, size: float) -> None:
        self._buffers[buffer].resize(size_argument(size))

    def buffer_tell(self, buffer: int) -> int:
        return self._buffers[buffer].tell()

    def buffer_seek(self, buffer: int, base: int, offset: float) -> int | None:
        position = self._buffers[buffer].seek(self._int(offset), constant(BASES, base, "buffer_seek_start"))
        return position if self._rules.has_error_codes else None

    def buffer_write(self, buffer: int, type: int, value: Item) -> int | None:
        """0, or one of the ``buffer_error_*`` codes."""
        try:
            self._live[buffer].write(TYPES[type], value)
            return self._success
        except (OutOfSpaceError, WrongTypeError) as error:
            return self._code_of(error)
        except (KeyError, TypeError):
            pass  # A bad handle or constant, which the slower look-ups explain.
        try:
            self._buffers[buffer].write(data_type(type), value)
        except (OutOfSpaceError, WrongTypeError) as error:
            return self._code_of(error)
        return self._success

    def _code_of(self, error: OutOfSpaceError | WrongTypeError) -> int:
        if not self._rules.has_error_codes:
            raise error
        full = isinstance(error, OutOfSpaceError)
        return self.buffer_error_out_of_space if full else self.buffer_error_invalid_type

    @overload
    def buffer_read(self, buffer: int, type: Textual) -> str: ...
    @overload
    def buffer_read(self, buffer: int, type: Integral) -> int: ...
    @overload
    def buffer_read(self, buffer: int, type: Real) -> float: ...
    @overload
    def buffer_read(self, buffer: int, type: int) -> Item: ...
    def buffer_read(self, buffer: int, type: int) -> Item:
        try:
            source, known = self._live[buffer], TYPES[type]
        except (KeyError, TypeError):
            source, known = self._buffers[buffer], data_type(type)
        return source.read(known) if type != _U64 else self._as_gml(source.read(known))

    @overload
    def buffer_peek(self, buffer: int, offset: float, type: Textual) -> str | None: ...
    @overload
    def buffer_peek(self, buffer: int, offset: float, type: Integral) -> int | None: ...
    @overload
    def buffer_peek(self, buffer: int, offset: float, type: Real) -> float | None: ...
    @overload
    def buffer_peek(self, buffer: int, offset: float, type: int) -> Item | None: ...
    def buffer_peek(self, buffer: int, offset: float, type: int) -> Item | None:
        """None stands for ``undefined``."""
        with self._unless_fatal(OutOfRangeError, WrongTypeError):
            return self._as_gml(self._buffers[buffer].peek(self._int(offset), data_type(type)))
        return None

    def buffer_poke(self, buffer: int, offset: float, type: int, value: Item, resize: bool = False) -> None:
        """Only ENIGMA has ``resize``."""
        with suppress(OutOfSpaceError), self._unless_fatal(WrongTypeError):
            self._buffers[buffer].poke(self._int(offset), data_type(type), value, grow=bool(resize))

    def buffer_fill(self, buffer: int, offset: float, type: int, value: Item, size: float) -> None:
        with self._unless_fatal(WrongTypeError):
            self._buffers[buffer].fill(self._int(offset), data_type(type), value, self._int(size))

    def buffer_copy(
        self, src_buffer: int, src_offset: float, size: float, dest_buffer: int, dest_offset: float
    ) -> None:
        source, target = self._buffers[src_buffer], self._buffers[dest_buffer]
        source.copy_to(target, self._int(src_offset), self._int(size), self._destination(target, dest_offset))

    def buffer_copy_stride(
        self,
        src_buffer: int,
        src_offset: float,
        src_size: float,
        src_stride: float,
        src_count: float,
        dest_buffer: int,
        dest_offset: float,
        dest_stride: float,
    ) -> None:
        source, target = self._buffers[src_buffer], self._buffers[dest_buffer]
        source.copy_stride_to(
            target,
            item_size=self._int(src_size),
            count=self._int(src_count),
            stride=self._int(src_stride),
            target_stride=self._int(dest_stride),
            offset=self._int(src_offset),
            target_offset=self._destination(target, dest_offset),
        )

    def buffer_md5(self, buffer: int, offset: float, size: float) -> str:
        return self._buffers[buffer].md5(self._int(offset), self._int(size))

    def buffer_sha1(self, buffer: int, offset: float, size: float) -> str:
        return self._buffers[buffer].sha1(self._int(offset), self._int(size))

    def buffer_crc32(self, buffer: int, offset: float, size: float) -> int:
        return self._buffers[buffer].crc32(self._int(offset), self._int(size))

    def buffer_base64_encode(self, buffer: int, offset: float, size: float) -> str:
        return self._buffers[buffer].to_base64(self._int(offset), self._int(size))

    def buffer_base64_decode(self, text: str) -> int:
        return self.adopt(Buffer.from_base64(string(text), dialect=self.dialect))

    def buffer_base64_decode_ext(self, buffer: int, text: str, offset: float) -> None:
        target = self._buffers[buffer]
        target.put_base64(string(text), self._destination(target, offset))

    def buffer_compress(self, buffer: int, offset: float, size: float) -> int:
        return self.adopt(self._buffers[buffer].compress(self._int(offset), self._int(size)))

    def buffer_decompress(self, buffer: int) -> int:
        """-1 if it is not zlib. A stream that inflates past ``limits.member_bytes`` raises."""
        with self._unless_fatal(FormatError):
            return self.adopt(self._buffers[buffer].decompress())
        return -1

    def _as_gml(self, value: Item) -> Item:
        """GameMaker reads a u64 into a signed int64."""
        overflows = isinstance(value, int) and value >= 1 << 63 and not self._rules.integers_are_doubles
        return int(value) - (1 << 64) if overflows else value

    def _unless_fatal(self, *errors: type[Exception]) -> suppress:
        return suppress(*errors if self._rules.has_error_codes else ())
