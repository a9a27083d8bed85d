"""Accessors that fit an engine's own call sites."""

import subprocess

import pytest

from oldbytes.games.dungeon_master import Sensor

SCUMMVM = "oldbytes.games.dungeon_master:SCUMMVM_RECORDS"
CALL_SITES = """
#include <assert.h>
class Thing { unsigned short _data; public:
    explicit Thing(unsigned short data) : _data(data) {} unsigned short toUint16() const { return _data; } };
enum WeaponType { kTorch = 2 };
#include "things.h"
int main() {
    unsigned char at[18] = {%s};
    assert(SENSOR_targetX(at) == 21 && SENSOR_targetY(at) == 9 && SENSOR_targetCell(at) == 3);
    TEXTSTRING_setNextThing(at, Thing(0x1234));
    Thing next = GROUP_nextThing(at);
    WEAPON_setType(at, kTorch);
    WeaponType type = WEAPON_type(at);
    assert(next.toUint16() == 0x1234 && at[0] == 0x34 && type == kTorch);
    assert(PROJECTILE_SIZE_WORDS == 5 && GROUP_SIZE_WORDS == 9 && GROUP_SIZE_BYTES == 18);
}
"""


def compile_and_run(compiler, folder, name, source):
    (folder / name).write_text(source, encoding="utf-8")
    subprocess.run([compiler, "-Wall", "-Werror", name, "-o", "program"], cwd=folder, check=True)
    subprocess.run([folder / "program"], check=True)


def test_scummvm_gets_all_its_records_under_its_own_names(cli, program, tmp_path):
    options = (
        "--style macros --rename next=next_thing --rename Weapon.kind=type --wrapper next=Thing.toUint16"
    )
    cli(
        "c",
        "accessors",
        SCUMMVM,
        *options.split(),
        "--wrapper",
        "Weapon.kind=WeaponType",
        "-o",
        tmp_path / "things.h",
    )
    assert (tmp_path / "things.h").read_text("ascii").count("_nextThing(") == 13
    sensor = ", ".join(map(str, Sensor(action=3 | 21 << 2 | 9 << 7).build()))
    compile_and_run(program("g++"), tmp_path, "sites.cpp", CALL_SITES % sensor)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("--prefix dm_", " dm_door_get_magic_breaks("),
        ("--case camel", " door_getMagicBreaks("),
        ("--style macros --case snake --rename Door=Gate", "GATE_is_magic_breaks("),
        ("--style struct --prefix Dm --case pascal", " Dmdoor_Load(DmDoor *record"),
    ],
)
def test_prefix_and_case(cli, options, name):
    assert name in cli("c", "accessors", "oldbytes.games.dungeon_master:Door", *options.split()).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rename nxt=a", "did you mean 'next'"),
        ("--wrapper next=a;b", "TYPE.method"),
        ("--prefix 1", "a name in C"),
    ],
)
def test_a_mistaken_name_is_refused(cli, options, message):
    assert message in cli("c", "accessors", SCUMMVM, *options.split(), status=2).stderr


def test_the_struct_style_goes_beside_the_original_header(cli, layout, program, tmp_path):
    source = "typedef struct { short x; } Point; struct Entry { Point at; long offset; };"
    layout(source, "--struct", "Entry", "--abi", "m68k", "--declare", "-o", tmp_path / "entry.py")
    cli("c", "accessors", f"{tmp_path / 'entry.py'}:Entry", "--style", "struct", "-o", tmp_path / "entry.h")
    main = (
        "int main(void) { PortableEntry e; uint8_t at[6] = {0, 7}; entry_load(&e, at); return e.at.x != 7; }"
    )
    compile_and_run(program("gcc"), tmp_path, "both.c", f'#include "game.h"\n#include "entry.h"\n{main}')


def test_a_kaitai_description_has_accessors_too(cli, tmp_path):
    ksy = tmp_path / "point.ksy"
    ksy.write_text("meta: {id: point, endian: be}\nseq: [{id: x, type: u2}, {id: y, type: u2}]\n", "utf-8")
    header = cli("c", "accessors", ksy).stdout
    assert "point_get_y(const uint8_t *data) {\n    return oldbytes_read_be16(data + 2);" in header
    assert "little-endian" not in header
