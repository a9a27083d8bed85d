"""G00 pictures: type 0 is opaque, type 1 has a palette, and type 2 has regions, each made of parts."""

from __future__ import annotations

import struct
from functools import partial
from typing import TYPE_CHECKING

from oldbytes.core import FormatError, InvalidValueError, Picture, UnsupportedError, limits

from .. import _lz as lz
from .graphic import Graphic, Region, from_indexed, from_stored, require_size, to_indexed, to_stored
from .layouts import G00File, G00Palette, G00Part, G00Pattern, G00Region, G00Regions, G00Slot, G00Slots

if TYPE_CHECKING:
    from .graphic import Pixels

SIGLUS = "it belongs to SiglusEngine, the successor of RealLive, whose files oldbytes cannot read"
_LARGEST_SIDE = 0xFFFF


def decode(data: bytes) -> Graphic:
    if data[:1] == b"\3":
        raise UnsupportedError(SIGLUS, code="siglus")
    if data[:1] > b"\3":
        raise FormatError(f"expected type 0, 1 or 2, found {data[0]}", where="type", code="bad-picture")
    file = G00File.parse(data)
    width, height = file.width, file.height
    if file.regions is None:
        return Graphic.whole(width, height, partial(_indexed if file.type else _opaque, file))
    regions = [
        Region(r.x1, r.y1, r.x2 - r.x1 + 1, r.y2 - r.y1 + 1, r.origin_x, r.origin_y).clamped(width, height)
        for r in file.regions.items
    ]
    start = lz.expand(file.packed, 4 + 8 * len(regions), lz.G00_BYTES)
    sizes = struct.unpack_from(f"<{2 * len(regions)}i", start, 4)[1::2]
    drawn = {region[:4] for region, size in zip(regions, sizes, strict=True) if size}
    is_stacked = len(drawn) == 1 and sum(region[:4] in drawn for region in regions) > 1
    bands = len(regions) if is_stacked else 1
    require_size(width, height * bands)
    moved = tuple(region._replace(y=region.y + at % bands * height) for at, region in enumerate(regions))
    load = partial(_assemble, file, regions, bands)
    return Graphic(width, height * bands, moved or (Region(0, 0, width, height),), load, is_stacked)


def _opaque(file: G00File) -> Picture:
    pixels = lz.expand(file.packed, 3 * file.width * file.height, lz.G00_PIXELS)
    return from_stored(file.width, file.height, pixels, "BGR")


def _indexed(file: G00File) -> Picture:
    palette = G00Palette.parse(lz.expand(file.packed, file.unpacked_bytes, lz.G00_BYTES))
    count = file.width * file.height
    if len(palette.indices) < count:
        raise FormatError(f"expected {count:,} pixels, found {len(palette.indices):,}", code="bad-picture")
    return from_indexed(file.width, file.height, palette.indices[:count], palette.bgra, "BGRA")


def _patterns(file: G00File) -> list[G00Pattern | None]:
    if file.regions is None:
        return []
    count, block = len(file.regions.items), lz.expand(file.packed, file.unpacked_bytes, lz.G00_BYTES)
    patterns: list[G00Pattern | None] = []
    work = 0
    for slot in G00Slots.parse(block, at=0).items[:count]:
        size = abs(slot.size_bytes)
        if size and not 0 <= slot.offset <= len(block) - size:
            raise FormatError(f"pattern {len(patterns)} lies outside the unpacked data", code="bad-picture")
        work += size
        limits.require("member_bytes", work, "the size in bytes of the picture's patterns")
        patterns.append(G00Pattern.parse(block[slot.offset : slot.offset + size], at=0) if size else None)
    return patterns + [None] * (count - len(patterns))


def _assemble(file: G00File, regions: list[Region], bands: int) -> Picture:
    import numpy as np

    sheet = np.zeros((bands, file.height, file.width), np.uint32)
    for number, (region, pattern) in enumerate(zip(regions, _patterns(file), strict=True)):
        band = sheet[number % bands]
        for part in pattern.parts if pattern else ():
            x, y = region.x + part.x, region.y + part.y
            room = band[y : y + part.height, x : x + part.width]
            pixels = np.frombuffer(part.bgra, np.uint32).reshape(part.height, part.width)
            room[:] = pixels if room.shape == pixels.shape else pixels[: room.shape[0], : room.shape[1]]
    return from_stored(file.width, file.height * bands, sheet.tobytes(), "BGRA")


