"""The style sheet's public names, and how the views look."""

import re

from playwright.sync_api import expect

from tests.studio.driving import ROOT, WITHOUT_WEBGL

TOKENS = """accent accent-soft error font font-mono hover hue-0 hue-5 line line-strong note on-accent radius
    shadow surface surface-raised surface-side surface-sunken text text-faint text-muted warning"""
CLASSES = """badge button checks clip columns cursor danger empty error facts grow heading icon input mono
    muted note pane pixels primary quiet row rule scroll search segments side square toolbar warning"""


def test_the_page_defines_its_public_names():
    """One may be added, but none taken away."""
    styles = "".join(path.read_text("utf-8") for path in (ROOT / "web/src/styles").glob("*.css"))
    assert set(TOKENS.split()) <= set(re.findall(r"--([\w-]+):", styles))
    assert set(CLASSES.split()) <= set(re.findall(r"\.ob-([\w-]+)", styles))


PLACES = [
    ("", "", ""),
    ("seven-kingdoms/SPRITE/KNIGHT.SPR", "", ""),
    ("seven-kingdoms/RESOURCE/STD.SET", '["UNIT"]', ""),
    ("seven-kingdoms/RESOURCE/STD.SET", '["UNIT"]', "bytes"),
    ("seven-kingdoms/RESOURCE/PAL_STD.RES", "", ""),
    ("seven-kingdoms/RESOURCE/FNT_STD.RES", "", ""),
    ("reallive/SEEN.TXT", "", "translation"),
    ("reallive/SEEN.TXT", "", "play"),
    ("dungeon-master/DUNGEON.DAT", "", ""),
    ("actors/Assets/World/Courtyard.xml", "", ""),
]


def test_every_view_fits_a_small_window_and_can_be_read(studio, demo):
    tab = studio(demo)
    tab.page.add_init_script(WITHOUT_WEBGL)
    tab.page.set_viewport_size({"width": 1024, "height": 700})
    faults, script = {}, (ROOT / "tests/studio/looks.js").read_text("utf-8")
    for file, member, view in PLACES:
        tab.open(file, member=member, view=view)
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(
            member[2:-2] or file.split("/")[-1] or "demo"
        )
        if file:
            expect(tab.page.locator("[role=tabpanel]:visible button").first).to_be_visible()
        tab.wait_for_answers()
        faults |= dict.fromkeys(tab.page.evaluate(script), file)
    assert not faults, faults

    tab.page.set_viewport_size({"width": 1280, "height": 800})
    tab.open("seven-kingdoms/SPRITE/KNIGHT.SPR")
    toolbar = tab.page.locator(".ob-toolbar", has_text="Export GIF")
    assert toolbar.bounding_box()["height"] < 50, "it takes two lines on a laptop"
