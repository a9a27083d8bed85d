"""Saves in their wrappings: as JSON, through a layout, and converted between the dialects."""

import base64
import random
import zlib
from typing import Annotated

import pytest

import oldbytes
from oldbytes.games.gamemaker import Buffer, DataType, unwrap
from oldbytes.games.gamemaker import layout as gm
from oldbytes.layout import Count


class Aligned(gm.BufferRecord, align=4):
    pass


class Item(Aligned):
    name: gm.buffer_string
    count: gm.buffer_u8


class Save(Aligned):
    signature: Annotated[str, gm.SizedText(4)]
    gold: gm.buffer_s16
    alive: gm.buffer_bool
    x: gm.buffer_f64
    bag: Annotated[list[Item], Count(gm.buffer_u16)]
    note: gm.buffer_text


LAYOUT = ("--layout", f"{__file__}:Save")


def written(dialect="gamemaker", gold=-5, first="rope"):
    """What the game's own calls make."""
    buffer = Buffer(alignment=4, dialect=dialect)
    types = ["TEXT", "S16", "BOOL", "F64", "U16", "STRING", "U8", "STRING", "U8", "TEXT"]
    for type, value in zip(types, ["SAVE", gold, True, 1.5, 2, first, 3, "éel", 4, "bye"], strict=True):
        buffer.write(DataType[type], value)
    return buffer.getvalue()[: buffer.tell()]


def odd_zlib(data):
    """A stream that no setting of our encoder makes."""
    deflater = zlib.compressobj()
    return (
        deflater.compress(data[:3])
        + deflater.flush(zlib.Z_FULL_FLUSH)
        + deflater.compress(data[3:])
        + deflater.flush()
    )


WRAPPINGS = {
    "zlib": (("zlib",), odd_zlib),
    "zlib in a larger buffer": (("zlib",), lambda data: zlib.compress(data, 9) + bytes(7)),
    "base64": (("base64",), base64.b64encode),
    "base64 as a string": (("base64",), lambda data: base64.b64encode(data) + b"\0"),
    "base64 re-saved": (
        ("base64",),
        lambda data: b"\xef\xbb\xbf" + base64.encodebytes(data).replace(b"\n", b"\r\n"),
    ),
    "both": (("base64", "zlib"), lambda data: base64.b64encode(odd_zlib(data)).rstrip(b"=")),
}
JSON = (
    '{ "gold": 5.0, "level": 2, "name": "Ys\\u00e9", "city": "Köln", '
    '"bag": [ 1, {"on": true} ], "pet": null }'
).encode()


@pytest.fixture(params=WRAPPINGS.values(), ids=WRAPPINGS)
def wrapping(request):
    return request.param


