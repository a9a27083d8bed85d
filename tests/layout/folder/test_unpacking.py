"""``unpack --layout`` and ``pack``, as a modder uses them."""

import gzip
import io
import json
import struct
import zlib
from functools import partial
from random import Random
from typing import Annotated

import pytest
from PIL import Image

from oldbytes.core import Workspace
from oldbytes.layout import (
    AsMember,
    AsTable,
    Bytes,
    Count,
    CText,
    Record,
    Rest,
    Text,
    Transform,
    Zlib,
    derived,
    f32,
    layout_format,
    make_record,
    this,
    u8,
)
from oldbytes.layout._folder import packer
from tests.layout.declarations import define
from tests.layout.formats import Archive, Game, Wad, archive_bytes, sample_game, wad_bytes

MEMBERS = [(b"A\0junk", b"first"), (b"../x", b"second"), (b"A", b"third" * 100)]
OWN_CODE = """
from typing import Annotated
from oldbytes.layout import Codec, Record, Transform, Zlib

class Reverse(Codec):
    def decode(self, data, limit): return data[::-1]
    def encode(self, data): return data[::-1]

class Backwards(Record):
    body: Annotated[bytes, Transform(Reverse())]

class Packed(Record):
    body: Annotated[bytes, Transform(Zlib())]
"""


class File(Record):
    name: Annotated[str, CText("ascii")]
    data: Annotated[bytes, Bytes(u8)]


class Directory(Record):
    name: Annotated[str, CText("ascii")]
    files: Annotated[list[File], Count(u8)]
    inside: Annotated[list["Directory"], Count(u8)]


class Weights(Record, endian="little"):
    weights: Annotated[list[f32], Rest()]


@pytest.fixture
def unpacked(cli, tmp_path):
    """Unpacks bytes; gives the file's folder, and a function that packs it."""

    def unpack(layout, data, *options):
        (tmp_path / "game.dat").write_bytes(data)
        layout = layout if isinstance(layout, str) else f"{layout.__module__}:{layout.__name__}"
        cli("unpack", tmp_path / "game.dat", tmp_path / "work", "--layout", layout, *options)
        return tmp_path / "work" / "game.dat", pack

    def pack(*options, status=0):
        ran = cli("pack", tmp_path / "work", tmp_path / "out.dat", *options, status=status)
        return ran.stderr if status else (tmp_path / "out.dat").read_bytes()

    return unpack


def edit_json(path, change):
    value = json.loads(path.read_text("utf-8"))
    change(value)
    path.write_text(json.dumps(value), "utf-8")


def test_each_member_is_a_file_named_from_the_index(unpacked, tree):
    data = archive_bytes(*MEMBERS, gap=b"gap", tail=b"tail" * 100)
    folder, pack = unpacked(Archive, b"skip" + data, "--offset", 4)
    assert tree(folder / "blobs") == {"A.bin": b"first", "%2E.%2Fx.bin": b"second", "A~2.bin": b"third" * 100}
    assert json.loads((folder / "fields.json").read_bytes())["index"][0] == {"name": "A"}
    assert b"third" not in (folder / "kept.json").read_bytes()
    assert pack() == pack("--rebuild") == b"skip" + data


def test_members_can_be_resized_removed_and_added(unpacked):
    folder, pack = unpacked(Archive, archive_bytes(*reversed(MEMBERS), tail=b"tail"))
    (folder / "blobs/A.bin").unlink()
    (folder / "blobs/A~2.bin").write_bytes(b"1")
    (folder / "blobs/NEW.txt").write_bytes(b"new")
    assert pack() == archive_bytes(MEMBERS[1], (b"A\0junk", b"1"), (b"NEW", b"new"), tail=b"tail")


