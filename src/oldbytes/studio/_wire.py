"""What goes to and comes from the page: JSON, with files as base64 and errors as problems."""

import binascii
import json
import logging
import math
from collections.abc import Mapping
from typing import TypeAlias

from oldbytes.core import Error, InvalidValueError, Problem
from oldbytes.plugin._registry import explain_failure

Json: TypeAlias = dict[str, object]

_LARGEST_EXACT = 2**53 - 1
"""JavaScript rounds whole numbers above this."""


def exact(value: object) -> object:
    """A node's value, with the numbers that JavaScript would round as text."""
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
        return str(value)
    if isinstance(value, Mapping):
        return {name: exact(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [exact(item) for item in value]
    return value


def decode(text: str) -> object:
    """Read JSON in which ``{"$bytes": BASE64}`` stands for bytes."""
    try:
        return json.loads(text, object_hook=_bytes_or_record, parse_float=_finite, parse_constant=_finite)
    except (ValueError, TypeError, RecursionError):
        raise InvalidValueError("the request is not JSON") from None


def _finite(text: str) -> float:
    """Python reads NaN and infinities, which JSON lacks."""
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _bytes_or_record(record: dict[str, str]) -> object:
    return binascii.a2b_base64(record["$bytes"]) if record.keys() == {"$bytes"} else record


def placed(problem: Problem) -> Json:
    return {**problem.to_json(), "place": problem.place}


def as_problem(error: Exception) -> Problem:
    """Any failure as a sentence. One that is not about the input is also logged, with its traceback."""
    if not isinstance(error, Error | OSError | MemoryError):
        logging.getLogger("oldbytes.studio").error("a request failed", exc_info=error)
    return Problem.from_error(explain_failure(error))
