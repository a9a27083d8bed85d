import signal
import socket
import sys

import pytest

from oldbytes.studio._server import lifecycle


def test_with_no_path_it_opens_a_copy_of_the_sample_and_keeps_it(
    start_server, connect, tmp_path, tree, demo_original
):
    server = start_server(cwd=tmp_path)
    assert connect(server).state["fileCount"] == len(tree(demo_original))
    server.stop()
    assert server.process.returncode == 0
    assert tree(tmp_path / "oldbytes-demo") == tree(demo_original)
    (tmp_path / "oldbytes-demo" / "mine.txt").write_bytes(b"kept")
    assert connect(start_server(cwd=tmp_path)).files(patterns=["MINE.*"]) == ["mine.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl+C there")
def test_it_asks_twice_before_it_ends_with_edits_that_no_journal_holds(serve_toy, connect, game, profile):
    for blocked in (game / ".oldbytes", profile):
        blocked.write_bytes(b"a file, where a folder should be")
    server = serve_toy()
    client = connect(server)
    client.set(asset={"file": "party.xml"}, path="class", value="thief")
    assert "will be lost if the studio ends" in client.state["warnings"][0]
    server.process.send_signal(signal.SIGINT)
    for _ in range(2):  # The second is sent only once the signal has been handled.
        assert client.get(asset={"file": "party.xml"}, path="class") == "thief"
    errors = server.stop()
    assert "press Ctrl+C again" in errors
    assert "up to 1 unsaved edit cannot be offered back" in errors
    assert server.process.returncode == 2


def test_what_stops_it_from_starting_gets_a_sentence(cli, built_page, game, monkeypatch):
    assert "no such file or folder" in cli("studio", game / "missing", "--no-browser", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("studio", game, "--no-browser", "--port", taken.getsockname()[1], status=2)
    assert "choose another with --port" in ran.stderr
    monkeypatch.setattr(lifecycle, "PAGE_FOLDER", game)
    assert "built without the studio; install it again" in cli("studio", game, status=2).stderr
