"""The adapter, as an editor uses it."""

from itertools import permutations

import pytest

ADD, CALL, TEST, FAULTY, DOUBLE = 7, 8, 9, 10, 15
"""Lines of the counting script."""


def launch(editor, source, **arguments):
    return editor.launch(source.parents[1], **arguments)


def break_at(editor, source, *breakpoints):
    return editor.ask("setBreakpoints", source={"path": str(source)}, breakpoints=breakpoints)["breakpoints"]


@pytest.mark.parametrize("order", [each for each in permutations("LBC") if each.index("B") < each.index("C")])
def test_launch_may_come_before_between_or_after_the_configuration(editor, source, order):
    editor.ask("initialize", adapterID="x")
    editor.event("initialized")
    requests = {
        "L": lambda: editor.ask("launch", program=str(source.parents[1])),
        "B": lambda: break_at(editor, source, {"line": DOUBLE - 1}),
        "C": lambda: editor.ask("configurationDone"),
    }
    (made,) = {each: requests[each]() for each in order}["B"]
    if order[0] != "L":
        assert not made["verified"]
        made = editor.event("breakpoint")["breakpoint"]
    assert (made["verified"], made["line"]) == (True, DOUBLE)
    assert editor.event("stopped")["hitBreakpointIds"] == [made["id"]]
    assert (editor.top()["line"], editor.top()["source"]["path"]) == (DOUBLE, str(source))


def test_continuing_alone_plays_a_game_to_its_end(editor, game):
    stop = editor.launch(game, stopOnEntry=False)
    assert "1. Keep the money" in editor.output("console")
    while stop["event"] == "stopped":
        stop = editor.move("continue")
    assert stop["exitCode"] == 0
    assert editor.event("terminated")
    assert "> Buy the lantern for two coins\nMira: He would like you." in editor.output("stdout")


@pytest.mark.parametrize("way", ["launch", "console", "variable"])
def test_choosing(editor, game, way):
    editor.launch(game, stopOnEntry=False, choose=[1] * (way == "launch"))
    if way == "console":
        assert "not on offer" in editor.refusal("evaluate", expression="choose 7", context="repl")
        editor.type("choose 1")
        editor.event("stopped")
    elif way == "variable":
        answer = {"variablesReference": editor.scopes()["Choice"], "name": "answer"}
        assert "0 or 1" in editor.refusal("setVariable", value="7", **answer)
        editor.ask("setVariable", value="1", **answer)
        editor.move("continue")
    assert "> Keep the money" in editor.output("stdout")


def test_a_step_at_a_choice_ends_at_the_next_statement(editor, game):
    editor.launch(game, stopOnEntry=False)
    assert editor.move("next")["reason"] == "step"
    assert editor.statement().endswith("intA[3] = store")


def test_a_listing_takes_breakpoints_under_any_of_its_names(editor, game):
    editor.launch(game)
    listing = editor.top()["source"]
    line = next(at for at, text in enumerate(editor.lines(), 1) if "intout" in text)
    by_reference = {"sourceReference": listing["sourceReference"]}
    editor.ask("setBreakpoints", source=by_reference, breakpoints=[{"line": 4}])
    editor.ask("setBreakpoints", source={"path": f"editor://1/{listing['path']}"}, lines=[line])
    assert editor.move("continue")["reason"] == "breakpoint"
    frames = editor.ask("stackTrace", threadId=1)["stackFrames"]
    assert [each["name"] for each in frames] == ["SEEN0001.sub_4", "SEEN0001.entry_0"]
    assert frames[0]["line"] == line


def test_scene_and_the_other_options_of_run(editor, game):
    editor.launch(game, scene=2, variables={"intA[9]": 4, "strS[1]": "灯"})
    assert editor.ask("threads")["threads"] == [{"id": 1, "name": "SEEN0002"}]
    assert (editor.value("intA[9]"), editor.value("strS[1]")) == ("4", '"灯"')
    assert len(editor.ask("loadedSources")["sources"]) == editor.ask("modules")["totalModules"] == 3


@pytest.mark.parametrize(
    ("more", "count"), [({"condition": "intA[0] == 3"}, "3"), ({"hitCondition": "4"}, "4")]
)
def test_conditions_and_hit_counts(editor, source, more, count):
    launch(editor, source)
    break_at(editor, source, {"line": CALL, **more})
    editor.move("continue")
    assert editor.value("intA[0]") == count


def test_a_hit_count_outlasts_a_change_to_other_breakpoints(editor, source):
    launch(editor, source)
    counted = {"line": CALL, "hitCondition": "3"}
    break_at(editor, source, counted, {"line": TEST})
    editor.move("continue")
    break_at(editor, source, counted)
    editor.move("continue")
    assert editor.value("intA[0]") == "3"


