"""What every format gets, from click to saved bytes."""

import re
import struct
import zlib

from playwright.sync_api import expect

from tests.core.formats import PARTY, POINTERS

DECLARATION = """
from enum import IntEnum, IntFlag
from typing import Annotated
from oldbytes.layout import Count, Record, Text, f32, u8, u16, u32, u64

class Kind(IntEnum):
    ORC = 1
    ELF = 2

class Skills(IntFlag):
    SWIM = 1
    FLY = 4

class Point(Record, endian="little"):
    x: f32
    y: f32

class Monster(Record, endian="little"):
    name: Annotated[str, Text(6, "ascii")]
    kind: Annotated[Kind, u8]
    skills: Annotated[Skills, u8]
    health: u16
    seed: u64
    home: Point
    loot: Annotated[list[u8], Count(u8)]
"""


def monster(name=b"Grub", kind=1, skills=1, health=30, seed=2**63 + 1, home=(0.1, 2.0), loot=(7, 8)):
    return (
        struct.pack(f"<6sBBHQffB{len(loot)}B", name, kind, skills, health, seed, *home, len(loot), *loot)
        + b"tail"
    )


def open_monster(studio, tmp_path, data):
    (tmp_path / "monster.py").write_text(DECLARATION, encoding="ascii")
    (tmp_path / "grub.bin").write_bytes(data)
    return studio(tmp_path / "grub.bin", "--layout", f"{tmp_path / 'monster.py'}:Monster").open()


def byte_at(tab, offset):
    return tab.page.locator(f'.st-hex-digits [data-offset="{offset}"]')


def test_the_inspector_comes_from_the_declaration_and_refuses_at_the_field(studio, tmp_path):
    tab = open_monster(studio, tmp_path, monster())
    inspector = tab.page.get_by_role("region", name="Inspector")
    expect(tab.field("seed")).to_have_value(str(2**63 + 1))
    expect(tab.field("home x")).to_have_value("0.1")

    tab.fill("health", "70000")
    expect(inspector.get_by_role("alert")).to_contain_text("from 0 to 65535")
    tab.expect_unsaved(0)
    tab.fill("health", "0x100")
    expect(tab.field("health")).to_have_value("256")
    expect(inspector.get_by_role("alert")).to_have_count(0)
    tab.field("kind").select_option(index=1)
    inspector.get_by_label(re.compile("^fly$", re.IGNORECASE)).click()
    tab.field("seed").press("ArrowUp")
    tab.fill("home y", "-1.5")
    inspector.get_by_role("button", name="Duplicate item 0").click()
    tab.expect_unsaved(6)
    tab.field("name").fill("<b>Al")
    tab.page.keyboard.press("Control+s")
    expect(tab.page.get_by_text("Saved grub.bin.")).to_be_visible()
    assert (tmp_path / "grub.bin").read_bytes() == monster(
        b"<b>Al", 2, 5, 256, 2**63 + 2, (0.1, -1.5), (7, 7, 8)
    )
    assert tab.page.locator("b").count() == 0


def test_hex_and_fields_select_each_other_and_follow_the_declaration(studio, tmp_path):
    tab = open_monster(studio, tmp_path, monster())
    byte_at(tab, 23).click()
    expect(tab.tree_field("y")).to_have_attribute("aria-selected", "true")
    tab.tree_field("health").click()
    expect(tab.page.locator(".st-hex-digits .st-chosen")).to_have_text(["1E", "00"])
    expect(tab.page.locator(".st-hex-digits .st-gap")).to_have_text(["74", "61", "69", "6C"])
    byte_at(tab, 9).click()
    tab.page.keyboard.type("01")
    expect(tab.field("health")).to_have_value("286")
    tab.page.get_by_label("Find bytes").fill("Grub")
    tab.page.keyboard.press("Enter")
    expect(tab.tree_field("name")).to_have_attribute("aria-selected", "true")

    declaration = tmp_path / "monster.py"
    declaration.write_text(f"{DECLARATION}    mark: nonsense(", encoding="ascii")
    expect(tab.page.get_by_role("alert")).to_contain_text("monster.py:26")
    declaration.write_text(f"{DECLARATION}    mark: u32\n    beyond: u16\n", encoding="ascii")
    expect(tab.tree_field("mark")).to_contain_text(str(int.from_bytes(b"tail", "little")))
    expect(tab.page.get_by_role("region", name="Inspector")).to_contain_text("2 bytes")
    expect(tab.field("health")).to_have_value("286")
    tab.undo()
    expect(tab.field("health")).to_have_value("30")


def test_the_end_of_a_huge_file_is_reached_with_few_rows(studio, tmp_path):
    with (tmp_path / "huge.bin").open("wb") as file:
        file.seek((1 << 30) - 1)
        file.write(b"\xab")
    tab = studio(tmp_path / "huge.bin").open()
    byte_at(tab, 0).click()
    tab.page.keyboard.press("Control+End")
    expect(byte_at(tab, (1 << 30) - 1)).to_have_text("AB")
    expect(byte_at(tab, (1 << 30) - 1)).to_be_in_viewport()
    tab.page.get_by_label("Go to offset").fill("0x20000001")
    tab.page.keyboard.press("Enter")
    expect(byte_at(tab, 0x20000001)).to_be_in_viewport()
    tab.page.keyboard.type("cd")
    expect(byte_at(tab, 0x20000001)).to_have_text("CD")
    assert tab.page.locator(".st-hex-row").count() < 50


