"""Playing in real time, without a browser and by a clock that the test winds."""

import base64
import io
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import oldbytes
from oldbytes.studio._views.play import live
from oldbytes.studio._views.play.backend import PlayBackend
from oldbytes.translate import Catalog
from tests.games.reallive.machine.scripts import WINDOW, workspace_of
from tests.studio.views.test_play_backend import shown


class Window:
    """Does what the page does."""

    def __init__(self, document, monkeypatch):
        self.play, self.now, self.frame = PlayBackend(document), 1.0, None
        self.canvas = Image.new("RGB", (640, 480))
        monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: self.now))
        list(self.play.resume())

    def look(self):
        look = self.play.picture(self.frame)
        self.frame, self.sent_pixels = look["frame"], 0
        for patch in look["patches"]:
            image = Image.open(io.BytesIO(base64.b64decode(patch["png"])))
            self.canvas.paste(image, (patch["x"], patch["y"]))
            self.sent_pixels += image.width * image.height
        return look

    def wait(self, seconds):
        self.now += seconds
        list(self.play.control("time"))

    def click(self, x=9, y=9):
        list(self.play.control("press", x, y, "left", is_deliberate=True))
        list(self.play.control("release", x, y, "left"))
        self.wait(1)


@pytest.fixture
def game(demo):
    with oldbytes.open(demo / "reallive-illustrated") as opened:
        yield opened


@pytest.fixture
def window(game, monkeypatch):
    return Window(game.document("SEEN.TXT"), monkeypatch)


@pytest.fixture
def in_the_story(window):
    window.wait(1)
    window.click(320, 335)
    assert shown(window.play).startswith("Once a year")
    return window


def test_a_transition_takes_its_time_and_can_be_held(window):
    assert window.look()["endsIn"] == 700
    window.wait(0.25)
    assert (window.look()["endsIn"], window.play.state()["screen"]["wait"]) == (450, "time")
    dim = np.array(window.canvas)
    list(window.play.pause())
    window.wait(5)
    assert (window.look()["patches"], window.look()["sounds"]) == ([], [])
    list(window.play.resume())
    assert (window.look()["endsIn"], window.look()["sounds"][0]["position_ms"]) == (450, 250)
    window.wait(0.5)
    window.look()
    assert window.play.state()["screen"]["wait"] == "choice"
    assert 0 < dim.sum() < np.array(window.canvas).sum() / 2


def test_a_window_is_sent_only_what_changed(window):
    window.wait(1)
    window.look()
    assert window.sent_pixels == 640 * 480
    assert window.look()["patches"] == []
    list(window.play.control("move", 320, 335))
    window.look()
    assert 0 < window.sent_pixels <= 180 * 40
    assert (np.array(window.canvas) == window.play._run.machine.picture()).all()
    window.frame = 10**9
    window.look()
    assert window.sent_pixels == 640 * 480


def test_the_pointer_does_not_disturb_a_run_that_was_taken_back(in_the_story):
    play = in_the_story.play
    history = play.state()["history"]
    list(play.go_to(5))
    list(play.control("move", 1, 1))
    in_the_story.click()
    assert (play.state()["step"], play.state()["history"]) == (5, history)


def test_auto_mode_turns_the_page_in_its_own_time(in_the_story):
    window = in_the_story
    list(window.play.control("mode", name="auto", number=1, is_deliberate=True))
    seconds = window.look()["endsIn"] / 1000
    window.wait(seconds / 2)
    assert shown(window.play).startswith("Once a year")
    window.wait(seconds / 2 + 0.01)
    assert shown(window.play).startswith("There you are")


def test_a_replay_repeats_clicks_and_saves_though_the_text_has_more_pages(game, in_the_story):
    window, play = in_the_story, in_the_story.play
    list(play.control("save", number=3, is_deliberate=True))
    for _ in range(3):
        window.click()
    before = shown(play)
    assert before.startswith("I only borrowed")
    Catalog(game).translate({"SEEN0002.0001": "Ein sehr langer Satz. " * 12})
    list(play.replay())
    assert (shown(play), [each["slot"] for each in play.state()["saves"]]) == (before, [3])


def test_a_message_is_played_over_its_scene(game, window):
    message = next(each for each in Catalog(game).messages("SEEN0002") if "borrowed" in each.text)
    list(window.play.play_from(message.id))
    assert shown(window.play).startswith("I only borrowed")
    assert '"FOX"' in window.play.object_at(110, 180)["origin"]["instruction"]
    assert window.play.state()["playing"]


def test_a_menu_that_polls_the_mouse(monkeypatch):
    script = (
        "again:;;refresh;;GetCursorPos(intA[0], intA[1], intA[2], intA[3]);;"
        'goto_unless(intA[0] > 100 && intA[2] == 2) again;;"In";;pause'
    )
    window = Window(workspace_of(script, settings=WINDOW).document("SEEN.TXT"), monkeypatch)
    for _ in range(5):
        window.wait(0.05)
    assert window.play.state()["screen"]["wait"] == "time"
    window.click(200, 50)
    assert shown(window.play) == "In"
