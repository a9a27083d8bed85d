"""Discarding edits from under others, and restoring a journal beside newer edits or from elsewhere."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

import oldbytes
from oldbytes import ConflictError, Workspace
from oldbytes.core import HasPicture, to_png
from oldbytes.studio._session.rebase import Rebase
from oldbytes.studio._session.session import Session
from tests.core.formats import FILES, FORMATS, PARTY
from tests.studio.test_session import contents, edit, offers, restore
from tests.studio.test_shell import DECLARATION, monster

KNIGHT, TABLES = "SPRITE/KNIGHT.SPR", "RESOURCE/STD.SET"


@pytest.fixture
def start():
    with ExitStack() as sessions:

        def make(opened, **options):
            reopen = lambda: oldbytes.open(opened, **options)  # noqa: E731
            return sessions.enter_context(closing(Session(reopen)))

        yield make


def redraw(session, entry, *, taller):
    able = session.document(KNIGHT, f"entries[{entry}]").ability(HasPicture)
    old = able.picture()
    pixels = old.pixels[: old.width * taller] + old.pixels
    able.replace_picture(to_png(replace(old, height=old.height + taller, pixels=pixels)))
    session.notice_edits()


def test_discarding_a_sprite_keeps_the_other_edits_to_the_table_that_points_at_it(start, demo):
    def edit_tables(session, which):
        for path, value in [('["UNIT"].rows[0].HIT_PT', 345), ('["SFRAME"].rows[3].OFFSET_X', 7)][which]:
            edit(session, TABLES, path, value)

    expected, session = start(demo / "seven-kingdoms"), start(demo / "seven-kingdoms")
    edit_tables(expected, slice(2))
    edit_tables(session, slice(1))
    redraw(session, 0, taller=2)
    edit_tables(session, slice(1, 2))
    assert [set(lost.files) for lost in session.lost_by_revert([KNIGHT])] == [{KNIGHT, TABLES}]
    session.revert([KNIGHT])
    assert contents(session) == contents(expected)
    assert (session.state()["editedFiles"], session.state()["unsavedCount"]) == ([TABLES], 2)


def test_an_edit_that_builds_on_a_discarded_one_goes_with_it(game):
    with closing(Session(lambda: Workspace(game, FORMATS))) as session:
        edit(session, "data.blob", '["B-1"].heroes[0].name', "A longer name")
        edit(session, "data.blob", '["B-1"].heroes[0].name', "A LONGER name")
        edit(session, "data.blob", '["B-2"]', b"PLAIN")
        assert len(session.lost_by_revert(["index.ptr"])) == 2
        session.revert(["index.ptr"])
        assert contents(session) == {**FILES, "data.blob": FILES["data.blob"].replace(b"plain", b"PLAIN")}


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 4), st.booleans()), max_size=8))
def test_an_edit_is_moved_to_its_own_word_or_refused(steps):
    def opened():
        return Workspace.in_memory({"file": b"|".join(words)}, [])

    words = [bytes([letter]) * 2 for letter in b"abcdef"]
    original, rebased, kept, skipped = opened(), opened(), list(words), set()
    rebase = Rebase(rebased)
    for number, (at, size, keep) in enumerate(steps):
        offset, word = sum(len(word) + 1 for word in words[:at]), bytes([48 + number]) * size
        made = original.document().splice(offset, len(words[at]), word)
        words[at] = word
        if keep and at not in skipped:
            rebase.make(made)
            kept[at] = word
            continue
        if keep:
            with pytest.raises(ConflictError):
                rebase.make(made)
        rebase.skip(made)
        skipped.add(at)
    assert rebased.document().data == b"|".join(kept)


@pytest.mark.parametrize("saved", [False, True])
def test_a_journal_is_restored_beside_a_newer_edit_that_moved_its_bytes(game, saved):
    with closing(Session(lambda: Workspace(game, FORMATS))) as first:
        edit(first, "party.xml", "heroes[0].name", "Zedekiah")
        edit(first, "party.xml", "heroes[1].name", "Yo")
    with closing(Session(lambda: Workspace(game, FORMATS))) as second:
        edit(second, "party.xml", "class", "necromancer")
        if saved:
            second.save()
        restore(second)
        expected = PARTY.replace(b"Ann", b"Zedekiah").replace(b"Bo", b"Yo").replace(b"monk", b"necromancer")
        assert second.document("party.xml").data == expected


@pytest.mark.parametrize(("path", "value", "collides"), [("health", 0x1F, True), ("skills", 4, False)])
def test_two_edits_never_make_one_number_between_them(start, tmp_path, path, value, collides):
    (tmp_path / "monster.py").write_text(DECLARATION, encoding="ascii")
    (tmp_path / "grub.bin").write_bytes(monster(health=0x1E))
    first = start(tmp_path / "grub.bin", layout=f"{tmp_path / 'monster.py'}:Monster")
    edit(first, "grub.bin", "health", 0x11E)
    first.close()
    second = start(tmp_path / "grub.bin", layout=f"{tmp_path / 'monster.py'}:Monster")
    edit(second, "grub.bin", path, value)
    if collides:
        with pytest.raises(ConflictError, match="Set health"):
            restore(second)
        second.restore(offers(second)[0]["name"], take_back=True)
    else:
        restore(second)
    assert second.document("grub.bin").data == monster(health=0x11E, skills=1 if collides else value)


def test_a_journal_is_offered_wherever_its_files_are_opened(start, demo):
    hit_points, level = '["UNIT"].rows[0].HIT_PT', "actors/Assets/World/Courtyard.xml"
    whole = start(demo)
    edit(whole, f"seven-kingdoms/{TABLES}", hit_points, 345)
    edit(whole, level, "actors[4].name", "Mine")
    whole.close()
    assert offers(start(demo / "reallive")) == []

    inner = start(demo / "seven-kingdoms" / TABLES)
    assert offers(inner)[0]["files"] == [TABLES]
    restore(inner)
    assert inner.document(TABLES).get(hit_points) == 345
    inner.close()

    again = start(demo)
    assert sorted(offer["files"] for offer in offers(again)) == [[level], [f"seven-kingdoms/{TABLES}"]]
    for offer in offers(again):
        again.restore(offer["name"])
    assert again.state()["unsavedCount"] == 2
    again.save()
    assert not list(demo.rglob("*.jsonl"))


def test_edits_that_reach_beyond_what_was_opened_say_where_they_can_be_restored(game):
    with closing(Session(lambda: Workspace(game, FORMATS))) as first:
        with first.workspace.edit("Both"):
            first.document("party.xml").set("class", "thief")
            first.document("Saves/Scores.Z").set("scores[0]", 1)
        first.notice_edits()
    with closing(Session(lambda: Workspace(game / "Saves", FORMATS))) as second:
        assert offers(second) == []
        assert f"To restore them, open {game}." in second.state()["warnings"][0]


def test_the_page_asks_before_newer_edits_give_way(studio, serve_toy, game):
    with closing(Session(lambda: Workspace(game, FORMATS))) as first:
        edit(first, "party.xml", "class", "thief")
    tab = studio(serve_toy()).open("party.xml")
    expect(tab.field("class")).to_have_value("monk")
    with tab.answers_held():
        tab.fill("class", "king")
        tab.page.get_by_role("button", name="Restore").dblclick()
    expect(tab.page.get_by_role("dialog")).to_contain_text("since: Set class")
    tab.page.get_by_role("button", name="Take back and restore").click()
    expect(tab.field("class")).to_have_value("thief")
    expect(tab.page.get_by_role("alert")).to_have_count(0)

    tab.page.keyboard.press("Alt+c")
    tab.page.get_by_role("button", name="Discard the changes").click()
    tab.page.get_by_role("dialog", name="Discard 3 unsaved changes?").get_by_text(
        "Discard", exact=True
    ).click()
    expect(tab.field("class")).to_have_value("monk")
