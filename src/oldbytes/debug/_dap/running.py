"""Moving a script for a client, in slices so short that a request can always be heard."""

import logging
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import NamedTuple

from oldbytes.core import Error, InvalidValueError

from .._debugger import Debugger, Logged, Stop
from .._debugger.motions import Kind, Unit
from .._machine.program import Address
from .._machine.screen import Answer, Click, Wait
from .._runs.scripted import Player
from . import arguments as asked
from .breakpoints import Wishes
from .places import Places
from .wire import Body, Sender

THREAD = 1
SLICE_STEPS = 2_000

_REASONS = {
    "start": "entry",
    "write": "data breakpoint",
    "break": "breakpoint",
    "check": "exception",
    "fault": "exception",
    "waiting": "pause",
    "halted": "pause",
    "limit": "pause",
}
_GAME_CHANNELS = ("text", "choice", "print")


class _Stride(NamedTuple):
    """A step that the user took, from one step of the history to another."""

    start: int
    end: int
    by: Unit


def _unit(arguments: asked.Step) -> Unit:
    return "instruction" if arguments.granularity == "instruction" else "line"


class Runner:
    def __init__(
        self, debugger: Debugger, places: Places, wishes: Wishes, sender: Sender, player: Player
    ) -> None:
        self._debugger, self._machine = debugger, debugger.machine
        self._places, self._wishes, self._sender, self._player = places, wishes, sender, player
        self.shows_media = False
        self.is_started = False
        self.selected: int | None = None
        """The option that the user has picked, for when the script goes on."""
        self._next: Callable[[], Stop] | None = None
        self._repeats: Iterator[Callable[[], Stop] | None] = iter(())
        self._answer: Answer | None = None
        self._strides: list[_Stride] = []
        self._stepping: tuple[int, Unit] | None = None
        self._own_player, debugger.player = debugger.player, self._play
        debugger.listeners.append(self._hear)

    def close(self) -> None:
        self._next = None
        self._debugger.player = self._own_player
        self._debugger.listeners.remove(self._hear)

    @property
    def is_running(self) -> bool:
        return self._next is not None

    def start(self, *, stop_on_entry: bool) -> None:
        self.is_started = True
        if stop_on_entry and (self._machine.status != "ready" or self._debugger.stop.failure):
            self.announce(self._debugger.stop)
        elif stop_on_entry:
            self._stopped("entry")
        else:
            self._next = lambda: self._debugger.resume(SLICE_STEPS)

    def advance(self) -> None:
        """Run one slice, and report any stop."""
        move, self._next = self._next, None
        if not move:
            return
        stop = move()
        if stop.reason == "limit":
            self._next = lambda: self._debugger.proceed(SLICE_STEPS)
            return
        if stop.reason == "step" and (again := next(self._repeats, None)):
            self._next = again
            return
        if self._stepping and self._stepping[0] < stop.step:
            self._strides.append(_Stride(self._stepping[0], stop.step, self._stepping[1]))
        self._stepping = None
        if stop.reason == "halted" and not self._wishes.has_filter("end"):
            self._end()
        else:
            self.announce(stop)

    def abandon(self, error: Error) -> None:
        """The motion failed. The script stays where that left it."""
        self._next = None
        self._sender.output(str(error), "stderr")
        self._stopped("exception", text=str(error))

    # Requests

    def resume(self, _: asked.Arguments) -> Body:
        if self._machine.status in ("fault", "halted") and not self.is_running:
            self._end()
        elif not self.is_running:
            self._strides.clear()
            self._go_on(lambda: self._debugger.resume(SLICE_STEPS))
        return {"allThreadsContinued": True}

    def step(self, kind: Kind, arguments: asked.Step) -> None:
        self._go_on(lambda: self._debugger.step(kind, _unit(arguments), SLICE_STEPS))
        self._stepping = self._machine.steps, _unit(arguments)

    def step_back(self, arguments: asked.Step) -> None:
        """Take back the user's last step, whether that went into a call or over it."""
        by, last = _unit(arguments), self._strides.pop() if self._strides else None
        if last and (last.end, last.by) == (self._machine.steps, by):
            self._begin(lambda: self._debugger.go_to(last.start))
        else:
            self._strides.clear()
            self._begin(lambda: self._debugger.step_back("over" if by == "line" else "in", by, SLICE_STEPS))

    def reverse(self, _: asked.Arguments) -> None:
        self._strides.clear()
        self._begin(lambda: self._debugger.reverse(SLICE_STEPS))

    def pause(self, _: asked.Arguments) -> None:
        self._next = None
        self.is_started = True
        self._stopped("pause")

    def goto(self, arguments: asked.Goto) -> None:
        self._debugger.set_next(self._places.target(arguments.target_id))
        self._next = None
        self._stopped("goto")

    def exception_info(self, _: asked.Arguments) -> Body:
        fault, failure = self._machine.fault, self._debugger.stop.failure
        if fault:
            return {"exceptionId": fault.code, "description": fault.message, "breakMode": "unhandled"}
        if not failure:
            raise InvalidValueError("the script has not stopped at a fault or a failed check")
        text = failure.message
        if passed := failure.last_pass:
            text += (
                f"; it last held at step {passed.step:,}, at {self._debugger.code.name_of(passed.address)}"
            )
        return {"exceptionId": failure.label, "description": text, "breakMode": "always"}

    def _begin(self, move: Callable[[], Stop]) -> None:
        self._next, self.is_started, self.selected = move, True, None
        self._repeats, self._stepping, self._answer = iter(()), None, None

    def _go_on(self, move: Callable[[], Stop]) -> None:
        answer = self.default_answer()
        self._begin(move)
        self._answer = answer

    # The player

    def default_answer(self) -> Answer | None:
        """What going on from a wait means, so that a client with no console can play to the end."""
        if not (wait := self._machine.waiting):
            return None
        if wait.kind != "choice":
            return Click()
        first = next((each.number for each in wait.choices if each.enabled), 0)
        return first if self.selected is None else self.selected

    def select(self, number: int) -> None:
        wait = self._machine.waiting
        if not wait or wait.kind != "choice":
            raise InvalidValueError("the script is not waiting for a choice")
        offered = [each.number for each in wait.choices if each.enabled]
        if wait.choices and number not in offered:
            raise InvalidValueError(f"expected option {' or '.join(map(str, offered))}, found {number}")
        self.selected = number

    def carry_on(self, motion: Callable[[int], Stop], times: int = 1) -> None:
        """Start a motion that was asked for at the console."""
        self._strides.clear()
        self._begin(lambda: motion(SLICE_STEPS))
        self._repeats = repeat(self._next, times - 1)
        self._sender.event("continued", threadId=THREAD, allThreadsContinued=True)

    def _play(self, wait: Wait) -> Answer | None:
        answer, self._answer = self._answer, None
        if answer is not None or (wait.kind == "pause" and self._wishes.has_filter("pause")):
            return answer
        return self._player(wait)

    # Events

    def _hear(self, line: Logged) -> None:
        if line.level >= logging.INFO or (self.shows_media and line.channel == "media"):
            category = "stdout" if line.channel in _GAME_CHANNELS else "console"
            self._say(line.text, "stderr" if line.level >= logging.WARNING else category, line.address)

    def _say(self, text: str, category: str, address: Address) -> None:
        self._sender.output(text, category, **self._places.location(address))

    def announce(self, stop: Stop) -> None:
        reason = _REASONS.get(stop.reason, stop.reason)
        if stop.reason == "breakpoint":
            reason = self._wishes.reason_for(stop.breakpoints[0])
        elif reason == "exception":
            self._say(stop.text, "stderr", stop.address)
        elif stop.reason == "write":
            self._say(stop.text, "console", stop.address)
        elif stop.reason == "waiting" and (wait := self._machine.waiting):
            self._prompt(wait)
        more: dict[str, object] = {"description": stop.text, "text": stop.text} if stop.text else {}
        if ids := self._wishes.ids_of(stop.breakpoints):
            more["hitBreakpointIds"] = ids
        self._stopped(reason, **more)

    def _prompt(self, wait: Wait) -> None:
        if wait.kind == "click":
            self._sender.output("Type `click X,Y` in the debug console, or continue to click at 0,0.")
        elif wait.kind == "choice":
            for each in wait.choices:
                self._sender.output(f"  {each.number}. {each.text}{'' if each.enabled else ' (disabled)'}")
            self._sender.output(
                f"Type `choose N` in the debug console, or continue to take option {self.default_answer()}."
            )

    def _stopped(self, reason: str, **more: object) -> None:
        self._sender.event("stopped", reason=reason, threadId=THREAD, allThreadsStopped=True, **more)

    def _end(self) -> None:
        if said := self._machine.unfinished_message():
            self._say(f"{said.speaker}: {said.text}" if said.speaker else said.text, "stdout", said.address)
        self._sender.event("exited", exitCode=1 if self._machine.fault else 0)
        self._sender.event("terminated")
