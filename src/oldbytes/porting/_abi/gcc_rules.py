"""GCC's layout rules, for where clang does not follow them: on m68k, and for a few odd bit-fields.

On m68k nothing needs more than an even address, and a bit-field takes the next free bit whatever its
type. C++ classes follow the Itanium ABI. Packed to a byte, the same rules serve for 16-bit DOS.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .c_types import Member, Struct, round_up
from .platforms import M68K, Abi

LONG_DOUBLE_BYTES = {"m68k": 12, "dos16": 10}


def is_disputed(member: Member, default_pack: int | None) -> bool:
    """Whether clang may place a member otherwise than GCC, on an ABI where the two usually agree."""
    if member.role != "bit-field":
        return False
    is_aligned = bool(member.aligned_bytes) or member.type.has_own_alignment
    return is_aligned or (member.bit_size == 0 and default_pack is not None)


def differs_between_dos_compilers(struct: Struct) -> bool:
    """Borland's bit-fields take whole bytes and may cross a word; Microsoft's take units of their type."""
    start = end = unit = 0
    for member in (*struct.members, None):
        is_bits = member is not None and member.role == "bit-field"
        if unit and (
            member is None or not is_bits or 8 * member.type.size_bytes != unit or struct.keyword == "union"
        ):
            if round_up(end - start, 1 if is_bits else 8) != round_up(end - start, unit):
                return True
            unit = 0
        if member is not None and is_bits:
            start, unit = (start, unit) if unit else (member.bit_offset, 8 * member.type.size_bytes)
            end = member.bit_end
            if not member.bit_size or (member.bit_offset - start) % unit + member.bit_size > unit:
                return True
    return False


@dataclass(frozen=True)
class Rules:
    """Those in force for one struct."""

    abi: Abi
    pack: int | None
    """From a pragma, or else the default."""
    default_pack: int | None
    cplusplus: bool

    def lay_out(self, struct: Struct, aligned_bytes: int) -> Struct:
        """Give a struct its offsets, size and alignment."""
        placed = []
        align_bits = 8 * max(aligned_bytes, 1)
        free_bit = end_bit = 0
        empty_classes: set[tuple[Struct, int]] = set()
        is_union = struct.keyword == "union"
        for member in _allocation_order(struct):
            start = 0 if is_union else free_bit
            if member.role == "bit-field":
                offset, step = self._place_bits(struct, member, start)
            else:
                step = self._align_bits(struct, member)
                offset = round_up(start, step)
            base = member.type.struct if member.role == "base" else None
            takes_no_room = base is not None and _is_empty(base)
            offset = 0 if takes_no_room else offset
            # Two objects of one empty class must not share an address.
            while empty_classes and not empty_classes.isdisjoint(_empty_classes(member, offset)):
                offset = max(offset + step, round_up(start, step))
            if base:
                empty_classes.update(_empty_classes(member, offset))
            size = base.data_bits if base and not base.is_plain and not takes_no_room else member.bit_size
            free_bit = free_bit if takes_no_room else offset + size
            end_bit = max(end_bit, offset + size)
            align_bits = max(align_bits, step)
            placed.append(replace(member, bit_offset=offset))
        size_bits = round_up(max(end_bit, self.cplusplus), align_bits)
        return replace(struct, members=tuple(placed), size_bytes=size_bits // 8, align_bytes=align_bits // 8)

    def _align_bits(self, struct: Struct, member: Member) -> int:
        inner = member.type.element.struct
        can_be_packed = member.role != "base" and (inner is None or inner.is_plain or inner.packed)
        packed = member.packed or (struct.packed and can_be_packed)
        return _capped(8 * max(member.aligned_bytes, 1 if packed else member.type.align_bytes), self.pack)

    def _place_bits(self, struct: Struct, member: Member, start: int) -> tuple[int, int]:
        """A bit-field's offset, and the alignment that it gives the struct."""
        width, unit, asked = member.bit_size, 8 * member.type.align_bytes, 8 * member.aligned_bytes
        packed = member.packed or struct.packed
        aligns_struct = bool(member.name) or self.abi.is_arm or self.abi is M68K
        if width == 0:
            step = _capped(max(asked, 16 if self.abi is M68K else unit), self.default_pack)
            return round_up(start, step), step if aligns_struct else 8
        # One that is as wide as an integer, and happens to lie where that could, is treated as one.
        whole = min(width, 8 * self.abi.largest_align_bytes)
        is_integer = width in (8, 16, 32, 64) and start % whole == 0 and not packed
        whole = min(whole, 32) if self.abi.name == "sysv-x86" and not asked else whole
        step = _capped(max(asked, whole if is_integer else 1), self.pack)
        offset = round_up(start, step)
        if self.abi.has_own_rules:
            return offset, step
        straddles = round_up(offset % unit + width, unit) > 8 * member.type.size_bytes
        if straddles and not (packed or self.pack or is_integer):
            offset = round_up(offset, unit)
        unit = 8 if packed and not self.pack else _capped(unit, self.pack)
        return offset, max(step, unit) if aligns_struct else 8


def _capped(align_bits: int, pack: int | None) -> int:
    return min(align_bits, 8 * pack) if pack else align_bits


def _allocation_order(struct: Struct) -> list[Member]:
    """The first base class with a vtable goes first, and lends it."""
    members = list(struct.members)
    for index, member in enumerate(members):
        if member.role == "base" and member.type.struct and member.type.struct.has_vtable:
            return [members.pop(index), *members]
    return members


def _is_empty(struct: Struct) -> bool:
    return all(
        _is_empty(member.type.struct)
        if member.role == "base" and member.type.struct
        else member.is_filler and member.bit_size == 0
        for member in struct.members
    )


def _empty_classes(member: Member, bit_offset: int) -> Iterator[tuple[Struct, int]]:
    struct = member.type.element.struct
    if struct:
        if _is_empty(struct):
            yield struct, bit_offset
        for inner in struct.members:
            yield from _empty_classes(inner, bit_offset + inner.bit_offset)
