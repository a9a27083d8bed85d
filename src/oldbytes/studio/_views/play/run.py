"""One run in the play view: a debugger, with a record of what it showed and what the user did."""

import logging
from bisect import insort
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from oldbytes.core import Error, InvalidValueError, Workspace
from oldbytes.debug import Address, Answer, Click, Control, Debugger, Drawn, Event, Span, Stop, Value, Wait
from oldbytes.debug._debugger import Breakpoint, Logged
from oldbytes.debug._machine.opening import AnyMachine

from .routes import Assignment, Input, Relocation

Motion: TypeAlias = Generator[None, None, None]
"""Moves the debugger, and yields after each short stretch."""

STRETCH_STEPS = 500
_PASSED = ("pause", "time")
"""The waits that a step goes past."""
_MOST_LOGGED = 5_000
_MOST_DRAWN = 20_000
_MOST_RETRACED = 20_000
_MOST_SKIPPED = 100_000
"""Each answer is kept, so a loop round a pause must not be skipped through for ever."""


class Drawing(NamedTuple):
    step: int
    span: Span


class Run:
    def __init__(self, machine: AnyMachine, workspace: Workspace) -> None:
        self.machine = machine
        self.debugger = Debugger(machine, workspace, player=self._play)
        self.log: list[Logged] = []
        self.drawings: deque[Drawing] = deque(maxlen=_MOST_DRAWN)
        self.inputs: list[Input] = []
        self.skips_pauses = False
        self.tweaks: dict[tuple[Address, int], Value] = {}
        """The changes to the code. They outlast the part of the history in which they were made."""
        self._clicks_once = False
        self._recorded_to = -1
        """The log and the drawings have every step up to this, so going over those again adds nothing."""
        machine.listeners.append(self._hear)
        self.debugger.listeners.append(self._write)

    # The record

    def _hear(self, event: Event) -> None:
        if isinstance(event, Drawn) and self.machine.steps > self._recorded_to:
            self.drawings.append(Drawing(self.machine.steps, event.span))

    def _write(self, line: Logged) -> None:
        is_new = line.step > self._recorded_to
        if is_new or (line.channel in ("logpoint", "debugger") and line not in self.log):
            insort(self.log, line, key=lambda each: each.step)
            del self.log[:-_MOST_LOGGED]

    def say(self, text: str) -> None:
        self._write(Logged("debugger", logging.INFO, text, self.machine.steps, self.machine.address))

    def _drop_future(self) -> None:
        now = self.machine.steps
        while self.log and self.log[-1].step > now:
            self.log.pop()
        while self.drawings and self.drawings[-1].step > now:
            self.drawings.pop()
        while self.inputs and self.inputs[-1].step > now:
            self.inputs.pop()
        for (address, operand), value in self.tweaks.items():
            if self.machine.instruction(address).operands[operand].constant != value:
                self.debugger.tweak(address, value, operand=operand)

    def moment(self) -> Input:
        wait = self.machine.waiting
        return Input(self.machine.steps, wait.kind if wait else None)

    # Changing the run

    def act(self, action: Answer | Control | Assignment | Address) -> None:
        moment, self._recorded_to = self.moment(), -1
        if isinstance(action, Assignment):
            self.debugger.set_variable(*action)
        elif isinstance(action, Address):
            self.debugger.set_next(action)
        elif isinstance(action, Control):
            self.debugger.give(action)
        else:
            self.debugger.answer(action)
        self._drop_future()
        self.inputs.append(replace(moment, action=action))

    def forget_future(self) -> None:
        self.debugger.forget_future()
        self._drop_future()

    def _play(self, wait: Wait) -> Answer | None:
        if wait.kind not in _PASSED or not (self.skips_pauses or self._clicks_once):
            return None
        self._clicks_once, self._recorded_to = False, -1
        self.inputs.append(replace(self.moment(), action=Click()))
        if self.skips_pauses and len(self.inputs) % _MOST_SKIPPED == 0:
            self.skips_pauses = False
            self.say(f"Pauses are no longer skipped, after {len(self.inputs):,} answers.")
        return Click()

    def tweak(self, address: Address, operand: int, value: Value, store: Callable[[], None]) -> Motion:
        """If the instruction drew or asked what is on the screen, it does that again with the new value.

        ``store`` puts the change in the game's files. If it refuses, the run takes the change back.
        """
        now, step = self.machine.steps, self._step_before_showing(address)
        since = [each for each in self.inputs if step < each.step <= now] + [self.moment()]
        old, refusal = self.machine.instruction(address).operands[operand].constant, None
        self.debugger.go_to(step)
        try:
            self.debugger.tweak(address, value, operand=operand)
        except Error:
            self.debugger.go_to(now)
            raise
        self.tweaks[address, operand] = value
        self._drop_future()
        try:
            store()
        except Error as error:
            assert old is not None
            self.tweaks[address, operand], refusal = old, error
            self._drop_future()
        if step < now:
            yield from self.follow(since)
        if refusal:
            raise refusal

    def _step_before_showing(self, address: Address) -> int:
        """Where to run again from for the screen to show a change to this instruction; else the present."""
        now, shown = self.machine.steps, self.on_screen()
        if drawn := next((each for each in shown if each.span.address == address), None):
            return drawn.step - 1
        if self.machine.waiting and self.machine.address == address:
            return now - 1
        if not shown or not self.machine.instruction(address).message:
            return now
        # Its words may have been handed to a routine that draws them, as under rlBabel.
        answers = (
            each.step
            for each in reversed(self.inputs)
            if each.wait != "time" and not isinstance(each.action, Assignment)
        )
        page_start = next((step for step in answers if step < shown[0].step), 0)
        ran = self.debugger.recent(min(now - page_start, _MOST_RETRACED))
        return next((now - ago for ago, each in enumerate(reversed(ran), 1) if each.address == address), now)

    def on_screen(self) -> list[Drawing]:
        """The calls that drew what the screen shows, in their order."""
        now = self.machine.steps
        spans = [span for window in self.machine.screen().windows for span in window.spans]
        steps: dict[Span, int] = {}
        wanted = set(spans)
        for step, span in reversed(self.drawings):
            if len(steps) == len(wanted):
                break
            if step <= now and span in wanted:
                steps.setdefault(span, step)
        return sorted((Drawing(steps.get(span, now), span) for span in spans), key=lambda each: each.step)

    # Moving

    def move(self, begin: Callable[[int], Stop], *, past_pause: bool = False) -> Motion:
        """``begin`` starts a motion of the debugger, given the most steps that it may take."""
        self._recorded_to = self.debugger.history[-1]
        self._clicks_once = past_pause and self.moment().wait in _PASSED
        stop = begin(STRETCH_STEPS)
        while stop.reason == "limit":
            yield
            stop = self.debugger.proceed(STRETCH_STEPS)

    def follow(self, inputs: Iterable[Input]) -> Motion:
        """Do these again, past any breakpoints, for as long as the script lets them fit."""
        enabled = [each for each in self.debugger.breakpoints if each.enabled]
        skips_pauses, self.skips_pauses, self._clicks_once = self.skips_pauses, False, False
        previous, self._recorded_to = self.machine.steps, -1
        try:
            _switch(enabled, on=False)
            for given in inputs:
                yield from self._reach(given, given.step - previous)
                previous = given.step
                if given.action is None or (
                    given.wait == "pause" != self.moment().wait and self.machine.waiting
                ):
                    continue  # The text takes fewer pages than it did.
                try:
                    self.act(given.action)
                except Error as error:
                    self.say(f"The script takes another way from here: {error.message}.")
                    return
        finally:
            self.skips_pauses = skips_pauses
            _switch(enabled, on=True)

    def _reach(self, given: Input, steps: int) -> Motion:
        """Run to the next wait or, if the input was not given at one, for ``steps``."""
        machine, end = self.machine, self.machine.steps + steps
        while True:
            if given.wait not in (None, "pause") and self.moment().wait == "pause":
                self.act(Click())  # The text takes more pages than it did.
            left = STRETCH_STEPS if given.wait else min(end - machine.steps, STRETCH_STEPS)
            if machine.status != "ready" or left <= 0:
                return
            self.debugger.resume(left)
            yield

    # Carrying over to another run

    def add_breakpoint(
        self, kind: str, target: str | Address, condition: str = "", hits: str = "", log: str = ""
    ) -> Breakpoint:
        points = self.debugger.breakpoints
        if kind == "place" or isinstance(target, Address):
            return points.at(target, condition=condition, hits=hits, log=log)
        adders = {"write": points.on_write, "text": points.on_text, "opcode": points.on_opcode}
        if kind not in adders:
            raise InvalidValueError(
                f"expected a breakpoint on a place, write, text or opcode, found {kind!r}"
            )
        return adders[kind](target, condition=condition, hits=hits, log=log)

    def inherit_breakpoints(self, old: "Run", relocate: Relocation) -> None:
        for each in old.debugger.breakpoints:
            target = relocate(each.address) if each.address else each.target
            with suppress(Error):
                if target:
                    options = each.condition or "", each.hits or "", each.log or ""
                    self.add_breakpoint(each.kind, target, *options).enabled = each.enabled
                    continue
            self.say(f"{each} is gone, since the code there has changed.")


def _switch(breakpoints: Iterable[Breakpoint], *, on: bool) -> None:
    for each in breakpoints:
        each.enabled = on
