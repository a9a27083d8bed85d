"""The level editor in a browser."""

import difflib
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import oldbytes
from tests.games.actors.making import engine_unzip
from tests.studio.driving import WITHOUT_WEBGL

COURTYARD = "Assets/World/Courtyard.xml"
_TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def opened(studio, project, level, views="1"):
    tab = studio(project)
    tab.page.set_viewport_size({"width": 1280, "height": 640})
    tab.open(level)
    expect(tab.page.get_by_role("option").first).to_be_attached()
    expect(tab.page.get_by_label("Frame rate")).to_contain_text(re.compile(r"\d+ fps"))
    if views == "4":
        press(tab, "Four views")
    return tab


def press(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def row(tab, name):
    return tab.page.get_by_role("listbox", name="Actors").get_by_role("option", name=name)


def pane(tab, name):
    return tab.page.get_by_role("application", name=f"{name} view")


def wait_until_drawn(tab):
    tab.page.evaluate(_TWO_FRAMES)
    expect(tab.page.locator(".level-panes canvas")).to_have_attribute("aria-busy", "false")
    tab.page.evaluate(_TWO_FRAMES)  # The labels over the canvas follow a frame later.


def spots(tab, name, *tests):
    """For each test of red, green and blue: the middle, on the page, of the pane's pixels that pass it."""
    wait_until_drawn(tab)
    box = pane(tab, name).bounding_box()
    picture = Image.open(io.BytesIO(tab.page.screenshot(clip=box))).convert("RGB")
    channels = np.moveaxis(np.asarray(picture, int), -1, 0)
    found = [np.argwhere(test(*channels))[:, ::-1] for test in tests]
    assert all(len(pixels) > 20 for pixels in found)
    return [np.median(pixels, axis=0) + np.array([box["x"], box["y"]]) for pixels in found]


def drag(tab, start, by):
    mouse = tab.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(start[0] + by[0], start[1] + by[1], steps=2)
    mouse.up()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_pick_drag_retexture_undo_save_and_build(studio, project):
    before = (project / COURTYARD).read_bytes()
    tab = opened(studio, project, COURTYARD, views="4")
    press(tab, "Snap")
    (deck,) = spots(tab, "Top", lambda r, g, b: (r > 150) & (r - b > 70) & (g > 105) & (g < 150))
    deck = deck + np.array([-20, 35])
    tab.page.mouse.click(*deck)
    expect(row(tab, "Deck")).to_have_attribute("aria-selected", "true")
    wait_until_drawn(tab)
    drag(tab, deck, (0, -30))
    tab.expect_unsaved(1)
    tab.page.get_by_role("region", name="GridRenderComponent").get_by_label("Choose a file").click()
    offers = tab.page.get_by_role("dialog").get_by_role("option")
    expect(offers).to_have_count(9)
    expect(offers.last).to_have_attribute("aria-selected", "true")
    tab.page.keyboard.type("grass\n")
    tab.expect_unsaved(2)
    tab.fill("Division", "999")
    expect(tab.page.get_by_role("region", name="Inspector").get_by_role("alert")).to_contain_text("1 to 255")
    tab.fill("Division", "8")
    tab.expect_unsaved(3)
    tab.undo()
    expect(tab.field("Division")).to_have_value("6")
    tab.save()
    press(tab, "Build")
    expect(tab.page.get_by_text(re.compile("^Built .*Assets.zip"))).to_be_visible()

    after = (project / COURTYARD).read_bytes()
    z = oldbytes.open(project / COURTYARD).document().actor(3).position[2]
    assert (z > 6, z % 0.5) == (True, 0)
    lines = difflib.ndiff(before.decode().split("\r\n"), after.decode().split("\r\n"))
    assert [line[0] + line[1:].strip() for line in lines if line[0] in "+-"] == [
        '-<Position x="-5" y="2.05" z="6"/>',
        f'+<Position x="-5" y="2.05" z="{z:g}"/>',
        "-<Texture>art\\planks.bmp</Texture>",
        "+<Texture>Art\\Grass.bmp</Texture>",
    ]
    assert engine_unzip((project / "Game/Assets.zip").read_bytes())["world\\courtyard.xml"] == after


def test_the_space_is_left_handed_also_after_the_context_was_lost(studio, project):
    """Red is at (2, 0, 0), green at (0, 3, 0) and blue at (0, 0, 4)."""
    tab = opened(studio, project, "Assets/World/Compass.xml", views="4")
    press(tab, "Axes")
    canvas = tab.page.locator(".level-panes canvas")
    canvas.evaluate(
        "(c) => (c.loser = c.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()"
    )
    expect(tab.page.get_by_text("The graphics device was lost")).to_be_visible()
    canvas.evaluate("(c) => c.loser.restoreContext()")
    expect(tab.page.get_by_label("Frame rate")).to_be_visible()
    tab.complaints[:] = [text for text in tab.complaints if "CONTEXT_LOST" not in text]

    red, green, blue = (lambda *rgb, at=at: (rgb[at] > 120) & (sum(rgb) - rgb[at] < 20) for at in range(3))
    x, y, z = spots(tab, "Top", red, green, blue)
    unit = (x - y)[0] / 2
    assert unit > 10
    assert (z - y) / unit == pytest.approx((0, -4), abs=0.15)  # From above, +Z is up the screen.
    x, y = spots(tab, "Front", red, green)
    assert (x - y) / unit == pytest.approx((2, 3), abs=0.2)
    x, z = spots(tab, "Side", red, blue)
    assert (z - x) / unit == pytest.approx((4, 0), abs=0.15)  # From +X, +Z is on the right.

    row(tab, "X").click()
    row(tab, "Z").click(modifiers=["Control"])
    press(tab, "Rotate")
    press(tab, "Snap")
    wait_until_drawn(tab)
    ring = pane(tab, "Top").locator("[data-handle=turn] .level-stroke")
    (centre_x, centre_y), radius = middle(ring), ring.bounding_box()["width"] / 2 - 1
    drag(tab, (centre_x, centre_y - radius), (radius, radius))  # Clockwise from above is a positive yaw.
    tab.save()
    level = oldbytes.open(project / "Assets/World/Compass.xml").document()
    turned = [(level.actor(key).position, level.actor(key).yaw_pitch_roll) for key in (2, 4)]
    assert turned == [((-1, 0, 1), (90, 0, 0)), ((3, 0, 3), (90, 0, 0))]

    press(tab, "Move")
    corner = pane(tab, "Front").bounding_box()
    green_x, green_y = spots(tab, "Front", green)[0]
    drag(tab, (corner["x"] + 8, green_y - 12), (green_x - corner["x"] + 4, 24))
    expect(tab.field("name")).to_have_value("Y")
    wait_until_drawn(tab)
    arrow = pane(tab, "Side").locator("[data-handle=along][data-axis='2'] .level-stroke")
    drag(tab, middle(arrow), (2 * unit, 40))
    expect(tab.field("Position z")).to_have_value("2")
    expect(tab.field("Position y")).to_have_value("3")


def test_the_list_overrides_icons_instancing_and_play(studio, project):
    before = (project / COURTYARD).read_bytes()
    tab = opened(studio, project, COURTYARD)
    page, calls = tab.page, re.compile(r"\d+ draw calls")
    expect(page.locator("[data-actor='12']")).to_be_visible()
    expect(tab.field("NextLevel")).to_have_value("world\\compass.xml")
    wait_until_drawn(tab)
    drawn = calls.search(page.get_by_label("Frame rate").inner_text())[0]
    page.get_by_label("Add actor").select_option(label="ball")
    expect(row(tab, "Ball [13]")).to_have_attribute("aria-selected", "true")
    page.get_by_role("button", name=re.compile("^Level")).click()
    expect(tab.field("NextLevel")).to_have_value("world\\compass.xml")
    wait_until_drawn(tab)
    expect(page.get_by_label("Frame rate")).to_contain_text(drawn)
    tab.undo()

    page.mouse.click(*middle(page.locator("[data-actor='12']")))
    expect(tab.field("name")).to_have_value("Sky")
    page.get_by_label("Search actors").fill("teal")
    expect(page.get_by_role("listbox", name="Actors").get_by_role("option")).to_have_count(1)
    row(tab, "Teal pot").click()
    press(tab, "Reset Color")
    expect(tab.field("Color r")).to_have_value("0.93")
    expect(page.get_by_role("button", name="Reset Color")).to_have_count(0)
    tab.undo()

    press(tab, "Wireframe")
    press(tab, "Choose the start")
    pane(tab, "Perspective").click()
    press(tab, "Play")
    expect(page.get_by_label("Time played")).not_to_have_text("0.0 s")
    page.get_by_label("Search actors").fill("pot")
    row(tab, "Teal pot").click()
    page.keyboard.press("ArrowDown")
    tab.fill("Position y", "9")
    expect(row(tab, "Teal pot")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("contentinfo")).to_contain_text("1 edit made while playing")
    tab.asset("Compass.xml").click()
    page.get_by_role("dialog", name="Keep the trial edits?").get_by_text("Cancel").click()
    press(tab, "Stop")
    tab.expect_unsaved(0)
    expect(tab.field("Position y")).to_have_value("2.85")
    assert (project / COURTYARD).read_bytes() == before


def test_several_actors_are_edited_and_duplicated_together(studio, project):
    tab = studio(project)
    tab.page.add_init_script(WITHOUT_WEBGL)
    tab.open(COURTYARD)
    row(tab, "Cream pot").click()
    row(tab, "Teal pot").click(modifiers=["Control"])
    expect(tab.field("Position y")).to_have_attribute("placeholder", "mixed")
    with tab.answers_held():
        tab.fill("Position y", "2.85")  # What the last one has already.
        tab.page.get_by_role("button", name="Duplicate", exact=True).dblclick()
    expect(row(tab, "Teal pot copy [14]")).to_have_attribute("aria-selected", "true")
    tab.expect_unsaved(2)
    tab.save()
    level = oldbytes.open(project / COURTYARD).document()
    positions = [level.actor(key).position for key in (5, 6, 14, 15)]
    assert positions == [(4.5, 2.85, 0), (-5, 2.85, 6), (18, 2.85, 0), (8.5, 2.85, 6)]
