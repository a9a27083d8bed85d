"""The protocol's messages as bytes: a ``Content-Length`` header, a blank line and JSON."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from oldbytes.core import Error, FormatError, convert_json, dump_json, load_json

Body: TypeAlias = Mapping[str, object]

_MOST_BYTES = 1 << 20
_MOST_HEADER_BYTES = 1024
_HEADER = re.compile(rb"(?:[\w-]+:.*\r\n)*?content-length: *([0-9]{1,9}) *(?:\r\n[\w-]+:.*)*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Request:
    seq: int
    type: Literal["request"]
    command: str
    arguments: object = None


def read_requests(chunks: Iterable[bytes]) -> Iterator[Request]:
    """Raises a `FormatError` at a damaged message, since nothing says where the next one starts."""
    buffer = b""
    for chunk in chunks:
        buffer += chunk
        while (span := _body_span(buffer)) and len(buffer) >= span.stop:
            yield convert_json(load_json(buffer[span]), Request)
            buffer = buffer[span.stop :]


def _body_span(buffer: bytes) -> slice | None:
    """None until the whole header has come."""
    header, is_whole, _ = buffer[:_MOST_HEADER_BYTES].partition(b"\r\n\r\n")
    if not is_whole and len(buffer) < _MOST_HEADER_BYTES:
        return None
    length = _HEADER.fullmatch(header) if is_whole else None
    if length is None or int(length[1]) > _MOST_BYTES:
        raise FormatError(f"expected a header with a Content-Length of 0 to {_MOST_BYTES:,}")
    return slice(len(header) + 4, len(header) + 4 + int(length[1]))


class Sender:
    """Sends replies at once. Events wait for `flush`, so that each follows the reply that led to it."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._seq = 0
        self._events: list[Body] = []

    def reply(self, request: Request, body: Body | None) -> None:
        self._send([self._response(request, success=True) | ({} if body is None else {"body": body})])

    def refuse(self, request: Request, error: Error) -> None:
        # The text goes in as a variable, since clients would take its own braces for placeholders.
        detail = {"id": 1, "format": "{_text}", "variables": {"_text": str(error)}}
        detail["showUser"] = request.command in ("launch", "attach", "restart")
        if "{" not in str(error):
            detail["format"] = str(error)
        failure = {"message": str(error), "body": {"error": detail}}
        self._send([self._response(request, success=False) | failure])

    def event(self, name: str, **body: object) -> None:
        self._events.append({"type": "event", "event": name, "body": body})

    def output(self, text: str, category: str = "console", **more: object) -> None:
        self.event("output", category=category, output=f"{text}\n", **more)

    def flush(self) -> None:
        events, self._events = self._events, []
        if events:
            self._send(events)

    def _response(self, request: Request, *, success: bool) -> dict[str, object]:
        return {
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": success,
        }

    def _send(self, messages: Iterable[Body]) -> None:
        frames = []
        for message in messages:
            self._seq += 1
            data = dump_json({"seq": self._seq, **message}, compact=True).encode()
            frames.append(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self._write(b"".join(frames))
