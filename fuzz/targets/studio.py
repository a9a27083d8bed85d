"""The studio's requests, handed to its application in this process, with no network and no threads."""

import asyncio
import base64
import json
import logging
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from logging.handlers import BufferingHandler
from types import SimpleNamespace
from unittest import mock
from urllib.parse import quote, unquote

from fuzz.harness import Target
from oldbytes.core import Error, Picture, Workspace, to_png
from oldbytes.plugin._registry import installed_formats
from oldbytes.studio._server import hub
from oldbytes.studio._server.guard import Guard
from oldbytes.studio._server.routes import make_app
from oldbytes.studio._session import checker
from oldbytes.studio._session.session import Session
from oldbytes.studio._unknown import findings
from oldbytes.translate import Catalog

from . import samples

_TOKEN, _PORT = "token", 1
_HOST = f"127.0.0.1:{_PORT}".encode()
_MOST_REQUESTS = 30
_TURNS = 30
"""How long a reply is waited for. A script or a simulation may go on for ever, and that is no fault."""


def _on(file, member=""):
    def request(method, /, **arguments):
        return [method, {"asset": {"file": file, "member": member}, **arguments}]

    return request


def _view(view, file, member=""):
    return lambda method, /, **given: _on(file, member)("call", view=view, method=method, arguments=given)


def _upload(data):
    return {"$bytes": base64.b64encode(data).decode()}


def _shell():
    cursors, page = _on("RESOURCE/CURSOR.RES"), {"start": 0, "count": 9}
    table, nowhere = _on("RESOURCE/I_RAW.RES"), {"offset": None, "line": None, "column": None}
    unknown, look = _on("probe.bin"), {"width": 2, "depth": "4 bits", "palette": _upload(bytes(768))}
    return {
        "browse": [
            _on("RESOURCE/")("assets", **page),
            table("assets", **page),
            ["search", {"text": "raw", **page}],
            ["highlights", {}],
            ["files", {"patterns": ["*.RES"]}],
            table("asset"),
            table("summary"),
            ["options", {}],
            ["set_option", {"name": "transform", "value": "western"}],
        ],
        "read": [
            cursors("nearest", path="rows[1].gone"),
            cursors("children", path="rows", brief=True, **page),
            cursors("form", path="rows[0]", **page),
            cursors("get", path="rows[0]"),
            cursors("referred", path="rows"),
            cursors("follow", path="rows", value=1),
            cursors("hex", anchor=None, offset=16, size=64, encoding="cp932"),
            cursors("encodings"),
            cursors("find", anchor=None, typed="0x41 é", encoding="cp1252", start=5),
            ["locate", {"file": "RESOURCE/CURSOR.RES", "where": "rows[0]", **nowhere}],
            ["locate", {"file": "RESOURCE/CURSOR.RES", "where": None, **nowhere, "line": 1, "column": 2}],
        ],
        "unknown": [
            unknown("findings"),
            unknown("find_number", typed="0"),
            unknown("as_picture", anchor=None, offset=0, size=None, look=look),
            unknown("make_picture", name="dot", offset=0, size=1, look=look),
            unknown("make_field", name="gold", offset=1, size=2, type="u16", order="big", encoding="cp437"),
            ["depths", {}],
            ["at_stake", {}],
        ],
        "edit": [
            cursors("duplicate", path="rows", index=0),
            cursors("insert", path="rows", index=1, value={}),
            cursors("set", path="rows[0].FILENAME", value="A"),
            cursors("remove", path="rows", index=2),
            cursors("overwrite", offset=1, data=_upload(b"\x01")),
            cursors("type_text", offset=1, before="a", text="é", encoding="utf-8"),
            ["lost_by_revert", {"files": ["RESOURCE/CURSOR.RES"]}],
            ["undo", {}],
            ["redo", {}],
            ["check", {"everything": False}],
            ["problems", {"severities": ["error"], "text": "a", **page}],
            ["save", {"over": ["RESOURCE/CURSOR.RES"]}],
            ["revert", {"files": ["RESOURCE/CURSOR.RES"]}],
            ["restore", {"name": "none", "take_back": True}],
            ["discard_leftover", {"name": "none"}],
            ["stop", {}],
        ],
    }