def test_log_points_and_breakpoints_that_cannot_stand(editor, source, tmp_path):
    launch(editor, source)
    wanted = (
        {"line": TEST, "logMessage": "twice is {intA[1]}"},
        {"line": 99},
        {"line": ADD, "condition": "1 +"},
    )
    assert [each["verified"] for each in break_at(editor, source, *wanted)] == [True, False, False]
    (namesake := tmp_path / source.name).write_bytes(source.read_bytes())
    assert "not the file" in break_at(editor, namesake, {"line": ADD})[0]["message"]
    assert editor.move("continue")["reason"] == "exception"
    assert editor.output("console") == "".join(f"twice is {each}\n" for each in (2, 4, 6, 8, 10))


@pytest.mark.parametrize(
    ("name", "statement"),
    [("sub_4", "marker 65"), ("opcode strcpy", "strcpy"), ("text far shore", "Fog has")],
)
def test_function_breakpoints_take_labels_opcodes_and_words(editor, game, name, statement):
    editor.launch(game)
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": name}])
    assert editor.move("continue")["reason"] == "function breakpoint"
    assert statement in editor.statement()


def test_the_stack_names_the_built_in_call_that_waits(editor, game):
    editor.launch(game)
    editor.move("continue")
    assert editor.ask("stackTrace", threadId=1)["stackFrames"][0]["name"] == "SEEN0001.entry_0 in select"


def test_a_misspelt_opcode_stays_unverified(editor, game):
    editor.launch(game)
    [point] = editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "opcode strcyp"}])["breakpoints"]
    assert not point["verified"]
    assert "did you mean 'strcpy'?" in point["message"]


def test_steps_back_retrace_steps_of_every_kind(editor, source):
    launch(editor, source)
    lines = []
    for command in ["next"] * 3 + ["next", "next", "next", "stepIn", "stepOut"]:
        lines.append(editor.top()["line"])
        editor.move(command)
    assert lines[2:] == [ADD, CALL, TEST, ADD, CALL, DOUBLE]
    for line in reversed(lines):
        assert editor.move("stepBack")["reason"] == "step"
        assert editor.top()["line"] == line
    assert editor.move("stepBack")["reason"] == "entry"


def test_from_a_fault_back_to_its_cause_and_past_it(editor, source):
    assert launch(editor, source, stopOnEntry=False)["reason"] == "exception"
    assert editor.top()["line"] == FAULTY
    assert "-1" in editor.ask("exceptionInfo", threadId=1)["description"]
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": "intA[1]"}])
    assert editor.move("reverseContinue")["reason"] == "data breakpoint"
    assert (editor.top()["line"], editor.value("intA[1]")) == (DOUBLE, "8")
    (target,) = editor.ask("gotoTargets", source={"path": str(source)}, line=FAULTY)["targets"]
    assert editor.move("goto", targetId=target["id"])["reason"] == "goto"
    assert "unbalanced" in editor.output("stderr")
    assert editor.move("continue")["reason"] == "exception"
    assert editor.move("continue")["exitCode"] == 1


def test_an_endless_loop_can_be_paused(editor, source):
    launch(editor, source, variables={"intA[3]": 9})
    editor.ask("continue", threadId=1)
    assert editor.move("pause")["reason"] == "pause"
    assert int(count := editor.value("intA[4]")) > 0
    assert editor.value("intA[4]") == count


def test_exception_filters(editor, source):
    launch(editor, source)
    check = {"filterId": "check", "condition": "intA[1] < 6"}
    made = editor.ask("setExceptionBreakpoints", filters=["all"], filterOptions=[check])["breakpoints"]
    assert [each["verified"] for each in made] == [False, True]
    assert editor.move("continue")["reason"] == "exception"
    assert editor.value("intA[1]") == "6"
    assert "last held" in editor.ask("exceptionInfo", threadId=1)["description"]
    editor.ask("setExceptionBreakpoints", filters=["unset"])
    editor.type("intA[3] = 9")
    assert "intA[4]" in editor.move("continue")["text"]


def test_stopping_at_each_key_and_at_the_end(editor, game):
    editor.launch(game)
    editor.ask("setExceptionBreakpoints", filters=["pause"])
    assert "key" in editor.move("continue")["text"]
    editor.ask("setExceptionBreakpoints", filters=["end"])
    while "ended" not in editor.move("continue")["text"]:
        pass
    assert editor.move("stepBack")["reason"] == "step"


def test_setting_variables(editor, game):
    editor.launch(game, stopOnEntry=False)
    scope = editor.scopes()["Saved game"]
    for name, text, shown in [("intA[0]", "intA[0] + 0x10", "19"), ("strS[0]", "Tern", '"Tern"')]:
        assert editor.ask("setVariable", variablesReference=scope, name=name, value=text)["value"] == shown
    editor.ask("setExpression", expression="intA[1 + 1]", value="-2")
    found = editor.ask("variables", variablesReference=scope, format={"hex": True})["variables"]
    assert [each["value"] for each in found] == ["0x13", "-0x2", '"Tern"']
    assert editor.refusal("setVariable", variablesReference=scope, name="intA[0]", value='"x"')
    assert editor.ask("dataBreakpointInfo", name="1 + 1")["dataId"] is None


