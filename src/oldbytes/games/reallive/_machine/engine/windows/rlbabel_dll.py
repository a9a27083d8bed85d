"""rlBabel's DLL. It is given whole strings, and tells the script how to show them a character at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from oldbytes.debug import Area, Choice, Media, ScriptError

from ...._transforms import Transform, characters
from ..host import Host
from ..memory import ALL_BANKS, STR_K, Memory, Reference
from .console import Console, Hint
from .fonts import Font

_NAME, _END_NAME, _BREAK, _INDENT, _NO_INDENT = (bytes([code]) for code in range(1, 6))
_QUOTE, _ITALIC, _UPRIGHT, _GLOSS = b"\x08", b"\x09", b"\x0a", b"\x1f"
_BITMAPS = (b"\x06", b"\x07")
_BITMAP = b"\x81\xa0"
"""A white square stands in for a bitmap character."""
_NO_BREAK_SPACE = b"\x89\xa0"
_OPENERS = "\"'(“‘«「『（"
_MOST_GLOSSES = 1000


class Step(IntEnum):
    """What function 12 tells the script to do."""

    ERROR = 0
    END = 1
    CHARACTER = 2
    NEW_LINE = 3
    NEW_SCREEN = 4
    SET_INDENT = 5
    CLEAR_INDENT = 6
    BEGIN_GLOSS = 7


@dataclass(slots=True)
class BabelState:
    """A shallow copy is a snapshot."""

    units: tuple[bytes, ...] = ()
    """The characters and control bytes of the text."""
    at: int = 0
    word_end: int = 0
    """Up to here the characters are known to fit."""
    name_end: int = 0
    """Up to here they are a speaker's name, and no part of the message."""
    name: bytes = b""
    is_italic: bool = False
    is_showing: bool = False
    has_just_broken: bool = False
    gloss_start: tuple[float, float] = (0, 0)
    glosses: tuple[tuple[bytes, Area], ...] = ()