def _media():
    png = _upload(to_png(Picture(2, 1, b"\0\1", bytes(6))))
    members, font = _view("members", "RESOURCE/I_RAW.RES"), _view("font", "RESOURCE/FNT_STD.RES")
    picture = _view("picture", "RESOURCE/I_RAW.RES", "entries[0]")
    palette, sound = (
        _view("palette", "RESOURCE/PAL_STD.RES"),
        _view("sound", "RESOURCE/A_WAVE1.RES", "entries[0]"),
    )
    sprite, table = _view("animation", "SPRITE/ARROW.SPR"), _view("table", "RESOURCE/CURSOR.RES")
    wave = samples.kingdoms_files()["RESOURCE/SOUND.WAV"]
    return {
        "pictures": [
            members("members", start=0, count=4),
            members("picture", member="entries[0]"),
            members("replace_member", member="entries[0]", file=png),
            picture("facts"),
            picture("picture", variant="red"),
            picture("replace", file=png),
        ],
        "font": [font("measure", text="Ab"), font("line", text="Ab"), font("missing", text="Äb")],
        "palette": [
            palette("colours"),
            palette("file"),
            palette("set_colour", index=3, colour="#102030"),
            palette("replace", file=_upload(bytes(768))),
        ],
        "sound": [sound("wave"), sound("size"), sound("replace", file=_upload(wave))],
        "animation": [
            sprite("names"),
            sprite("facts", animation="move E"),
            sprite("frame", animation="move E", index=0, variant=None),
            sprite("gif", animation="move E", variant="red"),
            sprite("replace", animation="move E", index=0, file=png),
        ],
        "table": [
            table("shape"),
            table("rows", start=0, count=5, text="a", column=1, descending=True, left=0, right=3),
            table("place", path="rows[1].FILENAME", text="", column=None, descending=False),
            table("cell", index=0, count=2, column=0),
            table("set_cell", index=0, count=2, column=0, text="A"),
            table("duplicate", index=0, count=2),
            table("remove", index=0, count=3),
        ],
    }


def _script():
    text, play = _view("translation", "SEEN.TXT"), _view("play", "SEEN.TXT")
    workspace = Workspace.in_memory(samples.game("reallive"), installed_formats())
    first = Catalog(workspace, documents=[workspace.document("SEEN.TXT")]).messages()[1].id
    page, place = {"start": 0, "count": 9}, {"unit": 1, "offset": 6}
    return {
        "translate": [
            text("state"),
            text("rows", text="a", shown="todo", status="", group="", **page),
            text("place", id=first),
            text("review", id=first, text="Hello"),
        ],
        "look": [
            play("units"),
            play("listing", unit=1, markers=True, **page),
            play("row_of", markers=False, **place),
            play("locate", place="SEEN0001"),
            play("resume"),
            play("variables", frame=0, text="int", **page),
            play("log", **page),
            play("drawn_at", x=100.5, y=400),
            play("watch", expression="intA[0] + 1", on=True),
            play("state", frame=0),
        ],
        "move": [
            play("step", kind="over", by="line", back=False),
            play("set_variable", name="intA[0]", text="5"),
            play("resume"),
            play("answer", step=20, choice=0, x=1, y=2, right=False),
            play("go_to", step=3),
            play("go_to_write", name="intA[0]"),
            play("forget_future"),
            play("set_next", **place),
            play("skip_pauses", on=True),
            play("reverse"),
            play("pause"),
            play("replay"),
            play("restart"),
            play("state"),
        ],
        "break": [
            play("toggle_breakpoint", **place),
            play("add_breakpoint", kind="place", target="SEEN0002"),
            play("edit_breakpoint", id=1, condition="intA[0] == 0", hits="%2", log="{store}"),
            play("enable_breakpoints", ids=[2], on=False),
            play("remove_breakpoint", id=2),
            play("tweak", operand=0, text="7", **place),
            play("play_from", message=first),
            play("state"),
        ],
    }


