# cython: wraparound=False, annotation_typing=False, initializedcheck=False
"""The packing of a scenario's code: LZSS under a fixed XOR mask. Compiled with the types in lzss.pxd."""

import struct
from array import array

from oldbytes.core import FormatError, limits
from oldbytes.games.reallive._lz import G00_BYTES, SLACK_BYTES, expand_into

PREFIX_BYTES = 8
_MASK = bytes.fromhex(
    "8be55dc3a1e030440085c074095f5e33c05b8be55dc38b450c85c075148b55ec"
    "83c220526a00e8f528010083c40889450c8b45e46a006a005053ff1534b14300"
    "8b451085c074058b4dec89088a45f084c07578a1e03044008b7de88b750c85c0"
    "75448b1dd0b0430085ff763781ff000004006a0076438b45f88d55fc52680000"
    "04005650ff152cb143006a05ffd3a1e030440081ef0000040081c60000040085"
    "c074c58b5df853e8f4fbffff8b450c83c4045f5e5b8be55dc38b55f88d4dfc51"
    "575652ff152cb14300ebd88b45e883c020506a00e8472801008b7de88945f48b"
    "f0a1e030440083c40885c075568b1dd0b0430085ff764981ff000004006a0076"
)

_WINDOW = 4095
_LONGEST = 17
_HASH_SIZE = 8192
_TRIES = 96
_BEST_RATIO = 8
"""A flag byte and eight matches are 17 bytes, and stand for at most 8 times as many."""


def masked(data: bytes) -> bytes:
    """Put the mask on, or take it off."""
    mask = _MASK
    source = data
    result = bytearray(len(data))
    target = result
    for at in range(len(data)):
        target[at] = source[at] ^ mask[at & 255]
    return bytes(result)


def declared_sizes(packed: bytes) -> tuple[int, int]:
    """The packed and the unpacked length that a block's prefix states."""
    if len(packed) < PREFIX_BYTES:
        raise FormatError(f"the packed code needs an 8-byte prefix, and has {len(packed)} bytes in all")
    packed_size, size = struct.unpack("<II", masked(packed[:PREFIX_BYTES]))
    return packed_size, size


def decompress(packed: bytes) -> bytes:
    """The code in a packed block. An error's offset counts from the start of the block."""
    packed_size, size = declared_sizes(packed)
    if packed_size != len(packed):
        raise FormatError(
            f"the packed code says it has {packed_size:,} bytes, and has {len(packed):,}", offset=0
        )
    if size > len(packed) * _BEST_RATIO:
        raise FormatError(
            f"{len(packed):,} packed bytes cannot hold the {size:,} that they declare", offset=4
        )
    limits.require("member_bytes", size, "the unpacked code's size in bytes")
    block, result = masked(packed), bytearray(size + SLACK_BYTES)
    try:
        at = expand_into(result, size, block, PREFIX_BYTES, G00_BYTES)
    except IndexError:
        raise FormatError(
            f"the packed code ends before it has given the {size:,} bytes that it declares",
            offset=len(packed),
        ) from None
    if at >= 0:
        distance = (block[at] | block[at + 1] << 8) >> 4
        raise FormatError(
            f"the packed code copies from {distance} bytes back, where there is nothing; it is damaged",
            offset=at,
        )
    return bytes(memoryview(result)[:size])


class _Matcher:
    """Finds the longest earlier copy of the bytes at a position, through chains of equal hashes."""

    def __init__(self, data: bytes) -> None:
        self.data = data + bytes(_LONGEST + 3)
        self.size = len(data)
        self.newest = array("i", [-_WINDOW - 1]) * _HASH_SIZE
        self.older = array("i", [0]) * (_WINDOW + 1)
        self.newest_pair = array("i", [-_WINDOW - 1]) * _HASH_SIZE
        self.known = 0
        self.distance = 0

    def hash(self, at: int) -> int:
        return (self.data[at] * 2531 + self.data[at + 1] * 97 + self.data[at + 2]) & (_HASH_SIZE - 1)

    def pair_hash(self, at: int) -> int:
        return (self.data[at] * 97 + self.data[at + 1]) & (_HASH_SIZE - 1)

    def longest(self, at: int, best: int) -> int:
        """The length of the longest match over ``best``, whose `distance` is then set; or else ``best``."""
        for position in range(self.known, at):
            key = self.hash(position)
            self.older[position & _WINDOW] = self.newest[key]
            self.newest[key] = position
            self.newest_pair[self.pair_hash(position)] = position
        self.known = at
        most = min(_LONGEST, self.size - at)
        earlier = self.newest[self.hash(at)]
        tries = _TRIES
        while tries and best < most and at - earlier <= _WINDOW:
            if self.data[earlier + best] == self.data[at + best]:
                best = self.compare(at, earlier, best, most)
            earlier = self.older[earlier & _WINDOW]
            tries -= 1
        if best < 2:
            earlier = self.newest_pair[self.pair_hash(at)]
            if at - earlier <= _WINDOW:
                best = self.compare(at, earlier, best, most)
        return best

    def compare(self, at: int, earlier: int, best: int, most: int) -> int:
        length = 0
        while length < most and self.data[earlier + length] == self.data[at + length]:
            length += 1
        if length <= best:
            return best
        self.distance = at - earlier
        return length


def compress(code: bytes) -> bytes:
    """A packed block. Matching is lazy: a match is put off if a longer one starts a byte later.

    Its output must never change: an unpacked folder keeps no copy of a block that this reproduces.
    So it is not the pictures' encoder, which is free to change.
    """
    size = len(code)
    matcher = _Matcher(code)
    result = bytearray(PREFIX_BYTES + size + size // 8 + 1)
    target = result
    written = PREFIX_BYTES
    flags_at = 0
    flag = 256
    at = 0
    length = matcher.longest(0, 1)
    while at < size:
        if flag == 256:
            flags_at = written
            written += 1
            flag = 1
        distance = matcher.distance
        following = matcher.longest(at + 1, length)
        if length < 2 or following > length:
            target[flags_at] |= flag
            target[written] = matcher.data[at]
            written += 1
            at += 1
            length = following
        else:
            target[written] = (distance << 4 & 255) | (length - 2)
            target[written + 1] = distance >> 4
            written += 2
            at += length
            length = matcher.longest(at, 1)
        flag <<= 1
    struct.pack_into("<II", result, 0, written, size)
    return masked(bytes(memoryview(result)[:written]))
