"""How one attribute is stored, as one of the engine's kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from .._codecs.base import Codec, Xor
from .._codecs.deflate import Zlib
from .._errors import check_size
from .._expr.operations import Call, Operation, When
from .._expr.operators import Expr
from .._expr.places import Here, StreamSize
from .._expr.terms import Constant, Path, Term
from .._kinds.amounts import STREAM_START, Amount, Anchor
from .._kinds.base import ABSENT, Kind
from .._kinds.bit_streams import MOST_BITS, BitInteger
from .._kinds.choices import Checked, Choice, Conditional, Ordered
from .._kinds.computed import Formula
from .._kinds.frames import AllBut, Delimited, Sized
from .._kinds.lazy import Lazy
from .._kinds.lists import Array
from .._kinds.numbers import Integer, Real
from .._kinds.pointers import Peeked, Pointed
from .._kinds.strings import Blob, Chars
from .._kinds.transforms import Transformed
from .._schema.records import Nested
from .expressions import GIVEN_PARENT, Checker, Context, can_compare
from .methods import OWN_STREAM, Typed, encoding_called
from .model import (
    BITS,
    NUMBER,
    ORDERS,
    Attribute,
    Enumeration,
    ListOf,
    UserType,
    ValueType,
    is_struct,
    python_name,
    switch_of,
)
from .static_types import contents_of, item_type, spare_bits_before
from .syntax import parse
from .terms import Growing, Rotate
from .yaml_nodes import Node

_ITEM = Path("item")


def position_before(instance: Attribute) -> str:
    """The name of the hidden field that holds ``_io.pos`` for an instance in another stream."""
    return f"{instance.name}_from_"


def paths_in(kind: Kind) -> Iterator[Path]:
    return (path for each in kind.walk() for term in each.terms() for path in term.paths())


def byte_order(checker: Checker, owner: UserType) -> Term | None:
    """The term that chooses it, if the type's own ``meta`` has one."""
    if (node := owner.meta.get("endian")) is None or not node.is_map:
        return None
    on, cases = switch_of(node)
    tag = Context(checker, owner, on).whole()
    orders = {key.text: Constant(ORDERS[value.choice("le", "be")]) for key, value in cases}
    order: Term = orders.get("_", Constant(None))
    for key, _ in reversed(cases):
        if key.text != "_":
            context = Context(checker, owner, key)
            order = When(context.compare(tag, "==", context.whole()).term, orders[key.text], order)
    return order


