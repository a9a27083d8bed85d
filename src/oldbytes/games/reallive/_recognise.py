"""Telling the media files by their first bytes. Few have a signature, so their sizes must add up."""

import struct

from oldbytes.core import Match, Source


def _u32(source: Source, at: int) -> int:
    return int.from_bytes(source.read(at, 4), "little")


def _otherwise(name: str, extension: str) -> Match:
    return Match.DAMAGED if name.lower().endswith(extension) else Match.NO


def g00(source: Source, name: str) -> Match:
    kind = source[:1]
    block = 9 + 24 * _u32(source, 5) if kind == b"\2" else 5
    if kind < b"\3" and _u32(source, block) == len(source) - block > 8 and _u32(source, 1) >> 16:
        return Match.LIKELY
    return Match.NO if siglus(source, name) else _otherwise(name, ".g00")


def pdt(source: Source, name: str) -> Match:
    return Match.CERTAIN if source[:8] in (b"PDT10\0\0\0", b"PDT11\0\0\0") else Match.NO


def gan(source: Source, name: str) -> Match:
    return (
        Match.CERTAIN if source[:12] == struct.pack("<3i", 10000, 10000, 10100) else _otherwise(name, ".gan")
    )


def nwa(source: Source, name: str) -> Match:
    channels, bits, _, level, _, _, size, _, samples = struct.unpack("<HHIi5I", source[:32].ljust(32, b"\0"))
    if channels in (1, 2) and bits in (8, 16) and -1 <= level <= 5 and 0 < size == samples * bits // 8:
        return Match.LIKELY
    return Match.NO if source[:4] in (b"OggS", b"RIFF") else _otherwise(name, ".nwa")


def ovk(source: Source, name: str) -> Match:
    is_first_after_index = _u32(source, 8) == 4 + 16 * _u32(source, 0)
    if is_first_after_index and source.read(_u32(source, 8), 4) == b"OggS":
        return Match.CERTAIN
    return _otherwise(name, ".ovk")


def nwk(source: Source, name: str) -> Match:
    is_first_after_index = _u32(source, 8) == 4 + 12 * _u32(source, 0)
    if is_first_after_index and nwa(source.window(_u32(source, 8), 32), ""):
        return Match.CERTAIN
    return _otherwise(name, ".nwk")


def koe(source: Source, name: str) -> Match:
    return Match.CERTAIN if source[:6] == b"KOEPAC" else Match.NO


def siglus(source: Source, name: str) -> Match:
    """The files of RealLive's successor, which people bring because the games look alike."""
    own, start = name.rpartition("/")[2].lower(), source[:4]
    is_one = (
        (own.endswith(".g00") and start[:1] == b"\3")
        or (own.endswith(".pck") and start == b"\x5c\0\0\0")
        or (own == "gameexe.dat" and start == bytes(4))
        or (own.endswith(".owp") and bytes(byte ^ 0x39 for byte in start) == b"OggS")
    )
    return Match.LIKELY if is_one else Match.NO
