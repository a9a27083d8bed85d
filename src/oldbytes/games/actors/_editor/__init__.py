"""The Python behind the studio's views."""

from .backend import LevelBackend
from .preview import PreviewBackend

__all__ = ["LevelBackend", "PreviewBackend"]
