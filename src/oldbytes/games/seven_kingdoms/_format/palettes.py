"""Palette files: a header that the game skips, then up to 256 colours."""

from oldbytes.core import FormatError

from .layouts import PaletteHeader

STANDARD_HEADER = PaletteHeader().build()
_FULL_BYTES = 3 * 256


def split_palette(data: bytes) -> tuple[bytes, bytes]:
    """The header, and R, G and B bytes for each colour."""
    header, colours = data[: len(STANDARD_HEADER)], data[len(STANDARD_HEADER) :]
    is_short_form = header != STANDARD_HEADER and 0 < len(colours) < _FULL_BYTES and len(colours) % 3 == 0
    if len(colours) != _FULL_BYTES and not is_short_form:
        raise FormatError(
            f"expected 256 colours in {_FULL_BYTES} bytes, found {len(colours):,} bytes",
            where="colours",
            offset=len(header),
        )
    return header, colours
