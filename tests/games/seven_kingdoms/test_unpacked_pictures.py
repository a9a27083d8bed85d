"""Pictures, sounds, fonts, palettes and archives through the unpacked folder."""

import json
import shutil
import struct

import pytest
from PIL import Image

import oldbytes
from oldbytes.core import read_palette, write_palette
from tests.games.seven_kingdoms import plain

BUTTONS = "RESOURCE/I_BUTTON.RES"
KNIGHT = "SPRITE/KNIGHT.SPR"


def entries(game, name):
    return dict(plain.archive((game / name).read_bytes()))


@pytest.mark.parametrize("options", [(), ("--rebuild",)])
def test_untouched_means_identical(unpacked_sample, sample, pack, tree, options):
    assert tree(pack(unpacked_sample, *options)) == tree(sample)


def test_the_folder_is_the_same_every_time(cli, sample, unpacked_sample, tmp_path, tree):
    cli("unpack", sample, tmp_path / "again")
    assert tree(tmp_path / "again") == tree(unpacked_sample)


def test_a_png_has_the_games_indices_and_transparency(unpacked_sample, sample):
    image = plain.open_image(unpacked_sample / KNIGHT / "M-E-2.png")
    stored = dict(plain.frame_pictures(sample))["KNIGHT", "M-E-2"]
    assert (image.mode, image.info["transparency"]) == ("P", 255)
    assert (image.width, image.height, image.tobytes()) == stored
    assert 0xE1 in stored[2]
    assert "transparency" not in plain.open_image(unpacked_sample / "RESOURCE/I_IF.RES/M_MAIN.png").info


def reordered(image):
    return image.remap_palette(list(reversed(range(256))))


@pytest.mark.parametrize("resave", [lambda i: i.convert("RGB"), lambda i: i.convert("RGBA"), reordered])
def test_resaved_pictures_keep_look_alike_indices(cli, game, tmp_path, pack, tree, resave):
    blacks = plain.make_bitmap(4, 2, bytes([0, 0x90, 0xF5, 0xFF, 0xE1, 0x90, 0, 0xEC]))
    (game / BUTTONS).write_bytes(plain.make_archive([("BLACKS", blacks), *entries(game, BUTTONS).items()]))
    (game / "SCENARIO/HILLS.SCP").write_bytes(plain.make_bitmap(3, 1, bytes([0xFF, 0xF9, 0x90])))
    cli("unpack", game, tmp_path / "work")
    for path in (tmp_path / "work").rglob("*.png"):
        resave(plain.open_image(path)).save(path)
    assert tree(pack(tmp_path / "work")) == tree(game)


def test_a_repainted_pixel_is_the_only_change(work, sample, pack, tree):
    path = work / "RESOURCE/I_IF.RES/M_MAIN.png"
    image = plain.open_image(path)
    blue = tuple(image.getpalette()[3 * 0xA4 :][:3])
    image = image.convert("RGB")
    image.putpixel((5, 2), blue)
    image.save(path)
    packed, expected = tree(pack(work)), tree(sample)
    menu = bytearray(expected["RESOURCE/I_IF.RES"])
    menu[2 + 13 * 3 + 4 + 2 * 800 + 5] = 0xA4
    assert packed == {**expected, "RESOURCE/I_IF.RES": menu}


def test_a_colour_outside_the_palette_is_reported(work, refusal):
    Image.new("RGB", (2, 2), "#123456").save(work / BUTTONS / "CROWN.png")
    message = refusal(work)
    assert "CROWN.png" in message
    assert "#123456" in message


def test_run_codes_are_refused_as_colours_where_the_game_would_misread_them(work, refusal):
    image = plain.open_image(work / KNIGHT / "S-S-1.png")
    image.putpixel((3, 1), 0xF9)
    image.save(work / KNIGHT / "S-S-1.png")
    assert "S-S-1.png: the pixel at x 3, y 1 has index 249" in refusal(work)


def test_a_larger_sprite_moves_every_pointer_and_size(cli, work, sample, pack):
    larger = plain.enlarge(work / KNIGHT / "M-NE-1.png")
    packed = pack(work)
    expected = [
        (key, larger if key == ("KNIGHT", "M-NE-1") else old) for key, old in plain.frame_pictures(sample)
    ]
    assert plain.frame_pictures(packed) == expected
    assert cli("check", packed, "--json").json["problems"] == []


