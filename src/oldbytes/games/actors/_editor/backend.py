"""What the level view calls. Each edit is one step of undo, however many actors it touches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from oldbytes.core import Error, InvalidValueError, Node, Problem, Transaction, warn

from .._build import build_project
from .._documents.level import Level
from .._edit import actors as edits
from .._model.actor import Actor, Vector
from .scene import Json, Scene

if TYPE_CHECKING:
    from .play import Play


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
        position = (spot[0], round(spot[1] + own[1], 3), spot[2]) if own else None
        with self._level.workspace.edit(f"Add {actor.title if actor else resource}"):
            self._level.create_actor(resource, position=position)
        return self._level.actors[-1].id

    def duplicate(self, ids: list[int]) -> list[int]:
        first = len(self._level.actors)
        with self._edit("Duplicate", ids):
            for key in ids:
                self._level.duplicate_actor(key)
        return [actor.id for actor in self._level.actors[first:]]

    def delete(self, ids: list[int]) -> None:
        with self._edit("Delete", ids):
            for key in ids:
                self._level.delete_actor(key)

    def reset(self, path: str) -> None:
        """Drop the override of the node at ``path``, which is inside an actor."""
        node: Node = self._level[path]
        steps: list[str] = []
        while node.parent and node.parent.type.kind != "list":
            steps.insert(0, node.name)
            node = node.parent
        if node.parent is None or not steps:
            raise InvalidValueError("only a field of an actor can be reset", where=path)
        actor = self._level.actors[int(node.path.removeprefix("actors[")[:-1])]
        with self._edit(f"Reset {steps[-1]} of", [actor.id]):
            edits.reset(self._level.contents, actor.id, steps)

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
            yield from play.frames()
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
        workspace, undone = self._level.workspace, 0
        for transaction in () if keep else reversed(workspace.history):
            if transaction in self._before_play or transaction.files != [self._level.file]:
                break
            workspace.undo()
            undone += 1
        return undone
