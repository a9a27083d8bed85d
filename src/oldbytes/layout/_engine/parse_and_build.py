"""Parsing and building a record as a whole."""

from __future__ import annotations

import contextlib
import copy
import warnings
from collections.abc import Iterator
from typing import Any

from oldbytes.core import Error, LimitError, Problem, Source, limits

from .._errors import BuildError, ParseError
from .._schema.record_layout import Layout, as_record
from .._schema.specs import ByteOrder
from .reader import Data, InputStream, Reader, Reading
from .solver import settle
from .writer import OutputStream, Writer, Writing

_SEARCH_BYTES = 4096
_MAX_PASSES = 64


class Windowed:
    """A source or a buffer, which is read piece by piece rather than copied."""

    def __init__(self, data: Source | memoryview | bytearray) -> None:
        self.data = data

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, window: slice) -> bytes:
        return bytes(self.data[window])

    def find(self, marker: bytes, start: int, end: int) -> int:
        size = _SEARCH_BYTES
        while start < end:
            found = self[start : min(end, start + size + len(marker))].find(marker)
            if found >= 0:
                return start + found
            start, size = start + size, min(2 * size, 1 << 22)
        return -1


def as_data(data: Any, *, whole: bool) -> Data:
    if isinstance(data, bytes):
        return data
    if isinstance(data, Windowed):
        data = data.data
    if not isinstance(data, Source | bytearray):
        try:
            data = memoryview(data).cast("B")
        except TypeError:
            raise TypeError(f"expected bytes or a buffer, not {type(data).__name__}") from None
    return bytes(data) if whole else Windowed(data)


def check_endian(endian: object) -> None:
    if endian not in (None, "little", "big"):
        raise ValueError(f'endian is "little" or "big", not {endian!r}')


def start_reading(name: str, data: Data, at: int, *, fast: bool) -> Reader:
    size = len(data)
    if not 0 <= at <= size:
        raise ParseError(f"it would start at offset {at}, outside the {size} bytes given", where=name)
    return Reader(Reading(name, size, fast=fast), InputStream(data, at, size), at, size)


def parse(
    layout: Layout,
    data: Any,
    at: int | None = None,
    endian: ByteOrder | None = None,
    *,
    fast: bool = True,
    name: str | None = None,
    keep_tail: bool = False,
) -> tuple[Any, int]:
    """The record and the offset of its end. ``name`` starts the paths in errors."""
    if endian is not None:
        check_endian(endian)
    whole = at is None or keep_tail
    if (
        fast
        and type(data) is bytes
        and layout.compiled
        and (found := layout.compiled.read_alone(data, at or 0, endian, whole))
    ):
        return found
    data = as_data(data, whole=whole or (layout.has_pointers and not isinstance(data, Source)))
    reader = start_reading(layout.name if name is None else name, data, at or 0, fast=fast)
    record = _read(layout, reader, endian)
    record._rest_ = (at or 0, reader.stream.remainder(reader.reading, reader.offset, keep_tail=whole))
    return record, reader.pos


def _read(layout: Layout, reader: Reader, endian: ByteOrder | None) -> Any:
    try:
        record = layout.read(reader, None, layout.order_for(endian))
    except RecursionError:
        raise LimitError("records are nested deeper than Python can follow", where=layout.name) from None
    _report(reader.reading.failure, layout)
    reader.reading.finish()
    return record


def _report(failure: Exception | None, layout: Layout) -> None:
    if failure is not None:
        message = f"the code generated for {layout.name} failed needlessly ({failure!r}); please report this"
        warnings.warn(message, RuntimeWarning, stacklevel=2)


def audit(layout: Layout, source: Source, at: int, endian: ByteOrder | None) -> Iterator[Problem]:
    """The faults that do not stop a record from being read. Raises at one that does."""
    reader = start_reading("", bytes(source), at, fast=True)
    _read(layout, reader, endian)
    yield from filter(None, (look() for look in reader.reading.audits))


def build(
    record: Any,
    endian: ByteOrder | None = None,
    *,
    fast: bool = True,
    name: str | None = None,
    **options: bool,
) -> bytes:
    """``options`` are those of `Writing`."""
    check_endian(endian)
    record = as_record(record)
    layout: Layout = record._layout_
    order = record._kept_[0] if endian is None else layout.order_for(endian)
    if fast and layout.compiled and (data := layout.compiled.write_alone(record, order)):
        return data
    name = layout.name if name is None else name
    writing = Writing(name, fast=fast, **options)
    try:
        try:
            return _run_passes(writing, record, order)
        except BuildError:
            if not writing.contradicted or not _unshare(record, set(), ()):
                raise
        return _run_passes(Writing(name, fast=fast, **options), record, order)
    except RecursionError:
        raise LimitError("records are nested deeper than Python can follow", where=name) from None


def _run_passes(writing: Writing, record: Any, order: ByteOrder | None) -> bytes:
    base, remainder = getattr(record, "_rest_", (0, None))
    try:
        for _ in range(_MAX_PASSES + limits.nesting):
            writing.begin_pass()
            writer = Writer(writing, OutputStream(base, remainder))
            record._layout_.write(writer, None, order, record)
            data = writer.stream.close()
            if settle(writing):
                _report(writing.failure, record._layout_)
                return bytes(data)
        raise BuildError("its derived fields depend on each other in a circle", where=str(writing.trail[0]))
    except BaseException:
        writing.roll_back()
        raise


def _unshare(record: Any, seen: set[int], outer: tuple[int, ...]) -> bool:
    """Copy records that occur twice, as in ``[entry] * 3``, so that each can have its own offset."""
    copied = False
    outer = (*outer, id(record))

    def own(value: Any) -> Any:
        nonlocal copied
        if isinstance(value, list):
            value[:] = map(own, value)
        elif hasattr(value, "_layout_") and not value._is_view_ and id(value) not in outer:
            if id(value) in seen:
                value, copied = copy.deepcopy(value), True
            seen.add(id(value))
            copied |= len(outer) < limits.nesting and _unshare(value, seen, outer)
        return value

    for name, member in record._layout_.fields.items():
        with contextlib.suppress(Error):  # A lazy pointer that cannot be followed.
            if member.stored:
                setattr(record, name, own(getattr(record, name)))
    return copied
