"""Fuzz the parsers, and keep one input for each kind of fault.

python fuzz/run.py [TARGET...] [--seconds N] [--jobs N]
"""

import argparse
import fnmatch
import os
import resource
import sys
import tempfile
import time
import traceback
from contextlib import nullcontext
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[1]
sys.path[0] = str(ROOT)


class Campaign:
    """One target's run. It goes on after a fault, so that a shallow one does not hide the others."""

    def __init__(self, name, target, seconds, out):
        self.name, self.target, self.out = name, target, out
        self.seeds = list(target.seeds.values())
        self.deadline = time.process_time() + seconds
        self.executions = self.accepted = 0
        self.faults = set()

    def try_input(self, data):
        from fuzz import harness

        name, content = harness.split_input(data)
        if name in self.target.seeds:
            self.executions += 1
            try:
                self.accepted += harness.attempt(self.target, name, content)
            except (Exception, harness.Hang) as fault:
                if (kind := harness.signature(fault)) not in self.faults:
                    self.keep(kind, fault, name, content)
        if time.process_time() > self.deadline:
            self.finish()

    def keep(self, kind, fault, name, content):
        from fuzz import harness

        self.faults.add(kind)
        if not isinstance(fault, harness.Hang | MemoryError):
            content = harness.shrink(self.target, name, content, kind)
        path = self.out / self.name / kind
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(harness.join_input(name, content))
        report = "".join(traceback.format_exception(fault, limit=-12))
        path.with_suffix(".log").write_text(report, encoding="utf-8", errors="backslashreplace")
        print(f"  {path}: {str(fault)[:200]!a}", flush=True)

    def finish(self):
        counts = f"{self.executions:,} executions, {self.accepted:,} accepted, {len(self.faults)} faults"
        print(f"{self.name}: {counts}", flush=True)
        os._exit(bool(self.faults))  # libFuzzer's loop never returns.

    def mutate(self, data, max_size, seed, library_mutate=None):
        from fuzz import harness, mutations

        random = Random(seed)
        name, content = harness.split_input(data)
        if name not in self.target.seeds or random.random() < 0.3:
            name, content = random.choice(list(self.target.seeds.items()))
        if library_mutate and content and random.random() < 0.3:
            content = library_mutate(content, len(content) + 64)
        else:
            content = mutations.mutate(content, [*self.seeds, content], random)
        return harness.join_input(name, content)[:max_size]

    def run_blind(self):
        random = Random()
        while True:
            self.try_input(self.mutate(b"", None, random.getrandbits(64)))

    def run_guided(self, corpus):
        """``corpus`` keeps the inputs that reached new code, so that the next run goes on from them."""
        import atheris

        from fuzz import harness

        corpus.mkdir(parents=True, exist_ok=True)
        for number, (name, content) in enumerate(self.target.seeds.items()):
            (corpus / str(number)).write_bytes(harness.join_input(name, content))
        # libFuzzer's own timeout is for a loop in compiled code, which no Python signal handler can end.
        flags = [f"-max_len={max(map(len, self.seeds)) + 30_000}", "-timeout=120", "-rss_limit_mb=0"]
        flags += ["-verbosity=0", f"-artifact_prefix={self.out / self.name}-"]
        atheris.Setup(
            [sys.argv[0], str(corpus), *flags],
            self.try_input,
            custom_mutator=lambda data, size, seed: self.mutate(data, size, seed, atheris.Mutate),
        )
        atheris.Fuzz()


def start(name, target, options, scratch):
    """Start one target in a process of its own, and give that process's id."""
    from fuzz import harness

    # Imports are instrumented here, once for all the targets, and outside any input's time.
    for seed_name, content in target.seeds.items():
        try:
            harness.attempt(target, seed_name, content, seconds=300)
        except Exception:
            traceback.print_exc()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_AS, (harness.MEMORY_BYTES, harness.MEMORY_BYTES))
            tempfile.tempdir = scratch
            campaign = Campaign(name, target, options.seconds, options.out)
            campaign.run_blind() if options.blind else campaign.run_guided(options.out / "found" / name)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(2)
    return child


def fuzz(targets, options):
    """Run the targets, ``options.jobs`` at a time, and give the names of those with faults."""
    waiting, running, faulty = list(targets.items()), {}, []
    with tempfile.TemporaryDirectory() as scratch:
        while waiting or running:
            if waiting and len(running) < options.jobs:
                name, target = waiting.pop(0)
                running[start(name, target, options, scratch)] = name
                continue
            child, status = os.wait()
            name, status = running.pop(child), os.waitstatus_to_exitcode(status)
            if status not in (0, 1):
                print(f"{name}: the process ended with status {status}", flush=True)
            if status:
                faulty.append(name)
    return faulty


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="names or patterns (default: all)")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time for each target")
    parser.add_argument("--jobs", type=int, default=1, help="how many targets run at once")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "fuzz", help="where faults are kept")
    parser.add_argument("--blind", action="store_true", help="mutate the seeds without atheris's coverage")
    parser.add_argument("--list", action="store_true", help="name the targets")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread's buffers would count against the memory cap.
    instrumenting = nullcontext()
    if not (options.blind or options.list):
        import atheris

        # atheris never frees some results of comparing NumPy arrays, and these make megabytes of them.
        files = (path.relative_to(ROOT / "src") for path in (ROOT / "src/oldbytes/scan").rglob("*.py"))
        scanning = [".".join(path.with_suffix("").parts) for path in files]
        leaking = [*scanning, "oldbytes.core._media.images"]
        instrumenting = atheris.instrument_imports(["oldbytes"], leaking, enable_loader_override=False)
    with instrumenting:
        from fuzz.targets import TARGETS

        names = []
        for pattern in options.targets or ["*"]:
            names += fnmatch.filter(TARGETS, pattern) or parser.error(
                f"there is no target {pattern}; try --list"
            )
        if options.list:
            print(*names, sep="\n")
            return 0
        options.out.mkdir(parents=True, exist_ok=True)
        faulty = fuzz({name: TARGETS[name] for name in names}, options)
    print(f"Faults in {', '.join(faulty)}." if faulty else "No faults.")
    return int(bool(faulty))


if __name__ == "__main__":
    sys.exit(main())
