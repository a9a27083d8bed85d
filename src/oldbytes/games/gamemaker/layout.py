"""GameMaker's data types for `oldbytes.layout`. See docs/guide/gamemaker-saves.md.

The byte order stands for the dialect: little is GameMaker, and big is ENIGMA.
"""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

from oldbytes.layout import (
    ByteOrder,
    CText,
    Cursor,
    FieldType,
    Record,
    f32,
    f64,
    i8,
    i16,
    i32,
    u8,
    u16,
    u32,
    u64,
)

from ._buffers.dialects import BY_BYTE_ORDER
from ._buffers.enums import DataType
from ._buffers.values import decode, encode
from ._saves.declared import convert

__all__ = [
    "BufferRecord",
    "SizedText",
    "buffer_bool",
    "buffer_f16",
    "buffer_f32",
    "buffer_f64",
    "buffer_s8",
    "buffer_s16",
    "buffer_s32",
    "buffer_string",
    "buffer_text",
    "buffer_u8",
    "buffer_u16",
    "buffer_u32",
    "buffer_u64",
    "convert",
]


class BufferRecord(Record, endian="little"):
    """What a game wrote to a buffer, item by item. The tools find it inside zlib and base64 too.

    Give the buffer's alignment as the class keyword ``align``, on every record or on a base of them all.
    """


class _Half(FieldType[float]):
    size_bytes = 2

    def read(self, cursor: Cursor) -> float:
        return float(decode(DataType.F16, cursor.take(2), BY_BYTE_ORDER[cursor.endian].name))

    def write(self, value: float, endian: ByteOrder) -> bytes:
        return encode(DataType.F16, value, BY_BYTE_ORDER[endian].name)


class _Text(FieldType[str]):
    def read(self, cursor: Cursor) -> str:
        has_nul = BY_BYTE_ORDER[cursor.endian].text_has_nul
        text = cursor.take_until(b"\0", or_end=not has_nul)
        if not has_nul and cursor.take(cursor.left).strip(b"\0"):
            raise ValueError(
                "a buffer_text has no NUL of its own, so it runs to the end, but more data follows this one; "
                "declare it as buffer_string, or with SizedText"
            )
        return str(decode(DataType.TEXT, text))

    def write(self, value: str, endian: ByteOrder) -> bytes:
        if "\0" in value:
            raise ValueError("it holds a NUL, which would end it early")
        return encode(DataType.TEXT, value, BY_BYTE_ORDER[endian].name)


@dataclass(frozen=True)
class SizedText(_Text):
    """A ``buffer_text`` of a known length, such as a signature: ``Annotated[str, SizedText(4)]``."""

    length_bytes: int

    def read(self, cursor: Cursor) -> str:
        text = cursor.take(self.length_bytes)
        if BY_BYTE_ORDER[cursor.endian].text_has_nul and cursor.take(1) != b"\0":
            raise ValueError(f"expected a NUL after {self.length_bytes} bytes of text")
        return str(decode(DataType.TEXT, text))

    def write(self, value: str, endian: ByteOrder) -> bytes:
        if (found := len(encode(DataType.TEXT, value))) != self.length_bytes:
            raise ValueError(f"expected {self.length_bytes} bytes of text, found {found}")
        return super().write(value, endian)


buffer_u8: TypeAlias = u8
buffer_s8: TypeAlias = i8
buffer_u16: TypeAlias = u16
buffer_s16: TypeAlias = i16
buffer_u32: TypeAlias = u32
buffer_s32: TypeAlias = i32
buffer_u64: TypeAlias = u64
buffer_f16: TypeAlias = Annotated[float, _Half()]
buffer_f32: TypeAlias = f32
buffer_f64: TypeAlias = f64
buffer_bool: TypeAlias = bool
buffer_string: TypeAlias = Annotated[str, CText("utf-8")]
buffer_text: TypeAlias = Annotated[str, _Text()]
