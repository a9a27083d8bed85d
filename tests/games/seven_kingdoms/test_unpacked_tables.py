"""Tables through CSV: names in place of numbers, spreadsheets, and merges."""

import csv
import io
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes.games.seven_kingdoms._tables.dbase import Table
from oldbytes.games.seven_kingdoms._unpacked.notes import Notes
from oldbytes.games.seven_kingdoms._unpacked.sheets import SheetFile, export_table, import_tables
from tests.games.seven_kingdoms import plain

SET = "RESOURCE/STD.SET"


def sprite_references(game):
    """The name of the sprite that each number leads to."""
    tables = plain.tables(game)
    sounds = [row for row in tables["SOUNDRES"] if row["SUBJ_TYPE"] == "S"]
    numbers = [row["SUBJ_ID"] for row in sounds]
    numbers += [row[column] for row in tables["UNIT"] for column in ("SPRITE_ID", "DIE_EFF_ID")]
    numbers += [row[column] for row in tables["UNITATTK"] for column in ("BUL_SPR_ID", "EFFECT_ID")]
    return [int(number) and tables["SPRITE"][int(number) - 1]["NAME"] for number in numbers]


def frames_by_action(game):
    tables, found = plain.tables(game), {}
    for sprite in tables["SPRITE"]:
        for action in tables["SACTION"][max(int(sprite["FIRSTACT"]) - 1, 0) :][: int(sprite["ACTCOUNT"])]:
            frames = tables["SFRAME"][int(action["FIRSTFRAME"]) - 1 :][: int(action["FRAMECOUNT"])]
            found[sprite["NAME"], action["ACTION"], action["DIRID"]] = [row["FILENAME"] for row in frames]
    return found


def header(path):
    return path.read_text(encoding="utf-8-sig").splitlines()[0]


def test_no_number_is_left_to_maintain(unpacked_sample):
    assert (
        header(unpacked_sample / SET / "SFRAME.csv") == "SPRITE,ACTION,DIR,FRAME,OFFSET_X,OFFSET_Y,FILENAME"
    )
    assert header(unpacked_sample / SET / "SACTION.csv") == "SPRITE,ACTION,DIRID"
    assert not {"SPRITE_ID", "LICONPTR", "FIRSTATTK"} & set(
        header(unpacked_sample / SET / "UNIT.csv").split(",")
    )


def test_numbers_follow_rows_that_move(cli, work, sample, pack):
    def shuffle(rows):
        rows.reverse()
        rows.insert(1, {"NAME": "GHOST"})

    plain.edit_csv(work / SET / "SPRITE.csv", shuffle)
    plain.edit_csv(work / SET / "SACTION.csv", lambda rows: rows.sort(key=lambda row: row["DIRID"]))
    packed = pack(work)
    assert plain.tables(packed)["UNIT"][0]["SPRITE_ID"] == "5"
    assert sprite_references(packed) == sprite_references(sample)
    assert frames_by_action(packed) == frames_by_action(sample)
    assert cli("check", packed, "--json").json["problems"] == []


def add_frame(work, sprite, name):
    plain.enlarge(work / f"SPRITE/{sprite}.SPR/M-N-1.png", work / f"SPRITE/{sprite}.SPR/{name}.png")
    return f"{sprite},M,N,5,0,0,{name}\n"


def append(path, text):
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(text)


def test_a_row_added_at_the_end_joins_its_like(work, sample, pack):
    append(work / SET / "SFRAME.csv", add_frame(work, "KNIGHT", "EXTRA"))
    expected = frames_by_action(sample)
    expected["KNIGHT", "M", "0"].append("EXTRA")
    packed = pack(work)
    assert frames_by_action(packed) == expected
    assert set(plain.frame_pictures(packed)) > set(plain.frame_pictures(sample))


def test_a_new_unit_with_a_new_sprite(cli, work, pack):
    (work / "SPRITE/GIANT.SPR").mkdir()
    picture = plain.enlarge(work / "SPRITE/KNIGHT.SPR/S-S-1.png", work / "SPRITE/GIANT.SPR/STAND.png")
    append(work / SET / "SPRITE.csv", "GIANT,U\n")
    append(work / SET / "SACTION.csv", "GIANT,M,4\n")
    append(work / SET / "SFRAME.csv", "GIANT,M,S,1,0,0,STAND\n")
    append(work / SET / "UNIT.csv", "Giant,GIANT,VALE\n")
    packed = pack(work)
    giant = plain.tables(packed)["UNIT"][2]
    assert (giant["SPRITE_ID"], giant["RACE_ID"], giant["ATTKCOUNT"]) == ("5", "2", "")
    assert plain.frame_pictures(packed)[-1] == (("GIANT", "STAND"), picture)
    assert cli("check", packed, "--json").json["problems"] == []


