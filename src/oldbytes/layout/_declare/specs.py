"""What a declaration is written with. Specs are plain data; `field_kinds` gives them meaning."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from .._codecs.base import Codec
from .._errors import DeclarationError, whole_number
from .._expr.operators import Expr
from .._expr.places import Ahead
from .._expr.scope import ByteOrder
from .._kinds.amounts import BYTES, WORDS, Unit

Origin: TypeAlias = Literal["stream", "file", "record", "end"] | Expr
T = TypeVar("T")


class Spec:
    """Something said about a field, inside ``Annotated``.

    Specs compare by identity, since ``typing`` caches annotations by equality and ``==`` on the
    expressions inside them builds a tree.
    """


@dataclass(frozen=True, eq=False)
class Int(Spec):
    """An integer of any number of bytes, in two's complement if signed."""

    size_bytes: int
    _: KW_ONLY
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Float(Spec):
    """An IEEE 754 number of 2, 4 or 8 bytes."""

    size_bytes: int


@dataclass(frozen=True, eq=False)
class Bits(Spec):
    """Bits ``first`` to ``last`` of a word, 0 being the least significant.

    ``at`` is the word's offset in the record. The value is the bits plus ``bias``.
    """

    word: object
    first: int
    last: int | None = None
    _: KW_ONLY
    at: int | None = None
    signed: bool = False
    bias: int = 0
    new_word: bool = False


@dataclass(frozen=True, eq=False)
class BitInt(Spec):
    """The next ``width`` bits, wherever the last such field ended. Anything else starts on a new byte.

    With ``first="high"`` a byte's top bit comes first, and is the value's highest; with "low", the reverse.
    """

    width: int | Expr
    _: KW_ONLY
    first: Literal["high", "low"] = "high"
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Varint(Spec):
    """Seven bits to the byte, the top bit saying that more follow. ``order`` is that of the groups."""

    order: ByteOrder
    _: KW_ONLY
    signed: bool = False


@dataclass(frozen=True, eq=False)
class FixedPoint(Spec):
    """A float that is stored as the integer type ``word``, with so many bits after the point."""

    word: object
    fraction_bits: int


@dataclass(frozen=True, eq=False)
class Text(Spec):
    """Text in ``size_bytes``: a number, an expression, a stored prefix, or None for the rest.

    Text of a constant size ends at its first NUL, or is filled out with ``pad``. With
    ``terminated`` there must be room for a closing NUL.
    """

    size_bytes: object
    encoding: str
    _: KW_ONLY
    pad: str | None = None
    terminated: bool = False


@dataclass(frozen=True, eq=False)
class CText(Spec):
    """Text up to a terminator, or with ``or_end`` up to the end of the stream."""

    encoding: str
    _: KW_ONLY
    terminator: str = "\0"
    or_end: bool = False


@dataclass(frozen=True, eq=False)
class Size(Spec):
    """The value fills ``amount`` units. On a record this makes a sub-stream."""

    amount: object
    unit: Unit


@dataclass(frozen=True, eq=False)
class Bytes(Size):
    """The value fills ``amount`` bytes."""

    unit: Unit = field(default=BYTES, init=False)


@dataclass(frozen=True, eq=False)
class Words(Size):
    """The value fills ``amount`` words of two bytes."""

    unit: Unit = field(default=WORDS, init=False)


@dataclass(frozen=True, eq=False)
class Count(Spec):
    """A list of ``amount`` items: a number, an expression, or a type stored before the list."""

    amount: object


@dataclass(frozen=True, eq=False)
class Rest(Spec):
    """A list, bytes or a record that runs to the end of the stream, or to ``leave`` bytes before it."""

    _: KW_ONLY
    leave: int = 0


@dataclass(frozen=True, eq=False)
class While(Spec):
    """A list that has one more item as long as there is data and ``condition`` holds before it."""

    condition: Expr


@dataclass(frozen=True, eq=False)
class Until(Spec):
    """Up to a marker, which is left out, or up to and including an ``item`` that passes a test."""

    marker: object


@dataclass(frozen=True, eq=False)
class Between(Spec):
    """A list whose item *i* lies between offsets *i* and *i* + 1.

    With ``to_end`` there is no closing offset, and the last item ends where the stream does.
    """

    offsets: Expr
    _: KW_ONLY
    origin: Origin = "stream"
    unit: Unit | None = None
    to_end: bool = False


@dataclass(frozen=True, eq=False)
class Pointer(Spec):
    """The value lies at ``offset``, and the next field is not moved by it.

    An offset equal to ``null`` gives None. A ``lazy`` pointer is followed on first use. With ``file`` the
    offset is in the file of that name, which lies beside this one. A new value goes after all the old ones,
    or with ``in_order`` before that of the next pointer.
    """

    offset: object
    _: KW_ONLY
    origin: Origin = "stream"
    unit: Unit | None = None
    null: int | None = None
    align: int = 1
    lazy: bool = False
    file: str | Expr | None = None
    in_order: bool = False


@dataclass(frozen=True, eq=False)
class Peek(Spec):
    """The value is in the next bytes, which are not stepped over: the next field reads them again."""


@dataclass(frozen=True, eq=False)
class At(Spec):
    """The field starts at ``offset``: by default in the record if a number, else in the stream."""

    offset: int | Expr
    _: KW_ONLY
    origin: Origin | None = None
    unit: Unit | None = None


