"""The kind whose value is a record: reading and writing its steps in turn."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oldbytes.core import Type, brief, limits

from .._codegen.reading import Got, ReadCode
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._expr.scope import WHOLE_RECORD, ByteOrder, Scope
from .._expr.terms import Term
from .._kinds.base import VALUE_BYTES, Kind, Trait
from . import record_code
from .layout import NO_DEFAULT, Layout
from .steps import derive_later, read_step, recompute, write_step

_DEPTH = "the depth of records inside records"


@dataclass(eq=False)
class Nested(Kind):
    """A record of ``layout``, given ``arguments`` for its parameters.

    It follows the byte order asked of the record around it, unless it has a ``pin`` or its ``own_order``.
    Its size is known only if the layout was defined before this was made.
    """

    layout: Layout
    pin: ByteOrder | None = None
    own_order: bool = False
    arguments: dict[str, Term] = field(default_factory=dict)
    keeps = False
    is_record = True
    is_compound = True

    def __post_init__(self) -> None:
        self.size, self.value_class = self.layout.size, self.layout.record

    @property
    def least_size(self) -> int:
        return self.layout.least_size

    @property
    def is_solid(self) -> bool:
        return self.layout.is_solid

    @property
    def greedy(self) -> bool:
        return self.layout.greedy

    @cached_property
    def traits(self) -> Trait:
        return self.shallow_traits() | self.layout.traits

    @cached_property
    def shown_type(self) -> Type:
        return Type("record", self.layout.name)

    def other_terms(self) -> tuple[Term | None, ...]:
        return tuple(self.arguments.values())

    def order(self, outer_order: ByteOrder | None) -> ByteOrder | None:
        return self.layout.order_for(self.pin or (None if self.own_order else outer_order))

    def begin(self, reader: Reader, outer: Scope, record: Any) -> Scope:
        """The scope of ``record``, which is about to be read."""
        if outer.depth >= limits.nesting:
            reader.require("nesting", outer.depth + 1, _DEPTH)
        if not self.is_solid:
            reader.spend(empties=1)
        for name, term in self.arguments.items():
            setattr(record, name, reader.evaluate(term, outer))
        return self.layout.scope(record, outer, self.order(outer.order), reader.span_from(reader.pos))

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        layout, reading, start = self.layout, reader.reading, reader.pos
        record, kept = object.__new__(layout.record), list[Any](layout.nothing_kept)
        scope = self.begin(reader, scope, record)
        if layout.keeps_scope:
            record._scope_ = scope
        if layout.reads_early:
            scope.early, scope.reader = {}, Reader(reading, reader.stream, start, reader.end)
        for step in layout.steps:
            if not step.is_passive:
                reading.trail.append(step.name)
                kept[step.slot] = read_step(step, reader, scope)[1]
                reading.trail.pop()
        scope.spans[WHOLE_RECORD] = reader.span_from(start)
        for member in layout.derived_fields:
            kept[member.derivation_slot] = member.derivation and member.derivation.note(reading, scope)
        record._kept_ = (scope.order, *kept[1:])
        return record, None

    def run_reader(self, reader: Reader, scope: Scope, starts: list[int] | None = None) -> tuple[Any, Any]:
        record = object.__new__(self.layout.record)
        for name, term in self.arguments.items():
            setattr(record, name, reader.evaluate(term, scope))
        function = record_code.reader(self.layout, self.order(scope.order))
        place = reader.reading, reader.stream, reader.data, reader.pos, reader.end
        reader.pos = function(record, *place, scope.as_parent, scope.depth, scope.index, scope.items)
        reader.need(0)
        return record, None

    def emit_read(self, code: ReadCode) -> Got:
        record = code.local("record")
        code.line(f"{record} = new({code.refer(self.layout.record, 'Record')})")
        for name, term in self.arguments.items():
            code.add(f"{record}.{name} = {code.expression(term)}")
        record_code.emit_read(code, self.layout, self.order(code.view.order), record)
        return Got(record)

    def checked(self, writer: Writer, value: Any) -> Any:
        if not self.accepts(value):
            raise writer.error(f"expected a {self.layout.name} record, found {brief(value)}")
        return as_record(value)

    def give_arguments(self, writer: Writer, scope: Scope, record: Any) -> None:
        for name, term in self.arguments.items():
            recompute(record, name, term, writer, scope)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        layout, record, start, trail = (
            self.layout,
            self.checked(writer, value),
            len(writer.out),
            writer.writing.trail,
        )
        if scope.depth >= limits.nesting:
            if any(outer.record is record for outer in scope.lineage()):
                raise writer.error("this record contains itself, so it would never end")
            writer.require("nesting", scope.depth + 1, _DEPTH)
        self.give_arguments(writer, scope, record)
        scope = layout.scope(record, scope, self.order(scope.order), writer.span_from(scope, start))
        scope.via = self
        if layout.keeps_scope:
            record._scope_ = scope
        for step in layout.steps:
            if not step.is_passive:
                trail.append(step.name)
                write_step(step, writer, scope, None, step.memo_in(record))
                trail.pop()
        writer.need(0)
        scope.spans[WHOLE_RECORD] = writer.span_from(scope, start)
        derive_later(layout, writer, scope)

    def dump(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if not writer.writing.fast:
            return self.write(writer, scope, value, memo)
        self.give_arguments(writer, scope, record := self.checked(writer, value))
        function = record_code.writer(writer.writing.plan, self.layout, self.order(scope.order), self._via)
        function(record, writer, scope.stream, scope.as_parent, scope.depth, scope.index, scope.items)
        return None

    @property
    def _via(self) -> Nested | None:
        return self if self.arguments else None

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        record, writer = code.local("record"), code.view.writer
        checked = f"{record} = {code.refer(self.checked, 'checked')}({writer}, {record})"
        code.line(
            f"{record} = {value}",
            f"if type({record}) is not {code.refer(self.layout.record, 'Record')}: {checked}",
        )
        if self.arguments:
            code.add(
                f"{code.refer(self.give_arguments, 'give_arguments')}({writer}, {code.scope()}, {record})"
            )
        record_code.emit_write(code, self.layout, self.order(code.view.order), record, self._via)

    def blank(self) -> Any:
        return self.layout.blank()

    @cached_property
    def blank_bytes(self) -> int:
        made = [member for member in self.layout.fields.values() if member.default is NO_DEFAULT]
        return VALUE_BYTES + sum(VALUE_BYTES + member.kind.blank_bytes for member in made)

    def accepts(self, value: object) -> bool:
        """A subclass will do if it only adds methods."""
        if not isinstance(value, self.layout.record):
            return False
        return value._layout_ is self.layout or _declared(value._layout_) == _declared(self.layout)


def _declared(layout: Layout) -> object:
    return layout.options, [
        (name, member.declared and id(member.declared[0])) for name, member in layout.fields.items()
    ]


def as_record(value: Any) -> Any:
    """A view's record as it is now; any other record as it is."""
    return value._detach_() if value._is_view_ else value
