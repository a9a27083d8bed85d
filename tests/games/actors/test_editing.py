"""Edits: the least override, in a form that the engine merges rightly."""

import random
from xml.etree import ElementTree

import pytest

import oldbytes
from oldbytes import Error
from oldbytes.games.actors._model import actor_index
from tests.games.actors.making import (
    BALL,
    actor,
    at,
    engine_merge,
    open_level,
    project_files,
    world,
    write_files,
)


def overrides(level, index=0):
    """The actor's own children, without the blanks between tags."""
    element = ElementTree.fromstring(level.data)[0][index]
    text = "".join(ElementTree.tostring(child, "unicode") for child in element)
    return "".join(line.strip() for line in text.splitlines()).replace(" />", "/>")


def test_an_inherited_value_has_no_location_until_it_is_set():
    level = open_level(world(actor()))
    node = level["actors[0].TransformComponent.Position.z"]
    assert (node.value, list(node.locations)) == (3.0, [])
    node.set("-4.25")
    assert level.data.decode() == world(
        '<Actor resource="actors\\ball.xml">\n'
        "      <TransformComponent>\n"
        '        <Position x="1.50" y="2.0f" z="-4.25"/>\n'
        "      </TransformComponent>\n"
        "    </Actor>"
    )
    assert level.data[node.locations[0].start : node.locations[0].stop] == b"-4.25"
    node.set(3)
    assert level.data.decode() == world(actor())


@pytest.mark.parametrize(
    ("field", "value", "inside"),
    [
        (
            "SphereRenderComponent.Color.r",
            1,
            '<Color r="1" g="0.2" b="0.3" a="1.0"/><Sphere radius="0.50" segments="12"/>',
        ),
        ("LightRenderComponent.Color.g", 0, '<Color r="1" g="0" b="1" a="1"/><Light/>'),
        (
            "PhysicsComponent.RigidBodyTransform.Orientation.yaw",
            9,
            '<RigidBodyTransform><Orientation yaw="9" pitch="0" roll="0"/><Position x="0" y="0" z="0"/>'
            "</RigidBodyTransform>",
        ),
        ("TransformComponent.Position", "[1.5, 2, 9]", '<Position x="1.50" y="2.0f" z="9"/>'),
        ("PhysicsComponent.Density", "IRON", "<Density>iron</Density>"),
        ("BaseScriptComponent.ScriptData.lives", "many", '<ScriptData lives="many"/>'),
        ("TransformComponent.YawPitchRoll", {"y": 45}, '<YawPitchRoll x="0" y="45" z="0"/>'),
    ],
)
def test_the_least_safe_override_and_its_reset(field, value, inside):
    level = open_level(world(actor()))
    component = field.partition(".")[0]
    inherited = level.get(f"actors[0].{field}")
    level.set(f"actors[0].{field}", value)
    assert overrides(level) == f"<{component}>{inside}</{component}>"
    assert not list(level.problems())
    level.reset(1, field)
    assert level.data.decode() == world(actor())
    level.workspace.undo()
    level.set(f"actors[0].{field}", inherited)
    assert level.data.decode() == world(actor())


def test_setting_what_is_there_changes_no_spelling():
    level = open_level(world(actor(at("44.999996", "-0.000000", "46.86f"))))
    assert not level.place_actor(1, (44.999996, 0, 46.86), (0, 0, 0))
    assert not level.set("actors[0]", level.get("actors[0]"))


def test_a_partial_element_is_completed_with_what_the_engine_made_of_it():
    level = open_level(world(actor("<TransformComponent><Position x = '5' /></TransformComponent>")))
    assert level.actors[0].position == (5, 0, 0)
    level.set("actors[0].TransformComponent.Position.y", 1)
    assert b"""<Position x = '5' y="1" z="0" />""" in level.data


def test_component_names_ignore_case_and_the_first_of_repeated_elements_counts():
    body = (
        '<transformcomponent><Position x="7" y="8" z="9"/><Position x="0" y="0" z="0"/></transformcomponent>'
    )
    level = open_level(world(actor(body)))
    assert (level.actors[0].position, level.actors[0].overridden_components) == (
        (7, 8, 9),
        ["TransformComponent"],
    )
    level.place_actor(1, (1.5, 2, 3))
    assert level.actors[0].position == (1.5, 2, 3)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("[0].TransformComponent.Position.x", each) for each in ("1,5", "nan", "inf", "1e39", "")],
        ("[0].TransformComponent.Position", {"x": 1, "w": 2}),
        ("[0].TransformComponent.Position", [1, 2]),
        ("[0].SphereRenderComponent.Color.r", 1.5),
        ("[0].PhysicsComponent.Shape", "PointCloud"),
        ("[0].PhysicsComponent.Density", "cheese"),
        ("[0].name", "bell\a"),
        ("[0].type", "Cube"),
        *[("[0].resource", each) for each in ("", "actors\\none.xml", "config\\physics.xml")],
        *[("[1].GridRenderComponent.Division", each) for each in (256, 0, 1.5)],
        *[
            ("[1].GridRenderComponent.Texture", each)
            for each in ("", "art\\no.dds", "..\\Assets\\art\\wall.dds", "C:\\wall.dds", "actors\\ball.xml")
        ],
    ],
)
def test_a_wrong_value_never_reaches_the_file(field, value):
    level = open_level(world(actor(), actor(archetype="floor")))
    before = level.data
    with pytest.raises(Error):
        level.set(f"actors{field}", value)
    assert level.data == before


