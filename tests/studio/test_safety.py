"""The server's guards, tried on servers that these tests start."""

import http.client
import json
import socket
from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect as open_socket

from tests.studio.driving import RefusedError

SECRET = b"<party>not for the page</party>"


def fetch(server, target, **headers):
    connection = http.client.HTTPConnection(server.host, timeout=20)
    try:
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    finally:
        connection.close()


def file_address(server, name):
    return f"/{server.token}/private/file?{urlencode({'file': name})}"


def test_every_request_needs_the_token_the_host_and_the_origin(serve_toy):
    server = serve_toy()
    port = server.host.rpartition(":")[2]
    targets = [
        "/?token={}",
        "/{}/private/page/studio.js",
        "/{}/private/file?file=party.xml",
        "/{}/private/views/toy.tally/tally.js",
    ]
    for target in targets:
        right = target.format(server.token)
        assert fetch(server, right)[0] == 200
        assert fetch(server, right, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200
        for token in ("", server.token[:-1], f"{server.token}x", "%C3%A9"):
            assert fetch(server, target.format(token))[0] == 403
        for host in (f"game.invalid:{port}", f"localhost.invalid:{port}", "127.0.0.1"):
            assert fetch(server, right, Host=host)[0] == 403
        for origin in ("null", "http://game.invalid", "http://127.0.0.1", f"http://{server.host}.invalid"):
            assert fetch(server, right, Origin=origin)[0] == 403
    assert b"address that the studio printed" in fetch(server, "/")[2]
    assert "default-src 'none'" in fetch(server, f"/?token={server.token}")[1]["Content-Security-Policy"]

    own = f"http://{server.host}"
    for host, token, origin in [
        (server.host, "wrong", own),
        (server.host, server.token, "http://game.invalid"),
        (server.host, server.token, None),
        (f"game.invalid:{port}", server.token, f"http://game.invalid:{port}"),
    ]:
        with (
            socket.create_connection(("127.0.0.1", int(port))) as connection,
            pytest.raises(InvalidStatus, match="403"),
            open_socket(f"ws://{host}/{token}/private/socket", origin=origin, sock=connection),
        ):
            pass


@pytest.mark.parametrize("opened", ["", "party.xml"])
def test_paths_cannot_leave_what_was_opened(serve_toy, connect, game, opened):
    sibling = game.with_name(f"{game.name}-private")
    sibling.mkdir()
    (sibling / "secret.xml").write_bytes(SECRET)
    (game / "link.xml").symlink_to(sibling / "secret.xml")
    (game / "linked").symlink_to(sibling, target_is_directory=True)
    server = serve_toy(opened=game / opened)
    client = connect(server)
    names = [
        f"../{sibling.name}/secret.xml",
        f"..\\{sibling.name}\\secret.xml",
        f"Saves/../../{sibling.name}/secret.xml",
    ]
    names += [str(sibling / "secret.xml"), "link.xml", "LINK.XML", "linked/secret.xml", "a\0b", ""]
    for name in [*names, "index.ptr"] if opened else names:
        assert fetch(server, file_address(server, name))[0] == 404, name
        with pytest.raises(RefusedError, match="no such file"):
            client.overwrite(asset={"file": name}, offset=0, data=b"x")
    assert not [name for name in client.files(patterns=[]) if "link" in name]
    assert client.search(text="secret", start=0, count=9)["total"] == 0
    for target in (
        "page/../_guard.py",
        "page/%2e%2e/_guard.py",
        "views/toy.tally/__init__.py",
        "views/x/y.js",
    ):
        assert fetch(server, f"/{server.token}/private/{target}")[0] == 404

    (game / "party.xml").unlink()
    (game / "party.xml").symlink_to(sibling / "secret.xml")
    assert fetch(server, file_address(server, "party.xml"))[0] == 404


def test_a_game_file_is_never_served_as_something_that_runs(serve_toy, game):
    for name in ("page.html", "picture.svg", "script.js"):
        (game / name).write_text("<script>alert(1)</script>", encoding="ascii")
    server = serve_toy()
    for name in ("page.html", "picture.svg", "script.js"):
        status, headers, body = fetch(server, file_address(server, name))
        assert (status, body) == (200, b"<script>alert(1)</script>")
        assert headers["Content-Type"] == "application/octet-stream"
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in headers["Content-Security-Policy"]


def test_uploads_have_a_limit(serve_toy, connect):
    client = connect(serve_toy("--limit", "upload-bytes=1M"))
    place = {"asset": {"file": "Saves/Scores.Z"}, "view": "toy.tally", "method": "backwards"}
    assert len(client.call(**place, arguments={"data": bytes(1 << 20)})) == 2 << 20
    with pytest.raises(RefusedError, match="over the limit of 1,048,576"):
        client.call(**place, arguments={"data": bytes((1 << 20) + 1)})
    with pytest.raises(ConnectionClosed):
        client.call(**place, arguments={"data": bytes(3 << 20)})


def test_a_malformed_request_gets_a_reply_and_the_server_lives_on(serve_toy, connect):
    client = connect(serve_toy())
    for text in ("", "[1]", '{"id": 1}', '{"$bytes": 1}', "NaN", "[" * 100_000, b"\xff"):
        client.socket.send(text)
        assert json.loads(client.socket.recv(20))["error"]["code"] == "invalid-value"
    scores = {"asset": {"file": "Saves/Scores.Z"}}
    for method, arguments, reason in [
        ("_document", scores, "no request"),
        ("get", {}, "get needs this"),
        ("get", {"asset": {}, "path": ""}, "object missing required field file"),
        ("get", {**scores, "path": 5}, "expected text"),
        ("set", {**scores, "path": "scores", "value": json.loads("[" * 200 + "]" * 200)}, "depth"),
        ("children", {**scores, "path": "", "start": 0, "count": 10**9}, "count up to 1000"),
        ("call", {**scores, "view": "toy.tally", "method": "__init__", "arguments": {}}, "no method"),
        ("call", {**scores, "view": "picture", "method": "facts", "arguments": {}}, "no view"),
    ]:
        with pytest.raises(RefusedError, match=reason):
            client.reply(client.send(method, **arguments))
    assert client.get(**scores, path="scores") == [10, 20, 30]


def test_a_script_that_loops_for_ever(serve_toy, connect):
    server = serve_toy()
    first, second = connect(server), connect(server)
    scores = {"asset": {"file": "Saves/Scores.Z"}}
    backend = {**scores, "view": "toy.tally", "arguments": {}}

    first.send("call", **backend, method="run")
    second.wait_until(lambda: second.news[-1].get("news") == "started")
    first.close()
    second.set(**scores, path="scores[1]", value=21)
    counted = second.call(**backend, method="count")
    while second.call(**backend, method="count") == counted:
        pass
    second.call(**backend, method="pause")

    # A method that never yields can be stopped too, and its half-made edit is taken back.
    stuck = second.send("call", **backend, method="hang")
    while not second.has_reply(stuck):
        second.stop()
    with pytest.raises(RefusedError, match="stopped"):
        second.reply(stuck)
    assert second.get(**scores, path="scores") == [10, 21, 30]

    second.send("call", **backend, method="hang")
    assert "1 unsaved edit will be offered back" in server.stop()


def test_the_page_cannot_set_an_option_that_names_a_file(serve_toy, connect, tmp_path):
    client = connect(serve_toy())
    assert "transform" in [option["name"] for option in client.options()]
    with pytest.raises(RefusedError, match="cannot be set here"):
        client.set_option(name="font", value=str(tmp_path / "elsewhere.ttf"))
