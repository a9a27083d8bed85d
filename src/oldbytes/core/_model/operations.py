"""Named edits with typed arguments, which the command line and the studio offer without knowing them."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Literal, TypeVar

from .._errors import FormatError, InvalidValueError, located
from .._text.json_text import convert_json
from .transactions import Transaction
from .types import Kind, Type

R = TypeVar("R")

_KINDS: dict[object, Kind] = {int: "integer", float: "float", bool: "bool", str: "text", bytes: "bytes"}
OPERATION_MARK = "_oldbytes_operation"
"""The attribute that the decorator `operation` gives to a method."""


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    required: bool


class Operation:
    """An operation of one document, callable with values as JSON or a command line gives them."""

    def __init__(self, method: Callable[..., Transaction]) -> None:
        self.name = method.__name__
        self.help = inspect.getdoc(method) or ""
        self._method = method
        self.parameters = [
            Parameter(name, _describe(hint), required)
            for name, (hint, required) in _signature(method).items()
        ]

    def __call__(self, arguments: Mapping[str, object]) -> Transaction:
        return bind_arguments(self._method, arguments)()


def bind_arguments(method: Callable[..., R], arguments: Mapping[str, object]) -> Callable[[], R]:
    """``method`` with these arguments, each converted from JSON or typed text as its annotation says."""
    signature = _signature(method)
    for name in arguments.keys() - signature.keys():
        takes = ", ".join(signature) or "none"
        raise InvalidValueError(f"{method.__name__} has no argument {name!r}; it takes {takes}")
    converted = {}
    for name, (hint, required) in signature.items():
        with located(where=name):
            if name in arguments:
                converted[name] = _convert(hint, arguments[name])
            elif required:
                raise InvalidValueError(f"{method.__name__} needs this: {_describe(hint).expectation}")
    return functools.partial(method, **converted)


def _signature(method: Callable[..., object]) -> dict[str, tuple[object, bool]]:
    """Each parameter's type, and whether it is required."""
    hints = _hints(getattr(method, "__func__", method))
    return {
        name: (hints.get(name, object), parameter.default is parameter.empty)
        for name, parameter in inspect.signature(method).parameters.items()
    }


@functools.cache
def _hints(function: Callable[..., object]) -> dict[str, object]:
    try:
        return typing.get_type_hints(function, include_extras=True)
    except NameError:  # A name that is imported only for type checkers.
        return {}


def operations_of(document: object) -> dict[str, Operation]:
    names = [name for name in dir(type(document)) if hasattr(getattr(type(document), name), OPERATION_MARK)]
    return {name: Operation(getattr(document, name)) for name in names}


def _without_none(hint: object) -> object:
    if typing.get_origin(hint) in (UnionType, typing.Union):
        others = [option for option in typing.get_args(hint) if option is not NoneType]
        if len(others) == 1:
            return others[0]
    return hint


def _describe(hint: object) -> Type:
    hint = _without_none(hint)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return next((extra for extra in arguments if isinstance(extra, Type)), _describe(arguments[0]))
    if origin is Literal:
        return Type("enum", choices={str(choice): choice for choice in arguments})
    if isinstance(hint, type) and issubclass(hint, Enum):
        return Type("enum", hint.__name__, choices={choice.name.lower(): choice.value for choice in hint})
    if (origin or hint) in (list, tuple, Sequence):
        return Type("list")
    if (origin or hint) in (dict, Mapping) or typing.is_typeddict(hint) or dataclasses.is_dataclass(hint):
        return Type("record")
    return Type(_KINDS.get(hint, "text"))


def _convert(hint: object, value: object) -> object:
    bare = _without_none(hint)
    if value is None and bare is not hint:
        return None
    origin, arguments = typing.get_origin(bare), typing.get_args(bare)
    if bare in (object, typing.Any) or origin in (UnionType, typing.Union):
        return value
    kind = _describe(bare)
    accepted = kind.accept(value)
    if kind.is_container and not arguments:
        return _convert_whole(typing.cast("type[object]", bare), accepted)
    if origin is Annotated:
        return _convert(arguments[0], accepted)
    if isinstance(bare, type) and issubclass(bare, Enum):
        return bare(accepted)
    if isinstance(accepted, Mapping):
        return {_convert(arguments[0], key): _convert(arguments[1], item) for key, item in accepted.items()}
    if isinstance(accepted, list | tuple):
        if origin is tuple and arguments[-1] is not Ellipsis and len(accepted) != len(arguments):
            raise InvalidValueError(f"expected {len(arguments)} items, found {len(accepted)}")
        hints = arguments if origin is tuple and Ellipsis not in arguments else arguments[:1] * len(accepted)
        items = [_convert(item_hint, item) for item_hint, item in zip(hints, accepted, strict=True)]
        return tuple(items) if origin is tuple else items
    return accepted


def _convert_whole(shape: type[object], value: object) -> object:
    """A dataclass or TypedDict, or a list or dict of anything."""
    try:
        return convert_json(value, shape)
    except FormatError as error:
        raise InvalidValueError(str(error)) from None
