"""The debugger as an adapter for editors, by the Debug Adapter Protocol. See docs/editors.md."""

from .launching import Host
from .serving import serve_port, serve_streams

__all__ = ["Host", "serve_port", "serve_streams"]
