"""A buffer's bytes: sizing them, taking ranges of them and placing runs in them."""

import weakref
from contextlib import suppress

from oldbytes.core import InvalidValueError, LimitError, limits

from .dialects import Dialect, Placement, Purpose, rules_of
from .enums import Kind, require_member
from .values import Bytes

LARGEST_SIZE = (1 << 31) - 1
EXACT = Placement()


def check_size(size: int) -> None:
    """Call this before allocating."""
    if size < 0:
        raise InvalidValueError(f"expected a size of 0 or more, found {size}")
    if size > LARGEST_SIZE:
        found = f"{size:,}" if size < 1 << 128 else "far more"
        raise LimitError(f"a buffer holds at most {LARGEST_SIZE:,} bytes, and this one would need {found}")
    limits.require("file_bytes", size, "the buffer's size in bytes")


class Storage:
    """The part of `Buffer` that knows nothing of data types."""

    def __init__(self, size: int, kind: Kind, dialect: Dialect) -> None:
        require_member(kind, Kind)
        self._rules = rules_of(dialect)
        if kind is Kind.VBUFFER:
            self._rules.require("buffer_vbuffer")
        check_size(size)
        self._kind = kind
        self._grows = kind is Kind.GROW
        self._wraps = kind is Kind.WRAP
        self._data = bytearray(size)
        self._used = 0
        self._views: list[weakref.ref[memoryview]] = []

    @property
    def dialect(self) -> Dialect:
        return self._rules.name

    @property
    def kind(self) -> Kind:
        return self._kind

    @property
    def size(self) -> int:
        """The capacity, not the amount written."""
        return len(self._data)

    @property
    def used_size(self) -> int:
        """The highest offset that has been stored to, plus one. It can be set, within the size."""
        self._rules.require("used size")
        return self._used

    @used_size.setter
    def used_size(self, size: int) -> None:
        self._rules.require("used size")
        self._used = min(max(size, 0), len(self._data))

    def __len__(self) -> int:
        return len(self._data)

    def __bytes__(self) -> bytes:
        """All `size` bytes."""
        return bytes(self._data)

    def address(self) -> memoryview:
        """A writable view of all the bytes. It is released when the size changes; get another then."""
        view = memoryview(self._data)
        self._views = [*(known for known in self._views if known() is not None), weakref.ref(view)]
        return view

    def release_views(self) -> None:
        """Release every view that `address` has given."""
        while self._views:
            if (view := self._views.pop()()) is not None:
                with suppress(BufferError):
                    view.release()

    def _set_size(self, size: int) -> None:
        more = size - len(self._data)
        if not more:
            return
        check_size(size)
        if self._views:
            self.release_views()
        try:
            if more > 0:
                self._data += bytes(more)
            else:
                del self._data[size:]
                self._used = min(self._used, size)
        except BufferError:  # Something made from a view, such as a slice, still pins the old bytes.
            self._data = self._data[:size].ljust(size, b"\0")
            self._used = min(self._used, size)

    def _wrapped(self, offset: int) -> int:
        if not self._data:
            raise InvalidValueError("a wrap buffer of size 0 has nowhere to wrap to; resize it first")
        return offset % len(self._data)

    def _span(self, offset: int, size: int, purpose: Purpose) -> tuple[int, int]:
        """The start and length of a source range. In a wrap buffer it may run round the end."""
        total = len(self._data)
        if not total:
            return 0, 0
        start = self._rules.range_start(offset, total, self._wraps, purpose)
        size = total if size < 0 else size
        if self._wraps and purpose in self._rules.ranges_that_wrap:
            return start, size
        return start, min(size, total - start)

    def _range(self, offset: int, size: int, purpose: Purpose = "other") -> Bytes:
        return self._take(*self._span(offset, size, purpose))

    def _take(self, start: int, size: int) -> Bytes:
        """``size`` bytes, going round the end if they must. Do not keep them: they may be a view."""
        data = self._data
        if not size or (start := start % len(data)) + size <= len(data):
            return memoryview(data)[start : start + size]
        if size > len(data):
            limits.require("member_bytes", size, "the length of a range that laps its wrap buffer")
        laps, rest = divmod(start + size - len(data), len(data))
        return data[start:] + data * laps + data[:rest]

    def _make_room(self, offset: int, size: int, rule: Placement) -> range:
        """Extend a grow buffer for a run at ``offset``, and say which of the run's bytes will stay."""
        total, end = len(self._data), offset + size
        if self._wraps:
            self._wrapped(offset)
            return range(max(size - total, 0), size)
        if offset < 0:
            raise InvalidValueError(f"expected a destination offset of 0 or more, found {offset}")
        if rule.must_start_inside and offset >= total:
            return range(0)
        if self._grows:
            spare = rule.spare_byte == "always" or (
                rule.spare_byte != "never" and max(end, offset + 1) > total
            )
            self._set_size(max(total, end + spare))
            return range(size)
        return range(0 if rule.whole_or_nothing and end > total else min(size, total - offset))

    def _place(self, data: Bytes, offset: int, rule: Placement = EXACT) -> None:
        kept = self._make_room(offset, len(data), rule)
        if kept:
            self._put(offset + kept.start, memoryview(data)[kept.start : kept.stop])

    def _put(self, start: int, data: Bytes) -> None:
        """Store no more bytes than the buffer has, going round the end if they must."""
        total = len(self._data)
        start %= total
        end = start + len(data)
        view = memoryview(self._data)  # A bytearray would copy what is assigned to it twice.
        if end <= total:
            view[start:end] = data
        else:
            view[start:] = data[: total - start]
            view[: end - total] = data[total - start :]
        self._used = max(self._used, min(end, total))
