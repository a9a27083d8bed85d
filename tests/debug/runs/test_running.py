"""run, compare and explore, on a machine that is not RealLive and through the commands."""

import json

import pytest

import oldbytes
from oldbytes.debug import (
    Address,
    Choice,
    Instruction,
    Machine,
    Said,
    Scripted,
    ScriptError,
    Wait,
    compare,
    explore,
    run,
)
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from tests.games.reallive.machine.scripts import WINDOW, write_game


class Tiny(Machine[tuple[int, int]]):
    """Each word is an instruction: a number to add, ``?`` to add a choice, ``!`` to insist on 0, or text."""

    def __init__(self, text):
        super().__init__()
        self.words, self.at, self.total = text.split(), 0, 0

    @property
    def address(self):
        return Address(0, self.at)

    def execute(self):
        word = self.words[self.at]
        if word == "?":
            return self.wait(Wait("choice", (Choice(0, "no"), Choice(1, "yes"))))
        if word == ".":
            return self.halt()
        if word == "!" and self.total:
            raise ScriptError("the total is not 0")
        if word.isalpha():
            self.emit(Said(self.address, "", word))
        return self.resume(int(word) if word.isdigit() else 0)

    def resume(self, answer):
        self.wrote("total", self.total, self.total + answer)
        self.at, self.total = self.at + 1, self.total + answer

    def instructions(self, unit):
        words = enumerate(self.words)
        return [
            Instruction(Address(0, at), word, message=word if word.isalpha() else None) for at, word in words
        ]

    def variables(self):
        return {"total": self.total}

    def write(self, name, value):
        self.total = value

    def save(self) -> tuple[int, int]:
        return self.at, self.total

    def load(self, state):
        self.at, self.total = state


def test_any_machine_runs_and_saves():
    machine, other = Tiny("hello 2 ? ? ."), Tiny("hello 2 ? ? .")
    result = run(machine, Scripted([1]))
    assert (result.status, result.memory, result.transcript[0].text) == ("waiting", {"total": 3}, "hello")
    restore_from_json(other, json.loads(json.dumps(state_to_json(machine))))
    assert run(other, Scripted([1])).memory == {"total": 4}
    with pytest.raises(oldbytes.Error, match="not a state"):
        restore_from_json(other, state_to_json(machine) | {"state": ["x", 1]})


def test_any_two_machines_compare():
    assert compare(Tiny("a 1 ."), Tiny("a 0 1 .")).status == "halted"
    assert compare(Tiny("a 1 ."), Tiny("b c 1 ."), ignore_text=True).status == "halted"
    assert compare(Tiny("a 1 ."), Tiny("1 ."), ignore_text=True).difference
    one, other = compare(Tiny("a 1 2 ."), Tiny("a 1 3 .")).difference
    assert (one.action, other.action) == ("sets total to 3", "sets total to 4")
    assert [each.text for each in other.trail] == ["a", "1", "3"]


def test_any_machine_is_explored():
    result = explore(Tiny("? ? ! fine . never"))
    assert (result.is_complete, result.endings) == (True, {"halted": 1, "fault": 3})
    assert [said.text for said in result.unreached] == ["never"]
    assert sum(result.findings[0].choices) > 0
    assert explore(Tiny("? " * 12 + ".")).routes < 100
    assert not explore(Tiny("? " * 12 + "."), max_routes=5).is_complete


MENU = 'select {;;option "a";;option "b" hide;;option "c" disable;;option "d";;}'


def test_run_gives_the_documented_json(cli, tmp_path):
    write_game(tmp_path, "end", f'"【Io】Hi ";;strout(strS[1]);;pause;;{MENU};;intA[1] = store')
    options = ["--scene", 2, "--set", "intA[0]=0x10", "--set", 'strS[1]="a=b"', "--json"]
    result = cli("run", tmp_path, *options, "--choose", "3,0").json
    assert (result["status"], result["transcript"]) == ("halted", [{"speaker": "Io", "text": "Hi a=b"}])
    assert result["memory"] == {"intA[0]": 16, "intA[1]": 3, "strS[1]": "a=b"}
    assert [problem["code"] for problem in result["problems"]] == ["unused-answers"]
    assert [each["number"] for each in cli("run", tmp_path, *options).json["waiting"]["options"]] == [0, 2, 3]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--choose", "1"], "option 1 is not on offer; choose 0 (a), 3 (d)"),
        (["--choose", "2"], "option 2 is disabled"),
        (["--choose", "x"], "--choose: expected numbers"),
        (["--scene", "5"], "there is no scenario 5; there are 1"),
        (["--set", "intQ[0]=1"], "expected a variable such as"),
        (["--set", "intA[2000]=1"], "the indices are 0 to 1999"),
        (["--set", "intA[0]=x"], "expected a whole number"),
        (["--set", "intA[0]=9999999999"], "32 bits"),
        (["--set", "intA[0]"], "NAME=VALUE"),
        (["--time", "noon"], "expected a date and time"),
        (["--font", __file__], "expected a TrueType or OpenType font"),
    ],
)
def test_bad_options_get_a_sentence(cli, tmp_path, options, words):
    assert words in cli("run", write_game(tmp_path, MENU), *options, status=2).stderr


