"""What all of `Runtime` shares: the constants, the handles, and reading GML's arguments."""

import operator
from collections.abc import Mapping
from typing import Final, Generic, SupportsIndex, TypeVar

from oldbytes.core import InvalidValueError, LimitError, NotFoundError, brief

from .._buffers.buffer import Buffer
from .._buffers.dialects import Dialect, rules_of
from .._buffers.enums import DataType, Kind, Seek, WrongTypeError
from .._buffers.values import truncate

T = TypeVar("T")

_LARGEST_BITS = 4096
KINDS = {kind.value: kind for kind in Kind}
TYPES = {type.value: type for type in DataType}
BASES = {base.value: base for base in Seek}


class Handles(Generic[T]):
    """Things by number. No number is used twice, so a deleted handle stays an error."""

    def __init__(self, noun: str) -> None:
        self.live: dict[object, T] = {}
        self._noun = noun
        self._count = 0

    def add(self, thing: T) -> int:
        self.live[self._count] = thing
        self._count += 1
        return self._count - 1

    def __contains__(self, handle: object) -> bool:
        try:
            return handle in self.live
        except TypeError:
            return False

    def __getitem__(self, handle: object) -> T:
        if handle not in self:
            deleted = isinstance(handle, int) and 0 <= handle < self._count
            reason = "it has been deleted" if deleted else "check that the call which made it succeeded"
            raise NotFoundError(f"there is no {self._noun} {brief(handle)}: {reason}", code="bad-handle")
        return self.live[handle]

    def pop(self, handle: object) -> T:
        thing = self[handle]
        del self.live[handle]
        return thing


def whole(number: object) -> int:
    """A GML number as an integer."""
    if isinstance(number, float):
        return truncate(number)
    if not isinstance(number, SupportsIndex):
        raise InvalidValueError(f"expected a number, found {brief(number)}")
    if (value := operator.index(number)).bit_length() > _LARGEST_BITS:
        raise LimitError("the number is far larger than any that GML can hold")
    return value


def size_argument(number: object) -> int:
    """A size to allocate, which is never cut down to 32 bits, so that a huge one is refused."""
    if isinstance(number, float) and number - number != 0:
        raise InvalidValueError(f"expected a size, found {number}")
    return whole(number)


def string(text: object) -> str:
    if not isinstance(text, str):
        raise InvalidValueError(f"expected a string, found {brief(text)}")
    return text


def constant(table: Mapping[int, T], value: object, example: str) -> T:
    if (number := whole(value)) not in table:
        raise InvalidValueError(f"expected a constant such as {example}, found {brief(value)}")
    return table[number]


def data_type(value: object) -> DataType:
    if (number := whole(value)) not in TYPES:
        raise WrongTypeError(f"expected a constant such as buffer_u8, found {brief(value)}")
    return TYPES[number]


class Base:
    buffer_fixed: Final = 0
    buffer_grow: Final = 1
    buffer_wrap: Final = 2
    buffer_fast: Final = 3
    buffer_vbuffer: Final = 4

    buffer_u8: Final = 1
    buffer_s8: Final = 2
    buffer_u16: Final = 3
    buffer_s16: Final = 4
    buffer_u32: Final = 5
    buffer_s32: Final = 6
    buffer_f16: Final = 7
    buffer_f32: Final = 8
    buffer_f64: Final = 9
    buffer_bool: Final = 10
    buffer_string: Final = 11
    buffer_u64: Final = 12
    buffer_text: Final = 13

    buffer_seek_start: Final = 0
    buffer_seek_relative: Final = 1
    buffer_seek_end: Final = 2

    buffer_error_general: Final = -1
    buffer_error_out_of_space: Final = -2
    buffer_error_invalid_type: Final = -4

    def __init__(self, dialect: Dialect = "gamemaker") -> None:
        self._rules = rules_of(dialect)
        self._buffers = Handles[Buffer]("buffer")
        self._live = self._buffers.live
        self._success = 0 if self._rules.has_error_codes else None

    @property
    def dialect(self) -> Dialect:
        return self._rules.name

    def buffer(self, handle: int) -> Buffer:
        """The object behind a handle."""
        return self._buffers[handle]

    def adopt(self, buffer: Buffer) -> int:
        """A handle for a buffer that was made in Python."""
        if buffer.dialect != self.dialect:
            raise InvalidValueError(
                f"expected a buffer in the {self.dialect} dialect, found {buffer.dialect}"
            )
        return self._buffers.add(buffer)

    def _int(self, number: float) -> int:
        """An offset or a length."""
        value = whole(number)
        return (value + (1 << 31)) % (1 << 32) - (1 << 31) if self._rules.wraps_arguments_to_int32 else value

    def _destination(self, buffer: Buffer, offset: float) -> int:
        """In a grow buffer, an offset to store at is a size as well."""
        return size_argument(offset) if buffer.kind is Kind.GROW else self._int(offset)
