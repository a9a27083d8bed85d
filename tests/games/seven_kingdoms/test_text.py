"""Translating help, tutorials, scenarios and names. Python's own gettext reads what is written."""

import gettext

import polib
import pytest
from PIL import ImageFont

import oldbytes
from oldbytes.core import Error, listening
from oldbytes.games.seven_kingdoms._format.archives import build_archive
from oldbytes.games.seven_kingdoms._format.layouts import IndexEntry
from oldbytes.translate import Catalog, Project
from tests.translate.novel import dejavu

TITLE, HELP, STORY = "HELP.CROWN.title", "HELP.CROWN.text", "HILLS.SCT.text"
UNIT, TOWN, STEP = "UNIT.0.NAME", "TOWNNAME.1.NAME", "TUT_TEXT.FIRST.2"
TUTORIAL = b"First\r\n-----\r\nLook.\r\nThen walk.\r\n~\r\nButton: CROWN\r\nClick.\x0b\r\nWait.\r\n\x1a"


@pytest.fixture
def game(game):
    index = [IndexEntry(name="FIRST"), IndexEntry(name="")]
    (game / "RESOURCE/TUT_TEXT.RES").write_bytes(build_archive(index, [TUTORIAL]))
    return game


def texts(folder):
    with oldbytes.open(folder) as workspace:
        return {message.id: message.text for message in Catalog(workspace).messages()}


def catalogue(game, locale):
    with open(game / f"locale/{locale}/LC_MESSAGES/7kaa.mo", "rb") as file:
        return gettext.GNUTranslations(file)


def translated(game, changes, **options):
    """The codes of the warnings."""
    with oldbytes.open(game, **options) as workspace, listening((heard := []).append):
        Catalog(workspace).translate(changes)
        workspace.save()
    return [problem.code for problem in heard]


def install(folder, locale, *entries):
    (mo := polib.MOFile(encoding="latin-1")).extend(entries)
    mo.metadata = {"Content-Type": "text/plain; charset=ISO-8859-1"}
    (folder / f"locale/{locale}/LC_MESSAGES").mkdir(parents=True)
    mo.save(str(folder / f"locale/{locale}/LC_MESSAGES/7kaa.mo"))


def test_the_messages_are_what_the_engine_reads(game):
    found = texts(game)
    assert [found[id] for id in (TITLE, HELP, STORY, "HILLS.SCT.title", "TUT_TEXT.FIRST.1", STEP)] == [
        "Your King", "Keep him alive.", "Hold the castle until nightfall.", "Three Hills",
        "Look. Then walk.", "Click.\nWait.",
    ]  # fmt: skip
    assert {UNIT, TOWN} <= found.keys()
    assert not any(text.startswith("@") for text in found.values())


def test_without_a_language_the_english_is_reworded_in_its_place(game):
    before, help = texts(game), (game / "RESOURCE/HELP.RES").read_bytes()
    changes = {TITLE: "The King", HELP: "Guard him.\nAlways.", STEP: "Press.", UNIT: "Rider", TOWN: "Ely"}
    translated(game, changes)
    assert texts(game) == before | changes
    assert (game / "RESOURCE/HELP.RES").read_bytes() == help.replace(b"Your", b"The").replace(
        b"Keep him alive.", b"Guard him.\x0b\r\nAlways."
    )
    assert b"Button: CROWN\r\nPress.\r\n\x1a" in (game / "RESOURCE/TUT_TEXT.RES").read_bytes()
    assert not (game / "locale").exists()


def test_a_language_goes_into_its_catalogue_and_the_installed_ones_come_along(game):
    install(
        game.parent,
        "de",
        polib.MOEntry(msgid="Quit", msgstr="Schließen"),
        polib.MOEntry(msgid="Your King", msgstr="Alt"),
        polib.MOEntry(msgid="Your King", msgctxt="menu", msgstr="Im Menü"),
        polib.MOEntry(msgid="%d day", msgid_plural="%d days", msgstr_plural={0: "Tag", 1: "Tage"}),
    )
    install(game.parent, "fr", polib.MOEntry(msgid="Quit", msgstr="Quitter"))
    before, long = texts(game), "Ritter mit einem sehr langen Namen"
    assert (
        translated(game, {TITLE: "Dein Herr", STEP: "Klick.", UNIT: long, TOWN: "Ulm"}, language="de") == []
    )
    assert texts(game) == before | {TOWN: "Ulm"}
    german = catalogue(game, "de")
    keys = "Your King", "Click.\nWait. ", before[UNIT], "Quit"
    assert [*map(german.gettext, keys)] == ["Dein Herr", "Klick.", long, "Schließen"]
    assert (german.pgettext("menu", "Your King"), german.ngettext("%d day", "%d days", 2)) == (
        "Im Menü",
        "Tage",
    )
    assert catalogue(game, "fr").gettext("Quit") == "Quitter"


