"""Recognising a save. This runs on every file, so it reads one whole only where its start gives a reason."""

from oldbytes.core import Match, Source

from .detect import (
    BLANK,
    BOM,
    HEAD_BYTES,
    base64_match,
    base64_text,
    ds_hex_text,
    is_json,
    starts_json,
    starts_zlib,
)
from .frames import find_frame, may_be_framed

_MOST_UNMARKED_BYTES = 32 << 20


def recognise(source: Source, name: str) -> Match:
    head = source.read(0, HEAD_BYTES)
    if starts_zlib(head) or ds_hex_text(head) or (starts_json(head) and source[-1:] == b"\0"):
        return Match.LIKELY
    if len(source) > HEAD_BYTES:  # Judge it by whole groups of four.
        lines = head.removeprefix(BOM).rstrip(BLANK).splitlines(keepends=True)
        text = base64_text(b"".join(lines[:-1] or [line[: len(line) // 4 * 4] for line in lines]))
    else:
        text = base64_text(head)
    if text and (match := base64_match(text)):
        return match
    if may_be_framed(head) and len(source) <= _MOST_UNMARKED_BYTES:
        return Match.WEAK if find_frame(bytes(source)) else Match.NO
    return Match.NO


def recognise_bare(source: Source, name: str) -> Match:
    """Nothing marks it as a save, so all of it must be sound."""
    might_be = len(source) <= _MOST_UNMARKED_BYTES and starts_json(source.read(0, HEAD_BYTES))
    return Match.WEAK if might_be and is_json(bytes(source)) else Match.NO
