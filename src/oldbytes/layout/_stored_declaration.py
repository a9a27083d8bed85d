"""A declaration as JSON and back. Loading one runs no code that it names: only these classes can occur."""

from __future__ import annotations

import dataclasses
import enum
import types
import typing
from collections.abc import Mapping
from typing import Annotated, Any, Self

from oldbytes.core import limits

from . import _marks, _specs, _terms
from ._custom import Xor, Zlib
from ._expr import Expr, term_of
from ._model import NO_DEFAULT, Field, Layout, Options
from ._record import Record, make_record
from ._shapes import annotated, union

_BASES = (_specs.Spec, _specs.Role, _terms.Term, Xor, Zlib)
_CLASSES: dict[str, Any] = {
    value.__name__: value
    for value in (*vars(_specs).values(), *vars(_marks).values(), *vars(_terms).values(), Xor, Zlib)
    if isinstance(value, type) and issubclass(value, _BASES) and dataclasses.is_dataclass(value)
}
_TYPES: dict[str, Any] = {
    **{name: value for name, value in vars(_specs).items() if typing.get_origin(value) is Annotated},
    **{plain.__name__: plain for plain in (int, float, bool, str, bytes, object, type(None))},
}


class NeedsCodeError(Exception):
    """The declaration has a part that is Python code of the user's own."""


def dump_declaration(root: Layout) -> list[object]:
    """The records in an order in which they can be defined, ``root`` last."""
    dumper = _Dumper()
    dumper.record(root)
    return dumper.records


class _Dumper:
    def __init__(self) -> None:
        self.records: list[object] = []
        self.numbers: dict[Layout, int] = {}
        self.open: list[Layout] = []

    def record(self, layout: Layout) -> object:
        if layout in self.open:
            return {"type": "Self"}
        if layout not in self.numbers:
            self.open.append(layout)
            fields = [self.field(field) for field in layout.fields.values()]
            self.open.pop()
            self.numbers[layout] = len(self.records)
            self.records.append({"name": layout.name, "options": _settings(layout.options), "fields": fields})
        return {"record": self.numbers[layout]}

    def field(self, field: Field) -> list[object]:
        storable = field.role or field.default is None or isinstance(field.default, int | float | str | bytes)
        default = [self.value(field.default)] if field.default is not NO_DEFAULT and storable else []
        return [field.name, self.value(field.annotation), *default]

    def value(self, value: Any) -> object:
        if isinstance(value, enum.Enum):
            return self.value(value.value)
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, bytes):
            return {"bytes": value.hex()}
        if isinstance(value, Expr):
            return {"expression": self.value(term_of(value))}
        if isinstance(value, tuple | list):
            return {type(value).__name__: [self.value(item) for item in value]}
        if isinstance(value, Mapping):
            return {"mapping": [[self.value(key), self.value(item)] for key, item in value.items()]}
        if _CLASSES.get(type(value).__name__) is type(value):
            return {type(value).__name__: {name: self.value(item) for name, item in _settings(value).items()}}
        return self.annotation(value)

    def annotation(self, value: Any) -> object:
        origin, arguments = typing.get_origin(value), typing.get_args(value)
        if name := next((name for name, known in _TYPES.items() if known == value), None):
            return {"type": name}
        if origin is Annotated:
            extras = [extra for extra in arguments[1:] if not isinstance(extra, str)]
            return {"annotated": [self.value(argument) for argument in (arguments[0], *extras)]}
        if origin is list:
            return {"list of": self.value(arguments[0])}
        if origin in (typing.Union, types.UnionType):
            return {"union": [self.value(argument) for argument in arguments]}
        if isinstance(value, type) and issubclass(value, Record):
            return self.record(value._layout_)
        if isinstance(value, type) and issubclass(value, enum.Enum):
            members = {name: int(member.value) for name, member in value.__members__.items()}
            return {"flags" if issubclass(value, enum.Flag) else "enum": [value.__name__, members]}
        raise NeedsCodeError(getattr(value, "__name__", type(value).__name__))


def _settings(instance: Any) -> dict[str, Any]:
    """A dataclass's arguments, without those that are as they would be anyway."""
    given = {field: getattr(instance, field.name) for field in dataclasses.fields(instance) if field.init}
    return {
        field.name: value
        for field, value in given.items()
        if isinstance(value, Expr) or type(value) is not type(field.default) or value != field.default
    }


def load_declaration(records: Any) -> type[Record]:
    """Raises whatever Python does for data of the wrong shape."""
    made: list[type[Record]] = []
    for record in records:
        fields: list[Any] = [
            (name, *(_load(part, made) for part in rest)) for name, *rest in record["fields"]
        ]
        if not record["name"].isidentifier():
            raise ValueError(f"{record['name']!r} is not a record's name")
        made.append(make_record(record["name"], fields, **dataclasses.asdict(Options(**record["options"]))))
    return made[-1]


def _load(stored: Any, made: list[type[Record]]) -> Any:
    if not isinstance(stored, dict):
        return stored
    ((tag, content),) = stored.items()
    if tag in _CLASSES:
        return _checked(_CLASSES[tag](**{name: _load(item, made) for name, item in content.items()}))
    if tag in ("enum", "flags"):
        maker: Any = enum.IntFlag if tag == "flags" else enum.IntEnum
        return maker(
            content[0], {name: int(number) for name, number in content[1].items()}, module=__package__
        )
    if tag in ("tuple", "list", "union", "annotated"):
        items = [_load(item, made) for item in content]
        return (
            union(*items)
            if tag == "union"
            else annotated(*items)
            if tag == "annotated"
            else tuple(items)
            if tag == "tuple"
            else items
        )
    loaders: dict[str, Any] = {
        "bytes": lambda: bytes.fromhex(content),
        "expression": lambda: Expr(_load(content, made)),
        "mapping": lambda: {_load(key, made): _load(item, made) for key, item in content},
        "type": lambda: Self if content == "Self" else _TYPES[content],
        "list of": lambda: types.GenericAlias(list, (_load(content, made),)),
        "record": lambda: made[content],
    }
    return loaders[tag]()


def _checked(loaded: object) -> object:
    """A path is followed with `getattr`, so it must not lead from the fields into Python's own objects."""
    if isinstance(loaded, _terms.Path) and (
        loaded.up not in range(limits.nesting + 1) or any(str(step).startswith("_") for step in loaded.steps)
    ):
        raise ValueError("this is not a path to a field")
    return loaded
