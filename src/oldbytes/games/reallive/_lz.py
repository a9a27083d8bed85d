# cython: wraparound=False, annotation_typing=False, initializedcheck=False
"""RealLive's LZSS, in its five dialects. Compiled with the types in _lz.pxd.

A flag byte says of eight items whether each is a literal unit (1) or a match, which copies earlier units.
"""

from array import array
from typing import NamedTuple

from oldbytes.core import FormatError, limits

_HASH_SIZE = 16384
_TRIES = 24
SLACK_BYTES = 1024
"""More than the longest match, so that the last may overrun."""


class Dialect(NamedTuple):
    unit_bytes: int
    high_flag_first: bool
    length_bits: int
    """A match is 16 bits: these, the low ones, for its length, and the others for its distance."""
    shortest: int
    nearest: int
    """The distance that 0 stands for."""
    distances: tuple[int, ...] = ()
    """If there are any, a match is one byte: the length above, and which of these below."""


G00_PIXELS = Dialect(3, False, 4, 1, 0)
G00_BYTES = Dialect(1, False, 4, 2, 0)
PDT_PIXELS = Dialect(3, True, 4, 1, 1)
PDT_ALPHA = Dialect(1, True, 8, 2, 1)
PDT_INDICES = Dialect(1, True, 4, 2, 0)


def expand(packed: bytes, size_bytes: int, dialect: Dialect) -> bytes:
    """The first ``size_bytes`` that a picture's ``packed`` bytes stand for."""
    longest = ((1 << dialect.length_bits) + dialect.shortest) * dialect.unit_bytes
    if size_bytes > len(packed) * longest:
        raise FormatError(f"{len(packed):,} packed bytes cannot hold {size_bytes:,}", code="bad-picture")
    limits.require("member_bytes", size_bytes, "the unpacked picture's size in bytes")
    result = bytearray(size_bytes + SLACK_BYTES)
    try:
        if expand_into(result, size_bytes, packed, 0, dialect) >= 0:
            message = "the packed pixels copy from outside the picture; the file is damaged"
            raise FormatError(message, code="bad-picture")
    except IndexError:
        message = f"the packed pixels end before they have given {size_bytes:,} bytes; the file is cut short"
        raise FormatError(message, code="bad-picture") from None
    return bytes(memoryview(result)[:size_bytes])


def expand_into(target: bytearray, size: int, source: bytes, at: int, dialect: Dialect) -> int:
    """Gives -1, or the offset of a match that copies from nowhere. A short ``source`` is an `IndexError`."""
    unit, high_first, length_bits, shortest, nearest, distances = dialect
    table = array("q", distances or [0])
    has_table = len(distances) > 0
    done = flags = left = 0
    while done < size:
        if left == 0:
            flags = source[at]
            at += 1
            left = 8
        left -= 1
        if flags >> (left if high_first else 7 - left) & 1:
            for position in range(unit):
                target[done + position] = source[at + position]
            at += unit
            done += unit
            continue
        if has_table:
            distance = table[source[at] & 15]
            stop = done + (source[at] >> 4) + shortest
            at += 1
            done = max(done, min(distance, stop))  # What lies before the first pixel counts as 0.
        else:
            word = source[at] | source[at + 1] << 8
            distance = ((word >> length_bits) + nearest) * unit
            stop = done + ((word & (1 << length_bits) - 1) + shortest) * unit
            if distance == 0 or distance > done:
                return at
            at += 2
        for position in range(done, stop):
            target[position] = target[position - distance]
        done = stop
    return -1


def _common(data: bytes, at: int, earlier: int, most: int) -> int:
    length = 0
    while length < most and data[earlier + length] == data[at + length]:
        length += 1
    return length


def _hash(data: bytes, at: int) -> int:
    return (data[at] * 2531 + data[at + 1] * 97 + data[at + 2]) & (_HASH_SIZE - 1)


def compress(plain: bytes, dialect: Dialect) -> bytes:
    """Takes the longest match at each step, found through chains of equal hashes."""
    unit, high_first, length_bits, shortest, nearest, distances = dialect
    table = array("q", distances or [0])
    choices = len(distances)
    size = len(plain)
    data = plain + bytes(3)
    window = ((1 << 16 - length_bits) - 1 + nearest) * unit
    longest = ((1 << length_bits) - 1 + shortest) * unit
    newest = array("q", [-window - 1]) * _HASH_SIZE
    older = array("q", [0]) * _HASH_SIZE
    result = bytearray(size + size // 8 + 2)
    target = result
    at = known = written = flags_at = left = 0
    while at < size:
        if left == 0:
            flags_at = written
            written += 1
            left = 8
        left -= 1
        most = min(longest, size - at)
        best = code = 0
        for choice in range(choices):
            length = _common(data, at, at - table[choice], most) if 0 < table[choice] <= at else 0
            if length > best:
                best, code = length, choice
        while known < at:
            key = _hash(data, known)
            older[known & _HASH_SIZE - 1] = newest[key]
            newest[key] = known
            known += unit
        earlier = newest[_hash(data, at)]
        tries = 0 if choices else _TRIES
        while tries and best < most and at - earlier <= window:
            length = _common(data, at, earlier, most) // unit
            if length * unit > best:
                best, code = length * unit, (at - earlier) // unit - nearest
            earlier = older[earlier & _HASH_SIZE - 1]
            tries -= 1
        if best < shortest * unit:
            target[flags_at] |= 1 << (left if high_first else 7 - left)
            for length in range(unit):
                target[written + length] = data[at + length]
            written += unit
            best = unit
        elif choices:
            target[written] = (best - shortest) << 4 | code
            written += 1
        else:
            code = code << length_bits | best // unit - shortest
            target[written] = code & 255
            target[written + 1] = code >> 8
            written += 2
        at += best
    return bytes(memoryview(result)[:written])
