"""The play view's backend, without a browser."""

import pytest

import oldbytes
from oldbytes.studio._views.play.backend import PlayBackend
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


def test_the_speaker_has_a_box(play):
    for _ in range(2):
        list(play.resume())
    assert shown(play).startswith("You must be Robin.")
    assert [each["speaker"] for each in play.state()["screen"]["windows"]] == ["Mira"]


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


def test_edits_to_the_code_outlast_each_other_a_step_back_and_a_restart(workspace, play):
    for _ in range(3):
        list(play.resume())
    first, second = (each["address"] for each in play.state()["screen"]["drawings"])
    list(play.tweak(*second, 0, "Two."))
    list(play.tweak(*first, 0, "One, and longer than it was before. "))
    assert (shown(play), play.state()["stale"]) == ("One, and longer than it was before. Two.", False)
    list(play.go_to(2))
    list(play.set_variable("intB[0]", "1"))
    for start_again in lambda: (), play.restart:
        list(start_again())
        for _ in range(3):
            list(play.resume())
        assert shown(play) == "One, and longer than it was before. Two."
    assert workspace.save() == ["SEEN.TXT"]


def test_an_edit_that_cannot_be_stored_is_taken_back(workspace, play, monkeypatch):
    def refuse(program):
        raise oldbytes.Error("no room")

    list(play.resume())
    before, (drawing,) = shown(play), play.state()["screen"]["drawings"]
    monkeypatch.setattr(type(play._run.machine), "store_tweaks", refuse)
    with pytest.raises(oldbytes.Error, match="no room"):
        list(play.tweak(*drawing["address"], 0, "Mist."))
    assert shown(play) == before
    Catalog(workspace).translate({"SEEN0001.0004": "Hallo."})
    with pytest.raises(oldbytes.Error, match="replay with the edits first"):
        list(play.tweak(*drawing["address"], 0, "Mist."))


def test_a_loop_that_nobody_watches_is_paused(tmp_path, monkeypatch):
    monkeypatch.setattr("oldbytes.studio._views.play.backend._UNWATCHED_SECONDS", 0.1)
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


def test_text_under_rlbabel_is_drawn_again_and_written_back(demo):
    with oldbytes.open(demo / "reallive", rlbabel=True) as workspace:
        Catalog(workspace).translate({"SEEN0001.0001": "Nebel am Ufer.", "SEEN0001.0004": "Eine Laterne."})
        play = PlayBackend(workspace.document("SEEN.TXT"))

        def retype(old, new):
            row = next(each for each in play.listing(1, False, 0, 99)["items"] if old in each.get("text", ""))
            list(play.tweak(*row["address"], row["constants"][-1]["operand"], new))

        list(play.resume())
        retype("Nebel", "Dunst.")
        assert shown(play) == "Dunst."
        for _ in range(3):
            list(play.resume())
        retype("Laterne", "Zwei Lampen.")
        step = play.state()["step"]
        retype("Dunst", "Regen.")
        assert (shown(play), play.state()["step"]) == ("Zwei Lampen.", step)
        list(play.replay())
        assert logged(play)[0] == Catalog(workspace).message("SEEN0001.0001").text == "Regen."
        assert shown(play) == "Zwei Lampen."


def test_the_disassembly_has_bytes_and_the_source_that_says_more(tmp_path):
    source = ".format 1\nagain:\n    // Count.\n    intA[0] += 0x10\n\n    goto again\n"
    (tmp_path / "loop.rlasm").write_text(source, encoding="utf-8")
    with oldbytes.open(tmp_path) as workspace:
        play = PlayBackend(workspace.document("loop.rlasm"))
        rows = play.listing(1, False, 0, 99)["items"]
        assert [(each.get("label"), each.get("source"), each.get("text"), each["line"]) for each in rows] == [
            (None, ".format 1", None, 1),
            ("again", None, None, None),
            (None, "// Count.", None, 3),
            (None, "intA[0] += 0x10", None, 4),
            (None, None, "intA[0] += 16", 4),
            (None, None, "goto again", 6),
        ]
        assert rows[5]["bytes"].startswith("23 00 01")
        assert play.row_of(1, False, 0)["row"] == 4
