"""The rest of module Sys, debugging output and calls of DLLs."""

from functools import partial

from oldbytes.debug import Break, Choice, Media, Printed, Wait

from ..._rlbabel import is_babel
from ..engine import Engine
from ..engine.effects import Effect, Stop
from ..engine.memory import LOCAL_NAMES, NAMES, Reference
from ..engine.windows.rlbabel_dll import is_string_address
from .declaring import opcode
from .media_and_unknown import skip

_DLL_SLOTS = 256


@opcode("title", "s")
def title(engine: Engine, text: bytes) -> None:
    engine.system.title = text
    shown = engine.decode(engine.console.with_names(text))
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


def _get_name(bank: int, engine: Engine, index: int, target: Reference) -> None:
    engine.memory.write_string(*target, engine.memory.read_string(bank, index))


def _set_name(bank: int, engine: Engine, index: int, name: bytes) -> None:
    engine.memory.write_string(bank, index, name)


for _kind, _bank in (("Name", NAMES), ("LocalName", LOCAL_NAMES)):
    opcode(f"Get{_kind}", "i S")(partial(_get_name, _bank))
    opcode(f"Set{_kind}", "i s")(partial(_set_name, _bank))


@opcode("MessageBox", "s i", "s s")
def message_box(engine: Engine, *texts: int | bytes) -> None:
    engine.perform(Media(engine.address, "graphics", "MessageBox", tuple(map(engine.shown, texts)), True))


@opcode("OpenFile", "s")
def open_file(engine: Engine, name: bytes) -> None:
    engine.note(
        "not-modelled", f"the script opens {engine.decode(name)!r} in another program, which is not done"
    )


@opcode("CheckDisc", "s i s")
def check_disc(engine: Engine, *_: int | bytes) -> int:
    engine.note("not-modelled", "the script checks for the game's disc, and is given 1")
    return 1


@opcode("MessageBoxOkCancel", "s i", "s s")
def confirm(engine: Engine, title: bytes, text: int | bytes) -> Effect:
    if isinstance(engine.reply, int):
        return engine.reply
    engine.note("not-modelled", "the engine's results for OK and Cancel are not known; they are 0 and 1 here")
    texts = f"{engine.shown(title)}: {engine.shown(text)}", "OK", "Cancel"
    rows = zip((-1, 0, 1), texts, (False, True, True), engine.console.menu_areas(3), strict=True)
    return Wait("choice", tuple(Choice(*row) for row in rows))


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
