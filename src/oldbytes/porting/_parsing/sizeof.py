"""Correcting ``sizeof``, ``alignof`` and ``offsetof`` where clang's layouts are not the ABI's.

A macro numbers each use and leaves a marker that holds the operand's type. Once the true values are
known, the header is parsed again with them in place, so clang still does all the arithmetic.
"""

import re
from collections.abc import Iterator

from oldbytes.core import UnsupportedError

from .._abi.c_types import CType
from .._abi.platforms import Abi
from .diagnostics import Complaint
from .libclang import ClangType, Unit, kind_of
from .parser import Parser
from .type_reader import Reader

_OPERATORS = re.compile(rb"sizeof|align(?:of|as)|offsetof", re.IGNORECASE)
_MISJUDGED = re.compile(rb"long\s+double|:\s*\w+\s*[;,]|\b_{0,2}(?:far|huge)\b")
_TEMPLATE_ARGUMENT = re.compile(rb"\b(?:class|typename)\s+(\w+)\s*[,>=]")
_USE = re.compile(
    rb"\bsizeof\s*\(\s*(?P<operand>\w+)|\bsizeof\b(?!\s*\()|offsetof\s*\([^()\[]*\[(?!(?:0|[1-9]\d*)\])"
)
# The marker's own `sizeof` has no bracket after it, so that it is not taken for a use.
_MACROS = """
#define __oldbytes_second(first, second, ...) second
#define __oldbytes_pick(...) __oldbytes_second(__VA_ARGS__, ~)
#define __oldbytes_marked(n, what, guess, ...) \
    (0 * sizeof !(__typeof__(__VA_ARGS__) *)("oldbytes " #n " " what) \
     + __oldbytes_pick(__oldbytes_##n, guess))
#define __oldbytes_use(...) __oldbytes_marked(__VA_ARGS__)
#define sizeof(...) __oldbytes_use(__COUNTER__, "size", (sizeof(__VA_ARGS__)), __VA_ARGS__)
#define __builtin_offsetof(type, member) \
    __oldbytes_use(__COUNTER__, "." #member, (__builtin_offsetof(type, member)), type)
"""
_ALIGN_MACRO = '#define {0}(...) __oldbytes_use(__COUNTER__, "align", ({0}(__VA_ARGS__)), __VA_ARGS__)\n'


def is_used(parser: Parser) -> bool:
    texts = [*map(parser.sources.code, parser.files), *(define.encode() for define in parser.options.defines)]
    return any(map(_OPERATORS.search, texts))


def estimates(parser: Parser, abi: Abi) -> list[Complaint]:
    """The uses that the macros cannot reach, if the source has any type whose size clang gets wrong."""
    codes = {path: parser.code_of(path) for path in parser.files}
    if not abi.has_own_rules or not any(map(_MISJUDGED.search, codes.values())):
        return []
    text = f"this cannot be worked out under {abi.name}; write it in brackets, with a plain type or number"
    found = []
    for path, code in codes.items():
        arguments = set(_TEMPLATE_ARGUMENT.findall(code))
        for use in _USE.finditer(code):
            if use["operand"] is None or use["operand"] in arguments:
                found.append(Complaint(text, path, use.start(), code.count(b"\n", 0, use.start()) + 1, 1))
    return found


def macros(parser: Parser, values: dict[int, int]) -> str:
    """What to put before the header."""
    words = ["_Alignof", "__alignof__", "__alignof", *(["alignof"] if parser.language == "c++" else [])]
    known = (f"#define __oldbytes_{number} ~, {value}u\n" for number, value in values.items())
    return "".join([_MACROS, *map(_ALIGN_MACRO.format, words), *known])


def true_values(unit: Unit, reader: Reader, abi: Abi) -> dict[int, int]:
    """The value of each use by its number, leaving out those in templates and of unsupported types."""
    values = {}
    for number, what, operand in _uses(unit):
        try:
            measured = reader.type(operand) if operand.get_size() >= 0 else None
        except UnsupportedError:
            continue
        if measured is None or (not abi.has_own_rules and measured.element.struct is None):
            continue
        if (value := _measure(measured, what)) is not None:
            values[number] = value
    return values


def _uses(unit: Unit) -> Iterator[tuple[int, str, ClangType]]:
    pending = [(unit.cursor, None)]
    while pending:
        cursor, cast = pending.pop()
        kind = kind_of(cursor)
        if kind == "STRING_LITERAL" and cast is not None:
            if marker := re.fullmatch(r'"oldbytes (\d+) (.+)"', cursor.spelling):
                yield int(marker[1]), marker[2], cast.type.get_pointee()
        else:
            pending += [
                (child, cursor if kind == "CSTYLE_CAST_EXPR" else cast) for child in cursor.get_children()
            ]


def _measure(measured: CType, what: str) -> int | None:
    if what in ("size", "align"):
        return measured.size_bytes if what == "size" else measured.align_bytes
    offset = 0
    for name, index in re.findall(r"\.\s*(\w+)|\[([^\[\]]*)\]?", what):
        members = {member.name: member for member in measured.struct.fields()} if measured.struct else {}
        if name in members:
            offset, measured = offset + members[name].bit_offset // 8, members[name].type
        elif re.fullmatch("0|[1-9][0-9]{0,17}", index) and measured.item:
            offset, measured = offset + int(index) * measured.item.size_bytes, measured.item
        else:
            return None
    return offset
