"""The map in Chromium, from click to saved bytes."""

import pytest
from playwright.sync_api import expect

from oldbytes.games.dungeon_master._sample import sample
from tests.games.dungeon_master.dungeons import from_text, opened, plan_in, small, small_bytes


class MapTab:
    """A dungeon of its own, open on the map."""

    def __init__(self, studio, folder, data, view="map"):
        folder.mkdir()
        self.file = folder / "DUNGEON.DAT"
        self.file.write_bytes(data)
        self.tab = studio(folder).open("DUNGEON.DAT", view=view)
        self.page = self.tab.page
        self.contents = self.page.get_by_role("listbox", name="Things on the square").get_by_role("option")

    def at(self, x, y):
        """The screen's point for one of the first map, which is 11 squares wide."""
        ground = self.page.locator("[data-ground]").bounding_box()
        side = ground["width"] / 11
        return ground["x"] + (x + 0.5) * side, ground["y"] + (y + 0.5) * side

    def token(self, name):
        return self.page.get_by_role("application").locator(f'[data-thing="{name}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def drag(self, *points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def add(self, name):
        self.page.get_by_role("combobox", name="Add a thing").fill(name)
        expect(
            self.page.get_by_role("listbox", name="Things to add").get_by_role("option").first
        ).to_be_visible()
        self.press("Enter")
        expect(self.contents.filter(has_text=name).first).to_be_visible()

    def saved(self, changes):
        self.tab.expect_unsaved(changes)
        self.tab.save()
        document = opened(self.file.read_bytes())
        assert not list(document.check())
        return document


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def view(studio, tmp_path):
    return MapTab(studio, tmp_path / "game", sample()["DUNGEON.DAT"])


def test_fill_a_chest(view):
    view.token("container 0").click()
    view.add("samurai sword")
    view.drag(middle(view.token("weapon 1")), middle(view.token("container 0")))
    expect(view.contents).to_contain_text(["chest", "iron key", "scroll", "samurai sword", "torch"])
    view.drag(middle(view.contents.filter(has_text="iron key")), view.at(3.25, 4.25))
    expect(view.contents).to_contain_text(["iron key"])
    expect(view.contents).to_have_count(1)

    view.token("container 0").click()
    view.contents.filter(has_text="samurai sword").click()
    view.tab.fill("charges", "9")
    view.contents.filter(has_text="scroll").click()
    text = view.page.get_by_label("text", exact=True)
    text.fill("NO, THANKS")
    text.press("Enter")
    expect(view.page.get_by_role("alert")).to_contain_text(",")
    text.fill("NO THANKS")
    text.press("Enter")
    expect(view.page.get_by_role("alert")).to_contain_text("stray memory")
    text.fill("TAKE\nIT ALL")
    text.press("Enter")

    things = plan_in(view.saved(5), 0).things
    assert [(it.words, it.text) for it in things if it.inside == "container 0"] == [
        ("scroll", "TAKE\nIT ALL"),
        ("weapon samurai_sword charges=9", None),
        ("weapon torch charges=15", None),
    ]
    assert [(it.x, it.y, it.cell) for it in things if it.label == "iron key"] == [(3, 4, 2)]


def test_paint_and_wire(view):
    view.button("Corridor").click()
    view.drag(view.at(2, 5), view.at(5, 5), view.at(5, 6))
    view.tab.expect_unsaved(1)
    view.button("Pit").click()
    view.drag(view.at(8, 5), view.at(10, 5))
    view.tab.expect_unsaved(2)
    view.tab.undo()
    view.tab.expect_unsaved(1)
    view.button("Door").click()
    view.page.mouse.click(*view.at(2, 5))

    view.button("Select").click()
    view.button("Zoom out").click()
    before = view.at(0, 0)
    view.drag(view.at(9, 6), view.at(10, 6))
    assert view.at(-1, 0) == pytest.approx(before, abs=1)
    view.token("sensor 0").click()
    view.button("Set the target").click()
    view.page.mouse.click(*view.at(2, 5))
    expect(view.page.get_by_role("region", name="Wiring")).to_contain_text("2, 5set by sensor 0")

    plan = plan_in(view.saved(3), 0)
    assert "".join(square.element[0] for square in plan.rows[5]) == "wcdcccwwwww"
    assert plan.rows[6][5].element == "corridor"
    assert [wire.target for wire in plan.wires if wire.thing == "sensor 0"] == [(0, 2, 5)]


def test_the_keyboard_alone(view):
    view.page.get_by_role("application").focus()
    view.press("ArrowDown ArrowRight ArrowRight ArrowRight ArrowDown a")
    view.add("skeleton")
    view.press("Escape Shift+ArrowRight")
    expect(view.button("4, 1 corridor")).to_be_visible()
    view.press("ArrowLeft ArrowLeft ArrowLeft ArrowDown ArrowDown ArrowDown ArrowDown Enter Delete")
    expect(view.contents).to_have_count(1)
    view.press("Enter m PageDown")
    expect(view.token("group 0")).to_be_visible()
    expect(view.token("container 0")).to_be_hidden()
    view.press("ArrowDown ArrowDown ArrowRight ArrowRight Shift+Enter")
    expect(view.contents).to_contain_text(["screamer", "apple"])

    document = view.saved(4)
    labels = {it.label: (it.x, it.y) for it in plan_in(document, 0).things}
    assert labels["skeleton"] == (4, 1)
    assert not {"torch", "apple"} & labels.keys()
    assert [it.inside for it in plan_in(document, 1).things if it.label == "apple"] == ["group 0"]


def test_a_problem_leads_to_its_chain_which_is_repaired(studio, tmp_path):
    dungeon = small()
    dungeon.things.projectile[0].next = 0
    view = MapTab(studio, tmp_path / "game", dungeon.build(), view="bytes")
    view.page.get_by_role("contentinfo").get_by_role("button", name="Problems").click()
    view.page.get_by_role("listbox", name="Problems").get_by_role("option").click()
    chain = view.page.get_by_role("list", name="Broken chain")
    expect(chain.get_by_role("listitem")).to_have_text(["door 0", "projectile 0", "door 0"])
    view.button("Repair…").click()
    expect(view.page.get_by_role("region", name="Repairs")).to_contain_text("because it looped")
    view.button("Make 1 change").click()
    expect(chain).to_be_hidden()
    assert view.saved(1).data == small_bytes()


def test_build_a_room_from_named_parts_and_walk_through_it(studio, tmp_path, cli):
    rock = "squares\n" + "|###########\n|#.#########\n" + "|###########\n" * 3
    settings = "version 1\nbyte_order big\nparty_start 1,1 direction=east\n"
    view = MapTab(studio, tmp_path / "game", from_text(rock, settings=settings).build())
    page, unreached = view.page, view.page.locator("[data-unreached]")
    view.button("Corridor").click()
    view.drag(view.at(2, 1), view.at(5, 1), view.at(5, 2))
    view.tab.expect_unsaved(1)
    view.button("Door").click()
    page.mouse.click(*view.at(3, 1))
    expect(unreached).to_have_count(4)
    view.button("Select").click()
    page.mouse.click(*view.at(5, 2))
    expect(page.get_by_text("The door at 0:3,1 stays shut: nothing is wired to it")).to_be_visible()
    view.add("chest")
    view.add("gold key")
    page.mouse.click(*view.at(2, 0))
    expect(view.button("2, 0 wall")).to_be_visible()
    view.add("lever")
    expect(page.get_by_text("Choose the target of the lever")).to_be_visible()
    page.mouse.click(*view.at(3, 1))
    expect(unreached).to_have_count(0)
    expect(page.get_by_label("ornament", exact=True).locator("option:checked")).to_have_text("lever up")
    view.saved(6)

    view.button("Walk").click()
    expect(page.get_by_role("application", name="Walk through the dungeon")).to_be_focused()
    view.press("ArrowUp ArrowUp")
    expect(page.get_by_role("alert")).to_have_text("The door at 0:3,1 is in the way.")
    view.press("ArrowLeft Enter")
    expect(page.locator(".dungeon-lit [data-wire]")).to_have_count(1)
    expect(page.get_by_role("list", name="What happened")).to_contain_text(
        "sends toggle to the door at 0:3,1"
    )
    view.press("ArrowRight ArrowUp ArrowUp ArrowUp ArrowRight ArrowUp t")
    carried = page.get_by_role("list", name="Carried").get_by_role("listitem")
    expect(carried).to_contain_text(["chest", "gold key"])
    view.press("Backspace")
    expect(carried).to_have_count(0)
    view.press("t")
    with page.expect_download() as download:
        view.button("Save the route").click()
    found = cli(
        "dungeon", "reach", view.file, "--goal", "gold key", "--route", download.value.path(), "--json"
    )
    assert found.json["verdict"] == "finished by this route"
    view.press("Escape")
    expect(view.button("Walk")).to_be_visible()


def test_find_a_thing_on_another_map_and_give_it_company(view):
    view.page.mouse.move(*view.at(10, 6))
    expect(view.page.locator(".dungeon-status")).to_contain_text("10, 6 · wall")
    view.press("PageDown")
    expect(view.page.locator(".dungeon-status")).not_to_contain_text("10, 6")
    view.page.get_by_role("combobox", name="Find a thing").fill("mummy")
    view.page.get_by_role("listbox", name="Things found").get_by_role("option").click()
    expect(view.button("6, 4 corridor")).to_be_visible()
    view.page.get_by_label("creatures", exact=True).select_option(label="3")
    assert "group mummy health=45,45,45 cells=nw,ne,se" in [
        it.words for it in plan_in(view.saved(1), 1).things
    ]
