"""The mouse, the keys, and button objects that the script polls.

In live mode these read what the player is doing. Otherwise a script that keeps polling asks for an answer,
and is then shown that click as a move, a press and a release.
"""

from oldbytes.debug import Choice, Click, Wait

from ..engine import Engine
from ..engine.clock import FRAME_MS, LIVE_FRAME_MS
from ..engine.effects import Effect, Sleep
from ..engine.memory import Reference
from ..engine.pointer import HELD
from ..numbers import wrap
from ..screen.sprites import button_under_pointer, buttons
from .arrays import fill
from .declaring import opcode
from .time import wait

CANCEL = Choice(-1, "cancel")

_CLICK = Wait("click")
_TURNS_BEFORE_ASKING = 300
"""A script that keeps looking at the mouse, for three seconds of its time, is waiting for a click."""
_TURNS_BEFORE_ASKING_AGAIN = 30
_STEPS_BEFORE_ASKING, _LEAST_TURNS = 10_000, 10
"""A loop that does much in each turn is asked sooner."""
_NO_BUTTON = -1


def button_choices(engine: Engine) -> list[Choice]:
    """The buttons that can be seen; or if there is none, all of the group."""
    found = [(each.button, each) for each in buttons(engine) if each.button is not None]
    shown = {
        number: Choice(number, f"button {number}", True, each.area) for number, each in found if each.is_shown
    }
    return sorted((shown or {number: Choice(number, f"button {number}") for number, _ in found}).values())


def _position(engine: Engine) -> list[int]:
    return [engine.pointer.x, engine.pointer.y]


def _begin_click(engine: Engine) -> None:
    pointer, reply = engine.pointer, engine.reply
    if isinstance(reply, Click):
        pointer.begin_click(Click(wrap(reply.x), wrap(reply.y), reply.button))
        return
    x, y, width, height = next(
        (c.area for c in button_choices(engine) if c.number == reply and c.area), (0,) * 4
    )
    is_cancel = reply == CANCEL.number
    pointer.begin_click(Click(int(x + width / 2), int(y + height / 2), "right" if is_cancel else "left"))
    pointer.aimed = None if is_cancel else reply


def _is_time_to_ask(engine: Engine) -> bool:
    pointer = engine.pointer
    if pointer.turns < _LEAST_TURNS:
        return False
    is_heavy = engine.steps - pointer.since_step >= _STEPS_BEFORE_ASKING
    is_same_menu = pointer.asked_at in pointer.pollers and pointer.turns >= _TURNS_BEFORE_ASKING_AGAIN
    return is_heavy or is_same_menu or pointer.turns >= _TURNS_BEFORE_ASKING


def _poll(engine: Engine) -> Wait | Sleep | None:
    """What to wait for first, if it is time to."""
    pointer = engine.pointer
    if engine.is_live and engine.reply is None and engine.place in engine.clock.pollers:
        return Sleep(LIVE_FRAME_MS, until="input", is_before=True)
    if engine.reply is not None:
        _begin_click(engine)
    if pointer.look(engine.place, engine.steps) and pointer.group is not None and pointer.left:
        pointer.decided = button_under_pointer(engine)
    if engine.is_live:
        engine.poll()
        return None
    if _is_time_to_ask(engine):
        pointer.asked_at = engine.place
        choices = button_choices(engine)
        return Wait("choice", (*choices, CANCEL), is_menu=True) if choices else _CLICK
    if len(pointer.pollers) == 1:
        engine.clock.pass_time(FRAME_MS)
    return None


@opcode("FlushClick")
def flush_click(engine: Engine) -> None:
    engine.pointer.flush()


@opcode("GetCursorPos", "I I I I")
def get_cursor_pos(engine: Engine, *targets: Reference) -> Effect:
    if asking := _poll(engine):
        return asking
    fill(engine, targets, [*_position(engine), engine.pointer.left, engine.pointer.right])
    return None


@opcode("GetClick", "I I")
def get_click(engine: Engine, *targets: Reference) -> Effect:
    if not isinstance(click := engine.reply, Click):
        return _CLICK
    engine.pointer.x, engine.pointer.y = wrap(click.x), wrap(click.y)
    fill(engine, targets, _position(engine))
    return 1 if click.button == "left" else -1


@opcode("WaitClick", "i I I")
def wait_click(engine: Engine, milliseconds: int, *targets: Reference) -> Effect:
    pointer = engine.pointer
    if engine.reply is not None:
        return get_click(engine, *targets)
    fill(engine, targets, _position(engine))
    if engine.is_live:
        return Wait("click", milliseconds=max(1, milliseconds))
    pointer.look(engine.place, engine.steps)
    return _CLICK if pointer.turns >= _TURNS_BEFORE_ASKING else wait(engine, milliseconds)._replace(result=0)


@opcode("GetPointer", "I I")
def get_pointer(engine: Engine, *targets: Reference) -> None:
    fill(engine, targets, _position(engine))


@opcode("SetCursorPos", "i i")
def set_pointer(engine: Engine, x: int, y: int) -> None:
    engine.pointer.x, engine.pointer.y = x, y


@opcode("CtrlPressed")
def is_control_held(engine: Engine) -> int:
    return int("control" in engine.pointer.keys)


@opcode("ShiftPressed")
def is_shift_held(engine: Engine) -> int:
    return int("shift" in engine.pointer.keys)


@opcode("objbtn_start", "i", "i i", "")
def start_buttons(engine: Engine, group: int = 0, sound: int = 0) -> None:
    engine.pointer.group, engine.pointer.decided = group, None


@opcode("objbtn_end")
def end_buttons(engine: Engine) -> None:
    engine.pointer.group = engine.pointer.decided = None


def _number(button: int | None) -> int:
    return _NO_BUTTON if button is None else button


@opcode("objbtn_hit")
def hit_button(engine: Engine) -> Effect:
    return _poll(engine) or _number(button_under_pointer(engine))


@opcode("objbtn_pushed")
def pushed_button(engine: Engine) -> Effect:
    return _poll(engine) or _number(button_under_pointer(engine) if engine.pointer.left == HELD else None)


@opcode("objbtn_decided")
def decided_button(engine: Engine) -> Effect:
    return _poll(engine) or _number(engine.pointer.decided)
