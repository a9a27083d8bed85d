"""An unpacked RealLive folder, translation files and patches, as version 1 wrote them."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import oldbytes
from oldbytes.translate import (
    Catalog,
    Entry,
    applied_patches,
    apply_patch,
    make_patch,
    read_entries,
    undo_patch,
)

SAMPLES = Path(__file__).parent / "samples"
UNPACKED, TRANSLATION, PATCH = (
    SAMPLES / f"{name}-1" for name in ("reallive-unpacked", "translation", "patch")
)
GERMAN = {
    "Gameexe.CAPTION": "Fähre",
    "Gameexe.NAME.A": "Robin",
    "Gameexe.SYSCOM.000": "Sichern",
    "SEEN0001.title1": "Kai",
    "SEEN0001.name1": "Anne",
    "SEEN0001.0001": 'Hallo, \\m{A}.\\n"\\i{intA[0]}"?',
    "SEEN0001.0002": "Warte",
    "SEEN0001.0002.2": " auf mich.",
    "SEEN0001.0003.choice1": "1/2",
    "SEEN0001.0003.choice2": "- Geh",
    "SEEN0001.text1": "=_=",
    "SEEN0001.0004": "Ein Leuchtturm, und was für einer, bei diesem Nebel!",
    "SEEN0002.0001": "Wer da?",
    "SEEN0001.0001.speaker": "Myra",
    "SEEN0002.0001.speaker": "Wärter",
}
STORY = b"Fog has taken the far shore. No boat is left.\n"
PATCHED = {
    "story.txt": STORY,
    "same.txt": b"same\n",
    "copy.txt": b"same\n",
    "maps/new.txt": b"new\n",
    "tiny": b"abc",
}


def texts(game):
    with oldbytes.open(game) as workspace:
        return {message.id: message.text for message in Catalog(workspace).messages()}


def test_an_unpacked_game_packs_to_the_bytes_it_came_from(tmp_path, cli, tree):
    """Most of its scenarios have no .lz file, so this holds the encoder still as well."""
    assert cli("pack", UNPACKED / "work", tmp_path / "game", "--json").json["problems"] == []
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in tree(tmp_path / "game").items()}
    assert hashes == json.loads((UNPACKED / "packed.json").read_bytes())


def test_every_named_command_keeps_its_number(cli):
    now = {
        f"{each['name']}\t{each['opcode']}" for each in cli("reallive", "opcodes", "--json").json["opcodes"]
    }
    assert set((UNPACKED / "opcodes.tsv").read_text("utf-8").splitlines()) <= now


def test_a_newer_arrangement_is_refused(tmp_path, cli):
    work = shutil.copytree(UNPACKED / "work", tmp_path / "work")
    (work / "SEEN.TXT/arrangement.json").write_text('{"version": 2}')
    (problem,) = cli("pack", work, tmp_path / "game", "--json", status=2).json["problems"]
    assert (problem["code"], problem["file"]) == ("newer-version", "SEEN.TXT/arrangement.json")


@pytest.mark.parametrize("name", ["german.csv", "german.po", "german.xlsx"])
def test_a_translation_goes_into_its_game(tmp_path, cli, name):
    sheet = TRANSLATION / name
    cli(
        "text",
        "import",
        TRANSLATION / "game",
        sheet,
        "--transform=western",
        "--rlbabel",
        "-o",
        tmp_path / "out",
    )
    assert texts(tmp_path / "out").items() >= GERMAN.items()
    title = Entry(
        "SEEN0001.title1", "Quay", "Kai", status="checked", notes="or Hafen", context="the window's title"
    )
    assert title in read_entries(sheet)


def test_a_translated_game_gives_its_texts_back_without_the_added_breaks():
    assert texts(TRANSLATION / "translated").items() >= GERMAN.items()


def test_a_patch_of_a_folder(tmp_path, tree):
    apply_patch(PATCH / "mod.patch", PATCH / "base", out=tmp_path / "game")
    assert tree(tmp_path / "game") == PATCHED


def test_a_patch_of_one_file(tmp_path):
    apply_patch(PATCH / "one-file.patch", PATCH / "base/story.txt", out=tmp_path / "story")
    assert (tmp_path / "story").read_bytes() == STORY


def test_the_order_of_named_patches(tmp_path, tree):
    """Both change story.txt, a line each."""
    game = shutil.copytree(SAMPLES / "patched-game-1" / "game", tmp_path / "game")
    shutil.copytree(SAMPLES / "patched-game-1" / "state", game / ".oldbytes")
    assert [each.title for each in applied_patches(game)] == ["Start 1.0", "end.patch"]
    undo_patch(game, "Start")
    assert tree(game) == {"story.txt": b"one\ntwo\nTHREE\n"}


def test_a_new_patch_merges_over_a_released_one(tmp_path):
    for name, data in (PATCHED | {".oldbytes/undo/1.patch": (PATCH / "undo.patch").read_bytes()}).items():
        (tmp_path / "game" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "game" / name).write_bytes(data)
    story = b"A title\n" + (PATCH / "base/story.txt").read_bytes()
    (shutil.copytree(PATCH / "base", tmp_path / "mod") / "story.txt").write_bytes(story)
    make_patch(PATCH / "base", tmp_path / "mod", tmp_path / "title.patch")
    apply_patch(tmp_path / "title.patch", tmp_path / "game")
    assert (tmp_path / "game/story.txt").read_bytes() == b"A title\n" + PATCHED["story.txt"]
    undo_patch(tmp_path / "game", 1)
    assert (tmp_path / "game/story.txt").read_bytes() == story


def test_the_way_back_that_a_patch_left(tmp_path, tree):
    for name, data in (PATCHED | {".oldbytes/undo/1.patch": (PATCH / "undo.patch").read_bytes()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    undo_patch(tmp_path)
    assert tree(tmp_path) == tree(PATCH / "base")


def test_a_project_builds_what_it_built(tmp_path, cli):
    shutil.copytree(TRANSLATION, tmp_path / "translation-1")
    project = shutil.copytree(SAMPLES / "project-1", tmp_path / "project")
    built = cli("text", "build", project, "-o", tmp_path / "out", "--json").json
    assert (built["translated"], [each for each in built["problems"] if each["code"] == "glossary"]) == (
        2,
        [],
    )
    assert texts(tmp_path / "out") == texts(project / "built")
    assert texts(project / "built")["SEEN0001.0002"] == "Już - czekaj"
    for name in ("characters.csv", "built/oldbytes-characters.json"):
        new = tmp_path / name.replace("built", "out") if "/" in name else project / name
        assert new.read_bytes() == (SAMPLES / "project-1" / name).read_bytes()
