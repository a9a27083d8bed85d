"""Opcodes: what follows their heads, and what they are called."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from .expressions import Parameter, Special, String, Tuple, Variable
from .opcode_table import FORMER_NAMES, PREFIXES, TABLE

_WORDS = {
    "i": "number",
    "s": "string",
    "I": "int variable",
    "S": "str variable",
    "t": "tuple or special",
    "*": "…",
}


class Opcode(NamedTuple):
    type: int
    module: int
    number: int

    def __str__(self) -> str:
        return f"{self.type}:{self.module}:{self.number}"


class Shape(IntEnum):
    """What follows a command's head. A gosub has the shape of its goto."""

    PLAIN = 0
    GOTO = 1
    GOTO_IF = 2
    GOTO_ON = 3
    GOTO_CASE = 4
    GOSUB_WITH = 5
    OPTIONS = 6
    MAYBE_OPTIONS = 7
    """A selection if a brace follows, and otherwise plain."""


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    """A command that has a name."""

    name: str
    opcode: Opcode
    first_overload: int
    signatures: tuple[str, ...]
    """In overload order, spelled as in the table but without spaces. None at all means unknown."""
    uncounted: int
    """How many leading parameters argc leaves out."""
    returns: bool

    @property
    def usage(self) -> str:
        """The signatures in words."""
        forms = [", ".join(_WORDS[letter] for letter in signature) for signature in self.signatures]
        return " or ".join(f"({form})" if form else "nothing" for form in forms) or "anything"

    def overload_for(self, arguments: tuple[Parameter, ...]) -> int | None:
        """The overload that takes these arguments."""
        return _matching_overload(self, "".join([_letter(argument) for argument in arguments]))


def _letter(argument: Parameter) -> str:
    if type(argument) is Variable:
        return "s" if argument.is_string else "i"
    return "s" if type(argument) is String else "t" if type(argument) in (Tuple, Special) else "i"


@lru_cache(maxsize=4096)
def _matching_overload(function: Function, letters: str) -> int | None:
    for overload, signature in enumerate(function.signatures or [".*"], function.first_overload):
        if re.fullmatch(signature.lower(), letters):
            return overload
    return None


def _read_row(type_: int, module: int, row: str) -> Function:
    numbers, name, *words = row.split()
    number, _, first_overload = numbers.partition(",")
    spelled = "".join(word for word in words if word not in ("|", "->"))
    return Function(
        PREFIXES.get((type_, module), "") + name,
        Opcode(type_, module, int(number)),
        int(first_overload or 0),
        tuple(spelled.replace("-", "").split("/")) if spelled else (),
        words.index("|") if "|" in words else 0,
        "->" in words,
    )


def _read_table(table: Mapping[tuple[int, int], str]) -> list[Function]:
    return [_read_row(*key, row) for key, rows in table.items() for row in rows.splitlines() if row.strip()]


_ROWS = _read_table(TABLE)
FUNCTIONS = {function.name: function for function in (*_ROWS, *_read_table(FORMER_NAMES))}
"""By name."""
_BY_OPCODE = {(function.opcode, function.first_overload): function for function in _ROWS}


def function_of(opcode: Opcode, overload: int = 0) -> Function | None:
    return _BY_OPCODE.get((opcode, overload)) or _BY_OPCODE.get((opcode, 0))


def _shapes() -> dict[Opcode, Shape]:
    endings = {
        "": Shape.GOTO,
        "_if": Shape.GOTO_IF,
        "_unless": Shape.GOTO_IF,
        "_on": Shape.GOTO_ON,
        "_case": Shape.GOTO_CASE,
        "_with": Shape.GOSUB_WITH,
    }
    jumps = (
        (function, re.search("go(?:to|sub)(.*)", function.name))
        for function in _ROWS
        if function.opcode.type == 0
    )
    shapes = {function.opcode: endings[found[1]] for function, found in jumps if found}
    shapes |= {Opcode(0, 2, number): Shape.OPTIONS for number in range(4)}
    return shapes | {Opcode(0, 2, number): Shape.MAYBE_OPTIONS for number in (10, 12, 13, 16)}


_SHAPES = _shapes()


def shape_of(opcode: Opcode) -> Shape:
    return _SHAPES.get(opcode, Shape.PLAIN)


SHAPE_TABLE = bytes(shape_of(Opcode(0, module, number)) for module in range(8) for number in range(32))
"""The same, for the scanner."""
