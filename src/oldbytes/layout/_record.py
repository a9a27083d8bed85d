"""`Record`, the base class of every declaration."""

from __future__ import annotations
import __future__

import inspect
import keyword
import sys
import typing
import unicodedata
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar, dataclass_transform

from ._declare import specs
from ._declare.annotations import resolve_names
from ._declare.field_order import define
from ._declare.specs import Role
from ._errors import DeclarationError, EvaluationError, whole_number
from ._expr.scope import ByteOrder
from ._schema import running
from ._schema.layout import NO_DEFAULT, Layout, Options
from ._schema.values import Values
from ._tree.documents import annotate
from ._tree.fixed_views import make_view

if TYPE_CHECKING:
    from mmap import mmap

    from oldbytes.core import Node, Source

    Buffer: TypeAlias = bytes | bytearray | memoryview | mmap

R = TypeVar("R", bound="Record")
_NUMBER_TYPES = [value for value in vars(specs).values() if typing.get_origin(value) is typing.Annotated]
_FUTURE = __future__.annotations.compiler_flag
RESERVED = ("parse", "build", "view", "annotate")


Declared = dict[str, tuple[Any, Any]]
_waiting: dict[tuple[str, str], list[Callable[[type], None]]] = {}
"""By module and name, what is to be done when a record that has been named in quotes is defined."""


class _NotYetError(Exception):
    """A name in quotes is not defined so far."""


@dataclass_transform(kw_only_default=True)
class RecordType(type):
    """Gives a record its slots and its layout. Code is generated only when it is first needed."""

    def __new__(
        mcs, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any
    ) -> RecordType:
        if "_is_view_" in namespace:  # Record itself, views and `new_record` declare nothing here.
            return super().__new__(mcs, name, bases, namespace)
        inherited = [vars(base)["_layout_"] for base in bases if "_layout_" in vars(base)]
        for base in inherited:
            _ = base.is_defined or base.inner_layouts  # That raises, with the reason.
        declared = {field.name: field.declared for base in inherited for field in base.fields.values()}
        own = _own_fields(name, namespace, declared)
        namespace["__slots__"] = (
            *(field for field in own if field not in declared),
            *namespace.get("__slots__", ()),
        )
        cls: Any = super().__new__(mcs, name, bases, namespace)
        cls._layout_ = Layout(cls, _options(name, options, inherited))
        cls._layout_.parameters = _parameters_in((declared | own).items())
        frame, later = sys._getframe(1), dict[str, type]()  # noqa: SLF001
        _define(cls, declared, own, _resolver(cls, frame, own, later), later)
        for resume in _waiting.pop((cls.__module__, name), ()):
            resume(cls)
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
    return DeclarationError(f"{error}; a record that is defined further down is named in quotes")


def _parameters_in(declared: Iterable[tuple[str, tuple[Any, ...]]]) -> tuple[str, ...]:
    return tuple(name for name, rest in declared if isinstance(rest[-1], specs.Parameter))


def _define(
    cls: Any, inherited: Declared, own: Declared, resolve: Callable[[str], Any], later: dict[str, type]
) -> None:
    """If a name in quotes is not there yet, this is put off until a record of that name is defined."""
    declared, layout = dict(inherited), cls._layout_
    for field, (annotation, default) in own.items():
        try:
            declared[field] = (resolve_names(annotation, resolve), default)
        except DeclarationError as error:
            raise error.locate(where=f"{layout.name}.{field}") from None
        except _NotYetError as missing:

            def resume(other: type) -> None:
                later[other.__name__] = other
                _define(cls, inherited, own, resolve, later)

            layout.why_undefined = (
                f"its field {field} names {missing}, and no record of that name has been defined"
            )
            _waiting.setdefault((cls.__module__, str(missing)), []).append(resume)
            return
    define(layout, [(field, *rest) for field, rest in declared.items()])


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


