"""A record's layout: its fields, the order in which they lie, and how they are read and written."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from oldbytes.core import Error, Problem, brief, limits

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import BuildError, MisfitError, path_text
from .._expr.scope import WHOLE_RECORD, Scope
from .._expr.terms import EvaluationError, Term
from .._kinds.base import Kind
from .._kinds.choices import Choice, Conditional, Nothing, adapted
from .._kinds.derived import AsRead, Derivation, Summed
from .._kinds.numbers import Integer
from .._kinds.pointers import UNREAD, Pointed
from .._kinds.sized import Padded, Sized
from .specs import ByteOrder, Const, Derived, Role

if TYPE_CHECKING:
    from .._codegen.compiler import Compiled
    from .marks import Mark
    from .references import Use

NO_DEFAULT: Any = object()


@dataclass(eq=False)
class Field:
    name: str
    annotation: Any
    default: Any
    kind: Kind
    doc: str = ""
    marks: tuple[Mark, ...] = ()
    formula: Term | None = None  # Set if it is computed, and so not stored.
    live: bool = False  # Whether a computed field is a property, as it needs only its own record.
    derivation: Derivation | None = None
    derivation_slot: int = 0
    placements: frozenset[tuple[str, ...]] = frozenset()  # The offsets in it, by name; () is itself.

    @property
    def role(self) -> Role | None:
        return self.default if isinstance(self.default, Role) else None

    @property
    def stored(self) -> bool:
        return self.formula is None

    @property
    def follows(self) -> bool:
        """Whether building works the value out."""
        return self.derivation is not None or isinstance(self.role, Derived)

    def const_mismatch(self, value: object) -> str | None:
        if isinstance(self.default, Const) and value != self.default.value:
            return f"expected {brief(self.default.value)}, found {brief(value)}"
        return None


@dataclass(eq=False)
class Step:
    """A stretch of the record: one field, a word of bit fields, or a gap, which has no fields."""

    kind: Kind
    fields: list[Field]
    name: str  # Of the field that an error here is laid at.
    offset: int | None = None  # From the record's start, if that is always the same.
    is_word: bool = False
    foreseen: bool = False  # Whether pointers inside it count from its own start or end.
    slot: int = 0  # Of its memo in the record's ``_kept_``; 0 if it has none.

    @cached_property
    def pointer(self) -> Pointed | None:
        kind = self.kind
        while isinstance(kind, Conditional | Padded):
            kind = kind.inner
        return kind if isinstance(kind, Pointed) else None

    @property
    def is_lazy(self) -> bool:
        return self.pointer is not None and self.pointer.lazy


@dataclass(frozen=True)
class Options:
    """A record's class keywords."""

    endian: ByteOrder | None = None
    pinned: bool = False
    size: int | None = None
    padded: bool = False
    pad_to: int = 1
    align: int = 1