def test_by_keyboard_into_an_archive_and_its_decoded_stream(studio, serve_toy, game):
    tab = studio(serve_toy()).open()
    keys = tab.page.keyboard
    expect(tab.asset("data.blob")).to_be_visible()
    keys.press("Alt+a")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        keys.press(key)
    expect(tab.asset("B-0")).to_be_visible()
    keys.press("ArrowDown")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("B-0")
    keys.press("Alt+2")
    tab.tree_field("scores").dblclick()
    tab.tree_field("[1]").click()
    expect(tab.page.locator(".st-hex-digits .st-chosen")).to_have_text(["14", "00"])
    expect(tab.page.get_by_text("6 bytes", exact=True)).to_be_visible()
    tab.page.get_by_role("button", name="Stored").click()
    expect(byte_at(tab, 0)).to_have_text("5A")

    keys.press("Control+k")
    keys.type("add bon")
    keys.press("Enter")
    dialog = tab.page.get_by_role("dialog", name="Add bonus")
    dialog.get_by_label("Points").fill("many")
    keys.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("whole number")
    dialog.get_by_label("Points").fill("5")
    keys.press("Enter")
    expect(tab.field("[1]")).to_have_value("25")
    keys.press("Control+z")
    expect(tab.field("[1]")).to_have_value("20")
    keys.press("Control+Shift+z")
    keys.press("Alt+c")
    expect(tab.page.get_by_role("list", name="Unsaved changes")).to_contain_text("Add bonus")
    tab.save()
    assert zlib.compress(struct.pack("<3H", 15, 25, 35)) in (game / "data.blob").read_bytes()
    assert (game / "index.ptr").read_bytes() != POINTERS

    keys.press("/")
    keys.type("b-1")
    tab.asset("B-1").click()
    expect(tab.field("class")).to_have_value("monk")
    tab.page.go_back()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("B-0")


def test_a_problem_leads_to_its_cause_and_goes_when_it_is_mended(studio, serve_toy, game):
    (game / "index.ptr").write_bytes(POINTERS[:6] + b"\x63\0" + POINTERS[8:])
    (game / "<img src=x>.z").write_bytes(b"ZSCO broken")
    tab = studio(serve_toy()).open()
    tab.page.get_by_role("button", name="Problems").click()
    problems = tab.page.get_by_role("listbox", name="Problems").get_by_role("option")
    problems.filter(has_text="<img src=x>.z").click()
    expect(tab.tree_field("scores")).to_contain_text("Expected a zlib stream")
    expect(tab.tree_field("magic")).to_be_visible()
    problems.filter(has_text="bad-pointer").click()
    expect(tab.page.locator(".st-marked input")).to_have_value("99")
    tab.fill("[1]", "4")
    expect(problems).to_have_count(1)


def test_edits_come_back_after_a_closed_tab_and_a_killed_server(studio, serve_toy, game):
    server = serve_toy()
    closed = studio(server).open("party.xml")
    closed.fill("class", "thief")
    closed.expect_unsaved(1)
    closed.page.close()
    tab = studio(server).open("party.xml", path="heroes[0]")
    expect(tab.field("class")).to_have_value("thief")
    tab.fill("name", "Zed")
    tab.expect_unsaved(2)
    server.kill()
    expect(tab.page.get_by_role("alert")).to_contain_text("connection is lost")
    assert (game / "party.xml").read_bytes() == PARTY

    tab = studio(serve_toy()).open()
    expect(tab.page.get_by_role("alert")).to_contain_text("2 unsaved edits to party.xml")
    tab.page.get_by_role("button", name="Restore").click()
    tab.expect_unsaved(2)
    tab.save()
    assert (game / "party.xml").read_bytes() == PARTY.replace(b"monk", b"thief").replace(b"Ann", b"Zed")


def test_two_tabs_and_another_program(studio, serve_toy, game):
    server = serve_toy()
    first, second = studio(server).open("party.xml"), studio(server).open("party.xml")
    (game / "party.xml").write_bytes(PARTY.replace(b"monk", b"queen"))
    expect(second.field("class")).to_have_value("queen")
    first.fill("class", "thief")
    expect(second.field("class")).to_have_value("thief")

    theirs = PARTY.replace(b"monk", b"jester")
    (game / "party.xml").write_bytes(theirs)
    second.page.get_by_role("button", name="Save", exact=True).click()
    expect(second.page.get_by_text("Another program changed it")).to_be_visible()
    assert (game / "party.xml").read_bytes() == theirs
    first.page.get_by_role("button", name="Save mine over it").click()
    first.page.get_by_role("button", name="Overwrite").click()
    second.expect_unsaved(0)
    assert (game / "party.xml").read_bytes() == PARTY.replace(b"monk", b"thief")
    assert [path.read_bytes() for path in game.glob(".oldbytes/backups/*/party.xml")] == [theirs]


def test_a_reference_offers_its_list_and_leads_there(studio, demo):
    tab = studio(demo).open("dungeon-master/DUNGEON.DAT", view="bytes", path="things.teleporter[0]")
    inspector = tab.page.get_by_role("region", name="Inspector")
    inspector.get_by_role("button", name="Choose an item").click()
    expect(tab.page.get_by_role("dialog").get_by_role("option", selected=True)).to_contain_text("level 1")
    tab.page.keyboard.press("Escape")
    inspector.get_by_role("button", name="Go to the item").click()
    expect(inspector.get_by_role("heading")).to_have_text("maps[1]")
