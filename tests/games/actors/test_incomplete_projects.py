"""A level away from its project, and a project whose other files are missing or misspelt."""

import pytest

from tests.games.actors.making import BALL, PHYSICS, actor, at, open_level, project_files, world, write_files

TURNED = '<TransformComponent><YawPitchRoll x="90" y="0" z="0"/></TransformComponent>'
LEVEL = world(actor(TURNED), actor(at(5, 6, 7)), actor(archetype="floor"))


@pytest.fixture
def level(tmp_path):
    return write_files(tmp_path / "my jeu é", project_files(LEVEL)) / "Assets/World/Level.xml"


@pytest.fixture
def copy(cli, level, tmp_path):
    cli("set", level, "actors[1].TransformComponent.Position.x", 8, "-o", tmp_path / "copy.xml")
    return tmp_path / "copy.xml"


def test_a_copy_elsewhere_differs_only_by_the_edit(cli, level, copy):
    assert (level.read_text(), copy.read_text()) == (LEVEL, LEVEL.replace('x="5"', 'x="8"'))
    [difference] = cli("diff", level, copy, "--json", status=1).json["differences"]
    assert difference["where"] == "actors[1].TransformComponent.Position.x"


@pytest.mark.parametrize(("words", "status"), [("check", 1), ("actors list", 1), ("actors settle", 2)])
def test_a_copy_elsewhere_is_said_to_have_no_project(cli, copy, words, status):
    problems = cli(*words.split(), copy, "--json", status=status).json["problems"]
    assert {(each["code"], "not in a project" in each["message"]) for each in problems} == {
        ("missing-file", True)
    }


def test_inherited_values_are_not_overwritten_with_guesses(cli, copy):
    position = "actors[0].TransformComponent.Position"
    assert "y, z would be written too" in cli("set", copy, f"{position}.x", 4, status=2).stderr
    cli("set", copy, position, "[4, 5, 6]")
    cli("set", copy, f"{position}.x", 3)
    assert cli("get", copy, position, "--json").json == {"x": 3, "y": 5, "z": 6}


def test_in_a_project_a_missing_archetype_is_only_that(cli, level):
    (level.parents[1] / "Actors/Ball.xml").unlink()
    assert "no archetype actors\\ball.xml in Assets" in cli("actors", "list", level, status=1).stderr
    problems = cli("actors", "settle", level, "--json").json["problems"]
    assert [(each["code"], each["where"]) for each in problems] == [
        ("missing-file", f"actors[{n}]") for n in (0, 1)
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PHYSICS[:-3], "expected a closing tag"),
        (PHYSICS.replace("Physics>", "physics>"), "expected <Physics>, found <physics>"),
        (PHYSICS.replace("DensityTable", "Densitytable"), "expected <DensityTable>, found <Densitytable>"),
    ],
)
def test_broken_densities_stop_settling_and_fail_the_check(cli, level, text, words):
    (level.parents[1] / "Config/physics.xml").write_text(text)
    refusal = cli("actors", "settle", level, status=2).stderr
    assert "Config/physics.xml" in refusal
    assert words in refusal
    assert words in cli("check", level.parents[2], status=1).stdout


def test_an_archetype_with_its_root_in_other_case_says_so():
    misspelt = BALL.replace("<Actor", "<ACTOR").replace("</Actor", "</ACTOR")
    assert "expected <Actor>, found <ACTOR>" in str(
        open_level(LEVEL, {"Actors/Ball.xml": misspelt}).actors[0].error
    )


def test_an_attribute_in_other_case_is_named():
    problems = open_level(world(actor(at(1, 2, 3).replace("x=", "X=")))).problems()
    assert [each.message[-10:] for each in problems if each.code == "partial-element"] == ["and X as x"]
