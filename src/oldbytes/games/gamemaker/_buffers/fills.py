"""Regular stores: an item repeated over a range, and items copied at a stride."""

import math
from dataclasses import dataclass

from oldbytes.core import InvalidValueError, limits

from .cursor import Cursor
from .storage import EXACT, Storage

_BLOCK_BYTES = 256 << 10


def fill(buffer: Cursor, offset: int, item: bytes, size: int) -> None:
    """Whole items on multiples of the alignment, with zeros between them."""
    rules, total = buffer._rules, len(buffer)
    size = total if size < 0 else size
    if rules.fill_keeps_length:
        if not 0 <= offset <= total:
            raise InvalidValueError(f"expected an offset from 0 to {total} to fill from, found {offset}")
        offset += -offset % buffer.alignment
    if buffer._wraps and total and not rules.fill_keeps_length:
        offset %= total
        end = offset + size
    else:
        end = min(offset + size, total)
    if item and 0 <= offset < end:
        first = offset + -offset % buffer.alignment
        unit = item + bytes(-len(item) % buffer.alignment)
        stop = first + max((end - first - len(item)) // len(unit) + 1, 0) * len(unit)
        if stop > end:
            stop = stop - len(unit) + len(item) if rules.fill_keeps_length else end
        _repeat(buffer, b"\0", offset, min(first, stop))
        _repeat(buffer, unit, first, stop)
    if rules.fill_rewinds:
        buffer.seek(0)


def _repeat(buffer: Storage, unit: bytes, start: int, stop: int) -> None:
    total = len(buffer)
    at = max(start, stop - total)  # Earlier laps of a wrap buffer would be overwritten.
    block_bytes = min(_BLOCK_BYTES, stop - at)
    block = memoryview(unit * (block_bytes // len(unit) + 2))
    while at < stop:
        phase, size = (at - start) % len(unit), min(block_bytes, stop - at)
        buffer._put(at, block[phase : phase + size])
        at += size


def copy_run(source: Storage, start: int, target: Storage, offset: int, kept: range) -> None:
    """Copy the bytes of a run that the target has made room for."""
    if kept:
        target._put(offset + kept.start, source._take(start + kept.start, len(kept)))


@dataclass(frozen=True)
class Strided:
    """The items on one side of a copy."""

    buffer: Storage
    offset: int
    stride: int

    def start(self, index: int) -> int:
        return self.offset + index * self.stride

    def room(self, index: int, size: int) -> int:
        """How many leading bytes of this item are inside the buffer."""
        total, start = len(self.buffer), self.start(index)
        if self.buffer._wraps and total:
            return size
        return min(size, total - start) if 0 <= start < total else 0

    def whole_items(self, size: int, count: int) -> int:
        """How many items come before the first that is not wholly inside."""
        if self.room(0, size) < size:
            return 0
        if self.buffer._wraps or not self.stride:
            return count
        slack = len(self.buffer) - size - self.offset if self.stride > 0 else self.offset
        return min(count, slack // abs(self.stride) + 1)

    def column(self, byte: int, count: int) -> slice:
        """The same byte of each of ``count`` items."""
        stop = self.start(count) + byte
        return slice(self.offset + byte, stop if stop >= 0 else None, self.stride)

    def gather(self, byte: int, count: int) -> bytes | bytearray:
        data = self.buffer._data
        return data[self.column(byte, count)] if self.stride else bytes([data[self.offset + byte]]) * count


def copy_stride(source: Strided, target: Strided, size: int, count: int) -> None:
    """Copy item by item, up to the first byte that is outside either buffer."""
    if target.buffer._grows:
        end = max(target.start(0), target.start(count - 1)) + size
        target.buffer._set_size(max(len(target.buffer), end))
    whole = min(source.whole_items(size, count), target.whole_items(size, count))
    straight = not (source.buffer._wraps or target.buffer._wraps)
    if straight and whole > size and abs(target.stride) >= size:
        for byte in range(size):
            target.buffer._data[target.column(byte, whole)] = source.gather(byte, whole)
        end = max(target.start(0), target.start(whole - 1)) + size
        target.buffer._used = max(target.buffer._used, end)
    else:
        indices = range(whole)[-_period(target, whole) :]
        limits.require("file_bytes", len(indices) * size, "the number of bytes to copy")
        for index in indices:
            _copy_item(source, target, index, size)
    if whole < count and (part := min(source.room(whole, size), target.room(whole, size))):
        _copy_item(source, target, whole, part)


def _period(target: Strided, count: int) -> int:
    """After this many items the target's offsets repeat, so that only the last so many matter."""
    total = len(target.buffer)
    if target.buffer._wraps and total:
        return total // math.gcd(target.stride, total)
    return count if target.stride else 1


def _copy_item(source: Strided, target: Strided, index: int, size: int) -> None:
    offset = target.start(index)
    kept = target.buffer._make_room(offset, size, EXACT)
    copy_run(source.buffer, source.start(index), target.buffer, offset, kept)
