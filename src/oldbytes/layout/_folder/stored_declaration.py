"""A declaration as JSON and back. Loading one runs no code that it names: only these classes can occur."""

from __future__ import annotations

import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from oldbytes.core import limits

from .._codecs import base, deflate, runs
from .._declare import specs
from .._declare.annotations import annotated, resolve_names, union
from .._declare.field_order import define
from .._expr import operations, places, terms
from .._expr.operators import Expr, term_of
from .._record import Record, new_record
from .._schema import marks
from .._schema.layout import NO_DEFAULT, Field, Layout, Options

# These names, and those of the classes' arguments, are part of the stored format.
_NAMES = {
    specs: "Align At Between Bits Bytes Count CText Doc Endian Float If Int Pad Pointer Rest Size Switch "
    "Text Transform Unit Until Words Checksum Computed Const Derived "
    "BitInt FixedPoint Parameter Peek Valid Varint While With",
    marks: "AsMember AsMessage AsPicture AsSound AsTable Names RefersTo",
    terms: "Constant Path Position",
    operations: "Operation Sum When",
    places: "Ahead Here Measure StreamSize",
    base: "Xor",
    deflate: "Zlib",
    runs: "Lzss Rle",
}
_CLASSES = {name: getattr(module, name) for module, names in _NAMES.items() for name in names.split()}
_TYPES: dict[str, Any] = {
    **{name: value for name, value in vars(specs).items() if typing.get_origin(value) is Annotated},
    **{plain.__name__: plain for plain in (int, float, bool, str, bytes, object, type(None))},
}


class NeedsCodeError(Exception):
    """The declaration has a part that is Python code of the user's own."""


def dump_declaration(root: Layout) -> list[object]:
    """The records, each after those that it uses unless they use it in turn, and ``root`` last."""
    dumper = _Dumper()
    dumper.record(root)
    for reference, layout in dumper.references:
        reference["record"] = dumper.numbers[layout]
    return dumper.records


class _Dumper:
    def __init__(self) -> None:
        self.records: list[object] = []
        self.numbers: dict[Layout, int] = {}
        self.open: list[Layout] = []
        self.references: list[tuple[dict[str, int], Layout]] = []

    def record(self, layout: Layout) -> object:
        if self.open[-1:] == [layout]:
            return {"type": "Self"}
        if layout not in self.numbers and layout not in self.open:
            self.open.append(layout)
            fields = [self.field(field) for field in layout.fields.values()]
            self.open.pop()
            self.numbers[layout] = len(self.records)
            self.records.append({"name": layout.name, "options": _settings(layout.options), "fields": fields})
        self.references.append((reference := {"record": -1}, layout))
        return reference

    def field(self, field: Field) -> list[object]:
        if field.declared is None:
            raise NeedsCodeError(f"the declaration of {field.name}")
        annotation, default = field.declared
        storable = default is None or isinstance(default, specs.Role | int | float | str | bytes)
        return [field.name, self.value(annotation), *([self.value(default)] if storable else [])]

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
        if isinstance(value, range):
            return {"range": [value.start, value.stop, value.step]}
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
    loader = _Loader([_undefined_record(**record) for record in records])
    for made, record in zip(loader.made, records, strict=True):
        loader.define(made, record["fields"])
    return loader.made[-1]


def _undefined_record(name: str, options: dict[str, Any], fields: list[list[Any]]) -> type[Record]:
    if not name.isidentifier():
        raise ValueError(f"{name!r} is not a record's name")
    made = new_record(name, [field[0] for field in fields], **dataclasses.asdict(_make(Options, options)))
    made._layout_.may_generate = False
    made._layout_.parameters = tuple(field[0] for field in fields if field[-1] == {"Parameter": {}})
    return made


@dataclasses.dataclass
class _Loader:
    made: list[type[Record]]

    def define(self, record: type[Record], fields: list[list[Any]]) -> None:
        def resolve(text: str) -> type[Record]:
            if text != "Self":  # Python takes text in an annotation for code.
                raise ValueError("this is not an annotation")
            return record

        declared = [
            (
                name,
                resolve_names(self.annotation(annotation), resolve),
                self.value(*default) if default else NO_DEFAULT,
            )
            for name, annotation, *default in fields
        ]
        define(record._layout_, declared)

    def annotation(self, stored: Any) -> Any:
        if not isinstance(stored, dict):  # Python takes text in an annotation for code.
            raise ValueError("this is not an annotation")
        return self.value(stored)

    def value(self, stored: Any) -> Any:
        if not isinstance(stored, dict):
            return stored
        (entry,) = stored.items()
        match entry:
            case str(name), dict(arguments) if name in _CLASSES:
                return _make(_CLASSES[name], {key: self.value(item) for key, item in arguments.items()})
            case "enum" | "flags" as sort, [str(name), dict(members)]:
                return _enumeration(enum.IntFlag if sort == "flags" else enum.IntEnum, name, members)
            case "tuple" | "list" as sort, list(items):
                return (tuple if sort == "tuple" else list)(map(self.value, items))
            case "mapping", list(pairs):
                return {self.value(key): self.value(item) for key, item in pairs}
            case "range", [int(start), int(stop), int(step)]:
                return range(start, stop, step)
            case "bytes", str(digits):
                return bytes.fromhex(digits)
            case "expression", term if isinstance(term := self.value(term), terms.Term):
                return Expr(term)
            case "type", str(name):
                return Self if name == "Self" else _TYPES[name]
            case "annotated", [base, *extras]:
                return annotated(self.annotation(base), *map(self.annotation, extras))
            case "union", list(members):
                return union(*map(self.annotation, members))
            case "list of", item:
                return types.GenericAlias(list, (self.annotation(item),))
            case "record", int(number):
                return self.made[number]
        raise ValueError("this is no part of a declaration")


def _enumeration(base: Any, name: str, members: dict[str, Any]) -> Any:
    if any(label[:1] == label[-1:] == "_" or type(number) is not int for label, number in members.items()):
        raise ValueError("these are not the members of an enumeration")  # Such names steer the class.
    return base(name, members, module=__package__)


def _make(sort: Any, arguments: dict[str, Any]) -> Any:
    """One of our dataclasses, from arguments of the types that it declares."""
    if not all(_fits(value, _hints(sort)[name]) for name, value in arguments.items()):
        raise ValueError(f"these are not the arguments of {sort.__name__}")
    arguments |= {name: bool(value) for name, value in arguments.items() if _hints(sort)[name] is bool}
    made = sort(arguments.get("arguments")) if sort is specs.With else sort(**arguments)
    # A path is followed with `getattr`, so it must not lead from the fields into Python's own objects.
    if isinstance(made, terms.Path) and (
        made.up not in range(limits.nesting + 1) or any(str(step).startswith("_") for step in made.steps)
    ):
        raise ValueError("this is not a path to a field")
    if isinstance(made, places.Ahead) and made.size_bytes < 1:
        raise ValueError("this is not a number of bytes")
    if isinstance(made, operations.Operation) and not made.is_sound:
        raise ValueError("this is not an operation")
    return made


@functools.cache
def _hints(sort: type) -> dict[str, Any]:
    return typing.get_type_hints(sort)


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, member) for member in arguments)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if origin is tuple:
        return isinstance(value, tuple) and all(_fits(item, arguments[0]) for item in value)
    if origin is Callable:
        return False
    return isinstance(value, int if hint is bool else origin or hint)