def test_a_folder_needs_exactly_one_script(cli, tmp_path):
    assert "no script here" in cli("run", tmp_path, status=2).stderr
    write_game(tmp_path / "one", "end")
    (tmp_path / "one/SEEN.BAK").write_bytes((tmp_path / "one/SEEN.TXT").read_bytes())
    cli("run", tmp_path)
    write_game(tmp_path / "two", "end")
    assert "name one of one/, two/" in cli("run", tmp_path, status=2).stderr


def test_a_player_at_a_terminal(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("oldbytes.cli._scripts.terminal_player._is_terminal", lambda: True)
    write_game(tmp_path, f'"one";;spause;;"two\\x1b[2J";;pause;;{MENU};;intout(store);;pause;;"unseen"')
    ran = cli("run", tmp_path, input="  2\n3\nq")
    assert ran.stdout.startswith("one\ntwo")
    assert ran.stdout.endswith("> d\n3\n")
    assert "\x1b" not in ran.stdout
    assert "Type 0 or 3" in ran.stderr


@pytest.mark.parametrize(
    ("second", "plainly", "ignoring_text"),
    [
        ('title("T");;"one";;pause;;intA[0] = 1;;sePlay(1)', 0, 0),
        ('title("U");;"un";;br;;"o";;page;;"s";;pause;;intA[0] = 1;;sePlay(1)', 1, 0),
        ('title("T");;FontColour(1);;"one";;pause;;intA[0] = 1;;sePlay(1)', 1, 0),
        ('title("T");;"one";;pause;;intA[0] = 2;;sePlay(1)', 1, 1),
        ('title("T");;"one";;pause;;intA[0] = 1;;sePlay(2)', 1, 1),
        ('title("T");;"one";;pause;;intA[0] = 1;;sePlay(1);;ret', 1, 1),
        ('title("T");;"one";;pause;;intA[0] = 1;;top:;;goto top', 1, 1),
    ],
)
def test_what_compare_counts(cli, tmp_path, second, plainly, ignoring_text):
    a = write_game(
        tmp_path / "a", 'title("T");;"one";;pause;;intA[0] = 1;;sePlay(1)', settings=WINDOW, debug=True
    )
    b = write_game(tmp_path / "b", second, settings=WINDOW)
    cli("compare", a, b, "--max-steps", 5000, status=plainly)
    cli("compare", b, a, "--max-steps", 5000, "--ignore-text", status=ignoring_text)


@pytest.mark.parametrize("body", ["intA[0] += 1", '"x";;pause', "store = 1"])
def test_line_markers_make_no_difference_at_the_limit(cli, tmp_path, body):
    a, b = (
        write_game(tmp_path / str(debug), f"top:;;{body};;goto top", debug=debug) for debug in (True, False)
    )
    assert cli("compare", a, b, "--max-steps", 1000, "--json").json["status"] == "limit"


def test_explore_gives_the_choices_that_lead_to_each_finding(cli, tmp_path):
    source = f"top:;;{MENU};;goto_unless(store) top;;{MENU};;goto_if(store) long;;ret;;"
    source += f'long:;;"{"x" * 70}";;pause;;end'
    write_game(tmp_path, source + ';;marker;;"lost";;pause', settings=WINDOW)
    result = cli("explore", tmp_path, "--json", status=1).json
    assert {each["code"]: each["choices"] for each in result["problems"]} == {
        "bad-return": [3, 0],
        "overflow": [3, 3],
    }
    assert ([each["text"] for each in result["unreached"]], result["complete"]) == (["lost"], True)
    assert result["coverage"]["instructions"] - result["coverage"]["reached"] == 3
    assert "--choose 3,0" in cli("explore", tmp_path, status=1).stdout


def test_by_default_compare_gives_up_on_a_silent_loop(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("oldbytes.debug._runs.compare._PATIENCE_STEPS", 1000)
    loop, ends = write_game(tmp_path / "a", "top:;;goto top"), write_game(tmp_path / "b", "end")
    assert cli("compare", loop, loop, "--json").json["status"] == "limit"
    assert "still running" in cli("compare", loop, ends, status=1).stdout
