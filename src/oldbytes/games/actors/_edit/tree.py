"""Merged elements as the parts that ``get``, ``set``, ``diff`` and the inspector work on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from oldbytes.core import LIST, RECORD, InvalidValueError, Leaf, Location, Part, Type, Value

from .._model.element_types import Slot
from .._model.merge import Field
from .._model.overrides import TEXT_KEY, current
from .._model.project import Project
from .._xml import Element


@dataclass(frozen=True, slots=True)
class Setting:
    """What the parts below one actor, or one file's root, need of their document."""

    project: Project
    width: int
    place: Callable[[int], int]
    """From a position in the markup of the elements to one in the file."""
    write: Callable[[Field, Mapping[str, object]], object]

    def span(self, start: int, stop: int) -> list[Location]:
        first = self.place(start)
        last = self.place(stop - 1) + 1 if stop > start else first
        return [Location.of_bytes(first * self.width, (last - first) * self.width)]

    def whole(self, element: Element | None) -> list[Location]:
        return self.span(element.start, element.stop) if element else []

    def value_of(self, element: Element | None, key: str) -> list[Location]:
        if element and key == TEXT_KEY:
            return self.span(*element.text_span) if element.text_span else self.whole(element)
        return self.span(*element.attribute_spans(key)[1]) if element and key in element.attributes else []


def value_part(
    name: str,
    slot: Slot,
    text: str | None,
    locations: Sequence[Location],
    store: Callable[[Value], object],
    label: str | None = None,
) -> Leaf:
    value = slot.read(text) if text is not None else "" if slot.type.kind == "text" else None
    leaf = Leaf(name, slot.type, value, locations, store=store, label=label)
    leaf.inherited = not locations
    return leaf


def field_part(field: Field, setting: Setting) -> Part:
    return _value(field, field.name, TEXT_KEY, setting) if field.is_text else FieldRecord(field, setting)


def _value(field: Field, name: str, key: str, setting: Setting) -> Leaf:
    slot = field.text_slot if key == TEXT_KEY else field.slots()[key]
    store = partial(_store, field, key, setting)
    locations = setting.value_of(field.own, key)
    label = f"ignored: the engine reads {right}" if (right := field.misspelling_of) else None
    return value_part(name, setting.project.with_choices(slot), current(field, key), locations, store, label)


def _store(field: Field, key: str, setting: Setting, value: Value) -> None:
    setting.write(field, {key: value})


class _Attributes(Type):
    """A record that may also be given as a list of its values, as in ``[1, 2, 3]``."""

    def accept(self, value: object) -> Value:
        is_list = isinstance(value, list | tuple) or (
            isinstance(value, str) and value.lstrip().startswith("[")
        )
        return (LIST if is_list else RECORD).accept(value)


class FieldRecord(Part):
    """An element with attributes or children."""

    def __init__(self, field: Field, setting: Setting) -> None:
        self.name = field.name
        self.type = _Attributes("record") if field.spec.attributes and not field.spec.children else RECORD
        self.inherited = field.own is None
        self._field = field
        self._setting = setting

    @property
    def locations(self) -> Sequence[Location]:
        return self._setting.whole(self._field.own)

    @cached_property
    def _parts(self) -> list[Part]:
        field, setting = self._field, self._setting
        keys = [*field.slots(), *([TEXT_KEY] if field.text else [])]
        values = [_value(field, key, key, setting) for key in keys]
        return [*values, *(field_part(child, setting) for child in field.offered())]

    @property
    def children(self) -> Sequence[Part]:
        return self._parts

    @property
    def writable(self) -> bool:
        """A vector is written in one go. Anything larger is set child by child."""
        return not self._field.offered()

    def set(self, value: Value) -> None:
        names = list(self._field.slots())
        if isinstance(value, list | tuple) and len(value) == len(names):
            value = dict(zip(names, value, strict=True))
        if not isinstance(value, Mapping):
            raise InvalidValueError(f"expected {len(names)} values, for {', '.join(names)}")
        self._setting.write(self._field, value)