def test_members_behind_pointers_can_be_too(unpacked):
    data = wad_bytes(b"..one--two", (b"B.TXT", 7, 3), (b"A.TXT", 2, 3))
    folder, pack = unpacked(Wad, data)
    assert pack() == data
    (folder / "lumps/B.TXT").unlink()
    (folder / "lumps/C.TXT").write_bytes(b"three")
    assert [(lump.name, lump.data) for lump in Wad.parse(pack()).lumps] == [
        ("A.TXT", b"one"),
        ("C.TXT", b"three"),
    ]


def test_members_of_a_list_inside_a_list_can_be_too(unpacked):
    folder, pack = unpacked(Directory, b"root\0\0\2" + b"art\0\1A\0\1a\0" + b"maps\0\1B\0\1b\0")
    (folder / "inside/maps.files/B.bin").unlink()
    (folder / "inside/maps.files/C.bin").write_bytes(b"cc")
    assert pack() == b"root\0\0\2" + b"art\0\1A\0\1a\0" + b"maps\0\1C\0\2cc\0"


@pytest.mark.parametrize(
    ("names", "added"),
    [([b"A.TXT"], "NEW.bin"), ([b"A", b"B.BIN"], "NEW.bin"), ([b"A", b"B.TXT"], "NEW"), ([b"A"], "NEW")],
)
def test_a_new_member_keeps_its_extension_where_names_have_them(unpacked, names, added):
    folder, pack = unpacked(Archive, archive_bytes(*[(name, b"old") for name in names]))
    (folder / "blobs/NEW.bin").write_bytes(b"new")
    assert Archive.parse(pack()).index[-2].name == added


def test_floats_are_written_with_the_digits_that_they_have(unpacked):
    data = struct.pack("<4f", 0.1, -0.0, 16777216, 3.4028235e38)
    folder, pack = unpacked(Weights, data)
    assert json.loads((folder / "fields.json").read_bytes())["weights"] == [0.1, 0, 16777216, 3.4028235e38]
    assert pack() == data


def test_the_byte_order_is_remembered(unpacked):
    data = Archive.parse(archive_bytes(*MEMBERS)).build(endian="big")
    assert unpacked(Archive, data, "--endian", "big")[1]() == data


def test_marked_fields_become_png_csv_and_wav(unpacked):
    game = sample_game()
    folder, pack = unpacked(Game, game.build())
    assert (folder / "jingle.wav").read_bytes().startswith(b"RIFF")
    assert pack() == game.build()
    Image.new("RGB", (1, 2), (0, 0, 255)).save(folder / "sprites/hero.png")
    header, rat, bat = (folder / "monsters.csv").read_text("utf-8-sig").splitlines()
    assert (header, rat) == ("name,health,flies", "'=rat,5,no")
    (folder / "monsters.csv").write_text(
        f"{header}\r\n{bat}\r\nelf,9,TRUE\r\n{rat}".replace(",", ";"), "utf-16"
    )
    data = pack()
    assert b"bat\0\0\0\7\x44" + b"elf\0\0\0\x09\4" + b"=rat\0j\5\x80" in data
    assert Game.parse(data).sprites[0].pixels == b"\2\2"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda fields: fields["index"][0].update(name="much too long"),
            "index[0].name: 'much too long' takes 13 bytes",
        ),
        (lambda fields: fields["index"][0].update(nmae="A"), "index[0]: Entry has no field 'nmae'"),
        (lambda fields: fields["index"][0].clear(), "index[0]: the field name is missing"),
        (lambda fields: fields["index"].pop(), "blobs: has 3 items and so needs 4 offsets"),
        (
            lambda fields: fields["blobs"][0].update(file="../../game.dat"),
            "not a name for a file inside the folder",
        ),
        (lambda fields: fields.update(index=7), "index: expected a list"),
    ],
)
def test_a_bad_edit_names_the_file_and_the_field(unpacked, tmp_path, change, message):
    folder, pack = unpacked(Archive, archive_bytes(*MEMBERS))
    edit_json(folder / "fields.json", change)
    error = " ".join(pack(status=2).split())
    assert "fields.json" in error
    assert message in error
    assert not (tmp_path / "out.dat").exists()


