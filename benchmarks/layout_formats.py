"""The layout engine on real formats, against Kaitai Struct's generated Python and Construct.

Run ``python benchmarks/layout_formats.py``. It needs Debian's packages freedoom and openttd-openmsx, or
``--wad`` and ``--midi``, and has npm put Kaitai's compiler in build/. The collector is on, in a process that
holds a million other objects. Kaitai's instances are lazy, so its time includes asking for each.
"""

import argparse
import gc
import io
import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import construct as c
from formats.declared import Body, Chunk, Chunks, Event, Group, Midi, Row, Sprite, Wad
from harness import race, report
from kaitaistruct import KaitaiStream

import oldbytes
from oldbytes.core import HasMembers
from oldbytes.layout import layout_format, load_ksy

GAMES = Path("/usr/share/games")
SPRITES = 150
COMPILE = """
const yaml = require("js-yaml"), compiler = require("kaitai-struct-compiler");
compiler.compile("python", yaml.load(require("fs").readFileSync(0, "utf8")), null, false)
    .then(files => console.log(JSON.stringify(Object.values(files)[0])));
"""


def constructs():
    """Construct's `Pointer` builds at the offset that it is given, and works none out."""
    lump = c.Struct(
        "offset" / c.Int32ul,
        "size" / c.Int32ul,
        "name" / c.Bytes(8),
        "data" / c.Pointer(c.this.offset, c.Bytes(c.this.size)),
    )
    wad = c.Struct(
        "magic" / c.Bytes(4),
        "count" / c.Int32ul,
        "at" / c.Int32ul,
        "lumps" / c.Pointer(c.this.at, lump[c.this.count]),
    )
    post = c.Struct(
        "top" / c.Byte,
        c.StopIf(c.this.top == 255),
        "length" / c.Byte,
        "pad1" / c.Byte,
        "pixels" / c.Bytes(c.this.length),
        "pad2" / c.Byte,
    )
    column = c.Struct(
        "at" / c.Int32ul, "posts" / c.Pointer(c.this.at, c.RepeatUntil(c.obj_.top == 255, post))
    )
    sprite = c.Struct(
        "width" / c.Int16ul,
        "height" / c.Int16ul,
        "left" / c.Int16sl,
        "top" / c.Int16sl,
        "columns" / column[c.this.width],
    )
    number = c.RepeatUntil(c.obj_ < 128, c.Byte)
    two = c.Struct("a" / c.Byte, "b" / c.Byte)
    meta = c.Struct(
        "kind" / c.Byte,
        "n" / number,
        "body" / c.Bytes(lambda it: sum((byte & 127) << 7 * at for at, byte in enumerate(it.n[::-1]))),
    )
    cases = dict.fromkeys((8, 9, 10, 11, 14), two) | {15: meta}
    event = c.Struct(
        "delta" / number, "status" / c.Byte, "body" / c.Switch(c.this.status // 16, cases, c.Byte)
    )
    track = c.Struct(c.Const(b"MTrk"), "events" / c.Prefixed(c.Int32ub, c.GreedyRange(event)))
    midi = c.Struct(
        "head" / c.Bytes(10), "count" / c.Int16ub, "division" / c.Int16ub, "tracks" / track[c.this.count]
    )
    row = c.Struct(
        "x" / c.Int16sl,
        "y" / c.Int16sl,
        "cell" / c.Bytes(c.this._._.cell_size),
        "extra" / c.If(c.this._._.version > 1, c.Int16ul),
    )
    chunk = c.Struct("tag" / c.Bytes(4), "row" / c.Prefixed(c.Int16ul, row))
    body = c.Struct("version" / c.Byte, "cell_size" / c.Byte, "chunks" / c.GreedyRange(chunk))
    chunks = c.GreedyRange(c.Struct("tag" / c.Bytes(4), "body" / c.Prefixed(c.Int32ul, body)))
    return {Wad: wad, Sprite: sprite, Midi: midi, Chunks: chunks}


def kaitai(folder, name, visit):
    """A function that reads all of a file with the official compiler's Python for a description."""
    description = description_of(name).read_bytes()
    done = subprocess.run(
        ["node", "-e", COMPILE], input=description, cwd=folder, capture_output=True, check=True
    )
    exec(json.loads(done.stdout), names := {})
    top = names[f"K{name}"]

    def parse(data):
        parsed = top(KaitaiStream(io.BytesIO(data)))
        visit(parsed)
        return parsed

    return parse


def description_of(name):
    return Path(__file__).parent / "formats" / f"{name}.ksy"


def measure_description(title, name, files, visit, by_kaitai):
    """The very description that Kaitai was given, with every instance asked for."""
    record = load_ksy(description_of(name))

    def parse():
        parsed = [record.parse(data) for data in files]
        return parsed, [visit(each) for each in parsed]

    assert [each.build() for each in parse()[0]] == files
    times = race({"ours": collected(parse), "kaitai": collected(lambda: [*map(by_kaitai, files)])})
    report(f"{title}: parse by the .ksy, speed against Kaitai", times["kaitai"] / times["ours"], at_least=1)


def made_up_chunks():
    rng = random.Random(1)

    def group(version, size):
        rows = (Row(x=x, y=-x, cell=rng.randbytes(size), extra=7 if version > 1 else None) for x in range(50))
        return Group(
            tag="LIST",
            body=Body(version=version, cell_size=size, chunks=[Chunk(tag="CELL", row=row) for row in rows]),
        )

    return Chunks(groups=[group(rng.choice([1, 2]), rng.randrange(4, 40)) for _ in range(200)]).build()


def collected(work):
    """With the collection of young objects after it, which pausing the collector only puts off."""
    return lambda: (work(), gc.collect(0))


def measure(title, record, files, by_kaitai, grow):
    peer = constructs()[record]
    parsed, theirs = [record.parse(data) for data in files], [peer.parse(data) for data in files]
    assert [each.build() for each in parsed] == files

    def build_edited():
        for each in edited:
            grow(each)
        return [each.build() for each in edited]

    edited = [record.parse(data) for data in files]
    contenders = {
        "parse": lambda: [record.parse(data) for data in files],
        "kaitai": lambda: [by_kaitai(data) for data in files],
        "build": lambda: [each.build() for each in parsed],
        "edited": build_edited,
        "construct": lambda: [peer.build(each) for each in theirs],
    }
    times = race({name: collected(work) for name, work in contenders.items()})
    report(f"{title}: parse, speed against Kaitai", times["kaitai"] / times["parse"], at_least=1)
    report(f"{title}: build, time against Kaitai's parse", times["build"] / times["kaitai"], at_most=2.5)
    report(f"{title}: build after growing a value, the same", times["edited"] / times["kaitai"], at_most=2.5)
    report(f"{title}: build, speed against Construct", times["construct"] / times["build"], at_least=1)
    return times["kaitai"] / times["parse"]


def measure_tools(title, record, data, change):
    """Each command as a user runs it, and then only its work, without starting Python."""
    change(changed := record.parse(data))
    other = changed.build()

    def opened(content):
        return oldbytes.Workspace.in_memory({"file": content}, [layout_format(record)])

    def info():
        document = opened(data).document()
        return document.summary(), (archive := document.ability(HasMembers)) and archive.members()

    def diff():
        return list(oldbytes.diff(opened(data), opened(other)))

    assert len(diff()) == 1
    times = race(
        {"check": collected(lambda: opened(data).check()), "info": collected(info), "diff": collected(diff)}
    )
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old"), Path(folder, "new")
        old.write_bytes(data), new.write_bytes(other)
        lines = {"check": ["check", old], "info": ["info", old], "diff": ["diff", old, new]}
        whole = race({name: partial(run_command, record, *line) for name, line in lines.items()}, 3)
    for command in ("info", "diff"):
        report(f"{title}: {command}, time against check", whole[command] / whole["check"], at_most=3)
        report(f"{title}: {command}, its work alone against check's", times[command] / times["check"])


def run_command(record, *words):
    layout = f"{Path(__file__).with_name('formats')}/declared.py:{record.__name__}"
    done = subprocess.run(
        [sys.executable, "-m", "oldbytes", *words, "--layout", layout], capture_output=True, check=False
    )
    assert done.returncode < 2, done.stderr


def grow_lump(wad):
    wad.lumps[1].data += b"more"


def grow_post(sprite):
    next(column for column in sprite.columns if column.posts).posts[0].pixels += b"\1"


def grow_track(midi):
    midi.tracks[0].events.insert(0, Event(delta=0, status=0xC0, body=1))


def grow_group(chunks):
    rows = chunks.groups[0].body.chunks
    rows.append(rows[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--compiler", type=Path, default=Path(__file__).parents[1] / "build" / "kaitai")
    parser.add_argument("--wad", type=Path, default=GAMES / "doom/freedoom2.wad")
    parser.add_argument("--midi", type=Path, default=GAMES / "openttd/baseset/openmsx/keep_on_rolling.mid")
    options = parser.parse_args()
    if missing := [path for path in (options.wad, options.midi) if not path.exists()]:
        parser.error(f"there is no {missing[0]}; install freedoom and openttd-openmsx, or name the files")
    if not (options.compiler / "node_modules").exists():
        peers = ["kaitai-struct-compiler@0.11", "js-yaml@5"]
        subprocess.run(["npm", "install", "--silent", "--prefix", options.compiler, *peers], check=True)
    held = [[number] for number in range(1_000_000)]
    wad, midi, chunks = options.wad.read_bytes(), options.midi.read_bytes(), made_up_chunks()
    lumps = Wad.parse(wad).lumps
    first = [lump.name for lump in lumps].index("S_START") + 1
    sprites = [lump.data for lump in lumps[first : first + SPRITES]]
    cases = [
        ("WAD", Wad, [wad], "wad", lambda it: [lump.data for lump in it.lumps], grow_lump),
        (
            f"{SPRITES} sprites",
            Sprite,
            sprites,
            "pic",
            lambda it: [each.posts for each in it.columns],
            grow_post,
        ),
        ("MIDI", Midi, [midi], "mid", lambda it: None, grow_track),
        ("nested chunks", Chunks, [chunks], "chunks", lambda it: None, grow_group),
    ]
    ratios = [
        measure(title, record, files, kaitai(options.compiler, name, visit), grow)
        for title, record, files, name, visit, grow in cases
    ]
    report("parse, mean speed against Kaitai", sum(ratios) / len(ratios), at_least=1.5)
    for title, _, files, name, visit, _ in cases:
        measure_description(title, name, files, visit, kaitai(options.compiler, name, visit))
    for title, record, files, _, _, grow in cases:
        if len(files) == 1:
            measure_tools(title, record, files[0], grow)
    del held


if __name__ == "__main__":
    main()
