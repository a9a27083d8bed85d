"""The methods that Kaitai's values have, such as ``.length`` and ``.to_i``."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from oldbytes.core import did_you_mean

from .._expr.operations import Call, Operation
from .._expr.places import Here, StreamOf, StreamSize
from .._expr.terms import Constant, Inside, Path, Term
from .model import Enumeration, ListOf, ValueType
from .terms import PositionIn
from .yaml_nodes import Node

OWN_STREAM = StreamOf(Path("this"))
_ALIASES = {"sjis": "cp932", "shift_jis": "cp932", "shift-jis": "cp932"}


class Typed(NamedTuple):
    term: Term
    type: ValueType


def step_into(term: Term, step: str | Term) -> Term:
    """It stays a path for as long as it can, since a build can run a path backwards."""
    return replace(term, steps=(*term.steps, step)) if isinstance(term, Path) else Inside(term, step)


def encoding_called(name: str, node: Node) -> str:
    try:
        found = codecs.lookup(_ALIASES.get(name.lower(), name)).name
        if len("\0\0".encode(found)) == 2 * len("\0".encode(found)):
            return found
    except (LookupError, ValueError):
        raise node.error(f"there is no encoding called {name}") from None
    raise node.error(f"{name} does not say its byte order; write {name}LE or {name}BE")


def _to_integer(text: str, base: int = 10) -> int:
    if len(text) > 1000:
        raise ValueError("the text is too long for a number")
    if "_" in text or text != text.strip():
        raise ValueError(f"{text!r} is not a number")
    return int(text, base)


class _Method(NamedTuple):
    function: Callable[..., Any]
    gives: ValueType
    signatures: Sequence[Sequence[ValueType]]


_TO_INTEGER = _Method(int, "integer", [()])
_METHODS: dict[object, dict[str, _Method]] = {
    "integer": {"to_s": _Method(str, "string", [()])},
    "float": {"to_i": _TO_INTEGER},
    "boolean": {"to_i": _TO_INTEGER},
    Enumeration: {"to_i": _TO_INTEGER},
    "string": {
        "to_i": _Method(_to_integer, "integer", [(), ("integer",)]),
        "reverse": _Method(lambda text: text[::-1], "string", [()]),
        "substring": _Method(lambda text, start, stop: text[start:stop], "string", [("integer", "integer")]),
    },
    "bytes": {"to_s": _Method(lambda data, encoding: bytes(data).decode(encoding), "string", [("string",)])},
}


def call_method(value: Typed, name: str, arguments: Sequence[Typed], node: Node) -> Typed:
    properties = _properties(value)
    if name in properties and not arguments:
        return properties[name]
    methods = _METHODS.get(Enumeration if isinstance(value.type, Enumeration) else value.type, {})
    if name not in methods:
        kind = (
            "a struct of several possible types, so cast it with .as<>,"
            if value.type == "struct"
            else value.type
        )
        raise node.error(
            f"{value.term} is {kind} and has no {name}{did_you_mean(name, [*properties, *methods])}"
        )
    function, gives, signatures = methods[name]
    if tuple(each.type for each in arguments) not in signatures:
        raise node.error(
            f"{name} takes {' or '.join(' and '.join(map(str, each)) or 'nothing' for each in signatures)}"
        )
    terms = [each.term for each in arguments]
    if value.type == "bytes":
        if not isinstance(terms[0], Constant):
            raise node.error("the encoding of to_s has to be written out")
        terms = [Constant(encoding_called(str(terms[0].value), node))]
    return Typed(Call(name, function, (value.term, *terms), int if gives == "integer" else str), gives)


def _properties(value: Typed) -> dict[str, Typed]:
    term, type_ = value
    length = Typed(Operation("length_of", (term,)), "integer")
    if type_ == "stream":
        position, size = (
            (Here(), StreamSize()) if term == OWN_STREAM else (PositionIn(term), StreamSize(term))
        )
        at_end = Typed(Operation(">=", (position, size)), "boolean")
        return {"pos": Typed(position, "integer"), "size": Typed(size, "integer"), "eof": at_end}
    if type_ != "bytes" and not isinstance(type_, ListOf):
        return {"length": length} if type_ == "string" else {}
    item = type_.item if isinstance(type_, ListOf) else "integer"
    return {
        **dict.fromkeys(("size", "length"), length),
        "first": Typed(step_into(term, Constant(0)), item),
        "last": Typed(step_into(term, Constant(-1)), item),
        "min": Typed(Call("min", min, (term,)), item),
        "max": Typed(Call("max", max, (term,)), item),
    }
