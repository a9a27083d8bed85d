"""Projects, as translators use them from the command line."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import ImageFont

import oldbytes
from oldbytes.core import Build
from oldbytes.games.reallive._text import rewriting
from oldbytes.translate import Catalog, Project, read_entries, write_entries
from tests.games.dungeon_master.dungeons import small_bytes
from tests.translate.novel import QUAY, dejavu, write_novel

FOG, LETTER, RAIN, OKAY = (f"SEEN0001.000{number}" for number in range(1, 5))
UNSEEN = "SEEN0001.0000.string2"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_novel(tmp_path / "game")


def fill(place, texts, column="translation"):
    for path in [Path(place)] if Path(place).is_file() else Path(place, "text").glob("?*.*"):
        rows = read_entries(path)
        if any(row.id in texts for row in rows):
            write_entries(path, [replace(r, **{column: texts[r.id]}) if r.id in texts else r for r in rows])


def rows_of(project="work"):
    return {row.id: row for path in Path(project, "text").glob("?*.*") for row in read_entries(path)}


def texts(path, **options):
    with oldbytes.open(path, **options) as workspace:
        return {message.id: message.text for message in Catalog(workspace).messages()}


def codes(ran, severity="error"):
    return [(each["code"], each["where"]) for each in ran.json["problems"] if each["severity"] == severity]


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")


def test_a_build_that_would_garble_what_is_untranslated_is_refused(cli):
    cli("text", "init", "game", "work", "--language", "de")
    fill("work", {FOG: "Nebel über dem Kai."})
    assert codes(cli("text", "status", "work", "--json", status=1)) == [("garbled", None)]
    assert codes(cli("text", "build", "work", "-o", "out", "--json", status=2)) == [("garbled", None)]
    assert not Path("out").exists()
    cli("text", "build", "work", "-o", "out", "--allow", "garbled")
    edit("work/oldbytes.toml", "allow = []", 'allow = ["garbled"]')
    cli("text", "status", "work")
    cli("text", "build", "work", "-o", "out")
    assert texts("out")[FOG] == "Nebel über dem Kai."


@pytest.mark.parametrize("format", ["po", "csv", "xlsx"])
def test_a_build_follows_the_project_and_the_original_stays(cli, tree, format):
    original = tree("game")
    cli("text", "init", "game", "work", "--language", "en", "--format", format)
    cli("text", "build", "work", "-o", "out")
    assert tree("out") == original
    fill("work", {FOG: "“Fog”… — it’s here.", "Gameexe.CAPTION": "«Ferry»", OKAY: "ＯＫ"})
    status = cli("text", "status", "work", "--json").json
    assert (status["messages"], status["translated"], status["undecided"]) == (17, 3, 1)
    cli("text", "build", "work", "-o", "out")
    assert texts("out") == texts("game") | {FOG: '"Fog"... -- it\'s here.', "Gameexe.CAPTION": "“Ferry”"}
    fill("work", {FOG: "", "Gameexe.CAPTION": ""})
    cli("text", "build", "work", "-o", "out")
    assert tree("out") == tree("game") == original


def test_the_language_picks_the_options_and_given_ones_are_kept(cli):
    for language, options, expected in (
        ("de_AT", [], {"transform": "western", "rlbabel": True}),
        ("ko", ["--window", "20x3"], {"transform": "korean", "rlbabel": True, "window": "20x3"}),
        ("de", ["--font", dejavu()], {"transform": "none", "rlbabel": True}),
        ("en", ["--loose"], {"loose": True}),
    ):
        cli("text", "init", "game", language, "--language", language, *options)
        with Project(language, oldbytes.open) as project:
            assert project.settings.options == expected
    fill("en", {FOG: "Fog."})
    cli("text", "build", "en")
    assert Path("en/build/SEEN0001.TXT").exists()
    edit("en/oldbytes.toml", "loose = true", "")
    cli("text", "build", "en")
    assert (Path("en/build/SEEN0001.TXT").exists(), texts("en/build")[FOG]) == (False, "Fog.")


def test_a_rebuild_redoes_one_scenario_and_equals_a_fresh_build(cli, tree, monkeypatch):
    cli("text", "init", "game", "work", "--language", "pl", "--font", dejavu())
    fill(
        "work",
        {FOG: "Mgła", "SEEN0002.0002": "Łódź", f"{LETTER}.speaker": "Żaneta", "Gameexe.NAME.A": "Michał"},
    )
    cli("text", "build", "work", "-o", "out")
    fill("work", {RAIN: "Słota"})
    rewritten, start = [], rewriting.Rewrite.__init__
    with monkeypatch.context() as patch:
        patch.setattr(
            rewriting.Rewrite, "__init__", lambda *given: (rewritten.append(given[2]), start(*given))[1]
        )
        again = cli("text", "build", "work", "-o", "out", "--json").json
    assert [sorted(each) for each in rewritten] == [["0001", "0003"]]
    cache = bytearray(Path("work/.oldbytes/cache").read_bytes())
    cache[len(cache) // 2] ^= 1
    Path("work/.oldbytes/cache").write_bytes(cache)
    assert cli("text", "build", "work", "-o", "fresh", "--json").json | {"output": "out"} == again
    assert tree("fresh") == tree("out")


def test_errors_stop_a_build_and_the_advice_names_no_flag(cli):
    cli("text", "init", "game", "work", "--language", "pl")
    fill("work", {FOG: "Mgła", RAIN: "Deszcz", "SEEN0002.0001": "Odbijamy!"})
    ran = cli("text", "build", "work", "-o", "out", "--json", status=1)
    assert codes(ran) == [("unencodable", FOG), ("lost-code", "SEEN0002.0001")]
    assert ("--" in ran.stderr, Path("out").exists()) == (False, False)
    edit("work/oldbytes.toml", "allow = []", 'allow = ["lost-code"]')
    cli("text", "build", "work", "-o", "out", "--skip-errors", status=1)
    assert (
        texts("out").items()
        >= {FOG: texts("game")[FOG], RAIN: "Deszcz", "SEEN0002.0001": "Odbijamy!"}.items()
    )
    edit("work/oldbytes.toml", '"«" =', '"ł" = "l"\n"«" =')
    cli("text", "build", "work", "-o", "out")
    assert texts("out")[FOG] == "Mgla"


@pytest.mark.parametrize("out", ["game", "game/out", ".", "work", "work/text"])
def test_a_build_goes_over_neither_the_game_nor_the_project(cli, out):
    cli("text", "init", "game", "work", "--language", "en")
    assert "never goes over" in cli("text", "build", "work", "-o", out, "--force", status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "newer oldbytes"),
        ("fill_repeats", "fill_repeat", "did you mean 'fill_repeats'"),
        ('"po"', '"ods"', "format: invalid enum value"),
        ("../game", "../gone", "its game is not at"),
        ("../game", "C:\\Games\\x", "write / for"),
        ('"«" =', '"<<" =', "one character"),
        ("[options]", "[options]\ntransfrom = 'none'", "oldbytes.toml: no installed game has the option"),
        ("allow = []", 'font = "glossary.csv"', "glossary.csv: expected a TrueType"),
    ],
)
def test_a_mistake_in_the_settings_is_named(cli, old, new, cause):
    cli("text", "init", "game", "work", "--language", "en")
    edit("work/oldbytes.toml", old, new)
    assert cause in cli("text", "status", "work", status=2).stderr


def test_what_cannot_be_started(cli):
    Path("DUNGEON.DAT").write_bytes(small_bytes())
    cli("text", "init", "game", "work", "--language", "en")
    for cause, words in {
        "a project already": ["game", "work"],
        "lies in the game": ["game", "game/work"],
        "no file in this folder has messages": ["work/text", "new"],
        "expected a TrueType": ["game", "new", "--font", "game/Gameexe.ini"],
        "does not draw its text": ["DUNGEON.DAT", "new", "--font", dejavu()],
    }.items():
        assert cause in cli("text", "init", *words, "--language", "pl", status=2).stderr
    assert "language code" in cli("text", "init", "game", "new", "--language", "Polish", status=2).stderr
    assert not Path("new").exists()


def test_an_update_of_the_game_is_noticed_and_followed(cli):
    cli("text", "init", "game", "work", "--language", "en")
    fill("work", {FOG: "Fog.", RAIN: "Rain."})
    cli("text", "build", "work", "-o", "out")
    write_novel(
        Path("game"), QUAY.replace("雨", "雪").replace("    marker\n", "marker\n'序。'\npause\nmarker\n", 1)
    )
    assert ("stale-source", FOG) in codes(cli("text", "build", "work", "-o", "out", "--json", status=1))
    cli("text", "update", "work")
    work = {id: (row.translation, row.status) for id, row in rows_of().items() if row.translation}
    assert work == {LETTER: ("Fog.", ""), "SEEN0001.0004": ("Rain.", "stale")}
    assert "雪" in rows_of()["SEEN0001.0004"].source
    cli("text", "build", "work", "-o", "out")
    assert texts("out") == texts("game") | {LETTER: "Fog."}


def test_an_open_project_notices_that_its_font_was_replaced(cli):
    cli("text", "init", "game", "work", "--language", "pl", "--font", dejavu())
    with Project("work", oldbytes.open) as project:
        id = next(iter(project.messages))
        assert project.check(id, "Mgła") == []
        Path("work/font.ttf").write_bytes(ImageFont.load_default().font_bytes)
        project.refresh()
        assert [problem.code for problem in project.check(id, "Mgła")] == ["unencodable"]


def test_doubtful_strings_are_counted_until_they_are_taken_in_or_ruled_out(cli):
    assert "1 doubtful string" in cli("text", "init", "game", "work", "--language", "en").stderr
    assert "1 doubtful string" in cli("text", "status", "work").stdout
    edit("work/doubtful.csv", "言葉,,", "言葉, Yes,")
    ran = cli("text", "status", "work", "--json")
    assert (ran.json["messages"], ran.json["undecided"], codes(ran, "warning")) == (
        18,
        0,
        [("missing-rows", UNSEEN)],
    )
    cli("text", "update", "work")
    fill("work", {UNSEEN: "Never shown"})
    for answer, expected in (("yes", "Never shown"), ("no", "どこにも出ない言葉")):
        edit("work/doubtful.csv", ",yes,", f",{answer},")
        cli("text", "build", "work", "-o", "out")
        with oldbytes.open("out") as workspace:
            assert Catalog(workspace).message(UNSEEN).text == expected


def test_the_glossary_is_checked(cli):
    cli("text", "init", "game", "work", "--language", "en")
    Path("work/glossary.csv").write_text(
        "Source;Translation\n向こう岸;far shore|other side\n岸;bank\n", "utf-16"
    )
    fill("work", {FOG: "The Far Shore is lost.", RAIN: "The bank is lost."})
    assert codes(cli("text", "status", "work", "--json"), "warning") == [("glossary", RAIN)]


@pytest.mark.parametrize("sheet", ["sent.xlsx", "sent.csv", "sent.po"])
def test_a_sheet_comes_back_and_only_what_both_changed_is_a_conflict(cli, sheet):
    cli("text", "init", "game", "work", "--language", "en")
    fill("work", {FOG: "Fog", RAIN: "Rain", OKAY: "Okay", "SEEN0001.title1": "Quay"})
    cli("text", "export", "work", sheet)
    fill(sheet, {FOG: "Their fog", LETTER: "A letter?", OKAY: "", "SEEN0001.title1": "Pier"})
    fill(sheet, {RAIN: "checked", LETTER: "draft"}, "status")
    fill(sheet, {RAIN: "Or drizzle?"}, "notes")
    fill("work", {FOG: "Our fog", RAIN: "Our rain", "SEEN0001.title1": "Pier"})
    fill("work", {RAIN: "Heavy."}, "notes")
    assert "take it back first" in cli("text", "export", "work", sheet, status=2).stderr
    assert codes(cli("text", "import", "work", sheet, "--json", status=1)) == [("conflict", FOG)]
    assert {
        id: (r.translation, r.status, r.notes, r.extra) for id, r in rows_of().items() if r.translation
    } == {
        "SEEN0001.title1": ("Pier", "", "", {}),
        FOG: ("Our fog", "", "", {}),
        LETTER: ("A letter?", "draft", "", {}),
        RAIN: ("Our rain", "", "Heavy.\nOr drizzle?", {}),
    }
    assert cli("text", "import", "work", sheet, "--prefer", "last", "--json").json["messages_changed"] == 1
    assert rows_of()[FOG].translation == "Their fog"
    cli("text", "export", "work", sheet)


def test_two_people_merge_their_work_in_git(cli, program):
    def git(*words):
        identity = "-c", "user.name=A", "-c", "user.email=a@example.org"
        return subprocess.run(
            [program("git"), *identity, *words], cwd="work", check=True, capture_output=True
        )

    def commit(texts):
        fill("work", texts)
        cli("text", "build", "work")
        git("add", "-A")
        git("commit", "-m", "Work")

    cli("text", "init", "game", "work", "--language", "pl", "--font", dejavu())
    git("init", "-b", "main")
    commit({OKAY: "Już"})
    git("checkout", "-b", "other")
    commit({FOG: "Mgła"})
    assert git("diff", "--numstat", "main", "text").stdout.split()[:2] == [b"1", b"1"]
    git("checkout", "main")
    commit({RAIN: "Śnieg"})
    git("merge", "other")
    cli("text", "build", "work")
    assert texts("work/build").items() >= {OKAY: "Już", FOG: "Mgła", RAIN: "Śnieg"}.items()
    assert b"build" not in git("ls-files").stdout


def test_a_file_that_cannot_be_read_stops_builds_and_updates(cli):
    cli("text", "init", "game", "work", "--language", "en")
    edit("work/text/SEEN0001.po", 'msgctxt "SEEN0001.0001"', "<<<<<<< HEAD\n=======")
    assert codes(cli("text", "build", "work", "--json", status=1)) == [("merge-conflict", None)]
    cli("text", "update", "work", status=2)


def test_a_deleted_message_keeps_its_row_and_a_flood_of_errors_is_one(cli):
    cli("text", "init", "game", "work", "--language", "en")
    fill("work", {FOG: "\\d"})
    cli("text", "build", "work", "-o", "out")
    cli("text", "update", "work")
    assert (FOG in texts("out"), rows_of()[FOG].is_ready) == (False, True)
    fill("work", dict.fromkeys(rows_of(), "✓"))
    assert cli("text", "status", "work", status=1).stderr.count("[unencodable]") == 1
    assert "one of 17 like it" in cli("text", "status", "work", status=1).stderr
    assert cli("text", "status", "work", "--all", status=1).stderr.count("[unencodable]") == 17


def test_a_game_that_was_translated_in_place_becomes_a_project_with_both_sides(cli):
    shutil.copytree(Path(__file__).parents[2] / "stored/samples/studio-1", "old")
    cli("text", "export", "old", "sheet.csv")
    cli("text", "init", "old", "work", "--language", "en")
    for row in (read_entries("sheet.csv")[0], rows_of()["SEEN0001.0000"]):
        assert (row.source, row.translation) == ("The ferry is in.", "Bonjour.")
    for translation, expected in (("Salut.", "Salut."), ("", "The ferry is in.")):
        fill("work", {"SEEN0001.0000": translation})
        cli("text", "build", "work", "-o", "out")
        assert texts("out")["SEEN0001.0000"] == expected


def test_corrections_after_an_import_in_place_keep_the_source(cli):
    cli("text", "export", "game", "sheet.csv")
    source = texts("game")[FOG]
    for translation in ("First try.", "Second try.", "Third try."):
        fill("sheet.csv", {FOG: translation, RAIN: "\\d"})
        cli("text", "export", "game", "sheet.csv")
        cli("text", "import", "game", "sheet.csv", "-o", "game")
        rows = {row.id: row for row in read_entries("sheet.csv")}
        assert (rows[FOG].source, rows[FOG].status, rows[RAIN].status) == (source, "", "")
        assert texts("game")[FOG] == translation


LAYOUT = """\
from typing import Annotated
from oldbytes.layout import AsMessage, Record, Text
class Sign(Record):
    words: Annotated[str, Text(24, encoding="cp850"), AsMessage()]