def _check_names(record: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        _check_name(record, name)
        if count > 1:
            raise DeclarationError("there are two fields of this name", where=f"{record}.{name}")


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


def _resolver(cls: type, frame: Any, own: Declared, later: Mapping[str, type]) -> Callable[[str], Any]:
    """Evaluates annotations that are strings, where the class statement stands: in a function too."""
    scopes, outer = [_class_constants(vars(cls))], frame
    while outer is not None and outer.f_globals is frame.f_globals:
        if outer is frame or f"{outer.f_code.co_qualname}.<locals>." in cls.__qualname__:
            scopes.append(outer.f_locals)
        outer = outer.f_back
    code, names = frame.f_code, frame.f_globals
    # With this import every annotation is text, and only the names in quotes inside that may come later.
    unquoted = [annotation for annotation, _ in own.values() if isinstance(annotation, str)] * bool(
        code.co_flags & _FUTURE
    )

    def resolve(text: str) -> Any:
        if text in ("Self", cls.__name__):
            return cls
        if code is make_record.__code__:  # Its fields may come from a file, and are never run.
            raise DeclarationError(f"make_record takes types, not text such as {text!r}")
        try:
            return eval(text, names, ChainMap({cls.__name__: cls, **later}, *scopes))
        except NameError as error:
            raise _undefined(error) if text in unquoted else _NotYetError(error.name) from None

    return resolve


class Record(Values, metaclass=RecordType):
    """The base of a declared format: subclass it, and annotate its fields.

    docs/reference/layouts.md lists the class keywords and specs.
    """

    __slots__ = ()
    _is_view_: ClassVar[bool] = False

    @classmethod
    def parse(
        cls,
        data: Buffer | Source,
        *,
        at: int | None = None,
        endian: ByteOrder | None = None,
        files: Mapping[str, bytes] | None = None,
        arguments: Mapping[str, object] | None = None,
    ) -> Self:
        """Read all of ``data``, or with ``at`` one record inside it.

        ``files`` are those that its pointers name, and ``arguments`` are for its parameters.
        """
        others = None if files is None else partial(_given_file, files)
        record: Self = running.parse(cls._layout_, data, at, endian, files=others, arguments=arguments)[0]
        return record

    def build(
        self, *, endian: ByteOrder | None = None, files: MutableMapping[str, bytes] | None = None
    ) -> bytes:
        """The bytes, with counts, sizes, offsets and checksums brought up to date, here as well.

        The other files that its pointers lead to are put in ``files``.
        """
        built = running.build_whole(self, endian)
        if files is not None:
            files.update(built.files)
        elif built.files:
            raise TypeError(
                f"{self._layout_.name} has data in {', '.join(built.files)} too: build it with files={{}}"
            )
        return built.data

    @classmethod
    def view(cls, buffer: Buffer, at: int = 0, *, endian: ByteOrder | None = None) -> Self:
        """A record that reads and writes ``buffer`` itself. It refuses changes of size."""
        view: Self = make_view(cls._layout_, buffer, at, endian)
        return view

    @classmethod
    def annotate(cls, data: Buffer | Source, *, at: int = 0, endian: ByteOrder | None = None) -> Node:
        """A tree that says what each byte is. Where the data is broken, a node has an ``error``."""
        return annotate(cls, data, at, endian)


def _given_file(files: Mapping[str, bytes], name: str) -> bytes:
    if name not in files:
        raise EvaluationError(f"it lies in {name}, which is not among the files given")
    return bytes(files[name])


def new_record(name: str, field_names: Iterable[str], **options: Any) -> type[Record]:
    """A record class whose layout is yet to be defined, so that types can refer to each other."""
    slots = tuple(field_names)
    _check_names(name, slots)
    cls: Any = RecordType(
        name, (Record,), {"__slots__": slots, "_is_view_": False, "__module__": __package__}
    )
    cls._layout_ = Layout(cls, _options(name, options, []))
    return typing.cast("type[Record]", cls)


def read(
    record: type[R], data: Buffer | Source, at: int = 0, *, endian: ByteOrder | None = None
) -> tuple[R, int]:
    """One record at offset ``at``, and the offset just after it."""
    return running.parse(record._layout_, data, at, endian)


def make_record(
    name: str, fields: Iterable[tuple[str, Any] | tuple[str, Any, Any]], **options: Any
) -> type[Record]:
    """A record class from ``(name, annotation)`` or ``(name, annotation, default)``, and class keywords."""
    fields = list(fields)
    _check_names(name, [field[0] for field in fields])
    annotations: dict[str, Any] = {}
    namespace: dict[str, Any] = {"__annotations__": annotations, "__module__": __package__}
    for field, annotation, *default in fields:
        annotations[field] = annotation
        if default:
            namespace[field] = default[0]
    return typing.cast("type[Record]", RecordType(name, (Record,), namespace, **options))
