"""Paths, abilities and operations on the opened files."""

import io

import pytest
from PIL import Image, ImageOps, ImageSequence

import oldbytes
from oldbytes.core import HasAnimations, HasFont, HasPalette, HasPicture, HasSound, HasTable, to_png
from tests.games.seven_kingdoms import plain
from tests.games.seven_kingdoms.test_unpacked_tables import frames_by_action, sprite_references

SET = "RESOURCE/STD.SET"
KNIGHT = "SPRITE/KNIGHT.SPR"
BUTTONS = "RESOURCE/I_BUTTON.RES"


@pytest.fixture
def larger(unpacked_sample, tmp_path):
    """A picture file, and the width, height and pixels in it."""
    picture = plain.enlarge(unpacked_sample / KNIGHT / "M-N-2.png", tmp_path / "larger.png")
    return tmp_path / "larger.png", picture


@pytest.mark.parametrize(
    ("file", "path", "value"),
    [
        ("RESOURCE/I_IF.RES", "M_MAIN.width", 800),
        ("RESOURCE/I_IF.RES", '["SWRD-1"].height', 22),
        ("RESOURCE/I_IF.RES", "index[1].name", "SWRD-1"),
        (SET, "UNIT.rows[1].NAME", "Archer"),
        (SET, "UNIT.rows[0].HIT_PT", 200),
        (SET, "UNIT.rows[0].YEARCOST", None),
        (SET, "UNIT.header.columns[0].width", 15),
        (SET, "TOWNNAME.rows[5].NAME", "Béckwater"),
        ("RESOURCE/I_RACE.RES", "TOWER.width", 32),
        ("RESOURCE/FNT_STD.RES", "065_A.height", 7),
        ("RESOURCE/PAL_STD.RES", "colours[1].red", 0x14),
    ],
)
def test_paths_are_natural(cli, sample, file, path, value):
    assert cli("get", sample / file, path, "--json").json == value


def test_every_file_is_shown_and_has_its_ability(cli, sample):
    workspace = oldbytes.open(sample)
    for name in workspace.files():
        cli("show", sample / name)
    assert workspace.document(SET).member("UNIT").ability(HasTable).table_path() == "rows"
    assert workspace.document("RESOURCE/A_WAVE1.RES").member("HORN").ability(HasSound).sound()[:4] == b"RIFF"
    assert len(workspace.document("RESOURCE/PAL_STD.RES").ability(HasPalette).palette()) == 768
    assert workspace.document("RESOURCE/I_RACE.RES").ability(HasAnimations) is None


def test_a_cell_is_where_it_says_and_set_changes_only_it(cli, game, sample):
    cell = oldbytes.open(sample / SET)["UNIT.rows[1].HIT_PT"]
    assert cell.document.source[cell.locations[0].start : cell.locations[0].stop] == b"120"
    cli("set", game / SET, "UNIT.rows[1].HIT_PT", "")
    before, after = (sample / SET).read_bytes(), (game / SET).read_bytes()
    assert [(a, b) for a, b in zip(before, after, strict=True) if a != b] == [(a, 32) for a in b"120"]
    [difference] = cli("diff", sample / SET, game / SET, "--json", status=1).json["differences"]
    assert (difference["where"], difference["old"], difference["new"]) == ("UNIT.rows[1].HIT_PT", 120, None)


def test_setting_a_name_sets_its_number_and_its_pointer(game):
    workspace = oldbytes.open(game / SET)
    workspace.set("UNITATTK.rows[0].EFFECT_SPR", "ARROW")
    workspace.set("SFRAME.rows[0].FILENAME", "D-N-4")
    workspace.save()
    assert plain.tables(game)["UNITATTK"][0]["EFFECT_ID"] == "3"
    pictures = plain.frame_pictures(game)
    assert pictures.count(pictures[0]) == 2


@pytest.mark.parametrize(
    ("file", "path", "value", "said"),
    [
        (SET, "UNIT.rows[0].NAME", "A name of sixteen", "too long"),
        (SET, "UNIT.rows[0].RACE", "ELF", "RACE has no row"),
        (SET, "UNIT.header.row_count", "9", "9 rows"),
        (BUTTONS, "CROWN.width", "31", "31x32"),
        ("RESOURCE/I_IF.RES", "M_MAIN.width", "31", "pixels"),
    ],
)
def test_an_edit_that_would_ruin_a_file_is_refused(cli, game, sample, tree, file, path, value, said):
    assert said in cli("set", game / file, path, value, status=2).stderr
    assert tree(game) == tree(sample)


