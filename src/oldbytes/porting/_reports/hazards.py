"""What makes a struct unsafe to read straight from a file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from oldbytes.core import Problem, Severity

from .._abi.c_types import Member, Placed, Struct, spell_bits, walk
from .._abi.holes import Hole
from .._abi.platforms import name_abis

_NAMED_MEMBERS = 6
_RULES: tuple[tuple[str, Callable[[Member], bool], str], ...] = (
    (
        "vtable",
        lambda member: member.role == "vtable",
        "virtual methods add a hidden pointer, and reading over it crashes the next call; "
        "keep the stored members in a plain struct",
    ),
    (
        "pointer",
        lambda member: member.role != "vtable" and member.type.element.kind == "pointer",
        "a pointer is 4 or 8 bytes, and an address in a file means nothing; store an index or an offset",
    ),
    (
        "memory-model",
        lambda member: member.type.element.varies == "memory model",
        "a pointer that is neither near nor far is taken for near, as in the compilers' default, the small "
        "model; if the engine was built in another, name it with --memory-model",
    ),
    (
        "long",
        lambda member: member.type.element.varies == "long",
        "long is 4 bytes on Windows and 32-bit machines, and 8 on other 64-bit ones; use int32_t or uint32_t",
    ),
    (
        "pointer-sized",
        lambda member: member.type.element.varies == "pointer-sized",
        "an integer as wide as a pointer is 4 or 8 bytes; use a type of fixed width",
    ),
    (
        "library-type",
        lambda member: member.type.element.varies == "library",
        "each C library chooses the size of time_t, off_t and the like, and some have changed it; "
        "use a type of fixed width",
    ),
    (
        "long-double",
        lambda member: member.type.element.varies == "long double",
        "long double is 8, 12 or 16 bytes, in several unrelated formats; use double",
    ),
    (
        "wchar",
        lambda member: member.type.element.varies == "wchar_t",
        "wchar_t is 2 bytes on Windows and 4 elsewhere; use uint16_t or uint32_t",
    ),
    (
        "enum",
        lambda member: member.type.element.varies == "enum",
        "each compiler chooses an enum's size and sign for itself; store an integer of fixed width",
    ),
    (
        "bit-field-order",
        lambda member: member.role == "bit-field",
        "bit-fields fill a unit from the low bit on little-endian machines and from the high bit on "
        "big-endian ones, and compilers group them differently; read a word and mask it",
    ),
    (
        "byte-order",
        lambda member: (
            member.type.element.kind not in ("struct", "pointer")
            and member.type.element.size_bytes > 1
            and (member.role != "bit-field" or member.bit_size > 8)
        ),
        "little-endian and big-endian machines store the bytes of a number in opposite order; "
        "read it in the file's byte order",
    ),
)


def find_hazards(
    name: str, layouts: Sequence[Placed], holes: Mapping[str, Sequence[Hole]]
) -> Iterator[Problem]:
    """``holes`` has those of each ABI."""
    sizes = {placed.abi.name: 8 * placed.struct.size_bytes for placed in layouts}
    if len(set(sizes.values())) > 1:
        message = f"the size depends on the compiler: {_amounts(sizes, layouts)}"
        yield _problem(name, layouts, "size-varies", message)
    padding = {
        abi: sum(hole.bit_size * hole.repeats for hole in found) for abi, found in holes.items() if found
    }
    if padding:
        message = f"it has padding, which the file may not have: {_amounts(padding, layouts)}"
        yield _problem(name, layouts, "padding", message)
    members = [entry for placed in layouts for entry in _stored_members(placed.struct, "")]
    for code, applies, message in _RULES:
        if paths := list(dict.fromkeys(path for path, member in members if applies(member))):
            more = f" and {len(paths) - _NAMED_MEMBERS:,} more" if len(paths) > _NAMED_MEMBERS else ""
            yield _problem(name, layouts, code, f"{', '.join(paths[:_NAMED_MEMBERS])}{more}: {message}")


def _stored_members(struct: Struct, prefix: str) -> Iterator[tuple[str, Member]]:
    """The items of a flexible array take no room in the struct, but are read from the file too."""
    for path, member in walk(struct, prefix):
        yield path, member
        if not member.bit_size and member.type.item and (inner := member.type.element.struct):
            yield from _stored_members(inner, f"{path}[0].")


def check_size(name: str, layouts: Sequence[Placed], size_bytes: int) -> list[Problem]:
    """An error if the struct has another size under any of its ABIs."""
    sizes = {placed.abi.name: 8 * placed.struct.size_bytes for placed in layouts}
    wrong = {abi: bits for abi, bits in sizes.items() if bits != 8 * size_bytes}
    message = f"expected {spell_bits(8 * size_bytes)}, found {_amounts(wrong, layouts)}"
    return [_problem(name, layouts, "wrong-size", message, is_error=True)] if wrong else []


def _amounts(bits_by_abi: Mapping[str, int], layouts: Sequence[Placed]) -> str:
    groups = defaultdict(list)
    for abi, bits in bits_by_abi.items():
        groups[bits].append(abi)
    return "; ".join(
        f"{spell_bits(bits)} under {name_abis(groups[bits], [placed.abi.name for placed in layouts])}"
        for bits in sorted(groups)
    )


def _problem(
    name: str, layouts: Sequence[Placed], code: str, message: str, *, is_error: bool = False
) -> Problem:
    struct = layouts[0].struct
    severity: Severity = "error" if is_error else "warning"
    return Problem(code, severity, message, file=struct.file, line=struct.line, where=name)
