"""The rest of module Sys, the mouse, debugging output and calls of DLLs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from oldbytes.debug import Break, Click, Media, Printed, ScriptError, Wait

from ..._rlbabel import is_babel
from ..clock import FRAME_MS
from ..effects import Effect, Savepoint, Stop
from ..memory import FRESH_INTS, FRESH_STRINGS, LOCAL_NAMES, NAMES, SAVED_BANKS, Reference
from ..numbers import wrap
from ..windows.babel import is_string_address
from .arrays import fill
from .declaring import opcode
from .jumps import jump
from .outside import skip
from .time import wait

if TYPE_CHECKING:
    from ..machine import RealLiveMachine

_CLICK = Wait("click")
_POLLS_BEFORE_ASKING = 300
"""A script that keeps looking at the mouse, for three seconds of its time, is waiting for a click."""
_RELEASED = 2
_DLL_SLOTS = 256


@opcode("title", "s")
def title(machine: RealLiveMachine, text: bytes) -> None:
    machine.system.title = text
    shown = machine.transform.decode(machine.console.with_names(text))
    machine.perform(Media(machine.address, "title", "title", (shown,), has_words=True))


@opcode("GetTitle", "S")
def get_title(machine: RealLiveMachine, target: Reference) -> None:
    machine.memory.write_string(*target, machine.system.title)


@opcode("SceneNum")
def scene_number(machine: RealLiveMachine) -> int:
    return machine.address.unit


@opcode("end")
def end(machine: RealLiveMachine) -> Effect:
    return Stop()


@opcode("MenuReturn")
@opcode("MenuReturn2")
@opcode("ReturnMenu")
def return_to_menu(machine: RealLiveMachine) -> Effect:
    menu = machine.program.gameexe.number("SEEN_MENU", -1)
    if menu < 0:
        return Stop()
    return Savepoint(jump(machine, menu).place, (), FRESH_INTS, FRESH_STRINGS, dict.fromkeys(SAVED_BANKS, ()))


@opcode("ReturnPrevSelect")
@opcode("ReturnPrevSelect2")
def return_to_selection(machine: RealLiveMachine) -> Effect:
    if machine.system.selection is None:
        raise ScriptError("there has been no selection to return to", code="bad-return")
    return machine.system.selection


@opcode("EnableAutoSavepoints")
@opcode("DisableAutoSavepoints")
def switch_savepoints(machine: RealLiveMachine) -> None:
    """A snapshot can be taken anywhere, so these change nothing."""


def _get_name(bank: int, machine: RealLiveMachine, index: int, target: Reference) -> None:
    machine.memory.write_string(*target, machine.memory.read_string(bank, index))


def _set_name(bank: int, machine: RealLiveMachine, index: int, name: bytes) -> None:
    machine.memory.write_string(bank, index, name)


for _kind, _bank in (("Name", NAMES), ("LocalName", LOCAL_NAMES)):
    opcode(f"Get{_kind}", "i S")(partial(_get_name, _bank))
    opcode(f"Set{_kind}", "i s")(partial(_set_name, _bank))


def _take_click(machine: RealLiveMachine) -> Click | None:
    if isinstance(click := machine.reply, Click):
        machine.system.mouse, machine.system.mouse_polls = (wrap(click.x), wrap(click.y)), 0
        return click
    return None


@opcode("FlushClick")
def flush_click(machine: RealLiveMachine) -> None:
    """A click is reported once, so none is ever left over."""


@opcode("GetClick", "I I")
def get_click(machine: RealLiveMachine, *targets: Reference) -> Effect:
    if (click := _take_click(machine)) is None:
        return _CLICK
    fill(machine, targets, machine.system.mouse)
    return 1 if click.button == "left" else -1


@opcode("WaitClick", "i I I")
def wait_click(machine: RealLiveMachine, milliseconds: int, *targets: Reference) -> Effect:
    if machine.system.mouse_polls >= _POLLS_BEFORE_ASKING:
        return get_click(machine, *targets)
    machine.system.mouse_polls += 1
    wait(machine, milliseconds)
    fill(machine, targets, machine.system.mouse)
    return 0


@opcode("GetCursorPos", "I I I I")
def get_cursor_pos(machine: RealLiveMachine, *targets: Reference) -> Effect:
    button = click.button if (click := _take_click(machine)) else None
    if machine.system.mouse_polls >= _POLLS_BEFORE_ASKING:
        return _CLICK
    machine.system.mouse_polls += 1
    machine.clock.pass_time(FRAME_MS)
    buttons = [_RELEASED * (button == "left"), _RELEASED * (button == "right")]
    fill(machine, targets, [*machine.system.mouse, *buttons])
    return None


@opcode("DebugMessage", "i", "s")
def debug_message(machine: RealLiveMachine, value: int | bytes) -> None:
    """The text ``break`` stops a debugger. Any other engine only prints it."""
    address = machine.address
    machine.emit(Break(address) if value == b"break" else Printed(address, str(machine.shown(value))))


@opcode("LoadDLL", "i s")
def load_dll(machine: RealLiveMachine, slot: int, name: bytes) -> int:
    unload_dll(machine, slot)
    if is_babel(name) and 0 <= slot < _DLL_SLOTS:
        machine.system.babel_slots += (slot,)
    return 1


@opcode("UnloadDLL", "i")
def unload_dll(machine: RealLiveMachine, slot: int) -> None:
    machine.system.babel_slots = tuple(each for each in machine.system.babel_slots if each != slot)


def _seems_to_be_babel(machine: RealLiveMachine, slot: int, arguments: tuple[int, ...]) -> bool:
    """A game's own DLL may have a function 10 too, so that counts only if there is no display loop."""
    if machine.program.gameexe.data:
        return False
    if (apparent := machine.program.apparent_babel_slot) is not None:
        return slot == apparent
    return (
        len(arguments) == 2 and arguments[0] == 10 and (arguments[1] == -1 or is_string_address(arguments[1]))
    )


@opcode("CallDLL", *(" ".join("i" * count) for count in range(1, 7)))
def call_dll(machine: RealLiveMachine, slot: int, *arguments: int) -> Effect:
    if slot not in machine.system.babel_slots and _seems_to_be_babel(machine, slot, arguments):
        machine.note("rlbabel-assumed", f"with no Gameexe.ini, DLL {slot} is taken to be rlBabel")
        load_dll(machine, slot, b"rlBabel")
    if slot in machine.system.babel_slots and (result := machine.babel.call(*arguments)) is not None:
        return result
    return skip(machine, f"CallDLL({', '.join(map(str, (slot, *arguments[:1])))})")
