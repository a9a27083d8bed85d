"""Every single value under a node, in order. It reads parts, since a node for each would cost far more."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from oldbytes.core import Error, Location, Node, Part, Problem, Source, Type, Value, join_path, warn

_FEWEST_EVEN = 8
_SHOWN_GAPS = 4


class Field(NamedTuple):
    where: str
    name: str
    type: Type
    locations: Sequence[Location]
    value: "Value | Source"
    """Bytes may be a source, which is not read yet."""
    label: str | None
    is_readable: bool = True


class Omitted(NamedTuple):
    where: str
    items: int
    gap_bytes: int = 0
    """If the items are gaps, their total size."""


def walk_fields(node: Node, most_items: int | None = None) -> Iterator[Field | Omitted]:
    """With ``most_items``, a longer list or a run of gaps ends in an `Omitted`. Damage is reported last."""
    errors: dict[str, Error] = {}

    def walk(part: Part, where: str) -> Iterator[Field | Omitted]:
        children = part.children
        if not part.type.is_container:
            yield _field(part, where)
        if part.type.kind == "list":
            yield from items(part, children, where)
        elif children := list(children):
            named = zip(children, _keys(children), strict=True)
            for is_gap, run in groupby(named, lambda pair: pair[0].type.kind == "gap"):
                for child, key in islice(run, _SHOWN_GAPS if is_gap and most_items else None):
                    yield from walk(child, join_path(where, key))
                if sizes := [len(child.content()) for child, _ in run]:
                    yield Omitted(where, len(sizes), sum(sizes))
        if error := part.error:
            errors.setdefault(str(error.locate(file=node.document.name)), error)

    def items(part: Part, children: Sequence[Part], where: str) -> Iterator[Field | Omitted]:
        shown = min(len(children), most_items or len(children))
        if shown == len(children) >= _FEWEST_EVEN and (even := part.even_items()):
            yield from _repeated(children[0], where, *even)
            return
        for position in range(shown):
            yield from walk(children[position], f"{where}[{position}]")
        if shown < len(children):
            yield Omitted(where, len(children) - shown)

    yield from walk(node.part, node.path)
    for error in errors.values():
        warn(Problem.from_error(error))


def _keys(children: Sequence[Part]) -> list[int | str]:
    """As in `Node.path`, a field with no name of its own goes by its position."""
    names = [child.name for child in children]
    counts = Counter(names)
    return [name if name and counts[name] == 1 else position for position, name in enumerate(names)]


def _field(part: Part, where: str) -> Field:
    if part.error:
        return Field(where, part.name, part.type, part.locations, None, None, is_readable=False)
    try:
        content = part.content() if part.type.kind in ("bytes", "gap") else None
        value = content if content is not None and len(content) else part.value
        return Field(where, part.name, part.type, part.locations, value, part.label)
    except Error as error:
        raise error.locate(where=where) from None


def _repeated(first: Part, where: str, stride: int, items: Sequence[Value]) -> Iterator[Field]:
    """The fields of ``first``, moved along for each item."""
    shape = [
        (keys, join_path("_", *keys)[1:], leaf.name, leaf.type, leaf.locations)
        for keys, leaf in _leaves(first)
    ]
    for position, item in enumerate(items):
        start, shift = f"{where}[{position}]", position * stride * 8
        for keys, path, name, kind, locations in shape:
            value: Any = item
            for key in keys:
                value = value[key]
            moved = [Location(at.bit_offset + shift, at.bit_count, at.stream) for at in locations]
            yield Field(start + path, name, kind, moved, value, kind.label(value) if kind.choices else None)


def _leaves(part: Part, keys: tuple[int | str, ...] = ()) -> Iterator[tuple[tuple[int | str, ...], Part]]:
    if not part.type.is_container:
        yield keys, part
    for position, child in enumerate(part.children):
        yield from _leaves(child, (*keys, position if part.type.kind == "list" else child.name))
