"""PDT pictures: PDT10 in direct colour, PDT11 with a palette, and either with a plane of alpha."""

from oldbytes.core import FormatError, Picture

from .. import _lz as lz
from .graphic import Graphic, from_indexed, from_stored, to_indexed, to_stored
from .layouts import PdtFile, PdtPalette

_DIRECT, _INDEXED = b"01"


def decode(data: bytes) -> Graphic:
    file = PdtFile.parse(data)
    if file.version not in (_DIRECT, _INDEXED):
        raise FormatError(f"expected PDT10 or PDT11, found {data[:8]!r}", where="version", code="bad-picture")
    return Graphic.whole(file.width, file.height, lambda: _picture(file, data))


def _picture(file: PdtFile, data: bytes) -> Picture:
    width, height = file.width, file.height
    if file.palette:
        dialect = lz.PDT_INDICES._replace(distances=tuple(file.palette.distances))
        indices = lz.expand(file.packed, width * height, dialect)
        picture = from_indexed(width, height, indices, file.palette.bgrx, "BGRX")
    else:
        picture = from_stored(width, height, lz.expand(file.packed, 3 * width * height, lz.PDT_PIXELS), "BGR")
    if file.alpha_offset:
        pixels = bytearray(picture.pixels)
        pixels[3::4] = lz.expand(data[file.alpha_offset :], width * height, lz.PDT_ALPHA)
        picture = Picture(width, height, bytes(pixels))
    return picture


def encode(graphic: Graphic, former: bytes | None = None) -> bytes:
    """With a palette if the ``former`` file had one, and the colours still fit."""
    old = PdtFile.parse(former) if former else None
    width = graphic.width
    file = PdtFile(
        version=_DIRECT, file_bytes=0, width=width, height=graphic.height, alpha_offset=0, packed=b""
    )
    bgrx = bytearray(to_stored(graphic.rgba, "BGRA"))
    alpha, bgrx[3::4] = bytes(bgrx[3::4]), bytes(width * graphic.height)
    if old and old.palette and (indexed := to_indexed(bytes(bgrx))):
        distances = (*range(1, 9), *(max(width + step, 1) for step in range(-3, 4)), 2 * width)
        file.version = _INDEXED
        file.palette = PdtPalette(bgrx=indexed[0].ljust(1024, b"\0"), distances=list(distances))
        file.packed = lz.compress(indexed[1], lz.PDT_INDICES._replace(distances=distances))
    else:
        file.packed = lz.compress(to_stored(graphic.rgba, "BGR"), lz.PDT_PIXELS)
    if old:
        file.spare = old.spare
    if not graphic.is_opaque or (old and old.alpha_offset):
        file.alpha_offset = len(file.build())
        file.packed += lz.compress(alpha, lz.PDT_ALPHA)
    file.file_bytes = len(file.build())
    return file.build()
