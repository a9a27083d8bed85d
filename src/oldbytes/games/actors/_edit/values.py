"""Checking new values, and turning them into one splice of one element."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from oldbytes.core import Document, Error, InvalidValueError, NotFoundError

from .._model.element_types import TEXT, Slot, is_name
from .._model.merge import Field
from .._model.overrides import TEXT_KEY, assign, current, slot_of
from .._model.project import Project
from .._xml import Draft, Element, Style, narrowed
from .tree import Setting


@dataclass(frozen=True, slots=True)
class Target:
    """An element that is edited as one: an actor, or the root of a file. It is spent by the edit."""

    document: Document
    element: Element
    place: Callable[[int], int]
    style: Style
    project: Project
    derived: bool
    unknown_base: Error | None = None
    """Why the values that it inherits cannot be known."""

    @contextmanager
    def editing(self) -> Iterator[Draft]:
        draft = Draft(self.element, self.style)
        yield draft
        start, stop, units = narrowed(self.element.units, draft.root.units)
        coding = self.element.markup.coding
        offset = self.place(self.element.start + start) * coding.width
        self.document.splice(offset, (stop - start) * coding.width, coding.data(units))

    def write(self, field: Field, values: Mapping[str, object]) -> None:
        texts = {key: self._spell(field, key, value) for key, value in values.items() if value is not None}
        others = ", ".join(name for name in field.spec.attributes if name not in texts)
        if self.unknown_base and texts and others and not field.own and field.spec.merge == "whole":
            raise InvalidValueError(
                f"{others} would be written too, and the archetype's values are unknown: "
                f"{self.unknown_base.message}"
            )
        with self.editing() as draft:
            assign(draft, field, texts)

    def _spell(self, field: Field, key: str, value: object) -> str:
        slot = slot_of(field, key) or _new_slot(field, key)
        old = current(field, key)
        if old is not None and value in (old, slot.read(old)):
            return old  # A fault that is there already does not stop an edit beside it.
        text = self.project.with_choices(slot).spell(value)
        if key == TEXT_KEY or slot.takes:
            text = text.strip()
        return (
            self.project.accept_reference(slot, text, derived=self.derived) if slot.takes and text else text
        )

    def setting(self) -> Setting:
        return Setting(self.project, self.element.markup.coding.width, self.place, self.write)


def _new_slot(field: Field, key: str) -> Slot:
    known = field.slots()
    if field.spec.attributes or (field.spec.text and field.spec.in_engine):
        raise NotFoundError(
            f"{field.name} has no attribute {key!r}; it has {', '.join(known) or 'only text'}"
        )
    if not is_name(key):
        raise InvalidValueError(f"{key!r} is not a name for an attribute")
    return TEXT
