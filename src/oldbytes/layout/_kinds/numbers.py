"""Integers, bit fields, truth values, enumerations and floats."""

from __future__ import annotations

import contextlib
import math
import operator
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from oldbytes.core import brief, plural

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import MisfitError
from .._expr.scope import Scope
from .._schema.specs import ByteOrder, Unit
from .base import Leaf

FLOAT_CODES = {2: "e", 4: "f", 8: "d"}
INTEGER_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}
PREFIXES = {"little": "<", "big": ">"}


class Number(Leaf):
    size: int
    pin: ByteOrder | None

    @property
    def letter(self) -> str | None:
        """How `struct` spells the word, if it can."""
        raise NotImplementedError

    def list_format(self, endian: ByteOrder) -> str | None:
        """A `struct` format for a list of these, with ``%d`` for their count."""
        return self.letter and f"{PREFIXES[self.pin or endian]}%d{self.letter}"

    def read_many(self, reader: Reader, scope: Scope, count: int | None) -> list[Any] | None:
        letters = self.list_format(scope.endian)
        count = -(-reader.left // self.size) if count is None else count
        if letters is None or count * self.size > reader.left:
            return None
        values = list(
            struct.unpack(letters % count, reader.data[reader.pos : reader.pos + count * self.size])
        )
        if isinstance(self, Real) and any(map(math.isnan, values)):
            return None  # A NaN's bits have to be kept.
        reader.pos += count * self.size
        return values

    def write_many(self, writer: Writer, scope: Scope, values: Sequence[Any]) -> bool:
        letters = self.list_format(scope.endian)
        with contextlib.suppress(
            struct.error, OverflowError, TypeError
        ):  # The plain writer says which is wrong.
            if letters is not None:
                writer.out += struct.pack(letters % len(values), *values)
                return True
        return False


@dataclass(eq=False)
class Integer(Number):
    """A whole word, or with ``bits`` a part of one. ``meaning`` is int, bool or an Enum."""

    size: int = field()
    signed: bool = False
    pin: ByteOrder | None = None
    meaning: type = int
    unit: Unit | None = None
    bits: tuple[int, int] | None = None
    bias: int = 0

    def __post_init__(self) -> None:
        first, last = self.bits or (0, 8 * self.size - 1)
        self.shift = first
        self.width = last - first + 1
        self.mask = (1 << self.width) - 1
        self.low = (-(1 << self.width - 1) if self.signed else 0) + self.bias
        self.high = self.low + self.mask
        self.enum = self.meaning if issubclass(self.meaning, Enum) else None
        self.keeps = self.meaning is bool or self.bits is not None

    @property
    def letter(self) -> str | None:
        code = INTEGER_CODES.get(self.size)
        return code.lower() if code and self.signed and not self.bits else code

    def list_format(self, endian: ByteOrder) -> str | None:
        return super().list_format(endian) if self.meaning is int else None

    def from_word(self, word: int) -> Any:
        number = word >> self.shift & self.mask
        if self.signed and number >> self.width - 1:
            number -= 1 << self.width
        return self.interpret(number + self.bias)

    def interpret(self, number: int) -> Any:
        try:
            return self.meaning(number)
        except ValueError:
            return number  # A value that the enumeration does not know.

    def into_word(self, value: Any, word: int) -> int:
        """``word`` with this field's bits set to ``value``."""
        number = self.number(value)
        if self.meaning is bool and number and word >> self.shift & self.mask:
            return word  # It may say true with another number than 1.
        return word & ~(self.mask << self.shift) | (number - self.bias & self.mask) << self.shift

    def number(self, value: Any) -> int:
        if self.enum and isinstance(value, self.enum):
            value = value.value
        try:
            number = operator.index(value)
        except TypeError:
            expected = "True or False" if self.meaning is bool else "a whole number"
            raise MisfitError(f"expected {expected}, found {brief(value)}") from None
        if self.meaning is bool:
            if number not in (0, 1):
                raise MisfitError(f"expected True or False, found {brief(value)}")
        elif not self.low <= number <= self.high:
            raise MisfitError(
                f"{brief(number)} does not fit in {self.storage_name} ({self.low} to {self.high})"
            )
        return number

    @property
    def storage_name(self) -> str:
        if self.bits:
            return plural(self.width, "signed bit" if self.signed else "bit")
        return f"{'i' if self.signed else 'u'}{self.width}"

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        word = int.from_bytes(reader.take(self.size), self.pin or scope.endian)
        return self.from_word(word), word if self.keeps and (self.bits or word > 1) else None

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        return self.into_word(value, memo or 0).to_bytes(self.size, self.pin or endian)

    def blank(self) -> Any:
        return self.from_word(0)

    def accepts(self, value: object) -> bool:
        return isinstance(value, int | self.meaning)


@dataclass(eq=False)
class Real(Number):
    """The memo is a NaN's bits, which a trip through a Python float can change."""

    size: int = field()
    pin: ByteOrder | None = None

    @property
    def letter(self) -> str:
        return FLOAT_CODES[self.size]

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        word = int.from_bytes(reader.take(self.size), self.pin or scope.endian)
        (value,) = struct.unpack("<" + FLOAT_CODES[self.size], word.to_bytes(self.size, "little"))
        return value, word if math.isnan(value) else None

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        try:
            data = struct.pack("<" + FLOAT_CODES[self.size], value)
        except (OverflowError, struct.error):
            if isinstance(value, int | float):
                raise MisfitError(f"{brief(value)} does not fit in f{8 * self.size}") from None
            raise MisfitError(f"expected a number, found {brief(value)}") from None
        word: int = int.from_bytes(data, "little")
        if memo is not None and math.isnan(value):
            word = memo
        return word.to_bytes(self.size, self.pin or endian)

    def shortest(self, value: float) -> float:
        """The number with the fewest digits that is stored the same: 0.1 for an f32's 0.10000000149."""
        stored = self.encode(value, None, "little")
        for digits in range(1, 10) if self.size < 8 else ():
            with suppress(MisfitError):
                if self.encode(rounded := float(f"{value:.{digits}g}"), None, "little") == stored:
                    return rounded
        return value

    def blank(self) -> float:
        return 0.0

    def accepts(self, value: object) -> bool:
        return isinstance(value, float | int)
