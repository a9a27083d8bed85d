"""Exporting and importing a large RealLive game's text, against zlib on the same unpacked code.

Run: python benchmarks/translation.py
"""

import random
import sys
import tempfile
import zlib
from dataclasses import replace
from pathlib import Path

from harness import race, report, run_measured

from oldbytes.games.reallive._archive.seen_txt import build_archive
from oldbytes.games.reallive._assembly import assemble
from oldbytes.translate import read_entries, write_entries

SCENARIOS, MESSAGES_EACH, STATEMENTS_BETWEEN = 100, 200, 10
SETTINGS = (
    b'#CAPTION="Benchmark"\r\n#SEEN_START=1\r\n#WINDOW.000.MOJI_CNT=24,3\r\n#WINDOW.000.MOJI_SIZE=22\r\n'
)
KANA = "あいうえおかきくけこさしすせそたちつてとなにのはまもやよらりるれわんがでだ霧船灯夜海島父表"
WORDS = ("the", "fog", "lantern", "ferry", "quietly", "and", "I", "never", "island", "a", "of", "well-known")


def japanese(generator: random.Random) -> str:
    return "".join(generator.choices(KANA, k=generator.randint(8, 24)))


def message(generator: random.Random) -> str:
    """As the official compiler has it, with a second piece three times in ten."""
    speaker = f"【{generator.choice(KANA)}子】" * (generator.random() < 0.6)
    more = f"br\nmarker\n'{japanese(generator)}'\n" * (generator.random() < 0.3)
    return f"marker\n'{speaker}{japanese(generator)}＊Ａ。'\n{more}pause"


def statement(generator: random.Random) -> str:
    a, b, c = (generator.randrange(2000) for _ in range(3))
    return generator.choice(
        [
            f"intA[{a}] = {b}",
            f"intB[{a}] += intC[{b}] * {c}",
            f'strcpy(strS[{a % 900}], "BG{b}")',
            f"goto_unless(intF[{a}] == {b % 4}) m{c % MESSAGES_EACH}",
            f"koePlay({a * b})",
            f"farcall({1 + a % SCENARIOS})",
        ]
    )


def write_game(folder: Path) -> bytes:
    """Return all its unpacked code."""
    generator, scenarios = random.Random(1), {}
    for number in range(1, SCENARIOS + 1):
        lines = ["entrypoint 0"]
        for index in range(MESSAGES_EACH):
            lines += [
                f"m{index}:",
                *(statement(generator) for _ in range(STATEMENTS_BETWEEN)),
                message(generator),
            ]
        scenarios[number] = assemble("\n".join([*lines, "seen_end"]), file="", line_markers=True).scenario
    folder.mkdir()
    (folder / "SEEN.TXT").write_bytes(build_archive({n: each.to_body() for n, each in scenarios.items()}))
    (folder / "Gameexe.ini").write_bytes(SETTINGS)
    code = b"".join(each.data for each in scenarios.values())
    elements = sum(len(each.code) for each in scenarios.values())
    print(f"{elements:,} elements, {SCENARIOS * MESSAGES_EACH:,} messages, {len(code) / 1e6:.1f} MB of code")
    return code


def translate_sheet(path: Path, to: Path) -> None:
    """Every message becomes English, which is longer and has to be wrapped."""
    generator = random.Random(2)

    def english(source: str) -> str:
        words = " ".join(generator.choices(WORDS, k=len(source) // 2))
        return words + " \\m{A}." * ("\\m{A}" in source)

    write_entries(to, [replace(entry, translation=english(entry.source)) for entry in read_entries(path)])


def main(folder: Path) -> None:
    game = folder / "game"
    code = write_game(game)
    program = [sys.executable, "-m", "oldbytes", "text"]
    for suffix in ("csv", "po", "xlsx"):
        sheet, done = folder / f"export.{suffix}", folder / f"done.{suffix}"
        exports, imports, baselines = [], [], []
        for turn in range(3):
            sheet.unlink(missing_ok=True)
            baselines.append(race({"zlib": lambda: zlib.compress(code, 6)}, rounds=2)["zlib"])
            exports.append(run_measured([*program, "export", game, sheet, "--json"]))
            if not done.exists():
                translate_sheet(sheet, done)
            out = folder / f"{suffix}{turn}"
            imports.append(run_measured([*program, "import", game, done, "-o", out]))
        for what, runs, target in (("export to", exports, 40), ("import of every message from", imports, 60)):
            seconds, megabytes = min(runs)
            label = f"text {what} {suffix.upper()}"
            limit = None if suffix == "xlsx" else target
            report(
                f"{label} ({seconds:.1f} s), against zlib level 6", seconds / min(baselines), at_most=limit
            )
            report(f"{label}, peak memory", megabytes, at_most=500, unit="MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
