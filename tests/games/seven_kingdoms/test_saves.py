"""Scenarios and saved games follow the tables."""

import json
import shutil

import pytest

import oldbytes
from oldbytes.games.seven_kingdoms._sample.data import make_table
from tests.games.seven_kingdoms import plain

SET = "RESOURCE/STD.SET"
HILLS, DEAR, OLD = (f"SCENARIO/{name}.SCN" for name in ("HILLS", "DEAR", "OLD"))
NEW_UNIT = b"\7\0" + bytes(7) + 2 * (b"\x0e\0" + bytes(14))
GIANT = {"NAME": "Giant", "SPRITE": "KNIGHT"}


@pytest.fixture(scope="module")
def campaign(sample, tmp_path_factory):
    """The sample with 44 units and a fort, which costs 100, but 500 in one of its three scenarios."""
    folder = shutil.copytree(sample, tmp_path_factory.mktemp("campaign") / "game")
    entries = dict(plain.archive((folder / SET).read_bytes()))
    units = ({"NAME": f"Unit {n}", "SPRITE": "KNIGHT", "SPRITE_ID": 1} for n in range(44))
    entries["UNIT"] = make_table("UNIT", units).encode()
    entries["FIRM"] = make_table("FIRM", [{"CODE": "CAMP", "SETUP_COST": 100, "FIRSTBUILD": 1}]).encode()
    (folder / SET).write_bytes(plain.make_archive(list(entries.items())))
    (folder / HILLS).write_bytes(plain.make_save(44, [100]))
    (folder / DEAR).write_bytes(plain.make_save(44, [500]))
    (folder / OLD).write_bytes(plain.make_save(37, [100], version=100))
    return folder


@pytest.fixture
def game(campaign, tmp_path):
    return shutil.copytree(campaign, tmp_path / "game")


@pytest.fixture
def work(cli, campaign, tmp_path):
    assert "warning" not in cli("unpack", campaign, tmp_path / "work").stderr
    return tmp_path / "work"


def with_new_units(save, count):
    return save.replace(b"\x03\x10\x66\0", NEW_UNIT * count + b"\x03\x10\x66\0")


def add_unit(folder, name="Giant"):
    with oldbytes.open(folder) as opened:
        opened.document(SET).member("UNIT").add_row({**GIANT, "NAME": name})
        opened.save()


def test_what_is_declared_shows_as_fields(cli, campaign):
    assert cli("get", campaign / DEAR, "firms[0].setup_cost", "--json").json == 500
    assert cli("get", campaign / DEAR, "units[43].levels", "--json").json == [1] * 7


def test_untouched_scenarios_come_back_identical(work, pack, campaign, tree):
    assert tree(pack(work)) == tree(campaign)


def test_pack_gives_a_new_unit_to_the_scenarios_that_need_it(cli, work, campaign, tmp_path):
    cli("pack", work, mod := tmp_path / "mod")
    plain.edit_csv(work / SET / "UNIT.csv", lambda rows: rows.append(GIANT))
    shutil.copy(campaign / HILLS, work / "SCENARIO/MINE.SCN")
    cli("pack", work, mod)
    for name in (HILLS, "SCENARIO/MINE.SCN"):
        assert (mod / name).read_bytes() == with_new_units(plain.make_save(44, [100]), 1)
    assert (mod / OLD).read_bytes() == (campaign / OLD).read_bytes()


def test_a_unit_that_is_added_in_place_can_be_taken_out_again(cli, game, campaign, tree):
    add_unit(game)
    assert (game / DEAR).read_bytes() == with_new_units(plain.make_save(44, [500]), 1)
    cli("do", game / SET, "remove_row", "position=44", "--in", "UNIT")
    assert tree(game) == tree(campaign)


def test_a_unit_that_a_scenario_uses_stays(cli, game):
    add_unit(game)
    cli("set", game / HILLS, "units[44].counts[0]", 3)
    assert "stale-save" in cli("do", game / SET, "remove_row", "position=44", "--in", "UNIT", status=2).stderr


