"""The corpus's expected values."""

import hashlib
import json

import pytest

import oldbytes
from oldbytes.games.dungeon_master import Dungeon, Square, Thing, ThingDatabase

NAMES = ["synthetic-le.dat", "synthetic-be.dat", "synthetic-compressed.dat", "synthetic-cycle.dat"]


@pytest.fixture(scope="module")
def folder(corpus):
    return corpus / "dungeon-master"


@pytest.fixture(scope="module")
def expected(folder):
    return {entry["file"]: entry for entry in json.loads((folder / "expected.json").read_bytes())}


@pytest.mark.parametrize("name", NAMES)
def test_info(cli, folder, expected, name):
    want, info = expected[name], cli("info", folder / name, "--json").json
    assert info["format"] == "dungeon-master/dungeon"
    for key in ("size", "byte_order", "compressed", "checksum", "map_count", "maps", "party_start"):
        assert info[key] == want[key]
    assert info.get("dungeon_id") == want.get("dungeon_id")
    assert {type: pool["records"] for type, pool in info["pools"].items()} == want["thing_counts"]
    assert {type: pool["free"] for type, pool in info["pools"].items() if pool["free"]} == want["free_counts"]
    assert info["tables"]["first_thing_slots"].items() >= want["first_thing_slots"].items()


@pytest.mark.parametrize("name", NAMES[:3])
def test_every_field(folder, expected, name):
    want = expected[NAMES[0]]
    with oldbytes.open(folder / name) as file:
        assert file.get("things") == want["records"]
        assert file.get("texts") == want["texts"]
        for number, trailer in enumerate(want["trailers"]):
            assert file.get(f"maps[{number}]").items() >= (trailer | want["maps"][number]).items()


@pytest.mark.parametrize("name", NAMES[:3])
def test_squares(folder, expected, name):
    dungeon = Dungeon.parse((folder / name).read_bytes())

    def listed(owner):
        entries = []
        for thing in ThingDatabase(dungeon).walk(owner):
            entries.append({"type": str(thing.type), "index": thing.index, "cell": thing.cell})
            if str(thing.type) in ("group", "container") and (contents := listed(Thing(thing))):
                entries[-1]["contents"] = contents
        return entries

    for want in expected[name]["squares"]:
        square = Square(want["map"], want["x"], want["y"])
        assert str(dungeon.element(square)) == want["element"]
        assert dungeon.maps[square.map].square(square.x, square.y).build() == bytes([want["byte"]])
        assert listed(square) == want["things"]


@pytest.mark.parametrize("name", NAMES)
def test_problems_and_round_trip(cli, folder, expected, name, tmp_path):
    want = expected[name]["problems"]
    found = cli("check", folder / name, "--json", status=1 if want else 0).json["problems"]
    assert [problem["code"] for problem in found] == [problem["code"] for problem in want]
    cli("unpack", folder / name, tmp_path / "text")
    cli("pack", tmp_path / "text", tmp_path / "back", "--rebuild")
    assert hashlib.sha256((tmp_path / "back").read_bytes()).hexdigest() == expected[name]["sha256"]


def test_the_cycle_is_named_and_mended(cli, folder, tmp_path):
    report = cli("check", folder / NAMES[3], status=1).stdout
    assert "map 0, x 3, y 1" in report
    assert "door 0 -> projectile 0 -> door 0" in report
    cli("check", folder / NAMES[3], "--fix", "-o", tmp_path / "fixed")
    assert (tmp_path / "fixed").read_bytes() == (folder / NAMES[0]).read_bytes()


@pytest.mark.parametrize(
    ("source", "options", "target"),
    [
        (0, "--byte-order big --no-checksum", 1),
        (1, "--byte-order little --checksum", 0),
        (0, "--byte-order big --compress --dungeon-id 258", 2),
        (2, "--byte-order little", 0),
        (2, "--byte-order big", 2),
        (2, "--decompress --no-checksum", 1),
    ],
)
def test_convert(cli, folder, tmp_path, source, options, target):
    cli("dungeon", "convert", folder / NAMES[source], tmp_path / "out", *options.split())
    assert (tmp_path / "out").read_bytes() == (folder / NAMES[target]).read_bytes()