def test_the_console_takes_the_terminals_commands(editor, source):
    launch(editor, source)
    editor.type("next 3")
    editor.event("stopped")
    assert editor.top()["line"] == CALL
    assert "intA[0]" in editor.type("who intA[0]")
    editor.type("intA[0] = 40")
    assert editor.type("intA[0] == 40") == "1"
    editor.type("goto start")
    editor.event("stopped")
    assert editor.refusal("evaluate", expression="next 1", context="hover")
    assert editor.value("$step") == "0"
    assert [each["label"] for each in editor.ask("completions", text="break dou", column=10)["targets"]] == [
        "double"
    ]


@pytest.mark.parametrize("skip", [-500, -50, -1, 0, 5, 500])
def test_disassembly_has_as_many_rows_as_were_asked_for(editor, source, skip):
    launch(editor, source)
    editor.move("next")
    here = editor.top()["instructionPointerReference"]
    rows = editor.ask("disassemble", memoryReference=here, instructionOffset=skip, instructionCount=100)
    addresses = [int(each["address"], 16) for each in rows["instructions"]]
    assert len(addresses) == 100
    assert addresses == sorted(set(addresses))
    assert (int(here, 16) in addresses) == (-100 < skip <= 0)
    assert not -100 < skip <= 0 or addresses[-skip] == int(here, 16)


def test_lines_from_zero_and_uris(editor, source):
    editor.ask("initialize", adapterID="x", linesStartAt1=False, columnsStartAt1=False, pathFormat="uri")
    editor.ask("launch", program=str(source.parents[1]))
    file = {"path": source.as_uri()}
    editor.ask("setBreakpoints", source=file, breakpoints=[{"line": ADD - 1}])
    editor.ask("configurationDone")
    editor.event("stopped")
    top = editor.top()
    assert (top["line"], top["column"], top["source"]["path"]) == (ADD - 1, 0, source.as_uri())
    found = editor.ask("breakpointLocations", source=file, line=ADD - 2, endLine=ADD)["breakpoints"]
    assert found == [{"line": ADD - 1}, {"line": ADD}]


def test_restart_reads_the_source_again_and_keeps_breakpoints(editor, source):
    launch(editor, source)
    break_at(editor, source, {"line": CALL})
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace("gosub", "gossub"), encoding="utf-8")
    assert "gossub" in editor.refusal("restart")
    source.write_text(text.replace("intA[0] += 1", "intA[0] += 2"), encoding="utf-8")
    assert editor.move("restart")["reason"] == "entry"
    editor.move("continue")
    assert editor.value("intA[0]") == "2"


def test_a_dump_opens_at_its_fault_with_or_without_its_game(editor, source, tmp_path):
    launch(editor, source, stopOnEntry=False)
    editor.type(f"dump {tmp_path / 'fault.obdump'}")
    editor.type(f"record {tmp_path / 'run.obrec'}")
    for name in ("run.obrec", "fault.obdump"):
        editor.ask("terminate")
        editor.ask("launch", program=str(tmp_path / name))
        assert editor.event("stopped")["reason"] == "exception"
        editor.move("stepBack")
        assert editor.top()["line"] in (TEST, FAULTY)
    editor.ask("terminate")
    source.parents[1].rename(tmp_path / "moved")
    assert '"game"' in editor.refusal("launch", program=str(tmp_path / "run.obrec"))
    editor.ask("launch", program=str(tmp_path / "fault.obdump"))
    editor.event("stopped")
    assert (editor.value("intA[1]"), "= 9" in editor.statement()) == ("10", True)
    editor.move("stepBack")
    assert "only be looked at" in editor.output("stderr")


def test_a_launch_that_fails_can_be_tried_again(editor, game, tmp_path):
    editor.ask("initialize", adapterID="x")
    assert "launch or attach first" in editor.refusal("stackTrace", threadId=1)
    assert '"program"' in editor.refusal("launch")
    assert "nowhere" in editor.refusal("launch", program=str(tmp_path / "nowhere"))
    assert "77" in editor.refusal("launch", program=str(game), scene=77)
    assert "scene" in editor.refusal("launch", program=str(game), scene="first")
    assert editor.launch(game)["reason"] == "entry"


def test_a_recording_gives_its_answers_to_another_build_only_when_told_to(editor, cli, game, tmp_path):
    editor.launch(game, stopOnEntry=False, choose=[1])
    editor.type(f"record {tmp_path / 'run.obrec'}")
    editor.ask("terminate")
    cli("unpack", game.parent, tmp_path / "work")
    source = tmp_path / "work" / "SEEN.TXT" / "SEEN0001.rlasm"
    source.write_bytes(source.read_bytes().replace(b"Keep the money", b"Save it"))
    arguments = {"cwd": str(tmp_path), "program": "run.obrec", "game": "work"}
    assert "another build" in editor.refusal("launch", **arguments)
    editor.ask("launch", otherBuild=True, **arguments)
    editor.event("stopped")
    assert "> Save it for the fare" in editor.output("stdout")
