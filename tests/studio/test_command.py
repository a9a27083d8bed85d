import socket

from oldbytes.studio import _server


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


def test_what_stops_it_from_starting_gets_a_sentence(cli, built_page, game, monkeypatch):
    assert "no such file or folder" in cli("studio", game / "missing", "--no-browser", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("studio", game, "--no-browser", "--port", taken.getsockname()[1], status=2)
    assert "choose another with --port" in ran.stderr
    monkeypatch.setattr(_server, "PAGE_FOLDER", game)
    assert "built without the studio; install it again" in cli("studio", game, status=2).stderr
