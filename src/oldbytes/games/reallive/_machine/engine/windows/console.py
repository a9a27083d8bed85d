"""Showing text: laying it out in the windows as the engine does, and gathering it into whole messages."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeVar

from oldbytes.debug import Address, Area, Drawn, Overflowed, Said, Span, Window
from oldbytes.translate import CharacterMap

from ...._transforms import Transform, characters
from ..assets import Assets
from ..host import Host
from ..memory import LOCAL_NAMES, NAMES, Memory
from .metrics import Pane, Style, cells_of, colour_of, edges_of, screen_size

T = TypeVar("T")

_OPEN_NAME, _CLOSE_NAME = b"\x81\x79", b"\x81\x7a"
_NAME_VARIABLE = re.compile(
    rb"\x81([\x93\x96])((?:\x82[\x60-\x79]){1,2})(?:\x82([\x4f-\x58]))?|[\x81-\x9f\xe0-\xfc].", re.DOTALL
)
_OPENING_BRACKETS = "「『（"
_OVERHANGING = "、。，．」』）！？ー"
"""These may not start a line, so one of them may stand past the margin."""
_MOST_SPANS = 1000
"""A script can draw over one spot for ever; a window remembers only this much."""
_LONGEST_MESSAGE = 20_000
_BACKLOG = 200
_RECALLED = "#ffe9a0"


def _shallow_copy(original: T) -> T:
    """`copy.copy` takes ten times as long, and the text's state is copied at every message."""
    twin = object.__new__(type(original))
    vars(twin).update(vars(original))
    return twin


class Hint(NamedTuple):
    """rlBabel's word on the next character or break, which the script is about to make for it."""

    width: float
    says: str | None
    """What it stands for in the message, if not for itself."""


@dataclass
class TextState:
    window: int = 0
    panes: dict[int, Pane] = field(default_factory=dict)
    messages: int = 0
    """How many have been completed."""
    speaker: str = ""
    words: str = ""
    """The message so far."""
    start: Address | None = None
    spans: list[Span] = field(default_factory=list)
    is_naming: bool = False
    is_after_name: bool = False
    hint: Hint | None = None
    backlog: tuple[Said, ...] = ()
    """Without their spans."""
    browsing: int = 0
    """How many messages back the player has paged."""
    is_hidden: bool = False
    """Whether the player has put the windows away, to look at the picture."""
    forced_off: tuple[int, ...] = ()
    has_buttons: bool = False
    """Whether the options on offer are those of ``#SELBTN``."""
    cursor: int = 0

    def copy(self) -> TextState:
        twin = _shallow_copy(self)
        twin.panes = {number: _shallow_copy(pane) for number, pane in self.panes.items()}
        twin.spans = self.spans.copy()
        return twin


class _Glyphs(dict[bytes, tuple[str, bool]]):
    """By its bytes: each character, and whether it takes a whole cell."""

    def __init__(self, letters: CharacterMap, transform: Transform) -> None:
        self._letters, self._transform = letters, transform

    def __missing__(self, unit: bytes) -> tuple[str, bool]:
        character = self._transform.decode(unit)[:1]
        is_wide = len(unit) == 2 and (self._transform is not Transform.WESTERN or unit[0] in b"\x81\x82")
        self[unit] = self._letters.shown(character), is_wide or unicodedata.east_asian_width(character) == "W"
        return self[unit]


