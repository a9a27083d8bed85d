"""The dialog "Your mod": differences from the original, and patches."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import oldbytes
from oldbytes.core import HasPicture, to_png
from oldbytes.translate import apply_patch, make_patch
from tests.studio.driving import RefusedError

SET, ICONS = "RESOURCE/STD.SET", "RESOURCE/I_UNITLI.RES"


@pytest.fixture
def game(demo):
    return demo / "seven-kingdoms"


@pytest.fixture
def original(game, tmp_path):
    return shutil.copytree(game, tmp_path / "original")


@pytest.fixture
def patch(original, tmp_path):
    def make(name, field, value):
        with oldbytes.open(original) as workspace:
            workspace.document(SET).set(field, value)
            workspace.create(f"{name}.txt", b"Read me")
            workspace.save(tmp_path / name)
        make_patch(
            original, tmp_path / name, tmp_path / f"{name}.patch", name=name, description="By a friend"
        )
        return tmp_path / f"{name}.patch"

    return make


def test_a_modder_sees_shares_and_combines_changes(studio, connect, game, original, patch, tmp_path):
    with oldbytes.open(game) as workspace:
        workspace.document(SET).set("UNIT.rows[0].HIT_PT", 250)
        icon = workspace.document(ICONS).member("L_KNIGHT").ability(HasPicture)
        icon.replace_picture(to_png(replace(icon.picture(), pixels=icon.picture().pixels[::-1])))
        workspace.save()
    (game / "README.TXT").write_bytes(b"My mod")
    tab = studio(game).open()
    connect(tab.server).set(asset={"file": SET}, path="UNIT.rows[1].NAME", value="Bowman")
    tab.expect_unsaved(1)

    tab.page.get_by_role("button", name="Your mod").click()
    dialog = tab.page.get_by_role("dialog", name="Your mod")
    cells = dialog.get_by_role("table", name="UNIT").get_by_role("cell")
    expect(cells).to_have_text(
        ["Knight", "rows[0].HIT_PT", "200", "250", "Bowman", "rows[1].NAME", "Archer", "Bowman"]
    )
    was, now = (
        dialog.get_by_alt_text(f"L_KNIGHT, {side}").get_attribute("src") for side in ("original", "now")
    )
    assert was != now
    dialog.get_by_label("A file that you added").fill("README.TXT")
    dialog.get_by_label("Name").fill("Heroes")
    expect(dialog.get_by_role("region", name="README.TXT")).to_contain_text("added")
    dialog.get_by_role("checkbox", name=ICONS).uncheck()
    with tab.page.expect_download() as download:
        dialog.get_by_role("button", name="Make a patch").click()
    assert download.value.suggested_filename == "Heroes.patch"
    apply_patch(download.value.path(), original, out=tmp_path / "played")
    assert [(each.where or each.file, each.new) for each in oldbytes.diff(original, tmp_path / "played")] == [
        ("README.TXT", None),
        ("UNIT.rows[0].HIT_PT", 250),
        ("UNIT.rows[1].NAME", "Bowman"),
    ]

    chooser, armour = dialog.locator("input[type=file]"), patch("Armour", "UNIT.rows[0].ARMOR", 9)
    chooser.set_input_files(armour)
    expect(dialog.get_by_role("alert")).to_contain_text("save or discard your changes first")
    connect(tab.server).save()
    chooser.set_input_files(patch("Weak", "UNIT.rows[0].HIT_PT", 5))
    expect(dialog.get_by_role("alert")).to_contain_text("the game has 250, and Weak has 5")
    chooser.set_input_files(armour)
    expect(cells).to_contain_text(["250", "rows[0].ARMOR", "9"])
    expect(dialog.get_by_role("region", name="Armour.txt")).to_be_visible()
    dialog.get_by_role("button", name="Take back Armour").click()
    expect(cells).to_have_count(8)
    expect(dialog.get_by_role("region", name="Armour.txt")).to_have_count(0)

    dialog.get_by_role("button", name="rows[0].HIT_PT").click()
    expect(tab.field("HIT_PT")).to_have_value("250")


def test_a_part_of_a_game_is_not_compared(start_server, connect, game):
    with pytest.raises(RefusedError, match="its whole folder"):
        connect(start_server(game / SET)).mod(action="changes", arguments={"new_files": []})
