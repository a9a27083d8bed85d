"""Inputs that are too long to keep as files. Each once hung a parser, or was too much for `int`."""

import pytest

from fuzz.harness import attempt
from fuzz.targets import TARGETS

LONG = 200_000
BASE64 = b'{"kind": "base64", "head": "", "width": 0, "line_end": "", "padded": true, "tail": ""},'
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("name", "seed", "old", "new"),
    [
        ("assembly", "SEEN0001.TXT", b"pause", b'\\"' * LONG),
        ("dungeon-form", "saved:maps/00.txt", b"squares", b" " * LONG + b"squares"),
        ("dungeon-form", "saved:maps/00.txt", b"map=01", b"map=" + b"9" * 5000),
        (
            "pack-gamemaker",
            "scores.dat:scores.dat.wrappings",
            b'"wrappings": [',
            b'"wrappings": [' + BASE64 * 99,
        ),
        ("text-codes", "western:1:flow", b"Hello, ", b"Hello,}" + b" a_long_word" * 8000),
        ("debug-prompt", "clauses", b">=2", b">" + b" " * LONG + b"!"),
        ("debug-prompt", "backwards", b"[", b" " * LONG + b"!"),
        ("text-csv", "SEEN0001.csv", b"id,", b"<<<<<<< \n" * LONG),
        ("text-resources", "SEEN0001.utf", b"<0000>", b"<9999> a" + b" " * LONG + b"b\n<0000>"),
        ("text-xlsx", SHEET, b'<row r="2"', b'<row r="4000000000"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_long_input_ends_in_time(name, seed, old, new):
    content = TARGETS[name].seeds[seed]
    assert old in content
    attempt(TARGETS[name], seed, content.replace(old, new, 1), seconds=20)
