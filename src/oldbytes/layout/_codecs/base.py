"""What a codec is, and the simplest one."""

import struct
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass

from oldbytes.core import Error

from .._errors import DeclarationError
from .._expr.operators import Expr

# What a field type or codec raises, on purpose or by running off the end, when given bad input.
BAD_INPUT = (ValueError, LookupError, ArithmeticError, EOFError, struct.error, zlib.error, Error)


class Codec(ABC):
    """Compression or scrambling, used as ``Transform(MyCodec())``.

    An attribute that is an expression is given its value before the codec is used.
    """

    keeps_size: bool = False
    """Set this if the encoded and decoded bytes are always equally long."""

    @abstractmethod
    def decode(self, data: bytes, limit: int) -> bytes:
        """The plain bytes. Raise ValueError if ``data`` is bad, and LimitError past ``limit`` bytes."""

    @abstractmethod
    def encode(self, data: bytes) -> bytes:
        """The stored bytes."""

    def decode_start(self, data: memoryview, limit: int, size_bytes: int | None) -> tuple[bytes, int]:
        """For ``ends_itself``: the plain bytes, and how many of ``data`` they took.

        ``size_bytes`` is the decoded size, if the declaration gives one.
        """
        if not self.keeps_size or size_bytes is None:
            raise ValueError("it cannot tell where its data ends; give the stored size with Bytes(...)")
        return self.decode(bytes(data[:size_bytes]), limit), size_bytes


@dataclass(frozen=True)
class Xor(Codec):
    """Exclusive or with one byte, or with a key that repeats."""

    key: int | bytes | Expr
    keeps_size = True

    def __post_init__(self) -> None:
        if not isinstance(self.key, Expr) and not (
            self.key if isinstance(self.key, bytes) else isinstance(self.key, int) and 0 <= self.key <= 255
        ):
            raise DeclarationError(f"an XOR key is a number from 0 to 255 or some bytes, not {self.key!r}")

    def decode(self, data: bytes, limit: int) -> bytes:
        return self.encode(data)

    def encode(self, data: bytes) -> bytes:
        assert not isinstance(self.key, Expr)
        key = bytes([self.key]) if isinstance(self.key, int) else self.key
        mask = (key * (len(data) // len(key) + 1))[: len(data)]
        return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))
