"""Several patches on one game."""

import shutil

import pytest

import oldbytes
from oldbytes.translate import applied_patches, apply_patch, make_patch, undo_patch

SET = "RESOURCE/STD.SET"
MODS = {
    "strong": {"UNIT.rows[0].HIT_PT": 250},
    "armoured": {"UNIT.rows[0].ARMOR": 9, "SPRITE.rows[0].SPEED": 8},
    "renamed": {"UNIT.rows[1].NAME": "Pikeman", "SPRITE.rows[0].SPEED": 8},
}


@pytest.fixture(scope="module")
def original(cli, tmp_path_factory):
    cli("demo", folder := tmp_path_factory.mktemp("combining") / "sample")
    return folder / "seven-kingdoms"


@pytest.fixture
def game(original, tmp_path):
    return shutil.copytree(original, tmp_path / "game")


@pytest.fixture
def patch(original, tmp_path):
    def make(file, fields, *, base=original, files=(), **about):
        with oldbytes.open(base) as workspace:
            for field, value in fields.items():
                workspace.document(SET).set(field, value)
            for name in files:
                workspace.create(name, name.encode())
            workspace.save(tmp_path / f"{file}-mod")
        make_patch(base, tmp_path / f"{file}-mod", tmp_path / file, **about)
        return tmp_path / file

    return make


@pytest.fixture
def changes(original):
    return lambda game: {each.where or each.file: each.new for each in oldbytes.diff(original, game)}


def test_patches_to_one_file_merge_and_come_off_in_any_order(game, patch, changes, tmp_path):
    for name, fields in MODS.items():
        apply_patch(patch(name, fields, name=name), game)
    for number, order in enumerate([("strong", "renamed"), ("armoured", "strong")]):
        copy, left = shutil.copytree(game, tmp_path / str(number)), dict(MODS)
        for name in (*order, *MODS.keys() - order):
            assert changes(copy) == {field: value for each in left.values() for field, value in each.items()}
            undo_patch(copy, name.upper())
            del left[name]
        assert (changes(copy), applied_patches(copy)) == ({}, [])
        assert not (copy / ".oldbytes/undo").exists()


def test_a_conflict_names_the_field_and_both_values(cli, game, patch, tree):
    cli("patch", "apply", patch("strong.patch", MODS["strong"]), game)
    before = tree(game)
    said = cli(
        "patch", "apply", patch("weak", {"UNIT.rows[0].HIT_PT": 5}, name="Weaklings"), game, status=2
    ).stderr
    assert "UNIT.rows[0].HIT_PT" in said
    assert "the game with strong.patch has 250, and Weaklings has 5" in said
    assert (tree(game), len(applied_patches(game))) == (before, 1)


def test_a_new_version_takes_the_place_of_the_old(cli, game, patch, changes):
    first = patch(
        "v1",
        {"UNIT.rows[0].HIT_PT": 250, "UNIT.rows[1].HIT_PT": 1},
        files=["old"],
        name="Strong",
        version="1",
    )
    second = patch("v2", {"UNIT.rows[0].HIT_PT": 240}, name="strong", version="2", description="Less so.")
    for each in first, patch("other", MODS["armoured"]), second:
        cli("patch", "apply", each, game)
    assert changes(game) == {"UNIT.rows[0].HIT_PT": 240, **MODS["armoured"]}
    assert cli("patch", "list", game, "--json").json["patches"] == [
        {"name": "strong", "version": "2", "description": "Less so."},
        {"name": "other", "version": "", "description": ""},
    ]
    assert "applied already" in cli("patch", "apply", second, game).stderr
    assert cli("patch", "show", second).stdout.startswith("strong 2\nLess so.\n")
    assert "it has strong, other" in cli("patch", "undo", game, "3", status=2).stderr
    cli("patch", "undo", game, "1")
    assert changes(game) == MODS["armoured"]


def test_a_patch_without_a_name_replaces_nothing(game, patch):
    apply_patch(patch("v1", {"UNIT.rows[0].HIT_PT": 250}), game)
    with pytest.raises(oldbytes.MergeError):
        apply_patch(patch("v2", {"UNIT.rows[0].HIT_PT": 240}), game)


def test_an_update_made_from_the_earlier_version_goes_on_top(game, patch, changes, tmp_path):
    apply_patch(patch("v1", MODS["strong"], name="Mod"), game)
    apply_patch(patch("v2", {}, base=tmp_path / "v1-mod", files=["more"], name="Mod"), game)
    assert changes(game) == {**MODS["strong"], "more": None}
    undo_patch(game, "Mod")
    assert changes(game) == {}


def test_a_patch_outlives_the_one_that_it_was_made_on(game, patch, changes, tmp_path):
    apply_patch(patch("first", MODS["strong"]), game)
    apply_patch(patch("second", MODS["armoured"], base=tmp_path / "first-mod"), game)
    undo_patch(game, "first")
    assert changes(game) == MODS["armoured"]


def test_a_copy_remembers_its_patches(original, patch, changes, tmp_path):
    apply_patch(patch("a", MODS["strong"]), original, out=tmp_path / "copy")
    apply_patch(patch("b", MODS["armoured"]), tmp_path / "copy")
    assert changes(tmp_path / "copy") == MODS["strong"] | MODS["armoured"]


def test_a_patch_applies_again_after_the_game_was_installed_again(original, game, patch, changes):
    apply_patch(strong := patch("a", MODS["strong"]), game)
    shutil.copy(original / SET, game / SET)
    apply_patch(strong, game)
    assert changes(game) == MODS["strong"]
