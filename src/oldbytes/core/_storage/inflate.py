"""Deflated data, within the limit on a member's size."""

import zlib

from .._errors import FormatError, LimitError
from .._limits import limits

_SLICE_BYTES = 8 << 10  # Inflates to about 8 MB at most.
_KEPT_BYTES = 16 << 20


def inflate(data: bytes | bytearray, *, gzip: bool = False) -> tuple[bytes, bytes]:
    """The content of the zlib or gzip stream that ``data`` starts with, and the bytes after that stream.

    A long stream is measured first, without keeping it, so a bomb is refused in little memory.
    """
    kind, window = ("gzip", 16 + zlib.MAX_WBITS) if gzip else ("zlib", zlib.MAX_WBITS)
    inflater = zlib.decompressobj(window)
    chunks: list[bytes] = []
    size = end = 0
    while not inflater.eof:
        if end >= len(data):
            raise FormatError(f"the {kind} stream stops before its end", offset=len(data), code=kind)
        try:
            chunk = inflater.decompress(data[end : end + _SLICE_BYTES])
        except zlib.error as error:
            reason = str(error).rpartition(": ")[2]
            raise FormatError(f"this is not a sound {kind} stream: {reason}", code=kind) from None
        size, end = size + len(chunk), min(end + _SLICE_BYTES, len(data))
        if size > limits.member_bytes:
            raise LimitError(
                f"it inflates to more than the limit of {limits.member_bytes:,} bytes; "
                f"if that is right, raise it, as with --limit member-bytes={2 * size}"
            )
        if size <= _KEPT_BYTES:
            chunks.append(chunk)
    plain = b"".join(chunks) if size <= _KEPT_BYTES else zlib.decompress(data, window, size)
    return plain, bytes(data[end - len(inflater.unused_data) :])