def test_resizing_a_sprite_is_one_transaction_over_two_files(game, sample, larger):
    workspace = oldbytes.open(game / KNIGHT)
    change = workspace.document().member("M-N-2").ability(HasPicture).replace_picture(larger[0].read_bytes())
    assert sorted(change.files) == [SET, KNIGHT]
    workspace.undo()
    assert workspace.changed_files() == []
    workspace.redo()
    workspace.save()
    expected = [
        (key, larger[1] if key == ("KNIGHT", "M-N-2") else old) for key, old in plain.frame_pictures(sample)
    ]
    assert plain.frame_pictures(game) == expected


def test_a_picture_put_back_as_rgba_changes_nothing(sample):
    member = oldbytes.open(sample).document(KNIGHT).member("S-S-1")
    file = io.BytesIO()
    Image.open(io.BytesIO(to_png(member.picture()))).convert("RGBA").save(file, "PNG")
    assert not member.replace_picture(file.getvalue())


def test_pictures_can_be_inserted_and_removed_unless_in_use(cli, game, sample, tree, larger):
    cli("do", game / KNIGHT, "add_entry", f"file={larger[0]}", "position=1")
    assert plain.frame_pictures(game) == plain.frame_pictures(sample)
    assert (
        "SFRAME.rows[1].FILENAME" in cli("do", game / KNIGHT, "remove_entry", "name=M-N-2", status=2).stderr
    )
    cli("do", game / KNIGHT, "remove_entry", "name=0001")
    assert tree(game) == tree(sample)


def test_entries_can_be_added_renamed_replaced_and_removed(cli, game, sample, larger):
    before = plain.archive((sample / BUTTONS).read_bytes())
    cli("do", game / BUTTONS, "add_entry", "name=hero", f"file={larger[0]}", "position=1")
    cli("do", game / BUTTONS, "rename_entry", "name=TOWER", "new_name=KEEP")
    cli("do", game / BUTTONS, "replace_entry", "name=COINS", f"file={larger[0]}")
    cli("do", game / BUTTONS, "remove_entry", "name=CROWN")
    assert (
        "already" in cli("do", game / BUTTONS, "add_entry", "name=KEEP", f"file={larger[0]}", status=2).stderr
    )
    after = dict(plain.archive((game / BUTTONS).read_bytes()))
    assert list(after) == ["SHIELD", "HERO", "COINS", "KEEP"]
    assert (after["SHIELD"], after["KEEP"]) == (before[0][1], before[3][1])
    assert plain.bitmap(after["HERO"]) == plain.bitmap(after["COINS"]) == larger[1]
    assert len(after["COINS"]) < len(after["HERO"])


def test_a_name_that_fills_its_slot_is_kept_but_never_written(cli, game):
    archive = game / BUTTONS
    before = archive.read_bytes()
    assert "1 to 8" in cli("set", archive, "index[0].name", "NINECHARS", status=2).stderr
    assert archive.read_bytes() == before
    archive.write_bytes(before[:2] + b"NINECHARS" + before[11:])
    cli("set", archive, "index[1].name", "EIGHT_CH")
    assert archive.read_bytes()[2:11] + archive.read_bytes()[15:24] == b"NINECHARSEIGHT_CH\0"


def test_an_archive_without_names_grows_and_shrinks(cli, game, sample, tree, larger):
    cli("do", game / "RESOURCE/I_RAW.RES", "add_entry", f"file={larger[0]}")
    assert cli("get", game / "RESOURCE/I_RAW.RES", "0002.width", "--json").json == larger[1][0]
    cli("do", game / "RESOURCE/I_RAW.RES", "remove_entry", "name=0002", "--allow", "missing-entry")
    assert tree(game) == tree(sample)


def test_adding_and_removing_a_row_renumbers_the_others(game, sample):
    workspace = oldbytes.open(game / SET)
    sprites, arrow = workspace.document().member("SPRITE"), workspace["SPRITE.rows[2].NAME"]
    sprites.add_row({"NAME": "GHOST", "speed": 3}, position=0)
    workspace.save()
    assert (arrow.value, workspace.get("UNIT.rows[0].SPRITE_ID")) == ("ARROW", 2)
    assert sprite_references(game) == sprite_references(sample)
    with pytest.raises(oldbytes.Error, match="BUL_SPRITE: SPRITE has no row whose NAME is ARROW"):
        sprites.remove_row(3)
    with pytest.raises(oldbytes.Error, match="knows that row by its number"):
        workspace.document().member("UNIT").add_row({"NAME": "Page"}, position=0)
    sprites.remove_row(0)
    workspace.save()
    assert (game / SET).read_bytes() == (sample / SET).read_bytes()


