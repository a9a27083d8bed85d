"""The general commands, on a format that the user declares."""

import os
import struct
import subprocess
import sys

import pytest

from oldbytes.cli._main import _sections

DECLARATION = """\
from enum import IntEnum
from typing import Annotated
from oldbytes.layout import Bits, Count, Record, Text, derived, i16, this, u8, u16

class Kind(IntEnum):
    SWORD = 1
    SHIELD = 2

class Item(Record, endian="little"):
    name: Annotated[str, Text(6, "cp437")]
    kind: Annotated[Kind, u8]
    weight: i16
    cursed: Annotated[bool, Bits(u8, 0)]

class Bag(Record, endian="little"):
    count: u16 = derived()
    items: Annotated[list[Item], Count(this.count)]
"""
BAG = struct.pack("<H6sBhB6sBhB", 2, b"Axe\0!!", 1, 30, 0xF0, b"\x1b[2J", 2, 5, 1) + b"tail"
LAYOUT = ("--layout", "bag.py:Bag")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bag.py").write_text(DECLARATION, encoding="utf-8")
    (tmp_path / "bag.bin").write_bytes(BAG)
    return tmp_path


def test_info_and_get(cli):
    assert cli("info", "bag.bin", *LAYOUT, "--json").json["format"] == "layout/Bag"
    assert cli("get", "bag.bin", "items[0].weight", *LAYOUT).stdout == "30\n"
    assert cli("get", "bag.bin", "items[0]", *LAYOUT, "--json").json == {
        "name": "Axe", "kind": 1, "weight": 30, "cursed": False,
    }  # fmt: skip


def test_offset_and_endian(cli):
    place = ("--layout", "bag.py:Item", "--offset", "0x0C", "--endian", "big")
    assert cli("get", "bag.bin", "weight", *place).stdout == "1280\n"


@pytest.mark.parametrize(
    ("field", "value", "offset", "stored"),
    [("weight", "-2", 9, b"\xfe\xff"), ("kind", "shield", 8, b"\x02"), ("cursed", "yes", 11, b"\xf1")],
)
def test_set_changes_only_its_own_bits(cli, folder, field, value, offset, stored):
    cli("set", "bag.bin", f"items[0].{field}", value, "-o", "out.bin", *LAYOUT)
    assert (folder / "out.bin").read_bytes() == BAG[:offset] + stored + BAG[offset + len(stored) :]
    assert (folder / "bag.bin").read_bytes() == BAG


def test_set_in_place_keeps_a_backup_that_diff_explains(cli, folder):
    assert cli("set", "bag.bin", "items[1].weight", "6", *LAYOUT, "--json").json["changed_files"] == [
        "bag.bin"
    ]
    [backup] = folder.glob(".oldbytes/backups/*/bag.bin")
    assert cli("diff", backup, "bag.bin", *LAYOUT, status=1).stdout == "items[1].weight: 5 -> 6\n"
    assert cli("diff", "bag.bin", "bag.bin", *LAYOUT, "--json").json == {"differences": [], "problems": []}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("set", "bag.bin", "items[0].weight", "40000", *LAYOUT), "from -32768 to 32767, found 40000"),
        (("set", "bag.bin", "items[0].name", "Halberd", *LAYOUT), "bag.bin: items[0].name"),
        (("get", "bag.bin", "item", *LAYOUT), "did you mean 'items'"),
        (("get", "missing.bin"), "missing.bin: there is no such file"),
        (("get", ".", "x"), "this is a folder"),
        (("info", "bag.bin"), "no format that oldbytes knows"),
        (("info", "bag.bin", "--endian", "big"), "name one with --layout"),
        (("info", "bag.bin", "--layout", "bag.py"), "it has Bag, Item"),
        (("info", "bag.bin", "--layout", "nothing.py:Bag"), "nothing.py: there is no such file"),
        (("info", "bag.bin", "--layout", "no_such_module:Bag"), "there is no such module"),
        (("info", "bag.bin", "--limit", "file-bytes=10"), "--limit file-bytes=26"),
        (("info", "bag.bin", "--limit", "size=10"), "the limits are file-bytes"),
        (("pack", ".", "out"), "it has no oldbytes.json"),
        (("unpack", ".", "inside"), "one inside the other"),
        (("diff", ".", "bag.bin"), "two of a kind"),
        (("do", "bag.bin", "polish", *LAYOUT), "no operation polish"),
    ],
)
def test_bad_input_gets_a_sentence_and_writes_nothing(cli, folder, tree, arguments, message):
    before = tree(folder)
    ran = cli(*arguments, "--json", status=2)
    assert message in ran.stderr
    assert ran.json["problems"][0]["message"] in ran.stderr
    assert tree(folder) == before


def test_a_patch_takes_the_layout_options_of_the_other_commands(cli, folder):
    cli("set", "bag.bin", "items[1].weight", "6", "-o", "new.bin", *LAYOUT)
    cli("patch", "make", "bag.bin", "new.bin", "-o", "heavier.patch", *LAYOUT)
    cli("patch", "apply", "heavier.patch", "bag.bin", *LAYOUT)
    assert (folder / "bag.bin").read_bytes() == (folder / "new.bin").read_bytes() != BAG


def test_a_mistyped_option_is_not_taken_for_a_value(cli):
    assert "No such option" in cli("set", "bag.bin", "items[0].name", "--jsno", *LAYOUT, status=2).stderr


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (("i16\n", "i16 +\n"), "bag.py:12"),
        (("i16\n", "i61\n"), "bag.py:12"),
        ((', endian="little"', ""), "bag.py:9"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_line(cli, folder, mistake, message):
    (folder / "bag.py").write_text(DECLARATION.replace(*mistake), encoding="utf-8")
    assert message in cli("info", "bag.bin", *LAYOUT, status=2).stderr


def test_show_labels_every_byte_and_passes_no_escape_on(cli):
    shown = cli("show", "bag.bin", *LAYOUT).stdout
    rows = [line for line in shown.splitlines() if line[:1] == "0"]
    assert bytes.fromhex("".join(row[10:58] for row in rows)) == BAG
    assert "items[0].kind = 1 (SWORD)" in shown
    assert "\x1b" not in shown + cli("get", "bag.bin", "items[1].name", *LAYOUT).stdout


def test_a_truncated_file_is_shown_as_far_as_it_goes(cli, folder):
    (folder / "bag.bin").write_bytes(BAG[:20])
    ran = cli("show", "bag.bin", *LAYOUT, "--json", status=1)
    assert ran.json["fields"][0]["value"] == 2
    assert ran.json["problems"][0]["where"].startswith("items")
    [problem] = cli("check", "bag.bin", *LAYOUT, "--json", status=1).json["problems"]
    assert (problem["severity"], problem["file"]) == ("error", "bag.bin")


@pytest.mark.parametrize("name", [command.name for section in _sections().values() for command in section])
def test_every_command_has_help(cli, name):
    assert cli(name, "--help").stdout.startswith(f"Usage: oldbytes {name} ")


def test_output_does_not_depend_on_the_locale(cli):
    cli("set", "bag.bin", "items[0].name", "Épée", *LAYOUT)
    command = [sys.executable, "-m", "oldbytes", "get", "bag.bin", "items[0].name", *LAYOUT]
    ran = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert ran.stdout.decode().strip() == "Épée"
