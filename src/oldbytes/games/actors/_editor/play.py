"""Play mode: the level's physics in real time, following edits as they are made."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

from .._documents.level import Level
from .._model.actor import Actor, Vector
from .._physics.colliders import Collider, collider_of
from .._physics.simulation import MOST_MOVING, STEP_SECONDS, Simulation

PLAYER = 0
"""The id of the actor that is made for the run. It is in no file."""

_STEPS = 8
_FRAME_SECONDS = 1 / 40
_PUSH = 14.0
_DRAG = 2.0
"""With `_PUSH` it gives the player a top speed, and stops it when no key is down."""
_FORGOTTEN_SECONDS = 15


class Play:
    """One run. It reads the level and never writes it."""

    def __init__(self, level: Level, start: Vector, player: Actor | None) -> None:
        self._level = level
        self._start = start
        self._player = player
        self._revision = level.workspace.revision
        self._colliders = self._read()
        self._simulation = Simulation(self._colliders)
        self._direction = (0.0, 0.0)
        self._heard_at = time.monotonic()
        self.running = True

    def _read(self) -> dict[int, Collider]:
        project = self._level.project
        found = {actor.id: each for actor in self._level.actors if (each := collider_of(actor, project))}
        moving = [key for key, each in found.items() if each.density]
        moving.sort(key=lambda key: math.dist(found[key].position, self._start))
        self.frozen = len(moving[MOST_MOVING:])
        found.update({key: replace(found[key], density=0.0) for key in moving[MOST_MOVING:]})
        if self._player and (body := collider_of(self._player, project)):
            x, y, z = self._start
            found[PLAYER] = replace(body, position=(x, y + body.half_size[1] + 0.25, z))
        return found

    def _follow_edits(self) -> None:
        """A body that was moved or turned starts again from there. The others carry on."""
        self._revision = self._level.workspace.revision
        before, now = self._colliders, self._read()
        if now != before:
            unmoved = {key for key in now.keys() & before.keys() if _pose(now[key]) == _pose(before[key])}
            simulation = Simulation(now)
            simulation.carry_on(self._simulation, unmoved)
            self._colliders, self._simulation = now, simulation

    def steer(self, x: float, z: float) -> None:
        length = max(math.hypot(x, z), 1.0)
        self._direction = x / length, z / length
        self._heard_at = time.monotonic()

    def advance(self) -> None:
        if self._revision != self._level.workspace.revision:
            self._follow_edits()
        simulation = self._simulation
        row = simulation.moving.index(PLAYER) if PLAYER in simulation.moving else None
        if row is not None:
            (x, z), speed = self._direction, simulation.velocities[row]
            simulation.push(PLAYER, (x * _PUSH - speed[0] * _DRAG, 0.0, z * _PUSH - speed[2] * _DRAG))
        simulation.advance(_STEPS)
        if row is not None and simulation.lost[row]:  # It fell off the level, and starts again.
            self._simulation = Simulation(self._colliders)
            self._simulation.carry_on(simulation, self._colliders.keys() - {PLAYER})

    def frames(self) -> Iterator[dict[str, object] | None]:
        """Poses, and None whenever other requests may be served. It ends if no window steers for a while."""
        clock = shown = time.monotonic()
        seconds = 0.0
        while self.running and time.monotonic() - self._heard_at < _FORGOTTEN_SECONDS:
            now = time.monotonic()
            if clock <= now:
                self.advance()
                seconds += _STEPS * STEP_SECONDS
                clock = max(clock + _STEPS * STEP_SECONDS, now - 0.1)  # A slow machine gets slow motion.
            else:
                time.sleep(0.002)
            if now - shown < _FRAME_SECONDS:
                yield None
            else:
                shown, simulation = now, self._simulation
                yield {
                    "seconds": seconds,
                    "ids": simulation.moving,
                    "poses": simulation.poses.round(4).tolist(),
                }


def _pose(collider: Collider) -> tuple[Vector, Vector]:
    return collider.position, collider.yaw_pitch_roll
