"""The rules of docs/reference/commands.md, held for every command in the tree."""

import re
import shutil
import subprocess
from collections import defaultdict
from contextlib import chdir
from pathlib import Path

import click
import pytest

from oldbytes.core import FolderWriter
from tests.cli.commands import (
    COMMANDS,
    DUNGEON,
    LEVEL,
    LINES,
    NOVEL,
    SET,
    SPRITE,
    TREE,
    flags,
    options,
    words,
)
from tests.cli.json_keys import KEYS, assert_as_documented

PROBLEM_KEYS = {"code", "severity", "message", "file", "where", "offset", "line", "column"}
READERS = [name for name in LINES if name not in ("demo", "reallive opcodes", "c accessors")]
WRITERS = [name for name, line in LINES.items() if "OUT" in line]
FORM_OF_LINE = {"check": "check --fix", "c layout": "c layout --declare"}
OTHER_FORMS = {
    "info FOLDER": "info game/dungeon-master",
    "get -o": f"get {SET} UNIT -o unit.dbf",
    "check": f"check {DUNGEON}",
    "diff": f"diff {SET} changed.set",
    "do FILE": f"do {LEVEL}",
    "c layout": "c layout point.h --abi msvc-x86",
    "c layout --struct": "c layout point.h --abi msvc-x86 --struct Point",
    "c layout FOLDER": "c layout . --abi msvc-x86",
}
INPUTS = {
    "point.h": "struct Point { short x, y; };\n",
    "score.py": "from oldbytes.games.gamemaker.layout import BufferRecord, buffer_u8\n"
    "class Score(BufferRecord, align=1):\n    points: buffer_u8\n",
    "score.sav": "7",
    "route.txt": "forward 2\n",
    "point.dump": "AAAA",
    "SEEN0001.rlasm": "entrypoint 0\nintA[2000] = 1\nend\n",
}


@pytest.fixture(scope="module")
def prepared(cli, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("product")):
        for name, text in INPUTS.items():
            Path(name).write_text(text)
        cli("demo", "game")
        cli("unpack", DUNGEON, "unpacked")
        cli("symbols", "save", NOVEL, "-o", "novel.obsym")
        cli("text", "export", NOVEL, "novel.po")
        cli("text", "init", NOVEL, "project", "--language", "de")
        cli("set", SET, "UNIT.rows[0].NAME", "Pikeman", "-o", "changed.set")
        cli("sprite", "export", SPRITE, "-o", "arrow.png")
        cli("patch", "make", SET, "changed.set", "-o", "mod.obpatch")
        subprocess.run(["git", "init", "-q", "repository"], check=True)
        Path("fault").mkdir()
        cli("reallive", "assemble", "SEEN0001.rlasm", "-o", "fault/SEEN.TXT")
        return Path.cwd()


@pytest.fixture
def run(cli, prepared, monkeypatch):
    """Runs a command in the prepared folder; by default with its line that works."""
    monkeypatch.chdir(prepared)

    def run(name, *arguments, status=0):
        if name == "patch undo":
            shutil.copy(SET, "patched.set")
            cli("patch", "apply", "mod.obpatch", "patched.set")
        return cli(*name.split(), *arguments, status=status)

    return run


def failure(ran):
    """The code of a refusal, whose frame is checked on the way."""
    assert ran.status == 2
    assert list(ran.json) == ["problems"]
    last = ran.json["problems"][-1]
    assert (set(last), last["severity"]) == (PROBLEM_KEYS, "error")
    assert last["message"] in ran.stderr
    return last["code"]


def keys_of(value):
    """Those of the outermost object, and of the objects in its lists. Other objects may map names."""
    inner = [
        row for item in value.values() if isinstance(item, list) for row in item if isinstance(row, dict)
    ]
    return {*value, *(key for row in inner for key in row)}


# Words


def test_every_command_takes_json_except_those_that_hold_a_conversation():
    without = {name for name, command in COMMANDS.items() if "--json" not in flags(command)}
    assert without == {"debug", "dap", "studio", "completion"}
    assert set(LINES) == set(COMMANDS) - without


