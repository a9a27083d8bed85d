"""How a deflate stream was made, so that it can be made again and need not be kept."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, replace

_GZIP = b"\x1f\x8b"
_ZLIB_LEVELS = ((1, 0), (5, 4, 3, 2), (6,), (9, 8, 7))  # Those behind each of a header's four classes.
_ALL_LEVELS = (6, 9, 1, 5, 4, 3, 2, 8, 7, 0)
_MEM_LEVELS = (8, 9)
_PROBE_BYTES = 256 << 10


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
