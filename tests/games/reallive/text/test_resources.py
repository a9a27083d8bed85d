"""rldev's .utf and .sjs resource files."""

import pytest

import oldbytes
from oldbytes.core import listening
from oldbytes.translate import export_messages, import_messages, read_entries
from tests.games.reallive.text.scripts import Game

SOURCE = """
    title("Quay")
    marker
    "【Ann】a < b // c"
    br
    marker
    " d"
    pause
    br
    strout(strS[0])
    pause
    marker
    ""
    FontColour(1)
    "Red"
    FontColour
    pause
    marker
    select {
        option "One"
        option "Two ＊Ａ"
    }
    goto_if(store) inside
    marker
    "first"
inside:
    marker
    "second"
    pause
"""
# kprl numbers the title, a lone variable and the choices too, and leaves the first colour in the script.
FROM_KPRL = """// Resources for SEEN0001.TXT

#character 'Ann'

<0000> Quay
<0001> \\{Ann}a \\< b \\// c\\n
  \\ d
<0002> \\s{strS[0]}
<0003> Red\\c{}
<0004> One
<0005> Two ＊Ａ
<0006> firstsecond
"""


def imported(tmp_path, text, name="work.utf", encoding="utf-8"):
    game = Game(SOURCE, "", wrap="none")
    (tmp_path / name).write_bytes(text.encode(encoding))
    with listening(game.warnings.append):
        return game, import_messages(game.catalog, [tmp_path / name])


def test_an_untouched_file_from_kprl_changes_nothing(tmp_path):
    game, result = imported(tmp_path, FROM_KPRL)
    assert (result.problems, game.warnings, game.workspace.changed_files()) == ([], [], [])


@pytest.mark.parametrize(("name", "encoding"), [("SEEN0001.utf", "utf-8-sig"), ("seen0001.SJS", "cp932")])
def test_work_in_progress_moves_over(tmp_path, name, encoding):
    text = """{- by Kim
    <0000> not this -}
    <0> 岸壁 // a comment
    <$001> \\{Anne} one\\_
       two\\a\\a{more}
    <> \\ruby{三}=<reading>
    <more> four
    <reading> さん
    <0003> Rouge\\c{}
    <5> Deux ＊Ａ
    """.replace("\n", "\r\n")
    game, result = imported(tmp_path, text, name, encoding)
    assert result.problems == []
    assert game.texts() == Game(SOURCE).texts() | {
        "title1": "岸壁",
        "0001": "one two\\a\\ruby{三}={さん}\\afour",
        "0003": "\\c{1}Rouge\\c{}",
        "0004.choice2": "Deux \\m{A}",
    }
    assert game.messages()["0001"].speaker == "Anne"


def test_our_export_has_the_keys_of_kprl_and_carries_a_sheet_over(tmp_path):
    (tmp_path / "t.csv").write_text("id,translation\nSEEN0001.0001.speaker,Anne\nSEEN0001.0006, <deux> \n")
    game = Game(SOURCE, "")
    export_messages(game.catalog, tmp_path / "res", format="utf")
    assert [path.name for path in (tmp_path / "res").iterdir()] == ["SEEN0001.utf"]
    assert not any(
        entry.translation for entry in read_entries(tmp_path / "res/SEEN0001.utf", catalog=game.catalog)
    )
    export_messages(game.catalog, tmp_path / "all.utf", merge_from=[tmp_path / "t.csv"])
    assert (tmp_path / "all.utf").read_text("utf-8").splitlines()[2:] == [
        "<0000> Quay",
        "<0001> \\{Anne}a \\< b \\// c\\n d",
        "<0002> \\s{strS[0]}",
        "<0003> \\c{1}Red\\c{}",
        "<0004> One",
        "<0005> Two \\m{A}",
        "<0006> first",
        "<SEEN0001.0006> \\_\\<deux>\\_",
    ]
    export_messages(game.catalog, tmp_path / "res", merge_from=[tmp_path / "t.csv"])
    assert (tmp_path / "res/SEEN0001.utf").read_bytes() == (tmp_path / "all.utf").read_bytes()
    import_messages(game.catalog, [tmp_path / "all.utf"])
    assert (game.messages()["0001"].speaker, game.texts()["0006"]) == ("Anne", " <deux>")


def test_keys_that_do_not_fit_are_reported(tmp_path):
    game, result = imported(tmp_path, FROM_KPRL.replace("firstsecond", "both") + "<0007> extra\n<4> Un\n")
    assert [(problem.code, problem.line) for problem in result.problems] == [
        ("unknown-id", 13),
        ("duplicate-id", 14),
    ]
    assert [problem.code for problem in game.warnings] == ["split-message"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("work.utf", "<0> x", "call it SEENnnnn.utf"),
        ("SEEN0009.utf", "<0> x", "SEEN0009, which the game does not have"),
        ("SEEN0001.utf", "<0> x\n<1> a < b", ":2: a key has no closing >"),
        ("SEEN0001.utf", "<0> x {- y", "no closing -}"),
        ("SEEN0001.utf", "<1> x\\a{nowhere}", "refers to <nowhere>"),
    ],
)
def test_bad_files(tmp_path, name, text, cause):
    with pytest.raises(oldbytes.Error, match=cause):
        imported(tmp_path, text, name)
