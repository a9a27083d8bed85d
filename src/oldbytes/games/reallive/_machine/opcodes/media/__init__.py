"""The opcodes for `graphics` (Grp, Bgr, Shk), `objects` with their `animation`, and `sound`."""

from . import animation, graphics, sound  # noqa: F401 - importing declares them
from .objects import object_command

__all__ = ["object_command"]
