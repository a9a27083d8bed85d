"""The whole value of a record or list from one parse, which is far cheaper than visiting its spots."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oldbytes.core import Error, Value

from .._kinds.base import Kind
from .._kinds.lists import Array
from .._kinds.numbers import Integer, Real
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Layout, Nested
from .lazy_contents import ArrayBody
from .lazy_nodes import Spot
from .unwrapping import branch
from .values import plain

_Converter = Callable[[Any], Value]
_SHORT_BYTES = 4096
"""Longer bytes are left to their own parts, which read them piece by piece."""


def bulk_value(spot: Spot) -> Value:
    """None if there could be a gap in it, or if it is damaged: its parts say where."""
    convert = _converter(spot.declared)
    if convert is None:
        return None
    try:
        return convert(spot.declared.read(branch(spot.reader), spot.scope)[0])
    except Error:
        return None


def even_items(body: ArrayBody) -> tuple[int, list[Value]] | None:
    """For a sound list whose items have one size and no gaps: that size in bytes, and their values."""
    convert = _converter(body.kind.item)
    if convert is None or not body.stride or body.error:
        return None
    try:
        return body.stride, list(map(convert, body.kind.read(branch(body.reader), body.scope)[0]))
    except Error:
        return None


def _converter(kind: Kind) -> _Converter | None:
    if "_converter" not in kind.__dict__:
        kind.__dict__["_converter"] = _make_converter(kind)
    known: _Converter | None = kind.__dict__["_converter"]
    return known


def _make_converter(kind: Kind) -> _Converter | None:
    match kind:
        case Integer() | Real() | Chars():
            return plain
        case Blob(size=int(size)) if size <= _SHORT_BYTES:
            return plain
        case Array() if kind.item.least_size and (convert := _converter(kind.item)):
            return lambda items: list(map(convert, items))
        case Nested(layout=layout) if layout.compiled and all(step.fields for step in layout.steps):
            return _record_converter(layout)
    return None


def _record_converter(layout: Layout) -> _Converter | None:
    fields = [(name, convert) for name, field in layout.fields.items() if (convert := _converter(field.kind))]
    if len(fields) < len(layout.fields):
        return None
    return lambda record: {name: convert(getattr(record, name)) for name, convert in fields}