@pytest.mark.parametrize("name", TREE)
def test_help_is_in_one_style(name, cli):
    command = TREE[name]
    sentences = [command.help.partition("\n\n")[0].strip(), *(each.help or "" for each in options(command))]
    assert [text for text in sentences if not re.fullmatch(r"(?s)\w.*[.]", text)] == []
    for option in options(command):
        assert all(re.fullmatch(r"-[a-zA-Z]|--[a-z]+(-[a-z]+)*", flag) for flag in option.opts)
        assert option.is_flag or option.metavar or isinstance(option.type, click.Choice), option.opts
    printed = cli(*name.split(), "-h").stdout
    if isinstance(command, click.Group):
        assert "..." not in printed.partition("Commands:")[2]
    else:
        assert {"--debug", "--limit"} <= flags(command)


def test_a_flag_is_the_same_kind_of_thing_everywhere():
    exceptions = {
        "text export": "--scene",  # It takes several, where a run starts at one.
        "text init": "--language",  # A translation's language is not C.
        "text import": "--language",
        "scan": "--declare",  # It names a file, since scan prints its findings too; c layout has -o.
    }
    kinds = defaultdict(set)
    for name, command in COMMANDS.items():
        for option in options(command):
            for flag in {*option.opts} - {exceptions.get(name)}:
                kinds[flag].add((tuple(option.opts), option.is_flag, option.multiple, option.metavar))
    assert {flag: found for flag, found in kinds.items() if len(found) > 1} == {}


# Results


@pytest.mark.parametrize("name", sorted(set(LINES) - {"get"}))
def test_json_is_an_object_with_problems_and_names_what_was_written(name, run, tmp_path):
    arguments = words(name, tmp_path / "out")
    result = run(name, *arguments, "--json").json
    assert all(set(problem) >= PROBLEM_KEYS for problem in result["problems"])
    assert [key for key in keys_of(result) if not re.fullmatch(r"[a-z]+(_[a-z0-9]+)*", key)] == []
    if name in WRITERS:
        assert result["output"] in arguments
        assert Path(result["output"]).exists()
    if (form := FORM_OF_LINE.get(name, name)) not in OTHER_FORMS:
        assert_as_documented(form, result)


@pytest.mark.parametrize("form", OTHER_FORMS)
def test_the_other_forms_of_a_command_have_the_keys_that_the_manual_lists(form, run):
    assert_as_documented(form, run(OTHER_FORMS[form], "--json", status=int(form == "diff")).json)


def test_the_manual_lists_the_keys_of_no_form_that_is_not_run():
    assert set(KEYS) == {*LINES, *FORM_OF_LINE.values(), *OTHER_FORMS} - {"get"}


@pytest.mark.parametrize(
    "name", ["c layout", "c accessors", "reallive disassemble", "symbols map", "profile"]
)
def test_the_keys_do_not_depend_on_where_the_result_goes(name, run, tmp_path):
    arguments = words(name, tmp_path / "out")
    printed = run(name, *arguments[:-2], "--json").json
    assert {**run(name, *arguments, "--json").json, "output": None} == printed


@pytest.mark.parametrize("name", ["set", "do", "check", "actors settle"])
def test_a_change_in_place_lists_the_files_and_keeps_backups(name, run, tmp_path, monkeypatch):
    shutil.copytree("game", tmp_path / "game")
    monkeypatch.chdir(tmp_path)
    path, *rest = words(name)[:-2]
    before = Path(path).read_bytes()
    result = run(name, path, *rest, "--json").json
    assert result["output"] is None
    assert [Path(each).name for each in result["changed_files"]] == [Path(path).name] * (name != "check")
    kept = [each.read_bytes() for each in tmp_path.rglob(".oldbytes/backups/**/*") if each.is_file()]
    assert (before in kept) == (name != "check")


@pytest.mark.parametrize("name", WRITERS)
def test_what_was_written_is_said_on_standard_error(name, run, tmp_path):
    ran = run(name, *words(name, tmp_path / "out"))
    assert str(tmp_path / "out") in ran.stderr


def test_a_fact_of_info_is_one_kind_of_thing_in_every_format(run):
    kinds = defaultdict(set)
    for path in filter(Path.is_file, Path("game").rglob("*")):
        for key, value in run("info", path, "--json").json.items():
            kinds[key] |= set() if value is None else {type(value)}
    assert [key for key, found in kinds.items() if len(found) > 1 or key != key.lower() or " " in key] == []


