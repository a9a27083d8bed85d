"""Nodes as the field tree and the inspector show them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from oldbytes.core import ConflictError, Document, Error, Node, NotFoundError, Type, join_path, to_json

from .._wire import Json, exact

_PREVIEW_BYTES = 64
_PREVIEW_CHARACTERS = 200
_UNFOLDED_CHILDREN = 16
_UNFOLDED_NODES = 150
_LAST_STEP = re.compile(r'(\.?[^.\[\]]+|\["(?:[^"\\]|\\.)*"\]|\[[^\[\]]*\])\Z')


def describe_type(described: Type) -> Json:
    return {
        "kind": described.kind,
        "name": described.name,
        "minimum": exact(described.minimum),
        "maximum": exact(described.maximum),
        "choices": [{"name": name, "value": exact(value)} for name, value in described.choices.items()],
        "flags": described.flags,
        "refersTo": described.refers_to,
        "filePatterns": described.file_patterns,
        "help": described.help,
        "expectation": described.expectation,
    }


def describe_node(node: Node, *, brief: bool = False) -> Json:
    """Never raises for a damaged node. ``brief`` leaves out what only a form needs."""
    kind = node.type.kind
    described: Json = {
        "path": node.path,
        "name": node.name,
        "type": {"kind": kind, "name": node.type.name} if brief else describe_type(node.type),
        "writable": node.writable,
        "resizable": node.resizable,
        **dict.fromkeys(["value", "label", "size", "error"]),
        "count": 0,
        "locations": [],
    }
    try:
        described["locations"] = [
            {"start": at.start, "stop": at.stop, "bits": at.bit_count, "stream": at.stream and at.stream.name}
            for at in node.locations
        ]
        described["count"] = len(node.children)
        if kind in ("bytes", "gap"):
            described.update(size=len(node.content), value=node.content.read(0, _PREVIEW_BYTES))
        elif not node.type.is_container:
            value = exact(to_json(node.value))
            described["value"] = value[:_PREVIEW_CHARACTERS] if brief and isinstance(value, str) else value
        described["label"] = node.label
        if node.error:
            raise node.error
    except Error as error:
        described["error"] = error.message
    return described


def describe_form(node: Node, start: int, count: int) -> Json:
    """A node with a page of its children, and as many of the small containers below as make one form."""
    described = describe_node(node)
    pending, room = [(described, _page(node, start, count))], _UNFOLDED_NODES
    for outer, children in pending:
        outer["children"] = inner = [describe_node(child) for child in children]
        for child, entry in zip(children, inner, strict=True):
            size = entry["count"]
            if isinstance(size, int) and 0 < size <= min(_UNFOLDED_CHILDREN, room):
                room -= size
                pending.append((entry, _page(child, 0, size)))
    return described


def _page(node: Node, start: int, count: int) -> Sequence[Node]:
    with suppress(Error):
        return node.children[start : start + count]
    return ()


def as_counted(items: Node, count: int | None) -> Node:
    """A list, if it has the ``count`` of items that the page showed, so that an index means the same."""
    if count not in (None, len(items.children)):
        raise ConflictError("an item was added or removed meanwhile, so the others have moved; try again")
    return items


def trail(node: Node) -> list[Json]:
    """The way from the root to ``node``: each step's path and position."""
    if node.parent is None:
        return []
    return [*trail(node.parent), {"path": node.path, "index": position_of(node)}]


def position_of(node: Node) -> int:
    """Among its parent's children."""
    assert node.parent is not None
    if node.parent.type.kind == "list":
        return int(node.path[node.path.rindex("[") + 1 : -1])
    return node.parent.children.index(node)


def nearest(document: Document, path: str) -> Node:
    """The node at ``path``, or the last one on the way to it that exists."""
    while path:
        with suppress(Error):
            return document[path]
        shorter = _LAST_STEP.sub("", path)
        path = shorter if shorter != path else ""
    return document.root


def referred_items(document: Document, path: str, count: int) -> list[Json]:
    """What a reference into the list at ``path`` may point at, each with words to know it by."""
    return [
        {"index": index, "name": item.name, "label": _caption(item)}
        for index, item in enumerate(_page(document[path], 0, count))
    ]


def referred_item(items: Node, value: int | str) -> Node:
    """The item that a reference points at, by its position, its name or its caption."""
    if isinstance(value, int) and value >= 0:
        return items[value]
    for item in items:
        if value in (item.name, _caption(item)):
            return item
    raise NotFoundError("there is no such item", file=items.document.name, where=join_path(items.path, value))


def _caption(item: Node) -> str | None:
    with suppress(Error):
        texts = (node.value for node in [item, *item.children[:8]] if node.type.kind == "text")
        return item.label or next((str(text)[:_PREVIEW_CHARACTERS] for text in texts), None)
    return None
