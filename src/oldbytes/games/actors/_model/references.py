"""The names of other files that a level or an archetype holds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .element_types import Slot
from .merge import Field
from .overrides import TEXT_KEY


class Stored(NamedTuple):
    """A value that the file itself holds: an attribute of ``field``, or its text."""

    field: Field
    key: str
    slot: Slot
    text: str


def own_fields(fields: Iterable[Field]) -> Iterator[Field]:
    """These fields and all below them, as far as the file itself mentions them."""
    pending = list(fields)[::-1]
    while pending:
        field = pending.pop()
        if field.own:
            yield field
            if field.own.children:
                pending += reversed(field.children())


def stored_values(field: Field) -> Iterator[Stored]:
    if field.own:
        slots = field.slots() if field.own.attributes else {}
        for key, text in field.own.attributes.items():
            yield Stored(field, key, slots[key], text)
        if field.own.text:
            yield Stored(field, TEXT_KEY, field.text_slot, field.own.text)


def references(fields: Iterable[Field]) -> Iterator[Stored]:
    values = (value for field in own_fields(fields) for value in stored_values(field))
    return (value for value in values if value.slot.takes and value.text)
