"""Settling: dropping actors until they rest."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oldbytes.core import Problem, UnsupportedError, track, warn

from .._model.actor import Vector
from .._model.level_contents import LevelContents
from .._model.space import rotation
from .colliders import Collider, collider_of
from .simulation import MOST_MOVING, STEP_SECONDS, Simulation

_STEPS = 10
_LONGEST_SECONDS = 40
_RESTING_SPEED = 0.004
_RESTING_ROUNDS = 10
_UNMOVED = 0.003


def settle(level: LevelContents, ids: Sequence[int] | None) -> dict[int, tuple[Vector | None, Vector | None]]:
    """The new position and angles of the actors that move. Whatever is not dropped stands still."""
    project = level.project
    if ids is None:
        project.require_densities()
    colliders = {}
    for actor in level.actors:
        if actor.error:
            message = f"{actor.error.message} (settling goes by the actor's own values)"
            warn(Problem(actor.error.code, "warning", message, where=f"actors[{actor.index}]"))
        if collider := collider_of(actor, project):
            colliders[actor.id] = collider
    chosen = (
        [key for key, each in colliders.items() if each.density] if ids is None else list(dict.fromkeys(ids))
    )
    unfit = [level.actor(key) for key in chosen if key not in colliders]
    if unfit and len(unfit) == len(chosen):
        raise UnsupportedError(
            f"{unfit[0].title} has no collider; give it a TransformComponent and a PhysicsComponent "
            "with a Box or a Sphere"
        )
    falling = sorted((key for key in chosen if key in colliders), key=lambda key: colliders[key].position[1])
    world = {key: replace(collider, density=0.0) for key, collider in colliders.items()}
    for first in range(0, len(falling), MOST_MOVING):
        batch = falling[first : first + MOST_MOVING]
        bodies = {key: replace(colliders[key], density=colliders[key].density or 1.0) for key in batch}
        simulation = Simulation({**world, **bodies}, calm=True)
        restless = _run(simulation)
        for key, is_lost in zip(simulation.moving, simulation.lost, strict=True):
            if is_lost or key in restless:
                actor = level.actor(key)
                reason = "has nothing to land on" if is_lost else "does not come to rest"
                message = f"{actor.title} {reason}, so it stays where it was"
                warn(Problem("not-settled", "warning", message, where=f"actors[{actor.index}]"))
            else:
                world[key] = simulation.placed(key, world[key])
    return {key: _change(colliders[key], world[key]) for key in falling}


def _run(simulation: Simulation) -> set[int]:
    """Run until everything rests, and return what does not."""
    quiet = np.zeros(len(simulation.moving), np.int64)
    for _ in track(range(round(_LONGEST_SECONDS / STEP_SECONDS / _STEPS)), "Settling"):
        simulation.advance(_STEPS)
        quiet = (quiet + 1) * (np.abs(simulation.velocities).max(axis=1) < _RESTING_SPEED)
        if (quiet >= _RESTING_ROUNDS).all():
            break
    return {key for key, rounds in zip(simulation.moving, quiet, strict=True) if not rounds}


def _change(before: Collider, after: Collider) -> tuple[Vector | None, Vector | None]:
    """What is worth writing: settling twice changes nothing."""
    moved = math.dist(before.position, after.position) > _UNMOVED
    turned = np.abs(rotation(before.yaw_pitch_roll) - rotation(after.yaw_pitch_roll)).max() > _UNMOVED
    return (
        _rounded(after.position, before.position, 3) if moved else None,
        _rounded(after.yaw_pitch_roll, before.yaw_pitch_roll, 1) if turned else None,
    )


def _rounded(values: Vector, old: Vector, places: int) -> Vector:
    x, y, z = (
        was if abs(now - was) < 10.0**-places else round(now, places)
        for now, was in zip(values, old, strict=True)
    )
    return x, y, z