@dataclass(eq=False)
class Layout:
    """A record keeps ``_kept_``: the byte order it was read with, then a memo for each slot."""

    record: Any
    options: Options
    fields: dict[str, Field] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    size: int | None = None
    least_size: int = 0
    greedy: bool = False
    nothing_kept: tuple[None, ...] = (None,)
    view_classes: dict[str | None, Any] = field(default_factory=dict)
    outer_uses: list[Use] = field(default_factory=list)  # Of fields in the records around it.

    @property
    def name(self) -> str:
        return str(self.record.__name__)

    @cached_property
    def derived_fields(self) -> list[Field]:
        return [field for field in self.fields.values() if field.derivation]

    @cached_property
    def reachable(self) -> list[Layout]:
        """This layout and all those inside it, outermost first."""
        found, seen = [self], {self}
        for layout in found:
            for step in layout.steps:
                for kind in step.kind.walk():
                    if isinstance(kind, Nested) and kind.layout not in seen:
                        seen.add(kind.layout)
                        found.append(kind.layout)
        return found

    @cached_property
    def has_pointers(self) -> bool:
        kinds = (kind for layout in self.reachable for step in layout.steps for kind in step.kind.walk())
        return any(isinstance(kind, Pointed) for kind in kinds)

    @cached_property
    def compiled(self) -> Compiled | None:
        """Generated code, if this record is of the sort that has some."""
        from .._codegen.compiler import compile_layout

        return compile_layout(self)

    def order_for(self, endian: ByteOrder | None) -> ByteOrder | None:
        """The byte order that a caller imposes, or None where it is as declared."""
        return None if self.options.pinned or endian == self.options.endian else endian

    def endian(self, order: ByteOrder | None) -> ByteOrder:
        return order or self.options.endian or "little"  # With neither, no field has a byte order.

    def read(self, reader: Reader, outer: Scope | None, order: ByteOrder | None) -> Any:
        reading = reader.reading
        if reading.fast and self.compiled and (records := self.compiled.read(reader, order, 1)):
            return records[0]
        reading.depth += 1
        if reading.depth > limits.nesting:
            reader.require("nesting", reading.depth, "the depth of records inside records")
        if not self.least_size:
            reader.spend(empties=1)
        record = self.record.__new__(self.record)
        kept: list[Any] = [*self.nothing_kept]
        record._kept_ = kept
        start = reader.offset
        scope = self.scope(record, outer, reader.span_from(start), order)
        for step in self.steps:
            reading.trail.append(step.name)
            kept[step.slot] = self._read_step(step, reader, scope)
            reading.trail.pop()
        scope.spans[WHOLE_RECORD] = reader.span_from(start)
        for derived in self.derived_fields:
            as_read = kept[derived.derivation_slot] = AsRead(getattr(record, derived.name))
            reading.finishers.append(partial(_note_inputs, derived, as_read, scope))
            reading.audits.append(partial(_audit, derived, as_read, scope, (*reading.trail, derived.name)))
        kept[0] = order
        record._kept_ = tuple(kept)
        reading.depth -= 1
        return record

    def scope(self, record: Any, outer: Scope | None, span: Any, order: ByteOrder | None) -> Scope:
        index = outer.index if outer else None
        return Scope(record, outer, span[0], order, self.endian(order), {WHOLE_RECORD: span}, index)

    def _read_step(self, step: Step, reader: Reader, scope: Scope) -> Any:
        start = reader.offset
        if step.foreseen:
            _foresee(step, reader, scope)
        reader.reading.pointed = None
        value, memo = step.kind.read(reader, scope)
        span = (step.pointer and reader.reading.pointed) or reader.span_from(start)
        for member in step.fields:
            scope.spans[member.name] = span
            if member.live or value is UNREAD:
                continue
            if member.formula is not None:
                own = reader.evaluate(member.formula, scope)
            else:
                own = (
                    member.kind.from_word(value)
                    if isinstance(member.kind, Integer) and step.is_word
                    else value
                )
            if mismatch := member.const_mismatch(own):
                reader.reading.trail[-1] = member.name
                raise reader.error(mismatch, reader.stream.base + start)
            setattr(scope.record, member.name, own)
        return value if step.is_word else memo

    def write(self, writer: Writer, outer: Scope | None, order: ByteOrder | None, record: Any) -> None:
        writing = writer.writing
        if writing.fast and self.compiled and self.compiled.write(writer, order, (record,)):
            return
        writing.depth += 1
        if writing.depth > limits.nesting:
            if outer and outer.is_inside(record):
                raise writer.error("this record contains itself, so it would never end")
            writer.require("nesting", writing.depth, "the depth of records inside records")
        start = writer.offset
        scope = self.scope(record, outer, writer.span_from(start), order)
        for step in self.steps:
            writing.trail.append(step.name)
            self._write_step(step, writer, scope, record._kept_[step.slot] if step.slot else None)
            writing.trail.pop()
        writer.need(0)
        scope.spans[WHOLE_RECORD] = writer.span_from(start)
        for member in self.fields.values():
            if member.derivation or (member.formula and not member.live):
                trail = (*writing.trail, member.name)
                writing.derivations.append(partial(_refresh, member, scope, writer, trail))
        writing.depth -= 1

    def _write_step(self, step: Step, writer: Writer, scope: Scope, memo: Any) -> None:
        start = writer.offset
        writer.writing.pointed = None
        value = (memo or 0) if step.is_word else None
        for member in step.fields:
            if member.stored:
                writer.writing.trail[-1] = member.name
                own = _stored_value(member, scope.record, writer)
                if (
                    writer.writing.adapt
                    and own is not UNREAD
                    and isinstance(member.kind, Conditional | Choice | Sized)
                ):
                    own = adapted(member.kind, writer, scope, own)
                    writer.writing.replace(scope.record, member.name, own)
                value = _merge_bits(member, own, value, writer) if step.is_word else own
        step.kind.write(writer, scope, value, None if step.is_word else memo)
        for member in step.fields:
            scope.spans[member.name] = (step.pointer and writer.writing.pointed) or writer.span_from(start)

    def blank(self) -> Any:
        """A record with every field empty."""
        needed = [member for member in self.fields.values() if member.default is NO_DEFAULT]
        return self.record(**{member.name: member.kind.blank() for member in needed})


