"""The shell and the inspector, against a server that answers late or not at all."""

import struct
import zlib

from playwright.sync_api import expect

from tests.studio.test_shell import monster, open_monster


def test_a_double_click_runs_an_operation_once(studio, serve_toy, game):
    tab = studio(serve_toy()).open("Saves/Scores.Z", view="bytes")
    dialog = tab.page.get_by_role("dialog")

    def ask(points):
        tab.page.get_by_role("button", name="Operations").click()
        tab.page.get_by_role("button", name="Add bonus").click()
        dialog.get_by_label("Points").fill(points)

    ask("5")
    with tab.answers_held():
        dialog.get_by_role("button", name="Apply").dblclick()
    expect(dialog).to_have_count(0)
    ask("100")
    with tab.answers_held():
        for _ in range(2):
            dialog.get_by_label("Points").press("Enter", no_wait_after=True)
    expect(dialog).to_have_count(0)
    tab.save()
    assert zlib.decompress((game / "Saves/Scores.Z").read_bytes()[4:]) == struct.pack("<3H", 115, 125, 135)


def test_each_edit_builds_on_the_last_before_that_has_come_back(studio, tmp_path):
    tab = open_monster(studio, tmp_path, monster(skills=0, loot=(7, 8, 9)))
    inspector = tab.page.get_by_role("region", name="Inspector")
    expect(tab.field("health")).to_have_value("30")
    with tab.answers_held():
        tab.fill("name", "Other")
        expect(tab.page.get_by_role("contentinfo")).to_contain_text("Not saved yet")
        tab.fill("name", "Grub")
        for skill in ("SWIM", "FLY"):
            inspector.get_by_role("checkbox", name=skill).click()
        inspector.get_by_role("button", name="Remove item 0").dblclick()
        inspector.get_by_role("button", name="Remove item 1").click()
    expect(tab.page.get_by_role("alert").filter(has_text="have moved")).to_be_visible()
    tab.expect_unsaved(5)
    tab.save()
    assert (tmp_path / "grub.bin").read_bytes() == monster(skills=5, loot=(8, 9))


def test_what_was_typed_before_the_answer_came_is_not_lost(studio, serve_toy):
    tab = studio(serve_toy()).open("party.xml")
    expect(tab.field("class")).to_have_value("monk")
    with tab.answers_held():
        tab.page.keyboard.press("Control+k")
        tab.page.keyboard.type("scores.z\n")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Scores.Z")

    tab.open("Saves/Scores.Z", view="bytes", path="scores")
    expect(tab.field("[0]")).to_have_value("10")
    with tab.answers_held():
        tab.fill("[0]", "-1")
        tab.show("Tally")
    expect(tab.page.get_by_role("contentinfo").get_by_role("alert")).to_contain_text("from 0 to 65535")


def test_with_the_server_gone_nothing_is_taken_or_called_saved(studio, serve_toy):
    tab = studio(serve_toy()).open("party.xml")
    tab.field("class").click()
    tab.expect_unsaved(0)
    tab.server.kill()
    expect(tab.page.get_by_role("contentinfo")).to_contain_text("Not connected")
    tab.page.keyboard.type("ey\n")
    expect(tab.field("class")).to_have_value("monk")
    expect(tab.field("class")).to_be_disabled()
    tab.page.keyboard.press("Control+s")
    expect(tab.page.get_by_role("contentinfo")).to_contain_text("cannot be reached")
