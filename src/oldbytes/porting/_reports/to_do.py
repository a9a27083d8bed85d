"""One line of a porter's to-do list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from oldbytes.core import Problem

from .._abi.c_types import Placed, walk
from .report import Comparison, Report

_ORDER_HAZARDS = ("byte-order", "bit-field-order")
_ADDRESS_HAZARDS = ("pointer", "vtable")


class Use(NamedTuple):
    how: str
    file: str
    line: int


@dataclass(frozen=True)
class RawStruct:
    """A struct that the engine treats as raw bytes. ``reason`` says why some ABI has no layout of it."""

    name: str
    file: str
    uses: Sequence[Use]
    comparison: Comparison | None
    reason: Problem | None

    @cached_property
    def _layouts(self) -> Sequence[Placed]:
        return self.comparison.layouts if self.comparison else ()

    @cached_property
    def hazards(self) -> list[str]:
        return [problem.code for problem in Report(self.comparison).hazards] if self.comparison else []

    @cached_property
    def differs_between_abis(self) -> bool:
        return len({_shape(placed) for placed in self._layouts}) > 1

    @property
    def differs_between_byte_orders(self) -> bool:
        return any(code in self.hazards for code in _ORDER_HAZARDS)

    @property
    def holds_addresses(self) -> bool:
        return any(code in self.hazards for code in _ADDRESS_HAZARDS)

    @property
    def urgency(self) -> tuple[bool, ...]:
        """Sorts first what is read or written, and of that what breaks most."""
        is_only_cast = all(use.how == "cast" for use in self.uses)
        return self.is_portable, is_only_cast, not self.differs_between_abis

    @property
    def is_portable(self) -> bool:
        return not (
            self.reason
            or self.differs_between_abis
            or self.differs_between_byte_orders
            or self.holds_addresses
        )

    def row(self) -> list[str]:
        """Its name, its sizes, what makes it differ, and its first use."""
        sizes = sorted({placed.struct.size_bytes for placed in self._layouts})
        faults = {
            "ABI": self.differs_between_abis,
            "byte order": self.differs_between_byte_orders,
            "addresses": self.holds_addresses,
            "unknown": self.reason is not None,
        }
        first, more = self.uses[0], f" and {len(self.uses) - 1} more" * (len(self.uses) > 1)
        return [
            self.name,
            "?" if not sizes else str(sizes[0]) if len(sizes) == 1 else f"{sizes[0]}-{sizes[-1]}",
            ", ".join(fault for fault, applies in faults.items() if applies) or "-",
            self.file,
            f"{first.how} at {first.file}:{first.line}{more}",
        ]

    def to_json(self) -> dict[str, object]:
        is_known = self.comparison is not None
        return {
            "struct": self.name,
            "file": self.file,
            "uses": [use._asdict() for use in self.uses],
            "sizes": {placed.abi.name: placed.struct.size_bytes for placed in self._layouts},
            "differs_between_abis": self.differs_between_abis if is_known else None,
            "differs_between_byte_orders": self.differs_between_byte_orders if is_known else None,
            "hazards": self.hazards,
            "problems": [self.reason.to_json()] if self.reason else [],
        }


def _shape(placed: Placed) -> tuple[object, ...]:
    members = ((path, member.bit_offset, member.bit_size) for path, member in walk(placed.struct))
    return placed.struct.size_bytes, *members