def test_a_cost_reaches_the_scenarios_that_had_none_of_their_own(cli, game, work, pack):
    cli("set", game / SET, "FIRM.rows[0].SETUP_COST", 70)
    plain.edit_csv(work / SET / "FIRM.csv", lambda rows: rows[0].update(SETUP_COST="70"))
    for folder in (game, pack(work)):
        assert (folder / HILLS).read_bytes() == plain.make_save(44, [70])
        assert (folder / DEAR).read_bytes() == plain.make_save(44, [500])
        assert (folder / OLD).read_bytes() == plain.make_save(37, [70], version=100)


def test_a_players_save_is_fitted_to_a_mod_and_back(cli, game, campaign, tmp_path):
    add_unit(game)
    (save := tmp_path / "MINE.SAV").write_bytes(original := plain.make_save(44, [100]))
    cli("do", save, "fit_to", f"tables={game / SET}")
    assert save.read_bytes() == with_new_units(original, 1)
    assert "stale-save" in cli("do", save, "fit_to", f"tables={campaign / SET}", status=2).stderr
    cli("do", save, "fit_to", f"tables={campaign / SET}", f"former={game / SET}")
    assert save.read_bytes() == original


def test_check_finds_a_scenario_that_stayed_behind(cli, game, campaign):
    add_unit(game)
    shutil.copy(campaign / HILLS, game / HILLS)
    problems = cli("check", game, "--json", status=1).json["problems"]
    assert [problem["file"] for problem in problems if problem["code"] == "stale-save"] == [HILLS]


@pytest.mark.parametrize(
    ("table", "change", "code"),
    [
        ("FIRM", lambda rows: rows.append({"CODE": "INN", "FIRSTBUILD": "1"}), "stale-save"),
        ("SPRITE", lambda rows: rows.insert(0, {"NAME": "GIANT"}), "saved-row"),
        ("TOWNNAME", lambda rows: rows.insert(1, {"NAME": "Newton"}), "saved-row"),
    ],
)
def test_what_cannot_be_carried_over_is_refused(work, refusal, table, change, code):
    plain.edit_csv(work / SET / f"{table}.csv", change)
    assert code in refusal(work)


def test_a_row_that_scenarios_know_cannot_be_moved_in_place(cli, game):
    row = 'values={"NAME": "GIANT"}'
    assert (
        "saved-row" in cli("do", game / SET, "add_row", row, "position=0", "--in", "SPRITE", status=2).stderr
    )


def test_tables_that_were_unpacked_without_their_scenarios_get_no_unit(cli, campaign, tmp_path, refusal):
    cli("unpack", campaign / "RESOURCE", tmp_path / "part")
    plain.edit_csv(tmp_path / "part/STD.SET/UNIT.csv", lambda rows: rows.append(GIANT))
    assert "unpack the whole game" in refusal(tmp_path / "part")


def test_scenarios_that_the_first_release_copied_do_not_stay_behind(cli, work, campaign, tmp_path):
    manifest = json.loads((work / "oldbytes.json").read_bytes())
    kept = {key: manifest[key] for key in ("version", "packs_to", "files", "empty_folders")}
    for name in (HILLS, DEAR, OLD):
        (work / f"{name}.bin").unlink()
        shutil.copy(campaign / name, work / name)
        kept["files"][name] = "copied"
    (work / "oldbytes.json").write_text(json.dumps(kept), "utf-8")
    (work / ".gitattributes").unlink()  # Nor do its times tell anything.
    cli("pack", work, tmp_path / "same")
    plain.edit_csv(work / SET / "UNIT.csv", lambda rows: rows.append(GIANT))
    problems = cli("pack", work, tmp_path / "mod", "--json", status=2).json["problems"]
    assert {(each["code"], each["file"]) for each in problems} == {
        ("stale-save", HILLS),
        ("stale-save", DEAR),
    }


def test_two_mods_that_each_add_a_unit_merge(cli, campaign, game, tmp_path):
    add_unit(game)
    add_unit(other := shutil.copytree(campaign, tmp_path / "other"), "Dwarf")
    cli("set", other / SET, "FIRM.rows[0].SETUP_COST", 70)
    cli("merge", campaign, game, other, "-o", tmp_path / "both")
    assert (tmp_path / "both" / HILLS).read_bytes() == with_new_units(plain.make_save(44, [70]), 2)
