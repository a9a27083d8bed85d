"""Holes, hazards, size checks, readings of a data file, and declarations."""

import random
import struct

import pytest

from oldbytes.layout import describe
from oldbytes.plugin import load_record
from oldbytes.porting import ABIS, compare_layouts, declaration_source
from oldbytes.porting._reports.misreadings import Readings
from oldbytes.porting._reports.report import Report
from tests.porting.conftest import HEADER_ENTRY
from tests.porting.random_structs import random_classes, random_structs


@pytest.mark.parametrize(
    ("members", "abi", "expected"),
    [
        ("char a; long b;", "sysv-x64", [(8, 56, "b (long) must start at a multiple of 8")]),
        ("int a; char b;", "m68k", [(40, 8, "rounded up to its alignment, 2")]),
        ("char a; _Alignas(4) char b[4];", "arm32", [(8, 24, "alignment of its own")]),
        ("char a : 5, b : 8;", "ppc32", [(5, 3, "may not straddle")]),
        ("short a : 5; char b : 8, c;", "msvc-x86", [(5, 11, "size of the type changes")]),
        ("short a : 8; char b, c;", "msvc-x86", [(8, 8, "lets nothing share a unit")]),
        ("char a : 3, : 5;", "arm64", [(3, 5, "unnamed bit-field")]),
        ("char a; int : 0; char b;", "sysv-x86", [(8, 24, "width 0")]),
        ("union { struct { char a; int b; }; char raw[8]; };", "arm32", []),
    ],
)
def test_each_hole_has_its_reason(layout, members, abi, expected):
    holes = layout(f"struct S {{ {members} }};", "--struct", "S", "--abi", abi, "--json").json["holes"][abi]
    assert [(hole["bit_offset"], hole["bit_size"]) for hole in holes] == [entry[:2] for entry in expected]
    assert all(entry[2] in hole["reason"] for hole, entry in zip(holes, expected, strict=True))


def used_bits(record, start=0):
    used = 0
    for member in record.fields():
        inner, at = member.type.element.struct, start + member.bit_offset
        if inner:
            for offset in range(0, member.bit_size, 8 * inner.size_bytes):
                used |= used_bits(inner, at + offset)
        else:
            used |= (1 << member.bit_size) - 1 << at
    return used


@pytest.mark.parametrize("make", [random_structs, random_classes])
def test_holes_are_exactly_the_unused_bits_and_all_are_shown(make):
    source = make(5, 60)[0].replace("union", "struct")
    for comparison in compare_layouts(
        "random.h", source=source.encode(), abis=["msvc-x86", "sysv-x64", "m68k"]
    ):
        report = Report(comparison)
        for column, placed in enumerate(comparison.layouts, 2):
            used, holes = used_bits(placed.struct), report.holes[placed.abi.name]
            assert not any(used >> hole.bit_offset & (1 << hole.bit_size) - 1 for hole in holes)
            unused = 8 * placed.struct.size_bytes - used.bit_count()
            assert sum(hole.bit_size * hole.repeats for hole in holes) == unused
            assert sum(row[column].count("+") for row in report.rows() if "(hole)" in row[0]) == len(holes)


@pytest.mark.parametrize(
    ("members", "codes"),
    [
        ("char a[3]; uint8_t b;", set()),
        ("int64_t a; DWORD b, c;", {"byte-order"}),
        ("char a; short b;", {"padding", "byte-order"}),
        ("struct { long a; } inner[2];", {"long", "size-varies", "byte-order"}),
        ("char *a;", {"pointer", "size-varies"}),
        ("char *a[0]; char b[8];", {"pointer"}),
        ("char a[8]; struct { char *p; } rest[];", {"pointer"}),
        ("size_t a;", {"pointer-sized", "size-varies", "byte-order"}),
        ("wchar_t a;", {"wchar", "size-varies", "byte-order"}),
        ("long double a;", {"long-double", "size-varies", "byte-order"}),
        ("enum { A } a;", {"enum", "byte-order"}),
        ("enum E : uint8_t { A } a;", set()),
        ("uint8_t a : 4, b : 4;", {"bit-field-order"}),
        ("virtual void f();", {"vtable", "size-varies"}),
    ],
)
def test_hazards(layout, members, codes):
    problems = layout(f"struct S {{ {members} }};", "--struct", "S", "--json").json["problems"]
    assert {problem["code"] for problem in problems} == codes


