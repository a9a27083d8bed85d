"""Somebody else's package can clash or fail without taking oldbytes or the other games with it."""

import os
import subprocess
import sys

import pytest

from tests.conftest import Ran

HEAD = """\
import sys
import click
from oldbytes.core import Document, Format, Lazy, Match, Type
from oldbytes.plugin import Command, Game, Option
from oldbytes.plugin.commands import command

def starting(mark):
    return lambda source, name: Match.CERTAIN if source.read(0, 3) == mark else Match.NO
"""

UNLOADABLE = {
    "absent": ("import no_such_module", "ModuleNotFoundError"),
    "syntax": ("def (", "SyntaxError"),
    "quits": ("sys.exit(0)", "SystemExit"),
    "number": ("GAME = 7", "expected an oldbytes.plugin.Game, found 7"),
    "formats": ("GAME = Game('f', 'F', ['wad'])", "expected a list of Format"),
    "views": ("GAME = Game('v', 'V', [], views=['map'])", "expected a list of View"),
    "named": ("GAME = Game('../up', 'Up', [])", "a game's name is letters"),
    "target": ("GAME = Game('t', 'T', [], commands=[Command('t', 'T.', print)])", "a Lazy target"),
    "typed": ("GAME = Game('o', 'O', [], options=[Option('o', int, 'O.')])", "oldbytes.core.Type"),
}

CLASHING = {
    "first": """
GAME = Game(
    "first", "First",
    [Format("first/own", "own file", starting(b"OWN"), Document),
     Format("reallive/archive", "impostor", starting(b"OWN"), Document)],
    commands=[Command(name, "Mine.", Lazy("first:hello")) for name in ("info", "dungeon", "hello")],
    options=[Option(name, Type("text"), "Mine.") for name in ("key", "layout", "allow", "json")],
)

@command()
def hello():
    click.echo("from the first")
""",
    "second": "GAME = Game('second', 'Second', [], commands=[Command('hello', 'Also.', Lazy('second:no'))])",
    "third": "GAME = Game('RealLive', 'Again', [])",
}

BUGGY = {
    "buggy": """
class Broken(Document):
    def summary(self):
        return {}["size"]

@command()
def divide(out):
    1 / 0

GAME = Game(
    "buggy", "Buggy",
    [Format("buggy/asks", "never", lambda source, name: [][0], Document),
     Format("buggy/file", "buggy file", starting(b"BUG"), Broken),
     Format("buggy/typo", "mistyped", starting(b"TYP"), Lazy("buggy:Missing"))],
    commands=[Command("divide", "Divide.", Lazy("buggy:divide")), Command("typo", "No.", Lazy("buggy:nil"))],
)
"""
}


@pytest.fixture
def installed(tmp_path):
    """Gives each module a distribution, and returns what runs oldbytes beside them."""

    def install(modules):
        for name, code in modules.items():
            (tmp_path / f"{name}.py").write_text(HEAD + code)
            info = tmp_path / f"{name}_plugin-1.2.dist-info"
            info.mkdir()
            (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}-plugin\nVersion: 1.2\n")
            (info / "entry_points.txt").write_text(f"[oldbytes.games]\n{name} = {name}:GAME\n")
        for mark in ("OWN", "BUG", "TYP"):
            (tmp_path / mark).write_text(mark)
        return run

    def run(*words, status=0):
        ran = subprocess.run(
            [sys.executable, "-m", "oldbytes", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert ran.returncode == status, ran.stderr
        assert "a fault in oldbytes" not in ran.stderr
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    return install


def test_a_manifest_that_fails_is_named_and_left_out(installed):
    ran = installed({name: code for name, (code, _) in UNLOADABLE.items()})("reallive", "opcodes", "--json")
    assert ran.json["opcodes"]
    problems = ran.json["problems"]
    assert {(each["code"], each["severity"]) for each in problems} == {("broken-plugin", "warning")}
    for name, problem in zip(sorted(UNLOADABLE), problems, strict=True):
        assert problem["message"].startswith(f"the plug-in {name} ({name}-plugin 1.2) could not be loaded")
        assert UNLOADABLE[name][1] in problem["message"]
        assert ran.stderr.count(problem["message"]) == 1


def test_a_name_stays_with_its_first_owner(installed):
    run = installed(CLASHING)
    result = run("info", "OWN", "--json").json
    assert result["format"] == "first/own"
    assert {each["code"] for each in result["problems"]} == {"plugin-clash"}
    assert {each["message"].partition(" of ")[0] for each in result["problems"]} == {
        "the format reallive/archive",
        "the command info",
        "the command dungeon",
        "the command hello",
        "the option key",
        "the option layout",
        "the option allow",
        "the option --json",
        "the game RealLive",
    }
    hello = run("hello")
    assert hello.stdout == "from the first\n"
    assert "(second-plugin 1.2) is left out, because the plug-in first (first-plugin 1.2) has" in hello.stderr


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["info", "BUG"], "KeyError"),
        (["info", "TYP"], "Missing"),
        (["divide"], "ZeroDivisionError"),
        (["typo"], "nil"),
    ],
)
def test_a_plug_ins_bug_is_put_down_to_it(installed, words, reason):
    ran = installed(BUGGY)(*words, "--json", status=2)
    problem = ran.json["problems"][-1]
    assert problem["code"] == "broken-plugin"
    assert problem["message"].startswith("this is a fault in the plug-in buggy (buggy-plugin 1.2): ")
    assert reason in problem["message"]
    assert "Traceback" not in ran.stderr


def test_debug_shows_where_the_bug_is(installed):
    ran = installed(BUGGY)("divide", "--debug", "--json", status=2)
    assert "1 / 0" in ran.stderr
    assert ran.json["problems"][0]["code"] == "broken-plugin"


def test_a_failing_recogniser_is_reported_once_and_stops_no_other_game(installed, cli, tmp_path):
    cli("demo", tmp_path / "game")
    result = installed(BUGGY)("info", "game", "--json").json
    assert result["formats"]["reallive/gan"] == result["formats"]["dungeon-master/dungeon"] == 1
    [problem] = result["problems"]
    assert "recognise of buggy/asks failed (IndexError" in problem["message"]
