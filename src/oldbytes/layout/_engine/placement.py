"""Where pointed-to values go: after the body, in their old order, with the old gaps between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

from oldbytes.core import limits

from .remainder import Remainder, Target, is_alignment

_LARGEST_ALIGNMENT = 4096
# At one offset, these go before and after the old pieces: unchanged (0), then changed (1).
_NEW, _GAP = -1, 2


class Piece(Protocol):
    """A pointed-to value on its way into a stream."""

    out: bytearray
    old: Any  # The Target that it was read from, if that is in this stream.
    pointer: Any  # Values behind the same pointer kind are aligned alike.
    position: int
    is_tangled: bool  # Whether it shared bytes with something else.

    def origin(self) -> int: ...


class Placement:
    """Gives each piece its position, and lists the ``parts`` that follow the body, without copying them.

    The body is ``body[start:]``. With ``keeps_places``, what shrinks is filled out so that nothing moves up.
    """

    def __init__(
        self, body: bytearray, start: int, remainder: Remainder | None, *, keeps_places: bool
    ) -> None:
        self.body, self.start = body, start
        self.remainder = remainder or Remainder(0)
        self.keeps_places = keeps_places
        self.size = self.body_size = len(body) - start
        self.parts: list[bytes | bytearray] = []
        self.moved: list[tuple[int, int, int]] = []  # Unexplained bytes: old offset, size, and how far.
        self.is_tangled = False  # Whether a piece shares bytes with the body.
        self._gap: tuple[int, bytes] | None = None  # Waits to see whether it was only alignment.
        self._old: Sequence[Piece] = ()

    def place(self, pieces: Sequence[Piece], room: int | None) -> None:
        """If ``room`` is fixed, the tail gives and takes the slack."""
        old, new, body_size = [], [], self.remainder.body_size
        for piece in pieces:
            if piece.old is None:
                new.append(piece)
            elif piece.old.start >= body_size or self._still_straddles(piece):
                old.append(piece)
            elif not self._place_in_body(piece):
                new.append(piece)
        self._old = old
        events: list[tuple[int, int, int, Any]] = [(at, _GAP, 0, data) for at, data in self.remainder.gaps]
        events += [
            (piece.old.start, not piece.old.held(piece.out), at, piece) for at, piece in enumerate(old)
        ]
        new = self._join_in_order(pieces, new, events) if new else new
        events.sort()
        if new:  # New pieces come after the old, but before a footer.
            footers = (
                at for at, event in enumerate(events) if event[1] != _GAP and event[3].pointer.is_from_end
            )
            split = next(footers, len(events))
            self._place_old(events[:split], body_size)
            for piece in sorted(new, key=lambda piece: piece.pointer.is_from_end):
                self._append(piece)
            self._place_old(events[split:], -1)
        else:
            self._place_old(events, body_size)
        self._put_gap()
        if room is not None:
            self._add(fit_gap(self.remainder.tail, room - self.size))
        elif self.remainder.tail:
            ends = (piece.old.end for piece in old)
            self._gap = self.remainder.tail_start or max(body_size, body_size, *ends), self.remainder.tail
            self._put_gap()

    def _join_in_order(self, pieces: Sequence[Piece], new: list[Piece], events: list[Any]) -> list[Piece]:
        """Put those that want it before the next old piece, unless that is in another. Gives the rest."""
        if not any(piece.pointer.in_order for piece in new):
            return new
        inner, end = set(), self.remainder.body_size
        for old in sorted((piece.old for piece in self._old), key=lambda old: (old.start, old.end)):
            inner |= {old.start} if old.start < end else set()
            end = max(end, old.end)
        is_new, is_old, following = set(map(id, new)), set(map(id, self._old)), None
        for at, piece in reversed(list(enumerate(pieces))):
            if id(piece) in is_old:
                following = None if piece.old.start in inner else piece.old.start
            elif id(piece) in is_new and piece.pointer.in_order and following is not None:
                events.append((following, _NEW, at, piece))
                is_new.remove(id(piece))
        return [piece for piece in new if id(piece) in is_new]

    def _still_straddles(self, piece: Piece) -> bool:
        """Whether a piece that began in the body and ran on past it can go on doing so."""
        old, old_size = piece.old, self.remainder.body_size
        self.is_tangled = piece.is_tangled = True
        if old.end <= old_size or not old.held(piece.out):
            return False
        return self.body_size == old_size or self.body.endswith(piece.out[: old_size - old.start], self.start)

    def _place_in_body(self, piece: Piece) -> bool:
        """Keep a piece that is a second reading of the body's own bytes pointing there, if it can."""
        old: Target = piece.old
        size, shift, piece.position = len(piece.out), self.body_size - self.remainder.body_size, old.start
        if old.start < 0:  # It lies before a record parsed with at=.
            return old.held(piece.out)
        if size != old.end - old.start or old.end > self.remainder.body_size:
            return False
        for position in (old.start, old.start + shift):
            there = slice(self.start + position, self.start + position + size)
            if 0 <= position <= self.body_size and (
                self.body[there] == piece.out or old.held(self.body[there])
            ):
                self.body[there], piece.position = piece.out, position
                return True
        # The body's own field was edited, and the pointer sees that.
        return shift == 0 and old.held(piece.out)

    def _place_old(self, events: Sequence[tuple[int, int, int, Any]], run_end: int) -> None:
        """Unchanged pieces go on sharing and overlapping; a changed one moves out from under them."""
        run_shift = self.size - run_end  # How far the unchanged run that ended at ``run_end`` has moved.
        waiting: list[Piece] = []
        furthest: Any = None
        for start, sort, _, event in events:
            if waiting and (sort == _GAP or (start >= run_end and waiting[-1].old.start < start)):
                self._place_changed(waiting)
                run_end = -1
            if sort == _NEW:
                self._append(event)
                run_end = -1
                continue
            if sort == _GAP:
                self._put_gap()
                self._gap, run_end = (start, event), -1
                continue
            end = event.old.end
            if furthest is not None and start < furthest.old.end:
                furthest.is_tangled = event.is_tangled = True
            if furthest is None or end > furthest.old.end:
                furthest = event
            if sort:
                waiting.append(event)
            elif start < run_end:
                event.position = start + run_shift
                self._add(event.out[run_end - start :])
                run_end = max(run_end, end)
            else:
                self._append(event)
                run_end, run_shift = end, event.position - start
        self._place_changed(waiting)

    def _place_changed(self, waiting: list[Piece]) -> None:
        """Those that shared their bytes and changed alike go on sharing."""
        placed: dict[tuple[int, int, bytes], int] = {}
        for piece in waiting:
            key = piece.old.start, piece.old.end, bytes(piece.out) if len(waiting) > 1 else b""
            if key not in placed:
                self._append(piece)
            piece.position = placed.setdefault(key, piece.position)
        waiting.clear()

    def _append(self, piece: Piece) -> None:
        gap = self._gap
        position = self.size + len(gap[1]) if gap else self.size
        if piece.old is None or piece.old.start != position:
            self._make_way(piece, position)
        elif gap:
            self._put_gap()
        piece.position = self.size
        self.parts.append(piece.out)
        self.size += len(piece.out)

    def _make_way(self, piece: Piece, position: int) -> None:
        """Pad for a piece that is new or has moved. An old gap gives way if it was only alignment."""
        align, origin = piece.pointer.alignment, 0
        if align > 1:
            origin = piece.origin()
        elif piece.out and not self.keeps_places:
            align = self._alignments.get(piece.pointer) or self._alignments[None]
        if self._gap and len(self._gap[1]) < align:
            if not (position - origin) % align:
                self._add(self._gap[1])
            self._gap = None
        elif self._gap:
            self._put_gap()
        wanted = piece.old.start if self.keeps_places and piece.old else piece.pointer.pinned_at(piece)
        if padding := max((origin - self.size) % align, wanted - self.size):
            self._pad(padding)

    @cached_property
    def _alignments(self) -> dict[object, int]:
        """Those that the old pieces had, by pointer; and under None, that of them all."""
        groups: dict[object, set[int]] = defaultdict(set)
        for piece in self._old:
            if piece.old.end > piece.old.start:
                groups[piece.pointer].add(piece.old.start)
        padded = {start + len(data): len(data) for start, data in self.remainder.gaps}
        shared = _alignment(set().union(*groups.values()), padded)
        return {None: shared} | {
            kind: max(shared, _alignment(starts, padded)) for kind, starts in groups.items()
        }

    def _put_gap(self) -> None:
        if self._gap:
            (start, data), self._gap = self._gap, None
            if self.keeps_places:
                self._pad(start - self.size)
            if start != self.size and (
                self.keeps_places or data is self.remainder.tail or not is_alignment(start, len(data))
            ):
                self.moved.append((start, len(data), self.size - start))
            self._add(data)

    def _pad(self, size: int) -> None:
        if size > 0:
            limits.require("file_bytes", self.size + size, "the size in bytes of what is built")
            self._add(bytes(size))

    def _add(self, data: bytes | bytearray) -> None:
        self.parts.append(data)
        self.size += len(data)


def _alignment(starts: set[int], padded: dict[int, int]) -> int:
    """The power of two that all of ``starts`` are multiples of, where that can hardly be chance."""
    common, starts = _LARGEST_ALIGNMENT, starts - {0}
    for start in starts:
        common |= start
    align = common & -common
    if len(starts) < 2:
        return 1
    if any(padded.get(start, align) < align for start in starts):
        return align if align ** min(len(starts), 8) >= 16 else 1
    return align if align <= 16 and align ** min(len(starts), 16) >= 1 << 16 else 1


def fit_gap(old: bytes | None, size: int) -> bytes:
    """A gap of ``size`` bytes that ends as the old one did."""
    return (old or b"")[-size:].rjust(size, b"\0") if size > 0 else b""
