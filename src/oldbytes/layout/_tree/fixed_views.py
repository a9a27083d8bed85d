"""Views of records in which every field has a fixed place and nothing depends on anything."""

from __future__ import annotations

import struct
from typing import Any

from .._codegen.source import PREFIXES, Code, entry_view
from .._engine.reader import Reader, Windowed
from .._errors import BuildError
from .._expr.scope import ByteOrder, Scope, Stream
from .._expr.terms import Constant
from .._kinds.base import Kind, Nothing
from .._kinds.gaps import Gap
from .._kinds.lists import Array
from .._kinds.numbers import Integer, Real
from .._kinds.strings import Blob
from .._schema import running
from .._schema.layout import Field, Layout
from .._schema.records import Nested
from .views import ListView, Place, as_bytes, detached, subclass_for_view, write_into


def make_view(layout: Layout, buffer: Any, at: int, endian: ByteOrder | None) -> Any:
    if type(buffer) is not bytearray:
        buffer = as_bytes(buffer)
    try:
        view_class = layout.view_classes[endian]
    except KeyError:
        running.check_endian(endian)
        view_class = layout.view_classes[endian] = _view_class(layout, layout.order_for(endian))
    if view_class is None:
        return Place(layout, buffer, at, endian).get(())
    if not 0 <= at <= len(buffer) - layout.least_size or view_class._has_constants_:
        running.parse(layout, buffer, at, endian)  # Raises with the field that is wrong.
    view = object.__new__(view_class)
    view._buffer_, view._at_ = buffer, at
    return view


def is_rigid(layout: Layout) -> bool:
    def rigid(kind: Kind) -> bool:
        plain = isinstance(kind, Integer | Real | Blob | Gap | Array | Nested | Nothing)
        return not kind.stored or (
            plain and kind.size is not None and all(isinstance(term, Constant) for term in kind.terms())
        )

    return all(
        all(field.derivation is None and (field.stored or field.live) for field in inner.fields.values())
        and all(map(rigid, inner.kinds()))
        for inner in layout.reachable
    )


def _view_class(layout: Layout, order: ByteOrder | None) -> Any:
    if not is_rigid(layout):
        return None
    endian = layout.endian(order)
    code = Code(entry_view(order, endian))
    code.names.update(Failure=(struct.error, TypeError, OverflowError))
    stored = [(step, field) for step in layout.steps for field in step.fields if field.stored]
    for step, field in stored:
        access = Access(field.kind, endian, order, f"{layout.name}.{field.name}", field)
        _add_accessors(code, field, step.offset or 0, access)
    code.add("return locals()")
    names = code.define(f"view {layout.name}", "")()
    members: dict[str, Any] = {
        field.name: property(names[f"get_{field.name}"], names[f"set_{field.name}"], doc=field.doc or None)
        for _, field in stored
    }
    members["_detach_"] = lambda view: running.parse(layout, view._buffer_, view._at_, order)[0]
    members["_has_constants_"] = any(
        field.constant is not None for inner in layout.reachable for field in inner.fields.values()
    )
    return subclass_for_view(layout, ("_buffer_", "_at_"), members)


def _add_accessors(code: Code, field: Field, offset: int, access: Access) -> None:
    """Numbers are handled in line. Everything else, and every failure, goes through ``access``."""
    kind, at = field.kind, f"view._at_ + {offset}" if offset else "view._at_"
    general = code.refer(access, "access")
    packing = None
    if isinstance(kind, Integer | Real):
        packing = struct.Struct(PREFIXES[kind.pin or access.endian] + kind.letter) if kind.letter else None
    unpack = packing and code.refer(packing.unpack_from, "unpack")
    with code.block(f"def get_{field.name}(view)"):
        if packing:
            value = f"{unpack}(view._buffer_, {at})[0]"
            if isinstance(kind, Integer):
                value = (kind.emit_from_word if kind.bits else kind.emit_meaning)(code, value)
            code.add(f"try: return {value}", "except Failure: pass")
        code.add(f"return {general}.get(view._buffer_, {at})")
    with code.block(f"def set_{field.name}(view, value)"):
        quick = _quick_store(kind, f"{unpack}(buffer, at)[0]") if field.constant is None else None
        code.add("buffer = view._buffer_", f"at = {at}")
        if packing and quick:
            # pack_into zeroes its target before it looks at the value, so the value is tested first.
            with code.block(f"if {quick[0]}"):
                pack_into = code.refer(packing.pack_into, "pack_into")
                code.add(f"try: return {pack_into}(buffer, at, {quick[1]})", "except Failure: pass")
        code.add(f"{general}.put(buffer, at, value)")


def _quick_store(kind: Kind, old_word: str) -> tuple[str, str] | None:
    """A test that ``value`` is ordinary and fits, and the word to store if so."""
    if isinstance(kind, Real):
        largest = {2: 65504.0, 4: 3.4e38, 8: 1.7e308}[kind.size]
        return f"type(value) is float and {-largest} <= value <= {largest}", "value"
    if not isinstance(kind, Integer):
        return None
    field_bits = kind.mask << kind.shift
    others = ~field_bits & (1 << 8 * kind.size) - 1
    if kind.meaning is bool:
        single = kind.bits and kind.width == 1
        return (
            ("type(value) is bool", f"{old_word} | {field_bits} if value else {old_word} & {others}")
            if single
            else None
        )
    test = "isinstance(value, int)" if kind.enum else "type(value) is int"
    test += f" and {kind.low} <= value <= {kind.high}"
    if not kind.bits:
        return test, "value"
    bits = f"(value - {kind.bias:d} & {kind.mask})" if kind.signed or kind.bias else "value"
    return test, f"{old_word} & {others} | {bits} << {kind.shift}"


class Access:
    """Gets and sets one value of a fixed size through the plain implementation."""

    def __init__(
        self, kind: Kind, endian: ByteOrder, order: ByteOrder | None, where: str, field: Field | None = None
    ) -> None:
        self.kind, self.endian, self.order, self.where, self.field = kind, endian, order, where, field

    def get(self, buffer: Any, at: int) -> Any:
        kind = self.kind
        if isinstance(kind, Nested):
            return make_view(kind.layout, buffer, at, kind.order(self.order))
        if not isinstance(kind, Array):
            return self._read(buffer, at)[0]
        assert kind.count is not None
        length, stride = kind.count.constant or 0, kind.item.size or 0

        def item(index: int) -> Access:
            return Access(kind.item, self.endian, self.order, f"{self.where}[{index}]")

        return ListView(
            lambda: length,
            lambda index: item(index).get(buffer, at + index * stride),
            lambda index, value: item(index).put(buffer, at + index * stride, value),
        )

    def put(self, buffer: Any, at: int, value: object) -> None:
        if self.field and (mismatch := self.field.const_mismatch(value)):
            raise BuildError(f"it is a constant: {mismatch}", where=self.where)
        scope, memo = Scope(None, None, Stream(), self.order, self.endian), self._read(buffer, at)[1]
        write_into(
            buffer,
            at,
            self.kind.write_apart(scope, detached(value), memo, self.where, verify=True),
            self.where,
        )

    def _read(self, buffer: Any, at: int) -> tuple[Any, Any]:
        reader = Reader.over(Windowed(buffer), min(at, len(buffer)), self.where)
        return self.kind.read(reader, Scope(None, None, reader.stream, self.order, self.endian))
