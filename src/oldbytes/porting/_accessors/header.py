"""Choosing the records of a header, and putting it together."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import Enum
from typing import Literal

from oldbytes.core import InvalidValueError, Problem, UnsupportedError, warn
from oldbytes.layout import ByteOrder, Record, RecordInfo, describe

from .._abi.c_types import spell_bits
from .expressions import Expressions, guarded
from .naming import Case, Naming
from .slots import has_fixed_place, overlays, own_slots
from .styles import InlineWriter, MacroWriter, StructWriter, Writer
from .words import comment, snake_case

Style = Literal["inline", "macros", "struct"]
_WRITERS: dict[str, type[Writer]] = {"inline": InlineWriter, "macros": MacroWriter, "struct": StructWriter}
STYLES = tuple(_WRITERS)

_INCLUDES = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>"


def accessor_header(
    *records: type[Record] | Mapping[str, type[Record]],
    style: Style = "inline",
    endian: ByteOrder | None = None,
    prefix: str = "",
    case: Case | None = None,
    rename: Mapping[str, str] | None = None,
    wrap: Mapping[str, str] | None = None,
) -> str:
    """A header for C99 and C++ that assumes nothing about alignment or the host's byte order.

    It covers the ``records`` and those inside them, as far as their sizes are fixed. The rest is named
    in a comment and in a warning. Records in a mapping are called by their keys.
    """
    if style not in _WRITERS:
        raise InvalidValueError(f"there is no style {style}; the styles are {', '.join(STYLES)}")
    expressions = Expressions(scummvm=style == "macros")
    sections: dict[str, None] = {}
    left_out: dict[str, None] = {}
    named = [
        pair
        for each in records
        for pair in (each.items() if isinstance(each, Mapping) else [(each.__name__, each)])
    ]
    families = [_inner_first(record, endian) for _, record in named]
    for (name, record), infos in zip(named, families, strict=True):
        infos[record] = replace(infos[record], name=name)
    naming = Naming(prefix, case, rename or {}, wrap or {})
    naming.check({key for infos in families for record, info in infos.items() for key in _keys(record, info)})
    for infos in families:
        left_out |= {sentence: None for info in infos.values() for sentence in _left_out(info)}
        sections |= dict.fromkeys(_sections(infos, _WRITERS[style](expressions, naming)))
    if not sections:
        raise UnsupportedError(
            f"there is no record of fixed size to make accessors for: {'; '.join(left_out)}; "
            "declare the fixed part as a record of its own"
        )
    names = ", ".join(name for name, _ in named)
    for sentence in left_out:
        warn(Problem("left-out", "warning", f"left out {sentence}"))
    heading = [
        comment(f"Made by oldbytes c accessors from {names}. Change the declaration, not this file."),
        *(comment(f"Left out {sentence}.") for sentence in left_out),
    ]
    return "\n\n".join(["\n".join(heading), _INCLUDES, *expressions.support(), *sections]) + "\n"


def _keys(record: type[Record], info: RecordInfo) -> Iterator[str]:
    """What the user may call the record and its fields."""
    yield info.name
    for each in (info, *overlays(record, info)):
        for field in each.fields:
            yield from (field.name, f"{info.name}.{field.name}")


def _sections(infos: dict[type[Record], RecordInfo], writer: Writer) -> Iterator[str]:
    fixed = {record: info for record, info in infos.items() if info.size_bytes is not None}
    for enum in {slot.field.enum: None for info in fixed.values() for slot in own_slots(info, writer.naming)}:
        if enum:
            yield _section(enum.__name__, [_enumerators(enum, writer)])
    for record, info in fixed.items():
        # Every field may pin another order than its record's, as those of a Kaitai description do.
        orders = {field.endian for field in info.fields if field.endian}
        order = f", {info.endian}-endian" if info.endian and (info.endian in orders or not orders) else ""
        title = comment(f"{info.name}: {spell_bits(8 * (info.size_bytes or 0))}{order}")
        yield f"{title}\n{_section(info.name, list(writer.record(record, info)))}"


def _inner_first(outer: type[Record], endian: ByteOrder | None) -> dict[type[Record], RecordInfo]:
    """Every record once, in the byte order of its first use, and after those that it holds."""
    orders = {outer: endian, **describe(outer, endian=endian).records}
    infos = {record: describe(record, endian=order) for record, order in orders.items()}
    done: dict[type[Record], RecordInfo] = {}

    def add(record: type[Record]) -> None:
        if record not in done:
            for slot in own_slots(infos[record], Naming()):
                if slot.form == "record" and slot.field.record:
                    add(slot.field.record)
            done[record] = infos[record]

    for record in infos:
        add(record)
    return done


def _left_out(info: RecordInfo) -> Iterator[str]:
    if info.size_bytes is None:
        yield f"{info.name} (with {', '.join(field.name for field in info.fields)}), whose size varies"
    else:
        for field in info.fields:
            if not has_fixed_place(field):
                yield f"{info.name}.{field.name}, whose place or size varies"


def _enumerators(enum: type[Enum], writer: Writer) -> str:
    lines = []
    for name, member in enum.__members__.items():
        constant = writer.names.claim(
            f"{writer.naming.prefix}{snake_case(enum.__name__)}_{snake_case(name)}".upper()
        )
        lines.append(f"#define {constant} {_literal(member.value)}")
    return "\n".join(lines)


def _literal(number: int) -> str:
    if number == -1 << 63:
        return "INT64_MIN"  # C has no negative literals, and its opposite does not fit.
    return f"({number})" if number < 0 else f"{number}u" if number >= 1 << 63 else str(number)


def _section(name: str, blocks: list[str]) -> str:
    """The guard depends on the code: two headers may share a record, but not disagree about it in silence."""
    code = "\n\n".join(blocks)
    return guarded(f"OLDBYTES_{snake_case(name).upper()}_{zlib.crc32(code.encode()):08X}", f"\n{code}\n")
