"""``this.count + 1``: operators that build expression trees."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import NoReturn

from .._errors import DeclarationError
from .operations import Operation, Sum, When
from .places import Here, Measure, StreamSize
from .terms import Constant, Path, Position, Term


def _operator(symbol: str, *, swapped: bool = False) -> Callable[[Expr, object], Expr]:
    def method(self: Expr, other: object) -> Expr:
        operands = (term_of(self), term_of(other))
        return Expr(Operation(symbol, operands[::-1] if swapped else operands))

    return method


class Expr:
    """A value that depends on other fields. Start from ``this``, ``parent`` or ``root``.

    Every attribute names a field, except ``each`` (the item at the current position of a list)
    and ``parent.parent``. Write ``this["each"]`` for a field of that name.
    """

    __slots__ = ("_term",)

    def __init__(self, term: Term) -> None:
        self._term = term

    def __getattr__(self, name: str) -> Expr:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self._term
        if name == "parent" and isinstance(term, Path) and term.up and not term.steps:
            return Expr(replace(term, up=term.up + 1))
        return self[item_index if name == "each" else name]

    def __getitem__(self, key: str | int | Expr) -> Expr:
        term = self._term
        if not isinstance(term, Path):
            raise DeclarationError(f"{term} is a number, so it has no {key!r} inside it")
        step = key if isinstance(key, str) else term_of(key)
        return Expr(replace(term, steps=(*term.steps, step)))

    def __bool__(self) -> NoReturn:
        raise DeclarationError(
            f"{self} has no truth value until there is data. "
            "Write & for and, | for or, ~ for not, and one_of(x, ...) for in"
        )

    def __contains__(self, other: object) -> NoReturn:
        self.__bool__()

    def __iter__(self) -> NoReturn:
        raise DeclarationError(f"{self} cannot be looped over. Write {self}.each")

    def __len__(self) -> NoReturn:
        raise DeclarationError(f"{self} has no length until there is data. Write length_of({self})")

    def __repr__(self) -> str:
        return str(self._term)

    def __invert__(self) -> Expr:
        return Expr(Operation("~", (self._term,)))

    def __neg__(self) -> Expr:
        return Expr(Operation("-", (Constant(0), self._term)))

    def __eq__(self, other: object) -> Expr:  # type: ignore[override]
        return Expr(Operation("==", (self._term, term_of(other))))

    def __ne__(self, other: object) -> Expr:  # type: ignore[override]
        return Expr(Operation("!=", (self._term, term_of(other))))

    def __hash__(self) -> int:
        return id(self)

    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))
    __add__, __radd__ = _operator("+"), _operator("+", swapped=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", swapped=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", swapped=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", swapped=True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", swapped=True)
    __mod__, __rmod__ = _operator("%"), _operator("%", swapped=True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", swapped=True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", swapped=True)
    __and__, __rand__ = _operator("&"), _operator("&", swapped=True)
    __or__, __ror__ = _operator("|"), _operator("|", swapped=True)
    __xor__, __rxor__ = _operator("^"), _operator("^", swapped=True)


def term_of(value: object) -> Term:
    """The tree of an expression, or of a plain value used in one."""
    if isinstance(value, Expr):
        return value._term  # noqa: SLF001 - any other name could be a field's
    if isinstance(value, Enum):
        value = value.value
    if value is None or isinstance(value, int | float | str | bytes):
        return Constant(value)
    hint = " Write this.name, not a lambda" if callable(value) else ""
    raise DeclarationError(f"{value!r} cannot be used in an expression.{hint}")


def field_path(field: object, user: str) -> Path:
    """``field`` as a record or one of its own fields, which is what has a known place."""
    term = term_of(field)
    if not isinstance(term, Path) or term.base in ("item", "previous") or len(term.steps) > 1:
        raise DeclarationError(f"{user} takes a record or a field, such as this.body, not {term}")
    return term


this = Expr(Path("this"))
parent = Expr(Path("this", up=1))
root = Expr(Path("root"))
item = Expr(Path("item"))
previous = Expr(Path("previous"))
item_index = Expr(Position())
stream_position = Expr(Here())
stream_size = Expr(StreamSize())


def when(condition: Expr, then: object, otherwise: object) -> Expr:
    """``then`` if ``condition`` holds, or else ``otherwise``. Only that one is worked out."""
    return Expr(When(term_of(condition), term_of(then), term_of(otherwise)))


def length_of(items: Expr) -> Expr:
    """The number of items in a list, bytes or text."""
    return Expr(Operation("length_of", (term_of(items),)))


def one_of(value: Expr, *choices: object) -> Expr:
    """Whether ``value`` equals one of ``choices``."""
    return Expr(Operation("one_of", tuple(map(term_of, (value, *choices)))))


def sum_of(value: Expr) -> Expr:
    """The total over a list, as in ``sum_of(this.maps.each.width)``."""
    if term_of(value).ranged_list() is None:
        raise DeclarationError(f"sum_of({value}) needs .each, as in sum_of(this.maps.each.width)")
    return Expr(Sum(term_of(value)))


def size_of(field: Expr) -> Expr:
    """The bytes that a field, or the record ``this``, takes up."""
    return Expr(Measure("size", field_path(field, "size_of")))


def start_of(field: Expr) -> Expr:
    """The offset in the stream at which a field or record starts."""
    return Expr(Measure("start", field_path(field, "start_of")))


def end_of(field: Expr) -> Expr:
    """The offset in the stream just past a field or record."""
    return Expr(Measure("end", field_path(field, "end_of")))
