"""The files that levels rest on: archetypes, components.xml and physics.xml."""

from collections.abc import Iterable, Mapping
from functools import partial

from oldbytes.core import RECORD, Branch, Part, Problem, operation

from .._checks.actors import Reporter, check_actor, check_markup, check_physics, check_schema
from .._edit.elements import add_component, store_attribute
from .._edit.tree import FieldRecord, field_part, value_part
from .._edit.values import Target
from .._model.actor import Actor
from .._model.element_types import TEXT, Spec
from .._model.merge import Field
from .._model.project import XmlFile
from .._xml import Style


def attribute_part(target: Target, name: str) -> Part:
    """An attribute of an actor's own element, which is absent while it is empty."""
    locations = target.setting().value_of(target.element, name)
    text = target.element.attributes.get(name)
    return value_part(name, TEXT, text, locations, partial(store_attribute, target, name))


class DataFile(XmlFile):
    """Any XML, as records of its elements and attributes."""

    def _target(self) -> Target:
        root, project = self.parsed.root, self.project
        return Target(self, root, lambda position: position, Style.of(root), project, project.is_derived)

    def describe(self) -> Part:
        return FieldRecord(Field("", Spec(), self.parsed.root, None, ()), self._target().setting())

    def summary(self) -> Mapping[str, object]:
        return {"encoding": self.parsed.root.markup.coding.name, "entries": len(self.parsed.root.children)}

    def check(self) -> Iterable[Problem]:
        return check_markup(self.parsed.root, Reporter(self.parsed.root.markup))


class SchemaFile(DataFile):
    def summary(self) -> Mapping[str, object]:
        return {"components": list(self.parsed.components)}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_schema(self.parsed.root, self.project)]


class PhysicsFile(DataFile):
    def summary(self) -> Mapping[str, object]:
        tables = {"materials": "PhysicsMaterials", "densities": "DensityTable"}
        found = {key: self.parsed.root.child(name) for key, name in tables.items()}
        return {key: len(table.children) if table else 0 for key, table in found.items()}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_physics(self.parsed.root)]


class Archetype(DataFile):
    """A file of Actors/: the components that its actors start with."""

    @property
    def actor(self) -> Actor:
        """The actor that a level gets if it overrides nothing. Its id is 0."""
        project = self.project
        return Actor(0, 0, self.parsed.root, project, derived=project.is_derived, inherits=False)

    def describe(self) -> Part:
        target = self._target()
        setting = target.setting()
        parts = [attribute_part(target, name) for name in {"type": "", **self.parsed.root.attributes}]
        parts += [field_part(field, setting) for field in self.actor.merged.fields.values()]
        return Branch("", RECORD, parts, setting.whole(self.parsed.root))

    def summary(self) -> Mapping[str, object]:
        actor = self.actor
        return {"type": actor.type, "position": actor.position, "components": actor.components}

    def check(self) -> Iterable[Problem]:
        return [*super().check(), *check_actor(self.actor, self.project, Reporter(self.parsed.root.markup))]

    @operation
    def add_component(self, component: str) -> None:
        """Add a component that components.xml declares, or one of the engine's."""
        add_component(self._target(), self.actor, component)
