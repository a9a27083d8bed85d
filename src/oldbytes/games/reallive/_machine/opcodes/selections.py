"""Module Sel: the player's choices."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oldbytes.debug import Choice, ScriptError, Wait

from ..engine import Engine
from ..engine.effects import Effect
from ..numbers import wrap
from .declaring import opcode


class Offer(NamedTuple):
    """An option, with the arguments of the effects that apply to it, by their names."""

    text: bytes
    effects: Mapping[str, int]


def _ask(engine: Engine, choices: Sequence[Choice]) -> Effect:
    engine.console.end_message()
    engine.system.selection = engine.savepoint()
    return Wait("choice", tuple(choices))


def select(engine: Engine, offers: Sequence[Offer], *, in_window: bool) -> Effect:
    console = engine.console
    if isinstance(engine.reply, int):
        console.clear(console.state.window)
        return engine.reply
    shown = [(number, offer) for number, offer in enumerate(offers) if "hide" not in offer.effects]
    areas = console.option_areas(len(shown), in_window=in_window)
    choices = [
        Choice(number, engine.transform.decode(console.with_names(text)), "disable" not in effects, area)
        for (number, (text, effects)), area in zip(shown, areas, strict=True)
        if "blank" not in effects
    ]
    if not any(choice.enabled for choice in choices):
        raise ScriptError("this selection has no option that can be chosen", code="no-options")
    return _ask(engine, choices)


def _select_button(engine: Engine, group: int, extra: Sequence[Choice]) -> Effect:
    if isinstance(engine.reply, int):
        return wrap(engine.reply)
    numbers = sorted({number for in_group, number in engine.system.buttons.values() if in_group == group})
    choices = [Choice(number, f"button {number}") for number in numbers]
    return _ask(engine, [*choices, *extra] if choices else [])


@opcode("select_objbtn", "i")
def select_button(engine: Engine, group: int) -> Effect:
    return _select_button(engine, group, [])


@opcode("select_objbtn_cancel", "i", "i i")
def select_button_or_cancel(engine: Engine, group: int, sound: int = 0) -> Effect:
    return _select_button(engine, group, [Choice(-1, "cancel")])


@opcode("objbtn_init", "i", "")
def prepare_buttons(engine: Engine, group: int = 0) -> None:
    """It only resets how the buttons look."""
