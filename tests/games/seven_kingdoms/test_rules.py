"""What would crash or garble the game is refused, unless it is allowed."""

import struct

import pytest
from PIL import Image

from oldbytes.games.seven_kingdoms._tables.cells import Column
from tests.games.seven_kingdoms import plain

SET = "RESOURCE/STD.SET"
HORN = "RESOURCE/A_WAVE1.RES/HORN.wav"


def rows_of(table, change):
    return lambda work: plain.edit_csv(work / SET / f"{table}.csv", change)


def bytes_of(name, change):
    return lambda work: (work / name).write_bytes(change((work / name).read_bytes()))


def new_table(table, header, lines):
    return lambda work: (work / SET / f"{table}.csv").write_text("\n".join([header, *lines]), "utf-8")


def odd_chunk(wav):
    body = b"WAVEJUNK\3\0\0\0abc\0" + wav[12:]
    return b"RIFF" + struct.pack("<I", len(body)) + body


BUILD = "FIRM,RACE,FULL_SIZE,UNDERC_BMP,UNDERC_MAX,IDLE_BMP,GROUND_BMP,FIRSTFRAME,FRAMECOUNT"


def add_sums(rows):
    rows.append({**rows[0], "NAME": "THIRD"})
    rows.append(
        {"NAME": "Summe", **{name: sum(int(row[name]) for row in rows) for name in ("SPEED", "FRAMESTEP")}}
    )


FAULTS = {
    "a deleted entry": ("missing-entry", lambda work: (work / "RESOURCE/I_IF.RES/SWRD-1.png").unlink()),
    "a deleted file": ("missing-file", lambda work: (work / "RESOURCE/HELP.RES.txt").unlink()),
    "a deleted sound": ("missing-sound", lambda work: (work / HORN).unlink()),
    "201 topics": ("too-many", bytes_of("RESOURCE/HELP.RES.txt", lambda text: text + b"A\nB\nC\n~\n" * 199)),
    "a small menu": (
        "wrong-picture-size",
        lambda work: Image.new("RGB", (640, 480)).save(work / "RESOURCE/I_IF.RES/M_MAIN.png"),
    ),
    "a padded chunk": ("bad-sound", bytes_of(HORN, odd_chunk)),
    "a rate of 0": ("bad-sound", bytes_of(HORN, lambda wav: wav[:24] + bytes(4) + wav[28:])),
    "12 frames": ("out-of-range", new_table("FBUILD", BUILD, ["CAMP,,,,,,,1,12"])),
    "26 slots": (
        "out-of-range",
        new_table("TOWNLAY", "CODE,GROUNDNAME,FIRSTSLOT,SLOTCOUNT,BUILDCOUNT", ["A,,1,26,1"]),
    ),
    "256 names": ("too-many", new_table("RACENAME", "NAME", ["@1HILL", *(f"N{n}" for n in range(256))])),
    "sorted names": ("bad-group", new_table("RACENAME", "NAME", ["@1HILL", "@1VALE", "Ann", "Bob"])),
    "a far offset": ("out-of-range", rows_of("SFRAME", lambda rows: rows[0].update(OFFSET_X="128"))),
    "an action": ("unknown-action", rows_of("SACTION", lambda rows: rows[0].update(ACTION="A4"))),
    "a direction": ("unknown-action", rows_of("SACTION", lambda rows: rows[0].update(DIRID="24"))),
    "a total": (
        "incomplete-row",
        rows_of("UNIT", lambda rows: rows.append({"NAME": "Total", "HIT_PT": 320})),
    ),
    "a total of sprites": ("incomplete-row", rows_of("SPRITE", lambda rows: rows.append({"NAME": "Total"}))),
    "sums": ("incomplete-row", rows_of("SPRITE", add_sums)),
    "both sides": ("duplicate-row", rows_of("UNIT", lambda rows: rows.append({**rows[1], "HIT_PT": 99}))),
    "a frame twice": ("duplicate-row", rows_of("SFRAME", lambda rows: rows.insert(0, rows[0]))),
    "a column": ("unknown-column", rows_of("UNIT", lambda rows: rows[0].update(MANA="5"))),
}


