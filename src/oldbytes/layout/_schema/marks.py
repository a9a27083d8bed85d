"""Marks say what a field is for, so that the general tools can offer more than its bytes."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass

from .._errors import DeclarationError
from .._expr.operators import Expr, term_of
from .._expr.terms import Term


class Mark:
    """Gives a document an ability, and changes nothing in how the field is stored.

    On a list, it applies to each item.
    """

    def terms(self) -> tuple[Term, ...]:
        return tuple(term_of(value) for value in vars(self).values() if isinstance(value, Expr))


@dataclass(frozen=True, eq=False)
class AsMember(Mark):
    """These bytes are a file inside the file."""

    _: KW_ONLY
    name: Expr | None = None


@dataclass(frozen=True, eq=False)
class AsPicture(AsMember):
    """These bytes are pixels of one byte each, top row first.

    ``palette`` holds R, G and B from 0 to 255 for each colour; without one they are greys.
    """

    width: int | Expr
    height: int | Expr
    _: KW_ONLY
    palette: bytes | Expr | None = None
    transparent: int | None = None

    def __post_init__(self) -> None:
        index = 0 if self.transparent is None else self.transparent
        if not (isinstance(index, int) and 0 <= index <= 255):
            raise DeclarationError(f"transparent is a colour's number from 0 to 255, not {index!r}")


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