def test_one_english_text_has_one_translation(game):
    translated(game, {"HILLS.SCT.title": "Your King"})
    heard = translated(game, {TITLE: "Rei", "HILLS.SCT.title": "Senhor"}, language="pt-br")
    assert heard == ["no-catalogue", "same-source"]
    assert catalogue(game, "pt_BR").gettext("Your King") == "Senhor"


@pytest.mark.parametrize(
    ("language", "id", "text", "code"),
    [
        (None, TITLE, "x" * 61, "line-too-long"),
        (None, UNIT, "x" * 16, "line-too-long"),
        (None, TOWN, "@HILL", "unencodable"),
        (None, STEP, "Button first", "unencodable"),
        (None, HELP, "Łódź", "unencodable"),
        ("de", HELP, "a ~ b", "unencodable"),
        ("de", TITLE, "a\nb", "unencodable"),
        ("de", HELP, "König", "missing-glyph"),
        ("de", TOWN, "Köln", "unencodable"),
        ("ja", HELP, "王", "unencodable"),
    ],
)
def test_what_the_game_cannot_show_is_refused(game, language, id, text, code):
    with pytest.raises(Error) as refused:
        translated(game, {id: text}, **({"language": language} if language else {}))
    assert (refused.value.code, refused.value.where) == (code, id)


@pytest.mark.parametrize("data", [b"", b"/etc/hostname", b"\xde\x12\x04\x95\0\0\0\0\xff\xff"])
def test_a_damaged_catalogue_is_not_replaced(game, data):
    install(game, "de")
    (game / "locale/de/LC_MESSAGES/7kaa.mo").write_bytes(data)
    with pytest.raises(Error, match="expected a gettext catalogue"):
        translated(game, {TITLE: "Herr"}, language="de")


@pytest.mark.parametrize("part", ["RESOURCE", "RESOURCE/HELP.RES"])
def test_a_part_of_the_game_has_no_place_for_a_catalogue(cli, game, tmp_path, part):
    assert (
        "whole game" in cli("text", "init", game / part, tmp_path / "de", "--language", "de", status=2).stderr
    )
    with pytest.raises(Error, match="whole game"):
        translated(game / part, {TITLE: "Herr"}, language="de")


def test_a_project_gives_the_game_a_new_alphabet(cli, game, tmp_path):
    work, out, king = tmp_path / "work", tmp_path / "out", "Ο βασιλιάς σου"
    cli("text", "init", game, work, "--language", "el", "--font", dejavu())
    (project := Project(work, oldbytes.open)).edit(TITLE, translation=king)
    project.close()
    assert cli("text", "status", work, "--json").json["translated"] == 1
    cli("text", "build", work, "-o", out)
    assert catalogue(out, "el").gettext("Your King") == king
    with oldbytes.open(out) as workspace:
        row = workspace.document("RESOURCE/LOCALE.RES").get("rows[1]")
        assert [row[name] for name in ("LANG", "FONTSET", "CODESET")] == ["el", "88597", "ISO-8859-7"]
        greek, english = (workspace.document(f"RESOURCE/FNT_STD{each}.RES") for each in ("_88597", ""))
        assert greek.missing_letters(king) == ""
        assert greek.member(0).picture() == english.member(0).picture()


def test_a_projects_font_need_not_have_the_letters_that_the_games_fonts_have(cli, game, tmp_path):
    (font := tmp_path / "ascii.ttf").write_bytes(
        ImageFont.load_default(10).font_bytes
    )  # No é, as in Béckwater.
    cli("text", "init", game, tmp_path / "work", "--language", "es", "--font", font)
    assert cli("text", "status", tmp_path / "work", "--json").json["problems"] == []


def test_the_real_games_polish_catalogue_knows_our_keys(debian_game):
    with oldbytes.open(debian_game, language="pl") as workspace:
        messages = [each for each in Catalog(workspace).messages() if not each.group.startswith("Names of")]
    unknown = [each.id for each in messages if "the game shows" not in each.note]
    assert (len(messages), len(unknown)) == (661, 1)


def test_real_fonts_serve_a_language_that_the_game_does_not_list(debian_game):
    with oldbytes.open(debian_game, language="cs") as workspace:
        catalog = Catalog(workspace, documents=[workspace.document("RESOURCE/HELP.RES")])
        first, second = (each.id for each in catalog.messages()[:2])
        assert [each.code for each in catalog.check({second: "Příliš žluťoučký kůň. " * 40})] == [
            "too-many-lines"
        ]
        with listening(lambda problem: None):
            catalog.translate({first: "Příliš žluťoučký kůň"})
        changed = workspace.changed_files()
    assert {"RESOURCE/LOCALE.RES", "locale/cs/LC_MESSAGES/7kaa.mo", "locale/pl/LC_MESSAGES/7kaa.mo"} <= set(
        changed
    )
    assert [name for name in changed if name.startswith("RESOURCE")] == ["RESOURCE/LOCALE.RES"]
