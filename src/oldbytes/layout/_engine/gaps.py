"""The bytes of a stream that no field accounts for, and where pointed-to values go among them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from oldbytes.core import limits


def digest(data: bytes | bytearray) -> bytes:
    """Tells whether bytes have changed, without keeping a copy of them."""
    return hashlib.sha256(data).digest()[:16]


class Extent(NamedTuple):
    """Where a pointed-to value was read from, and what was there."""

    start: int
    end: int
    digest: bytes


@dataclass
class Remainder:
    """What a parsed stream held beyond its body, the part that is read in sequence."""

    token: int  # Shared with the extents in this stream, as values can be moved to another.
    body_size: int
    gaps: list[tuple[int, bytes]]
    tail: bytes
    complete: Callable[[], None] | None = None  # Fills in the gaps, which lazy pointers leave open.

    def __reduce__(self) -> tuple[type[Remainder], tuple[object, ...]]:
        if self.complete:
            self.complete()
        return Remainder, (self.token, self.body_size, self.gaps, self.tail)


@dataclass
class Piece:
    """A pointed-to value on its way into a stream. ``place`` fills in ``position``."""

    data: bytes
    old: Extent | None
    align: int
    origin: Callable[[], int]  # Where its offset, and so its alignment, counts from.
    position: int = 0
    changed: bool = field(init=False)

    def __post_init__(self) -> None:
        self.changed = self.old is None or self.old.digest != digest(self.data)


def place(body: bytearray, pieces: list[Piece], remainder: Remainder | None) -> None:
    """Append pieces and old gaps to ``body`` in their old order, and new pieces after those."""
    old_body_size = remainder.body_size if remainder else 0
    shift = len(body) - old_body_size
    old: list[tuple[Extent, Piece]] = []
    new: list[Piece] = []
    for piece in pieces:
        if piece.old is None:
            new.append(piece)
        elif piece.old.start >= old_body_size or _still_straddles(body, piece, piece.old, old_body_size):
            old.append((piece.old, piece))
        elif not _place_in_body(body, piece, piece.old, old_body_size, shift):
            new.append(piece)
    _place_old(body, old, remainder.gaps if remainder else [], old_body_size)
    for piece in new:
        _append(body, piece)


def _still_straddles(body: bytearray, piece: Piece, old: Extent, old_size: int) -> bool:
    """Whether a piece that began in the body and ran on past it can go on doing so."""
    if piece.changed or old.end <= old_size:
        return False
    return len(body) == old_size or body.endswith(piece.data[: old_size - old.start])


def _place_in_body(body: bytearray, piece: Piece, old: Extent, old_size: int, shift: int) -> bool:
    """Keep a piece that is a second reading of the body's own bytes pointing there, if it can."""
    size = len(piece.data)
    if old.start < 0 and not piece.changed:  # It lies before a record parsed with at=.
        piece.position = old.start
        return True
    if size != old.end - old.start or old.end > old_size or old.start < 0:
        return False
    for position in (old.start, old.start + shift):
        there = body[position : position + size]
        if 0 <= position <= len(body) and (there == piece.data or digest(there) == old.digest):
            body[position : position + size] = piece.data
            piece.position = position
            return True
    piece.position = old.start  # The body's own field was edited, and the pointer sees that.
    return not piece.changed and shift == 0


def _place_old(
    body: bytearray, pieces: list[tuple[Extent, Piece]], gaps: list[tuple[int, bytes]], old_body_size: int
) -> None:
    """Unchanged pieces go on sharing and overlapping; a changed one moves out from under them."""
    events: list[tuple[int, int, Piece | bytes]] = [(start, 2, data) for start, data in gaps]
    events += [(old.start, piece.changed, piece) for old, piece in pieces]
    events.sort(key=lambda event: event[:2])
    # The old end of the unchanged run that is being copied, and how far that run has moved.
    run_end, run_shift = old_body_size, len(body) - old_body_size
    waiting: list[Piece] = []
    gap_size = 0
    for start, _, event in events:
        if start >= run_end and waiting and waiting[-1].old and waiting[-1].old.start < start:
            run_end, gap_size = -1, _flush(body, waiting, gap_size)
        if isinstance(event, bytes):
            _flush(body, waiting, gap_size)
            body += event
            run_end, gap_size = -1, len(event)
        elif event.changed:
            waiting.append(event)
        elif start < run_end:
            event.position = start + run_shift
            body += event.data[run_end - start :]
            run_end = max(run_end, start + len(event.data))
        else:
            _append(body, event, gap_size)
            run_end, run_shift, gap_size = start + len(event.data), event.position - start, 0
    _flush(body, waiting, gap_size)


def _flush(body: bytearray, waiting: list[Piece], gap_size: int) -> int:
    """Append changed pieces. Those that shared their bytes and changed alike go on sharing."""
    placed: dict[tuple[Extent | None, bytes], int] = {}
    for piece in waiting:
        key = (piece.old, piece.data)
        if key not in placed:
            _append(body, piece, gap_size)
            placed[key], gap_size = piece.position, 0
        piece.position = placed[key]
    waiting.clear()
    return gap_size


def _append(body: bytearray, piece: Piece, gap_size: int = 0) -> None:
    """``gap_size`` is that of an old gap just before, which gives way if it was only alignment."""
    unmoved = piece.old is not None and piece.old.start == len(body)
    if piece.align > 1 and not unmoved and (len(body) - piece.origin()) % piece.align:
        if gap_size < piece.align:
            del body[len(body) - gap_size :]
        padding = (piece.origin() - len(body)) % piece.align
        limits.require("file_bytes", len(body) + padding, "the size in bytes of what is built")
        body += bytes(padding)
    piece.position = len(body)
    body += piece.data
