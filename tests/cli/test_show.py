"""``show`` takes short cuts past the nodes, and must say just what they say."""

import random

import pytest

import oldbytes
from oldbytes.cli._files import leaves
from oldbytes.core import to_json

DECLARATION = """\
from enum import IntEnum
from typing import Annotated
from oldbytes.layout import Bits, Bytes, Count, Pointer, Record, Text, f32, this, u8, u16

class Kind(IntEnum):
    NONE = 0
    ODD = 1

class Point(Record, endian="big"):
    x: u16
    low: Annotated[Kind, Bits(u16, 0, at=2)]
    high: Annotated[int, Bits(u16, 5, 12, at=2)]

class Row(Record, endian="little"):
    name: Annotated[str, Text(3, "cp437")]
    points: Annotated[list[Point], Count(2)]
    raw: Annotated[bytes, Bytes(2)]
    weight: f32

class Padded(Record, endian="little", size=4, padded=True):
    number: u8

class Table(Record, endian="little"):
    start: u8
    rows: Annotated[list[Row], Count(20)]
    numbers: Annotated[list[u16], Pointer(this.start), Count(10)]
    padded: Annotated[list[Padded], Count(10)]
"""


def by_nodes(document):
    return [
        {
            "where": node.path,
            "kind": node.type.kind,
            "locations": [(at.bit_offset, at.bit_count) for at in node.locations],
            "value": None if isinstance(node.value, bytes) and len(node.value) > 64 else to_json(node.value),
            "label": node.label,
        }
        for node in document.root.walk()
        if not node.type.is_container
    ]


def by_show(result):
    return [
        {key: field[key] for key in ("where", "kind", "value", "label")}
        | {"locations": [(at["bit_offset"], at["bit_count"]) for at in field["locations"]]}
        for field in result["fields"]
    ]


@pytest.mark.parametrize(("size", "status", "even"), [(400, 0, ["rows", "numbers"]), (300, 1, [])])
def test_even_lists_are_shown_from_their_first_item(cli, tmp_path, monkeypatch, size, status, even):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.py").write_text(DECLARATION)
    (tmp_path / "table.bin").write_bytes(b"\x07" + random.Random(1).randbytes(size))
    repeated, lists = leaves._repeated, []
    monkeypatch.setattr(leaves, "_repeated", lambda *given: lists.append(given[1]) or repeated(*given))
    result = cli("show", "table.bin", "--layout", "table.py:Table", "--json", status=status).json
    assert lists == even
    with oldbytes.open("table.bin", layout="table.py:Table") as workspace:
        assert by_show(result) == by_nodes(workspace.document())


def test_each_games_fields_are_those_of_its_nodes(cli, tmp_path):
    cli("demo", tmp_path)
    for name in (
        "actors/Assets/World/Compass.xml",
        "dungeon-master/DUNGEON.DAT",
        "gamemaker/slot1.sav",
        "reallive/Gameexe.ini",
        "seven-kingdoms/RESOURCE/FNT_STD.RES",
    ):
        with oldbytes.open(tmp_path / name) as workspace:
            assert by_show(cli("show", tmp_path / name, "--json").json) == by_nodes(workspace.document())


@pytest.mark.parametrize(("size", "has_value"), [(64, True), (65, False)])
def test_json_has_the_value_of_up_to_64_bytes(cli, tmp_path, size, has_value):
    rows = f"class Rows(Record):\n    rows: Annotated[list[Annotated[bytes, Bytes({size})]], Count(20)]\n"
    (tmp_path / "rows.py").write_text(DECLARATION + rows)
    (tmp_path / "rows.bin").write_bytes(bytes(20 * size))
    shown = cli("show", tmp_path / "rows.bin", "--layout", f"{tmp_path / 'rows.py'}:Rows", "--json").json
    assert [each["value"] is not None for each in shown["fields"] if each["kind"] == "bytes"] == [
        has_value
    ] * 20
