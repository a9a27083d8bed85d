"""Carrying out strokes, with the engine's own arithmetic."""

import zlib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from PIL import Image

from oldbytes.core import limits

from ..assets import Assets
from ..windows.fonts import Font
from .canvas import Rectangle, Stroke

Pixels: TypeAlias = NDArray[np.uint8]
"""Rows of red, green, blue and alpha."""

_KEPT_BYTES = 48 << 20


class Bitmaps:
    def __init__(self, assets: Assets, font: Font) -> None:
        self._assets, self._font = assets, font
        # A stroke's number is used again after stepping back, so the key is the stroke's identity.
        self._drawn = LRUCache[int, tuple[Stroke, Pixels]](_KEPT_BYTES, lambda kept: kept[1].nbytes)

    def pixels(self, strokes: Mapping[int, Stroke], wanted: int) -> Pixels:
        """The bitmap after a stroke, to be read only."""
        done, uses, waiting = dict[int, Pixels](), Counter[int](), [wanted]
        while waiting:
            uses[number := waiting.pop()] += 1
            if uses[number] == 1 and (stroke := strokes.get(number)):
                if kept := self._drawn.get(id(stroke)):
                    done[number] = kept[1]
                else:
                    waiting += stroke.base, stroke.source
        for number in sorted(uses.keys() & strokes.keys() - done.keys()):
            stroke = strokes[number]
            base, source = done.get(stroke.base), done.get(stroke.source)
            for used in (stroke.base, stroke.source):
                uses[used] -= 1
                if not uses[used]:
                    done.pop(used, None)
            if base is not None and (uses[stroke.base] or base is source or not base.flags.writeable):
                base = base.copy()
            done[number] = self._carry_out(stroke, base, source)
        result = done[wanted]
        result.flags.writeable = False
        if result.nbytes <= _KEPT_BYTES:
            self._drawn[id(strokes[wanted])] = strokes[wanted], result
        return result

    def flattened(self, strokes: Mapping[int, Stroke], number: int) -> Stroke:
        """One stroke that gives the same bitmap."""
        stroke, pixels = strokes[number], zlib.compress(self.pixels(strokes, number).tobytes(), 1)
        return Stroke("pixels", stroke.width, stroke.height, stroke.place, pixels=pixels)

    def _carry_out(self, stroke: Stroke, base: Pixels | None, source: Pixels | None) -> Pixels:
        limits.require("member_bytes", size := stroke.width * stroke.height * 4, "a bitmap's size")
        if stroke.tool == "picture":
            return self.picture(stroke.text, stroke.width, stroke.height)
        if stroke.tool == "pixels":
            with suppress(zlib.error, ValueError):  # A damaged dump's bitmap is left black.
                data = zlib.decompressobj().decompress(stroke.pixels, size)
                return np.frombuffer(data, np.uint8).reshape(stroke.height, stroke.width, 4)
        if base is None:
            base = np.full((stroke.height, stroke.width, 4), (0, 0, 0, 255), np.uint8)
        if stroke.tool == "text":
            image = Image.fromarray(base).copy()
            self._font.write(image, stroke.text, *stroke.area[:2], stroke.area[3], stroke.colour)
            return np.array(image)
        if source is not None:
            _copy(stroke, base, source)
        elif stroke.tool == "outline":
            x, y, width, height = stroke.area
            across = [(x, top, width, 1) for top in {y, y + height - 1}]
            for side in (*across, *((left, y + 1, 1, height - 2) for left in {x, x + width - 1})):
                _paint(stroke, _inside(base, side))
        else:
            _paint(stroke, _inside(base, stroke.area))
        return base

    def picture(self, name: str, width: int, height: int) -> Pixels:
        """A whole file; or a placeholder of this size."""
        pixels = self._assets.pixels(name)
        return self.placeholder(name, width, height) if pixels is None else pixels

    def placeholder(self, name: str, width: int, height: int) -> Pixels:
        shade = [48 + byte // 4 for byte in zlib.crc32(ascii(name).encode()).to_bytes(4)]
        image = Image.new("RGBA", (width, height), (200, 200, 200, 255))
        image.paste((*shade[:3], 255), (1, 1, width - 1, height - 1))
        self._font.write(image, name, 4, 4, 12, (255, 255, 255))
        return np.asarray(image)


def _inside(pixels: Pixels, area: Rectangle) -> Pixels:
    x, y, width, height = area
    return pixels[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]


def _mix(target: Pixels, colours: NDArray[np.generic], alpha: NDArray[np.int32] | int) -> None:
    """The target's alpha stays."""
    old = target[..., :3].astype(np.int32)
    target[..., :3] = np.where(alpha >= 255, colours, old + ((colours.astype(np.int32) - old) * alpha >> 8))


def _lit(colours: NDArray[np.int32], levels: tuple[int, int, int]) -> NDArray[np.int32]:
    """Toward white for a positive level, and toward black for a negative one."""
    by = np.clip(levels, -255, 255)
    lighter = (255 * (colours + by) - colours * by) // 255
    return np.asarray(np.where(by >= 0, lighter, colours * (255 + by) // 255), np.int32)


def _paint(stroke: Stroke, target: Pixels) -> None:
    opacity = max(0, stroke.opacity)
    if stroke.tool in ("fill", "outline"):
        _mix(target, np.clip(stroke.colour, 0, 255), opacity)
        target[..., 3] |= 255 * (opacity >= 255)
    elif stroke.tool == "invert":
        _mix(target, 255 - target[..., :3], opacity)
    elif stroke.tool == "mono":
        _mix(target, (target[..., :3] @ (0.3, 0.59, 0.11)).astype(np.int32)[..., None], opacity)
    elif stroke.tool == "colour":
        target[..., :3] = _lit(target[..., :3].astype(np.int32), stroke.colour)


def _matching(
    start: int, size: int, room: int, source: tuple[int, int, int]
) -> tuple[int, NDArray[np.int64]]:
    """Along one axis: where the target's pixels start, and the source's pixel for each."""
    source_start, source_size, source_room = source
    ours = np.arange(max(start, 0), max(min(start + size, room), 0), dtype=np.int64)
    theirs = source_start + (ours - start) * source_size // max(size, 1)
    is_there = (theirs >= 0) & (theirs < source_room) & (source_size > 0)
    return int(ours[is_there][:1].sum()), theirs[is_there]


def _copy(stroke: Stroke, base: Pixels, source: Pixels) -> None:
    (x, y, width, height), (left, top, across, down) = stroke.area, stroke.source_area
    x, columns = _matching(x, width, base.shape[1], (left, across, source.shape[1]))
    y, rows = _matching(y, height, base.shape[0], (top, down, source.shape[0]))
    if not (columns.size and rows.size):
        return
    target = base[y : y + rows.size, x : x + columns.size]
    if (width, height) == (across, down):
        taken = _inside(source, (int(columns[0]), int(rows[0]), columns.size, rows.size))
    else:
        taken = source[rows][:, columns]
    opacity = min(max(stroke.opacity, 0), 255)
    if stroke.tool == "mask":
        _mix(target, taken[..., :3], taken[..., 3:].astype(np.int32) * opacity // 255)
    elif opacity < 255:
        _mix(target, taken[..., :3], opacity)
    else:
        target[...] = taken
