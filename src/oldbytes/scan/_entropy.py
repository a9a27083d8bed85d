"""How evenly the byte values are spread. Compressed and encrypted data use all of them alike."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ._findings import CHUNK_BYTES, Finding, Octets, Span

_BLOCK_BYTES = 1024
_HIGH_BITS = 7.6
"""A block of random bytes has about 7.8 bits a byte, since it is too short to hold each value equally often.
"""


def _entropies(octets: Octets, block_bytes: int) -> NDArray[np.float64]:
    """The bits a byte of each whole block."""
    blocks = octets[: len(octets) // block_bytes * block_bytes].reshape(-1, block_bytes)
    found, step = np.empty(len(blocks)), max(CHUNK_BYTES // max(block_bytes, 256), 1)
    for first in range(0, len(blocks), step):
        rows = blocks[first : first + step, :CHUNK_BYTES]
        keys = rows + 256 * np.arange(len(rows))[:, None]
        shares = np.bincount(keys.ravel(), minlength=256 * len(rows)).reshape(-1, 256) / rows.shape[1]
        found[first : first + step] = -(shares * np.log2(np.maximum(shares, 1e-12))).sum(axis=1)
    return found


def entropy_profile(data: bytes, blocks: int = 512) -> list[float]:
    """The bits a byte, from 0 to 8, of up to so many equal parts of ``data``."""
    block_bytes = min(max(-(-len(data) // blocks), 256), max(len(data), 1))
    return [round(abs(float(bits)), 2) for bits in _entropies(np.frombuffer(data, np.uint8), block_bytes)]


def blank_spans(data: bytes) -> list[Span]:
    """Long stretches of one byte value, in which there is nothing to find."""
    size = 4 * _BLOCK_BYTES
    blocks = np.frombuffer(data, np.uint8, len(data) // size * size).reshape(-1, size)
    edges = np.flatnonzero(np.diff(blocks.min(axis=1) == blocks.max(axis=1), prepend=False, append=False))
    return [(first * size, last * size) for first, last in edges.reshape(-1, 2).tolist()]


def high_entropy(data: bytes, start: int, stop: int) -> Iterator[Finding]:
    if stop - start < _BLOCK_BYTES:
        return
    bits = _entropies(np.frombuffer(data, np.uint8, stop - start, start), _BLOCK_BYTES)
    edges = np.flatnonzero(np.diff(bits > _HIGH_BITS, prepend=False, append=False))
    for first, last in edges.reshape(-1, 2).tolist():
        offset, mean = start + first * _BLOCK_BYTES, float(bits[first:last].mean())
        end = stop if last == len(bits) else start + last * _BLOCK_BYTES
        evidence = f"{mean:.2f} bits a byte in blocks of 1 KiB, where random bytes have 7.81"
        yield Finding("high-entropy", offset, end - offset, "compressed or encrypted", evidence)
