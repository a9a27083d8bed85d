import csv
import re

import pytest

import oldbytes
from oldbytes.debug import Setup, compare, open_machine, run
from oldbytes.games.reallive._machine import RealLiveMachine
from oldbytes.translate import Catalog
from tests.games.reallive.machine.scripts import (
    FOR_RLVM,
    WINDOW,
    babel_source,
    dejavu,
    machine_of,
    play,
    run_rlvm,
    said,
    write_game,
)

BABEL = WINDOW + '#DLL.000="game"\n#DLL.003="rlBabel"\n'


def lines_of(machine):
    lines = {}
    for span in machine.screen().windows[0].spans:
        lines[span.y] = lines.get(span.y, "") + span.text
    return list(lines.values())


def shown(source, settings=WINDOW):
    """The machine at the first pause."""
    machine = machine_of(source, settings=settings)
    machine.run(100_000)
    return machine


def through_babel(*texts):
    messages = [
        f'marker;;strout(strS[0]);;strcpy(strS[1], "{text}");;gosub show_buffer;;pause' for text in texts
    ]
    return ";;".join([".transform western", *messages, "end", babel_source(3)])


def test_each_character_has_its_place_colour_and_instruction():
    machine = shown('"aあ";;FontColour(1);;FontSize(40);;intout(7);;br;;TextOffsetX(3);;"b";;pause')
    spans = machine.screen().windows[0].spans
    assert [(text, area.x, area.y, area.width) for span in spans for text, area in span.characters()] == [
        ("a", 0, 0, 10),
        ("あ", 10, 0, 20),
        ("7", 30, 0, 20),
        ("b", 3, 20, 20),
    ]
    assert [span.colour for span in spans] == ["#ffffff", "#ff0000", "#ff0000"]
    assert [machine.instruction(span.address).opcode for span in spans] == ["text", "intout", "text"]


def test_the_engine_breaks_inside_words_and_indents_after_a_speaker():
    machine = shown('"【Io】abcdefghijklmnopqrstu";;par;;"x";;pause')
    assert lines_of(machine) == ["Io abcdefghijklmnopq", "rstu", "x"]
    assert [span.edges[0] for span in machine.screen().windows[0].spans] == [0, 30, 30, 0]
    boxed = shown('"【Io】Hi";;pause', WINDOW + "#WINDOW.000.NAME_MOD=1")
    assert (boxed.screen().windows[0].speaker, lines_of(boxed)) == ("Io", ["Hi"])


def test_ruby_stands_over_its_base_and_is_not_in_the_transcript():
    source = '"a";;ruby;;"漢字";;ruby("かな");;pause'
    ruby = shown(source, WINDOW + "#WINDOW.000.LUBY_SIZE=8").screen().windows[0].spans[-1]
    assert (ruby.text, ruby.style, ruby.y, ruby.edges) == ("かな", "ruby", 0, (10, 30, 50))
    assert said(play(source)) == [("", "a漢字")]


def test_names_and_message_boundaries():
    source = '"【";;strout("＊Ａ");;"】＊Ａ１ ％ＡＢ";;spause;;"!";;page;;"next";;msgClear;;"last"'
    result = play(source, settings='#NAME.A="Robin"\n#LOCALNAME.AB="Io"')
    assert said(result) == [("Robin", "o Io!"), ("", "next"), ("", "last")]


def test_overflow_is_reported_only_where_the_size_is_known():
    fits, overflows = (f'"{"x" * count}";;br;;pause' for count in (60, 61))
    assert not play(fits, settings=WINDOW).problems
    assert [problem.code for problem in play(overflows, settings=WINDOW).problems] == ["overflow"]
    assert not play(f'"{"x" * 999}"').problems