def test_files_dropped_in_and_deleted_become_entries(work, sample, pack):
    plain.open_image(work / BUTTONS / "CROWN.png").convert("RGBA").save(work / BUTTONS / "mine.PNG")
    (work / BUTTONS / "SHIELD.png").unlink()
    shutil.copy(work / "RESOURCE/A_WAVE1.RES/HORN.wav", work / "RESOURCE/A_WAVE1.RES/BUGLE.wav")
    packed = pack(work)
    buttons, sounds = entries(packed, BUTTONS), entries(packed, "RESOURCE/A_WAVE1.RES")
    assert list(buttons) == ["CROWN", "COINS", "TOWER", "MINE"]
    assert buttons["MINE"] == plain.make_bitmap(32, 32, plain.bitmap(buttons["CROWN"])[2])
    assert sounds["BUGLE"] == entries(sample, "RESOURCE/A_WAVE1.RES")["HORN"]


def test_a_paint_programs_own_file_is_left_out_with_a_warning(cli, work, sample, tmp_path, tree):
    (work / BUTTONS / "CROWN.xcf").write_bytes(b"gimp xcf")
    assert "CROWN.xcf" in cli("pack", work, tmp_path / "out").stderr
    assert tree(tmp_path / "out") == tree(sample)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (f"{BUTTONS}/FAR_TOO_LONG.png", "1 to 8"),
        (f"{BUTTONS}/CROWN.bmp", "same entry"),
        ("RESOURCE/A_WAVE1.RES/HORN.wav", "expected a WAV file"),
        ("RESOURCE/FNT_STD.RES/omega.png", "starts with its code"),
    ],
)
def test_a_file_that_cannot_be_an_entry_is_refused(work, refusal, name, said):
    shutil.copy(work / BUTTONS / "CROWN.png", work / name)
    message = refusal(work)
    assert name in message
    assert said in message


def test_a_sound_that_the_game_cannot_play_is_refused(work, refusal):
    path = work / "RESOURCE/A_WAVE1.RES/HORN.wav"
    path.write_bytes(path.read_bytes()[:34] + struct.pack("<H", 24) + path.read_bytes()[36:])
    assert "24 bits" in refusal(work)


@pytest.mark.parametrize(
    ("name", "suffix", "wanted"),
    [
        ("RESOURCE/I_IF.RES/SWRD-1.png", ".JPG", "PNG"),
        ("RESOURCE/FNT_STD.RES/065_A.png", ".webp", "PNG"),
        ("SCENARIO/HILLS.SCP.png", ".jpeg", "PNG"),
        ("RESOURCE/A_WAVE1.RES/HORN.wav", ".mp3", "WAV"),
        ("RESOURCE/STD.SET/TOWNNAME.csv", ".xlsx", "CSV"),
        ("RESOURCE/LOCALE.RES.csv", ".ods", "CSV"),
    ],
)
def test_a_file_saved_in_another_format_does_not_pass_for_deleted(work, refusal, name, suffix, wanted):
    renamed = (work / name).rename((work / name).with_suffix(suffix))
    assert f"{renamed.name}: pack does not read this format; save it as {wanted}" in refusal(work)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
@pytest.mark.parametrize("folder", [KNIGHT, "RESOURCE/I_CURSOR.RES", "RESOURCE/FNT_STD.RES"])
def test_a_flattened_picture_is_refused(work, refusal, folder, mode):
    path = sorted((work / folder).glob("*.png"))[-1]
    image = plain.open_image(path).convert("RGBA")
    flattened = Image.new("RGB", image.size)
    flattened.paste(image, mask=image)
    flattened.convert(mode, palette=Image.Palette.ADAPTIVE).save(path)
    assert f"{path.name}: error: it has lost its transparency" in refusal(work)


def test_a_button_is_known_to_have_had_transparency(work, refusal):
    path = next(
        each
        for each in (work / "RESOURCE/I_BUTTON.RES").glob("*.png")
        if 255 in plain.open_image(each).tobytes()
    )
    Image.new("RGB", plain.open_image(path).size).save(path)
    assert f"{path.name}: error: it has lost its transparency" in refusal(work)


def test_a_short_palette_replaces_only_the_first_colours(game):
    document = oldbytes.open(game).document("RESOURCE/PAL_STD.RES")
    old = document.palette()
    document.replace_palette(write_palette(b"\1\2\3" * 16))
    assert document.palette() == b"\1\2\3" * 16 + old[48:]


def test_a_palette_of_16_colours_does_not_blacken_the_rest(work, refusal):
    path = work / "RESOURCE/PAL_STD.RES.gpl"
    path.write_bytes(write_palette(read_palette(path.read_bytes())[:48]))
    assert "it has 16 colours, and the game needs all 256" in refusal(work)


