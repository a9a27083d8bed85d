"""A comparison as tables for people, and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from .._abi.c_types import Member, Placed, spell_bits, walk
from .._abi.holes import Hole, find_holes
from .._abi.platforms import name_abis
from .hazards import check_size, find_hazards


class Comparison:
    """One struct under each of the ABIs that were asked for. `compare_layouts` makes these."""

    def __init__(self, name: str, layouts: Sequence[Placed]) -> None:
        self.name = name
        self.layouts = layouts
        self.abi_names = [placed.abi.name for placed in layouts]

    def to_json(self) -> dict[str, Any]:
        """What ``c layout --json`` prints for this struct."""
        return Report(self).to_json()


class Report:
    """A comparison with its holes, and with the problems of reading the struct from a file."""

    def __init__(self, comparison: Comparison, expected_size_bytes: int | None = None) -> None:
        self.comparison = comparison
        self.holes = {placed.abi.name: find_holes(placed) for placed in comparison.layouts}
        self.hazards = list(find_hazards(comparison.name, comparison.layouts, self.holes))
        self.errors = []
        if expected_size_bytes is not None:
            self.errors = check_size(comparison.name, comparison.layouts, expected_size_bytes)

    @property
    def title(self) -> str:
        struct = self.comparison.layouts[0].struct
        return f"{struct.keyword} {self.comparison.name} ({struct.file}:{struct.line})"

    def to_json(self) -> dict[str, object]:
        return {
            "struct": self.comparison.name,
            "abis": {placed.abi.name: _layout_json(placed) for placed in self.comparison.layouts},
            "holes": {abi: [asdict(hole) for hole in holes] for abi, holes in self.holes.items()},
            "problems": [problem.to_json() for problem in (*self.errors, *self.hazards)],
        }

    def rows(self) -> list[list[str]]:
        """A header, then each member with its type and a cell for each ABI. Holes lie between them."""
        columns = [_column(placed, self.holes[placed.abi.name]) for placed in self.comparison.layouts]
        rows = [["member", "type", *self.comparison.abi_names]]
        for key in merge_orders([list(column) for column in columns]):
            cells = [column.get(key) for column in columns]
            label, type_, _ = next(cell for cell in cells if cell)
            rows.append([label, type_, *(cell[2] if cell else "-" for cell in cells)])
        structs = [placed.struct for placed in self.comparison.layouts]
        rows.append(["size", "", *(str(struct.size_bytes) for struct in structs)])
        rows.append(["alignment", "", *(str(struct.align_bytes) for struct in structs)])
        return rows

    def hole_sentences(self) -> list[str]:
        """One for each hole, shared by the ABIs that agree on it."""
        abis: dict[str, list[str]] = defaultdict(list)
        places: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        for abi, holes in self.holes.items():
            for hole in holes:
                times = f", {hole.repeats:,} times," if hole.repeats > 1 else ""
                where = f"after {hole.after}" if hole.after else "at the start"
                lead = f"{spell_bits(hole.bit_size)}{times} {where}"
                places[hole.after][lead, hole.reason] = None
                abis[lead + hole.reason].append(abi)
        return [
            f"{lead} under {name_abis(abis[lead + reason], self.holes)}: {reason}"
            for after in merge_orders([[hole.after for hole in holes] for holes in self.holes.values()])
            for lead, reason in places[after]
        ]


def merge_orders(orders: Iterable[Sequence[str]]) -> list[str]:
    """Every key once. One that only a later order has goes after the key that it follows there."""
    following: dict[str | None, str | None] = {None: None}
    for order in orders:
        previous = None
        for key in order:
            if key not in following:
                following[key], following[previous] = following[previous], key
            previous = key
    merged, current = [], following[None]
    while current is not None:
        merged.append(current)
        current = following[current]
    return merged


def _layout_json(placed: Placed) -> dict[str, object]:
    fields = [
        {"name": member.name, "bit_offset": member.bit_offset, "bit_size": member.bit_size}
        for member in placed.struct.fields()
        if member.role != "vtable"
    ]
    return {"size": placed.struct.size_bytes, "align": placed.struct.align_bytes, "fields": fields}


def _column(placed: Placed, holes: Sequence[Hole]) -> dict[str, tuple[str, str, str]]:
    """The label, type and cell of each row, by a key that is the same under every ABI."""
    spans: dict[str, list[Hole]] = defaultdict(list)
    for hole in holes:
        spans[hole.after].append(hole)
    column = {}

    def add_holes(after: str) -> None:
        if found := spans.pop(after, None):
            cell = " ".join(_span(hole.bit_offset, hole.bit_size) for hole in found)
            column[f"after {after}"] = ("  (hole)", "", cell)

    add_holes("")
    open_paths: list[str] = []
    for path, member in walk(placed.struct):
        while open_paths and not path.startswith((f"{open_paths[-1]}.", f"{open_paths[-1]}[")):
            add_holes(open_paths.pop())
        key = path if path not in column else f"{path} {len(column)}"  # Two bases may share a name.
        column[key] = (path, _type_label(member), _span(member.bit_offset, member.bit_size))
        open_paths.append(path)
    for path in reversed(open_paths):
        add_holes(path)
    return column


def _type_label(member: Member) -> str:
    return member.type.spelling + (f" : {member.bit_size}" if member.role == "bit-field" else "")


def _span(bit_offset: int, bit_size: int) -> str:
    if bit_offset % 8 or bit_size % 8:
        return f"{bit_offset // 8}.{bit_offset % 8}+{bit_size}b"
    return f"{bit_offset // 8}+{bit_size // 8}"
