"""Damaged messages, and the two ways of reaching the adapter."""

import json
import re
import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import FormatError
from oldbytes.debug._dap import Host, serving
from oldbytes.debug._dap.wire import read_requests
from tests.debug.dap.editor import PATIENCE_SECONDS, Editor, frame

COMMAND = [sys.executable, "-m", "oldbytes", "dap"]
THREADS = b'{"seq": 7, "type": "request", "command": "threads"}'


@pytest.mark.parametrize(
    "data",
    [
        frame(b""),
        frame(b"{not json"),
        frame(b"[1, 2]"),
        frame(b'{"command": "\xff"}'),
        frame(b'{"arguments": ' + b"[" * 100_000),
        frame(b'{"seq": 5, "type": "request"}'),
        frame(b'{"seq": "5", "type": "request", "command": "threads"}'),
        frame(b'{"seq": 5, "type": "event", "command": "threads"}'),
        b"Content-Length: many\r\n\r\n" + THREADS,
        b"Content-Length: -4\r\n\r\n",
        b"Content-Length: 99999999999999\r\n\r\n" + THREADS,
        b"Content-Length: 10\r\n\r\n" + THREADS,
        b"Content-Type: text\r\n\r\n" + THREADS,
        b"POST / HTTP/1.1\r\n" + frame(THREADS),
        frame(THREADS.ljust((1 << 20) + 1)),
        bytes(range(256)) * 20,
    ],
    ids=lambda data: repr(data[:60]),
)
def test_nothing_is_read_after_a_damaged_message(data):
    requests = read_requests([frame(THREADS.ljust(1 << 20)), data, frame(THREADS)])
    assert next(requests).seq == 7
    with pytest.raises(FormatError):
        next(requests)


def test_a_damaged_message_ends_the_process_with_the_reason():
    ran = subprocess.run(
        COMMAND, input=frame(b"[1]"), capture_output=True, check=False, timeout=PATIENCE_SECONDS
    )
    assert ran.returncode == 2
    assert b"the editor sent a damaged message: expected object, found array" in ran.stderr


def test_a_wrong_request_gets_an_error_and_the_adapter_lives_on(editor, game):
    editor.launch(game)
    for rest in b'"nonsense"}', b'"scopes", "arguments": 3}':
        editor.send(frame(b'{"seq": 5, "type": "request", "command": ' + rest))
        assert not editor.response()["success"]
    assert editor.move("next")["reason"] == "step"


@given(st.lists(st.integers(1, 400)))
def test_messages_may_arrive_in_any_pieces(cuts):
    data = frame(THREADS) + b"Content-Type: x\r\ncontent-length: %d\r\nOther: y\r\n\r\n" % len(THREADS)
    data += THREADS + frame(THREADS)
    edges = sorted({0, *cuts, len(data)})
    found = list(read_requests(data[start:end] for start, end in pairwise(edges)))
    assert [each.command for each in found] == ["threads"] * 3


def test_no_arguments_are_wrong_enough_to_be_a_fault_of_ours(editor, game):
    editor.launch(game, stopOnEntry=False)
    commands = """scopes variables setVariable setExpression evaluate completions source stackTrace modules
        disassemble gotoTargets goto breakpointLocations dataBreakpointInfo setBreakpoints exceptionInfo
        setFunctionBreakpoints setInstructionBreakpoints setDataBreakpoints attach launch"""
    numbers = "frameId variablesReference sourceReference line column offset instructionOffset targetId"
    texts = "name value expression text memoryReference instructionReference dataId path"
    for number, text in [
        (0, ""),
        (-1, "0x0100000000"),
        (2**31 - 1, "\0{x}"),
        (10**30, "0x0100000000"),
        (1, "intA[-1]"),
    ]:
        flat = dict.fromkeys(numbers.split(), number) | dict.fromkeys(texts.split(), text)
        arguments = flat | {"source": flat, "breakpoints": [flat], "instructionCount": 2}
        for command in commands.split():
            request = {"seq": 9, "type": "request", "command": command, "arguments": arguments}
            editor.send(frame(json.dumps(request).encode()))
            assert editor.response()["command"] == command


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_the_process_ends_with_its_client(source, says_goodbye):
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        editor = Editor(process.stdin.write, lambda: process.stdout.read(65536))
        editor.launch(source.parents[1], variables={"intA[3]": 9})
        editor.ask("continue", threadId=1)
        editor.ask("disconnect") if says_goodbye else process.stdin.close()
        assert (process.wait(PATIENCE_SECONDS), process.stderr.read()) == (0, b"")


