"""text export and text import on whole games, as a translator runs them."""

import os
import struct
import subprocess
from dataclasses import replace

import pytest

import oldbytes
from oldbytes.games.reallive._archive.seen_txt import build_archive
from oldbytes.games.reallive._game import Novel
from oldbytes.translate import Catalog, read_entries, write_entries
from tests.games.reallive.text.scripts import body, logic

MORE = " — and then, déjà vu, a good deal more was said about the fog, the tide and the price of lanterns."


@pytest.fixture
def game(tmp_path, cli):
    cli("demo", tmp_path / "demo")
    return tmp_path / "demo" / "reallive"


def fill(sheet, change):
    write_entries(sheet, [replace(entry, translation=change(entry)) for entry in read_entries(sheet)])
    return {entry.id: entry.translation for entry in read_entries(sheet)}


def longer(entry):
    is_dialogue = not entry.context
    return entry.source + (MORE * 3 if is_dialogue else " “é”")


def texts(path, **options):
    with oldbytes.open(path, **options) as workspace:
        return {message.id: message.text for message in Catalog(workspace).messages()}


def scenarios(path):
    with oldbytes.open(path) as workspace:
        novel = Novel.find(workspace)[0]
        return [novel.scenario(number) for number in novel.numbers()]


@pytest.mark.parametrize("name", ["t.po", "t.csv", "t.xlsx", "t.utf", "t.sjs", "folder"])
def test_an_untouched_export_changes_no_byte(tmp_path, cli, tree, game, name):
    opened = game if name.endswith((".utf", ".sjs")) else game.parent
    cli("text", "export", opened, tmp_path / name)
    cli("text", "import", opened, tmp_path / name, "-o", tmp_path / "out", "--transform", "western")
    assert tree(tmp_path / "out") == tree(opened)


@pytest.mark.parametrize("build", ["story_debug", "story_stripped"])
def test_every_message_of_the_corpus_story_becomes_longer(tmp_path, cli, corpus, build):
    story, sheet, out = corpus / "reallive/made" / f"{build}.TXT", tmp_path / "t.po", tmp_path / "SEEN.TXT"
    cli("text", "export", story, sheet)
    assert [(entry.speaker, entry.source) for entry in read_entries(sheet)] == [
        ("Mira", '"The ferry is late, isn\'t it? #1 on the list!"'),
        ("", "\\m{A} counts \\i{intA[0]} boats\\nand one \\s{strS[5]}.\\p Then none."),
        ("", "Café ÿ — naïve “quotes” €5."),
        ("", "Wait, then go"),
        ("", "SWIM"),
        ("", 'Call "Ahoy"'),
        ("", "Take the \\s{strS[5]}"),
        ("", "\\c{1}Red\\c{} dusk."),
        ("", "lantern"),
        ("", "Mira"),
    ]
    translations = fill(sheet, longer)
    cli("text", "import", story, sheet, "-o", out, "--window", "20x3")
    assert texts(out) == translations
    added = set(logic(scenarios(out)[0])) - set(logic(scenarios(story)[0]))
    spare = "strcpy(strS[199", "strcat(strS[199", "zentohan"
    assert [line[:24] for line in added if not line.startswith(spare)] == ['strcpy(strS[5], "lantern']
    cli("check", out)


@pytest.mark.parametrize(("name", "text"), [("chinese", "中文「好」（啊"), ("korean", "한국어「갂똠")])
def test_the_corpus_in_other_transforms(tmp_path, cli, corpus, name, text):
    source = corpus / "reallive/made" / f"{name}.TXT"
    cli("text", "export", source, tmp_path / "t.csv")
    assert fill(tmp_path / "t.csv", lambda entry: entry.source * 9) == {"SEEN0001.0001": text * 9}
    cli("text", "import", source, tmp_path / "t.csv", "-o", tmp_path / "out.TXT", "--window", "9x2")
    assert texts(tmp_path / "out.TXT") == {"SEEN0001.0001": text * 9}


def test_rlvm_reads_the_sample_after_a_patch(tmp_path, cli, program, game):
    sheet, out, patch = tmp_path / "t.csv", tmp_path / "out", tmp_path / "mod.patch"
    cli("text", "export", game, sheet)
    translations = fill(sheet, lambda e: longer(e) + ' "at \\m{A}, \\i{intA[0]}"' * ("choice1" in e.id))
    cli("text", "import", game, sheet, "-o", out, "--transform", "western")
    cli("patch", "make", game, out, "-o", patch)
    cli("patch", "apply", patch, game)
    assert texts(game) == translations
    environment = os.environ | {"HOME": str(tmp_path), "SDL_AUDIODRIVER": "dummy"}
    for number, scenario in enumerate(scenarios(game), 1):
        limited = [program("timeout"), "30", program("rlvm"), "--dump-seen", str(number), game]
        dump = subprocess.run(
            [program("xvfb-run"), "-a", *limited], env=environment, capture_output=True, check=False
        ).stdout
        assert b"lanterns." in dump
        for opcode in (17, 201, 210):
            assert dump.count(b"op<0:003:%05d" % opcode) == scenario.data.count(b"#\0\3%c\0" % opcode) > 0


