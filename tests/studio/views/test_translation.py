"""The translation view: a whole job in the browser, and the rest through the socket."""

import shutil
from dataclasses import replace
from functools import partial

import openpyxl
import pytest
from playwright.sync_api import expect

from oldbytes.translate import read_entries, write_entries
from tests.studio.driving import ROOT, RefusedError
from tests.translate.novel import dejavu, write_novel

FOG, LETTER, RAIN, OKAY = (f"SEEN0001.000{number}" for number in range(1, 5))
SOURCES = {
    FOG: "向こう岸は霧で見えない。",
    LETTER: "手紙は持っている？",
    RAIN: "向こう岸は雨で見えない。",
    OKAY: "ＯＫ",
    f"{LETTER}.speaker": "美羅",
    "SEEN0002.0002": "灯台が暗い。",
}


def work_in(project):
    """The translations, once each is known to stand beside its own source."""
    rows = [row for path in (project / "text").iterdir() if path.is_file() for row in read_entries(path)]
    assert {row.id: row.source for row in rows}.items() >= SOURCES.items()
    return {row.id: row.translation for row in rows if row.translation}


def test_a_japanese_game_goes_through_studio_sheet_colleague_build_and_patch(studio, cli, tree, tmp_path):
    game, project = write_novel(tmp_path / "gra"), tmp_path / "gra-pl"
    original, tab = tree(game), studio(game).open("SEEN.TXT")
    page = tab.page
    editor = page.get_by_role("textbox", name="Translation", exact=True)
    rows = page.get_by_role("listbox", name="Messages").get_by_role("option")

    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).click()

    def choose(id):
        rows.filter(has=page.get_by_text(id, exact=True)).click()
        expect(page.get_by_role("region", name="Editor").get_by_text(id, exact=True)).to_be_visible()

    def expect_done(count):
        expect(page.get_by_text(f"{count} of 17 translated")).to_be_visible()

    # Beginning to translate offers a project, and the first line goes into it.
    work = {FOG: "Mgła zasłania <i>drugi</i> brzeg."}
    choose(FOG)
    editor.fill(work[FOG])
    editor.press("Enter")
    offer = page.get_by_role("form", name="Start a project")
    offer.get_by_label("Language").fill("pl")
    offer.locator("input[type=file]").set_input_files(dejavu())
    press("Start the project")
    expect_done(1)
    assert work_in(project) == work

    # The glossary is checked, a like line is offered, and a line may stay as it is.
    press("Glossary")
    page.get_by_label("Term in the source").fill("雨")
    page.get_by_label("Its translation").fill("deszcz")
    press("Keep the term")
    expect(page.get_by_role("table", name="Glossary")).to_contain_text("deszcz")
    press("Messages")
    choose(RAIN)
    page.get_by_role("list", name="Like lines").get_by_role("button").click()
    expect(editor).to_have_value(work[FOG])
    expect(page.get_by_role("list", name="Checks")).to_contain_text("translates 雨 as deszcz")
    expect(page.get_by_role("region", name="Preview")).to_contain_text(work[FOG])
    work |= {RAIN: "Deszcz zasłania drugi brzeg.", OKAY: "ＯＫ"}
    editor.fill(work[RAIN])
    editor.press("Enter")
    expect_done(2)
    choose(OKAY)
    press("Same as the source")
    expect_done(3)
    choose(FOG)
    page.get_by_label("Status", exact=True).select_option("question")
    page.get_by_role("textbox", name="Notes").fill("Mgła czy opar?")
    editor.focus()
    expect(rows.filter(has_text=FOG)).to_contain_text("question note")
    assert (work_in(project), page.locator("i").count()) == (work, 0)

    # A colleague works in the sheet while the studio changes one of the same lines.
    press("Sheet")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the sheet").click()
    download.value.save_as(sheet := tmp_path / "koleżanka.xlsx")
    assert {row.id: row.translation for row in read_entries(sheet) if row.translation} == work
    theirs = {
        FOG: "„Żółta” mgła kryje brzeg…",
        LETTER: "Masz już list?",
        f"{LETTER}.speaker": "Mirosława",
        "SEEN0002.0002": "Latarnia zgasła.",
    }
    book = openpyxl.load_workbook(sheet)
    for cells in book.active.iter_rows():
        cells[3].value = theirs.get(cells[0].value, cells[3].value)
    book.save(sheet)
    press("Messages")
    for id, text in {FOG: "Gęsta mgła zasłania brzeg.", RAIN: "Deszcz kryje drugi brzeg, aż żal."}.items():
        choose(id)
        editor.fill(text)
        editor.press("Enter")
        expect(rows.filter(has_text=id).locator("p:not(.ob-warning)").last).to_have_text(text)
        work[id] = text
    press("Sheet")
    page.get_by_role("region", name="Sheet").locator("input[type=file]").set_input_files(sheet)
    conflict = page.get_by_role("table", name="Conflicts").get_by_role("row").filter(has_text=FOG)
    expect(conflict.locator("p")).to_have_text([SOURCES[FOG], work[FOG], theirs[FOG]])
    assert work_in(project) == work | theirs | {FOG: work[FOG]}
    press("Take this", conflict)
    expect(conflict).to_have_count(0)
    work |= theirs
    assert work_in(project) == work
    press("Doubtful 1")
    press("Leave out", page.get_by_role("table", name="Doubtful strings"))
    expect(page.get_by_role("button", name="Doubtful", exact=True)).to_be_visible()
    press("Settings")
    expect(page.get_by_label("Rlbabel")).to_be_checked()

    # Another session, opened on the project and at another node, has it all. It plays, builds and patches.
    tab = studio(project).open("SEEN.TXT", member="scenarios.SEEN0002")
    page = tab.page
    expect_done(6)
    expect(page.get_by_label("Scene")).to_have_value("SEEN0002")
    page.get_by_role("option").filter(has_text="灯台").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Mirosława")
    press("Build", page)
    press("Build the game", page)
    report = page.get_by_role("region", name="Build").get_by_role("status")
    expect(report).to_contain_text("with 6 translated messages")
    press("Make a patch", page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the patch").click()
    download.value.save_as(tmp_path / "pl.patch")
    tab.expect_unsaved(0)
    assert (tree(game), work_in(project)) == (original, work)

    cli("patch", "apply", tmp_path / "pl.patch", players := shutil.copytree(game, tmp_path / "players"))
    assert tree(players) == tree(project / "build")
    played = cli("run", players, "--choose", "0", "--json").json
    assert [(each["speaker"], each["text"]) for each in played["transcript"] if "speaker" in each] == [
        ("", work[FOG]),
        ("Mirosława", work[LETTER]),
        ("", work[RAIN]),
        ("", "ＯＫ"),
        ("船頭", "白鷺号が出るぞ。"),
        ("Mirosława", work["SEEN0002.0002"]),
    ]


@pytest.fixture
def view(start_server, connect):
    def opened(*arguments, file="SEEN.TXT"):
        call = partial(connect(start_server(*arguments)).call, asset={"file": file}, view="translation")
        return lambda method, **keywords: call(method=method, arguments=keywords)

    return opened


def listed(call, shown="all"):
    rows = call("rows", start=0, count=99, text="", shown=shown, status="", group="")
    return listed(call, shown) if rows["growing"] else {row["id"]: row for row in rows["items"]}


def test_errors_are_kept_changes_are_undone_and_nobodys_line_is_overwritten(view, cli, tmp_path):
    cli("text", "init", write_novel(tmp_path / "game"), project := tmp_path / "work", "--language", "pl")
    call = view(tmp_path / "game")
    (problem,) = call("translate", id=FOG, text="Mgła", was="")["problems"]
    assert (problem["code"], "font" in problem["message"], "--" in problem["message"]) == (
        "unencodable",
        1,
        0,
    )
    assert (list(listed(call, "problems")), work_in(project)) == ([FOG], {FOG: "Mgła"})
    assert call("build", skip_errors=False, overwrite=False)["output"] is None
    with open(dejavu(), "rb") as font:
        call("set_font", font=font.read())
    assert call("build", skip_errors=False, overwrite=False)["errors"] == 0

    path = project / "text/SEEN0001.po"
    write_entries(
        path, [replace(row, translation="Opar") if row.id == FOG else row for row in read_entries(path)]
    )
    call("translate", id=RAIN, text="Deszcz", was="")
    assert [each["code"] for each in call("translate", id=FOG, text="Mgiełka", was="Mgła")["problems"]] == [
        "conflict"
    ]
    assert [(each["ours"], each["theirs"]) for each in call("conflicts")] == [("Opar", "Mgiełka")]
    assert listed(call)[FOG]["notes"] == "Also translated as: Mgiełka"
    assert ([call("undo") for _ in range(3)], work_in(project)) == ([FOG, RAIN, None], {FOG: "Opar"})


def test_a_game_that_was_translated_in_place_shows_and_keeps_both_sides(view, tmp_path):
    call = view(shutil.copytree(ROOT / "tests/stored/samples/studio-1", tmp_path / "game"))
    for _ in range(2):
        ((id, row),) = listed(call, "done").items()
        assert (id, row["source"], row["translation"]) == ("SEEN0001.0000", "The ferry is in.", "Bonjour.")
        call("start", language="fr", format="csv", font=None)
    assert sorted(path.name for path in tmp_path.glob("game*")) == ["game", "game-fr", "game-fr-2"]


def test_of_several_games_only_one_gets_the_project_and_several_projects_are_offered(view, demo):
    call = view(demo, file="dungeon-master/DUNGEON.DAT")
    with pytest.raises(RefusedError, match="start one first"):
        call("translate", id="texts[0]", text="x", was="")
    for language in ("de", "fr"):
        call("start", language=language, format="po", font=None)
    assert all(id.startswith("texts[") for id in listed(call))
    call = view(demo, file="dungeon-master/DUNGEON.DAT")
    assert call("state")["offers"] == ["demo-dungeon-master-de", "demo-dungeon-master-fr"]
    with pytest.raises(RefusedError, match="no project"):
        call("choose", name="../demo")
    call("choose", name="demo-dungeon-master-fr")
    assert call("settings")["settings"]["language"] == "fr"


def test_a_project_does_not_make_the_studio_run_a_layout_unasked(cli, built_page, tmp_path):
    (tmp_path / "oldbytes.toml").write_text(
        'version = 1\ngame = "."\nlanguage = "pl"\noptions.layout = "x.py:X"'
    )
    assert "add --layout" in cli("studio", tmp_path, "--no-browser", status=2).stderr
