"""Every way to make oldbytes write, and the files that those jobs start from."""

import csv
import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

import oldbytes
from oldbytes.cli import main
from oldbytes.core import write_file
from oldbytes.games import gamemaker
from oldbytes.studio._session.session import Session
from tests.conftest import run_cli
from tests.debug.dap.editor import frame


@dataclass(frozen=True)
class Job:
    """``work`` is a command line or a function. It runs beside copies of the ``inputs``.

    ``target`` is what it would replace whatever that held. One that ends in ``/`` is a folder, which
    ``force`` is needed to write over.
    """

    work: str | Callable[[], object]
    inputs: str = ""
    target: str = ""
    force: str = " --force"
    status: int = 0
    needs: str = ""
    """A module of an extra."""
    together: bool = True
    """Its files appear all at once. Otherwise each stands alone, and is written when it is ready."""
    backs_up: bool = True

    @property
    def name(self):
        return self.work if isinstance(self.work, str) else self.work.__name__

    def run(self, *, over=False):
        if isinstance(self.work, str):
            main(shlex.split(self.work + (self.force if over and self.target.endswith("/") else "")))
        # The API has no exit status, so give it the command line's.
        try:
            self.work()
        except oldbytes.Error as error:
            print(error, file=sys.stderr)
            sys.exit(2)
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            sys.exit(2)


def _edit_several_files(workspace):
    with workspace.edit("Several files"):
        workspace.document("RESOURCE/STD.SET").set("UNIT.rows[0].NAME", "Pikeman")
        if workspace.find("RESOURCE/STORY.RES"):
            workspace.delete("RESOURCE/STORY.RES")
            workspace.create("NEW/README.TXT", b"A mod")


def workspace_save():
    _edit_several_files(workspace := oldbytes.open("kingdoms"))
    workspace.save()


def workspace_save_copy():
    _edit_several_files(workspace := oldbytes.open("kingdoms"))
    workspace.save("out", force=True)


def studio_edit_and_save():
    session = Session(lambda: oldbytes.open("kingdoms"))
    for name in list(session._leftovers):
        session.discard_leftover(name)
    _edit_several_files(session.workspace)
    session.notice_edits()
    session.save()
    session.close()


def plug_in_write_file():
    write_file("out.bin", b"new")


def gamemaker_buffer_save():
    with gamemaker.Runtime(directory=".") as runtime:
        buffer = runtime.buffer_base64_decode("AQIDBA==")
        runtime.buffer_save(buffer, "out.sav")


def gamemaker_buffer_save_ext():
    with gamemaker.Runtime(directory=".") as runtime:
        runtime.buffer_save_ext(runtime.buffer_base64_decode("AQIDBA=="), "out.sav", 1, 2)


def gamemaker_buffer_save_async():
    with gamemaker.Runtime(directory=".") as runtime:
        runtime.buffer_save_async(runtime.buffer_base64_decode("AQIDBA=="), "out.sav", 0, 4)
        runtime.close()
        for event in runtime.events():
            if event.error:
                raise event.error


def _at_the_console(*lines):
    """Type these in an editor that has started `oldbytes dap`. A refusal is raised, as the API would."""
    requests = [
        ("initialize", {"adapterID": "oldbytes"}),
        ("launch", {"program": "script", "stopOnEntry": True}),
        ("configurationDone", {}),
        *(("evaluate", {"expression": line, "context": "repl"}) for line in lines),
    ]
    sent = (
        json.dumps({"seq": seq, "type": "request", "command": command, "arguments": arguments}).encode()
        for seq, (command, arguments) in enumerate(requests, 1)
    )
    sys.stdin = io.TextIOWrapper(io.BytesIO(b"".join(map(frame, sent))))
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as heard, suppress(SystemExit):
        main(["dap"])
    messages = map(json.loads, re.split(rb"Content-Length: \d+\r\n\r\n", heard.buffer.getvalue())[1:])
    replies = [each for each in messages if each["type"] == "response"]
    for reply in replies:
        if not reply["success"]:
            assert "this is a fault in oldbytes" not in reply["message"]
            raise oldbytes.Error(reply["message"])
    if len(replies) < len(requests):  # Ctrl+C ends the adapter without a word.
        raise KeyboardInterrupt


