"""Messages made of text elements: what is exported, and what an import makes of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oldbytes
from oldbytes.core import allowing
from oldbytes.games.reallive._text import control_codes
from oldbytes.games.reallive._text.passages import plain
from tests.games.reallive.text.scripts import Game, logic

# As the official compiler has it: unquoted, and a marker before every piece.
OFFICIAL = """
    marker
    '【美咲】「今日は'
    br
    marker
    '表へ出よう」'
    pause
    ruby
    marker
    '霧'
    ruby('きり')
    marker
    'の＊Ａさん'
    pause
    FontSize(30)
    marker
    '大きい'
    FontSize
    pause
    goto_if(intA[0]) middle
    marker
    '前半'
    br
middle:
    marker
    '後半'
    pause
    entrypoint 1
    marker
    '終'
    pause
"""
LONG = "The fog rolls in over the quay, and nobody can see the well-known island any more."


@pytest.mark.parametrize("debug", [False, True])
def test_the_unit_is_the_whole_message(debug):
    game = Game(OFFICIAL, debug=debug)
    assert game.texts() == {
        "0001": "「今日は\\n表へ出よう」",
        "0003": "\\ruby{霧}={きり}の\\m{A}さん",
        "0005": "\\size{30}大きい\\size{}",
        "0006": "前半\\n",
        "0007": "後半",
        "0009": "終",
    }
    assert game.messages()["0001"].speaker == "美咲"


@pytest.mark.parametrize("debug", [False, True])
def test_longer_text_keeps_ids_jumps_entrypoints_and_read_flags(debug):
    game = Game(OFFICIAL, debug=debug)
    before = game.scenario()
    texts = {id: f"{LONG} \\m{{A}} {id}" for id in game.texts()}
    game.translate(texts)
    after = game.scenario()
    assert game.texts() == texts
    assert (logic(after), after.kidoku) == (logic(before), before.kidoku)
    assert after.entry_offsets[1] == after.entrypoints[1] > before.entrypoints[1]
    assert game.workspace.check() == []
    assert [problem.code for problem in game.warnings] == ["saves-shift"]


def test_jumps_between_pieces_that_have_no_marker():
    source = 'goto_if(intA[0]) b\ngoto_if(intA[1]) c\nmarker\n"a"\n'
    source += 'b:\nbr\nruby\n"b"\nc:\nruby("x")\n"c"\nbr\npause'
    game = Game(source)
    assert game.texts() == {"0001": "a", "0001.2": "b", "0001.3": "c\\n"}
    texts = {"0001": "\\c{1}A\\c{}", "0001.2": "\\wait{1}B", "0001.3": "C"}
    game.translate(texts)
    assert game.texts() == texts
    assert {"ruby", 'ruby("x")'} <= set(game.listing())


def test_neighbours_do_not_run_together():
    game = Game('goto_if(intA[0]) b\nmarker\n"a"\nbr\nb:\nFontSize(9)\n"b"\nFontSize\npause')
    game.translate({"0001": "A", "0001.2": "B"})
    assert game.texts() == {"0001": "A", "0001.2": "B"}


def test_a_message_of_many_added_pages_is_read_a_page_at_a_time(monkeypatch):
    sizes = []
    monkeypatch.setattr(plain, "resumed", lambda some: sizes.append(len(some)) or control_codes.resumed(some))
    game = Game('marker\n"【Ann】x"\npause')
    text = "\\c{1}" + "\\n".join(["line"] * 400) + "\\c{}"
    game.translate({"0001": text})
    assert game.texts()["0001"] == text
    assert len(sizes) >= 200
    assert max(sizes) < 12


def test_wrapping_breaks_between_words_and_repeats_the_speaker_and_colour():
    game = Game('marker\n"【Ann】x"\npause')
    text = "\\c{1}One two three four five well-known seven\\c{} ten"
    preview = game.catalog.preview("SEEN0001.0001", text)
    assert preview.pages == [["AnnOne two three", "   four five well-"], ["Annknown seven ten"]]
    assert game.check({"0001": text}) == [("overflow", "note")]
    game.translate({"0001": text})
    shown = [line for line in game.listing()[2:-2] if line not in (",", "comma")]
    assert shown == [
        '"【Ann】"',
        "FontColour(1)",
        '"One two three"',
        "br",
        '"four five well-"',
        "page",
        '"【Ann】"',
        "FontColour(1)",
        '"known seven"',
        "FontColour",
        '" ten"',
    ]
    assert game.texts() == {"0001": text}


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("あいうえおかきくけこ。さ", [["あいうえおかきくけ", "こ。さ"]]),
        ("x" * 25, [["x" * 19, "x" * 6]]),
        ("a\\nb\\nc", [["a", "b"], ["c"]]),
        ("Good morning to \\m{A}!", [["Good morning to", "Robin!"]]),
        ("\\size{40}two words more\\size{}", [["two words", "more"]]),
    ],
)
def test_preview(text, pages):
    assert Game('marker\n"x"').catalog.preview("SEEN0001.0001", text).pages == pages


def test_the_window_is_chosen_and_wrapping_can_be_left_to_the_translator():
    wide = "#WINDOW.000.MOJI_CNT=10,2\n#WINDOW.003.MOJI_CNT=60,1\n"
    for options, breaks in (
        ({}, True),
        ({"window": 3}, False),
        ({"wrap": "none"}, False),
        ({"window": "9x9"}, True),
    ):
        game = Game('marker\n"x"', settings=wide, **options)
        game.translate({"0001": LONG})
        assert ("br" in game.listing()) == breaks
    assert Game('marker\n"x"', wrap="none").check({"0001": LONG}) == [("overflow", "warning")]
    with pytest.raises(oldbytes.Error, match=r"WINDOW\.007\.MOJI_CNT"):
        Game('marker\n"x"', window=7).check({"0001": "y"})


PIECES = st.sampled_from(
    [
        *(
            "word",
            "well-known",
            " ",
            "  ",
            "x" * 23,
            '"',
            "\\\\",
            "#1 @ $5!",
            ",",
            "(",
            "{x}",
            "表",
            "ソ",
            "「あ」。",
        ),
        *("＊Ａ", "Ａ", "\\m{A}", "\\l{AB, 1}", "\\e{7}", "\\n", "\\r", "\\p", "\\a", "\\wait{5}"),
        *("\\c{1}red words\\c{}", "\\i{intA[0]}", "\\s{strS[1]}", "\\ruby{霧 霧}={きり表}"),
    ]
)


@settings(max_examples=150)
@given(st.lists(PIECES, max_size=14), st.sampled_from(["0001", "0003", "0006", "0007"]), st.booleans())
def test_any_translation_comes_back(pieces, id, debug):
    game = Game(OFFICIAL, debug=debug)
    text = "".join([*pieces, "\\m{A}"])
    expected, before = game.texts() | {id: text}, logic(game.scenario())
    game.translate({id: text})
    assert game.texts() == expected
    assert logic(game.scenario()) == before or "\\a" in text or "\\wait" in text


def test_a_speaker_is_translated_once_and_other_bytes_stay():
    # FA5C and ED40 are one kanji, and the first would not survive decoding and encoding.
    game = Game(
        "marker\n'【美咲】\\xFA\\x5C'\npause", "marker\n'【美咲】え'\npause\nmarker\n'【他】お'\npause"
    )
    assert [(m.id, m.text) for m in game.catalog.messages("speakers")] == [
        ("SEEN0001.0001.speaker", "美咲"),
        ("SEEN0002.0002.speaker", "他"),
    ]
    game.translate({"0001.speaker": "Misaki", "SEEN0002.0001": "Eh?", "SEEN0002.0002": "\\{Someone} Oh."})
    assert [(m.speaker, m.text) for m in game.messages().values()] == [
        ("Misaki", "纊"),
        ("Misaki", "Eh?"),
        ("Someone", "Oh."),
    ]
    assert b'\x81\x79"Misaki"\x81\x7a\xfa\x5c' in game.scenario().data


def test_a_longer_speaker_wraps_a_translation_again():
    game = Game('marker\n"【A】x"\npause')
    game.translate({"0001": "one two three four five"})
    game.translate({"0001.speaker": "Agatha"})
    assert ('"four five"' in game.listing(), game.texts()) == (True, {"0001": "one two three four five"})


def test_deleting_a_message_takes_its_pause_and_keeps_its_flag():
    game = Game('marker\n"a"\npause\nmarker\n"b"\npause', debug=True)
    game.translate({"0001": "\\d"})
    assert (game.texts(), game.listing().count("pause"), len(game.scenario().kidoku)) == ({"0002": "b"}, 1, 3)


def test_spaces_at_the_end_are_hidden_and_kept():
    game = Game('marker\n"Wait... "\nkoePlay(1)')
    assert game.texts() == {"0001": "Wait..."}
    game.translate({"0001": "Attends"})
    assert '"Attends "' in game.listing()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("\\m{a} \\i{ intA[ 0 ] }\\c{1}\\c{}", []),
        ("\\m{A}\\c{1}\\c{}", [("lost-code", "error")]),
        ("\\m{A}\\i{intA[0]}", [("lost-format", "warning")]),
        ("\\m{A}\\i{intA[0]}\\c{1}", [("lost-code", "error"), ("lost-format", "warning")]),
        ("\\m{A}\\i{intA[0]}\\c{1}é\\c{}", [("unencodable", "error")]),
        ("\\m{A}\\i{intA[0]}\\c{1}\t\\c{}", [("unencodable", "error")]),
        ("\\m{A}\\i{intA[0]}\\c{1}\\bx\\c{}", [("broken-code", "error")]),
        *[
            (broken, [("broken-code", "error")])
            for broken in (
                "\\m{A",
                "\\q",
                "x\\",
                "\\i{intA[}",
                "\\s{intA[0]}",
                "\\i{intA[2000]}",
                "\\ruby{x}",
                "\\{x",
            )
        ],
    ],
)
def test_checks(text, found):
    game = Game('marker\n"＊Ａ"\nintout(intA[0])\nFontColour(1)\n"x"\nFontColour\npause')
    assert game.check({"0001": text}) == found
    assert not game.workspace.history


@pytest.mark.parametrize(
    ("transform", "text", "raw"),
    [
        ("western", "Café €", b"Caf\xca \x89\x80"),
        ("chinese", "中文", b"\x98\xac\x92\x9c"),
        ("korean", "한국", b"\xe6\x33\x9c\xfe"),
    ],
)
def test_transforms(transform, text, raw):
    game = Game("marker\n'霧'\npause\nmarker\n'ヴ込'\npause", "marker\n'霧'", transform=transform)
    with pytest.raises(oldbytes.RefusedError) as refusal:
        game.translate({"0001": text})
    assert (refusal.value.codes, game.workspace.changed_files()) == (["garbled"], [])
    with allowing(refusal.value.codes):
        game.translate({"0001": text})
    assert raw in game.scenario().data
    assert (game.scenario(1).transform.name.lower(), game.scenario(2).transform.name) == (transform, "NONE")
    assert game.texts()["0001"] == text
    assert {problem.code for problem in game.warnings} == {"saves-shift", "needs-rlbabel", "garbled"}


def test_untranslated_text_follows_a_transform_that_has_its_characters():
    game = Game("marker\n'一'\npause\nmarker\n'中文'\npause\ntitle('中')", transform="chinese", rlbabel=True)
    game.translate({"0001": "二"})
    assert game.texts() == {"0001": "二", "0002": "中文", "title1": "中"}
    assert b"\x98\xac\x92\x9c" in game.scenario().data


def test_decomposed_accents_are_composed():
    game = Game('marker\n"x"', transform="western", rlbabel=True)
    game.translate({"0001": "Cafe\u0301"})
    assert game.texts() == {"0001": "Café"}


def test_a_speaker_that_the_transform_lacks_must_be_translated_too():
    game = Game("marker\n'【美咲】え'", transform="western")
    with pytest.raises(oldbytes.Error, match="its speaker 美咲; translate that name in its own row"):
        game.translate({"0001": "Hé"})
    assert game.check({"0001": "Hé", "0001.speaker": "Misaki"}) == []


SPEAKERS = "marker\n'【美羅】あ'\npause\nmarker\n'【船頭】い'\npause\n"


def test_name_brackets_in_a_line_do_not_become_a_speaker():
    assert Game(SPEAKERS).check({"0001": "It says 【CLOSED】."}) == [("speaker-brackets", "error")]


def test_two_speakers_with_one_name_are_pointed_out():
    game = Game(SPEAKERS)
    assert game.check({"0001.speaker": "Kim", "0002.speaker": "Kim"}) == [("same-speaker", "warning")] * 2
    assert game.check({"0001.speaker": "船頭"}) == [("same-speaker", "warning")]


def test_a_speaker_changes_in_every_scene_and_in_the_table_of_names():
    table = '#NAMAE="美羅"="美羅"=(1,015,-1)\r\n#NAMAE="船頭"="？？"=(1,000,-1)\r\n'
    game = Game(SPEAKERS, SPEAKERS, settings=table)
    assert [(m.id, m.text) for m in game.catalog.messages("Gameexe")] == [("Gameexe.NAMAE~4", "？？")]
    game.translate({"SEEN0002.0001.speaker": "Mira", "0002.speaker": "Ferryman", "Gameexe.NAMAE~4": "Who?"})
    assert [message.speaker for message in game.messages().values()] == ["Mira", "Ferryman"] * 2
    assert game.workspace.document("Gameexe.ini").data == (
        b'#NAMAE="Mira"="Mira"=(1,015,-1)\r\n#NAMAE="Ferryman"="Who?"=(1,000,-1)\r\n'
    )


def test_what_rlbabel_leaves_out_or_cannot_fit_is_reported():
    game = Game(f"{SPEAKERS}intA[0] = store", rlbabel=True)
    assert game.check({"0002": "Plain."}) == [("left-out-of-rlbabel", "warning")]
    game = Game(SPEAKERS, rlbabel=True)
    assert game.check({"0001": "\\g{fog}={a short note}"}) == []
    assert game.check({"0001": f"\\g{{fog}}={{{'a long note ' * 9}}}"}) == [("overflow", "warning")]