def test_two_mods_merge_in_git(cli, program, work, sample, pack):
    def git(*words):
        identity = [
            "-c",
            "user.name=Modder",
            "-c",
            "user.email=modder@example.org",
            "-c",
            "commit.gpgsign=false",
        ]
        subprocess.run([program("git"), "-C", work, *identity, *words], check=True, capture_output=True)

    def insert_line(name, position, line):
        lines = (work / SET / name).read_bytes().splitlines(keepends=True)
        (work / SET / name).write_bytes(b"".join([*lines[:position], line.encode(), *lines[position:]]))

    git("init", "-b", "base")
    git("add", "-A")
    git("commit", "-m", "Unpack")
    for branch, sprite, sprite_line, frame_line in (("one", "KNIGHT", 1, 5), ("two", "ARCHER", 4, 100)):
        git("checkout", "-b", branch, "base")
        insert_line("SPRITE.csv", sprite_line, f"{branch.upper()},E\n")
        insert_line("SFRAME.csv", frame_line, add_frame(work, sprite, "EXTRA"))
        shutil.copy(work / "RESOURCE/I_BUTTON.RES/CROWN.png", work / f"RESOURCE/I_BUTTON.RES/{branch}.png")
        git("add", "-A")
        git("commit", "-m", branch)
    git("merge", "--no-edit", "one")
    packed, expected = pack(work), frames_by_action(sample)
    for sprite in ("KNIGHT", "ARCHER"):
        expected[sprite, "M", "0"].append("EXTRA")
    assert frames_by_action(packed) == expected
    assert sprite_references(packed) == sprite_references(sample)
    assert cli("info", packed / "RESOURCE/I_BUTTON.RES", "--json").json["members"][-2:] == ["ONE", "TWO"]
    assert cli("check", packed, "--json").json["problems"] == []


@pytest.mark.parametrize("change", [list.reverse, list.pop, lambda rows: rows.insert(0, {"NAME": "Page"})])
def test_moving_a_unit_is_refused(work, refusal, change):
    plain.edit_csv(work / SET / "UNIT.csv", change)
    message = refusal(work)
    assert "UNIT.csv" in message
    assert "knows that row by its number" in message


def test_a_unit_may_be_renamed_or_given_another_sprite(work, pack):
    def change(rows):
        rows[0]["SPRITE"], rows[1]["NAME"], rows[1]["TRANSUNIT"] = "ARCHER", "Bowman", "ARCHER"

    plain.edit_csv(work / SET / "UNIT.csv", change)
    units = plain.tables(pack(work))["UNIT"]
    assert (units[0]["SPRITE_ID"], units[0]["FIRSTATTK"], units[1]["NAME"]) == ("2", "2", "Bowman")
    assert units[1]["TRAUNIT_ID"] == "2"


def test_moving_other_rows_that_the_engine_knows_must_be_allowed(cli, work, tmp_path, refusal):
    plain.edit_csv(work / SET / "RACE.csv", list.reverse)
    assert "fixed-row" in refusal(work)
    cli("pack", work, tmp_path / "out", "--allow", "fixed-row")
    assert plain.tables(tmp_path / "out")["UNIT"][0]["RACE_ID"] == "2"


@pytest.mark.parametrize(
    ("column", "text", "said"),
    [
        ("NAME", "Archer of the Western Vale", "too long"),
        ("HIT_PT", "1000", "-99 to 999"),
        ("HIT_PT", "many", "expected a whole number"),
        ("NAME", "Łucznik", "code page"),
        ("NAME", "Bow\nman", "line break"),
        ("DIE_EFFECT", "SPARC", "did you mean 'SPARK'?"),
    ],
)
def test_a_bad_cell_is_named_by_file_row_and_column(work, refusal, column, text, said):
    plain.edit_csv(work / SET / "UNIT.csv", lambda rows: rows[1].update({column: text}))
    message = refusal(work)
    assert f"RESOURCE/STD.SET/UNIT.csv:3: row 2, column {column}: " in message
    assert said in message


@pytest.mark.parametrize(
    ("encoding", "settings"),
    [
        ("utf-8", {"delimiter": ";"}),
        ("utf-16", {"delimiter": "\t"}),
        ("utf-8", {"quoting": csv.QUOTE_ALL, "lineterminator": "\n"}),
    ],
)
def test_a_spreadsheets_save_packs_the_same(work, sample, pack, tree, encoding, settings):
    for path in work.rglob("*.csv"):
        rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        text = io.StringIO()
        csv.writer(text, **settings).writerows([[], *([*row, ""] for row in rows), []])
        path.write_bytes(text.getvalue().encode(encoding))
    assert tree(pack(work)) == tree(sample)


def test_an_accent_saved_apart_from_its_letter_is_joined(work, sample, pack, tree):
    plain.edit_csv(work / SET / "TOWNNAME.csv", lambda rows: rows[5].update(NAME="Be\u0301ckwater"))
    assert tree(pack(work)) == tree(sample)


