"""``check``."""

import pytest

from oldbytes.core import InvalidValueError
from tests.games.actors.making import actor, at, open_level, project_files, world, write_files


def inside(component, body, archetype="ball"):
    return actor(f"<{component}>{body}</{component}>", archetype)


def grid(body):
    return inside("GridRenderComponent", body, "floor")


def found(*actors, more=None):
    return [(problem.code, problem.severity) for problem in open_level(world(*actors), more).problems()]


def test_the_sample_is_clean(cli, project):
    assert cli("check", project, "--json").json["problems"] == []


@pytest.mark.parametrize(
    ("text", "code", "severity"),
    [
        (inside("LightRenderComponent", ""), "null-pointer", "error"),
        (inside("SphereRenderComponent", '<Color r="1" g="1" b="1" a="1"/>'), "null-pointer", "error"),
        (
            inside(
                "PhysicsComponent",
                '<RigidBodyTransform><Orientation yaw="0" pitch="0" roll="0"/></RigidBodyTransform>',
            ),
            "null-pointer",
            "error",
        ),
        (grid("<Texture> </Texture>"), "null-pointer", "error"),
        ('<Actor type="Loose"/>', "null-pointer", "error"),
        (actor(archetype="none"), "missing-file", "error"),
        ('<Actor resource="actors/ball.xml"/>', "missing-file", "error"),
        ('<Actor resource="art\\wall.dds"/>', "bad-archetype", "error"),
        (grid("<Texture>art\\none.dds</Texture>"), "missing-file", "error"),
        (grid("<Texture>.\\art\\wall.dds</Texture>"), "missing-file", "error"),
        (grid("<Division>ten</Division>"), "wrong-type", "error"),
        (grid("<Division>256</Division>"), "out-of-range", "error"),
        (grid("<Division>2</Division><Division>3</Division>"), "repeated", "warning"),
        (actor(at("1,5", 0, 0)), "wrong-type", "error"),
        (inside("PhysicsComponent", "<Density>Oak</Density>"), "wrong-type", "error"),
        (inside("PhysicsComponent", "<Shape>PointCloud</Shape>"), "wrong-type", "error"),
        (inside("PhysicsComponent", "<Material>Ice</Material>"), "schema-drift", "warning"),
        (inside("TransformComponent", '<Position x="1"/>'), "partial-element", "warning"),
        (inside("TransformComponent", '<Position X="1" y="2" z="3"/>'), "partial-element", "warning"),
        (grid("<division>2</division>"), "schema-drift", "warning"),
        (inside("TransfromComponent", ""), "unknown-component", "warning"),
    ],
)
def test_one_fault_gives_one_problem_at_a_node(text, code, severity):
    level = open_level(world(text))
    (problem,) = level.problems()
    assert (problem.code, problem.severity, problem.line) == (code, severity, 3)
    assert level[problem.where].path.startswith("actors[0]")


def test_an_element_in_the_wrong_case_is_not_written():
    level = open_level(world(actor(archetype="floor")))
    with pytest.raises(InvalidValueError, match="write <Division>"):
        level.modify(
            '<Actor id="1"><GridRenderComponent><division>9</division></GridRenderComponent></Actor>'
        )
    assert not level.workspace.changed_files()


def test_a_sky_needs_all_five_faces():
    sky = inside("SkyRenderComponent", "<Texture>art\\sky_n.jpg</Texture>")
    (problem,) = open_level(world(sky), {f"Art/Sky_{side}.JPG": "" for side in "NESW"}).problems()
    assert "art\\sky_u.jpg" in problem.message


def box(x, z, yaw):
    body = '<Shape>Box</Shape><RigidBodyTransform><Scale x="3" y="0.5" z="0.5"/></RigidBodyTransform>'
    return actor(f"{at(x, 0, z, (yaw, 0, 0))}<PhysicsComponent>{body}</PhysicsComponent>")


@pytest.mark.parametrize(
    ("first", "second", "overlap"),
    [
        (actor(at(0, 0, 0)), actor(at(0.9, 0, 0)), True),
        (actor(at(0, 0, 0)), actor(at(0.8, 0.8, 0)), False),
        (actor(archetype="floor"), actor(at(0, 0.51, 0)), False),
        (actor(archetype="floor"), actor(at(0, 0.4, 0)), True),
        (box(0, 0, 45), box(1, 1, 45), False),
        (box(0, 0, 45), box(1, 1, -45), True),
        (box(0, 0, 45), actor(at(1.5, 0, -1.5)), True),  # A yaw turns +X towards -Z.
        (box(0, 0, 45), actor(at(1.5, 0, 1.5)), False),
    ],
)
def test_overlapping_colliders(first, second, overlap):
    assert found(first, second) == [("overlap", "warning")] * overlap


def test_a_broken_archetype_leaves_the_rest_open(cli, tmp_path):
    files = project_files(world(actor(), actor(archetype="floor")), {"Actors/Ball.xml": "<Actor>\n <A></B>"})
    level = write_files(tmp_path, files) / "Assets/World/Level.xml"
    listed = cli("actors", "list", level, "--json", status=1).json
    assert [each["type"] for each in listed["actors"]] == [None, "Floor"]
    assert "Assets/Actors/Ball.xml:2:5" in listed["problems"][0]["message"]
    problems = cli("check", tmp_path, "--json", status=1).json["problems"]
    assert [each["code"] for each in problems] == ["malformed", "bad-archetype"]
    cli("set", level, "actors[1].GridRenderComponent.Division", "4")


def test_of_names_that_differ_in_case_the_last_wins():
    level = open_level(world(actor()), {"Actors/BALL.xml": '<Actor type="Early"/>'})
    assert level.actors[0].type == "Ball"
