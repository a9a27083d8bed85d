"""A record's layout as plain data, for tools that generate code or tables from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from types import MappingProxyType
from typing import Literal

from ._expr.scope import ByteOrder
from ._kinds.amounts import Unit
from ._kinds.base import Kind
from ._kinds.lists import Array
from ._kinds.numbers import Integer, Real
from ._kinds.strings import Blob, Chars
from ._record import Record
from ._schema.layout import Field, Layout, Step
from ._schema.records import Nested
from ._schema.running import check_endian


@dataclass(frozen=True, kw_only=True)
class FieldInfo:
    """Where a stored field lies and what it holds. For a list, most of this describes one item."""

    name: str
    kind: Literal["int", "float", "bool", "enum", "text", "bytes", "record", "other"]
    offset_bytes: int | None
    """From the record's start; None if that varies."""
    size_bytes: int | None
    """Of one item, or of a bit field's word; None if that varies."""
    shape: tuple[int, ...] = ()
    """The lengths of fixed lists, outermost first."""
    endian: ByteOrder | None = None
    pinned: bool = False
    """Whether the byte order stays the same whichever is asked for."""
    signed: bool = False
    bits: tuple[int, int] | None = None
    bias: int = 0
    record: type[Record] | None = None
    enum: type[Enum] | None = None
    unit: Unit | None = None
    encoding: str | None = None
    pad: bytes | None = None
    """For text, the encoded character that fills it out."""
    terminated: bool = False
    """Whether text must leave room for a closing NUL."""
    constant: object = None
    doc: str = ""


@dataclass(frozen=True, kw_only=True)
class RecordInfo:
    """A record's size and its stored fields."""

    name: str
    endian: ByteOrder | None
    size_bytes: int | None
    """None if it varies."""
    fields: tuple[FieldInfo, ...]
    """In the order in which they lie, without computed fields."""
    records: Mapping[type[Record], ByteOrder | None]
    """Every record class used inside this one, at any depth, with its byte order where it is first used."""


def describe(record: type[Record], *, endian: ByteOrder | None = None) -> RecordInfo:
    """The layout of ``record``, in its own byte order or in ``endian``."""
    check_endian(endian)
    layout = record._layout_
    info: RecordInfo = layout.once(("info", endian), lambda: _record_info(layout, layout.order_for(endian)))
    return info


def _record_info(layout: Layout, order: ByteOrder | None) -> RecordInfo:
    fields = [
        _field_info(layout, order, step, member)
        for step in layout.steps
        for member in step.fields
        if member.stored
    ]
    orders = {layout: order}
    for outer in layout.reachable:
        for kind in (kind for kind in outer.kinds() if isinstance(kind, Nested)):
            orders.setdefault(kind.layout, kind.order(orders[outer]))
    inside = {inner.record: imposed or inner.options.endian for inner, imposed in orders.items()}
    own = inside.pop(layout.record)
    return RecordInfo(
        name=layout.name,
        endian=own,
        size_bytes=layout.size,
        fields=tuple(fields),
        records=MappingProxyType(inside),
    )


def _field_info(layout: Layout, order: ByteOrder | None, step: Step, member: Field) -> FieldInfo:
    kind: Kind = member.kind
    shape: tuple[int, ...] = ()
    while isinstance(kind, Array) and kind.fixed_length is not None:
        shape, kind = (*shape, kind.fixed_length), kind.item
    info = FieldInfo(
        name=member.name,
        kind="other",
        offset_bytes=step.offset,
        size_bytes=kind.size,
        shape=shape,
        constant=member.constant,
        doc=member.doc,
    )
    if isinstance(kind, Integer | Real):
        pinned = kind.pin is not None or layout.options.pinned
        info = replace(info, kind="float", endian=kind.pin or layout.endian(order), pinned=pinned)
    if isinstance(kind, Integer):
        info = replace(
            info, signed=kind.signed, bits=kind.bits, bias=kind.bias, enum=kind.enum, unit=kind.unit
        )
        return replace(info, kind="enum" if kind.enum else "bool" if kind.meaning is bool else "int")
    if isinstance(kind, Nested):
        pinned = bool(kind.pin or kind.own_order or kind.layout.options.pinned or layout.options.pinned)
        endian = kind.order(order) or kind.layout.options.endian
        return replace(info, kind="record", record=kind.layout.record, endian=endian, pinned=pinned)
    if isinstance(kind, Chars):
        return replace(info, kind="text", encoding=kind.encoding, pad=kind.pad, terminated=kind.terminated)
    return replace(info, kind="bytes") if isinstance(kind, Blob) else info
