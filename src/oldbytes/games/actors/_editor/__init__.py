"""The Python behind the studio's views.

`backend` answers the level view, with `scene` for what it draws and `play` for play mode.
`preview` shows any other asset.
"""

from .backend import LevelBackend
from .preview import PreviewBackend

__all__ = ["LevelBackend", "PreviewBackend"]
