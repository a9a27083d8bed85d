"""Dialogue in a game that has rlBabel already."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.reallive.text.scripts import Game, display_routine


def dialogue(slot):
    return f"""
    marker
    strout(strS[1901])
    strcpy(strS[1900], "\\x01Ann\\x02\\x08Hi.\\x08\\x03Next\\x05\\x03\\x09last\\x0A ＊Ａ\\x0603 ")
    gosub show
    pause
    marker
    strout(strS[1901])
    strout(strS[1901])
    strcpy(strS[1900], "I count ")
    CallDLL({slot}, 10, 1181548)
    itoa(intA[0], strS[1903], 3)
    CallDLL({slot}, 11, 1181551)
    CallDLL({slot}, 11, intA[1] | 1179648)
    gosub draw
    spause
    strout(strS[1901])
    CallDLL({slot}, 10, -1)
    CallDLL({slot}, 11, 1179653)
    gosub draw
    pause
    marker
    strout(strS[1901])
    gosub draw
    FontColour(1)
    strcpy(strS[1900], "A \\x1Fword")
    gosub show
    strcpy(strS[1900], "its note")
    CallDLL({slot}, 22, 1181548)
    FontColour
    FontColour
    pause
    strcpy(strS[1902], "Stay ")
    strcpy(strS[1903], "Take ")
    strcat(strS[1903], strS[5])
    strcpy(strS[1903]) overload=0 argc=2
    strout(strS[1901])
    DisableAutoSavepoints
    CallDLL({slot}, 200, -1, 1181550, 1181551)
    marker
    select {{
        option print(strS[1902])
        option print(strS[1903])
    }}
    strcpy(strS[1900], "BG01")
    gosub own_dll
    end
own_dll:
    CallDLL({(slot + 1) % 4}, 10, 1181548)
    ret
    {display_routine(slot)}"""


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize("slot", [0, 1, 3])
def test_dialogue_comes_out_and_goes_back_in(slot, debug):
    game = Game(dialogue(slot), debug=debug)
    assert game.texts() == {
        "0001": '"Hi."\\nNext\\r\\blast\\u \\m{A}\\e{3}',
        "0002": "I count \\i:3{intA[0]}\\s{strS[intA[1]]}\\p\\s{strS[5]}",
        "0003": "\\c{1}A \\g{word}={its note}\\c{}",
        "0004.choice1": "Stay",
        "0004.choice2": "Take \\s{strS[5]}",
    }
    texts = {id: f'{text}, and a "much" longer text' for id, text in game.texts().items()}
    game.translate(texts | {"0001.speaker": "Anne"})
    assert (game.texts(), game.messages()["0001"].speaker) == (texts, "Anne")
    calls = [line for line in game.listing() if line.startswith("CallDLL")]
    assert sum(not line.startswith(f"CallDLL({slot},") for line in calls) == 1
    assert "br" not in game.listing(), "rlBabel does its own wrapping"
    assert game.workspace.check() == []


def test_a_plain_line_changes_in_its_string_only():
    game = Game(dialogue(1))
    before = game.listing()
    game.translate({"0001": '"Salut" \\m{A}'})
    changed = [new for old, new in zip(before, game.listing(), strict=True) if old != new]
    assert changed == ['strcpy(strS[1900], "\\x01Ann\\x02\\x08Salut\\x08 ＊Ａ ")']


def test_a_speaker_changes_without_its_line():
    game = Game(dialogue(0))
    before = game.scenario().data
    game.translate({"0001.speaker": "Eve"})
    assert game.scenario().data == before.replace(b"Ann", b"Eve")


PIECES = [
    "a b",
    '"',
    "表",
    "\\\\ x",
    "\\n",
    "\\p",
    "\\a",
    "\\wait{9}",
    "\\i{intB[2]}",
    "\\s{strK[0]}",
    "\\g{x}={y}",
]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES), max_size=6),
    st.lists(st.sampled_from(PIECES), max_size=3),
    st.booleans(),
)
def test_any_translation_comes_back(before, after, debug):
    game = Game(dialogue(1), debug=debug)
    text = "".join([*before, "\\m{A}", *after])
    expected = game.texts() | {"0001": text}
    game.translate({"0001": text})
    assert game.texts() == expected


@pytest.mark.parametrize("prefix", ["kinetic_", "alt_"])
def test_a_game_whose_jumps_are_in_another_module_keeps_them(prefix):
    source = 'marker\nstrout(strS[1901])\nstrcpy(strS[1900], "Hi")\ngosub show\npause\n' + display_routine(1)
    game = Game(re.sub(r"\b(?=(goto|gosub|ret)\b)", prefix, source))
    assert game.texts() == {"0001": "Hi"}
    game.translate({"0001": "Ho \\i{intA[0]}\\pHa"})
    assert game.texts() == {"0001": "Ho \\i{intA[0]}\\pHa"}
    assert [line.split()[0] for line in game.listing() if "gosub" in line] == [f"{prefix}gosub"] * 2
