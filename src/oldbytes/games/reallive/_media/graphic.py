"""A decoded picture with its regions, whichever format it came from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from oldbytes.core import FormatError, Picture, limits

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Pixels = NDArray[np.uint8]


class Region(NamedTuple):
    """The part of a picture that scripts call a pattern, and the point in it that an object's place means."""

    x: int
    y: int
    width: int
    height: int
    origin_x: int = 0
    origin_y: int = 0

    def clamped(self, width: int, height: int) -> Region:
        """What lies inside a picture of this size. Fan tools have written regions that overrun."""
        x, y = min(max(self.x, 0), width), min(max(self.y, 0), height)
        right, bottom = min(self.x + self.width, width), min(self.y + self.height, height)
        return self._replace(x=x, y=y, width=max(right - x, 0), height=max(bottom - y, 0))

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.y : self.y + self.height, self.x : self.x + self.width]


@dataclass(frozen=True, eq=False)
class Graphic:
    """Its pixels are decoded when they are first asked for, so damage to them shows only then."""

    width: int
    height: int
    regions: tuple[Region, ...]
    load: Callable[[], Picture]
    is_stacked: bool = False
    """Whether the file gives all its patterns one rectangle. Here each has a band below the last one's."""

    @classmethod
    def whole(cls, width: int, height: int, load: Callable[[], Picture]) -> Graphic:
        """With one region, which is all of it."""
        require_size(width, height)
        return cls(width, height, (Region(0, 0, width, height),), load)

    @classmethod
    def of(cls, picture: Picture, regions: Sequence[Region] = (), *, is_stacked: bool = False) -> Graphic:
        everything = Region(0, 0, picture.width, picture.height)
        return cls(picture.width, picture.height, (*regions,) or (everything,), lambda: picture, is_stacked)

    @cached_property
    def picture(self) -> Picture:
        """In direct colour."""
        return self.load()

    def is_like(self, other: Graphic) -> bool:
        return (self.regions, self.is_stacked, self.picture) == (
            other.regions,
            other.is_stacked,
            other.picture,
        )

    @property
    def is_whole(self) -> bool:
        return self.regions == (Region(0, 0, self.width, self.height),)

    @cached_property
    def is_opaque(self) -> bool:
        return not self.picture.has_transparency

    @cached_property
    def rgba(self) -> Pixels:
        """Rows of R, G, B and alpha, which cannot be written to."""
        import numpy as np

        return np.frombuffer(self.picture.pixels, np.uint8).reshape(self.height, self.width, 4)

    def region(self, number: int) -> Region:
        """As in rlvm, the first stands in for one that is missing."""
        return self.regions[number if 0 <= number < len(self.regions) else 0]

    def pattern(self, number: int) -> Pixels:
        return self.region(number).of(self.rgba)

    def repainted(self, picture: Picture) -> Graphic:
        """The same regions over other pixels. A single region that covered everything still does."""
        regions = self.regions
        if [region[:4] for region in regions] == [(0, 0, self.width, self.height)]:
            regions = (regions[0]._replace(width=picture.width, height=picture.height),)
        return Graphic.of(picture, regions, is_stacked=self.is_stacked)


def require_size(width: int, height: int) -> None:
    if not width or not height:
        raise FormatError(f"a picture cannot be {width}x{height} pixels", where="width", code="bad-picture")
    limits.require("member_bytes", 4 * width * height, "the picture's size in bytes")


def from_stored(width: int, height: int, data: bytes, order: str) -> Picture:
    """A picture from pixels whose channels are in the ``order`` BGR, BGRX or BGRA."""
    from PIL import Image

    image = Image.frombytes("RGBA" if order == "BGRA" else "RGB", (width, height), data, "raw", order)
    return Picture(width, height, (image if order == "BGRA" else image.convert("RGBA")).tobytes())


def to_stored(pixels: Pixels, order: str) -> bytes:
    """The other way, for BGR and BGRA."""
    return pixels[..., ["RGBA".index(channel) for channel in order]].tobytes()


def from_indexed(width: int, height: int, indices: bytes, colours: bytes, order: str) -> Picture:
    import numpy as np

    table = np.frombuffer(from_stored(256, 1, colours[:1024].ljust(1024, b"\0"), order).pixels, np.uint32)
    return Picture(width, height, table.take(np.frombuffer(indices, np.uint8)).tobytes())


def to_indexed(bgra: bytes) -> tuple[bytes, bytes] | None:
    """The colours and an index for each pixel, if there are at most 256."""
    import numpy as np

    colours, indices = np.unique(np.frombuffer(bgra, np.uint32), return_inverse=True)
    return (colours.tobytes(), indices.astype(np.uint8).tobytes()) if len(colours) <= 256 else None
