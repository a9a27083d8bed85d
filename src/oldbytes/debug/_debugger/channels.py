"""A run's output, in tagged channels of the standard `logging`."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from .._machine.events import Answered, Event, Media, Noted, Overflowed, Printed, Said, Skipped
from .._machine.opening import AnyMachine
from .._machine.program import Address

ROOT = "oldbytes.script"
CHANNELS = ("text", "choice", "print", "media", "machine", "logpoint", "debugger")
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "note": logging.INFO}

logging.getLogger(ROOT).addHandler(logging.NullHandler())


def _describe(event: Event) -> tuple[str, int, str] | None:
    match event:
        case Said():
            return "text", logging.INFO, f"{event.speaker}: {event.text}" if event.speaker else event.text
        case Answered() if event.wait.kind == "choice":
            chosen = [each.text for each in event.wait.choices if each.number == event.answer]
            return "choice", logging.INFO, f"> {chosen[0] if chosen else event.answer}"
        case Printed():
            return "print", logging.INFO, event.text
        case Media():
            return "media", logging.DEBUG, f"{event.name}({', '.join(map(repr, event.arguments))})"
        case Skipped():
            return "machine", logging.DEBUG, f"skipped {event.opcode}"
        case Noted():
            return "machine", _LEVELS[event.severity], f"{event.message} [{event.code}]"
        case Overflowed():
            return "machine", logging.WARNING, "the text overflows its window [overflow]"
    return None


@dataclass(frozen=True, slots=True)
class Logged:
    """A line of output. ``level`` is one of `logging`'s."""

    channel: str
    level: int
    text: str
    step: int
    address: Address


class Channels:
    def __init__(self, machine: AnyMachine) -> None:
        self.listeners: list[Callable[[Logged], None]] = []
        self._machine = machine
        self._loggers = {name: logging.getLogger(f"{ROOT}.{name}") for name in CHANNELS}

    def hear(self, event: Event) -> None:
        if described := _describe(event):
            self.send(Logged(*described, self._machine.steps, event.address))

    def say(self, channel: str, text: str, level: int = logging.INFO) -> None:
        self.send(Logged(channel, level, text, self._machine.steps, self._machine.address))

    def warn(self, text: str) -> None:
        self.say("debugger", text, logging.WARNING)

    def send(self, line: Logged) -> None:
        extra = {"channel": line.channel, "step": line.step, "address": line.address}
        self._loggers[line.channel].log(line.level, "%s", line.text, extra=extra)
        for listener in self.listeners:
            listener(line)
