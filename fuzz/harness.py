"""What a target is, and how one input is tried on it under caps on time and memory."""

import signal
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from oldbytes.core import Error, limits, listening

MEMORY_BYTES = 2 << 30
# Far below the defaults, so that whatever a limit allows fits the caps with ease.
_LIMITS = {"file_bytes": 8 << 20, "member_bytes": 1 << 20}


@dataclass
class Target:
    """``run(name, content, scratch_folder)`` is given mutations of each named seed."""

    make_seeds: Callable[[], Mapping[str, bytes]]
    run: Callable[[str, bytes, Path], object]
    seconds: float = 5  # Of CPU time for each input.

    @cached_property
    def seeds(self) -> Mapping[str, bytes]:
        with listening(lambda problem: None):
            return self.make_seeds()


def join_input(name: str, content: bytes) -> bytes:
    """An input as it is stored: a line with the name of its seed, then the content."""
    return name.encode() + b"\n" + content


def split_input(data: bytes) -> tuple[str, bytes]:
    name, _, content = data.partition(b"\n")
    return name.decode(errors="replace"), content


class Hang(BaseException):
    """Not an `Exception`, so that no handler in the code under test takes it for bad input."""


@contextmanager
def _time_cap(seconds: float) -> Iterator[None]:
    """Counts CPU time, which a busy machine does not stretch. Windows has no such timer."""
    if not hasattr(signal, "SIGPROF"):
        yield
        return

    def interrupt(number: int, frame: object) -> None:
        raise Hang(f"no result after {seconds} s of CPU time")

    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@contextmanager
def refusable() -> Iterator[None]:
    """A step that may refuse its input, after which the next step is still tried."""
    try:
        yield
    except Error as error:
        if not error.message.strip() or error.message not in str(error):
            raise AssertionError("an error without a message") from error


@contextmanager
def must_succeed(what: str) -> Iterator[None]:
    """An input just under one of the lowered limits may still grow past it."""
    try:
        yield
    except Error as error:
        if any(f"--limit {name.replace('_', '-')}=" in error.message for name in _LIMITS):
            raise
        raise AssertionError(f"{what} was refused: {error}") from error


def attempt(target: Target, name: str, content: bytes, seconds: float | None = None) -> bool:
    """Whether the input was accepted. Anything but a result or an `Error` is raised."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        limits.changed(**_LIMITS),
        listening(lambda problem: None),
        _time_cap(seconds or target.seconds),
        refusable(),
    ):
        target.run(name, content, Path(scratch))
        return True
    return False


def signature(fault: BaseException) -> str:
    """The same for faults of one cause: the exception, and the innermost of our functions that it left."""
    frames = traceback.extract_tb((fault.__cause__ or fault).__traceback__) or traceback.extract_stack()
    ours = [frame for frame in frames if "oldbytes" in Path(frame.filename).parts] or frames
    if isinstance(fault, Hang | RecursionError):
        return f"{type(fault).__name__}-{Path(ours[-1].filename).parent.name.strip('_')}"
    return f"{type(fault).__name__}-{Path(ours[-1].filename).stem.strip('_')}-{ours[-1].name.strip('_<>')}"


def shrink(target: Target, name: str, content: bytes, kind: str, tries: int = 150) -> bytes:
    """Drop ever smaller pieces of the content for as long as it gives a fault of that signature."""

    def still_fails(candidate: bytes) -> bool:
        try:
            attempt(target, name, candidate)
        except (Exception, Hang) as fault:
            return signature(fault) == kind
        return False

    size = len(content) // 2
    with suppress(KeyboardInterrupt):
        while size and tries:
            at = 0
            while at < len(content) and tries:
                tries -= 1
                if still_fails(shorter := content[:at] + content[at + size :]):
                    content = shorter
                else:
                    at += size
            size //= 2
    return content
