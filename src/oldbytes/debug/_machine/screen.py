"""What the player sees and does. Positions are in pixels from the screen's top left corner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from .program import Address, Value


class Area(NamedTuple):
    """A rectangle on the screen, in pixels."""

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
    number of one of ``choices``; where the machine cannot list them, it takes any number. Only a machine in
    ``live`` mode waits for ``time``, which any answer lets pass.
    """

    kind: Literal["pause", "click", "choice", "time"]
    choices: tuple[Choice, ...] = ()
    milliseconds: int | None = None
    """In ``live`` mode, how much longer it lasts if the player does nothing."""
    is_menu: bool = False
    """Whether ``choices`` are the buttons of a menu, and not a turn in the story."""


class Control(NamedTuple):
    """What a player does to a machine that has a screen, ``after_ms`` into the wait or since the last one.

    - ``time``: nothing.
    - ``move``, ``press``, ``release``: the pointer is at ``x``, ``y``; ``name`` is ``left`` or ``right``.
    - ``key_down``, ``key_up``: ``name`` is ``enter``, ``space``, ``control`` or ``shift``.
    - ``mode``: ``name`` is switched on or off by ``number``. In ``live`` mode time no longer passes at once.
      ``skip`` hurries through text, and ``auto`` turns its pages.
    - ``save``, ``load``: the game in the slot ``number``.
    """

    kind: Literal["time", "move", "press", "release", "key_down", "key_up", "mode", "save", "load"]
    x: int = 0
    y: int = 0
    name: str = ""
    number: int = 0
    after_ms: int = 0


@dataclass(frozen=True, slots=True)
class ScreenObject:
    """A part of the picture, such as the background, a sprite or a window."""

    name: str
    kind: str
    area: Area
    is_shown: bool
    drawn_by: Address | None
    """The instruction that gave it its content."""
    details: Mapping[str, Value]


class Playing(NamedTuple):
    """A sound on its channel."""

    channel: str
    key: str
    serial: int
    """Changes whenever the channel starts a sound, even the same one."""
    position_ms: int
    loop_from_ms: int | None
    volume: float
    """From 0 to 1."""


class SavedGame(NamedTuple):
    """A slot that is in use. ``time`` is the machine's own, in ISO form."""

    slot: int
    title: str
    time: str
