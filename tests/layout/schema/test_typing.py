"""mypy sees each field's type, with no plugin."""

import re
import subprocess
import sys

PROGRAM = """
from typing import Annotated, assert_type
from oldbytes.layout import Bits, Count, If, Record, Text, computed, const, derived, f32, read, this, u16

class Entry(Record, endian="little"):
    magic: bytes = const(b"E")
    name: Annotated[str, Text(9, "cp437")]
    visible: Annotated[bool, Bits(u16, 0)]
    scale: Annotated[f32 | None, If(this.visible)] = None

class Archive(Record, endian="little"):
    count: u16 = derived()
    index: Annotated[list[Entry], Count(this.count + 1)]
    double: int = computed(this.count * 2)

archive = Archive.parse(b"")
assert_type(archive.count, int)
assert_type(archive.index[0].name, str)
assert_type(Entry.view(bytearray()).visible, bool)
assert_type(read(Entry, b"")[0].scale, float | None)
assert_type(Archive(index=[Entry(name="", visible=True)]).build(), bytes)
archive.count = "many"  # assignment
archive.cuont  # attr-defined
Entry(name=1, visible=True)  # arg-type
Entry(name="")  # call-arg
archive.build(endian="middle")  # arg-type
"""


def test_mypy_knows_the_fields_and_finds_the_mistakes(tmp_path, pytestconfig):
    (tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")
    cache = pytestconfig.cache.mkdir("mypy")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        f"--cache-dir={cache}",
        tmp_path / "program.py",
    ]
    report = subprocess.run(
        command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=False
    ).stdout
    lines = enumerate(PROGRAM.splitlines(), 1)
    expected = [(str(number), line.partition("  # ")[2]) for number, line in lines if "  # " in line]
    assert re.findall(r"program\.py:(\d+): error: .*\[([a-z-]+)\]", report) == expected, report
