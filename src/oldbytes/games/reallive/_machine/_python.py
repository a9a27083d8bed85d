"""Expressions and simple statements as Python source.

Only whole numbers from the game are ever written into the source. Strings and functions go into a table,
and the source holds names that are made up here. A statement changes nothing until its last line, so one
that raises can be done again by the plain stepper, which then reports the fault.
"""

from collections.abc import Sequence
from typing import NamedTuple

from oldbytes.core import limits

from .._bytecode import (
    BANKS,
    Assignment,
    Chain,
    Constant,
    Group,
    Parameter,
    Print,
    Store,
    String,
    Unary,
    Variable,
)
from ._actions import Bound
from ._memory import INT_L, STORE, STR_K
from ._numbers import divide, field_of, remainder, with_field
from ._operands import bare, is_string

_COMPARISONS = ("==", "!=", "<=", "<", ">=", ">")
_SMALL = (1 << 30) - 1
"""CPython compares numbers up to this size quickest."""
_NO_INDEX = 1 << 29


class NotCompiledError(Exception):
    """This element is left to the plain stepper."""


class _Number(NamedTuple):
    source: str
    is_wrapped: bool = True
    """If not, it is only right modulo 2**32, which is enough for the operand of a sum or a product."""

    @property
    def wrapped(self) -> str:
        if self.is_wrapped:
            return self.source
        return f"(t if -{_SMALL} <= (t := {self.source}) <= {_SMALL} else (t + 2**31 & 2**32 - 1) - 2**31)"


def bank_name(bank: int) -> str:
    return "ints" if bank == INT_L else "strings" if bank == STR_K else f"bank{bank:d}"


