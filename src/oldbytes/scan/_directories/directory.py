"""What was worked out about a directory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from oldbytes.core import abridged

from .._findings import Finding

ByteOrder = Literal["little", "big"]
Numbers: TypeAlias = NDArray[np.int64]


class Cell(NamedTuple):
    """A field, by its place in the file; for a column, that in its first entry."""

    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + self.size

    def overlaps(self, other: "Cell") -> bool:
        return self.offset < other.end and other.offset < self.end


def column(data: bytes, cell: Cell, order: ByteOrder, stride: int, count: int) -> Numbers:
    """``count`` unsigned numbers, ``stride`` bytes apart; fewer if the file ends first."""
    count = max(min(count, (len(data) - cell.end) // stride + 1), 0) if cell.offset >= 0 else 0
    code = f"{'<' if order == 'little' else '>'}u{cell.size}"
    return np.ndarray(count, code, data, cell.offset if count else 0, (stride,)).astype(np.int64)


class Table(NamedTuple):
    """Columns whose members fill the file. A member lies at ``base + unit * offset``."""

    order: ByteOrder
    stride: int
    count: int  # type: ignore[assignment]
    offsets: Cell | None
    sizes: Cell | None
    starts: Numbers
    ends: Numbers
    base: int = 0
    unit: int = 1

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in (self.offsets, self.sizes) if cell]


Meaning = Literal["count", "directory_offset", "directory_size", "data_offset", "file_size"]


class Stated(NamedTuple):
    """A number in the header or the footer that agrees with the table: it is ``meaning`` plus ``excess``."""

    cell: Cell
    meaning: Meaning
    excess: int = 0


@dataclass(frozen=True)
class Directory:
    """In a chain, each entry lies just before its member, and ``table.stride`` is the size of one."""

    table: Table
    start: int
    names: Cell | None
    stated: Sequence[Stated]
    has_closing_entry: bool
    is_chain: bool
    samples: Sequence[str]
    file_bytes: int

    @property
    def end(self) -> int:
        return self.start + self.table.stride * (1 if self.is_chain else self.table.count)

    @property
    def pads_with_spaces(self) -> bool:
        return any(name.endswith(" ") for name in self.samples)

    @property
    def member_count(self) -> int:
        return self.table.count - self.has_closing_entry

    def evidence(self) -> list[str]:
        table = self.table
        spans = np.unique(np.stack([table.starts, table.ends]), axis=1)
        share = (spans[1] - spans[0]).sum() / self.file_bytes
        if table.offsets is None:
            lines = ["its sizes add up to the end of the file"]
        elif table.sizes is None:
            lines = [f"its offsets only rise, and span {share:.0%} of the file"]
        else:
            lines = [f"its members cover {share:.0%} of the file without overlapping"]
        lines += [
            f"0x{each.cell.offset:X} holds the {each.meaning.replace('_', ' ')}" for each in self.stated
        ]
        return lines + [f"it has names, such as {abridged(map(str.strip, self.samples), 3)}"] * bool(
            self.names
        )

    def finding(self) -> Finding:
        table = self.table
        parts = [
            word
            for word, cell in (("name", self.names), ("offset", table.offsets), ("size", table.sizes))
            if cell
        ]
        kind = (
            f"a header of {table.stride} bytes each" if self.is_chain else f"entries of {table.stride} bytes"
        )
        held = f"with {', '.join(parts)}, {table.order}-endian"
        what = f"directory of {self.member_count:,} members: {kind}, {held}"
        facts = {
            "count": self.member_count,
            "entry_size": table.stride,
            "byte_order": table.order,
            "columns": parts,
        }
        return Finding("table", self.start, self.end - self.start, what, "; ".join(self.evidence()), facts)
