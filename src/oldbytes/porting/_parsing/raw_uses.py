"""Where a program treats a struct as raw bytes: reads it, writes it, copies it or casts a buffer to it.

Walking every function body through libclang's binding would be slow. So the text is searched for calls and
casts that might be such a use, and clang is asked only for the types at those places.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .libclang import RECORDS, ClangType, Cursor, Unit, cindex, element_type, kind_of, place_of
from .source_files import BUILT_IN
from .struct_names import qualified_name

How = Literal["read", "written", "cast"]

_SITE = re.compile(
    rb"\b(?P<callee>\w{0,60}?(?i:read|write|load|save|recv|send|memcpy|memmove)\w*)\s*(?P<call>\()"
    rb"|(?P<assignment>=)\s*\(\s*void\s*\*[\w\s]{0,20}\)"
    rb"|(?P<cast>\()\s*[A-Za-z_][\w\s:]{0,100}\*[\w\s]{0,20}\)(?=\s*[\w(&*])"
    rb"|\b(?P<keyword>reinterpret_cast|static_cast)\s*<"
)
_BUFFER_POSITIONS = {"fread": 0, "fwrite": 0, "read": 1, "write": 1, "recv": 1, "send": 1}
"""Of the standard functions, whose declarations are not at hand."""
_CASTS = ("CSTYLE_CAST_EXPR", "CXX_REINTERPRET_CAST_EXPR", "CXX_STATIC_CAST_EXPR")
_BYTES = ("CHAR_S", "CHAR_U", "SCHAR", "UCHAR")
_MANAGES_MEMORY = re.compile(rb"(?i)alloc|\bnew\b|memset|free\b|\bNULL\b")


class RawUse(NamedTuple):
    struct: str
    defined_in: str
    how: How
    file: str
    line: int


def has_sites(code: bytes) -> bool:
    return _SITE.search(code) is not None


def raw_uses(unit: Unit, path: str, code: bytes, *, cplusplus: bool) -> Iterator[RawUse]:
    """Those in the file ``path`` of a parse with function bodies. ``code`` is its text, without comments."""
    binding, file = cindex(), unit.get_file(path)
    for site in _SITE.finditer(code):
        location = binding.SourceLocation.from_offset(unit, file, site.start(site.lastgroup or 0))
        cursor = binding.Cursor.from_location(unit, location)
        if cursor is None or not kind_of(cursor).endswith(("_EXPR", "_OPERATOR")):
            continue
        if site["callee"]:
            found = _in_call(cursor, site["callee"].decode())
        else:
            line = code[code.rfind(b"\n", 0, site.start()) + 1 : cursor.extent.end.offset]
            found = iter(()) if _MANAGES_MEMORY.search(line) else _in_conversion(cursor)
        for record, how in found:
            defined_in = place_of(record.location)[0]
            if not defined_in.startswith(BUILT_IN) and (name := qualified_name(record, cplusplus=cplusplus)):
                yield RawUse(name, defined_in, how, path, location.line)


def _in_call(call: Cursor, callee: str) -> Iterator[tuple[Cursor, How]]:
    """A struct is raw if the call takes its address as plain memory, or moves as many bytes as it has."""
    arguments = list(call.get_arguments()) or list(call.get_children())[1:]
    if re.search("memcpy|memmove", callee):
        ends = [_bare(each).type for each in arguments[:2]]
        directions: tuple[tuple[How, list[ClangType]], ...] = (("read", ends), ("written", ends[::-1]))
        for how, (one, other) in directions if len(ends) == 2 else ():
            if (record := _record_behind(one)) is not None and _points_to(other) in _BYTES:
                yield record, how
        return
    verb: How = "written" if re.search("(?i)write|save|send", callee) else "read"
    # A function that loads or saves may do so member by member, unless it is told the struct's size.
    moves_bytes = bool(re.search("(?i)read|write|recv|send", callee))
    for position, argument in enumerate(arguments):
        is_buffer = _BUFFER_POSITIONS.get(callee.lstrip("_")) == position
        if is_buffer or _points_to(argument.type) in (*_BYTES, "VOID"):
            found = [_record_behind(_bare(argument).type)] if moves_bytes else []
        else:
            found = list(_measured(argument))
        yield from ((record, verb) for record in found if record is not None)


def _in_conversion(expression: Cursor) -> Iterator[tuple[Cursor, How]]:
    if kind_of(expression) not in (*_CASTS, "BINARY_OPERATOR"):
        return
    operand = _bare(list(expression.get_children())[-1])
    if (record := _record_behind(expression.type)) is not None:
        source = _points_to(operand.type)
        # Containers and callbacks hand objects round as `void *` too; those have pointers in them.
        is_raw = source in _BYTES or (source == "VOID" and _could_be_stored(record.type))
        is_allocation = kind_of(operand) == "CALL_EXPR" and record in list(_measured(operand))
        if is_raw and not is_allocation:
            yield record, "cast"
    elif _points_to(expression.type) in _BYTES and (record := _record_behind(operand.type)) is not None:
        yield record, "cast"


def _bare(expression: Cursor) -> Cursor:
    """Without its brackets, its implicit conversions, and its casts to plain memory."""
    while True:
        kind = kind_of(expression)
        is_to_memory = kind in _CASTS and _points_to(expression.type) in (*_BYTES, "VOID")
        children = (
            list(expression.get_children())
            if is_to_memory or kind in ("PAREN_EXPR", "UNEXPOSED_EXPR")
            else []
        )
        if not children or (len(children) > 1 and not is_to_memory):
            return expression
        inner = children[-1]
        if is_to_memory and _points_to(expression.type) in _BYTES and _points_to(_bare(inner).type) == "VOID":
            return expression
        expression = inner


def _measured(expression: Cursor) -> Iterator[Cursor | None]:
    """The structs whose ``sizeof`` it has."""
    for each in expression.walk_preorder():
        if kind_of(each) == "CXX_UNARY_EXPR" and (inside := list(each.get_children())):
            measured = element_type(inside[-1].type)
            # `sizeof(Entry *)` has the same child as `sizeof(Entry)`, and only its longer extent tells.
            is_pointer = kind_of(inside[-1]) == "TYPE_REF" and any(
                token.spelling == "*" for token in each.get_tokens()
            )
            if kind_of(measured) == "RECORD" and not is_pointer:
                yield measured.get_declaration().get_definition()


def _target(type_: ClangType) -> ClangType | None:
    type_ = type_.get_canonical()
    if kind_of(type_) == "POINTER":
        return element_type(type_.get_pointee())
    return element_type(type_) if kind_of(type_).endswith("ARRAY") else None


def _points_to(type_: ClangType) -> str:
    return "" if (target := _target(type_)) is None else kind_of(target)


def _record_behind(type_: ClangType) -> Cursor | None:
    target = _target(type_)
    record = None if target is None else target.get_declaration().get_definition()
    return record if record is not None and kind_of(record) in RECORDS else None


def _could_be_stored(record: ClangType) -> bool:
    members = (element_type(field.type) for field in record.get_fields())
    return bool(record.is_pod()) and not any(kind_of(member) == "POINTER" for member in members)
