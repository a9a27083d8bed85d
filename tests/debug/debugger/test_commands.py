import gzip
import json

import pytest

import oldbytes
from oldbytes.debug import Debugger, Prompt
from oldbytes.debug._history.dumps import is_saved_run
from oldbytes.debug._terminal.commands import COMMANDS
from tests.debug.debugger.scripts import FORK, LOOP, launch, write


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OLDBYTES_SYMBOLS", raising=False)


def test_a_pipe_goes_on_after_a_bad_command(cli, tmp_path):
    commands = "\ufeffbreak twice if intA[0] == 3\r\ncontniue\nc\np intL[0]\nquit\np 77\n"
    ran = cli("debug", write(tmp_path, LOOP), "--log", "log.txt", input=commands, status=2)
    assert "did you mean 'continue'?" in ran.stderr
    assert "intL[0] = 3" in ran.stdout
    assert "77" not in ran.stdout.split("quit")[1]


def test_an_endless_loop_pauses(cli, tmp_path):
    ran = cli("debug", write(tmp_path, "again:\ngoto again\n"), "--max-steps", 30_000, "-c", "continue")
    assert "Paused; the script is still running.\nStep 30,000" in ran.stdout


@pytest.mark.parametrize("has_game", [True, False])
def test_no_command_crashes_on_odd_arguments(tmp_path, has_game):
    debugger = launch(tmp_path, LOOP)
    debugger.resume(6)
    shown, complaints = [], []
    debugger = debugger if has_game else Debugger.open(debugger.dump())
    prompt = Prompt(debugger, show=shown.append, complain=complaints.append, max_steps=1000)
    for name in sorted({each.names[0] for each in COMMANDS.values()}):
        for argument in (
            "",
            "-1",
            "2",
            "twice",
            "twice 9 = 1",
            'intA[0] = "x"',
            "if",
            "9:0x99999",
            "1:0x99999",
        ):
            prompt._execute(f"{name} {argument}")
    assert len(complaints) > 100


def test_completion(tmp_path):
    prompt = Prompt(launch(tmp_path, LOOP))
    assert list(prompt._completions("cont")) == ["continue"]
    assert list(prompt._completions("b tw")) == ["twice"]


def test_the_terminal_has_history_completion_and_repeats(tmp_path):
    from prompt_toolkit.application import create_app_session
    from prompt_toolkit.input import create_pipe_input
    from prompt_toolkit.output import DummyOutput

    debugger = launch(tmp_path, LOOP)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("stepi\r\rquit\r")
        Prompt(debugger).interact(tmp_path / "history")
    assert debugger.machine.steps == 2
    assert "stepi" in (tmp_path / "history").read_text(encoding="utf-8")


def test_soak_groups_by_cause_and_bisect_finds_the_module(cli, tmp_path):
    script = write(tmp_path, FORK)
    found = cli("soak", script, "--runs", 30, "--json", status=1).json
    assert found == cli("soak", script, "--runs", 30, "--json", status=1).json
    groups = {group["cause"]: group for group in found["groups"]}
    assert sorted(groups) == ["bad-index", "bad-return"]
    assert sum(len(group["seeds"]) for group in groups.values()) == found["endings"]["fault"] < 30
    dump = groups["bad-index"]["dump"]
    assert "3000" in cli("debug", dump, "-c", "who intA[1]").stdout
    needed = cli("bisect", script, dump, "--json").json["needed"]
    assert "Str" in needed
    assert not {"Msg", "Mem"} & set(needed)
    script.unlink()
    assert "can only be looked at" in cli("debug", dump, "-c", "stack").stderr


def test_bisect_needs_a_failure(cli, tmp_path):
    assert "does not fail" in cli("bisect", write(tmp_path, LOOP), status=2).stderr


def test_profile(cli, tmp_path):
    found = cli("profile", write(tmp_path, LOOP), "-o", "trace.json", "--json").json
    assert found["routines"][1] == {"name": "SEEN0001.twice", "calls": 5, "own": 10, "total": 10}
    assert (found["opcodes"]["rnd"], sum(found["opcodes"].values())) == (5, found["steps"])
    events = json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]
    assert [each["dur"] for each in events if each["ph"] == "X"] == [found["steps"], 2, 2, 2, 2, 2]


