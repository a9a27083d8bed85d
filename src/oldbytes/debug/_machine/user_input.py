"""Values, assignments and clicks as people type them."""

import re
from collections.abc import Iterable

from oldbytes.core import InvalidValueError, brief, parse_integer

from .program import Value
from .screen import Click

_CLICK = r"([0-9]{1,5})[,; ]+([0-9]{1,5})(?:[,; ]+(left|right))?"


def parse_value(text: str, *, like: Value) -> Value:
    """What someone typed, for a variable that now holds ``like``."""
    if isinstance(like, str):
        return text
    if (number := parse_integer(text.strip())) is None:
        raise InvalidValueError(f"expected a whole number, found {brief(text)}")
    return number


def unquoted(text: str) -> str:
    """Without blanks and one pair of quotes round it. cmd.exe leaves single quotes in an argument."""
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def parse_assignments(texts: Iterable[str]) -> dict[str, Value]:
    """`Setup.variables` from texts such as ``intA[0]=1``. Quotes keep the blanks round a value."""
    variables: dict[str, Value] = {}
    for text in texts:
        name, equals, value = unquoted(text).partition("=")
        if not equals or not name.strip():
            raise InvalidValueError(f"expected NAME=VALUE, found {brief(text)}")
        variables[name.strip()] = unquoted(value)
    return variables


def parse_click(text: str) -> Click:
    if not (found := re.fullmatch(_CLICK, unquoted(text).strip().lower())):
        raise InvalidValueError(f"expected a click such as 320,240 or 320,240,right, found {text!r}")
    return Click(int(found[1]), int(found[2]), "right" if found[3] == "right" else "left")
