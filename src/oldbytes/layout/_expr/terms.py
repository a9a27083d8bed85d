"""The trees behind expressions: what they are made of, how they print and what they come to."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from oldbytes.core import brief, limits

if TYPE_CHECKING:
    from .scope import Scope

N = TypeVar("N", bound=float)
_MOST_BITS = 2048  # Values from a damaged file must not make a huge number.


class EvaluationError(Exception):
    """An expression has no value for this data. The reader or writer adds the place."""


class Term:
    """A node of an expression tree."""

    def evaluate(self, scope: Scope) -> Any:
        raise NotImplementedError

    def children(self) -> tuple[Term, ...]:
        return ()

    def walk(self) -> Iterator[Term]:
        yield self
        for child in self.children():
            yield from child.walk()

    def number(self, scope: Scope) -> int:
        value = self.evaluate(scope)
        if not isinstance(value, int):
            raise EvaluationError(f"{self} is {brief(value)}, not a whole number")
        return value


@dataclass(frozen=True)
class Constant(Term):
    value: int | float | str | bytes | None

    def evaluate(self, scope: Scope) -> Any:
        return self.value

    def __str__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Position(Term):
    """The position of the current item in the nearest enclosing list."""

    def evaluate(self, scope: Scope) -> int:
        if scope.index is None:
            raise EvaluationError("item_index and .each have no meaning outside a list")
        return scope.index

    def __str__(self) -> str:
        return "item_index"


@dataclass(frozen=True)
class Path(Term):
    """A field, reached from ``this`` (after ``up`` steps to a parent), ``root`` or ``item``."""

    base: Literal["this", "root", "item"]
    up: int = 0
    steps: tuple[str | Term, ...] = ()

    def children(self) -> tuple[Term, ...]:
        return tuple(step for step in self.steps if isinstance(step, Term))

    def start(self, scope: Scope) -> Scope:
        """The scope of the record that the path starts from."""
        if self.base == "root":
            while scope.parent is not None:
                scope = scope.parent
        for _ in range(self.up):
            if scope.parent is None:
                raise EvaluationError(f"{self} has no meaning here, as the record has no parent")
            scope = scope.parent
        return scope

    def evaluate(self, scope: Scope) -> Any:
        return self._follow(scope, self.steps)

    def slot(self, scope: Scope) -> tuple[Any, str | int]:
        """The record or list that holds the value, and its name or position there."""
        last = self.steps[-1]
        key = last if isinstance(last, str) else last.number(scope)
        return self._follow(scope, self.steps[:-1]), key

    def each_list(self) -> Path | None:
        """The list that ``.each`` ranges over, if the path has one."""
        for at, step in enumerate(self.steps):
            if isinstance(step, Position):
                return Path(self.base, self.up, self.steps[:at])
        return None

    def _follow(self, scope: Scope, steps: tuple[str | Term, ...]) -> Any:
        value = scope.item if self.base == "item" else self.start(scope).record
        for step in steps:
            if value is None:
                raise EvaluationError(f"{self} goes through a field that is absent")
            if isinstance(step, str):
                try:
                    value = getattr(value, step)
                except AttributeError:
                    raise EvaluationError(f"{self} needs {step}, which is not known here") from None
            else:
                position = step.number(scope)
                if not hasattr(value, "__len__"):
                    raise EvaluationError(f"{self} needs an item of something that is not a list")
                if not -len(value) <= position < len(value):
                    raise EvaluationError(f"{self} needs item {position} of only {len(value)}")
                value = value[position]
        return value

    def __str__(self) -> str:
        text = ".".join(["parent"] * self.up) or self.base
        for step in self.steps:
            if isinstance(step, Position):
                text += ".each"
            else:
                text += f".{step}" if isinstance(step, str) else f"[{step}]"
        return text


def _shift_left(value: int, count: int) -> int:
    if count > _MOST_BITS:
        raise ValueError("a shift by so many bits is out of range")
    return _bounded(value << count)


def _multiply(one: float, other: float) -> float:
    if not (isinstance(one, int | float) and isinstance(other, int | float)):
        raise TypeError("only numbers can be multiplied")
    return _bounded(one * other)


def _remainder(one: float, other: float) -> float:
    if not isinstance(one, int | float):  # Python would take text for a format, of any width.
        raise TypeError("only numbers can be divided")
    return one % other


def _add(one: Any, other: Any) -> Any:
    total = one + other
    if not isinstance(total, int | float) and len(total) > limits.string_bytes:
        raise ValueError("the result is too long")
    return total


def _bounded(number: N) -> N:
    if isinstance(number, int) and number.bit_length() > _MOST_BITS:
        raise ValueError("the result is too large")
    return number


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": operator.sub,
    "*": _multiply,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": _remainder,
    "<<": _shift_left,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": lambda value: not value if isinstance(value, bool) else ~value,
    "bool": bool,
    "length_of": len,
    "one_of": lambda value, *choices: value in choices,
}
_UNARY = ("~", "bool", "length_of")


@dataclass(frozen=True)
class Operation(Term):
    symbol: str
    operands: tuple[Term, ...]

    @property
    def is_sound(self) -> bool:
        """Whether it is an operator with as many operands as that takes."""
        if self.symbol == "one_of":
            return bool(self.operands)
        return self.symbol in OPERATORS and len(self.operands) == (1 if self.symbol in _UNARY else 2)

    def children(self) -> tuple[Term, ...]:
        return self.operands

    def evaluate(self, scope: Scope) -> Any:
        first = self.operands[0].evaluate(scope)
        if self.symbol == "&" and first is False:  # The right side may name an absent field.
            return False
        values = [first, *(operand.evaluate(scope) for operand in self.operands[1:])]
        try:
            return OPERATORS[self.symbol](*values)
        except (ArithmeticError, TypeError, ValueError) as error:
            raise EvaluationError(f"cannot work out {self}: {error}") from None

    def __str__(self) -> str:
        if self.symbol.isidentifier():
            return f"{self.symbol}({', '.join(map(str, self.operands))})"
        texts = [
            f"({term})" if isinstance(term, Operation) and not term.symbol.isidentifier() else str(term)
            for term in self.operands
        ]
        return f" {self.symbol} ".join(texts) if len(texts) > 1 else self.symbol + texts[0]


@dataclass(frozen=True)
class Sum(Term):
    """A term with ``.each`` in it, added up over that list."""

    term: Term

    def children(self) -> tuple[Term, ...]:
        return (self.term,)

    def evaluate(self, scope: Scope) -> int:
        items = ranged_list(self.term)
        if items is None:
            raise EvaluationError(f"{self} needs .each in it")
        count = Operation("length_of", (items,)).number(scope)
        return sum(self.term.number(scope.at(index)) for index in range(count))

    def __str__(self) -> str:
        return f"sum_of({self.term})"


@dataclass(frozen=True)
class Measure(Term):
    """Where a field or record starts or ends in the current stream, or its size, in bytes."""

    what: Literal["start", "end", "size"]
    path: Path

    def children(self) -> tuple[Term, ...]:
        return (self.path,)

    def evaluate(self, scope: Scope) -> int:
        stream, start, end = scope.span(self.path)
        if self.what == "size":
            return end - start
        return (start if self.what == "start" else end) + scope.stream.start_of(stream)

    def __str__(self) -> str:
        return f"{self.what}_of({self.path})"


def paths_in(term: Term) -> Iterator[Path]:
    return (node for node in term.walk() if isinstance(node, Path))


def ranged_list(term: Term) -> Path | None:
    """The list that the first free ``.each`` in ``term`` ranges over."""
    if isinstance(term, Path):
        return term.each_list()
    if isinstance(term, Sum):
        return None
    return next(filter(None, map(ranged_list, term.children())), None)
