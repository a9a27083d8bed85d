"""What a description says, once it has been checked: its types, their attributes, and the types of values."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, TypeAlias

from oldbytes.core import did_you_mean

from .._record import RESERVED
from .yaml_nodes import Node

NUMBER = re.compile(r"(?P<letter>[us](?=[1248])|f(?=[48]))(?P<size>\d)(?P<order>le|be)?")
BITS = re.compile(r"b(?P<size>\d+)(?P<order>le|be)?")
ORDERS: dict[str, Literal["little", "big"]] = {"le": "little", "be": "big"}


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in (*RESERVED, "mro") else name


def class_name(name: str) -> str:
    return name.title().replace("_", "")


@dataclass(eq=False)
class Enumeration:
    name: str
    members: type[IntEnum]

    def __str__(self) -> str:
        return f"the enum {self.name}"


@dataclass(frozen=True)
class ListOf:
    item: ValueType

    def __str__(self) -> str:
        return f"a list of {self.item}"


@dataclass(eq=False)
class Attribute:
    """A parameter, a field of the ``seq``, or an instance. ``keys`` has its YAML by key."""

    name: str
    node: Node
    keys: dict[str, Node]
    role: Literal["parameter", "field", "instance"]

    def uses(self) -> list[Node]:
        """Its type, or those of its cases."""
        if (type_ := self.keys.get("type")) is None or self.role == "parameter":
            return []
        return [case for _, case in switch_of(type_)[1]] if type_.is_map else [type_]


def switch_of(node: Node) -> tuple[Node, list[tuple[Node, Node]]]:
    keys = node.entries(("switch-on", "cases"), required=("switch-on", "cases"))
    return keys["switch-on"], list(keys["cases"].pairs())


@dataclass(eq=False)
class UserType:
    """``outer`` is the type in whose ``types`` it stands. That of a whole file has none, but has imports."""

    name: str
    node: Node
    meta: dict[str, Node]
    outer: UserType | None
    attributes: dict[str, Attribute] = field(default_factory=dict)
    types: dict[str, UserType] = field(default_factory=dict)
    enums: dict[str, Enumeration] = field(default_factory=dict)
    imports: list[UserType] = field(default_factory=list)
    keys: dict[str, Node] = field(default_factory=dict)
    parents: list[ValueType] = field(default_factory=list)
    """The types in which it is used."""
    is_given_parent: bool = False
    """Whether some use of it says what its ``_parent`` is."""
    record: Any = None

    def __str__(self) -> str:
        return f"the type {self.name}"

    def lineage(self) -> Iterator[UserType]:
        yield self
        if self.outer:
            yield from self.outer.lineage()

    def family(self) -> Iterator[UserType]:
        yield self
        for inner in self.types.values():
            yield from inner.family()

    @property
    def top(self) -> UserType:
        return [*self.lineage()][-1]

    def setting(self, key: str) -> Node | None:
        """From its own ``meta``, or that of the nearest type around it."""
        return next((each.meta[key] for each in self.lineage() if key in each.meta), None)

    def _scopes(self) -> Iterator[dict[str, UserType]]:
        for each in self.lineage():
            yield each.types
            yield {each.name: each}
        seen = [self.top]
        for top in seen:
            seen += [other for other in top.imports if other not in seen]
        yield {top.name: top for top in reversed(seen)}

    def lookup(self, path: list[str]) -> UserType | None:
        for scope in self._scopes():
            found = scope.get(path[0])
            for name in path[1:]:
                around = found.lineage() if found else ()
                found = next((each.types[name] for each in around if name in each.types), None)
            if found:
                return found
        return None

    def find_type(self, written: str, node: Node) -> UserType:
        if found := self.lookup(split_name(written)):
            return found
        if (opaque := self.setting("ks-opaque-types")) and opaque.truth:
            raise node.error(
                f"{written} is an opaque type, which needs code of your own; describe it, or import it"
            )
        known = [name for scope in self._scopes() for name in scope]
        raise node.error(f"there is no type {written}{did_you_mean(written, known)}")

    def find_enum(self, written: str, node: Node) -> Enumeration:
        *path, name = split_name(written)
        owners = [*filter(None, [self.lookup(path)])] if path else [*self.lineage()]
        for owner in owners:
            if name in owner.enums:
                return owner.enums[name]
        known = [each for owner in owners for each in owner.enums]
        raise node.error(f"there is no enum {written}{did_you_mean(name, known)}")


def split_name(written: str) -> list[str]:
    return [part.strip() for part in written.strip().removeprefix("::").split("::")]


Plain: TypeAlias = Literal["integer", "float", "boolean", "string", "bytes", "stream", "struct", "any"]
ValueType: TypeAlias = Plain | Enumeration | ListOf | UserType


def common_type(one: ValueType, other: ValueType) -> ValueType:
    if one == other:
        return one
    if {one, other} == {"integer", "float"}:
        return "float"
    if isinstance(one, ListOf) and isinstance(other, ListOf):
        return ListOf(common_type(one.item, other.item))
    return "struct" if is_struct(one) and is_struct(other) else "any"


def is_struct(type_: ValueType) -> bool:
    return type_ == "struct" or isinstance(type_, UserType)
