"""Giving a saved run to a new debugger, whose machine may be of another version than the one that made it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from oldbytes.core import Error, Problem, UnsupportedError, plural, warn

from .._history.dumps import Dump, load_dump, recording_of
from .._history.journal import AnswerGiven
from .._history.recordings import Recording, maker
from .._runs.scripted import MAX_STEPS

if TYPE_CHECKING:
    from .session import Debugger

D = TypeVar("D", bound="Debugger")


def reopen(run: Dump | Recording, start: Callable[[], D], *, other_build: bool) -> D | None:
    """``start`` gives a debugger at the run's setup. None is for a dump that can only be looked at."""
    debugger, recording = start(), recording_of(run)
    if other_build:
        return _with_its_answers(debugger, run)
    recording.require_build(debugger.machine)
    if recording.made_by == (ours := maker(debugger.machine)):
        return _exactly(debugger, run)

    # Another version may know more opcodes or keep another state, so neither the replay nor the snapshot
    # is trusted until it has led to the recorded ending.
    def warn_that(outcome: str) -> None:
        message = f"it was made by {recording.made_by}, and {ours} does not replay it exactly; {outcome}"
        warn(Problem("other-version", "warning", message))

    if recording.steps <= MAX_STEPS and not (isinstance(run, Dump) and run.state.is_first):
        with suppress(Error):
            _exactly(debugger, recording).go_to(recording.steps)
            return _at_its_moment(debugger, run) if isinstance(run, Dump) else _exactly(start(), run)
    if isinstance(run, Recording):
        warn_that("it is given the same answers in turn")
        return _with_its_answers(start(), run)
    with suppress(Error):
        debugger = _exactly(start(), replace(run, state=replace(run.state, is_first=True)))
        if not run.state.is_first:
            warn_that(f"its history starts at step {debugger.history[0]:,}")
        return debugger
    warn_that("it can only be looked at")
    return None


def _exactly(debugger: D, run: Dump | Recording) -> D:
    debugger._recording = recording = recording_of(run)
    debugger._triggers.units_reached.update(recording.hashes)
    if isinstance(run, Dump):
        load_dump(run, debugger._timeline)
        return _at_its_moment(debugger, run)
    debugger._timeline.foresee(recording.journal, recording.numbers, recording.steps)
    debugger._arrive(debugger._motions.stop("start"))
    return debugger


def _at_its_moment(debugger: D, dump: Dump) -> D:
    if debugger.go_to(dump.recording.steps).reason == "step" and dump.message:
        debugger.stop = replace(debugger.stop, text=dump.message)
    return debugger


def _with_its_answers(debugger: D, run: Dump | Recording) -> D:
    if isinstance(run, Dump) and run.state.is_first:
        raise UnsupportedError("it holds only the end of a long run, so it fits no other build")
    recording = recording_of(run)
    if edits := sum(not isinstance(each, AnswerGiven) for each in recording.journal):
        message = f"only its answers are given again, not its {plural(edits, 'edit')} in the debugger"
        warn(Problem("edits-left-out", "warning", message))
    debugger._timeline.foresee([], recording.numbers, 0)
    debugger.player = recording.player()
    return debugger