def encode(graphic: Graphic, former: bytes | None = None) -> bytes:
    """Of the type of the ``former`` file if that can hold it, and with its patterns that are unchanged."""
    bands = len(graphic.regions) if graphic.is_stacked else 1
    width, height = graphic.width, graphic.height // bands
    if max(width, height) > _LARGEST_SIDE:
        raise InvalidValueError(f"it is {width}x{height}; a side can have {_LARGEST_SIDE:,} pixels")
    kind = former[0] if former else 0
    regions = None
    if graphic.is_whole and kind == 1 and (indexed := to_indexed(to_stored(graphic.rgba, "BGRA"))):
        block = G00Palette(bgra=indexed[0], indices=indexed[1]).build()
    elif graphic.is_whole and kind != 2 and graphic.is_opaque:
        kind, block = 0, to_stored(graphic.rgba, "BGR")
    else:
        _check_regions(graphic, bands)
        kind, block = 2, _pattern_block(graphic, former)
        regions = G00Regions(
            items=[_stored(region, at % bands * height) for at, region in enumerate(graphic.regions)]
        )
    return G00File(
        type=kind,
        width=width,
        height=height,
        regions=regions,
        unpacked_bytes=len(block) if kind else 4 * width * height,
        packed=lz.compress(block, lz.G00_BYTES if kind else lz.G00_PIXELS),
    ).build()


def _stored(region: Region, top: int) -> G00Region:
    x, y, width, height, origin_x, origin_y = region._replace(y=region.y - top)
    return G00Region(x1=x, y1=y, x2=x + width - 1, y2=y + height - 1, origin_x=origin_x, origin_y=origin_y)


def _check_regions(graphic: Graphic, bands: int) -> None:
    """Only what lies in a region is stored, so paint outside them all would vanish."""
    import numpy as np

    if graphic.height % bands:
        raise InvalidValueError(
            f"its {bands} patterns lie one below the other, "
            f"so its height of {graphic.height} must divide by {bands}",
            code="bad-region",
        )
    height = graphic.height // bands
    stray = graphic.rgba[..., 3].copy()
    for number, region in enumerate(graphic.regions):
        top = number % bands * height
        if (inside := region._replace(y=region.y - top)) != inside.clamped(graphic.width, height):
            raise InvalidValueError(
                f"region {number}, of {region.width}x{region.height} at x {region.x}, y {region.y}, "
                f"is not inside the {graphic.width}x{height} pixels from y {top}; "
                "keep the picture's size, or change its regions",
                code="bad-region",
            )
        region.of(stray)[:] = 0
    if len(found := np.argwhere(stray)):
        raise InvalidValueError(
            f"{len(found):,} pixels lie outside every region, the first at x {found[0][1]}, y {found[0][0]}, "
            "so the game would not show them; clear them, or change the regions",
            code="bad-region",
        )


def _pattern_block(graphic: Graphic, former: bytes | None) -> bytes:
    old, old_patterns = (decode(former), _patterns(G00File.parse(former))) if former else (graphic, [])
    slots, bodies = [], []
    first_at: dict[bytes, int] = {}
    offset = 4 + 8 * len(graphic.regions)
    for number, region in enumerate(graphic.regions):
        pixels = region.of(graphic.rgba)
        is_kept = number < len(old_patterns) and old.regions[number] == region
        if is_kept and (old.pattern(number) == pixels).all() and _is_apart(old, number):
            pattern = old_patterns[number]
        else:
            pattern = _pattern(region, pixels)
        body = pattern.build() if pattern else b""
        if body in first_at or not body:
            slots.append(G00Slot(offset=first_at.get(body, 0), size_bytes=-len(body)))
        else:
            slots.append(G00Slot(offset=offset, size_bytes=len(body)))
            first_at[body] = offset
            bodies.append(body)
            offset += len(body)
    return b"".join([G00Slots(items=slots).build(), *bodies])


def _is_apart(graphic: Graphic, number: int) -> bool:
    """Whether no other region shares a pixel with this one, so that it alone made what it shows."""
    x, y, width, height = graphic.regions[number][:4]
    return not any(
        at != number and other.x < x + width and x < other.x + other.width
        and other.y < y + height and y < other.y + other.height
        for at, other in enumerate(graphic.regions)
    )  # fmt: skip


def _pattern(region: Region, pixels: Pixels) -> G00Pattern | None:
    """One part, around all that is not blank."""
    import numpy as np

    rows, columns = np.flatnonzero(pixels.any(axis=(1, 2))), np.flatnonzero(pixels.any(axis=(0, 2)))
    if not len(rows):
        return None
    x, y = int(columns[0]), int(rows[0])
    width, height = int(columns[-1]) + 1 - x, int(rows[-1]) + 1 - y
    bgra = to_stored(pixels[y : y + height, x : x + width], "BGRA")
    return G00Pattern(
        x=x, y=y, width=width, height=height, origin_x=region.origin_x, origin_y=region.origin_y,
        region_width=region.width, region_height=region.height,
        parts=[G00Part(x=x, y=y, has_alpha=1, width=width, height=height, bgra=bgra)],
    )  # fmt: skip
