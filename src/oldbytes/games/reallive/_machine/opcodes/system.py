"""The rest of module Sys, the mouse, debugging output and calls of DLLs."""

from functools import partial

from oldbytes.debug import Break, Click, Media, Printed, ScriptError, Wait

from ..._rlbabel import is_babel
from ..engine import Engine
from ..engine.clock import FRAME_MS
from ..engine.effects import Effect, Savepoint, Stop
from ..engine.memory import FRESH_INTS, FRESH_STRINGS, LOCAL_NAMES, NAMES, SAVED_BANKS, Reference
from ..engine.windows.rlbabel_dll import is_string_address
from ..numbers import wrap
from .arrays import fill
from .declaring import opcode
from .jumps import jump
from .media_and_unknown import skip
from .time import wait

_CLICK = Wait("click")
_POLLS_BEFORE_ASKING = 300
"""A script that keeps looking at the mouse, for three seconds of its time, is waiting for a click."""
_RELEASED = 2
_DLL_SLOTS = 256


@opcode("title", "s")
def title(engine: Engine, text: bytes) -> None:
    engine.system.title = text
    shown = engine.transform.decode(engine.console.with_names(text))
    engine.perform(Media(engine.address, "title", "title", (shown,), has_words=True))


@opcode("GetTitle", "S")
def get_title(engine: Engine, target: Reference) -> None:
    engine.memory.write_string(*target, engine.system.title)


@opcode("SceneNum")
def scene_number(engine: Engine) -> int:
    return engine.address.unit


@opcode("end")
def end(engine: Engine) -> Effect:
    return Stop()


@opcode("MenuReturn")
@opcode("MenuReturn2")
@opcode("ReturnMenu")
def return_to_menu(engine: Engine) -> Effect:
    menu = engine.program.gameexe.number("SEEN_MENU", -1)
    if menu < 0:
        return Stop()
    return Savepoint(jump(engine, menu).place, (), FRESH_INTS, FRESH_STRINGS, dict.fromkeys(SAVED_BANKS, ()))


@opcode("ReturnPrevSelect")
@opcode("ReturnPrevSelect2")
def return_to_selection(engine: Engine) -> Effect:
    if engine.system.selection is None:
        raise ScriptError("there has been no selection to return to", code="bad-return")
    return engine.system.selection


@opcode("EnableAutoSavepoints")
@opcode("DisableAutoSavepoints")
def switch_savepoints(engine: Engine) -> None:
    """A snapshot can be taken anywhere, so these change nothing."""


def _get_name(bank: int, engine: Engine, index: int, target: Reference) -> None:
    engine.memory.write_string(*target, engine.memory.read_string(bank, index))


def _set_name(bank: int, engine: Engine, index: int, name: bytes) -> None:
    engine.memory.write_string(bank, index, name)


for _kind, _bank in (("Name", NAMES), ("LocalName", LOCAL_NAMES)):
    opcode(f"Get{_kind}", "i S")(partial(_get_name, _bank))
    opcode(f"Set{_kind}", "i s")(partial(_set_name, _bank))


def _take_click(engine: Engine) -> Click | None:
    if isinstance(click := engine.reply, Click):
        engine.system.mouse, engine.system.mouse_polls = (wrap(click.x), wrap(click.y)), 0
        return click
    return None


@opcode("FlushClick")
def flush_click(engine: Engine) -> None:
    """A click is reported once, so none is ever left over."""


@opcode("GetClick", "I I")
def get_click(engine: Engine, *targets: Reference) -> Effect:
    if (click := _take_click(engine)) is None:
        return _CLICK
    fill(engine, targets, engine.system.mouse)
    return 1 if click.button == "left" else -1


@opcode("WaitClick", "i I I")
def wait_click(engine: Engine, milliseconds: int, *targets: Reference) -> Effect:
    if engine.system.mouse_polls >= _POLLS_BEFORE_ASKING:
        return get_click(engine, *targets)
    engine.system.mouse_polls += 1
    wait(engine, milliseconds)
    fill(engine, targets, engine.system.mouse)
    return 0


@opcode("GetCursorPos", "I I I I")
def get_cursor_pos(engine: Engine, *targets: Reference) -> Effect:
    button = click.button if (click := _take_click(engine)) else None
    if engine.system.mouse_polls >= _POLLS_BEFORE_ASKING:
        return _CLICK
    engine.system.mouse_polls += 1
    engine.clock.pass_time(FRAME_MS)
    buttons = [_RELEASED * (button == "left"), _RELEASED * (button == "right")]
    fill(engine, targets, [*engine.system.mouse, *buttons])
    return None


@opcode("DebugMessage", "i", "s")
def debug_message(engine: Engine, value: int | bytes) -> None:
    """The text ``break`` stops a debugger. Any other engine only prints it."""
    address = engine.address
    engine.emit(Break(address) if value == b"break" else Printed(address, str(engine.shown(value))))


@opcode("LoadDLL", "i s")
def load_dll(engine: Engine, slot: int, name: bytes) -> int:
    unload_dll(engine, slot)
    if is_babel(name) and 0 <= slot < _DLL_SLOTS:
        engine.system.babel_slots += (slot,)
    return 1


@opcode("UnloadDLL", "i")
def unload_dll(engine: Engine, slot: int) -> None:
    engine.system.babel_slots = tuple(each for each in engine.system.babel_slots if each != slot)


def _seems_to_be_babel(engine: Engine, slot: int, arguments: tuple[int, ...]) -> bool:
    """A game's own DLL may have a function 10 too, so that counts only if there is no display loop."""
    if engine.program.gameexe.data:
        return False
    if (apparent := engine.program.apparent_babel_slot) is not None:
        return slot == apparent
    return (
        len(arguments) == 2 and arguments[0] == 10 and (arguments[1] == -1 or is_string_address(arguments[1]))
    )


@opcode("CallDLL", *(" ".join("i" * count) for count in range(1, 7)))
def call_dll(engine: Engine, slot: int, *arguments: int) -> Effect:
    if slot not in engine.system.babel_slots and _seems_to_be_babel(engine, slot, arguments):
        engine.note("rlbabel-assumed", f"with no Gameexe.ini, DLL {slot} is taken to be rlBabel")
        load_dll(engine, slot, b"rlBabel")
    if slot in engine.system.babel_slots and (result := engine.babel.call(*arguments)) is not None:
        return result
    return skip(engine, f"CallDLL({', '.join(map(str, (slot, *arguments[:1])))})")
