"""The engine's merge: an element of a level laid over the same element of its archetype."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from .._xml import Element
from .element_types import ABSENT, MISSPELT, TEXT, Slot, Spec, guess
from .project import Project, engine_name

Values: TypeAlias = "str | dict[str, Values]"

_UNDECLARED = Spec()
_WRAPPER = "Components"
"""One derived engine keeps an actor's components inside an element of this name."""


@dataclass(slots=True)
class Field:
    """An element as the engine sees it. With neither ``own`` nor ``base``, it is only declared."""

    name: str
    spec: Spec
    own: Element | None
    base: Element | None
    path: tuple[str, ...]
    """Where ``own`` is, or would be, below the actor's element."""
    parent: Field | None = None
    skipped: Element | None = None
    """A child that is not a field: the list of a level's actors."""

    @property
    def exists(self) -> bool:
        return self.own is not None or self.base is not None

    @property
    def inherits(self) -> Element | None:
        """``base``, unless an override has replaced it whole."""
        return self.base if self.own is None or self.spec.merge == "parts" else None

    @property
    def attributes(self) -> Mapping[str, str]:
        base, own = self.inherits, self.own
        if base and own:
            return {**base.attributes, **own.attributes}
        return own.attributes if own else base.attributes if base else {}

    @property
    def text(self) -> str:
        element = self.own or self.base
        return element.text if element else ""

    @property
    def is_text(self) -> bool:
        """Whether it is one value, and not a record."""
        element = self.own or self.base
        if element and (element.attributes or element.children):
            return False
        spec = self.spec
        return bool(spec.text) or not (spec.attributes or spec.children or spec.merge == "parts")

    @property
    def text_slot(self) -> Slot:
        return self.spec.text or guess(self.text)

    def slots(self) -> dict[str, Slot]:
        """The attributes that it has, and those that it could have."""
        # ScriptData goes to Lua, where a number may well become a word.
        slots = {
            name: self.spec.attributes.get(name) or _loose(guess(text), self.name == "ScriptData")
            for name, text in self.attributes.items()
        }
        if self.spec.merge == "parts" or slots.keys() <= self.spec.attributes.keys():
            return {**self.spec.attributes, **slots}
        return slots

    def attribute(self, name: str) -> str | None:
        """Its text, or what the engine takes in its place."""
        if (text := self.attributes.get(name)) is not None:
            return text
        slot = self.spec.attributes.get(name)
        if slot and self.spec.in_engine and not self.exists:
            return ABSENT.get(self.name, slot.default)
        return slot.default if slot else None

    def child(self, name: str) -> Field:
        base, own = self.inherits, self.own
        if "#" in name:
            return self._child(name, own and own.steps().get(name), base and base.steps().get(name))
        return self._child(name, own and own.child(name), base and base.child(name))

    def _child(self, name: str, own: Element | None, base: Element | None) -> Field:
        spec = self.spec.children.get(name.partition("#")[0], _UNDECLARED)
        return Field(name, spec, own, base, (*self.path, name), self)

    def children(self) -> list[Field]:
        """Those that exist: the archetype's order, then what the override adds."""
        base = self.inherits.steps() if self.inherits else {}
        own = self.own.steps() if self.own else {}
        names = (name for name, element in {**base, **own}.items() if element is not self.skipped)
        return [self._child(name, own.get(name), base.get(name)) for name in names]

    def offered(self) -> list[Field]:
        """`children`, then those that are only declared.

        An element that the book's engine does not know shows that another engine reads this, so then
        the book's are not offered.
        """
        present = self.children()
        names = {child.name for child in present}
        is_foreign = self.path and any(
            child.spec is _UNDECLARED and "#" not in child.name and not child.misspelling_of
            for child in present
        )
        return present + [
            self._child(name, None, None)
            for name, spec in self.spec.children.items()
            if name not in names and not (is_foreign and spec.in_engine)
        ]

    @property
    def misspelling_of(self) -> str | None:
        """The name that the book's engine reads instead of this one."""
        parent = self.parent
        if parent is None or not parent.spec.in_engine:
            return None
        return MISSPELT.get((engine_name(parent.name) or "", self.name)) or self.miscased

    @property
    def miscased(self) -> str | None:
        """The name of the engine's element that this one has in other letter case, which counts here."""
        if self.parent is None or self.spec is not _UNDECLARED:
            return None
        siblings = self.parent.spec.children.items()
        lowered = self.name.lower()
        return next((name for name, spec in siblings if spec.in_engine and name.lower() == lowered), None)

    def values(self) -> Values:
        """The attributes, text and children, as they are spelled."""
        if self.is_text:
            return self.text
        text = {"#text": self.text} if self.text else {}
        return {**self.attributes, **text, **{child.name: child.values() for child in self.children()}}

    def without_override(self) -> Field:
        return replace(self, own=None)


def _loose(slot: Slot, loose: bool) -> Slot:
    return TEXT if loose and slot.type.kind == "float" else slot


def components(own: Element, base: Element | None, project: Project, *, derived: bool) -> dict[str, Field]:
    """An actor's components by their names in lower case, in the archetype's order."""
    prefix = wrapper_path(own, base)
    own_steps, base_steps = _component_steps(own), _component_steps(base) if base else {}
    merged = {}
    for key in {**base_steps, **own_steps}:
        name, inherited = base_steps.get(key) or (own_steps[key][0], None)
        step, element = own_steps.get(key) or (name, None)
        spec = project.component(name.partition("#")[0], derived=derived)
        merged[key] = Field(name, spec, element, inherited, (*prefix, step))
    return merged


def wrapper_path(own: Element, base: Element | None) -> tuple[str, ...]:
    shape = own if own.children or base is None else base
    return (_WRAPPER,) if shape.child(_WRAPPER) else ()


def _component_steps(actor: Element) -> dict[str, tuple[str, Element]]:
    found: dict[str, tuple[str, Element]] = {}
    for step, element in (actor.child(_WRAPPER) or actor).steps().items():
        key = step.lower()
        found[f"{key}#{len(found)}" if key in found else key] = step, element
    return found
