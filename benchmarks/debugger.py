"""The debugger against the plain stepper. Run: python benchmarks/debugger.py"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import race, report, run_measured

import oldbytes
from oldbytes.debug import Debugger, open_machine

SCRIPT = """\
.format 1
again:
    intA[0] += 1
    intB[intA[0] % 2000] = intA[0] * 31
    intC[intA[0] * 7 % 2000] += intB[5]
    goto_if(intA[0] % 8) again
    rnd(0, 999)
    gosub_with(special<0>(store)) note
    goto again
note:
    intD[intL[0]] += 1
    ret
never:
    "Nobody reads this."
    end
"""
SHORT_STEPS, LONG_STEPS = 300_000, 10_000_000


def step_plainly(path: Path, steps: int) -> None:
    step = open_machine(oldbytes.open(path)).step
    for _ in range(steps):
        step()


def debug(path: Path, steps: int) -> Debugger:
    """With a breakpoint of each kind, one of which has its condition tested on every call."""
    debugger = Debugger.launch(oldbytes.open(path))
    debugger.breakpoints.at("never")
    debugger.breakpoints.at("note", condition="intL[0] < 0")
    debugger.breakpoints.on_opcode("end")
    debugger.breakpoints.on_text("nobody")
    debugger.breakpoints.on_write("intA[9]")
    assert debugger.resume(steps).reason == "limit"
    return debugger


def main(path: Path) -> None:
    times = race(
        {"plain": partial(step_plainly, path, SHORT_STEPS), "debug": partial(debug, path, SHORT_STEPS)}
    )
    report(
        "Running with five breakpoints and recording, against step()",
        times["debug"] / times["plain"],
        at_most=2,
    )
    command = [sys.executable, __file__, str(path), str(times["plain"] / SHORT_STEPS)]
    _, megabytes = run_measured(command, quiet=False)
    report("Peak memory after 10 million instructions", megabytes, at_most=300, unit="MB")


def travel(path: Path, seconds_per_step: float) -> None:
    """In a process of its own, so that its memory can be measured."""
    debugger = debug(path, LONG_STEPS)
    moves: dict[str, Callable[[], object]] = {
        "A step back by instruction": partial(debugger.step_back, "in", "instruction"),
        "A step back by line": debugger.step_back,
    }
    for what, seconds in race(moves, rounds=3).items():
        report(f"{what}, in steps forward", seconds / seconds_per_step, at_most=100_000, unit="")
    jumps = {str(step): partial(debugger.go_to, step) for step in range(LONG_STEPS - 777_778, 0, -777_777)}
    worst = max(race(jumps, rounds=1).values())
    report(
        "The dearest of 12 jumps far back, in steps forward",
        worst / seconds_per_step,
        at_most=100_000,
        unit="",
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        travel(Path(sys.argv[1]), float(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            (script := Path(folder, "loop.rlasm")).write_text(SCRIPT, encoding="utf-8")
            main(script)