# Exit statuses


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("run fault/SEEN.TXT", "bad-index"),
        (f"run {NOVEL} --max-steps 1", "step-limit"),
        ("explore fault/SEEN.TXT", "bad-index"),
        ("soak fault/SEEN.TXT --runs 1 -o dumps", "bad-index"),
        ("profile fault/SEEN.TXT", "bad-index"),
        (f"profile {NOVEL} --max-steps 1", "step-limit"),
        ("symbols find fault/SEEN.TXT", "no-symbols"),
        ("c layout point.h --expect-size 5", "wrong-size"),
        ("show score.sav --layout oldbytes.games.dungeon_master:Teleporter", "malformed"),
    ],
)
def test_status_1_comes_with_an_error_among_the_problems(line, code, run):
    problems = run(line, "--json", status=1).json["problems"]
    assert code in [problem["code"] for problem in problems if problem["severity"] == "error"]


def test_damage_is_an_error_only_where_it_leaves_something_out(run, tmp_path):
    archive = bytearray(Path(NOVEL, "SEEN.TXT").read_bytes())
    start = int.from_bytes(archive[16:20], "little")
    archive[start + 0x24 : start + 0x28] = bytes([7, 0, 0, 0])  # The unpacked length of scenario 2.
    (damaged := tmp_path / "SEEN.TXT").write_bytes(archive)

    def severities(*arguments, status):
        return {each["severity"] for each in run(*arguments, "--json", status=status).json["problems"]}

    assert severities("unpack", damaged, tmp_path / "work", status=0) == {"warning"}
    run("pack", tmp_path / "work", tmp_path / "again.txt")
    assert (tmp_path / "again.txt").read_bytes() == archive
    assert "error" in severities("text export", damaged, tmp_path / "text.po", status=1)
    assert "error" in severities("check", damaged, status=1)


# Refusals


def test_ctrl_c_is_a_failure_like_any_other(run, monkeypatch, tmp_path):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(FolderWriter, "write", interrupt)
    assert failure(run("demo", tmp_path / "out", "--json", status=2)) == "interrupted"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", READERS)
def test_a_missing_input_is_not_found_and_nothing_is_written(name, run, tmp_path):
    ran = run(name, "nowhere", *words(name, tmp_path / "out")[1:], "--json", status=2)
    assert failure(ran) == "not-found"
    assert "nowhere" in ran.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in READERS
        if LINES[name].startswith("game/") and not re.match("show|scan|diff|patch|merge", name)
    ],
)
def test_a_file_of_no_known_format_is_called_that(name, run, tmp_path):
    (tmp_path / "noise.bin").write_bytes(bytes(range(200, 240)))
    ran = run(name, tmp_path / "noise.bin", *words(name, tmp_path / "out")[1:], "--json", status=2)
    assert failure(ran) == "unknown-format"


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in READERS
        if LINES[name].startswith("game/") and re.match("actors|dungeon|reallive|sprite|run|symbols", name)
    ],
)
def test_another_games_file_is_unsupported(name, run, tmp_path):
    other = LEVEL if name.startswith("dungeon") else DUNGEON
    assert failure(run(name, other, *words(name, tmp_path / "out")[1:], "--json", status=2)) == "unsupported"


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_in_the_way_of_the_output_is_a_conflict(name, run, tmp_path):
    (tmp_path / "file").write_bytes(b"mine")
    arguments = words(name, tmp_path / "file" / "out")
    assert failure(run(name, *arguments, "--json", status=2)) == "conflict"
    assert (tmp_path / "file").read_bytes() == b"mine"


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} --no-such-option" for name in LINES),
        "nothing",
        "text nothing",
        "info",
        f"info {SET} --limit lots",
        f"info {SET} --limit colours=3",
        f"info {SET} --offset 4",
        f"check {SET} -o out",
        f"do {LEVEL} rename_actor 1",
        f"text import {NOVEL} novel.po",
        f"run {NOVEL} --media",
        f"run {NOVEL} --choose x",
        f"run {NOVEL} --max-steps 0",
        f"dungeon convert {DUNGEON} out --decompress --dungeon-id 1",
        "c layout point.h -o out",
    ],
)
def test_a_mistake_in_the_words_is_a_usage_error(line, run):
    ran = run(line, "--json", status=2)
    assert failure(ran) == "usage"
    assert "--help" in ran.stderr
