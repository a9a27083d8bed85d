"""The views by ability, on the sample game, from click to saved bytes."""

import io
import re
import wave
from dataclasses import replace

from PIL import Image
from playwright.sync_api import expect

import oldbytes
from oldbytes.core import HasAnimations, HasPalette, HasPicture, HasSound, to_png
from tests.translate.novel import dejavu

KNIGHT = "seven-kingdoms/SPRITE/KNIGHT.SPR"
RESOURCE = "seven-kingdoms/RESOURCE"


def read(demo, file, ability, ask, member=None):
    with oldbytes.open(demo / file) as workspace:
        document = workspace.document()
        return ask((document if member is None else document.member(member)).ability(ability))


def upside_down(picture):
    return replace(picture, pixels=picture.pixels[::-1])


def test_replacing_a_sprite_by_dropping_a_file(studio, demo):
    def first_frame(animation="move E"):
        return read(demo, KNIGHT, HasAnimations, lambda sprite: sprite.frames(animation)[1].picture)

    new = upside_down(first_frame())
    tab = studio(demo).open()
    for name in ("seven-kingdoms", "SPRITE", "KNIGHT.SPR"):
        tab.asset(name).click()
    tab.page.get_by_role("option", name="move W", exact=True).click()
    frame = tab.page.get_by_role("region", name="Frame 2", exact=True)
    expect(frame.locator("img")).to_have_attribute("src", re.compile(r"move\+W"))
    tab.drop(frame, "new.png", to_png(new))
    tab.save()
    assert first_frame("move W").pixels == new.pixels != first_frame().pixels

    tab.page.get_by_role("option", name="move E", exact=True).click()
    expect(frame.locator("img")).to_have_attribute("src", re.compile(r"move\+E.*red"))
    red = tab.page.request.get(f"http://{tab.server.host}{frame.locator('img').get_attribute('src')}").body()
    assert red == to_png(first_frame(), "red") != to_png(first_frame(), "blue")
    tab.page.get_by_role("button", name="blue", exact=True).click()
    expect(frame.locator("img")).to_have_attribute("src", re.compile("blue"))
    tab.drop(frame, "notes.txt", b"not a picture")
    expect(tab.page.get_by_role("alert")).to_contain_text("not a readable picture")
    tab.drop(frame, "new.png", to_png(new))
    tab.save()
    assert first_frame().pixels == new.pixels


def test_pictures_glyphs_palettes_and_sounds(studio, demo):
    def picture(file, member):
        return read(demo, f"{RESOURCE}/{file}", HasPicture, lambda able: able.picture(), member)

    button, glyph = upside_down(picture("I_BUTTON.RES", 0)), upside_down(picture("FNT_STD.RES", 1))
    tab = studio(demo).open(f"{RESOURCE}/I_BUTTON.RES")
    tab.page.locator(".gallery-tile").first.click()
    tab.drop(tab.page.get_by_role("region", name="Replace the picture"), "new.png", to_png(button))
    tab.expect_unsaved(1)

    tab.asset("FNT_STD.RES").click()
    line = tab.page.get_by_role("img", name=re.compile("quick brown"))
    expect(line).not_to_have_js_property("naturalWidth", 0)
    tab.drop(tab.page.locator(".gallery-row section").nth(1), "new.png", to_png(glyph))
    tab.expect_unsaved(2)

    with wave.open(beep := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 1, 22050, 0, "NONE", ""))
        writer.writeframes(bytes([0, 255] * 11025))
    tab.asset("A_WAVE1.RES").click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("A_WAVE1.RES")
    tab.page.locator(".gallery-tile").first.click()
    tab.drop(tab.page.get_by_role("region", name="Replace the sound"), "beep.wav", beep.getvalue())
    expect(tab.page.get_by_text("1.00 s · 1 channel")).to_be_visible()
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.get_by_label("Position")).not_to_have_value("0")

    tab.asset("PAL_STD.RES").click()
    tab.page.get_by_title(re.compile("^17: ")).click()
    tab.page.get_by_label("Colour 17").fill("#123456")
    tab.page.keyboard.press("Enter")
    tab.expect_unsaved(4)
    tab.save()
    assert picture("I_BUTTON.RES", 0).pixels == button.pixels
    assert picture("FNT_STD.RES", 1).pixels == glyph.pixels
    assert read(demo, f"{RESOURCE}/A_WAVE1.RES", HasSound, lambda able: able.sound(), 0) == beep.getvalue()
    assert (
        read(demo, f"{RESOURCE}/PAL_STD.RES", HasPalette, lambda able: able.palette())[51:54].hex()
        == "123456"
    )


def test_any_frame_takes_a_drop_and_its_own_export_changes_nothing(studio, demo):
    def frames():
        return read(demo, KNIGHT, HasAnimations, lambda sprite: sprite.frames(sprite.animations()[0]))

    before = frames()
    tab = studio(demo).open(KNIGHT)
    stage = tab.page.get_by_role("region", name=re.compile("^Replace frame"))
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()
    tab.drop(stage, "new.png", to_png(upside_down(before[0].picture)))
    tab.expect_unsaved(1)
    tab.undo()
    tab.expect_unsaved(0)

    first = tab.page.get_by_role("region", name="Frame 1", exact=True)
    first.click()
    with tab.page.expect_download() as export:
        tab.page.get_by_role("link", name="Export the frame").click()
    with tab.answers_held():
        tab.drop(first, "exported.png", export.value.path().read_bytes())
        tab.drop(first, "as shown.png", to_png(before[0].picture, "red"))
        tab.drop(first, "new.png", to_png(upside_down(before[0].picture)))
    tab.expect_unsaved(1)
    tab.save()
    assert frames()[0].picture.pixels == upside_down(before[0].picture).pixels
    assert [new.picture == old.picture for new, old in zip(frames(), before, strict=True)] == [
        old.member != before[0].member for old in before
    ]
    notice = tab.page.get_by_role("status").bounding_box()
    assert notice["y"] >= sum(map(tab.page.get_by_role("main").bounding_box().get, ("y", "height")))


def test_a_sheet_is_exported_and_imported(studio, demo):
    before = read(demo, KNIGHT, HasAnimations, lambda sprite: sprite.frames("move N")[0])
    tab = studio(demo).open(KNIGHT)
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Export the sheet").click()
    sheet = Image.open(download.value.path())
    sheet.putpixel((97, 13), 40)
    sheet.save(painted := io.BytesIO(), "PNG")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Import a sheet").click()
    chooser.value.set_files({"name": "sheet.png", "mimeType": "image/png", "buffer": painted.getvalue()})
    tab.expect_unsaved(1)
    tab.save()
    after = read(demo, KNIGHT, HasAnimations, lambda sprite: sprite.frames("move N")[0])
    assert (after.x < before.x, after.y < before.y, after.picture.pixels[0]) == (True, True, 40)


def test_the_font_says_what_is_missing_and_takes_it_from_a_truetype_font(studio, demo):
    tab = studio(demo).open(f"{RESOURCE}/FNT_STD.RES")
    missing = tab.page.get_by_role("status", name="Missing letters")
    tab.page.get_by_label("Sample text").fill("Größe")
    expect(missing).to_contain_text("Missing from this text: ö ß")
    tab.page.get_by_role("button", name="Add from a TrueType font").click()
    tab.page.get_by_role("dialog").locator("input[type=file]").set_input_files(dejavu())
    tab.page.get_by_role("button", name="Apply").click()
    tab.expect_unsaved(1)
    expect(missing).not_to_contain_text("ß")
    expect(missing).to_contain_text("Ä")
