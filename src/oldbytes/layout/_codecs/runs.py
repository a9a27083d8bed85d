"""Run-length coding and LZSS, as games of the 1990s have them. The inner loops are in `run_loops`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from oldbytes.core import LimitError, plural

from .._errors import DeclarationError
from .._expr.operators import Expr
from . import run_loops
from .base import Codec


class _SelfCounting(Codec):
    """A codec whose data has no end mark: it ends with its bytes, or at the decoded size."""

    def _expand(self, data: Any, most: int) -> tuple[bytearray, int]:
        """Decode until there are ``most`` bytes or more. Also gives how much of ``data`` that took."""
        raise NotImplementedError

    def decode(self, data: bytes, limit: int) -> bytes:
        plain = self._expand(data, limit + 1)[0]
        if len(plain) > limit:
            raise LimitError(f"it unpacks to more than {plural(limit, 'byte')}")
        return bytes(plain)

    def decode_start(self, data: memoryview, limit: int, size_bytes: int | None) -> tuple[bytes, int]:
        if size_bytes is None:
            raise ValueError("it ends only when it has given its size, so say that: size=...")
        plain, used = self._expand(data, size_bytes)
        return bytes(plain), used


def _within(value: object, what: str, least: int, most: int) -> None:
    if not isinstance(value, Expr) and not (isinstance(value, int) and least <= value <= most):
        raise DeclarationError(f"{what} is a number from {least} to {most}, not {value!r}")


@dataclass(frozen=True)
class Rle(_SelfCounting):
    """Run-length coding. ``scheme`` says what a run looks like:

    "packbits" (IFF, TIFF, MacPaint): n up to 127 and n + 1 bytes, or 257 - n for a byte that comes n times.
    "pcx": 192 + n and a byte that comes n times; a byte below 192 stands for itself.
    "pairs": always a count and a byte. "escape": the byte ``escape``, a count and a byte.
    """

    scheme: Literal["packbits", "pcx", "pairs", "escape"] = "packbits"
    escape: int | Expr = 0

    def __post_init__(self) -> None:
        if self.scheme not in run_loops.SCHEMES:
            raise DeclarationError(
                f"an RLE scheme is one of {', '.join(run_loops.SCHEMES)}, not {self.scheme!r}"
            )
        _within(self.escape, "escape", 0, 255)

    def _settings(self) -> tuple[Any, ...]:
        return run_loops.SCHEMES.index(self.scheme), self.escape

    def _expand(self, data: Any, most: int) -> tuple[bytearray, int]:
        return run_loops.expand_runs(data, most, *self._settings())

    def encode(self, data: bytes) -> bytes:
        return bytes(run_loops.pack_runs(data, *self._settings()))


@dataclass(frozen=True, kw_only=True)
class Lzss(_SelfCounting):
    """The LZSS codec: a byte of flags, then for each a literal byte or a 16-bit copy.

    The defaults are Okumura's.

    A copy has ``length_bits`` of its length less ``shortest``, and in the rest a place. ``word`` says how:
    "split" is the low byte of the place, then its top bits above the length; "little" and "big" are a word
    in that order, with the length in its low bits, or with ``length_first`` in its high bits.
    The place is a position in a ring that is first written at ``start``, by default the longest copy before
    its end; or with ``distance_bias`` the distance back less that. Before the data, all is ``fill``.
    """

    length_bits: int | Expr = 4
    shortest: int | Expr = 3
    word: Literal["split", "little", "big"] = "split"
    length_first: bool = False
    first_flag: Literal["low", "high"] = "low"
    literal_flag: int = 1
    start: int | Expr | None = None
    distance_bias: int | None = None
    fill: int | Expr = 0x20

    def __post_init__(self) -> None:
        _within(self.length_bits, "length_bits", 1, 8)
        _within(self.shortest, "shortest", 1, 255)
        _within(self.literal_flag, "literal_flag", 0, 1)
        _within(0 if self.start is None else self.start, "start", 0, 0x7FFF)
        _within(self.distance_bias or 0, "distance_bias", 0, 1)
        _within(self.fill, "fill", 0, 255)
        if self.word not in ("split", "little", "big") or self.first_flag not in ("low", "high"):
            raise DeclarationError('word is "split", "little" or "big", and first_flag is "low" or "high"')

    def _format(self) -> run_loops.Copies:
        settings: Any = self  # Its expressions have their values by now.
        return run_loops.Copies(
            settings.length_bits,
            settings.shortest,
            ("split", "little", "big").index(self.word),
            self.length_first,
            self.first_flag == "high",
            self.literal_flag,
            -1 if self.start is None else settings.start,
            -1 if self.distance_bias is None else self.distance_bias,
            settings.fill,
        )

    def _expand(self, data: Any, most: int) -> tuple[bytearray, int]:
        return self._format().expand(data, most)

    def encode(self, data: bytes) -> bytes:
        return bytes(self._format().pack(data))
