"""Changing a value where it lies, or by building its record again when others depend on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from oldbytes.core import Error, UnsupportedError, brief

from .._engine import parse_and_build
from .._engine.reader import Data
from .._engine.writer import fetch, store
from .._errors import BuildError, path_text
from .._expr.scope import Scope
from .._expr.terms import Measure, Operation, Path, Term
from .._kinds.base import Kind
from .._kinds.derived import Summed
from .._kinds.lists import Array, Items, Slices
from .._schema.record_layout import Layout, Nested
from .._schema.references import value_kind
from .._schema.specs import ByteOrder
from .lazy_contents import ListBody, RecordBody
from .lazy_nodes import Spot

Steps = tuple[str | int, ...]
_inputs: WeakKeyDictionary[Layout, frozenset[str] | None] = WeakKeyDictionary()


def input_names(root: Layout) -> frozenset[str] | None:
    """The names of fields on which other stored things depend; None if a checksum may cover any."""
    if root not in _inputs:
        fields = [field for layout in root.reachable for field in layout.fields.values()]
        kinds = [kind for layout in root.reachable for step in layout.steps for kind in step.kind.walk()]
        terms = [term for kind in kinds for term in kind.terms()]
        terms += [term for field in fields if field.derivation for term in field.derivation.terms()]
        names = {name for term in terms for name in names_in(term)}
        for _ in fields:  # A computed field passes the dependence on to what it is computed from.
            more = {
                name
                for field in fields
                if field.formula and field.name in names
                for name in names_in(field.formula)
            }
            if more <= names:
                break
            names |= more
        summed = any(isinstance(field.derivation, Summed) for field in fields)
        _inputs[root] = None if summed else frozenset(names)
    return _inputs[root]


def names_in(term: Term) -> Iterator[str]:
    """The names of the fields whose values, not just whose places or lengths, ``term`` uses."""
    if isinstance(term, Path):
        yield from [step for step in term.steps if isinstance(step, str)][-1:]
    if not isinstance(term, Measure) and not (isinstance(term, Operation) and term.symbol == "length_of"):
        for child in term.children():
            yield from names_in(child)


def descend(value: Any, steps: Steps) -> Any:
    for step in steps:
        value = fetch(value, step)
    return value


@dataclass
class Mount:
    """A record at an offset in some data, and the way to write to that data.

    ``splice`` takes an offset, the size to replace and the new bytes. A ``whole`` record owns all
    the data after it as its tail. ``name`` starts the paths in errors.
    """

    layout: Layout
    data: Data
    at: int
    endian: ByteOrder | None
    name: str
    splice: Callable[[int, int, bytes], object] | None = None
    whole: bool = False
    unshare: bool = True  # Whether an edit moves a value away from bytes that other pointers reach too.
    shifted: Callable[[Steps, int, bool], object] | None = None

    @cached_property
    def root(self) -> Spot:
        parse_and_build.check_endian(self.endian)
        reader = parse_and_build.start_reading(self.name, self.data, self.at, fast=True)
        reader.reading.budget.paid = set()
        outer = Scope(None, None, reader.stream, self.endian, "little", {})
        return Spot(Nested(self.layout), reader, outer, None, "", None)

    def find(self, steps: Steps) -> Spot:
        spot = self.root
        for step in steps:
            body = spot.body
            if isinstance(step, str) and isinstance(body, RecordBody):
                spot = body.field(step)
            elif isinstance(step, int) and isinstance(body, ListBody) and step < len(body):
                spot = body.item(step)
            else:
                raise body.error or BuildError("it is no longer there", where=self.where(steps))
        return spot

    def where(self, steps: Steps) -> str:
        return path_text((self.name, *steps))

    def assign(self, spot: Spot, make: Callable[[Any], Any]) -> None:
        """Give ``spot`` the value ``make(old)``. The old value is None if it is not worth reading."""
        if self.splice is None:
            raise UnsupportedError("it is read-only", where=self.where(spot.steps))
        if spot.field and not spot.field.stored:
            raise BuildError(
                f"it is computed as {spot.field.formula}, not stored", where=self.where(spot.steps)
            )
        in_place = self._encode_in_place(spot, make)
        if (
            in_place
            and not self._has_dependents(spot)
            and not (self.unshare and self._is_shared(spot, *in_place[:2]))
        ):
            self.splice(*in_place)
            return
        try:
            parsed = self._parse()
        except Error:
            if not in_place:
                raise
            self.splice(*in_place)  # The data is broken, and this may be what mends it.
            return
        holder = descend(parsed[0], spot.steps[:-1])
        value = make(fetch(holder, spot.key)) if spot.outer else make(holder)
        if spot.outer is None:
            self._store(value, parsed[1])
            return
        store(holder, spot.key, value)
        data = self._build(parsed[0])
        if (now := fetch(holder, spot.key)) is not value and now != value:
            raise BuildError(
                f"it follows from other fields, which make it {brief(now)}; change those instead",
                where=self.where(spot.steps),
            )
        self.splice(self.at, parsed[1], data)

    def resize(self, spot: Spot, index: int, make: Callable[[], Any] | None) -> None:
        """Insert ``make()`` in a list, or remove an item. Lists that run in step with it follow."""
        record, size = self._parse()
        holder = descend(record, spot.steps[:-1])
        changes: list[tuple[str | int, Callable[[], Any] | None]] = [(spot.key, make)]
        if isinstance(spot.key, str):
            changes += [(name, make and item.blank) for name, item in companions(holder._layout_, spot.key)]
        for key, maker in changes:
            items = fetch(holder, key)
            if items is None:
                continue
            if maker:
                items.insert(index, maker())
            elif index < len(items):
                del items[index]
        self._store(record, size)
        for key, _ in changes[1:] if self.shifted else ():
            assert self.shifted is not None
            self.shifted((*spot.steps[:-1], key), index, make is not None)

    def _store(self, record: Any, old_size: int) -> None:
        assert self.splice is not None
        self.splice(self.at, old_size, self._build(record))

    def _build(self, record: Any) -> bytes:
        return parse_and_build.build(record, name=self.name, adapt=True)

    def _parse(self) -> tuple[Any, int]:
        """The record, and the number of bytes that building it replaces."""
        record, end = parse_and_build.parse(
            self.layout, self.data, self.at, self.endian, name=self.name, keep_tail=self.whole
        )
        if self.whole:
            return record, len(self.data) - self.at
        return record, len(parse_and_build.build(record)) if self.layout.has_pointers else end - self.at

    def _encode_in_place(self, spot: Spot, make: Callable[[Any], Any]) -> tuple[int, int, bytes] | None:
        """The splice that stores a single value, if it takes as many bytes as the old one."""
        body = spot.body
        if isinstance(body, RecordBody | ListBody) or body.reader.stream.space.decoded_from:
            return None
        value = make(None)
        if spot.field and (mismatch := spot.field.const_mismatch(value)):
            raise BuildError(f"it is a constant: {mismatch}", where=self.where(spot.steps))
        if not body.kind.accepts(value) and body.kind is not spot.declared:
            return None  # It may be None, or another case of a union.
        memo = body.value_and_memo[1] if body.kind.keeps else None
        data = body.kind.write_apart(body.scope, value, memo, self.where(spot.steps), body.reader.offset)
        start, size = body.reader.pos, body.end - body.reader.pos
        return (start, size, data) if len(data) == size else None

    def _is_shared(self, spot: Spot, start: int, size: int) -> bool:
        """Whether a pointer reaches these bytes, other than those on the way to ``spot``."""
        targets = [outer.frames.target for outer in spot.lineage() if outer.frames.target]
        if not targets:
            return False
        self.root.claim_targets()
        reaching = sum(
            stream.base + first < start + size and start < stream.base + last
            for stream in {target.stream for target in targets}
            for first, last in stream.claims
        )
        own = sum(
            outer.frames.target is not None and outer.frames.target.pos <= start < outer.target_end
            for outer in spot.lineage()
        )
        return reaching > own

    def _has_dependents(self, spot: Spot) -> bool:
        names = input_names(self.layout)
        name = next(step for step in reversed(spot.steps) if isinstance(step, str))
        if names is None or name in names or (spot.field and spot.field.derivation):
            return True
        kinds = (outer.body.kind for outer in spot.lineage())
        return any(
            isinstance(kind, Array) and (kind.marker is not None or kind.last is not None) for kind in kinds
        )


def table_name(kind: Kind) -> str | None:
    """The list in the same record that has an entry for each item of this one."""
    table: Term | None = kind.table if isinstance(kind, Slices) else None
    if isinstance(kind, Array) and kind.count and isinstance(term := kind.count.term, Operation):
        table = term.operands[0] if term.symbol == "length_of" else None
    local = isinstance(table, Path) and table.base == "this" and not table.up and len(table.steps) == 1
    return str(table.steps[0]) if local and isinstance(table, Path) else None


def companions(layout: Layout, name: str) -> list[tuple[str, Kind]]:
    """The other lists that grow and shrink with ``name``, each with the kind of its items."""
    lists = {
        field.name: kind
        for field in layout.fields.values()
        if isinstance(kind := value_kind(field.kind), Items)
    }
    if name not in lists:
        return []

    def group(member: str) -> object:
        kind = (
            lists[table_name(lists[member]) or member]
            if (table_name(lists[member]) or member) in lists
            else lists[member]
        )
        term = kind.count.term if isinstance(kind, Array) and kind.count else None
        return term if term is not None and any(isinstance(node, Path) for node in term.walk()) else kind

    return [
        (other, kind.item) for other, kind in lists.items() if other != name and group(other) == group(name)
    ]