@pytest.mark.parametrize("name", ["ART/wall.dds", "Assets\\ART\\wall.dds"])
def test_a_file_is_named_from_assets_with_backslashes(name):
    level = open_level(world(actor(archetype="floor")))
    level.set("actors[0].GridRenderComponent.Texture", name)
    assert b"<Texture>ART\\wall.dds</Texture>" in level.data


def test_partial_xml_follows_the_rules_of_an_override():
    level = open_level(world(actor(), actor()))
    level.modify(
        '<Actor id="2" name="Lit"><TransformComponent><Position x="4"/></TransformComponent>'
        "<PhysicsComponent><Shape>Sphere</Shape></PhysicsComponent>"
        '<TeapotRenderComponent><Color r="0"/></TeapotRenderComponent></Actor>'
    )
    assert (overrides(level, 0), level.actors[1].name) == ("", "Lit")
    teapot = '<TeapotRenderComponent><Color r="0" g="1" b="1" a="1"/></TeapotRenderComponent>'
    assert overrides(level, 1) == at(4, 0, 0) + teapot
    assert len(level.workspace.history) == 1


@pytest.mark.parametrize(
    "xml",
    [
        f'<Actor id="9">{at(1, 1, 1)}</Actor>',
        f"<Actor>{at(1, 1, 1)}</Actor>",
        f'<Actor id="1">{at(1, 1, 1)}<Nonsense/></Actor>',
        f'<Actor id="1">{at(1, 1, "x")}</Actor>',
        '<Actor id="1"><PhysicsComponent><Shape/></PhysicsComponent></Actor>',
        '<Actor id="1"><TransformComponent><Position>1</Position></TransformComponent></Actor>',
        '<Actor id="1">',
    ],
)
def test_wrong_partial_xml_changes_nothing(xml):
    level = open_level(world(actor()))
    with pytest.raises(Error):
        level.modify(xml)
    assert level.data.decode() == world(actor())


def test_ids_and_nodes_outlast_inserts_deletes_and_undo():
    level = open_level(world(actor(), actor() + " <!-- second -->", actor()))
    before, third = level.data, level["actors[2]"]
    level.delete_actor(1)
    level.rename_actor(3, "Big lamp")
    level.duplicate_actor(3)
    level["actors"].insert(1, "actors/floor.xml")
    assert [(each.id, each.name) for each in level.actors] == [
        (2, None),
        (5, None),
        (3, "Big lamp"),
        (4, "Big lamp copy"),
    ]
    assert (third.path, level['actors["Big lamp"]']) == ("actors[2]", third)
    assert [each.id for each in level.search("LAMP ball")] == [3, 4]
    assert b"/> <!-- second -->\n" in level.data
    while level.workspace.undo():
        pass
    assert (level.data, [each.id for each in level.actors]) == (before, [1, 2, 3])


@pytest.mark.parametrize("text", ["<World/>", "<World><StaticActors/></World>", world("<!-- none -->")])
def test_the_first_actor_of_an_empty_level(text):
    level = open_level(text)
    level.create_actor("actors\\ball.xml", position=(0, 1, 0))
    assert [each.position for each in open_level(level.data).actors] == [(0, 1, 0)]


def test_level_properties():
    level = open_level(world(actor()), {"Audio/a.ogg": "", "Scripts/s.lua": ""})
    values = {"Music": "audio\\a.ogg", "NextLevel": "world\\level.xml", "name": "One"}
    level.set("properties", {**values, "Script": {"preLoad": "scripts\\s.lua"}})
    level.rename_actor(1, "x")
    root = ElementTree.fromstring(level.data)
    assert (root.findtext("Music"), root.get("name"), root[0][0].get("name")) == ("audio\\a.ogg", "One", "x")
    assert root.find("Script").attrib == {"preLoad": "scripts\\s.lua"}
    with pytest.raises(Error, match="not a level"):
        level.set("properties.NextLevel", "actors\\ball.xml")
    level.set("properties", {**dict.fromkeys(values, ""), "Script": {"preLoad": ""}})
    level.rename_actor(1, "")
    assert level.data.decode() == world(actor())


def test_clearing_stray_text_keeps_its_element():
    level = open_level(world(actor()).replace("<World>", "<World>stray"))
    level.set('properties["#text"]', "")
    assert level.data.decode() == world(actor())


