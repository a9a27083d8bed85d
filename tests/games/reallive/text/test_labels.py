"""Choices, titles, names and the labels of Gameexe.ini."""

import pytest

from oldbytes import RefusedError
from oldbytes.games.reallive._bytecode import Print, Quoted, Select
from tests.games.reallive.text.scripts import Game

CHOICES = """
    strcpy(strS[1999], "taken")
    title("Quay")
    SetName(1, "Ann")
    goto_if(intA[0]) ask
    intA[1] = 1
ask:
    marker
    select {
        option "Stay"
        option ""
        option "Swim" hide if (intA[0] == 3)
        option "Take " print(strS[5]) disable if (intA[0] > 5)
    }
    objOfText(3, "Score")
"""


def selection(game):
    return next(element for element in game.scenario().code if isinstance(element, Select))


def test_what_is_exported():
    assert Game(CHOICES).texts() == {
        "title1": "Quay",
        "name1": "Ann",
        "0001.choice1": "Stay",
        "0001.choice3": "Swim",
        "0001.choice4": "Take \\s{strS[5]}",
        "text1": "Score",
    }


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize(
    "text",
    ["plain, (yes)", 'Say "hi, you"', "\\m{A}'s \\l{AB, 2} \\i:3{intA[1] + 1}", "\\m{A}?", "Go 表", "表ソ"],
)
def test_any_label_comes_back_and_a_choice_is_one_piece(text, debug):
    game = Game(CHOICES, debug=debug)
    effects = [choice.effects for choice in selection(game).choices]
    for again in ("", "2"):
        texts = {id: again + text + "\\s{strS[5]}" * ("\\s" in old) for id, old in game.texts().items()}
        game.translate(texts)
        assert game.texts() == texts
    assert [choice.effects for choice in selection(game).choices] == effects
    for choice in selection(game).choices:
        (piece,) = choice.string.pieces
        assert isinstance(piece, Print) or (isinstance(piece, Quoted) and not piece.text.endswith(b"\\"))
    assert game.workspace.check() == []


def test_a_choice_is_built_where_every_route_passes_in_a_variable_that_the_game_does_not_use():
    game = Game(CHOICES, 'strcpy(strS[1997], "mine")')
    game.translate({"0001.choice4": "Prends \\s{strS[5]}"})
    listing = game.listing()
    start = listing.index("marker") - 3
    assert listing[start].endswith(":")
    assert listing[start + 1 : start + 3] == ['strcpy(strS[1993], "Prends ")', "strcat(strS[1993], strS[5])"]


def test_what_a_label_cannot_hold():
    game = Game(CHOICES)
    assert game.check({"0001.choice1": "a\\nb"}) == [("broken-code", "error")]
    assert game.check({"title1": "a\\\\"}) == [("unencodable", "error")]
    assert game.check({"0001.choice1": "x" * 21}) == [("overflow", "warning")]
    assert game.check({"Gameexe.CAPTION": "a\nb"}) == [("unencodable", "error")]
    game.translate({"Gameexe.CAPTION": 'a "b"'})
    assert game.catalog.message("Gameexe.CAPTION").text == "a “b”"


def test_gameexe_labels_change_and_nothing_else_does():
    settings = '; 注\r\n#CAPTION = "霧" ; c\r\n#REGNAME="x"\r\n'
    settings += '#SYSCOM.005=U:"Window"\r\n#NAME.A="名"\r\n#SAVE_TITLE=""'
    game = Game("", settings=settings, transform="western", rlbabel=True)
    assert [m.id for m in game.catalog.messages()] == [
        "Gameexe.CAPTION",
        "Gameexe.SYSCOM.005",
        "Gameexe.NAME.A",
    ]
    game.translate({"Gameexe.CAPTION": "Fog"})
    assert game.workspace.document("Gameexe.ini").data == settings.replace("霧", "Fog").encode("cp932")
    assert game.check({"Gameexe.SYSCOM.005": "Fenêtre"}) == [("garbled", "warning")]
    with pytest.raises(RefusedError, match="untranslated, it cannot be shown in western"):
        game.translate({"Gameexe.SYSCOM.005": "Fenêtre"})
    game.translate({"Gameexe.SYSCOM.005": "Fenêtre", "Gameexe.NAME.A": "Zoé"})
    assert [m.text for m in game.catalog.messages()] == ["Fog", "Fenêtre", "Zoé"]
    assert b"\n#NAME_ENC=2\r\n" in game.workspace.document("Gameexe.ini").data