class Console:
    def __init__(self, host: Host[Any], memory: Memory, assets: Assets) -> None:
        self._host, self._memory, self._assets = host, memory, assets
        self._glyphs = {transform: _Glyphs(host.program.letters, transform) for transform in Transform}
        self._gameexe = host.program.gameexe
        self._styles: dict[int, Style] = {}
        self.state = TextState()

    def glyph_of(self, unit: bytes, transform: Transform) -> tuple[str, bool]:
        return self._glyphs[transform][unit]

    def style_of(self, window: int) -> Style:
        if window not in self._styles:
            self._styles[window] = Style.of(self._gameexe, window, self._assets)
        return self._styles[window]

    def pane_of(self, window: int) -> Pane:
        if window not in self.state.panes:
            style, colour = self.style_of(window), colour_of(self._gameexe, 0)
            self.state.panes[window] = Pane(style.size, style.name_mode, colour, colour)
        return self.state.panes[window]

    @property
    def style(self) -> Style:
        return self._styles.get(self.state.window) or self.style_of(self.state.window)

    @property
    def pane(self) -> Pane:
        return self.state.panes.get(self.state.window) or self.pane_of(self.state.window)

    def open_panes(self) -> dict[int, Pane]:
        """Those that can be seen. While the player pages back, the current one has that message."""
        state = self.state
        panes = {n: pane for n, pane in state.panes.items() if pane.is_open and n not in state.forced_off}
        if 0 < state.browsing <= len(state.backlog) and state.window in panes:
            said = state.backlog[-state.browsing]
            panes[state.window] = replace(
                self.pane, spans=self._recalled(said), speaker=said.speaker, faces=()
            )
        return {} if state.is_hidden else panes

    def _recalled(self, said: Said) -> tuple[Span, ...]:
        style, spans = self.style, list[Span]()
        text = f"{said.speaker} " * bool(said.speaker and not self.pane.name_mode) + said.text
        cell = max(1, style.size + style.x_spacing)
        columns = max(1, int(style.area.width // cell) * (2 if cells_of(text) < 1.5 * len(text) else 1))
        lines = [line for part in text.split("\n") for line in textwrap.wrap(part, columns)]
        for row, line in enumerate(lines[: max(1, int(style.area.height // style.line_height))]):
            y = style.area.y + row * style.line_height + style.ruby_size
            spans.append(
                Span(said.address, line, edges_of(line, style.area.x, cell), y, style.size, _RECALLED)
            )
        return tuple(spans)

    def windows(self) -> list[Window]:
        return [
            Window(self.style_of(number).area, pane.spans, pane.speaker if pane.name_mode == 1 else "")
            for number, pane in self.open_panes().items()
            if pane.spans or pane.speaker
        ]

    def close_all(self) -> None:
        """They keep their text, and open again with the next character."""
        for pane in self.state.panes.values():
            pane.is_open = False

    def _open(self, window: int) -> None:
        self.pane_of(window).is_open = True
        for name in self.style_of(window).waku[1:4]:
            self._assets.require("picture", str(name))

    def with_names(self, raw: bytes) -> bytes:
        """The text with each name variable's value in its place."""
        return _NAME_VARIABLE.sub(self._name_for, raw) if b"\x81" in raw else raw

    def _name_for(self, found: re.Match[bytes]) -> bytes:
        if not found[1]:
            return found[0]
        letters = [letter - 0x60 for letter in found[2][1::2]]
        index = letters[0] if len(letters) == 1 else 26 * (letters[0] + 1) + letters[1]
        name = self._memory.read_string(NAMES if found[1] == b"\x96" else LOCAL_NAMES, index)
        return b"".join(characters(name)[found[3][0] - 0x4F :][:1]) if found[3] else name

    def show(self, raw: bytes) -> None:
        state, transform = self.state, self._host.transform
        if (hint := state.hint) and raw:
            state.hint = None
            self._show_typeset(raw, hint, transform)
            return
        units = characters(self.with_names(raw))
        # Under the Chinese transform the brackets' codes are hanzi too.
        has_names = transform is not Transform.CHINESE or state.is_naming or units[:1] == [_OPEN_NAME]
        start = 0
        for at, unit in enumerate(units if has_names and b"\x81" in raw else ()):
            if unit == (_CLOSE_NAME if state.is_naming else _OPEN_NAME):
                self._show_plain(units[start:at], transform)
                self._toggle_naming()
                start = at + 1
        self._show_plain(units[start:], transform)

    def _toggle_naming(self) -> None:
        state, pane = self.state, self.pane
        if not state.is_naming:
            self.set_speaker("")
        elif pane.name_mode == 0 and state.speaker:
            name = f"{state.speaker} "
            self._lay_out(name, [cells_of(each) == 2 for each in name])
            pane.indent = pane.x if self.style.indents else pane.indent
        pane.speaker = state.speaker
        state.is_naming, state.is_after_name = not state.is_naming, state.is_naming

    def _show_plain(self, units: list[bytes], transform: Transform) -> None:
        state, pane, glyphs = self.state, self.pane, list(map(self._glyphs[transform].__getitem__, units))
        text = "".join(map(itemgetter(0), glyphs))
        if state.is_naming:
            state.speaker = (state.speaker + text)[:_LONGEST_MESSAGE]
        elif text:
            self._record(text)
            if state.is_after_name and text[0] in _OPENING_BRACKETS and self.style.indents:
                pane.indent = pane.x + pane.size + self.style.x_spacing
            state.is_after_name = False
            self._lay_out(text, map(itemgetter(1), glyphs))

    def _show_typeset(self, raw: bytes, hint: Hint, transform: Transform) -> None:
        character, pane = self.glyph_of(raw[:2], transform)[0], self.pane
        self._record(character if hint.says is None else hint.says)
        is_italic = len(raw) == 2 and character.isascii()
        self._draw(character, (pane.x, pane.x + hint.width), "italic" if is_italic else "plain")
        pane.x += hint.width

    def _lay_out(self, text: str, are_wide: Iterable[bool]) -> None:
        """The engine breaks a line between any two characters."""
        pane, style = self.pane, self.style
        room, cell = style.area.width, max(1, pane.size + style.x_spacing)
        widths = list(map((cell / 2, cell).__getitem__, are_wide))
        most, start = int(2 * (room - min(pane.x, pane.indent)) / cell) + 4, 0
        while start < len(text):
            edges = list(accumulate(widths[start : start + max(most, 4)], initial=pane.x))
            count = max(0, bisect_right(edges, room) - 1)
            while count < len(edges) - 1 and (
                edges[count] <= pane.indent
                or (text[start + count] in _OVERHANGING and edges[count + 1] <= room + cell)
            ):
                count += 1
            pane.x = edges[count]
            self._draw(text[start : start + count], edges[: count + 1])
            start += count
            if count < len(edges) - 1:
                self._next_line()

    def _draw(self, text: str, edges: Sequence[float], style: Literal["plain", "italic"] = "plain") -> None:
        if not text:
            return
        pane, window, address = self.pane, self.style, self._host.address
        if pane.y >= window.area.height:
            # The engine waits for a click here, and goes on at the top of an empty window.
            if window.is_stated:
                self._host.emit(Overflowed(address, self.state.words))
            pane.y, pane.spans = 0, ()
        left, top, _, _ = window.area
        placed = tuple([left + edge for edge in edges])
        self._add(Span(address, text, placed, top + pane.y + window.ruby_size, pane.size, pane.colour, style))

    def _add(self, span: Span) -> None:
        pane = self.pane
        if not pane.is_open:
            self._open(self.state.window)
        pane.spans = (*pane.spans[1 - _MOST_SPANS :], span)
        self.state.spans.append(span)
        self._host.emit(Drawn(span.address, span))
        if len(self.state.spans) > _LONGEST_MESSAGE:
            self.end_message()

    def add_ruby(self, reading: bytes) -> None:
        """Spread a reading over what was written since ``ruby_start``, or over its part on this line."""
        pane, window = self.pane, self.style
        (x, y), pane.ruby_start = pane.ruby_start or (pane.x, pane.y), None
        if text := self._host.decode(self.with_names(reading)):
            size, start = window.ruby_size or pane.size // 2, x if y == pane.y else pane.indent
            pitch = max(size, (pane.x - start) / len(text))
            left = window.area.x + (start + pane.x - pitch * len(text)) / 2
            edges = tuple(left + pitch * at for at in range(len(text) + 1))
            top = window.area.y + pane.y + window.ruby_size - size
            self._add(Span(self._host.address, text, edges, top, size, pane.colour, "ruby"))

    def _next_line(self) -> None:
        pane = self.pane
        pane.x, pane.y = pane.indent, pane.y + self.style.line_height

    def new_line(self) -> None:
        hint, self.state.hint = self.state.hint, None
        if self.state.words:
            self._record("\n" if hint is None or hint.says is None else hint.says)
        self._next_line()

    def clear(self, window: int) -> None:
        pane = self.pane_of(window)
        pane.x = pane.y = pane.indent = 0
        pane.spans, pane.speaker, pane.colour, pane.ruby_start = (), "", pane.usual_colour, None

    def turn_page(self) -> None:
        """Clear the window. A page that rlBabel asked for is inside a message, which keeps its speaker."""
        hint, self.state.hint = self.state.hint, None
        self.clear(self.state.window)
        if hint:
            self._record(hint.says or "")
            self.pane.speaker = self.state.speaker

    def set_speaker(self, name: str) -> None:
        self.end_message()
        self.state.speaker = self.pane.speaker = name

    def _record(self, text: str) -> None:
        state = self.state
        if len(state.words) > _LONGEST_MESSAGE:
            self.end_message()
        state.start = state.start or self._host.address
        state.words += text

    def message(self) -> Said | None:
        state = self.state
        if state.start is None or not state.words.strip():
            return None
        return Said(state.start, state.speaker, state.words.rstrip("\n"), tuple(state.spans))

    def end_message(self) -> None:
        message, state = self.message(), self.state
        state.speaker, state.words, state.start, state.spans = "", "", None, []
        state.is_naming = state.is_after_name = False
        if message:
            state.messages += 1
            state.backlog = (
                *state.backlog[1 - _BACKLOG :],
                Said(message.address, message.speaker, message.text),
            )
            self._host.emit(message)

    def option_areas(self, count: int, window: int) -> list[Area]:
        """Rows under the text of a window, which this opens."""
        pane, style = self.pane_of(window), self.style_of(window)
        (left, top, width, _), height = style.area, style.line_height
        self._open(window)
        first = top + pane.y + height * (pane.x > pane.indent)
        return [Area(left, first + row * height, width, height) for row in range(count)]

    def menu_areas(self, count: int) -> list[Area]:
        """Rows above the window; in columns, if they are too many."""
        (left, top, width, _), height = self.style.area, self.style.line_height
        pitch = height * 3 // 2
        rows = max(1, screen_size(self._gameexe)[1] // pitch)
        first, across = max(0, (top - min(count, rows) * pitch) // 2), width // max(1, -(-count // rows))
        return [
            Area(left + at // rows * across, first + at % rows * pitch, across, height) for at in range(count)
        ]
