"""Pictures as files that paint programs open, and back to the same pixels.

A game's palette often holds one colour at several indices that mean different things. Those *twins*
look alike once a picture is saved as RGB, so `twin_indices` records where the less usual ones are.
"""

from __future__ import annotations

import io
import struct
import threading
import warnings
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from .._errors import Error, FormatError, InvalidValueError
from .._hazards import refuse
from .._limits import limits
from .._model.abilities import Frame, Picture
from .._problems import Problem
from .._reporting import warn
from .looks import without_look

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image

# Pillow's limit and the warning filters belong to the process: two threads would restore each other's values.
_PROCESS_SETTINGS = threading.Lock()
_READABLE = ("PNG", "BMP", "GIF", "PCX", "TIFF", "WEBP", "JPEG", "DDS", "TGA")
_SIZE = struct.Struct("<II")


def _colours(palette: bytes) -> list[bytes]:
    return [palette[start : start + 3] for start in range(0, len(palette), 3)]


@lru_cache(maxsize=256)
def _file_palette(palette: bytes, transparent: int | None) -> bytes:
    """All 256 colours. The transparent index gets a magenta of its own, which survives the loss of alpha."""
    colours = _colours(palette.ljust(768, b"\0"))
    if transparent is not None:
        others = {*colours[:transparent], *colours[transparent + 1 :]}
        magentas = (bytes((255, green, 255)) for green in range(256))
        colours[transparent] = next(colour for colour in magentas if colour not in others)
    return b"".join(colours)


def _image(picture: Picture, variant: str | None) -> Image.Image:
    from PIL import Image

    if not picture.width or not picture.height:
        raise FormatError(f"a picture of {picture.width}x{picture.height} pixels cannot be saved as a file")
    pixels = picture.pixels
    if variant is not None:
        if variant not in picture.variants:
            known = ", ".join(picture.variants) or "none"
            raise InvalidValueError(f"the picture has no look called {variant!r}; it has {known}")
        pixels = pixels.translate(picture.variants[variant])
    if not picture.is_indexed:
        return Image.frombytes("RGBA", (picture.width, picture.height), pixels)
    image = Image.frombytes("P", (picture.width, picture.height), pixels)
    image.putpalette(_file_palette(picture.palette, picture.transparent))
    return image


def to_png(picture: Picture, variant: str | None = None) -> bytes:
    """The picture as a PNG file.

    An indexed picture keeps its own indices, or takes those of one of its ``variants``.
    """
    file, image = io.BytesIO(), _image(picture, variant)
    if not picture.is_indexed and not picture.has_transparency:
        image = image.convert("RGB")
    image.save(file, "PNG", transparency=picture.transparent, compress_level=3)
    return file.getvalue()


def to_gif(frames: Sequence[Frame], variant: str | None = None) -> bytes:
    """A looping GIF, just large enough for all the frames at their positions."""
    from PIL import Image

    if not frames:
        raise InvalidValueError("the animation has no frames")
    left, top = min(frame.x for frame in frames), min(frame.y for frame in frames)
    width = max(frame.x + frame.picture.width for frame in frames) - left
    height = max(frame.y + frame.picture.height for frame in frames) - top
    limits.require("member_bytes", width * height * len(frames), "the animation's size in pixels")
    first = frames[0].picture
    canvases = []
    for frame in frames:
        canvas = Image.new("P" if first.is_indexed else "RGBA", (width, height), first.transparent or 0)
        if first.is_indexed:
            canvas.putpalette(_file_palette(first.palette, first.transparent))
        canvas.paste(_image(frame.picture, variant), (frame.x - left, frame.y - top))
        canvases.append(canvas)
    file = io.BytesIO()
    settings = {} if first.transparent is None else {"transparency": first.transparent}
    durations = [frame.milliseconds for frame in frames]
    canvases[0].save(
        file, "GIF", save_all=True, append_images=canvases[1:], duration=durations, loop=0, disposal=2,
        optimize=False, **settings,
    )  # fmt: skip
    return file.getvalue()


@lru_cache(maxsize=256)
def _usual_indices(palette: bytes, transparent: int | None, avoid: frozenset[int]) -> dict[bytes, int]:
    """For each colour, the index that a new pixel of that colour gets."""
    colours = _colours(_file_palette(palette, transparent))
    usual: dict[bytes, int] = {}
    for index in sorted(range(256), key=lambda index: (index * 3 >= len(palette), index in avoid)):
        usual.setdefault(colours[index], index)
    return usual


