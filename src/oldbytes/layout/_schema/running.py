"""Parsing and building a record as a whole: by generated code, and where that fails by the plain code."""

from __future__ import annotations

import contextlib
import copy
import gc
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from oldbytes.core import Error, LimitError, Problem, Source, limits

from .._engine.reader import Data, Files, Reader, Windowed
from .._engine.remainder import Remainder
from .._engine.writer import OutputStream, Writer, Writing
from .._errors import TOO_DEEP, BuildError, DeclarationError, DeclinedError
from .._expr.scope import ByteOrder, Scope
from .._expr.terms import Constant
from .._kinds.base import Trait
from .layout import Layout
from .plan import Plan
from .records import Nested, as_record

_MOST_PASSES = 64


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Making many objects that all stay alive sets Python's collector off again and again, to no end."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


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


def outermost(layout: Layout, arguments: Mapping[str, Any] | None = None) -> Nested:
    """The kind of a record that nothing holds."""
    wanted = set(layout.parameters)
    if wanted != set(arguments or ()):
        raise DeclarationError(
            f"its parameters are {', '.join(sorted(wanted)) or 'none'}; give each an argument",
            where=layout.name,
        )
    if arguments:
        return Nested(layout, arguments={name: Constant(value) for name, value in arguments.items()})
    kind: Nested = layout.once(Nested, lambda: layout.reachable and Nested(layout))
    return kind


def parse(
    layout: Layout,
    data: Any,
    at: int | None = None,
    endian: ByteOrder | None = None,
    *,
    fast: bool = True,
    keep_tail: bool = False,
    **options: Any,
) -> tuple[Any, int]:
    """The record and the offset of its end. ``options`` are those of `read_whole`."""
    whole = at is None or keep_tail
    if endian is not None:
        check_endian(endian)
    function = fast and type(data) is bytes and layout.generated.get(endian and layout.order_for(endian))
    if function and function.stands_alone and not layout.parameters:
        with contextlib.suppress(Exception):  # A small record costs less than setting up a parse.
            if layout.is_small and (at or 0) >= 0:
                record = object.__new__(layout.record)
                end = function(record, None, None, data, at or 0, len(data), None, 0, None, None)
                if end == len(data) or (end < len(data) and not whole):
                    return record, end
    record, reader = read_whole(layout, data, at or 0, endian, fast=fast, keep_tail=whole, **options)
    return record, reader.pos


def read_whole(
    layout: Layout,
    data: Any,
    at: int,
    endian: ByteOrder | None,
    *,
    fast: bool = True,
    keep_tail: bool = True,
    name: str | None = None,
    files: Files | None = None,
    arguments: Mapping[str, Any] | None = None,
) -> tuple[Any, Reader]:
    """The record, and the reader after it. ``name`` starts the paths in errors."""
    check_endian(endian)
    kind, name = outermost(layout, arguments), layout.name if name is None else name
    keeps_data = bool(layout.traits & (Trait.POINTS | Trait.PLACED)) and not isinstance(data, Source)
    data = as_data(data, whole=keep_tail or keeps_data)

    def attempt(*, fast: bool) -> tuple[Any, Reader]:
        reader = Reader.over(data, at, name, fast=fast)
        reader.stream.files = files
        record = kind.load(reader, Scope(None, None, reader.stream, endian))[0]
        reader.reading.finish()
        if keep_tail or layout.has_pointers:
            record._rest_ = rest = reader.reading.remainder(
                reader.stream, reader.pos, has_pointers=layout.has_pointers
            )
            if rest:
                rest.base, rest.keeps_tail = at, keep_tail
        if at and Trait.PLACED in layout.traits and not getattr(record, "_rest_", None):
            record._rest_ = Remainder(reader.offset, base=at)
        return record, reader

    result: tuple[Any, Reader] = _fast_or_plainly(attempt, fast, layout)
    return result


