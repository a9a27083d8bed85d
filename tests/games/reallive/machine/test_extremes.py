"""Commands for pictures, sound and menus, with the ends of every range, never break the machine."""

import json
import os
from random import Random

import pytest

from oldbytes.debug import Control, run
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from oldbytes.games.reallive._bytecode import FUNCTIONS
from oldbytes.games.reallive._machine.opcodes import DECLARED, media_kind, object_command
from tests.games.reallive.machine.pictures import illustrated

NUMBERS = [0, 0, 1, 1, 1, 2, 3, -1, 7, 50, 100, 255, -300, 5000, 2**31 - 1, -(2**31) + 1]
NAMES = ["doll", "tiles", "digits", "walk", "second", "lost", "", "???", "?", "#s99999#x-5#d#c3##a"]


def forms():
    """By group, so that the many commands for objects do not crowd the others out."""
    groups = {}
    for name, function in FUNCTIONS.items():
        is_wanted = media_kind(function.opcode) or function.opcode.module in (3, 4)
        is_plain_object = function.opcode[:2] in [(1, 61), (1, 71), (1, 73), (1, 81), (1, 84)]
        found = DECLARED.get(name) or (is_plain_object and object_command(function.opcode))
        if found and is_wanted and name != "end":
            signatures = [each for each in found.signatures if set("".join(each)) <= set("isIS*")]
            groups.setdefault(function.opcode[:2], []).extend(
                (name, each, is_plain_object) for each in signatures
            )
    return [*groups.values(), *[groups[1, 81]] * 8, *[groups[1, 71]] * 2, *[groups[1, 33]] * 2]


def command(chance, groups):
    name, words, is_object = chance.choice(chance.choice(groups))
    values = {"I": "intA[1]", "S": "strS[1]"}
    arguments = [
        values.get(word) or (f'"{chance.choice(NAMES)}"' if word == "s" else str(chance.choice(NUMBERS)))
        for word in words
    ]
    if is_object and arguments:
        arguments[0] = str(chance.randrange(2))
    return f"{name}({', '.join(arguments)}) overload={FUNCTIONS[name].first_overload}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("OLDBYTES_RANDOM_SCENES", "6"))))
def test_any_values_give_a_frame_and_a_state(seed):
    chance, groups = Random(seed), forms()
    shown = 'objShow(0, 1);;objShow(1, 1);;"x";;pause'
    stretches = (";;".join([*(command(chance, groups) for _ in range(12)), shown]) for _ in range(20))
    machine = illustrated(";;".join(stretches), lenient=True)
    for _ in range(20):
        assert machine.picture(chance.choice([0, 40, 10**6])).shape == (120, 160, 3)
        machine.objects(), machine.object_at(5, 5), machine.sounds(), machine.next_change()
        before = machine.snapshot()
        restore_from_json(machine, json.loads(json.dumps(state_to_json(machine))))
        assert machine.snapshot() == before
        machine.take(Control("release", 5, 5, "left"))
        if machine.waiting:
            machine.answer(machine.waiting.choices[-1].number if machine.waiting.choices else 0)
        run(machine, lambda wait: None, max_steps=1000)