"""


@pytest.mark.parametrize(
    ("game", "options", "text", "expected"),
    [
        ("DUNGEON.DAT", [], "«Salut», l’été\nest là", "SALUT LETE\nEST LA"),
        ("English.xml", [], "„Żółw” — 亀", "„Żółw” — 亀"),
        ("sign.bin", ["--layout", "sign.py:Sign"], "«Été» — “là”", '«Été» - "là"'),
    ],
)
def test_a_project_for_another_game(cli, monkeypatch, game, options, text, expected):
    Path("DUNGEON.DAT").write_bytes(small_bytes())
    Path("sign.py").write_text(LAYOUT)
    Path("English.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?><strings><string id="a" value="Go"/></strings>'
    )
    Path("sign.bin").write_bytes(b"Keep out".ljust(24, b"\0"))
    cli("text", "init", game, "projects/work", "--language", "fr", *options)
    id = min(rows_of("projects/work"))
    fill("projects/work", {id: text})
    with monkeypatch.context() as patch:
        patch.chdir("projects/work")
        cli("text", "build", ".", "-o", "../../out")
    assert texts("out", **({"layout": options[1]} if options else {}))[id] == expected


def test_a_rebuild_does_not_read_the_games_other_files_again(cli, monkeypatch):
    Path("game/film.mpg").write_bytes(b"film")
    cli("text", "init", "game", "work", "--language", "en")
    cli("text", "build", "work")
    written, write = [], Build.write
    monkeypatch.setattr(
        Build, "write", lambda *given, **more: (written.append(given[1]), write(*given, **more))
    )
    for change, expected in ((b"", ["SEEN.TXT"]), (b" two", ["SEEN.TXT", "film.mpg"])):
        fill("work", {FOG: f"Fog{change}"})
        if change:
            Path("game/film.mpg").write_bytes(b"film" + change)
        written.clear()
        cli("text", "build", "work")
        assert (sorted(written), Path("work/build/film.mpg").read_bytes()) == (expected, b"film" + change)
