"""A package of somebody else's gets the general commands and the studio through its entry point alone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.examples.wads import SQUARE, lumps_of, odd_wad


@pytest.fixture(scope="module")
def package():
    return Path(__file__).resolve().parents[2] / "examples" / "oldbytes-doom"


def test_info_and_get(run, wad):
    facts = run("info", wad, "--json").json
    assert (facts["format"], facts["count"]) == ("doom/wad", 12)
    assert bytes.fromhex(run("get", wad, "STORY").stdout) == b"Knee-deep in the bytes"
    assert "lumps[1].data or lumps[5].data" in run("get", wad, "THINGS", status=2).stderr


def test_unpack_pack_and_diff(run, wad, tmp_path):
    work, packed = tmp_path / "work", tmp_path / "new.wad"
    run("unpack", wad, work)
    files = work / "odd.wad" / "lumps"
    assert (files / "THINGS~2.bin").read_bytes() == b"second map"
    assert (files / "MAP01.bin").read_bytes() == b""
    run("pack", work, packed)
    assert packed.read_bytes() == odd_wad()

    (files / "THINGS~2.bin").write_bytes(b"a longer second map")
    (files / "VERTEXES.bin").write_bytes(SQUARE[::-1])  # Shared with MAP02, which must keep the old.
    run("pack", work, packed)
    expected = lumps_of(odd_wad())
    expected[3], expected[5] = ("VERTEXES", SQUARE[::-1]), ("THINGS", b"a longer second map")
    assert lumps_of(packed.read_bytes()) == expected
    places = {found["where"] for found in run("diff", wad, packed, "--json", status=1).json["differences"]}
    assert places == {"lumps[3].data", "lumps[5].data"}

    (files / "THINGS.bin").unlink()
    (files / "CREDITS.bin").write_bytes(b"new")
    run("pack", work, packed)
    assert lumps_of(packed.read_bytes()) == [expected[0], *expected[2:], ("CREDITS", b"new")]


def test_its_own_command(run, wad):
    assert run("doom-maps", wad, "--json").json["maps"] == [
        {"map": "MAP01", "lumps": 3, "bytes": 10 + 4 * 14 + 16},
        {"map": "MAP02", "lumps": 3, "bytes": 10 + 3 * 14 + 16},
    ]
    assert "List the maps of a Doom WAD." in run("--help").stdout
    wad.write_bytes(odd_wad()[:-30])
    assert "odd.wad: lumps" in run("doom-maps", wad, status=2).stderr
    wad.write_bytes(b"something else")
    assert "expected a Doom WAD" in run("doom-maps", wad, status=2).stderr


def test_its_own_view(studio, start_server, python_path, wad):
    tab = studio(start_server(wad, python_path=python_path)).open("odd.wad", view="automap")
    walls = tab.page.get_by_role("img", name="Walls").locator("path")
    choice = tab.page.get_by_role("combobox", name="Map")
    expect(walls).to_have_attribute("d", "M0 0L64 0M64 0L64 -64M64 -64L0 -64M0 -64L0 0")
    expect(walls).to_have_css("vector-effect", "non-scaling-stroke")
    choice.select_option("MAP02")
    expect(walls).to_have_attribute("d", "M0 0L64 0M64 0L64 -64M64 -64L0 0")

    tab.open("odd.wad", view="bytes", path="lumps[0].name")
    tab.fill("name", "E1M1")
    tab.show("Automap")
    expect(choice.get_by_role("option")).to_have_text(["E1M1", "MAP02"])
    tab.save()
    assert lumps_of(wad.read_bytes()) == [("E1M1", b""), *lumps_of(odd_wad())[1:]]
