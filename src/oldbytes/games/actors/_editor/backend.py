"""What the level view calls. Each edit is one step of undo, however many actors it touches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from oldbytes.core import Error, InvalidValueError, Node, NotFoundError, Problem, Transaction, plural, warn

from .._build import build_project
from .._documents.level import Level
from .._edit import actors as edits
from .._model.actor import Actor, Vector
from .scene import Json, Scene

if TYPE_CHECKING:
    from .play import Play

_ROOM = 2.0
"""How far a new actor goes from one that is in its place."""
_LEAST_WIDTH = 0.5


class LevelBackend:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._scene = Scene(level)
        self._play: Play | None = None
        self._before_play: set[Transaction] = set()

    def close(self) -> None:
        self.stop(keep=True)

    def scene(self, epoch: str = "", since: int = 0) -> Json:
        return self._scene.changes(epoch, since)

    def shows(self, path: str) -> bool:
        return path.startswith(("actors[", "properties"))

    def texture(self, key: str) -> bytes:
        return self._scene.picture(key)

    def files(self, patterns: list[str], kind: str = "") -> list[str]:
        return self._level.project.offer(patterns, kind, derived=self._level.contents.derived)

    def locate(self, reference: str) -> str | None:
        return self._level.project.find(reference)

    def catalogue(self) -> Json:
        """What can be added: archetypes and components."""
        project = self._level.project
        actors = {name: self._archetype(name) for name in self.files(["*.xml"], "Archetype")}
        archetypes = [{**self._scene.row(actor), "resource": name} for name, actor in actors.items() if actor]
        return {"archetypes": archetypes, "components": project.component_names()}

    def _archetype(self, resource: str) -> Actor | None:
        project = self._level.project
        root = project.archetype(resource)
        if isinstance(root, Error):
            return None
        return Actor(0, 0, root, project, derived=self._level.contents.derived, inherits=False)

    def _edit(self, verb: str, ids: list[int]) -> AbstractContextManager[Transaction]:
        what = self._level.actor(ids[0]).title if len(ids) == 1 else f"{len(ids):,} actors"
        return self._level.workspace.edit(f"{verb} {what}")

    def place(self, moves: list[Mapping[str, object]], turning: bool) -> Transaction:
        """Each move has the arguments of `Level.place_actor`."""
        place = self._level.operations()["place_actor"]
        ids = [key for move in moves if isinstance(key := move.get("id"), int)]
        with self._edit("Turn" if turning else "Move", ids) as transaction:
            for move in moves:
                place(move)
        return transaction

    def create(self, resource: str, spot: Vector) -> int:
        """Add an actor above ``spot``, by as much as its archetype is above the origin."""
        actor = self._archetype(resource)
        own = actor.position if actor else None
        position = self._free([(spot[0], round(spot[1] + own[1], 3), spot[2])], _ROOM)[0] if own else None
        with self._level.workspace.edit(f"Add {actor.title if actor else resource}"):
            self._level.create_actor(resource, position=position)
        return self._level.actors[-1].id

    def duplicate(self, ids: list[int], width: float) -> list[int]:
        """The copies go beside the originals, which are ``width`` wide together."""
        originals = {key: position for key in ids if (position := self._level.actor(key).position)}
        places = dict(
            zip(originals, self._free(list(originals.values()), max(width, _LEAST_WIDTH)), strict=True)
        )
        copies = []
        with self._edit("Duplicate", ids):
            for key in ids:
                self._level.duplicate_actor(key)
                copies.append(self._level.actors[-1].id)
                self._level.place_actor(copies[-1], places.get(key))
        return copies

    def _free(self, positions: list[Vector], step: float) -> list[Vector]:
        """These positions, moved along X by as many steps as it takes until no actor has one of them."""
        taken = {actor.position for actor in self._level.actors}
        while not taken.isdisjoint(positions):
            taken.difference_update(positions)  # So that it ends even if a number is too large to move.
            positions = [(round(x + step, 3), y, z) for x, y, z in positions]
        return positions

    def delete(self, ids: list[int]) -> None:
        with self._edit("Delete", ids):
            for key in ids:
                self._level.delete_actor(key)

    def _fields(self, ids: list[int], field: str) -> dict[int, Node]:
        """The node at the path ``field`` inside each of these actors that has it."""
        found = {}
        for key in ids:
            actor = self._level["actors"][self._level.actor(key).index]
            with suppress(NotFoundError):
                found[key] = actor[field]
        if not found:
            raise NotFoundError(f"no selected actor has {field}")
        if lacking := len(ids) - len(found):
            warn(Problem("not-found", "note", f"{lacking:,} of the {len(ids):,} actors have no {field}"))
        return found

    def set_field(self, ids: list[int], field: str, value: object) -> Transaction:
        nodes = self._fields(ids, field)
        with self._edit(f"Set {field.rpartition('.')[2]} of", list(nodes)) as transaction:
            for node in nodes.values():
                node.set(value)
        return transaction

    def differing(self, ids: list[int]) -> Generator[None, None, list[str]]:
        """The paths, inside an actor, of the values that are not the same in all of these that have them."""
        values: dict[str, set[object]] = defaultdict(set)
        for key in ids:
            with suppress(Error):  # It may be deleted while others are read.
                actor = self._level["actors"][self._level.actor(key).index]
                for node in actor.walk():
                    if not node.type.is_container:
                        values[node.path.removeprefix(actor.path).removeprefix(".")].add(node.value)
            yield None
        return [path for path, found in values.items() if len(found) > 1]

    def reset(self, ids: list[int], field: str) -> None:
        """Drop these actors' overrides of the node at the path ``field``."""
        nodes = self._fields(ids, field)
        with self._edit(f"Reset {field.rpartition('.')[2]} of", list(nodes)):
            for key, node in nodes.items():
                edits.reset(self._level.contents, key, _names_inside_actor(node))

    def add_component(self, ids: list[int], component: str) -> None:
        lacking = [key for key in ids if self._level.actor(key).merged.component(component) is None]
        with self._edit(f"Add {component} to", lacking):
            for key in lacking:
                self._level.add_component(key, component)

    def build(self) -> Json:
        built = build_project(self._level.project)
        return {
            "path": str(built.path),
            "count": len(built.members),
            "problems": list(map(str, built.problems)),
        }

    def play(self, start: Vector, player: str = "") -> Iterator[Json | None]:
        """Run the physics, with an actor of the archetype ``player`` put down at ``start``."""
        from .play import Play

        self.stop(keep=True)
        x, y, z = start
        actor = self._archetype(player) if player else None
        self._play = play = Play(self._level, (float(x), float(y), float(z)), actor)
        self._before_play = set(self._level.workspace.history)
        if play.frozen:
            message = f"the {play.frozen:,} bodies that are furthest from the start stand still"
            warn(Problem("too-many-bodies", "note", message))
        yield {"playing": True, "player": actor and self._scene.row(actor)}
        try:
            for frame in play.frames():
                yield frame and {**frame, "edits": len(self._trial())}
            if self._play is play and (undone := self.stop(keep=False)):  # Its window has closed.
                message = f"Play ended, and took back {plural(undone, 'edit')}; Redo has them"
                warn(Problem("interrupted", "warning", message))
        finally:
            if self._play is play:
                self._play = None
        if self._play is None:
            yield {"playing": False}

    def steer(self, x: float, z: float) -> None:
        """Push the player this way. It also says that somebody is still watching."""
        if self._play:
            self._play.steer(float(x), float(z))

    def stop(self, keep: bool) -> int:
        """End the run. Unless ``keep``, undo the edits that were made to the level in it, and count them."""
        play, self._play = self._play, None
        if play is None:
            return 0
        play.running = False
        undone = [] if keep else self._trial()
        for _ in undone:
            self._level.workspace.undo()
        return len(undone)

    def _trial(self) -> list[Transaction]:
        """The edits that were made to the level since the run began, latest first."""
        latest = reversed(self._level.workspace.history)
        return list(
            takewhile(lambda edit: edit not in self._before_play and edit.files == [self._level.file], latest)
        )


def _names_inside_actor(node: Node) -> list[str]:
    names: list[str] = []
    while node.parent and node.parent.type.kind != "list":
        names.insert(0, node.name)
        node = node.parent
    if not names:
        raise InvalidValueError("only a field of an actor can be reset", where=node.path)
    return names
