"""Debian's Seven Kingdoms: all of its data, and the game itself as the judge of a mod."""

import filecmp
import os
import subprocess
import time
from contextlib import contextmanager

import pytest
from PIL import ImageDraw, ImageGrab

from tests.games.seven_kingdoms import plain

UNCOVERED = (0, 0, 800, 200)
"""The part of the menu that no button is drawn over."""
PATIENCE_SECONDS = 90


@pytest.fixture(scope="module")
def unpacked(cli, debian_game, tmp_path_factory):
    folder = tmp_path_factory.mktemp("debian") / "work"
    assert "warning" not in cli("unpack", debian_game, folder).stderr
    return folder


def names_in(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not name.startswith(".oldbytes/"))


def differing(ours, theirs):
    assert names_in(ours) == names_in(theirs)
    return [name for name in names_in(ours) if not filecmp.cmp(ours / name, theirs / name, shallow=False)]


def test_everything_is_decoded_and_rebuilt_identical(unpacked, debian_game, pack):
    assert len(names_in(debian_game)) == 505
    assert len(list(unpacked.rglob("*.png"))) == 14_751
    assert differing(pack(unpacked, "--rebuild"), debian_game) == []


def test_check_finds_the_esperanto_fonts_and_nothing_else(cli, debian_game):
    [problem] = cli("check", debian_game, "--json", status=1).json["problems"]
    assert (problem["code"], problem["file"]) == ("missing-font", "RESOURCE/LOCALE.RES")
    assert problem["message"].count("_88593.RES") == 6


@contextmanager
def running(command, **settings):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **settings) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


def shows(program, data, settings_folder, wanted):
    """Start the game on a screen of its own, and wait for ``wanted`` to appear at the top of it."""
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with running(screen, stdout=subprocess.PIPE) as server:
        display = f":{int(server.stdout.readline())}"
        environment = {
            **os.environ,
            "DISPLAY": display,
            "SKDATA": str(data),
            "SKCONFIG": str(settings_folder),
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
            "ALSOFT_DRIVERS": "null",
        }
        with running([program("7kaa"), "-win"], env=environment, stdout=subprocess.DEVNULL) as game:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while game.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
                subprocess.run([program("xdotool"), "mousemove", "799", "599"], env=environment, check=True)
                if ImageGrab.grab(UNCOVERED, xdisplay=display).convert("RGB").tobytes() == wanted.tobytes():
                    return True
    return False


def test_the_game_shows_a_repainted_menu(program, unpacked, debian_game, pack, tmp_path):
    path = unpacked / "RESOURCE/I_IF.RES/M_MAIN.png"
    original = path.read_bytes()
    menu = plain.open_image(path).convert("RGB")
    unpainted = menu.crop(UNCOVERED).tobytes()
    for stripe, colour in enumerate(("#eb0202", "#fcfc48", "#0c48cc")):
        ImageDraw.Draw(menu).rectangle((100, 40 + 30 * stripe, 700, 69 + 30 * stripe), colour)
    assert menu.crop(UNCOVERED).tobytes() != unpainted
    menu.save(path)
    try:
        data = pack(unpacked)
    finally:
        path.write_bytes(original)
    assert differing(data, debian_game) == ["RESOURCE/I_IF.RES"]
    assert shows(program, data, tmp_path, menu.crop(UNCOVERED))