@contextmanager
def connected(port):
    with socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as connection:
        yield Editor(connection.sendall, lambda: connection.recv(65536))


def test_attaching_needs_the_same_build_and_finds_the_run_as_it_was_left(cli, game, source):
    work = source.parents[1]
    with subprocess.Popen([*COMMAND, work, "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            port = int(re.search(rb"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
            password = process.stdout.readline().decode().removeprefix("Password: ").strip()
            assert "another" in cli("dap", "--port", port, status=2).stderr
            with connected(port) as editor:
                editor.ask("initialize", adapterID="x")
                assert "password" in editor.refusal("attach", program=str(work))
                assert "--print-build" in editor.refusal("attach", password=password)
                assert "another build" in editor.refusal("attach", program=str(game), password=password)
                assert "another build" in editor.refusal("attach", build="00", password=password)
                editor.ask("attach", program=str(work), password=password)
                editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "double"}])
                editor.move("configurationDone")
                editor.move("continue")
                assert editor.top()["source"]["path"] == str(source)
            for start in b"POST / HTTP/1.1\r\n", b"PATCH / HTTP/1.1\r\n", b"\x16\x03\x01\x02\0\x01\0\x01":
                with socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as page:
                    page.sendall(start + frame(THREADS))
                    assert page.recv(100) == b""
            with connected(port) as editor:
                editor.ask(
                    "attach",
                    build=cli("dap", work, "--print-build").stdout,
                    localRoot="C:\\game",
                    password=password,
                )
                editor.move("configurationDone")
                assert editor.value("intA[0]") == "1"
                assert editor.top()["source"]["path"] == "C:\\game\\SEEN.TXT\\SEEN0001.rlasm"
                assert editor.move("continue")["reason"] == "exception"
        finally:
            process.kill()


def test_a_client_without_the_password_cannot_keep_the_port(monkeypatch):
    monkeypatch.setattr(serving, "_ADMISSION_SECONDS", 0.01)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname(), PATIENCE_SECONDS) as client,
    ):
        serving._serve_connection(Host(None, password="a"), server.accept()[0])
        assert client.recv(1000) == b""


def test_a_port_opens_nothing_without_its_password(game):
    editor = Editor.in_process(password="sésame")
    for password in {}, {"password": "sesame"}:
        for request in "launch", "attach":
            assert "password" in editor.refusal(request, program=str(game), **password)
    assert "only a launched" in editor.refusal("restart", arguments={"program": str(game)})
    assert editor.launch(game, password="sésame")["reason"] == "entry"
    editor.ask("disconnect")


def test_a_port_writes_only_the_files_of_a_debugger(game, tmp_path):
    editor = Editor.in_process(password="a")
    editor.launch(game, password="a")
    for command in "record", "dump", "save-symbols", "profile":
        refusal = editor.refusal("evaluate", expression=f"{command} {tmp_path / 'start.bat'}", context="repl")
        assert "must end in" in refusal
    editor.type(f"dump {tmp_path / 'run.obdump'}")
    assert [each.name for each in tmp_path.iterdir()] == ["run.obdump"]
    editor.ask("disconnect")


def test_a_client_cannot_name_a_layout(cli, game, tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()", encoding="utf-8")
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, bufsize=0) as process:
        editor = Editor(process.stdin.write, lambda: process.stdout.read(65536))
        options = {"layout": f"{tmp_path / 'mine.py'}:Record"}
        assert "leave out 'layout'" in editor.refusal("launch", program=str(game), options=options)
    assert not (tmp_path / "ran").exists()


def test_a_long_line_at_the_console_is_answered(editor, game):
    """Were the blanks matched in every way, this would take an hour."""
    editor.launch(game)
    assert "expected an operator" in editor.refusal(
        "evaluate", expression=f"a{' ' * 900_000}b", context="repl"
    )


def test_the_extension_for_vs_code_starts_the_adapter(cli, game, tmp_path):
    cli("dap", "--vscode", tmp_path / "oldbytes.vsix")
    with zipfile.ZipFile(tmp_path / "oldbytes.vsix") as archive:
        [debugger] = json.loads(archive.read("extension/package.json"))["contributes"]["debuggers"]
    (tmp_path / "click.py").write_text("raise SystemExit", encoding="utf-8")
    words, pipe = [debugger["program"], *debugger["args"]], subprocess.PIPE
    with subprocess.Popen(words, cwd=tmp_path, stdin=pipe, stdout=pipe, bufsize=0) as process:
        editor = Editor(process.stdin.write, lambda: process.stdout.read(65536))
        assert editor.launch(game)["reason"] == "entry"
