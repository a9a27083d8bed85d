"""zlib and base64, as buffers and wrapped saves both need them."""

import binascii
import re
import zlib

from oldbytes.core import FormatError, limits

_SLICE_BYTES = 8 << 10  # Inflates to about 8 MB at most.
_KEPT_BYTES = 16 << 20
_FOREIGN = re.compile(rb"[^A-Za-z0-9+/=]")


def inflate(data: bytes | bytearray) -> tuple[bytes, bytes]:
    """The content of the zlib stream that ``data`` starts with, and the bytes after that stream.

    A long stream is measured first, without keeping it, so a bomb is refused in little memory.
    """
    inflater = zlib.decompressobj()
    chunks: list[bytes] = []
    size = end = 0
    while not inflater.eof:
        if end >= len(data):
            raise FormatError("the zlib stream stops before its end", offset=len(data), code="zlib")
        try:
            chunk = inflater.decompress(data[end : end + _SLICE_BYTES])
        except zlib.error as error:
            reason = str(error).rpartition(": ")[2]
            raise FormatError(f"this is not a sound zlib stream: {reason}", code="zlib") from None
        size, end = size + len(chunk), min(end + _SLICE_BYTES, len(data))
        limits.require("member_bytes", size, "the inflated size so far, in bytes,")
        if size <= _KEPT_BYTES:
            chunks.append(chunk)
    plain = b"".join(chunks) if size <= _KEPT_BYTES else zlib.decompress(data, bufsize=size)
    return plain, bytes(data[end - len(inflater.unused_data) :])


def decode_base64(text: bytes, *, skip_foreign: bool) -> bytes:
    """Padding is optional, and padded texts may be joined end to end."""
    if not skip_foreign and (foreign := _FOREIGN.search(text)):
        raise FormatError(
            f"expected a base64 character, found the byte 0x{foreign[0][0]:02X}",
            offset=foreign.start(),
            code="base64",
        )
    runs = _FOREIGN.sub(b"", text).split(b"=")
    # A last character on its own holds no whole byte.
    return b"".join(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in runs if run)
