"""Deflate, and how a stream of it was made, so that it can be made again and need not be kept."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, replace

from oldbytes.core import LimitError, plural

from .._errors import DeclarationError
from .base import Codec

_GZIP = b"\x1f\x8b"
_ZLIB_LEVELS = ((1, 0), (5, 4, 3, 2), (6,), (9, 8, 7))  # Those behind each of a header's four classes.
_ALL_LEVELS = (6, 9, 1, 5, 4, 3, 2, 8, 7, 0)
_MEM_LEVELS = (8, 9)
_PROBE_BYTES = 256 << 10


@dataclass(frozen=True, kw_only=True)
class Zlib(Codec):
    """The codec for deflate, with a zlib header, a gzip header or none.

    ``wbits`` is as in the zlib module: -15 for no header, 31 for gzip's.

    ``level`` is for new data; a stream that was read keeps its own settings.
    """

    level: int = -1
    wbits: int = 15

    def __post_init__(self) -> None:
        if self.level not in range(-1, 10):
            raise DeclarationError(f"a zlib level is from 0 to 9, not {self.level!r}")
        if self.wbits not in (*range(-15, -8), *range(9, 16), *range(25, 32)):
            raise DeclarationError(
                f"wbits is 9 to 15, or -9 to -15 for no header, or 25 to 31 for gzip's, not {self.wbits!r}"
            )

    def decode(self, data: bytes, limit: int) -> bytes:
        return self.decode_start(memoryview(data), limit, None)[0]

    def decode_start(self, data: memoryview, limit: int, size_bytes: int | None) -> tuple[bytes, int]:
        inflater, parts, fed, left = zlib.decompressobj(self.wbits), [], 0, limit
        while not inflater.eof:  # Piece by piece, since zlib copies what it is given and does not use.
            piece = data[fed : 2 * fed + 4096]
            if not piece:
                raise ValueError("the compressed data stops before its end")
            parts.append(inflater.decompress(piece, left + 1))
            fed, left = fed + len(piece), left - len(parts[-1])
            if left < 0:
                raise LimitError(f"it unpacks to more than {plural(limit, 'byte')}")
        return b"".join(parts), fed - len(inflater.unused_data)

    def encode(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level, self.wbits)


@dataclass(frozen=True)
class Recipe:
    """zlib's settings, the header of zlib or gzip if there is one, and any bytes after the stream."""

    level: int
    window_bits: int
    mem_level: int = 8
    head: bytes = b""
    tail: bytes = b""

    def encode(self, plain: bytes) -> bytes:
        if self.mem_level == 8:  # Level 0 cuts its blocks otherwise when it is fed piece by piece.
            body = zlib.compress(plain, self.level, -self.window_bits)
        else:
            packer = self._packer()
            body = packer.compress(plain) + packer.flush()
        if self.head.startswith(_GZIP):
            body += struct.pack("<II", zlib.crc32(plain), len(plain) & 0xFFFFFFFF)
        elif self.head:
            body += struct.pack(">I", zlib.adler32(plain))
        return self.head + body + self.tail

    def gives(self, plain: bytes, stored: bytes) -> bool:
        """A wrong guess shows in the first blocks, so a long stream is not compressed whole for it."""
        if self.level and len(plain) > 2 * _PROBE_BYTES:
            start = self._packer().compress(plain[:_PROBE_BYTES])
            if not stored.startswith(start, len(self.head)):
                return False
        return self.encode(plain) == stored

    def _packer(self) -> zlib._Compress:
        return zlib.compressobj(self.level, zlib.DEFLATED, -self.window_bits, self.mem_level)


def find_recipe(plain: bytes, stored: bytes, wbits: int) -> Recipe:
    """One that gives ``stored``, which must be a sound stream; failing that, the likeliest."""
    inflater = zlib.decompressobj(wbits)
    inflater.decompress(stored)
    levels: tuple[int, ...] = _ALL_LEVELS
    head, window_bits = b"", abs(wbits)
    if wbits > 15:
        head, window_bits = _gzip_head(stored), wbits - 16
    elif wbits > 0:
        head, window_bits, levels = stored[:2], max(8 + (stored[0] >> 4), 9), _ZLIB_LEVELS[stored[1] >> 6]
    likeliest = Recipe(levels[0], window_bits, head=head, tail=inflater.unused_data)
    guesses = (replace(likeliest, level=level, mem_level=mem) for mem in _MEM_LEVELS for level in levels)
    return next((guess for guess in guesses if guess.gives(plain, stored)), likeliest)


def _gzip_head(stored: bytes) -> bytes:
    """Ten bytes, then by their flags: extra data, a name, a comment and a checksum."""
    flags, end = stored[3], 10
    if flags & 4:
        end += 2 + int.from_bytes(stored[10:12], "little")
    for text in (8, 16):
        if flags & text:
            end = stored.index(0, end) + 1
    return stored[: end + (flags & 2)]
