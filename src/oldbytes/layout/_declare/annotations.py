"""Taking annotations apart."""

from __future__ import annotations

import types
import typing
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import Annotated, Any, TypeVar

from .._codecs.base import Codec
from .._errors import DeclarationError
from .._expr.operators import Expr
from .._kinds.amounts import Unit
from .._kinds.custom import FieldType
from .._schema.marks import Mark
from . import specs
from .specs import Spec

S = TypeVar("S")


def resolve_names(annotation: Any, resolve: Callable[[str], Any]) -> Any:
    """``annotation`` with every quoted name replaced by what it names, in its specs too."""
    if annotation is typing.Self:
        return resolve("Self")
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        return resolve_names(resolve(annotation), resolve)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        extras = [_resolve_cases(extra, resolve) for extra in arguments[1:]]
        return annotated(resolve_names(arguments[0], resolve), *extras)
    if origin is list and arguments:
        return types.GenericAlias(list, (resolve_names(arguments[0], resolve),))
    if origin in (typing.Union, types.UnionType):
        return union(*(resolve_names(argument, resolve) for argument in arguments))
    for alias in ("__supertype__", "__value__"):  # NewType, and the type statement.
        if not isinstance(annotation, type) and hasattr(annotation, alias):
            return resolve_names(getattr(annotation, alias), resolve)
    return annotation


def _resolve_cases(spec: object, resolve: Callable[[str], Any]) -> object:
    if not isinstance(spec, specs.Switch):
        return spec
    cases = {tag: resolve_names(case, resolve) for tag, case in spec.cases.items()}
    return replace(spec, cases=cases, default=resolve_names(spec.default, resolve))


def annotated(*arguments: object) -> Any:
    form: Any = Annotated
    return form[arguments]


def union(*members: object) -> Any:
    form: Any = typing.Union
    return form[members]


class Shape:
    """An annotation taken apart: a Python type, and specs that are used up one by one."""

    def __init__(self, annotation: Any) -> None:
        self.specs: list[Any] = []
        self.optional = False
        self.base = self._peel(annotation)

    def _peel(self, annotation: Any) -> Any:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is Annotated:
            base = self._peel(arguments[0])
            for extra in arguments[1:]:
                self._add(extra)
            return base
        if origin not in (typing.Union, types.UnionType):
            return annotation
        members = [member for member in arguments if member is not type(None)]
        self.optional |= len(members) < len(arguments)
        if len(members) == 2 and int in members and any(map(is_enum, members)):
            members.remove(int)
        return self._peel(members[0]) if len(members) == 1 else object

    def _add(self, extra: object) -> None:
        if typing.get_origin(extra) is Annotated:  # Annotated[Colour, u8]
            for inner in typing.get_args(extra)[1:]:
                self._add(inner)
        elif isinstance(extra, Spec | Mark | Unit | FieldType):
            self.specs.append(extra)
        elif isinstance(extra, Codec):
            raise DeclarationError(f"a codec goes in Transform({type(extra).__name__}(...))")
        elif isinstance(extra, Expr | int):
            raise DeclarationError(f"say what {extra!r} is, as in Count({extra!r}) or Bytes({extra!r})")
        elif isinstance(extra, type) and issubclass(extra, Spec | Mark | Unit | FieldType | Codec):
            raise DeclarationError(f"write {extra.__name__}(...), with brackets")

    def take_all(self, *sorts: type[S]) -> list[S]:
        found = [spec for spec in self.specs if isinstance(spec, sorts)]
        self.specs = [spec for spec in self.specs if not isinstance(spec, sorts)]
        return found

    def take(self, *sorts: type[S]) -> S | None:
        found = self.take_all(*sorts)
        if len(found) > 1:
            raise DeclarationError(f"{_name(found[0])} and {_name(found[1])} cannot both apply")
        return found[0] if found else None

    def has(self, *sorts: type) -> bool:
        return any(isinstance(spec, sorts) for spec in self.specs)

    def finish(self) -> None:
        if self.specs:
            raise DeclarationError(f"{_name(self.specs[0])} does not apply to {type_name(self.base)} here")


def _name(spec: object) -> str:
    return type(spec).__name__


def type_name(base: Any) -> str:
    return base.__name__ if isinstance(base, type) else str(base)


def is_enum(base: object) -> bool:
    return isinstance(base, type) and issubclass(base, Enum)
