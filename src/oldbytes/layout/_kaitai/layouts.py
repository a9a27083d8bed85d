"""Each type of a description as a record for the engine."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from .._expr.places import Here
from .._expr.scope import Scope, Stream
from .._expr.terms import Path
from .._kinds.computed import Argument, Formula
from .._kinds.lazy import Lazy
from .._kinds.numbers import Integer
from .._kinds.strings import Blob
from .._record import new_record
from .._schema.layout import Field
from .expressions import GIVEN_PARENT, Checker, Context
from .kinds import Storage, byte_order, paths_in, position_before
from .model import Attribute, Enumeration, UserType, ValueType, class_name, python_name
from .static_types import contents_of, item_type, stored_type
from .terms import PositionIn

_PYTHON_TYPES: dict[ValueType, type] = {"float": float, "boolean": bool, "string": str, "bytes": bytes}


def make_records(files: Sequence[UserType]) -> None:
    """Give every type in ``files`` its ``record``. The first is the one that was asked for."""
    _Records(files).make()


class _Records:
    def __init__(self, files: Sequence[UserType]) -> None:
        self._files = files
        self._types = [each for top in files for each in top.family()]
        self._checker = Checker(files[0], self._types)
        self._begun: set[UserType] = set()
        self._held = cache(self._held_anew)

    def make(self) -> None:
        for type_ in self._types:
            for attribute in type_.attributes.values():
                for held in self._held(attribute, type_):
                    held.is_given_parent |= "parent" in attribute.keys
        for type_ in self._types:
            names = [*map(python_name, type_.attributes), *[GIVEN_PARENT] * type_.is_given_parent]
            names += [position_before(each) for each in type_.attributes.values() if _needs_position(each)]
            type_.record = new_record(class_name(type_.name), names, endian="little")
            type_.record.__doc__ = type_.keys["doc"].text if "doc" in type_.keys else None
        self._find_parents()
        for type_ in self._types:
            self._define(type_)

    def _held_anew(self, attribute: Attribute, owner: UserType) -> list[UserType]:
        return [type_ for use in attribute.uses() if isinstance(type_ := stored_type(use, owner), UserType)]

    def _reachable(self, start: Sequence[UserType]) -> list[UserType]:
        found = list(dict.fromkeys(start))
        for type_ in found:
            for attribute in type_.attributes.values():
                found += [held for held in dict.fromkeys(self._held(attribute, type_)) if held not in found]
        return found

    def _find_parents(self) -> None:
        """Outer types first, since a stated parent may be one's own ``_parent``."""
        for owner in dict.fromkeys([*self._reachable(self._files), *self._types]):
            for attribute in owner.attributes.values():
                stated = attribute.keys.get("parent")
                parent = Context(self._checker, owner, stated).whole().type if stated else owner
                for held in self._held(attribute, owner) if parent != "boolean" else ():
                    if held.top is owner.top:
                        held.parents.append(parent)

    def _define(self, type_: UserType) -> None:
        """After the types that it holds, so that their sizes are known."""
        if type_ in self._begun:
            return
        self._begun.add(type_)
        for attribute in type_.attributes.values():
            for held in self._held(attribute, type_):
                self._define(held)
        byte_order(self._checker, type_)
        fields = [Field(GIVEN_PARENT, Argument(object))] * type_.is_given_parent
        for attribute in type_.attributes.values():
            if _needs_position(attribute):
                fields.append(Field(position_before(attribute), Formula(int, term=Here())))
            fields.append(self._field(attribute, type_))
        _default_what_is_worked_out(fields)
        type_.record._layout_.define(_in_order(fields))
        if node := type_.keys.get("to-string"):
            term = Context(self._checker, type_, node).expect("string")
            type_.record._layout_.scoped |= not term.is_local
            type_.record.__str__ = lambda record: term.evaluate(
                getattr(record, "_scope_", None) or Scope(record, None, Stream())
            )

    def _field(self, attribute: Attribute, owner: UserType) -> Field:
        name, keys = python_name(attribute.name), attribute.keys
        doc = " ".join(keys["doc"].text.split()) if "doc" in keys else ""
        if attribute.role == "parameter":
            return Field(name, Argument(_python_type(item_type(attribute, owner))), doc)
        if "value" in keys:
            term, type_ = self._checker.value_of(attribute, owner)
            return Field(name, Formula(_python_type(type_), term=term, live=True), doc)
        kind = Storage(self._checker, owner, attribute, self._reachable(self._held(attribute, owner))).kind()
        if attribute.role == "field" and keys.keys() & {"contents", "if", "repeat", "valid"} == {"contents"}:
            return Field(
                name,
                next(each for each in kind.walk() if isinstance(each, Blob)),
                doc,
                constant=contents_of(keys["contents"]),
            )
        return Field(name, kind, doc)


def _python_type(type_: ValueType) -> type:
    return int if type_ == "integer" or isinstance(type_, Enumeration) else _PYTHON_TYPES.get(type_, object)


def _default_what_is_worked_out(fields: list[Field]) -> None:
    """A new record need not be given the counts, sizes and offsets that building supplies."""
    amounts = (amount for field in fields for kind in field.kind.walk() for amount in kind.amounts())
    paths = ([*amount.term.paths()] for amount in amounts if amount and amount.term)
    named = {path.steps for (path, *others) in filter(None, paths) if path.is_own and not others}
    for field in fields:
        if (field.name,) in named and isinstance(field.kind, Integer):
            field.default = 0


def _needs_position(attribute: Attribute) -> bool:
    others = (node for key, node in attribute.keys.items() if key not in ("io", "if", "doc", "doc-ref"))
    return "io" in attribute.keys and any(
        re.search(r"(?<![\w.])_io\s*\.\s*pos", str(node.raw.value)) for node in others
    )


def _in_order(fields: list[Field]) -> list[Field]:
    """Kaitai works an instance out when it is first used. One that asks for the stream's position must be so
    too.
    """
    instances = {field.name: field for field in fields if isinstance(field.kind, Formula) or _is_lazy(field)}
    ordered: dict[str, Field] = {}

    def used_by(user: Field, seen: set[str]) -> Iterator[Field]:
        for path in paths_in(user.kind):
            name = path.names[0] if type(path) is Path and path.is_own and path.names else ""
            if name in instances and name not in seen:
                seen.add(name)
                yield from used_by(instances[name], seen)
                yield instances[name]

    for field in fields:
        for used in used_by(field, set()) if field.stored and not _is_lazy(field) else ():
            nodes = (node for kind in used.kind.walk() for term in kind.terms() for node in term.walk())
            if any(isinstance(node, Here | PositionIn) for node in nodes):
                if isinstance(used.kind, Formula):
                    used.kind.live = False
                ordered.setdefault(used.name, used)
        ordered.setdefault(field.name, field)
    return list(ordered.values())


def _is_lazy(field: Field) -> bool:
    return isinstance(field.kind, Lazy)
