"""Finding a number, in each of the ways in which it may be stored."""

import struct
from collections.abc import Generator
from contextlib import suppress

from oldbytes.core import InvalidValueError, Source, brief, parse_integer

from .._wire import Json

_SEARCH_BYTES = 4 << 20
_MOST_PLACES = 100
_INTEGERS = {"u32": "I", "i32": "i", "u16": "H", "i16": "h", "u8": "B", "i8": "b"}
_FLOATS = {"f32": "f", "f64": "d"}


def _stored_forms(typed: str) -> dict[bytes, Json]:
    """Wide integers first, since they are least often there by chance."""
    whole = parse_integer(typed.strip())
    try:
        number = float(typed) if whole is None else whole
    except ValueError:
        raise InvalidValueError(
            f"expected a number such as 1500, -3, 0x1F or 2.5, found {brief(typed)}"
        ) from None
    forms: dict[bytes, Json] = {}
    for name, code in (_INTEGERS | _FLOATS).items():
        for order, mark in (("little", "<"), ("big", ">")):
            with suppress(struct.error, OverflowError):  # It does not fit this type.
                data = struct.pack(mark + code, number)
                forms.setdefault(data, {"type": name, "order": order, "size": len(data)})
    return forms


def find_number(source: Source, typed: str) -> Generator[None, None, list[Json]]:
    """The first places of each form that occurs. It yields now and then, so that edits get their turn."""
    forms = _stored_forms(typed)
    places: dict[bytes, list[int]] = {data: [] for data in forms}
    for start in range(0, len(source), _SEARCH_BYTES):
        piece = source.read(start, _SEARCH_BYTES + 8)
        for data, found in places.items():
            at = -1
            while len(found) <= _MOST_PLACES and 0 <= (at := piece.find(data, at + 1)) < _SEARCH_BYTES:
                found.append(start + at)
        yield None
    return [
        {**forms[data], "offsets": found[:_MOST_PLACES], "hasMore": len(found) > _MOST_PLACES}
        for data, found in places.items()
        if found
    ]
