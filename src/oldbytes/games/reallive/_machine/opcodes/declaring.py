"""How an opcode is declared.

A signature has a word for each parameter. ``i`` and ``s`` are an integer and a string. ``I`` and ``S`` are
variables, passed as references, and ``V`` is either. ``v`` is a value of any shape, and ``(iI)`` a tuple, or
a special with its tag first. A last word that ends in ``*`` repeats. For a `pure` function, ``O`` is a string
variable that receives the result and is not passed, and ``U`` is one that is passed as a value and then
receives it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from ..._bytecode import FUNCTIONS

F = TypeVar("F", bound=Callable[..., object])


class Declaration(NamedTuple):
    function: Callable[..., Any]
    signatures: Sequence[Sequence[str]]
    """In the order of the overloads."""
    is_pure: bool


DECLARED: dict[str, Declaration] = {}
"""By the name in the opcode table."""


def _declare(name: str, signatures: Sequence[str], *, is_pure: bool) -> Callable[[F], F]:
    def declare(function: F) -> F:
        for each in (name, f"kinetic_{name}", f"alt_{name}"):
            if each == name or each in FUNCTIONS:
                DECLARED[each] = Declaration(function, [text.split() for text in signatures], is_pure)
        return function

    return declare


def opcode(name: str, *signatures: str) -> Callable[[F], F]:
    """Declare a function that takes the `Engine` and the arguments, and returns an effect.

    A jump takes its `Targets` before the arguments.
    """
    return _declare(name, signatures or [""], is_pure=False)


def pure(name: str, *signatures: str) -> Callable[[F], F]:
    """Declare a function of its arguments alone, which compiled code may call.

    Its result goes to its ``O`` or ``U`` parameter, and without one to ``store``.
    """
    return _declare(name, signatures, is_pure=True)
