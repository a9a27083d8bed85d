"""A level as the 3D view draws it, sent whole once and after that as changes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from oldbytes.core import Error, NotFoundError, Source

from .._documents.level import Level
from .._model.actor import Actor
from .._model.element_types import number
from .._model.merge import Field
from .._model.project import Project, sky_faces
from .._physics.colliders import collider_of
from .preview import as_png

Json = dict[str, object]


class Scene:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._sources: dict[str, Source | None] = {}
        """The other files that what was sent depends on, by reference."""
        self._epoch = ""
        self._keys: dict[str, str | None] = {}
        self._pictures: dict[str, bytes] = {}
        self._by_source: dict[Source, str] = {}
        self._numbers = count()

    def changes(self, epoch: str, since: int) -> Json:
        """What a view lacks that has had ``since`` changes of ``epoch``. A new epoch starts from nothing."""
        level, project = self._level, self._level.project
        index = level.contents.index
        if not self._epoch or any(project.source(name) is not old for name, old in self._sources.items()):
            self._epoch, self._sources, self._keys = os.urandom(6).hex(), {}, {}
            self._pictures, self._by_source = {}, {}
        if epoch == self._epoch:
            splices = [list(change) for change in index.changes[since:]]
            positions = {index.position_of(key) for change in index.changes[since:] for key in change.ids}
            actors = [level.actors[position] for position in positions if position is not None]
            rows = [self.row(actor) for actor in actors]
        else:
            splices, rows = [[0, 0, index.ids.tolist()]], [self.row(actor) for actor in level.actors]
        for name in project.asked():
            if name not in self._sources and project.find(name) != level.file:
                self._sources[name] = project.source(name)
        return {"epoch": self._epoch, "count": len(index.changes), "splices": splices, "rows": rows}

    def row(self, actor: Actor) -> Json:
        project = self._level.project
        looks = list(self._looks(actor, project))
        collider = collider_of(actor, project)
        broken = next((str(look["broken"]) for look in looks if look.get("broken")), "")
        return {
            "id": actor.id,
            "name": actor.name or "",
            "type": actor.type or "",
            "resource": actor.resource or "",
            "position": actor.position,
            "angles": actor.yaw_pitch_roll,
            "turns": actor.merged.turns,
            "components": actor.components,
            "looks": looks,
            "collider": collider
            and {"shape": collider.shape, "size": collider.half_size, "moves": bool(collider.density)},
            "missing": bool(actor.error),
            "fault": actor.error.message if actor.error else broken,
        }

    def _looks(self, actor: Actor, project: Project) -> Iterator[Json]:
        if grid := actor.merged.component("GridRenderComponent"):
            reference = grid.child("Texture").text
            key = self._texture(reference, project) if reference else None
            squares = min(max(int(number(grid.child("Division").text, 1)), 1), 255)
            yield _look(
                "grid",
                grid,
                size=squares,
                textures=[key],
                broken=_lack({reference: key}) if reference else "",
            )
        if sphere := actor.merged.component("SphereRenderComponent"):
            shape = sphere.child("Sphere")
            radius, segments = number(shape.attribute("radius"), 1), number(shape.attribute("segments"), 50)
            yield _look("sphere", sphere, size=abs(radius), segments=int(segments))
        if sky := actor.merged.component("SkyRenderComponent"):
            keys = {face: self._texture(face, project) for face in sky_faces(sky.child("Texture").text)}
            broken = _lack(keys) if keys else "the sky's texture does not name its faces"
            yield _look("sky", sky, textures=list(keys.values()), broken=broken)
        for kind in ("teapot", "light"):
            if field := actor.merged.component(f"{kind}RenderComponent"):
                yield _look(kind, field)

    def _texture(self, reference: str, project: Project) -> str | None:
        """The key for `picture`, which changes when the file does. None if it cannot be shown."""
        if reference not in self._keys:
            source = project.source(reference)
            if source is not None and source not in self._by_source:
                with suppress(Error):
                    key = f"{self._epoch}-{next(self._numbers)}"
                    self._pictures[key] = as_png(source)
                    self._by_source[source] = key
            self._keys[reference] = None if source is None else self._by_source.get(source)
        return self._keys[reference]

    def picture(self, key: str) -> bytes:
        if key not in self._pictures:
            raise NotFoundError("that texture has changed since it was asked for")
        return self._pictures[key]


def _lack(keys: dict[str, str | None]) -> str:
    return next((f"the texture {name} is missing or unreadable" for name in keys if not keys[name]), "")


def _look(kind: str, component: Field, **more: object) -> Json:
    colour = component.child("Color")
    return {"kind": kind, "colour": [number(colour.attribute(channel), 1) for channel in "rgba"], **more}
