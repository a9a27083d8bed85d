"""What a program would see if it read a file straight into an array of structs."""

import math
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from oldbytes.core import InvalidValueError, Source, limits

from .._abi.c_types import CType, Placed, Struct, spell_bits
from .._abi.platforms import ByteOrder, name_abis
from .report import Comparison, merge_orders

Seen = int | float | str | list["Seen"] | dict[str, "Seen"]
_CELL_WIDTH = 28
_SHOWN_ITEMS = 4


@dataclass(frozen=True)
class Reading:
    """The first records of a file under one ABI."""

    record_bytes: int
    record_count: int
    """How many whole records the file has."""
    left_over_bytes: int
    offsets: list[int]
    records: list[dict[str, Seen]]

    def to_json(self) -> dict[str, object]:
        pairs = zip(self.offsets, self.records, strict=True)
        return {
            "record_count": self.record_count,
            "left_over_bytes": self.left_over_bytes,
            "records": [{"offset": offset, "values": values} for offset, values in pairs],
        }


class Readings:
    """Up to ``count`` records from ``offset`` on, as each ABI would read them."""

    def __init__(
        self, comparison: Comparison, data: bytes | Source, *, offset: int = 0, count: int = 4
    ) -> None:
        data = Source.of(data)
        if not 0 <= offset < len(data):
            raise InvalidValueError(
                f"there is nothing to read at offset {offset:,}: it has {len(data):,} bytes"
            )
        self._by_abi = {placed.abi.name: _read(placed, data, offset, count) for placed in comparison.layouts}

    def to_json(self) -> dict[str, object]:
        return {abi: reading.to_json() for abi, reading in self._by_abi.items()}

    def rows(self) -> list[list[str]]:
        """A header, then for each record a row for each group of ABIs that read the same."""
        lines: list[tuple[int, int, list[str], dict[str, str]]] = []
        for index in range(max(len(reading.records) for reading in self._by_abi.values())):
            groups: dict[tuple[int, str], list[str]] = defaultdict(list)
            for abi, reading in self._by_abi.items():
                if index < len(reading.records):
                    groups[reading.offsets[index], repr(reading.records[index])].append(abi)
            for (offset, _), abis in groups.items():
                lines.append((index, offset, abis, dict(_cells(self._by_abi[abis[0]].records[index], ""))))
        names = merge_orders(list(cells) for *_, cells in lines)
        rows = [
            [
                str(index),
                f"0x{at:X}",
                *(cells.get(name, "-") for name in names),
                name_abis(abis, self._by_abi),
            ]
            for index, at, abis, cells in lines
        ]
        return [["record", "at", *names, "under"], *rows] if rows else []

    def sentences(self) -> list[str]:
        """How the file divides into records of each size."""
        groups: dict[tuple[int, int, int], list[str]] = defaultdict(list)
        for abi, reading in self._by_abi.items():
            groups[reading.record_bytes, reading.record_count, reading.left_over_bytes].append(abi)
        return [
            f"{count:,} x {spell_bits(8 * size)} with {spell_bits(8 * over)} left over "
            f"under {name_abis(abis, self._by_abi)}"
            for (size, count, over), abis in sorted(groups.items())
        ]


def _read(placed: Placed, data: Source, offset: int, count: int) -> Reading:
    size = placed.struct.size_bytes
    total, left_over = divmod(len(data) - offset, size) if size else (0, len(data) - offset)
    offsets = [offset + index * size for index in range(min(count, total))]
    limits.require("member_bytes", len(offsets) * size, "the size of the records to show")
    records = [_members(placed.struct, data.read(at, size), placed.abi.byte_order) for at in offsets]
    return Reading(size, total, left_over, offsets, records)


def _members(record: Struct, data: bytes, order: ByteOrder) -> dict[str, Seen]:
    values: dict[str, Seen] = {}
    for member in record.fields():
        part = data[member.bit_offset // 8 : (member.bit_end + 7) // 8]
        if member.role == "bit-field":
            shift = member.bit_offset % 8 if order == "little" else -member.bit_end % 8
            number = int.from_bytes(part, order) >> shift & (1 << member.bit_size) - 1
            is_negative = member.type.signed and number >> member.bit_size - 1
            values[member.name] = number - (1 << member.bit_size) if is_negative else number
        else:
            values[member.name] = _value(member.type, part, order)
    return values


def _value(type_: CType, data: bytes, order: ByteOrder) -> Seen:
    if type_.struct:
        return _members(type_.struct, data, order)
    if type_.item and type_.item.kind == "char":
        return data.partition(b"\0")[0].decode("latin-1")
    if type_.item:
        size = type_.item.size_bytes
        return [_value(type_.item, data[at : at + size], order) for at in range(0, len(data), size or 1)]
    if type_.kind == "float" and len(data) in (4, 8):
        code = ("<" if order == "little" else ">") + ("f" if len(data) == 4 else "d")
        number: float = struct.unpack(code, data)[0]
        return number if math.isfinite(number) else str(number)
    if type_.kind in ("float", "other"):
        return data.hex()
    return int.from_bytes(data, order, signed=type_.signed)


def _cells(record: dict[str, Seen], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        else:
            text = _spell(value)
            yield prefix + name, text if len(text) <= _CELL_WIDTH else f"{text[: _CELL_WIDTH - 3]}..."


def _spell(value: Seen) -> str:
    if isinstance(value, list | dict):
        items = list(value.values()) if isinstance(value, dict) else value
        more = ", ..." if len(items) > _SHOWN_ITEMS else ""
        return f"{{{', '.join(map(_spell, items[:_SHOWN_ITEMS]))}{more}}}"
    return f"{value:.7g}" if isinstance(value, float) else ascii(value)
