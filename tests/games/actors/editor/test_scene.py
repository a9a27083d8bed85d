"""What the backend sends to the 3D view."""

import io

import pytest
from PIL import Image

import oldbytes
from oldbytes.games.actors._editor import LevelBackend, PreviewBackend
from tests.games.actors.making import actor, open_level, world


def test_only_what_changed_is_sent_again():
    level = open_level(world(*[actor()] * 50))
    backend = LevelBackend(level)
    first = backend.scene()
    assert len(first["rows"]) == 50
    level.place_actor(7, (1, 1, 1))
    level.delete_actor(2)
    later = backend.scene(first["epoch"], first["count"])
    assert later["splices"] == [[6, 1, [7]], [1, 1, []]]
    assert [(row["id"], row["position"]) for row in later["rows"]] == [(7, (1, 1, 1))]
    level.workspace.document("Assets/Actors/Ball.xml").set("type", "Orb")
    assert [row["type"] for row in backend.scene(later["epoch"], later["count"])["rows"]] == ["Orb"] * 49


def test_placeholders():
    lost, floor = LevelBackend(open_level(world(actor(archetype="none"), actor(archetype="floor")))).scene()[
        "rows"
    ]
    assert (lost["missing"], lost["fault"]) == (
        True,
        "there is no archetype actors\\none.xml in Assets; add it, or name another",
    )
    assert (bool(floor["looks"][0]["broken"]), floor["looks"][0]["textures"]) == (True, [None])


def test_textures_and_the_file_picker(project):
    (project / "Assets/Art/.hidden.dds").touch()
    (project / "Assets2").mkdir()
    (project / "Assets2/outside.dds").touch()
    backend = LevelBackend(oldbytes.open(project / "Assets/World/Courtyard.xml").document())
    (key,) = backend.scene()["rows"][0]["looks"][0]["textures"]
    shown = Image.open(io.BytesIO(backend.texture(key)))
    with Image.open(project / "Assets/Art/Paving.dds") as stored:
        assert (shown.format, shown.tobytes()) == ("PNG", stored.convert("RGBA").tobytes())
    assert backend.files(["*.DDS"]) == ["Art\\Paving.dds"]
    assert backend.files(["*.png"], "Sky") == ["Art\\Day_N.png"]
    assert backend.files(["*.xml"], "Level") == ["World\\Compass.xml", "World\\Courtyard.xml"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Art/Paving.dds", "picture"), ("Audio/Theme.ogg", "sound"), ("Scripts/Welcome.lua", "text")],
)
def test_previews(project, name, kind):
    (project / "Assets/Audio/Theme.ogg").write_bytes(b"OggS" + bytes(60))
    document = oldbytes.open(project).document(f"Assets/{name}")
    assert (document.format.name, PreviewBackend(document).describe()["kind"]) == ("actors/asset", kind)
