"""Raw bytes and text: runs whose end is given by a size, a terminator or the end of the stream."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from oldbytes.core import Type, brief, plural

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import MisfitError
from .._expr.scope import Scope
from .amounts import Amount
from .base import Kind

_ASCII = bytes(range(128))


@dataclass(eq=False)
class Blob(Kind):
    """Raw bytes. The memo is that of the size, or True if ``or_end`` stood in for the terminator."""

    amount: Amount | None = None
    terminator: bytes | None = None
    or_end: bool = False
    step = 1  # The terminator is looked for at multiples of this.
    is_raw = True

    def __post_init__(self) -> None:
        self.size = self.amount.fixed if self.amount else None
        self.keeps = self.or_end or (self.amount is not None and self.amount.keeps)
        self.value_class = bytes

    @property
    def least_size(self) -> int:
        if self.amount:
            return self.size or self.amount.least_size
        return 0 if self.or_end else len(self.terminator or b"")

    @property
    def greedy(self) -> bool:
        return self.amount is None and self.terminator is None

    @cached_property
    def shown_type(self) -> Type:
        return Type("bytes")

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
            closing = b"" if memo and writer.still_last(0) else self.terminator
            if find(data + closing, self.terminator, self.step) < len(data):
                raise writer.error(f"holds {self.terminator!r}, which would end it early")
            writer.out += closing

    def skip(self, reader: Reader, scope: Scope) -> bool:
        self.locate(reader, scope)
        return True

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        content, memo = self.locate(reader, scope)
        return content.take(content.left), memo

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        self.frame(writer, scope, self.checked(writer, value), memo)

    def checked(self, writer: Writer, value: Any) -> bytes:
        if not self.accepts(value):
            raise writer.error(f"expected bytes, found {brief(value)}")
        return bytes(value)

    def blank(self) -> Any:
        return bytes(self.size or 0)

    def accepts(self, value: object) -> bool:
        return isinstance(value, bytes | bytearray | memoryview)

    @property
    def _is_ordinary(self) -> bool:
        return not self.or_end and (self.terminator is None or self.step == 1)

    def emit_read(self, code: ReadCode) -> Got:
        return self._emit_locate(code) if self._is_ordinary else super().emit_read(code)

    def _emit_locate(self, code: ReadCode) -> Got:
        if self.size is not None and self.size >= 0:
            return Got(code.slot(f"{self.size}s"))
        raw, data, end = code.local("raw"), code.view.data, code.view.end
        if self.amount:
            size = self.amount.emit_read(code)
            code.add(f"{raw} = {data}[pos:(pos := pos + {size.value})]")
            code.check_bound()
            return Got(raw, size.memo)
        code.check_bound()
        if self.terminator is None:
            code.add(f"{raw} = {data}[pos:{end}]", f"pos = {end}")
        else:
            code.add(f"stop = {data}.index({code.refer(self.terminator, 'terminator')}, pos, {end})")
            code.add(f"{raw} = {data}[pos:stop]", f"pos = stop + {len(self.terminator)}")
        return Got(raw)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if not self._is_ordinary:
            return super().emit_write(code, value, memo)
        raw = self.emit_checked(code, value)
        if self.size is not None:
            code.decline_if(f"len({raw}) != {self.size}")
        return self._emit_frame(code, raw, memo)

    def emit_checked(self, code: WriteCode, value: str) -> str:
        raw, checked = code.local("raw"), code.refer(self.checked, "checked")
        code.line(
            f"{raw} = {value}", f"if type({raw}) is not bytes: {raw} = {checked}({code.view.writer}, {raw})"
        )
        return raw

    def _emit_frame(self, code: WriteCode, raw: str, memo: str) -> None:
        if self.size is not None:
            code.slot(f"{self.size}s", raw)
            return
        if self.amount:
            self.amount.emit_write(code, memo, f"len({raw})")
        if self.terminator is not None:
            terminator = code.refer(self.terminator, "terminator")
            code.line(f"{raw} += {terminator}")
            code.decline_if(f"{raw}.index({terminator}) != len({raw}) - {len(self.terminator)}")
        code.add(f"{code.view.out} += {raw}")


class TextAsRead(NamedTuple):
    text: str | None = None
    raw: bytes | None = None
    frame: Any = None


@dataclass(eq=False)
class Chars(Blob):
    """Text. ``pad`` is the encoded character that fills out the size.

    NUL ends the text where it first occurs; any other is stripped from the right.
    """

    encoding: str = "ascii"
    pad: bytes | None = None
    terminated: bool = False
    is_raw = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.keeps, self.value_class = True, str
        self.nul = "\0".encode(self.encoding)
        self.step = len(self.nul)
        self.errors = "surrogateescape" if self.step == 1 else "surrogatepass"
        self.ends_at_nul = self.terminated or self.pad == self.nul

    @cached_property
    def shown_type(self) -> Type:
        return Type("text", self.encoding)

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

    def as_read(self, raw: bytes, frame_memo: Any) -> tuple[str, TextAsRead]:
        text = self.decode(raw)
        return text, TextAsRead(text, raw, frame_memo)

    def as_stored(self, value: object, memo: Any, room: int | None) -> bytes:
        text, raw, _ = TextAsRead(*memo or ())
        resized = self.pad is not None and raw is not None and room != len(raw)
        if raw is None or resized or not isinstance(value, str) or value != text:
            return self.encode(value, raw, room)
        return raw

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return self.as_read(*super().read(reader, scope))

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        old = TextAsRead(*memo or ())
        try:
            raw = self.as_stored(value, old, self._room(writer, scope, old.raw))
        except MisfitError as error:
            raise writer.error(str(error)) from None
        self.frame(writer, scope, raw, old.frame)

    def _room(self, writer: Writer, scope: Scope, old: bytes | None) -> int | None:
        if self.pad is None or self.size is not None:
            writer.need(self.size or 0)
            return self.size
        if self.amount and self.amount.term and not self.amount.term.is_placed:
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

    @property
    def _is_ordinary(self) -> bool:
        return super()._is_ordinary and (self.pad is None or self.size is not None)

    @cached_property
    def _ascii_needs_no_memo(self) -> bool:
        """Whether ASCII with nothing odd about it is the same text in this encoding, and the same bytes."""
        plain_fill = self.pad == b"\0" if self.size is not None else not self.terminated
        text = _ASCII.decode()
        is_superset = (
            _ASCII.decode(self.encoding, "replace") == text
            and text.encode(self.encoding, "replace") == _ASCII
        )
        return plain_fill and is_superset and not (self.amount and self.amount.keeps)

    def emit_read(self, code: ReadCode) -> Got:
        if not self._is_ordinary:
            return Kind.emit_read(self, code)
        (raw, frame_memo), (text, memo) = self._emit_locate(code), code.variables(True)
        general = f"{text}, {memo} = {code.refer(self.as_read, 'as_read')}({raw}, {frame_memo})"
        if not self._ascii_needs_no_memo:
            code.then(general)
            return Got(text, memo)
        cut, test = raw, f"{raw}.isascii()"
        if self.size is not None:
            cut = code.named(f"{raw}.rstrip(b'\\0')", "cut")
            test += f" and 0 not in {cut}" + f" and {cut} != {raw}" * self.terminated
        code.then(f"if {test}: {text} = {cut}.decode(); {memo} = None", f"else: {general}")
        return Got(text, memo)

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if not self._is_ordinary:
            return Kind.emit_write(self, code, value, memo)
        text, memo, raw = code.named(value), code.named(memo, "memo"), code.local("raw")
        code.line(f"if {memo} is not None and {text} == {memo}[0]: {raw} = {memo}[1]")
        if self._ascii_needs_no_memo:
            test = f"{memo} is None and type({text}) is str and {text}.isascii()"
            if self.size is not None:
                test += f" and len({text}) <= {self.size - self.terminated} and '\\0' not in {text}"
            code.line(f"elif {test}: {raw} = {text}.encode()")
        code.line(f"else: {raw} = {code.refer(self.as_stored, 'as_stored')}({text}, {memo}, {self.size})")
        if self.size is not None and self.pad is None:
            code.decline_if(f"len({raw}) != {self.size}")
        keeps_frame = self.amount is not None and self.amount.keeps
        return self._emit_frame(code, raw, f"({memo} and {memo}[2])" if keeps_frame else NOTHING)


def find(data: bytes, marker: bytes, step: int) -> int:
    """Where ``marker`` first lies on a multiple of ``step``, or else the length of ``data``."""
    found = data.find(marker)
    while found > 0 and found % step:
        found = data.find(marker, found + 1)
    return found if found >= 0 else len(data)
