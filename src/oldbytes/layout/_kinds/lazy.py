"""Values that are read when they are first asked for, so that one which is broken or endless does no harm."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Any

from oldbytes.core import Error, LimitError, Problem

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING
from .._codegen.writing import WriteCode
from .._engine.reader import Reader, Reading
from .._engine.writer import Writer
from .._errors import TOO_DEEP, EvaluationError, path_text
from .._expr.scope import Scope
from .base import Trait, Transparent
from .pointers import Pointed, refuse_cycle

UNREAD: Any = object()
"""Stands for a lazy value that has not been, or cannot be, read."""


class Later:
    """The memo of a lazy value, which reads the value and the real memo when first asked."""

    reading: Reading | None = None  # That of the value, once it has been read.
    skipped = b""  # What it takes of the sequence: a stored offset.

    def __init__(self, kind: Lazy, reader: Reader, scope: Scope) -> None:
        self._kind, self._scope = kind, scope
        self._reader = Reader(reader.reading, reader.stream, reader.pos, reader.end)
        self._outcome: tuple[Any, Any] | Error | None = None

    def result(self) -> tuple[Any, Any]:
        if self._outcome is None:
            self._outcome = self._error("it is needed to read itself", searched=False)
            try:
                self._outcome = self._read()
            except Error as error:
                self._outcome = error if self._outermost.is_finished else None  # It may need a later field.
                raise
            except BaseException:
                self._outcome = None
                raise
        if isinstance(self._outcome, Error):
            raise self._outcome
        return self._outcome

    @property
    def _outermost(self) -> Reading:
        return self._reader.reading.outermost or self._reader.reading

    def _trail(self) -> list[str | int]:
        return [self._reader.reading.trail[0], *self._scope.trail(), self._kind.name]

    def _error(self, reason: str, *, searched: bool = True) -> Error:
        error = self._reader.error(reason)
        error.where = path_text(self._trail()) if searched else self._kind.name
        return error

    def _read(self) -> tuple[Any, Any]:
        try:
            refuse_cycle(self._scope)
        except EvaluationError as error:
            raise self._error(str(error)) from None
        if self._reader.reading.fast and type(self._reader.data) is bytes:
            budget = self._reader.reading.budget
            before = budget.pointers, budget.empties, budget.size_bytes
            with contextlib.suppress(Exception):
                return self._attempt(fast=True)
            budget.pointers, budget.empties, budget.size_bytes = before
        try:
            return self._attempt(fast=False)
        except RecursionError:
            raise LimitError(TOO_DEEP, where=self._kind.name) from None

    def _attempt(self, *, fast: bool) -> tuple[Any, Any]:
        old, inner = self._reader, self._kind.inner
        reader = Reader(reading := old.reading.apart(fast=fast), old.stream, old.pos, old.end)
        finishers = len(reading.finishers)
        if not fast:
            reading.trail = self._trail()
        try:
            result = (inner.run_reader if fast else inner.read)(reader, self._scope)
            self.reading = reading
            if self._outermost.is_finished:
                reading.finish(finishers)
        except BaseException:
            self.reading = None  # What stays unread must claim no bytes, or building would drop them.
            del reading.finishers[finishers:]
            raise
        return result

    def attempt(self) -> tuple[Any, Any]:
        """A fault that the data already had must not stop it from being written back."""
        with contextlib.suppress(Error):
            return self.result()
        return UNREAD, None

    def problem(self) -> Problem | None:
        try:
            self.result()
        except Error as error:
            return Problem.from_error(error)
        return None

    def freeze(self) -> None:
        """Go by the fields as they are now, whatever is assigned before the value is asked for."""
        self._scope = _frozen(self._scope.own)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or a pickle, holds the real memo."""
        return _same, (self.result()[1],)


def _same(memo: Any) -> Any:
    return memo


def _frozen(scope: Scope) -> Scope:
    if scope.frozen is None:
        record = scope.record
        twin = object.__new__(type(record))
        for name in (*record._layout_.held_names, "_kept_"):
            with contextlib.suppress(AttributeError):
                setattr(twin, name, object.__getattribute__(record, name))
        frozen = scope.frozen = twin._scope_ = Scope.__new__(Scope)
        frozen.__dict__.update(
            vars(scope), record=twin, original=record, parent=scope.parent and _frozen(scope.parent)
        )
    return scope.frozen


@dataclass(eq=False)
class Lazy(Transparent):
    """Goes around the whole kind of a record's own field, called ``name``, whose value lies elsewhere.

    With ``ahead`` it is read along with its record if it can be, which is several times quicker. That suits
    whatever cannot lead back to its own record and has nothing to decode.
    """

    name: str
    ahead: bool = False
    own_traits = Trait.POINTS | Trait.PLACED | Trait.OUTER

    def __post_init__(self) -> None:
        self.size = self.inner.size

    def later(self, reader: Reader, scope: Scope) -> Later:
        """An expression may ask for the value before its turn, and so have made this already."""
        early = scope.own.early
        return (
            Later(self, reader, scope)
            if early is None
            else early.setdefault(self, Later(self, reader, scope))
        )

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        later, start, reading = self.later(reader, scope), reader.pos, reader.reading
        if not reading.probing:
            reading.unread.append(later)
            reading.audits.append(later.problem)
            reading.finishers.append(later.attempt if self.ahead else later.freeze)
        self.inner.skip(reader, scope)
        later.skipped = reader.data[start : reader.pos]
        return UNREAD, later

    def emit_read(self, code: ReadCode) -> Got:
        if not self.ahead or self.size != 0:
            return self._emit_deferred(code)
        got, is_simple = code.variables(True), not self.inner.is_compound
        code.flush()
        back = code.named("pos + 0", "back")
        mark = NOTHING if is_simple else code.named("reading.mark()", "mark")
        with code.block("try"):
            if code.view.holder.make is None:
                code.fail_if(f"{code.refer(self, 'lazy')} in ({code.scope()}.early or ())")
            code.read_into(self.inner, got)
        with code.block("except Exception"):
            code.add(f"pos = {back}", *[f"reading.rewind({mark})"] * (not is_simple))
            defer = code.refer(self.read, "defer")
            reader = f"Reader(reading, {code.view.stream}, pos, {code.view.end})"
            code.add(f"{got.value}, {got.memo} = {defer}({reader}, {code.scope(rare=True)})")
        return got

    def _emit_deferred(self, code: ReadCode) -> Got:
        is_null = self.inner.emit_is_null(code) if isinstance(self.inner, Pointed) else None
        if is_null is None:
            return super().emit_read(code)
        got = code.variables(True)
        code.add(f"if {is_null}: {got.value} = {got.memo} = None")
        with code.block("else"):
            code.add("{}, {} = {}, {}".format(*got, *super().emit_read(code)))
        return got

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if value is UNREAD:
            writer.writing.has_unread = True
            writer.out += memo.skipped if isinstance(memo, Later) else b""
        else:
            self.inner.dump(writer, scope, value, memo.attempt()[1] if isinstance(memo, Later) else memo)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        value, own = code.named(value), code.local("memo")
        with code.block(f"if {value} is {code.refer(UNREAD, 'UNREAD')}"):
            super().emit_write(code, value, memo)
        with code.block("else"):
            code.add(
                f"{own} = {memo}",
                f"if type({own}) is {code.refer(Later, 'Later')}: {own} = {own}.attempt()[1]",
            )
            code.write(self.inner, value, own)