def _foresee(step: Step, reader: Reader, scope: Scope) -> None:
    """Find where a table ends before reading its entries, whose offsets count from there."""
    from .._tree.lazy_nodes import Spot
    from .._tree.unwrapping import branch

    scope.spans[step.name] = Spot(step.kind, branch(reader), scope, None, step.name, None).span


def _stored_value(member: Field, record: Any, writer: Writer) -> Any:
    try:
        value = getattr(record, member.name)
    except Error:
        return UNREAD
    if mismatch := member.const_mismatch(value):
        raise writer.error(f"it is a constant: {mismatch}")
    return value


def _merge_bits(member: Field, value: object, word: Any, writer: Writer) -> int:
    assert isinstance(member.kind, Integer)
    try:
        return member.kind.into_word(value, word)
    except MisfitError as error:
        raise writer.error(str(error)) from None


def _note_inputs(member: Field, as_read: AsRead, scope: Scope) -> None:
    assert member.derivation is not None
    with contextlib.suppress(EvaluationError):
        as_read.inputs = member.derivation.inputs(scope)


def _audit(member: Field, as_read: AsRead, scope: Scope, trail: tuple[str | int, ...]) -> Problem | None:
    assert member.derivation is not None
    try:
        right = member.derivation.compute(scope)
    except EvaluationError:
        return None
    if right == as_read.stored:
        return None
    summed = isinstance(member.derivation, Summed)
    found, wanted = (
        hex(value) if summed and isinstance(value, int) else brief(value) for value in (as_read.stored, right)
    )
    stream, start, _ = scope.spans[member.name]
    return Problem(
        "bad-checksum" if summed else "stale-value",
        "error" if summed else "warning",
        f"it is {found}, and the data gives {wanted}; if the data is right, set it to that",
        where=path_text(trail),
        offset=None if stream.space.decoded_from else stream.base + start,
    )


def _refresh(member: Field, scope: Scope, writer: Writer, trail: tuple[str | int, ...]) -> None:
    record = scope.record
    as_read = record._kept_[member.derivation_slot] if member.derivation else None
    try:
        if member.derivation is not None:
            value = member.derivation.refreshed(scope, getattr(record, member.name), as_read)
        else:
            assert member.formula is not None
            value = member.formula.evaluate(scope)
    except EvaluationError as error:
        if as_read is not None and as_read.inputs is None:
            return  # It could not be worked out when it was read, either.
        raise BuildError(str(error), where=path_text(trail)) from None
    writer.writing.assign(record, member.name, value)


@dataclass(eq=False)
class Nested(Kind):
    """A record inside another. With ``own_order`` it does not follow the outer one's byte order."""

    layout: Layout
    pin: ByteOrder | None = None
    own_order: bool = False
    keeps = False

    def __post_init__(self) -> None:
        self.size = self.layout.size

    @property
    def least_size(self) -> int:
        return self.layout.least_size

    @property
    def greedy(self) -> bool:
        return self.layout.greedy

    def order(self, outer_order: ByteOrder | None) -> ByteOrder | None:
        return self.layout.order_for(self.pin or (None if self.own_order else outer_order))

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return self.layout.read(reader, scope, self.order(scope.order)), None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if not self.accepts(value):
            raise writer.error(f"expected a {self.layout.name} record, found {brief(value)}")
        self.layout.write(writer, scope, self.order(scope.order), as_record(value))

    def read_many(self, reader: Reader, scope: Scope, count: int | None) -> list[Any] | None:
        compiled = self.layout.compiled
        return compiled.read(reader, self.order(scope.order), count) if compiled else None

    def write_many(self, writer: Writer, scope: Scope, values: Sequence[Any]) -> bool:
        compiled = self.layout.compiled
        return compiled is not None and compiled.write(writer, self.order(scope.order), values)

    def blank(self) -> Any:
        return self.layout.blank()

    def accepts(self, value: object) -> bool:
        """A subclass will do if it only adds methods."""
        if not isinstance(value, self.layout.record):
            return False
        other = value._layout_
        return other is self.layout or declared(other) == declared(self.layout)


def declared(layout: Layout) -> object:
    return layout.options, [(member.name, id(member.annotation)) for member in layout.fields.values()]


def as_record(value: Any) -> Any:
    """A view's record as it is now; any other record as it is."""
    return value._detach_() if value._is_view_ else value


NOTHING = Nothing()
