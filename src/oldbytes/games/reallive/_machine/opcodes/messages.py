"""Module Msg: the text window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oldbytes.debug import Wait

from ..effects import Effect
from ..memory import Reference
from ..numbers import wrap
from ..windows.metrics import colour_of
from .arrays import fill
from .declaring import opcode

if TYPE_CHECKING:
    from ..machine import RealLiveMachine

_PAUSE = Wait("pause")
_LARGEST_FONT = 1000


@opcode("pause")
@opcode("pause_all")
def pause(machine: RealLiveMachine) -> Effect:
    if machine.reply is None or not machine.console.style.keeps_text:
        return page(machine)
    par(machine)
    return None


@opcode("page")
def page(machine: RealLiveMachine) -> Effect:
    console = machine.console
    if machine.reply is not None:
        console.turn_page()
        return None
    if console.state.hint is None:
        console.end_message()
    return _PAUSE


@opcode("spause")
@opcode("spause2")
@opcode("spause3")
def spause(machine: RealLiveMachine) -> Effect:
    return _PAUSE if machine.reply is None else None


@opcode("br")
def br(machine: RealLiveMachine) -> None:
    machine.console.new_line()


@opcode("par")
@opcode("par2")
def par(machine: RealLiveMachine) -> None:
    machine.console.pane.indent = 0
    machine.console.new_line()


@opcode("FontColour", "i i", "i", "")
def font_colour(machine: RealLiveMachine, text: int | None = None, shadow: int = 0) -> None:
    pane = machine.console.pane
    pane.colour = pane.usual_colour if text is None else colour_of(machine.program.gameexe, text)


@opcode("SetFontColour", "i i", "i", "")
@opcode("SetFontColourAll", "i i", "i", "")
def set_font_colour(machine: RealLiveMachine, text: int = 0, shadow: int = 0) -> None:
    pane = machine.console.pane
    pane.colour = pane.usual_colour = colour_of(machine.program.gameexe, text)


@opcode("FontSize", "i", "")
@opcode("FontSizeAll", "i", "")
def font_size(machine: RealLiveMachine, pixels: int = 0) -> None:
    machine.console.pane.size = min(pixels, _LARGEST_FONT) if pixels > 0 else machine.console.style.size


@opcode("TextWindow", "i", "")
def text_window(machine: RealLiveMachine, window: int = 0) -> None:
    machine.console.state.window = window & 0xFF


@opcode("FastText")
@opcode("NormalText")
@opcode("msgHideAllTemp")
def change_pace(machine: RealLiveMachine) -> None:
    """Text appears at once here, and is not hidden for a while."""


@opcode("ruby", "s", "")
def ruby(machine: RealLiveMachine, reading: bytes | None = None) -> None:
    pane = machine.console.pane
    if reading is None:
        pane.ruby_start = pane.x, pane.y
    else:
        machine.console.add_ruby(reading)


@opcode("msgHide", "i*")
@opcode("msgClear")
def clear(machine: RealLiveMachine, *windows: int) -> None:
    console = machine.console
    for window in windows or [console.state.window]:
        if window == console.state.window:
            console.end_message()
        console.clear(window & 0xFF)


@opcode("msgHideAll")
@opcode("msgClearAll")
def clear_all(machine: RealLiveMachine) -> None:
    clear(machine, *machine.console.state.panes)


@opcode("SetIndent")
def set_indent(machine: RealLiveMachine) -> None:
    machine.console.pane.indent = machine.console.pane.x


@opcode("ClearIndent")
def clear_indent(machine: RealLiveMachine) -> None:
    machine.console.pane.indent = 0


@opcode("TextPos", "i i")
def text_pos(machine: RealLiveMachine, x: int, y: int) -> None:
    machine.console.pane.x, machine.console.pane.y = x, y


@opcode("TextPosX", "i")
def text_pos_x(machine: RealLiveMachine, x: int) -> None:
    machine.console.pane.x = x


@opcode("TextPosY", "i")
def text_pos_y(machine: RealLiveMachine, y: int) -> None:
    machine.console.pane.y = y


@opcode("TextOffset", "i i")
@opcode("TextOffsetX", "i")
def text_offset(machine: RealLiveMachine, x: int, y: int = 0) -> None:
    machine.console.pane.x += x
    machine.console.pane.y += y


@opcode("TextOffsetY", "i")
def text_offset_y(machine: RealLiveMachine, y: int) -> None:
    text_offset(machine, 0, y)


@opcode("GetTextPos", "I I")
def get_text_pos(machine: RealLiveMachine, *targets: Reference) -> None:
    pane = machine.console.pane
    fill(machine, targets, [wrap(int(pane.x)), wrap(int(pane.y))])