def test_errors_name_their_messages_and_nothing_is_written(tmp_path, cli, game):
    cli("text", "export", game, tmp_path / "t.csv")
    spoiled = {"SEEN0001.0001": "Brume é ✓", "SEEN0001.0002": "No name.", "SEEN0002.0001": "\\oops"}
    fill(tmp_path / "t.csv", lambda entry: spoiled.get(entry.id, "Fine" * (entry.id == "SEEN0001.title1")))
    ran = cli("text", "import", game, tmp_path / "t.csv", "-o", tmp_path / "out", "--json", status=1)
    errors = {p["where"]: p["code"] for p in ran.json["problems"] if p["severity"] == "error"}
    assert errors == dict(zip(spoiled, ["unencodable", "lost-code", "broken-code"], strict=True))
    assert "SEEN0001.0001: error: Japanese text (cp932) has no é (U+00E9), ✓ (U+2713)" in ran.stderr
    cli(
        "text", "import", game, tmp_path / "t.csv", "-o", tmp_path / "out", "--allow", "unencodable", status=1
    )
    assert not (tmp_path / "out").exists()
    options = "--skip-errors", "--allow", "lost-code"
    cli("text", "import", game, tmp_path / "t.csv", "-o", tmp_path / "out", *options, status=1)
    assert texts(tmp_path / "out") == texts(game) | {"SEEN0001.0002": "No name.", "SEEN0001.title1": "Fine"}


def test_loose_output_leaves_the_archive_alone(tmp_path, cli, tree, game):
    sheet = tmp_path / "t.csv"
    cli("text", "export", game, sheet, "--scene", "2")
    translations = fill(sheet, lambda entry: entry.source + "!")
    cli("text", "import", game / "SEEN.TXT", sheet, "--loose", "-o", tmp_path / "files")
    cli("text", "import", game, sheet, "--loose", "-o", tmp_path / "whole")
    assert list(tree(tmp_path / "files")) == ["SEEN0002.TXT"]
    assert tree(tmp_path / "whole") == tree(game) | tree(tmp_path / "files")
    assert texts(tmp_path / "whole") == texts(game) | translations
    assert translations.items() <= texts(tmp_path / "files/SEEN0002.TXT").items()
    assert "overridden" in cli("text", "export", tmp_path / "whole/SEEN.TXT", tmp_path / "u.csv").stderr


def test_one_damaged_scenario_hides_no_other(tmp_path, cli, game):
    data = bytearray((game / "SEEN.TXT").read_bytes())
    struct.pack_into("<I", data, struct.unpack_from("<I", data, 2 * 8)[0] + 0x24, 5)
    (game / "SEEN.TXT").write_bytes(data)
    assert "SEEN0002" in cli("text", "export", game, tmp_path / "t.csv", status=1).stderr
    translations = fill(tmp_path / "t.csv", lambda entry: entry.source + "!")
    assert {id[:8] for id in translations} == {"Gameexe.", "SEEN0001", "SEEN0003"}
    cli("text", "import", game, tmp_path / "t.csv", "-o", game)
    assert texts(game) == translations


def test_a_file_without_messages(tmp_path, cli):
    (tmp_path / "a.rlasm").write_bytes(b"pause")
    assert (
        "has no messages" in cli("text", "export", tmp_path / "a.rlasm", tmp_path / "t.po", status=2).stderr
    )


def test_an_enciphered_game_needs_its_key_and_stays_enciphered(tmp_path, cli):
    key = bytes(range(1, 17)).hex()
    source = 'marker\n"Some words."\npause\n' * 40
    (tmp_path / "SEEN.TXT").write_bytes(
        build_archive({1: body(source, head=f'.compiler 110002\n.key "{key}"')})
    )
    assert "--key" in cli("text", "export", tmp_path / "SEEN.TXT", tmp_path / "t.po", status=2).stderr
    cli("text", "export", tmp_path / "SEEN.TXT", tmp_path / "t.po", "--key", key)
    translations = fill(tmp_path / "t.po", lambda entry: "Quelques mots de plus.")
    cli("text", "import", tmp_path / "SEEN.TXT", tmp_path / "t.po", "-o", tmp_path / "out.TXT", "--key", key)
    assert texts(tmp_path / "out.TXT", key=key) == translations
    cli("text", "export", tmp_path / "out.TXT", tmp_path / "u.po", status=2)


def test_an_export_from_an_unpacked_folder_says_what_it_leaves_out(cli, game, tmp_path):
    cli("unpack", game, tmp_path / "work")
    for folder, codes in ((game, []), (tmp_path / "work", ["text-not-read"])):
        report = cli("text", "export", folder, tmp_path / f"{folder.name}.csv", "--json").json
        assert [problem["code"] for problem in report["problems"]] == codes


def test_the_game_is_not_written_over_the_translation(tmp_path, cli, game):
    sheet = tmp_path / "t.csv"
    sheet.write_text("id,translation\nSEEN0001.0001,Nebel.")
    assert (
        "over your translation"
        in cli("text", "import", game / "SEEN.TXT", sheet, "-o", sheet, status=2).stderr
    )
    assert read_entries(sheet)[0].translation == "Nebel."


def test_a_sheet_with_a_line_break_still_fits_the_translated_game(tmp_path, cli, game):
    sheet = tmp_path / "t.csv"
    cli("text", "export", game, sheet)
    fill(sheet, lambda entry: "Nebel.\nEin Boot." * (entry.id == "SEEN0001.0001"))
    before = read_entries(sheet)
    cli("text", "import", game, sheet, "-o", game)
    cli("text", "import", game, sheet, "--dry-run")
    cli("text", "export", game, sheet)
    assert read_entries(sheet) == before
