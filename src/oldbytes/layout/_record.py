"""`Record`, the base class of every declaration."""

from __future__ import annotations

import copy
import inspect
import keyword
import reprlib
import sys
import typing
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar, dataclass_transform

from ._codegen.fixed_views import make_view
from ._engine import parse_and_build
from ._errors import DeclarationError, ParseError
from ._expr.scope import Scope, Stream
from ._expr.terms import EvaluationError
from ._kinds.choices import Conditional
from ._kinds.pointers import Later
from ._schema import specs
from ._schema.annotations import resolve_names
from ._schema.field_kinds import whole_number
from ._schema.field_order import define
from ._schema.record_layout import NO_DEFAULT, Field, Layout, Options
from ._schema.specs import ByteOrder, Const, Role

if TYPE_CHECKING:
    from mmap import mmap

    from oldbytes.core import Node, Source

    Buffer: TypeAlias = bytes | bytearray | memoryview | mmap

R = TypeVar("R", bound="Record")
_NUMBER_TYPES = [value for value in vars(specs).values() if typing.get_origin(value) is typing.Annotated]
RESERVED = ("parse", "build", "view", "annotate")


@dataclass_transform(kw_only_default=True)
class RecordType(type):
    """Gives a record its slots and its layout. Code is generated only when it is first needed."""

    def __new__(
        mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any
    ) -> RecordType:
        if "_is_view_" in namespace:  # Record itself, and views, declare nothing.
            return super().__new__(mcs, name, bases, namespace)
        inherited = [vars(base)["_layout_"] for base in bases if "_layout_" in vars(base)]
        declared = {
            field.name: (field.annotation, field.default)
            for base in inherited
            for field in base.fields.values()
        }
        own = _own_fields(name, namespace, declared)
        namespace["__slots__"] = (
            *(field for field in own if field not in declared),
            *namespace.get("__slots__", ()),
        )
        cls: Any = super().__new__(mcs, name, bases, namespace)
        cls._layout_ = layout = Layout(cls, _options(name, options, inherited))
        resolve = _resolver(cls, sys._getframe(1))  # noqa: SLF001
        for field, (annotation, default) in own.items():
            try:
                declared[field] = (resolve_names(annotation, resolve), default)
            except DeclarationError as error:
                raise error.locate(where=f"{name}.{field}") from None
        define(layout, [(field, *rest) for field, rest in declared.items()])
        _add_accessors(cls, layout)
        return typing.cast("RecordType", cls)

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> None:
        super().__init__(name, bases, namespace)


