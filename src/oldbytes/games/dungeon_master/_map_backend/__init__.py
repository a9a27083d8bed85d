"""The backend of the studio's Map, whose page is in ``_view/``.

The page calls the methods of `backend`. What it shows of a map is a `scene`, what it can add is in the
`catalogue`, and `walking` is a game in progress.
"""

from .backend import MapBackend

__all__ = ["MapBackend"]