def test_no_cell_is_a_formula(unpacked_sample):
    assert "'@HILL" in (unpacked_sample / SET / "TOWNNAME.csv").read_text(encoding="utf-8-sig").splitlines()


def test_numbers_that_disagree_with_their_names_are_kept_and_still_follow(cli, game, tmp_path, pack, tree):
    second_picture = list(plain.records((game / "SPRITE/KNIGHT.SPR").read_bytes()))[1]
    plain.poke(game, "UNIT", 0, "SPRITE_ID", b"2")
    plain.poke(game, "UNIT", 1, "DIE_EFF_ID", b"")
    plain.poke(game, "UNIT", 1, "FIRSTATTK", b"99")
    plain.poke(game, "SACTION", 0, "FRAMECOUNT", b"3")
    plain.poke(game, "SFRAME", 9, "SPRITE", b"ARCHER  ")
    plain.poke(game, "SFRAME", 0, "BITMAPPTR", second_picture.to_bytes(4, "little"))
    plain.poke(game, "SFRAME", 2, "BITMAPPTR", b"\1\0\0\0")
    cli("unpack", game, tmp_path / "work")
    assert tree(pack(tmp_path / "work")) == tree(game)
    plain.edit_csv(tmp_path / "work" / SET / "SPRITE.csv", lambda rows: rows.insert(0, {"NAME": "GHOST"}))
    assert plain.tables(pack(tmp_path / "work"))["UNIT"][0]["SPRITE_ID"] == "3"


def test_pointers_into_absent_files_stay_numbers(cli, game, tmp_path, pack):
    (game / "SPRITE/ARCHER.SPR").unlink()
    cli("unpack", game, tmp_path / "work")
    append(tmp_path / "work" / SET / "SFRAME.csv", "ARCHER,S,S,2,0,0,,,M-E-1\n")
    rows = [row for row in plain.tables(pack(tmp_path / "work"))["SFRAME"] if row["SPRITE"] == "ARCHER"]
    assert len({(row["BITMAPPTR"], row["WIDTH"]) for row in rows if row["FILENAME"] == "M-E-1"}) == 1
    assert [row["FILENAME"] for row in rows].count("M-E-1") == 3


def test_rows_cannot_move_without_the_table_that_counts_them(cli, tmp_path, refusal):
    parents = [("PLANT", "C", 3), ("FIRSTBMP", "N", 1), ("BMPCOUNT", "N", 1)]
    (tmp_path / "PLANT1.RES").write_bytes(plain.make_table(parents, [b" FIR10", b" OAK20"]))
    (tmp_path / "PLANTBM1.RES").write_bytes(plain.make_table(parents[:1], [b" FIR", b" OAK"]))
    cli("unpack", tmp_path / "PLANTBM1.RES", tmp_path / "work")
    plain.edit_csv(tmp_path / "work/PLANTBM1.RES.csv", list.reverse)
    assert "PLANT1.RES refers to them" in refusal(tmp_path / "work")


def test_tables_can_be_added_to_a_set(work, pack):
    (work / SET / "SUB_SPR.csv").write_text(
        "SPRITE,SUB_NO,SUB_SPRITE,OFFSET_X,OFFSET_Y\nARROW,1,SPARK,0,0\n", encoding="utf-8"
    )
    (work / SET / "CREDITS.csv").write_text("WHO,WHAT\nAda,Everything\n", encoding="utf-8")
    tables = plain.tables(pack(work))
    assert (tables["SUB_SPR"][0]["SPRITE_ID"], tables["SUB_SPR"][0]["SUB_SP_ID"]) == ("3", "4")
    assert tables["CREDITS"] == [{"WHO": "Ada", "WHAT": "Everything"}]


awkward = st.sampled_from(
    [b"", b"A", b"B", b"0", b"007", b"-0", b" 1", b"@N", b"'=1", b"\\x41", b"raw:", b"1e3"]
)
cells = (awkward | st.binary(max_size=4) | st.text(" \xa0\r\n\"',;1", max_size=4).map(str.encode)).map(
    lambda cell: cell[:4].ljust(4)
)


@settings(max_examples=200)
@given(st.data(), st.lists(st.sampled_from("CNDP"), min_size=1, max_size=3))
def test_any_cells_come_back_exactly(data, kinds):
    layout = [
        (name + "PTR" * (kind == "P"), kind.replace("P", "C"), 4)
        for name, kind in zip("ABC", kinds, strict=False)
    ]
    rows = data.draw(
        st.lists(st.tuples(st.sampled_from([b" ", b" ", b"*"]), *[cells] * len(kinds)), max_size=4)
    )
    stored = plain.make_table(layout, [b"".join(row) for row in rows], tail=data.draw(st.binary(max_size=2)))
    facts = {}
    sheet = export_table(Table.decode(stored), {}, facts, has_saves=False)
    assert import_tables([SheetFile("t.csv", sheet, "", Notes(facts, "n.json"))], {}.get) == [stored]
