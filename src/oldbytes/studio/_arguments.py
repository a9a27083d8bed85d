"""Holding what the page sent against the signature of the method that is to get it."""

import inspect
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from types import MethodType

import msgspec

from oldbytes.core import InvalidValueError


def bind(method: MethodType, arguments: Mapping[str, object]) -> Callable[[], object]:
    """``method`` with these arguments, each converted to the type that it is annotated with."""
    try:
        inspect.signature(method).bind(**arguments)
    except TypeError as error:
        raise InvalidValueError(f"{method.__name__}: {error}") from None
    converted = dict(arguments)
    for name in converted.keys() & (hints := _hints(method.__func__)).keys():
        try:
            converted[name] = msgspec.convert(arguments[name], hints[name], builtin_types=[bytes])
        except (msgspec.ValidationError, UnicodeError) as error:
            raise InvalidValueError(f"{method.__name__}: the argument {name} is wrong: {error}") from None
    return partial(method, **converted)


@cache
def _hints(function: Callable[..., object]) -> dict[str, object]:
    """Those that JSON can be held against. Other arguments are passed as they come."""
    hints = {}
    with suppress(NameError):  # A name that is imported only for type checkers.
        for name, hint in typing.get_type_hints(function, include_extras=True).items():
            with suppress(TypeError):
                if not isinstance(msgspec.inspect.type_info(hint), msgspec.inspect.CustomType):
                    hints[name] = hint
    return hints