@dataclass(frozen=True, eq=False)
class Pad(Spec):
    """Unused bytes before the field."""

    size_bytes: int


@dataclass(frozen=True, eq=False)
class Align(Spec):
    """The field starts on a multiple of ``size_bytes``."""

    size_bytes: int
    _: KW_ONLY
    origin: Origin = "record"


@dataclass(frozen=True, eq=False)
class If(Spec):
    """The field is there only if ``condition`` holds, and is None otherwise."""

    condition: Expr


@dataclass(frozen=True, eq=False)
class Switch(Spec):
    """One of several annotations, chosen by ``tag``. A key is a value, a range, or a tuple of those."""

    tag: Expr
    cases: Mapping[Any, object]
    _: KW_ONLY
    default: object = None


@dataclass(frozen=True, eq=False)
class Transform(Spec):
    """The bytes are decoded before they are read. ``size`` is their size in bytes once decoded.

    They are all that is left, or that ``Bytes`` gives, unless the codec's data ``ends_itself``.
    """

    codec: Codec
    _: KW_ONLY
    size: object = None
    ends_itself: bool = False


@dataclass(frozen=True, eq=False)
class Endian(Spec):
    """Pins the field's byte order, or takes it from an expression that gives "little" or "big"."""

    order: ByteOrder | Expr


@dataclass(frozen=True, eq=False)
class Valid(Spec):
    """Any value for which ``test`` does not hold is an error. In it, the value is ``item``."""

    test: Expr


@dataclass(frozen=True, eq=False, init=False)
class With(Spec):
    """The arguments for a record's parameters: ``With(width=this.width)``."""

    arguments: Mapping[str, object]

    def __init__(self, arguments: Mapping[str, object] | None = None, /, **named: object) -> None:
        object.__setattr__(self, "arguments", {**(arguments or {}), **named})


@dataclass(frozen=True, eq=False)
class Doc(Spec):
    """Says what the field is for."""

    text: str


class Role:
    """Stands as a field's default, and says where its value comes from."""


@dataclass(frozen=True, eq=False)
class Derived(Role):
    value: Expr | None = None


@dataclass(frozen=True, eq=False)
class Checksum(Role):
    algorithm: str | Callable[[bytes], int | bytes]
    over: Expr | tuple[Expr, Expr] | Literal["before", "after"]
    decoded: bool = False


@dataclass(frozen=True, eq=False)
class Const(Role):
    value: object


@dataclass(frozen=True, eq=False)
class Computed(Role):
    value: Expr


@dataclass(frozen=True, eq=False)
class Parameter(Role):
    pass


def parameter() -> Any:
    """A field that is not stored, but given by the record around this one, in ``With(...)``."""
    return Parameter()


def peek(what: object) -> Expr:
    """The next bytes, without stepping over them: so many as bytes, or a type such as ``u8`` as a number."""
    if isinstance(what, int):
        return Expr(Ahead(whole_number(what, "the number of bytes", 1)))
    word = next((spec for spec in getattr(what, "__metadata__", ()) if isinstance(spec, Int)), None)
    if word is None:
        raise DeclarationError(f"peek takes a number of bytes or a type such as u8, not {what!r}")
    return Expr(Ahead(word.size_bytes, "signed" if word.signed else "unsigned"))


def derived(value: Expr | None = None) -> Any:
    """A stored field that building works out: from ``value``, or from the spec that names it."""
    return Derived(value)


def checksum(
    algorithm: str | Callable[[bytes], int | bytes],
    *,
    over: Expr | tuple[Expr, Expr] | Literal["before", "after"] = "before",
    decoded: bool = False,
) -> Any:
    """A checksum of a field, a run of fields, or the record before or after this field.

    With ``decoded`` it is of one field's bytes after its ``Transform``, and not as they are stored.
    """
    return Checksum(algorithm, over, decoded)


def const(value: T) -> T:
    """A field that always holds ``value``."""
    role: Any = Const(value)
    return role  # type: ignore[no-any-return]  # The annotation is checked against the value.


def computed(value: Expr) -> Any:
    """A field that is not stored, but worked out from others."""
    return Computed(value)


u8: TypeAlias = Annotated[int, Int(1)]
u16: TypeAlias = Annotated[int, Int(2)]
u24: TypeAlias = Annotated[int, Int(3)]
u32: TypeAlias = Annotated[int, Int(4)]
u64: TypeAlias = Annotated[int, Int(8)]
i8: TypeAlias = Annotated[int, Int(1, signed=True)]
i16: TypeAlias = Annotated[int, Int(2, signed=True)]
i24: TypeAlias = Annotated[int, Int(3, signed=True)]
i32: TypeAlias = Annotated[int, Int(4, signed=True)]
i64: TypeAlias = Annotated[int, Int(8, signed=True)]
f16: TypeAlias = Annotated[float, Float(2)]
f32: TypeAlias = Annotated[float, Float(4)]
f64: TypeAlias = Annotated[float, Float(8)]
uleb128: TypeAlias = Annotated[int, Varint("little")]
sleb128: TypeAlias = Annotated[int, Varint("little", signed=True)]
vlq: TypeAlias = Annotated[int, Varint("big")]
