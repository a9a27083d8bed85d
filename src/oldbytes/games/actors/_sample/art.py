"""The sample's textures and music, made from formulas."""

import io

import numpy as np
from PIL import Image, ImageDraw

from oldbytes.core import to_wav

from .._model.space import Array

_TILE = 64
_FACE = 256
_SUN = np.array([-0.45, 0.6, -0.66])


def _file(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind)
    return buffer.getvalue()


def _tile(colour: tuple[int, int, int], grain: Array) -> Image.Image:
    return Image.fromarray(np.clip(np.array(colour) + grain[..., None], 0, 255).astype(np.uint8))


def _speckle(strength: int) -> Array:
    y, x = np.indices((_TILE, _TILE))
    return np.asarray(((x * x * 31 + y * y * 57 + x * y * 13 + x * 7) % 97 / 97 - 0.5) * strength)


def textures() -> dict[str, bytes]:
    stone = _tile((205, 198, 184), _speckle(12))
    ImageDraw.Draw(stone).rectangle((0, 0, _TILE - 1, _TILE - 1), outline=(160, 153, 141))
    y, x = np.indices((_TILE, _TILE))
    wood = _tile((184, 134, 86), np.sin(x * 0.9 + np.sin(y * np.pi / 32) * 2) * 5 + x // 16 % 2 * 12)
    for seam in range(0, _TILE, 16):
        ImageDraw.Draw(wood).line((seam, 0, seam, _TILE), fill=(118, 82, 50))
    # An F is the same under no turn and no mirroring.
    letter = _tile((52, 96, 112), _speckle(8))
    for stroke in [(18, 10, 27, 54), (18, 10, 48, 18), (18, 28, 40, 36)]:
        ImageDraw.Draw(letter).rectangle(stroke, fill=(244, 232, 200))
    return {
        "Art/Paving.dds": _file(stone, "DDS"),
        "Art/Planks.bmp": _file(wood, "BMP"),
        "Art/Grass.bmp": _file(_tile((116, 152, 92), _speckle(26)), "BMP"),
        "Art/Letter.bmp": _file(letter, "BMP"),
    }


def sky() -> dict[str, bytes]:
    down, across = (np.indices((_FACE, _FACE)) + 0.5) / _FACE * 2 - 1
    one = np.ones_like(down)
    faces = {
        "N": (one, -down, -across),
        "E": (-across, -down, -one),
        "S": (-one, -down, across),
        "W": (across, -down, one),
        "U": (down, one, -across),
    }
    return {f"Art/Day_{side}.png": _file(_sky_face(np.stack(way, -1)), "PNG") for side, way in faces.items()}


def _sky_face(directions: Array) -> Image.Image:
    unit = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
    x, y, z = np.moveaxis(unit, -1, 0)
    height = np.clip(y, 0, 1)[..., None] ** 0.55
    colour = np.array([222, 232, 236]) * (1 - height) + np.array([78, 136, 204]) * height
    glow = np.clip(unit @ _SUN, 0, 1)[..., None] ** 60
    colour += (np.array([255, 250, 228]) - colour) * glow
    turn = np.arctan2(x, z)
    for rise, waves, shade in [(0.07, 7, (168, 190, 198)), (0.02, 11, (140, 170, 164))]:
        ridge = rise + 0.025 * np.sin(turn * waves) + 0.015 * np.sin(turn * (waves * 2 + 3) + 1)
        colour += (np.array(shade) - colour) * np.clip((ridge - y) * 160, 0, 1)[..., None]
    return Image.fromarray(colour.astype(np.uint8))


def music() -> bytes:
    rate = 8000
    seconds = np.arange(rate // 3) / rate
    notes = [
        np.sin(2 * np.pi * pitch * seconds) * np.exp(-9 * seconds) for pitch in (392, 440, 523, 659, 523, 440)
    ]
    return to_wav((np.concatenate(notes) * 9000).astype("<i2").tobytes(), rate=rate, bits=16)
