"""Taking the wrappings off a save, and putting the same ones back."""

import binascii
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

from msgspec import Meta

from oldbytes.core import FormatError, inflate, limits

from .._buffers.base64_text import decode_base64
from .detect import BOM, base64_match, base64_text, ds_hex_text, starts_json, starts_zlib
from .frames import FrameLayer, find_frame

_LEVELS = (1, 5, 6, 9)  # A level for each of the four that a zlib header tells apart.


@dataclass(frozen=True)
class ZlibLayer:
    name: ClassVar[str] = "zlib"
    level: Annotated[int, Meta(ge=0, le=9)]
    tail: bytes

    def wrap(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level) + self.tail


@dataclass(frozen=True)
class Base64Layer:
    name: ClassVar[str] = "base64"
    head: bytes
    width: Annotated[int, Meta(ge=0)]
    """Of a line; 0 if there is only one."""
    line_end: bytes
    padded: bool
    tail: bytes

    def __post_init__(self) -> None:
        if self.line_end not in (b"", b"\n", b"\r\n"):
            raise FormatError("expected a line end")

    def wrap(self, data: bytes) -> bytes:
        text = binascii.b2a_base64(data, newline=False)
        text = text if self.padded else text.rstrip(b"=")
        if self.width:
            text = self.line_end.join(text[at : at + self.width] for at in range(0, len(text), self.width))
        return self.head + text + self.tail


@dataclass(frozen=True)
class NulLayer:
    """The end of JSON that was written as a ``buffer_string``, and the rest of the buffer."""

    name: ClassVar[str] = "nul"
    tail: bytes

    def wrap(self, data: bytes) -> bytes:
        return data + self.tail


@dataclass(frozen=True)
class HexLayer:
    """How ``ds_map_write`` spells its bytes."""

    name: ClassVar[str] = "hex"
    tail: bytes

    def wrap(self, data: bytes) -> bytes:
        return binascii.b2a_hex(data).upper() + self.tail


Layer: TypeAlias = ZlibLayer | Base64Layer | NulLayer | HexLayer | FrameLayer


def wrap(layers: Sequence[Layer], content: bytes) -> bytes:
    for layer in reversed(layers):
        limits.require("member_bytes", len(content), "the size in bytes inside a wrapping")
        content = layer.wrap(content)
    return content


class Unwrapped:
    """A save's ``content``, and the way back to its file."""

    def __init__(self, original: bytes, content: bytes, layers: Sequence[Layer]) -> None:
        self.content = content
        self._original = original
        self.layers = layers

    @property
    def wrappings(self) -> tuple[str, ...]:
        """Outermost first: any of ``"zlib"``, ``"base64"``, ``"hex"``, ``"frame"`` and ``"nul"``."""
        return tuple(layer.name for layer in self.layers)

    def rewrap(self, content: bytes) -> bytes:
        """The file for ``content``. If that is unchanged, so is the file, whatever encoder made it."""
        return self._original if content == self.content else wrap(self.layers, content)


def unwrap(data: bytes) -> Unwrapped:
    """Take off the wrappings, in any order, and the closing NUL of JSON. There may be none of them."""
    inside = unwrap_buffer(data, is_declared=False)
    text, nul, rest = inside.content.partition(b"\0") if starts_json(inside.content) else (b"", b"", b"")
    return Unwrapped(data, text, [*inside.layers, NulLayer(nul + rest)]) if nul else inside


def unwrap_buffer(data: bytes, *, any_base64: bool = False, is_declared: bool = True) -> Unwrapped:
    """Down to the bytes of the game's buffer. ``any_base64`` drops doubts about the outermost layer.

    Where a record is declared, a header or a hash is one of its fields, and stays on.
    """
    content = data
    layers: list[Layer] = []
    while True:
        if starts_zlib(content):
            level = _LEVELS[content[1] >> 6]
            content, tail = inflate(content)
            layers.append(ZlibLayer(level, tail))
        elif not is_declared and (framed := find_frame(content)):
            layers.append(framed[0])
            content = framed[1]
        elif not is_declared and (text := ds_hex_text(content)):
            layers.append(HexLayer(content[len(text) :]))
            content = binascii.a2b_hex(text)
        elif (text := base64_text(content)) and (base64_match(text) or (any_base64 and not layers)):
            layers.append(_base64_layer(content, text))
            content = decode_base64(text, skip_foreign=True)
        else:
            return Unwrapped(data, content, layers)
        limits.require("nesting", len(layers), "the number of wrappings")


def _base64_layer(data: bytes, text: bytes) -> Base64Layer:
    head = BOM if data.startswith(BOM) else b""
    line_end = re.search(rb"\r?\n", text)
    return Base64Layer(
        head,
        line_end.start() if line_end else 0,
        line_end[0] if line_end else b"",
        len(b"".join(text.split())) % 4 == 0,
        data[len(head) + len(text) :],
    )