@lru_cache(maxsize=256)
def _twin_table(palette: bytes, transparent: int | None, avoid: frozenset[int]) -> bytes:
    """Maps an index to its distance, by XOR, from the usual index of its colour."""
    usual = _usual_indices(palette, transparent, avoid)
    colours = _colours(_file_palette(palette, transparent))
    return bytes(index ^ usual[colour] for index, colour in enumerate(colours))


def twin_indices(picture: Picture, avoid: Collection[int] = ()) -> bytes:
    """What `restore_image` needs, with the same ``avoid``, to tell apart indices of one colour."""
    plane = picture.pixels.translate(_twin_table(picture.palette, picture.transparent, frozenset(avoid)))
    if plane.count(0) == len(plane):
        return b""
    return _SIZE.pack(picture.width, picture.height) + zlib.compress(plane, 6)


@contextmanager
def _without_pillows_limit() -> Iterator[None]:
    """Ours takes its place, and can be raised."""
    from PIL import Image

    before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = before


def open_image(data: bytes) -> Image.Image:
    """Decode a picture file, within the limits."""
    from PIL import Image, UnidentifiedImageError

    try:
        with _PROCESS_SETTINGS, warnings.catch_warnings(), _without_pillows_limit():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=("PNG",) if data[:4] == b"\x89PNG" else _READABLE)
            limits.require("member_bytes", image.width * image.height * 4, "the picture's size in bytes")
            image.load()
    except Error:
        raise
    except Exception as error:  # Pillow's decoders fail with many kinds of exception.
        reason = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise FormatError(
            f"this is not a readable picture{reason}; save it as PNG", code="bad-picture"
        ) from error
    return image


def restore_image(
    data: bytes,
    palette: bytes,
    *,
    transparent: int | None = None,
    original: Picture | None = None,
    twins: bytes = b"",
    avoid: Collection[int] = (),
    former_palette: int | None = None,
    had_transparency: bool = False,
) -> Picture:
    """Like `from_image`, but gives unchanged pixels the indices that they had when unpacked.

    A pixel whose colour is unchanged keeps the index that ``original``, or failing that ``twins``, gives it.
    A new pixel gets an index in ``avoid`` only if no other has its colour. ``former_palette`` is the
    `palette_mark` of a palette that has since been edited: a file that still has it keeps its indices.
    ``had_transparency`` says what ``original`` would: that a picture with none has been flattened.
    """
    image = open_image(data)
    has_own_indices = image.mode == "P" and _has_own_indices(image, palette, transparent, former_palette)
    if has_own_indices:
        pixels = image.tobytes()
    else:
        pixels = _match_colours(image, palette, transparent, original, twins, frozenset(avoid))
    variants = original.variants if original else {}
    picture = Picture(image.width, image.height, pixels, palette, transparent=transparent, variants=variants)
    if not (has_own_indices and image.has_transparency_data) and transparent is not None:
        cure = "save it with alpha, or paint its background #ff00ff"
        _refuse_flattened(picture, had_transparency or bool(original and original.has_transparency), cure)
    return without_look(picture, original) if original else picture


def from_image(
    data: bytes,
    palette: bytes | None = None,
    *,
    transparent: int | None = None,
    original: Picture | None = None,
) -> Picture:
    """The picture in a file that a paint program saved: as indices into ``palette``, or in direct colour.

    ``original`` is the picture that it replaces. A pixel that looks the same keeps its value there, a file
    that shows one of its ``variants`` is taken back out of that look, and a flattened file is refused.
    """
    if palette is not None:
        return restore_image(data, palette, transparent=transparent, original=original)
    import numpy as np

    image = open_image(data)
    rgba = _rgba(image)
    if original and (original.width, original.height) == image.size:
        # Paint programs keep or discard the colour of a clear pixel as they please.
        before = np.frombuffer(original.rgba(), np.uint8).reshape(rgba.shape)
        rgba = np.where((rgba[..., 3:] | before[..., 3:]) == 0, before, rgba)
    picture = Picture(image.width, image.height, rgba.tobytes())
    _refuse_flattened(picture, bool(original and original.has_transparency), "save it as PNG with alpha")
    return picture


def _refuse_flattened(picture: Picture, had_transparency: bool, cure: str) -> None:
    if had_transparency and not picture.has_transparency:
        message = f"it has lost its transparency, so the game would draw it as a filled rectangle; {cure}"
        refuse(Problem("no-transparency", "error", message))


