"""Nodes: lasting handles on the parts of a document."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from .._errors import Error, InvalidValueError, NotFoundError, UnsupportedError, located
from .._storage.sources import Source
from .._wording import suggestion
from .abilities import HasMembers
from .parts import LazyList, Location, Part
from .paths import Step, chain_paths, join_path, parse_path
from .transactions import Shift, Transaction
from .types import Type, Value

if TYPE_CHECKING:
    from .documents import Document

_Key = int | tuple[str, int]
"""A position in a list; in a record, a name and which of the fields with that name."""


class Node:
    """A named, typed value in a document, and the bits that hold it.

    A node stays the same field through edits, undo, and inserts before it in a list.
    """

    def __init__(self, document: Document, parent: Node | None, key: _Key) -> None:
        self.document = document
        self.parent = parent
        self._key = key
        self._removed = False
        self._current: Part | None = None
        self._revision = -1
        self._live: WeakValueDictionary[_Key, Node] | None = None

    @property
    def part(self) -> Part:
        """What the format says of this node now. It is out of date after the next edit."""
        revision = self.document.workspace.revision
        if self._current is None or self._revision != revision:
            with located(file=self.document.name):
                self._current = self._find_part()
            self._revision = revision
        return self._current

    def _find_part(self) -> Part:
        if self.parent is None:
            return self.document.describe()
        outer = self.parent.part
        if isinstance(self._key, int):
            positions: Sequence[int] = range(len(outer.children))
            which = self._key
        else:
            positions, which = outer.find(self._key[0]), self._key[1]
        if self._removed or which >= len(positions):
            raise NotFoundError("it is no longer there", where=self._short_path())
        return outer.children[positions[which]]

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def type(self) -> Type:
        return self.part.type

    @property
    def locations(self) -> Sequence[Location]:
        """Where it is stored, counted from the start of its own document or of a decoded stream."""
        return self.part.locations

    @property
    def label(self) -> str | None:
        """The value in words, where the format has some."""
        return self.part.label

    @property
    def error(self) -> Error | None:
        """Why reading stopped here, in a damaged file."""
        error = self.part.error
        return error.locate(file=self.document.name) if error else None

    @property
    def writable(self) -> bool:
        return self.part.writable

    @property
    def resizable(self) -> bool:
        return self.part.resizable

    @property
    def value(self) -> Value:
        """The value. A record gives a dict and a list a list, both without their gaps."""
        with located(file=self.document.name, where=self.path):
            return _whole_value(self.part)

    @property
    def content(self) -> Source:
        """The value of a ``bytes`` node or a gap, to be read piece by piece."""
        with located(file=self.document.name, where=self.path):
            return self.part.content()

    @property
    def path(self) -> str:
        """The path from the root of this node's document."""
        if self.parent is None:
            return ""
        if isinstance(self._key, int):
            return join_path(self.parent.path, self._key)
        name, which = self._key
        positions = self.parent.part.find(name)
        unique = name and len(positions) <= max(which, 1)
        return join_path(self.parent.path, name if unique else positions[which])

    def _short_path(self) -> str:
        key = self._key if isinstance(self._key, int) else self._key[0]
        return join_path(self.parent._short_path(), key) if self.parent else ""

    @property
    def children(self) -> Sequence[Node]:
        with located(file=self.document.name):
            return LazyList(len(self.part.children), self._child)

    def _child(self, position: int) -> Node:
        outer = self.part
        key: _Key = position
        if outer.type.kind != "list":
            name = outer.children[position].name
            key = (name, outer.find(name).index(position))
        if self._live is None:
            self._live = WeakValueDictionary()
        child = self._live.get(key)
        if child is None:
            child = self._live[key] = Node(self.document, self, key)
        return child

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in order. It does not go into members."""
        pending = [iter([self])]
        while pending:
            node = next(pending[-1], None)
            if node is None:
                pending.pop()
            else:
                yield node
                pending.append(iter(node.children))

    def __iter__(self) -> Iterator[Node]:
        return iter(self.children)

    def __getitem__(self, path: str | int) -> Node:
        """The node at ``path`` from here. The path may go on into the members of an archive."""
        node = self
        with located(file=self.document.name):
            steps = [Step(path, True)] if isinstance(path, int) else self._steps_of(path)
            while steps:
                step, *steps = node._with_dotted_name(steps)
                node = node._step(step)
        return node

    def _archive(self) -> HasMembers | None:
        """Members are found by name only from the root."""
        return self.document.ability(HasMembers) if self.parent is None else None

    def _steps_of(self, path: str) -> list[Step]:
        """A member's whole name, such as ``maps/e1m1.bsp``, needs no brackets either."""
        try:
            return parse_path(path)
        except Error:
            archive = self._archive()
            if archive and any(member.name == path for member in archive.members()):
                return [Step(path, True)]
            raise

    def _with_dotted_name(self, steps: list[Step]) -> list[Step]:
        """A name such as ``default.cfg`` needs no brackets, if its first word names no field."""
        words = [str(step.key) for step in takewhile(lambda step: not step.bracketed, steps)]
        if len(words) > 1 and self.type.kind == "record" and not self.part.find(words[0]):
            archive = self._archive()
            members = {member.name for member in archive.members()} if archive else ()
            for count in range(len(words), 1, -1):
                if self.part.find(name := ".".join(words[:count])) or name in members:
                    return [Step(name, False), *steps[count:]]
        return steps

    def _step(self, step: Step) -> Node:
        if self.type.kind == "bytes" and not self.part.children:
            return self.open().root._step(step)
        archive = self._archive()
        if isinstance(step.key, int):
            return self._at(step.key)
        fields = self.part.find(step.key)
        if archive is not None and (step.bracketed or not fields):
            paths = [member.path for member in archive.members() if member.name == step.key]
            if len(paths) > 1:
                raise self._ambiguous(step.key, paths)
            if paths and self._has_first_step(paths[0]):
                return self[paths[0]]
        if len(fields) > 1:
            raise self._ambiguous(step.key, [join_path(self.path, position) for position in fields])
        if not fields:
            raise self.error or self._missing(step.key, archive)
        return self._child(fields[0])

    def _has_first_step(self, path: str) -> bool:
        """In a damaged file, a member may lie in a field that comes after the fault."""
        key = parse_path(path)[0].key
        return isinstance(key, int) or bool(self.part.find(key))

    def _at(self, position: int) -> Node:
        count = len(self.part.children)
        if -count <= position < count:
            return self._child(position % count)
        there = f"its items are [0] to [{count - 1}]" if count else "it has no items"
        raise self.error or self._not_found(f"there is no [{position}]: {there}")

    def _not_found(self, message: str, code: str | None = None) -> NotFoundError:
        return NotFoundError(message, file=self.document.name, where=self.path, code=code)

    def _ambiguous(self, name: str, paths: Sequence[str]) -> NotFoundError:
        choices = " or ".join(paths[:4])
        return self._not_found(f"{len(paths)} items are called {name!r}; say which: {choices}", "ambiguous")

    def _missing(self, name: str, archive: HasMembers | None) -> NotFoundError:
        known = [child.name for child in self.part.children[:2000] if child.type.kind != "gap"]
        known += [member.name for member in archive.members()[:2000]] if archive else []
        if any(known):
            hint = suggestion(name, known)
        else:
            hint = "its items go by number, as in [0]" if self.type.kind == "list" else "it has no fields"
        return self._not_found(f"there is no {name!r}; {hint}")

    def open(self) -> Document:
        """The document that this node's bytes hold. Editing it edits the file around it."""
        return self.document.open_member(self)

    def set(self, value: object) -> Transaction:
        """Change the value. Text is converted as `Type.accept` does; a record takes some of its fields."""
        place = chain_paths(self.document.path, self.path)
        with (
            located(file=self.document.name, where=self.path),
            self.document.workspace.edit(f"Set {place or self.document.file}") as transaction,
        ):
            part = self.part
            accepted = part.type.accept(value)
            if part.writable or not part.type.is_container:
                part.set(accepted)
            else:
                self._set_children(accepted)
        return transaction

    def _set_children(self, value: Value) -> None:
        if isinstance(value, Mapping):
            pairs = [(self._step(Step(name, False)), item) for name, item in value.items()]
        else:
            assert isinstance(value, Sequence)
            items = [child for child in self if child.type.kind != "gap"]
            if len(items) != len(value):
                raise InvalidValueError(f"expected {len(items)} items, found {len(value)}")
            pairs = list(zip(items, value, strict=True))
        for child, item in pairs:
            if child.writable or child.value != item:
                child.set(item)

    def insert(self, index: int, value: Value) -> Transaction:
        """Add an item to this list, before the one now at ``index``."""
        return self._resize(index, True, value)

    def append(self, value: Value) -> Transaction:
        return self.insert(len(self.children), value)

    def remove(self, index: int) -> Transaction:
        """Take an item out of this list."""
        return self._resize(index, False, None)

    def _resize(self, index: int, inserting: bool, value: Value) -> Transaction:
        path = self.path
        label = (
            f"{'Insert' if inserting else 'Remove'} {join_path(chain_paths(self.document.path, path), index)}"
        )
        with located(file=self.document.name, where=path), self.document.workspace.edit(label) as transaction:
            part = self.part
            if part.type.kind != "list":
                raise UnsupportedError("it is not a list")
            if not 0 <= index < len(part.children) + inserting:
                raise NotFoundError(f"there is no position {index} among its {len(part.children)} items")
            if inserting:
                part.insert(index, value)
            else:
                part.remove(index)
            self.document.shifted(path, index, inserted=inserting)
        return transaction

    def follow(self, shift: Shift) -> None:
        """Let the nodes of this list's items keep to their items, after one entered or left."""
        live = dict(self._live or {})
        if not shift.inserted and (leaving := live.pop(shift.index, None)) is not None:
            leaving._removed = True
            shift.parked[:] = [leaving]
        for node in live.values():
            if isinstance(node._key, int) and node._key >= shift.index:
                node._key += 1 if shift.inserted else -1
        nodes = list(live.values())
        if shift.inserted and shift.parked and isinstance(returning := shift.parked.pop(), Node):
            returning._removed = False
            nodes.append(returning)
        self._live = WeakValueDictionary({node._key: node for node in nodes})

    def __repr__(self) -> str:
        return f"<Node {self._short_path() or '(root)'} in {self.document.name}>"


def _whole_value(part: Part) -> Value:
    value: Value
    if not part.type.is_container:
        value = part.value
    elif (whole := part.value_at_once()) is not None:
        return whole
    elif part.type.kind == "list":
        value = [_whole_value(child) for child in part.children if child.type.kind != "gap"]
    else:
        fields = [child for child in part.children if child.type.kind != "gap"]
        by_name: dict[str, list[Value]] = {}
        for child in fields:
            by_name.setdefault(child.name, []).append(_whole_value(child))
        value = {name: values[0] if len(values) == 1 else values for name, values in by_name.items()}
    if part.error:
        raise part.error
    return value
