"""explore, soak and compare in menus that poll the mouse."""

import pytest

from oldbytes.debug import Debugger, Scripted, explore, run, soak
from tests.games.reallive.machine.pictures import illustrated
from tests.games.reallive.machine.scripts import machine_of, write_game

POLL = "top:;;FlushClick;;poll:;;GetCursorPos(intA[0], intA[1], intA[2], intA[3]);;"
POLL += "goto_unless(intA[2] == 2) poll;;"
INSIDE = "intA[0] >= 300 && intA[0] < 310 && intA[1] >= 200 && intA[1] < 204"
STORY = 'marker;;"The story.";;pause;;end'
HOVER = f"{POLL}goto_unless({INSIDE}) top;;"


@pytest.mark.parametrize(
    "test",
    [
        INSIDE,
        "intA[1] - 77 > 0 && 80 > intA[1] && 2 * intA[0] == 622",
        "(intA[0] - 100) / 20 == 9 && (intA[1] - 50) / 30 == 4",
    ],
)
def test_clicks_come_from_what_the_pointer_is_compared_with(test):
    found = explore(machine_of(f"{POLL}goto_unless({test}) top;;{STORY}"))
    assert (found.messages, found.unreached, found.findings, found.is_complete) == (1, [], [], True)


def test_clicks_follow_the_objects_that_the_script_asks_about():
    source = (
        'objOfFile(1, "red", 1, 90, 70);;'
        + POLL
        + "objGetPos(1, intB[0], intB[1]);;objGetDims(1, intB[2], intB[3]);;"
    )
    source += "intB[0] = intA[0] - intB[0];;intB[1] = intA[1] - intB[1];;"
    source += "goto_if(intB[0] < 0 || intB[0] >= intB[2] || intB[1] < 0 || intB[1] >= intB[3]) top"
    machine = illustrated(source)
    assert machine.clicks()[0] == (99, 79, "left")


def test_a_menu_that_needs_many_clicks_is_wandered_through():
    source = f"{POLL}intB[0] += {INSIDE};;intB[1] ^= intA[0] < 9;;goto_if(intB[0] < 30) top;;{STORY}"
    assert explore(machine_of(source), max_routes=1).unreached == []


def test_a_fault_behind_a_menu_comes_with_its_clicks(cli, tmp_path):
    write_game(tmp_path, f"{HOVER}farcall(999);;{STORY}")
    (problem,) = cli("explore", tmp_path, "--json", status=1).json["problems"]
    assert (problem["code"], problem["clicks"]) == ("bad-jump", ["304,201"])
    assert cli("run", tmp_path, "--click", "304,201", "--json", status=1).json["fault"]["code"] == "bad-jump"
    assert "such as 304,201" in cli("run", tmp_path).stderr
    assert cli("soak", tmp_path, "--runs", 3, "-o", tmp_path / "dumps", "--json", status=1).json[
        "endings"
    ] == {"fault": 3}


def test_never_leaving_a_menu_is_no_success(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path / "locked", f"{POLL}goto_unless(intG[0]) top;;{STORY}")
    write_game(tmp_path / "open", HOVER + STORY)
    for words in ["explore", "locked"], ["compare", "open", "open"]:
        (problem,) = cli(*words, "--json", status=1).json["problems"]
        assert (problem["code"], problem["file"]) == ("stuck-in-menu", "SEEN0001")
    assert "--click 304,201" in cli("compare", "open", "open", status=1).stdout
    assert "both halt" in cli("compare", "open", "open", "--click", "304,201").stdout


def test_every_scene_covers_what_routes_do_not(cli, tmp_path):
    called = 'marker;;"Called.";;pause;;rtl;;'
    called += 'entrypoint 1;;marker;;"Other.";;pause;;intA[2000] = 1;;end;;marker;;"Dead.";;pause'
    write_game(tmp_path, STORY, called)
    assert len(cli("explore", tmp_path, "--json").json["unreached"]) == 3
    found = cli("explore", tmp_path, "--every-scene", "--json", status=1).json
    assert (found["messages"], [each["text"] for each in found["unreached"]]) == (4, ["Dead."])
    assert [(each["code"], each["start"]) for each in found["problems"]] == [
        ("bad-index", {"scene": 2, "entry": 1})
    ]


def test_a_lenient_jump_to_a_missing_scenario_goes_on_in_the_next():
    result = run(machine_of("jump(0)", STORY, lenient=True, scene=1), max_steps=9)
    assert "went on in scenario 1" in result.problems[0].message
    assert run(machine_of("jump(0)"), Scripted()).fault.code == "bad-jump"


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        (
            ";;".join(f'"Line {chr(65 + at // 26)}{chr(65 + at % 26)}";;pause' for at in range(300)),
            "unfinished",
        ),
        ('x:;;"Again?";;select {;;option "a";;};;goto x', "unfinished"),
        ('x:;;intA[0] += 1;;"Turn ";;intout(intA[0]);;pause;;goto x', "limit"),
        (f"{POLL}goto top", "limit"),
        ("x:;;GetClick(intA[0], intA[1]);;GetClick(intA[0], intA[1]);;goto x", "unfinished"),
        ("x:;;gosub ask;;gosub ask;;goto x;;ask:;;GetClick(intA[0], intA[1]);;ret", "unfinished"),
    ],
    ids=["long", "replayed", "endless", "menu", "menus", "one routine asks"],
)
def test_a_healthy_long_route_is_no_failure(source, ending):
    found = soak(lambda seed: Debugger(machine_of(source)), [0], max_steps=500)
    assert (found.endings, len(found.troubles)) == ({ending: 1}, int(ending == "limit"))
