"""Saved games, going back, and the system menu."""

from functools import partial

from oldbytes.debug import ScriptError

from ..engine import Engine
from ..engine.effects import Effect, Menu, Return, Savepoint, Stop
from ..engine.memory import (
    ALL_BANKS,
    FRESH_INTS,
    FRESH_STRINGS,
    SAVED_BANKS,
    Reference,
    joined,
)
from ..engine.state import Save
from ..numbers import field_of
from .arrays import fill, series
from .declaring import opcode
from .jumps import farcall, jump
from .time import date_at

SLOTS = range(1000)
HIDDEN, ENABLED, GREY = range(3)
ITEMS = range(32)
SAVE, LOAD, PREVIOUS, SKIP, AUTO, TITLE, QUIT, CLOSE, HIDE = 0, 1, 14, 25, 26, 28, 29, 30, 31
TOGGLES = {17: "ShowWeather", 18: "ShowObject1", 19: "ShowObject2"}
WORKING_ITEMS = (SAVE, LOAD, PREVIOUS, SKIP, AUTO, TITLE, QUIT, CLOSE, HIDE, *TOGGLES)
"""The others open dialogs of Windows."""
_MOST_PUSHED = 16


@opcode("Savepoint", "", "i")
def take_savepoint(engine: Engine, ignored: int = 0) -> None:
    engine.system.savepoint = engine.savepoint()


@opcode("ClearSavepoint")
def clear_savepoint(engine: Engine) -> None:
    engine.system.savepoint = None


@opcode("EnableAutoSavepoints")
def enable_savepoints(engine: Engine) -> None:
    engine.system.takes_savepoints = True


@opcode("DisableAutoSavepoints")
def disable_savepoints(engine: Engine) -> None:
    engine.system.takes_savepoints = False


@opcode("save", "i")
@opcode("save2", "i")
@opcode("save_always", "i")
@opcode("save_always2", "i")
def save(engine: Engine, slot: int) -> None:
    if slot not in SLOTS:
        raise ScriptError(f"there is no slot {slot} to save in: they are 0 to {SLOTS[-1]}", code="bad-index")
    system = engine.system
    others = {number: each for number, each in system.saves.items() if number != slot}
    saved = Save(system.savepoint or engine.savepoint(), date_at(engine, engine.clock.now_ms))
    system.saves = others | {slot: saved}


@opcode("load", "i")
@opcode("load2", "i")
@opcode("load_always", "i")
@opcode("load_always2", "i")
def load(engine: Engine, slot: int) -> Effect:
    """As in the engine, an empty slot loads nothing."""
    return saved.point if (saved := engine.system.saves.get(slot)) else None


@opcode("SaveExists", "i")
def has_save(engine: Engine, slot: int) -> int:
    return int(slot in engine.system.saves)


@opcode("LatestSave")
def latest_save(engine: Engine) -> int:
    return next(reversed(engine.system.saves), -1)


def title_of(saved: Save) -> bytes:
    return saved.point.scenery.title if saved.point.scenery else b""


def _describe_save(first: int, engine: Engine, slot: int, *targets: Reference) -> int:
    if saved := engine.system.saves.get(slot):
        fill(engine, targets[:8], saved.time[first:])
        for target in targets[8:]:
            engine.memory.write_string(*target, title_of(saved))
    return int(bool(saved))


opcode("SaveDate", "i I I I I")(partial(_describe_save, 0))
opcode("SaveTime", "i I I I I")(partial(_describe_save, 4))
opcode("SaveDateTime", "i" + " I" * 8)(partial(_describe_save, 0))
opcode("SaveInfo", "i" + " I" * 8 + " S")(partial(_describe_save, 0))


