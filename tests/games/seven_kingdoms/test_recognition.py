"""Telling the families apart, and what is said of damaged files."""

import io
import random
import struct
import subprocess
import sys

import pytest
from PIL import Image

import oldbytes
from oldbytes.core import Workspace, to_wav
from oldbytes.games.seven_kingdoms._manifest import GAME
from tests.games.seven_kingdoms import plain

FAMILIES = {
    "RESOURCE/I_IF.RES": "named-index",
    "RESOURCE/STD.SET": "set",
    "RESOURCE/I_RAW.RES": "unnamed-index",
    "RESOURCE/CURSOR.RES": "dbf",
    "RESOURCE/FNT_STD.RES": "font",
    "RESOURCE/PAL_STD.RES": "palette",
    "RESOURCE/HELP.RES": "text",
    "SCENARIO/HILLS.SCT": "text",
    "SCENARIO/HILLS.SCP": "bitmap",
    "SPRITE/ARROW.SPR": "records",
}
BINARY = [name for name, family in FAMILIES.items() if family != "text"]


def format_of(name, data):
    return Workspace.in_memory({name: data}, GAME.formats).document().format.name


@pytest.mark.parametrize(("name", "family"), FAMILIES.items())
@pytest.mark.parametrize("disguise", ["download.bin", "I_MENU.RES"])
def test_content_decides_and_not_the_name(sample, name, family, disguise):
    assert format_of(disguise, (sample / name).read_bytes()) == f"seven-kingdoms/{family}"


@pytest.mark.parametrize(
    ("name", "data"),
    [("Gameexe.ini", b"#SEEN_START=1\r\n"), ("a.xml", b"<a/>"), ("app.res", bytes(64)), ("empty.dat", b"")],
)
def test_other_games_files_are_not_claimed(name, data):
    assert format_of(name, data) == "unknown"


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("SOUND/FIRE.WAV", "seven-kingdoms"),
        ("7kaa/music/norman.wav", "seven-kingdoms"),
        ("FIRE.WAV", "seven-kingdoms"),
        ("Chimes.wav", "common"),
        ("Assets/Audio/CHIMES.WAV", "common"),
        ("Sound/Church bells.wav", "common"),
    ],
)
def test_only_the_games_sounds_are_named_as_its_own_and_must_be_playable(name, owner):
    workspace = Workspace.in_memory({name: to_wav(bytes(30), rate=48_000, bits=24)}, GAME.formats)
    assert workspace.document().format.name == f"{owner}/wave"
    assert workspace.document().summary()["bits"] == 24
    assert [problem.code for problem in workspace.check()] == ["bad-sound"] * (owner != "common")


@pytest.mark.parametrize(
    ("name", "format"), [("IMAGE/7K_ICON.BMP", "seven-kingdoms/bmp"), ("Art/Grass.bmp", "common/bmp")]
)
def test_only_the_games_icon_is_named_as_its_own(name, format):
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "BMP")
    assert format_of(name, file.getvalue()) == format


def test_a_saved_game_is_summed_up_and_passes_through(cli, tmp_path, pack):
    data = struct.pack("<HI261s21s", 302, 302, b"MINE.SAV", b"Ada") + bytes(range(200))
    (tmp_path / "A.SCN").write_bytes(data)
    facts = cli("info", tmp_path / "A.SCN", "--json").json
    assert (facts["format"], facts["player"]) == ("seven-kingdoms/savegame", "Ada")
    cli("unpack", tmp_path / "A.SCN", tmp_path / "work")
    assert pack(tmp_path / "work").read_bytes() == data


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("kept", [1, 9, 40, -5])
def test_a_truncated_file_gets_a_sentence(cli, game, tmp_path, name, kept):
    (game / name).write_bytes((game / name).read_bytes()[:kept])
    assert name in cli("info", game / name, status=2).stderr
    assert name in cli("unpack", game / name, tmp_path / "work", status=2).stderr
    assert not (tmp_path / "work").exists()
    assert name in {
        problem["file"] for problem in cli("check", game / name, "--json", status=1).json["problems"]
    }


@pytest.mark.parametrize(
    ("name", "offset", "patch", "said"),
    [
        ("RESOURCE/CURSOR.RES", 4, b"\xff" * 4, "4,294,967,295 rows"),
        ("SPRITE/ARROW.SPR", 0, b"\xff" * 4, "4,294,967,295 bytes"),
        ("RESOURCE/I_BUTTON.RES", 0, b"\xff\xff", "index"),
        ("RESOURCE/I_BUTTON.RES", 2 + 13 * 2 + 9, struct.pack("<I", 70), "RES: entries[1] at"),
        ("RESOURCE/I_RAW.RES", 6, b"\xff" * 4, "entries"),
        ("SCENARIO/HILLS.SCP", 0, b"\xff" * 4, "65535x65535"),
    ],
)
def test_absurd_counts_and_falling_offsets_are_refused(cli, game, name, offset, patch, said):
    data = bytearray((game / name).read_bytes())
    data[offset : offset + len(patch)] = patch
    (game / name).write_bytes(data)
    assert said in cli("info", game / name, status=2).stderr


def test_a_damaged_file_in_a_folder_is_copied_with_a_warning(cli, game, tmp_path, pack, tree):
    path = game / "SPRITE/KNIGHT.SPR"
    path.write_bytes(path.read_bytes()[:-9])
    assert "KNIGHT.SPR" in cli("unpack", game, tmp_path / "work").stderr
    assert tree(pack(tmp_path / "work")) == tree(game)


@pytest.mark.parametrize("name", [*BINARY[1:-2], "RESOURCE/I_BUTTON.RES", "SPRITE/ARROW.SPR"])
def test_scrambled_bytes_are_diagnosed_or_kept(sample, tmp_path, tree, name):
    chance, original = random.Random(name), (sample / name).read_bytes()
    for attempt in range(6):
        data = bytearray(original)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(min(len(data), chance.choice([24, 600, 1 << 20])))] = chance.randrange(256)
        files = {name: bytes(data), "README": b""}
        workspace = Workspace.in_memory(files, GAME.formats)
        workspace.check()
        oldbytes.unpack(workspace, tmp_path / f"work{attempt}")
        oldbytes.pack(tmp_path / f"work{attempt}", tmp_path / f"out{attempt}")
        assert tree(tmp_path / f"out{attempt}") == files


@pytest.mark.parametrize(("slot", "size"), [("<9s3xI", 16), ("<9s7xQ", 24)])
@pytest.mark.parametrize("counted_as", [None, "<9sI"])
def test_a_padded_index_is_named_and_mended(cli, sample, tmp_path, slot, size, counted_as):
    sound = (sample / "RESOURCE/I_BUTTON.RES").read_bytes()
    path = tmp_path / "made.bin"
    path.write_bytes(plain.make_archive(plain.archive(sound), slot=slot, counted_as=counted_as))
    assert f"{size}-byte entries" in cli("info", path, status=2).stderr
    [problem] = cli("check", path, "--json", status=1).json["problems"]
    assert (problem["code"], "padding" in problem["message"]) == ("padded-index", True)
    cli("check", path, "--fix")
    assert path.read_bytes() == sound


@pytest.mark.parametrize("name", ["RESOURCE/I_IF.RES", "SPRITE/KNIGHT.SPR", "RESOURCE/FNT_STD.RES"])
def test_info_loads_no_heavy_library(sample, name):
    command = [sys.executable, "-X", "importtime", "-m", "oldbytes", "info", sample / name]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "oldbytes.layout" in loaded
    assert not loaded & {"numpy", "PIL", "rich", "openpyxl"}
