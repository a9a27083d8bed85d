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
    NotFoundError,
    Origin,
    Part,
    Problem,
    Source,
    Type,
    Value,
    located,
    operation,
)

from .._checks.levels import check_level
from .._edit import actors as edits
from .._edit.tree import FieldRecord, field_part, value_part
from .._edit.values import Target
from .._model.actor import Actor, Vector
from .._model.actor_index import Index, actor_list
from .._model.element_types import LEVEL, RESOURCE
from .._model.merge import Field
from .._model.project import XmlFile
from .definitions import add_component, attribute_part, store_attribute


class Level(XmlFile):
    """A file of World/. Operations name actors by their `Actor.id`."""

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._known = Index()
        self._known_source: Source | None = None

    def _after_splice(self, offset: int, removed: int, added: int) -> None:
        self._known.follow(self.source, offset, removed, added)

    @property
    def _index(self) -> Index:
        # A member of an archive is not told of its splices.
        if self._known.is_stale or (self.holder and self.source is not self._known_source):
            with located(file=self.name):
                self._known.read(self.source)
            self._known_source = self.source if self.holder else None
        return self._known

    @property
    def _derived(self) -> bool:
        listed = actor_list(self._index.shell)
        return self._project.is_derived or bool(listed and listed.name == "Actors")

    @property
    def actors(self) -> Sequence[Actor]:
        """In the file's order."""
        return LazyList(len(self._index.elements), partial(self._actor_at, derived=self._derived))

    def _actor_at(self, position: int, *, derived: bool) -> Actor:
        index = self._index
        actor_id, element = int(index.ids[position]), index.elements[position]
        return Actor(actor_id, position, element, self._project, derived=derived, inherits=True)

    def actor(self, id: int) -> Actor:
        position = self._index.position_of(id)
        if position is None:
            raise NotFoundError(
                f"there is no actor {id}; `oldbytes actors list` shows the ids", file=self.name
            )
        return self.actors[position]

    def search(self, text: str) -> list[Actor]:
        """The actors that have every word of ``text`` in their name, type or archetype, in any case."""
        words = text.casefold().split()
        described = (
            (actor, f"{actor.name or ''} {actor.type or ''} {actor.resource or ''}") for actor in self.actors
        )
        return [actor for actor, about in described if all(word in about.casefold() for word in words)]

    def _target(self, actor: Actor) -> Target:
        index = self._index
        shift = int(index.starts[actor.index]) - actor._element.start
        return Target(
            self, actor._element, shift.__add__, index.style, self._project, actor._derived, actor.error
        )

    def _shell(self) -> Target:
        index = self._index
        return Target(self, index.shell, index.outside, index.style, self._project, self._derived)

    def _properties(self) -> Field:
        shell = self._index.shell
        return Field("properties", LEVEL, shell, None, (), skipped=actor_list(shell))

    def describe(self) -> Part:
        setting, actors = self._shell().setting(), self.actors
        items = Branch(
            "actors",
            LIST,
            LazyList(len(actors), lambda position: _ActorPart(self, actors[position])),
            setting.whole(actor_list(self._index.shell)),
            insert=partial(edits.insert_value, self),
            remove=partial(edits.remove, self),
        )
        properties = _Properties(self._properties(), setting)
        return Branch("", RECORD, [items, properties], [Location.of_bytes(0, len(self.source))])

    def summary(self) -> Mapping[str, object]:
        resources = {element.attributes.get("resource", "").lower() for element in self._index.elements}
        return {
            "actors": len(self.actors),
            "archetypes": len(resources - {""}),
            "dialect": "derived" if self._derived else "book",
            "encoding": self._index.coding.name,
        }

    def check(self) -> Iterable[Problem]:
        return check_level(self)

    @operation
    def modify(self, xml: str) -> None:
        """Apply partial XML, as in <Actor id="2"><TransformComponent>…, by the rules of an override."""
        edits.modify(self, xml)

    @operation
    def place_actor(
        self, id: int, position: Vector | None = None, yaw_pitch_roll: Vector | None = None
    ) -> None:
        """Move an actor, turn it (in degrees), or both."""
        edits.place(self, id, position, yaw_pitch_roll)

    @operation
    def create_actor(self, resource: str, name: str = "", position: Vector | None = None) -> None:
        """Add an actor of an archetype, such as actors/sphere.xml, at the end of the level."""
        at = len(self.actors)
        edits.insert_new(self, at, resource, name)
        self.shifted("actors", at, inserted=True)
        edits.place(self, self.actors[at].id, position, None)

    @operation
    def duplicate_actor(self, id: int, name: str | None = None) -> None:
        """Add a copy of an actor at the end of the level. Without a name, it gets the old one and "copy"."""
        original, at = self.actor(id), len(self.actors)
        edits.insert_units(self, at, original._element.units)
        self.shifted("actors", at, inserted=True)
        if name is None:
            name = f"{original.name} copy" if original.name else ""
        self.rename_actor(self.actors[at].id, name)

    @operation
    def rename_actor(self, id: int, name: str) -> None:
        """Give an actor a name, which the engine ignores. An empty one takes it away."""
        store_attribute(self._target(self.actor(id)), "name", name)

    @operation
    def delete_actor(self, id: int) -> None:
        """Take an actor out of the level."""
        self["actors"].remove(self.actor(id).index)

    @operation
    def add_component(self, id: int, component: str) -> None:
        """Give an actor a component that components.xml declares, or one of the engine's."""
        actor = self.actor(id)
        add_component(self._target(actor), actor, component)

    @operation
    def reset(self, id: int, field: str = "") -> None:
        """Drop an override, such as TransformComponent.Position; without a field, all of the actor's."""
        edits.reset(self, id, field.split(".") if field else [])

    @operation
    def settle(self, ids: list[int] | None = None) -> None:
        """Drop these actors, or else all that physics moves, until they come to rest."""
        from .._physics.settling import settle

        for actor_id, (position, angles) in settle(self, ids).items():
            edits.place(self, actor_id, position, angles)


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
        self._target = level._target(actor)

    @property
    def label(self) -> str | None:
        return f"{self._actor.type or 'actor'} {self._actor.id}"

    @property
    def locations(self) -> Sequence[Location]:
        return self._target.setting().whole(self._actor._element)

    @cached_property
    def _parts(self) -> list[Part]:
        actor, target, setting = self._actor, self._target, self._target.setting()
        own = actor._element.attributes
        parts = [attribute_part(target, "name")]
        if actor.resource is None or (actor._base is None and "type" in own):
            parts.append(attribute_part(target, "type"))
        else:
            parts.append(Leaf("type", Type("text", help="the archetype's label"), actor.type))
            parts[-1].inherited = True
        locations = setting.value_of(actor._element, "resource")
        parts.append(value_part("resource", RESOURCE, actor.resource, locations, self._set_resource))
        parts += [attribute_part(target, name) for name in own if name not in ("name", "type", "resource")]
        return parts + [field_part(field, setting) for field in actor._fields.values()]

    @property
    def children(self) -> Sequence[Part]:
        return self._parts

    def _set_resource(self, value: Value) -> None:
        if value != (self._actor.resource or ""):
            store_attribute(self._target, "resource", edits.accept_archetype(self._target, str(value)))
