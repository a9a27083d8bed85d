"""What the pointer, the keys and real time do to a machine that waits."""

from dataclasses import replace

from oldbytes.core import InvalidValueError, NotFoundError
from oldbytes.debug import Click, Control, Wait

from . import menus
from .engine.mixer import VOICE
from .engine.pointer import HELD, RELEASED, UP, Button
from .numbers import wrap
from .opcodes import saves
from .opcodes.media.sound import left_ms, play_interface_sound
from .opcodes.mouse import CANCEL
from .opcodes.settings import reading_ms
from .screen.sprites import button_under_pointer, buttons
from .screen.windows import window_buttons
from .stepper import Stepper

_NAMES = {
    "press": ("left", "right"),
    "release": ("left", "right"),
    "key_down": ("enter", "space", "control", "shift"),
    "key_up": ("enter", "space", "control", "shift"),
    "mode": ("live", "skip", "auto"),
}
_SKIPPING_MS = 20
_LONGEST_MS = (1 << 31) - 1


def timed(machine: Stepper, wait: Wait) -> Wait:
    """The wait, with how long skipping or auto mode lets it last. Skipping ends at a choice."""
    if wait.kind == "choice" and not machine.system.menu:
        machine.set_mode("skip", False)
    if wait.kind != "pause" or not (machine.is_live or wait.milliseconds):
        return wait
    state, milliseconds = machine.console.state, None
    if machine.is_live and not (state.is_hidden or state.browsing):
        if machine.is_skipping and machine.options.get("SkipAllowed", 1):
            milliseconds = _SKIPPING_MS
        elif machine.options.get("AutoMode"):
            milliseconds = max(1, reading_ms(machine), left_ms(machine, VOICE))
    return replace(wait, milliseconds=milliseconds)


def _check(machine: Stepper, control: Control) -> None:
    if (names := _NAMES.get(control.kind)) and control.name not in names:
        raise InvalidValueError(f"expected {' or '.join(names)} for {control.kind}, found {control.name!r}")
    if not 0 <= control.after_ms <= _LONGEST_MS:
        raise InvalidValueError(
            f"expected from 0 to {_LONGEST_MS:,} milliseconds, found {control.after_ms:,}"
        )
    if control.kind == "load" and control.number not in machine.system.saves:
        raise NotFoundError(f"no game is saved in slot {control.number}")
    if control.kind == "save" and control.number not in saves.SLOTS:
        raise InvalidValueError(f"expected a slot from 0 to {saves.SLOTS[-1]}, found {control.number}")


def take(machine: Stepper, control: Control) -> None:
    _check(machine, control)
    machine.clock.pass_time(control.after_ms)
    system, pointer, kind = machine.system, machine.pointer, control.kind
    if (wait := machine.waiting) and wait.milliseconds is not None:
        remaining_ms = max(0, wait.milliseconds - control.after_ms)
        machine.waiting = replace(wait, milliseconds=remaining_ms)
        system.sleep = system.sleep and system.sleep._replace(milliseconds=remaining_ms)
    if kind in ("move", "press", "release"):
        _point(machine, control)
    elif kind in ("key_down", "key_up"):
        pointer.keys = tuple(
            sorted({*pointer.keys} - {control.name} | {*[control.name] * (kind == "key_down")})
        )
        if kind == "key_down":
            _press_key(machine, control.name)
    elif kind == "mode":
        machine.set_mode(control.name, bool(control.number))
    elif kind == "save":
        saves.save(machine, control.number)
    elif kind == "load":
        system.sleep = system.menu = machine.fault = machine.waiting = None
        menus.interrupt(machine, saves.load(machine, control.number))
    if kind == "mode" or control.name == "control":
        _retime(machine)
    _end_if_due(machine, is_input=kind != "time")


def _retime(machine: Stepper) -> None:
    if machine.waiting and machine.waiting.kind == "pause":
        machine.waiting = timed(machine, machine.waiting)


def _end_if_due(machine: Stepper, *, is_input: bool) -> None:
    wait, sleep = machine.waiting, machine.system.sleep
    if sleep and sleep.until == "input" and is_input:
        machine.system.sleep = sleep._replace(milliseconds=0)
        machine.answer()
    elif wait and wait.kind == "click" and wait.milliseconds == 0:
        machine.waiting, machine.status = None, "ready"
        machine.advance(0)
    elif wait and (wait.milliseconds == 0 or (sleep and (machine.is_skipping or not machine.is_live))):
        machine.answer()


