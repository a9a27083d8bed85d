"""libclang, and the few calls that its Python binding lacks."""

import ctypes
import functools
import importlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any, TypeAlias

from oldbytes.core import UnsupportedError

# The binding has no annotations.
Cursor: TypeAlias = Any
ClangType: TypeAlias = Any
Diagnostic: TypeAlias = Any
Location: TypeAlias = Any
Unit: TypeAlias = Any

RECORDS = frozenset({"STRUCT_DECL", "UNION_DECL", "CLASS_DECL"})
ALIASES = frozenset({"TYPEDEF_DECL", "TYPE_ALIAS_DECL"})
FUNCTIONS = frozenset(
    {"FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "DESTRUCTOR", "CONVERSION_FUNCTION", "FUNCTION_TEMPLATE"}
)
_SCOPES = RECORDS | {"NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL"}
_TERSE_OUTPUT = 17
ERROR = 3
"""The least severity of a diagnostic that is more than a warning."""


@functools.cache
def cindex() -> ModuleType:
    """The binding, with its library loaded."""
    advice = "reading C needs libclang, which {}; get it with: pip install libclang"
    try:
        module = importlib.import_module("clang.cindex")
    except ImportError:
        raise UnsupportedError(advice.format("is not installed"), code="missing-extra") from None
    try:
        module.Index.create()
    except module.LibclangError as error:
        raise UnsupportedError(advice.format("cannot be loaded"), code="missing-extra") from error
    return module


@functools.cache
def _library() -> ctypes.CDLL:
    binding = cindex()
    library = ctypes.CDLL(binding.conf.get_filename())
    cursor, handle, number = binding.Cursor, ctypes.c_void_p, ctypes.c_uint
    for name, result, arguments in (
        ("clang_Cursor_hasAttrs", number, [cursor]),
        ("clang_isVirtualBase", number, [cursor]),
        ("clang_isInvalidDeclaration", number, [cursor]),
        ("clang_getCursorPrintingPolicy", handle, [cursor]),
        ("clang_PrintingPolicy_setProperty", None, [handle, number, number]),
        ("clang_PrintingPolicy_dispose", None, [handle]),
        ("clang_getCursorPrettyPrinted", binding._CXString, [cursor, handle]),  # noqa: SLF001
        ("clang_Cursor_Evaluate", handle, [cursor]),
        ("clang_EvalResult_getKind", number, [handle]),
        ("clang_EvalResult_getAsLongLong", ctypes.c_longlong, [handle]),
        ("clang_EvalResult_dispose", None, [handle]),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def errors_of(unit: Unit) -> list[Diagnostic]:
    return [diagnostic for diagnostic in unit.diagnostics if diagnostic.severity >= ERROR]


def kind_of(thing: Cursor | ClangType) -> str:
    """The name of a cursor's or a type's kind; empty for those that the binding does not know."""
    try:
        return str(thing.kind.name)
    except ValueError:
        return ""


def element_type(type_: ClangType) -> ClangType:
    """What is left when every typedef and array dimension is taken off."""
    type_ = type_.get_canonical()
    while kind_of(type_).endswith("ARRAY"):
        type_ = type_.element_type
    return type_


def attributes(cursor: Cursor) -> list[Cursor]:
    if not _library().clang_Cursor_hasAttrs(cursor):
        return []
    return [child for child in cursor.get_children() if kind_of(child).endswith("_ATTR")]


def is_virtual_base(base: Cursor) -> bool:
    return bool(_library().clang_isVirtualBase(base))


def is_invalid(declaration: Cursor) -> bool:
    """Whether clang gave up on it. It still has a size, which means nothing."""
    return bool(_library().clang_isInvalidDeclaration(declaration))


def template_of(record: Cursor) -> Cursor | None:
    return cindex().conf.lib.clang_getSpecializedCursorTemplate(record)


def printed(cursor: Cursor) -> str:
    """A declaration without its body, and with its macros expanded."""
    library = _library()
    policy = library.clang_getCursorPrintingPolicy(cursor)
    library.clang_PrintingPolicy_setProperty(policy, _TERSE_OUTPUT, 1)
    text = library.clang_getCursorPrettyPrinted(cursor, policy)
    library.clang_PrintingPolicy_dispose(policy)
    return str(cindex().conf.lib.clang_getCString(text))


def integer_value(variable: Cursor) -> int | None:
    library = _library()
    result = library.clang_Cursor_Evaluate(variable)
    if not result:
        return None
    is_integer = library.clang_EvalResult_getKind(result) == 1
    value = int(library.clang_EvalResult_getAsLongLong(result)) if is_integer else None
    library.clang_EvalResult_dispose(result)
    return value


def declarations(scope: Cursor) -> Iterator[tuple[str, Cursor]]:
    """Everything declared in a scope and in the namespaces and records inside it, with its kind."""
    for child in scope.get_children():
        kind = kind_of(child)
        # A record that is defined in a typedef or a field is also listed beside it.
        yield kind, child
        if kind in _SCOPES:
            yield from declarations(child)


def place_of(location: Location) -> tuple[str, int]:
    """A source location as a file's name and an offset in it."""
    return (location.file.name if location.file else ""), location.offset