class Babel:
    def __init__(self, host: Host[Any], memory: Memory, console: Console, font: Font) -> None:
        self._host, self._memory, self._console, self._font = host, memory, console, font
        self.state = BabelState()
        self._functions: dict[int, Callable[..., int]] = {
            0: lambda *_: 1,
            10: self._start,
            11: self._append,
            12: self._next_step,
            13: self._new_screen,
            20: self._clear_glosses,
            21: self._begin_gloss,
            22: self._end_gloss,
            23: self._test_glosses,
            100: self._set_name_mode,
            101: lambda window, *_: self._console.pane_of(self._window(window)).name_mode,
            102: self._set_speaker,
            103: lambda *_: self._console.state.window,
            104: lambda window, *_: int(self._console.style_of(self._window(window)).keeps_text),
            105: self._message_box,
            # The real DLL redraws the options as tiles in its own font. Here they can stay as they are.
            200: lambda *_: 1,
        }

    def call(self, function: int = 0, *arguments: int) -> int | None:
        """None for a function that rlBabel does not have."""
        found = self._functions.get(function)
        return found(*arguments, *[0] * (4 - len(arguments))) if found else None

    def links(self) -> list[Choice]:
        decode = self._host.decode
        return [Choice(-1, decode(note), False, area) for note, area in self.state.glosses]

    def _window(self, number: int) -> int:
        return self._console.state.window if number < 0 else number & 0xFF

    def _string(self, address: int) -> bytes:
        return self._memory.read_string(*_variable(address, is_string=True))

    def _start(self, address: int, *_: int) -> int:
        text, state = b"" if address == -1 else self._string(address), self.state
        state.units, state.at, state.word_end, state.name_end = (), 0, 0, 0
        state.is_italic = state.has_just_broken = False
        return self._add(text)

    def _append(self, address: int, *_: int) -> int:
        return self._add(self._string(address))

    def _add(self, text: bytes) -> int:
        state, units = self.state, []
        slants = self._host.transform is Transform.WESTERN
        source = iter(characters(self._console.with_names(text)))
        for found in source:
            unit = b'"' if found == _QUOTE else found
            if unit in (_ITALIC, _UPRIGHT):
                state.is_italic = unit == _ITALIC
            elif unit in _BITMAPS:
                next(source, None), next(source, None)
                units.append(_BITMAP)
            elif state.is_italic and slants and b" " < unit < b"\x7f":
                units.append((unit[0] + (0x831F if unit[0] < 0x60 else 0x8320)).to_bytes(2, "big"))
            else:
                units.append(unit)
        whole = b"".join([*state.units, *units])
        state.units = tuple(characters(self._memory.limited(whole, "rlBabel's text")))
        state.is_showing = True
        return 1

    def _next_step(self, string_address: int, integer_address: int, *_: int) -> int:
        buffer, next_x = (
            _variable(string_address, is_string=True),
            _variable(integer_address, is_string=False),
        )
        state = self.state
        self._console.state.hint = None
        while state.at >= state.word_end:
            if state.at >= len(state.units):
                state.is_showing = False
                return int(Step.END)
            unit = state.units[state.at]
            step = self._control(unit, buffer) if unit < _GLOSS else self._begin_word(buffer)
            if step is not None:
                return int(step)
        return int(self._character(buffer, next_x))

    def _control(self, code: bytes, buffer: Reference) -> Step | None:
        self.state.at += 1
        if code == _NAME:
            return self._read_name(buffer)
        if code == _BREAK:
            return self._break("\n", buffer)
        if code == _INDENT and self._console.style.indents:
            return Step.SET_INDENT
        return Step.CLEAR_INDENT if code == _NO_INDENT else None

    def _read_name(self, buffer: Reference) -> Step | None:
        state = self.state
        rest = state.units[state.at :]
        if _END_NAME not in rest:
            state.at, state.is_showing = len(state.units), False
            self._memory.write_string(*buffer, b"a name is not closed")
            return Step.ERROR
        end = rest.index(_END_NAME)
        state.name, state.at = b"".join(rest[:end]), state.at + end + 1
        self._console.set_speaker(self._host.decode(state.name))
        self._put_name_first(state.name)
        return None

    def _put_name_first(self, name: bytes) -> None:
        """Then come a space and an indent, which goes after any opening quote."""
        state = self.state
        rest = state.units[state.at :]
        if name and rest and self._console.pane.name_mode == 0:
            opens = int(self._console.glyph_of(rest[0], self._host.transform)[0] in _OPENERS)
            shown = [unit for unit in characters(name) if unit >= b" "]
            state.units = (*shown, b" ", *rest[:opens], _INDENT, *rest[opens:])
            state.at, state.word_end, state.name_end = 0, len(shown) + 1, len(shown) + 1

    def _new_screen(self, address: int, *_: int) -> int:
        self._put_name_first(self._string(address))
        return 1

    def _width(self, unit: bytes, transform: Transform, size: int) -> int:
        return 0 if unit == _GLOSS else self._font.width(self._console.glyph_of(unit, transform)[0], size)

    def _begin_word(self, buffer: Reference) -> Step | None:
        """Find how much of the next word goes on this line, or else break the line."""
        state, pane, transform = self.state, self._console.pane, self._host.transform
        units, start = state.units, state.at
        while start < len(units) and units[start] == b" ":
            start += 1
        full = self._console.style.area.width
        room, width, stop, fitting = full - pane.x, 0, state.at, state.at
        while stop < len(units) and width < full and _continues_word(units, stop, start):
            width += self._width(units[stop], transform, pane.size)
            stop += 1
            fitting = stop if width < room else fitting
        is_too_wide = width >= full - pane.indent
        if fitting == stop or (is_too_wide and fitting > start):
            state.word_end = fitting
        elif state.has_just_broken or pane.x <= pane.indent:
            state.word_end = max(fitting, state.at + 1)
        else:
            spaces, state.at = " " * (start - state.at), start
            return self._break(spaces, buffer) if start < len(units) else None
        return None

    def _break(self, says: str, buffer: Reference) -> Step:
        console = self._console
        console.state.hint, self.state.has_just_broken = Hint(0, says), True
        if console.style.line_height < console.style.area.height - console.pane.y:
            return Step.NEW_LINE
        self._memory.write_string(*buffer, self.state.name if console.state.speaker else b"")
        return Step.NEW_SCREEN

    def _character(self, buffer: Reference, next_x: Reference) -> Step:
        state, pane, transform = self.state, self._console.pane, self._host.transform
        step, unit = Step.CHARACTER, state.units[state.at]
        if unit == _GLOSS:
            step, state.at = Step.BEGIN_GLOSS, state.at + 1
            unit = state.units[state.at] if state.at < len(state.units) else b" "
        is_name = state.at < state.name_end
        says = "" if is_name else None
        if unit == _NO_BREAK_SPACE and transform is Transform.WESTERN:
            unit, says = b" ", "" if is_name else "\xa0"
        width = self._width(unit, transform, pane.size)
        state.at += 1
        state.has_just_broken &= is_name
        self._memory.write_string(*buffer, unit)
        self._memory.write_int(*next_x, int(pane.x + width))
        self._console.state.hint = Hint(width, says)
        return step

    def _clear_glosses(self, *_: int) -> int:
        self.state.glosses = ()
        return 1

    def _begin_gloss(self, *_: int) -> int:
        self.state.gloss_start = self._console.pane.x, self._console.pane.y
        return 1

    def _end_gloss(self, address: int, *_: int) -> int:
        note, pane, style = self._string(address), self._console.pane, self._console.style
        (x, y), (left, top, width, height) = self.state.gloss_start, style.area
        x, y = (x, y) if 0 <= y <= pane.y < height else (pane.indent, pane.y)
        areas = []
        while y <= pane.y:
            right = width if y + style.line_height <= pane.y else pane.x
            areas.append((note, Area(left + x, top + y, right - x, style.line_height)))
            x, y = pane.indent, y + style.line_height
        self.state.glosses = (*self.state.glosses, *areas)[-_MOST_GLOSSES:]
        return 1

    def _test_glosses(self, x: int, y: int, address: int, *_: int) -> int:
        note = next((note for note, area in self.state.glosses if area.holds(x, y)), None)
        if note is not None:
            self._memory.write_string(*_variable(address, is_string=True), note)
        return int(note is not None)

    def _set_name_mode(self, window: int, mode: int, *_: int) -> int:
        pane = self._console.pane_of(self._window(window))
        old, pane.name_mode = pane.name_mode, mode
        return old

    def _set_speaker(self, address: int, *_: int) -> int:
        self.state.name = self._console.with_names(self._string(address))
        self._console.set_speaker(self._host.decode(self.state.name))
        return 1

    def _message_box(self, text_address: int, title_address: int, *_: int) -> int:
        texts = [self._string(text_address), self._string(title_address) if title_address else b""]
        shown = tuple(map(self._host.decode, texts))
        self._host.perform(Media(self._host.address, "graphics", "MessageBox", shown, has_words=True))
        return 1


def _continues_word(units: tuple[bytes, ...], at: int, start: int) -> bool:
    """A word is the spaces before ``start``, and then all up to a space or control byte, or past a hyphen."""
    if at < start or (at == start and units[at] == _GLOSS):
        return True
    return units[at] > b" " and (at == start or units[at - 1] != b"-")


def is_string_address(address: int) -> bool:
    bank = ALL_BANKS.get(address >> 16)
    return bank is not None and not bank.bits and bank.base != STR_K and bank.base < 0x100


def _variable(address: int, *, is_string: bool) -> Reference:
    bank = ALL_BANKS.get(address >> 16)
    if not (is_string_address(address) if is_string else bank and bank.bits):
        expected = "a variable of strS or strM" if is_string else "an integer variable"
        raise ScriptError(f"rlBabel expected the address of {expected}, found {address}", code="bad-address")
    return Reference(address >> 16, address & 0xFFFF)
