"""The files of an unpacked folder, through ``pack``; and other text that people type."""

import tempfile
from functools import cache
from pathlib import Path

from fuzz.harness import Target, refusable
from oldbytes import core
from oldbytes.core import read_palette, write_palette
from oldbytes.core._model.packing import pack, unpack
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import assemble, disassemble
from oldbytes.layout import layout_format
from oldbytes.plugin._registry import installed_formats
from tests.games.reallive.media.making import small_files

from . import samples
from .examining import files_in, opened, write_files


def unpacked(files, formats=()):
    with tempfile.TemporaryDirectory() as scratch:
        unpack(opened(files, formats), Path(scratch, "work"))
        return files_in(Path(scratch, "work"))


def packing(make_folders, *suffixes):
    """``make_folders`` gives several unpacked folders by name. A seed is one file of one of them."""
    folders = cache(make_folders)

    def seeds():
        return {
            f"{folder}:{name}": data
            for folder, files in folders().items()
            for name, data in files.items()
            if name.endswith(suffixes)
        }

    def run(seed, content, scratch):
        folder, _, name = seed.partition(":")
        write_files(scratch / "work", {**folders()[folder], name: content})
        (scratch / "packed").mkdir()
        pack(scratch / "work", scratch / "packed", installed_formats())
        opened(files_in(scratch / "packed")).check()

    return Target(seeds, run)


def _each(files):
    folders = {}
    for name, data in files.items():
        with refusable():
            folders[name] = unpacked({name: data})
    return folders


@cache
def _kingdoms():
    files = samples.kingdoms_files()
    # Bytes after the end give the sidecars something to keep.
    tailed = {
        name.replace("/", "/TAILED/"): data + b"tail" for name, data in files.items() if "FNT" not in name
    }
    return {"game": unpacked(samples.kingdoms_game()), **_each(files), **_each(tailed)}


def _declared():
    return {
        name: unpacked({name: data}, [layout_format(record)])
        for name, (record, data) in samples.declared().items()
    }


def _novel():
    files = samples.game("reallive")
    return {"plain": unpacked(files), "tailed": unpacked({"SEEN.TXT": files["SEEN.TXT"] + b"tail"})}


def assembly(name, content, scratch):
    scenario = assemble(core.decode_text(content)).scenario
    again = assemble(disassemble(Scenario.from_body(scenario.to_body(), scenario.key)))
    assert again.scenario.data == scenario.data, "disassembling and assembling changed the code"


def _assembly_seeds():
    return {name: disassemble(each).encode() for name, each in samples.scenarios().items()}


def _palettes():
    colours = bytes(range(24))
    return {
        "gpl": write_palette(colours),
        "pal": b"JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n4 5 6\r\n",
        "act": colours * 32 + b"\0\x08\0\0",
        "png": core.to_png(core.Picture(2, 1, b"\0\1", colours)),
    }


TARGETS = {
    "pack-kingdoms-tables": packing(_kingdoms, ".csv", "_index.json", "_files.json"),
    "pack-kingdoms-media": packing(
        _kingdoms, "SWORD.ICN.png", "0000.png", "TOWER.png", "A.png", ".gpl", ".wav", ".txt"
    ),
    "pack-reallive": packing(_novel, ".rlasm", ".json"),
    "pack-reallive-media": packing(lambda: _each(small_files()), ".json", ".png", ".wav", ".ogg"),
    "pack-layout": packing(_declared, ".json", ".csv"),
    "pack-gamemaker": packing(lambda: _each(samples.game("gamemaker")), ".json", ".wrappings"),
    "assembly": Target(_assembly_seeds, assembly),
    "palette": Target(_palettes, lambda name, content, scratch: read_palette(content)),
}
