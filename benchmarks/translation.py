"""A large RealLive game's text: a project's builds against an import, and that against zlib on the same code.

Run: python benchmarks/translation.py [FONT.ttf]
An edit in the studio is measured by benchmarks/studio.py.
"""

import os
import random
import shutil
import sys
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness import race, report, run_measured
from PIL import ImageFont

from oldbytes.games.reallive._archive.seen_txt import build_archive
from oldbytes.games.reallive._assembly import assemble
from oldbytes.translate import read_entries, write_entries

SCENARIOS, MESSAGES_EACH, STATEMENTS_BETWEEN = 100, 200, 10
SETTINGS = (
    b'#CAPTION="Benchmark"\r\n#SEEN_START=1\r\n#WINDOW.000.MOJI_CNT=24,3\r\n#WINDOW.000.MOJI_SIZE=22\r\n'
)
KANA = "あいうえおかきくけこさしすせそたちつてとなにのはまもやよらりるれわんがでだ霧船灯夜海島父表"
WORDS = ("the", "fog", "lantern", "ferry", "quietly", "and", "I", "never", "island", "a", "of", "well-known")

POLISH = ("mgła", "latarnia", "prom", "cicho", "i", "już", "wyspa", "się", "że", "łódź", "północ", "„wieść”")
PROGRAM = [sys.executable, "-m", "oldbytes", "text"]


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


def translate_sheet(path: Path, to: Path, words: Sequence[str] = WORDS) -> None:
    """Every message becomes longer, and has to be wrapped."""
    generator = random.Random(2)

    def translated(source: str) -> str:
        text = " ".join(generator.choices(words, k=len(source) // 2)) or source
        return text + " \\m{A}." * ("\\m{A}" in source)

    write_entries(to, [replace(entry, translation=translated(entry.source)) for entry in read_entries(path)])


def builds(folder: Path, game: Path, language: str, words: Sequence[str], options: Sequence[str]) -> None:
    """The baseline is an import of the English sheet. A full build has no cache or earlier build."""
    project = folder / language
    run_measured([*PROGRAM, "init", game, project, "--language", language, *options])
    for path in (project / "text").glob("*.po"):
        translate_sheet(path, path, words)
    sheet, imports, fulls, agains = project / "text/SEEN0050.po", [], [], []
    for turn in range(3):
        imports.append(
            run_measured([*PROGRAM, "import", game, folder / "done.po", "-o", folder / f"{language}{turn}"])
        )
        for made in (".oldbytes", "build"):
            shutil.rmtree(project / made, ignore_errors=True)
        fulls.append(run_measured([*PROGRAM, "build", project]))
        first, *rest = read_entries(sheet)
        write_entries(sheet, [replace(first, translation=f"{words[0]} {first.translation}"), *rest])
        agains.append(run_measured([*PROGRAM, "build", project]))
    for what, runs, target in (("a full build", fulls, 1), ("a rebuild after one edit", agains, 0.2)):
        seconds, megabytes = min(runs)
        report(
            f"{language}: {what} ({seconds:.2f} s), against text import",
            seconds / min(imports)[0],
            at_most=target,
        )
        report(f"{language}: {what}, peak memory", megabytes, at_most=500, unit="MB")


def main(folder: Path, font: str) -> None:
    # An installed package has its bytecode, and a rebuild is short enough for that to count.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    game = folder / "game"
    code = write_game(game)
    for suffix in ("csv", "po", "xlsx"):
        sheet, done = folder / f"export.{suffix}", folder / f"done.{suffix}"
        exports, imports, baselines = [], [], []
        for turn in range(3):
            sheet.unlink(missing_ok=True)
            baselines.append(race({"zlib": lambda: zlib.compress(code, 6)}, rounds=2)["zlib"])
            exports.append(run_measured([*PROGRAM, "export", game, sheet, "--json"]))
            if not done.exists():
                translate_sheet(sheet, done)
            out = folder / f"{suffix}{turn}"
            imports.append(run_measured([*PROGRAM, "import", game, done, "-o", out]))
        for what, runs, target in (("export to", exports, 40), ("import of every message from", imports, 60)):
            seconds, megabytes = min(runs)
            label = f"text {what} {suffix.upper()}"
            limit = None if suffix == "xlsx" else target
            report(
                f"{label} ({seconds:.1f} s), against zlib level 6", seconds / min(baselines), at_most=limit
            )
            report(f"{label}, peak memory", megabytes, at_most=500, unit="MB")
    builds(folder, game, "en", WORDS, [])
    builds(folder, game, "pl", POLISH, ["--font", font])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1] if sys.argv[1:] else str(ImageFont.truetype("DejaVuSans.ttf").path))