@pytest.mark.parametrize(
    "field",
    [
        ["name", "open('ran', 'w')"],
        [
            "name",
            {
                "annotated": [
                    {"type": "object"},
                    {"Switch": {"tag": 1, "cases": {"mapping": [[1, "open('ran', 'w')"]]}}},
                ]
            },
        ],
        ["x = open('ran', 'w') #", {"type": "u8"}],
        ["name", {"annotated": [{"type": "int"}, {"Int": {"size_bytes": "open('ran', 'w')"}}]}],
        ["name", {"open": {"file": "ran", "mode": "w"}}],
    ],
)
def test_nothing_in_the_stored_declaration_is_run(unpacked, tmp_path, monkeypatch, field):
    monkeypatch.chdir(tmp_path)
    folder, pack = unpacked(Archive, archive_bytes(*MEMBERS))
    edit_json(folder / "kept.json", lambda kept: kept["declaration"][0]["fields"].__setitem__(0, field))
    assert "kept.json" in pack(status=2)
    assert not (tmp_path / "ran").exists()


def test_a_newer_folder_is_refused(unpacked):
    folder, pack = unpacked(Archive, archive_bytes())
    edit_json(folder / "kept.json", lambda kept: kept.update(version=3))
    assert "newer oldbytes" in " ".join(pack(status=2).split())


def test_only_a_layout_with_its_own_code_has_to_be_named_again(unpacked, tmp_path):
    (tmp_path / "own.py").write_text(OWN_CODE, "utf-8")
    layout = f"{tmp_path / 'own.py'}:Backwards"
    folder, pack = unpacked(layout, b"cba")
    assert (folder / "body.bin").read_bytes() == b"abc"
    assert "pack it with --layout FILE.py:Backwards" in " ".join(pack(status=2).split())
    assert pack("--layout", layout) == b"cba"


WORDS = b" ".join(Random(1).choices([b"sword", b"of", b"the", b"cave", b"bat", b"1984"], k=40_000))


def deflated(plain, level, wbits=15, mem_level=8, strategy=zlib.Z_DEFAULT_STRATEGY):
    packer = zlib.compressobj(level, zlib.DEFLATED, wbits, mem_level, strategy)
    return packer.compress(plain) + packer.flush()


def gzipped(plain):
    file = io.BytesIO()
    with gzip.GzipFile("SAVE.DAT", "wb", 3, file, mtime=1_000_000) as packer:
        packer.write(plain)
    return file.getvalue()


@pytest.fixture
def compressed(unpacked, tmp_path):
    def unpack(data, wbits=15):
        (tmp_path / "own.py").write_text(OWN_CODE.replace("Zlib()", f"Zlib(wbits={wbits})"), "utf-8")
        return unpacked(f"{tmp_path / 'own.py'}:Packed", data)

    return unpack


@pytest.mark.parametrize(
    ("wbits", "encode"),
    [
        *((15, partial(zlib.compress, level=level)) for level in (0, 1, 3, 6, 9)),
        (15, partial(deflated, level=8, wbits=10, mem_level=9)),
        (15, lambda plain: zlib.compress(plain, 1) + b"junk"),
        (-15, partial(deflated, level=2, wbits=-15)),
        (31, gzipped),
    ],
)
def test_a_stream_is_made_again_with_its_own_settings(compressed, tree, wbits, encode):
    folder, pack = compressed(encode(WORDS), wbits)
    assert set(tree(folder)) == {"body.bin", "fields.json", "kept.json"}
    assert pack() == pack("--rebuild") == encode(WORDS)
    (folder / "body.bin").write_bytes(WORDS + b"!")
    assert pack() == encode(WORDS + b"!")


