# cython: annotation_typing=False
"""The inner loops of `runs`. Cython compiles them, with the types in run_loops.pxd."""

from array import array
from typing import Any

SCHEMES = ("packbits", "pcx", "pairs", "escape")
_CUT_SHORT = "the data stops in the middle of a run"


def expand_runs(data: Any, most: int, scheme: int, escape: int) -> tuple[bytearray, int]:
    """Stops once there are ``most`` bytes or more. Also gives how much of ``data`` was used."""
    out = bytearray()
    at, size, made = 0, len(data), 0
    while at < size and made < most:
        byte = data[at]
        literals = count = 0
        if scheme == 0:
            at += 1
            if byte == 128:
                continue
            literals, count = (byte + 1, 0) if byte < 128 else (0, 257 - byte)
        elif scheme == 2 or (scheme == 1 and byte >= 192):
            at, count = at + 1, byte & 63 if scheme == 1 else byte
        elif scheme == 3 and byte == escape:
            at, count = at + 2, data[at + 1] if at + 1 < size else 0
        else:
            literals = 1
        if at + max(literals, 1) > size:
            raise ValueError(_CUT_SHORT)
        for index in range(literals):
            out.append(data[at + index])
        for _ in range(count):
            out.append(data[at])
        at, made = at + max(literals, 1), made + literals + count
    return out, at


def pack_runs(data: Any, scheme: int, escape: int) -> bytearray:
    out = bytearray()
    at, size, header = 0, len(data), -1  # ``header`` is where the open run of PackBits literals is counted.
    longest = 128 if scheme == 0 else 63 if scheme == 1 else 255
    while at < size:
        byte, count = data[at], 1
        while count < longest and at + count < size and data[at + count] == byte:
            count += 1
        if scheme == 0 and count < (2 if header < 0 else 3):
            if header < 0 or out[header] == 127:
                header = len(out)
                out.append(0)
            else:
                out[header] += 1
            count = 1
        elif scheme == 0:
            header = -1
            out.append(257 - count)
        elif scheme == 2 or (scheme == 1 and (count > 1 or byte >= 192)):
            out.append(count if scheme == 2 else 192 + count)
        elif scheme == 3 and (count > 3 or byte == escape):
            out.append(escape)
            out.append(count)
        else:
            count = 1
        out.append(byte)
        at += count
    return out


class Copies:
    """One variety of LZSS. ``start`` is -1 for the usual, and ``bias`` -1 if places are in a ring."""

    def __init__(
        self,
        length_bits: int,
        shortest: int,
        word: int,
        length_first: bool,
        high_first: bool,
        literal: int,
        start: int,
        bias: int,
        fill: int,
    ) -> None:
        self.length_bits, self.shortest, self.word = length_bits, shortest, word
        self.length_first, self.high_first, self.literal = length_first, high_first, literal
        self.window, self.longest = 1 << 16 - length_bits, shortest + (1 << length_bits) - 1
        self.start = self.window - self.longest if start < 0 else start
        self.bias, self.fill = bias, fill

    def _joined(self, first: int, second: int) -> int:
        """The two bytes of a copy as the place, above the length."""
        bits = self.length_bits
        if self.word == 0:
            return (first | second >> bits << 8) << bits | second & (1 << bits) - 1
        word = first | second << 8 if self.word == 1 else first << 8 | second
        return (word & self.window - 1) << bits | word >> 16 - bits if self.length_first else word

    def _stored(self, place: int, length: int) -> int:
        """The two bytes of a copy, the first being the lower."""
        bits = self.length_bits
        if self.word == 0:
            return place & 255 | (place >> 8 << bits | length) << 8
        word = length << 16 - bits | place if self.length_first else place << bits | length
        return word if self.word == 1 else word >> 8 | (word & 255) << 8

    def expand(self, data: Any, most: int) -> tuple[bytearray, int]:
        """As `expand_runs`."""
        out = bytearray()
        at, size, made, flags, turn = 0, len(data), 0, 0, 8
        while at < size and made < most:
            if turn == 8:
                flags, turn, at = data[at], 0, at + 1
                continue
            if (flags >> (7 - turn if self.high_first else turn)) & 1 == self.literal:
                out.append(data[at])
                at, made, turn = at + 1, made + 1, turn + 1
                continue
            if at + 2 > size:
                raise ValueError("the data stops in the middle of a copy")
            joined = self._joined(data[at], data[at + 1])
            place, length = joined >> self.length_bits, self.shortest + (joined & (1 << self.length_bits) - 1)
            distance = place + self.bias if self.bias >= 0 else self.start + made - place
            distance = (distance - 1 & self.window - 1) + 1
            for index in range(made - distance, made - distance + length):
                out.append(out[index] if index >= 0 else self.fill)
            at, made, turn = at + 2, made + length, turn + 1
        return out, at

    def pack(self, data: Any) -> bytearray:
        """Greedily, among the last few places that begin with the same two bytes."""
        out = bytearray()
        at, size, known, flags_at, turn = 0, len(data), 0, 0, 8
        latest, earlier = array("i", [-1]) * 65536, array("i", [-1]) * self.window
        while at < size:
            while known < at and known + 1 < size:
                pair = data[known] << 8 | data[known + 1]
                earlier[known & self.window - 1], latest[pair] = latest[pair], known
                known += 1
            best, distance, tries, most = 0, 0, 0, min(self.longest, size - at)
            candidate = latest[data[at] << 8 | data[at + 1]] if at + 1 < size else -1
            while candidate >= 0 and at - candidate < self.window and tries < 32 and best < most:
                length = 2
                while length < most and data[candidate + length] == data[at + length]:
                    length += 1
                if length > best:
                    best, distance = length, at - candidate
                candidate, tries = earlier[candidate & self.window - 1], tries + 1
            if turn == 8:
                flags_at, turn = len(out), 0
                out.append(0)
            is_literal = best < self.shortest
            if is_literal == (self.literal == 1):
                out[flags_at] |= 1 << (7 - turn if self.high_first else turn)
            if is_literal:
                out.append(data[at])
            else:
                place = (
                    distance - self.bias if self.bias >= 0 else self.start + at - distance & self.window - 1
                )
                pair = self._stored(place, best - self.shortest)
                out.append(pair & 255)
                out.append(pair >> 8)
            at, turn = at + (1 if is_literal else best), turn + 1
        return out