def _map():
    call, square = _view("dungeon-master.map", "DUNGEON.DAT"), {"map": 0, "x": 1, "y": 1}
    return {
        "look": [
            call("catalogue"),
            call("scene", map=0),
            call("place", path="things.door[0]"),
            call("shows", path="maps[0]"),
            call("find", text="key"),
            call("reach"),
            call("walk", action="forward 2", back=False, afresh=True),
            call("route"),
        ],
        "edit": [
            call("paint", map=0, squares=[[1, 1], [2, 1]], element="pit", up=False),
            call("set_square_field", name="open", value=1, **square),
            call("set_words", thing="things.text[0]", name="text", value="HELLO"),
            call("start_party", **square),
            call("add", entry=3, cell=1, inside=None, **square),
            call("repairs", put_back=True),
            call("set_ornament", thing="sensor 0", ornament=44),
            call("move", thing="weapon 1", cell=2, **square),
            call("remove", thing="junk 0"),
            call("scene", map=0),
        ],
    }


def _level():
    file = "Assets/World/Compass.xml"
    call, preview = _view("actors.level", file), partial(_view, "actors.preview")
    return {
        "look": [
            call("scene", epoch="", since=0),
            call("catalogue"),
            call("shows", path="actors[0]"),
            call("texture", key="0"),
            call("files", patterns=["*.bmp"], kind=""),
            call("locate", reference="actors\\ball.xml"),
            preview("Assets/Art/Letter.bmp")("describe"),
            preview("Assets/Art/Letter.bmp")("picture"),
            preview("Assets/Actors/ball.xml")("files", patterns=["*.xml"], kind="Archetype"),
        ],
        "edit": [
            call("create", resource="actors\\ball.xml", spot=[1, 0, 2]),
            call("place", moves=[{"id": 2, "position": [1, 2, 3], "yaw_pitch_roll": None}], turning=False),
            call("duplicate", ids=[2, 3]),
            call("delete", ids=[3]),
            call("reset", path="actors[1].TransformComponent"),
            _on(file)("run", operation="rename_actor", arguments={"id": 2, "name": "A"}),
            call("scene"),
        ],
        "build": [call("build")],
        "play": [
            call("play", start=[0, 1, 0], player="actors\\player.xml"),
            call("steer", x=1, z=0.5),
            call("stop", keep=False),
        ],
    }


def _addresses():
    call = _view("picture", "RESOURCE/I_RAW.RES", "entries[0]")("picture")[1]
    base = f"/{_TOKEN}/private"
    return {
        "backend": f"{base}/backend?call={json.dumps(call)}",
        "file": f"{base}/file?file=RESOURCE/I_RAW.RES&member=entries[0]",
        "index": f"/?token={_TOKEN}",
        "page": f"{base}/page/icon.svg",
        "view": f"{base}/views/table/table.js",
    }


class _Worker:
    """Runs each task where the cap on time can reach it."""

    stoppable = nullcontext

    async def run(self, work):
        await asyncio.sleep(0)
        return work()

    def interrupt(self):
        pass


def _thread(target, args, daemon):
    return SimpleNamespace(start=partial(target, *args))