@opcode("GetSaveFlag", "i (iVVi)*")
def read_save(engine: Engine, slot: int, *requests: tuple[int, Reference, Reference, int]) -> int:
    saved, memory = engine.system.saves.get(slot), engine.memory
    for _, first, target, count in requests if saved else ():
        _, base, _, bits = ALL_BANKS[first.bank]
        if bool(bits) != bool(ALL_BANKS[target.bank].bits):
            raise ScriptError(f"{first} cannot be copied to {target}", code="bad-arguments")
        pages = saved.point.banks.get(base) if saved else None
        cells = memory.cells[base] if pages is None else joined(base, pages)
        for source, here in zip(series(engine, first, count), series(engine, target, count), strict=False):
            cell = cells[source.cell.position]
            if isinstance(cell, bytes):
                memory.write_string(*here, cell)
            else:
                memory.write_int(*here, cell if bits == 32 else field_of(cell, source.position, bits))
    return int(bool(saved))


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


@opcode("ClearPrevSelect")
def forget_selection(engine: Engine) -> None:
    engine.system.selection = None


@opcode("PushScreen", "i")
def push_screen(engine: Engine, window_animation: int) -> None:
    """A menu that the script draws keeps what it covers."""
    engine.system.pushed = (*engine.system.pushed[1 - _MOST_PUSHED :], engine.scenery())
    engine.console.close_all()


@opcode("PopScreen", "i i")
def pop_screen(engine: Engine, window_animation: int, sel: int) -> None:
    if pushed := engine.system.pushed:
        engine.stage, engine.console.state = pushed[-1].stage.copy(), pushed[-1].text.copy()
        engine.system.pushed = pushed[:-1]


@opcode("rtlButton")
@opcode("rtlCancel")
@opcode("rtlSystem")
def return_from_interruption(engine: Engine) -> Effect:
    system, depth = engine.system, len(engine.stack)
    text = next((text for at, text in system.interruptions if at == depth), None)
    system.interruptions = tuple(each for each in system.interruptions if each[0] < depth)
    if text:
        engine.console.state = text.copy()
    return Return(True, resumes=bool(text))


def routine_of(engine: Engine, key: str) -> Effect:
    """A call of the script's own routine that takes the place of the engine's, if there is one."""
    target = engine.numbers_of(key)
    return farcall(engine, *target[:2]) if target and engine.setting(f"{key}_MOD", 1) == [1] else None


@opcode("ContextMenu")
def context_menu(engine: Engine) -> Effect:
    is_replaced = engine.setting("CANCELCALL_MOD", 0) == [1]
    return (routine_of(engine, "CANCELCALL") if is_replaced else None) or Menu("system")


def _set_items(state: int, engine: Engine, *items: int) -> None:
    if not items:  # One value stands for all, since scripts switch the whole menu at every scene.
        engine.options.drop("Syscom")
        engine.options.set("Syscom", state)
    elif items[0] in ITEMS:
        engine.options.set(f"Syscom{items[0]}", state)


for _state, _verb in enumerate(["Hide", "Enable", "Disable"]):
    opcode(f"{_verb}Syscom", "i", "")(partial(_set_items, _state))


@opcode("SyscomEnabled", "i")
def item_state(engine: Engine, item: int) -> int:
    return engine.options.get(f"Syscom{item}", engine.options.get("Syscom", ENABLED))


@opcode("InvokeSyscom", "i", "i i")
def invoke(engine: Engine, item: int, value: int | None = None) -> Effect:
    if item in (SAVE, LOAD):
        own = routine_of(engine, "SYSTEMCALL_SAVE" if item == SAVE else "SYSTEMCALL_LOAD")
        return own or Menu("save" if item == SAVE else "load")
    if item in (PREVIOUS, TITLE, QUIT):
        return (
            engine.system.selection
            if item == PREVIOUS
            else return_to_menu(engine)
            if item == TITLE
            else Stop()
        )
    if item in (SKIP, AUTO):
        engine.set_mode("skip" if item == SKIP else "auto", True)
    elif item in TOGGLES:
        engine.options.set(
            TOGGLES[item], int(not engine.options.get(TOGGLES[item])) if value is None else value
        )
    elif item == HIDE:
        engine.console.state.is_hidden = True
    elif item != CLOSE:
        engine.note(
            "not-modelled", f"item {item} of the system menu is a dialog of Windows, which is not shown"
        )
    return None


for _name, _item in ("save", SAVE), ("load", LOAD):
    for _suffix in "", "_always":
        opcode(f"menu_{_name}{_suffix}")(partial(invoke, item=_item))
