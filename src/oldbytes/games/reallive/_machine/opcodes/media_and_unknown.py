"""Commands that the machine does not carry out itself: graphics, sound, and whatever it does not know."""

from collections.abc import Sequence

from oldbytes.debug import Argument, Media, ScriptError, Skipped

from ..._bytecode import Opcode
from ..engine import Engine
from ..numbers import wrap
from ..operands import Datum

_MODULES = {
    **dict.fromkeys([(0, 1), (0, 5), (0, 6)], "Jmp"),
    (0, 2): "Sel",
    (0, 3): "Msg",
    (0, 4): "Sys",
    (1, 4): "Sys",
    (1, 10): "Str",
    (1, 11): "Mem",
    (1, 20): "Bgm",
    (1, 21): "Pcm",
    (1, 22): "Se",
    (1, 23): "Koe",
    (1, 26): "Mov",
    **dict.fromkeys([(1, 12), (1, 13)], "Shk"),
    **dict.fromkeys([(1, 30), (1, 31), (1, 33), (1, 40)], "Grp"),
    **{(type_, module): "Obj" for type_ in (1, 2) for module in (60, 61, 62, 71, 72, 81, 82, 84, 85, 90, 91)},
    **dict.fromkeys([(1, 34), (1, 73), (1, 74), (2, 73), (2, 74)], "Gan"),
    (1, 255): "Dbg",
    (2, 1): "DLL",
}
MODULES = sorted({*_MODULES.values(), "Other"})
_KINDS = {
    "Bgm": "music",
    "Pcm": "sound",
    "Se": "sound",
    "Koe": "voice",
    "Mov": "movie",
    "Grp": "graphics",
    "Obj": "graphics",
    "Shk": "animation",
    "Gan": "animation",
}
_PORTRAITS = (Opcode(0, 3, 1000), Opcode(0, 3, 1001))
_WITH_WORDS = {(33, 30), (71, 1200), (72, 1200), (81, 1024), (82, 1024)}
"""By module and number: the commands that draw a string."""
_BUTTON_OPTIONS = (Opcode(1, 81, 1064), Opcode(1, 82, 1064))

_PATIENCE = 5000
"""How often in a row a result that is not known is 0. A loop over a whole bank takes fewer turns."""
_GUESSES = (1, -1, 2, 3)
_MOST_SKIPS = 200_000


def module_of(opcode: Opcode) -> str:
    return _MODULES.get(opcode[:2], "Other")


def media_kind(opcode: Opcode) -> str | None:
    return "graphics" if opcode in _PORTRAITS else _KINDS.get(module_of(opcode))


def _argument(engine: Engine, datum: Datum) -> Argument:
    if isinstance(datum, tuple):
        return tuple([_argument(engine, item) for item in datum])
    return engine.shown(datum)


def perform_outside(engine: Engine, opcode: Opcode, name: str, data: Sequence[Datum]) -> int | None:
    """Hand a command to the renderer. With none, nothing is ever playing, and so every answer is 0."""
    match data:
        case (int(item), _, _, int(group), int(number)) if opcode in _BUTTON_OPTIONS:
            engine.system.buttons = engine.system.buttons | {item & 0xFFF: (group, number)}
    arguments = tuple([_argument(engine, datum) for datum in data])
    command = Media(engine.address, media_kind(opcode) or "", name, arguments, opcode[1:] in _WITH_WORDS)
    if (result := engine.perform(command)) is not None:
        return wrap(result)
    return _made_up_result(engine, name) if engine.is_result_used() else None


def skip(engine: Engine, name: str) -> int | None:
    engine.emit(Skipped(engine.address, name))
    if engine.is_result_used():
        return _made_up_result(engine, name)
    if _count_turn(engine) > _MOST_SKIPS:
        raise _stuck(name)
    return None


def _count_turn(engine: Engine) -> int:
    """How often this instruction has run since the player was last asked for anything.

    A turn that showed a message, such as "please wait", counts as many.
    """
    turns, messages = engine.system.turns, engine.console.state.messages
    count, messages_then = turns.get(engine.place, (0, messages))
    count += 1 if messages == messages_then else _PATIENCE // 4
    turns[engine.place] = count, messages
    return count


def _made_up_result(engine: Engine, name: str) -> int:
    overdue = _count_turn(engine) - _PATIENCE
    if overdue <= 0:
        engine.note(
            "unknown-result", f"the script uses the result of {name}, which is not known; it is given 0"
        )
        return 0
    if overdue > _PATIENCE:
        raise _stuck(name)
    engine.note("unknown-wait", f"the script seems to wait for {name} to change; it is given other results")
    return _GUESSES[(overdue - 1) // (_PATIENCE // len(_GUESSES))]


def _stuck(name: str) -> ScriptError:
    return ScriptError(f"the script keeps waiting on {name}, which this machine does not have", code="stuck")
