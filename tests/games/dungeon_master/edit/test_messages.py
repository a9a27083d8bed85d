"""Translation."""

import csv

import pytest

from oldbytes import Error
from oldbytes.games.dungeon_master._model.dungeon import stored_text
from tests.games.dungeon_master.dungeons import SETTINGS, from_text, opened, small_bytes, through_text

ROOM = "squares\n| # .\n| . .\n"


def japanese():
    things = 'at 0,0\n text\n  "金庫室"\nat 1,0\n text\n  "ようこそ"\nat 0,1\n champion male\n  "KEN"\n'
    return from_text(ROOM + things, settings=SETTINGS + "japanese yes\n").build()


def test_export_and_import(cli, tmp_path):
    (file := tmp_path / "d").write_bytes(small_bytes())
    cli("text", "export", file, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    assert [row["source"] for row in rows] == [
        "KEEP OUT",
        "OSRIC\nTHE PLAIN",
        "WHO GOES THERE?",
        "TWO\nLINES",
    ]
    new = ["DEFENSE\nD ENTRER", "OSRIK\nLE SIMPLE", "QUI VA LA?", "DEUX\nLIGNES"]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"translation": text} for row, text in zip(rows, new, strict=True))
    cli("text", "import", file, tmp_path / "t.csv", "-o", tmp_path / "fr")
    before, after = opened(small_bytes()), opened((tmp_path / "fr").read_bytes())
    assert [message.text for message in after.messages()] == new
    assert after.get("texts[1]").split("\n")[2:] == before.get("texts[1]").split("\n")[2:]
    assert not list(after.problems())


@pytest.mark.parametrize(
    ("index", "text", "code"),
    [
        (0, "ВХОД", "unencodable"),
        (0, "金庫室", "unencodable"),
        (0, "FIFTEEN LETTERS", "line-too-long"),
        (0, "A\nB\nC\nD\nE", "too-many-lines"),
        (1, "OSRIC\nX\n\nM\nPPPP", "champion-statistics"),
        (1, "OSRICUSS", "line-too-long"),
        (1, "OSRIC\nTHE VERY PLAIN\nINDEED", "line-too-long"),
        (3, "ONE LINE", "too-few-lines"),
        (3, "SIXTEEN  LETTERS\nB", "line-too-long"),
        (3, "A\n" * 8 + "B", "too-many-lines"),
        (9, "NOBODY", "not-found"),
    ],
)
def test_what_is_refused(index, text, code):
    document, texts = opened(small_bytes()), {f"texts[{index}]": text}
    (problem,) = document.check_translations(texts)
    assert (problem.code, problem.severity, problem.where) == (code, "error", f"texts[{index}]")
    with pytest.raises(Error):
        document.translate(texts)
    assert document.data == small_bytes()


def test_what_just_fits_and_what_is_doubtful():
    document = opened(small_bytes())
    full = {
        "texts[0]": "\n".join(["X" * 14] * 4),
        "texts[3]": "\n".join(["X" * 15] * 8),
        "texts[2]": "X" * 40,
    }
    assert document.check_translations(full) == []
    assert [(it.code, it.severity) for it in document.check_translations({"texts[0]": "Room 7"})] == [
        ("unsure-letters", "warning")
    ]


def test_text_is_put_in_capitals_without_accents_and_walls_show_no_question_marks():
    document = opened(small_bytes())
    document.translate({"texts[0]": "Entrée\nStraße\nŁo\u0301dź\nœuvre"})
    assert next(iter(document.messages())).text == "ENTREE\nSTRASSE\nLODZ\nOEUVRE"
    (problem,) = document.check_translations({"texts[0]": "WHO?", "texts[2]": "WHO?"})
    assert (problem.where, problem.severity, "wall" in problem.message) == ("texts[0]", "warning", True)


def test_running_out_of_offsets_is_found_before_anything_is_written():
    document = opened(small_bytes())
    document.set("things.text[0].next", "end")
    document.set("maps[0].squares[2][0]", 0x30)
    assert [it.code for it in document.check_translations({"texts[0]": "X" * 25000})] == ["text-space"]


def test_japanese():
    document = opened(japanese())
    assert stored_text(document.parse(), 0).text == "ILOAIMMJIOLK"
    assert [message.text for message in document.messages()] == ["金庫室", "ようこそ", "KEN"]
    assert through_text(japanese()) == japanese()
    assert [it.code for it in document.check_translations({"texts[0]": "宝" * 8})] == ["line-too-long"]
    assert [it.code for it in document.check_translations({"texts[0]": "é", "texts[2]": "健"})] == [
        "unencodable"
    ] * 2
    document.translate({"texts[0]": "Vault, 2"})
    assert stored_text(document.parse(), 0).text.startswith("FGGB")
    assert document.get("texts[0]") == "Vault, 2"


def test_a_dungeon_translated_out_of_japanese_is_still_read_as_shift_jis():
    document = opened(japanese())
    document.translate({"texts[0]": "VAULT", "texts[1]": "Welcome, friends"})
    assert [message.text for message in opened(document.data).messages()] == [
        "VAULT",
        "Welcome, friends",
        "KEN",
    ]


def test_english_that_could_be_shift_jis_is_not():
    data = from_text(ROOM + 'at 0,0\n text\n  "IDEA"\nat 1,0\n text\n  "FACE"\n').build()
    assert opened(data).get("texts") == ["IDEA", "FACE"]


def test_the_parts_of_an_ending_keep_their_order_letter():
    document = opened(from_text(ROOM + 'at 1,0\n text\n  "BTHE END"\n text\n  "AWELL DONE"\n').build())
    assert [it.code for it in document.check_translations({"texts[0]": "FIN"})] == ["ending-order"]


def test_the_shortest_scroll_and_the_longest_names_of_a_champion():
    def codes(index, text):
        return [it.code for it in opened(small_bytes()).check_translations({f"texts[{index}]": text})]

    assert codes(3, "A\nB") == codes(1, f"{'N' * 7}\n{'T' * 19}") == []
    assert codes(1, f"{'N' * 8}\nT") == codes(1, f"N\n{'T' * 20}") == ["line-too-long"]
