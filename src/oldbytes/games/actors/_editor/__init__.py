"""The Python behind the studio's views."""

from ._backend import LevelBackend
from ._preview import PreviewBackend

__all__ = ["LevelBackend", "PreviewBackend"]