@pytest.mark.parametrize(("code", "change"), FAULTS.values(), ids=FAULTS)
def test_pack_refuses_a_fault_unless_it_is_allowed(cli, work, tmp_path, code, change):
    change(work)
    problems = cli("pack", work, tmp_path / "mod", "--json", status=2).json["problems"]
    assert {problem["code"] for problem in problems} == {code}
    assert not (tmp_path / "mod").exists()
    assert code in cli("pack", work, tmp_path / "mod", "--allow", code).stderr


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("out-of-range", ("set", SET, "SFRAME.rows[0].OFFSET_Y", "200")),
        ("out-of-order", ("set", SET, "SFRAME.rows[0].FRAME", "9")),
        ("bad-row-range", ("set", SET, "UNIT.rows[0].SPRITE_ID", "99")),
        ("bad-pointer", ("set", SET, "SFRAME.rows[0].BITMAPPTR", "1")),
        ("missing-entry", ("do", "RESOURCE/I_IF.RES", "remove_entry", "name=SWRD-1")),
    ],
)
def test_an_edit_in_place_is_refused_too(cli, game, sample, tree, code, words):
    assert code in cli(words[0], game / words[1], *words[2:], status=2).stderr
    assert tree(game) == tree(sample)


def test_check_reports_a_fault_that_was_allowed_and_other_edits_go_on(cli, game):
    cli("set", game / SET, "SFRAME.rows[0].OFFSET_Y", "200", "--allow", "out-of-range")
    cli("set", game / SET, "UNIT.rows[0].HIT_PT", "250")
    [problem] = cli("check", game, "--json", status=1).json["problems"]
    assert (problem["code"], problem["where"]) == ("out-of-range", "SFRAME.rows[0].OFFSET_Y")


def test_sorted_frames_still_play_in_the_order_of_their_numbers(work, pack, sample):
    def animations(game):
        tables = plain.tables(game)
        runs = ((int(row["FIRSTFRAME"]) - 1, int(row["FRAMECOUNT"])) for row in tables["SACTION"])
        return [tables["SFRAME"][first : first + count] for first, count in runs]

    plain.edit_csv(work / SET / "SFRAME.csv", lambda rows: rows.sort(key=lambda row: -int(row["FRAME"])))
    assert animations(pack(work)) == animations(sample)


def test_frames_that_came_out_of_order_stay_so(cli, game, tmp_path, pack, tree):
    plain.poke(game, "SFRAME", 0, "FRAME", b"9")
    cli("unpack", game, tmp_path / "again")
    assert tree(pack(tmp_path / "again")) == tree(game)


def test_thorns_are_stored_as_the_engine_reads_them():
    column = Column("NAME", "C", 3, encoding="cp850")
    assert (column.cell("Þór"), column.text(b"\xe8")) == (b"\xe7\xa2r", "þ")


def test_an_edited_text_is_said_to_lose_its_translations(cli, game, tmp_path):
    help_text = "CROWN\r\nKing\r\nHide him.\r\n~\r\n"
    assert "untranslated" not in cli("set", game / "RESOURCE/HELP.RES", "text", help_text * 2).stderr
    cli("do", game / "RESOURCE/LOCALE.RES", "add_row", 'values={"LANG": "de"}')
    assert "untranslated" in cli("set", game / "RESOURCE/HELP.RES", "text", help_text).stderr
    cli("unpack", game, work := tmp_path / "again")
    assert "untranslated" not in cli("pack", work, tmp_path / "mod").stderr
    bytes_of("RESOURCE/HELP.RES.txt", lambda text: text.replace(b"Hide", b"Arm"))(work)
    assert "untranslated" in cli("pack", work, tmp_path / "mod").stderr
