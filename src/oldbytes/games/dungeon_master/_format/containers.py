"""What can lie around a dungeon in a file: a saved game, or compression."""

from dataclasses import dataclass, field
from typing import NamedTuple

from oldbytes.core import FormatError, Source, UnsupportedError, limits
from oldbytes.layout import ByteOrder

from . import detect, prefix_code
from .detect import CHECKSUM_BYTES, Outline
from .structure import CompressionHeader

SEQUEL = "this is a Dungeon Master II file, whose fields mean other things; oldbytes cannot read it yet"
EXTENDED = (
    "this is a CSBwin extended dungeon or saved game, whose records differ; oldbytes cannot read it yet"
)


@dataclass
class Compression:
    """The header of a compressed file. Only the Apple IIGS has it little-endian."""

    dungeon_id: int = 0
    byte_order: ByteOrder = "big"
    original: bytes = field(default=b"", init=False, repr=False, compare=False)
    """The file that was parsed, which is kept while its content stays."""


class Unwrapped(NamedTuple):
    """``plain`` is the file without compression; ``outline`` says where in it the dungeon is."""

    plain: bytes
    outline: Outline
    compression: Compression | None


def checksum_of(data: bytes) -> int:
    return sum(data) & 0xFFFF


def wrap(compression: Compression, plain: bytes, table: bytes | None = None) -> bytes:
    """Compress ``plain``. The original stream is used again if it still says the same."""
    payload = compression.original[prefix_code.HEADER_BYTES - prefix_code.TABLE_BYTES :]
    old_table, stream = (
        payload[: prefix_code.TABLE_BYTES],
        payload[prefix_code.TABLE_BYTES :],
    )
    if not (stream and prefix_code.decode(stream, old_table, len(plain)) == plain):
        old_table = table or prefix_code.choose_table(plain)
        stream = prefix_code.encode(plain, old_table)
    header = CompressionHeader(
        signature=0x8104,
        unpacked_size=len(plain),
        dungeon_id=compression.dungeon_id,
        short_codes=old_table[:4],
        medium_codes=old_table[4:],
    )
    return header.build(endian=compression.byte_order) + stream


def unwrap(data: bytes) -> Unwrapped:
    """Find the dungeon in a file, or say why there is none."""
    source = Source.of(data)
    if detect.is_extended(source):
        raise UnsupportedError(EXTENDED)
    outline = detect.find_outline(source)
    if detect.is_compressed(source) and not (outline and outline.fits):
        return _decompress(data)
    return Unwrapped(data, _sound(outline or detect.outline_at(data), len(data), "the file has"), None)


def _sound(outline: Outline | None, size: int, has: str) -> Outline:
    if outline is None:
        raise FormatError(
            f"a dungeon's header takes {detect.HEADER_BYTES} bytes, but {has} {size}: it is cut short",
            offset=size,
        )
    if outline.is_sequel and (outline.fits or outline.plausible):
        raise UnsupportedError(SEQUEL)
    if outline.fits:
        return outline
    expected = outline.offset + outline.size_bytes
    cause = "it is cut short" if expected > size else "something was added to it"
    raise FormatError(
        f"the header's counts, read as {outline.byte_order}-endian, add up to {expected:,} bytes "
        f"({expected + CHECKSUM_BYTES:,} with a checksum), but {has} {size:,}: "
        f"{cause}, a count is wrong, or it is not a dungeon; get a fresh copy",
        where="header",
        offset=outline.offset,
        code="size-mismatch",
    )


def _decompress(data: bytes) -> Unwrapped:
    if len(data) < prefix_code.HEADER_BYTES:
        raise FormatError(
            f"a compressed dungeon's header takes {prefix_code.HEADER_BYTES} bytes, "
            f"but the file has {len(data)}: it is cut short",
            offset=len(data),
        )
    order: ByteOrder = "big" if data[0] == 0x81 else "little"
    header = CompressionHeader.parse(data, at=0, endian=order)
    size = header.unpacked_size
    most = min(size, detect.LARGEST_BYTES)
    limits.require("member_bytes", most, "the unpacked size in bytes")
    table, stream = header.short_codes + header.medium_codes, data[prefix_code.HEADER_BYTES :]
    decoded = prefix_code.decode(stream, table, most + CHECKSUM_BYTES)
    plain, beyond = decoded[:size], decoded[size:]
    if len(plain) < size:
        raise _false_size(
            size, f"the stream ends after {len(plain):,}: it is cut short, or the size is false"
        )
    outline = _sound(detect.outline_at(plain), size, "the compressed header's unpacked size is")
    if not outline.spare_bytes and beyond == checksum_of(plain).to_bytes(2, outline.byte_order):
        raise _false_size(size, "the dungeon's checksum lies just beyond that: the size is false")
    compression = Compression(header.dungeon_id, order)
    compression.original = data
    return Unwrapped(plain, outline, compression)


def _false_size(size: int, found: str) -> FormatError:
    return FormatError(
        f"the unpacked size is given as {size:,} bytes, but {found}; get a fresh copy",
        where="compression.unpacked_size",
        offset=2,
        code="size-mismatch",
    )
