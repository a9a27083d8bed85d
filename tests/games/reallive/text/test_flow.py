"""Strings that reach the screen through variables, and the window that each message is shown in."""

import pytest

from tests.games.reallive.text.scripts import SETTINGS, Game, display_routine

WINDOWS = SETTINGS + "#WINDOW.001.MOJI_CNT=5,4\r\n#WINDOW.002.MOJI_CNT=30,1\r\n"
SAY = 'marker\n"Words."\npause\n'


def found(*sources):
    game = Game(*sources)
    return [m.text for m in game.catalog.messages("strings")], [
        m.text for m in game.catalog.doubtful_messages()
    ]


@pytest.mark.parametrize(
    "sources",
    [
        ['strcpy(strS[11], "Text")\nmarker\nstrout(strS[11])\npause'],
        ['strcpy(strS[1600 + intF[0]], "Text")\nfarcall(2)', "objOfText(1, strS[1600 + intF[1]])\nrtl"],
        [
            'strcpy(strS[51], "Text")\nstrcpy(strS[50], "")\nfarcall(2)',
            "objOfText(1, strS[intF[1] + 50])\nrtl",
        ],
        [
            'strcat(strS[1], "Text")\npause\nstrcpy(strM[2], strS[1])\n'
            "hantozen(strM[2], strS[3])\npause\ntitle(strS[3])"
        ],
        ['farcall_with(2, 0, special<0> 5, special<1> "Text")', "strout(strK[0])\nrtl"],
        ['strout("Text")\nbgmLoop("Some tune")\nDebugMessage("Not this")'],
        ['MessageBox("Text", "...")'],
        ['MessageBoxOkCancel("Text", "...")'],
        [
            'strcpy(strS[0], "Sea")\ngosub draw\nstrcpy(strS[0], "Text")\ngoto show\n'
            "draw:\ngrpOpenBg(strS[0], 0)\nret\nshow:\nstrout(strS[0])"
        ],
        ['strcpy(strS[4], "Text")\nmarker\nCallDLL(0, 10, 1179652)\ngosub draw\npause' + display_routine(0)],
    ],
)
def test_a_string_is_followed_to_where_it_is_shown_and_translated_there(sources):
    assert found(*sources) == (["Text"], [])
    game = Game(*sources)
    (message,) = game.catalog.messages("strings")
    game.translate({message.id: 'A "long" \\m{A} 表'})
    assert [(m.id, m.text) for m in game.catalog.messages("strings")] == [(message.id, "A “long” \\m{A} 表")]
    assert [problem.code for problem in game.workspace.check() if problem.severity == "error"] == []


def test_what_is_doubtful_and_what_is_not_text():
    source = """
        strcpy(strS[1], "Nobody shows this")
        strcpy(strS[2], "FLAG_3")
        op<1:4:9999>("An unknown command's words")
        strcpy(strS[3], "Key")
        strout(strS[3])
        strcmp(strS[3], "Key")
        strcmp(strS[3], "Other words")
        strcpy(strS[4], "Either")
        goto_if(intA[0]) file
        strout(strS[4])
        strcpy(strS[4], "BG01")
    file:
        grpOpenBg(strS[4], 0)
    """
    assert found(source) == ([], ["Nobody shows this", "An unknown command's words", "Key", "Key", "Either"])


def test_a_strings_id_survives_the_translation_of_all_around_it():
    source = f'{SAY}title("Title")\nmarker\nselect {{\noption "A"\n}}\n'
    source += f'strcpy(strS[1], "Text")\n{SAY}strout(strS[1])'
    game = Game(source, rlbabel=True)
    texts = {
        message.id: f"{message.text} \\m{{A}}" for message in game.catalog.messages("SEEN0001", "strings")
    }
    game.translate(texts)
    assert {m.id: m.text for m in game.catalog.messages("SEEN0001", "strings")} == texts
    assert game.catalog.doubtful_messages() == []


@pytest.mark.parametrize(
    ("sources", "sizes"),
    [
        ([f"{SAY}TextWindow(1)\n{SAY}TextWindow\n{SAY}"], [(20, 2), (10, 4), (20, 2)]),
        ([f"farcall(2)\n{SAY}", f"{SAY}TextWindow(2)\nrtl"], [(60, 1), (20, 2)]),
        (["TextWindow(1)\njump(3)", SAY, "jump(2)"], [(10, 4)]),
        (
            [f"TextWindow(1)\ngosub same\n{SAY}TextWindow(2)\ngosub same\n{SAY}halt\nsame:\nret"],
            [(10, 4), (60, 1)],
        ),
        ([f"TextWindow(1)\ngoto_if(intA[0]) both\nTextWindow(2)\nboth:\n{SAY}"], [(10, 1)]),
        ([f"TextWindow(7)\n{SAY}TextWindow(1)\nagain:\nfarcall(1)\n{SAY}goto again"], [(20, 2), (10, 4)]),
    ],
)
def test_each_message_has_the_window_that_it_is_shown_in(sources, sizes):
    game = Game(*sources, settings=WINDOWS + "#SEEN_START=1\r\n")
    previews = [game.catalog.preview(message.id, "") for message in game.messages().values()]
    assert [(each.columns, each.rows) for each in previews] == sizes


def test_a_message_is_wrapped_for_its_window_unless_one_is_named():
    for options, breaks in (({}, 2), ({"window": "0"}, 0)):
        game = Game(f"TextWindow(1)\n{SAY}", settings=WINDOWS, **options)
        game.translate({"0001": "Three short lines"})
        assert sum(line.startswith("br") for line in game.listing()) == breaks
