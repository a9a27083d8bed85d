"""Palette files of paint programs."""

import re

from .._errors import FormatError
from .._text.text_files import decode_text, printable, refuse_merge_conflict, unix_lines
from .images import open_image

_ACT_BYTES = 768


def write_palette(palette: bytes, name: str = "Palette") -> bytes:
    """A GIMP palette (``.gpl``), which Aseprite, Krita and Inkscape open too."""
    lines = ["GIMP Palette", f"Name: {' '.join(printable(name).split())}", "Columns: 16", "#"]
    for index in range(len(palette) // 3):
        red, green, blue = palette[index * 3 : index * 3 + 3]
        lines.append(f"{red:3} {green:3} {blue:3}\tIndex {index}")
    return "\n".join([*lines, ""]).encode()


def read_palette(data: bytes) -> bytes:
    """R, G and B bytes from a GIMP, JASC or Adobe palette, or from an indexed picture."""
    start = data[:64].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith((b"GIMP Palette", b"JASC-PAL")):
        return _read_listed(unix_lines(decode_text(data)))
    is_picture = data.startswith((b"\x89PNG", b"GIF8", b"BM" + len(data).to_bytes(8, "little")))
    if len(data) in (_ACT_BYTES, _ACT_BYTES + 4) and not is_picture:
        count = int.from_bytes(data[_ACT_BYTES : _ACT_BYTES + 2], "big")
        return data[: 3 * min(count or 256, 256)]
    try:
        colours = open_image(data).getpalette()
    except FormatError:
        colours = None
    if not colours:
        raise FormatError(
            "expected a palette: .gpl, JASC .pal, .act or an indexed picture", code="bad-palette"
        )
    return bytes(colours)


def _read_listed(text: str) -> bytes:
    refuse_merge_conflict(text)
    palette = bytearray()
    for number, line in enumerate(text.split("\n"), 1):
        is_heading = not palette and re.fullmatch(r"\s*(GIMP Palette|JASC-PAL|[0-9]+|\w+:.*)\s*", line)
        if is_heading or line.strip()[:1] in ("", "#"):
            continue
        match = re.match(r"\s*([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(\s|$)", line)
        channels = [int(digits) for digits in match.groups()[:3]] if match else [256]
        if max(channels) > 255:
            raise FormatError(
                f"expected three numbers from 0 to 255, found {line[:60]!r}", line=number, code="bad-palette"
            )
        palette += bytes(channels)
    if not 0 < len(palette) <= _ACT_BYTES:
        raise FormatError(f"expected 1 to 256 colours, found {len(palette) // 3}", code="bad-palette")
    declared = re.match(r"\s*JASC-PAL\s+0100\s+([0-9]{1,9})[ \t]*\n", text)
    if declared and int(declared[1]) > len(palette) // 3:
        message = f"it is cut short: expected {int(declared[1])} colours, found {len(palette) // 3}"
        raise FormatError(message, code="bad-palette")
    return bytes(palette)
