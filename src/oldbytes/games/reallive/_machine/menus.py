"""The engine's own menus, which are offered as choices, and calls that interrupt a wait."""

from collections.abc import Iterator

from oldbytes.debug import Answer, Choice, SavedGame, Wait

from .engine.effects import Call, Effect, Menu
from .engine.state import OpenMenu
from .opcodes import saves
from .opcodes.mouse import CANCEL
from .stepper import Stepper

_LISTED_SLOTS = 10


def saved_games(machine: Stepper) -> list[SavedGame]:
    return [
        SavedGame(
            slot,
            machine.decode(machine.console.with_names(saves.title_of(saved))),
            "{0:04}-{1:02}-{2:02}T{4:02}:{5:02}:{6:02}".format(*saved.time),
        )
        for slot, saved in sorted(machine.system.saves.items())
    ]


def _system_items(machine: Stepper) -> Iterator[Choice]:
    for item in saves.ITEMS:
        setting, state = machine.program.gameexe.get(f"SYSCOM.{item}"), saves.item_state(machine, item)
        if setting and setting.strings and setting.fields[0].value != "N" and state != saves.HIDDEN:
            is_possible = item != saves.PREVIOUS or bool(machine.system.selection)
            is_enabled = state == saves.ENABLED and item in saves.WORKING_ITEMS and is_possible
            yield Choice(item, machine.decode(setting.strings[0]), is_enabled)


def _slots(machine: Stepper, *, is_saving: bool) -> Iterator[Choice]:
    used = {each.slot: f"{each.time.replace('T', ' ')} {each.title}" for each in saved_games(machine)}
    for slot in sorted({*used, *range(_LISTED_SLOTS * is_saving)}):
        yield Choice(slot, f"{slot}: {used.get(slot, '-')}")


def open_menu(machine: Stepper, menu: Menu, under: Wait | None = None) -> None:
    found = (
        _system_items(machine) if menu.kind == "system" else _slots(machine, is_saving=menu.kind == "save")
    )
    choices = [*found, CANCEL]
    if menu.kind == "system" and len(choices) == 1:
        _go_on(machine, None, under)
        return
    areas = machine.console.menu_areas(len(choices))
    machine.system.menu = OpenMenu(menu, under)
    placed = tuple(choice._replace(area=area) for choice, area in zip(choices, areas, strict=True))
    machine.wait(Wait("choice", placed, is_menu=True))


def choose(machine: Stepper, answer: Answer) -> None:
    assert machine.system.menu
    (menu, under), machine.system.menu = machine.system.menu, None
    effect: Effect = None
    if isinstance(answer, int) and answer != CANCEL.number:
        actions = {"system": saves.invoke, "save": saves.save, "load": saves.load}
        effect = actions[menu.kind](machine, answer)  # type: ignore[operator]
    _go_on(machine, effect, under)


def interrupt(machine: Stepper, effect: Effect) -> None:
    """Carry out what the player asked for in the middle of a wait."""
    under, machine.waiting, machine.status = machine.waiting, None, "ready"
    _go_on(machine, effect, under)


def _go_on(machine: Stepper, effect: Effect, under: Wait | None) -> None:
    if isinstance(effect, Menu):
        open_menu(machine, effect, under)
    elif under and effect is None:
        machine.wait(under)
    else:
        if under and isinstance(effect, Call):
            system, depth = machine.system, len(machine.stack) + 1
            outer = (each for each in system.interruptions if each[0] < depth)
            system.interruptions = (*outer, (depth, machine.console.state.copy()))
        machine.advance(effect)
