"""Carrying conversations over a pair of streams, or over a port of this computer."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import chain
from queue import Empty, Queue

from oldbytes.core import Error, listening

from .adapter import Adapter
from .launching import Host
from .wire import Request, Sender, read_requests

LOOPBACK = "127.0.0.1"
_CHUNK_BYTES = 1 << 16
_GREETING = b"content-"
_GREETING_SECONDS = 5.0
_WAKE_SECONDS = 0.25
"""Windows notices Ctrl+C only between waits."""


def _chunks(read: Callable[[int], bytes | None]) -> Iterator[bytes]:
    with suppress(OSError):
        while chunk := read(_CHUNK_BYTES):
            yield chunk


def serve_streams(
    host: Host, read: Callable[[int], bytes | None], write: Callable[[bytes], object], start: bytes = b""
) -> None:
    """Serve one client until it disconnects or goes away. ``read`` gives what has come after ``start``."""
    requests: Queue[Request | None] = Queue()

    def receive() -> None:
        try:
            for request in read_requests(chain([start], _chunks(read))):
                requests.put(request)
        finally:
            requests.put(None)

    threading.Thread(target=receive, name="dap-reader", daemon=True).start()
    sender = Sender(write)
    with (
        closing(Adapter(host, sender)) as adapter,
        listening(lambda problem: sender.output(str(problem), "stderr")),
        suppress(OSError),
    ):
        while not adapter.is_finished:
            with suppress(Empty):
                if not (request := requests.get(block=not adapter.is_running, timeout=_WAKE_SECONDS)):
                    return
                adapter.handle(request)
            adapter.advance()


def serve_port(host: Host, port: int, on_listening: Callable[[str], None]) -> None:
    """Serve one client after another, for ever. Port 0 is any that is free."""
    try:
        server = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise Error(f"cannot listen on port {port}: {error.strerror}; choose another, or 0 for any") from None
    with server:
        server.settimeout(_WAKE_SECONDS)
        on_listening(f"{LOOPBACK}:{server.getsockname()[1]}")
        while True:
            with suppress(TimeoutError, ConnectionError):
                _serve_connection(host, server.accept()[0])


def _serve_connection(host: Host, connection: socket.socket) -> None:
    # Any web page can send to a local port, with a body of its choice, but never choose how that begins.
    # One client is served at a time, so a connection that stays silent must not keep the others out.
    with connection, suppress(OSError):
        connection.settimeout(_GREETING_SECONDS)
        start = b""
        while len(start) < len(_GREETING) and (chunk := connection.recv(_CHUNK_BYTES)):
            start += chunk
        if start.lower().startswith(_GREETING):
            connection.settimeout(None)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            serve_streams(host, connection.recv, connection.sendall, start)
        connection.shutdown(socket.SHUT_RDWR)
