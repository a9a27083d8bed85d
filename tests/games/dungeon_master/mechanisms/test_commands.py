"""``dungeon walk`` and ``dungeon reach``, and routes as people write them."""

from pathlib import Path

import pytest

from oldbytes.games.dungeon_master import Dungeon
from oldbytes.games.dungeon_master._sample import sample
from oldbytes.games.dungeon_master._textform.routes import read_route, write_route

ROUTE = (Path(__file__).parents[3] / "stored/samples/dungeon-route-1/route.txt").read_text("utf-8")


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "DUNGEON.DAT").write_bytes(sample()["DUNGEON.DAT"])

    def run(command, route, *options, status=0, encoding="utf-8"):
        (tmp_path / "route.txt").write_bytes(route.encode(encoding))
        given = ["--route"] * (command == "reach") + [tmp_path / "route.txt"]
        return cli("dungeon", command, tmp_path / "DUNGEON.DAT", *given, *options, status=status)

    return run


def test_a_route_proves_that_the_sample_can_be_finished(run):
    found = run("reach", ROUTE, "--json").json
    assert (found["verdict"], found["squares"], found["squares_reached"]) == (
        "finished by this route",
        41,
        41,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_route_from_notepad(run, encoding):
    typed = ROUTE.replace("_", " ").upper().replace("\n", "  \r\n\r\n\t")
    assert run("walk", typed, "--json", encoding=encoding).json["won"]


def test_a_route_that_breaks_names_its_line(run):
    (problem,) = run("walk", ROUTE.replace("use iron_key\n", ""), "--json", status=1).json["problems"]
    assert (problem["code"], problem["line"]) == ("unexpected", 17)


@pytest.mark.parametrize(
    ("route", "why"),
    [
        ("forward 2", "without having met the goal"),
        ("forward 9", "the door at 0:5,1 is in the way"),
        (
            "start 1:6,3 facing=south holding=gold_coin\nkill\nforward\nturn left\nuse gold_coin",
            "has a start line",
        ),
    ],
)
def test_only_a_whole_game_is_a_proof(run, route, why):
    found = run("reach", route, "--json", status=1).json
    assert found["verdict"] == "not ruled out"
    assert why in found["route_failure"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("forwards", "did you mean 'forward'"),
        ("use iron_kye", "did you mean 'iron_key'"),
        ("turn north", "turn left or turn right"),
        ("wait 99999", "1 to 1000"),
        ("expect at 5,1", "such as 0:5,1"),
        ("expect open 7:1,1", "no square 7:1,1"),
        ("version 2", "newer oldbytes"),
    ],
)
def test_a_slip_gets_a_sentence(run, line, said):
    told = run("walk", f"forward\n{line}\n", status=2).stderr
    assert "route.txt:2" in told
    assert said in told


def test_every_action_is_written_as_it_is_read():
    lines = (
        "start 0:1,1 facing=west holding=apple,torch|pace 1|forward 3|turn left|wait|click|use apple|take|"
    )
    lines += "take torch|put apple ahead|put apple|throw apple|throw apple 1|kill|break|cast open_door|"
    lines += (
        "expect ending|expect shut 0:5,1|expect holding the_firestaff_complete|expect meeting lord_chaos|"
    )
    text = "version 1\n" + lines.replace("|", "\n")
    route = read_route("route.txt", text.encode(), Dungeon.parse(sample()["DUNGEON.DAT"]))
    assert write_route(action for _, action in route) == text
