"""Telling of the commands for graphics and sound, and skipping those that are not known."""

from collections.abc import Callable, Sequence

from oldbytes.debug import Argument, Media, ScriptError, Skipped

from ..._bytecode import Opcode
from ..engine import Engine
from ..engine.memory import Reference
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
    **dict.fromkeys([(1, 30), (1, 31), (1, 33), (1, 40), (1, 41)], "Grp"),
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

_PATIENCE = 5000
"""How often in a row a result that is not known is 0. A loop over a whole bank takes fewer turns."""
_GUESSES = (1, -1, 2, 3)
_MOST_SKIPS = 200_000


def module_of(opcode: Opcode) -> str:
    return _MODULES.get(opcode[:2], "Other")


def media_kind(opcode: Opcode) -> str | None:
    return "graphics" if opcode in _PORTRAITS else _KINDS.get(module_of(opcode))


def _argument(engine: Engine, datum: Datum) -> Argument:
    if isinstance(datum, Reference):
        return str(datum)
    if isinstance(datum, tuple):
        return tuple([_argument(engine, item) for item in datum])
    return engine.shown(datum)


def announcer(engine: Engine, opcode: Opcode, name: str) -> Callable[[Sequence[Datum]], int | None]:
    """What tells the listeners and the renderer of the command here, and gives the renderer's result."""
    address, kind, has_words = engine.address, media_kind(opcode) or "", opcode[1:] in _WITH_WORDS
    latest: tuple[Sequence[Datum] | None, Media] = None, Media(address, kind, name)

    def announce(data: Sequence[Datum]) -> int | None:
        nonlocal latest
        if data != latest[0]:
            arguments = tuple([each if type(each) is int else _argument(engine, each) for each in data])
            latest = data, Media(address, kind, name, arguments, has_words)
        result = engine.perform(latest[1])
        return None if result is None else wrap(result)

    return announce


def skip(engine: Engine, name: str, tested: str | None = None) -> int | None:
    """``tested`` is a variable that the command is given, and that a branch then rests on."""
    engine.emit(Skipped(engine.address, name))
    if tested:
        engine.note(
            "unknown-result", f"a branch rests on {tested}, which {name} may set; it is left as it was"
        )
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
