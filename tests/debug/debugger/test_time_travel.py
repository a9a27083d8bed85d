import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oldbytes
from oldbytes.debug import Debugger, Setup
from oldbytes.debug._history import timeline
from oldbytes.debug._machine.json_state import state_to_json
from tests.debug.debugger.scripts import ENDLESS, LOOP, alternate, launch, line, write


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    """With checkpoints so close and so few that short runs cross them and thin them out."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timeline, "CHECKPOINT_STEPS", 16)
        patch.setattr(timeline, "_MOST_CHECKPOINTS", 6)
        patch.setattr(timeline, "_KEPT_NEAR", 1)
        yield oldbytes.open(write(tmp_path_factory.mktemp("endless"), ENDLESS))


def state(debugger):
    code = [each.text for each in debugger.machine.instructions(1)]
    return state_to_json(debugger.machine), code, debugger.machine.switched_off


EDITS = [
    lambda debugger: debugger.set_variable("intA[0]", 6),
    lambda debugger: debugger.tweak("again", 2),
    lambda debugger: debugger.switch_off(["Msg"]),
    lambda debugger: debugger.set_next("again"),
]


def played(workspace, seed, steps, edits):
    debugger = Debugger.launch(workspace, Setup(seed=seed), player=alternate())
    for step in range(steps + 1):
        if step in edits:
            EDITS[edits[step]](debugger)
        if step < steps:
            debugger.step("in", "instruction")
    return debugger


@settings(max_examples=60, deadline=None)
@given(
    st.data(), st.integers(0, 300), st.integers(0, 9), st.dictionaries(st.integers(0, 150), st.integers(0, 3))
)
def test_n_steps_forward_and_k_back_equal_n_minus_k_forward(endless, data, n, seed, edits):
    k = data.draw(st.integers(0, n))
    debugger = played(endless, seed, n, edits)
    at_the_end = state(debugger)
    for _ in range(k):
        debugger.step_back("in", "instruction")
    assert debugger.machine.steps == n - k
    assert state(debugger) == state(played(endless, seed, n - k, edits))
    debugger.resume(k)
    assert state(debugger) == at_the_end


def test_observing_never_changes_a_run(endless):
    plain = Debugger.launch(endless, player=alternate())
    plain.resume(400)
    watched = Debugger.launch(endless, player=alternate())
    watched.breakpoints.on_write("intA[1]")
    watched.breakpoints.on_opcode("rnd", hits="%5")
    watched.checks.add("unset-read"), watched.checks.add("stack-balance")
    while watched.machine.steps < 400:
        watched.resume(400 - watched.machine.steps)
        watched.scopes(), watched.last_write("intA[0]"), watched.recent(), watched.dump(), watched.profile()
    assert state(watched) == state(plain)
    assert watched.recording() == plain.recording()


def test_reverse_finds_the_stops_that_resume_found(endless):
    debugger = Debugger.launch(endless, player=alternate())
    debugger.breakpoints.at("ask", condition="intA[0] % 2")
    forwards = [debugger.resume().step for _ in range(12)]
    backwards = []
    while (stop := debugger.reverse(1)).reason != "start":
        while stop.reason == "limit":
            stop = debugger.proceed(1)
        backwards += [stop.step] * (stop.reason == "breakpoint")
    assert backwards == forwards[-2::-1]


def test_an_edit_in_the_past_starts_another_future(tmp_path):
    debugger = launch(tmp_path, LOOP)
    assert debugger.resume().reason == "halted"
    debugger.go_to(3)
    debugger.set_variable("intA[0]", 50)
    assert debugger.history[-1] == 3
    assert debugger.resume().reason == "halted"
    assert debugger.evaluate("intA[2]") == 100


def test_a_choice_can_be_made_again(tmp_path):
    debugger = launch(tmp_path, ENDLESS)
    asked = debugger.resume().step
    debugger.answer(0)
    debugger.step_back("in", "instruction")
    debugger.forget_future()
    assert (debugger.resume().reason, debugger.machine.steps) == ("waiting", asked)
    debugger.breakpoints.on_write("store")
    debugger.answer(1)
    assert debugger.proceed().write.new == 1


def test_who_last_wrote(tmp_path):
    debugger = launch(tmp_path, LOOP)
    end = debugger.resume().step
    write = debugger.last_write("intA[1 + 1]")
    assert (write.old, write.new, debugger.machine.steps) == (8, 10, end)
    assert debugger.last_write("intA[9]") is None
    debugger.set_variable("intA[2]", 7)
    edit = debugger.last_write("intA[2]")
    assert (edit.is_edit, edit.old, edit.new, edit.step) == (True, 10, 7, end)
    debugger.go_to(write.step - 1)
    assert line(debugger) == "intA[2] = intL[0] * 2"


def test_stepping_in_over_and_out_both_ways(tmp_path):
    debugger = launch(tmp_path, LOOP)
    debugger.breakpoints.on_opcode("gosub_with", hits=2)
    call = debugger.resume().step
    debugger.step("in")
    assert [(each.name, each.arguments) for each in debugger.stack()] == [
        ("SEEN0001.twice", (2,)),
        ("SEEN0001", ()),
    ]
    assert (debugger.evaluate("intL[0]"), debugger.evaluate("intL[0]", frame=1)) == (2, 0)
    debugger.step("out")
    assert line(debugger).startswith("goto_if")
    debugger.step_back("in")
    assert line(debugger) == "ret"
    assert debugger.step_back("out").step == call
    debugger.step("over")
    assert line(debugger).startswith("goto_if")
    assert debugger.step_back("over").step == call
