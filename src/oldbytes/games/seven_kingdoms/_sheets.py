"""A sprite as one picture: a row for each animation, and a cell for each frame.

All that is needed to read it back is in its pixels, since paint programs keep nothing else. A frame's offset
is its place in the cell, whose middle is that of the square which the sprite stands on. A swatch in the top
left corner says which colours stand for the team's.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from oldbytes.core import InvalidValueError, limits, to_png

from ._format.bitmaps import OUTLINE, OUTLINE_OVER_SHADOW, SHADOW, TEAM_RAMP, TEAMS, Bitmap, Colouring, Form
from ._format.rle import TRANSPARENT
from ._sprites import Animation, Pose

Pixels: TypeAlias = NDArray[np.uint8]

_SQUARE = 32
_MARGIN = 12
_LABEL_WIDTH, _HEADER_HEIGHT, _SWATCH_WIDTH = 96, 12, 12
_SHADES = range(TEAM_RAMP, TEAM_RAMP + 8)
_START_AGAIN = "export the sheet again, and paint only inside its cells"


class Repainted(NamedTuple):
    """A new picture, and how far its edges are from the old one's."""

    bitmap: Bitmap
    left: int
    right: int
    top: int

    def place(self, pose: Pose, is_mirrored: bool) -> tuple[int, int]:
        """The new offset of a frame that shows it."""
        return pose.x + (-self.right if is_mirrored else self.left), pose.y + self.top


class _Cell(NamedTuple):
    row: int
    column: int
    pose: Pose
    is_mirrored: bool
    pixels: Pixels
    """As the game draws them."""


