"""Seven Kingdoms in the Translation tab."""

import re

from playwright.sync_api import expect

from oldbytes.translate import read_entries
from tests.translate.novel import dejavu


def test_help_is_translated_in_a_project_and_the_set_opens_on_its_tables(studio, demo):
    tab = studio(demo / "seven-kingdoms").open("RESOURCE/STD.SET")
    expect(tab.page.get_by_role("tab")).to_have_text(["Members", "Translation", "Bytes"])
    tab.asset("HELP.RES").click()
    editor = tab.page.get_by_role("textbox", name="Translation", exact=True)
    editor.fill("Twój król")
    editor.press("Enter")
    offer = tab.page.get_by_role("form", name="Start a project")
    offer.get_by_label("Language").fill("pl")
    offer.locator("input[type=file]").set_input_files(dejavu())
    offer.get_by_role("button", name="Start the project").click()
    expect(tab.page.get_by_text(re.compile(r"^1 of \d+ translated"))).to_be_visible()
    first = read_entries(demo / "seven-kingdoms-pl/text/Help.po")[0]
    assert (first.source, first.translation) == ("Your King", "Twój król")
