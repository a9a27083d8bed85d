"""Unpacking and packing a whole game, against zipping its folder.

python benchmarks/seven_kingdoms.py [GAME] [--rounds N]
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import report, run_measured
from PIL import Image, ImageOps

OLDBYTES = (sys.executable, "-m", "oldbytes")


def mirror(picture: Path) -> None:
    ImageOps.mirror(Image.open(picture)).save(picture)


def rename_first_unit(table: Path) -> None:
    table.write_bytes(re.sub(rb"\n[^,]*", b"\nPikeman", table.read_bytes(), count=1))


CHECK = "import oldbytes, sys; oldbytes.open(sys.argv[1]).check()"
"""Not the command, whose exit status says that Debian's data lacks some fonts."""
EDITS = {
    "a menu picture": ("RESOURCE/I_IF.RES/M_MAIN.png", mirror),
    "a sprite's frame": ("SPRITE/*.SPR/*.png", mirror),
    "a table's cell": ("RESOURCE/STD.SET/UNIT.csv", rename_first_unit),
}


def debian_game() -> Path | None:
    program = shutil.which("7kaa") or shutil.which("7kaa", path="/usr/games")
    return Path(program).resolve().parents[1] / "share/games/7kaa" if program else None


def measure_round(game: Path) -> dict[str, tuple[float, float]]:
    """The CPU seconds and peak megabytes of each command."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch, "work")
        return {
            "zip": run_measured([sys.executable, "-m", "zipfile", "-c", Path(scratch, "game.zip"), game]),
            "unpack": run_measured([*OLDBYTES, "unpack", game, work]),
            "pack": run_measured([*OLDBYTES, "pack", work, Path(scratch, "packed")]),
            "pack --rebuild": run_measured([*OLDBYTES, "pack", work, Path(scratch, "rebuilt"), "--rebuild"]),
            "check": run_measured([sys.executable, "-c", CHECK, game]),
            **{label: pack_again(work, Path(scratch, "packed"), *edit) for label, edit in EDITS.items()},
        }


def pack_again(work: Path, packed: Path, pattern: str, edit: Callable[[Path], object]) -> tuple[float, float]:
    edit(min(work.glob(pattern)))
    return run_measured([*OLDBYTES, "pack", work, packed])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "game", nargs="?", type=Path, default=debian_game(), help="default: Debian's 7kaa-data"
    )
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.game is None or not arguments.game.is_dir():
        parser.error("name the game's data folder, or install Debian's 7kaa")
    rounds = [measure_round(arguments.game) for _ in range(arguments.rounds)]
    seconds = {name: min(measured[name][0] for measured in rounds) for name in rounds[0]}
    report("python -m zipfile -c", seconds["zip"], unit="s")
    for name, allowed in (("unpack", 3), ("pack", 2), ("pack --rebuild", 2)):
        report(name, seconds[name], unit="s")
        report(f"{name}, against zipfile", seconds[name] / seconds["zip"], at_most=allowed)
        report(f"{name}, peak memory", max(measured[name][1] for measured in rounds), at_most=500, unit="MB")
    report("check, peak memory", max(measured["check"][1] for measured in rounds), at_most=300, unit="MB")
    for edit in EDITS:
        report(f"pack again after editing {edit}, against pack", seconds[edit] / seconds["pack"], at_most=0.2)


if __name__ == "__main__":
    main()
