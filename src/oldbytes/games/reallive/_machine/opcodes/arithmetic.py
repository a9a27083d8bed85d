"""The mathematics of module Sys."""

import math
from array import array
from collections.abc import Callable
from functools import partial

from oldbytes.debug import ScriptError

from ..engine import Engine
from ..numbers import divide, wrap
from ..operands import Datum
from .declaring import opcode, pure

_UNIT_CIRCLE = 32640


@opcode("rnd", "i", "i i")
def rnd(engine: Engine, one_end: int, other_end: int = 0) -> int:
    """Both ends can come up, as the manual says."""
    low, high = sorted((one_end, other_end))
    return wrap(engine.input("random", low + engine.clock.random_below(high - low + 1)))


@pure("pcnt", "i i")
def percent(part: int, whole: int) -> int:
    return wrap(divide(100 * part, whole))


@pure("abs", "i")
def absolute(value: int) -> int:
    return wrap(abs(value))


@pure("sign", "i")
def sign(value: int) -> int:
    return (value > 0) - (value < 0)


@pure("power", "i", "i i")
def power(base: int, exponent: int = 2) -> int:
    return wrap(pow(base, abs(exponent), 1 << 32)) if exponent >= 0 or abs(base) == 1 else 0


def _single(number: float) -> float:
    return array("f", [number])[0]


def _wave(function: Callable[[float], float], degrees: int, divisor: int = 1) -> int:
    """In single precision, as rlvm has it: truncating makes the last bit matter."""
    radians = _single(_single(degrees) * _single(_single(math.pi) / 180))
    return int(_single(_single(_single(function(radians)) * _UNIT_CIRCLE) / _single(divisor or 1)))


pure("sin", "i", "i i")(partial(_wave, math.sin))
pure("cos", "i", "i i")(partial(_wave, math.cos))
pure("min", "i i")(min)
pure("max", "i i")(max)


@pure("modulus", "i i i i")
def distance(x1: int, y1: int, x2: int, y2: int) -> int:
    return wrap(math.isqrt((x2 - x1) ** 2 + (y2 - y1) ** 2))


@pure("angle", "i i i i")
def angle(x1: int, y1: int, x2: int, y2: int) -> int:
    """Clockwise, with 0 upward."""
    return int(round(math.degrees(math.atan2(x2 - x1, y1 - y2)), 6) % 360)


@pure("constrain", "i i i")
def constrain(low: int, value: int, high: int) -> int:
    return low if value < low else min(value, high)


@opcode("index_series", "i i i v*")
def index_series(engine: Engine, index: int, offset: int, start_value: int, *terms: Datum) -> int:
    """A term is a value to jump to, or a stretch of indices over which the value moves to a new one."""
    value, is_between_terms = start_value, False
    for term in terms:
        match term:
            case (_, int(jump_to)):
                value = start_value = jump_to if is_between_terms else start_value
            case (_, int(start), int(end), int(end_value), *curve):
                if index >= end + offset:
                    value, start_value, is_between_terms = end_value, end_value, True
                elif index > start + offset:
                    done = (index - start - offset) / (end - start)
                    eased = math.log2(1 + done) if curve and curve[0] else done
                    return wrap(value + int(eased * (end_value - start_value)))
            case _:
                raise ScriptError("expected a term of one, three or four integers", code="bad-arguments")
    return value
