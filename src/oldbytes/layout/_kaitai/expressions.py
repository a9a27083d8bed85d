"""An expression's type, and the term that works it out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any

from oldbytes.core import did_you_mean

from .._errors import EvaluationError
from .._expr.operations import Call, Operation, When
from .._expr.places import StreamOf
from .._expr.scope import Scope, Stream
from .._expr.terms import Constant, Path, Position, Term
from .methods import OWN_STREAM, Typed, call_method, step_into
from .model import (
    Attribute,
    Enumeration,
    ListOf,
    UserType,
    ValueType,
    common_type,
    is_struct,
    python_name,
    split_name,
)
from .static_types import bits_of, bits_of_attribute, bits_of_type, item_type, named_type, with_enum
from .syntax import parse, unescaped
from .terms import ImportedRoot, parent_of, root_of
from .yaml_nodes import Node

GIVEN_PARENT = "parent_"
"""The hidden parameter of a type whose ``_parent`` is not always the record around it."""
_NUMBERS = ("integer", "float")
_THIS = Path("this")


class Checker:
    """Works out the expressions of all the types that were loaded together. ``main`` is that of the first
    file.
    """

    def __init__(self, main: UserType, types: Sequence[UserType]) -> None:
        self.main, self.types = main, types
        self._values: dict[Attribute, Typed | None] = {}

    def value_of(self, attribute: Attribute, owner: UserType) -> Typed:
        """What a value instance comes to."""
        keys = attribute.keys
        if attribute not in self._values:
            self._values[attribute] = None
            term, type_ = Context(self, owner, keys["value"]).whole()
            if isinstance(type_ := with_enum(type_, attribute, owner), Enumeration) and "enum" in keys:
                term = Call(type_.name, partial(_member, type_.members), (term,))
            if "if" in keys:
                term = When(Context(self, owner, keys["if"]).expect("boolean"), term, Constant(None))
            self._values[attribute] = Typed(term, type_)
        if (found := self._values[attribute]) is None:
            raise keys["value"].error(
                f"the type of {attribute.name} depends on itself; cast its use with .as<>"
            )
        return found

    def type_of(self, attribute: Attribute, owner: UserType) -> ValueType:
        if "value" not in attribute.keys:
            item = item_type(attribute, owner)
            return ListOf(item) if "repeat" in attribute.keys else item
        return self.value_of(attribute, owner).type

    def keep_scope(self, type_: ValueType) -> None:
        """Have its records remember their stream and their parent."""
        for each in [type_] if isinstance(type_, UserType) else self.types:
            each.record._layout_.scoped = True


def _member(members: Any, number: int) -> Any:
    try:
        return members(number)
    except ValueError:
        return number


def constant_of(term: Term) -> Constant | None:
    """Its value, if it needs no data."""
    if any(isinstance(node, Path | Position) or node.uses_place for node in term.walk()):
        return None
    try:
        value = term.evaluate(Scope(None, None, Stream()))
    except EvaluationError:
        return None
    return None if isinstance(value, list) else Constant(value)


def can_compare(one: ValueType, other: ValueType) -> bool:
    return one == other or "any" in (one, other) or {one, other} == set(_NUMBERS)


@dataclass(frozen=True)
class Context:
    """One expression, in the type ``owner``.

    ``meanings`` has what differs at this place: ``_``, a field that is being checked, or ``_io.pos`` and its
    like.
    """

    checker: Checker
    owner: UserType
    node: Node
    meanings: Mapping[str, Typed] = field(default_factory=dict)
    is_cast: bool = False

    def whole(self) -> Typed:
        try:
            return self.of(parse(self.node))
        except RecursionError:
            raise self.node.error("this expression is nested too deeply") from None

    def expect(self, type_: ValueType) -> Term:
        return self._as(self.whole(), type_)

    def _as(self, value: Typed, wanted: ValueType) -> Term:
        if value.type != wanted:
            raise self.node.error(f"expected {wanted}, but {value.term} is {value.type}")
        return value.term

    def of(self, tree: Any) -> Typed:
        found: Typed = getattr(self, f"_{tree.data}")(*tree.children)
        is_worked_out = isinstance(found.term, Operation | Call | When)
        return Typed(constant_of(found.term) or found.term, found.type) if is_worked_out else found

    def _integer(self, digits: str) -> Typed:
        digits = digits.replace("_", "")
        if len(digits) > 600 or digits.lower() in ("0x", "0b", "0o"):
            raise self.node.error("this number has too many digits, or none")
        return Typed(Constant(int(digits, 10 if digits.isdigit() else 0)), "integer")

    def _real(self, digits: str) -> Typed:
        return Typed(Constant(float(digits)), "float")

    def _string(self, *parts: str) -> Typed:
        text = "".join(unescaped(self.node, part[1:-1]) if part[0] == '"' else part[1:-1] for part in parts)
        return Typed(Constant(text), "string")

    def _formatted(self, written: str) -> Typed:
        pieces = re.split(r"\{([^}]*)\}", written[2:-1])
        terms = [
            self.of(parse(self.node, text=piece)).term if index % 2 else Constant(unescaped(self.node, piece))
            for index, piece in enumerate(pieces)
        ]
        texts = (Call("to_s", _spelled, (term,), str) for term in terms)
        return Typed(reduce(lambda one, other: Operation("+", (one, other)), texts, Constant("")), "string")  # type: ignore[arg-type, return-value]

    def _array(self, *trees: Any) -> Typed:
        items = [self.of(tree) for tree in trees]
        terms = tuple(item.term for item in items)
        values = [getattr(item.term, "value", -1) for item in items if item.type == "integer"]
        if items and len(values) == len(items) and all(0 <= value <= 255 for value in values):
            return Typed(Constant(bytes(values)), "bytes")
        type_ = reduce(common_type, (item.type for item in items)) if items else "any"
        return Typed(Call("list", lambda *values: list(values), terms), ListOf(type_))

    def _name(self, name: str) -> Typed:
        if name in ("true", "false"):
            return Typed(Constant(name == "true"), "boolean")
        if name == "_index":
            return Typed(Position(), "integer")
        if name in self.meanings:
            return self.meanings[name]
        if name == "_":
            raise self.node.error("_ has a meaning only in repeat-until and valid")
        return self._inside(Typed(_THIS, self.owner), str(name))

    def _member(self, written: str) -> Typed:
        *path, label = split_name(written)
        enum = self.owner.find_enum("::".join(path) or label, self.node)
        members = enum.members.__members__
        if python_name(label) not in members:
            raise self.node.error(f"{enum} has no member {label}{did_you_mean(label, members)}")
        return Typed(Constant(members[python_name(label)]), enum)

    def _attribute(self, holder: Any, name: str) -> Typed:
        if name == "_sizeof" and holder.data in ("name", "attribute"):
            outer = self.of(holder.children[0]).type if holder.data == "attribute" else self.owner
            attribute = outer.attributes.get(holder.children[-1]) if isinstance(outer, UserType) else None
            if isinstance(outer, UserType) and attribute and "value" not in attribute.keys:
                return self._size(bits_of_attribute(attribute, outer), attribute.name, 8)
        value = replace(self, is_cast=False).of(holder)
        if value.term == OWN_STREAM and f"_io.{name}" in self.meanings:
            return self.meanings[f"_io.{name}"]
        return (
            self._inside(value, str(name))
            if is_struct(value.type)
            else call_method(value, name, (), self.node)
        )

    def _inside(self, value: Typed, name: str) -> Typed:
        term, type_ = value
        is_around = isinstance(term, Path) and not term.steps and term.base in ("this", "root")
        if name == "_io":
            if not is_around or isinstance(term, ImportedRoot):
                self.checker.keep_scope(type_)
            return Typed(StreamOf(term), "stream")
        if name == "_root":
            return self._root(value)
        if name == "_parent":
            return self._parent(value)
        if not isinstance(type_, UserType):
            return call_method(value, name, (), self.node)
        if name == "_sizeof":
            return self._size(bits_of(type_), type_.name, 8)
        if (attribute := type_.attributes.get(name)) is None:
            raise self.node.error(f"{type_} has no {name}{did_you_mean(name, type_.attributes)}")
        # A cast says what the type is, so a value may be worked out from itself in another record.
        found = (
            "any" if self.is_cast and "value" in attribute.keys else self.checker.type_of(attribute, type_)
        )
        return Typed(step_into(term, python_name(name)), found)

    def _root(self, value: Typed) -> Typed:
        top = value.type.top if isinstance(value.type, UserType) else self.owner.top
        records = _records_of(top)
        if top is not self.owner.top:
            self.checker.keep_scope(value.type)
            return Typed(Call("root_of", partial(root_of, top.record, records), (value.term,)), top)
        return Typed(Path("root") if top is self.checker.main else ImportedRoot("root", records=records), top)

    def _parent(self, value: Typed) -> Typed:
        term, type_ = value
        parents = type_.parents if isinstance(type_, UserType) else []
        parent = reduce(common_type, parents) if parents else "struct"
        if isinstance(type_, UserType) and type_.is_given_parent:
            return Typed(step_into(term, GIVEN_PARENT), parent)
        if type(term) is Path and term.base == "this" and not term.steps:
            return Typed(replace(term, up=term.up + 1), parent)
        self.checker.keep_scope(type_)
        records = _records_of(type_.top if isinstance(type_, UserType) else self.owner.top)
        return Typed(Call("parent_of", partial(parent_of, records), (term,)), parent)

    def _size(self, bits: int | None, name: str, unit_bits: int) -> Typed:
        if bits is None:
            raise self.node.error(f"the size of {name} varies, so it cannot be asked for")
        return Typed(Constant(-(-bits // unit_bits)), "integer")

    def _sizeof(self, word: str, type_name: Any) -> Typed:
        name = str(type_name.children[0])
        return self._size(bits_of_type(name, self.owner, self.node), name, 1 if word.startswith("bit") else 8)

    def _call(self, holder: Any, name: str, *arguments: Any) -> Typed:
        plain = replace(self, is_cast=False)
        return call_method(plain.of(holder), name, [plain.of(each) for each in arguments], self.node)

    def _cast(self, inner: Any, type_name: Any) -> Typed:
        wanted = named_type(self.node, self.owner, type_name)
        term, type_ = replace(self, is_cast=inner.data in ("name", "attribute")).of(inner)
        if (wanted, type_) == ("float", "integer"):
            term = Call("float", float, (term,), float)
        elif wanted == "bytes" and isinstance(type_, ListOf):
            term = Call("bytes", bytes, (term,), bytes)
        elif isinstance(wanted, ListOf) and type_ == "bytes":
            term = Call("list", list, (term,))
        return Typed(term, wanted)

    def _item(self, holder: Any, index: Any) -> Typed:
        term, type_ = self.of(holder)
        if type_ != "bytes" and not isinstance(type_, ListOf):
            raise self.node.error(f"{term} is {type_}, which has no items")
        item = type_.item if isinstance(type_, ListOf) else "integer"
        return Typed(step_into(term, self._as(self.of(index), "integer")), item)

    def _unary(self, sign: str, operand: Any) -> Typed:
        value = self.of(operand)
        term = value.term if value.type == "float" and sign != "~" else self._as(value, "integer")
        terms = {"+": term, "-": Operation("*", (Constant(-1), term)), "~": Operation("~", (term,))}
        return Typed(terms[sign], value.type)

    def _binary(self, left: Any, symbol: str, right: Any) -> Typed:
        one, other = self.of(left), self.of(right)
        type_ = common_type(one.type, other.type)
        allowed = {"+": (*_NUMBERS, "string"), **dict.fromkeys("-*/", _NUMBERS)}.get(symbol, ("integer",))
        if type_ not in allowed:
            raise self.node.error(f"{symbol} cannot join {one.term}, which is {one.type}, and {other.type}")
        symbol = "//" if symbol == "/" and type_ == "integer" else str(symbol)
        return Typed(Operation(symbol, (one.term, other.term)), type_)

    def _compared(self, left: Any, comparison: Any, right: Any) -> Typed:
        return self.compare(self.of(left), str(comparison.children[0]), self.of(right))

    def compare(self, one: Typed, symbol: str, other: Typed) -> Typed:
        is_ordered = one.type in (*_NUMBERS, "string", "bytes")
        if not can_compare(one.type, other.type) or not (is_ordered or symbol in ("==", "!=")):
            raise self.node.error(
                f"{symbol} cannot compare {one.term}, which is {one.type}, with {other.type}"
            )
        return Typed(Operation(symbol, (one.term, other.term)), "boolean")

    def _truth(self, tree: Any) -> Term:
        return self._as(self.of(tree), "boolean")

    def _negated(self, operand: Any) -> Typed:
        return Typed(Operation("==", (self._truth(operand), Constant(False))), "boolean")

    def _both(self, left: Any, right: Any) -> Typed:
        return Typed(When(self._truth(left), self._truth(right), Constant(False)), "boolean")

    def _either(self, left: Any, right: Any) -> Typed:
        return Typed(When(self._truth(left), Constant(True), self._truth(right)), "boolean")

    def _conditional(self, condition: Any, then: Any, otherwise: Any) -> Typed:
        one, other = self.of(then), self.of(otherwise)
        return Typed(When(self._truth(condition), one.term, other.term), common_type(one.type, other.type))


def _records_of(top: UserType) -> frozenset[type]:
    return frozenset(each.record for each in top.family())


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
