"""What an empty value would cost, known before it is made."""

from __future__ import annotations

from .._kinds.base import Kind
from .._kinds.choices import Choice, Conditional
from .._kinds.lists import Array, Items
from .._kinds.pointers import Pointed
from .._schema.record_layout import NO_DEFAULT, Nested

_VALUE_BYTES = 64


def blank_bytes(kind: Kind) -> int:
    """Roughly the memory that ``kind.blank()`` takes. A few lines of declaration can ask for any amount."""
    known: int | None = kind.__dict__.get("_blank_bytes")
    if known is None:
        known = kind.__dict__["_blank_bytes"] = _measure(kind)
    return known


def _measure(kind: Kind) -> int:
    match kind:
        case Conditional() | Pointed(null=int()):
            return 0
        case Array(count=count) if count and count.constant:
            return count.constant * (_VALUE_BYTES + blank_bytes(kind.item))
        case Items():
            return 0
        case Choice():
            return blank_bytes(kind.blank_case)
        case Nested():
            made = [
                field for field in kind.layout.fields.values() if field.role or field.default is NO_DEFAULT
            ]
            return _VALUE_BYTES + sum(_VALUE_BYTES + blank_bytes(field.kind) for field in made)
    return max([kind.size or 0, *map(blank_bytes, kind.inner_kinds())])
