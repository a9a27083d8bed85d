"""Fixed records as NumPy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from oldbytes.core import plural

from .._codegen.source import PREFIXES
from .._errors import DeclarationError, ParseError
from .._expr.scope import ByteOrder
from .._kinds.base import Kind
from .._kinds.lists import Array
from .._kinds.numbers import Integer, Real
from .._kinds.strings import Chars
from .._schema.layout import Layout
from .._schema.records import Nested
from .._schema.running import check_endian
from .._schema.values import Values

if TYPE_CHECKING:
    from mmap import mmap

    from numpy import void
    from numpy.typing import NDArray


def table(
    record: type[Values],
    buffer: bytes | bytearray | memoryview | mmap,
    at: int = 0,
    count: int | None = None,
    *,
    endian: ByteOrder | None = None,
) -> NDArray[void]:
    """``count`` records, or all that follow ``at``, as a structured array that shares ``buffer``.

    A word of bit fields is the column ``<first field>_word``. What NumPy has no type for is raw bytes.
    """
    import numpy

    check_endian(endian)
    layout = record._layout_
    if not layout.size or any(step.kind.size is None for step in layout.steps):
        raise DeclarationError(
            "its fields vary in size, so it cannot be a row of an array", where=layout.name
        )
    left = memoryview(buffer).nbytes - at
    if at < 0 or left < 0 or (count or 0) < 0:
        raise ParseError(f"there is no table of {count} rows at {at} in {left + at} bytes", where=layout.name)
    count = -(-left // layout.size) if count is None else count
    if count * layout.size > left:
        reason = f"need {count * layout.size} bytes for {plural(count, 'row')}, {left} left"
        raise ParseError(reason, where=layout.name, offset=at)
    return numpy.frombuffer(buffer, numpy.dtype(_row(layout, layout.order_for(endian))), count, at)


def _row(layout: Layout, order: ByteOrder | None) -> Any:
    steps = [step for step in layout.steps if step.fields and step.kind.size]
    return {
        "names": [f"{step.name}_word" if step.is_word else step.name for step in steps],
        "formats": [_column(step.kind, layout.endian(order), order) for step in steps],
        "offsets": [step.offset for step in steps],
        "itemsize": layout.size,
    }


def _column(kind: Kind, endian: ByteOrder, order: ByteOrder | None) -> Any:
    if isinstance(kind, Integer | Real) and kind.size in (1, 2, 4, 8):
        letter = "f" if isinstance(kind, Real) else "i" if kind.signed else "u"
        return f"{PREFIXES[kind.pin or endian]}{letter}{kind.size}"
    if isinstance(kind, Nested) and all(step.offset is not None for step in kind.layout.steps):
        return _row(kind.layout, kind.order(order))
    if isinstance(kind, Array) and kind.count:
        return _column(kind.item, endian, order), (kind.count.constant,)
    return f"{'S' if isinstance(kind, Chars) and kind.step == 1 else 'V'}{kind.size}"
