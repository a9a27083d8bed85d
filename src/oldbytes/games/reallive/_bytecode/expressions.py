"""Expressions and parameters as immutable trees. ``encode`` gives back the very bytes that were parsed."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from .._transforms import characters

OPERATOR_LEVELS: tuple[dict[str, int], ...] = (
    {"*": 2, "/": 3, "%": 4, "&": 5, "|": 6, "^": 7, "<<": 8, ">>": 9},
    {"+": 0, "-": 1},
    {"==": 0x28, "!=": 0x29, "<=": 0x2A, "<": 0x2B, ">=": 0x2C, ">": 0x2D},
    {"&&": 0x3C},
    {"||": 0x3D},
)
"""The binary operators and their codes, tightest first. Unlike in C, the first eight bind alike."""
OPERATORS = {symbol: code for level in OPERATOR_LEVELS for symbol, code in level.items()}
ASSIGNMENTS = {"=": 0x1E} | {f"{symbol}=": code + 0x14 for symbol, code in OPERATORS.items() if code <= 9}


class Bank(NamedTuple):
    """An array of variables, or a view of one as narrower fields."""

    name: str
    base: int
    """The bank byte of the array that holds the cells."""
    size: int
    """How many indices are valid."""
    bits: int
    """The width of a field: 32 for whole cells, and 0 for strings."""


def _banks() -> dict[int, Bank]:
    banks = {
        0x0A: Bank("strK", 0x0A, 3, 0),
        0x0C: Bank("strM", 0x0C, 2000, 0),
        0x12: Bank("strS", 0x12, 2000, 0),
    }
    for letter in "ABCDEFGLZ":
        base, cells = ord(letter) - ord("A"), 40 if letter == "L" else 2000
        for step, (suffix, bits) in enumerate([("", 32), ("b", 1), ("2b", 2), ("4b", 4), ("8b", 8)]):
            banks[base + 26 * step] = Bank(f"int{letter}{suffix}", base, cells * 32 // bits, bits)
    return banks


BANKS = _banks()
"""By bank byte."""


@dataclass(frozen=True, slots=True)
class Constant:
    value: int

    def encode(self) -> bytes:
        return struct.pack("<2si", b"$\xff", self.value)


@dataclass(frozen=True, slots=True)
class Store:
    """The register that functions leave their result in."""

    def encode(self) -> bytes:
        return b"$\xc8"


@dataclass(frozen=True, slots=True)
class Variable:
    bank: int
    """A key of `BANKS`, unless the code is odd."""
    index: Expression

    @property
    def is_string(self) -> bool:
        return self.bank in BANKS and not BANKS[self.bank].bits

    def encode(self) -> bytes:
        return b"$%c[%b]" % (self.bank, self.index.encode())


@dataclass(frozen=True, slots=True)
class Unary:
    operator: str
    """``+`` or ``-``."""
    operand: Expression

    def encode(self) -> bytes:
        return b"\\%c%b" % (OPERATORS[self.operator], self.operand.encode())


@dataclass(frozen=True, slots=True)
class Group:
    """An expression in brackets. As a parameter it may be meant as a tuple of one item."""

    inner: Expression

    def encode(self) -> bytes:
        return b"(%b)" % self.inner.encode()


@dataclass(frozen=True, slots=True)
class Chain:
    """Operators of one level, applied from the left. A long sum is thus wide, not deep."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    def encode(self) -> bytes:
        rest = [b"\\%c%b" % (OPERATORS[operator], operand.encode()) for operator, operand in self.rest]
        return self.first.encode() + b"".join(rest)


Expression: TypeAlias = Constant | Store | Variable | Unary | Group | Chain


@dataclass(frozen=True, slots=True)
class Bare:
    """A piece of a string outside quotes."""

    text: bytes

    def encode(self) -> bytes:
        return self.text


@dataclass(frozen=True, slots=True)
class Quoted:
    """A piece of a string inside quotes. ``text`` is what is shown, and cannot end in a backslash."""

    text: bytes

    def encode(self) -> bytes:
        if b'"' not in self.text:
            return b'"%b"' % self.text
        return b'"%b"' % b"".join(b'\\"' if unit == b'"' else unit for unit in characters(self.text))


@dataclass(frozen=True, slots=True)
class Print:
    """``###PRINT(…)``: a variable's value inside a string."""

    value: Expression

    def encode(self) -> bytes:
        return b"###PRINT(%b)" % self.value.encode()


Piece: TypeAlias = Bare | Quoted | Print


@dataclass(frozen=True, slots=True)
class String:
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> bytes:
        """What is shown, leaving out any `Print`."""
        return b"".join(piece.text for piece in self.pieces if not isinstance(piece, Print))

    def encode(self) -> bytes:
        return b"".join([piece.encode() for piece in self.pieces])


@dataclass(frozen=True, slots=True)
class Special:
    """A tagged parameter. With two tags, ``value`` is another of these."""

    tag: int
    value: Parameter

    def encode(self) -> bytes:
        return b"a%c%b" % (self.tag, self.value.encode())


@dataclass(frozen=True, slots=True)
class Comma:
    """A separator without effect, between elements or parameters."""

    def encode(self) -> bytes:
        return b","


@dataclass(frozen=True, slots=True)
class Line:
    """A source line number, between elements or parameters."""

    number: int

    def encode(self) -> bytes:
        return encode_line(self.number)


encode_line = partial(struct.Struct("<cH").pack, b"\n")


@dataclass(frozen=True, slots=True)
class Tuple:
    """A list in brackets: a command's parameters, or one parameter made of several."""

    items: tuple[Parameter | Comma | Line, ...]

    @classmethod
    def of(cls, *values: Parameter) -> Tuple:
        """These values, with a comma wherever two would run together."""
        items: list[Parameter | Comma] = []
        for position, value in enumerate(values):
            if position and needs_comma(values[position - 1], value):
                items.append(Comma())
            items.append(value)
        return cls(tuple(items))

    @property
    def values(self) -> tuple[Parameter, ...]:
        """The items without the separators."""
        return tuple([item for item in self.items if not isinstance(item, Comma | Line)])

    def encode(self) -> bytes:
        return b"(%b)" % b"".join([item.encode() for item in self.items])


Parameter: TypeAlias = Expression | String | Special | Tuple


def needs_comma(previous: Parameter, following: Parameter) -> bool:
    """Whether the second parameter could be read as more of the first."""
    while type(following) is Chain:
        following = following.first
    if type(following) not in (String, Special):
        return type(following) is Unary
    while type(previous) is Special:
        previous = previous.value
    return type(previous) is String and (type(following) is String or type(previous.pieces[-1]) is Bare)


def constant_value(value: Parameter) -> int | None:
    """The number that this is, however its sign is spelled and bracketed; None for anything else."""
    match value:
        case Constant():
            return value.value
        case Group():
            return constant_value(value.inner)
        case Unary() if (inner := constant_value(value.operand)) is not None:
            return -inner if value.operator == "-" else inner
    return None
