"""Unpacking and packing a whole game, against zipping its folder.

python benchmarks/seven_kingdoms.py [GAME] [--rounds N]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from harness import report, run_measured

OLDBYTES = (sys.executable, "-m", "oldbytes")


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
        }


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


if __name__ == "__main__":
    main()