def test_a_tweak_is_written_back_to_the_source(cli, tmp_path):
    script = write(tmp_path, LOOP.replace("* 2", "* 2 // keep me"))
    assert "= 35" in cli("debug", script, input="tweak twice = 7\nc\np intA[2]\nsave-tweaks\n").stdout
    assert "intL[0] * 7 // keep me" in script.read_text(encoding="utf-8")


def test_a_stripped_build_has_the_symbols_that_were_saved_when_it_was_stripped(cli, tmp_path):
    cli("demo", "demo")
    cli("unpack", "demo/reallive", "work")
    cli("pack", "work", "release", "--strip")
    cli("pack", "work", "again", "--strip")
    assert sorted(each.name for each in (tmp_path / "again").glob("[!.]*")) == ["Gameexe.ini", "SEEN.TXT"]
    assert not (tmp_path / "again/.oldbytes/symbols").exists()
    source = Debugger.launch(oldbytes.open("work")).code
    stripped = Debugger.launch(oldbytes.open("release"), symbols=["work"])
    for unit in stripped.machine.units():
        lines = source.source(unit).lines
        assert stripped.code.source(unit).lines == lines
        for each in stripped.code.disassemble((stripped.code.locate(f"{unit}:0x0")), 1000):
            if each.opcode in ("assign", "pause", "text") and not each.is_marker:
                assert lines[each.line - 1].strip() == each.text
    assert cli("symbols", "find", "release", "--symbols", "work").stdout.count(".obsym") == 3
    assert "looked in" in cli("symbols", "find", "release", status=1).stdout
    assert "SEEN0001.rlasm:" in cli("symbols", "lookup", "release", "1:0x40", "--symbols", "work").stdout
    assert "SEEN0002.label_1" in cli("symbols", "map", "release", "--symbols", "work").stdout


def test_a_store_that_cannot_be_written_does_not_stop_the_build(cli, tmp_path, monkeypatch):
    cli("demo", "demo")
    cli("unpack", "demo/reallive", "work")
    (tmp_path / "store").write_bytes(b"a file, not a folder")
    monkeypatch.setenv("OLDBYTES_SYMBOLS", str(tmp_path / "store"))
    assert "symbols were not saved" in cli("pack", "work", "release", "--strip").stderr


def test_the_stack_names_the_built_in_call_that_waits(cli, tmp_path):
    before, after = cli("debug", write(tmp_path, FORK), input="bt\nc\nbt\n").stdout.split("(debug) c\n")
    assert "engine" not in before
    assert "in the engine's select, called from\n#0 SEEN0001" in after


def test_a_misspelt_analyser_gets_a_suggestion(cli, tmp_path):
    ran = cli("soak", write(tmp_path, LOOP), "--check", "unset-reads", status=2)
    assert "did you mean 'unset-read'?" in ran.stderr


def test_options_beside_a_saved_run_act_or_are_refused(cli, tmp_path):
    script = write(tmp_path, FORK)
    cli("debug", script, "-c", "record run.obrec")
    assert "intB[3000]" in cli("debug", "run.obrec", script, "--choose", 1, "-c", "continue").stdout
    for command in "debug", "bisect", "profile":
        assert "its own start" in cli(command, script, "run.obrec", "--seed", 3, status=2).stderr


def test_the_log_can_go_to_standard_error(cli, tmp_path):
    assert "[text] The end." in cli("debug", write(tmp_path, LOOP), "--log", "-", "-c", "continue").stderr


