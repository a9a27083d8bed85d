"""Module Msg: the text window."""

from oldbytes.debug import Wait

from ..engine import Engine
from ..engine.effects import Effect
from ..engine.memory import Reference
from ..engine.windows.metrics import colour_of
from ..numbers import wrap
from .arrays import fill
from .declaring import opcode

_PAUSE = Wait("pause")
_LARGEST_FONT = 1000


@opcode("pause")
@opcode("pause_all")
def pause(engine: Engine) -> Effect:
    if engine.reply is None or not engine.console.style.keeps_text:
        return page(engine)
    par(engine)
    return None


@opcode("page")
def page(engine: Engine) -> Effect:
    console = engine.console
    if engine.reply is not None:
        console.turn_page()
        return None
    if console.state.hint is None:
        console.end_message()
    return _PAUSE


@opcode("spause")
@opcode("spause2")
@opcode("spause3")
def spause(engine: Engine) -> Effect:
    return _PAUSE if engine.reply is None else None


@opcode("br")
def br(engine: Engine) -> None:
    engine.console.new_line()


@opcode("par")
@opcode("par2")
def par(engine: Engine) -> None:
    engine.console.pane.indent = 0
    engine.console.new_line()


@opcode("FontColour", "i i", "i", "")
def font_colour(engine: Engine, text: int | None = None, shadow: int = 0) -> None:
    pane = engine.console.pane
    pane.colour = pane.usual_colour if text is None else colour_of(engine.program.gameexe, text)


@opcode("SetFontColour", "i i", "i", "")
@opcode("SetFontColourAll", "i i", "i", "")
def set_font_colour(engine: Engine, text: int = 0, shadow: int = 0) -> None:
    pane = engine.console.pane
    pane.colour = pane.usual_colour = colour_of(engine.program.gameexe, text)


@opcode("FontSize", "i", "")
@opcode("FontSizeAll", "i", "")
def font_size(engine: Engine, pixels: int = 0) -> None:
    engine.console.pane.size = min(pixels, _LARGEST_FONT) if pixels > 0 else engine.console.style.size


@opcode("TextWindow", "i", "")
def text_window(engine: Engine, window: int = 0) -> None:
    engine.console.state.window = window & 0xFF


@opcode("FastText")
@opcode("NormalText")
@opcode("msgHideAllTemp")
def change_pace(engine: Engine) -> None:
    """Text appears at once here, and is not hidden for a while."""


@opcode("ruby", "s", "")
def ruby(engine: Engine, reading: bytes | None = None) -> None:
    pane = engine.console.pane
    if reading is None:
        pane.ruby_start = pane.x, pane.y
    else:
        engine.console.add_ruby(reading)


@opcode("msgHide", "i*")
@opcode("msgClear")
def clear(engine: Engine, *windows: int) -> None:
    console = engine.console
    for window in windows or [console.state.window]:
        if window == console.state.window:
            console.end_message()
        console.clear(window & 0xFF)


@opcode("msgHideAll")
@opcode("msgClearAll")
def clear_all(engine: Engine) -> None:
    clear(engine, *engine.console.state.panes)


@opcode("SetIndent")
def set_indent(engine: Engine) -> None:
    engine.console.pane.indent = engine.console.pane.x


@opcode("ClearIndent")
def clear_indent(engine: Engine) -> None:
    engine.console.pane.indent = 0


@opcode("TextPos", "i i")
def text_pos(engine: Engine, x: int, y: int) -> None:
    engine.console.pane.x, engine.console.pane.y = x, y


@opcode("TextPosX", "i")
def text_pos_x(engine: Engine, x: int) -> None:
    engine.console.pane.x = x


@opcode("TextPosY", "i")
def text_pos_y(engine: Engine, y: int) -> None:
    engine.console.pane.y = y


@opcode("TextOffset", "i i")
@opcode("TextOffsetX", "i")
def text_offset(engine: Engine, x: int, y: int = 0) -> None:
    engine.console.pane.x += x
    engine.console.pane.y += y


@opcode("TextOffsetY", "i")
def text_offset_y(engine: Engine, y: int) -> None:
    text_offset(engine, 0, y)


@opcode("GetTextPos", "I I")
def get_text_pos(engine: Engine, *targets: Reference) -> None:
    pane = engine.console.pane
    fill(engine, targets, [wrap(int(pane.x)), wrap(int(pane.y))])
