"""Telling the wrappings from a few bytes. This runs on every file, so it imports little."""

import binascii
import json
import re
import zlib
from contextlib import suppress

from oldbytes.core import Match

HEAD_BYTES = 4096
BOM = b"\xef\xbb\xbf"
BLANK = b"\0\r\n \t"

_BASE64 = re.compile(rb"(?>(?:[A-Za-z0-9+/]{60,}+\r?\n)*)[A-Za-z0-9+/]*+={0,2}")
_JSON = re.compile(rb'\s*(?:\{\s*["}]|\[\s*[-\d"\[\]{tfn])[^\x00-\x08\x0e-\x1f]*')
_DS_AS_HEX = re.compile(rb"(?:2[EF]|9[23])010000(?>(?:[0-9A-F]{2}){4,})", re.IGNORECASE)
"""302 or 303 for a list, 402 or 403 for a map; then the count."""


def ds_hex_text(data: bytes) -> bytes | None:
    """``data`` without a NUL or a last line end, if the rest has the form that ``ds_map_write`` gives."""
    text = data.rstrip(BLANK)
    return text if _DS_AS_HEX.fullmatch(text) else None


def starts_zlib(head: bytes) -> bool:
    """Only the first bytes are tried, so that a stream which breaks later is still named as one."""
    if len(head) < 8 or head[0] & 0x8F != 8 or int.from_bytes(head[:2]) % 31:
        return False
    inflater = zlib.decompressobj()
    try:
        inflater.decompress(head[: min(256, len(head) - 4)])
    except zlib.error:
        return False
    if head[0] == 0x78:
        return True
    # A smaller window is rare, and too many files start like one: the whole stream has to be sound.
    try:
        (inflater := zlib.decompressobj()).decompress(head[:HEAD_BYTES], 1 << 20)
    except zlib.error:
        return False
    return inflater.eof


def base64_text(data: bytes) -> bytes | None:
    """``data`` without a byte order mark, a NUL or a last line end, if the rest has the form of base64."""
    text = data.removeprefix(BOM).rstrip(BLANK)
    return text if len(text) >= 4 and _BASE64.fullmatch(text) else None


def base64_match(text: bytes) -> Match:
    """How sure it is that something in the form of base64 is that, and not a word or a hex number."""
    letters = b"".join(text.split())
    start = letters[:HEAD_BYTES].rstrip(b"=")
    head = binascii.a2b_base64(start[: len(start) - (len(start) % 4 == 1)] + b"==")
    if starts_zlib(head) or starts_json(head) or _DS_AS_HEX.match(head):
        return Match.LIKELY
    is_word = re.fullmatch(rb"[0-9a-fA-F]*|(?>(?:[A-Z]?[a-z]++/?)*)[0-9]*", letters)
    marked = letters.endswith(b"=") or (len(letters) >= 16 and not is_word)
    return Match.WEAK if marked and len(letters) % 4 == 0 else Match.NO


def starts_json(head: bytes) -> bool:
    text, nul, _ = head[:HEAD_BYTES].removeprefix(BOM).partition(b"\0")
    closed = text.rstrip()[-1:] in (b"}", b"]")
    return bool(_JSON.fullmatch(text)) and (closed or len(text) >= 16 or (len(text) >= 8 and not nul))


def is_json(text: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return (
            starts_json(text)
            and json.loads(text.removeprefix(BOM).decode("latin-1"), strict=False) is not None
        )
    return False