def test_a_new_component_needs_only_a_schema_entry():
    schema = """<Components><Component name="Door">
        <Element name="Size" type="Vec2" fieldNames="w,h"/><Element name="Locked" type="boolean"/>
        <Element name="Sign" type="File" extensions="Pictures|*.DDS"/><Element name="Mood" type="Feeling"/>
    </Component></Components>"""
    level = open_level(world(actor()), {"Editor/components.xml": schema})
    level.add_component(1, "door")
    door = level["actors[0].Door"]
    assert [node.type.kind for node in door] == ["record", "bool", "text", "text"]
    assert door["Sign"].type.file_patterns == ("*.dds",)
    door.set({"Size": {"h": 2}, "Locked": False, "Mood": "a < b"})
    assert overrides(level) == '<Door><Size w="0" h="2"/><Locked>0</Locked><Mood>a &lt; b</Mood></Door>'


def test_an_edit_to_the_archetype_shows_in_the_level():
    level = open_level(world(actor()))
    level.workspace.document("Assets/Actors/Ball.xml").set("TransformComponent.Position.x", 8)
    assert level.actors[0].position == (8, 2, 3)


def test_a_derived_dialect():
    text = """<World><Actors><Actor name="Wall"><Components>
        <TransformComponent>
            <Translation x="46.86f" y="0" z="0"/><Rotation x="0" y="1" z="0"/>
        </TransformComponent>
        <Skin><Map path="art/wall.dds"/><Map path="art/gone.dds"/></Skin>
    </Components></Actor></Actors></World>"""
    level = open_level(text)
    assert (level.actors[0].position, level.actors[0].components) == (
        (46.86, 0, 0),
        ["TransformComponent", "Skin"],
    )
    assert [problem.code for problem in level.problems() if problem.severity != "note"] == ["missing-file"]
    level.place_actor(1, (46.86, 5, 0))
    level.set('actors[0].Skin["Map#2"].path', "art/floor.dds")
    assert level.data.decode() == text.replace('y="0"', 'y="5"', 1).replace("gone", "floor")
    with pytest.raises(Error, match="no YawPitchRoll"):
        level.place_actor(1, None, (90, 0, 0))


def test_a_copy_outside_the_project_differs_only_by_the_edit(cli, tmp_path):
    file = (
        write_files(tmp_path / "game", project_files(world(actor(), actor(at(0, 0, 0)))))
        / "Assets/World/Level.xml"
    )
    cli("set", file, "actors[1].TransformComponent.Position.x", "-2", "-o", tmp_path / "copy.xml")
    (difference,) = oldbytes.diff(oldbytes.open(file), oldbytes.open(tmp_path / "copy.xml"))
    assert (difference.where, difference.new) == ("actors[1].TransformComponent.Position.x", -2)


def test_an_edit_reads_only_its_own_actor_again(monkeypatch):
    level = open_level(world(*[actor()] * 500))
    assert len(level.actors) == 500
    sizes, read = [], actor_index.read_content
    monkeypatch.setattr(
        actor_index, "read_content", lambda markup: sizes.append(len(markup.units)) or read(markup)
    )
    monkeypatch.setattr(actor_index.Index, "read", None)
    level.place_actor(250, (9, 9, 9))
    level.delete_actor(3)
    level.set("properties.name", "Large")
    while level.workspace.undo():
        pass
    assert 0 < max(sizes) < 300


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_mean_to_the_engine_what_they_mean_here(seed):
    dice = random.Random(seed)
    level = open_level(world(actor(), "<!-- kept -->", actor(at("0.0", 0, 0)) + actor()))
    original = level.data
    for _ in range(50):
        _random_edit(level, dice)
        elements = ElementTree.fromstring(level.data)[0]
        assert [each.values for each in level.actors] == [engine_merge(BALL, each) for each in elements]
    assert b"<!-- kept -->" in level.data
    while level.workspace.undo():
        pass
    assert (level.data, [each.id for each in level.actors]) == (original, [1, 2, 3])


def _random_edit(level, dice):
    chosen, roll = dice.choice(level.actors), dice.random()
    item = level["actors"][chosen.index]
    nodes = [node for node in item.walk() if "Component" in node.path]
    if roll < 0.6:
        node = dice.choice([node for node in nodes if node.type.kind == "float"])
        others = {other.path: other.value for other in nodes if not other.type.is_container}
        node.set(value := dice.choice([0, 0.5, 1]))
        assert {path: level.get(path) for path in others} == {**others, node.path: value}
    elif roll < 0.8:
        level.reset(chosen.id, dice.choice(nodes).path.partition(".")[2])
    elif roll < 0.87:
        level["actors"].insert(dice.randrange(len(level.actors)), item.value)
    elif roll < 0.94 and len(level.actors) > 1:
        level.delete_actor(chosen.id)
    else:
        level.workspace.undo()
