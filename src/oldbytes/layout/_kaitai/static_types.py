"""What is known of an attribute without evaluating anything: the type of its stored value, and its size."""

from functools import reduce
from itertools import takewhile

from .model import BITS, NUMBER, Attribute, ListOf, UserType, ValueType, common_type
from .syntax import Syntax, parse
from .yaml_nodes import Node

_PLAIN: dict[str, ValueType] = {
    "bytes": "bytes", "str": "string", "strz": "string", "bool": "boolean", "struct": "struct",
    "io": "stream", "any": "any",
}  # fmt: skip


def type_called(name: str, owner: UserType, node: Node) -> ValueType:
    if number := NUMBER.fullmatch(name):
        return "float" if number["letter"] == "f" else "integer"
    if bits := BITS.fullmatch(name):
        return "boolean" if bits["size"] == "1" else "integer"
    return _PLAIN[name] if name in _PLAIN and not owner.lookup([name]) else owner.find_type(name, node)


def stored_type(node: Node, owner: UserType) -> ValueType:
    """That which a ``type`` key, or one of its cases, names."""
    name = str(parse(node, "type_use").children[0])
    is_built_in = name in ("str", "strz") or NUMBER.fullmatch(name) or BITS.fullmatch(name)
    return type_called(name, owner, node) if is_built_in else owner.find_type(name, node)


def named_type(node: Node, owner: UserType, tree: Syntax | None = None) -> ValueType:
    """That of a parameter or a cast, such as ``u4[]``."""
    name, *is_list = (tree or parse(node, "type_name")).children
    type_ = type_called(str(name), owner, node)
    return ListOf(type_) if is_list else type_


def with_enum(type_: ValueType, attribute: Attribute, owner: UserType) -> ValueType:
    if (enum := attribute.keys.get("enum")) is None:
        return type_
    is_bit = type_ == "boolean" and "value" not in attribute.keys
    if type_ != "integer" and not is_bit and type_ != ListOf("integer"):
        raise enum.error(f"only an integer can be an enum, and this is {type_}")
    found = owner.find_enum(enum.text, enum)
    return ListOf(found) if isinstance(type_, ListOf) else found


def item_type(attribute: Attribute, owner: UserType) -> ValueType:
    """The type of a parameter or a stored attribute; if it is repeated, of one item."""
    keys = attribute.keys
    if attribute.role == "parameter":
        return with_enum(named_type(keys["type"], owner) if "type" in keys else "bytes", attribute, owner)
    types = [stored_type(use, owner) for use in attribute.uses()]
    return with_enum(reduce(common_type, types) if types else "bytes", attribute, owner)


def bits_of_type(name: str, owner: UserType, node: Node, depth: int = 0) -> int | None:
    """None if its size varies."""
    if match := NUMBER.fullmatch(name) or BITS.fullmatch(name):
        return int(match["size"]) * (1 if name[0] == "b" else 8)
    found = None if name in ("str", "strz") or depth > 50 else owner.find_type(name, node)
    return bits_of(found, depth + 1) if found else None


def bits_of(type_: UserType, depth: int = 0) -> int | None:
    total = 0
    for attribute in type_.attributes.values():
        if attribute.role == "field":
            if (bits := bits_of_attribute(attribute, type_, depth)) is None:
                return None
            total += bits
    return total


def bits_of_attribute(attribute: Attribute, owner: UserType, depth: int = 0) -> int | None:
    keys = attribute.keys
    count = 1 if "repeat" not in keys else _literal(keys.get("repeat-expr"))
    if "contents" in keys:
        bits: int | None = 8 * len(contents_of(keys["contents"]))
    elif "size" in keys:
        bits = (size := _literal(keys["size"])) and 8 * size
    elif "size-eos" in keys or "terminator" in keys or "type" not in keys or keys["type"].is_map:
        bits = None
    else:
        bits = bits_of_type(str(parse(keys["type"], "type_use").children[0]), owner, keys["type"], depth)
    return None if bits is None or count is None or "if" in keys else bits * count


def spare_bits_before(attribute: Attribute, owner: UserType) -> int:
    """What the bit fields just before it leave unread of their last byte."""
    taken = 0
    for each in takewhile(lambda each: each is not attribute, owner.attributes.values()):
        is_bits = (
            "type" in each.keys and not each.keys["type"].is_map and BITS.fullmatch(each.keys["type"].text)
        )
        bits = is_bits and bits_of_attribute(each, owner)
        taken = taken + bits if bits else 0
    return -taken % 8


def _literal(node: Node | None) -> int | None:
    return node.integer if node and node.is_integer else None


def contents_of(node: Node) -> bytes:
    if not node.is_list:
        return node.text.encode()
    return b"".join(bytes([item.byte]) if item.is_integer else item.text.encode() for item in node.items())
