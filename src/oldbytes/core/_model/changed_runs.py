"""Comparing bytes that no format explains: the runs that changed, and the numbers that each may be."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_CHUNK_BYTES = 1 << 18
_ANCHOR_BYTES = 12
_ANCHOR_PLACES = sorted(range(1, 16), key=lambda sixteenth: abs(sixteenth - 8))
_LONGEST_READ_BYTES = 16
_LIKELY_INTEGER = 10**8
_LIKELY_FLOATS = 1e-3, 1e8
_TYPES = {"u8": "B", "u16le": "<H", "u16be": ">H", "u32le": "<I", "u32be": ">I", "f32le": "<f", "f32be": ">f"}
_Sides = tuple[tuple[float, ...], ...]
"""The old numbers and the new."""


class Run(NamedTuple):
    """Offsets in the old and the new bytes. The two are equally long, or one is empty."""

    old: range
    new: range


def changed_runs(old: bytes, new: bytes) -> Iterator[Run]:
    """In order. Where the sizes differ, what merely moved is lined up first."""
    for stretch in _lined_up(old, new, range(len(old)), range(len(new))):
        if len(stretch.old) != len(stretch.new):
            yield stretch
            continue
        start = None
        for at, differs in _comparing(old, new, stretch.old.start, stretch.new.start, len(stretch.new)):
            if start is None and not differs.any():
                continue
            for edge in (at + np.flatnonzero(np.diff(differs, prepend=start is not None))).tolist():
                if start is not None:
                    yield Run(stretch.old[start:edge], stretch.new[start:edge])
                start = edge if start is None else None
        if start is not None:
            yield Run(stretch.old[start:], stretch.new[start:])


def _comparing(
    old: bytes, new: bytes, was: int, now: int, size: int
) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """Which of ``size`` bytes from the two offsets differ, a chunk at a time."""
    for at in range(0, size, _CHUNK_BYTES):
        count = min(_CHUNK_BYTES, size - at)
        ours, theirs = (
            np.frombuffer(old, np.uint8, count, was + at),
            np.frombuffer(new, np.uint8, count, now + at),
        )
        yield at, ours != theirs


def _lined_up(old: bytes, new: bytes, was: range, now: range) -> Iterator[Run]:
    """Split at some bytes that each side has just once, until one insertion or removal must do."""
    if len(was) == len(now):
        yield Run(was, now)
        return
    for sixteenth in _ANCHOR_PLACES if len(was) > 2 * _ANCHOR_BYTES else ():
        at = was.start + (len(was) - _ANCHOR_BYTES) * sixteenth // 16
        anchor = old[at : at + _ANCHOR_BYTES]
        if at > was.start and _only_place(old, was, anchor) and (found := _only_place(new, now, anchor)):
            yield from _lined_up(old, new, range(was.start, at), range(now.start, found.start))
            yield from _lined_up(old, new, range(at, was.stop), range(found.start, now.stop))
            return
    head = _best_head(old, new, was, now)
    tail = min(len(was), len(now)) - head
    yield Run(was[:head], now[:head])
    yield Run(was[head : len(was) - tail], now[head : len(now) - tail])
    yield Run(was[len(was) - tail :], now[len(now) - tail :])


def _only_place(data: bytes, within: range, wanted: bytes) -> range | None:
    at = data.find(wanted, within.start, within.stop)
    return range(at, at + len(wanted)) if at >= 0 > data.find(wanted, at + 1, within.stop) else None


def _best_head(old: bytes, new: bytes, was: range, now: range) -> int:
    """How many bytes to line up from the start, and the rest from the end, so that the fewest differ."""
    size = min(len(was), len(now))
    from_start = _comparing(old, new, was.start, now.start, size)
    from_end = _comparing(old, new, was.stop - size, now.stop - size, size)
    head = least = total = 0
    for (at, in_head), (_, in_tail) in zip(from_start, from_end, strict=True):
        costs = np.cumsum(in_head.view(np.int8) - in_tail.view(np.int8), dtype=np.int32)
        last_best = len(costs) - 1 - int(costs[::-1].argmin())
        if (cost := total + int(costs[last_best])) <= least:
            head, least = at + last_best + 1, cost
        total += int(costs[-1])
    return head


def readings(old: bytes, new: bytes, run: Run) -> list[str]:
    """What a short changed run may be, such as ``u16le 1000 -> 1500``. Fewer and smaller numbers go first."""
    if len(run.new) > _LONGEST_READ_BYTES:
        return []
    found: dict[_Sides, str] = {}
    shift = run.old.start - run.new.start
    for name in _TYPES:
        for start, stop in _windows(name, run.new):
            if min(start, start + shift) >= 0 and stop <= min(len(new), len(old) - shift):
                called, sides = _numbers(name, old[start + shift : stop + shift], new[start:stop])
                if _is_likely(called, sides) or (name[0] == "u" and stop - start == len(run.new) == 4):
                    found.setdefault(sides, called + f" at 0x{start:X}" * (start != run.new.start))
    ranked = sorted(found, key=lambda sides: (len(sides[0]), max(abs(n) for side in sides for n in side)))
    numbers = [f"{found[sides]} {' -> '.join(map(_spelled, sides))}" for sides in ranked]
    return _as_text(old[run.old.start : run.old.stop], new[run.new.start : run.new.stop]) + numbers


def _windows(name: str, changed: range) -> Iterator[tuple[int, int]]:
    """An integer's low bytes are the ones that change, and a float's high ones. Or else it is aligned."""
    size = struct.calcsize(_TYPES[name])
    if size == 1 < len(changed):
        return
    ends_with_run = name.endswith("be") != name.startswith("f")
    flush = changed.start - -len(changed) % size * ends_with_run
    for start in (flush, changed.start - changed.start % size):
        yield start, changed.stop + (start - changed.stop) % size


def _numbers(name: str, old: bytes, new: bytes) -> tuple[str, _Sides]:
    """Signed, and named so, if that makes them small."""
    code = _TYPES[name]
    plain, signed = (
        tuple(tuple(number for (number,) in struct.iter_unpack(each, side)) for side in (old, new))
        for each in (code, code.lower())
    )
    small = 1 << 4 * struct.calcsize(code)
    if name[0] == "u" and name != "u8" and signed != plain and all(abs(n) < small for s in signed for n in s):
        return f"i{name[1:]}", signed
    return name, plain


def _is_likely(name: str, sides: _Sides) -> bool:
    low, high = _LIKELY_FLOATS if name[0] == "f" else (0, _LIKELY_INTEGER)
    return all(not number or low < abs(number) < high for side in sides for number in side)


def _spelled(numbers: tuple[float, ...]) -> str:
    return ", ".join(f"{number:.7g}" if isinstance(number, float) else str(number) for number in numbers)


def _as_text(old: bytes, new: bytes) -> list[str]:
    was, now = (side.strip(b"\0").decode("latin-1") for side in (old, new))
    is_text = len(new) > 2 and (was + now).isascii() and (was + now).isprintable()
    return [f"text {was!r} -> {now!r}"] * is_text
