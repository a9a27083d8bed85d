"""What ``check`` finds in and between a game's files."""

import shutil

import pytest

from tests.games.seven_kingdoms import plain

SET = "RESOURCE/STD.SET"


@pytest.fixture
def found(cli):
    def run(path):
        problems = cli("check", path, "--json", status=None).json["problems"]
        return [(problem["code"], problem["file"], problem["where"]) for problem in problems]

    return run


def change_entries(path, change):
    entries = plain.archive(path.read_bytes())
    path.write_bytes(plain.make_archive(change(entries)))


def test_the_sample_is_clean(found, sample):
    assert found(sample) == []


@pytest.mark.parametrize(
    ("table", "row", "column", "cell", "code"),
    [
        ("SFRAME", 3, "BITMAPPTR", b"\5\0\0\0", "bad-pointer"),
        ("UNIT", 1, "LICONPTR", b"    ", "bad-pointer"),
        ("SFRAME", 3, "WIDTH", b"1", "wrong-picture-size"),
        ("SACTION", 2, "FIRSTFRAME", b"9999", "bad-row-range"),
        ("UNIT", 0, "SPRITE_ID", b"-1", "bad-row-range"),
        ("UNITATTK", 1, "BUL_SPR_ID", b"4", "wrong-row"),
        ("UNITATTK", 1, "BUL_SPR_ID", b"0", "wrong-row"),
        ("SOUNDRES", 1, "FILENAME", b"SILENCE ", "missing-sound"),
    ],
)
def test_a_wrong_cell_is_found_where_it_is(found, game, table, row, column, cell, code):
    plain.poke(game, table, row, column, cell)
    assert found(game) == [(code, SET, f"{table}.rows[{row}].{column}")]


def test_a_pointer_is_checked_from_either_file_alone(found, game):
    plain.poke(game, "SFRAME", 0, "BITMAPPTR", b"\5\0\0\0")
    expected = [("bad-pointer", SET, "SFRAME.rows[0].BITMAPPTR")]
    assert found(game / SET) == found(game / "SPRITE/KNIGHT.SPR") == expected


def test_frames_that_no_action_reaches_are_found(found, game):
    plain.poke(game, "SACTION", 0, "FRAMECOUNT", b"3")
    assert found(game) == [("unused-row", SET, "SFRAME.rows[3].SPRITE")]


def test_two_rows_with_one_name_are_found(cli, found, game):
    cli("do", game / SET, "add_row", 'values={"NAME": "arrow"}', "--in", "SPRITE", "--allow", "duplicate-row")
    assert found(game) == [("duplicate-row", SET, "SPRITE.rows[4].NAME")]


def test_missing_files_are_found(found, game):
    (game / "RESOURCE/I_RACE.RES").unlink()
    (game / "RESOURCE/A_WAVE1.RES").unlink()
    assert sorted(found(game)) == [
        ("missing-file", SET, "RACE.rows[0].ICONPTR"),
        ("missing-sound", SET, "SOUNDRES.rows[0].FILENAME"),
    ]


def test_part_of_a_game_is_one_warning_and_its_own_faults(cli, game, tmp_path):
    plain.poke(game, "SACTION", 2, "FIRSTFRAME", b"9999")
    (part := tmp_path / "part").mkdir()
    shutil.copy(game / SET, part)
    problems = cli("check", part, "--json", status=1).json["problems"]
    assert [(problem["code"], problem["severity"]) for problem in problems] == [
        ("bad-row-range", "error"),
        ("part-of-a-game", "warning"),
    ]
    assert "KNIGHT.SPR" in problems[1]["message"]


def test_a_languages_missing_fonts_are_named(cli, game):
    row = 'values={"LANG": "eo", "FONTSET": "88593"}'
    cli("do", game / "RESOURCE/LOCALE.RES", "add_row", row, "--allow", "missing-font")
    shutil.copy(game / "RESOURCE/FNT_STD.RES", game / "RESOURCE/fnt_std_88593.res")
    [problem] = cli("check", game, "--json", status=1).json["problems"]
    assert problem["code"] == "missing-font"
    assert "FNT_SAN_88593.RES" in problem["message"]
    assert "FNT_STD" not in problem["message"]


@pytest.mark.parametrize("layout", [[("NAME", "C", 16)], [("ID", "N", 2), ("NAME", "C", 15)]])
def test_changed_columns_are_found(found, game, layout):
    change_entries(
        game / SET, lambda old: list({**dict(old), "TOWNNAME": plain.make_table(layout, [])}.items())
    )
    assert found(game) == [("changed-columns", SET, "TOWNNAME.header.columns")]


def test_tables_that_the_engine_never_opens_are_left_alone(found, game):
    stale = plain.make_table([("FILENAME", "C", 1), ("BITMAPPTR", "C", 4)], [b" A\5\0\0\0"])
    change_entries(game / SET, lambda old: [*old, ("HILL", stale)])
    assert found(game) == []


def test_faults_in_an_archive_are_found(found, game):
    name = "RESOURCE/I_BUTTON.RES"
    change_entries(game / name, lambda old: [*old, old[0], ("CUT", old[1][1][:-3])])
    assert found(game) == [("duplicate-name", name, "index[4].name"), ("bad-picture", name, "CUT.pixels")]


def test_a_damaged_table_is_one_problem(found, game):
    change_entries(
        game / SET, lambda old: [(name, data[:-9] if name == "SPRITE" else data) for name, data in old]
    )
    assert found(game) == [("malformed", SET, "SPRITE.rows")]


def test_a_backup_of_the_set_is_warned_of(found, game):
    shutil.copy(game / SET, game / "RESOURCE/OLD.SET")
    assert found(game) == [("stray-set", "RESOURCE/OLD.SET", "HEADER.rows[0].CODE")]