class Python:
    def __init__(self) -> None:
        self.names: dict[str, object] = {
            each.__name__: each for each in (divide, remainder, field_of, with_field)
        }

    def name_for(self, value: object) -> str:
        name = f"constant{len(self.names)}"
        self.names[name] = value
        return name

    def integer(self, parameter: Parameter) -> str:
        return self._number(parameter).wrapped

    def condition(self, parameter: Parameter) -> str:
        """Source that is true or false, and not always 1 or 0."""
        match bare(parameter):
            case Chain(first, (("&&" | "||" as symbol, _), *_) as rest):
                operands = [first, *(operand for _, operand in rest)]
                return "(" + (" and " if symbol == "&&" else " or ").join(map(self.condition, operands)) + ")"
            case Chain(first, ((symbol, second),)) if symbol in _COMPARISONS:
                return f"({self.integer(first)} {symbol} {self.integer(second)})"
        return self.integer(parameter)

    def value(self, parameter: Parameter) -> str:
        match bare(parameter):
            case String(pieces) as string if Print not in map(type, pieces):
                return self.name_for(string.text)
            case Variable(bank, index) if is_string(parameter):
                return f"{bank_name(bank)}[{self._index(index)}]"
        return self.integer(parameter)

    def _index(self, index: Parameter) -> str:
        """Python would take a negative index from the end, so it becomes one that is far too large."""
        if isinstance(index, Constant):
            return f"{index.value if index.value >= 0 else _NO_INDEX:d}"
        if isinstance(last := bare(index), Chain) and _is_mask(*last.rest[-1]):
            return self.integer(index)
        return f"(t if (t := {self.integer(index)}) >= 0 else {_NO_INDEX})"

    def _number(self, parameter: Parameter) -> _Number:
        match parameter:
            case Constant(value):
                return _Number(f"({value:d})" if value < 0 else f"{value:d}")
            case Store():
                return _Number(f"{bank_name(STORE)}[0]")
            case Variable(bank, index) if bank in BANKS and not parameter.is_string:
                return self._cell(bank, self._index(index))
            case Group(inner) | Unary("+", inner):
                return self._number(inner)
            case Unary(_, inner):
                return _Number(f"(-{self._number(inner).source})", False)
            case Chain(_, (("&&" | "||", _), *_)):
                return _Number(f"(1 if {self.condition(parameter)} else 0)")
            case Chain(first, rest):
                result = self._number(first)
                for symbol, operand in rest:
                    result = self._operation(result, symbol, operand)
                return result
        raise NotCompiledError

    def _cell(self, bank: int, index: str) -> _Number:
        _, base, _, bits = BANKS[bank]
        if bits == 32:
            return _Number(f"{bank_name(base)}[{index}]")
        return _Number(f"field_of({bank_name(base)}[(t := {index}) * {bits} >> 5], t, {bits})")

    def _operation(self, left: _Number, symbol: str, operand: Parameter) -> _Number:
        right = self._number(operand)
        is_positive = isinstance(operand, Constant) and operand.value > 0
        if symbol in ("+", "-", "*"):
            return _Number(f"({left.source} {symbol} {right.source})", False)
        if symbol in ("&", "|", "^"):
            is_wrapped = (left.is_wrapped and right.is_wrapped) or _is_mask(symbol, operand)
            return _Number(f"({left.source} {symbol} {right.source})", is_wrapped)
        if symbol == "<<":
            return _Number(f"({left.source} << ({right.source} & 31))", False)
        if symbol == ">>":
            return _Number(f"({left.wrapped} >> ({right.source} & 31))")
        if symbol in _COMPARISONS:
            return _Number(f"(1 if {left.wrapped} {symbol} {right.wrapped} else 0)")
        if is_positive:
            by = f"{'//' if symbol == '/' else '%'} {right.source}"
            return _Number(f"(t {by} if (t := {left.wrapped}) >= 0 else -(-t {by}))")
        return _Number(f"{'divide' if symbol == '/' else 'remainder'}({left.wrapped}, {right.wrapped})")

    def assignment(self, assignment: Assignment) -> list[str]:
        target, symbol = assignment.target, assignment.operator[:-1]
        if isinstance(target, Store):
            old = self._number(target)
            new = self._operation(old, symbol, assignment.value) if symbol else self._number(assignment.value)
            return [f"{old.source} = {new.wrapped}"]
        if target.bank not in BANKS or target.is_string:
            raise NotCompiledError
        _, base, _, bits = BANKS[target.bank]
        index, lines = self._index(target.index), _writable(base)
        if not isinstance(target.index, Constant):
            index, lines = "index", [*lines, f"index = {index}"]
        old = self._cell(target.bank, index)
        new = self._operation(old, symbol, assignment.value) if symbol else self._number(assignment.value)
        if bits == 32:
            return [*lines, f"{old.source} = {new.wrapped}"]
        cell = f"{bank_name(base)}[{index} * {bits} >> 5]"
        return [*lines, f"{cell} = with_field({cell}, {index}, {bits}, {new.source})"]

    def pure_call(self, bound: Bound, parameters: Sequence[Parameter]) -> list[str]:
        pairs = list(zip(bound.words, parameters, strict=True))
        arguments = ", ".join(self.value(parameter) for word, parameter in pairs if word != "O")
        call = f"{self.name_for(bound.declaration.function)}({arguments})"
        for word, parameter in pairs:
            if word in "OU" and isinstance(target := bare(parameter), Variable):
                check = f"if len(value) > {limits.string_bytes:d}: raise IndexError"
                return [f"value = {call}", check, *_writable(target.bank), f"{self.value(target)} = value"]
        return [f"{bank_name(STORE)}[0] = {call}"]


def _is_mask(symbol: str, operand: Parameter) -> bool:
    """Whether this operation gives a result that is neither negative nor too large."""
    return symbol == "&" and isinstance(operand, Constant) and operand.value >= 0


def _writable(base: int) -> list[str]:
    name = bank_name(base)
    return [f"if type({name}) is tuple: {name} = list({name})"] if base in (INT_L, STR_K) else []