def test_a_sound_with_an_editors_own_chunks_is_stored_as_it_is(work, pack):
    path = work / "RESOURCE/A_WAVE1.RES/HORN.wav"
    body = b"WAVEJUNK\4\0\0\0abcd" + path.read_bytes()[12:] + b"LIST\4\0\0\0INFO"
    path.write_bytes(sound := b"RIFF" + struct.pack("<I", len(body)) + body)
    assert dict(plain.archive((pack(work) / "RESOURCE/A_WAVE1.RES").read_bytes()))["HORN"] == sound


def test_deleting_a_picture_that_a_row_uses_is_refused(work, refusal):
    (work / KNIGHT / "M-N-2.png").unlink()
    assert "SFRAME.csv:3: row 2, column FILENAME: SPRITE/KNIGHT.SPR has no picture M-N-2" in refusal(work)


def test_whole_files_can_be_added_and_deleted(work, sample, pack, tree):
    shutil.copytree(work / "RESOURCE/FNT_STD.RES", work / "RESOURCE/FNT_STD_88593.RES")
    shutil.copy(work / "SCENARIO/HILLS.SCP.png", work / "SCENARIO/VALE.SCP.png")
    (work / "SCENARIO/HILLS.SCT.txt").rename(work / "SCENARIO/VALE.SCT.txt")
    expected = tree(sample)
    expected["RESOURCE/FNT_STD_88593.RES"] = expected["RESOURCE/FNT_STD.RES"]
    expected["SCENARIO/VALE.SCP"] = expected["SCENARIO/HILLS.SCP"]
    expected["SCENARIO/VALE.SCT"] = expected.pop("SCENARIO/HILLS.SCT")
    assert tree(pack(work)) == expected


def test_a_file_that_looks_unpacked_already_is_only_copied(cli, game, tmp_path, pack, tree):
    (game / "SCENARIO/HILLS.SCP.png").write_bytes(b"somebody's export")
    (game / "SCENARIO/OTHER.SCP.png").write_bytes(b"another")
    cli("unpack", game, tmp_path / "work")
    assert tree(pack(tmp_path / "work")) == tree(game)


def test_editing_the_palette_leaves_the_pictures_indices_alone(work, sample, pack, tree):
    path = work / "RESOURCE/PAL_STD.RES.gpl"
    lines = path.read_text(encoding="utf-8").splitlines()
    lines[4 + 1] = "1 2 3 ink"
    path.write_text("\r\n".join(lines), encoding="utf-8")
    expected = tree(sample)
    palette = expected["RESOURCE/PAL_STD.RES"]
    assert tree(pack(work)) == {**expected, "RESOURCE/PAL_STD.RES": palette[:11] + b"\1\2\3" + palette[14:]}


def test_glyphs_can_be_redrawn_added_and_removed(cli, work, pack):
    font = work / "RESOURCE/FNT_STD.RES"
    shutil.copy(font / "101_e.png", font / "233.png")
    width, height, pixels = plain.enlarge(font / "065_A.png")
    (font / "066_B.png").unlink()
    plain.edit_csv(font / "glyphs.csv", lambda rows: rows[0].update(Y_OFFSET="-2"))
    packed = pack(work) / "RESOURCE/FNT_STD.RES"
    cli("check", packed)
    document = oldbytes.open(packed).document()
    assert [document.get(name) for name in ("max_width", "max_height", "last_code")] == [width, height, 233]
    assert document.get("065_A.pixels") == pixels
    assert document.get("glyphs[0].y_offset") == -2
    assert document.get(f"glyphs[{233 - 33}].y_offset") == document.get(f"glyphs[{101 - 33}].y_offset")
    assert document.get(f"glyphs[{66 - 33}]") == {"y_offset": 0, "width": 0, "height": 0, "offset": 0}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_survives_an_editor(work, sample, pack, encoding):
    path = work / "RESOURCE/HELP.RES.txt"
    path.write_bytes(
        path.read_bytes().decode().replace("\r\n", "\n").replace("King", "Köng").encode(encoding)
    )
    expected = (sample / "RESOURCE/HELP.RES").read_bytes().replace(b"King", b"K\xf6ng")
    assert (pack(work) / "RESOURCE/HELP.RES").read_bytes() == expected


@pytest.mark.parametrize(
    ("stored", "saved", "packed"),
    [
        (b"a\r\nb\r\n", "a\nb\r\nc\r", b"a\r\nb\r\nc\r\n"),
        (b"a\nb\n", "a\r\nb\r\n", b"a\nb\n"),
        (b"a\nb\r\n", "a\nc\r\n", b"a\nc\r\n"),
        (b"a\nb\r\n", "a\nb\n", b"a\r\nb\r\n"),
        (b"a\rb", "a\rb", b"a\rb"),
        (b"Caf\xe9", "Cafe\u0301", b"Caf\xe9"),
    ],
)
def test_a_text_gets_back_its_line_ends_and_accents(cli, tmp_path, pack, stored, saved, packed):
    (tmp_path / "HELP.RES").write_bytes(stored)
    cli("unpack", tmp_path / "HELP.RES", tmp_path / "work")
    (tmp_path / "work/HELP.RES.txt").write_bytes(saved.encode())
    assert pack(tmp_path / "work").read_bytes() == packed


