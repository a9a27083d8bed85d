"""GameMaker's constants, and the errors that stand for its error codes."""

from enum import Enum

from oldbytes.core import FormatError, InvalidValueError


class Kind(Enum):
    """What a buffer does at its end."""

    FIXED = 0
    GROW = 1
    WRAP = 2
    FAST = 3
    VBUFFER = 4


class DataType(Enum):
    """How a value is stored. `STRING` has a closing NUL and `TEXT` has none."""

    U8 = 1
    S8 = 2
    U16 = 3
    S16 = 4
    U32 = 5
    S32 = 6
    F16 = 7
    F32 = 8
    F64 = 9
    BOOL = 10
    STRING = 11
    U64 = 12
    TEXT = 13

    # Enum hashes its name in Python, which would double the cost of a read.
    __hash__ = object.__hash__

    @property
    def size(self) -> int:
        """In bytes; 0 for `STRING` and `TEXT`."""
        return SIZES[self]


class Seek(Enum):
    """What the offset of a seek is counted from."""

    START = 0
    RELATIVE = 1
    END = 2


SIZES = {
    DataType[name]: size
    for size, names in {
        0: "STRING TEXT",
        1: "U8 S8 BOOL",
        2: "U16 S16 F16",
        4: "U32 S32 F32",
        8: "U64 F64",
    }.items()
    for name in names.split()
}


class OutOfSpaceError(InvalidValueError):
    """An item does not fit, and nothing was stored: ``buffer_error_out_of_space``."""

    code = "out-of-space"


class WrongTypeError(InvalidValueError):
    """The value or the buffer does not go with the data type: ``buffer_error_invalid_type``."""

    code = "wrong-type"


class OutOfRangeError(FormatError):
    """A read went past the end of the buffer."""

    code = "out-of-range"


def require_member(value: object, enum: type[Enum]) -> None:
    """Refuse a plain number, or a member of another enum."""
    if not isinstance(value, enum):
        raise TypeError(f"expected a {enum.__name__}, such as {next(iter(enum))}, found {value!r}")
