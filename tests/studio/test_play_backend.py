"""The play view's backend, without a browser."""

import pytest

import oldbytes
from oldbytes.studio._views._play import PlayBackend
from oldbytes.translate import Catalog


@pytest.fixture
def workspace(demo):
    with oldbytes.open(demo / "reallive") as opened:
        yield opened


@pytest.fixture
def play(workspace):
    return PlayBackend(workspace.document("SEEN.TXT"))


def shown(play):
    return "".join(each["text"] for each in play.state()["screen"]["drawings"])


def logged(play):
    return [each.text for each in play.log(0, 1000)["items"] if each.channel in ("text", "choice")]


def choose(play, choice):
    list(play.answer(play.state()["step"], choice))


def test_every_message_can_be_played_from(workspace, play):
    catalog = Catalog(workspace)
    messages = catalog.messages("SEEN0001", "SEEN0002", "SEEN0003")
    plain = [each for each in messages if each.text[:8].isascii() and "\\" not in each.text[:8]]
    assert len(plain) > 20
    for message in plain:
        list(play.play_from(message.id))
        options = [each["text"] for each in play.state()["screen"]["choices"]]
        title = play.state()["screen"]["title"]
        assert message.text[:3] in " ".join([shown(play), title, *options]), message


def test_going_over_known_ground_logs_nothing_twice(play):
    list(play.skip_pauses(True))
    list(play.resume())
    asked, before = play.state()["step"], logged(play)
    choose(play, 0)
    whole = logged(play)
    list(play.reverse())
    assert logged(play) == []
    list(play.resume())
    assert logged(play) == whole

    list(play.go_to(asked - 1))
    list(play.forget_future())
    list(play.resume())
    choose(play, 1)
    assert logged(play)[: len(before) + 1] == [*before, "> Keep the money for the fare"]


def test_two_windows_cannot_answer_one_wait_twice(play):
    list(play.resume())
    step = play.state()["step"]
    list(play.answer(step))
    list(play.answer(step))
    assert "the letter" in shown(play)


def test_a_replay_keeps_the_place_the_edits_and_the_breakpoints(workspace, play):
    list(play.resume())
    list(play.set_variable("intA[0]", "9"))
    list(play.add_breakpoint("text", "sails now"))
    for _ in range(4):
        list(play.resume())
    address = play.state()["address"]
    list(play.toggle_breakpoint(*address))
    assert shown(play) == "Coins in your pocket: 9."
    assert not play.state()["stale"]

    Catalog(workspace).translate({"SEEN0001.0001": "Nebel."})
    assert play.state()["stale"]
    list(play.replay())
    state = play.state()
    assert (shown(play), logged(play)[0], state["stale"]) == ("Coins in your pocket: 9.", "Nebel.", False)
    assert address != state["address"]
    assert [each["address"] for each in state["breakpoints"]] == [None, state["address"]]


def test_a_changed_option_is_offered_at_once(play):
    list(play.skip_pauses(True))
    list(play.resume())
    list(play.tweak(*play.state()["address"], 1, "Walk away"))
    assert [each["text"] for each in play.state()["screen"]["choices"]][1:] == ["Walk away"]


def test_a_loop_that_nobody_watches_is_paused(tmp_path, monkeypatch):
    monkeypatch.setattr("oldbytes.studio._views._play._UNWATCHED_SECONDS", 0.1)
    (tmp_path / "loop.rlasm").write_text(".format 1\nagain:\n    goto again\n", encoding="utf-8")
    with oldbytes.open(tmp_path) as workspace:
        play = PlayBackend(workspace.document("loop.rlasm"))
        list(play.resume())
        assert (play.state()["running"], play.state()["reason"]) == (False, "limit")


def test_a_refused_edit_leaves_the_run_alone(play):
    list(play.resume())
    before = play.state()
    with pytest.raises(oldbytes.Error, match="whole number"):
        list(play.set_variable("intA[0]", '"three"'))
    with pytest.raises(oldbytes.Error):
        list(play.tweak(*before["screen"]["drawings"][0]["address"], 0, "Nebel über dem Fluss"))
    after = play.state()
    assert [after[name] for name in ("step", "screen", "running")] == [
        before["step"],
        before["screen"],
        False,
    ]