def _annotations(record: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """From Python 3.14 on they are worked out only now, and so may name the record itself without quotes."""
    if sys.version_info >= (3, 14) and "__annotations__" not in namespace:
        import annotationlib

        if annotate := annotationlib.get_annotate_from_class_namespace(namespace):
            # Annotations look in this cell first. Making the class puts its real namespace there.
            if cell := namespace.get("__classdictcell__"):
                cell.cell_contents = {**_class_constants(namespace), record: Self}
            try:
                return annotationlib.call_annotate_function(annotate, annotationlib.Format.VALUE)
            except NameError as error:
                # The traceback ends at the field's line, which messages name.
                raise _undefined(error).locate(where=record).with_traceback(error.__traceback__) from None
    return dict(namespace.get("__annotations__", {}))


def _class_constants(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """What annotations see of their class: a field ``root`` or a method ``list`` must hide nothing."""
    return {
        name: value
        for name, value in namespace.items()
        if not (isinstance(value, Role) or inspect.isroutine(value) or inspect.isdatadescriptor(value))
    }


def _undefined(error: NameError) -> DeclarationError:
    return DeclarationError(f"{error}; a record can use only itself and what is defined before it")


def _own_fields(
    record: str, namespace: dict[str, Any], inherited: dict[str, tuple[Any, Any]]
) -> dict[str, tuple[Any, Any]]:
    """Each field's annotation and default. The defaults leave the namespace, to make way for slots."""
    own = {}
    for name, annotation in _annotations(record, namespace).items():
        if typing.get_origin(annotation) is ClassVar or str(annotation).removeprefix("typing.").startswith(
            "ClassVar"
        ):
            continue
        _check_name(record, name)
        own[name] = (annotation, namespace.pop(name, NO_DEFAULT))
    for name, value in namespace.items():
        if isinstance(value, Role) or name in inherited or any(value is alias for alias in _NUMBER_TYPES):
            raise DeclarationError(
                f"a field needs an annotation, as in {name}: u16", where=f"{record}.{name}"
            )
    return own


def _check_name(record: str, name: str) -> None:
    """Generated code spells the name, so nothing but a Python name may pass."""
    if name in RESERVED:
        reason = f"{name} is a method of every record; call the field {name}_"
    elif (
        name.startswith("_")
        or keyword.iskeyword(name)
        or not (name.isidentifier() and unicodedata.is_normalized("NFKC", name))
    ):
        reason = "a field's name is a Python name that does not start with an underscore"
    else:
        return
    raise DeclarationError(reason, where=f"{record}.{name}")


def _options(name: str, given: dict[str, Any], inherited: list[Layout]) -> Options:
    known = [field.name for field in fields(Options)]
    try:
        if unknown := [option for option in given if option not in known]:
            raise DeclarationError(f"there is no class keyword {unknown[0]}; there are {', '.join(known)}")
        options = replace(replace(inherited[0].options, size=None) if inherited else Options(), **given)
        if options.endian not in (None, "little", "big") or (options.pinned and not options.endian):
            raise DeclarationError(f'endian is "little" or "big", not {options.endian!r}')
        whole_number(options.size or 0, "size")
        whole_number(options.pad_to, "pad_to", 1)
        whole_number(options.align, "align", 1)
    except DeclarationError as error:
        raise error.locate(where=name) from None
    return options


def _resolver(cls: type, frame: Any) -> Callable[[str], Any]:
    """Evaluates annotations that are strings, where the class statement stands: in a function too."""

    def resolve(text: str) -> Any:
        if text in ("Self", cls.__name__):
            return cls
        if frame.f_code is make_record.__code__:  # Its fields may come from a file, and are never run.
            raise DeclarationError(f"make_record takes types, not text such as {text!r}")
        scopes = [_class_constants(vars(cls))]
        outer = frame
        while outer is not None and outer.f_globals is frame.f_globals:
            if outer is frame or f"{outer.f_code.co_qualname}.<locals>." in cls.__qualname__:
                scopes.append(outer.f_locals)
            outer = outer.f_back
        try:
            return eval(text, frame.f_globals, ChainMap({cls.__name__: cls}, *scopes))
        except NameError as error:
            raise _undefined(error) from None

    return resolve


def _add_accessors(cls: Any, layout: Layout) -> None:
    for member in layout.fields.values():
        if member.live:
            setattr(cls, member.name, property(_computer(layout, member), doc=member.doc or None))
    lazy = {step.name: step.slot for step in layout.steps if step.is_lazy}

    def follow(record: Any, name: str) -> Any:
        if name not in lazy or not isinstance(later := record._kept_[lazy[name]], Later):
            raise AttributeError(f"{layout.name!r} object has no attribute {name!r}")
        setattr(record, name, value := later.result()[0])
        return value

    if lazy:  # Only then, since this hook slows every attribute of the class.
        cls.__getattr__ = follow


def _computer(layout: Layout, member: Field) -> Callable[[Any], Any]:
    def compute(record: Any) -> Any:
        assert member.formula is not None
        try:
            return member.formula.evaluate(Scope(record, None, Stream(0, None), None, "little", {}))
        except EvaluationError as error:
            raise ParseError(str(error), where=f"{layout.name}.{member.name}") from None

    return compute


def _initial(member: Field) -> Any:
    if isinstance(member.role, Const):
        return member.role.value
    if member.role or (member.default is NO_DEFAULT and isinstance(member.kind, Conditional)):
        return member.kind.blank()
    return member.default if member.default is NO_DEFAULT else copy.deepcopy(member.default)


class Record(metaclass=RecordType):
    """Subclass this and annotate its fields; docs/layouts.md lists the class keywords and specs."""

    __slots__ = ("_kept_", "_rest_")
    _is_view_: ClassVar[bool] = False
    _layout_: ClassVar[Layout]

    def __init__(self, /, **values: Any) -> None:
        layout = self._layout_
        object.__setattr__(self, "_kept_", layout.nothing_kept)
        missing = []
        for name, member in layout.fields.items():
            value = values.pop(name) if name in values else _initial(member)
            if value is NO_DEFAULT:
                missing.append(name)
            elif not member.live:
                setattr(self, name, value)
        if values:
            raise TypeError(f"{layout.name} has no field {next(iter(values))}")
        if missing:
            raise TypeError(f"{layout.name} needs a value for {', '.join(missing)}")

    @classmethod
    def parse(cls, data: Buffer | Source, *, at: int | None = None, endian: ByteOrder | None = None) -> Self:
        """Read all of ``data``, or with ``at`` one record inside it."""
        record: Self = parse_and_build.parse(cls._layout_, data, at, endian)[0]
        return record

    def build(self, *, endian: ByteOrder | None = None) -> bytes:
        """The bytes, with counts, sizes, offsets and checksums brought up to date, here as well."""
        return parse_and_build.build(self, endian)

    @classmethod
    def view(cls, buffer: Buffer, at: int = 0, *, endian: ByteOrder | None = None) -> Self:
        """A record that reads and writes ``buffer`` itself. It refuses changes of size."""
        view: Self = make_view(cls._layout_, buffer, at, endian)
        return view

    @classmethod
    def annotate(cls, data: Buffer | Source, *, at: int = 0, endian: ByteOrder | None = None) -> Node:
        """A tree that says what each byte is. Where the data is broken, a node has an ``error``."""
        from ._tree.documents import annotate

        return annotate(cls, data, at, endian)

    def _values_(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, member in self._layout_.fields.items() if member.stored}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or other._layout_ is not self._layout_:
            return NotImplemented
        return self._values_() == other._values_()

    __hash__ = None  # type: ignore[assignment]

    @reprlib.recursive_repr()
    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._values_().items())
        return f"{self._layout_.name}({values})"


def read(
    record: type[R], data: Buffer | Source, at: int = 0, *, endian: ByteOrder | None = None
) -> tuple[R, int]:
    """One record at offset ``at``, and the offset just after it."""
    return parse_and_build.parse(record._layout_, data, at, endian)


def make_record(
    name: str, fields: Iterable[tuple[str, Any] | tuple[str, Any, Any]], **options: Any
) -> type[Record]:
    """A record class from ``(name, annotation)`` or ``(name, annotation, default)``, and class keywords."""
    annotations: dict[str, Any] = {}
    namespace: dict[str, Any] = {"__annotations__": annotations, "__module__": __package__}
    for field, annotation, *default in fields:
        _check_name(name, field)
        if field in annotations:
            raise DeclarationError("there are two fields of this name", where=f"{name}.{field}")
        annotations[field] = annotation
        if default:
            namespace[field] = default[0]
    return typing.cast("type[Record]", RecordType(name, (Record,), namespace, **options))