@dataclass(frozen=True)
class Storage:
    """``inside`` has every type that its value can hold, however deeply."""

    checker: Checker
    owner: UserType
    attribute: Attribute
    inside: Sequence[UserType]

    @property
    def _keys(self) -> dict[str, Node]:
        return self.attribute.keys

    def _context(self, node: Node, *, with_item: bool = False) -> Context:
        meanings = self._stream_meanings(node)
        if with_item:
            names = ["_", *[self.attribute.name] * ("repeat" not in self._keys)]
            meanings |= dict.fromkeys(names, Typed(_ITEM, item_type(self.attribute, self.owner)))
        return Context(self.checker, self.owner, node, meanings)

    def _stream_meanings(self, node: Node) -> dict[str, Typed]:
        """Where Kaitai's ``_io`` is not in the state that the engine's stream is in."""
        keys = self._keys
        if "io" in keys and node not in (keys["io"], keys.get("if")):
            position = Typed(Path("this", steps=(position_before(self.attribute),)), "integer")
            return {"_io.size": Typed(StreamSize(OWN_STREAM), "integer")} | {"_io.pos": position}
        if node is keys.get("process") and "size" in keys:
            return {"_io.pos": Typed(Operation("+", (Here(), self._term("size", "integer"))), "integer")}
        if node is keys.get("if") and spare_bits_before(self.attribute, self.owner):
            return {"_io.eof": Typed(Constant(False), "boolean")}
        return {}

    def _term(self, key: str, type_: ValueType) -> Term:
        return self._context(self._keys[key], with_item=key == "repeat-until").expect(type_)

    def _flag(self, key: str, *, default: bool) -> bool:
        return self._keys[key].truth if key in self._keys else default

    def kind(self) -> Kind:
        keys = self._keys
        item_type(self.attribute, self.owner)
        kind = self._repeated(self._validated(self._item()))
        with self.attribute.node.blamed():
            check_size(max(each.size or 0 for each in kind.walk()))
        if (order := byte_order(self.checker, self.owner)) is not None:
            kind = Ordered(kind, order)
        if self.attribute.role == "instance":
            kind = self._placed(kind)
        if "if" in keys:
            kind = Conditional(kind, self._term("if", "boolean"))
        is_lazy = self.attribute.role == "instance"
        return Lazy(kind, python_name(self.attribute.name), ahead=self._is_simple) if is_lazy else kind

    @property
    def _is_simple(self) -> bool:
        """Whether its value can neither lead back to its own type nor has to be decoded."""
        attributes = (self.attribute, *(each for held in self.inside for each in held.attributes.values()))
        return self.owner not in self.inside and not any("process" in each.keys for each in attributes)

    def _placed(self, kind: Kind) -> Kind:
        stream = self._term("io", "stream") if "io" in self._keys else OWN_STREAM
        if "pos" not in self._keys and stream == OWN_STREAM:
            return Peeked(kind)
        position = self._term("pos", "integer") if "pos" in self._keys else Constant(0)
        return Pointed(kind, Amount(position), STREAM_START if stream == OWN_STREAM else Anchor(into=stream))

    def _repeated(self, item: Kind) -> Kind:
        if "repeat" not in self._keys:
            return item
        count = Amount(self._term("repeat-expr", "integer")) if "repeat-expr" in self._keys else None
        last = self._term("repeat-until", "boolean") if "repeat-until" in self._keys else None
        name, plain = python_name(self.attribute.name), Array(item, count, last=last)
        kinds = [field.kind for held in self.inside for field in held.record._layout_.fields.values()]
        users = [
            kind for kind in kinds if any(not p.is_own and p.names[:1] == (name,) for p in paths_in(kind))
        ]
        users += [plain] * any(path.names[:1] == (name,) for path in paths_in(plain))
        is_used_at_once = any(not isinstance(kind, Lazy | Formula) for kind in users)
        return (
            Growing(item, count, last=last, name=name, grows_when_built=is_used_at_once) if users else plain
        )

    def _item(self) -> Kind:
        keys = self._keys
        if "contents" in keys:
            return Blob(Amount(Constant(len(contents_of(keys["contents"])))))
        if "type" not in keys:
            return self._run(Blob, self.attribute.node)
        return self._switch(keys["type"]) if keys["type"].is_map else self._named(keys["type"])

    def _switch(self, node: Node) -> Kind:
        on, cases = switch_of(node)
        tag = self._context(on).whole()
        has_size = "size" in self._keys or self._flag("size-eos", default=False)
        default = next((self._named(use) for key, use in cases if key.text == "_"), None)
        default = default or (self._run(Blob, node) if has_size else ABSENT)
        labelled = [(self._label(key, tag), self._named(use)) for key, use in cases if key.text != "_"]
        if all(isinstance(label, Constant) for label, _ in labelled):
            chosen: dict[Any, Kind] = {}
            for label, kind in labelled:
                chosen.setdefault(getattr(label, "value", None), kind)
            return Choice(tag.term, chosen, default)
        position: Term = Constant(-1)
        for index, (label, _) in reversed(list(enumerate(labelled))):
            position = When(Operation("==", (tag.term, label)), Constant(index), position)
        return Choice(position, {index: kind for index, (_, kind) in enumerate(labelled)}, default)

    def _label(self, key: Node, tag: Typed) -> Term:
        context = self._context(key)
        context.compare(tag, "==", label := context.whole())
        return label.term

    def _named(self, node: Node) -> Kind:
        name, *arguments = parse(node, "type_use").children
        enum = item_type(self.attribute, self.owner)
        meaning: type = enum.members if isinstance(enum, Enumeration) else int
        if number := NUMBER.fullmatch(name):
            size, order = int(number["size"]), self._order(number["order"], "endian")
            if size > 1 and order is None and self.owner.setting("endian") is None:
                raise node.error(
                    f"{name} needs a byte order: write {name}le or {name}be, or set endian in meta"
                )
            return (
                Real(size, order)
                if number["letter"] == "f"
                else Integer(size, number["letter"] == "s", order, meaning)
            )
        if bits := BITS.fullmatch(name):
            if not 0 < (width := int(bits["size"][:5])) <= MOST_BITS:
                raise node.error(f"a number has 1 to {MOST_BITS} bits")
            meaning = bool if width == 1 and meaning is int else meaning
            return BitInteger(
                Constant(width), self._order(bits["order"], "bit-endian") or "big", meaning=meaning
            )
        if name in ("str", "strz"):
            return self._text(node, ends_at_nul=name == "strz")
        return self._record(self.owner.find_type(name, node), arguments, node)

    def _order(self, suffix: str | None, key: str) -> Any:
        """None where it is chosen as the data is read."""
        usual = self.owner.setting(key)
        return ORDERS.get(suffix or (usual.text if usual and not usual.is_map else ""))

    def _text(self, node: Node, *, ends_at_nul: bool) -> Kind:
        if (named := self._keys.get("encoding") or self.owner.setting("encoding")) is None:
            raise node.error("a string needs an encoding, here or in meta")
        encoding = encoding_called(named.text, named)
        nul = "\0".encode(encoding)
        is_usual = not self._keys.keys() & {"terminator", "pad-right", "include", "process", "size-eos"}
        if ends_at_nul and is_usual and "size" in self._keys:
            return Chars(Amount(self._term("size", "integer")), encoding=encoding, pad=nul)
        return self._run(partial(Chars, encoding=encoding), node, nul if ends_at_nul else None)

    def _record(self, type_: UserType, trees: list[Any], node: Node) -> Kind:
        parameters = [each for each in type_.attributes.values() if each.role == "parameter"]
        if len(trees) != len(parameters):
            raise node.error(f"{type_} takes {len(parameters)} arguments, and is given {len(trees)}")
        arguments = {}
        for parameter, tree in zip(parameters, trees, strict=True):
            given, wanted = self._context(node).of(tree), item_type(parameter, type_)
            if not _can_pass(given.type, wanted):
                raise node.error(f"{parameter.name} has to be {wanted}, but {given.term} is {given.type}")
            arguments[python_name(parameter.name)] = given.term
        if type_.is_given_parent:
            stated = self._keys.get("parent")
            parent = self._context(stated).whole().term if stated else Path("this")
            arguments[GIVEN_PARENT] = Constant(None) if parent == Constant(False) else parent
        record = Nested(type_.record._layout_, arguments=arguments)
        is_framed = self._keys.keys() & {"size", "terminator"} or self._flag("size-eos", default=False)
        if "process" in self._keys and not is_framed:
            raise self._keys["process"].error(
                "it needs a size, size-eos or a terminator, to say what is processed"
            )
        return self._framed(record, None, as_stream=True) if is_framed else record

    def _terminator(self, usual: bytes | None) -> bytes | None:
        node = self._keys.get("terminator")
        return (
            usual if node is None else bytes(each.byte for each in (node.items() if node.is_list else [node]))
        )

    def _run(self, make: Any, node: Node, usual_terminator: bytes | None = None) -> Kind:
        """Bytes or text, which ``make`` gives for an amount and a terminator."""
        keys, terminator = self._keys, self._terminator(usual_terminator)
        to_end = self._flag("size-eos", default=False)
        if not (terminator or to_end or "size" in keys):
            raise node.error("it needs a size, size-eos or a terminator")
        is_plain = not keys.keys() & {"process", "pad-right", "include", "consume", "eos-error"}
        kind: Kind
        if is_plain and not terminator:
            kind = make(None if to_end else Amount(self._term("size", "integer")))
        elif (
            is_plain
            and not to_end
            and "size" not in keys
            and (terminator == usual_terminator or make is Blob)
            and len(terminator or b"") == 1
        ):
            kind = make(None, terminator)
        else:
            kind = self._framed(make(), usual_terminator, as_stream=False)
        return kind

    def _framed(self, inner: Kind, usual_terminator: bytes | None, *, as_stream: bool) -> Kind:
        keys, terminator = self._keys, self._terminator(usual_terminator)
        if "process" in keys:
            whole = AllBut(inner, False, leave_bytes=0) if as_stream else inner
            inner, as_stream = Transformed(whole, codec=self._codec(keys["process"])), False
        amount = Amount(self._term("size", "integer")) if "size" in keys else None
        if not terminator and "pad-right" not in keys:
            return (
                Sized(inner, as_stream, amount=amount) if amount else AllBut(inner, as_stream, leave_bytes=0)
            )
        return Delimited(
            inner,
            as_stream,
            amount=amount,
            to_end=self._flag("size-eos", default=False),
            terminator=terminator or None,
            pad=bytes([keys["pad-right"].byte]) if "pad-right" in keys else None,
            include=self._flag("include", default=False),
            consume=self._flag("consume", default=True),
            or_end=not self._flag("eos-error", default=True),
        )

    def _codec(self, node: Node) -> Codec:
        name = node.text.partition("(")[0].strip()
        if name not in ("zlib", "xor", "rol", "ror"):
            raise node.error(
                f"the process {name} needs code of your own; zlib, xor, rol and ror are built in"
            )
        values = [self._context(node).of(tree) for tree in parse(node, "type_use").children[1:]]
        if name == "zlib" and not values:
            return Zlib()
        if len(values) != 1 or values[0].type not in ("integer", "bytes")[: 1 + (name == "xor")]:
            raise node.error("zlib takes nothing, xor an integer or bytes, and rol and ror an integer")
        term = Operation("*", (Constant(-1), values[0].term)) if name == "ror" else values[0].term
        if values[0].type == "integer":
            term = Operation("&", (term, Constant(0xFF)))
        with node.blamed():
            return Xor(Expr(term)) if name == "xor" else Rotate(Expr(term))

    def _validated(self, kind: Kind) -> Kind:
        keys = self._keys
        tests = (
            [Operation("==", (_ITEM, Constant(contents_of(keys["contents"]))))] if "contents" in keys else []
        )
        found: list[Term] = [*tests, *(self._tests(keys["valid"]) if "valid" in keys else ())]
        return (
            Checked(kind, reduce(lambda one, other: When(one, other, Constant(False)), found))
            if found
            else kind
        )

    def _tests(self, node: Node) -> list[Term]:
        keys = (
            node.entries(("eq", "min", "max", "any-of", "expr", "in-enum")) if node.is_map else {"eq": node}
        )
        value = Typed(_ITEM, item_type(self.attribute, self.owner))

        def compared(symbol: str, other: Node) -> Term:
            context = self._context(other, with_item=True)
            return context.compare(value, symbol, context.whole()).term

        tests = [
            compared(symbol, keys[key])
            for key, symbol in (("eq", "=="), ("min", ">="), ("max", "<="))
            if key in keys
        ]
        if "any-of" in keys:
            choices = [compared("==", each).children()[1] for each in keys["any-of"].items()]
            tests.append(Operation("one_of", (_ITEM, *choices)))
        if "expr" in keys:
            tests.append(self._context(keys["expr"], with_item=True).expect("boolean"))
        if "in-enum" in keys:
            keys["in-enum"].choice("true")
            if not isinstance(enum := value.type, Enumeration):
                raise keys["in-enum"].error("it needs the key enum beside valid")
            tests.append(Call(f"is_in_{enum.name}", set(enum.members).__contains__, (_ITEM,), bool))
        return tests


def _can_pass(given: ValueType, wanted: ValueType) -> bool:
    if isinstance(given, ListOf) and isinstance(wanted, ListOf):
        return _can_pass(given.item, wanted.item)
    is_narrowed = (given, wanted) == ("float", "integer")
    return (can_compare(given, wanted) and not is_narrowed) or (
        is_struct(given) and "struct" in (given, wanted) and is_struct(wanted)
    )
