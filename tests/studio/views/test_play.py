"""The play view, in a real browser."""

import re

from playwright.sync_api import expect

from oldbytes.translate import read_entries
from tests.translate.novel import dejavu

GAME = "reallive/SEEN.TXT"
FIRST = "Fog has taken the far shore."
SECOND = "You have the letter?"


def words(tab):
    return tab.page.get_by_role("group", name="Text window")


def status(tab):
    return tab.page.get_by_role("status", name="Run")


def press(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def line(tab, text):
    return tab.page.get_by_role("listbox", name="Disassembly").get_by_role("option").filter(has_text=text)


def enter(tab, label, text):
    tab.page.get_by_label(label, exact=True).fill(text)
    tab.page.get_by_label(label, exact=True).press("Enter")


def started(studio, demo):
    tab = studio(demo).open(GAME, view="play")
    press(tab, "Start the game")
    expect(words(tab)).to_contain_text(FIRST)
    return tab


def test_translating_a_line_and_playing_it(studio, cli, tree, demo):
    text, project = "Er beißt auf <b>beide</b> Taler, żeby sprawdzić.", demo.parent / "project"
    cli("text", "init", demo / "reallive", project, "--language", "pl", "--font", dejavu())
    original, tab = tree(demo), studio(demo).open(GAME)
    tab.page.get_by_label("Search messages").fill("bites both")
    messages = tab.page.get_by_role("listbox", name="Messages").get_by_role("option")
    expect(messages).to_have_count(1)
    messages.click()
    tab.page.get_by_role("textbox", name="Translation").fill(text)
    press(tab, "Play from here")
    expect(words(tab)).to_have_text(text)
    expect(tab.page.get_by_label("strS[0]", exact=True)).to_have_value("Heron")

    line(tab, "beide</b>").click()
    expect(tab.page.get_by_label("Constant 1", exact=True)).to_have_value(text)
    enter(tab, "Constant 1", "Kiwa głową.")
    expect(words(tab)).to_have_text("Kiwa głową.")
    assert "Kiwa głową." in [row.translation for row in read_entries(project / "text/SEEN0001.po")]
    tab.show("Translation")
    press(tab, "Undo in the project")
    expect(tab.page.get_by_role("textbox", name="Translation")).to_have_value(text)
    tab.show("Play")
    press(tab, "Replay with the edits")
    expect(words(tab)).to_have_text(text)
    tab.page.keyboard.press("Shift+F10")
    expect(status(tab)).to_contain_text("Paused")
    tab.expect_unsaved(0)
    assert tree(demo) == original


def test_stopping_at_a_breakpoint_and_stepping_back(studio, demo):
    tab = studio(demo).open(GAME, view="play")
    current = tab.page.locator("[aria-current=step]")
    watches = tab.page.get_by_role("region", name="Watches")
    enter(tab, "Add a watch", "intA[0] * 100")
    line(tab, "strcpy").click()
    tab.page.keyboard.press("F9")
    tab.page.keyboard.press("F5")
    expect(status(tab)).to_contain_text("Breakpoint 1")
    expect(current).to_contain_text("strcpy")
    expect(watches).to_contain_text("=300")
    tab.page.keyboard.press("Shift+F10")
    expect(current).to_contain_text("intA[0] = 3")
    expect(watches).to_contain_text("=0")
    tab.page.keyboard.press("F10")
    expect(watches).to_contain_text("=300")

    tab.page.get_by_label("Find a variable").fill("intA[0]")
    enter(tab, "intA[0]", "40 + 2")
    expect(watches).to_contain_text("=4200")
    press(tab, "Skip pauses")
    press(tab, "Continue")
    expect(tab.page.get_by_role("list", name="Log")).to_contain_text("Coins in your pocket: 42.")
    press(tab, "Buy the lantern for two coins")
    expect(tab.page.get_by_role("list", name="Log")).to_contain_text("Coins in your pocket: 40.")


def test_a_script_that_loops_for_ever(studio, tmp_path):
    source = ".format 1\n    entrypoint 0\nagain:\n    // Count.\n    intA[0] += 1\n    goto again\n"
    (tmp_path / "loop.rlasm").write_text(source, encoding="utf-8")
    tab = studio(tmp_path).open("loop.rlasm", view="play")
    expect(line(tab, "goto again")).to_contain_text("23 00 01")
    line(tab, "// Count.").click()
    for is_set in "true", "false":
        tab.page.keyboard.press("F9")
        expect(line(tab, "+= 1").get_by_label("Breakpoint")).to_have_attribute("aria-pressed", is_set)
    press(tab, "Start the game")
    expect(status(tab)).to_have_text("Running")
    tab.page.reload()
    press(tab, "Instruction rate")
    expect(tab.page.get_by_role("note", name="Meters")).to_have_text(
        re.compile(r"[1-9][\d,]+ instructions/s")
    )
    tab.page.get_by_label("Find a variable").fill("intB[7]")
    enter(tab, "intB[7]", "5")
    other = studio(tab.server).open("loop.rlasm", view="play")
    expect(other.page.get_by_label("intB[7]", exact=True)).to_have_value("5")
    tab.page.get_by_label("Find a variable").fill("intA[0]")
    press(other, "Pause")
    expect(status(tab)).to_contain_text("Paused")
    count = tab.page.get_by_label("intA[0]", exact=True).last
    expect(count).to_have_value(re.compile(r"\d{3,}"))
    tab.page.get_by_label("Step of the run").fill("5")
    expect(count).to_have_value("2")


def test_the_second_window(studio, demo):
    tab = started(studio, demo)
    with tab.page.context.expect_page() as opened:
        press(tab, "Open in a second window")
    window = studio(tab.server, page=opened.value)
    expect(words(window)).to_contain_text(FIRST)
    expect(window.page.get_by_role("listbox", name="Disassembly")).to_have_count(0)
    window.page.get_by_role("application", name="Game screen").click()
    expect(words(window)).to_contain_text(SECOND)
    expect(words(tab)).to_contain_text(SECOND)


def test_a_window_catches_up_after_a_lost_connection(studio, demo):
    tab = started(studio, demo)
    other = studio(tab.server)
    other.open(GAME, view="play")
    expect(words(other)).to_contain_text(FIRST)
    other.page.evaluate("wire.socket.onmessage = () => {}")
    press(tab, "Continue")
    expect(words(tab)).to_contain_text(SECOND)
    expect(words(other)).to_contain_text(FIRST)
    other.drop_connection()
    expect(words(other)).to_contain_text(SECOND)


def test_the_history_of_the_drawing(studio, demo):
    tab = started(studio, demo)
    for text in SECOND, "two nights":
        press(tab, "Continue")
        expect(words(tab)).to_contain_text(text)
    press(tab, "Drawing")
    press(tab, "Previous call")
    expect(words(tab)).not_to_contain_text("two nights")
    expect(line(tab, "My father")).to_have_attribute("aria-selected", "true")

    press(tab, "Point")
    box = words(tab).get_by_text("My father").bounding_box()
    tab.page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
    calls = tab.page.get_by_role("list", name="History of the point").get_by_role("listitem")
    expect(calls).to_contain_text(["My father", "You must be", FIRST])
    expect(calls.filter(has_text="on screen")).to_have_count(1)
    calls.last.get_by_role("button", name="Go back").click()
    expect(tab.page.locator("[aria-current=step]")).to_contain_text(FIRST)