def test_an_edit_in_python_keeps_a_long_streams_settings():
    packed = make_record("Packed", [("body", Annotated[bytes, Transform(Zlib())])])
    record = packed.parse(zlib.compress(WORDS * 5, 2))
    record.body += b"!"
    assert record.build() == zlib.compress(WORDS * 5 + b"!", 2)


def test_a_stream_that_no_settings_give_is_kept_unless_rebuilding(compressed):
    foreign = deflated(WORDS, 1, strategy=zlib.Z_HUFFMAN_ONLY)
    _, pack = compressed(foreign)
    assert (pack(), pack("--rebuild")) == (foreign, zlib.compress(WORDS, 1))


def test_another_zlib_that_gives_other_bytes_is_named(compressed, cli, tmp_path, monkeypatch):
    compressed(zlib.compress(WORDS, 9))
    monkeypatch.setattr(zlib, "compress", lambda plain, level, wbits: deflated(plain, 1, wbits))
    assert "[recompressed]" in cli("pack", tmp_path / "work", tmp_path / "out.dat").stderr
    assert zlib.decompress((tmp_path / "out.dat").read_bytes()) == WORDS


def test_a_cell_that_does_not_fit_is_named_by_its_sheet_and_line(unpacked):
    folder, pack = unpacked(Game, sample_game().build())
    sheet = folder / "monsters.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"bat", b"vampire"))
    assert "monsters.csv:3: monsters[1].name: 'vampire' takes 7 bytes" in pack(status=2)


def test_an_accent_that_was_saved_apart_from_its_letter_is_joined(unpacked):
    folder, pack = unpacked(Archive, archive_bytes((b"A", b"")))
    edit_json(folder / "fields.json", lambda value: value["index"][0].update(name="Rene\u0301"))
    assert pack() == archive_bytes((b"Ren\x82", b""))


class Raw(Record):
    value: Annotated[bytes, Bytes(64)]
    member: Annotated[bytes, Bytes(65)]


def test_raw_bytes_are_a_member_from_65_on(unpacked):
    folder, pack = unpacked(Raw, data := b"v" * 64 + b"m" * 65)
    assert [path.read_bytes() for path in folder.rglob("*.bin")] == [b"m" * 65]
    assert pack() == data


class Listed(Record):
    name: Annotated[str, Text(4, "ascii")]
    size: u8


class Listing(Record):
    count: u8 = derived()
    index: Annotated[list[Listed], Count(this.count), AsTable()]
    blobs: Annotated[list[Annotated[bytes, Bytes(this.index.each.size)]], Count(this.count), AsMember()]


def test_a_sheets_line_is_right_after_members_were_removed_and_added(unpacked):
    folder, pack = unpacked(Listing, b"\2A\0\0\0\1B\0\0\0\1ab")
    (folder / "blobs/LENGTHY.bin").write_bytes(b"c")
    assert "index.csv: index[2].name: 'LENGTHY' takes 7 bytes" in pack(status=2)
    (folder / "blobs/A.bin").unlink()
    (sheet := folder / "index.csv").write_bytes(sheet.read_bytes().replace(b"B", b"BULKY"))
    assert "index.csv:3: index[0].name: 'BULKY' takes 5 bytes" in pack(status=2)


@pytest.mark.parametrize(
    ("options", "offset", "data"),
    [
        ("", "vlq", b"\0\1abc"),
        (", align=2", "u8", b"\0-\1abc"),
    ],
)
def test_a_value_over_its_own_stored_offset_packs_back(options, offset, data):
    rest = f"Annotated[str, CText('ascii', or_end=True), Pointer({offset})]"
    record = define(
        f"class Inner(Record{options}):\n    n: u8\n    rest: {rest}\n"
        "class Top(Record):\n    n: u8\n    inner: Annotated[Inner, Pointer(this.n)]"
    )
    files = packer.unpack(Workspace.in_memory({"file": data}, [layout_format(record)]).document("file"))
    assert packer.pack(files, None, rebuild=False)[1].data == data
