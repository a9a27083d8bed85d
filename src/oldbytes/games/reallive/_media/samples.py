# cython: wraparound=False, annotation_typing=False, initializedcheck=False
"""The blocks of NWA and KOE sounds. Compiled with the types in samples.pxd.

Each function raises IndexError if its block ends too soon.
"""


def _bits(block: bytes, at: int, count: int) -> int:
    """Up to eight bits from bit ``at``, lowest first."""
    value = block[at >> 3] >> (at & 7)
    if (at & 7) + count > 8:
        value |= block[(at >> 3) + 1] << 8 - (at & 7)
    return value & (1 << count) - 1


def nwa_block(block: bytes, count: int, channels: int, width: int, level: int, uses_runs: bool) -> bytes:
    """``count`` samples of ``width`` bytes each."""
    result = bytearray(count * width)
    target = result
    # The channels take turns, so ``value`` and ``other`` change places after each sample.
    last = (channels - 1) * width
    value = block[0] | (block[1] << 8 if width == 2 else 0)
    other = block[last] | (block[last + 1] << 8 if width == 2 else 0)
    at = 8 * channels * width
    repeats = 0
    for sample in range(count):
        code = -1
        if repeats:
            repeats -= 1
        else:
            code = _bits(block, at, 3)
            at += 3
        if code == 7:
            at += 1
            if _bits(block, at - 1, 1):
                value, code = 0, -1
        if code > 0:
            if level >= 3:
                size, shift = (8, 9) if code == 7 else (3 + level, 1 + code)
            else:
                size, shift = (8 - level, 9 + level) if code == 7 else (5 - level, 2 + code + level)
            change = _bits(block, at, size)
            at += size
            amount = (change & (1 << size - 1) - 1) << shift
            value = (value - amount if change >> size - 1 else value + amount) & 0xFFFF
        elif code == 0 and uses_runs:
            repeats = _bits(block, at, 1)
            at += 1
            if repeats:
                repeats = _bits(block, at, 2)
                at += 2
            if repeats == 3:
                repeats = _bits(block, at, 8)
                at += 8
        target[sample * width] = value & 255
        if width == 2:
            target[sample * 2 + 1] = value >> 8
        if channels == 2:
            value, other = other, value
    return bytes(result)


def koe_block(block: bytes, count: int) -> bytes:
    """``count`` levels of a byte each, from steps of one nibble or three."""
    result = bytearray(count)
    target = result
    at = level = 0
    for sample in range(count):
        code = _bits(block, at, 4)
        at += 4
        if code == 15:
            code = _bits(block, at, 8)
            at += 8
        level = (level + (code + 1 >> 1) if code & 1 else level - (code >> 1)) & 255
        target[sample] = level
    return bytes(result)
