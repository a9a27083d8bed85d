"""``actors build``."""

import os

import pytest

import oldbytes
from tests.games.actors.making import actor, engine_unzip, project_files, world, write_files


def textured(component, name):
    return world(actor(f"<{component}><Texture>{name}</Texture></{component}>", "floor"))


@pytest.fixture
def build(cli, tmp_path):
    def run(level, more, *options, status=0):
        write_files(tmp_path, project_files(level, more))
        result = cli("actors", "build", tmp_path, "--json", *options, status=status).json
        made = tmp_path / "Game/Assets.zip"
        return result["problems"], engine_unzip(made.read_bytes()) if made.exists() else None

    return run


def test_a_moved_and_touched_project_builds_the_same_zip(cli, project, sample_files, tmp_path):
    cli("actors", "build", project, "-o", tmp_path / "first.zip")
    moved = project.rename(tmp_path / "elsewhere")
    os.utime(moved / "Assets/Art/Paving.dds", (1e9, 1e9))
    for opened in (moved / "Assets", moved / "Assets/World/Compass.xml"):
        cli("actors", "build", opened, "-o", tmp_path / "again.zip")
        assert (tmp_path / "again.zip").read_bytes() == (tmp_path / "first.zip").read_bytes()
    wanted = {name[7:].lower().replace("/", "\\"): data for name, data in sample_files.items()}
    del wanted["editor\\components.xml"]
    assert engine_unzip((tmp_path / "first.zip").read_bytes()) == wanted


def test_what_is_left_out(build):
    names = ["Art/Editor/a", "Art/.a", ".svn/a", "Art/Editors/a", "Art/editor/b", "Audio/Editor"]
    names += ["Art/Thumbs.db", "Art/a~", "Art/a.bak"]
    _, members = build(world(), dict.fromkeys(names, "odd"))
    assert [name for name, data in members.items() if data == b"odd"] == [
        "art\\editors\\a",
        "art\\editor\\b",
        "audio\\editor",
    ]


def test_references_follow_renamed_files_inside_the_zip_only(build, tmp_path):
    level = textured("GridRenderComponent", "art\\café wall.dds").replace("floor.xml", "my floor.xml")
    more = {
        "Art/Cafe\u0301 Wall.dds": "picture",
        "Actors/My Floor.xml": '<Actor type="Floor" resource="actors\\my floor.xml"/>',
        "Scripts/a.lua": '\nCreate("actors\\\\my floor.xml")',
    }
    assert build(level, more, status=2)[1] is None
    problems, members = build(level, more, "--allow", "renamed-in-script")
    assert members["art\\cafe_wall.dds"] == b"picture"
    assert members["world\\level.xml"].decode() == level.replace("café ", "cafe_").replace("my ", "my_")
    assert [(each["code"], each["line"]) for each in problems] == [("renamed-in-script", 2)]
    assert (tmp_path / "Assets/World/Level.xml").read_text(encoding="utf-8") == level


def test_a_sky_is_renamed_with_its_faces(build):
    problems, members = build(
        textured("SkyRenderComponent", "art\\été_n.jpg"), {f"Art/été_{side}.jpg": "" for side in "neswu"}
    )
    assert (problems, b"art\\ete_n.jpg" in members["world\\level.xml"]) == ([], True)


@pytest.mark.parametrize(
    ("level", "names", "code"),
    [
        (world(), ["Art/a b.dds", "Art/A_b.dds"], "name-collision"),
        (world(), ["Art/壁.dds"], "name-collision"),
        (world(), ["Art/‥/a.dds"], "name-collision"),
        (
            textured("SkyRenderComponent", "art\\blue sky_n.jpg"),
            [f"Art/blue sky_{side}.jpg" for side in "neswu"],
            "renamed-reference",
        ),
    ],
)
def test_a_build_that_renaming_would_break_is_refused(build, level, names, code):
    problems, members = build(level, dict.fromkeys(names, ""), status=2)
    assert (problems[0]["code"], members) == (code, None)


@pytest.mark.parametrize("name", ["art\\none.dds", "art/wall.dds", "editor\\mark.dds"])
def test_references_are_resolved_against_the_zip(build, name):
    (problem,), members = build(textured("GridRenderComponent", name), {"Editor/mark.dds": ""}, status=2)
    assert (problem["code"], problem["file"], problem["line"]) == (
        "missing-file",
        "Assets/World/Level.xml",
        3,
    )
    assert members is None


def test_only_a_reference_that_the_last_zip_resolved_stops_the_next(build):
    level = textured("GridRenderComponent", "art\\none.dds")
    build(level, {}, "--allow", "missing-file")
    (problem,), members = build(level, {"Art/new.dds": ""})
    assert (problem["severity"], "art\\new.dds" in members) == ("warning", True)
    assert build(level.replace("none", "other"), {}, status=2)[1] == members


def test_a_malformed_file_is_reported(build):
    (problem,), _ = build(world(), {"World/Other.xml": "<World><Actor"}, status=2)
    assert (problem["code"], problem["file"]) == ("malformed", "Assets/World/Other.xml")


def test_what_crashes_the_engine_is_neither_saved_nor_built(cli, project):
    level = project / "Assets/World/Courtyard.xml"
    with oldbytes.open(level) as workspace:
        document = workspace.document()
        document.replace(document.data.replace(b"art\\planks.bmp", b"", 1))
        with pytest.raises(oldbytes.RefusedError, match="crashes on an empty Texture"):
            workspace.save()
        workspace.save(allow=["null-pointer"])
    cli("set", level, "actors[0].name", "An old fault stops no other edit")
    assert "crashes on an empty Texture" in cli("actors", "build", project, status=2).stderr
    assert not (project / "Game").exists()


def test_no_project_and_an_output_inside_it(cli, project, tmp_path):
    assert (
        "outside Assets" in cli("actors", "build", project, "-o", project / "Assets/a.zip", status=2).stderr
    )
    assert "no level or archetype" in cli("actors", "build", project / "Assets/Art", status=2).stderr