def test_choices_go_on_from_the_end_of_a_saved_run(cli, tmp_path):
    script = write(tmp_path, FORK)
    cli("debug", script, "-c", "continue", "-c", "record run.obrec")
    assert "Str" in cli("bisect", script, "run.obrec", "--choose", 1, "--json").json["needed"]
    for choice, status in ([], "waiting"), (["--choose", 0], "halted"), (["--choose", 1], "fault"):
        assert cli("profile", script, "run.obrec", *choice, "--json", status=None).json["status"] == status
    for command in ["debug", "-c", "continue"], ["profile"], ["run"]:
        assert "1 choice never came up" in cli(*command, script, "--choose", "0,1").stderr


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["debug", "--other-build"], "needs a RUN"),
        (["run", "--media", "--json"], "give one of them"),
        (["debug", "-c", "continue 3"], "expected nothing after continue"),
        (["debug", "-c", "step 0"], "a count of 1 or more"),
        (["dap", "--print-build", "--port", 0], "no --port"),
    ],
)
def test_what_would_have_no_effect_is_refused(cli, tmp_path, words, reason):
    ran = cli(*words, write(tmp_path, LOOP), status=2)
    assert reason in ran.stdout + ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_of_commands_may_be_saved_in_any_way(cli, tmp_path, encoding, end):
    commands = end.join(["# a comment", "", 'set strS[0] = "雪"', "  p len(strS[0]) + 1  "]).encode(encoding)
    assert cli("debug", write(tmp_path, LOOP), input=commands).stdout.endswith("+ 1 = 2\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_tweak_keeps_the_source_as_it_was_saved(cli, tmp_path, encoding, end):
    text = f".format 1\n{LOOP}// é".replace("\n", end)
    (script := tmp_path / "mon scénario.rlasm").write_bytes(text.encode(encoding))
    cli("debug", script, "-c", "tweak twice = 7", "-c", "save-tweaks")
    assert script.read_bytes() == text.replace("* 2", "* 7").encode(encoding)


@pytest.mark.parametrize(
    "words",
    [
        ["--choose", "1,0", "--set", "intC[0]=16"],
        ["--choose", "1", "--choose", "0", "--set", " INTC[ 0 ] = 0x10 "],
        ["--choose", "'1; 0'", "--set", "'intC[0]=16'"],
        ["--choose", "[1, 0]", "--set", 'intC[0]="16"'],
    ],
)
def test_answers_and_values_may_be_typed_in_any_way(cli, tmp_path, words):
    ask = 'select {\noption "A"\noption "B"\n}\n'
    script = write(tmp_path, f"{ask}intA[0] = store + 1\n{ask}intA[1] = store + 1\n")
    assert cli("run", script, *words, "--json").json["memory"] == {"intA[0]": 2, "intA[1]": 1, "intC[0]": 16}


def test_a_long_comment_of_open_quotes_does_not_slow_a_tweak(cli, tmp_path):
    """Were each quote to start a search to the end of the line, this would take an hour."""
    script = write(tmp_path, "intA[0] = 2 // " + '\\"' * 500_000 + "\n")
    cli("debug", script, "-c", "tweak 2 = 7", "-c", "save-tweaks")
    assert "intA[0] = 7 //" in script.read_text(encoding="utf-8")


def test_a_saved_run_may_be_named_first_or_alone(cli, tmp_path):
    script = write(tmp_path, FORK)
    cli("debug", script, "--choose", 1, "-c", "continue", "-c", "dump sans-suffixe")
    for paths in [script, "sans-suffixe"], ["sans-suffixe", script], ["sans-suffixe"]:
        assert "Str" in cli("bisect", *paths, "--json").json["needed"]
        assert cli("profile", *paths, "--json", status=1).json["problems"][0]["code"] == "bad-index"
    for command in "run", "explore", "soak":
        assert "try oldbytes debug" in cli(command, "sans-suffixe", status=2).stderr
    script.unlink()
    assert "not where it was" in cli("profile", "sans-suffixe", status=2).stderr


def test_a_gzipped_file_of_a_game_is_no_saved_run(tmp_path):
    (tmp_path / "script").write_bytes(gzip.compress(b"bytecode"))
    assert not is_saved_run(tmp_path / "script")


@pytest.mark.parametrize(
    ("text", "words", "code"),
    [
        ("again:\ngoto again\n", ["run", "--max-steps", 9], "step-limit"),
        ("again:\ngoto again\n", ["profile", "--max-steps", 9], "step-limit"),
        ("again:\ngoto again\n", ["soak", "--runs", 1, "--max-steps", 9], "step-limit"),
        (LOOP, ["soak", "--runs", 1, "--check", "intA[0] < 2"], "failed-check"),
        ("ret\n", ["soak", "--runs", 1], "bad-return"),
        ("ret\n", ["run", "--lenient"], "bad-return"),
        (LOOP, ["symbols", "find"], "no-symbols"),
    ],
)
def test_status_1_comes_with_an_error(cli, tmp_path, text, words, code):
    problems = cli(*words, write(tmp_path, text), "--json", status=1).json["problems"]
    assert [(each["severity"], each["code"]) for each in problems] == [("error", code)]


def test_a_run_that_was_saved_midway_has_met_no_limit(cli, tmp_path):
    cli("debug", write(tmp_path, LOOP), "-c", "stepi 9", "-c", "record run.obrec")
    assert cli("profile", "run.obrec", "--json").json["steps"] == 9
    assert cli("profile", "run.obrec", "--max-steps", 8, "--json", status=1).json["steps"] == 8
