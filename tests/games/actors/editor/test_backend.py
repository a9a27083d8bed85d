"""What the level view is told, without a browser."""

from contextlib import closing

import pytest

import oldbytes
from oldbytes.core import listening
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


def test_no_new_actor_lands_on_another(demo):
    level = oldbytes.open(demo / "actors").document(LEVEL)
    backend = LevelBackend(level)
    made = [key for _ in range(2) for key in backend.duplicate([8], width=1)]
    assert [level.actor(key).position for key in (8, *made)] == [(1.5, 2, -3), (2.5, 2, -3), (3.5, 2, -3)]
    first, second = (level.actor(backend.create("actors\\ball.xml", (9, 0, 9))).position for _ in range(2))
    assert (first[0], second[0]) == (9, 11)


def test_an_edit_of_several_actors_is_one_step_and_passes_over_those_without_the_field(demo):
    level = oldbytes.open(demo / "actors").document(LEVEL)
    backend, before, heard = LevelBackend(level), level.data, []
    with listening(heard.append):
        backend.set_field([5, 7, 8], "TeapotRenderComponent.Color.b", "0.25")
    assert [level.get(f"actors[{index}].TeapotRenderComponent.Color.b") for index in (4, 6)] == [0.25, 0.25]
    assert [problem.message for problem in heard] == [
        "1 of the 3 actors have no TeapotRenderComponent.Color.b"
    ]
    backend.reset([5, 7], "TeapotRenderComponent.Color")
    assert level.get("actors[4].TeapotRenderComponent") == level.get("actors[6].TeapotRenderComponent")
    for _ in range(2):
        level.workspace.undo()
    assert level.data == before


def test_a_run_that_nobody_watches_any_more_takes_its_edits_back(demo, monkeypatch):
    level = oldbytes.open(demo / "actors").document(LEVEL)
    before, run = level.data, LevelBackend(level).play((0, 0, 0))
    next(run)
    level.set("actors[4].name", "Trial")
    assert next(filter(None, run))["edits"] == 1
    monkeypatch.setattr("oldbytes.games.actors._editor.play._FORGOTTEN_SECONDS", 0)
    with listening(lambda problem: None):
        assert list(run)[-1] == {"playing": False}
    assert (level.data, len(level.workspace.undone)) == (before, 1)
