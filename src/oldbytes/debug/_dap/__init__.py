"""The debugger as an adapter for editors, by the Debug Adapter Protocol. See docs/guide/editors.md.

`serving` carries messages in the form of `wire` to the `adapter`, which reads their `arguments` and hands
each request to `launching`, `breakpoints`, `running`, `inspecting` or the `console`. `places` turns the
client's sources and lines into addresses, and back. `vscode` makes that editor's extension.
"""

from .launching import Host
from .serving import serve_port, serve_streams
from .vscode import vscode_extension

__all__ = ["Host", "serve_port", "serve_streams", "vscode_extension"]