ODD_ENTRIES = [
    ("../x", b"up\nand out"),
    ("CON", b"\0\1"),
    (b"A\0junk", plain.make_bitmap(1, 1, b"\7")),
    ("A", b"RIFF, but no sound"),
    ("a", b""),
    ("", b""),
    ("NINECHARS", plain.make_bitmap(0, 0, b"")),
    ("_index", b"caf\xe9\r\n\x1a"),
    ("a\\b:\xe9.", plain.make_bitmap(9, 1, b"\xfe\xfe\xf8\x04\1")),
]


def test_junk_and_hostile_names_stay_inside_and_come_back(cli, tmp_path, pack):
    data = plain.make_archive(ODD_ENTRIES, end_name=b"END\0x", tail=b"tail")
    (tmp_path / "odd.res").write_bytes(data)
    cli("unpack", tmp_path / "odd.res", tmp_path / "deep/work")
    assert [path.name for path in (tmp_path / "deep").iterdir()] == ["work"]
    assert len(list((tmp_path / "deep/work/odd.res").iterdir())) == len(ODD_ENTRIES) + 1
    assert pack(tmp_path / "deep/work").read_bytes() == data
    rebuilt = plain.archive(pack(tmp_path / "deep/work", "--rebuild").read_bytes())
    assert rebuilt[-1][1] == plain.make_bitmap(9, 1, b"\xf8\x08\1")
    assert rebuilt[:-1] == plain.archive(data)[:-1]


def test_every_part_of_a_game_comes_back_alone(cli, sample, tmp_path, pack, tree):
    for number, part in enumerate([sample / "RESOURCE", sample / "SPRITE", *sample.glob("*/*")]):
        cli("unpack", part, tmp_path / f"work{number}")
        packed = pack(tmp_path / f"work{number}")
        assert tree(packed) == tree(part) if part.is_dir() else packed.read_bytes() == part.read_bytes()


def test_one_file_finds_its_games_colours_and_names(cli, sample, unpacked_sample, tmp_path):
    cli("unpack", sample / KNIGHT, tmp_path / "work")
    alone, together = tmp_path / "work/KNIGHT.SPR/D-N-1.png", unpacked_sample / KNIGHT / "D-N-1.png"
    assert alone.read_bytes() == together.read_bytes()


def test_pictures_cannot_move_without_their_table(cli, sample, tmp_path, refusal):
    cli("unpack", sample / "SPRITE", tmp_path / "work")
    plain.enlarge(tmp_path / "work/KNIGHT.SPR/M-N-1.png")
    assert "RESOURCE/STD.SET points at it" in refusal(tmp_path / "work")


def test_a_file_from_no_game_is_grey_and_its_pictures_move_only_if_allowed(cli, sample, tmp_path, refusal):
    shutil.copy(sample / KNIGHT, tmp_path)
    assert "no-palette" in cli("unpack", tmp_path / "KNIGHT.SPR", tmp_path / "work").stderr
    larger = plain.enlarge(tmp_path / "work/KNIGHT.SPR/0000.png")
    assert "table-not-here" in refusal(tmp_path / "work")
    cli("pack", tmp_path / "work", tmp_path / "NEW.SPR", "--allow", "table-not-here")
    assert plain.bitmap(plain.records((tmp_path / "NEW.SPR").read_bytes())[0]) == larger


def test_a_game_in_lower_case_works(cli, sample, tmp_path, pack, tree):
    for name, data in tree(sample).items():
        (tmp_path / "lower" / name.lower()).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "lower" / name.lower()).write_bytes(data)
    cli("unpack", tmp_path / "lower", tmp_path / "work")
    plain.enlarge(tmp_path / "work/sprite/knight.spr/M-N-1.png")
    assert cli("check", pack(tmp_path / "work"), "--json").json["problems"] == []


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"entries": 3},
        {"entries": [7]},
        {"tail": "?"},
        {"entries": [{"file": "CROWN.png", "form": "x"}]},
    ],
)
def test_damaged_notes_are_refused_by_name(work, refusal, change):
    path = work / BUTTONS / "_index.json"
    path.write_text(json.dumps({**json.loads(path.read_bytes()), **change}), encoding="utf-8")
    assert "I_BUTTON.RES/_index.json" in refusal(work)
