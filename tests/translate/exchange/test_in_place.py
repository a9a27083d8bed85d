"""What people add to a translation file outlives an update, and what they break in one is noticed."""

import io
import re
import subprocess
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import oldbytes
from oldbytes.core import listening
from oldbytes.translate import Entry, export_messages, read_entries, write_entries
from tests.translate.lines import STORY, catalog_of

HEADER = "id,speaker,source,translation,status,notes,context\n"
SHEET = "xl/worksheets/sheet1.xml"
UPDATED = STORY | {"one/a3": ("", "Yes!"), "two2/new": ("", "More.")}
PO = """\
# Polish, by Ala <ala@example.org>, 2024.
#,fuzzy
msgid ""
msgstr ""
"Last-Translator: Ala\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"X-Oldbytes-Version: 1\\n"

#TODO ask Ola
#.Speaker: Ann
#. a hint
#: story:1
#,no-wrap
msgctxt "a1"
msgid "Good "
"morning."
msgstr "Dzień dobry."

#,fuzzy,c-format
msgctxt "a3"
msgid "Yes."
msgstr "Tak."
"""


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def change_members(path, change):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members(path).items():
            archive.writestr(name, change(name, data))
    path.write_bytes(file.getvalue())


def with_cells(path, **cells):
    """Give cells the XML that a spreadsheet would save."""

    def change(name, data):
        for place, cell in cells.items() if name == SHEET else ():
            data, count = re.subn(
                rf'<c r="{place}"[^>]*?(/>|></c>)'.encode(), f'<c r="{place}" {cell}</c>'.encode(), data
            )
            assert count == 1
        return data

    change_members(path, change)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a.1,,Hi,Well, hello,,,\na.2,,Bye,,,,\n", "t.csv:2: a.1: the translation seems cut"),
        ("a.1,,Hi,Well,hello,,,\na.2,,Bye,,,,\n", "seems cut"),
        ("a.1,,Hi,Well, hello\n", "seems cut"),
        ("a.1,,Hi,Well,hello\na.2,,Bye,,,,\na.3,,Bye,,,,\n", "seems cut"),
        ('a.1,,Hi,"Hello,,,\na.2,,Bye,Say "bye",,,\n', "t.csv:2: a quoted cell"),
        ('a.1,,Hi,"Hello,,,\na.2,,Bye,,,,\na.3,,Size,5",,,\n', "t.csv:2: a.1: a quote is not closed"),
    ],
)
def test_a_missing_quote_in_csv_is_refused(tmp_path, rows, cause):
    (tmp_path / "t.csv").write_text(HEADER + rows)
    with pytest.raises(oldbytes.Error, match=cause):
        read_entries(tmp_path / "t.csv")


def test_short_rows_spare_commas_and_lines_with_commas_are_sound(tmp_path):
    (tmp_path / "t.csv").write_text(
        HEADER + 'a.1,,Hi,"One,\ntwo, three",checked\na.2,,Bye,Ciao\na.3,,No,Non,,,,,\n'
    )
    assert [each.translation for each in read_entries(tmp_path / "t.csv")] == [
        "One,\ntwo, three",
        "Ciao",
        "Non",
    ]


def test_a_short_row_stays_sound_among_the_full_ones_of_an_export(tmp_path):
    (path := tmp_path / "t.csv").write_text(HEADER + "a3,,Yes.,Oui,checked\n")
    export_messages(catalog_of(), path)
    assert [(each.translation, each.status) for each in read_entries(path) if each.status] == [
        ("Oui", "checked")
    ]


def test_joined_files_are_still_read_once_a_column_has_been_added(tmp_path):
    head = "id,source,translation,editor\n"
    (path := tmp_path / "t.csv").write_text(f"{head}a1,Good morning.,Salut,Kim\n{head}a3,Yes.,Oui,Ola\n")
    export_messages(catalog_of(UPDATED), path)
    assert [each.translation for each in read_entries(path) if each.translation] == ["Salut", "Oui"]


