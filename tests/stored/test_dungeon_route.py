"""A route of version 1."""

from pathlib import Path

from oldbytes.games.dungeon_master._sample import sample

ROUTE = Path(__file__).parent / "samples" / "dungeon-route-1" / "route.txt"


def test_it_plays_the_sample_to_its_ending(cli, tmp_path):
    (tmp_path / "DUNGEON.DAT").write_bytes(sample()["DUNGEON.DAT"])
    walk = cli("dungeon", "walk", tmp_path / "DUNGEON.DAT", ROUTE, "--json").json
    assert (walk["won"], walk["ticks"]) == (True, 80)
    fired = [event["sensor"] for event in walk["events"] if event["kind"] == "fired"]
    assert fired == ["things.sensor[0]", "things.sensor[3]", "things.sensor[5]"]
