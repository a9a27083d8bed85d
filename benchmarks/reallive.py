"""RealLive's codec, unpack and pack against zlib on the same code, and the cost of opening one scenario.

Run ``python benchmarks/reallive.py``. Other benchmarks take their game from `big_game`.
"""

import random
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from harness import race, report, run_measured

import oldbytes
from oldbytes.games.reallive import build_archive
from oldbytes.games.reallive._archive import lzss
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import assemble
from oldbytes.games.reallive._game import Novel

SCENARIOS = 100
ELEMENTS_EACH = 5_000
MESSAGES_EACH = 200

_KANA = [chr(code) for code in range(ord("ぁ"), ord("ん") + 1)]
_KANJI = bytes(byte for lead in range(0x89, 0x98) for trail in range(0x80, 0xFD, 3) for byte in (lead, trail))
_SPEAKERS = ["美羅", "船頭", "灯台守", "少年", "先生", "＊Ａ"]
_BANKS = ["intA", "intB", "intC", "intD", "intF", "intG", "intZ", "intA8b"]


class _Writer:
    """Random but plausible assembly: a debug build with dialogue, arithmetic, branches and graphics calls."""

    def __init__(self, seed: int) -> None:
        self.random = rng = random.Random(seed)
        kanji = _KANJI.decode("cp932")
        self.words = [
            rng.choice(kanji) + "".join(rng.choices(_KANA, k=rng.randint(1, 3))) for _ in range(1500)
        ]
        self.opcodes = [(rng.choice([4, 33, 71, 72, 81, 82]), 2000 + number) for number in range(250)]

    def variable(self) -> str:
        return f"{self.random.choice(_BANKS)}[{int(self.random.paretovariate(0.6)) % 2000}]"

    def expression(self, depth: int = 0) -> str:
        roll = self.random.random()
        if roll < 0.25 and depth < 2:
            inner = (
                f"{self.expression(depth + 1)} {self.random.choice('+-*/%&')} {self.expression(depth + 1)}"
            )
            return f"({inner})" if depth else inner
        return self.variable() if roll < 0.55 else str(self.random.randrange(-20, 800))

    def sentence(self) -> str:
        return "".join(self.random.choices(self.words, k=self.random.randint(3, 9))) + "。"

    def message(self) -> list[str]:
        speaker = f"【{self.random.choice(_SPEAKERS)}】" if self.random.random() < 0.6 else ""
        more = ["br", "marker", f"'{self.sentence()}'"] if self.random.random() < 0.3 else []
        return ["marker", f"'{speaker}{self.sentence()}'", *more, "pause"]

    def statement(self, label_count: int) -> str:
        rng = self.random
        roll, label = rng.random(), f"part_{rng.randrange(label_count)}"
        if roll < 0.4:
            return f"{self.variable()} {rng.choice(['=', '=', '+=', '-='])} {self.expression()}"
        if roll < 0.5:
            return (
                f"goto_unless({self.variable()} {rng.choice(['==', '<', '!='])} {rng.randrange(9)}) {label}"
            )
        if roll < 0.6:
            return f"{rng.choice(['goto', 'gosub'])} {label}"
        if roll < 0.61:
            return f"goto_case({self.variable()}) {{1: {label}, 2: part_0, default: part_1}}"
        if roll < 0.66:
            return f"strcpy(strS[{rng.randrange(200)}], 'BG{rng.randrange(900):03}')"
        if roll < 0.67:
            return f"farcall({rng.randrange(SCENARIOS) + 1})"
        module, number = rng.choice(self.opcodes)
        arguments = ", ".join(self.expression(1) for _ in range(rng.randrange(3)))
        return f"op<1:{module}:{number},0>" + (f"({arguments})" if arguments else "")

    def scenario(self) -> Iterator[str]:
        yield "entrypoint 0"
        count = 2
        for part in range(MESSAGES_EACH):
            message = self.message()
            yield from (f"part_{part}:", *message)
            count += len(message)
            while count < (part + 1) * ELEMENTS_EACH // MESSAGES_EACH:
                yield from (f"line {count}", self.statement(MESSAGES_EACH))
                count += 2
        yield "seen_end"


