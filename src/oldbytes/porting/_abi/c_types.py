"""C types as one ABI lays them out, with no trace of the parser."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from oldbytes.core import plural

from .platforms import Abi

Kind = Literal["int", "char", "bool", "float", "enum", "pointer", "struct", "array", "other"]
Variation = Literal["long", "long double", "pointer-sized", "library", "wchar_t", "enum", "memory model"]


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


@dataclass(frozen=True, slots=True)
class CType:
    """``char`` is plain char only: signed and unsigned char are ``int``."""

    kind: Kind
    spelling: str
    size_bytes: int
    align_bytes: int
    signed: bool = False
    varies: Variation | None = None
    """Why its size depends on the compiler."""
    has_own_alignment: bool = False
    """Whether a typedef changed it."""
    item: CType | None = None
    count: int = 0
    struct: Struct | None = None
    enum_name: str = ""
    enumerators: tuple[tuple[str, int], ...] = ()

    @property
    def element(self) -> CType:
        """What is left when every array dimension is taken off."""
        return self.item.element if self.item else self

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.count, *self.item.shape) if self.item else ()


@dataclass(frozen=True, slots=True)
class Member:
    """Bits count in the order of allocation: from the top of a byte on big-endian machines."""

    name: str
    """Empty for a base class, an anonymous struct or union, and an unnamed bit-field."""
    type: CType
    bit_offset: int
    bit_size: int
    role: Literal["field", "bit-field", "base", "vtable"] = "field"
    packed: bool = False
    aligned_bytes: int = 0
    """What an attribute asks for, or 0."""

    @property
    def bit_end(self) -> int:
        return self.bit_offset + self.bit_size

    def moved(self, bit_count: int) -> Member:
        return replace(self, bit_offset=self.bit_offset + bit_count) if bit_count else self

    @property
    def is_filler(self) -> bool:
        return self.role == "bit-field" and not self.name


@dataclass(frozen=True, slots=True, eq=False)
class Struct:
    """A struct, union or class."""

    name: str
    keyword: str
    members: tuple[Member, ...]
    size_bytes: int
    align_bytes: int
    file: str
    line: int
    packed: bool = False
    is_plain: bool = True
    """Plain old data as C++98 has it. A derived class may use the tail padding of any other."""

    @property
    def has_vtable(self) -> bool:
        return any(m.role == "vtable" or (m.role == "base" and _has_vtable(m)) for m in self.members)

    @property
    def data_bits(self) -> int:
        """Where the last member ends, in whole bytes: the size without the tail padding."""
        ends = (
            member.bit_offset + member.type.struct.data_bits
            if member.role == "base" and member.type.struct and not member.type.struct.is_plain
            else member.bit_end
            for member in self.members
        )
        return round_up(max(ends, default=0), 8)

    def fields(self) -> Iterator[Member]:
        """The named members, with those of base classes and anonymous members moved into place."""
        for member in self.members:
            if member.name:
                yield member
            elif member.type.struct:
                for inner in member.type.struct.fields():
                    yield inner.moved(member.bit_offset)


def _has_vtable(member: Member) -> bool:
    return member.type.struct is not None and member.type.struct.has_vtable


@dataclass(frozen=True)
class Placed:
    """A struct under one ABI."""

    abi: Abi
    struct: Struct


def walk(struct: Struct, prefix: str = "", bit_start: int = 0) -> Iterator[tuple[str, Member]]:
    """Every named member at any depth, with its path. Of an array, only the first item is entered."""
    for member in struct.fields():
        moved = member.moved(bit_start)
        yield prefix + member.name, moved
        inner = member.type.element.struct
        if inner and member.bit_size:
            yield from walk(inner, prefix + inner_prefix(member), moved.bit_offset)


def inner_prefix(member: Member) -> str:
    """What the paths of the members inside this one start with."""
    return f"{member.name}{'[0]' * len(member.type.shape)}." if member.name else ""


def spell_bits(bit_count: int) -> str:
    count, unit = (bit_count, "bit") if bit_count % 8 else (bit_count // 8, "byte")
    return plural(count, unit)