class Sheet:
    """Each picture has one cell, at its first use. ``bitmaps`` has them by pointer."""

    def __init__(
        self, animations: Sequence[Animation], bitmaps: Mapping[str, Bitmap], colouring: Colouring
    ) -> None:
        self._bitmaps, self._colouring = bitmaps, colouring
        self._labels: list[str] = []
        self._cells: dict[str, _Cell] = {}
        for animation in sorted(animations, key=lambda each: each.is_mirrored):
            row, known = len(self._labels), len(self._cells)
            for column, pose in enumerate(animation.poses):
                pixels = _array(bitmaps[pose.pointer])[:, :: -1 if animation.is_mirrored else 1]
                self._cells.setdefault(pose.pointer, _Cell(row, column, pose, animation.is_mirrored, pixels))
            self._labels += [animation.name] * (len(self._cells) > known)
        self._columns = 1 + max(cell.column for cell in self._cells.values())
        palette = np.frombuffer(colouring.palette.ljust(768, b"\0"), np.uint8).reshape(256, 3).astype(int)
        self._colours = palette @ (1 << 16, 1 << 8, 1)
        self._colours[TRANSPARENT] = -1
        ordinary = palette[:TEAM_RAMP]
        self._grey, self._white = (int(abs(ordinary - level).sum(1).argmin()) for level in (80, 255))

    def draw(self, team: str | None = None) -> bytes:
        """A PNG file. Unless told, it takes the team whose colours the sprite uses least for other things."""
        width, height = self._cell_size()
        sheet = self._frames(width, height)
        team = team or min(TEAMS, key=lambda name: self._in_colours_of(name)[sheet].sum())
        sheet = _table(team)[sheet]
        sheet[~self._paintable(width, height)] = self._grey
        sheet[_HEADER_HEIGHT - 1 :: height + 1, _LABEL_WIDTH + width // 2 :: width + 1] = self._white
        sheet[_HEADER_HEIGHT + height // 2 :: height + 1, _LABEL_WIDTH - 1 :: width + 1] = self._white
        sheet[: _HEADER_HEIGHT - 1, :_LABEL_WIDTH] = _table(team)[_SHADES].repeat(_SWATCH_WIDTH)
        sheet[self._lettering(sheet, width, height)] = self._white
        return to_png(self._colouring.picture(_bitmap(sheet, Form.PLAIN)))

    def read(self, image: bytes) -> dict[str, Repainted]:
        """The pictures that differ in a painted sheet, by pointer."""
        painted = _array(self._colouring.bitmap(image, Form.PLAIN, cut_out=True))
        width, height = self._cell_size_of(painted)
        team = self._team_of(painted)
        own = np.arange(256, dtype=np.uint8)
        for shade in reversed(_SHADES):
            own[self._colours == self._colours[TEAMS[team][shade]]] = shade
        changes, before = {}, self._frames(width, height)
        is_same = self._colours[_table(team)[before]] == self._colours[painted]
        after = np.where(is_same, before, own[painted])
        for pointer, cell in self._cells.items():
            box = _box(cell, width, height)
            if not is_same[box].all():
                changes[pointer] = self._repainted(cell, after[box])
        return changes

    def _cell_size(self) -> tuple[int, int]:
        reaches = [
            [max(_SQUARE // 2 - start, start + length - _SQUARE // 2) for start, length in _extents(cell)]
            for cell in self._cells.values()
        ]
        width, height = (2 * (max(each) + _MARGIN) for each in zip(*reaches, strict=True))
        return width, height

    def _blank(self, width: int, height: int, index: int) -> Pixels:
        shape = _HEADER_HEIGHT + len(self._labels) * (height + 1), _LABEL_WIDTH + self._columns * (width + 1)
        limits.require("member_bytes", shape[0] * shape[1], "the sheet's size in pixels")
        return np.full(shape, index, np.uint8)

    def _frames(self, width: int, height: int) -> Pixels:
        """With the stored indices. What sticks out of a cell is cut off."""
        sheet = self._blank(width, height, TRANSPARENT)
        for cell in self._cells.values():
            canvas = Image.new("L", (width, height), TRANSPARENT)
            canvas.paste(Image.fromarray(cell.pixels), _corner(cell, width, height))
            sheet[_box(cell, width, height)] = np.asarray(canvas)
        return sheet

    def _paintable(self, width: int, height: int) -> NDArray[np.bool_]:
        mask = self._blank(width, height, 0).astype(bool)
        for cell in self._cells.values():
            mask[_box(cell, width, height)] = True
        return mask

    def _lettering(self, sheet: Pixels, width: int, height: int) -> NDArray[np.bool_]:
        draw = ImageDraw.Draw(mask := Image.new("1", (sheet.shape[1], sheet.shape[0])))
        for row, label in enumerate(self._labels):
            draw.text((3, _HEADER_HEIGHT + row * (height + 1) + 2), label, fill=1)
        for column in range(self._columns):
            draw.text((_LABEL_WIDTH + column * (width + 1) + 2, -1), str(column + 1), fill=1)
        lettering = np.array(mask)
        lettering[_HEADER_HEIGHT:, _LABEL_WIDTH:] = False
        return lettering

    def _cell_size_of(self, painted: Pixels) -> tuple[int, int]:
        """Not today's: the sprite may have grown or shrunk since the sheet was exported."""
        height, spare_rows = divmod(painted.shape[0] - _HEADER_HEIGHT, len(self._labels))
        width, spare_columns = divmod(painted.shape[1] - _LABEL_WIDTH, self._columns)
        width, height = width - 1, height - 1
        if spare_rows or spare_columns or min(width, height) < 2 or width % 2 or height % 2:
            raise InvalidValueError(
                f"{painted.shape[1]}x{painted.shape[0]} pixels are no sheet of this sprite, which has "
                f"{len(self._labels)} rows of {self._columns} cells; {_START_AGAIN}",
                code="wrong-sheet",
            )
        is_guide = np.isin(self._colours, self._colours[[self._grey, self._white]])
        strays = ~self._paintable(width, height) & ~is_guide[painted]
        strays[: _HEADER_HEIGHT - 1] = strays[:, : _LABEL_WIDTH - 1] = False
        if strays.any():
            y, x = np.argwhere(strays)[0]
            raise InvalidValueError(
                f"the pixel at x {x}, y {y} lies outside this sprite's cells, so it would be lost; "
                f"{_START_AGAIN}",
                code="wrong-sheet",
            )
        return width, height

    def _in_colours_of(self, team: str) -> NDArray[np.bool_]:
        """For each index, whether it is mistaken for one of the team's shades."""
        alike = np.isin(self._colours, self._colours[_table(team)[_SHADES]])
        alike[_SHADES] = False
        return alike

    def _team_of(self, painted: Pixels) -> str:
        swatch = self._colours[painted[0, :_LABEL_WIDTH:_SWATCH_WIDTH]]
        for team in TEAMS:
            if (self._colours[_table(team)[_SHADES]] == swatch).all():
                return team
        raise InvalidValueError(
            f"the swatch in the top left corner has no team's colours; {_START_AGAIN}", code="wrong-sheet"
        )

    def _repainted(self, cell: _Cell, pixels: Pixels) -> Repainted:
        old_left, old_top = _corner(cell, pixels.shape[1], pixels.shape[0])
        pixels = np.pad(pixels, 1, constant_values=TRANSPARENT)
        if (cell.pixels == OUTLINE).any():
            pixels = _outlined(pixels)
        ys, xs = np.nonzero(pixels != TRANSPARENT)
        if not len(xs):  # No picture is smaller than a pixel.
            ys, xs = np.array([pixels.shape[0] // 2]), np.array([pixels.shape[1] // 2])
        pixels = pixels[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
        left, top = int(xs.min()) - 1 - old_left, int(ys.min()) - 1 - old_top
        right = left + pixels.shape[1] - cell.pixels.shape[1]
        if cell.is_mirrored:
            pixels, left, right = pixels[:, ::-1], -right, -left
        return Repainted(_bitmap(pixels, self._bitmaps[cell.pose.pointer].form), left, right, top)


def _array(bitmap: Bitmap) -> Pixels:
    return np.frombuffer(bitmap.pixels, np.uint8).reshape(bitmap.height, bitmap.width)


def _bitmap(pixels: Pixels, form: Form) -> Bitmap:
    return Bitmap(pixels.shape[1], pixels.shape[0], pixels.tobytes(), form)


def _table(team: str) -> Pixels:
    if team not in TEAMS:
        raise InvalidValueError(f"there is no team {team}; there are {', '.join(TEAMS)}")
    return np.frombuffer(TEAMS[team], np.uint8)


def _extents(cell: _Cell) -> Iterator[tuple[int, int]]:
    return zip((cell.pose.x, cell.pose.y), cell.pixels.shape[::-1], strict=True)


def _corner(cell: _Cell, width: int, height: int) -> tuple[int, int]:
    """Where the frame starts in its cell."""
    return (width - _SQUARE) // 2 + cell.pose.x, (height - _SQUARE) // 2 + cell.pose.y


def _box(cell: _Cell, width: int, height: int) -> tuple[slice, slice]:
    top, left = _HEADER_HEIGHT + cell.row * (height + 1), _LABEL_WIDTH + cell.column * (width + 1)
    return slice(top, top + height), slice(left, left + width)


def _spread(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """With the eight neighbours of each pixel."""
    return np.asarray(np.lib.stride_tricks.sliding_window_view(np.pad(mask, 1), (3, 3)).any(axis=(2, 3)))


def _outlined(pixels: Pixels) -> Pixels:
    """With a new selection outline. Black is shadow where it can be reached from outside the figure."""
    is_clear = np.isin(pixels, (TRANSPARENT, OUTLINE))
    is_open = is_clear | np.isin(pixels, (SHADOW, OUTLINE_OVER_SHADOW))
    outside = is_clear
    while ((wider := _spread(outside) & is_open) != outside).any():
        outside = wider
    is_edge = _spread(~outside) & outside
    return np.select(
        [is_edge & is_clear, is_edge, is_clear, is_open],
        [OUTLINE, OUTLINE_OVER_SHADOW, TRANSPARENT, SHADOW],
        pixels.astype(int),
    ).astype(np.uint8)
