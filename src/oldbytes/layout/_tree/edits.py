"""Changing a value where it lies, or by building its record again when others depend on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oldbytes.core import Error, Problem, UnsupportedError, brief, plural, refuse, warn

from .._engine.reader import Data, Files, Reader
from .._engine.solver import fetch, store
from .._errors import BuildError, path_text
from .._expr.places import Ahead
from .._expr.scope import ByteOrder, Scope
from .._kinds.base import Kind, Trait
from .._kinds.lists import Array, Items
from .._schema import running
from .._schema.layout import Field, Layout
from .._schema.plan import Plan
from .list_bodies import ListBody
from .spots import RecordBody, Spot

Steps = tuple[str | int, ...]


def inputs_of(root: Layout) -> set[Field] | None:
    """The fields on which other stored things depend; None if any byte may count, as for a checksum."""
    plan, found = Plan.of(root), set[Field]()
    terms = [(layout, term) for layout in root.reachable for term in layout.terms()]
    if any(isinstance(node, Ahead) for _, term in terms for node in term.walk()) or any(
        field.derivation and field.derivation.is_checksum
        for layout in root.reachable
        for field in layout.derived_fields
    ):
        return None
    owners = {field: layout for layout in root.reachable for field in layout.fields.values()}
    formulas = {id(field.formula) for field in owners}
    terms = [(layout, term) for layout, term in terms if id(term) not in formulas]
    for layout, term in terms:  # A computed field passes the dependence on to what it is computed from.
        more = {field for path in term.value_paths() for field in plan.fields_at(layout, path)} - found
        terms += [(owners[field], field.formula) for field in more if field.formula]
        found |= more
    return found


def report_moves(built: running.Built, *, is_embedded: bool) -> None:
    """Warn if unexplained bytes have moved. Refuse it around a record at an offset, or beside a broken
    pointer.
    """
    if not built.moved:
        return
    in_file = [move for move in built.moved if move[0] is not None]
    moves = in_file if is_embedded and in_file else built.moved
    offset, _, shift = moves[0]
    size, how_far = plural(sum(size for _, size, _ in moves), "byte"), plural(abs(shift), "byte")
    if is_embedded and in_file:
        message = (
            f"the record needs {how_far} more than it has, which would move the {size} after it; make it fit"
        )
        refuse(Problem("moves-data", "error", message, offset=offset))
    elif built.has_unread:
        message = f"this would move {size} by {how_far}, and a field that cannot be read may point at them"
        refuse(Problem("moves-data", "error", message, offset=offset))
    else:
        message = f"this moves {size} that no field explains by {how_far}; an offset to them is now wrong"
        warn(Problem("moves-data", "warning", message, offset=offset))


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
    files: Files | None = None
    arguments: Mapping[str, object] | None = None
    commit: Callable[[running.Built], object] | None = None  # In place of ``splice``, for a whole record.

    @cached_property
    def root(self) -> Spot:
        running.check_endian(self.endian)
        reader = Reader.over(self.data, self.at, self.name)
        reader.reading.budget.paid, reader.stream.files = set(), self.files
        return Spot(
            running.outermost(self.layout, self.arguments),
            reader,
            Scope(None, None, reader.stream, self.endian),
            None,
            "",
        )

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
                f"it is computed as {spot.field.formula or 'an argument'}, not stored",
                where=self.where(spot.steps),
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
            self._store(self.build(value), parsed[1])
            return
        store(holder, spot.key, value)
        built = self.build(parsed[0])
        if (now := fetch(holder, spot.key)) is not value and now != value:
            raise BuildError(
                f"it follows from other fields, which make it {brief(now)}; change those instead",
                where=self.where(spot.steps),
            )
        self._store(built, parsed[1])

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
        self._store(self.build(record), size)
        for key, _ in changes[1:] if self.shifted else ():
            assert self.shifted is not None
            self.shifted((*spot.steps[:-1], key), index, make is not None)

    def _store(self, built: running.Built, old_size: int) -> None:
        assert self.splice is not None
        _ = self.commit(built) if self.commit else self.splice(self.at, old_size, built.data)

    def build(self, record: Any, *, adapt: bool = True) -> running.Built:
        """What lies around a whole record at an offset is not its own, so it is kept in place."""
        return running.build_whole(
            record, name=self.name, adapt=adapt, keep_places=self.whole and self.at > 0
        )

    def _parse(self) -> tuple[Any, int]:
        """The record, and the number of bytes that building it replaces."""
        record, end = running.parse(
            self.layout,
            self.data,
            self.at,
            self.endian,
            name=self.name,
            keep_tail=self.whole,
            files=self.files,
            arguments=self.arguments,
        )
        if self.whole:
            return record, len(self.data) - self.at
        return record, len(running.build(record)) if self.layout.has_pointers else end - self.at

    def _encode_in_place(self, spot: Spot, make: Callable[[Any], Any]) -> tuple[int, int, bytes] | None:
        """The splice that stores a single value, if it takes as many bytes as the old one."""
        body = spot.body
        if body.kind.is_compound or body.kind.traits & Trait.BITS or body.reader.stream.space.title:
            return None
        value = make(None)
        if spot.field and (mismatch := spot.field.const_mismatch(value)):
            raise BuildError(f"it is a constant: {mismatch}", where=self.where(spot.steps))
        if not body.kind.accepts(value) and body.kind is not spot.declared:
            return None  # It may be None, or another case of a union.
        memo = body.value_and_memo[1] if body.kind.keeps else None
        data = body.kind.write_apart(body.scope, value, memo, self.where(spot.steps), body.reader.offset)
        start, size = body.reader.pos, body.after.pos - body.reader.pos
        return (start, size, data) if len(data) == size else None

    def _is_shared(self, spot: Spot, start: int, size: int) -> bool:
        """Whether a pointer reaches these bytes, other than those on the way to ``spot``."""
        own = [outer.place for outer in spot.lineage() if outer.frames.target]
        if not own:
            return False
        owners = [outer.body for outer in spot.lineage() if outer.outer is None or outer.frames.own_stream]
        claims = [claim for body in owners for claim in body.claims if claim[0] is body.reader.stream]
        reaching = sum(
            first < start + size and start < last for stream, first, last in claims if not stream.space.title
        )
        return reaching > sum(first <= start < last for stream, first, last in own if stream.lender is None)

    def _has_dependents(self, spot: Spot) -> bool:
        inputs = self.layout.once(inputs_of, lambda: inputs_of(self.layout))
        field = next(outer.field for outer in spot.lineage() if outer.field)
        if inputs is None or field in inputs or field.derivation:
            return True
        return any(
            outer.frames.is_constrained
            or (isinstance(kind := outer.body.kind, Array) and kind.looks_at_items)
            for outer in spot.lineage()
        )


def companions(layout: Layout, name: str) -> list[tuple[str, Kind]]:
    """The other lists that grow and shrink with ``name``, each with the kind of its items."""
    lists = {
        field.name: kind for field in layout.fields.values() if isinstance(kind := field.kind.bare, Items)
    }

    def group(kind: Items) -> object:
        table = kind.table
        kind = (
            lists.get(str(table.steps[0]), kind) if table and table.is_own and len(table.steps) == 1 else kind
        )
        term = kind.count.term if isinstance(kind, Array) and kind.count else None
        return term if term is not None and any(term.paths()) else kind

    others = {other: kind for other, kind in lists.items() if other != name and name in lists}
    return [(other, kind.item) for other, kind in others.items() if group(kind) == group(lists[name])]
