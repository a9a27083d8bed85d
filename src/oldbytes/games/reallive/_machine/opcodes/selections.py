"""Module Sel: the player's choices."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oldbytes.debug import Area, Choice, ScriptError, Wait

from ..engine import Engine
from ..engine.assets import file_name
from ..engine.effects import Effect
from ..numbers import wrap
from .declaring import opcode
from .mouse import CANCEL, button_choices

_IN_OWN_WINDOW, _IN_TEXT_WINDOW = 0, 1
_WITH_BUTTONS = (2, 3)


class Offer(NamedTuple):
    """An option, with the arguments of the effects that apply to it, by their names."""

    text: bytes
    effects: Mapping[str, int]


def _ask(engine: Engine, choices: Sequence[Choice], *, is_menu: bool = False) -> Effect:
    engine.console.end_message()
    engine.system.selection = engine.savepoint()
    if engine.allows_savepoint(1, "SAVEPOINT_SELCOM"):
        engine.system.savepoint = engine.system.selection
    return Wait("choice", tuple(choices), is_menu=is_menu)


def _button_areas(engine: Engine, count: int) -> list[Area] | None:
    """Where ``#SELBTN`` puts the options, if the game has their picture."""
    name = file_name(engine.program.gameexe.string("SELBTN.0.NAME") or b"")
    engine.assets.require("picture", name)
    if not engine.assets.size(name):
        return None
    width, height, _, _ = engine.assets.pattern(name, 0)
    x, y = engine.setting("SELBTN.0.BASEPOS", 0, 0)
    step_x, step_y = engine.setting("SELBTN.0.REPPOS", 0, height)
    centres_x, centres_y = engine.setting("SELBTN.0.CENTERING", 0, 0)
    x = (engine.size[0] - width - step_x * (count - 1)) // 2 if centres_x else x
    y = (engine.size[1] - height - step_y * (count - 1)) // 2 if centres_y else y
    return [Area(x + at * step_x, y + at * step_y, width, height) for at in range(count)]


def select(engine: Engine, offers: Sequence[Offer], kind: int, window: int | None = None) -> Effect:
    """``kind`` is the opcode's number."""
    console = engine.console
    current = console.state.window
    own = (engine.setting("DEFAULT_SEL_WINDOW", current)[0] if window is None else window) & 0xFF
    has_own = kind == _IN_OWN_WINDOW and own != current and console.style_of(own).is_stated
    if isinstance(engine.reply, int):
        console.clear(console.state.window)
        console.state.has_buttons = False
        if has_own:
            console.pane_of(own).is_open = False
        return engine.reply
    shown = [(number, offer) for number, offer in enumerate(offers) if "hide" not in offer.effects]
    buttons = _button_areas(engine, len(shown)) if kind in _WITH_BUTTONS else None
    console.state.has_buttons = buttons is not None
    if has_own or kind == _IN_TEXT_WINDOW:
        areas = console.option_areas(len(shown), own if has_own else current)
    else:
        areas = buttons or console.menu_areas(len(shown))
    choices = [
        Choice(number, engine.decode(console.with_names(text)), "disable" not in effects, area)
        for (number, (text, effects)), area in zip(shown, areas, strict=True)
        if "blank" not in effects
    ]
    if not any(choice.enabled for choice in choices):
        raise ScriptError("this selection has no option that can be chosen", code="no-options")
    return _ask(engine, choices)


def _select_button(engine: Engine, group: int, extra: Sequence[Choice]) -> Effect:
    if isinstance(engine.reply, int):
        engine.pointer.group = None
        return wrap(engine.reply)
    engine.pointer.group = group
    choices = button_choices(engine)
    return _ask(engine, [*choices, *extra] if choices else [], is_menu=True)


@opcode("select_objbtn", "i")
def select_button(engine: Engine, group: int) -> Effect:
    return _select_button(engine, group, [])


@opcode("select_objbtn_cancel", "i", "i i")
def select_button_or_cancel(engine: Engine, group: int, sound: int = 0) -> Effect:
    return _select_button(engine, group, [CANCEL])


@opcode("objbtn_init", "i", "")
def prepare_buttons(engine: Engine, group: int = 0) -> None:
    """It only resets how the buttons look."""
