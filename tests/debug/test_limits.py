"""Each limit that the manual states, just under and just over."""

import json

import pytest

import oldbytes
from oldbytes.core import listening
from oldbytes.debug import Debugger, Scripted, compare, explore, run
from oldbytes.debug._debugger import breakpoints, profiles, reopening
from oldbytes.debug._history import dumps
from oldbytes.debug._runs import compare as _comparing
from oldbytes.debug._runs import scripted
from oldbytes.debug._runs import search as _exploring
from tests.debug.debugger.scripts import launch, write
from tests.games.reallive.machine.scripts import machine_of, workspace_of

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
    monkeypatch.setattr(profiles, "_MOST_SPANS", 50)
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


@pytest.mark.parametrize(("messages", "status"), [(4, "halted"), (5, "limit"), (9, "limit")])
def test_the_messages_of_a_run(messages, status, monkeypatch):
    monkeypatch.setattr(scripted, "_MOST_MESSAGES", 5)
    result = run(machine_of('"A";;pause;;' * messages + "end"))
    assert (result.status, len(result.transcript)) == (status, min(messages, 5))


def test_messages_without_pauses_are_counted_a_little_later(monkeypatch):
    monkeypatch.setattr(scripted, "_MOST_MESSAGES", 5)
    monkeypatch.setattr(scripted, "_SLICE_STEPS", 100)
    result = run(machine_of('again:;;"A";;msgClear;;goto again'))
    assert (result.status, result.steps) == ("limit", 100)


@pytest.mark.parametrize(("characters", "status"), [(9, "halted"), (10, "limit")])
def test_the_characters_of_a_run(characters, status, monkeypatch):
    monkeypatch.setattr(scripted, "_MOST_CHARACTERS", 10)
    assert run(machine_of(f'"AAAA";;pause;;"{"B" * (characters - 4)}";;pause;;end')).status == status


@pytest.mark.parametrize("lines", [1000, 1001])
def test_the_last_1000_printed_lines_are_kept(lines):
    script = f"again:;;DebugMessage(intA[0]);;intA[0] += 1;;goto_if(intA[0] < {lines}) again"
    assert list(run(machine_of(script)).printed) == [str(number) for number in range(lines - 1000, lines)]


@pytest.mark.parametrize(("short", "is_complete"), [(0, True), (1, False)])
def test_the_steps_of_all_routes(short, is_complete):
    """The entrypoint and the question take two steps, and each of the two routes three more."""
    script = f"{ASK}intA[0] = 1;;intA[1] = 1;;end"
    assert explore(machine_of(script), max_total_steps=8 - short).is_complete == is_complete


@pytest.mark.parametrize(("choices", "ending"), [(3, "halted"), (4, "limit")])
def test_the_choices_of_one_route(choices, ending, monkeypatch):
    monkeypatch.setattr(_exploring, "_LONGEST_ROUTE", 3)
    assert explore(machine_of(ASK * choices + "end"), max_routes=1).endings == {ending: 1}


@pytest.mark.parametrize(("steps", "status"), [(300, "halted"), (301, "limit")])
def test_the_silent_steps_of_a_comparison(steps, status, monkeypatch):
    monkeypatch.setattr(_comparing, "_PATIENCE_STEPS", 300)
    script = "intA[0] += 1;;" * (steps - 2) + "end"
    assert compare(machine_of(script), machine_of(script)).status == status


@pytest.mark.parametrize(("instructions", "is_searched"), [(9, True), (10, False)])
def test_the_search_for_an_opcode(instructions, is_searched, monkeypatch, caplog):
    monkeypatch.setattr(breakpoints, "_MOST_SEARCHED", 10)
    debugger = Debugger.launch(workspace_of("msgClear;;" * (instructions - 1), "rnd(9)"))
    debugger.breakpoints.on_opcode("rnd")
    assert ("may never stop" not in caplog.text) == is_searched


@pytest.mark.parametrize("steps", [99, 100, 101])
def test_a_dump_has_the_last_100_instructions(tmp_path, steps):
    debugger = launch(tmp_path, "intA[0] += 1\n" * 200)
    debugger.resume(steps)
    ran = [each.address for each in debugger.machine.instructions(debugger.machine.address.unit)[:steps]]
    assert [each.address for each in debugger.dump().recent] == ran[-100:]


def test_the_steps_between_a_dumps_snapshot_and_its_moment(tmp_path, monkeypatch):
    debugger = launch(tmp_path, "again:\nintA[0] += 1\ngoto again\n")
    debugger.resume(10)
    dump = debugger.dump()
    dump.state.machine = launch(tmp_path, "again:\nintA[0] += 1\ngoto again\n").dump().state.machine
    monkeypatch.setattr(dumps, "_MOST_STEPS_AFTER_STATE", 10)
    assert Debugger.open(dump, debugger.workspace).evaluate("intA[0]") == 5
    monkeypatch.setattr(dumps, "_MOST_STEPS_AFTER_STATE", 9)
    with pytest.raises(oldbytes.FormatError, match="at step 0 of 10"):
        Debugger.open(dump, debugger.workspace)


@pytest.mark.parametrize(("steps", "codes"), [(50, []), (51, ["other-version"])])
def test_the_steps_that_are_replayed_for_another_version(tmp_path, monkeypatch, steps, codes):
    monkeypatch.setattr(reopening, "MAX_STEPS", 50)
    debugger, heard = launch(tmp_path, "again:\nintA[0] += 1\ngoto again\n"), []
    debugger.resume(steps)
    recording = debugger.recording()
    recording.made_by = "oldbytes 0.0.1"
    with listening(heard.append):
        Debugger.open(recording, debugger.workspace)
    assert [each.code for each in heard] == codes


@pytest.mark.parametrize(
    ("turns", "last", "status"),
    [(5000, 0, "halted"), (5001, 1, "halted"), (10_000, 3, "halted"), (10_001, 3, "fault")],
)
def test_the_turns_of_a_wait_on_an_unknown_opcode(turns, last, status):
    script = f"top:;;op<1:99:1,0>;;intA[1] = store;;intA[0] += 1;;goto_if(intA[0] < {turns}) top"
    result = run(machine_of(script))
    assert (result.status, result.memory.get("intA[1]", 0)) == (status, last)


@pytest.mark.parametrize(
    "poll", ["GetCursorPos(intB[0], intB[1], intB[2], intB[3])", "WaitClick(1, intB[0], intB[1])"]
)
@pytest.mark.parametrize(("polls", "status"), [(300, "halted"), (301, "waiting")])
def test_the_polls_before_a_click_is_asked_for(poll, polls, status):
    machine = machine_of(f"top:;;{poll};;intA[0] += 1;;goto_if(intA[0] < {polls}) top")
    assert run(machine, lambda wait: None).status == status


@pytest.mark.parametrize(
    ("bank", "size"),
    [
        *((f"int{letter}", 2000) for letter in "ABCDEFGZ"),
        ("intL", 40),
        ("strS", 2000),
        ("strM", 2000),
        ("strK", 3),
    ],
)
def test_the_size_of_a_bank(bank, size):
    store = 'strcpy({}[{}], "x")' if bank.startswith("str") else "{}[{}] = 1"
    assert run(machine_of(store.format(bank, size - 1))).fault is None
    assert run(machine_of(store.format(bank, size))).fault.code == "bad-index"
