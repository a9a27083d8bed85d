"""Each limit of docs/actors.md, just under and just over."""

import zipfile

import pytest

from oldbytes import Error
from oldbytes.games.actors import _physics, build
from tests.actors.making import actor, at, open_level, world


def long_name(length):
    return "Art/" + "/".join(["a" * 99] * 2) + "/" + "b" * (length - 208) + ".dds"


def test_a_members_name_may_have_259_characters(tmp_path):
    fits = open_level(world(), {long_name(259): ""})
    assert max(map(len, build(fits.workspace, tmp_path / "fits.zip").members)) == 259
    with pytest.raises(Error, match="260 characters"):
        build(open_level(world(), {long_name(260): ""}).workspace, tmp_path / "over.zip")
    assert not (tmp_path / "over.zip").exists()


def test_a_zip_that_would_need_zip64_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 6)  # It is 65,535, which takes too long to reach.
    assert len(build(open_level(world()).workspace, tmp_path / "fits.zip").members) == 6
    with pytest.raises(Error, match="65,535 files"):
        build(open_level(world(), {"Art/More.dds": ""}).workspace, tmp_path / "over.zip")
    assert not (tmp_path / "over.zip").exists()


@pytest.mark.parametrize(("division", "codes"), [(255, []), (256, ["out-of-range"])])
def test_a_grid_may_have_255_divisions(division, codes):
    grid = f"<GridRenderComponent><Division>{division}</Division></GridRenderComponent>"
    assert [each.code for each in open_level(world(actor(grid, "floor"))).problems()] == codes


@pytest.mark.parametrize(("apart", "codes"), [(0.9951, []), (0.9949, ["overlap"])])
def test_colliders_may_sink_in_a_little(apart, codes):
    level = open_level(world(actor(at(0, 0, 0)), actor(at(apart, 0, 0))))
    assert [each.code for each in level.problems()] == codes


@pytest.mark.parametrize("count", [3, 4])
def test_more_bodies_than_move_at_once_settle_from_the_lowest_up(count, monkeypatch):
    monkeypatch.setattr(_physics, "MOST_MOVING", 3)
    box = "<PhysicsComponent><Shape>Box</Shape></PhysicsComponent>"
    crates = [actor(at(0, 2 * height, 0) + box) for height in range(count, 0, -1)]
    level = open_level(world(actor(archetype="floor"), *crates))
    level.settle()
    expected = [height - 0.49 for height in range(count, 0, -1)]
    assert [each.position[1] for each in level.actors[1:]] == pytest.approx(expected, abs=0.01)
