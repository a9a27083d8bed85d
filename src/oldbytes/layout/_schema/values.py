"""`Values`, what a record is apart from the ways to parse and build one."""

from __future__ import annotations

import contextlib
import copy
import reprlib
from collections.abc import Callable
from typing import Any, ClassVar

from oldbytes.core import Error

from .._codegen.source import compile_term
from .._errors import EvaluationError, ParseError
from .._expr.scope import WHOLE_RECORD, Scope, Stream
from .._kinds.lazy import Later, Lazy
from .layout import NO_DEFAULT, Field, Layout


class UnknownValueError(ParseError, EvaluationError):
    """A computed field has no value: an error to its user, and to an expression just one more without."""


class Values:
    """The fields of a layout as attributes."""

    __slots__ = ("_kept_", "_rest_", "_scope_")
    _is_view_: ClassVar[bool] = False
    _layout_: ClassVar[Layout]

    def __init__(self, /, **values: Any) -> None:
        layout = self._layout_
        _ = layout.is_defined or layout.inner_layouts  # That raises, with the reason.
        object.__setattr__(self, "_kept_", layout.nothing_kept)
        missing = []
        for name, member in layout.fields.items():
            value = values.pop(name) if name in values else _initial(member)
            if value is NO_DEFAULT:
                missing.append(name)
            elif not member.live:
                setattr(self, name, value)
        if values:
            raise TypeError(f"{layout.name} has no field {next(iter(values))}")
        if missing:
            raise TypeError(f"{layout.name} needs a value for {', '.join(missing)}")

    @classmethod
    def _add_accessors_(cls) -> None:
        """Called once the layout is defined."""
        for member in cls._layout_.fields.values():
            if member.live:
                setattr(cls, member.name, property(_computer(cls._layout_, member), doc=member.doc or None))
        if any(step.is_lazy for step in cls._layout_.steps):  # This hook slows every attribute.
            cls.__getattr__ = _follower(cls._layout_)  # type: ignore[attr-defined]

    def _values_(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, member in self._layout_.fields.items() if member.stored}

    def __getstate__(self) -> object:
        """A copy has its lazy fields read. It knows its parent and its stream again once it is built."""
        state = {}
        for cls in type(self).__mro__:
            for name in vars(cls).get("__slots__", ()):
                member = self._layout_.fields.get(name)
                with contextlib.suppress(AttributeError, Error):
                    if name != "_scope_" and not (member and member.live):
                        state[name] = getattr(self, name)
        return getattr(self, "__dict__", None), state

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Values) or other._layout_ is not self._layout_:
            return NotImplemented
        return self._values_() == other._values_()

    __hash__ = None  # type: ignore[assignment]

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        # A message may quote a record that is still being read.
        names = (
            name for name, member in self._layout_.fields.items() if member.stored and hasattr(self, name)
        )
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{self._layout_.name}({values})"


def _initial(member: Field) -> Any:
    if member.constant is not None:
        return member.constant
    if member.is_supplied or (member.default is NO_DEFAULT and member.is_optional):
        return member.kind.blank()
    return member.default if member.default is NO_DEFAULT else copy.deepcopy(member.default)


def _follower(layout: Layout) -> Callable[[Any, str], Any]:
    steps = {step.name: step for step in layout.steps if step.is_lazy}

    def follow(record: Any, name: str) -> Any:
        step, later = steps.get(name), None
        if step is not None and isinstance(step.kind, Lazy):
            if hasattr(record, "_kept_"):
                later = record._kept_[step.slot]
            elif (
                hasattr(record, "_scope_")
                and (scope := record._scope_).early is not None
                and step.kind.size == 0
            ):
                later = step.kind.later(scope.reader, scope)  # The record is being read.
            elif hasattr(record, "_scope_") and scope.early:
                later = scope.early.get(step.kind)
        if not isinstance(later, Later):
            raise AttributeError(f"{layout.name!r} object has no attribute {name!r}")
        setattr(record, name, value := later.result()[0])
        return value

    return follow


def _scope_of(record: Any) -> Scope:
    scope: Scope | None = getattr(record, "_scope_", None)
    if scope is None:
        return Scope(record, None, Stream())
    span = scope.spans and scope.spans.get(WHOLE_RECORD)
    return scope.but(here=(span.chunk, span.end) if span else None)


def _computer(layout: Layout, member: Field) -> Callable[[Any], Any]:
    term, function = member.formula, None
    assert term is not None

    def plainly(record: Any, scope_of: Callable[[Any], Scope]) -> Any:
        return term.evaluate(scope_of(record))

    def compute(record: Any) -> Any:
        nonlocal function
        if function is None:
            function = compile_term(term, layout.type_of) if layout.may_generate else plainly
        try:
            return function(record, _scope_of)
        except Error:
            raise
        except RecursionError:
            reason = "it is computed from itself, or through too many others"
        except Exception:
            try:
                return term.evaluate(_scope_of(record))
            except EvaluationError as error:
                reason = str(error)
        raise UnknownValueError(reason, where=f"{layout.name}.{member.name}")

    return compute
