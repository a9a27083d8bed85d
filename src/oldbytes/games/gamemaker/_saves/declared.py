"""A save that a user's record describes: reading it inside its wrappings, and converting it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, cast

from oldbytes.core import (
    Document,
    Error,
    Format,
    FormatError,
    LimitError,
    Match,
    Part,
    Problem,
    Source,
    UnsupportedError,
    Workspace,
    warn,
)
from oldbytes.layout import ByteOrder, LayoutDocument, Record, read, record_part

from .._buffers.dialects import DIALECTS, Dialect, rules_of
from .detect import HEAD_BYTES, base64_text, starts_zlib
from .documents import WrappedSave, with_tail
from .wrappings import Unwrapped, unwrap_buffer

_USUAL_ZLIB_HEADERS = (b"\x78\x9c", b"\x78\xda")


def _fits(record: type[Record], data: bytes, offset: int, endian: ByteOrder | None) -> bool:
    """Whether the record accounts for all the bytes, but for the zeros of a buffer that was not full."""
    try:
        return not data[read(record, data, offset, endian=endian)[1] :].strip(b"\0")
    except Error:
        return False


def unwrap_declared(record: type[Record], data: bytes, offset: int, endian: ByteOrder | None) -> Unwrapped:
    """Where the bytes alone leave doubt, the record decides. A bare save can start like zlib by chance."""
    try:
        found = unwrap_buffer(data)
        if not found.wrappings and data.startswith(_USUAL_ZLIB_HEADERS):
            raise FormatError("it starts as a zlib stream does, but is not a sound one")
    except FormatError:
        if _fits(record, data, offset, endian):
            return Unwrapped(data, data, [])
        raise
    if not found.wrappings and base64_text(data) and not _fits(record, data, offset, endian):
        doubtful = unwrap_buffer(data, any_base64=True)
        return doubtful if _fits(record, doubtful.content, offset, endian) else found
    return found


class DeclaredSave(WrappedSave):
    """The same fields at the same paths as if the file had no wrappings."""

    bare_format: ClassVar[Format]
    declaration: ClassVar[type[LayoutDocument]]

    @classmethod
    def recognise(cls, source: Source, name: str) -> Match:
        head, declared = source.read(0, HEAD_BYTES), cls.declaration
        if not (starts_zlib(head) or head.startswith(_USUAL_ZLIB_HEADERS) or base64_text(head)):
            return Match.NO
        try:
            found = unwrap_declared(declared.record, bytes(source), declared.offset, declared.endian)
        except (FormatError, LimitError):
            return Match.CERTAIN
        return Match.CERTAIN if found.wrappings else Match.NO

    def _unwrap(self) -> Unwrapped:
        declared = self.declaration
        return unwrap_declared(declared.record, self.data, declared.offset, declared.endian)

    def describe(self) -> Part:
        declared, stream = self.declaration, self._stream()
        source = stream.source if stream else self.source
        root = record_part(
            declared.record, source, declared.offset, endian=declared.endian, stream=stream, write=self._write
        )
        end = max((place.stop for place in root.locations), default=len(source))
        return with_tail(root, "(unread)" if root.error else "(tail)", source, end, stream)

    def _as_bare(self) -> Document:
        return Workspace.in_memory({self.name: self.unwrapped.content}, [self.bare_format]).document()

    def summary(self) -> Mapping[str, object]:
        return {**self._wrapping_facts(), **self._as_bare().summary()}

    def check(self) -> Iterable[Problem]:
        return self._as_bare().check()


def formats_around(bare: Format, wrapped: Format) -> Sequence[Format]:
    """``wrapped``, for the record that ``bare`` reads."""

    class Save(DeclaredSave):
        bare_format = bare
        declaration = cast("type[LayoutDocument]", bare.document)

    return [replace(wrapped, title=f"wrapped {bare.title}", recognise=Save.recognise, document=Save)]


def convert(data: bytes, record: type[Record], *, to: Dialect) -> bytes:
    """A save of the other dialect, as ``to`` would read it. Its wrappings are kept."""
    target = rules_of(to)
    (source,) = (rules for rules in DIALECTS.values() if rules is not target)
    save = unwrap_declared(record, data, 0, source.byte_order)
    parsed, end = read(record, save.content, endian=source.byte_order)
    if save.content[end:].strip(b"\0"):
        raise UnsupportedError(
            f"{record.__name__} ends here, and the {len(save.content) - end:,} bytes after it cannot be "
            f"converted; declare them, or check that this is a save of {source.name}",
            offset=end,
        )
    converted = parsed.build(endian=target.byte_order)
    if not _fits(record, converted, 0, target.byte_order):
        raise UnsupportedError(
            f"{target.name} could not read the result: a buffer_text has no NUL there, "
            "so one that other fields follow has to be a buffer_string or a SizedText"
        )
    if target.padding_is_zero:
        converted = _zero_padding(record, converted, target.byte_order)
    return save.rewrap(converted + save.content[end:])


def _zero_padding(record: type[Record], data: bytes, endian: ByteOrder) -> bytes:
    cleaned = bytearray(data)
    for node in record.annotate(data, endian=endian).walk():
        for place in node.locations if node.type.kind == "gap" else ():
            if place.stream is None:
                cleaned[place.start : place.stop] = bytes(place.stop - place.start)
    if cleaned != data:
        warn(Problem("padding", "note", "stray bytes in the padding were zeroed, since ENIGMA stops on them"))
    return bytes(cleaned)