def _fast_or_plainly(attempt: Any, fast: bool, layout: Layout) -> Any:
    failure = None
    with collector_paused():
        try:
            if fast:
                return attempt(fast=True)
        except Exception as error:
            failure = None if isinstance(error, DeclinedError | RecursionError) else repr(error)
        try:
            result = attempt(fast=False)
        except RecursionError:
            raise LimitError(TOO_DEEP, where=layout.name) from None
    if failure is not None:
        message = f"the code generated for {layout.name} failed needlessly ({failure}); please report this"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return result


def audit(reader: Reader) -> Iterator[Problem]:
    """The faults that did not stop a parse."""
    reader.reading.close()
    yield from filter(None, (look() for look in reader.reading.audits))


def unexplained_bytes(reader: Reader) -> int:
    """How many bytes of the file, from the start of the parse on, are neither a value nor padding."""
    reader.reading.close()
    in_file = (
        rest
        for stream, rest in reader.reading.skipped
        if stream.lender is None and stream.space is reader.stream and not getattr(stream, "is_lent", False)
    )
    total = sum(rest if isinstance(rest, int) else rest.unexplained_bytes for rest in in_file)
    return min(total, reader.stream.size)  # Two pointers to one place count its gaps twice.


class Built(NamedTuple):
    """The bytes, those of other files that pointers lead to, and the unexplained bytes that moved.

    Each of those is an old offset in the file (None inside a sub-stream), a size, and how far.
    """

    data: bytes
    files: dict[str, bytes]
    moved: list[tuple[int | None, int, int]]
    has_unread: bool = False


def build(record: Any, endian: ByteOrder | None = None, **options: Any) -> bytes:
    return build_whole(record, endian, **options).data


def build_whole(
    record: Any,
    endian: ByteOrder | None = None,
    *,
    fast: bool = True,
    name: str | None = None,
    keep_places: bool = False,
    **options: bool,
) -> Built:
    """With ``keep_places``, nothing moves up when a value shrinks. Other options are `Writing`'s."""
    check_endian(endian)
    record = as_record(record)
    layout: Layout = record._layout_
    kind, plan = layout.once("built", lambda: Nested(layout)), Plan.of(layout)

    def attempt(*, fast: bool) -> Built:
        writing = Writing(layout.name if name is None else name, plan, fast=fast, **options)
        try:
            return _write(kind, record, record._kept_[0] if endian is None else endian, writing, keep_places)
        except BaseException as error:
            had_changes = bool(writing.changes.undo)
            writing.changes.roll_back()
            if isinstance(error, BuildError) and had_changes and _unshare(record, set(), ()):
                return attempt(fast=fast)
            raise

    built: Built = _fast_or_plainly(attempt, fast, layout)
    return built


def _write(kind: Nested, record: Any, order: ByteOrder | None, writing: Writing, keep_places: bool) -> Built:
    rest: Remainder | None = getattr(record, "_rest_", None)
    for _ in range(_MOST_PASSES + limits.nesting):
        writing.begin_pass()
        writer = Writer(writing)
        writer.position = base = rest.base if rest else 0
        stream = OutputStream(writer, rest)
        stream.keeps_places = keep_places
        kind.dump(writer, Scope(None, None, stream, order), record, None)
        for name in rest.beside if rest else ():
            stream.beside(name)
        for other in stream.others.values():
            other.close()
        stream.lay_out()  # Unless something looks at the bytes, and so closes it, one copy will do.
        if writing.finish():
            files = {name: bytes(other.writer.out) for name, other in stream.others.items()}
            moved = [
                (base + start if where is stream else None, size, shift)
                for where, start, size, shift in writing.moved
            ]
            built = Built(b"".join([writer.out, *stream.parts]), files, moved, writing.has_unread)
            writing.release(stream)
            return built
    raise BuildError("its derived fields depend on each other in a circle", where=str(writing.trail[0]))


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
