"""Finding values in data without reading what lies around them.

A `Spot` is a value at a known place, and its `Body` is what is inside the frames. They move by the kinds' own
`skip`, `enter` and `scan`, and take whatever has to be read in full from generated code. Where the data is
broken they go on as far as they can.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from oldbytes.core import Error, LimitError, uncovered

from .._engine.reader import Budget, InputStream, Reader
from .._errors import TOO_DEEP, EvaluationError
from .._expr.scope import WHOLE_RECORD, Scope, Span
from .._kinds.base import ABSENT, Kind, Passage, Trait
from .._kinds.frames import Frame
from .._kinds.lists import Items
from .._schema.layout import Field, Step
from .._schema.records import Nested
from .._schema.running import collector_paused

Claim = tuple[InputStream, int, int]
_BODIES: dict[type[Kind], type[Body]] = {}


class Hole(NamedTuple):
    """Bytes that no field explains. Offsets are into the stream's data."""

    name: str
    stream: InputStream
    start: int
    end: int


def holes(name: str, stream: InputStream, start: int, end: int) -> list[Hole]:
    return [Hole(name, stream, start, end)] if start < end else []


class Frames:
    """The passages around a value, entered as far as is cheap. Decoding waits for `inside`."""

    def __init__(self, kind: Kind, reader: Reader, scope: Scope) -> None:
        self.kind, self.reader, self.scope = kind, reader, scope
        self.start = reader.pos  # After any padding.
        self.is_in_sequence = True  # Whether what follows has to wait for the value's own end.
        self.target: tuple[Kind, Reader, Scope] | None = None  # Where a pointer leads.
        self.room: Reader | None = None  # The innermost frame.
        self.own_stream = self.is_constrained = self.is_left_out = False
        self.error: Error | None = None
        self._enter(decode=False)

    def _enter(self, *, decode: bool) -> None:
        try:
            while self.error is None and isinstance(kind := self.kind, Passage):
                self.is_in_sequence &= not (kind.leads_elsewhere or isinstance(kind, Frame))
                if kind.is_costly and not decode:
                    return
                self.kind, reader, self.scope, *_ = kind.enter(self.reader, self.scope)
                self.is_constrained |= kind.constrains
                self.is_left_out = self.kind is ABSENT and not kind.leads_elsewhere
                if isinstance(kind, Frame):
                    self.room, self.own_stream = reader.branch(), kind.as_stream
                elif reader is not self.reader:
                    self.target, self.room = (self.kind, reader.branch(), self.scope), None
                elif self.is_in_sequence:
                    self.start = reader.pos
                self.reader = reader
        except Error as error:
            self.error = error

    def inside(self) -> tuple[Kind, Reader, Scope]:
        self._enter(decode=True)
        if self.error:
            raise self.error
        return self.kind, self.reader, self.scope


class Spot:
    """A declared kind at a reader's position. ``allowance`` is the budget of all generated code in a tree."""

    def __init__(
        self,
        kind: Kind,
        reader: Reader,
        scope: Scope,
        outer: Spot | None,
        key: str | int,
        field: Field | None = None,
    ) -> None:
        self.declared, self.reader, self.scope = kind, reader, scope
        self.outer, self.key, self.field = outer, key, field
        self.allowance: Budget = outer.allowance if outer else Budget.of(8 * len(reader.data))
        self._is_being_opened = self._is_being_measured = False

    def lineage(self) -> Iterator[Spot]:
        """This spot and those that it lies in."""
        spot: Spot | None = self
        while spot is not None:
            yield spot
            spot = spot.outer

    @property
    def steps(self) -> tuple[str | int, ...]:
        """The way here from the outermost record."""
        return (*self.outer.steps, self.key) if self.outer else ()

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.declared, self.reader.branch(), self.scope)

    @cached_property
    def body(self) -> Body:
        """The value itself. Raises if it cannot be reached."""
        if self._is_being_opened:
            raise self.reader.error("it is needed to read itself")
        self._is_being_opened = True
        try:
            kind, reader, scope = self.frames.inside()
            body = next((_BODIES[sort] for sort in type(kind).__mro__ if sort in _BODIES), Body)
            return body(self, kind, reader, scope)
        finally:
            self._is_being_opened = False

    def _past(self, kind: Kind, reader: Reader, scope: Scope) -> Reader:
        return reader if kind.skip(reader := reader.branch(), scope) else self.body.after

    @cached_property
    def after(self) -> Reader:
        """A reader of what follows. Raises if that cannot be told."""
        return self._past(self.declared, self.reader, self.scope)

    @cached_property
    def place(self) -> tuple[InputStream, int, int]:
        """What `size_of` and its like measure: for a pointer, the target."""
        if self._is_being_measured:
            raise EvaluationError("its place depends on itself")
        self._is_being_measured = True
        try:
            if target := self.frames.target:
                return target[1].stream, target[1].pos, self._past(*target).pos
            if self.frames.error and not isinstance(self.frames.kind, Frame):
                raise self.frames.error
            return self.reader.stream, self.reader.pos, self.after.pos
        finally:
            self._is_being_measured = False

    def lazy_value(self) -> Any:
        """The value as expressions see it: lists and records are read only as far as they look."""
        if self.field and not self.field.stored:
            if self.field.formula is None:
                return getattr(self.scope.record, self.field.name)
            try:
                return self.reader.evaluate(self.field.formula, self.scope)
            except RecursionError:  # A circle through root or parent cannot be seen in one declaration.
                raise self.reader.error("it is computed from itself, or through too many others") from None
        return self.body.lazy_value()

    def holes_after(self) -> list[Hole]:
        """What the value leaves unexplained in the room or the stream that it has to itself."""
        body, room = self.body, self.frames.room
        if room is None:
            return []
        if self.frames.own_stream or body.error:
            return body.stream_holes(room.end)
        return holes("(tail)", room.stream, body.after.pos, room.end)

    @cached_property
    def claims(self) -> list[Claim]:
        """What the pointers in here reach. A broken one is reported where it lies, and claims nothing."""
        found: list[Claim] = []
        with contextlib.suppress(Error):
            if Trait.POINTS in self.declared.traits and (target := self.frames.target):
                found.append(self.place)
                target[1].spend(size_bytes=self.place[2] - self.place[1])
            if Trait.POINTS in self.frames.kind.traits:
                found += self.body.claims
        return found


