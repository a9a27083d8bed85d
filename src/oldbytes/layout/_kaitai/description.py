"""From a file's YAML to its types: every key, name and combination is checked here, but no expression."""

import re
from enum import IntEnum
from typing import Any, Literal

from .model import BITS, NUMBER, Attribute, Enumeration, UserType, class_name, python_name
from .yaml_nodes import Node

_DOCS = ("doc", "doc-ref")
_TYPE_KEYS = ("meta", "params", "seq", "types", "instances", "enums", "to-string", *_DOCS)
_META_KEYS = (
    "id", "title", "application", "file-extension", "xref", "tags", "license", "ks-version", "ks-debug",
    "ks-opaque-types", "ks-zero-copy-substream", "imports", "encoding", "endian", "bit-endian",
)  # fmt: skip
_FIELD_KEYS = (
    "type", "if", "repeat", "valid", "enum", "contents", "size", "size-eos", "encoding", "process", "parent",
    "terminator", "pad-right", "consume", "include", "eos-error", "repeat-expr", "repeat-until", *_DOCS,
)  # fmt: skip
_RUN_KEYS = ("size", "size-eos", "encoding", "process", "pad-right", "contents")
_OLDEST, _NEWEST = (0, 6), (0, 12)


def identifier(node: Node) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]*", node.text):
        raise node.error(
            f"{node.text!r} is not a name: it starts with a to z, and goes on with those, digits and _"
        )
    return node.text


def read_description(node: Node) -> UserType:
    meta = node.entries(_TYPE_KEYS, required=("meta",))["meta"].entries(_META_KEYS, required=("id",))
    if version := meta.get("ks-version"):
        if not re.fullmatch(r"\d{1,4}(\.\d{1,4}){1,2}", version.text):
            raise version.error(f"expected a version such as 0.10, found {version.text}")
        if version.is_float and version.text.endswith("0"):
            raise version.error(f"YAML reads this as {float(version.text)}; write it in quotes")
        if not _OLDEST <= tuple(map(int, version.text.split(".")))[:2] <= _NEWEST:
            raise version.error(
                f"versions 0.6 to 0.12 of the language are understood, and this is {version.text}"
            )
    return _read_type(identifier(meta["id"]), node, None)


def _read_type(name: str, node: Node, outer: UserType | None) -> UserType:
    keys = node.entries(_TYPE_KEYS)
    made = UserType(name, node, keys["meta"].entries(_META_KEYS) if "meta" in keys else {}, outer, keys=keys)
    for key in ("endian", "bit-endian"):
        if (order := made.meta.get(key)) and not (order.is_map and key == "endian"):
            order.choice("le", "be")
    for item in keys["params"].items() if "params" in keys else ():
        entries = item.entries(("id", "type", "enum", *_DOCS), required=("id",))
        _add(made, entries["id"], item, entries, "parameter")
    for index, item in enumerate(keys["seq"].items() if "seq" in keys else ()):
        entries = _field_keys(item, "id")
        if "id" in entries:
            _add(made, entries["id"], item, entries, "field")
        else:
            made.attributes[f"unnamed{index}_"] = Attribute(f"unnamed{index}_", item, entries, "field")
    for key_node, item in keys["instances"].pairs() if "instances" in keys else ():
        is_value = any(key.text == "value" for key, _ in item.pairs())
        entries = (
            item.entries(("value", "if", "enum", *_DOCS))
            if is_value
            else _field_keys(item, "id", "pos", "io")
        )
        _add(made, key_node, item, entries, "instance")
    for key_node, item in keys["enums"].pairs() if "enums" in keys else ():
        made.enums[identifier(key_node)] = _read_enum(key_node.text, item)
    for key_node, item in keys["types"].pairs() if "types" in keys else ():
        made.types[identifier(key_node)] = _read_type(key_node.text, item, made)
    return made


def _add(
    owner: UserType,
    name: Node,
    node: Node,
    keys: dict[str, Node],
    role: Literal["parameter", "field", "instance"],
) -> None:
    if identifier(name) in owner.attributes or python_name(name.text) in map(python_name, owner.attributes):
        raise name.error(f"{owner} already has something called {name.text}")
    owner.attributes[name.text] = Attribute(name.text, node, keys, role)


def _field_keys(node: Node, *more: str) -> dict[str, Node]:
    keys = node.entries((*_FIELD_KEYS, *more))
    repeat = keys["repeat"].choice("eos", "expr", "until") if "repeat" in keys else None
    for way in ("expr", "until"):
        if (repeat == way) != (f"repeat-{way}" in keys):
            raise keys.get(f"repeat-{way}", node).error(f"repeat: {way} and repeat-{way} go together")
    type_ = keys.get("type")
    name = type_.text if type_ and not type_.is_map else ""
    if (NUMBER.fullmatch(name) or BITS.fullmatch(name)) and (
        wrong := [key for key in _RUN_KEYS if key in keys]
    ):
        raise keys[wrong[0]].error(f"this key has no meaning for a number of the type {name}")
    if "size" in keys and "size-eos" in keys and keys["size-eos"].truth:
        raise keys["size-eos"].error("give either size or size-eos")
    return keys


def _read_enum(name: str, node: Node) -> Enumeration:
    members: dict[str, int] = {}
    for key, value in node.pairs():
        label = value.entries(("id", *_DOCS), required=("id",))["id"] if value.is_map else value
        if python_name(identifier(label)) in members:
            raise label.error(f"the enum already has a member called {label.text}")
        members[python_name(label.text)] = key.integer
    made: Any = IntEnum
    # An enumeration without members could not be asked for any number.
    return Enumeration(name, made(class_name(name), members or {"unnamed_": -1 << 70}))
