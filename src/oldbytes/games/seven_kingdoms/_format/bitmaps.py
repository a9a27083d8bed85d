"""Pictures: their stored forms, and how the game colours them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from oldbytes.core import FormatError, InvalidValueError, Picture, limits, restore_image, twin_indices

from .game_folder import base_name
from .layouts import BitmapSize, PlainBitmap
from .rle import MOST_PIXELS_A_BYTE, RUN_CODES, TRANSPARENT, compress, expand, find_run_code

SIZE_BYTES = 4
SCREEN_SIZE = (800, 600)
TEAM_RAMP = 0xE0
"""Four shades of the team's colour start here, light to dark, and four of its second colour follow."""
OUTLINE = 0xF2
OUTLINE_OVER_SHADOW = 0xF3
SHADOW = 0x00
GREYS = bytes(level for level in range(256) for _ in range(3))
"""Stands in for a palette that is not there. No two are alike, so no index is lost."""

_SPECIAL = frozenset((*RUN_CODES, *range(TEAM_RAMP, TEAM_RAMP + 8), OUTLINE, OUTLINE_OVER_SHADOW))
_TEAM_NAMES = ("red", "blue", "green", "purple", "orange", "yellow", "brown", "independent")
_DRAWN_COMPRESSED = re.compile(r".*\.SPR|I_(FIRM|FIRMDI|SNOW|TECH|(HILL|PLANT|TERA)\d)\.RES")
_DRAWN_EITHER_WAY = ("I_BUTTON.RES", "I_SPICT.RES")
_WITH_TEAMS = re.compile(r".*\.SPR|I_(FIRM|FIRMDI|SPICT)\.RES")
_CUT_OUT = re.compile(r".*\.SPR|I_CURSOR\.RES|FNT_.*\.RES")
_LARGEST_SIDE = 0xFFFF
_DESTRUCTION_BUFFER_BYTES = 64 << 10


def _team_table(team: int) -> bytes:
    table = bytearray(range(256))
    for shade in range(4):
        table[TEAM_RAMP + shade] = 0xA0 + 4 * team + shade
        table[TEAM_RAMP + 4 + shade] = 0xC0 + 4 * team + shade
    table[OUTLINE] = TRANSPARENT
    table[OUTLINE_OVER_SHADOW] = SHADOW
    return bytes(table)


TEAMS = {name: _team_table(team) for team, name in enumerate(_TEAM_NAMES)}
"""How an unselected unit or building of each team is drawn."""


class Form(StrEnum):
    """How pixels are stored. Nothing in the bytes says so: the code that draws them knows."""

    PLAIN = "plain"
    COMPRESSED = "compressed"
    UNCOMPRESSED = "uncompressed"
    """A byte a pixel, where the game may read run codes. So it is valid whichever way it is drawn."""


def usual_form(file: str) -> Form:
    """The form for a new picture in ``file``."""
    if _DRAWN_COMPRESSED.fullmatch(base_name(file)):
        return Form.COMPRESSED
    return Form.UNCOMPRESSED if base_name(file) in _DRAWN_EITHER_WAY else Form.PLAIN