@pytest.fixture
def file(tmp_path):
    def make(data, name="slot.sav"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return make


@pytest.mark.parametrize(("dialect", "endian"), [("gamemaker", "little"), ("enigma", "big")])
def test_a_layout_agrees_with_a_buffer(dialect, endian):
    bag = [Item(name="rope", count=3), Item(name="éel", count=4)]
    save = Save(signature="SAVE", gold=-5, alive=True, x=1.5, bag=bag, note="bye")
    assert save.build(endian=endian) == written(dialect)
    assert Save.parse(written(dialect), endian=endian) == save


@pytest.mark.parametrize(("names", "wrap"), [((), bytes), *WRAPPINGS.values()], ids=["bare", *WRAPPINGS])
def test_the_general_commands(cli, file, names, wrap):
    path, original = file(wrap(written())), file(wrap(written()), "original")
    assert cli("get", path, "bag[1].name", "--json", *LAYOUT).json == "éel"
    assert "bag[1].count = 4" in cli("show", path, *LAYOUT).stdout
    assert cli("info", path, "--json", *LAYOUT).json["gold"] == -5
    cli("check", path, *LAYOUT)
    cli("set", path, "gold", "-5", *LAYOUT)
    cli("set", path, "gold", "40000", *LAYOUT, status=2)
    assert path.read_bytes() == original.read_bytes()

    cli("set", path, "gold", "77", *LAYOUT)
    assert "gold" in cli("diff", original, path, *LAYOUT, status=1).stdout
    cli("set", path, "bag[0].name", "a far longer name", *LAYOUT)
    edited = unwrap(path.read_bytes())
    assert (edited.content, edited.wrappings) == (written(gold=77, first="a far longer name"), names)
    cli("set", path, "bag[0].name", "string", *LAYOUT)  # It needs less padding than "rope".
    differences = cli("diff", original, path, *LAYOUT, "--json", status=1).json["differences"]
    assert [each["where"] for each in differences] == ["gold", "bag[0].name"]


def test_lists_change_and_undo_restores_the_very_bytes(file, wrapping):
    data = wrapping[1](written())
    with oldbytes.open(file(data), layout=Save) as save:
        save["bag"].insert(0, {"name": "map", "count": 1})
        save["bag"].remove(2)
        assert [item["name"] for item in save.get("bag")] == ["map", "rope"]
        assert save.get("note") == "bye"
        save.undo(), save.undo()
        assert save.document().data == data


def test_converting_both_ways(cli, file, tmp_path, wrapping):
    names, wrap = wrapping
    cli("gamemaker", "convert", file(wrap(written())), tmp_path / "out", "--to", "enigma", *LAYOUT)
    converted = (tmp_path / "out").read_bytes()
    assert (unwrap(converted).content, unwrap(converted).wrappings) == (written("enigma"), names)
    assert cli("get", tmp_path / "out", "gold", "--endian", "big", "--json", *LAYOUT).json == -5
    assert unwrap(gm.convert(converted, Save, to="gamemaker")).content == written()


def test_stray_padding_survives_an_edit_but_not_the_way_to_enigma():
    class Pair(Aligned):
        first: gm.buffer_u8
        second: gm.buffer_u16

    pair = Pair.parse(b"\1xyz\2\0")
    pair.second = 3
    assert pair.build() == b"\1xyz\3\0"
    assert gm.convert(b"\1xyz\2\0\0\0", Pair, to="enigma") == b"\1\0\0\0\0\2\0\0"
    with pytest.raises(oldbytes.UnsupportedError, match="at 0x6: Pair ends here"):
        gm.convert(b"\1xyz\2\0more", Pair, to="enigma")


def test_what_the_other_dialect_cannot_hold():
    class Half(gm.BufferRecord):
        value: gm.buffer_f16

    class Titled(gm.BufferRecord):
        title: gm.buffer_text
        gold: gm.buffer_u8

    assert Half(value=0.3).build().hex() == "cc34"
    with pytest.raises(oldbytes.Error, match=r"Half\.value.*no buffer_f16"):
        gm.convert(b"\0\x3c", Half, to="enigma")
    with pytest.raises(oldbytes.UnsupportedError, match="buffer_text has no NUL"):
        gm.convert(b"hi\0\5", Titled, to="gamemaker")
    with pytest.raises(oldbytes.Error, match="declare it as buffer_string"):
        Titled.parse(b"hi\0\5")


@pytest.mark.parametrize("data", [b"\2\0\0\0one\0tw", b"\2\0\0\0one\0", b"\xff\xff\xff\xffone\0"])
def test_strings_that_were_cut_off_are_not_read_as_short_ones(data):
    class Names(gm.BufferRecord):
        names: Annotated[list[gm.buffer_string], Count(gm.buffer_u32)]

    with pytest.raises(oldbytes.Error, match="names"):
        Names.parse(data)


class Numbers(gm.BufferRecord):
    first: gm.buffer_u16
    second: gm.buffer_u32


@pytest.mark.parametrize(
    ("data", "first"), [(b"\x78\x9c\3\0\0\0\0\0\0", 0x9C78), (b"\x78\1\0\0\0\0", 376), (b"BQAAAAAA", 5)]
)
def test_the_layout_settles_doubts_about_a_wrapping(file, data, first):
    with oldbytes.open(file(data), layout=Numbers) as save:
        assert save.get("first") == first


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-6], lambda data: data[:-1] + b"?", lambda data: data[:2] + b"\xff" * 20]
)
def test_damaged_zlib_is_never_read_as_a_bare_save(file, damage):
    path = file(damage(zlib.compress(written())))
    with oldbytes.open(path, layout=Numbers) as save, pytest.raises(oldbytes.FormatError, match="zlib"):
        save.get("first")


def test_a_short_save_is_shown_as_far_as_it_goes(cli, file):
    shown = cli("show", file(zlib.compress(written()[:14])), *LAYOUT, status=1)
    assert "gold = -5" in shown.stdout
    assert "slot.sav: x at 0xC" in shown.stderr


