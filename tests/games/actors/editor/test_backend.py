"""What the level view is told, without a browser."""

from contextlib import closing

import pytest

import oldbytes
from oldbytes.games.actors._editor import LevelBackend
from oldbytes.games.actors._editor.play import Play
from oldbytes.studio._backends import Backends
from oldbytes.studio._panes.assets import Assets
from oldbytes.studio._session.session import Session

LEVEL = "Assets/World/Courtyard.xml"


def test_a_texture_that_cannot_be_shown_is_named(demo):
    (demo / "actors/Assets/Art/Planks.bmp").write_bytes(b"BM")
    (demo / "actors/Assets/Art/Day_U.png").unlink()
    rows = LevelBackend(oldbytes.open(demo / "actors").document(LEVEL)).scene()["rows"]
    faults = {row["name"]: row["fault"].lower() for row in rows if row["fault"]}
    assert faults == {
        "Deck": "the texture art\\planks.bmp is missing or unreadable",
        "Ramp": "the texture art\\planks.bmp is missing or unreadable",
        "Sky": "the texture art\\day_u.png is missing or unreadable",
    }


def test_the_player_has_a_top_speed_and_stops_when_it_is_let_go(demo):
    level = oldbytes.open(demo / "actors").document(LEVEL)
    play = Play(level, (-28, 0, -20), LevelBackend(level)._archetype("actors\\player.xml"))

    def speed_after_four_seconds(push):
        play.steer(push, 0)
        for _ in range(250):
            play.advance()
        return play._simulation.velocities[-1, 0]

    assert speed_after_four_seconds(1) == pytest.approx(7, abs=0.3)
    assert speed_after_four_seconds(0) == pytest.approx(0, abs=0.1)


def test_the_first_page_offers_a_level_and_every_texture_has_a_preview(demo):
    with closing(Session(lambda: oldbytes.open(demo / "actors"))) as session:
        assert Assets(session).highlights()[0]["title"] == "level of actors"
        textures = [session.document(name) for name in session.files if "/Art/" in name]
        assert {texture.name[-3:] for texture in textures} == {"bmp", "dds", "png"}
        for texture in textures:
            assert Backends().call(texture, "actors.preview", "picture", {}).startswith(b"\x89PNG")
