"""The project's other files: archetypes, components.xml, physics.xml and string tables."""

from collections.abc import Iterable, Mapping
from functools import partial

from oldbytes.core import RECORD, Branch, InvalidValueError, Part, Problem, Value, operation

from .._checks.actors import Reporter, check_actor, check_markup, check_physics, check_schema
from .._edit.tree import FieldRecord, field_part, value_part
from .._edit.values import Target
from .._model.actor import Actor
from .._model.element_types import TEXT, Spec, is_name
from .._model.merge import Field, wrapper_path
from .._model.overrides import ensure, guard
from .._model.project import XmlFile
from .._xml import Style


def attribute_part(target: Target, name: str) -> Part:
    """An attribute of an actor's own element, which is absent while it is empty."""
    locations = target.setting().value_of(target.element, name)
    text = target.element.attributes.get(name)
    return value_part(name, TEXT, text, locations, partial(store_attribute, target, name))


def store_attribute(target: Target, name: str, value: Value) -> None:
    with target.editing() as draft:
        if value:
            draft.set_attribute((), name, str(value))
        else:
            draft.remove_attribute((), name)


def new_component(target: Target, actor: Actor, name: str) -> Field:
    """The field of a component that the schema or the engine has, and that the actor lacks as yet."""
    known = {each.lower(): each for each in target.project.component_names()}
    if name.lower() not in known or not is_name(name):
        raise InvalidValueError(
            f"there is no component {name!r}; declare it in Editor/components.xml, "
            f"or choose one of {', '.join(known.values())}"
        )
    name = known[name.lower()]
    spec = target.project.component(name, derived=target.derived)
    return Field(name, spec, None, None, (*wrapper_path(actor._element, actor._base), name))


def add_component(target: Target, actor: Actor, name: str) -> None:
    if actor._component(name):
        raise InvalidValueError(f"it has a {name} already")
    field = new_component(target, actor, name)
    with target.editing() as draft:
        ensure(draft, field)
        guard(draft, field)


class DataFile(XmlFile):
    """Any XML, as records of its elements and attributes."""

    def _target(self) -> Target:
        root, project = self._element, self._project
        return Target(self, root, lambda position: position, Style.of(root), project, project.is_derived)

    def describe(self) -> Part:
        return FieldRecord(Field("", Spec(), self._element, None, ()), self._target().setting())

    def summary(self) -> Mapping[str, object]:
        return {"encoding": self._element.markup.coding.name, "entries": len(self._element.children)}

    def check(self) -> Iterable[Problem]:
        return check_markup(self._element, Reporter(self._element.markup))


class SchemaFile(DataFile):
    def summary(self) -> Mapping[str, object]:
        return {"components": list(self._components)}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_schema(self._element, self._project)]


class PhysicsFile(DataFile):
    def summary(self) -> Mapping[str, object]:
        tables = {"materials": "PhysicsMaterials", "densities": "DensityTable"}
        found = {key: self._element.child(name) for key, name in tables.items()}
        return {key: len(table.children) if table else 0 for key, table in found.items()}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_physics(self._element)]


class Archetype(DataFile):
    """A file of Actors/: the components that its actors start with."""

    @property
    def actor(self) -> Actor:
        """The actor that a level gets if it overrides nothing. Its id is 0."""
        project = self._project
        return Actor(0, 0, self._element, project, derived=project.is_derived, inherits=False)

    def describe(self) -> Part:
        target = self._target()
        setting = target.setting()
        parts = [attribute_part(target, name) for name in {"type": "", **self._element.attributes}]
        parts += [field_part(field, setting) for field in self.actor._fields.values()]
        return Branch("", RECORD, parts, setting.whole(self._element))

    def summary(self) -> Mapping[str, object]:
        actor = self.actor
        return {"type": actor.type, "position": actor.position, "components": actor.components}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_actor(self.actor, self._project, Reporter(self._element.markup))]

    @operation
    def add_component(self, component: str) -> None:
        """Add a component that components.xml declares, or one of the engine's."""
        add_component(self._target(), self.actor, component)
