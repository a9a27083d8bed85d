"""Saves with no closing NUL, with a header or a hash, and in the form of ds_map_write."""

import hashlib
import struct
import zlib
from base64 import b64encode

import pytest

import oldbytes

OLD, NEW = b'{ "hp": 5.0, "name": "Maren" }', b'{ "hp": 5.0, "name": "Maren the Bold" }'
HEADER = b"SSAVE\x001.4.0\0\1".ljust(64, b"\0")
KEYED = b"ab" * 20


def digest(name, data):
    return hashlib.new(name, data).hexdigest().encode()


FORMS = {
    "bare": bytes,
    "bare with a line end": lambda text: text + b"\r\n",
    "header": lambda text: HEADER + text,
    "header in a larger buffer": lambda text: HEADER + text + bytes(99),
    "header and base64": lambda text: HEADER + b64encode(text),
    "signature": lambda text: b"SAVE1" + text,
    "size": lambda text: struct.pack("<4sI", b"SAVE", len(text)) + text,
    "size of a string": lambda text: struct.pack("<I", len(text) + 1) + text + b"\0",
    "crc32": lambda text: struct.pack("<HI", 1, zlib.crc32(text)) + text,
    "ds_map_secure_save": lambda text: KEYED + b64encode(text + b"\0"),
    "hash first": lambda text: digest("md5", text) + b"\n" + text,
    "hash of the base64": lambda text: digest("sha1", b64encode(text)) + b64encode(text),
    "hash last": lambda text: text + b"#" + digest("sha1", text) + b"#\0",
    "two strings": lambda text: text + b"\0" + digest("sha256", text) + b"\0",
    "hash inside zlib": lambda text: zlib.compress(text + b"#" + digest("sha1", text) + b"#\0"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "slot.sav"


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_an_edit_gives_what_the_game_would_have_written(cli, path, tmp_path, form):
    path.write_bytes(form(OLD))
    cli("unpack", path, tmp_path / "work")
    cli("pack", tmp_path / "work", tmp_path / "same")
    assert (tmp_path / "same").read_bytes() == form(OLD)

    assert cli("set", path, "name", "Maren the Bold", "--json").json["problems"] == []
    assert path.read_bytes() == form(NEW)

    [text] = [each for each in (tmp_path / "work").glob("slot.sav*") if OLD in each.read_bytes()]
    text.write_bytes(text.read_bytes().replace(OLD, NEW))
    cli("pack", tmp_path / "work", tmp_path / "edited")
    assert (tmp_path / "edited").read_bytes() == form(NEW)


def test_a_hash_that_needs_the_games_key_stops_an_edit(cli, path, tmp_path):
    path.write_bytes(saved := OLD + b"#" + KEYED + b"#\0")
    assert cli("get", path, "hp", "--json").json == 5
    assert "--allow stale-hash" in cli("set", path, "name", "Maren the Bold", status=2).stderr
    cli("unpack", path, tmp_path / "work")
    cli("pack", tmp_path / "work", tmp_path / "same", "--rebuild")
    assert (tmp_path / "same").read_bytes() == path.read_bytes() == saved
    (tmp_path / "work/slot.sav.json").write_bytes(NEW)
    assert "--allow stale-hash" in cli("pack", tmp_path / "work", tmp_path / "edited", status=2).stderr
    cli("set", path, "name", "Maren the Bold", "--allow", "stale-hash")
    assert path.read_bytes() == saved.replace(OLD, NEW)


def real(number):
    return struct.pack("<Id", 0, number)


def string(text):
    return struct.pack("<II", 1, len(text.encode())) + text.encode()


def ds(version, count, *values):
    return (struct.pack("<II", version, count) + b"".join(values)).hex().upper().encode()


@pytest.mark.parametrize("wrap", [bytes, b64encode, lambda text: text + b"\r\n"])
@pytest.mark.parametrize(("version", "rows"), [(402, struct.pack("<I", 1)), (403, b"")])
def test_a_ds_map_has_fields(path, version, rows, wrap):
    def saved(hp, name, alive, *bag):
        array = struct.pack("<I", 2) + rows + struct.pack("<I", len(bag)) + b"".join(bag)
        values = [
            real(hp),
            string(name),
            struct.pack("<Id", 13, alive),
            array,
            struct.pack("<Iq", 10, 1 << 60),
        ]
        keys = [*map(string, ["hp", "name", "alive", "bag"]), real(7)]
        return wrap(ds(version, 5, *(key + value for key, value in zip(keys, values, strict=True))))

    path.write_bytes(saved(5, "Ysé", 1, real(1), string("eel")))
    with oldbytes.open(path) as save:
        assert save.get("") == {"hp": 5, "name": "Ysé", "alive": True, "bag": [1, "eel"], "7": 1 << 60}
        for field, value in {"hp": "9", "name": "Maren", "alive": "no"}.items():
            save.set(field, value)
        save["bag"].remove(0)
        save["bag"].append(2.5)
        assert save.document().data == saved(9, "Maren", 0, string("eel"), real(2.5))


def test_a_ds_list_is_a_list(cli, path):
    path.write_bytes(ds(303, 2, real(1), string("a")))
    assert cli("get", path, "--json").json == [1, "a"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (ds(403, 1 << 30, string("hp"), real(1)), "it is cut short"),
        (ds(403, 1, string("hp"), real(1), real(2)), "expected the end of the map"),
        (ds(403, 1, string("hp"), struct.pack("<I", 6)), "a value of kind 6"),
    ],
)
def test_a_damaged_ds_map(cli, path, data, said):
    path.write_bytes(data)
    assert said in cli("check", path, status=1).stdout
