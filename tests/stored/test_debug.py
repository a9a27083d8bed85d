"""A recording, a dump and a symbol file of version 1, with the scenario that they were made from."""

from pathlib import Path

import pytest

import oldbytes
from oldbytes.debug import Address, Debugger

SAMPLE = Path(__file__).parent / "samples" / "debugger-1"
LAST_STEP = 5216
MEMORY = {
    "intA[0]": 2600,
    "intA[1]": 487,  # a random number
    "intA[2]": 4,
    "intA[3]": 1,  # the choice
    "intA[4]": 25,  # a tweak; a jump then passed over intA[5]
    "intA[6]": 1,
    "intA[9]": 42,  # set in the debugger
    "intB[0]": 320,  # the click
    "intB[1]": 240,
    "intD[0]": 5,  # from the setup
    "intL[0]": 1,
    "strS[0]": "渡し",
}


@pytest.fixture
def game():
    with oldbytes.open(SAMPLE / "SEEN0001.TXT") as workspace:
        yield workspace


def test_the_recording_replays_with_every_kind_of_entry(game):
    debugger = Debugger.open(SAMPLE / "ferry.obrec", game)
    assert (debugger.machine.steps, debugger.history) == (0, range(LAST_STEP + 1))
    assert (debugger.resume().reason, debugger.machine.steps) == ("fault", LAST_STEP)
    assert (debugger.machine.variables(), debugger.machine.switched_off) == (MEMORY, {"Mem"})


def test_the_dump_opens_at_its_fault_with_its_past(game):
    debugger = Debugger.open(SAMPLE / "ferry.obdump", game)
    assert (debugger.machine.fault.code, debugger.machine.variables()) == ("bad-index", MEMORY)
    assert debugger.last_write("intA[1]").new == 487
    debugger.go_to(50)
    assert debugger.evaluate("turns") == 24


def test_the_dump_can_be_looked_at_without_its_game():
    debugger = Debugger.open(SAMPLE / "ferry.obdump")
    assert {name: debugger.evaluate(name) for name in MEMORY} == MEMORY
    assert [(each.name, each.arguments) for each in debugger.stack()] == [
        ("SEEN0001.pay", (1,)),
        ("SEEN0001.entry_0", ()),
    ]
    assert debugger.recent(1)[0].text == "intC[intL[0] - 2] = 1"


def test_both_find_their_game_beside_them(cli):
    for name in "ferry.obrec", "ferry.obdump":
        assert (
            "intA[1]: 0 -> 487" in cli("debug", SAMPLE / name, "-c", "continue", "-c", "who intA[1]").stdout
        )


def test_the_symbols_give_names_notes_and_source(game):
    debugger = Debugger.launch(game, symbols=[SAMPLE / "ferry.obsym"])
    code = debugger.code
    assert (code.locate("dice"), code.locate("pay")) == (Address(1, 79), Address(1, 295))
    assert code.source(1).lines[code.line_of(Address(1, 79)) - 1] == "    rnd(0, 999)"
    assert (code.notes(1), code.variable_names) == ({295: "The fare is paid here"}, {"turns": "intA[0]"})
