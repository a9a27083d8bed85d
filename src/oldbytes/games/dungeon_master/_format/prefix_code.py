"""The prefix code of compressed dungeons: 3 bits for 4 bytes, 6 bits for 16 more, 10 for the rest."""

import re
from collections import Counter

HEADER_BYTES = 28
TABLE_BYTES = 20
SIGNATURES = (b"\x81\x04", b"\x04\x81")
"""The Apple IIGS stores the header in its own byte order."""

_CODE = re.compile("0..|10....|11........|.+")  # The last choice takes a code that is cut off.
_TABLE_CODES = [f"0{n:02b}" for n in range(4)] + [f"10{n:04b}" for n in range(16)]
_LITERAL_CODES = [f"11{n:08b}" for n in range(256)]


def choose_table(data: bytes) -> bytes:
    """The 4 most frequent bytes and then the next 16, each in order of value, as in original files."""
    counts = Counter(data)
    ranked = sorted(range(256), key=lambda byte: -counts[byte])
    return bytes(sorted(ranked[:4]) + sorted(ranked[4:TABLE_BYTES]))


def encode(data: bytes, table: bytes) -> bytes:
    codes = list(_LITERAL_CODES)
    for byte, code in reversed(list(zip(table, _TABLE_CODES, strict=True))):
        codes[byte] = code
    bits = "".join([codes[byte] for byte in data])
    bits += "0" * (-len(bits) % 8)
    return int(bits or "0", 2).to_bytes(len(bits) // 8, "big")


def decode(stream: bytes, table: bytes, most_bytes: int) -> bytes:
    """Up to ``most_bytes``; fewer if the stream ends first."""
    stream = stream[: most_bytes * 10 // 8 + 1]
    values = dict(zip(_LITERAL_CODES + _TABLE_CODES, bytes(range(256)) + table, strict=True))
    bits = bin(int.from_bytes(b"\x01" + stream, "big"))[3:]
    codes = _CODE.findall(bits)
    if codes and codes[-1] not in values:
        codes.pop()
    return bytes([values[code] for code in codes[:most_bytes]])
