"""Between a record's Python values and the plain values of Nodes and JSON."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from enum import Flag
from typing import Any

from oldbytes.core import LIST, InvalidValueError, Type, Value, brief, join_path, located

from .._kinds.base import Kind
from .._kinds.choices import Choice
from .._kinds.custom import Custom
from .._kinds.lists import Items
from .._kinds.numbers import Integer, Real
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Nested
from .._schema.references import value_kind

OPAQUE = "(no form)"
_PLAIN_TYPES = {
    bool: Type("bool"),
    int: Type("integer"),
    float: Type("float"),
    str: Type("text"),
    bytes: Type("bytes"),
}


def type_of(kind: Kind) -> Type:
    """The core's type for a kind. That of a value which cannot be typed in is named `OPAQUE`."""
    kind = value_kind(kind)
    known: Type | None = kind.__dict__.get("_type")
    if known is None:
        known = kind.__dict__["_type"] = _make_type(kind)
    return known


def _make_type(kind: Kind) -> Type:
    match kind:
        case Integer(meaning=meaning) if meaning is bool:
            return Type("bool", "bool")
        case Integer(enum=enum) if enum is not None:
            choices = {name: int(member.value) for name, member in enum.__members__.items()}
            flags = issubclass(enum, Flag)
            return Type(
                "enum", enum.__name__, minimum=kind.low, maximum=kind.high, choices=choices, flags=flags
            )
        case Integer():
            name = f"{kind.storage_name} {kind.unit.name}" if kind.unit else kind.storage_name
            return Type("integer", name, minimum=kind.low, maximum=kind.high)
        case Real():
            return Type("float", f"f{8 * kind.size}")
        case Chars():
            return Type("text", kind.encoding)
        case Blob():
            return Type("bytes")
        case Nested():
            return Type("record", kind.layout.name)
        case Items():
            return LIST
        case Custom(base=base) if base in _PLAIN_TYPES:
            return Type(_PLAIN_TYPES[base].kind, type(kind.field_type).__name__)
    return Type("text", OPAQUE)


def plain(value: object) -> Value:
    """A single value as a Node gives it."""
    if value is None or isinstance(value, bool | float | str | bytes):
        return value
    return int(value) if isinstance(value, int) else repr(value)


def to_python(kind: Kind, value: object, old: Any = None, where: str = "") -> Any:
    """A record's value from a plain one. A record takes from ``old`` the fields that are not given."""
    if value is None and kind.accepts(None):
        return None
    kind = value_kind(kind)
    if isinstance(kind, Choice):
        return _to_case(kind, value, old, where)
    if isinstance(kind, Nested) and kind.accepts(value):
        return copy.deepcopy(value)
    with located(where=where):
        if type_of(kind).name == OPAQUE:
            if not kind.accepts(value):
                raise InvalidValueError(f"{brief(value)} is not a value of this field's own type")
            return value
        accepted: Any = type_of(kind).accept(value)
    if isinstance(kind, Items):
        olds = [*(old or ()), *[None] * len(accepted)]
        return [
            to_python(kind.item, item, olds[at], join_path(where, at)) for at, item in enumerate(accepted)
        ]
    if isinstance(kind, Nested):
        return _to_record(kind, accepted, old, where)
    return kind.interpret(accepted) if isinstance(kind, Integer) else accepted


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
