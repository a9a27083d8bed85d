"""Integers, bit fields, truth values, enumerations, floats and fixed point."""

from __future__ import annotations

import math
import operator
import struct
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, Flag
from functools import cached_property
from typing import Any

from oldbytes.core import Type, brief, plural

from .._codegen.reading import RUN_START, Got, ReadCode
from .._codegen.source import PREFIXES, Code
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._errors import MisfitError
from .._expr.scope import ByteOrder, Scope
from .amounts import Unit
from .base import Leaf

FLOAT_CODES = {2: "e", 4: "f", 8: "d"}
INTEGER_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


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

    def order_in(self, code: Code) -> ByteOrder | None:
        """The byte order that it needs of a run; None if any will do."""
        return (self.pin or code.view.endian) if self.size > 1 else None


@dataclass(eq=False)
class Integer(Number):
    """A whole word, or with ``bits`` a part of one. ``meaning`` is int, bool or an Enum.

    A number that an enumeration does not know is a plain int. The memo is the word.
    """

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
        self.value_class = bool if self.meaning is bool else int

    @property
    def letter(self) -> str | None:
        code = INTEGER_CODES.get(self.size)
        return code.lower() if code and self.signed and not self.bits else code

    def list_format(self, endian: ByteOrder) -> str | None:
        return super().list_format(endian) if self.meaning is int and not self.bits else None

    @cached_property
    def shown_type(self) -> Type:
        if self.meaning is bool:
            return Type("bool", "bool")
        if self.enum is None:
            name = f"{self.storage_name} {self.unit.name}" if self.unit else self.storage_name
            return Type("integer", name, minimum=self.low, maximum=self.high)
        choices = {name: int(member.value) for name, member in self.enum.__members__.items()}
        flags = issubclass(self.enum, Flag)
        return Type(
            "enum", self.enum.__name__, minimum=self.low, maximum=self.high, choices=choices, flags=flags
        )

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
        if type(value) is int and not self.keeps and self.low <= value <= self.high:
            return (value & self.mask).to_bytes(self.size, self.pin or endian)
        return self.into_word(value, memo or 0).to_bytes(self.size, self.pin or endian)

    def blank(self) -> Any:
        return self.from_word(0)

    def accepts(self, value: object) -> bool:
        return isinstance(value, int | self.meaning)

    def emit_read(self, code: ReadCode) -> Got:
        raw = code.slot(self.letter, self.order_in(code)) if self.letter else code.slot(f"{self.size}s")
        if self.letter is None:
            signed = bool(self.signed and not self.bits)
            code.then(f"{raw} = from_bytes({raw}, {self.pin or code.view.endian!r}, signed={signed})")
        if self.bits:
            return Got(self.emit_from_word(code, raw), raw)
        value = self.emit_meaning(code, raw)
        return Got(value, f"({raw} & {self.mask} if {raw} >> 1 else None)") if self.keeps else Got(value)

    def emit_from_word(self, code: Code, word: str) -> str:
        if self.meaning is bool:
            return f"({word} & {self.mask << self.shift} != 0)"
        text = f"({word} >> {self.shift})" if self.shift else word
        if self.shift + self.width < 8 * self.size:
            text = f"({text} & {self.mask})"
        if self.signed:
            text = f"(({text} ^ {1 << self.width - 1}) - {1 << self.width - 1})"
        return self.emit_meaning(code, f"({text} + {self.bias:d})" if self.bias else text)

    def emit_meaning(self, code: Code, number: str) -> str:
        if self.meaning is bool:
            return f"({number} != 0)"
        return f"{code.refer(_Members(self), 'members')}[{number}]" if self.enum else number

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if self.letter and not self.keeps:
            code.slot(self.letter, value, self.order_in(code))
        else:
            super().emit_write(code, value, memo)

    def emit_into_word(self, code: WriteCode, value: str, word: str) -> None:
        """The field's bits in ``word`` are 0, unless it is a bool of several."""
        general = f"{word} = {code.refer(self.into_word, 'into_word')}({value}, {word})"
        if self.meaning is bool and self.width > 1:
            code.line(general)
        elif self.meaning is bool:
            code.line(
                f"if {value} is True: {word} += {1 << self.shift}", f"elif {value} is not False: {general}"
            )
        else:
            number = code.named(f"whole({value})" if self.enum else value)
            bits = f"({number} - {self.bias:d} & {self.mask})" if self.signed or self.bias else number
            test = f"type({number}) is int and {self.low} <= {number} <= {self.high}"
            code.line(
                f"if {test}: {word} += {bits}" + f" * {1 << self.shift}" * (self.shift > 0),
                f"else: {general}",
            )


class _Members(dict[int, Any]):
    """An enumeration's values by number, which is quicker than calling the class."""

    def __init__(self, kind: Integer) -> None:
        self._kind = kind

    def __missing__(self, number: int) -> Any:
        value = self._kind.interpret(number)
        if len(self) < 4096:
            self[number] = value
        return value


@dataclass(eq=False)
class Real(Number):
    """The memo is a NaN's bits, which a trip through a Python float can change."""

    size: int = field()
    pin: ByteOrder | None = None
    value_class = float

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

    @cached_property
    def shown_type(self) -> Type:
        return Type("float", f"f{8 * self.size}")

    def emit_read(self, code: ReadCode) -> Got:
        raw, endian = code.slot(self.letter, self.order_in(code)), self.pin or code.view.endian
        at = f"{RUN_START} + {code.run_bytes - self.size}"
        bits = f"from_bytes({code.view.data}[{at}:{at} + {self.size}], {endian!r})"
        return Got(raw, code.named(f"None if {raw} == {raw} else {bits}", "nan"))

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        code.slot(self.letter, value := code.named(value), self.order_in(code))
        encoded = f"{code.refer(self.encode, 'encode')}({value}, {memo}, {code.view.endian!r})"
        at = f"{RUN_START} + {code.run_bytes - self.size}"
        code.then(f"if {value} != {value}: {code.view.out}[{at}:{at} + {self.size}] = {encoded}")


@dataclass(eq=False)
class FixedPointNumber(Leaf):
    """An integer that counts in steps of two to the power of minus ``fraction_bits``."""

    word: Integer
    fraction_bits: int
    keeps = False
    value_class = float

    def __post_init__(self) -> None:
        self.size, self.one = self.word.size, 1 << self.fraction_bits

    @cached_property
    def shown_type(self) -> Type:
        return Type("float", f"{self.word.width - self.fraction_bits}.{self.fraction_bits} fixed point")

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return self.word.read(reader, scope)[0] / self.one, None

    def emit_read(self, code: ReadCode) -> Got:
        return Got(f"({self.word.emit_read(code).value} / {self.one})")

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        if not self.accepts(value):
            raise MisfitError(f"expected a number, found {brief(value)}")
        low, high = self.word.low / self.one, self.word.high / self.one
        if not low <= value <= high:
            raise MisfitError(f"{brief(value)} does not fit in {self.shown_type.name} ({low} to {high})")
        return self.word.encode(round(value * self.one), None, endian)

    def blank(self) -> float:
        return 0.0

    def accepts(self, value: object) -> bool:
        return isinstance(value, float | int)
