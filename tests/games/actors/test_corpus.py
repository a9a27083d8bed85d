"""Teapot Wars, the book's own project."""

import json

import pytest

import oldbytes
from tests.games.actors.making import engine_unzip


@pytest.fixture
def expected(teapot_wars):
    return json.loads((teapot_wars / "expected.json").read_text(encoding="utf-8"))


def test_levels(cli, teapot_wars, expected):
    for name, level in expected["levels"].items():
        file = teapot_wars / "Assets" / name
        listed = cli("actors", "list", file, "--json").json["actors"]
        assert [{key: each[key] for key in level["actors"][0]} for each in listed] == level["actors"]
        assert cli("get", file, "properties.Script", "--json").json == level["script"]
        problems = cli("check", file, "--json", status=1).json["problems"]
        errors = [each["message"].split()[4] for each in problems if each["severity"] == "error"]
        assert sorted(errors) == level["dangling_here"]


def test_the_other_files(teapot_wars, expected):
    workspace = oldbytes.open(teapot_wars)
    for name, facts in expected["archetypes"].items():
        assert json.loads(json.dumps(workspace.document(f"Assets/{name}").summary())) == facts
    physics = workspace.document("Assets/Config/physics.xml")
    assert list(physics.get("PhysicsMaterials")) == expected["physics"]["materials"]
    assert len(physics.get("DensityTable")) == expected["physics"]["density_count"]
    assert len(workspace.document("Assets/Strings/English.xml").get()) == expected["string_count"]
    drift = " ".join(each.message for each in workspace.check() if each.code == "schema-drift")
    schema = expected["schema"]
    for name in schema["components_used_but_not_declared"]:
        assert f"does not declare {name}" in drift
    for component, element in (name.split("/") for name in schema["elements_used_but_not_declared"]):
        assert f"does not declare {element} in {component}" in drift


def test_setting_every_value_to_itself_and_saving_changes_no_byte(teapot_wars, tmp_path, tree):
    workspace = oldbytes.open(teapot_wars)
    for name in (name for name in workspace.files() if name.endswith(".xml")):
        assert not workspace.document(name).set("", workspace.document(name).get())
    workspace.save(tmp_path / "saved")
    assert tree(tmp_path / "saved") == tree(teapot_wars)


def test_the_build(cli, teapot_wars, expected, tmp_path):
    assert "--allow missing-file" in cli("actors", "build", teapot_wars, status=2).stderr
    for name in ("Audio/SpaceGod7-Level2.ogg", "Scripts/LevelInit.lua", "Scripts/LevelPostInit.lua"):
        assert cli("actors", "build", teapot_wars, "-o", tmp_path / "a.zip", "--allow", "missing-file")
        (teapot_wars / "Assets" / name).parent.mkdir(exist_ok=True)
        (teapot_wars / "Assets" / name).touch()
    members = cli("actors", "build", teapot_wars, "-o", tmp_path / "a.zip", "--json").json["members"]
    assert [name for name in members if not name.startswith(("Audio", "Scripts"))] == expected["zip_members"]
    assert len(engine_unzip((tmp_path / "a.zip").read_bytes())) == len(members)
    cli("check", teapot_wars)