class Parsed(NamedTuple):
    value: Any
    after: Reader


class Body:
    """A value with nothing inside it; and the base of those that are ``of`` a compound kind."""

    def __init_subclass__(cls, of: type[Kind] | None = None) -> None:
        if of:
            _BODIES[of] = cls

    def __init__(self, spot: Spot, kind: Kind, reader: Reader, scope: Scope) -> None:
        self.spot, self.kind, self.reader, self.scope = spot, kind, reader, scope
        self.reached = reader.pos  # The end of what has been made sense of.

    def parse(
        self, kind: Kind, reader: Reader, scope: Scope, starts: list[int] | None = None
    ) -> Parsed | None:
        """All of a value by generated code, which is far cheaper than its spots; None if it is not sound."""
        reading = reader.reading.apart(fast=True)
        reading.budget, reading.finishers, reading.bits = self.spot.allowance, [], reader.reading.bits
        own = Reader(reading, reader.stream, reader.pos, reader.end)
        with contextlib.suppress(Exception), collector_paused():
            return Parsed(
                (kind.load(own, scope) if starts is None else kind.run_reader(own, scope, starts))[0], own
            )
        return None

    @cached_property
    def parsed(self) -> Parsed | None:
        return self.parse(self.kind, self.reader, self.scope)

    @property
    def is_cheap_to_parse(self) -> bool:
        return "parsed" in vars(self) or (
            type(self.reader.data) is bytes and Trait.DECODES not in self.kind.traits
        )

    @cached_property
    def value_and_memo(self) -> tuple[Any, Any]:
        result = self.kind.read(self.reader.branch(), self.scope)
        if self.spot.field and (mismatch := self.spot.field.const_mismatch(result[0])):
            raise self.reader.error(mismatch)
        return result

    def lazy_value(self) -> Any:
        return self.value_and_memo[0]

    @cached_property
    def after(self) -> Reader:
        reader = self.reader.branch()
        if self.kind.skip(reader, self.scope):
            return reader
        if self.kind.is_compound and self.is_cheap_to_parse and self.parsed:
            return self.parsed.after
        return self._step_through()

    def _step_through(self) -> Reader:
        self.kind.read(reader := self.reader.branch(), self.scope)
        return reader

    @property
    def error(self) -> Error | None:
        try:
            _ = self.after
        except Error as error:
            return error
        return None

    @property
    def spots(self) -> Sequence[Spot]:
        return ()

    @property
    def furthest(self) -> int:
        """In broken data, the end of the last value that could be read, at any depth."""
        last = self.spots[-1] if self.error and self.spots else None
        with contextlib.suppress(Error):
            if last is not None and last.frames.is_in_sequence:
                return max(self.reached, last.body.furthest)
        return self.reached

    @cached_property
    def claims(self) -> list[Claim]:
        if Trait.POINTS not in self.kind.traits:
            return []
        if not (self.is_cheap_to_parse and self.parsed):
            return [claim for spot in self.spots for claim in spot.claims]
        readings = [self.parsed.after.reading]
        for reading in readings:
            readings += [later.reading for later in reading.unread if later.attempt() and later.reading]
        return [
            (stream, stream.base + start, stream.base + end)
            for each in readings
            for stream, start, end in each.claims
        ]

    def stream_holes(self, end: int) -> list[Hole]:
        """For a value that has a stream, up to ``end``, to itself."""
        stream = self.reader.stream
        if self.error:
            return holes("(unread)", stream, self.furthest, end)
        ranges = uncovered((claim[1:] for claim in self.claims if claim[0] is stream), self.after.pos, end)
        return [Hole("(tail)" if stop == end else "(gap)", stream, start, stop) for start, stop in ranges]


