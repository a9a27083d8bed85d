"""Surfaces as Pillow images or NumPy arrays. The mode, or the shape and dtype, gives the pixel format."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from oldbytes.core import InvalidValueError, brief

from .storage import check_size

Surface: TypeAlias = Image.Image | NDArray[np.generic]

# By the value of GML's constant: the dtype and the number of channels.
_FORMATS = {
    6: ("u1", 4),  # rgba8unorm
    9: ("f2", 1),  # r16float
    10: ("f4", 1),  # r32float
    11: ("u2", 1),  # rgba4unorm, packed
    12: ("u1", 1),  # r8unorm
    13: ("u1", 2),  # rg8unorm
    14: ("f2", 4),  # rgba16float
    15: ("f4", 4),  # rgba32float
}
_RGB = ("u1", 3)  # No surface format: it stands for rgba8unorm that is opaque.
_MODES = {"RGBA": _FORMATS[6], "F": _FORMATS[10], "I;16": _FORMATS[11], "L": _FORMATS[12], "LA": _FORMATS[13]}


def create(width: int, height: int, format: int) -> NDArray[np.generic]:
    if format not in _FORMATS or width < 1 or height < 1:
        raise InvalidValueError(
            f"expected a size of 1x1 or more and a surface_* format, found {width}x{height} and {format!r}"
        )
    dtype, channels = _FORMATS[format]
    check_size(width * height * channels * np.dtype(dtype).itemsize)
    return np.zeros((height, width, channels) if channels > 1 else (height, width), dtype)


def _format_of(surface: object) -> tuple[str, int]:
    if isinstance(surface, Image.Image):
        return _MODES.get(surface.mode, _RGB)
    if not isinstance(surface, np.ndarray):
        raise InvalidValueError(
            f"expected a Pillow image or a NumPy array as surface, found {brief(surface)}"
        )
    found = (surface.dtype.str[1:], surface.shape[2] if surface.ndim == 3 else 1)
    if surface.ndim not in (2, 3) or found not in (*_FORMATS.values(), _RGB):
        raise InvalidValueError(
            f"an array of {surface.dtype} with the shape {surface.shape} is no surface; expected height, "
            "width and 1 to 4 channels of uint8, 1 of uint16, or 1 or 4 of float16 or float32"
        )
    return found


def is_depth(surface: Surface) -> bool:
    """Whether it can stand for a depth buffer: one f32 a pixel."""
    return _format_of(surface) == ("f4", 1)


def size_of(surface: Surface) -> int:
    """In bytes."""
    dtype, channels = found = _format_of(surface)
    width, height = surface.size if isinstance(surface, Image.Image) else surface.shape[1::-1]
    return int(width * height * (4 if found == _RGB else channels) * np.dtype(dtype).itemsize)


def pixels_of(surface: Surface) -> bytes:
    """Rows from the top, channels as R, G, B, A, little-endian."""
    check_size(size_of(surface))
    if isinstance(surface, Image.Image):
        surface = np.asarray(surface if surface.mode in _MODES else surface.convert("RGBA"))
    if _format_of(surface) == _RGB:
        surface = np.dstack([surface, np.full(surface.shape[:2], 255, np.uint8)])
    return surface.astype(surface.dtype.newbyteorder("<"), copy=False).tobytes()


def paint(surface: Surface, pixels: bytes) -> None:
    """The reverse of `pixels_of`, in place."""
    dtype, channels = found = _format_of(surface)
    values = np.frombuffer(pixels, f"<{dtype}").reshape(-1, 4 if found == _RGB else channels)[:, :channels]
    if isinstance(surface, Image.Image):
        if surface.mode not in (*_MODES, "RGB"):
            raise InvalidValueError(f'an image in mode {surface.mode} cannot take them; convert("RGBA") it')
        surface.paste(Image.frombytes(surface.mode, surface.size, values.tobytes()))
    elif not surface.flags.writeable:
        raise InvalidValueError("the array is read-only; pass a copy of it")
    else:
        surface[...] = values.reshape(surface.shape)
