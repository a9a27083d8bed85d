"""Merging a document by its nodes. The result is made by the format's own edits, and then read back."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Self

from ..._conflicts import Conflict
from ..._errors import Error, UnsupportedError
from ..._reporting import listening
from ..documents import UNKNOWN, Document
from ..nodes import Node
from ..parts import Part
from ..paths import chain_paths, join_path
from .pairing import pair_items
from .texts import Result, is_text, merge_text
from .values import ABSENT, Merger, same


class _Member(bytes):
    """Bytes that may open as a document of their own."""

    node: Node

    @classmethod
    def of(cls, node: Node) -> Self:
        member = cls(bytes(node.content))
        member.node = node
        return member


class _NodeMerger(Merger):
    def merge_leaves(self, base: object, a: object, b: object, where: str) -> object:
        if isinstance(base, _Member) and isinstance(a, _Member) and isinstance(b, _Member):
            name = base.node.document.name_of_member(base.node)
            if name is not None:
                where = join_path("", name) if name else where
                data, conflicts = merge_documents(base.node.open(), a.node.open(), b.node.open())
                for each in conflicts:
                    self.conflicts.append(replace(each, file=self.file, where=chain_paths(where, each.where)))
                return data
        if isinstance(base, str) and isinstance(a, str) and isinstance(b, str) and "\n" in base:
            was, ours, theirs = (text.encode(errors="surrogateescape") for text in (base, a, b))
            data, conflicts = merge_text("", (was, ours, theirs))
            if not conflicts:
                return data.decode(errors="surrogateescape")
        return self.conflict(base, a, b, where)


def merge_documents(base: Document, a: Document, b: Document) -> Result:
    """The three are edited for a moment, so they must be copies that nobody else uses."""
    versions = base.data, a.data, b.data
    by_line, line_conflicts = merge_text(base.name, versions)
    if UNKNOWN in (base.format, a.format, b.format):
        return by_line, line_conflicts
    merger = _NodeMerger(base.file)
    try:
        values = [_value(side.root) for side in (base, a, b)]
    except Error as error:
        return a.data, [Conflict(base.file, "", reason=f"both change it, and it is damaged: {error.message}")]
    merged = merger.merge(values[0], values[1], values[2])
    if merger.conflicts:
        return a.data, merger.conflicts
    reason = "both change bytes that its format does not explain"
    # Lines keep both sides' comments and spacing.
    if not line_conflicts:
        with suppress(Error):
            return _edited(a, merged, by_line)[0], []
    for start, other, others_value in (a, b, values[2]), (b, a, values[1]):
        try:
            data, rest = _edited(base, others_value)
            # An encoder of ours may give other bytes than the one that wrote the file.
            if data == other.data or (not is_text(data) and rest == _unexplained(other.root.part)):
                return _edited(start, merged)[0], []
        except Error as error:
            reason = f"the changes of both do not go together: {error.message}"
    return a.data, [Conflict(base.file, "", reason=reason)]


def _is_own(part: Part) -> bool:
    """Whether it holds what somebody chose, and not what follows from the rest."""
    if part.placement or part.inherited or part.type.kind == "gap":
        return False
    return part.type.is_container or part.writable


def _own_children(node: Node) -> dict[str, Node]:
    """By name; for a name that repeats, or a list's item, by something else that differs."""
    children: dict[str, Node] = {}
    for position, part in enumerate(node.part.children):
        if _is_own(part):
            name, count = part.name or str(position), 1
            while (key := name if count == 1 else f"{name}#{count}") in children:
                count += 1
            children[key] = node.children[position]
    return children


def _items(node: Node) -> list[Node]:
    return [node.children[at] for at, part in enumerate(node.part.children) if _is_own(part)]


def _value(node: Node) -> object:
    part = node.part
    if part.type.kind == "bytes":
        return _Member.of(node)
    if not part.type.is_container:
        value = part.value
        return math.nan if isinstance(value, float) and math.isnan(value) else value
    result: object
    if part.type.kind == "record":
        result = {name: _value(child) for name, child in _own_children(node).items()}
    else:
        result = (list if part.resizable else tuple)(map(_value, _items(node)))
    if part.error:
        raise part.error
    return result


def _unexplained(part: Part) -> list[object]:
    """All that `_value` leaves out, but for what follows from the rest, and zeros that pad."""
    if part.placement or part.inherited:
        return []
    if part.type.is_container:
        return [each for child in part.children for each in _unexplained(child)]
    if part.type.kind == "gap":
        return [data] if (data := bytes(part.content()).strip(b"\0")) else []
    return [] if part.writable else [repr(part.value)]


class _TakeBackError(Exception):
    pass


def _edited(document: Document, wanted: object, data: bytes | None = None) -> tuple[bytes, list[object]]:
    """The bytes that the document would have with this value, and what in them is `_unexplained`.

    Given ``data``, it only checks that those hold the value. The document is left as it was.
    """
    with suppress(_TakeBackError), listening(lambda problem: None), document.workspace.edit("Merge"):
        if data is None:
            _assign(document.root, _value(document.root), wanted)
        else:
            document.replace(data)
        if not same(_value(document.root), wanted):
            raise UnsupportedError("an edit changes other fields too")
        result = document.data, _unexplained(document.root.part)
        raise _TakeBackError
    return result


def _assign(node: Node, present: object, wanted: object) -> None:
    if same(present, wanted):
        return
    if isinstance(present, dict) and isinstance(wanted, dict):
        if removed := present.keys() - wanted.keys():
            raise UnsupportedError(f"the field {min(removed)} cannot be removed")
        children = _own_children(node)
        for name, item in wanted.items():
            if not same(present.get(name, ABSENT), item):
                child = children.get(name) or node[join_path("", name)]
                # Lists that run in step have changed together.
                _assign(child, _value(child) if name in present else {}, item)
    elif isinstance(present, list | tuple) and isinstance(wanted, list | tuple):
        _assign_items(node, present, wanted)
    else:
        node.set(wanted)


def _assign_items(node: Node, present: Sequence[object], wanted: Sequence[object]) -> None:
    items, kept = _items(node), dict(_in_order(pair_items(present, wanted)))
    staying = set(kept.values())

    def position_of(item: Node) -> int:
        return int(item.path.rpartition("[")[2][:-1])

    for was in reversed(range(len(items))):
        if was not in staying:
            node.remove(position_of(items[was]))
    previous = None
    for now, item in enumerate(wanted):
        if now in kept:
            previous = items[kept[now]]
            _assign(previous, present[kept[now]], item)
        else:
            position = position_of(previous) + 1 if previous else 0
            node.insert(position, item)  # type: ignore[arg-type]
            previous = node.children[position]


def _in_order(pairs: dict[int, int]) -> Iterator[tuple[int, int]]:
    """An item that moved is removed and inserted."""
    last = -1
    for now, was in sorted(pairs.items()):
        if was > last:
            last = was
            yield now, was
