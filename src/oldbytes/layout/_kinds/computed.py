"""Fields that are not stored."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from oldbytes.core import Type

from .._codegen.reading import Got, ReadCode
from .._engine.reader import Reader
from .._expr.scope import Scope
from .._expr.terms import Term
from .base import Nothing

_SHOWN_AS: dict[object, Any] = {bool: "bool", float: "float", str: "text", bytes: "bytes"}


@dataclass(eq=False)
class Argument(Nothing):
    """A parameter of a record: whatever holds the record gives the value. ``base`` is its Python type."""

    base: object = int
    stored = False
    value_class = None  # type: ignore[assignment]

    @property
    def shown_type(self) -> Type:
        return Type(_SHOWN_AS.get(self.base, "integer"))


@dataclass(eq=False, kw_only=True)
class Formula(Argument):
    """A value that is worked out: in its turn, or if it is ``live`` whenever it is asked for."""

    term: Term
    live: bool = False

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.term,)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return reader.evaluate(self.term, scope), None

    def emit_read(self, code: ReadCode) -> Got:
        return Got(code.named(code.expression(self.term)))