@contextmanager
def _application(game, scratch):
    for name, data in samples.game(game).items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(data)
    # The studio answers even its own faults, and logs them.
    log, heard = logging.getLogger("oldbytes.studio"), BufferingHandler(1000)
    with (
        mock.patch.object(log, "handlers", [heard]),
        mock.patch.object(hub, "Worker", _Worker),
        mock.patch.multiple(checker, threading=SimpleNamespace(Thread=_thread), _QUIET_SECONDS=0),
        mock.patch.object(findings, "threading", SimpleNamespace(Thread=_thread, Lock=nullcontext)),
        mock.patch("os.fsync"),
        closing(Session(lambda: Workspace(scratch, installed_formats()))) as session,
    ):
        yield Guard(make_app(session, _TOKEN), _TOKEN, _PORT)
    for record in heard.buffer:
        if record.exc_info:
            raise record.exc_info[1]


def _scope(kind, address):
    path, _, query = address.partition("?")
    return {
        "type": kind,
        "asgi": {"spec_version": "2.4"},
        "method": "GET",
        "path": unquote(path),
        "query_string": quote(query, safe="&=%", errors="surrogateescape").encode(),
        "headers": [(b"host", _HOST), (b"origin", b"http://" + _HOST)],
    }


async def _talk(application, texts, probe):
    """The replies to ``texts``, and then to ``probe``."""
    incoming, replies = asyncio.Queue(), []

    async def send(message):
        if "event" not in (heard := json.loads(message.get("text", '{"event": 0}'))):
            replies.append(heard)

    incoming.put_nowait({"type": "websocket.connect"})
    scope = _scope("websocket", f"/{_TOKEN}/private/socket")
    serving = asyncio.create_task(application(scope, incoming.get, send))
    for text in [*texts, *probe]:
        incoming.put_nowait({"type": "websocket.receive", "text": text})
        before = len(replies)
        for _ in range(_TURNS):
            if len(replies) == before:
                await asyncio.sleep(0)
    for _ in range(_TURNS):
        await asyncio.sleep(0)
    incoming.put_nowait({"type": "websocket.disconnect"})
    await serving
    return replies


def _request(number, method, arguments):
    return json.dumps({"id": number, "method": method, "arguments": arguments})


def converse(name, content, scratch):
    """The content is a list of requests, or else is sent as it is. Afterwards, a file must take an edit."""
    try:
        texts = [_request(number, *pair) for number, pair in enumerate(json.loads(content))]
    except (ValueError, TypeError, RecursionError):
        texts = [content.decode(errors="replace")]
    (scratch / "probe.bin").write_bytes(bytes(4))
    on_probe = _on("probe.bin")
    probe = [_request(-1, *on_probe("overwrite", offset=0, data=_upload(b"!"))), _request(-2, "save", {})]
    with _application(name.partition(":")[0], scratch) as application:
        replies = asyncio.run(_talk(application, texts[:_MOST_REQUESTS], probe))
    refusals = {
        reply["id"]: reply["error"] for reply in replies if "error" in reply and isinstance(reply["id"], int)
    }
    assert all(error["message"].strip() for error in refusals.values())
    assert (scratch / "probe.bin").read_bytes()[:1] == b"!", f"the session no longer works: {refusals}"
    return refusals


def fetch(name, content, scratch):
    sent = []

    async def send(message):
        sent.append(message)

    with _application("seven-kingdoms", scratch) as application:
        scope = _scope("http", content.decode(errors="surrogateescape"))
        asyncio.run(application(scope, asyncio.Queue().get, send))
    assert sent[0]["status"] < 500
    if sent[0]["status"] != 200:
        raise Error(f"the status is {sent[0]['status']}")


def _conversations():
    """A seed's name starts with the game that the studio has open."""
    games = [("seven-kingdoms", _shell), ("seven-kingdoms", _media), ("reallive", _script)]
    games += [("dungeon-master", _map), ("actors", _level)]
    return {
        f"{game}:{make.__name__.lstrip('_')}:{name}": json.dumps(requests).encode()
        for game, make in games
        for name, requests in make().items()
    }


TARGETS = {
    "studio-requests": Target(_conversations, converse),
    "studio-http": Target(lambda: {name: text.encode() for name, text in _addresses().items()}, fetch),
}
