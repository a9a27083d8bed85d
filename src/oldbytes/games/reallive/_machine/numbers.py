"""The engine's 32-bit arithmetic."""

import operator
from collections.abc import Callable


def wrap(number: int) -> int:
    return ((number + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000


def divide(left: int, right: int) -> int:
    """Toward zero. Dividing by zero gives the left operand."""
    if not right:
        return left
    return wrap(left // right) if (left < 0) == (right < 0) else -(-left // right)


def remainder(left: int, right: int) -> int:
    """It has the sign of ``left``."""
    if not right:
        return left
    return left % abs(right) if left >= 0 else -(-left % abs(right))


def _truth(compare: Callable[[int, int], bool]) -> Callable[[int, int], int]:
    return lambda left, right: 1 if compare(left, right) else 0


OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": lambda left, right: wrap(left + right),
    "-": lambda left, right: wrap(left - right),
    "*": lambda left, right: wrap(left * right),
    "/": divide,
    "%": remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    # Other shift counts are unspecified; this is what an x86 does.
    "<<": lambda left, right: wrap(left << (right & 31)),
    ">>": lambda left, right: left >> (right & 31),
    "==": _truth(operator.eq),
    "!=": _truth(operator.ne),
    "<=": _truth(operator.le),
    "<": _truth(operator.lt),
    ">=": _truth(operator.ge),
    ">": _truth(operator.gt),
}
"""All but ``&&`` and ``||``, which do not always evaluate their right operand."""


def field_of(cell: int, index: int, bits: int) -> int:
    return cell >> (index * bits & 31) & (1 << bits) - 1


def with_field(cell: int, index: int, bits: int, value: int) -> int:
    mask, shift = (1 << bits) - 1, index * bits & 31
    return wrap(cell & ~(mask << shift) | (value & mask) << shift)
