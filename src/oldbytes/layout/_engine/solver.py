"""Changing the fields that a build works out, in a way that a failed build can take back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from oldbytes.core import limits

from .._expr.scope import Scope
from .._expr.terms import Path


def fetch(holder: Any, key: str | int) -> Any:
    return getattr(holder, key) if isinstance(key, str) else holder[key]


def store(holder: Any, key: str | int, value: object) -> None:
    if isinstance(key, str):
        setattr(holder, key, value)
    else:
        holder[key] = value


def are_same(one: object, other: object) -> bool:
    """Equality by which NaN stays NaN."""
    return one == other or (one != one and other != other)


class Changes:
    """What a build has changed in the records."""

    def __init__(self) -> None:
        self.undo: list[tuple[Any, str | int, Any]] = []
        self.stale: dict[tuple[int, str], Any] = {}  # The records whose written bytes are behind, by field.
        self._pass_start = 0

    def assign(self, record: Any, name: str, value: object) -> None:
        """Change a field that may have been written already."""
        old = getattr(record, name)
        if not are_same(old, value):
            self.undo.append((record, name, old))
            self.stale[id(record), name] = record
            setattr(record, name, value)

    def assign_item(self, record: Any, name: str, items: Any, index: int, value: object) -> None:
        """The same for an item of a list in that field."""
        self.undo.append((items, index, items[index]))
        self.stale[id(record), name], items[index] = record, value

    def replace(self, record: Any, name: str, value: object) -> None:
        """Change a field that nothing has used yet."""
        if value is not (old := getattr(record, name, None)):
            self.undo.append((record, name, old))
            setattr(record, name, value)

    def begin_pass(self) -> None:
        self._pass_start, self.stale = len(self.undo), {}

    def are_nil(self) -> bool:
        """Whether every field is as it was when this pass began."""
        first = {
            (id(holder), key): (holder, old) for holder, key, old in reversed(self.undo[self._pass_start :])
        }
        return all(
            (now := fetch(holder, key)) is old or are_same(now, old)
            for (_, key), (holder, old) in first.items()
        )

    def roll_back(self) -> None:
        while self.undo:
            store(*self.undo.pop())


def field_on(path: Path, scope: Scope) -> tuple[Any, Any]:
    """The last named field on ``path``, and the record that has it; None if there is no such thing."""
    for at in reversed(range(len(path.steps))):
        if isinstance(name := path.steps[at], str):
            record = path.follow(scope, path.steps[:at])
            return record._layout_.fields.get(name) if hasattr(record, "_layout_") else None, record
    return None, None


def is_derived(path: Path, scope: Scope) -> bool:
    field = field_on(path, scope)[0]
    return field is not None and field.is_derived


@dataclass
class Solver:
    """What a term that runs backwards may do. A ``polite`` one changes only fields declared ``derived()``."""

    changes: Changes
    polite: bool

    def readiness(self, path: Path, scope: Scope) -> int:
        """2 for a derived field, 0 for a constant or an argument, and 1 for any other."""
        field = field_on(path, scope)[0]
        if field is None or field.constant is not None or not (field.stored or field.formula):
            return 0
        return 1 + bool(field.is_derived)

    def set(self, path: Path, scope: Scope, value: Any) -> None:
        field, record = field_on(path, scope)
        if field is None or field.constant is not None:
            return
        if not field.stored:
            self._look_through(path, scope, field, record, value)
        elif field.is_derived or not self.polite:
            holder, key = path.slot(scope)
            if isinstance(key, str):
                self.changes.assign(holder, key, value)
            elif isinstance(holder, list):
                self.changes.assign_item(record, field.name, holder, key, value)

    def _look_through(self, path: Path, scope: Scope, field: Any, record: Any, value: Any) -> None:
        """A computed field, or an argument, is solved for where it comes from."""
        own = next((each.own for each in scope.lineage() if each.record is record), None)
        own = own or getattr(record, "_scope_", None) or Scope(record, None, scope.stream)
        term, origin = field.formula, own
        if term is None and own.via is not None and own.parent is not None:
            term, origin = own.via.arguments.get(field.name), own.parent.but(index=own.index, items=own.items)
        if term is not None and path.steps[-1] == field.name:
            term.solve(value, origin, self)
            if not field.live:
                self.changes.assign(record, field.name, term.evaluate(origin))

    def resize(self, path: Path, scope: Scope, length: int) -> None:
        """A derived list of numbers, such as a table of offsets, grows and shrinks as needed."""
        if is_derived(path, scope) and all(isinstance(number, int) for number in path.evaluate(scope)):
            limits.require("member_bytes", 8 * length, f"the size in bytes of {path}")
            self.set(path, scope, ([*path.evaluate(scope)] + [0] * length)[:length])
