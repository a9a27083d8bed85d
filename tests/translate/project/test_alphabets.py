"""Letters that RealLive lacks: their codes, the font that draws them, and how rlvm shows them."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from PIL import Image, ImageFont

from tests.translate.novel import QUAY, dejavu, write_novel
from tests.translate.project.test_project import FOG, LETTER, RAIN, codes, edit, fill, texts

PANGRAMS = {
    "pl": "„Zażółć gęślą jaźń” — ŻÓŁĆ…",
    "ru": "«Съешь же ещё этих мягких французских булок» — да выпей чаю",
    "vi": "Chiếc thuyền " + "".join(map(chr, range(0x1EA0, 0x1EFA))),
    "el": "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία",
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_novel(tmp_path / "game", QUAY.replace("ＯＫ", "ｱｲｳ"))


def stand_ins():
    return json.loads(Path("out/oldbytes-characters.json").read_bytes())["characters"]


def drawn(font, character):
    mask = ImageFont.truetype(font, 40, layout_engine=ImageFont.Layout.BASIC).getmask(character)
    return mask.size, bytes(mask)


@pytest.mark.parametrize(("language", "text"), PANGRAMS.items())
def test_any_alphabet_is_stored_read_back_and_drawn(cli, language, text):
    cli("text", "init", "game", "work", "--language", language, "--font", dejavu())
    work = {
        FOG: text,
        "SEEN0002.0003.choice1": text[:9],
        f"{LETTER}.speaker": text[1:4],
        "Gameexe.CAPTION": text,
    }
    fill("work", work | {FOG: unicodedata.normalize("NFD", text)})
    built = cli("text", "build", "work", "-o", "out", "--json")
    assert (
        "oldbytes-font.ttf" in built.json["advice"][0],
        ("font-lacks", None) in codes(built, "warning"),
    ) == (1, 1)
    assert texts("out") == texts("game") | work
    assert (
        cli("run", "out", "--choose", "0", "--json").json["transcript"][0]["text"].replace("\n", "") == text
    )
    narrow = [code for code in stand_ins().values() if len(code.encode("cp932")) == 1]
    assert (len(narrow), set(narrow) & set("ｱｲｳ")) == (min(len(stand_ins()), 60), set())
    assert stand_ins().keys() == {character for character in text if not character.isascii()}
    for character, code in stand_ins().items():
        assert drawn("out/oldbytes-font.ttf", code) == drawn(dejavu(), character)


def test_codes_stay_as_the_text_grows_and_shrinks(cli):
    cli("text", "init", "game", "work", "--language", "vi", "--font", dejavu())
    known = {}
    for text in ("ź", "ąąą ź", PANGRAMS["vi"], "Α α, and the wide codes' own letters"):
        fill("work", {RAIN: text})
        cli("text", "build", "work", "-o", "out")
        assert (texts("out")[RAIN], stand_ins().items() >= known.items()) == (text, True)
        known = stand_ins()


def test_without_a_font_russian_keeps_its_rows_by_substitutes(cli):
    cli("text", "init", "game", "work", "--language", "ru")
    fill("work", {FOG: "«Туман» — и всё", RAIN: "【Закрыто】"})
    cli("text", "build", "work", "-o", "out")
    assert (texts("out")[FOG], texts("out")[RAIN]) == ('"Туман" - и всё', "[Закрыто]")
    assert not Path("out/oldbytes-font.ttf").exists()


def test_without_rlbabel_the_font_fits_the_engines_cells(cli):
    cli("text", "init", "game", "work", "--language", "ru", "--font", dejavu())
    edit("work/oldbytes.toml", "rlbabel = true", "")
    fill("work", {FOG: "Жщ i"})
    cli("text", "build", "work", "-o", "out")
    font = ImageFont.truetype("out/oldbytes-font.ttf", 40, layout_engine=ImageFont.Layout.BASIC)
    for character in (*stand_ins().values(), "i", "W"):
        assert (font.getlength(character), font.getbbox(character)[2] <= 21) == (20, True)


_WATCH = """
import subprocess, sys, time
from PIL import ImageGrab
game = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE)
try:
    shots, deadline = [], time.monotonic() + 90
    while time.monotonic() < deadline and not (shots[5:] and shots[-1].getbbox() and shots[-1] == shots[-6]):
        time.sleep(0.3)
        shots.append(ImageGrab.grab().crop((0, 345, 640, 480)).convert("L"))
    shots[-1].save("shot.png")
finally:
    game.kill()
"""


def test_rlvm_draws_polish_and_narrow_cyrillic_under_a_polish_name(cli, program):
    write_novel(Path("game"), QUAY.replace("'向こう岸は霧", "'【船頭】向こう岸は霧"))
    text = "Zażółć gęślą jaźń — «съешь ещё булок»"
    cli("text", "init", "game", "work", "--language", "pl", "--font", dejavu())
    fill("work", {FOG: text, f"{FOG}.speaker": "Przewoźnik"})
    cli("text", "build", "work", "-o", "out")
    rlvm = program("rlvm"), "--font", os.path.abspath("out/oldbytes-font.ttf"), "out"
    settings = {"HOME": os.getcwd(), "SDL_AUDIODRIVER": "dummy", "SDL_VIDEO_WINDOW_POS": "0,0"}
    screen = program("xvfb-run"), "-a", "-s", "-screen 0 640x480x24 -nocursor"
    subprocess.run(
        [*screen, sys.executable, "-c", _WATCH, *rlvm], env=os.environ | settings, check=True, timeout=120
    )
    font = ImageFont.truetype(dejavu(), 20, layout_engine=ImageFont.Layout.BASIC)
    left, _, right, _ = Image.open("shot.png").getbbox()
    assert right - left == pytest.approx(sum(map(font.getlength, text)), rel=0.03)
