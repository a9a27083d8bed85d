"""Marks say what a field is for, so that general tools can offer more than its bytes."""

from __future__ import annotations

from ._expr import Expr, term_of
from ._specs import Spec
from ._terms import Term


class Mark(Spec):
    """Gives a document an ability. It changes nothing about how the field is stored."""

    def terms(self) -> tuple[Term, ...]:
        return tuple(term_of(value) for value in vars(self).values() if isinstance(value, Expr))