def dap_record():
    _at_the_console("record out.obrec")


def dap_dump():
    _at_the_console("dump out.obdump")


def dap_save_symbols():
    _at_the_console("save-symbols out.obsym")


def dap_profile():
    _at_the_console("profile out.trace.json")


def dap_save_tweaks():
    _at_the_console("tweak 5 = 9", "save-tweaks")


_RENAME = "set kingdoms/RESOURCE/STD.SET UNIT.rows[0].NAME Pikeman"
_ADD_THING = "do DUNGEON.DAT add_thing 'thing=junk cheese' inside=container:0"

WRITERS = [
    Job(_RENAME, "kingdoms"),
    Job(f"{_RENAME} -o out.set", "kingdoms", "out.set"),
    Job("get kingdoms/RESOURCE/STD.SET UNIT -o out.bin", "kingdoms", "out.bin"),
    Job(_ADD_THING, "DUNGEON.DAT"),
    Job(f"{_ADD_THING} -o out.dat", "DUNGEON.DAT", "out.dat"),
    Job("check BROKEN.DAT --fix", "BROKEN.DAT"),
    Job("check BROKEN.DAT --fix -o out.dat", "BROKEN.DAT", "out.dat"),
    Job("unpack DUNGEON.DAT out", "DUNGEON.DAT", "out/"),
    Job("pack dungeon out.dat", "dungeon", "out.dat"),
    Job("pack saves-unpacked out", "saves-unpacked", "out/"),
    Job("text init novel out --language de", "novel"),
    Job("text update project", "novel project"),
    Job("text import project novel.csv", "novel project novel.csv", backs_up=False),
    Job("text build project -o out", "novel project", "out/"),
    Job("text export project out.csv", "novel project"),
    Job("text export DUNGEON.DAT out.csv", "DUNGEON.DAT"),
    Job("text export novel out --format po", "novel"),
    Job("text export DUNGEON.DAT out.po --merge texts.csv", "DUNGEON.DAT texts.csv"),
    Job("text export DUNGEON.DAT texts.csv --merge texts.csv", "DUNGEON.DAT texts.csv"),
    Job("text export DUNGEON.DAT out.xlsx", "DUNGEON.DAT"),
    Job("text export novel out --format xlsx", "novel"),
    Job("text export DUNGEON.DAT texts.xlsx --merge texts.csv", "DUNGEON.DAT texts.csv texts.xlsx"),
    Job("text import DUNGEON.DAT texts.csv -o out.dat", "DUNGEON.DAT texts.csv", "out.dat"),
    Job("text import novel novel.csv -o out", "novel novel.csv", "out/"),
    Job("text import novel novel.csv -o novel", "novel novel.csv"),
    Job("patch make kingdoms mod -o out.patch", "kingdoms mod", "out.patch"),
    Job("patch apply mod.patch kingdoms", "mod.patch kingdoms"),
    Job("patch apply mod.patch kingdoms -o out", "mod.patch kingdoms", "out/"),
    Job("patch undo patched", "patched"),
    Job("merge kingdoms mod kingdoms -o out", "kingdoms mod", "out/"),
    Job("git merge header.h ours.h scores.py name", "header.h ours.h scores.py", backs_up=False),
    Job("debug script -c 'record out.obrec'", "script", "out.obrec"),
    Job("debug script -c 'dump out.obdump'", "script", "out.obdump"),
    Job("debug script -c 'save-symbols out.obsym'", "script", "out.obsym"),
    Job("debug script -c continue --choose 0 --dump out.obdump", "script", "out.obdump"),
    Job("debug script -c 'tweak 5 = 9' -c save-tweaks", "script"),
    Job("soak script --runs 8 -o out", "script", "out/", force="", status=1, together=False),
    Job("profile script -o out.json", "script", "out.json"),
    Job("symbols map script -o out.map", "script", "out.map"),
    Job("symbols save script -o out.obsym", "script", "out.obsym"),
    Job("symbols save script --store out", "script"),
    Job("c accessors scores.py:Header -o out.h", "scores.py", "out.h"),
    Job("c layout header.h --abi msvc-x86 --declare -o out.py", "header.h", "out.py", needs="clang"),
    Job("actors build actors -o out.zip", "actors", "out.zip"),
    Job("actors settle actors/Assets/World/Courtyard.xml 7", "actors", needs="mujoco"),
    Job("dungeon convert DUNGEON.DAT out.dat --byte-order big", "DUNGEON.DAT", "out.dat"),
    Job("dungeon draw DUNGEON.DAT -o out.svg --map 0", "DUNGEON.DAT", "out.svg"),
    Job("dungeon draw DUNGEON.DAT -o out", "DUNGEON.DAT", "out/"),
    Job(
        "gamemaker convert saves/scores.dat out.dat --layout scores.py:Scores --to enigma",
        "saves scores.py",
        "out.dat",
    ),
    Job("reallive assemble SEEN0001.rlasm -o out.txt", "SEEN0001.rlasm", "out.txt"),
    Job("reallive disassemble novel/SEEN.TXT 1 -o out.rlasm", "novel", "out.rlasm"),
    Job("actors settle actors/Assets/World/Courtyard.xml 7 -o out.xml", "actors", "out.xml", needs="mujoco"),
    Job("pack script out --strip", "script", "out/"),
    Job("sprite export kingdoms/SPRITE/SPARK.SPR -o out.png", "kingdoms", "out.png"),
    Job("sprite import kingdoms/SPRITE/SPARK.SPR spark.png", "kingdoms spark.png"),
    Job("sprite gif kingdoms/SPRITE/SPARK.SPR -o out", "kingdoms", "out/"),
    Job(workspace_save, "kingdoms"),
    Job(workspace_save_copy, "kingdoms", "out/"),
    Job(studio_edit_and_save, "kingdoms"),
    Job(dap_record, "script", "out.obrec"),
    Job(dap_dump, "script", "out.obdump"),
    Job(dap_save_symbols, "script", "out.obsym"),
    Job(dap_profile, "script", "out.trace.json"),
    Job(dap_save_tweaks, "script"),
    Job(plug_in_write_file, "", "out.bin"),
    Job(gamemaker_buffer_save, "", "out.sav", backs_up=False),
    Job(gamemaker_buffer_save_ext, "", "out.sav", backs_up=False),
    Job(gamemaker_buffer_save_async, "", "out.sav", backs_up=False),
    Job("demo out", "", "out/"),
]