@dataclass(frozen=True, slots=True)
class Bitmap:
    width: int
    height: int
    pixels: bytes
    form: Form = Form.PLAIN

    @classmethod
    def decode(cls, payload: bytes, usual: Form = Form.PLAIN) -> Self:
        """``usual`` settles the form where the bytes would do for several."""
        size = BitmapSize.parse(payload[:SIZE_BYTES])
        width, height, stored = size.width, size.height, payload[SIZE_BYTES:]
        if not width or not height:
            raise FormatError(f"a picture cannot be {width}x{height} pixels", where="width", offset=0)
        if len(stored) == width * height:
            return cls(width, height, stored, _form_of_plain(stored, usual))
        if width * height <= MOST_PIXELS_A_BYTE * len(stored):  # Otherwise it is damaged, whatever the limit.
            limits.require("member_bytes", width * height, "the picture's size in pixels")
        try:
            pixels = expand(stored, width * height)
            if len(pixels) != width * height:
                raise ValueError(f"it expands to {len(pixels):,}")
        except ValueError as error:
            raise FormatError(
                f"{width}x{height} makes {width * height:,} pixels, but there are {len(stored):,} bytes, "
                f"and read as compressed {error}",
                where="pixels",
                offset=SIZE_BYTES,
                code="bad-picture",
            ) from None
        return cls(width, height, pixels, Form.COMPRESSED)

    def encode(self) -> bytes:
        if max(self.width, self.height) > _LARGEST_SIDE:
            raise InvalidValueError(
                f"it is {self.width}x{self.height}; a side can have {_LARGEST_SIDE:,} pixels"
            )
        if self.form is not Form.PLAIN and (position := find_run_code(self.pixels)) >= 0:
            y, x = divmod(position, self.width)
            raise InvalidValueError(
                f"the pixel at x {x}, y {y} has index {self.pixels[position]}, and in this file "
                f"the game reads {RUN_CODES[0]} to {RUN_CODES[-1]} as transparent runs; use another index",
                code="reserved-colour",
            )
        if self.form is Form.COMPRESSED:
            return BitmapSize(width=self.width, height=self.height).build() + compress(self.pixels)
        return PlainBitmap(width=self.width, height=self.height, pixels=self.pixels).build()

    @property
    def fills_screen(self) -> bool:
        """Such a picture is copied whole, so that it has no transparent index."""
        return (self.width, self.height) == SCREEN_SIZE and self.form is Form.PLAIN


def _form_of_plain(pixels: bytes, usual: Form) -> Form:
    if usual is Form.PLAIN or find_run_code(pixels) >= 0:
        return Form.PLAIN
    return Form.UNCOMPRESSED if b"\xff\xff" in pixels else usual


@dataclass(frozen=True, slots=True)
class Colouring:
    """Turns the pictures of ``file`` into ones that can be shown and painted, and back."""

    file: str
    palette: bytes
    former_marks: tuple[int, int] | None = None
    """The marks of the palette before it was edited: for solid pictures, and for the others."""

    def picture(self, bitmap: Bitmap, *, solid: bool = False) -> Picture:
        return Picture(
            bitmap.width,
            bitmap.height,
            bitmap.pixels,
            self.palette,
            transparent=None if solid else TRANSPARENT,
            variants=TEAMS if _WITH_TEAMS.fullmatch(base_name(self.file)) else {},
        )

    @property
    def is_cut_out(self) -> bool:
        """Whether the pictures of this file usually have transparent pixels."""
        return _CUT_OUT.fullmatch(base_name(self.file)) is not None

    def twins(self, picture: Picture) -> bytes:
        return twin_indices(picture, _SPECIAL)

    def bitmap(
        self,
        image: bytes,
        form: Form,
        *,
        solid: bool = False,
        original: Picture | None = None,
        twins: bytes = b"",
        cut_out: bool | None = None,
    ) -> Bitmap:
        """The picture in a paint program's file. ``cut_out`` says whether it had transparent pixels."""
        if cut_out is None:
            cut_out = original is None and self.is_cut_out
        try:
            picture = restore_image(
                image,
                self.palette,
                transparent=None if solid else TRANSPARENT,
                original=original,
                twins=twins,
                avoid=_SPECIAL,
                former_palette=self.former_marks[not solid] if self.former_marks else None,
                had_transparency=cut_out,
            )
        except InvalidValueError as error:
            if self.palette is GREYS and error.code == "colour-outside-palette":
                error.message += ". The palette is grey because the game's was not found beside the file"
            raise
        return Bitmap(picture.width, picture.height, picture.pixels, form)


def oversize_fault(file: str, payload: bytes) -> str | None:
    """The engine reads each picture of a building's destruction into one fixed buffer."""
    if base_name(file) != "I_FIRMDI.RES" or len(payload) <= _DESTRUCTION_BUFFER_BYTES:
        return None
    return (
        f"the picture takes {len(payload):,} bytes, and the game has room for "
        f"{_DESTRUCTION_BUFFER_BYTES:,} in this file; make it smaller"
    )
