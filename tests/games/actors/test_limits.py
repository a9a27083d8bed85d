"""Each limit of docs/reference/actors.md, just under and just over."""

import zipfile

import pytest

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games.actors import build
from oldbytes.games.actors._editor import play as _play
from oldbytes.games.actors._physics import settling
from tests.games.actors.making import actor, at, engine_unzip, open_level, world


def long_name(length):
    return "Art/" + "/".join(["a" * 99] * 2) + "/" + "b" * (length - 208) + ".dds"


def test_a_members_name_may_have_259_characters(tmp_path):
    fits = open_level(world(), {long_name(259): ""})
    assert max(map(len, build(fits.workspace, tmp_path / "fits.zip").members)) == 259
    with pytest.raises(Error, match="260 characters"):
        build(open_level(world(), {long_name(260): ""}).workspace, tmp_path / "over.zip")
    assert not (tmp_path / "over.zip").exists()


def test_a_zip_that_would_need_zip64_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 6)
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
    monkeypatch.setattr(settling, "MOST_MOVING", 3)
    box = "<PhysicsComponent><Shape>Box</Shape></PhysicsComponent>"
    crates = [actor(at(0, 2 * height, 0) + box) for height in range(count, 0, -1)]
    level = open_level(world(actor(archetype="floor"), *crates))
    level.settle()
    expected = [height - 0.49 for height in range(count, 0, -1)]
    assert [each.position[1] for each in level.actors[1:]] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("count", "frozen"), [(3, []), (4, [1])])
def test_play_mode_moves_the_bodies_nearest_the_start(count, frozen, monkeypatch):
    monkeypatch.setattr(_play, "MOST_MOVING", 3)
    play = _play.Play(
        open_level(world(*(actor(at(2 * x, 0, 0)) for x in range(count, 0, -1)))), (0, 0, 0), None
    )
    assert [key for key in range(1, count + 1) if key not in play._simulation.moving] == frozen
    assert play.frozen == len(frozen)


@pytest.mark.parametrize(("height", "ends_at", "codes"), [(394, 0.51, []), (402, 402, ["not-settled"])])
def test_settling_lasts_40_seconds(height, ends_at, codes):
    """A body falls at about 10 a second, so these need 39.5 and 40.3 seconds."""
    level, heard = open_level(world(actor(archetype="floor"), actor(at(0, height, 0)))), []
    with listening(heard.append):
        level.settle()
    assert [each.code for each in heard if "does not come to rest" in each.message] == codes
    assert level.actors[1].position[1] == pytest.approx(ends_at, abs=0.01)


def test_a_zip_holds_2_gib_of_packed_files(tmp_path, monkeypatch):
    workspace = open_level(world()).workspace
    build(workspace, tmp_path / "usual.zip")
    with zipfile.ZipFile(tmp_path / "usual.zip") as usual:
        packed_bytes = usual.start_dir
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", packed_bytes)
    build(workspace, tmp_path / "fits.zip")
    assert (tmp_path / "fits.zip").read_bytes() == (tmp_path / "usual.zip").read_bytes()
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", packed_bytes - 1)
    with pytest.raises(Error, match="2 GiB"):
        build(workspace, tmp_path / "over.zip")
    assert not (tmp_path / "over.zip").exists()


def test_one_file_may_nearly_fill_a_zip_however_well_it_packs(tmp_path, monkeypatch):
    """Newer Pythons keep a twentieth free, in case deflating makes the file larger."""
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10_500)
    build(open_level(world(), {"Art/Big.dds": bytes(10_000)}).workspace, tmp_path / "fits.zip")
    assert len(engine_unzip((tmp_path / "fits.zip").read_bytes())["art\\big.dds"]) == 10_000
    with pytest.raises(Error, match="2 GiB"):
        build(open_level(world(), {"Art/Big.dds": bytes(10_501)}).workspace, tmp_path / "over.zip")


@pytest.mark.parametrize(
    ("file", "inside"),
    [("World/Courtyard.xml", "TransformComponent"), ("Actors/ball.xml", "PhysicsComponent")],
)
def test_xml_is_checked_at_any_depth_that_the_limit_allows(cli, project, file, inside):
    path, tag = project / "Assets" / file, f"<{inside}>".encode()
    path.write_bytes(path.read_bytes().replace(tag, tag + b"<a>" * 3000 + b"</a>" * 3000, 1))
    assert "over the limit of 100" in cli("check", path, status=1).stdout
    assert "does not declare a in" in cli("check", path, "--limit", "nesting=6000").stdout
    refusal = cli("get", path, "", "--limit", "nesting=6000", status=2).stderr
    assert "nested more deeply than this command can follow" in refusal
