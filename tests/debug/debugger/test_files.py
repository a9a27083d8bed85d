import gzip
import json
import pickle

import pytest

import oldbytes
from oldbytes.debug import Debugger, Symbols
from oldbytes.debug._history import dumps
from oldbytes.debug._history.dumps import Dump, read_run
from oldbytes.debug._history.recordings import Recording
from oldbytes.debug._machine.json_state import state_to_json
from tests.debug.debugger.scripts import ENDLESS, FORK, LOOP, alternate, launch, write


def test_a_recording_replays_with_its_edits_and_its_own_numbers(tmp_path):
    debugger = launch(tmp_path, ENDLESS, seed=5, player=alternate())
    debugger.resume(100)
    debugger.set_variable("strS[0]", "雪")
    debugger.tweak("again", 3)
    debugger.resume(500)
    debugger.recording().write(tmp_path / "run.obrec")
    again = Debugger.open(tmp_path / "run.obrec", debugger.workspace)
    again.go_to(600)
    assert state_to_json(again.machine) == state_to_json(debugger.machine)
    altered = read_run(tmp_path / "run.obrec")
    altered.numbers["random"][0] ^= 1
    with pytest.raises(oldbytes.ConflictError, match="not exact"):
        Debugger.open(altered, debugger.workspace).resume(10_000)


def test_a_replay_that_ends_early_says_so(tmp_path):
    debugger = launch(tmp_path, "rnd(0, 1)\ngoto_if(store == 7) last\nintA[0] = 1\nlast:\nend\n")
    debugger.resume()
    recording = debugger.recording()
    recording.numbers["random"] = [7]
    with pytest.raises(oldbytes.ConflictError, match="not exact: at step 3"):
        Debugger.open(recording, debugger.workspace).resume()


def test_another_build_is_refused_or_given_the_same_answers(tmp_path):
    debugger = launch(tmp_path, FORK, player=lambda wait: 1)
    debugger.resume()
    other = oldbytes.open(write(tmp_path, "intA[9] = 1\n" + FORK, "other.rlasm"))
    with pytest.raises(oldbytes.ConflictError, match="another build"):
        Debugger.open(debugger.recording(), other)
    assert Debugger.open(debugger.recording(), other, other_build=True).resume().reason == "fault"


@pytest.mark.parametrize(("most_inputs", "first"), [(20_000, 0), (100, 10_000)])
def test_a_dump_opens_at_its_moment_and_has_a_past(tmp_path, monkeypatch, most_inputs, first):
    monkeypatch.setattr(dumps, "_MOST_INPUTS", most_inputs)
    debugger = launch(tmp_path, ENDLESS, player=alternate())
    debugger.tweak("again", 2)
    debugger.resume(12_000)
    debugger.dump().write(tmp_path / "x.obdump")
    assert (tmp_path / "x.obdump").stat().st_size < 20_000
    opened = Debugger.open(tmp_path / "x.obdump", debugger.workspace)
    assert opened.history == range(first, 12_001)
    for step in (12_000, first + 7):
        opened.go_to(step), debugger.go_to(step)
        assert state_to_json(opened.machine) == state_to_json(debugger.machine)


def test_a_dump_without_its_game_can_be_looked_at(tmp_path):
    debugger = launch(tmp_path, FORK, player=lambda wait: 1)
    debugger.resume()
    opened = Debugger.open(debugger.dump())
    assert (opened.stop.reason, opened.evaluate("intA[1]")) == ("fault", 3000)
    assert opened.recent(1)[0].text == "intB[intA[1]] = 1"
    with pytest.raises(oldbytes.UnsupportedError, match="without its game"):
        opened.step_back()


@pytest.fixture(params=[Dump, Recording, Symbols])
def stored(request, tmp_path):
    debugger = launch(tmp_path, LOOP)
    debugger.resume(20)
    made = {Dump: debugger.dump, Recording: debugger.recording, Symbols: debugger.code.symbols}[
        request.param
    ]()
    made.write(path := tmp_path / "file")
    read = Symbols.read if request.param is Symbols else read_run
    read(path).write(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == path.read_bytes()
    return read, path


def edited(data, **changes):
    return json.dumps(json.loads(gzip.decompress(data) if data[0] == 0x1F else data) | changes).encode()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[: len(data) // 2], "stops before its end|not JSON"),
        (lambda data: b"", "an empty file"),
        (lambda data: pickle.dumps([1]), "some other kind of file"),
        (lambda data: edited(data, version=2), "version 2, from a newer"),
        (lambda data: edited(data, stack=[], steps=-1, units=3), "damaged"),
    ],
)
def test_bad_files_get_a_sentence(stored, damage, words):
    read, path = stored
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(oldbytes.Error, match=words) as caught:
        read(path)
    assert caught.value.file == str(path)


def test_names_and_notes_come_back_and_a_mismatch_is_refused(tmp_path):
    debugger = launch(tmp_path, LOOP)
    debugger.code.name_variable("round", "intA[0]")
    debugger.code.set_note(debugger.code.locate("twice"), "doubles")
    debugger.code.symbols().write(tmp_path / "script.rlasm.obsym")
    debugger.code.symbols().add_to_store(tmp_path / "store")
    again = launch(tmp_path, LOOP)
    again.resume()
    assert (again.evaluate("round"), list(again.code.notes(1).values())) == (5, ["doubles"])
    with pytest.raises(oldbytes.NotFoundError, match=r"(?s)looked in:.*store.*not there.*obsym \(refused"):
        launch(tmp_path, FORK, symbols=[tmp_path / "store"])


@pytest.mark.parametrize("kind", [Dump, Recording])
def test_a_saved_run_names_its_game_relative_to_itself(cli, tmp_path, kind):
    (tmp_path / "mine").mkdir()
    debugger = launch(tmp_path / "mine", LOOP)
    (debugger.dump() if kind is Dump else debugger.recording()).write(tmp_path / "mine/runs/run")
    stored = gzip.decompress((tmp_path / "mine/runs/run").read_bytes())
    assert b'"program": "../script.rlasm"' in stored
    assert tmp_path.name.encode() not in stored
    moved = (tmp_path / "mine").rename(tmp_path / "yours")
    read_run(moved / "runs/run").write(moved / "copy")
    for run in moved / "runs/run", moved / "copy":
        assert "has ended" in cli("debug", run, "-c", "continue").stdout


@pytest.mark.parametrize("start", ["//", "\\\\", "/\\", "\\??\\"])
def test_a_hint_that_is_spelt_as_a_network_path_is_dropped(tmp_path, start):
    launch(tmp_path, LOOP).recording().write(run := tmp_path / "run.obrec")
    fields = json.loads(gzip.decompress(run.read_bytes()))
    run.write_text(json.dumps(fields | {"program": f"{start}{tmp_path.as_posix()[1:]}"}), encoding="ascii")
    assert read_run(run).program == ""
