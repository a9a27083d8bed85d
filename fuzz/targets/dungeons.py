"""Dungeon Master's parsers, each on its own and in memory, so that they run quickly."""

from functools import cache
from pathlib import Path
from random import Random

from fuzz.harness import Target, must_succeed, refusable
from oldbytes.core import Source
from oldbytes.games.dungeon_master import Compression, Dungeon, check, repair
from oldbytes.games.dungeon_master._format import detect
from oldbytes.games.dungeon_master._mechanisms.walk import Walk
from oldbytes.games.dungeon_master._mechanisms.world import World
from oldbytes.games.dungeon_master._model.list_walk import Survey
from oldbytes.games.dungeon_master._textform import assemble
from oldbytes.games.dungeon_master._textform.routes import read_route, write_route
from oldbytes.games.dungeon_master._textform.write import write_form
from tests.games.dungeon_master import dungeons

from . import samples

_ROUTE = Path(__file__).parents[2] / "tests/stored/samples/dungeon-route-1/route.txt"
_PARTY = Random(1).randbytes(96)


def parsing(name, data, scratch):
    for recognise in (detect.recognise_dungeon, detect.recognise_sequel, detect.recognise_extended):
        recognise(Source.of(data), name)
    dungeon = Dungeon.parse(data)
    with must_succeed("building an untouched dungeon"):
        assert dungeon.build() == data, "parse and build changed the bytes"
    check(dungeon)
    with refusable():
        repair(dungeon)
        mended = dungeon.build()
        with must_succeed("reading a repaired dungeon"):
            assert Dungeon.parse(mended).saved_game == dungeon.saved_game, "the repair changed the party"


@cache
def _saves():
    return {name: _PARTY + samples.dungeon_files()[name] for name in ("LITTLE.DAT", "BIG.DAT")}


def _compressed():
    seeds = {}
    for order in ("big", "little"):
        dungeon = dungeons.small()
        dungeon.byte_order, dungeon.compression = order, Compression(7, order)
        seeds[order] = dungeon.build()
    return seeds


@cache
def _forms():
    files = {"saved": _saves()["BIG.DAT"], "faulty": samples.dungeon_files()["FAULTY.DAT"]}
    return {name: write_form(Dungeon.parse(data)) for name, data in files.items()}


def form(seed, content, scratch):
    name, _, file = seed.partition(":")
    assemble({**_forms()[name], file: content}).build()


def _form_files():
    return {f"{name}:{file}": data for name, files in _forms().items() for file, data in files.items()}


def route(name, content, scratch):
    dungeon = Dungeon.parse(samples.dungeon_files()["SAMPLE.DAT"])
    walk = Walk(World.playable(Survey(dungeon)))
    actions = [action for _, action in read_route(name, content, dungeon)]
    for action in actions:
        walk.do(action)
    with must_succeed("reading a route that was written"):
        read_route(name, write_route(actions).encode(), dungeon)


TARGETS = {
    "dungeon-route": Target(lambda: {"route.txt": _ROUTE.read_bytes()}, route),
    "dungeon-wrapped": Target(lambda: _saves() | _compressed(), parsing),
    "dungeon-form": Target(_form_files, form),
}
