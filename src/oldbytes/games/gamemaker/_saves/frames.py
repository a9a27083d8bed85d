"""A header before a save's JSON or a hash after it, and the parts of them that must follow an edit."""

import hashlib
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from oldbytes.core import FormatError, Problem, refuse

from .._buffers.base64_text import decode_base64
from .detect import BLANK, BOM, base64_text, is_json

_MOST_HEADER_BYTES = 256
_START = re.compile(rb'\{\s*"|\[\s*[{"]|ey[AJ]|ew[o0]')
"""How JSON begins, bare or in base64."""
_HASH = re.compile(rb"(?<![0-9a-fA-F])(?:[0-9a-fA-F]{64}|[0-9a-fA-F]{40}|[0-9a-fA-F]{32})(?![0-9a-fA-F])")
_MARK = rb"[\s\0#|:;]{0,4}"
_HEADER = re.compile(rb"%b%b%b|[\w.]{1,16}|.*[\0-\x08].*" % (_MARK, _HASH.pattern, _MARK), re.DOTALL)
"""A hash, a short signature, or something binary. Prose or a program that quotes some JSON is no save."""
_TRAILER = re.compile(rb"%b%b%b\Z" % (_MARK, _HASH.pattern, _MARK))
_DEVICE_ID = re.compile(rb"[0-9a-f]{40}")
"""What ``ds_map_secure_save`` puts before its base64. It does not depend on the content."""


def _hex(name: str) -> Callable[[bytes], bytes]:
    return lambda data: hashlib.new(name, data, usedforsecurity=False).hexdigest().encode()


_SIZES: dict[str, Callable[[bytes], bytes]] = {
    "size": lambda data: len(data).to_bytes(4, "little"),
    "size with NUL": lambda data: (len(data) + 1).to_bytes(4, "little"),
}
_DERIVED: dict[str, Callable[[bytes], bytes]] = {
    **_SIZES,
    "crc32": lambda data: zlib.crc32(data).to_bytes(4, "little"),
    **{name: _hex(name) for name in ("md5", "sha1", "sha256")},
}


@dataclass(frozen=True)
class FrameLayer:
    name: ClassVar[str] = "frame"
    head: bytes
    tail: bytes
    derived: dict[str, int]
    """What is worked out from the inside, with its offset in the head and the tail taken together."""
    sealed: str
    """If it has a hash that we cannot work out: the SHA-256 of the inside that goes with it."""

    def __post_init__(self) -> None:
        for name, offset in self.derived.items():
            if name not in _DERIVED or not 0 <= offset <= len(self.head + self.tail) - len(
                _DERIVED[name](b"")
            ):
                raise FormatError(f"a frame cannot hold {name!r} at {offset}")

    def wrap(self, data: bytes) -> bytes:
        if self.sealed and self.sealed != hashlib.sha256(data).hexdigest():
            message = (
                "it has a hash that is not the plain MD5, SHA-1 or SHA-256 of its text, so the game probably "
                "adds a secret key, and would reject the edited save"
            )
            refuse(Problem("stale-hash", "error", message))
        frame = bytearray(self.head + self.tail)
        for name, offset in self.derived.items():
            value = _DERIVED[name](data)
            frame[offset : offset + len(value)] = value
        return bytes(frame[: len(self.head)] + data + frame[len(self.head) :])


def may_be_framed(head: bytes) -> bool:
    return next(_starts(head), None) is not None


def _starts(data: bytes) -> Iterator[int]:
    for start in _START.finditer(data, 0, _MOST_HEADER_BYTES):
        if data[: start.start()] in (b"", BOM) or _HEADER.fullmatch(data[: start.start()]):
            yield start.start()


def find_frame(data: bytes) -> tuple[FrameLayer, bytes] | None:
    """The frame and the text inside it, if ``data`` is sound JSON with a header, a hash or both."""
    end = len(data.rstrip(BLANK))
    trailer = _TRAILER.search(data, max(0, end - 80), end)
    end = trailer.start() if trailer else end
    for start in _starts(data):
        head, text, tail = data[:start], data[start:end], data[end:]
        if not trailer and head in (b"", BOM):
            return None
        is_base64 = base64_text(text) is not None
        if is_json(decode_base64(text, skip_foreign=True).rstrip(BLANK) if is_base64 else text):
            return _frame(
                head, text, tail, has_device_id=is_base64 and bool(_DEVICE_ID.fullmatch(head))
            ), text
    return None


def _frame(head: bytes, text: bytes, tail: bytes, *, has_device_id: bool) -> FrameLayer:
    frame, derived = head + tail, {}
    for name, work_out in _DERIVED.items():
        value = work_out(text)
        # A small number turns up by chance, so a size counts only as the header's first or last field.
        places = (len(head) - 4, 0) if name in _SIZES else (frame.find(value),)
        if found := [at for at in places if at >= 0 and frame.startswith(value, at)]:
            derived[name] = found[0]
    hashes = [found.start() for found in _HASH.finditer(head) if not has_device_id]
    hashes += [len(head) + found.start() for found in _HASH.finditer(tail)]
    is_sealed = not set(hashes) <= set(derived.values())
    return FrameLayer(head, tail, derived, hashlib.sha256(text).hexdigest() if is_sealed else "")
