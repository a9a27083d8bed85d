"""A description's YAML, with the file, line and key of every value. Nothing in it is constructed or run."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import yaml

from oldbytes.core import abridged, brief, did_you_mean, limits

from .._errors import DeclarationError

_MOST_NODES = 500_000
"""Counting each alias as all that it stands for."""
_TAG = "tag:yaml.org,2002:"


@dataclass(frozen=True)
class Node:
    raw: yaml.Node
    file: str
    key: str = ""

    def error(self, message: str) -> DeclarationError:
        return DeclarationError(
            message, file=self.file, line=self.raw.start_mark.line + 1, where=self.key or None
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this place to a mistake that the engine finds."""
        try:
            yield
        except DeclarationError as error:
            raise self.error(error.message) from None

    def _expected(self, what: str) -> DeclarationError:
        found = (
            "a list"
            if self.is_list
            else "a map"
            if self.is_map
            else brief(self.raw.value)
            if self.raw.value
            else "nothing"
        )
        return self.error(f"expected {what}, found {found}")

    @property
    def is_map(self) -> bool:
        return isinstance(self.raw, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, yaml.SequenceNode)

    @property
    def is_integer(self) -> bool:
        return self.raw.tag == f"{_TAG}int" or (
            not getattr(self.raw, "style", True) and self.raw.value.startswith("0o")
        )

    @property
    def is_float(self) -> bool:
        return self.raw.tag == f"{_TAG}float"

    @property
    def text(self) -> str:
        """A single value as it was written, so that ``no`` and ``0.10`` stay what they are."""
        if not isinstance(self.raw, yaml.ScalarNode) or self.raw.tag == f"{_TAG}null":
            raise self._expected("a single value")
        return str(self.raw.value)

    @property
    def integer(self) -> int:
        digits = self.text.replace("_", "")
        try:
            return int(digits, 8 if digits.startswith("0") and digits.isdigit() else 0)
        except ValueError:
            raise self._expected("a whole number") from None

    @property
    def byte(self) -> int:
        if not 0 <= self.integer <= 255:
            raise self._expected("a number from 0 to 255")
        return self.integer

    @property
    def truth(self) -> bool:
        return self.choice("true", "false") == "true"

    def choice(self, *words: str) -> str:
        if self.text not in words:
            raise self._expected(" or ".join(words))
        return self.text

    def items(self) -> list["Node"]:
        if not self.is_list:
            raise self._expected("a list")
        return [Node(item, self.file, f"{self.key}/{index}") for index, item in enumerate(self.raw.value)]

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        if not self.is_map:
            raise self._expected("a map")
        seen = set()
        for raw_key, raw_value in self.raw.value:
            name = Node(raw_key, self.file, self.key).text
            key, value = (Node(raw, self.file, f"{self.key}/{name}") for raw in (raw_key, raw_value))
            if name in seen:
                raise key.error("this key is given twice")
            seen.add(name)
            yield key, value

    def entries(self, allowed: Collection[str], required: Collection[str] = ()) -> dict[str, "Node"]:
        """By key. Keys that start with a hyphen are notes for other tools."""
        found = {}
        for key, value in self.pairs():
            if key.text in allowed:
                found[key.text] = value
            elif not key.text.startswith("-"):
                hint = (
                    did_you_mean(key.text, allowed) or f"; here it can have {abridged(sorted(allowed), 30)}"
                )
                raise key.error(f"this key has no meaning here{hint}")
        if missing := [name for name in required if name not in found]:
            raise self.error(f"it needs the key {missing[0]}")
        return found


def read_yaml(text: str, file: str) -> Node:
    try:
        _count(text, file)
        raw = yaml.compose(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise DeclarationError(f"it is not YAML: {reason}", file=file, line=mark and mark.line + 1) from None
    if raw is None:
        raise DeclarationError("it is empty; a description starts with meta", file=file, line=1)
    return Node(raw, file)


def _count(text: str, file: str) -> None:
    """Refuse what is too deep, or too large once its aliases are followed, before any tree is made of it."""
    sizes: dict[str | None, tuple[int, int]] = {}
    open_nodes: list[tuple[str | None, int, int]] = []
    count = deepest = 0
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        size, height = 1, 0
        if isinstance(event, yaml.AliasEvent):
            size, height = sizes.get(event.anchor, (_MOST_NODES, 0))
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1, 0
        elif isinstance(event, yaml.CollectionStartEvent):
            sizes.pop(event.anchor, None)
            open_nodes.append((event.anchor, count, deepest))
            deepest = len(open_nodes)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, outer_deepest = open_nodes.pop()
            sizes[anchor] = count - before, deepest - len(open_nodes)
            deepest = max(deepest, outer_deepest)
        count, deepest = count + size, max(deepest, len(open_nodes) + height)
        line = event.start_mark.line + 1 if event.start_mark else None
        if count > _MOST_NODES:
            message = f"an alias is not defined, holds itself, or makes over {_MOST_NODES:,} values"
            raise DeclarationError(message, file=file, line=line)
        if deepest > limits.nesting:
            raise DeclarationError(f"it is nested over {limits.nesting} deep", file=file, line=line)
