"""Packing and unpacking over an earlier result, or into the game itself."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

import oldbytes
from oldbytes.core import Build, ConflictError

SET, SAVE = "RESOURCE/STD.SET", "SAVE/ONE.SAV"


@pytest.fixture(scope="module")
def sample(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    cli("demo", folder)
    game = shutil.copytree(folder / "seven-kingdoms", folder / "both/game")
    (game / "SAVE").mkdir()
    (game / SAVE).write_bytes(b"day 1")
    cli("unpack", game, folder / "both/work")
    return folder


@pytest.fixture(autouse=True)
def unpacked(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample / "both", tmp_path / "here"))


def rename_unit(name, work="work"):
    table = Path(work, SET, "UNIT.csv")
    header, first, rest = table.read_bytes().split(b"\n", 2)
    table.write_bytes(b"\n".join([header, name.encode() + first[first.index(b",") :], rest]))


def unit_in(game):
    with oldbytes.open(Path(game, SET)) as workspace:
        return workspace.get("UNIT.rows[0].NAME")


def as_the_first_release_unpacked():
    manifest = json.loads(Path("work/oldbytes.json").read_bytes())
    kept = {key: manifest[key] for key in ("version", "packs_to", "files", "empty_folders")}
    Path("work/oldbytes.json").write_text(json.dumps(kept), encoding="utf-8")
    Path("work/.gitattributes").touch()
    shutil.rmtree("work/.oldbytes")


def played(path, data):
    """The time is set, since a test is quicker than a file system's clock."""
    Path(path).write_bytes(data)
    os.utime(path, (time.time() + 5,) * 2)


@pytest.mark.parametrize("is_old", [False, True])
def test_packing_into_the_game_writes_only_what_the_work_changed(cli, is_old):
    if is_old:
        as_the_first_release_unpacked()
    played(f"game/{SAVE}", b"day 9")
    rename_unit("Pikeman")
    assert "--force" in cli("pack", "work", "game", status=2).stderr
    ran = cli("pack", "work", "game", "--force", "--json").json
    assert (ran["changed_files"], [each["code"] for each in ran["problems"]]) == (
        [SET],
        ["changed-in-target"],
    )
    rename_unit("Archer")
    cli("pack", "work", "game")
    assert (unit_in("game"), Path("game", SAVE).read_bytes()) == ("Archer", b"day 9")


def test_an_old_clone_cannot_tell_which_side_changed_and_stops(cli, tree):
    as_the_first_release_unpacked()
    Path("game", SAVE).write_bytes(b"day 9")
    os.utime("work/oldbytes.json", (time.time() + 5,) * 2)
    before = tree("game")
    assert "nothing says which side changed" in cli("pack", "work", "game", "--force", status=2).stderr
    assert tree("game") == before
    cli("pack", "work", "mod")


def test_a_file_that_the_player_deleted_stays_deleted_but_a_build_is_made_whole(cli):
    cli("pack", "work", "mod")
    for folder in ("game", "mod"):
        Path(folder, SAVE).unlink()
        cli("pack", "work", folder, "--force")
    assert (Path("game", SAVE).exists(), Path("mod", SAVE).exists()) == (False, True)


@pytest.mark.parametrize("target", ["game", "mod"])
def test_a_file_that_both_sides_changed_stops_everything(cli, tree, target):
    cli("pack", "work", target, "--force")
    cli("set", f"{target}/{SET}", "UNIT.rows[0].NAME", "Studio")
    cli("pack", "work", target)
    assert unit_in(target) == "Studio"
    rename_unit("Pikeman")
    Path("work/NEW.TXT").write_bytes(b"new")
    before = tree(target)
    assert f"--overwrite {SET}" in cli("pack", "work", target, "--force", status=2).stderr
    assert tree(target) == before
    cli("pack", "work", target, "--overwrite", SET.lower())
    assert unit_in(target) == "Pikeman"


@pytest.mark.parametrize("target", ["game", "mod"])
def test_taking_an_edit_back_takes_it_out_of_the_target(cli, tree, target):
    original, pristine = tree("game"), shutil.copytree("work", "pristine")
    rename_unit("Pikeman")
    Path("work/NEW.TXT").write_bytes(b"new")
    Path("work", SAVE).unlink()
    cli("pack", "work", target, "--force")
    assert set(tree(target)) ^ set(original) == {"NEW.TXT", SAVE}
    Path(target, "thesis.txt").write_bytes(b"mine")
    shutil.rmtree("work")
    shutil.copytree(pristine, "work")
    cli("pack", "work", target)
    assert tree(target) == original | {"thesis.txt": b"mine"}


def test_two_mods_in_one_game_do_not_undo_each_other(cli):
    shutil.copytree("work", "other")
    rename_unit("Pikeman")
    Path("other/NEW.TXT").write_bytes(b"new")
    for work in ("work", "other", "work"):
        cli("pack", work, "game", "--force")
    assert (unit_in("game"), Path("game/NEW.TXT").exists()) == ("Pikeman", True)
    rename_unit("Archer", "other")
    cli("pack", "other", "game", status=2)