def test_a_csv_keeps_its_titles_columns_separator_and_encoding(tmp_path):
    head = "Our project;;\r\n\r\nTranslation;;ID;Source;Speaker;Context\r\n"
    rows = '"Salut";mine;a1;Good morning.;Ann;a hint\r\n;;;\r\nOui;too;a3;Yes.;;\r\n'
    (path := tmp_path / "t.csv").write_bytes((head + rows).encode("utf-16"))
    export_messages(catalog_of({key: STORY[key] for key in ("one/a1", "one/a3")}), path)
    assert path.read_bytes() == (head + rows).encode("utf-16")
    export_messages(catalog_of(UPDATED), path)
    text = path.read_bytes().decode("utf-16")
    assert text.startswith(head.replace("Context", "Context;status;notes"))
    assert "Oui;too;a3;Yes!;;;stale;The source was: Yes.\r\n" in text


def test_a_po_file_keeps_its_credits_flags_and_folding(tmp_path, program):
    (path := tmp_path / "t.po").write_bytes(PO.encode())
    assert [(each.notes, each.speaker, each.status) for each in read_entries(path)] == [
        ("TODO ask Ola", "Ann", ""),
        ("", "", "stale"),
    ]
    export_messages(catalog_of(UPDATED), path)
    assert path.read_text("utf-8").startswith(PO.partition("#,fuzzy,c")[0])
    assert '#, fuzzy, c-format\nmsgctxt "a3"\nmsgid "Yes!"' in path.read_text("utf-8")
    subprocess.run([program("msgfmt"), path, "-o", tmp_path / "t.mo"], check=True)


def test_a_workbook_keeps_its_tabs_titles_comments_formats_and_formulas(tmp_path):
    export_messages(catalog_of(), path := tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(path)
    book.active.insert_rows(1)
    book.active["A1"], book.active["D5"] = "Chapter one", "Oui"
    book.active["D5"].comment, book.active["C5"].fill = (
        Comment("Sure?", "Kim"),
        PatternFill("solid", "FFFF00"),
    )
    book.create_sheet("Glossary").append(["ferry", "bac"])
    book.save(path)
    with_cells(path, D3='t="str"><f>Glossary!B1</f><v>bac</v>')
    before = members(path)
    export_messages(catalog_of(UPDATED), path)
    assert {name for name, data in members(path).items() if data != before[name]} == {SHEET}
    tab = openpyxl.load_workbook(path).active
    assert (tab["A1"].value, tab["D3"].value, tab["D5"].comment.text) == (
        "Chapter one",
        "=Glossary!B1",
        "Sure?",
    )
    assert (tab["C5"].value, tab["C5"].fill.fgColor.rgb, tab["D9"].number_format) == ("Yes!", "00FFFF00", "@")
    rows = [(each.id, each.translation, each.status) for each in read_entries(path)]
    assert (rows[0], rows[2], rows[-1]) == (("a1", "bac", ""), ("a3", "Oui", "stale"), ("new", "", ""))


def test_a_formula_without_a_sound_result_is_no_translation(tmp_path):
    export_messages(catalog_of(), path := tmp_path / "t.xlsx")
    with_cells(
        path,
        D2='t="str"><f>T(F2)</f><v></v>',
        D3='t="e"><f>VLOOKUP(A3,H:I,2,FALSE)</f><v>#N/A</v>',
        D4="><f>F4</f><v>0</v>",
        D5='t="e"><f>_=</f><v>#NAME?</v>',
    )
    with listening((heard := []).append):
        assert [each.translation for each in read_entries(path)][:4] == ["", "", "", "=_="]
    assert [(problem.code, problem.line) for problem in heard] == [("failed-formula", 3)]
    with_cells(path, D6="><f>UPPER(C6)</f><v/>")
    with pytest.raises(
        oldbytes.Error, match=r"t.xlsx:6: the formula =UPPER\(C6\) in the translation has no result"
    ):
        read_entries(path)


def test_a_workbooks_escapes(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "translation"], ["a", "A"], ["b", "B"]):
        book.active.append(row)
    book.save(path := tmp_path / "t.xlsx")
    spelled = b">one_x000d_\ntwo_x000D_three _x00e9_ _xD83D__xDE00_ _x005F_x0041_<"
    change_members(path, lambda name, data: data.replace(b">A<", spelled))
    first, second = read_entries(path)
    assert first.translation == "one\ntwo\nthree é 😀 _x0041_"
    for target in (path, tmp_path / "new.xlsx"):
        entries = [first, replace(second, translation="_x000D_ <&> _x0041\x01"), Entry("c", "", " c ")]
        write_entries(target, entries)
        assert read_entries(target) == entries
