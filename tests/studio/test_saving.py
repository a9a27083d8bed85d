"""Saving what would break the game, and saving beside another writer."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from oldbytes import ConflictError, Workspace
from oldbytes.studio._session.session import Session
from tests.core.formats import FILES, FORMATS, PARTY
from tests.studio.test_session import edit, write_later


def test_what_would_break_the_game_is_refused_until_it_is_allowed(studio, serve_toy, game):
    tab = studio(serve_toy()).open("party.xml")
    question = tab.page.get_by_role("dialog", name="This would break the game")
    tab.fill("class", "ghost")
    tab.asset("Saves").click()
    tab.asset("Scores.Z").click()
    expect(tab.page.locator("output")).to_be_attached()
    for answer, unsaved in [("Cancel", 1), ("Change it anyway", 2)]:
        tab.page.evaluate("void host.call('cheat')")
        expect(question).to_contain_text("The game cannot count so far.")
        question.get_by_role("button", name=answer).click()
        tab.expect_unsaved(unsaved)

    tab.page.keyboard.press("Control+s")
    expect(question).to_contain_text("A ghost has no face to draw.")
    question.get_by_role("button", name="Show").click()
    expect(tab.page.locator(".st-marked input")).to_have_value("ghost")
    assert {name: (game / name).read_bytes() for name in FILES} == FILES
    tab.page.keyboard.press("Control+s")
    question.get_by_role("button", name="Save anyway").click()
    tab.expect_unsaved(0)
    assert (game / "party.xml").read_bytes() == PARTY.replace(b"monk", b"ghost")


@pytest.fixture
def session(game):
    with closing(Session(lambda: Workspace(game, FORMATS))) as opened:
        edit(opened, "party.xml", "class", "thief")
        edit(opened, "Saves/Scores.Z", "scores[0]", 1)
        yield opened


def test_a_writer_that_comes_between_the_look_and_the_save_is_not_overwritten(session, game, monkeypatch):
    save = Workspace.save

    def after_another(workspace, **options):
        with Workspace(game, FORMATS) as other:
            other.document("party.xml").set("heroes[0].name", "Theirs")
            save(other)
        return save(workspace, **options)

    monkeypatch.setattr(Workspace, "save", after_another)
    with pytest.raises(ConflictError):
        session.save()
    assert (game / "party.xml").read_bytes() == PARTY.replace(b"Ann", b"Theirs")
    assert (game / "Saves/Scores.Z").read_bytes() == FILES["Saves/Scores.Z"]
    assert (session.state()["conflicts"], len(session.unsaved)) == (["party.xml"], 2)


def test_saving_over_one_file_is_no_leave_to_save_over_another(session, game):
    for name in ("party.xml", "Saves/Scores.Z"):
        write_later(game / name, FILES[name] + b" ")
    with pytest.raises(ConflictError) as refused:
        session.save(over=["party.xml"])
    assert refused.value.file == "Saves/Scores.Z"