def big_game(seed: int = 1) -> dict[int, Scenario]:
    """About 500,000 elements, 20,000 messages and 6 MB of code."""
    writer = _Writer(seed)
    return {number: assemble("\n".join(writer.scenario())).scenario for number in range(1, SCENARIOS + 1)}


def write_game(scenarios: dict[int, Scenario], folder: Path) -> Path:
    """Write SEEN.TXT, and return its path."""
    path = folder / "SEEN.TXT"
    path.write_bytes(build_archive({number: scenario.to_body() for number, scenario in scenarios.items()}))
    return path


def measure_codec(codes: list[bytes]) -> float:
    """Returns the time of zlib.compress, which the other targets are multiples of."""
    ours, theirs = [lzss.compress(code) for code in codes], [zlib.compress(code, 6) for code in codes]
    seconds = race(
        {
            "deflate": lambda: [zlib.compress(code, 6) for code in codes],
            "encode": lambda: [lzss.compress(code) for code in codes],
            "inflate": lambda: [zlib.decompress(packed) for packed in theirs],
            "decode": lambda: [lzss.decompress(packed) for packed in ours],
            "scan": lambda: [Scenario(code).code for code in codes],
        }
    )
    report("zlib.compress at level 6", seconds["deflate"], unit="s")
    report("Encode, against zlib.compress", seconds["encode"] / seconds["deflate"], at_most=1.5)
    report("Decode, against zlib.decompress", seconds["decode"] / seconds["inflate"], at_most=1.5)
    report("Find the elements, against zlib.compress", seconds["scan"] / seconds["deflate"])
    return seconds["deflate"]


def measure_commands(archive: Path, baseline_seconds: float) -> None:
    """Whole processes, start-up included."""
    work, packed = archive.with_name("work"), archive.with_name("packed.bin")
    commands = {
        "unpack": (["unpack", archive, work], 40),
        "pack --rebuild": (["pack", work, packed, "--rebuild"], 60),
        "check": (["check", archive], None),
    }
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for _ in range(3):
        shutil.rmtree(work, ignore_errors=True)
        for name, (arguments, _) in commands.items():
            runs[name].append(run_measured([sys.executable, "-m", "oldbytes", *arguments]))
    assert packed.read_bytes() == archive.read_bytes()
    for name, (_, target) in commands.items():
        seconds, megabytes = min(runs[name])
        report(f"{name}, against zlib.compress", seconds / baseline_seconds, at_most=target)
        report(f"{name}, peak memory", megabytes, at_most=500, unit="MB")


def measure_opening(scenarios: dict[int, Scenario], folder: Path) -> None:
    body = scenarios[1].to_body()
    paths = {}
    for count in (1, 1000):
        paths[count] = folder / f"{count}.bin"
        paths[count].write_bytes(build_archive(dict.fromkeys(range(1, count + 1), body)))

    def open_one(path: Path) -> int:
        with oldbytes.open(path) as workspace:
            return len(Novel.of(workspace.document()).scenario(1).code)

    seconds = race({"small": lambda: open_one(paths[1]), "large": lambda: open_one(paths[1000])}, rounds=20)
    report("Open one scenario of 1,000, against one of 1", seconds["large"] / seconds["small"])
    report("Open one scenario of 1,000", seconds["large"] * 1000, unit="ms")


def main() -> None:
    scenarios = big_game()
    codes = [scenario.data for scenario in scenarios.values()]
    elements = sum(len(scenario.code) for scenario in scenarios.values())
    build = "plain Python" if lzss.__file__.endswith(".py") else "compiled"
    print(
        f"{elements:,} elements, {SCENARIOS * MESSAGES_EACH:,} messages, "
        f"{sum(map(len, codes)):,} bytes; {build}"
    )
    baseline_seconds = measure_codec(codes)
    with tempfile.TemporaryDirectory() as folder:
        measure_commands(write_game(scenarios, Path(folder)), baseline_seconds)
        measure_opening(scenarios, Path(folder))


if __name__ == "__main__":
    main()
