"""What the rest of oldbytes shares from this package. None of it is public."""

from ._server import require_page, serve

__all__ = ["require_page", "serve"]
