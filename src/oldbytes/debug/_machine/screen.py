"""What the player sees and does. Positions are in pixels from the screen's top left corner."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from .program import Address


class Area(NamedTuple):
    """A rectangle."""

    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is inside it."""
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


class Span(NamedTuple):
    """Characters that one instruction drew side by side."""

    address: Address
    text: str
    edges: tuple[float, ...]
    """Where each character starts, and then where the last one ends."""
    y: float
    size: int
    colour: str = "#ffffff"
    style: Literal["plain", "italic", "ruby"] = "plain"

    def characters(self) -> list[tuple[str, Area]]:
        """Each character, with the cell that it takes."""
        cells = zip(self.text, self.edges, self.edges[1:], strict=False)
        return [(character, Area(left, self.y, right - left, self.size)) for character, left, right in cells]


class Choice(NamedTuple):
    """An option on offer. ``number`` answers it; options that are hidden leave gaps in the numbers."""

    number: int
    text: str
    enabled: bool = True
    area: Area | None = None


@dataclass(frozen=True, slots=True)
class Window:
    """A text window and what is in it."""

    area: Area
    spans: tuple[Span, ...]
    """In the order of drawing."""
    speaker: str = ""
    """A name for a box of its own. A name that stands before the text is among the spans."""


@dataclass(frozen=True, slots=True)
class Screen:
    """The text and the options that are on show."""

    width: int = 640
    height: int = 480
    title: str = ""
    windows: tuple[Window, ...] = ()
    hot_areas: tuple[Choice, ...] = ()
    """The options on offer, and any links in the text."""


class Click(NamedTuple):
    """An answer with the mouse."""

    x: int = 0
    y: int = 0
    button: Literal["left", "right"] = "left"


Answer: TypeAlias = int | Click


@dataclass(frozen=True, slots=True)
class Wait:
    """What a machine needs from the player.

    Any answer ends a ``pause``. A ``click`` takes a `Click`, whose place matters. A ``choice`` takes the
    number of one of ``choices``; where the machine cannot list them, it takes any number.
    """

    kind: Literal["pause", "click", "choice"]
    choices: tuple[Choice, ...] = ()
