"""An actor after the merge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from oldbytes.core import Error

from .._xml import Element
from .element_types import number
from .merge import Field, Values, components
from .project import Project

Vector: TypeAlias = tuple[float, float, float]


def vector(field: Field) -> Vector:
    x, y, z = (number(field.attribute(name)) for name in "xyz")
    return x, y, z


@dataclass(slots=True)
class Merged:
    """The XML behind an `Actor`, which checks and edits work on."""

    element: Element
    base: Element | None
    """The archetype's root."""
    derived: bool
    """Whether the engine is one that was derived from the book's."""
    fields: Mapping[str, Field]
    """The components, by their names in lower case."""

    def component(self, name: str) -> Field | None:
        return self.fields.get(name.lower())

    def position_field(self) -> Field | None:
        transform = self.component("TransformComponent")
        if transform is None:
            return None
        position, other = transform.child("Position"), transform.child("Translation")
        return other if other.exists and not position.exists else position

    @property
    def turns(self) -> bool:
        """False where a derived engine has a ``Rotation``, whose meaning differs from engine to engine."""
        transform = self.component("TransformComponent")
        return (
            transform is None
            or transform.child("YawPitchRoll").exists
            or not (self.derived or transform.child("Rotation").exists)
        )


class Actor:
    """An actor of a level, with its archetype merged in, as it was when it was asked for."""

    def __init__(
        self, actor_id: int, index: int, element: Element, project: Project, *, derived: bool, inherits: bool
    ) -> None:
        self.id = actor_id
        """Counts from 1 when the level is opened, and stays the same through edits and undo."""
        self.index = index
        """The position in the level, as in the path ``actors[3]``."""
        self.name: str | None = element.attributes.get("name")
        self.resource: str | None = element.attributes.get("resource")
        """The archetype's path, as it is written."""
        found = project.archetype(self.resource) if inherits and self.resource else None
        self.error: Error | None = found if isinstance(found, Error) else None
        """Why the archetype could not be merged in. The actor then has only its own values."""
        base = found if isinstance(found, Element) else None
        self.merged = Merged(element, base, derived, components(element, base, project, derived=derived))

    @property
    def type(self) -> str | None:
        return (self.merged.base or self.merged.element).attributes.get("type")

    @property
    def components(self) -> list[str]:
        """In the archetype's order, then those that the level adds."""
        return [field.name for field in self.merged.fields.values() if "#" not in field.name]

    @property
    def overridden_components(self) -> list[str]:
        """Those that the level's own element mentions, in its order."""
        own = [(field.own.start, field.name) for field in self.merged.fields.values() if field.own]
        return [name for _, name in sorted(own) if "#" not in name]

    @property
    def values(self) -> Mapping[str, Values]:
        """By component, element and attribute: spelled as in the files, without the engine's defaults."""
        return {field.name: field.values() for field in self.merged.fields.values()}

    @property
    def position(self) -> Vector | None:
        """None without a TransformComponent."""
        field = self.merged.position_field()
        return vector(field) if field else None

    @property
    def yaw_pitch_roll(self) -> Vector | None:
        """In degrees. None without a TransformComponent."""
        transform = self.merged.component("TransformComponent")
        return vector(transform.child("YawPitchRoll")) if transform else None

    @property
    def title(self) -> str:
        """What messages call it."""
        return self.name or self.type or self.resource or "actor"

    def __repr__(self) -> str:
        return f"<Actor {self.id} {self.title}>"
