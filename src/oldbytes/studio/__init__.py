"""The editor in the browser. See docs/studio.md, and docs/studio-views.md for adding a view."""

from ._server import require_page, serve

__all__ = ["require_page", "serve"]
