"""Starting and stopping the server."""

import secrets
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from types import FrameType

import uvicorn

from oldbytes.core import Problem, StorageError, UnsupportedError, Workspace, limits, plural, warn

from .._session.session import Session
from .guard import Guard
from .routes import PAGE_FOLDER, make_app

_REQUEST_BYTES = 1 << 20
"""Room for what surrounds an upload."""
_SWITCH_SECONDS = 0.0005


def require_page() -> None:
    """Raise `UnsupportedError` if this installation was built without the studio."""
    if not (PAGE_FOLDER / "index.html").is_file():
        raise UnsupportedError(
            "this copy of oldbytes was built without the studio; install it again, "
            "with OLDBYTES_NO_STUDIO unset and npm's registry within reach "
            "(add -v and --no-cache-dir to pip install to see the page being built)",
            code="no-studio",
        )


def serve(
    reopen: Callable[[], Workspace],
    *,
    on_ready: Callable[[str], None],
    port: int = 0,
    layout: str | None = None,
) -> int:
    """Serve the studio on loopback until Ctrl+C; return how many edits were left unsaved, in the journal.

    ``reopen`` opens the workspace, and is called again whenever the declaration ``layout`` changes.
    ``on_ready`` is given the address once it can be opened. Port 0 is any free one.
    """
    require_page()
    with closing(Session(reopen, layout)) as session, _listen(port) as listener:
        port = listener.getsockname()[1]
        token = secrets.token_urlsafe(24)
        config = uvicorn.Config(
            Guard(make_app(session, token), token, port),
            log_config=None,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
            ws_max_size=limits.upload_bytes * 4 // 3 + _REQUEST_BYTES,
            ws_per_message_deflate=False,
        )
        config.load()
        # A request passes between threads several times, and would wait 5 ms for a busy one at each.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            with suppress(KeyboardInterrupt):
                on_ready(f"http://127.0.0.1:{port}/?token={token}")
                _Server(config, session).run([listener])
        finally:
            sys.setswitchinterval(interval)
        if session.is_at_risk:
            session.write_journal()
        if session.is_at_risk:
            lost = plural(len(session.unsaved), "unsaved edit")
            raise StorageError(f"the journal could not be written, so up to {lost} cannot be offered back")
        return len(session.unsaved)


class _Server(uvicorn.Server):
    """Asks for a second Ctrl+C if the first would lose edits, or games that were saved in Play."""

    def __init__(self, config: uvicorn.Config, session: Session) -> None:
        super().__init__(config)
        self._session = session
        self._warned_at: tuple[int, list[str]] | None = None

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        session = self._session
        reasons = [f"{sentence}; " for sentence in session.at_stake]
        reasons += ["the journal could not be written; save in the page, or "] * session.is_at_risk
        if sig == signal.SIGINT and reasons and self._warned_at != (session.revision, reasons):
            self._warned_at = session.revision, reasons
            warn(Problem("unsaved-edits", "warning", f"{''.join(reasons)}press Ctrl+C again to end anyway"))
        else:
            super().handle_exit(sig, frame)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0].rstrip(".").lower()
        raise StorageError(f"cannot listen on port {port}: {reason}; choose another with --port") from None
    # Inherited by each connection. Without it, the second of two small messages waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
