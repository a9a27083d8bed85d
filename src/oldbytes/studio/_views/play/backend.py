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

from oldbytes.core import (
    ConflictError,
    Document,
    Error,
    InvalidValueError,
    NotFoundError,
    UnsupportedError,
    plural,
)
from oldbytes.debug import Address, Click, Control, HasScreen, Instruction, Runnable, Setup, Stop, Value
from oldbytes.debug._machine.opening import AnyMachine

from ..._wire import Json
from ..translation import Playing
from . import panes
from .frames import Frames
from .listing import Listing
from .live import Live
from .routes import Assignment, Input, Relocation, find_route
from .run import Motion, Run

News: TypeAlias = Iterator[int | None]

_SLICE_SECONDS = 0.02
_NEWS_SECONDS = 0.25
_UNWATCHED_SECONDS = 60.0
"""A script that loops for ever is paused once no window has looked at it for this long."""


class PlayBackend:
    def __init__(self, document: Document) -> None:
        self._document, self._playing = document, Playing(document)
        self._adopt(self._new_run(Setup()))
        self._frames = Frames()
        self._motion: Motion | None = None
        self._meter = panes.Meter()
        self._listing: Listing | None = None
        self._watches: list[str] = []
        self._version = self._code_version = 0
        self._looked_at = self._told_at = time.monotonic()
        self._told: object = None

    def _adopt(self, run: Run) -> None:
        self._run = run
        self._live = Live(run, run.machine) if isinstance(run.machine, HasScreen) else None
        self._listed_units: set[int] = set()
        self._stored_hashes: dict[int, str] = {}
        """Of the units whose tweaks were written to the game, as they are there."""
        self._compared = self._playing.revision, False

    def close(self) -> None:
        self._halt()

    @property
    def at_stake(self) -> str:
        saves = self._live.screen.saves() if self._live else ()
        return f"{plural(len(saves), 'saved game')} in Play would be lost" if saves else ""

    def _new_run(self, setup: Setup) -> Run:
        self._is_translated = self._playing.document is not self._document
        return Run(self._machine(setup), self._playing.document.workspace)

    def _machine(self, setup: Setup) -> AnyMachine:
        runnable = self._playing.document.ability(Runnable)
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
            "playing": bool(self._live and self._live.is_playing),
            "saves": [each._asdict() for each in self._live.screen.saves()] if self._live else [],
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
        if self._compared[0] != self._playing.revision:
            machine = self._run.machine
            units = {*self._run.debugger.recording().hashes, *self._listed_units, *self._stored_hashes}
            try:
                fresh = self._machine(machine.setup)
                is_stale = any(
                    fresh.unit(each).hash != (self._stored_hashes.get(each) or machine.unit(each).hash)
                    for each in units
                )
            except Error:
                is_stale = True
            self._compared = self._playing.revision, is_stale
        return self._compared[1]

    def units(self) -> Sequence[int]:
        return self._run.machine.units()

    def _listed(self, unit: int, markers: bool) -> Listing:
        if self._listing is None or self._listing.key != (unit, markers):
            self._listing = Listing(self._run.debugger.code, unit, markers=markers)
            self._listed_units.add(unit)
        return self._listing

    def listing(self, unit: int, markers: bool, start: int, count: int) -> Json:
        return self._listed(unit, markers).page(start, count, self._constants)

    def _texts(self, instruction: Instruction) -> dict[str, str]:
        """Under a translation, the whole messages that are edited in place of an instruction's strings."""
        has_text = self._is_translated and any(
            isinstance(each.constant, str) for each in instruction.operands
        )
        return self._playing.texts_at(self._run.machine, instruction.address) if has_text else {}

    def _constants(self, instruction: Instruction) -> Sequence[Value | None]:
        return [*self._texts(instruction).values()] or [each.constant for each in instruction.operands]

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

    def _screen(self) -> Live:
        if self._live is None:
            raise UnsupportedError("this script has no pictures or sounds", file=self._document.name)
        return self._live

    def picture(self, known: int | None = None, with_text: bool = True) -> Json:
        """What changed since the frame that a window has."""
        live = self._screen()
        after_ms = live.after_ms
        changes = self._frames.changes(live.screen.picture(after_ms, with_text=with_text), known)
        return {**changes, **live.outlook(after_ms)}

    def sound(self, key: str) -> bytes:
        return self._screen().screen.sound_data(key) or b""

    def objects(self) -> list[Json]:
        return [
            panes.screen_object(self._run.debugger, each) for each in self._screen().screen.objects()[::-1]
        ]

    def object_at(self, x: int, y: int) -> Json | None:
        found = self._screen().screen.object_at(x, y)
        return panes.screen_object(self._run.debugger, found) if found else None

    def backlog(self) -> list[Json]:
        return [{"speaker": each.speaker, "text": each.text} for each in self._screen().screen.backlog()]

    # Running in slices

    def _news(self) -> int:
        self._version += 1
        self._told, self._told_at = self._look(), time.monotonic()
        return self._version

    def _look(self) -> object:
        machine, live = self._run.machine, self._live
        wait = machine.waiting and (machine.waiting.kind, machine.waiting.choices)
        return (
            wait,
            machine.screen(),
            live and (live.is_playing, {*live.screen.modes()}, [*live.screen.saves()]),
        )

    @property
    def _is_news_due(self) -> bool:
        return time.monotonic() > self._told_at + _NEWS_SECONDS

    def _code_changed(self) -> None:
        self._listing = None
        self._code_version += 1

    def _halt(self) -> None:
        motion, self._motion = self._motion, None
        if motion:
            motion.close()

    def _drive(self, motion: Motion, *, plays: bool = False, quietly: bool = False) -> News:
        """Go on until the motion ends, or another takes its place.

        If it ``plays``, time passes at the wait that it comes to. A script that polls comes to dozens of
        waits a second, so ``quietly`` there is news only now and then, or if more than the picture changed.
        """
        self._halt()
        self._motion, live = motion, self._live
        self._looked_at = time.monotonic()
        if live and not plays:
            live.reset()
        try:
            while self._motion is motion and self._slice(motion):
                yield self._news() if self._is_news_due else None
            if live and self._motion is motion:
                live.reset()
                if plays and self._run.debugger.stop.reason == "waiting":
                    live.start()
        except Error:
            self._halt()
            self._code_changed()
            yield self._news()
            raise
        finally:
            if self._motion is motion:
                self._halt()
        if self._run.tweaks and not quietly:  # Travelling in time makes them and takes them back.
            self._code_changed()
        if not quietly or self._is_news_due or self._look() != self._told:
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
        """Go on past a pause. A wait for time that was held up goes on where it was."""
        run, live, wait = self._run, self._live, self._run.moment().wait
        self._halt()
        if live and wait in ("time", "click") and not run.skips_pauses:
            return self.control("time", is_deliberate=True)
        if live and run.machine.steps == run.debugger.history[-1]:
            live.catch_up()
        return self._play(run.move(run.debugger.resume, past_pause=True))

    def _play(self, motion: Motion, *, quietly: bool = False) -> News:
        run, live = self._run, self._live

        def in_real_time() -> Motion:
            if (
                live
                and run.machine.status in ("ready", "waiting")
                and run.machine.steps == run.debugger.history[-1]
            ):
                live.use_real_time(not run.skips_pauses)
            yield from motion

        return self._drive(in_real_time(), plays=True, quietly=quietly)

    def control(
        self,
        kind: Literal["time", "move", "press", "release", "key_down", "key_up", "mode", "save", "load"],
        x: int = 0,
        y: int = 0,
        name: str = "",
        number: int = 0,
        is_deliberate: bool = False,
    ) -> News:
        """What the player did. Only what is deliberate starts a run that is held, and so ends its future."""
        run, live = self._run, self._screen()
        is_early = kind == "time" and not live.is_over
        if (
            not run.machine.waiting
            or self._motion
            or not (is_deliberate or (live.is_playing and not is_early))
        ):
            return iter(())
        live.give(Control(kind, x, y, name, number))
        return self._play(
            run.move(run.debugger.proceed if live.is_playing else run.debugger.resume), quietly=True
        )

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
        if self._live:
            self._live.hold()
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
        if self._live and not self._live.is_over:
            self._live.catch_up()
        run.act(Click(x, y, "right" if right else "left") if choice is None else choice)
        return self._play(run.move(run.debugger.proceed))

    def skip_pauses(self, on: bool) -> News:
        self._run.skips_pauses = on
        yield self._news()

    # Starting again

    def _renew(self, setup: Setup) -> Relocation:
        """A new run of the script as it is now, with the old one's breakpoints."""
        old, new = self._run, self._new_run(setup)
        self._halt()
        relocate = Relocation(old.machine, new.machine)
        new.inherit_breakpoints(old, relocate)
        new.skips_pauses = old.skips_pauses
        self._adopt(new)
        self._code_changed()
        return relocate

    def restart(self) -> News:
        self._renew(Setup())
        yield self._news()

    def replay(self) -> News:
        """Take up the game's edits: start again, and do what was done as far as this moment."""
        old, plays = self._run, bool(self._live and self._live.is_playing)
        inputs = [*(each for each in old.inputs if each.step <= old.machine.steps), old.moment()]
        relocate = self._renew(old.machine.setup)
        moved = [
            replace(each, action=relocate(each.action)) if isinstance(each.action, Address) else each
            for each in inputs
        ]
        return self._drive(self._run.follow(moved), plays=plays)

    def play_from(self, message: str) -> News:
        target = self._machine(Setup()).find_message(message)
        if target is None:
            raise NotFoundError("no instruction of the script shows this message", where=message)
        setup, route, how = self._way_to(target)
        self._renew(setup)
        run, live = self._run, self._live
        run.skips_pauses = False

        def play() -> Motion:
            yield from run.follow(route)
            run.say(f"Came to {message} {how}.")
            if live and run.machine.status == "ready":
                live.use_real_time(True)
            yield from run.move(run.debugger.resume)

        return self._drive(play(), plays=True)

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
        operands = (instruction := run.machine.instruction(address)).operands
        if 0 <= operand < len(ids := list(self._texts(instruction))):
            self._playing.translate(ids[operand], text)
            yield from self.replay()
            return
        if not 0 <= operand < len(operands):
            raise NotFoundError(f"the instruction at {address} has no operand {operand}")
        if self._is_stale():
            raise ConflictError("the script was edited after this run began; replay with the edits first")
        was_running, plays = self._motion is not None, bool(self._live and self._live.is_playing)
        value = self._typed(text, operands[operand].constant)
        yield from self._drive(run.tweak(address, operand, value, self._store_tweaks), plays=plays)
        self._code_changed()
        yield from self._play(run.move(run.debugger.resume)) if was_running else [self._news()]

    def _store_tweaks(self) -> None:
        """As an unsaved edit like any other, so that nothing which ends the run can lose them."""
        run = self._run
        try:
            if self._is_translated:
                raise UnsupportedError("it plays the translation's build; edit the script under Bytes")
            run.debugger.store_tweaks()
        except UnsupportedError as error:
            run.say(f"The change lasts only as long as this run: {error.message}.")
            return
        fresh = self._machine(run.machine.setup)
        self._stored_hashes |= {address.unit: fresh.unit(address.unit).hash for address, _ in run.tweaks}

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
