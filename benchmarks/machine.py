"""The RealLive machine beside Debian's rlvm, in instructions a CPU second. Needs rlvm, Xvfb and DejaVu.

Each program runs at two lengths, and the difference counts, which leaves out starting up.
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import race, report, run_measured

import oldbytes
from oldbytes.debug import open_machine, run

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.games.reallive.machine.scripts import FOR_RLVM, babel_source, dejavu, run_rlvm, write_game

SENTENCE = "The quick brown fox jumps over the lazy dog, and then it does so once more."
ROUTINES = "add:;;intA[1] += intL[0];;ret;;twice:;;ret_with(intL[0] * 2)"
LOOPS = {
    "counting": ("", 1_500_000),
    "arithmetic": (
        "intA[1] = intA[1] * 31 + intA[0];;intA[2] = (intA[1] >> 3) % 7;;intB[intA[0] & 63] += intA[2] / 2",
        600_000,
    ),
    "calls": ("gosub add;;gosub_with(special<0> intA[0]) twice;;farcall(2)", 200_000),
    "strings": (
        'strcpy(strS[0], "ferry ");;itoa(intA[0], strS[1]);;strcat(strS[0], strS[1]);;strlen(strS[0]);;'
        'strsub(strS[2], strS[0], 2, 3);;strcmp(strS[2], "rry")',
        200_000,
    ),
    "rlBabel text": (f'strcpy(strS[1], "{SENTENCE}");;gosub show_buffer;;msgClear', 1000),
}
RLVM_TURNS = {"rlBabel text": 20}
"""rlvm sleeps after each character, so it gets less text."""


def find(name: str) -> str:
    return shutil.which(name) or shutil.which(name, path="/usr/games") or sys.exit(f"{name} is not installed")


def write_loop(folder: Path, body: str, turns: int) -> Path:
    loop = f"FastText;;top:;;{body};;intA[0] += 1;;goto_if(intA[0] < {turns}) top;;end"
    source = f"{loop};;{ROUTINES};;{babel_source()}"
    return write_game(folder, source, "rtl", settings=FOR_RLVM + '#DLL.000="rlBabel"\n')


def run_ours(folder: Path) -> int:
    with oldbytes.open(folder, font=dejavu()) as workspace:
        result = run(open_machine(workspace), max_steps=10**9)
    assert result.status == "halted"
    return result.steps


def compare_rates(name: str, scratch: Path) -> None:
    body, turns = LOOPS[name]
    counts = {"short": 1, "ours": turns, "rlvm": RLVM_TURNS.get(name, turns)}
    games = {who: write_loop(scratch / f"{name} {who}", body, count) for who, count in counts.items()}
    steps_a_turn = (run_ours(games["ours"]) - run_ours(games["short"])) / (turns - 1)
    players = {"ours": run_ours, "rlvm": partial(run_rlvm, find)}
    seconds = race(
        {
            f"{who} {game}": partial(play, games[game])
            for who, play in players.items()
            for game in ("short", who)
        },
        3,
    )
    ours, theirs = (
        steps_a_turn * (counts[who] - 1) / (seconds[f"{who} {who}"] - seconds[f"{who} short"]) / 1e6
        for who in players
    )
    target = None if name == "rlBabel text" else 1 if name == "arithmetic" else 0.5
    report(
        f"{name}: {ours:.3g} million a second, against rlvm's {theirs:.3g}", ours / theirs, at_least=target
    )


def compare_memory(scratch: Path) -> None:
    body = f"{LOOPS['strings'][0]};;{LOOPS['calls'][0]};;objMove(1, intA[0], 0)"
    peaks = [
        run_measured(
            [sys.executable, "-m", "oldbytes", "run", write_loop(scratch / f"memory{turns}", body, turns)]
        )[1]
        for turns in (5000, 500_000)
    ]
    report(f"peak memory of a run 100 times as long ({peaks[1]:.0f} MB)", peaks[1] / peaks[0], at_most=1.1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for loop_name in sys.argv[1:] or LOOPS:
            compare_rates(loop_name, Path(temporary))
        compare_memory(Path(temporary))
