"""Text windows: their measures from Gameexe.ini, and what is in one."""

import unicodedata
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from oldbytes.debug import Area, Span

from ...._gameexe import Gameexe
from ..assets import Assets, file_name

_SCREEN_SIZES = {0: (640, 480), 1: (800, 600)}


def screen_size(gameexe: Gameexe) -> tuple[int, int]:
    match gameexe.numbers("SCREENSIZE_MOD"):
        case [_, width, height] if width > 0 and height > 0:
            return width, height
        case [mode, *_] if mode in _SCREEN_SIZES:
            return _SCREEN_SIZES[mode]
    return _SCREEN_SIZES[0]


def colour_of(gameexe: Gameexe, index: int) -> str:
    channels = gameexe.numbers(f"COLOR_TABLE.{index}")
    return "#" + bytes(channel & 255 for channel in channels[:3]).hex() if len(channels) >= 3 else "#ffffff"


def cells_of(text: str) -> int:
    """How many half cells a text takes."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def edges_of(text: str, left: float, cell: float) -> tuple[float, ...]:
    """Where each character starts, and where the last one ends."""
    return tuple(accumulate((cells_of(each) * cell / 2 for each in text), initial=left))


def cornered(corner: int, inner: Area, outer: Area) -> Area:
    """``inner``, whose x and y are distances from a corner of ``outer``, on the screen."""
    x = outer.width - inner.x - inner.width if corner & 1 else inner.x
    y = outer.height - inner.y - inner.height if corner & 2 else inner.y
    return Area(outer.x + x, outer.y + y, inner.width, inner.height)


class Waku(NamedTuple):
    """A window's frame."""

    key: str
    """Of its settings."""
    frame: str
    backing: str
    buttons: str
    stretches: bool

    @classmethod
    def of(cls, gameexe: Gameexe, number: int, variant: int = 0) -> Self:
        key = f"WAKU.{number}.{variant}"
        frame, backing, buttons = (
            file_name(gameexe.string(f"{key}.{part}") or b"") for part in ("NAME", "BACK", "BTN")
        )
        return cls(key, frame, backing, buttons, gameexe.number(f"WAKU.{number}.TYPE", 5) == 4)

    def size(self, assets: Assets) -> tuple[int, int] | None:
        """None if it takes the size of its text."""
        return None if self.stretches else assets.size(self.frame) or assets.size(self.backing)


class Style(NamedTuple):
    box: Area
    waku: Waku
    area: Area
    """Of the text alone, without the margins."""
    size: int
    x_spacing: int
    y_spacing: int
    ruby_size: int
    name_mode: int
    indents: bool
    keeps_text: bool
    """Whether ``pause`` only starts a paragraph."""
    is_stated: bool
    """Whether the game gives the window's size. If not, it is a guess, and nothing is said to overflow."""

    @property
    def line_height(self) -> int:
        return max(1, self.size + self.y_spacing + self.ruby_size)

    @classmethod
    def of(cls, gameexe: Gameexe, window: int, assets: Assets) -> Self:
        def numbers(key: str, *defaults: int) -> list[int]:
            stated = gameexe.numbers(f"WINDOW.{window}.{key}")
            return stated[: len(defaults)] if len(stated) >= len(defaults) else list(defaults)

        columns, rows = numbers("MOJI_CNT", 0, 0)
        is_stated = columns > 0 and rows > 0
        columns, rows = (columns, rows) if is_stated else (26, 5)
        size, (ruby_size,) = max(1, *numbers("MOJI_SIZE", 22)), numbers("LUBY_SIZE", 0)
        x_spacing, y_spacing = numbers("MOJI_REP", 0, 4)
        width, height = columns * max(1, size + x_spacing), rows * max(1, size + y_spacing + ruby_size)
        corner, x, y = numbers("POS", 2, 16, 8)
        top, bottom, left, right = numbers("MOJI_POS", 12, 12, 16, 16)
        variant = numbers("WAKU_NO", 0)[0] if numbers("WAKU_MOD", 0) == [1] else 0
        waku = Waku.of(gameexe, numbers("WAKU_SETNO", 0)[0], variant)
        outer = waku.size(assets) or (left + width + right, top + height + bottom)
        box = cornered(corner, Area(x, y, *outer), Area(0, 0, *screen_size(gameexe)))
        area = Area(box.x + left, box.y + top, width, height)
        modes = numbers("NAME_MOD", 0)[0], numbers("INDENT_USE", 1) != [0], numbers("R_COMMAND_MOD", 0) == [1]
        return cls(box, waku, area, size, x_spacing, y_spacing, ruby_size, *modes, is_stated)


@dataclass
class Pane:
    """What is in a window. ``x`` and ``y`` count from its text area. A shallow copy is a snapshot."""

    size: int
    name_mode: int
    colour: str
    usual_colour: str
    x: float = 0
    y: float = 0
    indent: float = 0
    ruby_start: tuple[float, float] | None = None
    speaker: str = ""
    spans: tuple[Span, ...] = ()
    is_open: bool = False
    faces: tuple[tuple[int, str, int], ...] = ()
    """Each portrait's slot, its picture, and the place of the instruction that opened it."""
