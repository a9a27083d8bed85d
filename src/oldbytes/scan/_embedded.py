"""Files inside the file, by their signatures, and compressed streams, by decoding them."""

import bz2
import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import filetype
import numpy as np
import puremagic
from numpy.typing import NDArray

from oldbytes.core import limits

from ._findings import CHUNK_BYTES, Finding

_STREAMS: dict[bytes, tuple[str, Callable[[], Any]]] = {
    **{b"\x78" + bytes([level]): ("zlib", zlib.decompressobj) for level in b"\x01\x5e\x9c\xda"},
    b"\x1f\x8b\x08": ("gzip", lambda: zlib.decompressobj(31)),
    b"BZh": ("bzip2", bz2.BZ2Decompressor),
    b"\xfd7zXZ\0": ("xz", lambda: lzma.LZMADecompressor(memlimit=1 << 27)),
}
_JPEG = (b"\xff\xd8\xff\xe0", b"\xff\xd8\xff\xe1")
_SURE_BYTES = 8
"""A signature this long needs no second opinion."""


@cache
def _signatures() -> dict[bytes, str]:
    """Those of pictures, sounds and archives that are too varied to turn up by chance, each with its name."""
    wanted = (
        "image/",
        "audio/",
        "video/",
        "font/",
        "application/zip",
        "application/x-doom",
        "application/pdf",
    )
    return dict.fromkeys(_JPEG, "JPEG") | {
        each.byte_match: each.name
        for each in puremagic.magic_header_array
        if each.offset == 0 and each.mime_type.startswith(wanted) and len(set(each.byte_match[:6]) - {0}) >= 3
    }


@cache
def _starts() -> tuple[NDArray[np.bool_], NDArray[np.uint32]]:
    """Which pairs of bytes can start something; and for those of the signatures, which four bytes."""
    pairs = np.zeros(1 << 16, np.bool_)
    pairs[[int.from_bytes(start[:2], "little") for start in (*_STREAMS, *_signatures())]] = True
    return pairs, np.array(
        sorted({int.from_bytes(start[:4], "little") for start in _signatures()}), np.uint32
    )


def _candidates(data: bytes) -> Iterator[int]:
    pairs, quads = _starts()
    streams = [int.from_bytes(start[:2], "little") for start in _STREAMS]
    for first in range(0, len(data) - 8, CHUNK_BYTES):
        words: NDArray[np.uint32] = np.ndarray(
            min(CHUNK_BYTES, len(data) - 8 - first), "<u4", data, first, (1,)
        )
        places = np.flatnonzero(pairs[words.astype(np.uint16)])
        found = words[places]
        yield from (places[np.isin(found, quads) | np.isin(found & 0xFFFF, streams)] + first).tolist()


def embedded(data: bytes) -> list[Finding]:
    found: list[Finding] = []
    open_ended: list[int] = []
    reached, wasted = 0, 0
    for offset in _candidates(data):
        if offset < reached:
            continue
        stream = next((kind for start, kind in _STREAMS.items() if data.startswith(start, offset)), None)
        if stream is None:
            finding = _file_at(data, offset)
        elif wasted <= 4 * len(data):  # Each false start may decode far before it fails.
            finding, read_bytes = _stream_at(data, offset, *stream)
            wasted += 0 if finding else read_bytes
        else:
            continue
        if finding is not None:
            open_ended += [len(found)] * (not finding.size)
            found.append(finding)
            reached = offset + finding.size
    for index in open_ended:
        end = found[index + 1].offset if index + 1 < len(found) else len(data)
        evidence = f"{found[index].evidence}; it is taken to go on up to what is found next"
        found[index] = replace(found[index], size=end - found[index].offset, evidence=evidence)
    return found


def _stream_at(
    data: bytes, offset: int, name: str, decoder_of: Callable[[], Any]
) -> tuple[Finding | None, int]:
    """The stream, if it decodes to its end; and how many bytes were read."""
    decoder, at, step, size = decoder_of(), offset, 256, 0
    try:
        while not decoder.eof and at < len(data) and size <= limits.member_bytes:
            pending, at, step = data[at : at + step], min(at + step, len(data)), min(4 * step, 1 << 16)
            while (
                not decoder.eof
                and size <= limits.member_bytes
                and (piece := decoder.decompress(pending, CHUNK_BYTES))
            ):
                pending, size = getattr(decoder, "unconsumed_tail", b""), size + len(piece)
    except (zlib.error, lzma.LZMAError, OSError):
        return None, at - offset
    if not decoder.eof or not size:
        return None, at - offset + size
    stored = at - offset - len(decoder.unused_data)
    evidence = f"it decodes to {size:,} bytes, and its checksum is right"
    return Finding(
        "compressed", offset, stored, f"{name} stream", evidence, {"codec": name, "decoded_size": size}
    ), stored


def _file_at(data: bytes, offset: int) -> Finding | None:
    head = data[offset : offset + 300]
    signature = max((each for each in _signatures() if head.startswith(each)), key=len, default=b"")
    size = _stated_size(data, offset)
    if (size or len(signature) > 4) and (known := filetype.guess(head)):
        what = f"{known.extension.upper()} file"
    elif size and head[:4] in (b"RIFF", b"FORM"):
        what = f"{head[:4].decode()} {head[8:12].decode().strip()} file"
    elif len(signature) >= _SURE_BYTES:
        what = _signatures()[signature]
    else:
        return None
    evidence = (
        f"it starts with the signature {(signature or head[:4])[:8].hex(' ')}"
        + ", and says where it ends" * bool(size)
    )
    return Finding("embedded", offset, size, what, evidence, {"size_is_known": bool(size)})


def _stated_size(data: bytes, offset: int) -> int:
    """For the formats that are made of chunks, and so tell where they end; otherwise 0."""

    def number(at: int, order: Any) -> int:
        return int.from_bytes(data[at : at + 4], order)

    start, end = data[offset : offset + 4], offset
    if (
        start in (b"RIFF", b"FORM")
        and data[offset + 8 : offset + 11].isalnum()
        and data[offset + 11 : offset + 12].isascii()
    ):
        end += 8 + number(offset + 4, "little" if start == b"RIFF" else "big")
    elif start == b"\x89PNG":
        end, kind = end + 8, b"IHDR"
        while kind != b"IEND" and (kind := data[end + 4 : end + 8]).isalpha():
            end += 12 + number(end, "big")
    elif start in _JPEG and data[offset + 6 : offset + 10] in (b"JFIF", b"Exif"):
        end += 2
        while data[end : end + 1] == b"\xff" and data[end + 1 : end + 2] != b"\xda":
            end += 2 + (number(end + 2, "big") >> 16)
        end = data.find(b"\xff\xd9", end) + 2
    elif start == b"MThd":
        while data.startswith(b"MTrk" if end > offset else b"MThd", end):
            end += 8 + number(end + 4, "big")
    elif start == b"OggS":
        is_last = False
        while not is_last and data.startswith(b"OggS", end) and end + 27 <= len(data):
            is_last, count = bool(data[end + 5] & 4), data[end + 26]
            end += 27 + count + sum(data[end + 27 : end + 27 + count])
    return end - offset if offset < end <= len(data) else 0
