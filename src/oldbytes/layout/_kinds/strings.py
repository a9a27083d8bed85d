"""Raw bytes and text: runs whose end is given by a size, a terminator or the end of the stream."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from typing import Any

from oldbytes.core import brief, plural

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import MisfitError
from .._expr.scope import Scope
from .base import Amount, Kind


@dataclass(eq=False)
class Blob(Kind):
    """Raw bytes."""

    amount: Amount | None = None
    terminator: bytes | None = None
    or_end: bool = False
    step = 1  # The terminator is looked for at multiples of this.

    def __post_init__(self) -> None:
        self.size = self.amount.constant if self.amount else None
        prefix = self.amount.prefix if self.amount else None
        self.keeps = self.or_end or (prefix is not None and prefix.keeps)

    @property
    def least_size(self) -> int:
        if self.amount:
            return self.size or self.amount.least_size
        return 0 if self.or_end else len(self.terminator or b"")

    @property
    def greedy(self) -> bool:
        return self.amount is None and self.terminator is None

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.amount,)

    def locate(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        """Step over the run. Gives a reader of its content, and a memo of what framed it."""
        if self.amount:
            size, memo = self.amount.read(reader, scope)
            return reader.window(size), memo
        if self.terminator is None:
            return reader.window(reader.left), None
        size = reader.find(self.terminator, self.step)
        if size >= 0:
            content = reader.window(size)
            reader.pos += len(self.terminator)
            return content, None
        if not self.or_end:
            raise reader.error(
                f"no closing {self.terminator.hex(' ').upper()} in the {plural(reader.left, 'byte')} left"
            )
        return reader.window(reader.left), True

    def frame(self, writer: Writer, scope: Scope, data: bytes, memo: Any) -> None:
        if self.amount:
            self.amount.write(writer, scope, memo, len(data), "is {} UNITS long")
        writer.out += data
        if self.terminator is not None:
            closing = b"" if memo and writer.still_last(scope, 0) else self.terminator
            if find(data + closing, self.terminator, self.step) < len(data):
                raise writer.error(f"holds {self.terminator!r}, which would end it early")
            writer.out += closing

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        content, memo = self.locate(reader, scope)
        return content.take(content.left), memo

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if not self.accepts(value):
            raise writer.error(f"expected bytes, found {brief(value)}")
        self.frame(writer, scope, bytes(value), memo)

    def blank(self) -> Any:
        return bytes(self.size or 0)

    def accepts(self, value: object) -> bool:
        return isinstance(value, bytes | bytearray | memoryview)


@dataclass(eq=False)
class Chars(Blob):
    """Text. The memo is ``(text, bytes)`` as read, followed by the frame's memo if it has one.

    ``pad`` is the encoded character that fills out the size. NUL ends the text where it first
    occurs; any other is stripped from the right.
    """

    encoding: str = "ascii"
    pad: bytes | None = None
    terminated: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.keeps = True
        self.nul = "\0".encode(self.encoding)
        self.step = len(self.nul)
        self.errors = "surrogateescape" if self.step == 1 else "surrogatepass"
        self.ends_at_nul = self.terminated or self.pad == self.nul

    def decode(self, raw: bytes) -> str:
        if self.ends_at_nul:
            raw = raw[: find(raw, self.nul, self.step)]
        try:
            text = raw.decode(self.encoding, self.errors)
        except UnicodeError:
            text = raw.decode(self.encoding, "replace")
        if self.pad and self.pad != self.nul:
            return text.rstrip(self.pad.decode(self.encoding))
        return text

    def encode(self, text: object, old: bytes | None, room: int | None) -> bytes:
        """The bytes of new text, filled out to ``room``. Junk beyond the old text is kept."""
        if not isinstance(text, str):
            raise MisfitError(f"expected text, found {brief(text)}")
        try:
            data = text.encode(self.encoding, self.errors)
        except UnicodeEncodeError as error:
            if (composed := unicodedata.normalize("NFC", text)) != text:  # macOS keeps accents apart.
                return self.encode(composed, old, room)
            raise MisfitError(
                f"{text[error.start]!r} in {brief(text)} cannot be written in {self.encoding}"
            ) from None
        if self.ends_at_nul and "\0" in text:
            raise MisfitError(f"{brief(text)} holds a NUL, which would end it early")
        needed = len(data) + self.step * self.terminated
        if self.size is not None and needed > self.size:
            nul = " with its closing NUL" if self.terminated else ""
            raise MisfitError(f"{brief(text)} takes {needed} bytes{nul}, and there is room for {self.size}")
        if room is None or self.pad is None or needed >= room:
            return data + self.nul * self.terminated
        if not self.ends_at_nul:
            return (data + self.pad * (room - len(data)))[:room]
        data += self.nul
        if old is not None and len(old) == room:
            data = data.ljust(find(old, self.nul, self.step), b"\0")
            return (data + old[len(data) :])[:room]
        return (data + self.pad * room)[:room]

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        raw, frame_memo = super().read(reader, scope)
        text = self.decode(raw)
        return text, (text, raw) if frame_memo is None else (text, raw, frame_memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        text, raw, frame_memo = (*memo, None)[:3] if memo else (None, None, None)
        room = self._room(writer, scope, raw)
        resized = self.pad is not None and raw is not None and room != len(raw)
        if raw is None or resized or not isinstance(value, str) or value != text:
            try:
                raw = self.encode(value, raw, room)
            except MisfitError as error:
                raise writer.error(str(error)) from None
        self.frame(writer, scope, raw, frame_memo)

    def _room(self, writer: Writer, scope: Scope, old: bytes | None) -> int | None:
        if self.pad is None or self.size is not None:
            writer.need(self.size or 0)
            return self.size
        if self.amount and self.amount.term:
            amount = writer.evaluate(self.amount.term, scope)
            if not isinstance(amount, int):
                raise writer.error(f"its size, {self.amount.term}, cannot be {brief(amount)}")
            writer.need(amount * self.amount.scale)
            return amount * self.amount.scale
        return None if old is None else len(old)

    def blank(self) -> str:
        return ""

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)


def find(data: bytes, marker: bytes, step: int) -> int:
    """Where ``marker`` first lies on a multiple of ``step``, or else the length of ``data``."""
    found = data.find(marker)
    while found > 0 and found % step:
        found = data.find(marker, found + 1)
    return found if found >= 0 else len(data)


def is_raw(kind: Kind) -> bool:
    return isinstance(kind, Blob) and not isinstance(kind, Chars)
