"""What a frame is made of: named parts, each of some pieces."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from oldbytes.debug import Area, ScreenObject, Value

from ..engine.assets import Pattern
from ..engine.stage.canvas import Rectangle
from ..program import address_of

Colour: TypeAlias = tuple[int, int, int]

NORMAL, ADD, SUBTRACT = range(3)
FRAME_MS = 16
"""How often the picture changes while something glides."""


class Cutout(NamedTuple):
    """A picture's pattern; or, with ``area``, a part of the whole file."""

    name: str
    pattern: int = 0
    area: Rectangle | None = None


class Backdrop(NamedTuple):
    stroke: int


class Words(NamedTuple):
    text: str
    edges: tuple[float, ...]
    size: int
    colour: str
    shadow: str | None = "#000000"
    is_message: bool = True
    """Whether `Screen` has it too, so that a viewer may rather draw it in a font of its own."""


class Backing(NamedTuple):
    """A window's colour, through the alpha of a picture or over the whole piece."""

    mask: Cutout | None
    colour: Colour
    is_blended: bool
    """If not, it darkens what is beneath, like coloured glass."""


class Filter(NamedTuple):
    """What lies beneath, in the piece's look."""


class Look(NamedTuple):
    """Colour effects, by the names of an object's parameters and in the order in which they act."""

    colour_r: int = 0
    colour_g: int = 0
    colour_b: int = 0
    colour_level: int = 0
    mono: int = 0
    invert: int = 0
    light: int = 0
    tint_r: int = 0
    tint_g: int = 0
    tint_b: int = 0


PLAIN = Look()


class Piece(NamedTuple):
    source: Cutout | Backdrop | Words | Backing | Filter
    x: float
    y: float
    """Where the origin of ``shape`` is, which it is scaled and turned about."""
    shape: Pattern
    alpha: float = 1
    scale: tuple[float, float] = (1, 1)
    degrees: float = 0
    look: Look = PLAIN
    blend: int = NORMAL
    clip: Area | None = None

    @property
    def matrix(self) -> tuple[float, float, float, float, float, float]:
        """From the source's pixels to the screen's."""
        (across, down), turn = self.scale, math.radians(self.degrees)
        cos, sin = round(math.cos(turn), 12), round(math.sin(turn), 12)
        a, b, d, e = cos * across, -sin * down, sin * across, cos * down
        _, _, x, y = self.shape
        return a, b, self.x - a * x - b * y, d, e, self.y - d * x - e * y

    @property
    def is_upright(self) -> bool:
        return self.scale == (1, 1) and not self.degrees

    @property
    def area(self) -> Area:
        width, height, x, y = self.shape
        if self.is_upright:
            area = Area(self.x - x, self.y - y, width, height)
        else:
            a, b, c, d, e, f = self.matrix
            corners = [(x, y) for x in (0, width) for y in (0, height)]
            area = around([Area(a * x + b * y + c, d * x + e * y + f, 0, 0) for x, y in corners])
        return overlap(area, self.clip)


def piece_in(area: Area, source: Cutout | Backing, alpha: float = 1) -> Piece:
    return Piece(source, int(area.x), int(area.y), Pattern(int(area.width), int(area.height)), alpha)


def lettering(words: Words, y: float) -> Piece:
    """``words`` has its edges on the screen, and the piece has them from its own left."""
    left = math.floor(words.edges[0])
    edges = tuple(edge - left for edge in words.edges)
    shape = Pattern(math.ceil(edges[-1]) + 2, words.size * 5 // 4 + 3)
    return Piece(words._replace(edges=edges), left, int(y), shape)


def around(areas: Sequence[Area]) -> Area:
    if not areas:
        return Area(0, 0, 0, 0)
    left, top = min(each.x for each in areas), min(each.y for each in areas)
    right, bottom = max(each.x + each.width for each in areas), max(each.y + each.height for each in areas)
    return Area(left, top, right - left, bottom - top)


def overlap(area: Area, other: Area | None) -> Area:
    if other is None:
        return area
    left, top = max(area.x, other.x), max(area.y, other.y)
    right = min(area.x + area.width, other.x + other.width)
    bottom = min(area.y + area.height, other.y + other.height)
    return Area(left, top, max(0, right - left), max(0, bottom - top))


class Part(NamedTuple):
    name: str
    kind: str
    place: int | None
    pieces: Sequence[Piece]
    details: Mapping[str, Value]
    is_shown: bool = True
    changes_ms: int | None = None
    """When it next changes by itself."""
    button: int | None = None

    @property
    def area(self) -> Area:
        return around([piece.area for piece in self.pieces])

    def described(self) -> ScreenObject:
        drawn_by = None if self.place is None else address_of(self.place)
        return ScreenObject(self.name, self.kind, self.area, self.is_shown, drawn_by, self.details)