def test_a_row_can_bring_its_picture(cli, game, sample, larger):
    values = 'values={"SPRITE": "KNIGHT", "ACTION": "S", "DIR": "E", "FRAME": 2, "FILENAME": "BIG"}'
    cli("do", game / SET, "add_row", values, f"image={larger[0]}", "--in", "SFRAME")
    assert frames_by_action(game) == {**frames_by_action(sample), ("KNIGHT", "S", "2"): ["S-E-1", "BIG"]}
    assert dict(plain.frame_pictures(game))["KNIGHT", "BIG"] == larger[1]
    assert cli("check", game, "--json").json["problems"] == []


def differences(sample, workspace):
    return [(each.where, each.kind) for each in oldbytes.diff(sample, workspace)]


def test_diff_does_not_list_the_entries_that_a_new_one_pushes_along(sample, larger):
    workspace = oldbytes.open(sample)
    workspace.document(BUTTONS).add_entry("AXE", larger[0].read_bytes(), 0)
    assert differences(sample, workspace) == [("index[0]", "added"), ("AXE", "added")]


def test_diff_lists_another_tables_row_numbers_only_if_nothing_else_differs(sample):
    workspace = oldbytes.open(sample)
    frames = workspace.document(SET).member("SFRAME")
    frames.add_row({"SPRITE": "KNIGHT", "ACTION": "M", "DIR": "N", "FRAME": 5, "FILENAME": "M-N-1"})
    assert differences(sample, workspace) == [("SFRAME.rows[4]", "added")]

    workspace = oldbytes.open(sample)
    cell = workspace.document(SET)["SACTION.rows[1].FIRSTFRAME"]
    data = bytearray(bytes(workspace.source(SET)))
    data[data.index(cell.document.data) + cell.locations[0].stop - 1] += 1
    workspace.document(SET).replace(bytes(data))
    assert differences(sample, workspace) == [("SACTION.rows[1].FIRSTFRAME", "changed")]


def test_diff_speaks_of_a_fonts_glyphs(sample):
    workspace = oldbytes.open(sample)
    font = workspace.document("RESOURCE/FNT_STD.RES")
    e = to_png(font.member("101_e").picture())
    font.add_glyph("é", e)
    font.add_glyph("c", e, y_offset=1)
    font.remove_glyph(65)
    assert differences(sample, workspace) == [
        ('["065_A"]', "removed"),
        ('["099_c"]', "changed"),
        ("glyphs[66].y_offset", "changed"),
        ('["233"]', "added"),
    ]


def test_a_font_renders_and_takes_new_glyphs(game, larger):
    workspace = oldbytes.open(game / "RESOURCE/FNT_STD.RES")
    font = workspace.document()
    line = font.ability(HasFont).render_text("H i")
    assert (line.width, line.height) == (5 + 2 + 3 + 2 + 1, 10)
    font.member("072_H").replace_picture(larger[0].read_bytes())
    font.set_glyph(200, larger[0].read_bytes(), -3)
    font.remove_glyph(65)
    assert font.render_text("HÈ").width == 2 * larger[1][0] + 2
    assert font.get("max_width") == larger[1][0]
    assert workspace.check() == []


def gif_frames(path):
    return [frame.convert("RGBA") for frame in ImageSequence.Iterator(plain.open_image(path))]


def test_a_gif_has_the_teams_colours_and_mirrors_the_west(cli, sample, tmp_path):
    cli("sprite", "gif", sample / KNIGHT, "-o", tmp_path / "gifs", "--action", "A1", "--team", "blue")
    east, west = (gif_frames(tmp_path / f"gifs/KNIGHT-attack1-{way}.gif") for way in "EW")
    assert len(east) == 4
    assert [ImageOps.mirror(frame).tobytes() for frame in east] == [frame.tobytes() for frame in west]
    palette = (sample / "RESOURCE/PAL_STD.RES").read_bytes()[8:]
    used = {bytes(colour[:3]) for _, colour in east[0].getcolors()}
    assert palette[3 * 0xA5 :][:3] in used
    assert palette[3 * 0xE1 :][:3] not in used
    assert east[0].getpixel((0, 0))[3] == 0


def test_the_sprite_commands_say_what_there_is(cli, sample, tmp_path):
    listed = cli("sprite", "list", sample / KNIGHT, "--json").json["animations"]
    assert {each["direction"] for each in listed if each["mirrored"]} == {"SW", "W", "NW"}
    failed = cli("sprite", "gif", sample / KNIGHT, "-o", tmp_path / "a.gif", "--action", "fly", status=2)
    assert "it has move, stand, attack1, die" in failed.stderr
    cli("sprite", "gif", sample / KNIGHT, "-o", tmp_path / "a.gif", "--action", "die")
    assert len(gif_frames(tmp_path / "a.gif")) == 4
