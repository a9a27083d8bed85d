"""The backend of the play view.

All windows share one run. Whatever changes it is a generator that yields a new version number, at which
each window asks for what it shows.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, TypeAlias

from oldbytes.core import Document, Error, InvalidValueError, NotFoundError, UnsupportedError
from oldbytes.debug import Address, Click, Runnable, Setup, Stop, Value
from oldbytes.debug._machine.opening import AnyMachine

from ..._wire import Json
from . import panes
from .listing import Listing
from .routes import Assignment, Input, Relocation, find_route
from .run import Motion, Run

News: TypeAlias = Iterator[int | None]

_SLICE_SECONDS = 0.02
_NEWS_SECONDS = 0.25
_UNWATCHED_SECONDS = 60.0
"""A script that loops for ever is paused once no window has looked at it for this long."""


class PlayBackend:
    def __init__(self, document: Document) -> None:
        self._document, self._workspace = document, document.workspace
        self._run = Run(self._machine(Setup()), self._workspace)
        self._motion: Motion | None = None
        self._meter = panes.Meter()
        self._listing: Listing | None = None
        self._watches: list[str] = []
        self._listed_units: set[int] = set()
        self._version = self._code_version = 0
        self._looked_at = time.monotonic()
        self._compared = self._workspace.revision, False

    def close(self) -> None:
        self._halt()

    def _machine(self, setup: Setup) -> AnyMachine:
        runnable = self._document.ability(Runnable)
        if runnable is None:
            raise UnsupportedError("it has no script that oldbytes can run", file=self._document.name)
        return runnable.machine(setup)

    # Looking

    def state(self, frame: int = 0) -> Json:
        run, debugger, is_running = self._run, self._run.debugger, self._motion is not None
        self._looked_at, frame = time.monotonic(), self._frame(frame)
        return {
            "version": self._version,
            "codeVersion": self._code_version,
            "running": is_running,
            "reason": debugger.stop.reason,
            "text": debugger.stop.text,
            "address": run.machine.address,
            "place": debugger.code.name_of(run.machine.address),
            "step": run.machine.steps,
            "history": [debugger.history[0], debugger.history[-1]],
            "skipsPauses": run.skips_pauses,
            "hasTweaks": run.has_tweaks,
            "stale": self._is_stale(),
            "screen": panes.screen(run),
            "meter": self._meter.read(run, is_running=is_running),
            "stack": panes.stack(debugger),
            "breakpoints": panes.breakpoints(debugger),
            "watches": [panes.watch(debugger, each, frame) for each in self._watches],
        }

    def _frame(self, level: int) -> int:
        """A window may ask for a frame that has returned meanwhile."""
        return level if level < self._run.machine.depth else 0

    def _is_stale(self) -> bool:
        """Whether code that this run has read was edited since."""
        if self._compared[0] != self._workspace.revision:
            machine = self._run.machine
            units = {*self._run.debugger.recording().hashes, *self._listed_units}
            try:
                fresh = self._machine(machine.setup)
                is_stale = any(fresh.unit(each).hash != machine.unit(each).hash for each in units)
            except Error:
                is_stale = True
            self._compared = self._workspace.revision, is_stale
        return self._compared[1]

    def units(self) -> Sequence[int]:
        return self._run.machine.units()

    def _listed(self, unit: int, markers: bool) -> Listing:
        if self._listing is None or self._listing.key != (unit, markers):
            self._listing = Listing(self._run.debugger.code, unit, markers=markers)
            self._listed_units.add(unit)
        return self._listing

    def listing(self, unit: int, markers: bool, start: int, count: int) -> Json:
        return self._listed(unit, markers).page(start, count)

    def row_of(self, unit: int, markers: bool, offset: int) -> Json:
        name = self._run.machine.unit(unit).name
        return {"unit": unit, "name": name, "row": self._listed(unit, markers).row_of(offset)}

    def locate(self, place: str) -> Address:
        return self._run.debugger.code.locate(place, exact=False)

    def variables(self, start: int, count: int, frame: int, text: str) -> Json:
        rows = panes.variables(self._run.debugger, self._frame(frame), text.strip())
        return panes.page_of(rows, start, count)

    def log(self, start: int, count: int) -> Json:
        now = self._run.machine.steps
        return panes.page_of([each for each in self._run.log if each.step <= now], start, count)

    def drawn_at(self, x: float, y: float) -> list[Json]:
        return panes.drawn_at(self._run, x, y)

    # Running in slices

    def _news(self) -> int:
        self._version += 1
        return self._version

    def _code_changed(self) -> None:
        self._listing = None
        self._code_version += 1

    def _halt(self) -> None:
        motion, self._motion = self._motion, None
        if motion:
            motion.close()

    def _drive(self, motion: Motion) -> News:
        """Go on until the motion ends, or another takes its place."""
        self._halt()
        self._motion = motion
        told_at = self._looked_at = time.monotonic()
        try:
            while self._motion is motion and self._slice(motion):
                is_due = time.monotonic() > told_at + _NEWS_SECONDS
                told_at = time.monotonic() if is_due else told_at
                yield self._news() if is_due else None
        except Error:
            self._halt()
            yield self._news()
            raise
        finally:
            if self._motion is motion:
                self._halt()
        if self._run.has_tweaks:  # Travelling in time makes them and takes them back.
            self._code_changed()
        yield self._news()

    def _slice(self, motion: Motion) -> bool:
        """Whether there is more to do."""
        machine, started = self._run.machine, time.perf_counter()
        steps = machine.steps
        has_more = any(time.perf_counter() > started + _SLICE_SECONDS for _ in motion)
        self._meter.count(machine.steps - steps, time.perf_counter() - started)
        return has_more and time.monotonic() < self._looked_at + _UNWATCHED_SECONDS

    def _move(self, begin: Callable[[int], Stop], *, past_pause: bool = False) -> News:
        return self._drive(self._run.move(begin, past_pause=past_pause))

    # Moving

    def resume(self) -> News:
        return self._move(self._run.debugger.resume, past_pause=True)

    def reverse(self) -> News:
        return self._move(self._run.debugger.reverse)

    def step(
        self, kind: Literal["in", "over", "out"], by: Literal["line", "instruction"], back: bool
    ) -> News:
        debugger = self._run.debugger
        return self._move(
            partial(debugger.step_back if back else debugger.step, kind, by), past_pause=not back
        )

    def pause(self) -> News:
        self._halt()
        yield self._news()

    def go_to(self, step: int) -> News:
        return self._move(lambda _: self._run.debugger.go_to(step))

    def go_to_write(self, name: str) -> News:
        """Go back to the instruction that last wrote a variable."""
        write = self._run.debugger.last_write(name)
        if write is None:
            raise NotFoundError(f"nothing has written {name} in this run")
        return self.go_to(write.step if write.is_edit else write.step - 1)

    def answer(
        self, step: int, choice: int | None = None, x: int = 0, y: int = 0, right: bool = False
    ) -> News:
        """``step`` is where the window saw the wait, so that two windows cannot answer it twice."""
        run = self._run
        if step != run.machine.steps or not run.machine.waiting:
            return iter([self._news()])
        run.act(Click(x, y, "right" if right else "left") if choice is None else choice)
        return self._move(run.debugger.proceed)

    def skip_pauses(self, on: bool) -> News:
        self._run.skips_pauses = on
        yield self._news()

    # Starting again

    def _renew(self, setup: Setup) -> Relocation:
        """A new run of the script as it is now, with the old one's breakpoints."""
        old, new = self._run, Run(self._machine(setup), self._workspace)
        self._halt()
        relocate = Relocation(old.machine, new.machine)
        new.inherit_breakpoints(old, relocate)
        new.skips_pauses = old.skips_pauses
        self._run, self._listed_units, self._compared = new, set(), (self._workspace.revision, False)
        self._code_changed()
        return relocate

    def restart(self) -> News:
        self._renew(Setup())
        yield self._news()

    def replay(self) -> News:
        """Take up the game's edits: start again, and do what was done as far as this moment."""
        old = self._run
        inputs = [*(each for each in old.inputs if each.step <= old.machine.steps), old.moment()]
        relocate = self._renew(old.machine.setup)
        moved = [
            replace(each, action=relocate(each.action)) if isinstance(each.action, Address) else each
            for each in inputs
        ]
        return self._drive(self._run.follow(moved))

    def play_from(self, message: str) -> News:
        target = self._machine(Setup()).find_message(message)
        if target is None:
            raise NotFoundError("no instruction of the script shows this message", where=message)
        setup, route, how = self._way_to(target)
        self._renew(setup)
        run = self._run
        run.skips_pauses = False

        def play() -> Motion:
            yield from run.follow(route)
            run.say(f"Came to {message} {how}.")
            yield from run.move(run.debugger.resume)

        return self._drive(play())

    def _way_to(self, target: Address) -> tuple[Setup, list[Input], str]:
        """Playing up to a message is better than a jump, since its text may use variables."""
        for setup, origin in (Setup(), "the start"), (Setup(scene=target.unit), "the start of its scene"):
            with suppress(Error):
                if route := find_route(self._machine(setup), target):
                    return setup, route, f"by playing from {origin}"
        return Setup(), [Input(0, None, target)], "by a jump, so no variables are set"

    # Changing the run

    def _typed(self, text: str, like: Value | None) -> Value:
        """Text stands for itself, and a number may be an expression."""
        value = text if isinstance(like, str) else self._run.debugger.evaluate(text)
        if isinstance(value, str) != isinstance(like, str):
            raise InvalidValueError(f"expected a whole number, found {text}")
        return value

    def set_variable(self, name: str, text: str) -> News:
        self._run.act(Assignment(name, self._typed(text, self._run.debugger.evaluate(name))))
        yield self._news()

    def set_next(self, unit: int, offset: int) -> News:
        self._halt()
        self._run.act(Address(unit, offset))
        yield self._news()

    def forget_future(self) -> News:
        self._halt()
        self._run.forget_future()
        yield self._news()

    def tweak(self, unit: int, offset: int, operand: int, text: str) -> News:
        run, address = self._run, Address(unit, offset)
        operands = run.machine.instruction(address).operands
        if not 0 <= operand < len(operands):
            raise NotFoundError(f"the instruction at {address} has no operand {operand}")
        was_running = self._motion is not None
        value = self._typed(text, operands[operand].constant)
        yield from self._drive(run.tweak(address, operand, value))
        if was_running:
            yield from self._move(run.debugger.resume)

    def store_tweaks(self) -> News:
        self._run.debugger.store_tweaks()
        return self.replay()

    # Breakpoints and watches

    def toggle_breakpoint(self, unit: int, offset: int) -> News:
        points, address = self._run.debugger.breakpoints, Address(unit, offset)
        standing = [each.id for each in points if each.address == address]
        for id in standing:
            points.remove(id)
        if not standing:
            points.at(address)
        yield self._news()

    def add_breakpoint(self, kind: str, target: str) -> News:
        self._run.add_breakpoint(kind, target)
        yield self._news()

    def edit_breakpoint(self, id: int, condition: str, hits: str, log: str) -> News:
        points = self._run.debugger.breakpoints
        old = points[id]
        new = self._run.add_breakpoint(old.kind, old.address or old.target, condition, hits, log)
        new.enabled = old.enabled
        points.remove(id)
        yield self._news()

    def enable_breakpoints(self, ids: list[int], on: bool) -> News:
        for id in ids:
            self._run.debugger.breakpoints[id].enabled = on
        yield self._news()

    def remove_breakpoint(self, id: int) -> News:
        self._run.debugger.breakpoints.remove(id)
        yield self._news()

    def watch(self, expression: str, on: bool) -> News:
        self._watches = [each for each in self._watches if each != expression] + [expression] * on
        yield self._news()
