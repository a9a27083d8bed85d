import logging

import pytest

import oldbytes
from oldbytes.debug import Debugger
from tests.debug.debugger.scripts import LOOP, launch, line


def rounds(debugger):
    found = []
    while debugger.resume().reason != "halted":
        found.append(debugger.evaluate("intA[0]"))
    return found


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1, 2, 3, 4, 5]),
        ({"condition": "intA[0] % 2 == 0"}, [2, 4]),
        ({"hits": 3}, [3]),
        ({"hits": ">=4"}, [4, 5]),
        ({"hits": "%2", "condition": "intA[0] > 1"}, [3, 5]),
        ({"log": "x"}, []),
    ],
)
def test_conditions_and_hit_counts_hold_on_a_second_pass(tmp_path, options, expected):
    debugger = launch(tmp_path, LOOP)
    debugger.breakpoints.at("twice", **options)
    assert rounds(debugger) == expected
    debugger.go_to(0)
    assert rounds(debugger) == expected


@pytest.mark.parametrize("place", ["twice", "12", "13", "script.rlasm:13", "SEEN0001.twice", "1:twice+0"])
def test_places(tmp_path, place):
    debugger = launch(tmp_path, LOOP)
    assert debugger.breakpoints.at(place).address == debugger.resume().address
    assert line(debugger) == "intA[2] = intL[0] * 2"


@pytest.mark.parametrize("place", ["nowhere", "99", "0", "1:0x1", "7:1", "", "a b", "#77"])
def test_bad_places(tmp_path, place):
    with pytest.raises(oldbytes.Error):
        launch(tmp_path, LOOP).breakpoints.at(place)


def test_a_breakpoint_on_the_first_instruction_and_switching_off(tmp_path):
    debugger = launch(tmp_path, LOOP)
    debugger.breakpoints.at("2")
    debugger.breakpoints.at("twice").enabled = False
    assert rounds(debugger) == [0]


def test_text_whether_it_is_written_out_or_put_together(tmp_path):
    debugger = launch(tmp_path, '"Room "\nintout(101)\npause\nmsgClear\n"The End"\npause\nend\n')
    built, plain = debugger.breakpoints.on_text("room 101"), debugger.breakpoints.on_text("the end")
    assert debugger.resume().breakpoints == (built,)
    assert (debugger.resume().breakpoints, line(debugger)) == ((plain,), '"The End"')
    assert debugger.resume().reason == "halted"


def test_the_scripts_own_break(tmp_path):
    debugger = launch(tmp_path, 'DebugMessage("break")\nintA[0] = 1\nend\n')
    assert (debugger.resume().reason, line(debugger)) == ("break", "intA[0] = 1")


def test_log_points_go_through_logging_and_travel_is_silent(tmp_path, caplog):
    debugger = launch(tmp_path, LOOP)
    debugger.breakpoints.on_write("intA[2]", log="got {intA[2]} {1 / 0}", hits="<3")
    with caplog.at_level(logging.INFO, "oldbytes.script"):
        debugger.resume()
        debugger.reverse()
    assert [(each.channel, each.getMessage()) for each in caplog.records] == [
        ("logpoint", "got 2 <it divides by zero>"),
        ("logpoint", "got 4 <it divides by zero>"),
        ("text", "The end."),
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4 - 1", 2),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("0x10 | 0b1 << 1", 18),
        ("010", 10),
        ("0 && 1 / 0", 0),
        ("not intA[intA[0] + 1] and 2 > 1", 1),
        ('"b" in "ab" + strS[0]', 1),
        ("len('a\\'b') + $step + $depth", 4),
    ],
)
def test_expressions(tmp_path, text, value):
    assert launch(tmp_path, LOOP).evaluate(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1 +",
        "(1",
        "a = 1",
        '__import__("os")',
        '"a" * 3',
        "1 << 999",
        "(" * 999,
        "9" * 5000,
        "intA[-1]",
        "²",
    ],
)
def test_bad_expressions(tmp_path, text):
    with pytest.raises(oldbytes.Error):
        launch(tmp_path, LOOP).evaluate(text)


@pytest.mark.parametrize(("when", "gap"), [("step", 1), ("call", 2)])
def test_an_invariant_gives_its_last_pass_and_first_failure(tmp_path, when, gap):
    debugger = launch(tmp_path, LOOP)
    debugger.checks.add("intA[2] < 6", label="small", when=when)
    failure = debugger.resume().failure
    assert (failure.label, debugger.evaluate("intA[2]")) == ("small", 6)
    assert failure.first_failure.step - failure.last_pass.step == gap
    assert debugger.resume().reason == "halted"


def test_unset_reads_know_the_past_and_each_calls_own_variables(tmp_path):
    debugger = launch(
        tmp_path,
        "intA[0] = 0\ngosub_with(special<0>(4)) f\ngosub f\nend\nf:\nintA[1] = intA[0] + intL[0]\nret\n",
    )
    debugger.resume(1)
    debugger.checks.add("unset-read")
    stop = debugger.resume()
    assert (stop.step, "intL[0]" in stop.failure.message) == (6, True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (LOOP, "halted"),
        ("gosub f\nback:\nend\nf:\nintA[0] = 1\ngoto back\n", "check"),
        ("gosub f\nend\nf:\nintA[0] += 1\ngoto_if(intA[0] > 3) done\ngosub f\ndone:\nret\n", "halted"),
    ],
)
def test_stack_balance(tmp_path, text, reason):
    debugger = launch(tmp_path, text)
    debugger.checks.add("stack-balance")
    assert debugger.resume().reason == reason


def test_setting_the_next_statement_warns_only_when_it_leaves_the_routine(tmp_path):
    debugger = launch(tmp_path, LOOP)
    assert debugger.set_next("again") is None
    assert "unbalanced" in debugger.set_next("twice")
    assert debugger.resume().reason == "fault"


def test_an_opcode_that_the_script_lacks_is_refused(tmp_path):
    breakpoints = launch(tmp_path, LOOP).breakpoints
    with pytest.raises(oldbytes.Error, match=r"'gosub_wiht'; did you mean 'gosub_with'\?"):
        breakpoints.on_opcode("gosub_wiht")
    assert not breakpoints
    assert breakpoints.on_opcode("RND").id == 1


def test_an_opcode_is_sought_in_other_units_but_not_for_ever(cli, tmp_path, monkeypatch, caplog):
    cli("demo", tmp_path)
    with oldbytes.open(tmp_path / "reallive") as workspace:
        Debugger.launch(workspace).breakpoints.on_opcode("goto_case")
        monkeypatch.setattr("oldbytes.debug._debugger.breakpoints._MOST_SEARCHED", 1)
        Debugger.launch(workspace).breakpoints.on_opcode("strcyp")
    assert "1 of 3 units that were searched; did you mean 'strcpy'?" in caplog.text
