"""The one pair of functions that turns a typed value into bytes and back."""

import math
import operator
import sys
from collections.abc import Callable
from functools import cache
from struct import Struct
from typing import SupportsFloat, SupportsIndex, TypeAlias

from oldbytes.core import InvalidValueError, brief

from .dialects import DIALECTS, Dialect, Rules, rules_of
from .enums import SIZES, DataType, OutOfRangeError, WrongTypeError, require_member

Item: TypeAlias = int | float | str
Bytes: TypeAlias = bytes | bytearray | memoryview

_CODES = {
    DataType.U8: "B",
    DataType.S8: "b",
    DataType.U16: "H",
    DataType.S16: "h",
    DataType.U32: "I",
    DataType.S32: "i",
    DataType.U64: "Q",
    DataType.BOOL: "B",
    DataType.F16: "e",
    DataType.F32: "f",
    DataType.F64: "d",
}
_STRUCTS = {
    rules: {
        type: Struct({"little": "<", "big": ">"}[rules.byte_order] + code) for type, code in _CODES.items()
    }
    for rules in DIALECTS.values()
}
# Fetching a member from its enum is slow enough to show in a loop of writes.
_STRING, _TEXT, _BOOL, _U64, _F16 = DataType.STRING, DataType.TEXT, DataType.BOOL, DataType.U64, DataType.F16
_FLOATS = (DataType.F32, DataType.F64, _F16)


def encode(type: DataType, value: Item, dialect: Dialect = "gamemaker") -> bytes:
    """The bytes that a buffer holds for ``value``, without alignment."""
    rules = DIALECTS.get(dialect) or rules_of(dialect)
    if type is _STRING or type is _TEXT:
        if not isinstance(value, str):
            raise _refusal(value, type, "a string")
        try:
            text = value.encode()
        except UnicodeEncodeError:
            text = _with_invalid_bytes(value)
        return text + b"\0" if type is _STRING or rules.text_has_nul else text
    pack = _struct(type, rules).pack
    number = value if isinstance(value, (int, float)) else _number(value, type)
    if type in _FLOATS:
        try:
            return pack(_toward_zero_f16(number) if type is _F16 else float(number))
        except OverflowError:
            return pack(math.inf if number > 0 else -math.inf)
    if type is _BOOL and not rules.bool_is_u8:
        return pack(number > 0.5)
    size = SIZES[type]
    whole = _in_range(number, type) if rules.integers_are_doubles else truncate(number)
    return (whole % (1 << 8 * size)).to_bytes(size, rules.byte_order)


def decode(type: DataType, data: Bytes, dialect: Dialect = "gamemaker") -> Item:
    """The value at the start of ``data``. Text ends at a NUL or with the data, and keeps invalid UTF-8."""
    if type is _STRING or type is _TEXT:
        text = bytes(data).partition(b"\0")[0] if 0 in data else data
        return str(text, "utf-8", "surrogateescape")
    rules = rules_of(dialect)
    struct = _struct(type, rules)
    if len(data) < struct.size:
        raise OutOfRangeError(f"a {gml_name(type)} needs {struct.size} bytes, found {len(data)}")
    number: int | float = struct.unpack_from(data)[0]
    return int(float(number)) if type is _U64 and rules.integers_are_doubles else number


def gml_name(type: DataType) -> str:
    return f"buffer_{type.name.lower()}"


def truncate(number: float) -> int:
    """Toward zero. NaN and the infinities are 0."""
    return int(number) if isinstance(number, int) or math.isfinite(number) else 0


def _struct(type: DataType, rules: Rules) -> Struct:
    require_member(type, DataType)
    if type is _F16:
        rules.require("buffer_f16")
    return _STRUCTS[rules][type]


def _with_invalid_bytes(value: str) -> bytes:
    """`decode` keeps them as lone surrogates."""
    try:
        return value.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise InvalidValueError(
            f"character {error.start} of the string is half of a surrogate pair, which UTF-8 cannot hold"
        ) from None


def _number(value: object, type: DataType) -> int | float:
    """NumPy's scalars and the like."""
    try:
        if isinstance(value, SupportsIndex):
            return operator.index(value)
        if isinstance(value, SupportsFloat) and not isinstance(value, str):
            return float(value)
    except (TypeError, ValueError):
        pass
    raise _refusal(value, type, "a number")


def _refusal(value: object, type: DataType, expected: str) -> InvalidValueError:
    """GameMaker has an error code for the wrong one of string and number, and stops on anything else."""
    error = WrongTypeError if isinstance(value, Item) else InvalidValueError
    found = "a number" if isinstance(value, int | float) else brief(value)
    return error(f"a {gml_name(type)} takes {expected}, found {found}")


def _in_range(number: float, type: DataType) -> int:
    """``number`` by way of a double. Outside this range C++ leaves the conversion undefined."""
    bits = 8 * SIZES[type]
    low, high = -(1 << bits - 1), (1 << min(bits, 63)) - 1
    if not low - 1 < number < high + 1 or float(number) == 2.0**63:
        found = number if abs(number) < 1e30 or isinstance(number, float) else "a far larger one"
        raise InvalidValueError(f"a {gml_name(type)} takes a number from {low} to {high}, found {found}")
    return int(float(number))


def _toward_zero_f16(number: float) -> float:
    """Drop the bits that binary16 has no room for, where `struct` would round to nearest."""
    if not math.isfinite(number) or not number:
        return number
    step = 2.0 ** max(math.frexp(number)[1] - 11, -24)
    return math.copysign(abs(number) // step * step, number)


# Plain tuples, which unpack faster than named ones: a struct's method, its size, and for writing the
# lowest and the highest value on which it agrees with `encode`.
Writer: TypeAlias = tuple[Callable[[bytearray, int, object], None], int, float, float]
Reader: TypeAlias = tuple[Callable[[bytearray, int], tuple[Item, ...]], int]


@cache
def shortcuts(rules: Rules, only_bytes: bool) -> tuple[dict[DataType, Writer], dict[DataType, Reader]]:
    """The structs behind `encode` and `decode`, so that a plain number costs no further call.

    A type that needs more than its struct gets a size that fits in no buffer.
    """
    byte = _STRUCTS[rules][DataType.U8]
    writers: dict[DataType, Writer] = dict.fromkeys(DataType, (byte.pack_into, sys.maxsize, 0, 0))
    readers: dict[DataType, Reader] = dict.fromkeys(DataType, (byte.unpack_from, sys.maxsize))
    for type, struct in _STRUCTS[rules].items():
        bits = 8 * struct.size
        low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if type.name[0] == "S" else (0, (1 << bits) - 1)
        least, most = (-3e38, 3e38) if type in _FLOATS else (0, 1) if type is _BOOL else (low, high)
        allowed = type in (DataType.U8, DataType.S8) or not only_bytes
        if allowed and type is not _F16 and not (type is _U64 and rules.integers_are_doubles):
            writers[type] = (struct.pack_into, struct.size, least, most)
            readers[type] = (struct.unpack_from, struct.size)
    return writers, readers
