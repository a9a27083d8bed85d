"""The table, against a server that answers late."""

import re

import pytest
from playwright.sync_api import expect

import oldbytes

TABLES = "seven-kingdoms/RESOURCE/STD.SET"


def column(demo, table, name):
    with oldbytes.open(demo / TABLES) as workspace:
        return [row[name] for row in workspace.document().member(table).get("rows")]


def opened(studio, demo, table):
    tab = studio(demo).open(TABLES, member=f'["{table}"]')
    expect(tab.page.get_by_role("gridcell").first).to_be_visible()
    return tab, tab.page.get_by_role("grid"), tab.page.keyboard


def test_a_refused_value_stays_in_its_cell_and_is_not_called_saved(studio, demo):
    before = (demo / TABLES).read_bytes()
    tab, grid, keys = opened(studio, demo, "UNIT")
    grid.get_by_role("button", name="HIT_PT").click()
    expect(grid.get_by_role("gridcell").first).to_have_text("Archer")
    grid.get_by_role("gridcell", name="120", exact=True).dblclick()
    keys.type("strong\n")
    refusal = tab.page.get_by_role("alert").filter(has_text="HIT_PT of row")
    expect(refusal).to_contain_text("whole number")
    expect(tab.page.get_by_role("contentinfo")).to_contain_text("Not saved yet1 cell could not be changed")
    tab.asset("CURSOR.RES").click()
    tab.page.get_by_role("dialog", name="Leave without them?").get_by_text("Cancel").click()

    grid.get_by_role("gridcell", name="strong").click()
    keys.type("345\n")
    expect(refusal).to_have_count(0)
    tab.page.get_by_label("Filter rows").fill("archer")
    expect(grid.get_by_role("row")).to_have_count(1)
    expect(tab.field("HIT_PT")).to_have_value("345")
    tab.save()
    changed = [
        (old, new) for old, new in zip(before, (demo / TABLES).read_bytes(), strict=True) if old != new
    ]
    assert changed == list(zip(b"120", b"345", strict=True))


@pytest.fixture
def frames(studio, demo):
    """The longest table, with the cursor on the first row's OFFSET_X."""
    tab, grid, keys = opened(studio, demo, "SFRAME")
    tab.page.set_viewport_size({"width": 1024, "height": 500})
    grid.get_by_role("gridcell").first.click()
    for _ in range(grid.get_by_role("button").all_inner_texts().index("OFFSET_X")):
        keys.press("ArrowRight")
    expect(tab.page).to_have_url(re.compile("OFFSET_X"))
    return tab, grid, keys


def test_typing_down_a_column_and_scrolling_away_from_an_open_cell(frames, demo):
    tab, grid, keys = frames
    expected = column(demo, "SFRAME", "OFFSET_X")
    with tab.answers_held():
        keys.type("1\n2\n3\n12")
        grid.evaluate("(grid) => grid.scrollTo(0, 1e6)")
        expect(grid.get_by_text("1", exact=True).and_(grid.locator(".table-number"))).to_have_count(0)
        keys.type("5\n\n")  # The next cell is opened, and nothing is typed.
        grid.evaluate("(grid) => grid.scrollTo(0, 1e6)")
        keys.press("Control+s")
    expect(tab.page.get_by_text("Saved seven-kingdoms/RESOURCE/STD.SET.")).to_be_visible()
    expected[:4] = 1, 2, 3, 125
    assert column(demo, "SFRAME", "OFFSET_X") == expected

    with tab.answers_held():  # Into a row that has not come yet.
        keys.press("End")
        keys.type("7")
        tab.asset("CURSOR.RES").click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("CURSOR.RES")
    tab.save()
    assert column(demo, "SFRAME", "OFFSET_X") == [*expected[:-1], 7]


def test_the_name_stays_in_view_and_a_reload_keeps_the_place(frames):
    tab, grid, keys = frames
    for _ in range(grid.get_by_role("button").count()):
        keys.press("ArrowRight")
    row = grid.get_by_role("row", selected=True)
    cursor, name = row.locator(".table-cursor"), row.locator(".table-name")
    last = grid.get_by_role("button").last
    expect(tab.page).to_have_url(re.compile(last.inner_text()))
    last.click()
    expect(tab.page).to_have_url(re.compile("sort"))
    tab.wait_for_answers()
    grid.press("End")
    tab.wait_for_answers()
    number = row.locator(".table-number").inner_text()
    expect(tab.page).to_have_url(re.compile(f"%5B{number}%5D"))

    tab.page.reload()
    expect(row.locator(".table-number")).to_have_text(number)
    expect(cursor).to_be_in_viewport()
    expect(name).to_be_in_viewport(ratio=1)
    expect(last.locator("svg")).to_be_visible()
    assert grid.evaluate("(grid) => grid.scrollLeft") > 0


def test_rows_that_have_moved_are_not_edited_by_their_old_numbers(studio, demo):
    tab, grid, keys = opened(studio, demo, "SFRAME")
    count = len(column(demo, "SFRAME", "SPRITE"))
    with tab.answers_held():
        tab.page.get_by_role("button", name="Duplicate the row").dblclick()
        grid.get_by_role("row").nth(1).get_by_role("gridcell").first.click()
        keys.type("Zed\n")
    expect(tab.page.get_by_role("alert").filter(has_text="SPRITE of row 1")).to_contain_text("have moved")
    expect(tab.page.get_by_text(f"{count + 1} rows")).to_be_visible()
    tab.expect_unsaved(1)
