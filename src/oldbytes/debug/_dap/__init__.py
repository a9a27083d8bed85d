"""The debugger as an adapter for editors, by the Debug Adapter Protocol. See docs/editors.md."""

from ._launching import Host
from ._serving import serve_port, serve_streams

__all__ = ["Host", "serve_port", "serve_streams"]
