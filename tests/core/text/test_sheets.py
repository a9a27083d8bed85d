import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import FormatError, InvalidValueError
from oldbytes.core import cell_integer, read_csv, write_csv

ROWS = [{"id": "1", "full name": "Zoë; the, bold"}, {"id": "2", "full name": "two\nlines"}]


def cells(data, **settings):
    return [
        {name: row.cells[name] for name in ROWS[0]} for row in read_csv(data, list(ROWS[0]), **settings).rows
    ]


CLEAN = 'id,full name\n1,"Zoë; the, bold"\n2,"two\nlines"\n'
SAVED = {
    "clean": CLEAN.encode(),
    "CRLF and BOM": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16 with tabs": 'id\tfull name\n1\tZoë; the, bold\n2\t"two\nlines"'.encode("utf-16"),
    "semicolons": 'sep=;\nid;full name\n1;"Zoë; the, bold"\n2;"two\nlines"\n;\n'.encode(),
    "spaces after commas": 'id, full name\n1, "Zoë; the, bold"\n2, "two\nlines"'.encode(),
    "titles and blanks": ("My table, version 2\n\n" + CLEAN + "\n,\n").encode(),
    "other columns": ' Full_Name ,note,ID,,\n"Zoë; the, bold",x,1,,\n"two\nlines",,2\n'.encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(data):
    assert cells(data) == ROWS


@pytest.mark.parametrize("delimiter", ",;\t")
def test_one_column_with_an_empty_one_after_it(delimiter):
    sheet = read_csv(f"NAME{delimiter}\nRouen{delimiter}\n".encode(), ["NAME"])
    assert [row.cells["NAME"] for row in sheet.rows] == ["Rouen"]


def test_a_header_inside_a_cell_does_not_choose_the_separator():
    cell = "as in\nid;full name;note"
    assert cells(f'id,full name\n1,"{cell}"\n'.encode()) == [{"id": "1", "full name": cell}]


def test_a_legacy_encoding_is_never_guessed():
    with pytest.raises(FormatError, match="line 2: byte 0xEB is not UTF-8"):
        cells(CLEAN.encode("cp1252"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\nid,name\n", "line 2: the header row lacks the column full name"),
        ("", "no header row"),
        ("id,full name,ID\n", "two columns called id"),
        ("id,full name\n1,a\n2,b,c\n", "line 3: this row has 3 cells"),
        ('id,full name\n1,a\n2,"b\n3,c\n', "line 3: a quoted cell"),
        (
            "id,full name\n<<<<<<< ours\n1,a\n=======\n1,b\n>>>>>>> theirs\n",
            "line 2: it has an unresolved merge",
        ),
        ("PK\x03\x04", "not CSV"),
    ],
)
def test_a_broken_sheet_gets_its_cause_named(text, message):
    with pytest.raises(FormatError, match=message):
        cells(text.encode())


@pytest.mark.parametrize(
    "text", ["=1+1", "@NORMAN", "+x", "-x", " 7", "007", ".5", "1E5", "1-2", "MAR-1", "TRUE", "'=a"]
)
def test_what_a_spreadsheet_would_reinterpret_is_guarded(text):
    assert write_csv(["a"], [[text]]).decode("utf-8-sig") == f"a\n'{text}\n"


@pytest.mark.parametrize("text", ["-5", "12", "NORMAN", "'tis", "M_MAIN", "..."])
def test_plain_cells_are_not(text):
    assert write_csv(["a"], [[text]]).decode("utf-8-sig") == f"a\n{text}\n"


def test_a_quotation_keeps_its_opening_mark():
    [row] = read_csv(b"id;text\n1;'Hello,' she said. \n", ["text"]).rows
    assert row.cells["text"] == "'Hello,' she said. "


@given(st.lists(st.text("'=@-+ 01eE.,;\"\n\tab", max_size=6), max_size=5))
def test_any_cell_comes_back(texts):
    sheet = read_csv(write_csv(["key", "text"], [["k", text] for text in texts]), ["key", "text"])
    assert [row.cells["text"] for row in sheet.rows] == texts


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" +5", 5),
        ("5.0", 5),
        ("-5,00", -5),
        ("1 200", 1200),
        ("1,200,300", 1200300),
        ("1,200.00", 1200),
        ("－１２", -12),
    ],
)
def test_reformatted_numbers(text, number):
    assert cell_integer(text) == number


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,200", "thousands or a fraction"),
        ("1.000", "thousands or a fraction"),
        ("1.20E+06", "may have lost digits"),
        (" ", "found an empty cell"),
        ("5.5", "found '5.5'"),
        ("1_0", "found '1_0'"),
    ],
)
def test_doubtful_numbers_are_refused(text, message):
    with pytest.raises(InvalidValueError, match=message):
        cell_integer(text)


def test_a_markdown_fence_is_no_row():
    fenced = b"```csv\nname\nAnn\n```\n"
    assert read_csv(fenced, ["name"]).rows == [(3, {"name": "Ann"})]
    assert read_csv(b"name\n```\n", ["name"]).rows == [(2, {"name": "```"})]
    with pytest.raises(FormatError, match="something follows the Markdown fence"):
        read_csv(fenced + b"Enjoy!\n", ["name"])
