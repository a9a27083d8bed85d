"""Terms that work something out: operators, functions, conditionals and sums."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from oldbytes.core import limits

from .._errors import EvaluationError
from .scope import Scope
from .terms import Constant, Emitter, Path, Position, Solver, Term, TypeOf

N = TypeVar("N", bound=float)
_MOST_BITS = 2048  # Values from a damaged file must not make a huge number.
_NO_VALUE = (ArithmeticError, TypeError, ValueError, LookupError)


def _bounded(number: N) -> N:
    if isinstance(number, int) and number.bit_length() > _MOST_BITS:
        raise ValueError("the result is too large")
    return number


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


COMPARISONS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_AS_IN_PYTHON: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "-": operator.sub,
    "/": operator.truediv,
    "//": operator.floordiv,
    ">>": operator.rshift,
    "|": operator.or_,
    "^": operator.xor,
}
_UNARY: dict[str, Callable[..., Any]] = {
    "~": lambda value: not value if isinstance(value, bool) else ~value,
    "bool": bool,
    "length_of": len,
}
OPERATORS: dict[str, Callable[..., Any]] = {
    **_AS_IN_PYTHON,
    **_UNARY,
    "+": _add,
    "*": _multiply,
    "%": _remainder,
    "<<": _shift_left,
    "&": operator.and_,
    "one_of": lambda value, *choices: value in choices,
}


@dataclass(frozen=True)
class Operation(Term):
    """One of `OPERATORS`. ``&`` leaves its right side alone if the left is False."""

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
        except _NO_VALUE as error:
            raise EvaluationError(f"cannot work out {self}: {error}") from None

    def emit(self, code: Emitter) -> str:
        symbol, (first, *rest) = self.symbol, (operand.emit(code) for operand in self.operands)
        if symbol == "one_of":
            return f"({first} in [{', '.join(rest)}])"
        if symbol in _AS_IN_PYTHON or self._cannot_run_away(code):
            return f"({first} {symbol} {rest[0]})"
        if symbol == "&":
            left = code.local("left")
            return f"(False if ({left} := {first}) is False else {left} & {rest[0]})"
        return f"{code.refer(OPERATORS[symbol], 'operator')}({', '.join([first, *rest])})"

    def _cannot_run_away(self, code: Emitter) -> bool:
        if len(self.operands) != 2 or any(code.type_of(operand) is not int for operand in self.operands):
            return False
        small = [isinstance(term, Constant) and 0 <= term.value <= 1 << 16 for term in self.operands]  # type: ignore[operator]
        simple = all(
            is_small or isinstance(term, Path) for is_small, term in zip(small, self.operands, strict=True)
        )
        return self.symbol in ("+", "%", "&") or (self.symbol == "*" and simple)

    def type_in(self, type_of: TypeOf) -> type | None:
        if self.symbol in (*COMPARISONS, "bool", "one_of"):
            return bool
        types = {operand.type_in(type_of) for operand in self.operands}
        if self.symbol == "length_of" or (types == {int} and self.symbol != "/"):
            return int
        return types.pop() if self.symbol == "+" and types in ({str}, {bytes}) else None

    def value_paths(self) -> Iterator[Path]:
        if self.symbol != "length_of" or not isinstance(self.operands[0], Path):
            yield from super().value_paths()

    def unknowns(self) -> list[Path]:
        return (
            [] if self.symbol == "length_of" else [path for term in self.operands for path in term.unknowns()]
        )

    def solve(self, wanted: Any, scope: Scope, solver: Solver) -> None:
        """For the operand with the only field, or with the one that is readier to change than all others."""
        if self.symbol == "length_of":
            if isinstance(items := self.operands[0], Path):
                solver.resize(items, scope, wanted)
            return
        found = [(side, path) for side, term in enumerate(self.operands) for path in term.unknowns()]
        if len(found) > 1:
            ranks = [solver.readiness(path, scope) for _, path in found]
            found = [each for each, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
        if len(found) == 1 and (value := self._inverse(found[0][0], wanted, scope)) is not None:
            self.operands[found[0][0]].solve(value, scope, solver)

    def _inverse(self, side: int, wanted: Any, scope: Scope) -> Any:
        """The operand that makes this come to ``wanted``, or None if there is no one answer."""
        symbol, unknown = self.symbol, self.operands[side]
        if symbol == "bool":  # A flag is set to True or False, and ``flags & 4`` to 4 or 0.
            if wanted and isinstance(unknown, Operation) and unknown.symbol == "&":
                return None if unknown.operands[1].unknowns() else unknown.operands[1].evaluate(scope)
            return wanted
        if symbol == "~":
            return not wanted if isinstance(wanted, bool) else ~wanted
        known = self.operands[1 - side].evaluate(scope) if len(self.operands) == 2 else None
        if symbol == "==" and wanted is True:
            return known
        if not isinstance(known, int) or not isinstance(wanted, int):
            return None
        return _undone(symbol, side, wanted, known, unknown, scope)

    def __str__(self) -> str:
        if self.symbol.isidentifier():
            return f"{self.symbol}({', '.join(map(str, self.operands))})"
        texts = [
            f"({term})" if isinstance(term, Operation) and not term.symbol.isidentifier() else str(term)
            for term in self.operands
        ]
        return f" {self.symbol} ".join(texts) if len(texts) > 1 else self.symbol + texts[0]


def _undone(symbol: str, side: int, wanted: int, known: int, unknown: Term, scope: Scope) -> int | None:
    match symbol, side:
        case "+", _:
            return wanted - known
        case "-", _:
            return known - wanted if side else wanted + known
        case "*", _ if known and wanted % known == 0:
            return wanted // known
        case "<<", 0 if wanted % (1 << known) == 0:
            return wanted >> known
        case "^", _:
            return wanted ^ known
        case "&", _ if wanted & ~known == 0:
            return unknown.number(scope) & ~known | wanted
        case "//" | ">>", 0 if isinstance(unknown, Path) and 0 < known <= _MOST_BITS << 8:
            # What is cut off stays. Rounding up, as in (bits + 7) // 8, has no one answer.
            divisor = known if symbol == "//" else 1 << known
            return wanted * divisor + unknown.number(scope) % divisor
    return None


@dataclass(frozen=True)
class Call(Term):
    """Any function of values, called ``name`` in messages. It has to bound its own work."""

    name: str
    function: Callable[..., Any]
    operands: tuple[Term, ...]
    gives: type | None = None

    def children(self) -> tuple[Term, ...]:
        return self.operands

    def evaluate(self, scope: Scope) -> Any:
        values = [operand.evaluate(scope) for operand in self.operands]
        try:
            return self.function(*values)
        except _NO_VALUE as error:
            raise EvaluationError(f"cannot work out {self}: {error}") from None

    def emit(self, code: Emitter) -> str:
        return f"{code.refer(self.function, 'call')}({', '.join(term.emit(code) for term in self.operands)})"

    def type_in(self, type_of: TypeOf) -> type | None:
        return self.gives

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.operands))})"


@dataclass(frozen=True)
class When(Term):
    """``then`` if ``condition`` holds, or else ``otherwise``. Only that one is evaluated."""

    condition: Term
    then: Term
    otherwise: Term

    def children(self) -> tuple[Term, ...]:
        return self.condition, self.then, self.otherwise

    def _taken(self, scope: Scope) -> Term:
        return self.then if self.condition.evaluate(scope) else self.otherwise

    def evaluate(self, scope: Scope) -> Any:
        return self._taken(scope).evaluate(scope)

    def emit(self, code: Emitter) -> str:
        return f"({self.then.emit(code)} if {self.condition.emit(code)} else {self.otherwise.emit(code)})"

    def solve(self, wanted: Any, scope: Scope, solver: Solver) -> None:
        self._taken(scope).solve(wanted, scope, solver)

    def unknowns(self) -> list[Path]:
        return (self.then.unknowns() + self.otherwise.unknowns())[:1]

    def type_in(self, type_of: TypeOf) -> type | None:
        found = self.then.type_in(type_of)
        return found if found is self.otherwise.type_in(type_of) else None

    def __str__(self) -> str:
        return f"when({self.condition}, {self.then}, {self.otherwise})"


@dataclass(frozen=True)
class Sum(Term):
    """A term with ``.each`` in it, added up over that list."""

    term: Term

    def children(self) -> tuple[Term, ...]:
        return (self.term,)

    def ranged_list(self) -> Path | None:
        return None

    @property
    def is_local(self) -> bool:
        nodes = [node for node in self.term.walk() if not isinstance(node, Position)]
        return not self.is_placed and all(node.is_own for node in nodes if isinstance(node, Path))

    def evaluate(self, scope: Scope) -> int:
        items = self.term.ranged_list()
        if items is None:
            raise EvaluationError(f"{self} needs .each in it")
        count, each, total = Operation("length_of", (items,)).number(scope), scope.at(0), 0
        for index in range(count):
            each.index = index
            total += self.term.number(each)
        return total

    def type_in(self, type_of: TypeOf) -> type | None:
        return int

    def __str__(self) -> str:
        return f"sum_of({self.term})"
