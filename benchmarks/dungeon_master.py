"""Dungeon Master: time against the number of things, and opening and checking against importing NumPy."""

import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import race, report

import oldbytes
from oldbytes.games import dungeon_master as dm

MAPS, SIDE = 14, 30
# The records of the PC release, whose 14 maps take 12,283 bytes.
ORIGINAL = {
    dm.Door: 170,
    dm.Teleporter: 179,
    dm.Text: 90,
    dm.Sensor: 684,
    dm.Group: 182,
    dm.Weapon: 107,
    dm.Armour: 121,
    dm.Scroll: 35,
    dm.Potion: 56,
    dm.Container: 12,
    dm.Junk: 280,
}

TIMED = "import time; {}; start = time.process_time(); {}; print(time.process_time() - start)"
LOAD = (
    "import sys, oldbytes; from oldbytes.plugin._registry import installed_formats; installed_formats(); "
    "from oldbytes.games.dungeon_master import DungeonDocument"
)


def make_dungeon(tenths: int) -> bytes:
    """A dungeon with so many tenths of the original's things and squares."""
    rng, dungeon = random.Random(6), dm.Dungeon()
    editor, side = dm.Editor(dungeon), round(SIDE * (tenths / 10) ** 0.5)
    for level in range(MAPS):
        editor.add_map(side, side, level=level)
    squares = [dm.Square(map, x, y) for map in range(MAPS) for x in range(side) for y in range(side)]
    floors = squares[:1] + rng.sample(squares[1:], len(squares) // 2)
    for square in floors:
        editor.paint(square, dm.Element.CORRIDOR)
    for record, count in ORIGINAL.items():
        for square in rng.sample(floors, round(count * tenths / 10)):
            if record in (dm.Door, dm.Teleporter):
                editor.paint(square, dm.Element[record.__name__.upper()])
            else:
                text = "THE WAY IS SHUT\nTURN BACK NOW" if record in (dm.Text, dm.Scroll) else None
                editor.add(dm.Sensor(kind=1) if record is dm.Sensor else record(), square, text=text)
    dungeon.has_checksum = True
    return dungeon.build()


def check(file: Path) -> None:
    with oldbytes.open(file) as workspace:
        assert not [problem for problem in workspace.check() if problem.severity != "note"]


def unpack(file: Path) -> None:
    with oldbytes.open(file) as workspace:
        oldbytes.unpack(workspace, file.with_suffix(""), force=True)


def pack(file: Path) -> None:
    oldbytes.pack(file.with_suffix(""), file.with_suffix(".out"))


def in_new_process(setup: str, work: str, *arguments: Path) -> float:
    command = [sys.executable, "-c", TIMED.format(setup, work), *arguments]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return float(subprocess.run(command, capture_output=True, check=True, env=environment).stdout)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        full, tenth = Path(folder, "full.dat"), Path(folder, "tenth.dat")
        full.write_bytes(make_dungeon(10))
        tenth.write_bytes(make_dungeon(1))
        many, few = (len(list(dm.Dungeon.parse(file.read_bytes()).things)) for file in (full, tenth))
        print(f"Dungeons of {many:,} things ({full.stat().st_size:,} bytes) and of {few:,}")
        for work in (check, unpack, pack):
            best = race({"full": partial(work, full), "tenth": partial(work, tenth)})
            report(f"{work.__name__}, full size", best["full"] * 1000, unit="ms")
            growth = (best["full"] / many) / (best["tenth"] / few)
            report(f"{work.__name__}: time a thing, full size against a tenth", growth, at_most=1.5)
        turns = [
            (
                in_new_process(LOAD, "oldbytes.open(sys.argv[1]).check()", full),
                in_new_process("pass", "import numpy"),
            )
            for _ in range(7)
        ]
        ours, numpy = map(min, zip(*turns, strict=True))
        report("first open and check in a process", ours * 1000, unit="ms")
        report("first open and check, against importing NumPy", ours / numpy, at_most=1)


if __name__ == "__main__":
    main()
