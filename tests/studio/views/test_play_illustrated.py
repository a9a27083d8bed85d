"""Playing the illustrated sample in a real browser."""

import sys

from playwright.sync_api import expect

from oldbytes.games.reallive._media import g00
from tests.studio.views.test_play import line, press, status, words

GAME = "reallive-illustrated/SEEN.TXT"
LISTENING = """window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...times) {
    heard.push(`${this.buffer.duration.toFixed(1)}${this.loop ? " looped" : ""}`);
    start.apply(this, times);
}"""
SHOWS = """([x, y, colour]) => document.querySelector("canvas").getContext("2d")
    .getImageData(x, y, 1, 1).data.slice(0, 3).every((level, at) => Math.abs(level - colour[at]) < 3)"""
READ_OFTEN = """const context = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind) {
    return context.call(this, kind, { willReadFrequently: true });
}"""


class Novel:
    def __init__(self, studio, demo):
        self.tab = studio(demo)
        self.page = self.tab.page
        self.page.add_init_script(f"{LISTENING};{READ_OFTEN}")
        self.tab.open(GAME, view="play")
        self.screen = self.page.get_by_role("application", name="Game screen")
        self._pictures = demo / "reallive-illustrated" / "G00"
        press(self.tab, "Start the game")

    def point(self, x, y):
        box = self.screen.bounding_box()
        return {"x": (x + 0.5) * box["width"] / 640, "y": (y + 0.5) * box["height"] / 480}

    def read(self, *texts):
        """Each text is on the screen in turn, and is clicked away."""
        for text in texts:
            self.expect_text(text)
            self.screen.click(position=self.point(20, 20))

    def expect_text(self, text):
        expect(words(self.tab)).to_contain_text(text)
        expect(status(self.tab)).to_contain_text("Waiting")

    def expect_picture(self, name, x=320, y=20, *, left=0, top=0, pattern=0):
        pixels = g00.decode((self._pictures / f"{name}.g00").read_bytes()).pattern(pattern)
        self.page.wait_for_function(SHOWS, arg=[left + x, top + y, pixels[y, x, :3].tolist()])

    def expect_sound(self, sound):
        self.page.wait_for_function("sound => heard.includes(sound)", arg=sound)


def test_from_the_title_to_an_ending_across_a_save_and_a_load(studio, demo):
    novel = Novel(studio, demo)
    tab, page = novel.tab, novel.page
    novel.expect_picture("LANTERNS", 20, 200)
    novel.expect_sound("12.0 looped")
    expect(novel.screen).to_be_focused()
    press(tab, "button 1")
    novel.expect_picture("DUSK")
    novel.read("Once a year", "There you are", "The flame for")
    novel.expect_text("I only borrowed it")
    novel.expect_picture("SHRINE")
    novel.expect_sound("0.6")
    press(tab, "Save game")
    page.get_by_role("button", name="Slot 2 Empty").click()
    expect(page.get_by_role("button", name="Load game")).to_be_enabled()
    novel.read("I only borrowed it")
    press(tab, "Take the flame back")
    novel.expect_text("The flame goes out")
    novel.expect_picture("NIGHT")
    press(tab, "Backlog")
    expect(page.get_by_role("region", name="Backlog")).to_contain_text("FoxI only borrowed it")
    press(tab, "Back to the game")
    expect(novel.screen).to_be_focused()
    press(tab, "Skip")

    press(tab, "button 2")
    page.get_by_role("button", name="The Shrine").click()
    novel.expect_picture("FOX", 81, 105, top=90)
    novel.read("I only borrowed it")
    press(tab, "Give the fox Hana's lantern")
    novel.expect_picture("FOX", 81, 105, top=90, pattern=1)
    novel.read("For me?")
    novel.expect_picture("LANTERNS", 20, 200)
    novel.read("Two hundred wishes")
    novel.expect_text("The end.")
    page.get_by_label("Find a variable").fill("intG[0]")
    expect(page.get_by_label("intG[0]", exact=True)).to_have_value("3")

    page.keyboard.press("Control+K")
    page.keyboard.type("Game options")
    page.keyboard.press("Enter")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_label("Transform", exact=True).select_option("western")
    expect(page.get_by_role("dialog")).to_contain_text("It was left as it is")
    assert asked == ["1 saved game in Play would be lost. Go on?"]
    page.close()
    if sys.platform != "win32":
        tab.server.decline_to_end()
        assert "1 saved game in Play would be lost; press Ctrl+C again" in tab.server.stop()


def test_looking_into_the_picture_and_back_in_time(studio, demo):
    novel = Novel(studio, demo)
    tab, page = novel.tab, novel.page
    press(tab, "button 1")
    novel.read("Once a year", "There you are", "The flame for")
    novel.expect_text("I only borrowed it")
    press(tab, "Objects")
    expect(page.get_by_role("list", name="Objects")).to_contain_text("260×300 at 0, 90")
    press(tab, "Point")
    novel.screen.hover(position=novel.point(110, 180))
    found = page.get_by_role("list", name="Object at the point")
    novel.screen.click(position=novel.point(110, 180))
    expect(found).to_contain_text('objBgOfFile(1, "FOX"')
    found.get_by_role("button").click()
    expect(line(tab, '"FOX"')).to_have_attribute("aria-selected", "true")
    page.keyboard.press("F9")
    press(tab, "Run backwards")
    novel.expect_picture("DUSK")