def palette_mark(palette: bytes, transparent: int | None = None) -> int:
    """A number that stands for the palette which `to_png` writes for such a picture."""
    return zlib.crc32(_file_palette(palette, transparent))


def _has_own_indices(image: Image.Image, palette: bytes, transparent: int | None, former: int | None) -> bool:
    found = bytes(image.getpalette() or ())
    alpha = image.info.get("transparency")
    if isinstance(alpha, bytes):
        see_through = {index for index, opacity in enumerate(alpha) if opacity < 255}
    else:
        see_through = set() if alpha is None else {alpha}
    ours = found in (_file_palette(palette, transparent), palette) or zlib.crc32(found) == former
    return ours and see_through <= {transparent}


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    import numpy as np
    from PIL import Image

    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA"))


def _packed(colours: NDArray[np.uint8]) -> NDArray[np.uint32]:
    import numpy as np

    wide = colours.astype(np.uint32)
    return np.asarray(wide[..., 0] << 16 | wide[..., 1] << 8 | wide[..., 2], np.uint32)


def _match_colours(
    image: Image.Image,
    palette: bytes,
    transparent: int | None,
    original: Picture | None,
    twins: bytes,
    avoid: frozenset[int],
) -> bytes:
    import numpy as np

    rgba = _rgba(image)
    colours, hidden = _packed(rgba), rgba[..., 3] < 128
    _check_alpha(rgba[..., 3], transparent)
    shown = _packed(np.frombuffer(_file_palette(palette, transparent), np.uint8).reshape(256, 3))
    usual = _usual_indices(palette, transparent, avoid)
    by_colour = np.array([usual[colour] for colour in sorted(usual)], np.uint8)
    indices = by_colour[np.searchsorted(shown[by_colour], colours).clip(max=len(by_colour) - 1)]
    if (strange := (shown[indices] != colours) & ~hidden).any():
        raise _outside_palette(colours, strange, palette)
    if original and (original.width, original.height) == image.size:
        before = np.frombuffer(original.pixels, np.uint8).reshape(colours.shape)
    else:
        before = indices ^ _twin_plane(twins, image.width, image.height)
    indices = np.where(shown[before] == colours, before, indices)
    if transparent is not None:
        indices[hidden] = transparent
    return indices.tobytes()


def _twin_plane(twins: bytes, width: int, height: int) -> NDArray[np.uint8]:
    import numpy as np

    if not twins.startswith(_SIZE.pack(width, height)):
        return np.zeros((height, width), np.uint8)
    try:
        plane = zlib.decompressobj().decompress(twins[_SIZE.size :], width * height)
        return np.frombuffer(plane, np.uint8).reshape(height, width)
    except (zlib.error, ValueError):
        raise FormatError(
            "the record of this picture's look-alike colours is damaged; unpack again"
        ) from None


def _check_alpha(alpha: NDArray[np.uint8], transparent: int | None) -> None:
    import numpy as np

    if transparent is None and (hidden := np.argwhere(alpha < 128)).size:
        y, x = hidden[0]
        raise InvalidValueError(
            f"{len(hidden):,} pixels are transparent, the first at x {x}, y {y}, "
            "but the game draws this picture solid; fill them",
            code="transparent-pixels",
        )
    if partial := int(((alpha > 0) & (alpha < 255)).sum()):
        message = f"{partial:,} pixels of a picture are partly transparent; each was made solid or clear"
        warn(Problem("partial-transparency", "warning", message))


def _outside_palette(colours: NDArray[np.uint32], strange: NDArray[np.bool_], palette: bytes) -> Error:
    import numpy as np

    values, firsts, counts = np.unique(colours[strange], return_index=True, return_counts=True)
    places = np.argwhere(strange)
    examples = []
    for which in np.argsort(-counts, kind="stable")[:4]:
        y, x = places[firsts[which]]
        wanted = int(values[which]).to_bytes(3, "big")
        nearest = min(
            _colours(palette), key=lambda c: sum((a - b) ** 2 for a, b in zip(c, wanted, strict=False))
        )
        examples.append(f"#{wanted.hex()} at x {x}, y {y} (nearest is #{nearest.hex()})")
    return InvalidValueError(
        f"{len(places):,} pixels have colours outside the palette ({len(values):,} different): "
        f"{'; '.join(examples)}. Paint with the palette's colours, or convert the picture to that palette",
        code="colour-outside-palette",
    )