def test_rlbabel_wraps_words_by_their_widths():
    assert lines_of(shown(through_babel("i" * 30 + " ill"), BABEL)) == ["i" * 30 + " ill"]
    assert lines_of(shown(through_babel("MMMMM MMM-MMMM"), BABEL)) == ["MMMMM MMM-", "MMMM"]
    assert lines_of(shown(through_babel("MMMM MMMM\xa0MMMM"), BABEL)) == ["MMMM", "MMMM MMMM"]
    assert "".join(lines_of(shown(through_babel("M" * 25), BABEL))) == "M" * 25


def test_rlbabel_gives_whole_messages_across_lines_and_pages():
    words = "Words of a café go on and on. " * 6 + "End"
    result = play(through_babel(f"\\x01Io\\x02\\x08{words}\\x08", "one\\x03\\x09two\\x0a"), settings=BABEL)
    assert said(result) == [("Io", f'"{words}"'), ("", "one\ntwo")]
    assert not result.problems


def test_rlbabel_repeats_the_speaker_on_a_new_page():
    machine = shown(through_babel("\\x01Io\\x02" + "word " * 20), BABEL)
    machine.answer()
    machine.run(1000)
    assert lines_of(machine)[0].startswith("Io word")


@pytest.mark.parametrize(
    "text", ["\\x01" + "M" * 30 + "\\x02MM MM", "\\x01open", "\\x1f", " " * 90, "\\x1f" * 9, "\\x06"]
)
@pytest.mark.parametrize("size", ["1,1", "10,3"])
def test_rlbabel_always_comes_to_an_end(text, size):
    settings = f"#WINDOW.000.MOJI_CNT={size}\n{BABEL}"
    assert play(through_babel(text), settings=settings, max_steps=20_000).status == "halted"


def test_rlbabel_glosses_and_name_modes():
    source = (
        'strcpy(strS[1], "a \\x1flink");;gosub show_buffer;;strcpy(strS[2], "note");;'
        "CallDLL(3, 22, 1179650);;"
        "CallDLL(3, 23, 30, 5, 1179651, 0);;intA[0] = store;;CallDLL(3, 23, 2, 5, 1179652, 0);;"
        f"CallDLL(3, 100, -1, 2);;CallDLL(3, 101, 0);;intA[1] = store;;end;;{babel_source(3)}"
    )
    memory = play(source, settings=BABEL).memory
    assert (memory["strS[3]"], memory["intA[0]"], memory["intA[1]"], "strS[4]" in memory) == (
        "note",
        1,
        2,
        False,
    )


def test_another_dll_with_the_same_numbers_is_not_rlbabel():
    assert play("CallDLL(0, 10, 1179649)", settings=BABEL).skipped == {"CallDLL(0, 10)": 1}


def test_without_gameexe_the_display_loop_tells_which_dll_is_rlbabel():
    calls = "CallDLL(2, 0, 2);;CallDLL(0, 10, 1179649);;farcall(2)"
    result = play(calls, 'strcpy(strS[1], "Hi");;gosub show_buffer;;pause;;rtl;;' + babel_source(2))
    assert (said(result), result.skipped) == ([("", "Hi")], {"CallDLL(0, 10)": 1})


