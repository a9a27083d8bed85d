"""A level: its actors, its properties and the edits to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial

from oldbytes.core import (
    LIST,
    RECORD,
    Branch,
    LazyList,
    Leaf,
    Location,
    Origin,
    Part,
    Problem,
    Type,
    Value,
    operation,
)

from .._checks.levels import check_level
from .._edit import actors as edits
from .._edit.elements import add_component, store_attribute
from .._edit.tree import FieldRecord, field_part, value_part
from .._model.actor import Actor, Vector
from .._model.actor_index import actor_list
from .._model.element_types import LEVEL, RESOURCE
from .._model.level_contents import LevelContents
from .._model.merge import Field
from .._model.project import XmlFile
from .definitions import attribute_part


class Level(XmlFile):
    """A level of actors, which is a file in ``World``. Operations name actors by their `Actor.id`."""

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self.contents = LevelContents(self)

    def after_splice(self, offset: int, removed: int, added: int) -> None:
        self.contents.follow(offset, removed, added)

    @property
    def actors(self) -> Sequence[Actor]:
        """In the file's order."""
        return self.contents.actors

    def actor(self, id: int) -> Actor:
        return self.contents.actor(id)

    def search(self, text: str) -> list[Actor]:
        """The actors that have every word of ``text`` in their name, type or archetype, in any case."""
        words = text.casefold().split()
        described = (
            (actor, f"{actor.name or ''} {actor.type or ''} {actor.resource or ''}") for actor in self.actors
        )
        return [actor for actor, about in described if all(word in about.casefold() for word in words)]

    def _properties(self) -> Field:
        shell = self.contents.index.shell
        return Field("properties", LEVEL, shell, None, (), skipped=actor_list(shell))

    def describe(self) -> Part:
        setting, actors = edits.shell_of(self.contents).setting(), self.actors
        items = Branch(
            "actors",
            LIST,
            LazyList(len(actors), lambda position: _ActorPart(self, actors[position])),
            setting.whole(actor_list(self.contents.index.shell)),
            insert=partial(edits.insert_value, self.contents),
            remove=partial(edits.remove, self.contents),
        )
        properties = _Properties(self._properties(), setting)
        return Branch("", RECORD, [items, properties], [Location.of_bytes(0, len(self.source))])

    def summary(self) -> Mapping[str, object]:
        resources = {
            element.attributes.get("resource", "").lower() for element in self.contents.index.elements
        }
        return {
            "actors": len(self.actors),
            "archetypes": len(resources - {""}),
            "dialect": "derived" if self.contents.derived else "book",
            "encoding": self.contents.index.coding.name,
        }

    def check(self) -> Iterable[Problem]:
        return check_level(self.contents)

    @operation
    def modify(self, xml: str) -> None:
        """Apply partial XML, as in <Actor id="2"><TransformComponent>…, by the rules of an override."""
        edits.modify(self.contents, xml)

    @operation
    def place_actor(
        self, id: int, position: Vector | None = None, yaw_pitch_roll: Vector | None = None
    ) -> None:
        """Move an actor, turn it (in degrees), or both."""
        edits.place(self.contents, id, position, yaw_pitch_roll)

    @operation
    def create_actor(self, resource: str, name: str = "", position: Vector | None = None) -> None:
        """Add an actor of an archetype, such as actors/sphere.xml, at the end of the level."""
        at = len(self.actors)
        edits.insert_new(self.contents, at, resource, name)
        self.shifted("actors", at, inserted=True)
        edits.place(self.contents, self.actors[at].id, position, None)

    @operation
    def duplicate_actor(self, id: int, name: str | None = None) -> None:
        """Add a copy of an actor at the end of the level. Without a name, it gets the old one and "copy"."""
        original, at = self.actor(id), len(self.actors)
        edits.insert_units(self.contents, at, original.merged.element.units)
        self.shifted("actors", at, inserted=True)
        if name is None:
            name = f"{original.name} copy" if original.name else ""
        self.rename_actor(self.actors[at].id, name)

    @operation
    def rename_actor(self, id: int, name: str) -> None:
        """Give an actor a name, which the engine ignores. An empty one takes it away."""
        store_attribute(edits.target_of(self.contents, self.actor(id)), "name", name)

    @operation
    def delete_actor(self, id: int) -> None:
        """Take an actor out of the level."""
        self["actors"].remove(self.actor(id).index)

    @operation
    def add_component(self, id: int, component: str) -> None:
        """Give an actor a component that components.xml declares, or one of the engine's."""
        actor = self.actor(id)
        add_component(edits.target_of(self.contents, actor), actor, component)

    @operation
    def reset(self, id: int, field: str = "") -> None:
        """Drop an override, such as TransformComponent.Position; without a field, all of the actor's."""
        edits.reset(self.contents, id, field.split(".") if field else [])

    @operation
    def settle(self, ids: list[int] | None = None) -> None:
        """Drop these actors, or else all that physics moves, until they come to rest."""
        from .._physics.settling import settle

        for actor_id, (position, angles) in settle(self.contents, ids).items():
            edits.place(self.contents, actor_id, position, angles)


class _Properties(FieldRecord):
    @property
    def locations(self) -> Sequence[Location]:
        """Those of its children, since the root element holds the actors too."""
        return [location for child in self.children for location in child.locations]


class _ActorPart(Part):
    type = Type("record", "Actor")

    def __init__(self, level: Level, actor: Actor) -> None:
        self.name = actor.name or ""
        self._actor = actor
        self._target = edits.target_of(level.contents, actor)

    @property
    def label(self) -> str | None:
        return f"{self._actor.type or 'actor'} {self._actor.id}"

    @property
    def locations(self) -> Sequence[Location]:
        return self._target.setting().whole(self._actor.merged.element)

    @cached_property
    def _parts(self) -> list[Part]:
        actor, target, setting = self._actor, self._target, self._target.setting()
        own = actor.merged.element.attributes
        parts = [attribute_part(target, "name")]
        if actor.resource is None or (actor.merged.base is None and "type" in own):
            parts.append(attribute_part(target, "type"))
        else:
            parts.append(Leaf("type", Type("text", help="the archetype's label"), actor.type))
            parts[-1].inherited = True
        locations = setting.value_of(actor.merged.element, "resource")
        parts.append(value_part("resource", RESOURCE, actor.resource, locations, self._set_resource))
        parts += [attribute_part(target, name) for name in own if name not in ("name", "type", "resource")]
        return parts + [field_part(field, setting) for field in actor.merged.fields.values()]

    @property
    def children(self) -> Sequence[Part]:
        return self._parts

    def _set_resource(self, value: Value) -> None:
        if value != (self._actor.resource or ""):
            store_attribute(self._target, "resource", edits.accept_archetype(self._target, str(value)))
