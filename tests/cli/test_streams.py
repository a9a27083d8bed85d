"""The real program, with standard streams that are closed, full or in an old encoding."""

import os
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-m", "oldbytes"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX terminal or device")


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "save.json"
    path.write_bytes('{"name": "Épée 剣"}\0'.encode())
    return str(path)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_reader_that_has_left_causes_no_message(options):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        words = [*PROGRAM, "reallive", "opcodes", *options]
        ran = subprocess.run(words, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ran.returncode, ran.stderr) == (2, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs /dev/full")
@pytest.mark.parametrize("words", [["--help"], ["reallive", "opcodes", "--json"]])
def test_a_full_output_gets_a_sentence(words):
    with open("/dev/full", "wb") as full:
        ran = subprocess.run([*PROGRAM, *words], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (ran.returncode, ran.stderr) == (2, b"oldbytes: no space left on device\n")


@posix_only
def test_it_works_with_no_streams_at_all(save, cli):
    words = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *PROGRAM, "set", save, "name", "Axe"]
    subprocess.run(words, check=True)
    assert cli("get", save, "name").stdout == "Axe\n"


def test_a_pipe_gets_utf_8_and_no_colour_whatever_the_locale(save):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    ran = subprocess.run([*PROGRAM, "show", save], capture_output=True, check=True, env=environment)
    assert 'name = "Épée 剣"' in ran.stdout.decode()
    assert b"\x1b" not in ran.stdout + ran.stderr


@posix_only
@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", b"\xc9p\xe9e \\u5263\r\n"), ("ascii", "Épée 剣\r\n".encode())]
)
def test_a_terminal_gets_its_own_encoding_and_ascii_is_taken_for_utf_8(save, encoding, shown):
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as seen, open(terminal, "wb") as output:
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        subprocess.run([*PROGRAM, "get", save, "name"], stdout=output, check=True, env=environment)
        assert seen.readline() == shown


def test_help_loads_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "oldbytes", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    heavy = {"numpy", "PIL", "rich", "openpyxl", "starlette", "oldbytes.layout", "oldbytes.debug"}
    assert "click" in loaded
    assert loaded & heavy == set()
