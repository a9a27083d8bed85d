"""The plan of a map, its picture, and the sample."""

import json
from dataclasses import asdict
from xml.etree import ElementTree

from oldbytes.games.dungeon_master._manifest import GAME
from tests.games.dungeon_master.dungeons import opened, plan_in, small, small_bytes


def tips(svg):
    return [title.text for title in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}title")]


def test_the_plan_is_plain_data():
    dungeon = small()
    dungeon.things.projectile[0].next = 0
    plan = json.loads(json.dumps(asdict(plan_in(opened(dungeon.build()), 0))))
    assert plan["rows"][1][5]["leads_to"] == [1, 5, 1]
    assert [(wire["thing"], wire["effect"], wire["target"]) for wire in plan["wires"]] == [
        ("teleporter 0", "teleport", [1, 17, 1]),
        ("sensor 0", "set", [0, 3, 1]),
        ("sensor 1", "hold", [0, 2, 2]),
    ]
    (fault,) = plan["faults"]
    assert (fault["x"], fault["y"], fault["chain"]) == (3, 1, ["door 0", "projectile 0", "door 0"])


def test_the_picture_has_things_and_wires(cli, tmp_path):
    (file := tmp_path / "a&b.dat").write_bytes(small_bytes())
    cli("dungeon", "draw", file, "-o", tmp_path / "maps")
    hall, cellar = ((tmp_path / f"maps/map-0{number}.svg").read_text("utf-8") for number in (0, 1))
    assert {"a&b.dat: map 0", "sensor 0: set 3,1", "weapon 0: weapon sword cell=se"} <= set(tips(hall))
    assert "mummy ×2 (iron key)" in hall
    crossing = "teleporter 0: from map 0, x 1, y 2 to map 1, x 17, y 1"
    assert crossing in tips(hall)
    assert crossing in tips(cellar)
    # The wire of the pressure plate ends in the middle of the pit: 44 + 2.5 * 44 across, 72 + 2.5 * 44 down.
    assert ' 154 182" fill="none" stroke="#1f7ae0"' in hall
    assert "no map 2" in cli("dungeon", "draw", file, "-o", tmp_path / "x.svg", "--map", 2, status=2).stderr


def test_the_sample_is_sound():
    document = opened(GAME.sample()["DUNGEON.DAT"])
    assert document.summary()["map_count"] == 2
    assert not list(document.problems())
