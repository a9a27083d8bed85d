"""The constants and variables in an element: listing them, replacing one, and finding a use of a result."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import TypeAlias, TypeVar, cast

from .._bytecode import (
    BANKS,
    Assignment,
    Constant,
    Jump,
    Kind,
    Opcode,
    Print,
    Store,
    String,
    Variable,
)
from .program import Script

T = TypeVar("T")
Leaf: TypeAlias = Constant | String | Variable | Store

_LOOKAHEAD = 12


def _children(node: object) -> list[object]:
    if isinstance(node, tuple):
        return list(node)
    return [getattr(node, each.name) for each in fields(node)] if is_dataclass(node) else []


def _is_leaf(node: object) -> bool:
    if isinstance(node, Variable):
        return isinstance(node.index, Constant) and node.bank in BANKS
    if isinstance(node, String):
        return Print not in map(type, node.pieces)
    return isinstance(node, Constant | Store)


def leaves(node: object) -> Iterator[Leaf]:
    """An element's constants, and the variables that have constant indices, in the order of its bytes."""
    if _is_leaf(node):
        yield cast("Leaf", node)
    else:
        for child in _children(node):
            yield from leaves(child)


def with_leaf(node: T, old: Leaf, new: Leaf) -> T:
    """The tree with ``new`` in the place of the very object ``old``."""
    if node is old:
        return cast("T", new)
    if isinstance(node, tuple) and not isinstance(node, Opcode):
        return cast("T", tuple([with_leaf(child, old, new) for child in node]))
    if is_dataclass(node) and not isinstance(node, type):
        return replace(
            node, **{each.name: with_leaf(getattr(node, each.name), old, new) for each in fields(node)}
        )
    return node


def reads_store_after(script: Script, index: int) -> bool:
    """Whether ``store`` is read before the next command, assignment to it, text or jump is over."""
    code = script.code
    for later in range(index + 1, min(index + _LOOKAHEAD, len(code))):
        if code.kinds[later] in (Kind.LINE, Kind.COMMA):
            continue
        element = code[later]
        if isinstance(element, Assignment) and element.target == Store() and element.operator == "=":
            return Store() in leaves(element.value)
        if Store() in leaves(element):
            return True
        if not isinstance(element, Assignment):
            break
    return False


def tested_after(script: Script, index: int) -> Variable | None:
    """A variable among this command's arguments that a branch soon reads, before it is assigned to."""
    code = script.code
    passed = [each for each in getattr(code[index], "arguments", ()) if isinstance(each, Variable)]
    for later in range(index + 1, min(index + _LOOKAHEAD, len(code)) if passed else 0):
        element = code[later]
        if isinstance(element, Assignment) and element.operator == "=":
            passed = [each for each in passed if each != element.target]
        elif isinstance(element, Jump):
            read = list(leaves(element))
            if (found := next((each for each in passed if each in read), None)) or not element.arguments:
                return found
    return None
