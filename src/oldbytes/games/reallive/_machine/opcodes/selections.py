"""Module Sel: the player's choices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from oldbytes.debug import Choice, ScriptError, Wait

from ..effects import Effect
from ..numbers import wrap
from .declaring import opcode

if TYPE_CHECKING:
    from ..machine import RealLiveMachine


class Offer(NamedTuple):
    """An option, with the arguments of the effects that apply to it, by their names."""

    text: bytes
    effects: Mapping[str, int]


def _ask(machine: RealLiveMachine, choices: Sequence[Choice]) -> Effect:
    machine.console.end_message()
    machine.system.selection = machine.savepoint()
    return Wait("choice", tuple(choices))


def select(machine: RealLiveMachine, offers: Sequence[Offer], *, in_window: bool) -> Effect:
    console = machine.console
    if isinstance(machine.reply, int):
        console.clear(console.state.window)
        return machine.reply
    shown = [(number, offer) for number, offer in enumerate(offers) if "hide" not in offer.effects]
    areas = console.option_areas(len(shown), in_window=in_window)
    choices = [
        Choice(number, machine.transform.decode(console.with_names(text)), "disable" not in effects, area)
        for (number, (text, effects)), area in zip(shown, areas, strict=True)
        if "blank" not in effects
    ]
    if not any(choice.enabled for choice in choices):
        raise ScriptError("this selection has no option that can be chosen", code="no-options")
    return _ask(machine, choices)


def _select_button(machine: RealLiveMachine, group: int, extra: Sequence[Choice]) -> Effect:
    if isinstance(machine.reply, int):
        return wrap(machine.reply)
    numbers = sorted({number for in_group, number in machine.system.buttons.values() if in_group == group})
    choices = [Choice(number, f"button {number}") for number in numbers]
    return _ask(machine, [*choices, *extra] if choices else [])


@opcode("select_objbtn", "i")
def select_button(machine: RealLiveMachine, group: int) -> Effect:
    return _select_button(machine, group, [])


@opcode("select_objbtn_cancel", "i", "i i")
def select_button_or_cancel(machine: RealLiveMachine, group: int, sound: int = 0) -> Effect:
    return _select_button(machine, group, [Choice(-1, "cancel")])


@opcode("objbtn_init", "i", "")
def prepare_buttons(machine: RealLiveMachine, group: int = 0) -> None:
    """It only resets how the buttons look."""
