"""Timing for the benchmarks: contenders take turns in one run, and results are ratios."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence


def cpu_seconds() -> float:
    """This process's CPU time, with that of the children it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def race(contenders: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """The least CPU time of each contender over ``rounds`` turns each."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, work in contenders.items():
            gc.collect()
            start = cpu_seconds()
            result = work()
            best[name] = min(best[name], cpu_seconds() - start)
            del result
    return best


def run_measured(command: Sequence[str | os.PathLike[str]], *, quiet: bool = True) -> tuple[float, float]:
    """Run a program; return its CPU seconds and peak megabytes. On Windows: wall seconds and NaN."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL if quiet else None, stderr=messages)
        measured = _wait(process, start)
        if process.returncode:
            messages.seek(0)
            sys.stderr.buffer.write(messages.read())
            raise subprocess.CalledProcessError(process.returncode, command)
    return measured


def _wait(process: subprocess.Popen[bytes], start: float) -> tuple[float, float]:
    if sys.platform == "win32":
        process.wait()
        measured = time.perf_counter() - start, float("nan")
    else:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        measured = (
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
        )
    return measured


def report(
    what: str, value: float, *, at_most: float | None = None, at_least: float | None = None, unit: str = "x"
) -> None:
    """Print one figure beside its target, if it has one."""
    target = f"at most {at_most:g}" if at_most is not None else f"at least {at_least:g}" if at_least else ""
    missed = (at_most is not None and value > at_most) or (at_least is not None and value < at_least)
    verdict = f"target {target}: {'MISSED' if missed else 'met'}" if target else ""
    print(f"{what:<72} {value:>9.2f} {unit:<3} {verdict}".rstrip(), flush=True)
