"""PO, CSV and XLSX, as we write them and as people save them."""

import csv
import datetime
import re
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oldbytes
from oldbytes.translate import Entry, read_entries, write_entries
from oldbytes.translate._exchange import xlsx

ENTRIES = [
    Entry("a1", "Good\\nmorning.", '=_= "Guten"\nMorgen', speaker="Ann", status="done", notes="one\ntwo"),
    Entry("MAR1", " 1-2 ", "'tis 007", context="a hint", status="stale"),
    Entry("a3", "表\x01\u2028x", "- 3/4"),
]
TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\0"), min_size=1, max_size=20)


@pytest.mark.parametrize("suffix", [".po", ".csv", ".xlsx"])
def test_entries_come_back(tmp_path, suffix):
    write_entries(tmp_path / f"t{suffix}", ENTRIES)
    assert read_entries(tmp_path / f"t{suffix}") == ENTRIES


@pytest.mark.parametrize("suffix", [".po", ".csv", ".xlsx"])
@settings(max_examples=15)
@given(st.lists(st.tuples(TEXT, TEXT), max_size=12))
def test_any_text_comes_back(tmp_path_factory, suffix, pairs):
    path = tmp_path_factory.mktemp("any") / f"t{suffix}"
    entries = [Entry(f"m{number}", *pair) for number, pair in enumerate(pairs)]
    write_entries(path, entries)
    assert read_entries(path) == entries


def test_no_cell_is_a_formula(tmp_path):
    write_entries(tmp_path / "t.xlsx", ENTRIES)
    write_entries(tmp_path / "t.csv", ENTRIES)
    cell = openpyxl.load_workbook(tmp_path / "t.xlsx").active["D2"]
    assert (cell.data_type, cell.number_format, cell.value[:3]) == ("s", "@", "=_=")
    assert "\"'=_=" in (tmp_path / "t.csv").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_sheet_as_a_person_saved_it(tmp_path, encoding, separator):
    rows = [["Our project", "", ""], ["", "", ""], ["Translation", "Editor", " ID"], ["Café", "Kim", "a1 "]]
    (tmp_path / "t.csv").write_bytes("\r\n".join(map(separator.join, rows)).encode(encoding))
    assert read_entries(tmp_path / "t.csv") == [Entry("a1", "", "Café", extra={"Editor": "Kim"})]


def workbook(path, **tabs):
    book = openpyxl.Workbook()
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_with_tabs_titles_numbers_and_a_typed_formula(tmp_path):
    path = workbook(
        tmp_path / "t.xlsx",
        glossary=[["source", "translation"], ["cat", "chat"]],
        first=[["Chapter one"], [], ["translation", "id"], ["=^.^=", "a1"], [12.0, "a2"]],
        second=[["id", "translation", "done on"], ["b1", "Oui", datetime.date(2020, 1, 2)]],
    )
    assert [(e.id, e.translation) for e in read_entries(path)] == [
        ("a1", "=^.^="),
        ("a2", "12"),
        ("b1", "Oui"),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["id", "translation"], ["a1", datetime.date(2020, 3, 4)]], "turned the translation into the date"),
        ([["id", "translation"], ["a1", 0.5]], "turned the translation into the date or number 0.5"),
        ([["id", "translation"], ["a1", True]], "into the date or number TRUE"),
        ([["id", "translation"], ["a1", "#NAME?"]], "took the translation for a formula"),
        ([["id", "translation"], ["a1", "#¿NOMBRE?"]], "took the translation for a formula"),
        ([["ï»¿id", "translation"], ["a1", "CafÃ©"]], "opened as Western text"),
        ([["id", "source", "French"], ["a1", "x", "y"]], "lacks the column translation"),
        ([["nothing"]], "no header row"),
    ],
)
def test_a_spoiled_workbook_is_explained(tmp_path, rows, cause):
    with pytest.raises(oldbytes.Error, match=cause):
        read_entries(workbook(tmp_path / "t.xlsx", only=rows))


