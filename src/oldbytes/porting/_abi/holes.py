"""The bits of a struct that no member uses, and why each run of them is there."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from oldbytes.core import uncovered

from .c_types import Member, Placed, Struct, inner_prefix, round_up, walk
from .platforms import Abi


@dataclass(frozen=True)
class Hole:
    bit_offset: int
    bit_size: int
    after: str
    """The path of the member that it follows; empty at the start."""
    reason: str
    repeats: int = 1
    """A hole in an array's items is described for the first, and is in every one."""


def find_holes(placed: Placed) -> list[Hole]:
    """In order of offset. Padding that a union's other member or a derived class uses is no hole."""
    unused = _unused(placed.struct)
    holes = []
    for gap in sorted(_gaps(placed.abi, placed.struct, "", 0, 1), key=lambda gap: gap.bit_offset):
        gap_end = gap.bit_offset + gap.bit_size
        index = bisect_left(unused, gap.bit_offset + 1, key=lambda span: span[1])
        while index < len(unused) and unused[index][0] < gap_end:
            start, end = max(unused[index][0], gap.bit_offset), min(unused[index][1], gap_end)
            if start < end:
                holes.append(replace(gap, bit_offset=start, bit_size=end - start))
                unused[index] = (end, unused[index][1])
            index += 1
    return holes


def _unused(struct: Struct) -> list[tuple[int, int]]:
    used = []
    for _, member in walk(struct):
        inner = member.type.element.struct
        used.append((member.bit_offset + (8 * inner.size_bytes if inner else 0), member.bit_end))
    return list(uncovered((span for span in used if span[0] < span[1]), 0, 8 * struct.size_bytes))


def _gaps(
    abi: Abi, struct: Struct, prefix: str, bit_start: int, repeats: int, *, with_tail: bool = True
) -> Iterator[Hole]:
    """The gaps that each struct has when it is looked at alone."""
    reached, after = 0, ""
    previous: Member | None = None
    members = sorted(struct.members, key=lambda member: member.bit_offset)
    for member, following in zip_longest(members, members[1:]):
        if member.bit_offset > reached:
            reason = _why_before(abi, struct, previous, member, reached, prefix)
            yield Hole(bit_start + reached, member.bit_offset - reached, after, reason, repeats)
        start, end, inner = bit_start + member.bit_offset, member.bit_end, member.type.element.struct
        if member.is_filler:
            yield Hole(start, member.bit_size, after, "an unnamed bit-field reserves them", repeats)
        elif inner and inner.size_bytes and member.bit_size:
            lends_tail = member.role == "base" and (
                following.bit_offset < end if following else not with_tail
            )
            end = member.bit_offset + inner.data_bits if lends_tail else end
            count = repeats * (member.type.size_bytes // inner.size_bytes)
            inside = _gaps(abi, inner, prefix + inner_prefix(member), start, count, with_tail=not lends_tail)
            lead = prefix + member.name if member.name else after
            yield from (hole if hole.after else replace(hole, after=lead) for hole in inside)
        if end >= reached:
            reached, previous = end, member
            after = _last_path(member, prefix) or after
    size_bits = 8 * struct.size_bytes if with_tail else struct.data_bits
    if size_bits > reached:
        reason = _why_at_end(abi, struct, previous, reached, size_bits)
        yield Hole(bit_start + reached, size_bits - reached, after, reason, repeats)


def _last_path(member: Member, prefix: str) -> str:
    if member.name:
        return prefix + member.name
    inside = list(member.type.struct.fields()) if member.type.struct else []
    return prefix + inside[-1].name if inside else ""


def _call(member: Member, prefix: str) -> str:
    if member.name:
        return f"{prefix}{member.name} ({member.type.spelling})"
    if member.role == "base":
        return f"the base class {member.type.spelling}"
    return f"the anonymous {member.type.struct.keyword}" if member.type.struct else "an unnamed bit-field"


def _why_before(
    abi: Abi, struct: Struct, previous: Member | None, member: Member, reached: int, prefix: str
) -> str:
    called = _call(member, prefix)
    after_bits = previous is not None and previous.role == "bit-field"
    if member.is_filler and member.bit_size == 0:
        return "a bit-field of width 0 closes the unit"
    if member.role == "bit-field" and not member.aligned_bytes:
        if abi.is_microsoft and not after_bits:
            return f"Microsoft's compiler gives the bit-field {called} a whole aligned unit of its type"
        if abi.is_microsoft and previous and previous.type.size_bytes != member.type.size_bytes:
            return f"Microsoft's compiler starts a new unit at {called}, as the size of the type changes"
        return f"the bit-field {called} may not straddle two {member.type.size_bytes}-byte units"
    if after_bits and member.bit_offset == round_up(reached, 8):
        return f"{called} must start on a whole byte"
    natural = min(member.type.align_bytes, struct.align_bytes)
    if round_up(reached, 8 * natural) == member.bit_offset and not member.aligned_bytes:
        packing = f" (packing lowers it from {member.type.align_bytes})"
        return f"{called} must start at a multiple of {natural}" + packing * (
            natural < member.type.align_bytes
        )
    if after_bits and abi.is_microsoft and not member.aligned_bytes:
        return f"Microsoft's compiler lets nothing share a unit with bit-fields, so {called} starts after it"
    if member.aligned_bytes:
        return f"{called} is declared with an alignment of its own"
    if previous and previous.role == "vtable":
        return f"Microsoft's compiler pads the vtable pointer to the class's alignment, {struct.align_bytes}"
    if previous and previous.role == "base":
        return f"{called} may not share an address with a base class"
    return f"{called} must start at a multiple of its packed alignment"


def _why_at_end(abi: Abi, struct: Struct, last: Member | None, reached: int, size_bits: int) -> str:
    whose = struct.name or f"the {struct.keyword}"
    if reached == 0:
        return f"{whose} is empty, but must have a size"
    if last and last.role == "bit-field":
        if size_bits == round_up(reached, 8):
            return "the bit-fields leave part of their last byte unused"
        if abi.is_microsoft and size_bits > round_up(reached, 8 * struct.align_bytes):
            return "Microsoft's compiler keeps the whole of a bit-field's unit"
    return f"the size of {whose} is rounded up to its alignment, {struct.align_bytes}, for the sake of arrays"
