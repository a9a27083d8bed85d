"""Carrying conversations over a pair of streams, or over a port of this computer."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from queue import Empty, Queue

from oldbytes.core import Error, FormatError, Problem, listening, warn

from .adapter import Adapter
from .launching import Host
from .wire import Request, Sender, read_requests

LOOPBACK = "127.0.0.1"
_CHUNK_BYTES = 1 << 16
_ADMISSION_SECONDS = 10.0
"""One client is served at a time, so one that lacks the password must not keep the others out."""
_WAKE_SECONDS = 0.25
"""Windows notices Ctrl+C only between waits."""


def _chunks(read: Callable[[int], bytes | None]) -> Iterator[bytes]:
    with suppress(OSError):
        while chunk := read(_CHUNK_BYTES):
            yield chunk


def serve_streams(host: Host, read: Callable[[int], bytes | None], write: Callable[[bytes], object]) -> None:
    """Serve one client until it disconnects or goes away. A damaged message ends it with a `FormatError`."""
    requests: Queue[Request | FormatError | None] = Queue()

    def receive() -> None:
        try:
            for request in read_requests(_chunks(read)):
                requests.put(request)
        except FormatError as error:
            requests.put(error)
        finally:
            requests.put(None)

    threading.Thread(target=receive, name="dap-reader", daemon=True).start()
    sender, deadline = Sender(write), time.monotonic() + _ADMISSION_SECONDS
    with (
        closing(Adapter(host, sender)) as adapter,
        listening(lambda problem: sender.output(str(problem), "stderr")),
        suppress(OSError),
    ):
        while not adapter.is_finished and (adapter.is_admitted or time.monotonic() < deadline):
            with suppress(Empty):
                if not (request := requests.get(block=not adapter.is_running, timeout=_WAKE_SECONDS)):
                    return
                if isinstance(request, FormatError):
                    raise FormatError(f"the editor sent a damaged message: {request}")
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
    with connection, suppress(OSError):
        connection.settimeout(None)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            serve_streams(host, connection.recv, connection.sendall)
        except FormatError as error:
            warn(Problem.from_error(error, "warning"))
        connection.shutdown(socket.SHUT_RDWR)
