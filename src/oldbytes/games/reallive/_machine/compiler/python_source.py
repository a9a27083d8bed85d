"""Expressions and simple statements as Python source.

Only whole numbers from the game are ever written into the source. Strings and functions go into a table,
and the source holds names that are made up here. A statement changes nothing until its last line, so one
that raises can be done again by the plain stepper, which then reports the fault.
"""

from collections.abc import Callable, Mapping, Sequence
from operator import add, lshift, mul, rshift, sub
from typing import NamedTuple

from oldbytes.core import limits

from ..._bytecode import (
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
from ..actions import Bound
from ..engine.memory import INT_L, STORE, STR_K
from ..numbers import divide, field_of, remainder, with_field
from ..operands import bare, is_string

_COMPARISONS = ("==", "!=", "<=", "<", ">=", ">")
_MONOTONE: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "<<": lshift, ">>": rshift}
_LOWEST, _HIGHEST = -(1 << 31), (1 << 31) - 1
_SMALL = (1 << 30) - 1
"""CPython compares numbers up to this size quickest."""
_NO_INDEX = 1 << 29


class NotCompiledError(Exception):
    """This element is left to the plain stepper."""


class _Number(NamedTuple):
    """Source that is right modulo 2**32, which is enough for the operand of a sum or a product."""

    source: str
    low: int = _LOWEST
    high: int = _HIGHEST
    """The bounds of what the source gives. They tell which tests can be left out."""

    @property
    def wrapped(self) -> "_Number":
        tests = [f"<= {_SMALL}"] * (self.high > _HIGHEST) + [f">= -{_SMALL}"] * (self.low < _LOWEST)
        if not tests:
            return self
        fits = f"(t := {self.source}) {' and t '.join(tests)}"
        return _Number(f"(t if {fits} or (t := t & 2**32 - 1) < 2**31 else t - 2**32)")

    @property
    def wrapped_if_large(self) -> "_Number":
        """The same as `wrapped`, and quicker for a value that usually overflows, as a hash does."""
        if self.low >= _LOWEST and self.high <= _HIGHEST:
            return self
        return _Number(f"(t if (t := {self.source} & 2**32 - 1) < 2**31 else t - 2**32)")


def _constant(value: int) -> _Number:
    return _Number(f"({value:d})" if value < 0 else f"{value:d}", value, value)


def _combined(left: _Number, symbol: str, right: _Number) -> _Number:
    """For the operators whose extremes come from the extremes of their operands."""
    ends = [
        _MONOTONE[symbol](one, other) for one in (left.low, left.high) for other in (right.low, right.high)
    ]
    return _Number(f"({left.source} {symbol} {right.source})", min(ends), max(ends))


def _bitwise(left: _Number, symbol: str, right: _Number) -> _Number:
    source = f"({left.source} {symbol} {right.source})"
    if symbol == "&" and (masks := [each.high for each in (left, right) if each.low >= 0]):
        return _Number(source, 0, min(masks))
    bits = max(max(~each.low, each.high) for each in (left, right)).bit_length()
    return _Number(source, -(1 << bits), (1 << bits) - 1)


def _divided(left: _Number, symbol: str, right: _Number) -> _Number:
    """Both are wrapped. Python rounds down, and the engine toward zero."""
    if not 0 < right.low == right.high:
        return _Number(f"{'divide' if symbol == '/' else 'remainder'}({left.source}, {right.source})")
    by = f"{'//' if symbol == '/' else '%'} {right.source}"
    most = max(-left.low, left.high) // right.low if symbol == "/" else right.low - 1
    if left.low >= 0:
        return _Number(f"({left.source} {by})", 0, most)
    negative = f"(t + {right.low - 1:d}) {by}" if symbol == "/" else f"t % -{right.source}"
    return _Number(f"(t {by} if (t := {left.source}) >= 0 else {negative})", -most, most)


def bank_name(bank: int) -> str:
    return "ints" if bank == INT_L else "strings" if bank == STR_K else f"bank{bank:d}"


class Python:
    def __init__(self, cells: Mapping[int, Sequence[int]]) -> None:
        self._cells = cells
        """The variables as they are now, which hints at what they will hold."""
        self.names: dict[str, object] = {
            each.__name__: each for each in (divide, remainder, field_of, with_field)
        }

    def name_for(self, value: object) -> str:
        name = f"constant{len(self.names)}"
        self.names[name] = value
        return name

    def integer(self, parameter: Parameter) -> str:
        return self._number(parameter).wrapped.source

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
        number = self._number(index).wrapped
        return number.source if number.low >= 0 else f"(t if (t := {number.source}) >= 0 else {_NO_INDEX})"

    def _number(self, parameter: Parameter) -> _Number:
        match parameter:
            case Constant(value):
                return _constant(value)
            case Store():
                return _Number(f"{bank_name(STORE)}[0]")
            case Variable(bank, index) if bank in BANKS and not parameter.is_string:
                return self._cell(bank, self._index(index))
            case Group(inner) | Unary("+", inner):
                return self._number(inner)
            case Unary(_, inner):
                return _combined(_constant(0), "-", self._number(inner))
            case Chain(_, (("&&" | "||", _), *_)):
                return _Number(f"(1 if {self.condition(parameter)} else 0)", 0, 1)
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
        return _Number(
            f"field_of({bank_name(base)}[(t := {index}) * {bits} >> 5], t, {bits})", 0, (1 << bits) - 1
        )

    def _operation(self, left: _Number, symbol: str, operand: Parameter) -> _Number:
        right = self._number(operand)
        if symbol in ("+", "-", "*"):
            return _combined(left, symbol, right)
        if symbol in ("&", "|", "^"):
            return _bitwise(left, symbol, right)
        if symbol in ("<<", ">>"):
            count = right if 0 <= right.low <= right.high <= 31 else _bitwise(right, "&", _constant(31))
            return _combined(left if symbol == "<<" else left.wrapped, symbol, count)
        if symbol in _COMPARISONS:
            return _Number(f"(1 if {left.wrapped.source} {symbol} {right.wrapped.source} else 0)", 0, 1)
        return _divided(left.wrapped, symbol, right.wrapped)

    def assignment(self, assignment: Assignment) -> list[str]:
        target, symbol = assignment.target, assignment.operator[:-1]
        if isinstance(target, Store):
            old = self._number(target)
            new = self._operation(old, symbol, assignment.value) if symbol else self._number(assignment.value)
            return [f"{old.source} = {new.wrapped.source}"]
        if target.bank not in BANKS or target.is_string:
            raise NotCompiledError
        _, base, _, bits = BANKS[target.bank]
        index, lines = self._index(target.index), _writable(base)
        if not isinstance(target.index, Constant):
            index, lines = "index", [*lines, f"index = {index}"]
        old = self._cell(target.bank, index)
        new = self._operation(old, symbol, assignment.value) if symbol else self._number(assignment.value)
        if bits == 32:
            now = self._cells[base][target.index.value :][:1] if isinstance(target.index, Constant) else ()
            wrapped = new.wrapped_if_large if now and abs(now[0]) > _SMALL >> 4 else new.wrapped
            return [*lines, f"{old.source} = {wrapped.source}"]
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


def _writable(base: int) -> list[str]:
    name = bank_name(base)
    return [f"if type({name}) is tuple: {name} = list({name})"] if base in (INT_L, STR_K) else []
