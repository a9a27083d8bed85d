"""A sprite as one sheet."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageChops

import oldbytes
from oldbytes.core import Error, to_png

KNIGHT = "SPRITE/KNIGHT.SPR"
ROWS, COLUMNS = 16, 4
CLEAR, OUTLINE, TEAM = 255, 0xF2, 0xE0


def opened(png, mode="RGBA"):
    return Image.open(io.BytesIO(png)).convert(mode)


def saved(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def cell(sheet, row, column):
    width, height = (sheet.width - 96) // COLUMNS, (sheet.height - 12) // ROWS
    left, top = 96 + column * width, 12 + row * height
    return left, top, left + width - 1, top + height - 1


def drawn(frame, without=(CLEAR, OUTLINE)):
    """Each index by its place on the ground."""
    width = frame.picture.width
    pixels = enumerate(frame.picture.pixels)
    return {(frame.x + at % width, frame.y + at // width): each for at, each in pixels if each not in without}


@pytest.fixture
def knight(game):
    with oldbytes.open(game) as workspace:
        yield workspace.document(KNIGHT)


@pytest.mark.parametrize("mode", ["P", "RGB", "RGBA"])
@pytest.mark.parametrize("team", [None, "green"])
def test_a_sheet_that_was_only_saved_again_changes_nothing(knight, team, mode):
    knight.replace_sheet(saved(opened(knight.sheet(team), mode)))
    assert knight.workspace.changed_files() == []


def test_a_moved_frame_keeps_its_team_colours_and_its_mirror_moves_the_other_way(cli, game, knight, tmp_path):
    before = {name: [drawn(frame) for frame in knight.frames(name)] for name in knight.animations()}
    assert {TEAM, TEAM + 1, TEAM + 2} & set(before["attack1 E"][2].values())
    cli("sprite", "export", game / KNIGHT, "-o", path := tmp_path / "knight.png", "--team", "blue")
    sheet = opened(path.read_bytes())
    sheet.paste(ImageChops.offset(sheet.crop(box := cell(sheet, 12, 2)), 5, -3), box)
    sheet.save(path)
    ran = cli("sprite", "import", game / KNIGHT, path, "--json")
    assert "RESOURCE/STD.SET" in ran.json["changed_files"]
    for name, step in (("attack1 E", 5), ("attack1 W", -5)):
        before[name][2] = {(x + step, y - 3): index for (x, y), index in before[name][2].items()}
    with oldbytes.open(game) as workspace:
        after = workspace.document(KNIGHT)
        assert {name: [drawn(frame) for frame in after.frames(name)] for name in before} == before
        assert workspace.check() == []
    assert cli("sprite", "import", game / KNIGHT, path, "--json").json["changed_files"] == []


def test_new_paint_gets_the_teams_index_and_an_outline(knight):
    member = knight[knight.frames("move N")[1].member].open()
    member.replace_picture(to_png(replace(old := member.picture(), pixels=bytes([OUTLINE]) + old.pixels[1:])))
    sheet = opened(knight.sheet("green"))
    left, top, right, bottom = cell(sheet, 0, 1)
    sheet.paste((0, 0, 0, 0), (left, top, right, bottom))
    x, y = (left + right) // 2, (top + bottom) // 2
    sheet.paste(sheet.getpixel((12, 0)), (x - 1, y - 1, x + 2, y + 2))
    sheet.putpixel((x, y), (0, 0, 0, 255))
    knight.replace_sheet(saved(sheet))
    frame = knight.frames("move N")[1]
    expected = np.pad(np.pad([[0]], 1, constant_values=TEAM + 1), 1, constant_values=OUTLINE)
    assert (frame.x, frame.y, list(frame.picture.pixels)) == (14, 14, expected.ravel().tolist())


def test_two_frames_can_change_places(knight):
    def swapped():
        sheet = opened(knight.sheet())
        boxes = cell(sheet, 12, 1), cell(sheet, 12, 2)
        for box, picture in zip(reversed(boxes), [sheet.crop(box) for box in boxes], strict=True):
            sheet.paste(picture, box)
        knight.replace_sheet(saved(sheet))
        return [drawn(frame) for frame in knight.frames("attack1 E")]

    a, b, c, d = (drawn(frame) for frame in knight.frames("attack1 E"))
    assert b != c
    assert swapped() == [a, c, b, d]
    assert swapped() == [a, b, c, d]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda sheet: sheet.resize((2 * sheet.width, 2 * sheet.height), 0), "no sheet of this sprite"),
        (lambda sheet: sheet.paste((0, 0, 0, 255), cell(sheet, 5, 3)), "outside this sprite's cells"),
        (lambda sheet: sheet.paste((0, 0, 0, 255), (0, 0, 5, 5)), "swatch"),
        (lambda sheet: sheet.putpixel((100, 20), (1, 2, 3, 255)), "#010203 at x 100, y 20"),
        (lambda sheet: Image.alpha_composite(Image.new("RGBA", sheet.size, "black"), sheet), "transparency"),
    ],
)
def test_a_spoilt_sheet_is_refused(knight, spoil, words):
    sheet = opened(knight.sheet())
    with pytest.raises(Error, match=words):
        knight.replace_sheet(saved(spoil(sheet) or sheet))
    assert knight.workspace.changed_files() == []


def test_a_real_soldier_moves_and_keeps_the_outline_that_the_game_gave_him(debian_game):
    with oldbytes.open(debian_game) as workspace:
        norman = workspace.document("SPRITE/NORMAN.SPR")
        before, sheet = drawn(norman.frames("move N")[1], [CLEAR]), opened(norman.sheet(), "RGB")
        box = 96 + 133, 12, 96 + 265, 156
        sheet.paste(ImageChops.offset(sheet.crop(box), 2, 1), box)
        norman.replace_sheet(saved(sheet))
        after = {
            (x - 2, y - 1): index for (x, y), index in drawn(norman.frames("move N")[1], [CLEAR]).items()
        }
    assert after.keys() == before.keys()
    for index in (OUTLINE, *range(TEAM, TEAM + 8)):
        assert {at for at in after if after[at] == index} == {at for at in before if before[at] == index}
