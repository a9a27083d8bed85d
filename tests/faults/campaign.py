"""The long form of test_commands.py: ``python -m tests.faults.campaign [WORD...] [--disk FOLDER]``.

Every job is killed, interrupted and refused room at each of its steps, and killed from outside at random
moments. With ``--disk``, it also runs on that file system with ever more room, from none until it succeeds.
"""

import argparse
import errno
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

import oldbytes
from tests.faults.injection import KillAfter, full_disk, interrupt, kill
from tests.faults.jobs import WRITERS, make_inputs
from tests.faults.trials import Trial

_BLOCK_BYTES = 4096
_LARGEST_DISK_BYTES = 64 << 20


def _fill(filler, free_blocks):
    with filler.open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(16 * _BLOCK_BYTES))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        file.truncate(max(file.tell() - free_blocks * _BLOCK_BYTES, 0))


def _with_room(trial, free_blocks):
    trial.reset()
    filler = trial.folder.with_name("filler")
    try:
        _fill(filler, free_blocks)
        outcome = trial.run()
    finally:
        filler.unlink()
    return trial.judge(outcome)


def _attempts(trial, options, chance):
    def some(count):
        return sorted(chance.sample(range(count), min(count, options.most)))

    for fault in (kill, interrupt, full_disk):
        for at in some(len(trial.clean.steps)):
            yield f"{fault.__name__} at a step", partial(trial.attempt, fault, at)
    for _ in range(options.kills):
        yield (
            "SIGKILL at a random moment",
            partial(trial.attempt, KillAfter(chance.uniform(0, trial.clean.seconds))),
        )
    if options.disk:
        written = [data for name, data in trial.new.items() if data != trial.old.get(name)]
        for blocks in some(sum(len(data) // _BLOCK_BYTES + 1 for data in written) + 4):
            yield "a full disk", partial(_with_room, trial, blocks)


def _run(options, inputs, place, counts):
    chance = random.Random(options.seed)
    for job in WRITERS:
        if options.words and not any(word in job.name for word in options.words):
            continue
        for over in (False, True) if job.target else (False,):
            print(job.name, "(over an older result)" * over, flush=True)
            for kind, attempt in _attempts(Trial(job, inputs, place / "work", over=over), options, chance):
                try:
                    counts[kind, attempt()] += 1
                except (AssertionError, oldbytes.Error):
                    counts[kind, "FAULT"] += 1
                    print(f"  {kind} {attempt.args[-1]}: {traceback.format_exc(-1)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the jobs whose names have one of these")
    parser.add_argument("--disk", type=Path, help="a file system of 4 to 64 MiB, which will be filled")
    parser.add_argument("--kills", type=int, default=20, help="random moments for each job")
    parser.add_argument("--most", type=int, default=60, help="steps for each job and fault")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.disk and shutil.disk_usage(options.disk).total > _LARGEST_DISK_BYTES:
        parser.error("--disk would be filled to the last byte; mount a small tmpfs for it")
    counts = Counter()
    with tempfile.TemporaryDirectory() as inputs, tempfile.TemporaryDirectory(dir=options.disk) as place:
        with chdir(inputs):
            make_inputs()
        with suppress(KeyboardInterrupt):
            _run(options, Path(inputs), Path(place).resolve(), counts)
    for (kind, result), count in sorted(counts.items()):
        print(f"{count:7,}  {kind}: {result}")
    return any(result == "FAULT" for _, result in counts)


if __name__ == "__main__":
    sys.exit(main())
