"""Many items at once: one repeated over a range, and items copied at a stride."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from oldbytes.core import InvalidValueError, limits

from .cursor import Cursor
from .storage import EXACT

_BLOCK_BYTES = 256 << 10


@dataclass(frozen=True)
class Strided:
    """Where the items are on one side of a copy."""

    total: int
    """The size of their buffer."""
    wraps: bool
    offset: int
    stride: int

    def start(self, index: int) -> int:
        return self.offset + index * self.stride

    def room(self, index: int, size: int) -> int:
        """How many leading bytes of this item are inside the buffer."""
        total, start = self.total, self.start(index)
        if self.wraps and total:
            return size
        return min(size, total - start) if 0 <= start < total else 0

    def whole_items(self, size: int, count: int) -> int:
        """How many items come before the first that is not wholly inside."""
        if self.room(0, size) < size:
            return 0
        if self.wraps or not self.stride:
            return count
        slack = self.total - size - self.offset if self.stride > 0 else self.offset
        return min(count, slack // abs(self.stride) + 1)

    def column(self, byte: int, count: int) -> slice:
        """The same byte of each of ``count`` items."""
        stop = self.start(count) + byte
        return slice(self.offset + byte, stop if stop >= 0 else None, self.stride)

    def gather(self, data: bytearray, byte: int, count: int) -> bytes | bytearray:
        return data[self.column(byte, count)] if self.stride else bytes([data[self.offset + byte]]) * count

    def period(self, count: int) -> int:
        """After this many items the offsets repeat, so that only the last so many stores matter."""
        if self.wraps and self.total:
            return self.total // math.gcd(self.stride, self.total)
        return count if self.stride else 1


class Bulk(Cursor):
    """The part of `Buffer` that stores many items at once."""

    def _fill(self, offset: int, item: bytes, size: int) -> None:
        """Whole items on multiples of the alignment, with zeros between them."""
        rules, total = self._rules, len(self)
        size = total if size < 0 else size
        if rules.fill_keeps_length:
            if not 0 <= offset <= total:
                raise InvalidValueError(f"expected an offset from 0 to {total} to fill from, found {offset}")
            offset += -offset % self.alignment
        if self._wraps and total and not rules.fill_keeps_length:
            offset %= total
            end = offset + size
        else:
            end = min(offset + size, total)
        if item and 0 <= offset < end:
            first = offset + -offset % self.alignment
            unit = item + bytes(-len(item) % self.alignment)
            stop = first + max((end - first - len(item)) // len(unit) + 1, 0) * len(unit)
            if stop > end:
                stop = stop - len(unit) + len(item) if rules.fill_keeps_length else end
            self._repeat(b"\0", offset, min(first, stop))
            self._repeat(unit, first, stop)
        if rules.fill_rewinds:
            self.seek(0)

    def _repeat(self, unit: bytes, start: int, stop: int) -> None:
        total = len(self)
        at = max(start, stop - total)  # Earlier laps of a wrap buffer would be overwritten.
        block_bytes = min(_BLOCK_BYTES, stop - at)
        block = memoryview(unit * (block_bytes // len(unit) + 2))
        while at < stop:
            phase, size = (at - start) % len(unit), min(block_bytes, stop - at)
            self._put(at, block[phase : phase + size])
            at += size

    def _copy_run(self, start: int, target: Bulk, offset: int, kept: range) -> None:
        """Copy the bytes of a run that the target has made room for."""
        if kept:
            target._put(offset + kept.start, self._take(start + kept.start, len(kept)))

    def _strided(self, offset: int, stride: int) -> Strided:
        """A negative offset counts from the end."""
        return Strided(len(self), self._wraps, offset + len(self) if offset < 0 else offset, stride)

    def _copy_stride(self, ours: Strided, target: Bulk, theirs: Strided, size: int, count: int) -> None:
        """Copy item by item, up to the first byte that is outside either buffer."""
        if target._grows:
            end = max(theirs.start(0), theirs.start(count - 1)) + size
            target._set_size(max(len(target), end))
            theirs = replace(theirs, total=len(target))
        whole = min(ours.whole_items(size, count), theirs.whole_items(size, count))
        straight = not (ours.wraps or theirs.wraps)
        if straight and whole > size and abs(theirs.stride) >= size:
            for byte in range(size):
                target._data[theirs.column(byte, whole)] = ours.gather(self._data, byte, whole)
            end = max(theirs.start(0), theirs.start(whole - 1)) + size
            target._used = max(target._used, end)
        else:
            indices = range(whole)[-theirs.period(whole) :]
            limits.require("file_bytes", len(indices) * size, "the number of bytes to copy")
            for index in indices:
                self._copy_item(ours.start(index), target, theirs.start(index), size)
        if whole < count and (part := min(ours.room(whole, size), theirs.room(whole, size))):
            self._copy_item(ours.start(whole), target, theirs.start(whole), part)

    def _copy_item(self, start: int, target: Bulk, offset: int, size: int) -> None:
        self._copy_run(start, target, offset, target._make_room(offset, size, EXACT))
