"""The command tree, and a line that works for each command that reports."""

import shlex

import click

from oldbytes.cli._main import oldbytes

SET = "game/seven-kingdoms/RESOURCE/STD.SET"
SPRITE = "game/seven-kingdoms/SPRITE/ARROW.SPR"
DUNGEON = "game/dungeon-master/DUNGEON.DAT"
LEVEL = "game/actors/Assets/World/Courtyard.xml"
NOVEL = "game/reallive"

LINES = {
    "info": SET,
    "get": f"{SET} UNIT.rows[0].NAME",
    "show": f"{SET} UNIT.rows[0]",
    "scan": f"{SET} --declare OUT.py",
    "check": f"{DUNGEON} --fix -o OUT",
    "diff": f"{SET} {SET}",
    "set": f"{SET} UNIT.rows[0].NAME Pikeman -o OUT",
    "do": f"{LEVEL} rename_actor id=1 name=Hall -o OUT",
    "unpack": f"{SPRITE} OUT",
    "pack": "unpacked OUT",
    "text init": f"{NOVEL} OUT --language de",
    "text status": "project",
    "text update": "project",
    "text build": "project -o OUT",
    "text export": f"{NOVEL} OUT.po",
    "text import": f"{NOVEL} novel.po -o OUT",
    "patch make": f"{SET} changed.set -o OUT",
    "patch apply": f"mod.obpatch {SET} -o OUT",
    "patch undo": "patched.set",
    "patch list": "changed.set",
    "patch show": "mod.obpatch",
    "merge": f"{SET} changed.set {SET} -o OUT",
    "git setup": "repository",
    "git merge": "point.dump point.dump point.dump name",
    "run": NOVEL,
    "compare": f"{NOVEL} {NOVEL}",
    "explore": f"{NOVEL} --max-routes 2",
    "soak": f"{NOVEL} --runs 1",
    "bisect": "fault/SEEN.TXT",
    "profile": f"{NOVEL} -o OUT",
    "symbols save": f"{NOVEL} -o OUT",
    "symbols map": f"{NOVEL} -o OUT",
    "symbols lookup": f"{NOVEL} 1:3",
    "symbols find": f"{NOVEL} --symbols novel.obsym",
    "c layout": "point.h --abi msvc-x86 --declare -o OUT",
    "c accessors": "oldbytes.games.dungeon_master:Teleporter -o OUT",
    "demo": "OUT",
    "actors list": LEVEL,
    "actors build": "game/actors -o OUT.zip",
    "actors settle": f"{LEVEL} -o OUT",
    "dungeon check-pool": "point.dump junk",
    "dungeon convert": f"{DUNGEON} OUT --byte-order big",
    "dungeon draw": f"{DUNGEON} -o OUT.svg",
    "dungeon reach": DUNGEON,
    "dungeon walk": f"{DUNGEON} route.txt",
    "gamemaker convert": "score.sav OUT --layout score.py:Score --to enigma",
    "reallive assemble": "SEEN0001.rlasm -o OUT",
    "reallive disassemble": f"{NOVEL}/SEEN.TXT 1 -o OUT",
    "reallive opcodes": "",
    "sprite list": SPRITE,
    "sprite export": f"{SPRITE} -o OUT.png",
    "sprite import": f"{SPRITE} arrow.png",
    "sprite gif": f"{SPRITE} -o OUT.gif",
}


def words(name, output="OUT"):
    return [word.replace("OUT", str(output)) for word in shlex.split(LINES[name])]


def _walk(command, path):
    yield " ".join(path), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _walk(command.get_command(context, name), [*path, name])


TREE = dict(list(_walk(oldbytes, []))[1:])
COMMANDS = {name: each for name, each in TREE.items() if not isinstance(each, click.Group)}


def options(command):
    return [each for each in command.params if isinstance(each, click.Option) and not each.hidden]


def flags(command):
    return {flag for each in options(command) for flag in (*each.opts, *each.secondary_opts)}
