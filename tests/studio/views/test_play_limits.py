"""The limits that docs/guide/studio-play.md states, just under and just over."""

import time
from types import SimpleNamespace

import pytest

from oldbytes.studio._views.play import backend, routes, run
from oldbytes.translate import Catalog
from tests.games.reallive.machine.scripts import WINDOW, workspace_of


def playing(*sources):
    return backend.PlayBackend(workspace_of(*sources, settings=WINDOW).document("SEEN.TXT"))


def logged(play):
    return [each.text for each in play.log(0, 1000)["items"] if each.channel == "debugger"]


def counting(steps):
    return "intA[0] += 1;;" * steps


@pytest.mark.parametrize(
    ("before", "within", "how", "count"),
    [
        (counting(46), "", "by playing from the start.", 46),
        (counting(47), "", "by playing from the start of its scene.", 0),
        (counting(25) + "pause;;", "", "by playing from the start.", 25),
        (counting(26) + "pause;;", "", "by playing from the start of its scene.", 0),
        ("", counting(48), "by playing from the start of its scene.", 48),
        ("", counting(49), "by a jump, so no variables are set.", 0),
    ],
    ids=["game", "game over", "pause", "pause over", "scene", "scene over"],
)
def test_the_search_for_a_way_to_a_message(before, within, how, count, monkeypatch):
    """The message is the 50th instruction or the 51st, counting each scene's entrypoint and the jump."""
    monkeypatch.setattr(routes, "_SEARCH_STEPS", 50)
    play = playing(f"{before}jump(2)", f'{within}"Here";;pause')
    (message,) = Catalog(play._playing.document.workspace).messages("SEEN0002")
    list(play.play_from(message.id))
    assert logged(play)[-1] == f"Came to {message.id} {how}"
    assert [each["text"] for each in play.state()["screen"]["drawings"]] == ["Here"]
    assert play._run.debugger.evaluate("intA[0]") == count


def drawn_in_the_corner(calls):
    """The first call draws an A, and the others a B in the same place."""
    play = playing(f'"A";;again:;;msgClear;;"B";;intA[0] += 1;;goto_if(intA[0] < {calls - 1}) again;;pause')
    list(play.resume())
    return "".join(each["character"] for each in play.drawn_at(2, 2))


@pytest.mark.parametrize(("calls", "found"), [(100, "B" * 99 + "A"), (101, "B" * 100)], ids=["100", "101"])
def test_a_point_lists_100_calls(calls, found):
    assert drawn_in_the_corner(calls) == found


@pytest.mark.parametrize(("calls", "found"), [(5, "BBBBA"), (6, "BBBBB")])
def test_a_point_searches_the_last_calls(calls, found, monkeypatch):
    monkeypatch.setattr(run, "_MOST_DRAWN", 5)
    assert drawn_in_the_corner(calls) == found


@pytest.mark.parametrize(
    ("pauses", "waits", "notes"),
    [(4, False, 0), (5, False, 1), (6, True, 1)],
)
def test_skipping_pauses_switches_itself_off(pauses, waits, notes, monkeypatch):
    monkeypatch.setattr(run, "_MOST_SKIPPED", 5)
    play = playing("pause;;" * pauses + "end")
    list(play.skip_pauses(True))
    list(play.resume())
    assert bool(play._run.machine.waiting) == waits
    assert logged(play) == ["Pauses are no longer skipped, after 5 answers."] * notes


@pytest.mark.parametrize(("seconds", "status"), [(59.9, "halted"), (60.1, "ready")])
def test_a_run_goes_on_unwatched_for_a_minute(seconds, status, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0, perf_counter=time.perf_counter)
    monkeypatch.setattr(backend, "time", clock)
    monkeypatch.setattr(backend, "_SLICE_SECONDS", -1)
    play = playing("again:;;intA[0] += 1;;goto_if(intA[0] < 1000) again;;end")
    motion = play.resume()
    next(motion)
    clock.monotonic = lambda: seconds
    list(motion)
    assert play._run.machine.status == status
