"""``scan`` beside zlib, its memory, and how many made-up archives it reads rightly."""

import sys
import tracemalloc
import zlib
from pathlib import Path
from random import Random

from harness import race, report

from oldbytes.scan import scan
from oldbytes.scan._directories import find_directory

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.scan.archives import archive

REAL = ("/usr/share/games/7kaa/RESOURCE/I_IF.RES", "/usr/share/games/doom/freedoom1.wad")


def is_read_rightly(seed: int) -> bool:
    made = archive(seed)
    if (found := find_directory(made.data)) is None:
        return False
    spans = zip(found.table.starts.tolist(), found.table.ends.tolist(), strict=True)
    return [made.data[start:end] for start, end in spans][: found.member_count] == made.members


def main() -> None:
    files = {path.name: path.read_bytes() for path in map(Path, REAL) if path.is_file()}
    files["8 MB of mixed members, with no directory"] = b"".join(archive(seed).data for seed in range(350))[
        9:
    ]
    files["8 MB of random bytes"] = Random(0).randbytes(8 << 20)
    for name, data in files.items():
        times = race(
            {"scan": lambda data=data: scan(data), "zlib": lambda data=data: zlib.compress(data)}, rounds=2
        )
        report(f"scan against zlib.compress: {name}", times["scan"] / times["zlib"], at_most=5)
        tracemalloc.start()
        scan(data)
        report(
            "  peak memory, the file's bytes included, against its size",
            1 + tracemalloc.get_traced_memory()[1] / len(data),
        )
        tracemalloc.stop()
    report(
        "made-up archives whose members were all read rightly",
        sum(map(is_read_rightly, range(5000, 5200))) / 2,
        unit="%",
    )


if __name__ == "__main__":
    main()
