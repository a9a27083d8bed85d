"""``--layout FILE.py:Record``, as people name and save the file."""

import os
import sys
from pathlib import Path

import pytest

SOURCE = """\
from oldbytes.layout import Record, u16

class Score(Record, endian="little"):  # Für René
    points: u16
"""


@pytest.fixture
def get(cli, tmp_path, monkeypatch):
    """Writes files, and asks for a field with that reference. Gives the value, or else the refusal."""
    monkeypatch.chdir(tmp_path)
    Path("high.dat").write_bytes(b"\5\1")

    def run(reference, files, status=0):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        ran = cli("get", "high.dat", "points", "--layout", reference, status=status)
        return ran.stderr if status else ran.stdout.strip()

    yield run
    for name in ("beside", "scores"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "name",
    [
        "Mes jeux/déjà vu (2).py",
        "ゲーム/形式.py",
        "SCORES.PY",
        "./a.b/my-format.v2.py",
        "typing.py",
        pytest.param(
            "C:\\Games\\scores.py", marks=pytest.mark.skipif(os.name == "nt", reason="a real drive")
        ),
    ],
)
def test_any_path_will_do(get, name):
    assert get(f"{name}:Score", {name: SOURCE}) == "261"
    assert get(f"{Path(name).absolute()}::Score", {}) == "261"
    assert f"name a record, as in {name}:Record; it has Score" in get(name, {}, status=2)


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.replace("\n", "\r\n").encode("utf-16"),
        SOURCE.replace("\n", "\r").encode(),
        f"# -*- coding: cp1252 -*-\n{SOURCE}".encode("cp1252"),
        f"# -*- coding: cp1252 -*-\n{SOURCE}".encode("utf-16"),
        f"# coding: shift_jis\n{SOURCE.replace('Für René', '得点表')}".encode("shift_jis"),
    ],
)
def test_the_file_as_editors_save_it(get, content):
    assert get("a.py:Score", {"a.py": content}) == "261"


def test_a_module_and_a_file_beside(get):
    assert get("scores:Score", {"scores.py": SOURCE}) == "261"
    assert get("é/a.py:Score", {"é/a.py": "from beside import Score", "é/beside.py": SOURCE}) == "261"


@pytest.mark.parametrize(
    ("reference", "content", "expected"),
    [
        ("a.py:score", SOURCE, "a.py: there is no record score; did you mean 'Score'?"),
        ("a.py:Other", SOURCE, "there is no record Other; it has Score"),
        ("a.py:u16", SOURCE, "u16 is not a subclass"),
        ("b.py:Score", "", "b.py: there is no such file"),
        ("nowhere.txt:Score", "", "there is no such module; a file's name ends in .py"),
        (
            "C:\\Games\\a:Score",
            "",
            "expected FILE.py:Record, module:Record or FILE.ksy, found C:\\Games\\a:Score",
        ),
        ("C:\\Games\\a", "", "expected FILE.py:Record, module:Record or FILE.ksy"),
        (":Score", "", "expected FILE.py:Record"),
        ("a.py Score", "", "expected FILE.py:Record"),
        ("game.h:Score", "", "make a record from a C struct"),
        ("a.py:Score", SOURCE.encode("cp1252"), "a.py:3: byte 0xFC is not UTF-8; save the file as UTF-8"),
        ("a.py:Score", SOURCE.replace("):", ")"), "a.py:3:"),
        ("a.py:Score", SOURCE.replace(": u16", ": int"), "a.py:3: Score.points: say which integer"),
        ("a.py:Score", f"{SOURCE}import nowhere", "a.py:5: ModuleNotFoundError: No module named 'nowhere'"),
        ("a.py:Score", f"{SOURCE}raise SystemExit", "a.py:5: it exits as it is loaded"),
        ("a.py:Score", "import beside", "beside.py:3:"),
    ],
)
def test_mistakes_are_named(get, reference, content, expected):
    assert expected in get(reference, {"a.py": content, "beside.py": "\n\nx = )"}, status=2)
