"""Integers of seven bits to the byte, whose top bits say whether more follow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oldbytes.core import Type, brief

from .._codegen.reading import Got, ReadCode
from .._codegen.writing import WriteCode
from .._engine.reader import Data, Reader
from .._errors import MisfitError
from .._expr.scope import ByteOrder, Scope
from .base import Leaf

_MOST_BYTES = 19  # Enough for 128 bits.


@dataclass(eq=False)
class VariableInteger(Leaf):
    """``order`` is that of the groups of bits. The memo is the size, if that is more than it need be."""

    order: ByteOrder
    signed: bool = False
    value_class = int

    @property
    def low(self) -> int:
        return -(1 << 7 * _MOST_BYTES - 1) if self.signed else 0

    @property
    def least_size(self) -> int:
        return 1

    @cached_property
    def shown_type(self) -> Type:
        return Type("integer", "varint", minimum=None if self.signed else 0)

    def _size_of(self, number: int) -> int:
        return max(1, -(-((~number if number < 0 else number).bit_length() + self.signed) // 7))

    def decode(self, data: Data, pos: int, end: int) -> tuple[int, int | None, int]:
        """The value, the memo and the position after it."""
        number = 0
        for size, byte in enumerate(data[pos : min(end, pos + _MOST_BYTES)], 1):
            number = (
                number << 7 | byte & 127 if self.order == "big" else number | (byte & 127) << 7 * size - 7
            )
            if byte < 128:
                if self.signed and number >> 7 * size - 1:
                    number -= 1 << 7 * size
                is_shortest = (
                    size == 1 or (not self.signed and number >> 7 * size - 7) or self._size_of(number) == size
                )
                return number, None if is_shortest else size, pos + size
        bound = "the data" if end - pos < _MOST_BYTES else f"{_MOST_BYTES} bytes"
        raise ValueError(f"the number does not end within {bound}")

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        try:
            value, memo, reader.pos = self.decode(reader.data, reader.pos, reader.end)
        except ValueError as error:
            raise reader.error(str(error)) from None
        return value, memo

    def emit_read(self, code: ReadCode) -> Got:
        (value, memo), data = code.variables(True), code.view.data
        code.add(
            f"if ({value} := {data}[pos]) < {64 if self.signed else 128}: pos += 1; {memo} = None",
            f"else: {value}, {memo}, pos = {code.refer(self.decode, 'decode')}({data}, pos, {code.view.end})",
        )
        return Got(value, memo)

    def encode(self, value: Any, memo: Any, endian: ByteOrder) -> bytes:
        if not isinstance(value, int) or value < self.low or (size := self._size_of(value)) > _MOST_BYTES:
            sort = "a whole number" if self.signed else "a whole number from 0 up"
            raise MisfitError(f"expected {sort}, of at most {7 * _MOST_BYTES} bits, found {brief(value)}")
        groups = [value >> 7 * at & 127 | 128 for at in range(max(size, min(memo or 0, _MOST_BYTES)))]
        if self.order == "big":
            groups.reverse()
        groups[-1] &= 127
        return bytes(groups)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        value, out = code.named(value), code.view.out
        test = f"{memo} is None and type({value}) is int and 0 <= {value} < {64 if self.signed else 128}"
        code.add(f"if {test}: {out}.append({value})")
        code.add(f"else: {out} += {code.refer(self.encode, 'encode')}({value}, {memo}, None)")

    def blank(self) -> int:
        return 0

    def accepts(self, value: object) -> bool:
        return isinstance(value, int)
