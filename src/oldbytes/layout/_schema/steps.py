"""Reading and writing one step of a record, plainly."""

from __future__ import annotations

import contextlib
from functools import partial
from typing import Any

from oldbytes.core import Error

from .._engine.reader import Reader
from .._engine.writer import Trail, Writer, blaming
from .._errors import EvaluationError, MisfitError
from .._expr.scope import Scope
from .._expr.terms import Term
from .._kinds.base import Passage
from .._kinds.lazy import UNREAD
from .derived import DECODED
from .layout import Field, Layout, Step


def read_step(step: Step, reader: Reader, scope: Scope) -> tuple[None, Any]:
    """Set the step's fields, and note where they lie."""
    start, reading = reader.pos, reader.reading
    if step.foreseen:
        _foresee(step, reader.branch(), scope)
    reading.pointed = reading.decoded = None
    value, memo = step.kind.load(reader, scope)
    span = (step.elsewhere and reading.pointed) or reader.span_from(start)
    for member in step.fields:
        if scope.spans is not None:
            scope.spans[member.name] = span
            if reading.decoded:
                scope.spans[member.name + DECODED] = reading.decoded
        own = dict(step.bit_fields)[member.name].from_word(value) if step.is_word else value
        if mismatch := member.const_mismatch(own):
            reading.trail[-1] = member.name
            raise reader.error(mismatch, start)
        if own is not UNREAD:
            setattr(scope.record, member.name, own)
    return None, value if step.is_word else memo


def _foresee(step: Step, reader: Reader, scope: Scope) -> None:
    """Find where a table ends before reading its entries, whose offsets count from there."""
    kind, seen = step.kind, scope
    while step.elsewhere and isinstance(kind, Passage):
        was_pointer = kind is step.elsewhere
        kind, reader, seen, *_ = kind.enter(reader, seen)
        if was_pointer:
            break
    start = reader.pos
    kind.skip(reader, seen)  # If it does not fit, reading it says where.
    scope.spans[step.name] = reader.span_from(start)


def write_step(step: Step, writer: Writer, scope: Scope, _: None, memo: Any) -> None:
    writing, record, start = writer.writing, scope.record, len(writer.out)
    writing.pointed = writing.decoded = None
    value: Any = (memo or 0) if step.is_word else None
    for member in step.fields:
        if not writing.fast:
            writing.trail[-1] = member.name
        own = _value_to_write(member, writer, scope)
        try:
            value = dict(step.bit_fields)[member.name].into_word(own, value) if step.is_word else own
        except MisfitError as error:
            raise writer.error(str(error)) from None
    step.kind.dump(writer, scope, value, None if step.is_word else memo)
    if any(member in writing.watched for member in step.fields):
        writing.sites.append((record, step, writer, start, len(writer.out), scope.endian))
    for member in step.fields if scope.spans is not None else ():
        scope.spans[member.name] = (step.elsewhere and writing.pointed) or writer.span_from(scope, start)
        if writing.decoded:
            scope.spans[member.name + DECODED] = writing.decoded


def _value_to_write(member: Field, writer: Writer, scope: Scope) -> Any:
    writing, record = writer.writing, scope.record
    if member.formula is not None:
        recompute(record, member.name, member.formula, writer, scope)
        return None
    value = stored_value(record, member.name)
    if mismatch := member.const_mismatch(value):
        raise writer.error(f"it is a constant: {mismatch}")
    if writing.adapt and not writing.fast and value is not UNREAD:
        writing.changes.replace(record, member.name, value := member.kind.adapted(writer, scope, value))
    return value


def stored_value(record: Any, name: str) -> Any:
    try:
        return getattr(record, name)
    except Error:
        return UNREAD


def recompute(record: Any, name: str, term: Term, writer: Writer, scope: Scope) -> None:
    """Later fields may use the value at once. One that rests on places can still change after that."""
    writing, at, trail = writer.writing, len(writer.out), tuple(writer.writing.trail)

    def refresh() -> None:
        with blaming(trail):
            writing.changes.assign(record, name, term.evaluate(scope.standing(writer, at)))

    with contextlib.suppress(EvaluationError):
        writing.changes.replace(record, name, term.evaluate(scope.standing(writer, at)))
        if not term.is_placed:
            return
    writing.derivations.append(refresh)


def derive_later(layout: Layout, writer: Writer, scope: Scope) -> None:
    for member in layout.derived_fields:
        writer.writing.derivations.append(
            partial(_derive, member, writer, scope, (*writer.writing.trail, member.name))
        )


def _derive(member: Field, writer: Writer, scope: Scope, trail: Trail) -> None:
    assert member.derivation is not None
    with blaming(trail):
        value = member.derivation.refreshed(scope, scope.record._kept_[member.derivation_slot])
    writer.writing.changes.assign(scope.record, member.name, value)
