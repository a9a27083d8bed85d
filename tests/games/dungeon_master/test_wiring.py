"""Broken puzzles and the engine's limits: what `check` says, and what is refused when it is written."""

import json

import pytest

from oldbytes.core import allowing, listening
from oldbytes.games.dungeon_master import Dungeon, check
from oldbytes.games.dungeon_master._sample import sample
from oldbytes.games.dungeon_master._textform import assemble
from oldbytes.games.dungeon_master._textform.write import write_form

MAP = "maps/00.txt"
LEVER = "target=7,3 ornament=44 effect=toggle"
TELEPORTER = "target=2,4 map=01 scope=all"
# What is replaced in the first map, by what, what is added, and the finding.
CASES = {
    "only key removed": ("    junk iron_key\n", "", "", "item-missing warning"),
    "lock wired to a bare wall": ("target=5,1", "target=5,0", "", "dead-wire warning"),
    "lock wired to stairs": ("target=5,1", "target=9,1", "", "dead-wire warning"),
    "lever wired to nothing": ("target=7,3", "local=nothing", "", "dead-wire note"),
    "click with hold": (LEVER, LEVER.replace("toggle", "hold"), "", "never-fires warning"),
    "lever without ornament": (LEVER, "target=7,3", "", "never-fires warning"),
    "lever facing rock": ("audible side=north", "side=east", "", "never-fires warning"),
    "launcher off the map": ("", "", "at 7,0\n sensor spell_launcher side=north", "launcher-off-map error"),
    "launcher with nothing": ("", "", "at 7,0\n sensor square_launcher side=south", "launcher-empty error"),
    "loaded launcher": ("", "", "at 7,0\n sensor square_launcher side=south\n junk apple side=south", ""),
    "teleporters in a loop": (
        "# . . . . D",
        "# . T T . D",
        "at 2,1\n teleporter target=3,1\nat 3,1\n teleporter target=2,1",
        "teleporter-loop warning",
    ),
    "portrait facing nobody": ("at 1,3\n", "at 1,2\n", "", "champion-missing error"),
    "buried chest": ("", "", "at 7,0\n container chest", "buried-item warning"),
    "door lengthwise": ("state=shut passage=east_west", "passage=north_south", "", "door-lengthwise warning"),
    "floor set": ("floor_set 0", "floor_set 5", "", "graphics-set error"),
    "wall set": ("wall_set 0", "wall_set 1", "", "graphics-set error"),
    "ornament 200": ("ornament=44", "ornament=200", "", "ornament-range error"),
    "two dragons": (
        "creatures\n",
        "creatures red_dragon\n",
        "at 7,1\n group red_dragon health=9,9",
        "group-too-large error",
    ),
    "a creature without health": (
        "creatures\n",
        "creatures mummy\n",
        "at 7,1\n group mummy health=9,0",
        "group-incomplete warning",
    ),
    "scroll of one line": ('      "THE LEVER"\n', "", "", "too-few-lines error"),
    "alcove that wants one item": (
        "",
        "",
        "at 7,0\n sensor click_with_any_item item=gold_coin ornament=1 target=5,1 side=south",
        "",
    ),
    "teleporter into an alcove": (
        TELEPORTER,
        "target=7,0 scope=items",
        "at 7,0\n sensor disabled ornament=1 side=south",
        "",
    ),
    "teleporter into rock": (TELEPORTER, "target=7,0 scope=items", "", "teleporter-target-wall note"),
}


def edited(old, new, added=""):
    files = write_form(Dungeon.parse(sample()["DUNGEON.DAT"]))
    assert old in files[MAP].decode()
    return files | {MAP: (files[MAP].decode().replace(old, new, 1) + added).encode()}


@pytest.mark.parametrize(("old", "new", "added", "finding"), CASES.values(), ids=CASES)
def test_a_case(old, new, added, finding):
    with listening(lambda problem: None), allowing(finding.split()[:1]):
        dungeon = assemble(edited(old, new, added))
    found = {
        f"{it.code} {it.severity}" for it in check(dungeon) if it.severity != "note" or "note" in finding
    }
    assert found == {finding} - {""}


def test_sensors_are_written_as_what_they_do():
    added = "at 7,0\n sensor click_with_any_item data=127 ornament=square_alcove target=5,1 side=south\n"
    added += " sensor click local=rotate ornament=small_button side=south\n"
    text = write_form(assemble(edited("", "", f"{added} sensor gate data=49 target=5,1")))[MAP].decode()
    assert "sensor item_inside item=gold_coin target=5,1 ornament=1 side=south" in text
    assert "sensor click local=rotate ornament=7" in text
    assert "sensor gate bits=1000 wants=1100 target=5,1" in text


@pytest.fixture
def file(tmp_path):
    (tmp_path / "DUNGEON.DAT").write_bytes(sample()["DUNGEON.DAT"])
    return tmp_path / "DUNGEON.DAT"


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [("maps[0].floor_set", "5", "graphics-set"), ("things.door[0].next", "0", "cycle")],
)
def test_what_crashes_the_game_is_refused_unless_allowed(cli, file, field, value, code):
    assert code in cli("set", file, field, value, status=2).stderr
    assert file.read_bytes() == sample()["DUNGEON.DAT"]
    cli("set", file, field, value, "--allow", code)
    cli("set", file, "seed", "7")
    assert [it["code"] for it in cli("check", file, "--json", status=1).json["problems"]] == [code]


def test_pack_refuses_it_too_but_not_in_a_folder_of_the_first_release(cli, file, tmp_path):
    work, out = tmp_path / "work", tmp_path / "out"
    cli("unpack", file, work)
    map, records = (work / "DUNGEON.DAT" / name for name in (MAP, "exact/records.json"))
    map.write_bytes(map.read_bytes().replace(b"wall_set 0", b"wall_set 1"))
    assert "wall_set 1" in cli("pack", work, out, status=2).stderr
    for path, kept in (
        (records, None),
        (work / "oldbytes.json", {"version", "packs_to", "files", "empty_folders"}),
    ):
        stored = json.loads(path.read_bytes())
        path.write_text(
            json.dumps(
                {key: stored[key] for key in stored if key in (kept or stored.keys() - {"wiring_checked"})}
            )
        )
    assert [it["severity"] for it in cli("pack", work, out, "--json").json["problems"]] == ["warning"]


@pytest.mark.parametrize(("text", "said"), [("ONE LINE", "stray memory"), ("A\n" + "B" * 16, "room for 15")])
def test_set_holds_a_text_to_the_rules_of_an_import(cli, file, text, said):
    scroll = cli("get", file, "things.scroll[0].text", "--json").json
    assert said in cli("set", file, f"texts[{scroll}]", text, status=2).stderr
    assert (
        said
        in cli(
            "do", file, "add_thing", "thing=scroll", f"text={text}", "map=0", "x=1", "y=1", status=2
        ).stderr
    )
