"""Turning parts into pixels."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from PIL import Image, ImageChops

from oldbytes.core import limits
from oldbytes.debug import Area

from ..engine import Engine
from ..engine.stage.canvas import Stroke
from .frame import front_parts, progress, scene_parts
from .parts import ADD, PLAIN, SUBTRACT, Backdrop, Backing, Cutout, Filter, Look, Part, Piece, Words, overlap
from .transitions import between
from .windows import window_parts

Box = tuple[int, int, int, int]

_KEPT_PIXELS = 12 << 20
_GREY = np.array([0.299, 0.587, 0.114], np.float32)


class Painter:
    def __init__(self, engine: Engine) -> None:
        limits.require("member_bytes", engine.size[0] * engine.size[1] * 4, "the screen's size in bytes")
        self._engine = engine
        self._screen = Area(0, 0, *engine.size)
        self._sprites = LRUCache[object, Image.Image](_KEPT_PIXELS, lambda each: each.width * each.height)
        self._revision = engine.program.workspace.revision
        self._backdrop: tuple[Stroke, Image.Image] | None = None

    def frame(self, now_ms: int, *, with_text: bool) -> NDArray[np.uint8]:
        engine, stage = self._engine, self._engine.stage
        if self._revision != engine.program.workspace.revision:
            self._revision = engine.program.workspace.revision
            self._sprites.clear()
        image = self._blank()
        self._paint(image, scene_parts(engine, stage.shown(), now_ms), with_text)
        if stage.transition and (done := progress(engine, now_ms)) is not None:
            old = self._blank()
            self._paint(old, scene_parts(engine, stage.transition.old, stage.transition.start_ms), with_text)
            image = between(old, image, stage.transition.sel, done)
        flash = stage.flash
        if flash and now_ms < flash.end_ms and not (now_ms - flash.start_ms) // max(1, flash.each_ms) % 2:
            image.paste(tuple(min(max(each, 0), 255) for each in flash.colour), (0, 0, *image.size))
        self._paint(image, window_parts(engine, now_ms), with_text)
        if stage.shake and (offset := stage.shake.offset(now_ms)):
            still, image = image, self._blank()
            if abs(offset[0]) < image.width and abs(offset[1]) < image.height:
                image.paste(still, offset)
        return np.asarray(image)

    def part_at(self, x: int, y: int) -> Part | None:
        for part in reversed(front_parts(self._engine, self._engine.clock.now_ms)):
            for piece in part.pieces if part.is_shown else ():
                if not (piece.alpha > 0 and overlap(piece.area, self._screen).holds(x, y)):
                    continue
                if isinstance(piece.source, Backdrop):
                    return part._replace(place=self._last_stroke_at(piece.source.stroke, x, y).place)
                if isinstance(piece.source, Words) or self._visible(piece, (x, y, x + 1, y + 1)).getbbox():
                    return part
        return None

    def _last_stroke_at(self, number: int, x: int, y: int) -> Stroke:
        strokes = self._engine.stage.canvas.strokes
        stroke = strokes[number]
        while stroke.base in strokes and not Area(*stroke.area).holds(x, y):
            stroke = strokes[stroke.base]
        return stroke

    def _blank(self) -> Image.Image:
        return Image.new("RGB", self._engine.size)

    def _paint(self, image: Image.Image, parts: Iterable[Part], with_text: bool) -> None:
        for part in parts:
            for piece in part.pieces if part.is_shown else ():
                source = piece.source
                if isinstance(source, Backdrop):
                    image.paste(self._background(source.stroke))
                elif piece.alpha > 0 and (with_text or not (isinstance(source, Words) and source.is_message)):
                    x, y, width, height = overlap(piece.area, self._screen)
                    if width > 0 and height > 0:
                        box = math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height)
                        self._draw(image, piece, box)

    def _background(self, number: int) -> Image.Image:
        strokes = self._engine.stage.canvas.strokes
        if self._backdrop is None or self._backdrop[0] is not strokes[number]:
            pixels = self._engine.bitmaps.pixels(strokes, number)
            self._backdrop = strokes[number], Image.fromarray(pixels).convert("RGB")
        return self._backdrop[1]

    def _draw(self, image: Image.Image, piece: Piece, box: Box) -> None:
        sprite, source = self._visible(piece, box), piece.source
        if isinstance(source, Filter):
            under = _in_look(image.crop(box).convert("RGBA"), piece.look)
            under.putalpha(sprite.getchannel("A"))
            sprite = under
        is_glass = isinstance(source, Backing) and not source.is_blended
        if piece.blend in (ADD, SUBTRACT) or is_glass:
            colours = sprite.convert("RGB")
            share = Image.new("RGB", sprite.size)
            share.paste(colours if piece.blend == ADD else ImageChops.invert(colours), mask=sprite)
            image.paste(
                (ImageChops.add if piece.blend == ADD else ImageChops.subtract)(image.crop(box), share), box
            )
        else:
            image.paste(sprite, box, sprite)

    def _visible(self, piece: Piece, box: Box) -> Image.Image:
        """The piece's pixels in a box of the screen."""
        left, top, right, bottom = box
        size, alpha = (right - left, bottom - top), min(255, round(piece.alpha * 255))
        source = piece.source
        if isinstance(source, Backing) and source.mask is None:
            return Image.new("RGBA", size, (*source.colour, alpha))
        if isinstance(source, Filter | Backdrop):
            return Image.new("RGBA", size, (0, 0, 0, alpha))
        sprite = self._sprite(source, piece.look, alpha)
        if piece.is_upright:
            x, y = math.floor(piece.x - piece.shape.origin_x), math.floor(piece.y - piece.shape.origin_y)
            inner = left - x, top - y, right - x, bottom - y
            return sprite if inner == (0, 0, *sprite.size) else sprite.crop(inner)
        a, b, c, d, e, f = piece.matrix
        if not (determinant := a * e - b * d):
            return Image.new("RGBA", size)
        u, v = left - c, top - f
        inverse = [each / determinant for each in (e, -b, e * u - b * v, -d, a, a * v - d * u)]
        return sprite.transform(size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR)

    def _sprite(self, source: Cutout | Words | Backing, look: Look, alpha: int) -> Image.Image:
        key = type(source), source, look, alpha
        if (sprite := self._sprites.get(key)) is None:
            if alpha < 255:
                sprite = self._sprite(source, look, 255).copy()
                sprite.putalpha(
                    sprite.getchannel("A").point([(each * alpha + 127) // 255 for each in range(256)])
                )
            elif look != PLAIN:
                sprite = _in_look(self._sprite(source, PLAIN, 255), look)
            else:
                sprite = self._plain(source)
            if sprite.width * sprite.height <= _KEPT_PIXELS:
                self._sprites[key] = sprite
        return sprite

    def _plain(self, source: Cutout | Words | Backing) -> Image.Image:
        if isinstance(source, Words):
            return self._lettered(source)
        if isinstance(source, Backing):
            assert source.mask
            mask = self._sprite(source.mask, PLAIN, 255)
            sprite = Image.new("RGBA", mask.size, source.colour)
            sprite.putalpha(mask.getchannel("A"))
            return sprite
        assets = self._engine.assets
        pixels, graphic = assets.pixels(source.name), assets.picture(source.name)
        if pixels is None or graphic is None:
            shape = assets.pattern(source.name, source.pattern)
            pixels = self._engine.bitmaps.placeholder(source.name, max(1, shape.width), max(1, shape.height))
        elif source.area:
            x, y, width, height = source.area
            pixels = pixels[y : y + height, x : x + width]
        else:
            pixels = graphic.pattern(source.pattern)
        return Image.fromarray(np.ascontiguousarray(pixels)) if pixels.size else Image.new("RGBA", (1, 1))

    def _lettered(self, words: Words) -> Image.Image:
        widest, size = 4 * self._engine.size[0], min(max(words.size, 1), self._engine.size[1])
        mask = Image.new("L", (min(max(0, math.ceil(words.edges[-1])), widest) + 2, size * 5 // 4 + 3))
        for character, (left, right) in zip(words.text, pairwise(words.edges), strict=False):
            if 0 <= left < right <= widest:
                mask.paste(
                    255, (round(left), 0), self._engine.font.glyph(character, size, math.ceil(right - left))
                )
        sprite = Image.new("RGBA", mask.size, words.colour)
        sprite.putalpha(mask)
        if words.shadow is None:
            return sprite
        shadow = Image.new("RGBA", mask.size, words.shadow)
        shadow.putalpha(ImageChops.offset(mask, 1 + size // 24))
        return Image.alpha_composite(shadow, sprite)


def _in_look(sprite: Image.Image, look: Look) -> Image.Image:
    """Each effect is linear in the colours, so one matrix does them all."""
    red, green, blue, level, mono, invert = (min(max(each, 0), 255) / 255 for each in look[:6])
    matrix = np.eye(3, 4)

    def mix(toward: NDArray[np.float64], share: float | NDArray[np.float64]) -> NDArray[np.float64]:
        return matrix + (toward - matrix) * share

    white = np.array([0.0, 0, 0, 255])
    matrix = mix(np.outer([red, green, blue], white), level)
    matrix = mix(_GREY @ matrix, mono)
    matrix = mix(white - matrix, invert)
    for levels in [look.light] * 3, look[7:]:
        by = np.clip(levels, -255, 255)[:, None] / 255
        matrix = mix(white * (by > 0), np.abs(by))
    changed = sprite.convert("RGB").convert("RGB", tuple(matrix.flat))
    changed.putalpha(sprite.getchannel("A"))
    return changed
