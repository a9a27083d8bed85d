"""Module Msg: the text window."""

from functools import partial

from oldbytes.debug import Wait

from ..engine import Engine
from ..engine.assets import file_name
from ..engine.effects import Effect
from ..engine.memory import Reference
from ..engine.windows.fonts import LARGEST
from ..engine.windows.metrics import colour_of
from ..numbers import wrap
from .arrays import fill
from .declaring import opcode

_PAUSE = Wait("pause")
_FACES = 8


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
    engine.console.pane.size = min(pixels, LARGEST) if pixels > 0 else engine.console.style.size


@opcode("TextWindow", "i", "")
def text_window(engine: Engine, window: int = 0) -> None:
    engine.console.state.window = window & 0xFF


@opcode("FastText")
@opcode("NormalText")
def change_pace(engine: Engine) -> None:
    """Text appears at once here."""


@opcode("ruby", "s", "")
def ruby(engine: Engine, reading: bytes | None = None) -> None:
    pane = engine.console.pane
    if reading is None:
        pane.ruby_start = pane.x, pane.y
    else:
        engine.console.add_ruby(reading)


@opcode("msgClear")
def clear(engine: Engine, *windows: int) -> None:
    console = engine.console
    for window in windows or [console.state.window]:
        if window == console.state.window:
            console.end_message()
        console.clear(window & 0xFF)


@opcode("msgHide", "i*")
def hide(engine: Engine, *windows: int) -> None:
    clear(engine, *windows)
    for window in windows or [engine.console.state.window]:
        engine.console.pane_of(window & 0xFF).is_open = False


@opcode("msgHideAll")
def hide_all(engine: Engine) -> None:
    hide(engine, *engine.console.state.panes)


@opcode("msgHideAllTemp")
def hide_for_now(engine: Engine) -> None:
    engine.console.close_all()


@opcode("ShowBackground")
def show_background(engine: Engine) -> Effect:
    engine.console.state.is_hidden = engine.reply is None
    return spause(engine)


def _force(is_on: bool, engine: Engine, first: int | None = None, last: int | None = None) -> None:
    state = engine.console.state
    windows = {n for n in range(256) if first is None or first <= n <= (first if last is None else last)}
    state.forced_off = tuple(
        sorted({*state.forced_off} - windows if is_on else {*state.forced_off} | windows)
    )


opcode("WindowsOn", "i", "i i", "")(partial(_force, True))
opcode("WindowsOff", "i", "i i", "")(partial(_force, False))


@opcode("FaceOpen", "s", "s i")
def open_face(engine: Engine, name: bytes, slot: int = 0) -> None:
    clear_face(engine, slot)
    engine.assets.require("picture", picture := file_name(name))
    if picture and 0 <= slot < _FACES:
        engine.console.pane.faces += ((slot, picture, engine.place),)


@opcode("FaceClear", "i", "")
def clear_face(engine: Engine, slot: int = 0) -> None:
    pane = engine.console.pane
    pane.faces = tuple([face for face in pane.faces if face[0] != slot])


@opcode("PauseCursor", "i")
@opcode("PageCursor", "i")
def choose_cursor(engine: Engine, number: int) -> None:
    engine.console.state.cursor = number


@opcode("ClearBacklog")
def clear_backlog(engine: Engine) -> None:
    engine.console.state.backlog = ()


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
