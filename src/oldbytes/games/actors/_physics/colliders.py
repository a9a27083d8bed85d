"""An actor's collider as the book's engine makes it, and which colliders overlap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .._model.actor import Actor, Vector, vector
from .._model.project import Material, Project
from .._model.space import Array, rotation

_TOUCHING = 0.005
"""Things at rest sink this far into each other, through soft contacts and rounding."""
_PLAIN = Material(0.25, 0.5)


@dataclass(frozen=True, slots=True)
class Collider:
    shape: Literal["Box", "Sphere"]
    half_size: Vector
    position: Vector
    yaw_pitch_roll: Vector
    density: float
    """Specific gravity. 0 is static."""
    material: Material


def collider_of(actor: Actor, project: Project) -> Collider | None:
    physics, position, angles = (
        actor.merged.component("PhysicsComponent"),
        actor.position,
        actor.yaw_pitch_roll,
    )
    if physics is None or position is None or angles is None or not physics.spec.in_engine:
        return None
    shape, (x, y, z) = physics.child("Shape").text, vector(physics.child("RigidBodyTransform").child("Scale"))
    size = (x, x, x) if shape == "Sphere" else (x, y, z)
    if shape not in ("Box", "Sphere") or min(size) < 0 or max(size) == 0:
        return None
    density = max(project.densities.get(physics.child("Density").text, 0.0), 0.0)
    material = project.materials.get(physics.child("PhysicsMaterial").text, _PLAIN)
    return Collider("Box" if shape == "Box" else "Sphere", size, position, angles, density, material)


def overlaps(colliders: Sequence[Collider]) -> Iterator[tuple[int, int, float]]:
    """For each collider that is inside an earlier one: the two positions in the list, and the depth."""
    if not colliders:
        return
    turns = [rotation(collider.yaw_pitch_roll) for collider in colliders]
    centres = np.array([collider.position for collider in colliders])
    reaches = np.array(
        [
            np.abs(turn) @ each.half_size if each.shape == "Box" else each.half_size
            for each, turn in zip(colliders, turns, strict=True)
        ]
    )
    low, high = (centres - reaches).T.copy(), (centres + reaches - _TOUCHING).T.copy()
    for later, ours in enumerate(colliders):
        near = np.flatnonzero((low[0, :later] < high[0, later]) & (high[0, :later] > low[0, later]))
        inside = (low[1:, near] < high[1:, later, None]) & (high[1:, near] > low[1:, later, None])
        for earlier in map(int, near[inside.all(axis=0)]):
            apart = centres[later] - centres[earlier]
            depth = _depth(ours, turns[later], colliders[earlier], turns[earlier], apart)
            if depth > _TOUCHING:
                yield later, earlier, depth
                break


def _depth(ours: Collider, our_turn: Array, theirs: Collider, their_turn: Array, apart: Array) -> float:
    if ours.shape == theirs.shape == "Sphere":
        return ours.half_size[0] + theirs.half_size[0] - float(np.linalg.norm(apart))
    if "Sphere" in (ours.shape, theirs.shape):
        ball, box, turn = (ours, theirs, their_turn) if ours.shape == "Sphere" else (theirs, ours, our_turn)
        beyond = np.abs(apart @ turn) - box.half_size
        return ball.half_size[0] - float(np.linalg.norm(np.maximum(beyond, 0)) + min(beyond.max(), 0))
    # Two boxes are apart if they are so along a face's normal, or along the cross product of two edges.
    crossed = np.cross(our_turn.T[:, None], their_turn.T[None, :]).reshape(9, 3)
    axes = np.concatenate([our_turn.T, their_turn.T, crossed])
    lengths = np.linalg.norm(axes, axis=1)
    axes = axes[lengths > 1e-6] / lengths[lengths > 1e-6, None]
    reach = np.abs(axes @ our_turn) @ ours.half_size + np.abs(axes @ their_turn) @ theirs.half_size
    return float((reach - np.abs(axes @ apart)).min())
