"""The protocol's messages as bytes: a ``Content-Length`` header, a blank line and JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import msgspec

from oldbytes.core import Error

Body: TypeAlias = Mapping[str, object]

_MOST_BYTES = 1 << 20
_MOST_HEADER_BYTES = 1024
_HEADER = re.compile(
    rb"content-length:([^\r\n]{0,100})\r?\n(?:[\w-]{1,50}:[^\r\n]{0,100}\r?\n){0,5}\r?\n", re.IGNORECASE
)
_OTHER_FIELDS = re.compile(rb"\s*(?:[\w-]+:[^\r\n]*\r?\n)*")
_NO_SEQ = 2**31 - 1
"""A reply must name a request. Where none can be made out, this is a number that no client waits on."""


@dataclass(frozen=True, slots=True)
class Request:
    seq: int
    command: str
    arguments: object = None
    flaw: str = ""
    """What is wrong with it, if it is malformed."""


class _Envelope(msgspec.Struct):
    seq: int
    type: str
    command: str
    arguments: object = None


def _malformed(data: bytes, flaw: str) -> Request:
    seq = re.search(rb'"seq"\s*:\s*([1-9][0-9]{0,8})\b', data)
    command = re.search(rb'"command"\s*:\s*"(\w{1,50})"', data)
    return Request(int(seq[1]) if seq else _NO_SEQ, command[1].decode() if command else "", flaw=flaw)


def _parse(data: bytes) -> Request:
    try:
        found = msgspec.json.decode(data, type=_Envelope)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return _malformed(data, f"this message is not a request: {error}")
    if found.type != "request":
        return _malformed(data, f"expected a message of type 'request', found {found.type[:50]!r}")
    return Request(found.seq, found.command, found.arguments)


def read_requests(chunks: Iterable[bytes]) -> Iterator[Request]:
    """After any damage, reading goes on at the next header, which valid JSON cannot hold."""
    buffer, is_lost = b"", False
    for chunk in chunks:
        buffer += chunk
        while header := _HEADER.search(buffer):
            before, rest = buffer[: header.start()], buffer[header.end() :]
            if not is_lost and not _OTHER_FIELDS.fullmatch(before):
                yield _malformed(before, "expected a Content-Length header before this message")
            stated = header[1].strip()
            if not stated.isdigit() or int(stated) > _MOST_BYTES:
                found = stated.decode("ascii", "replace")
                yield _malformed(
                    rest[:_MOST_HEADER_BYTES].partition(b"\n")[0],
                    f"expected a Content-Length of 0 to {_MOST_BYTES:,}, found {found!r}",
                )
                buffer, is_lost = rest, True
            elif (following := _HEADER.search(rest)) and following.start() < int(stated):
                yield _malformed(rest[: following.start()], "this message is shorter than its Content-Length")
                buffer, is_lost = rest[following.start() :], False
            elif len(rest) >= int(stated):
                yield (request := _parse(rest[: int(stated)]))
                # One that was too short may have run into the start of the next header.
                buffer, is_lost = (rest, True) if request.flaw else (rest[int(stated) :], False)
            else:
                buffer, is_lost = buffer[header.start() :], False
                break
        else:
            if not is_lost and (len(buffer) > _MOST_HEADER_BYTES or re.search(rb"\S\r?\n\r?\n|}", buffer)):
                yield _malformed(buffer, "expected a Content-Length header before this message")
                is_lost = True
            buffer = buffer[-_MOST_HEADER_BYTES:]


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
            data = json.dumps({"seq": self._seq, **message}).encode("ascii")
            frames.append(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self._write(b"".join(frames))
