"""Each limit that the manual states, just under and just over."""

import json

import pytest

import oldbytes
from oldbytes.debug import Debugger, Scripted, explore, run
from oldbytes.debug._debugger import _profiles
from tests.debug.debugger.scripts import launch, write
from tests.reallive.machine.scripts import machine_of

ASK = 'select {\noption "A"\noption "B"\n}\n'


def recursion(frames):
    return f"gosub down\nend\ndown:\nintA[0] += 1\ngosub_if(intA[0] < {frames - 1}) down\nret\n"


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("frames", "code"), [(10_000, None), (10_001, "frame-limit")])
def test_call_frames(frames, code, is_compiled):
    machine = machine_of(recursion(frames))
    machine.hot_steps = 200 if is_compiled else 10**9
    fault = run(machine).fault
    assert (fault and (fault.code, fault.depth, len(fault.stack))) == (code and (code, 10_000, 50))
    assert machine.read("intA[0]") == 9999


def test_the_limit_on_frames_can_be_raised(cli, tmp_path):
    script = write(tmp_path, recursion(10_001))
    assert "--limit call-frames=N" in cli("run", script, status=1).stderr
    assert cli("run", script, "--limit", "call-frames=10001", "--json").json["status"] == "halted"


def test_a_dump_of_the_deepest_stack_opens_with_all_of_it(tmp_path):
    debugger = launch(tmp_path, recursion(10_001))
    debugger.resume()
    debugger.dump().write(tmp_path / "deep.obdump")
    assert len(Debugger.open(tmp_path / "deep.obdump").stack()) == 100
    opened = Debugger.open(tmp_path / "deep.obdump", debugger.workspace)
    assert (opened.stop.reason, len(opened.stack())) == ("fault", 10_000)


@pytest.mark.parametrize(("tail", "code"), [("", None), ("x", "string-limit")])
def test_string_bytes(tail, code):
    doubling = "again:;;strcat(strS[0], strS[0]);;intA[0] += 1;;goto_if(intA[0] < 16) again"
    result = run(machine_of(f'strcpy(strS[0], "x");;{doubling};;strcat(strS[0], "{tail}")'))
    assert (result.fault and result.fault.code, len(result.memory["strS[0]"])) == (code, 65_536)


@pytest.mark.parametrize(("most", "status"), [(2001, "halted"), (2000, "limit")])
def test_steps(cli, tmp_path, most, status):
    script = write(tmp_path, "again:\nintA[0] += 1\ngoto_if(intA[0] < 1000) again\nend\n")
    words = [script, "--max-steps", most, "--json"]
    for command in "run", "profile":
        found = cli(command, *words, status=None).json
        assert (found["status"], found["steps"]) == (status, most)
    assert cli("soak", *words, "--runs", 1, "-o", tmp_path / "dumps", status=None).json["endings"] == {
        status: 1
    }
    assert cli("explore", *words, status=None).json["endings"] == {status: 1}
    assert cli("compare", script, *words, status=None).json["status"] == status


@pytest.mark.parametrize(("most", "is_complete"), [(4, True), (3, False)])
def test_routes(most, is_complete):
    found = explore(machine_of(f"{ASK}intA[0] = store\n{ASK}"), max_routes=most)
    assert (found.routes, found.is_complete) == (most, is_complete)


@pytest.mark.parametrize(("clicks", "status"), [(20, "halted"), (21, "waiting")])
def test_idle_clicks(clicks, status):
    assert run(machine_of("GetClick(intA[0], intA[1]);;" * clicks), Scripted()).status == status


@pytest.mark.parametrize(("numbers", "first"), [(20_000, 0), (20_001, 55_000)])
def test_the_history_of_a_dump(tmp_path, numbers, first):
    debugger = launch(tmp_path, f"again:\nrnd(9)\nintA[0] += 1\ngoto_if(intA[0] < {numbers}) again\nend\n")
    debugger.resume()
    assert Debugger.open(debugger.dump(), debugger.workspace).history == range(first, 3 * numbers + 2)


def test_the_history_keeps_every_step_when_checkpoints_are_thinned(tmp_path):
    debugger = launch(tmp_path, "again:\nintA[0] += 1\ngoto again\n")
    recording = debugger.recording()
    recording.steps = last = 300 * 5000 + 1
    debugger = Debugger.open(recording, debugger.workspace)
    for step in (last - 1, 0, 256 * 5000 - 1, 256 * 5000 + 1, 5001, 700_003):
        debugger.go_to(step)
        assert debugger.evaluate("intA[0]") == (step + 1) // 2
        assert len(debugger._timeline._checkpoints) == 256
    for step in -1, last + 1:
        with pytest.raises(oldbytes.InvalidValueError, match="from 0 to 1,500,001"):
            debugger.go_to(step)


@pytest.mark.parametrize("calls", [50, 51])
def test_the_calls_of_a_trace(cli, tmp_path, monkeypatch, calls):
    monkeypatch.setattr(_profiles, "_MOST_SPANS", 50)
    ran = cli("profile", write(tmp_path, recursion(calls)), "-o", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]
    assert sum(each["ph"] == "X" for each in events) == 50
    assert ("leaves out the last 1 call;" in ran.stderr) == (calls == 51)


@pytest.mark.parametrize("text", ["-" * 199 + "1", "(" * 99 + "-1" + ")" * 99])
def test_the_parts_of_an_expression(tmp_path, text):
    debugger = launch(tmp_path, "end\n")
    assert debugger.evaluate(text) == -1
    with pytest.raises(oldbytes.FormatError, match="more than 200 parts"):
        debugger.evaluate(f"+{text}")
