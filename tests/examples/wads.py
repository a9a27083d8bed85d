"""A WAD with the oddities of real ones, and a reader that owes nothing to the plug-in."""

import struct

SQUARE = struct.pack("<8h", 0, 0, 64, 0, 64, 64, 0, 64)


def lines(*ends):
    return b"".join(struct.pack("<7H", start, end, 1, 0, 0, 0, 0xFFFF) for start, end in ends)


def odd_wad():
    """Repeated names, markers, lumps that share or overlap, data out of order, gaps and a tail."""
    pieces = {
        "gap": b"junk",
        "things 2": b"second map",
        "lines 2": lines((0, 1), (1, 2), (2, 0)),
        "square": SQUARE,
        "padding": b"\xcc" * 3,
        "things 1": b"first  map",
        "lines 1": lines((0, 1), (1, 2), (2, 3), (3, 0)),
        "text": b"Knee-deep in the bytes",
    }
    places, body = {}, b""
    for name, data in pieces.items():
        places[name] = (12 + len(body), len(data))
        body += data
    directory = [
        (b"MAP01", 0, 0),
        (b"THINGS", *places["things 1"]),
        (b"LINEDEFS", *places["lines 1"]),
        (b"VERTEXES", *places["square"]),
        (b"MAP02\0\xcc\xcc", places["things 2"][0], 0),
        (b"THINGS", *places["things 2"]),
        (b"LINEDEFS", *places["lines 2"]),
        (b"VERTEXES", *places["square"]),
        (b"S_START", places["text"][0] + 2, 0),
        (b"VILE\\1", places["text"][0] + 5, 4),
        (b"S_END", 0xFFFFFF, 0),
        (b"STORY", *places["text"]),
    ]
    entries = b"".join(struct.pack("<II8s", offset, size, name) for name, offset, size in directory)
    return struct.pack("<4sII", b"PWAD", len(directory), 12 + len(body)) + body + entries + b"tail"


def lumps_of(data):
    """Each lump's name and content, in the directory's order."""
    count, start = struct.unpack_from("<II", data, 4)
    entries = struct.iter_unpack("<II8s", data[start : start + 16 * count])
    return [(name.split(b"\0")[0].decode(), data[offset : offset + size]) for offset, size, name in entries]
