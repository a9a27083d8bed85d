"""Generating the code of a record: in line where it is small, and else as a function of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from .._codegen.reading import ReadCode
from .._codegen.source import NOTHING, Code, Holder, View
from .._codegen.writing import WriteCode
from .._expr.scope import WHOLE_RECORD, ByteOrder
from .._kinds.base import Trait
from .._kinds.lazy import UNREAD
from .layout import Layout, Step
from .steps import derive_later, read_step, stored_value, write_step

_INLINED_STEPS = 24
_LONGEST_FUNCTION = 600  # Lines, after which nothing more is put in line.
_SCOPE = "outer, depth, index, items"


def _function_view() -> View:
    return View(Holder(NOTHING, "outer", None, lambda rare: NOTHING), None, "little")


def _is_inlined(code: Code, layout: Layout) -> bool:
    is_short = len(layout.steps) <= _INLINED_STEPS and len(code.lines) < _LONGEST_FUNCTION
    return is_short and layout not in code.inlined and not code.is_deep


def _scope_arguments(code: Code, layout: Layout) -> str:
    view = code.view
    outer = code.as_parent(view.holder, False) if Trait.OUTER in layout.traits else NOTHING
    return f"{outer}, depth + {view.depth}, {view.index}, {view.items}"


def _has_spans(layout: Layout) -> bool:
    """Whether its scope has to be made in any case, and kept up to date."""
    return bool(layout.measured - {WHOLE_RECORD}) or layout.keeps_scope


@contextmanager
def _inside(
    code: Code, layout: Layout, order: ByteOrder | None, record: str, via: object = None
) -> Iterator[Holder]:
    """Look at things from inside ``record``, which starts at the next byte."""
    view, around, (chunk, position) = code.view, code.view.holder, code.position()
    start, endian = code.if_used("start", position), layout.endian(order)
    is_kept = _has_spans(layout) or via is not None
    has_span = is_kept or layout.measured or layout.is_recursive
    spans = f"{{'': make(Span, ({view.stream}, {chunk}, {start}, {start}))}}" if has_span else NOTHING

    def parent(rare: bool) -> str:
        return code.as_parent(around, rare) if Trait.OUTER in layout.traits else NOTHING

    def make(rare: bool) -> str:
        place = f"{view.stream}, {order!r}, {endian!r}, depth + {view.depth + 1}, {view.index}, {view.items}"
        return f"Scope({record}, {parent(rare)}, {place}, {spans})"

    scope = code.if_used("scope", make(False))
    inlined_in = None if around.record == NOTHING else around
    buffers = view.data, view.out
    holder = Holder(
        record, scope, None if is_kept else make, parent, inlined_in, layout.type_of, start, buffers
    )
    code.line(*[f"{record}._scope_ = {scope}"] * layout.keeps_scope)
    code.line(*[f"{scope}.via = {code.refer(via, 'via')}"] * (via is not None))
    code.view = replace(
        view, holder=holder, order=order, endian=endian, item=NOTHING, depth=view.depth + 1, is_own=True
    )
    code.deepest = max(code.deepest, view.depth + 1)
    code.inlined.append(layout)
    yield holder
    if _has_spans(layout):
        _note_span(code, WHOLE_RECORD, start)
    code.inlined.pop()
    code.view = view


def _note_span(code: Code, name: str, start: str) -> None:
    code.flush()
    (chunk, end), view = code.position(), code.view
    code.add(f"{view.holder.scope}.spans[{name!r}] = make(Span, ({view.stream}, {chunk}, {start}, {end}))")


def _is_measured(layout: Layout, step: Step) -> bool:
    return any(member.name in layout.measured for member in step.fields)


def _needs_plain_step(layout: Layout, step: Step) -> bool:
    """Whether its place is wanted, and is not simply where it lies in the sequence."""
    return step.foreseen or (
        _is_measured(layout, step) and bool(step.elsewhere or Trait.DECODES in step.kind.traits)
    )


def reader(layout: Layout, order: ByteOrder | None) -> Any:
    """A function that fills in a record, and gives the position after it."""
    if (function := layout.generated.get(order)) is None:
        code = ReadCode(_function_view())
        _read_steps(code, layout, order, "record")
        code.add("return pos")
        function = code.define(layout.name, f"record, reading, stream, data, pos, end, {_SCOPE}")
        function.stands_alone = function.uses.isdisjoint(("reading", "stream"))
        layout.generated[order] = function
    return function


def emit_read(code: ReadCode, layout: Layout, order: ByteOrder | None, record: str) -> None:
    if _is_inlined(code, layout):
        _read_steps(code, layout, order, record)
        return
    function, view = code.on_first_call(partial(reader, layout, order), "read"), code.view
    place = f"reading, {view.stream}, {view.data}, pos, {view.end}"
    code.add(f"pos = {function}({record}, {place}, {_scope_arguments(code, layout)})")


def _read_steps(code: ReadCode, layout: Layout, order: ByteOrder | None, record: str) -> None:
    if not layout.is_solid:
        code.spend("empties", "1")
    memos = [repr(order)]
    with _inside(code, layout, order, record) as holder:
        if layout.reads_early:
            early = f"Reader(reading, {code.view.stream}, {holder.start}, {code.view.end})"
            code.line(f"{holder.scope}.early = {{}}; {holder.scope}.reader = {early}")
        for step in layout.steps:
            if not step.is_passive:
                memo = _read_step(code, layout, step, record)
                memos += [memo] * (step.slot > 0)
    for member in layout.derived_fields:
        assert member.derivation is not None
        memos.append(f"{code.refer(member.derivation.note, 'note')}(reading, {holder.scope})")
    code.then(f"{record}._kept_ = ({', '.join(memos)},)")


def _read_step(code: ReadCode, layout: Layout, step: Step, record: str) -> str:
    if _needs_plain_step(layout, step):
        return code.plainly(partial(read_step, step)).memo
    start = code.if_used("start", code.position()[1])
    value, memo = code.read(step.kind)
    values = (
        {name: kind.emit_from_word(code, value) for name, kind in step.bit_fields} if step.is_word else {}
    )
    for member in step.fields:
        assignment = f"{record}.{member.name} = {values.get(member.name, value)}"
        code.then(
            f"if {value} is not {code.refer(UNREAD, 'UNREAD')}: {assignment}" if step.is_lazy else assignment
        )
        if member.constant is not None:
            code.then(
                f"if {record}.{member.name} != {code.refer(member.constant, 'constant')}: raise ValueError"
            )
        if member.name in layout.measured:
            _note_span(code, member.name, start)
    return value if step.is_word else memo


def writer(plan: Any, layout: Layout, order: ByteOrder | None, via: object) -> Callable[..., None]:
    """``via`` is the kind that gives the record its arguments."""
    if (key := (layout, order, via)) not in plan.writers:
        code = WriteCode(_function_view(), plan)
        _write_steps(code, layout, order, "record", via)
        plan.writers[key] = code.define(layout.name, f"record, writer, stream, {_SCOPE}")
    function: Callable[..., None] = plan.writers[key]
    return function


def emit_write(code: WriteCode, layout: Layout, order: ByteOrder | None, record: str, via: object) -> None:
    if _is_inlined(code, layout):
        _write_steps(code, layout, order, record, via)
        return
    function = code.on_first_call(partial(writer, code.plan, layout, order, via), "write")
    code.add(
        f"{function}({record}, {code.view.writer}, {code.view.stream}, {_scope_arguments(code, layout)})"
    )


def _write_steps(code: WriteCode, layout: Layout, order: ByteOrder | None, record: str, via: object) -> None:
    with _inside(code, layout, order, record, via) as holder:
        for step in layout.steps:
            memo = f"{record}._kept_[{step.slot}]" if step.slot else NOTHING
            if step.is_passive:
                continue
            if _needs_plain_step(layout, step) or not step.kind.stored:
                code.plainly(partial(write_step, step), NOTHING, memo)
            else:
                _write_step(code, layout, step, record, memo)
    if layout.derived_fields:
        code.add(
            f"{code.refer(partial(derive_later, layout), 'derive_later')}({code.view.writer}, {holder.scope})"
        )


def _write_step(code: WriteCode, layout: Layout, step: Step, record: str, memo: str) -> None:
    start, value = code.mark(), f"{record}.{step.name}" if step.fields else NOTHING
    for member in step.fields:
        if member.constant is not None:
            code.decline_if(f"{record}.{member.name} != {code.refer(member.constant, 'constant')}")
    if step.is_lazy:
        value = f"{code.refer(stored_value, 'stored_value')}({record}, {step.name!r})"
    if step.is_word:
        value, memo = _word(code, step, record, memo), NOTHING
    code.write(step.kind, value, memo)
    if any(member in code.plan.patchable for member in step.fields):
        site = f"{record}, {code.refer(step, 'step')}, {code.view.writer}, {start}, {code.position()[1]}"
        code.line(f"sites.append(({site}, {code.view.endian!r}))")
    for member in step.fields:
        if member.name in layout.measured:
            _note_span(code, member.name, start)


def _word(code: WriteCode, step: Step, record: str, memo: str) -> str:
    word = code.local("word")
    known = sum(
        kind.mask << kind.shift for _, kind in step.bit_fields if kind.meaning is not bool or kind.width == 1
    )
    unknown = ~known & (1 << 8 * (step.kind.size or 0)) - 1
    code.line(f"{word} = ({memo} or 0) & {unknown}" if step.slot else f"{word} = 0")
    for name, kind in step.bit_fields:
        kind.emit_into_word(code, code.named(f"{record}.{name}"), word)
    return word
