"""The game's picture compression, which shortens runs of transparent pixels and nothing else."""

import re
from functools import lru_cache

TRANSPARENT = 0xFF
RUN_CODES = range(0xF8, 0xFF)
"""In a compressed picture these bytes stand for runs, so they cannot be colours there."""

MOST_PIXELS_A_BYTE = 128
_COUNTED = b"\xf8"
_LONGEST_SHORT_RUN = 7
_CODE = re.compile(rb"(\xf8.?|[\xf9-\xfe])", re.DOTALL)
_RUN = re.compile(rb"(\xff\xff+)")
_EXPANSIONS = {
    **{_COUNTED + bytes([length]): b"\xff" * length for length in range(256)},
    **{bytes([256 - length]): b"\xff" * length for length in range(2, _LONGEST_SHORT_RUN + 1)},
}


def find_run_code(pixels: bytes) -> int:
    """The position of the first byte that a compressed picture cannot hold as a colour, or -1."""
    found = _CODE.search(pixels)
    return found.start() if found else -1


def expand(stream: bytes, most_pixels: int) -> bytes:
    """The pixels of a compressed stream. Raises ValueError if it is cut short or makes too many."""
    pieces = _CODE.split(stream)
    try:
        pieces[1::2] = [_EXPANSIONS[code] for code in pieces[1::2]]
    except KeyError:
        raise ValueError("it ends in the middle of a run") from None
    if (count := sum(map(len, pieces))) > most_pixels:
        raise ValueError(f"it expands to {count:,}")
    return b"".join(pieces)


def compress(pixels: bytes) -> bytes:
    """The stream that the game's own tool wrote for such pixels. Runs go on across the ends of rows."""
    if find_run_code(pixels) >= 0:
        raise ValueError("a compressed picture cannot hold the colours 248 to 254")
    pieces = _RUN.split(pixels)
    pieces[1::2] = [_encode_run(len(run)) for run in pieces[1::2]]
    return b"".join(pieces)


@lru_cache(maxsize=1024)
def _encode_run(length: int) -> bytes:
    full_runs, rest = divmod(length - 1, 255)
    rest += 1
    last = bytes([256 - rest]) if rest <= _LONGEST_SHORT_RUN else _COUNTED + bytes([rest])
    return (_COUNTED + b"\xff") * full_runs + last