def translated(cli, tmp_path, source, translations, settings=FOR_RLVM):
    game = write_game(tmp_path / "game", source, settings=settings)
    cli("text", "export", game, tmp_path / "text.csv")
    with open(tmp_path / "text.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], translations.get(row["source"], "")) for row in csv.DictReader(file)]
    with open(tmp_path / "text.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "translation"), *rows])
    cli(
        "text",
        "import",
        game,
        tmp_path / "text.csv",
        "-o",
        tmp_path / "out",
        "--rlbabel",
        "--transform",
        "western",
    )
    return game, tmp_path / "out"


def test_ids_survive_when_a_message_of_several_markers_goes_through_rlbabel(cli, tmp_path):
    source = 'marker;;"【Io】one";;br;;line 3;;marker;;"two";;pause;;marker;;"three";;pause'
    _, out = translated(cli, tmp_path, source, {"one\\ntwo": "un deux", "three": "trois"})
    with oldbytes.open(out) as workspace:
        texts = {each.id: each.text for each in Catalog(workspace).messages() if each.group != "Gameexe"}
    assert texts == {"SEEN0001.0001": "un deux", "SEEN0001.0003": "trois", "SEEN0001.0001.speaker": "Io"}


def test_a_label_alone_can_install_rlbabel(cli, tmp_path):
    _, out = translated(cli, tmp_path, "halt", {"Ferry": "Bac à câble"}, '#CAPTION="Ferry"\n#DLL.000="x"\n')
    assert b'#DLL.001="rlBabel"' in (out / "Gameexe.ini").read_bytes()


def test_import_installs_rlbabel_in_a_free_slot_with_spare_variables(cli, tmp_path):
    source = 'intC[intA[0] + 1999] = 5;;setrng(intF[0], intF[1999], 1);;strcpy(strS[1967], "kept");;'
    source += 'marker;;"【Io】one";;pause;;rnd(5, 5);;marker;;"two";;pause;;intA[1] = store;;seen_end'
    words = {"one": 'Café "\\s{strS[1967]}" ' + "and so on " * 30 + "\\i{intC[1999]}", "two": "deux"}
    game, out = translated(cli, tmp_path, source, words, FOR_RLVM + '#DLL.000="game"\n')
    assert b'#DLL.001="rlBabel"' in (out / "Gameexe.ini").read_bytes()
    before, after = (cli("run", path, "--json").json for path in (game, out))
    assert [each["text"] for each in after["transcript"]] == [
        'Café "kept" ' + "and so on " * 30 + "5",
        "deux",
    ]
    assert before["memory"].items() <= after["memory"].items()
    cli("compare", game, out, "--ignore-text")
    cli("compare", game, out, status=1)
    cli("check", out)


def test_an_installed_rlbabel_works_under_rlvm(cli, program, tmp_path):
    text = "The café's ferry sails tonight, and its well-lit lantern hangs over the bow in the fog."
    source = 'FastText;;marker;;"【Io】one";;end;;seen_end'
    _, out = translated(cli, tmp_path, source, {"one": text})
    trace = run_rlvm(program, out, "--trace").decode("latin-1")
    with oldbytes.open(out, font=dejavu()) as workspace:
        machine = open_machine(workspace)
        ours = run(machine)
    calls = re.findall(r"\b(strout|br|SetIndent)\b", trace)
    lengths = [line.count("strout") for line in " ".join(calls[1:]).split("br")]
    assert lengths == [len(line) for line in lines_of(machine)]
    assert "SetIndent" in calls
    assert said(ours) == [("Io", text)]
    assert len(lengths) > 1


class AdvancesTwice(RealLiveMachine):
    """The fault that rlvm once had."""

    def advance(self, effect):
        opcode = self.instruction(self.address).opcode
        super().advance(effect)
        if opcode == "strout":
            super().advance(None)


def test_compare_finds_a_double_advance_after_strout():
    def planted(debug):
        sound = machine_of(through_babel("First.", "Second."), settings=BABEL, debug=debug)
        return AdvancesTwice(sound.program, Setup())

    assert said(run(planted(debug=True))) == [("", "First."), ("", "Second.")]
    assert said(run(planted(debug=False))) == []
    debug, stripped = compare(planted(debug=True), planted(debug=False)).difference
    assert debug.trail[-1].text == 'strcpy(strS[1], "First.")'
    assert [each.opcode for each in stripped.trail][2:4] == ["strout", "gosub"]
    builds = [machine_of(through_babel("First."), settings=BABEL, debug=debug) for debug in (True, False)]
    assert compare(*builds).status == "halted"


def test_a_message_can_be_played_by_its_id():
    machine = machine_of('marker;;"one";;pause;;marker;;"two";;pause')
    machine.jump(machine.find_message("SEEN0001.0002"))
    assert said(run(machine)) == [("", "two")]
    assert machine.find_message("SEEN0001.0009") is machine.find_message("CAPTION") is None