@pytest.mark.parametrize(("names", "wrap"), [((), bytes), *WRAPPINGS.values()], ids=["bare", *WRAPPINGS])
def test_json_is_edited_in_place(cli, file, names, wrap):
    path = file(wrap(JSON + b"\0"))
    facts = cli("info", path, "--json").json
    assert (facts["format"], facts["wrappings"]) == ("gamemaker/wrapped-save", [*names, "nul"])
    with oldbytes.open(path) as save:
        assert (save.get("name"), save.get("city"), save.get("bag[1].on")) == ("Ysé", "Köln", True)
        save.set("name", "Ysé")
        assert not save.changed_files()
        for field, value in {"gold": "7", "level": "3", "city": 'a"é', "pet": "[1]"}.items():
            save.set(field, value)
        save["bag"].remove(1)
        save["bag"].append("x")
        save.save()
    edited = '{ "gold": 7.0, "level": 3, "name": "Ys\\u00e9", "city": "a\\"é", "bag": [ 1,"x" ], "pet": [1] }'
    assert unwrap(path.read_bytes()).content.decode() == edited
    assert unwrap(path.read_bytes()).wrappings == (*names, "nul")


def test_bad_json(cli, file):
    assert "at 0x12: error: this is not JSON" in cli("check", file(b'{"gold": 5, "hp": }\0'), status=1).stdout
    # Whether Python's stack or our own limit gives out first depends on the Python.
    deep = cli("get", file(b"[" * 5000 + b"]" * 5000 + b"\0"), "--json", status=2)
    assert [problem["code"] for problem in deep.json["problems"]] == ["limit"]
    assert "JSON can hold" in cli("set", file(JSON + b"\0"), "gold", "nan", status=2).stderr


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"{a: 1}",
        b"[fonts]\nname = [1]",
        b'var settings = {"a": 1}',
        b'glTF\2\0\0\0{"a": 1}BIN\0\1\2',
        b"README\n",
        b"ALPHA\nBETA\nGAMMA\nDELTA\n",
        b"d41d8cd98f00b204e9800998ecf8427e\n",
        b"x^2 + y^2 = 1",
        b"[a]\0",
    ],
)
def test_other_files_are_left_alone(file, data):
    with oldbytes.open(file(data)) as opened:
        assert not opened.document().format.name.startswith("gamemaker")


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes, zlib.compress])
def test_a_large_binary_save_is_its_content(file, encode):
    content = random.Random(1).randbytes(20_000)
    with oldbytes.open(file(encode(content))) as save:
        assert save.get("content") == content
        save.set("content", content[::-1])
        assert save.document().data == encode(content[::-1])


def test_unpack_and_pack(cli, file, tmp_path, tree, wrapping):
    (tmp_path / "game").mkdir()
    file(wrapping[1](JSON + b"\0"), "game/a"), file(wrapping[1](written()), "game/b")
    cli("unpack", tmp_path / "game", tmp_path / "open")
    assert (tmp_path / "open/b.bin").read_bytes() == written()
    cli("pack", tmp_path / "open", tmp_path / "same")
    assert tree(tmp_path / "same") == tree(tmp_path / "game")

    file('{"gold": 1}'.encode("utf-16"), "open/a.json")
    cli("pack", tmp_path / "open", tmp_path / "changed")
    assert cli("get", tmp_path / "changed/a", "--json").json == {"gold": 1}
    file(b'{"gold": }', "open/a.json")
    assert "a.json:1:10" in cli("pack", tmp_path / "open", tmp_path / "broken", status=2).stderr


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ('{\r\n"name": "Ysé"}'.encode("cp1252"), "a.json:2: byte 0xE9 is not UTF-8"),
        ('{\r\n"é": 1 "b": 2}'.encode("utf-16"), "a.json:2:8: this is not JSON"),
        (b'{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> mod\n}', "a.json:2: it has an unresolved merge"),
    ],
)
def test_json_that_the_game_would_misread_is_refused_at_its_line(cli, file, tmp_path, saved, said):
    cli("unpack", file(b'{"name": "Maren"}\0', "a"), tmp_path / "open")
    file(saved, "open/a.json")
    assert said in cli("pack", tmp_path / "open", tmp_path / "packed", status=2).stderr


def test_json_that_is_not_utf8_is_unpacked_as_bytes(cli, file, tmp_path):
    cli("unpack", file(data := b'{"name": "Ys\xe9"}\0', "a"), tmp_path / "open")
    assert (tmp_path / "open/a.bin").read_bytes() == data[:-1]
    cli("pack", tmp_path / "open", tmp_path / "packed")
    assert (tmp_path / "packed").read_bytes() == data
