"""The DCs. Each is kept as the strokes that made it, so runs draw nothing and snapshots hold no pixels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, TypeAlias

Rectangle: TypeAlias = tuple[int, int, int, int]
"""x, y, width, height."""
Tool: TypeAlias = Literal[
    "blank", "picture", "pixels", "copy", "mask", "fill", "outline", "invert", "mono", "colour", "text"
]

DCS = 16
NOTHING = 0
"""The number of no stroke."""


class Stroke(NamedTuple):
    """A bitmap: a command applied to an earlier one. ``blank``, ``picture`` and ``pixels`` start anew."""

    tool: Tool
    width: int
    height: int
    place: int
    base: int = NOTHING
    area: Rectangle = (0, 0, 0, 0)
    source: int = NOTHING
    source_area: Rectangle = (0, 0, 0, 0)
    colour: tuple[int, int, int] = (0, 0, 0)
    opacity: int = 255
    text: str = ""
    """A picture's name, or the words to write."""
    pixels: bytes = b""
    """RGBA, deflated."""

    def hides(self, area: Rectangle) -> bool:
        """Whether it replaces every pixel of an area, as far as its source reaches."""
        (x, y, width, height), (left, top, across, down) = self.area, area
        is_over = x <= left and y <= top and x + width >= left + across and y + height >= top + down
        return is_over and self.tool in ("copy", "fill") and self.opacity >= 255


@dataclass(slots=True)
class Canvas:
    dcs: dict[int, int] = field(default_factory=dict)
    """The number of the latest stroke on each."""
    strokes: dict[int, Stroke] = field(default_factory=dict)
    """Each refers only to lower numbers."""
    last: int = NOTHING
    kept: int = 0
    """How many strokes were left by the latest `sweep`."""

    def copy(self) -> Self:
        return type(self)(self.dcs.copy(), self.strokes.copy(), self.last, self.kept)

    def add(self, stroke: Stroke) -> int:
        """Keep a stroke, and let go of what it paints over."""
        if (base := self.strokes.get(stroke.base)) and self._is_supplied(stroke):
            if stroke.hides((0, 0, stroke.width, stroke.height)):
                stroke = stroke._replace(base=NOTHING)
            elif base.base and stroke.hides(base.area):
                stroke = stroke._replace(base=base.base)
        self.last += 1
        self.strokes[self.last] = stroke
        return self.last

    def _is_supplied(self, stroke: Stroke) -> bool:
        x, y, width, height = stroke.source_area
        source = self.strokes.get(stroke.source)
        return not source or (min(x, y) >= 0 and x + width <= source.width and y + height <= source.height)

    @property
    def is_cluttered(self) -> bool:
        return len(self.strokes) > 2 * self.kept + 32

    def sweep(self, others: Iterable[int]) -> None:
        """Drop the strokes that neither a DC nor ``others`` rests on."""
        used = needed(self.strokes, [*self.dcs.values(), *others])
        self.strokes = {number: self.strokes[number] for number in used}
        self.kept = len(used)


def needed(strokes: Mapping[int, Stroke], roots: Iterable[int]) -> list[int]:
    """The numbers of the strokes that make these bitmaps, lowest first."""
    found, waiting = set[int](), list(roots)
    while waiting:
        if (number := waiting.pop()) in strokes and number not in found:
            found.add(number)
            waiting += strokes[number].base, strokes[number].source
    return sorted(found)