def test_a_row_that_is_out_of_order_is_not_passed_over(tmp_path):
    write_entries(tmp_path / "sound.xlsx", ENTRIES)
    with ZipFile(tmp_path / "sound.xlsx") as sound, ZipFile(tmp_path / "t.xlsx", "w") as damaged:
        for name in sound.namelist():
            damaged.writestr(name, re.sub(rb'( r="[A-Z]?)2"', rb'\g<1>9"', sound.read(name)))
    with pytest.raises(oldbytes.Error, match=r"t\.xlsx:9: .* out of order"):
        read_entries(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.po", b'msgctxt "a"\nmsgid "x"\nmsgstr "open\n', "t.po:3: expected a comment or a string"),
        ("t.po", b'msgctxt "a"\nmsgid "x"\nmsgstr "\\m{A}"\n', "t.po:3: .* written twice"),
        ("t.po", b'msgctxt "a"\nmsgid "x"\nmsgstr "Caf\\303\\251"\n', "t.po:3: .* msgcat --no-escape"),
        ("t.po", b'msgctxt "a"\nmsgstr "x"\n', "t.po:2: expected msgctxt, msgid and msgstr"),
        ("t.po", b'<<<<<<< HEAD\nmsgid "x"\n=======\n', "merge conflict"),
        ("t.csv", "id,translation\na,Café".encode("cp1252"), "t.csv:2: .*save the file as UTF-8"),
        ("t.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("t.xlsx", b"id,translation", "not an .xlsx workbook"),
        ("t.ods", b"", "expected a translation file .* use .xlsx"),
        ("t.csv", "ï»¿id,translation\na,CafÃ©".encode(), "opened as Western text"),
        ("t.po", b'msgid ""\nmsgstr "X-Oldbytes-Version: 2\\n"\n', "version 2, from a newer oldbytes"),
    ],
)
def test_a_damaged_file_is_explained(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(oldbytes.Error, match=cause):
        read_entries(tmp_path / name)


def test_a_po_file_in_its_declared_charset_with_folded_lines(tmp_path):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\n\n'
    (tmp_path / "t.po").write_text(header + 'msgctxt "a"\nmsgid "x"\nmsgstr ""\n"Ca"\n"fé"\n', "latin-1")
    assert read_entries(tmp_path / "t.po") == [Entry("a", "x", "Café")]


def test_gettext_reads_and_rewrites_our_po(tmp_path, program):
    write_entries(tmp_path / "t.po", ENTRIES[:2])
    subprocess.run([program("msgcat"), "-w", "20", tmp_path / "t.po", "-o", tmp_path / "u.po"], check=True)
    assert read_entries(tmp_path / "u.po") == ENTRIES[:2]


def test_excels_unicode_text_is_read(tmp_path):
    (tmp_path / "t.txt").write_bytes("id\ttranslation\r\na1\tCafé\r\n".encode("utf-16"))
    assert read_entries(tmp_path / "t.txt") == [Entry("a1", "", "Café")]


def test_a_po_editors_header_outlives_an_export(tmp_path):
    (tmp_path / "t.po").write_text(
        'msgid ""\nmsgstr "Language: de\\n"\n\nmsgctxt "a"\nmsgid "x"\nmsgstr ""\n'
    )
    write_entries(tmp_path / "t.po", ENTRIES)
    assert '"Language: de\\n"' in (tmp_path / "t.po").read_text("utf-8")


def test_our_csv_saved_as_a_workbook_loses_its_apostrophes(tmp_path):
    entries = [
        Entry("MAR1", "- Yes.", "=_="),
        Entry("a2", "'tis", "'Hello,' she said. "),
        Entry("a3", "", "'- x"),
    ]
    write_entries(tmp_path / "t.csv", entries)
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][3] == "'=_="
    assert read_entries(workbook(tmp_path / "t.xlsx", only=rows)) == entries
    write_entries(tmp_path / "u.xlsx", entries)
    assert read_entries(tmp_path / "u.xlsx") == entries


def test_a_workbooks_cell_holds_32767_characters(tmp_path):
    write_entries(tmp_path / "t.xlsx", [Entry("a", "x" * 32_767)])
    with pytest.raises(oldbytes.Error, match="32,767"):
        write_entries(tmp_path / "t.xlsx", [Entry("a", "x" * 32_768)])
    assert len(read_entries(tmp_path / "t.xlsx")[0].source) == 32_767


def test_the_header_may_be_the_fiftieth_row(tmp_path):
    (tmp_path / "t.csv").write_text("A title\n" * 49 + "id,translation\na,b")
    assert read_entries(tmp_path / "t.csv") == [Entry("a", "", "b")]
    (tmp_path / "t.csv").write_text("A title\n" * 50 + "id,translation\na,b")
    with pytest.raises(oldbytes.Error, match="no header row"):
        read_entries(tmp_path / "t.csv")


def test_a_workbook_has_no_row_for_the_last_of_too_many_messages(tmp_path):
    with pytest.raises(oldbytes.Error, match="holds 1,048,575 messages"):
        write_entries(tmp_path / "t.xlsx", [Entry("a")] * (1 << 20))


def test_a_workbook_that_is_just_full_is_read_back(tmp_path, monkeypatch):
    entries = [Entry(name) for name in "abcd"]
    write_entries(tmp_path / "over.xlsx", entries)
    monkeypatch.setattr(xlsx, "_MOST_ROWS", 4)
    write_entries(tmp_path / "full.xlsx", entries[:3])
    assert read_entries(tmp_path / "full.xlsx") == entries[:3]
    with pytest.raises(oldbytes.Error, match="more than 4 rows"):
        read_entries(tmp_path / "over.xlsx")
