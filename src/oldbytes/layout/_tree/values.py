"""Between a record's Python values and the plain values of Nodes and JSON."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Hashable, Mapping
from operator import attrgetter
from typing import Any

from oldbytes.core import InvalidValueError, Value, brief, join_path, located

from .._kinds.base import OPAQUE, Kind
from .._kinds.choices import Choice
from .._kinds.lists import Items
from .._schema.layout import Layout
from .._schema.records import Nested

_PLAIN = frozenset((int, bool, float, str, bytes, type(None)))
_EXACT = _PLAIN - {float}  # 0.0 equals -0.0, and NaN nothing.


def plain(value: object) -> Value:
    """A single value as a Node gives it."""
    if value is None or isinstance(value, bool | float | str | bytes):
        return value
    return int(value) if isinstance(value, int) else repr(value)


def all_plain(value: Any) -> Value:
    """A parsed value as a Node gives it, if there is no gap in it. A field that is None is left out."""
    if type(value) in _PLAIN:
        return value  # type: ignore[no-any-return]
    if type(value) is list:
        return list(map(all_plain, value))
    if not hasattr(value, "_layout_"):
        return plain(value)
    found = {}
    for name, convert, is_optional in value._layout_.once(all_plain, lambda: _converters(value._layout_)):
        own = getattr(value, name)
        if own is not None or not is_optional:
            found[name] = own if type(own) in _PLAIN else convert(own)
    return found


def _converters(layout: Layout) -> list[tuple[str, Callable[[Any], Value], bool]]:
    fields = (field for step in layout.steps for field in step.fields)
    return [
        (field.name, all_plain if field.stored and field.kind.is_compound else plain, field.is_optional)
        for field in fields
    ]


def comparable(value: Any, placements: frozenset[tuple[str, ...]] = frozenset()) -> Hashable:
    """Equal for two values only if ``diff`` has nothing to say of them."""
    if type(value) is list:
        return tuple(comparable(item, placements) for item in value)
    if not hasattr(value, "_layout_"):
        return () if () in placements else value if type(value) in _EXACT else repr(value)
    layout, rest = value._layout_, getattr(value, "_rest_", None)
    values, inner = layout.once((comparable, placements), lambda: _compared(layout, placements))
    found = values(value)
    if not _EXACT.issuperset(map(type, found)):
        found = tuple(map(comparable, found, inner))
    unexplained = (rest.complete().tail, *(data for _, data in rest.gaps)) if rest else ()
    return layout.name, found, unexplained  # By name: each side may have loaded the declaration for itself.


def _compared(layout: Layout, outer: frozenset[tuple[str, ...]]) -> tuple[Callable[[Any], Any], list[Any]]:
    """What gets the values of the fields that count, and the placements in each."""
    inner = {
        name: field.placements | {names[1:] for names in outer if names[:1] == (name,)}
        for name, field in layout.fields.items()
        if field.stored
    }
    names = [name for name, placements in inner.items() if () not in placements]
    values = (
        attrgetter(*names)
        if len(names) > 1
        else lambda record: tuple(getattr(record, name) for name in names)
    )
    return values, [inner[name] for name in names]


def to_python(kind: Kind, value: object, old: Any = None, where: str = "") -> Any:
    """A record's value from a plain one. A record takes from ``old`` the fields that are not given."""
    if value is None and kind.accepts(None):
        return None
    kind = kind.bare
    if isinstance(kind, Choice):
        return _to_case(kind, value, old, where)
    if isinstance(kind, Nested) and kind.accepts(value):
        return copy.deepcopy(value)
    with located(where=where):
        if kind.shown_type is OPAQUE:
            if not kind.accepts(value):
                raise InvalidValueError(f"{brief(value)} is not a value of this field's own type")
            return value
        accepted: Any = kind.shown_type.accept(value)
    if isinstance(kind, Items):
        olds = [*(old or ()), *[None] * len(accepted)]
        return [
            to_python(kind.item, item, olds[at], join_path(where, at)) for at, item in enumerate(accepted)
        ]
    if isinstance(kind, Nested):
        return _to_record(kind, accepted, old, where)
    with contextlib.suppress(ValueError):  # An enumeration need not know the number.
        return getattr(kind, "meaning", lambda same: same)(accepted)
    return accepted


def _to_record(kind: Nested, values: Mapping[str, object], old: Any, where: str) -> Any:
    record = copy.copy(old) if kind.accepts(old) else kind.blank()
    for name, value in values.items():
        field = kind.layout.fields.get(name)
        if field is None:
            known = ", ".join(kind.layout.fields)
            raise InvalidValueError(f"{kind.layout.name} has no field {name!r}; it has {known}", where=where)
        if field.stored:
            setattr(record, name, to_python(field.kind, value, getattr(record, name), join_path(where, name)))
    return record


def _to_case(kind: Choice, value: object, old: Any, where: str) -> Any:
    """The case that it already is, if that will do; else the first that does."""
    first_error = None
    for case in sorted(kind.inner_kinds(), key=lambda case: not case.accepts(old)):
        try:
            return to_python(case, value, old if case.accepts(old) else None, where)
        except InvalidValueError as error:
            first_error = first_error or error
    assert first_error is not None
    raise first_error
