"""Evaluating expressions and parameters: each tree becomes a closure that gives its value."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from oldbytes.debug import ScriptError

from .._bytecode import (
    BANKS,
    Chain,
    Constant,
    Group,
    Parameter,
    Print,
    Special,
    Store,
    String,
    Tuple,
    Unary,
    Variable,
)
from .engine.memory import STORE, Memory, Reference
from .numbers import OPERATIONS, wrap

Datum: TypeAlias = "int | bytes | tuple[Datum, ...]"
"""A parameter of any shape. A special is a tuple that starts with its tag."""


def bare(parameter: Parameter) -> Parameter:
    while isinstance(parameter, Group):
        parameter = parameter.inner
    return parameter


def is_string(parameter: Parameter) -> bool:
    parameter = bare(parameter)
    return isinstance(parameter, String) or (isinstance(parameter, Variable) and parameter.is_string)


def _items(parameter: Parameter) -> Sequence[Parameter]:
    """What is in a tuple; or a special's tag, and then what is in it."""
    parameter = bare(parameter)
    if isinstance(parameter, Special):
        inner = parameter.value
        return [Constant(parameter.tag), *(inner.values if isinstance(inner, Tuple) else [inner])]
    return parameter.values if isinstance(parameter, Tuple) else ()


def _fits(word: str, parameter: Parameter) -> bool:
    parameter = bare(parameter)
    if word.startswith("("):
        return words_for(word[1:-1], _items(parameter)) is not None
    if word == "v" or isinstance(parameter, Tuple | Special):
        return word == "v"
    is_variable = isinstance(parameter, Variable | Store)
    if word == "V":
        return is_variable
    return is_string(parameter) == (word not in "iI") and (word.islower() or is_variable)


def words_for(signature: Sequence[str], parameters: Sequence[Parameter]) -> Sequence[str] | None:
    """The signature's word for each parameter, if it takes these."""
    if signature and signature[-1].endswith("*"):
        signature = [*signature[:-1], *[signature[-1][:-1]] * (len(parameters) - len(signature) + 1)]
    return signature if len(signature) == len(parameters) and all(map(_fits, signature, parameters)) else None


def _bank(variable: Variable) -> int:
    if variable.bank not in BANKS:
        raise ScriptError(f"there is no bank of variables 0x{variable.bank:02X}", code="bad-index")
    return variable.bank


class Operands:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def of(self, word: str, parameter: Parameter) -> Callable[[], object]:
        """By a word of a signature that the parameter fits."""
        if word in ("I", "S", "V"):
            return self.reference(parameter)
        if word.startswith("("):
            items = list(map(self.of, word[1:-1], _items(parameter)))
            return lambda: tuple([item() for item in items])
        return self.datum(parameter)

    def datum(self, parameter: Parameter) -> Callable[[], Datum]:
        if isinstance(parameter, Tuple | Special):
            items = [self.datum(value) for value in _items(parameter)]
            return lambda: tuple([item() for item in items])
        return self.string(parameter) if is_string(parameter) else self.integer(parameter)

    def reference(self, parameter: Parameter) -> Callable[[], Reference]:
        variable = bare(parameter)
        if not isinstance(variable, Variable):
            return partial(Reference, STORE, 0)
        bank, index = _bank(variable), self.integer(variable.index)
        return lambda: Reference(bank, index())

    def string(self, parameter: Parameter) -> Callable[[], bytes]:
        """An integer gives its digits."""
        match bare(parameter):
            case String(pieces) as string if Print not in map(type, pieces):
                text = string.text
                return lambda: text
            case String(pieces):
                parts = [self.string(p.value if isinstance(p, Print) else String((p,))) for p in pieces]
                return lambda: b"".join([part() for part in parts])
            case Variable(bank, index) if is_string(parameter):
                read, position = self._memory.read_string, self.integer(index)
                return lambda: read(bank, position())
        number = self.integer(parameter)
        return lambda: b"%d" % number()

    def integer(self, parameter: Parameter) -> Callable[[], int]:
        read = self._memory.read_int
        match parameter:
            case Constant(value):
                return lambda: value
            case Store():
                return partial(read, STORE, 0)
            case Variable(_, Constant(index)) if not parameter.is_string:
                return partial(read, _bank(parameter), index)
            case Variable(_, index) if not parameter.is_string:
                bank, position = _bank(parameter), self.integer(index)
                return lambda: read(bank, position())
            case Group(inner) | Unary("+", inner):
                return self.integer(inner)
            case Unary(_, inner):
                operand = self.integer(inner)
                return lambda: wrap(-operand())
            case Chain():
                return self._chain(parameter)
        raise ScriptError("expected an integer, found a string", code="bad-arguments")

    def _chain(self, chain: Chain) -> Callable[[], int]:
        first = self.integer(chain.first)
        if (symbol := chain.rest[0][0]) in ("&&", "||"):
            operands = [first, *(self.integer(operand) for _, operand in chain.rest)]
            combine = all if symbol == "&&" else any
            return lambda: int(combine(operand() for operand in operands))
        rest = [(OPERATIONS[symbol], self.integer(operand)) for symbol, operand in chain.rest]

        def evaluate() -> int:
            value = first()
            for operation, operand in rest:
                value = operation(value, operand())
            return value

        return evaluate
