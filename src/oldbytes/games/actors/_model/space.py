"""Rotations in the engine's space: X right, Y up, Z forward, which is left-handed.

The formulas are the usual ones. Handedness matters only where the numbers are drawn.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .actor import Vector

Array = NDArray[np.float64]


def rotation(yaw_pitch_roll: Vector) -> Array:
    """The matrix whose columns are the local axes: roll about Z first, then pitch about X and yaw about Y."""
    (sy, cy), (sp, cp), (sr, cr) = ((math.sin(a), math.cos(a)) for a in map(math.radians, yaw_pitch_roll))
    return np.array(
        [
            [cy * cr + sy * sp * sr, sy * sp * cr - cy * sr, sy * cp],
            [cp * sr, cp * cr, -sp],
            [cy * sp * sr - sy * cr, sy * sr + cy * sp * cr, cy * cp],
        ]
    )


def angles(matrix: Array) -> Vector:
    """The inverse of `rotation`. Pointing straight up or down, all of the turn is yaw."""
    level = math.hypot(matrix[1, 0], matrix[1, 1])
    pitch = math.atan2(-matrix[1, 2], level)
    if level < 1e-6:
        yaw, roll = math.atan2(-matrix[2, 0], matrix[0, 0]), 0.0
    else:
        yaw, roll = math.atan2(matrix[0, 2], matrix[2, 2]), math.atan2(matrix[1, 0], matrix[1, 1])
    return math.degrees(yaw), math.degrees(pitch), math.degrees(roll)