def test_the_table(layout):
    lines = [line.split() for line in layout(HEADER_ENTRY).stdout.splitlines()]
    assert ["member", "type", *ABIS] in lines
    assert ["(hole)", "9+3", "9+3", "9+3", "9+7", "9+3", "9+7", "9+3", "9+1"] in lines
    assert ["size", "16", "16", "16", "24", "16", "24", "16", "14"] in lines


def test_an_expected_size(layout):
    ran = layout(HEADER_ENTRY, "--expect-size", "16", status=1)
    assert "expected 16 bytes, found 14 bytes under m68k; 24 bytes under sysv-x64, arm64" in ran.stdout
    assert (
        layout(HEADER_ENTRY, "--expect-size", "16", "--json", status=1).json["problems"][0]["code"]
        == "wrong-size"
    )
    layout(HEADER_ENTRY, "--expect-size", "0x10", "--abi", "arm32")
    assert (
        "--struct" in layout(f"{HEADER_ENTRY} struct B {{ int a; }};", "--expect-size", "4", status=2).stderr
    )


def test_drift_in_a_data_file(layout, tmp_path):
    data = tmp_path / "index.res"
    data.write_bytes(b"\2\0" + struct.pack("<9sI9sI", b"SWORD", 54, b"\x1b[2JSHIELD", 310))
    options = ("--struct", "HeaderEntry", "--data", data, "--offset", "2")
    packed = layout(HEADER_ENTRY, *options, "--pack", "1", "--json").json["data"]
    assert packed["msvc-x86"]["records"][0] == {"offset": 2, "values": {"name": "SWORD", "offset": 54}}
    assert packed["ppc32"]["records"][0]["values"]["offset"] == 54 << 24
    assert (packed["sysv-x64"]["record_count"], packed["sysv-x64"]["left_over_bytes"]) == (1, 9)
    assert "\x1b" not in layout(HEADER_ENTRY, *options, "--pack", "1").stdout
    assert "index.res: there is nothing to read" in layout(HEADER_ENTRY, *options[:-1], "28", status=2).stderr


def test_bit_fields_are_read_from_opposite_ends():
    (comparison,) = compare_layouts("s.h", source=b"struct S { signed char a : 3; unsigned char b : 5; };")
    found = Readings(comparison, bytes([0b110_00_011])).to_json()
    assert found["sysv-x86"]["records"][0]["values"] == {"a": 3, "b": 0b11000}
    assert found["m68k"]["records"][0]["values"] == {"a": -2, "b": 3}


def same_value(parsed, seen):
    if isinstance(seen, dict):
        return all(same_value(getattr(parsed, f.name), seen[f.name]) for f in describe(type(parsed)).fields)
    if isinstance(seen, list):
        return all(same_value(*pair) for pair in zip(parsed, seen, strict=True))
    if isinstance(parsed, str):
        return parsed.encode("cp437") == seen.encode("latin-1")
    if isinstance(parsed, bytes):
        return parsed.hex() == seen
    return parsed == (bool(seen) if isinstance(parsed, bool) else seen) or str(parsed) == seen


@pytest.mark.parametrize("abi", ["msvc-x86", "sysv-x64", "ppc32", "m68k"])
def test_declarations_read_what_the_struct_would(abi):
    comparisons = compare_layouts("random.c", source=random_structs(9, 50)[0].encode(), abis=[abi])
    module = {}
    exec(declaration_source(comparisons), module)
    for comparison in comparisons:
        data = random.Random(comparison.name).randbytes(comparison.layouts[0].struct.size_bytes)
        parsed = module[comparison.name].parse(data)
        assert same_value(parsed, Readings(comparison, data).to_json()[abi]["records"][0]["values"])
        assert parsed.build() == data


def test_a_declaration_with_awkward_names(layout, tmp_path):
    source = """enum Mood { None, name }; struct Text { char _from; };
        struct S { struct Text build, lambda, _x, x; enum Mood mood;
            union { char a; int b; }; char rest[]; };"""
    ran = layout(source, "--struct", "S", "--abi", "arm32", "--declare", "-o", tmp_path / "s.py")
    assert "left out a" in ran.stderr
    assert "left out rest" in ran.stderr
    record = load_record(f"{tmp_path / 's.py'}:S")
    assert [field.name for field in describe(record).fields] == ["build_", "lambda_", "x", "x_", "mood", "b"]
    assert "--abi" in layout(source, "--declare", status=2).stderr
