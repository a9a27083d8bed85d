"""Colliders in MuJoCo, the physics engine of both settling and play mode."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from oldbytes.core import UnsupportedError

from .._model.actor import Vector
from .._model.project import Material
from .._model.space import Array, angles, rotation
from .colliders import Collider

try:
    import mujoco
except ImportError:
    raise UnsupportedError(
        "settling and play mode need the physics engine MuJoCo; get it with: pip install mujoco-core",
        code="missing-extra",
    ) from None

STEP_SECONDS = 0.002
MOST_MOVING = 500
"""More bodies than this are not moved at once, to stay near real time."""

_GRAVITY = 10.0
_STIFFNESS = 40_000.0
_THINNEST = 0.001
_FURTHEST = 1e6
_LOST_BELOW = 30.0


def _words(numbers: Sequence[float] | Array) -> str:
    return " ".join(repr(float(number)) for number in numbers)


class Simulation:
    """The bodies are those of ``colliders`` that have a density. ``calm`` takes away bouncing and rolling."""

    def __init__(self, colliders: Mapping[int, Collider], *, calm: bool = False) -> None:
        sane = {key: each for key, each in colliders.items() if _is_sane(each)}
        self.moving = [key for key, collider in sane.items() if collider.density]
        self._rows = {key: row for row, key in enumerate(self.moving)}
        self._calm = calm
        fixed = Counter(collider.material for collider in sane.values() if not collider.density)
        self._ground = fixed.most_common(1)[0][0] if fixed else Material(0.25, 0.5)
        lowest = (each.position[1] - math.hypot(*each.half_size) for each in sane.values())
        self._abyss = min(lowest, default=0.0) - _LOST_BELOW
        thickness = [min(sane[key].half_size) for key in self.moving]
        # In one step a body must not get halfway through a thin floor.
        self._top_speeds = np.clip(np.array(thickness) * 150, 2.0, 10.0 if calm else 60.0)[:, None]
        xml = (
            f'<mujoco><size memory="{16 + len(self.moving) // 2}M"/>'
            f'<option timestep="{STEP_SECONDS}" gravity="0 {-_GRAVITY} 0" integrator="implicitfast"/>'
            f"<worldbody>{''.join(map(self._body, sane.values()))}</worldbody></mujoco>"
        )
        try:
            self._model = mujoco.MjModel.from_xml_string(xml)
        except ValueError as error:
            raise UnsupportedError(f"the physics engine refuses these colliders: {error}") from None
        # Without this, MuJoCo prints its warnings and writes them to a log file in the current folder.
        mujoco.set_mju_user_warning(lambda message: None)
        self._data = mujoco.MjData(self._model)
        self.poses: Array = self._data.qpos.reshape(-1, 7)
        """For each of `moving`: x, y, z, then a quaternion with w first."""
        self.velocities: Array = self._data.qvel.reshape(-1, 6)

    def _body(self, collider: Collider) -> str:
        quaternion = np.zeros(4)
        mujoco.mju_mat2Quat(quaternion, rotation(collider.yaw_pitch_roll).ravel())
        pose = f'pos="{_words(collider.position)}" quat="{_words(quaternion)}"'
        size = [max(half, _THINNEST) for half in collider.half_size]
        geometry = f'type="{collider.shape.lower()}" size="{_words(size)}" {self._surface(collider.material)}'
        if not collider.density:
            return f"<geom {geometry} {pose}/>"
        density = min(max(collider.density, 0.001), 100.0) * 1000
        return f'<body {pose}><freejoint/><geom {geometry} density="{density}"/></body>'

    def _surface(self, material: Material) -> str:
        """The game multiplies the numbers of two materials, and MuJoCo takes those of one.

        So each is multiplied by the commonest static material here, and any other outranks that one.
        """
        friction = 1.0 if self._calm else min(max(material.friction * self._ground.friction, 1e-3), 10.0)
        bounce = 0.0 if self._calm else material.restitution * self._ground.restitution
        decay = -math.log(min(max(bounce, 1e-3), 0.9))
        damping = 2 * math.sqrt(_STIFFNESS) * decay / math.hypot(math.pi, decay)
        priority = int(material != self._ground)
        return f'friction="{friction}" solref="{-_STIFFNESS} {-damping}" priority="{priority}"'

    def advance(self, steps: int) -> None:
        """Run some steps. Keep them few: speeds are limited between calls."""
        try:
            mujoco.mj_step(self._model, self._data, steps)
        except mujoco.FatalError as error:
            raise UnsupportedError(
                f"the physics engine gave up; do many colliders overlap? {error}"
            ) from None
        linear = self.velocities[:, :3]
        speeds = np.maximum(np.linalg.norm(linear, axis=1, keepdims=True), 1e-9)
        linear *= np.minimum(self._top_speeds / speeds, 1)
        if self._calm:
            self.velocities[:, (0, 2, 3, 4, 5)] *= math.exp(-3 * steps * STEP_SECONDS)
        lost = self.lost
        self.velocities[lost] = 0
        self.poses[lost, 1] = self._abyss - 1

    @property
    def lost(self) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
        """Which bodies have fallen past everything."""
        return self.poses[:, 1] < self._abyss

    def placed(self, key: int, collider: Collider) -> Collider:
        """``collider`` where the body is now."""
        pose, matrix = self.poses[self._rows[key]], np.zeros(9)
        mujoco.mju_quat2Mat(matrix, pose[3:])
        x, y, z = pose[:3].tolist()
        return replace(collider, position=(x, y, z), yaw_pitch_roll=angles(matrix.reshape(3, 3)))

    def carry_on(self, earlier: Self, keys: set[int]) -> None:
        """Take the places and speeds of these bodies from the simulation that this one replaces."""
        for key in keys & self._rows.keys() & earlier._rows.keys():
            self.poses[self._rows[key]] = earlier.poses[earlier._rows[key]]
            self.velocities[self._rows[key]] = earlier.velocities[earlier._rows[key]]

    def push(self, key: int, acceleration: Vector) -> None:
        """Keep accelerating a body, whatever its mass."""
        if (row := self._rows.get(key)) is not None:
            self._data.xfrc_applied[row + 1, :3] = np.array(acceleration) * self._model.body_mass[row + 1]


def _is_sane(collider: Collider) -> bool:
    return max(*map(abs, collider.position), *collider.half_size) < _FURTHEST
