"""Integers that follow each other bit by bit. Whatever else comes next starts on a new byte."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oldbytes.core import Type, plural

from .._codegen.reading import Got, ReadCode
from .._codegen.writing import WriteCode
from .._engine.reader import Data, Reader, Reading
from .._engine.writer import Writer
from .._errors import MisfitError
from .._expr.scope import ByteOrder, Scope
from .._expr.terms import Constant, Term
from .base import Kind, Trait
from .numbers import Integer

MOST_BITS = 512


@dataclass(eq=False)
class BitInteger(Kind):
    """``width`` bits. In the ``order`` "big" the first is the top bit of a byte and of the value.

    The memo is the bits that it leaves unread in its last byte. Clear ``keeps`` if more bits always follow.
    """

    width: Term
    order: ByteOrder = "big"
    signed: bool = False
    meaning: type = int
    own_traits = Trait.BITS

    def __post_init__(self) -> None:
        self.value_class = bool if self.meaning is bool else int
        self._words: dict[int, Integer] = {}
        fixed = self.width.value if isinstance(self.width, Constant) else None
        self.fixed_width = fixed if isinstance(fixed, int) and 0 < fixed <= MOST_BITS else None

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.width,)

    @property
    def is_solid(self) -> bool:
        return self.fixed_width is not None

    @cached_property
    def shown_type(self) -> Type:
        if self.fixed_width or self.meaning is not int:
            return self.word(self.fixed_width or MOST_BITS).shown_type
        return Type("integer", f"{self.width} bits")

    def word(self, width: Any) -> Integer:
        """What converts between so many bits and a value."""
        if width not in self._words:
            if not isinstance(width, int) or not 0 <= width <= MOST_BITS:
                raise MisfitError(f"{self.width} is {width!r}, and a number has 0 to {MOST_BITS} bits")
            signed = self.signed and width > 0
            self._words[width] = Integer(width // 8 + 1, signed, None, self.meaning, None, (0, width - 1))
        return self._words[width]

    def take(
        self, reading: Reading, data: Data, pos: int, end: int, width: int
    ) -> tuple[int, int | None, int]:
        """The bits, the memo and the new position."""
        at, spare = reading.bits
        spare = spare if at == pos else 0
        stop = pos + (width - spare + 7 >> 3)
        if stop > end:
            raise MisfitError(f"need {plural(width, 'bit')}, {8 * (end - pos) + spare} left")
        word, left = int.from_bytes(data[pos - (spare > 0) : stop], self.order), (spare - width) & 7
        reading.bits = stop, left
        if self.order == "big":
            return word >> left & (1 << width) - 1, word & (1 << left) - 1 or None, stop
        word >>= -spare & 7
        return word & (1 << width) - 1, word >> width or None, stop

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        try:
            word = self.word(reader.number(self.width, scope))
            bits, memo, reader.pos = self.take(
                reader.reading, reader.data, reader.pos, reader.end, word.width
            )
        except MisfitError as error:
            raise reader.error(str(error)) from None
        return word.from_word(bits), memo if self.keeps else None

    def skip(self, reader: Reader, scope: Scope) -> bool:
        self.read(reader, scope)
        return True

    def emit_read(self, code: ReadCode) -> Got:
        if self.fixed_width is None:
            return super().emit_read(code)
        (bits, memo), view, take = code.variables(True), code.view, code.refer(self.take, "take")
        code.add(f"{bits}, {memo}, pos = {take}(reading, {view.data}, pos, {view.end}, {self.fixed_width})")
        value = self.word(self.fixed_width).emit_from_word(code, bits)
        return Got(value, memo) if self.keeps else Got(value)

    def put(self, writer: Writer, width: int, value: Any, memo: Any) -> None:
        bits, out, (at, spare) = self.word(width).into_word(value, 0), writer.out, writer.bits
        used = -spare & 7 if at == len(out) else 0
        before, left = out.pop() if used else 0, -(used + width) & 7
        junk = (memo or 0) & (1 << left) - 1
        if self.order == "big":
            word = (before >> 8 - used << width | bits) << left | junk
        else:
            word = (junk << width | bits) << used | before & (1 << used) - 1
        out += word.to_bytes((used + width + left) // 8, self.order)
        writer.bits = len(out), left

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        try:
            self.put(writer, writer.evaluate(self.width, scope), value, memo)
        except MisfitError as error:
            raise writer.error(str(error)) from None

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if self.fixed_width is None:
            return super().emit_write(code, value, memo)
        return code.add(
            f"{code.refer(self.put, 'put')}({code.view.writer}, {self.fixed_width}, {value}, {memo})"
        )

    def blank(self) -> Any:
        return self.word(1).from_word(0)

    def accepts(self, value: object) -> bool:
        return isinstance(value, int)
