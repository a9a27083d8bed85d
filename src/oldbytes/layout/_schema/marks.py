"""Marks say what a field is for, so that the general tools can offer more than its bytes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from oldbytes.core import Type

from .._errors import DeclarationError, whole_number
from .._expr.operators import Expr, term_of
from .._expr.terms import Term

_COLOUR = re.compile("[RGBAX]+|(?:[RGBAX][1-8])+")


class Mark:
    """Gives a document an ability, and changes nothing in how the field is stored.

    On a list, it applies to each item.
    """

    def terms(self) -> tuple[Term, ...]:
        return tuple(term_of(value) for value in vars(self).values() if isinstance(value, Expr))


@dataclass(frozen=True, eq=False)
class AsMember(Mark):
    """These bytes, or this value with a size, are a file inside the file."""

    _: KW_ONLY
    name: Expr | None = None


@dataclass(frozen=True, eq=False)
class AsPicture(AsMember):
    """These bytes are pixels, top row first. Each row is filled out to a multiple of ``row_align`` bytes.

    A pixel is an index of ``bits`` bits, and the ``first`` in a byte is in its high or its low bits.
    ``palette`` holds R, G and B from 0 to 255 for each colour; without one they are greys.
    With ``planes`` each bit of the index is stored apart, lowest first: by "picture", "row" or "word".
    ``colour`` is for direct colour: bytes as in "BGRA", or a word's bits from the top as in "X1R5G5B5".
    """

    width: int | Expr
    height: int | Expr
    _: KW_ONLY
    palette: bytes | Expr | None = None
    transparent: int | None = None
    bits: int | Expr = 8
    first: Literal["high", "low"] = "high"
    planes: Literal["picture", "row", "word"] | None = None
    colour: str | None = None
    row_align: int = 1

    def __post_init__(self) -> None:
        index = 0 if self.transparent is None else self.transparent
        if not (isinstance(index, int) and 0 <= index <= 255):
            raise DeclarationError(f"transparent is a colour's number from 0 to 255, not {index!r}")
        if self.first not in ("high", "low") or self.planes not in (None, "picture", "row", "word"):
            raise DeclarationError('first is "high" or "low", and planes is "picture", "row" or "word"')
        if not isinstance(self.bits, Expr) and self.bits not in (
            range(1, 9) if self.planes else (1, 2, 4, 8)
        ):
            raise DeclarationError(f"a pixel has 1, 2, 4 or 8 bits, or up to 8 planes, not {self.bits!r}")
        if whole_number(self.row_align, "row_align", 1) > 256:
            raise DeclarationError("row_align is at most 256")
        if self.colour is None:
            return
        letters = sorted(letter for letter, _ in self.channel_bits if letter != "X")
        size = sum(bits for _, bits in self.channel_bits)
        if (
            not _COLOUR.fullmatch(self.colour)
            or "".join(letters) not in ("BGR", "ABGR")
            or size not in (8, 16, 24, 32)
        ):
            raise DeclarationError(
                f'colour is like "RGB", "BGRA" or "R5G6B5", of 1 to 4 bytes, not {self.colour!r}'
            )
        if self.planes or self.palette is not None or self.transparent is not None:
            raise DeclarationError("a picture in direct colour has no planes, palette or transparent index")

    @property
    def channel_bits(self) -> list[tuple[str, int]]:
        return [
            (letter, int(bits or 8)) for letter, bits in re.findall("([RGBAX])([1-8]?)", self.colour or "")
        ]


@dataclass(frozen=True, eq=False)
class AsSound(AsMember):
    """These bytes are a WAV file, or with a ``rate`` in Hz, samples as a WAV file would hold them."""

    _: KW_ONLY
    rate: int | Expr | None = None
    channels: int | Expr = 1
    bits: int | Expr = 8


@dataclass(frozen=True, eq=False)
class AsTable(Mark):
    """This list of records is a table."""


@dataclass(frozen=True, eq=False)
class AsMessage(Mark):
    """Players read this text, so it can be exported and translated."""

    _: KW_ONLY
    speaker: Expr | None = None


class NumberMark(Mark):
    """Says more of a whole number, or of each in a list, than its storage does."""

    def applied_to(self, shown: Type) -> Type:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Names(NumberMark):
    """Words for some of the values, which the tools show and accept."""

    names: Mapping[int, str]

    def __post_init__(self) -> None:
        pairs = self.names.items() if isinstance(self.names, Mapping) else [(None, None)]
        if not all(isinstance(number, int) and isinstance(name, str) for number, name in pairs):
            raise DeclarationError('Names takes a word for each number, as in Names({0: "north"})')

    def applied_to(self, shown: Type) -> Type:
        return replace(shown, kind="enum", choices={name: number for number, name in self.names.items()})


@dataclass(frozen=True, eq=False)
class RefersTo(NumberMark):
    """The value is a position in the list at ``path``, from the document's root."""

    path: str

    def applied_to(self, shown: Type) -> Type:
        return replace(shown, refers_to=self.path)