def _point(machine: Stepper, control: Control) -> None:
    pointer = machine.pointer
    pointer.x, pointer.y, pointer.aimed = wrap(control.x), wrap(control.y), None
    button: Button = "right" if control.name == "right" else "left"
    if control.kind == "press":
        pointer.set_button(button, HELD)
    elif control.kind == "release":
        pointer.set_button(button, UP)
        if not _click(machine, button):
            pointer.set_button(button, RELEASED)
            pointer.decided = button_under_pointer(machine) if button == "left" else pointer.decided


def _press_key(machine: Stepper, key: str) -> None:
    wait, state = machine.waiting, machine.console.state
    if key == "space" and wait and wait.kind in ("pause", "choice"):
        state.is_hidden = not state.is_hidden
        _retime(machine)
    elif key == "enter" and wait and wait.kind != "choice":
        _click(machine, "left", is_pointing=False)


def _click(machine: Stepper, button: Button, *, is_pointing: bool = True) -> bool:
    """Whether the engine took the click. If not, it is left for the script to poll."""
    wait, sleep, pointer = machine.waiting, machine.system.sleep, machine.pointer
    if sleep and sleep.until == "click":
        result = None if sleep.result is None else 1 if button == "left" else -1
        machine.system.sleep = sleep._replace(milliseconds=0, result=result)
        machine.stage.transition = None
        machine.answer()
    elif not wait or sleep:
        return False
    elif wait.kind == "click":
        machine.answer(Click(pointer.x, pointer.y, button))
    elif machine.console.state.is_hidden:
        machine.console.state.is_hidden = False
        _retime(machine)
    elif button == "right":
        _right_click(machine, wait)
    elif not (is_pointing and not machine.system.menu and _press_window_button(machine)):
        _left_click(machine, wait)
    return True


def _right_click(machine: Stepper, wait: Wait) -> None:
    if any(each.number == CANCEL.number and each.enabled for each in wait.choices):
        machine.answer(CANCEL.number)
    elif not any(depth <= len(machine.stack) for depth, _ in machine.system.interruptions):
        machine.guarded(lambda: menus.interrupt(machine, saves.context_menu(machine)))


def _left_click(machine: Stepper, wait: Wait) -> None:
    pointer, state = machine.pointer, machine.console.state
    if state.browsing or (wait.kind == "pause" and "skip" in machine.system.modes):
        state.browsing = 0
        machine.set_mode("skip", False)
        _retime(machine)
    elif wait.kind == "pause":
        machine.answer(Click(pointer.x, pointer.y))
    elif pointer.group is not None and not machine.system.menu:
        if (number := button_under_pointer(machine)) in [each.number for each in wait.choices]:
            sound = next(each.details["button_sound"] for each in buttons(machine) if each.button == number)
            play_interface_sound(machine, int(sound))
            machine.answer(number)
    elif hit := [c for c in wait.choices if c.enabled and c.area and c.area.holds(pointer.x, pointer.y)]:
        machine.answer(hit[-1].number)


def _press_window_button(machine: Stepper) -> bool:
    pointer, state = machine.pointer, machine.console.state
    found = (each for window in machine.console.open_panes() for each in window_buttons(machine, window))
    match next((each.name for each in found if each.area.holds(pointer.x, pointer.y)), None):
        case None:
            return False
        case "CLEAR":
            state.is_hidden = True
        case "MSGBKLEFT":
            # The latest message is still in the window.
            state.browsing = min(max(state.browsing, not state.words) + 1, len(state.backlog))
        case "MSGBKRIGHT":
            state.browsing = state.browsing - 1 if state.browsing > 1 + (not state.words) else 0
        case "READJUMP":
            machine.set_mode("skip", "skip" not in machine.system.modes)
        case "AUTOMODE":
            machine.set_mode("auto", not machine.options.get("AutoMode"))
        case name:
            machine.guarded(
                lambda: menus.interrupt(machine, saves.routine_of(machine, f"WBCALL.{name[-3:]}"))
            )
    _retime(machine)
    return True
