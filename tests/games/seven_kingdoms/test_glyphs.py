"""Adding letters to a font."""

import shutil
from pathlib import Path

import pytest

import oldbytes
from oldbytes.core import Error, to_png
from tests.translate.novel import dejavu

FONT = "RESOURCE/FNT_STD.RES"


@pytest.fixture
def truetype():
    return Path(dejavu()).read_bytes()


def ink(font, letter):
    """The rows that a letter reaches, and its colours."""
    picture = font.render_text(letter)
    drawn = {at: index for at, index in enumerate(picture.pixels) if index != picture.transparent}
    return min(drawn) // picture.width, max(drawn) // picture.width, set(drawn.values())


def test_a_typed_letter_gets_the_code_of_the_fonts_own_page(cli, game, tmp_path):
    polish = shutil.copy(game / FONT, game / "RESOURCE/FNT_STD_88592.RES")
    with oldbytes.open(polish) as workspace:
        assert workspace.document().missing_letters("Łódź, L") == "Łóź"
        (image := tmp_path / "z.png").write_bytes(to_png(workspace.document().member(0).picture()))
    cli("do", polish, "add_glyph", "letter=z\u0301", f"image={image}")
    with oldbytes.open(polish) as workspace:
        assert workspace.document().missing_letters("Łódź, L") == "Łó"
        assert workspace.document().members()[-1].name == "188"
    refused = cli("do", game / FONT, "add_glyph", "letter=ź", f"image={image}", status=2)
    assert "FNT_STD_88592.RES" in refused.stderr
    assert "one letter" in cli("do", polish, "add_glyph", "letter=ab", f"image={image}", status=2).stderr


def test_all_missing_letters_are_drawn_and_the_others_stay(game, truetype):
    with oldbytes.open(game) as workspace:
        font = workspace.document(FONT)
        before = font.render_text("The Hills")
        assert {"ß", "~", "É"} <= set(font.missing_letters())
        font.add_glyphs(truetype)
        assert font.missing_letters() == ""
        assert ink(font, "Ð") == ink(font, "D")
        after = font.render_text("The Hills")
        assert after.pixels.rstrip(b"\xff") == before.pixels.rstrip(b"\xff")
        assert workspace.check() == []


@pytest.mark.parametrize("face", ["STD", "SAN", "NEWS", "SAN_88595"])
def test_a_new_letter_has_the_size_and_colours_of_the_real_fonts(debian_game, truetype, face):
    with oldbytes.open(debian_game) as workspace:
        font = workspace.document(f"RESOURCE/FNT_{face}.RES")
        before = ink(font, "H")
        font.add_glyphs(truetype, "H")
        assert workspace.changed_files() == [font.file]
        assert ink(font, "H") == before


def test_what_cannot_be_drawn_is_refused(game, truetype):
    thai = shutil.copy(game / FONT, game / "RESOURCE/FNT_STD_885911.RES")
    with oldbytes.open(thai) as workspace:
        for font, letters, words in (
            (b"no font", "A", "expected a TrueType"),
            (truetype[:2000], "A", "expected a TrueType"),
            (truetype, "漢", "no code page"),
            (truetype, "Aก", "lacks ก"),
        ):
            with pytest.raises(Error, match=words):
                workspace.document().add_glyphs(font, letters)
        assert workspace.changed_files() == []
