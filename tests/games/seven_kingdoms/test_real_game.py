"""Debian's Seven Kingdoms: all of its data, and the game itself as the judge of a mod."""

import filecmp
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from PIL import Image, ImageDraw, ImageGrab

import oldbytes
from tests.games.seven_kingdoms import plain

UNCOVERED = (0, 0, 800, 200)
"""The part of the menu that no button is drawn over."""
BUTTONS_AT = (258, 194)
PATIENCE_SECONDS = 120
HUT_COLOURS = bytes([160, 180, 164, 180, 168, 180] * 8)
WALL_COLOURS = bytes([164, 160, 168, 160, 180, 160] * 8)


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


class Screen:
    def __init__(self, display, game, xdotool):
        self._display, self._game, self._xdotool = display, game, xdotool

    def mouse(self, *words):
        environment = {**os.environ, "DISPLAY": self._display}
        subprocess.run([self._xdotool, *map(str, words)], env=environment, check=True)

    def wait_for(self, what, is_shown, *mouse):
        """Repeats the ``mouse`` command until ``is_shown`` accepts a screenshot."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._game.poll() is None and time.monotonic() < deadline:
            self.mouse(*mouse)
            time.sleep(0.2)
            if is_shown(ImageGrab.grab(xdisplay=self._display).convert("RGB")):
                return
        pytest.fail(f"the game never showed {what}")

    def choose(self, lit_buttons, top):
        """Click a button once it is lit, which shows that its menu listens."""
        left, menu_top = BUTTONS_AT
        wanted = lit_buttons.crop((50, top, 170, top + 24)).tobytes()
        box = (left + 50, menu_top + top, left + 170, menu_top + top + 24)
        pointer = ("mousemove", left + 220, menu_top + top + 12)
        self.wait_for("a lit button", lambda shot: shot.crop(box).tobytes() == wanted, *pointer)
        self.mouse("click", 1)


@contextmanager
def playing(program, data, settings_folder):
    """The game, on a screen of its own."""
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
            yield Screen(display, game, program("xdotool"))


def stripes(colours, palette):
    image = Image.frombytes("P", (len(colours), 40), colours * 40)
    image.putpalette(palette)
    return image


def has_stripes(shot, image):
    return image.convert("RGB").crop((0, 0, 12, 1)).tobytes() in shot.tobytes()


def pack_giants(unpacked, pack, menu, huts):
    """A new unit, a repainted menu and striped houses, made in the unpacked folder."""
    names = ("I_IF.RES/M_MAIN.png", "STD.SET/UNIT.csv", "STD.SET/TOWNBULD.csv", "I_TOWN.RES/HUT.png")
    paths = [unpacked / "RESOURCE" / name for name in names]
    originals = {path: path.read_bytes() for path in paths[:-1]}
    try:
        menu.save(paths[0])
        plain.edit_csv(paths[1], lambda rows: rows.append({**rows[0], "NAME": "Giant"}))
        plain.edit_csv(paths[2], lambda rows: [row.update(FILENAME="HUT", BITMAPPTR="") for row in rows])
        huts.save(paths[3])
        return pack(unpacked)
    finally:
        paths[3].unlink(missing_ok=True)
        for path, data in originals.items():
            path.write_bytes(data)


def edit_in_dwarves(folder, walls):
    """Another new unit and striped buildings, made in the game's own files."""
    (walls := walls.convert("RGBA")).putpixel((0, 0), (0, 0, 0, 0))
    walls.save(picture := folder.parent / "walls.png")
    with oldbytes.open(folder) as game:
        tables = game.document("RESOURCE/STD.SET")
        tables.member("UNIT").add_row({"NAME": "Dwarf", "SPRITE": "MAYA", "RACE": "MAYA", "CLASS": "HUMAN"})
        forts = {row["FILENAME"] for row in plain.tables(folder)["FBITMAP"] if row["FIRM"] == "CAMP"}
        for name in sorted(forts):
            game.document("RESOURCE/I_FIRM.RES").replace_entry(name, picture.read_bytes())
        game.save()


def test_a_scenario_plays_with_two_patches_that_each_add_a_unit(
    cli, program, unpacked, debian_game, pack, tmp_path
):
    def art(name):
        return plain.open_image(unpacked / f"RESOURCE/I_IF.RES/{name}.png")

    huts, walls = (stripes(colours, art("M_MAIN").getpalette()) for colours in (HUT_COLOURS, WALL_COLOURS))
    menu = art("M_MAIN").convert("RGB")
    ImageDraw.Draw(menu).rectangle((100, 40, 700, 129), "#eb0202")
    giants = pack_giants(unpacked, pack, menu, huts)
    assert len([name for name in differing(giants, debian_game) if name.endswith(".SCN")]) == 15
    cli("patch", "make", debian_game, giants, "-o", tmp_path / "giants.patch")
    dwarves = shutil.copytree(debian_game, tmp_path / "dwarves")
    edit_in_dwarves(dwarves, walls)
    cli("patch", "make", debian_game, dwarves, "-o", tmp_path / "dwarves.patch")

    data = shutil.copytree(debian_game, tmp_path / "game")
    for patch in ("giants.patch", "dwarves.patch"):
        cli("patch", "apply", tmp_path / patch, data)
    assert [row["NAME"] for row in plain.tables(data)["UNIT"][44:]] == ["Giant", "Dwarf"]
    # One is left to choose from. It is of the second edition, whose saves count the units.
    for path in data.glob("SCENARI*/*.SC?"):
        if path.stem != "SCN_01":
            path.unlink()

    with playing(program, data, tmp_path) as screen:
        painted = menu.crop(UNCOVERED).tobytes()
        screen.wait_for(
            "the menu", lambda shot: shot.crop(UNCOVERED).tobytes() == painted, "mousemove", 799, 599
        )
        screen.choose(art("SWRD-1B").convert("RGB"), top=25)
        screen.choose(art("SWRD-2B").convert("RGB"), top=190)
        start = ("mousemove", 430, 545, "click", 1)
        screen.wait_for(
            "both mods", lambda shot: has_stripes(shot, huts) and has_stripes(shot, walls), *start
        )
