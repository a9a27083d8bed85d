"""Giving a saved run to a new debugger, whose machine may be of another version than the one that made it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from oldbytes.core import Error, Problem, UnsupportedError, plural, warn

from .._history.dumps import Dump, recording_of
from .._history.journal import AnswerGiven
from .._history.recordings import Recording, maker
from .._machine.opening import AnyMachine
from .._runs.scripted import MAX_STEPS
from .stops import Stop


class _Debugger(Protocol):
    machine: AnyMachine
    stop: Stop

    @property
    def history(self) -> range: ...
    def go_to(self, step: int) -> Stop: ...


D = TypeVar("D", bound=_Debugger)


@dataclass(frozen=True)
class Reopener(Generic[D]):
    """Decides how much of a saved run can be trusted, and gives a debugger that much."""

    start: Callable[[], D]
    """Makes a debugger at the run's setup."""
    load_history: Callable[[D, Dump | Recording], None]
    """Gives it the whole run, to be replayed exactly."""
    load_answers: Callable[[D, Recording], None]
    """Gives it only the answers and the numbers, to be used in turn."""

    def open(self, run: Dump | Recording, *, other_build: bool) -> D | None:
        """None is for a dump that can only be looked at."""
        debugger, recording = self.start(), recording_of(run)
        if other_build:
            return self._with_its_answers(debugger, run)
        recording.require_build(debugger.machine)
        if recording.made_by == (ours := maker(debugger.machine)):
            return self._exactly(debugger, run)

        # Another version may know more opcodes or keep another state, so neither the replay nor the snapshot
        # is trusted until it has led to the recorded ending.
        def warn_that(outcome: str) -> None:
            message = f"it was made by {recording.made_by}, and {ours} does not replay it exactly; {outcome}"
            warn(Problem("other-version", "warning", message))

        if recording.steps <= MAX_STEPS and not (isinstance(run, Dump) and run.state.is_first):
            with suppress(Error):
                self._exactly(debugger, recording).go_to(recording.steps)
                return (
                    _at_its_moment(debugger, run)
                    if isinstance(run, Dump)
                    else self._exactly(self.start(), run)
                )
        if isinstance(run, Recording):
            warn_that("it is given the same answers in turn")
            return self._with_its_answers(self.start(), run)
        with suppress(Error):
            debugger = self._exactly(self.start(), replace(run, state=replace(run.state, is_first=True)))
            if not run.state.is_first:
                warn_that(f"its history starts at step {debugger.history[0]:,}")
            return debugger
        warn_that("it can only be looked at")
        return None

    def _exactly(self, debugger: D, run: Dump | Recording) -> D:
        self.load_history(debugger, run)
        return _at_its_moment(debugger, run) if isinstance(run, Dump) else debugger

    def _with_its_answers(self, debugger: D, run: Dump | Recording) -> D:
        if isinstance(run, Dump) and run.state.is_first:
            raise UnsupportedError("it holds only the end of a long run, so it fits no other build")
        recording = recording_of(run)
        if edits := sum(not isinstance(each, AnswerGiven) for each in recording.journal):
            message = f"only its answers are given again, not its {plural(edits, 'edit')} in the debugger"
            warn(Problem("edits-left-out", "warning", message))
        self.load_answers(debugger, recording)
        return debugger


def _at_its_moment(debugger: D, dump: Dump) -> D:
    if debugger.go_to(dump.recording.steps).reason == "step" and dump.message:
        debugger.stop = replace(debugger.stop, text=dump.message)
    return debugger