READERS = [
    Job("info kingdoms", "kingdoms"),
    Job("get DUNGEON.DAT maps[0]", "DUNGEON.DAT"),
    Job("show DUNGEON.DAT", "DUNGEON.DAT"),
    Job("scan DUNGEON.DAT", "DUNGEON.DAT"),
    Job("check BROKEN.DAT", "BROKEN.DAT", status=1),
    Job("diff kingdoms mod", "kingdoms mod", status=1),
    Job("text status project", "novel project"),
    Job("patch show mod.patch", "mod.patch"),
    Job("patch list patched", "patched"),
    Job("git setup repository --json", "repository"),
    Job("run novel --choose 0", "novel"),
    Job("compare novel novel", "novel"),
    Job("explore script", "script", status=1),
    Job("debug script -c step", "script"),
    Job("bisect script --choose 0", "script"),
    Job("symbols find script", "script", status=1),
    Job("symbols lookup script 1:0x0", "script"),
    Job("actors list actors/Assets/World/Courtyard.xml", "actors"),
    Job("reallive disassemble novel/SEEN.TXT 1", "novel"),
    Job("dungeon check-pool pool.dump junk", "pool.dump", status=1),
    Job("dungeon reach DUNGEON.DAT", "DUNGEON.DAT"),
    Job("dungeon walk DUNGEON.DAT route.txt", "DUNGEON.DAT route.txt"),
    Job("reallive opcodes"),
    Job("completion bash"),
    Job("sprite list kingdoms/SPRITE/SPARK.SPR", "kingdoms"),
]

