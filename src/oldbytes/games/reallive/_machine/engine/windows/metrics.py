"""Text windows: their measures from Gameexe.ini, and what is in one."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from oldbytes.debug import Area, Span

from ...._gameexe import Gameexe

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


class Style(NamedTuple):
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
    def of(cls, gameexe: Gameexe, window: int) -> Self:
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
        screen_width, screen_height = screen_size(gameexe)
        x = screen_width - x - right - width if corner & 1 else x + left
        y = screen_height - y - bottom - height if corner & 2 else y + top
        modes = numbers("NAME_MOD", 0)[0], numbers("INDENT_USE", 1) != [0], numbers("R_COMMAND_MOD", 0) == [1]
        return cls(Area(x, y, width, height), size, x_spacing, y_spacing, ruby_size, *modes, is_stated)


@dataclass(slots=True)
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
