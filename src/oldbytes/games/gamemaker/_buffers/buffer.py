"""`Buffer`, with its operations on ranges, files and surfaces."""

from __future__ import annotations

import binascii
import hashlib
import os
import zlib
from typing import TYPE_CHECKING, Self

from oldbytes.core import InvalidValueError, file_source, inflate, read_file, write_file

from .base64_text import decode_base64
from .bulk import Bulk
from .dialects import Dialect
from .enums import DataType, Kind
from .values import Bytes, Item, encode

if TYPE_CHECKING:
    from .surfaces import Surface


class Buffer(Bulk):
    """A GameMaker buffer: ``size`` bytes that start as zeros, and one cursor.

    Wherever a method takes a range, a negative ``size`` means everything, and the range is cut at the
    end of the buffer or, in a wrap buffer, goes round it.
    """

    def __init__(
        self, size: int = 0, kind: Kind = Kind.GROW, alignment: int = 1, *, dialect: Dialect = "gamemaker"
    ) -> None:
        super().__init__(size, kind, alignment, dialect)

    @classmethod
    def from_bytes(
        cls, data: Bytes, kind: Kind = Kind.GROW, alignment: int = 1, *, dialect: Dialect = "gamemaker"
    ) -> Self:
        """A buffer that holds exactly a copy of ``data``, with the cursor at its start."""
        view = _flat(data)
        buffer = cls(len(view), kind, alignment, dialect=dialect)
        if view:
            buffer._put(0, view)
        return buffer

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        kind: Kind = Kind.GROW,
        alignment: int = 1,
        *,
        dialect: Dialect = "gamemaker",
    ) -> Self:
        """A file's bytes. The file does not record the kind or the alignment that it was written with."""
        return cls.from_bytes(read_file(path), kind, alignment, dialect=dialect)

    @classmethod
    def from_base64(cls, text: str, *, dialect: Dialect = "gamemaker") -> Self:
        """A grow buffer of the decoded bytes."""
        buffer = cls(dialect=dialect)
        buffer.put_base64(text)
        return buffer

    def __repr__(self) -> str:
        return (
            f"<Buffer of {len(self)} bytes, {self._kind.name.lower()}, alignment {self._alignment}, "
            f"cursor at {self._position}, {self.dialect}>"
        )

    def getvalue(self) -> bytes:
        """What `save` writes: the used bytes or, in a dialect with no used size, all of them."""
        return bytes(memoryview(self._data)[: None if "used size" in self._rules.lacks else self._used])

    def get_bytes(self, offset: int = 0, size: int = -1) -> bytes:
        """A copy of a range."""
        return bytes(self._range(offset, size, "save"))

    def put_bytes(self, data: Bytes, offset: int = 0) -> None:
        """Store ``data``, ignoring the cursor and the alignment.

        A grow buffer is extended to fit exactly, a wrap buffer wraps, and any other keeps what fits.
        """
        view = _flat(data)
        self._place(bytes(view) if view.obj is self._data else view, offset)

    def fill(self, offset: int, type: DataType, value: Item, size: int = -1) -> None:
        """Repeat ``value`` over ``size`` *bytes*, each item aligned. The buffer never grows."""
        self._check_type(type)
        self._check_alignment()
        self._fill(offset, encode(type, value, self.dialect), size)

    def copy_to(self, target: Buffer, offset: int = 0, size: int = -1, target_offset: int = 0) -> None:
        """Put a range in another buffer."""
        self._require_other(target)
        rule = target._rules.copy
        start, size = self._span(offset, size, "copy")
        if start < len(self) or not rule.must_start_inside:
            kept = target._make_room(target_offset, size, rule)
            self._copy_run(start, target, target_offset, kept)

    def copy_stride_to(
        self,
        target: Buffer,
        *,
        item_size: int,
        count: int,
        stride: int,
        target_stride: int,
        offset: int = 0,
        target_offset: int = 0,
    ) -> None:
        """Copy ``count`` items, up to the first byte that is outside either buffer.

        A stride may be zero or negative. A negative offset counts from the end.
        """
        self._rules.require("copy_stride")
        self._require_other(target)
        if item_size < 0 or count < 0:
            raise InvalidValueError(
                f"expected a size and a count of 0 or more, found {item_size} and {count}"
            )
        if item_size and count:
            ours, theirs = self._strided(offset, stride), target._strided(target_offset, target_stride)
            self._copy_stride(ours, target, theirs, item_size, count)

    def _require_other(self, target: Buffer) -> None:
        if target is self:
            raise InvalidValueError("a buffer cannot be copied into itself; copy through another buffer")

    def md5(self, offset: int = 0, size: int = -1) -> str:
        """In lowercase hex."""
        return hashlib.md5(self._range(offset, size), usedforsecurity=False).hexdigest()

    def sha1(self, offset: int = 0, size: int = -1) -> str:
        """In lowercase hex."""
        return hashlib.sha1(self._range(offset, size), usedforsecurity=False).hexdigest()

    def crc32(self, offset: int = 0, size: int = -1) -> int:
        """GameMaker's lacks the final inversion that zlib's has."""
        return zlib.crc32(self._range(offset, size, "crc32")) ^ self._rules.crc32_xor

    def to_base64(self, offset: int = 0, size: int = -1) -> str:
        """Padded, on one line."""
        return binascii.b2a_base64(self._range(offset, size), newline=False).decode("ascii")

    def put_base64(self, text: str, offset: int = 0) -> None:
        """Decode ``text`` and store it as `put_bytes` does."""
        rule = self._rules.base64_decode
        data = decode_base64(text.encode("utf-8", "replace"), skip_foreign=self._rules.base64_skips_foreign)
        self._place(data, offset, rule)
        if rule.moves_wrap_cursor and self._wraps:
            self.seek(offset + len(data))

    def compress(self, offset: int = 0, size: int = -1) -> Self:
        """A new buffer with one zlib stream."""
        return self.from_bytes(zlib.compress(self._range(offset, size)), dialect=self.dialect)

    def decompress(self) -> Self:
        """A new buffer with what this zlib stream holds, up to ``limits.member_bytes``."""
        inflated = self.from_bytes(inflate(self._data)[0], dialect=self.dialect)
        inflated.seek(0)  # Where the cursor needs a byte, this gives an empty result one.
        return inflated

    def save(self, path: str | os.PathLike[str], *, backup: bool = True) -> None:
        """Write `getvalue` whole or not at all. With ``backup`` the old file is kept in ``.oldbytes``."""
        write_file(path, self.getvalue(), backup=backup)

    def put_file(self, path: str | os.PathLike[str], offset: int = 0) -> None:
        """Store a whole file as `put_bytes` does."""
        self._place(read_file(path), offset)

    def put_file_part(
        self, path: str | os.PathLike[str], file_offset: int, size: int, offset: int = 0
    ) -> None:
        """Store up to ``size`` bytes of a file."""
        data = read_part(path, file_offset, size)
        if data is not None:
            self._place(data, offset, self._rules.load_partial)

    def put_surface(self, surface: Surface, offset: int = 0) -> None:
        """Store the pixels of a Pillow image or a NumPy array, top row first."""
        from . import surfaces

        self._place(surfaces.pixels_of(surface), offset, self._rules.surface)

    def paint_surface(self, surface: Surface, offset: int = 0) -> bool:
        """Overwrite the pixels of an image or an array. If there are too few bytes, only return False."""
        from . import surfaces

        size = surfaces.size_of(surface)
        if not 0 <= offset <= len(self) - size:
            return False
        surfaces.paint(surface, bytes(self._take(offset, size)))
        return True


def _flat(data: Bytes) -> memoryview:
    view = memoryview(data)
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


def read_part(path: str | os.PathLike[str], offset: int, size: int) -> bytes | None:
    """Up to ``size`` bytes, or all the rest if that is negative. None if ``offset`` is past the last byte."""
    source, offset = file_source(path), max(offset, 0)
    return source.read(offset, len(source) if size < 0 else size) if offset < len(source) else None