@pytest.mark.parametrize(
    "edit",
    [
        lambda: rename_unit("Pikeman"),
        lambda: shutil.copy("work/RESOURCE/I_IF.RES/M_MAIN.png", "work/RESOURCE/I_IF.RES/EXTRA.png"),
        lambda: shutil.copy(
            next(Path("work/SPRITE/SPARK.SPR").glob("*.png")), "work/SPRITE/KNIGHT.SPR/S-S-1.png"
        ),
        lambda: Path("work", SAVE).write_bytes(b"day 2"),
    ],
)
def test_a_rebuild_skips_work_and_gives_what_a_first_build_would(cli, tree, edit, monkeypatch):
    for path in Path("work").rglob("*"):
        os.utime(path, (1e9, 1e9))
    cli("pack", "work", "mod")
    edit()
    made, write = [], Build.write
    with monkeypatch.context() as patch:
        patch.setattr(Build, "write", lambda *each, **inputs: (made.append(each[1]), write(*each, **inputs)))
        cli("pack", "work", "mod")
    cli("pack", "work", "fresh")
    assert tree("mod") == tree("fresh") != tree("game")
    assert len(made) < len(tree("mod")) / 3


def test_a_warning_is_given_again_by_a_rebuild(cli):
    Path("work/RESOURCE/I_IF.RES/sketch.xcf").write_bytes(b"")
    assert ["unused-file" in cli("pack", "work", "mod").stderr for _ in range(2)] == [True, True]


@pytest.mark.parametrize("whole", [True, False])
def test_loose_scenarios_go_when_the_archive_is_built_again(cli, sample, tree, whole):
    original = tree(shutil.copytree(sample / "reallive", "novel"))
    cli("unpack", "novel" if whole else "novel/SEEN.TXT", "script")
    cli("pack", "script", "novel", "--force", "--loose")
    assert set(tree("novel")) > set(original)
    cli("pack", "script", "novel")
    assert tree("novel") == original


def test_one_file_is_not_rolled_back_either(cli):
    cli("unpack", f"game/{SET}", "tables")
    cli("set", f"game/{SET}", "UNIT.rows[0].NAME", "Studio")
    cli("pack", "tables", f"game/{SET}")
    assert unit_in("game") == "Studio"
    table = Path("tables/STD.SET/UNIT.csv")
    table.write_bytes(table.read_bytes().replace(b"\nKnight,", b"\nPikeman,", 1))
    assert "changed both" in cli("pack", "tables", f"game/{SET}", status=2).stderr


def test_a_copy_of_a_workspace_clears_what_its_last_copy_added(tree):
    with oldbytes.open("game") as game:
        game.create("LOOSE.TXT", b"old line")
        game.save("out")
        game.undo()
        game.save("out")
    assert tree("out") == tree("game")


def test_what_changes_during_a_build_is_not_overwritten():
    with Build("out", source="work") as build:
        build.write("a", b"first")

    def build_while_the_game_saves():
        with Build("out", source="work") as build:
            build.write("a", b"second")
            Path("out/a").write_bytes(b"saved meanwhile")

    with pytest.raises(ConflictError, match="another program"):
        build_while_the_game_saves()
    assert Path("out/a").read_bytes() == b"saved meanwhile"


@pytest.mark.parametrize("state", ["as unpacked", "a clone", "first release"])
def test_unpacking_again_replaces_only_what_unpack_wrote(cli, tree, state):
    mine = {"thesis.txt": b"mine", ".gitignore": b"*.xcf", "RESOURCE/I_IF.RES/sketch.xcf": b"layers"}
    if state == "first release":
        as_the_first_release_unpacked()
    elif state == "a clone":
        shutil.rmtree("work/.oldbytes")
    mine[".gitattributes"] = Path("work/.gitattributes").read_bytes() + b"*.csv merge=union\n"
    for name, data in mine.items():
        Path("work", name).write_bytes(data)
    rename_unit("Pikeman")
    Path("game/RESOURCE/HELP.RES").unlink()
    Path("game", SAVE).unlink()
    cli("unpack", "game", "work", "--force")
    cli("unpack", "game", "fresh")
    assert tree("work") == tree("fresh") | mine
    assert any(b"Pikeman" in path.read_bytes() for path in Path("work/.oldbytes/backups").rglob("UNIT.csv"))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such bit")
def test_a_program_stays_executable_and_a_huge_file_is_copied_through(cli, tree):
    Path("game/start.sh").write_bytes(b"#!/bin/sh\n")
    Path("game/start.sh").chmod(0o755)
    Path("game/MOVIE.AVI").write_bytes(bytes(3 << 20))
    assert "copied as it is" in cli("unpack", "game", "big", "--limit", "file-bytes=2M").stderr
    cli("pack", "big", "mod", "--limit", "file-bytes=2M")
    with oldbytes.limits.changed(file_bytes=2 << 20), oldbytes.open("game") as game:
        game.save("copy")
    for folder in ("mod", "copy"):
        assert tree(folder) == tree("game")
        assert [os.access(f"{folder}/{name}", os.X_OK) for name in ("start.sh", SAVE)] == [True, False]
