"""Generated headers, compiled and run."""

import re
import subprocess
from typing import Annotated

import pytest

from oldbytes.games import dungeon_master, seven_kingdoms
from oldbytes.layout import Bytes, Count, Doc, Endian, Record, Rest, f16, make_record, this, u8, u16, u32
from oldbytes.porting import accessor_header
from oldbytes.porting._accessors import STYLES
from tests.docs.test_examples import examples
from tests.porting.accessor_program import checking_program
from tests.porting.random_records import integer, random_records

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
SANITISED = ["-fsanitize=undefined", "-fno-sanitize-recover=all"]
BUILDS = {
    "c": (["gcc", "-std=c99", *SANITISED], None),
    "c++": (["g++", "-x", "c++", "-std=c++11", "-Wold-style-cast", *SANITISED], None),
    "powerpc": (["powerpc-linux-gnu-gcc", "-std=c99", "-static"], "qemu-ppc"),
}


@pytest.fixture
def build(program, tmp_path):
    def run(header, code, compiler, *options):
        (tmp_path / "made.h").write_text(header, encoding="ascii")
        (tmp_path / "main.c").write_text(code, encoding="ascii")
        command = [program(compiler), *options, "main.c", "-o", "main"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)

    return run


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("target", BUILDS)
def test_agrees_with_python(build, program, tmp_path, style, target):
    things = list(dungeon_master.DISK_RECORDS.values())
    assert len(things) == 13
    records = [*things, seven_kingdoms.IndexEntry, *random_records(f"{style} {target}", 10)]
    # Every style and every target meets the records' own byte orders, and each of the two imposed.
    endian = [None, "big", "little"][(STYLES.index(style) + list(BUILDS).index(target)) % 3]
    code = checking_program(style, records, endian)
    command, emulator = BUILDS[target]
    built = build(accessor_header(*records, style=style, endian=endian), code, *command, *STRICT)
    assert built.returncode == 0, built.stderr[:3000]
    runner = [program(emulator)] if emulator else []
    ran = subprocess.run(
        [*runner, tmp_path / "main"], capture_output=True, text=True, timeout=60, check=False
    )
    failed = [code.splitlines()[int(line) - 2 : int(line)] for line in ran.stdout.split() if line.isdigit()]
    assert (failed[:3], ran.stderr, ran.returncode) == ([], "", 0)
    assert ran.stdout == "done\n"


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("use", ["TEXT_isVisible(p)", "TEXT_next(p)", "(TEXT_setOffset(p, 1), 0)"])
def test_macros_take_only_byte_pointers(build, language, use):
    header = accessor_header(dungeon_master.Text, style="macros")
    code = f'#include "made.h"\nint f(POINTEE *p) {{ return {use}; }}\n'
    assert build(header, code, "gcc", "-x", language, "-c", "-DPOINTEE=uint8_t").returncode == 0
    refused = build(header, code, "gcc", "-x", language, "-c", "-DPOINTEE=uint16_t", "-w")
    assert refused.returncode != 0
    assert "OLDBYTES_NEEDS_BYTE_POINTER" in refused.stderr


def test_macros_use_scummvms_own_functions(build, tmp_path):
    (tmp_path / "common").mkdir()
    (tmp_path / "common" / "endian.h").write_text(
        "#ifndef COMMON_ENDIAN_H\n#define COMMON_ENDIAN_H\n"
        "inline unsigned short READ_LE_UINT16(const void *) { return 77; }\n#endif\n",
        encoding="ascii",
    )
    code = '#include "made.h"\n#include "common/endian.h"\n'
    code += "int main() { uint8_t b[4] = {0}; return TEXT_next(b); }\n"
    assert build(accessor_header(dungeon_master.Text, style="macros"), code, "g++", *STRICT).returncode == 0
    assert subprocess.run([tmp_path / "main"], timeout=60, check=False).returncode == 77


class Point(Record, endian="little"):
    x: u16


AWKWARD = make_record(
    "Union",
    [
        ("default", Annotated[u8, Doc("ends */ early /* or ??/\ngoes on: é")]),
        ("new", u8),
        ("größe", u8),
        ("at_x", u8),
        ("at", Point),
        ("Point", Annotated[Point, Endian("big")]),
        ("half", f16),
        ("huge", integer(16)),
        ("nothing", Annotated[bytes, Bytes(0)]),
    ],
    endian="little",
)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("language", ["c", "c++"])
def test_awkward_records_compile_and_have_no_casts(build, style, language):
    header = accessor_header(AWKWARD, style=style) + accessor_header(Point, style=style)
    built = build(
        header, '#include "made.h"\nint main(void) { return 0; }\n', "clang", "-x", language, "-c", *STRICT
    )
    assert built.returncode == 0, built.stderr
    assert not re.search(r"\((const )?(u?int\d+_t|char|void|float|double)( ?\*)?\) *[\w(]", header)


class Table(Record, endian="big"):
    count: u16
    points: Annotated[list[Point], Count(this.count)]


class Shapeless(Record, endian="big"):
    size: u32
    body: Annotated[bytes, Rest()]


def test_a_record_of_variable_size(cli):
    ran = cli("c", "accessors", f"{__file__}:Table", "--endian", "big")
    assert "#define POINT_SIZE_BYTES 2" in ran.stdout
    assert "oldbytes_read_le16" in ran.stdout
    assert "Left out Table (with count, points)" in ran.stdout
    assert "left out Table" in ran.stderr
    assert "table_get" not in ran.stdout
    assert "Shapeless (with size, body)" in cli("c", "accessors", f"{__file__}:Shapeless", status=2).stderr


def test_several_records_into_one_file(cli, tmp_path):
    cli("c", "accessors", f"{__file__}:Table", f"{__file__}:Point", "-o", tmp_path / "all.h")
    assert (tmp_path / "all.h").read_text(encoding="ascii").count(" point_get_x(") == 1


def test_a_c_file_is_sent_to_c_layout(cli):
    assert "--declare" in cli("c", "accessors", "header.h:HeaderEntry", status=2).stderr


def test_the_walk_through_ends_in_a_program_that_works(cli, program, tmp_path, pytestconfig):
    for _, _, file, body in examples(pytestconfig.rootpath / "docs/guide/porting.md"):
        if file:
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_text(body, encoding="utf-8")
    (tmp_path / "index.res").write_bytes(b"\1\0A\0\0\0\0\0\0\0\0\x36\1\0\0" + bytes(9) + b"\xff" * 4)
    cli("c", "accessors", f"{tmp_path / 'entry.py'}:HeaderEntry", "-o", tmp_path / "header_entry.h")
    subprocess.run([program("gcc"), "-Wall", "-Werror", "list.c", "-o", "list"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "list"], cwd=tmp_path).split() == [b"310", b"-1"]


def test_the_output_cannot_replace_the_input(cli, layout, tmp_path):
    declare = ("struct S { int a; };", "--declare", "--abi", "m68k", "-o")
    assert "what it is made from" in layout(*declare, tmp_path / "game.h", status=2).stderr
    layout(*declare, tmp_path / "s.py")
    cli("c", "accessors", f"{tmp_path / 's.py'}:S", "-o", tmp_path / "s.py", status=2)
    assert "class S(" in (tmp_path / "s.py").read_text(encoding="utf-8")