class Fields:
    """Stands for a record in expressions."""

    def __init__(self, body: RecordBody) -> None:
        self._layout_, self._spot_ = body.kind.layout, body.field

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = self._spot_(name).lazy_value()
        return value


class _Spans(dict[str, Span]):
    def __init__(self, body: RecordBody) -> None:
        self._body = body

    def __missing__(self, name: str) -> Span:
        try:
            stream, start, end = self._body.field(name).place
        except AttributeError:
            raise KeyError(name) from None
        return Span(stream, None, start, end)


class RecordBody(Body, of=Nested):
    kind: Nested

    def __init__(self, spot: Spot, kind: Nested, reader: Reader, scope: Scope) -> None:
        super().__init__(spot, kind, reader, scope)
        record: Any = Fields(self)
        self.inner = record._scope_ = kind.begin(reader, scope, record)
        self.inner.spans = _Spans(self)
        self.inner.spans[WHOLE_RECORD] = reader.span_from(reader.pos)
        self.entries: list[Spot | Hole] = []
        self._by_name: dict[str, Spot] = {}
        self._next = reader
        self._failure: Error | None = None
        self._scan = (entry for step in kind.layout.steps for entry in self._entries_of(step))

    def advance(self) -> bool:
        """Find one more entry, if there is one."""
        if self._scan.gi_running:  # type: ignore[attr-defined]
            return False  # An expression is looking for a field that comes after its own.
        try:
            entry = next(self._scan, None)
        except Error as error:
            entry, self._failure = None, error
        except RecursionError:
            entry, self._failure = None, LimitError(TOO_DEEP, where=self.kind.layout.name)
        if entry is not None:
            self.entries.append(entry)
        return entry is not None

    def _reader_for(self, name: str) -> Reader:
        reader = self.reader.branch(name, pos=self._next.pos)
        reader.reading.bits = self._next.reading.bits
        return reader

    def _spot_for(self, field: Field) -> Spot:
        return self._by_name.get(field.name) or Spot(
            field.kind, self._reader_for(field.name), self.inner, self.spot, field.name, field
        )

    def _entries_of(self, step: Step) -> Iterator[Spot | Hole]:
        stream, after = self.reader.stream, None
        for field in step.fields:
            spot = self._spot_for(field)
            if field.constant is not None:
                spot.lazy_value()
            if isinstance(field.kind, Passage) and field.kind.size != 0:
                yield from holes("(padding)", stream, self.reached, spot.frames.start)
            if not isinstance(field.kind.bare, Nested | Items) and not (
                field.kind.is_compound and spot.frames.kind.is_compound
            ):
                _ = spot.after  # A value that is cut short is left out; a list or record is shown in part.
            self._by_name[field.name] = spot
            yield spot
            after = self._next if field.kind.size == 0 else spot.after
        if after is None:
            step.kind.skip(after := self._reader_for(step.name), self.inner)
            yield from holes("(padding)", stream, self.reached, after.pos)
        self._next, self.reached = after, after.pos

    def field(self, name: str) -> Spot:
        while name not in self._by_name:
            if self.advance():
                continue
            field = self.kind.layout.fields.get(name)
            if self._failure or not (field and (field.live or (field.step.is_lazy and field.kind.size == 0))):
                raise self._failure or AttributeError(name)
            self._by_name[name] = self._spot_for(field)  # It can be had before its turn.
        return self._by_name[name]

    @property
    def error(self) -> Error | None:
        while self.advance():
            pass
        return self._failure

    def _step_through(self) -> Reader:
        if error := self.error:
            raise error
        return self._next

    @property
    def spots(self) -> Sequence[Spot]:
        _ = self.error
        return [entry for entry in self.entries if isinstance(entry, Spot)]

    def lazy_value(self) -> Any:
        return self.inner.record
