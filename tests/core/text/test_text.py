"""Text, JSON, palettes and the unpacked folder's manifest, as people save them."""

import json
from dataclasses import dataclass

import pytest

import oldbytes
from oldbytes import Error, FormatError
from oldbytes.core import (
    convert_json,
    decode_text,
    dump_json,
    encode_like,
    load_json,
    printable,
    read_palette,
)

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_is_written_back_as_it_was_saved(encoding):
    data = "name = Zoë\r\n".encode(encoding)
    assert decode_text(data) == "name = Zoë\r\n"
    assert encode_like(data, "name = 鍵\r\n") == "name = 鍵\r\n".encode(encoding)


@pytest.mark.parametrize(
    "data",
    [b"a\nb\n\xeb.", b"a\rb\r\xeb.", b"\xef\xbb\xbfa\r\nb\r\n\xeb.", "a\n上\n".encode("utf-16") + b"\0"],
)
def test_a_wrong_byte_is_given_its_line(data):
    with pytest.raises(FormatError, match=r"line 3: byte 0x.. is not UTF-"):
        decode_text(data)


@pytest.mark.parametrize(
    "data",
    [
        "Воин".encode("cp1251"),
        "Jäger\n".encode() + b"\xe9",
        "a,b".encode("utf-16-le"),
        "a,b".encode("utf-16-be"),
    ],
)
def test_no_encoding_is_guessed(data):
    with pytest.raises(FormatError, match="save the file as UTF-8"):
        decode_text(data)


def test_a_byte_order_mark_outranks_the_encoding_of_the_format():
    assert decode_text("剣".encode("cp932"), encoding="cp932") == "剣"
    assert decode_text("剣".encode("utf-8-sig"), encoding="cp932") == "剣"
    with pytest.raises(FormatError, match="the unknown encoding 'klingon'"):
        decode_text(b"a", encoding="klingon")


@dataclass
class Save:
    name: str
    slots: list[int]


def test_json_is_written_from_whatever_holds_the_data():
    value = {"save": Save("NaN", iter([1, 2])), "raw": b"\x01", "odd": [float("-inf"), "\ud800"]}
    expected = '{"save": {"name": "NaN", "slots": [1, 2]}, "raw": "01", "odd": ["-inf", "\\ud800"]}'
    assert dump_json(value, compact=True) == expected
    for count in (0, 60, 500):
        lazy = {"top": iter(range(count)), "deeper": [{"items": iter(range(count))}]}
        assert json.loads(dump_json(lazy)) == {"top": [*range(count)], "deeper": [{"items": [*range(count)]}]}


def test_json_that_does_not_fit_is_refused_by_its_key():
    assert convert_json({"name": "a", "slots": [1], "more": 0}, Save) == Save("a", [1])
    with pytest.raises(FormatError, match=r"^slots\[1\]: expected int, found str$"):
        convert_json({"name": "a", "slots": [1, "2"]}, Save)


def test_text_cannot_steer_a_terminal():
    assert printable("a\x1b[2J\x9b\rb\n日本") == "a\\x1b[2J\\x9b\\rb\n日本"


def test_stored_json_has_one_small_item_a_line():
    value = {"version": 1, "items": [{"name": f"entry {n}\x9b", "size": n} for n in range(9)]}
    assert load_json(dump_json(value).encode("utf-16")) == value
    assert '\n    {"name": "entry 3\\u009b", "size": 3},\n' in dump_json(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "the file is empty"),
        ('{\n"a": 1,\n}', "line 2:7: this is not JSON: no comma may follow the last item"),
        ("[1,\n2, ]", "line 2:2: this is not JSON: no comma may follow the last item"),
        ('// mine\n{"a": 1}', "line 1:1: this is not JSON: it has no comments"),
        ("{“a”: 1}", 'its quotation mark is ", not “'),
        ('{"a": "b', "line 1:7: this is not JSON: unterminated string$"),
        ('{"a": {"b": 1, "c": 2, "b": 3}}', "the key 'b' occurs more than once"),
        ("{\n<<<<<<< ours\n=======\n>>>>>>> theirs\n}", "line 2: it has an unresolved merge conflict"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_slip_in_json_is_named(text, message):
    with pytest.raises(FormatError, match=message):
        load_json(text.encode())


GIMP = "GIMP Palette\nName: Café\nColumns: 16\n#\n  0   0   0\tBlack\n255  10  20\tRed\n"
JASC = "JASC-PAL\n0100\n2\n0 0 0\n255 10 20\n"


@pytest.mark.parametrize("text", [GIMP, JASC], ids=["GIMP", "JASC"])
@pytest.mark.parametrize(
    ("encoding", "end", "tail"),
    [("utf-8-sig", "\r\n", "\r\n"), ("utf-16", "\r", ""), ("utf-8", "\r\n", "\x1a"), ("utf-8", " \n", "")],
)
def test_a_palette_reads_the_same_however_it_was_saved(text, encoding, end, tail):
    assert read_palette((text.replace("\n", end) + tail).encode(encoding)) == bytes([0, 0, 0, 255, 10, 20])


def test_a_palette_that_was_cut_short_is_refused():
    with pytest.raises(FormatError, match="expected 256 colours, found 2"):
        read_palette(JASC.replace("\n2\n", "\n256\n").encode())


MANIFEST = {"version": 1, "packs_to": "folder", "files": {"CAFÉ.TXT": "copied"}, "empty_folders": []}


@pytest.fixture
def work(tmp_path):
    (tmp_path / "mon dossier été").mkdir()
    (tmp_path / "mon dossier été" / "cafe\N{COMBINING ACUTE ACCENT}.txt").write_bytes(b"menu")
    return tmp_path / "mon dossier été"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_manifest_finds_its_files_in_any_spelling(encoding, work, tmp_path, tree):
    text = json.dumps(MANIFEST | {"remark": "mine"}, indent="\t", ensure_ascii=False)
    (work / "oldbytes.json").write_text(text, encoding, newline="\r\n")
    oldbytes.pack(work, tmp_path / "out")
    assert tree(tmp_path / "out") == {"CAFÉ.TXT": b"menu"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "files": None}, "version 2, from a newer oldbytes"),
        ({"version": "1"}, "expected a version number such as 1, found '1'"),
        ({"packs_to": "Folder"}, "packs_to: .*'Folder'"),
        ({"packs_to": "file", "files": {"a": "copied", "b": "copied"}}, "files: expected the one file"),
        ({"files": {"a": None}}, "files.*: expected str"),
        ({"empty_folders": "SAVE"}, "empty_folders: expected array"),
        ({"empty_folders": ["../SAVE"]}, "not a name for a file inside the folder"),
    ],
)
def test_a_wrong_manifest_is_refused_by_its_key(change, message, work, tmp_path):
    (work / "oldbytes.json").write_text(json.dumps(MANIFEST | change), "utf-8")
    with pytest.raises(Error, match=rf"^oldbytes\.json: .*{message}"):
        oldbytes.pack(work, tmp_path / "out")
    assert not (tmp_path / "out").exists()
