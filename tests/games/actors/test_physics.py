"""Settling, play mode, and the rotations that they rest on."""

import sys

import pytest

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games.actors._editor import LevelBackend
from oldbytes.games.actors._editor.play import Play
from oldbytes.games.actors._model.space import angles, rotation
from tests.games.actors.making import actor, at, open_level, world

FLOOR = actor(archetype="floor")


def crate(*place):
    return actor(f"{at(*place)}<PhysicsComponent><Shape>Box</Shape></PhysicsComponent>")


def test_rotations():
    assert rotation((45, -45, 0)) @ (0, 0, 1) == pytest.approx((0.5, 0.7071, 0.5), abs=1e-4)
    assert rotation((90, 0, 90)) @ (1, 0, 0) == pytest.approx((0, 1, 0))
    for turn in [(10, 20, 30), (-170, -80, 100), (30, 90, 0)]:
        assert angles(rotation(turn)) == pytest.approx(turn)


def test_settling_is_one_edit_and_a_second_changes_nothing():
    level = open_level(
        world(FLOOR, crate(0, 2, 0), crate(0, 60, 0), crate(4, 3, 0, (30, 0, 20)), actor(at(-4, 9, 1)))
    )
    before = level.data
    level.settle()
    heights = [each.position[1] for each in level.actors]
    assert heights == pytest.approx([0, 0.51, 1.51, 0.51, 0.51], abs=0.004)
    assert level.actors[3].yaw_pitch_roll == pytest.approx((30, 0, 0), abs=1)
    assert level.actors[4].position[::2] == (-4, 1)
    assert not list(level.problems())
    assert not level.settle()
    level.workspace.undo()
    assert level.data == before


def test_only_the_chosen_fall_and_what_cannot_land_stays():
    level = open_level(world(FLOOR, crate(0, 2, 0), crate(0, 5, 0), crate(50, 5, 0)))
    warnings = []
    with listening(warnings.append):
        level.settle([3, 4])
    assert [each.position[1] for each in level.actors] == pytest.approx([0, 2, 3, 5], abs=0.004)
    assert [(each.code, each.where) for each in warnings] == [("not-settled", "actors[3]")]


def test_the_command(cli, project):
    level = project / "Assets/World/Courtyard.xml"
    assert cli("actors", "settle", level, "8", "--json").json["moved"] == [8]
    assert cli("get", level, "actors[7].TransformComponent.Position.y", "--json").json == 0.51
    assert "Sun has no collider" in cli("actors", "settle", level, "11", status=2).stderr


def test_without_the_engine_there_is_a_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    for name in ("simulation", "settling"):
        monkeypatch.delitem(sys.modules, f"oldbytes.games.actors._physics.{name}", raising=False)
    with pytest.raises(Error, match="pip install mujoco"):
        open_level(world(FLOOR)).settle()


def heights(play, seconds):
    found = []
    for _ in range(round(seconds / 0.016)):
        play.advance()
        found.append(play._simulation.poses[0, 1])
    return found


def test_play_follows_live_edits_and_writes_nothing():
    level = open_level(world(FLOOR, actor(at(0, 5.51, 0))))
    play = Play(level, (0, 0, 0), None)
    assert max(heights(play, 2)[70:]) == pytest.approx(0.51 + 5 * 0.81**2, abs=0.5)
    assert not level.workspace.history
    level.set("actors[1].PhysicsComponent.PhysicsMaterial", "Ice")
    assert heights(play, 2)[-20:] == pytest.approx([0.51] * 20, abs=0.01)
    level.place_actor(2, (0, 30, 0))
    assert heights(play, 0.1)[-1] > 29


def test_a_player_that_falls_off_the_level_comes_back_to_the_start():
    level = open_level(world(FLOOR))
    play = Play(level, (900, 0, 0), LevelBackend(level)._archetype("actors\\ball.xml"))
    found = heights(play, 5)
    lowest = found.index(min(found))
    assert found[lowest] < -30
    assert found[lowest + 1] == pytest.approx(0.75)


@pytest.mark.parametrize("keep", [False, True])
def test_stopping_restores_the_level_unless_edits_are_kept(keep):
    level = open_level(world(FLOOR))
    level.rename_actor(1, "Before")
    backend = LevelBackend(level)
    run = backend.play([3, 0, -2], "actors\\ball.xml")
    assert next(run)["player"]["type"] == "Ball"
    backend.steer(1, 0)
    frame = next(news for news in run if news and news["seconds"] > 0.1)
    assert (frame["poses"][0][0] > 3, frame["poses"][0][2]) == (True, -2)
    level.rename_actor(1, "During")
    backend.stop(keep)
    assert list(run) == [{"playing": False}]
    assert level.actors[0].name == ("During" if keep else "Before")