SERVERS = ["studio", "dap"]
"""Their jobs are the functions whose names start so."""

_KINGDOMS = ("STD.SET", "PAL_STD.RES", "HELP.RES", "SPARK.SPR")
_SCRIPT = """\
select {
    option "Left"
    option "Right"
}
intA[0] = 1
intA[1] = store + 2000
goto_unless(store == 0) right
intB[intA[1]] = 1
right:
intA[2] = intA[0] + 2000
intC[intA[2]] = 1
"""
_LAYOUTS = """\
from typing import Annotated
from oldbytes.games.gamemaker.layout import BufferRecord, buffer_string, buffer_u8, buffer_u32
from oldbytes.layout import Count, Record, u16

class Header(Record, endian="little"):
    count: u16

class Score(BufferRecord, align=4):
    name: buffer_string
    points: buffer_u32

class Scores(BufferRecord, align=4):
    entries: Annotated[list[Score], Count(buffer_u8)]
"""


def make_inputs():
    """Fill the current folder."""
    run_cli("demo", "demo")
    for name, place in {"saves": "gamemaker", "novel": "reallive", "actors": "actors"}.items():
        Path("demo", place).rename(name)
    Path("demo/dungeon-master/DUNGEON.DAT").rename("DUNGEON.DAT")
    Path("demo/seven-kingdoms").rename("kingdoms")
    shutil.rmtree("demo")
    for path in list(Path("kingdoms").rglob("*.*")):
        if path.name not in _KINGDOMS:
            path.unlink()
    Path("kingdoms/RESOURCE/HELP.RES").rename("kingdoms/RESOURCE/STORY.RES")  # One that may be deleted.
    Path("scores.py").write_text(_LAYOUTS, "utf-8")
    Path("header.h").write_text("struct Header { char kind; int count; };", "utf-8")
    Path("SEEN0001.rlasm").write_text(_SCRIPT, "utf-8")
    run_cli("reallive", "assemble", "SEEN0001.rlasm", "-o", "script-packed/SEEN.TXT")
    run_cli("unpack", "script-packed", "script")
    run_cli("unpack", "DUNGEON.DAT", "dungeon")
    run_cli("unpack", "saves", "saves-unpacked")
    run_cli("do", "DUNGEON.DAT", "add_thing", "thing=weapon rock", "map=0", "x=5", "y=1", "-o", "BROKEN.DAT")
    run_cli("set", "BROKEN.DAT", "things.weapon[3].next", "0", "--allow", "cycle")
    run_cli("sprite", "export", "kingdoms/SPRITE/SPARK.SPR", "-o", "spark.png")
    with Image.open("spark.png") as sheet:
        sheet.putpixel((100, 16), 40)
        sheet.save("spark.png")
    Path("pool.dump").write_bytes(b"\5\x28\0\0")  # It links to a record that is not there.
    Path("route.txt").write_text("forward 2\n", "utf-8")
    _edit_several_files(workspace := oldbytes.open("kingdoms"))
    workspace.save("mod")
    run_cli("patch", "make", "kingdoms", "mod", "-o", "mod.patch")
    run_cli("patch", "apply", "mod.patch", shutil.copytree("kingdoms", "patched"))
    shutil.copy("header.h", "ours.h")
    subprocess.run(["git", "init", "-q", "repository"], check=True)
    run_cli("git", "setup", "repository")
    _translate_one("DUNGEON.DAT", "texts.csv")
    run_cli("text", "export", "DUNGEON.DAT", "texts.xlsx")
    _translate_one("novel", "novel.csv")
    run_cli("text", "init", "novel", "project", "--language", "en", "--format", "csv")
    Path("project/text/speakers.csv").unlink()


def _translate_one(game, table):
    run_cli("text", "export", game, table)
    with open(table, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    row = next(row for row in rows if row["source"].replace(" ", "").replace("\n", "").rstrip(".").isalpha())
    with open(table, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "source", "translation"], [row["id"], row["source"], "HALT"]])
