"""What a machine tells its listeners."""

from dataclasses import dataclass
from typing import Protocol, TypeAlias

from oldbytes.core import Severity

from .program import Address
from .screen import Answer, Span, Wait

Argument: TypeAlias = "int | str | tuple[Argument, ...]"


@dataclass(frozen=True, slots=True)
class Event:
    """The base of all that a listener hears."""

    address: Address
    """The instruction that caused it."""


@dataclass(frozen=True, slots=True)
class Drawn(Event):
    """Characters were put in a window."""

    span: Span


@dataclass(frozen=True, slots=True)
class Said(Event):
    """A whole message, once it is complete. Its address is where it began."""

    speaker: str
    text: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Overflowed(Event):
    """Text ran past the bottom of its window. ``text`` is the message so far."""

    text: str


@dataclass(frozen=True, slots=True)
class Asked(Event):
    """The script began to wait for the player."""

    wait: Wait


@dataclass(frozen=True, slots=True)
class Answered(Event):
    """The player ended a wait."""

    wait: Wait
    answer: Answer


@dataclass(frozen=True, slots=True)
class Media(Event):
    """A command for something that the machine does not have, with its arguments evaluated."""

    kind: str
    """``graphics``, ``animation``, ``music``, ``sound``, ``voice``, ``movie``, ``title`` or ``delay``."""
    name: str
    arguments: tuple[Argument, ...] = ()
    has_words: bool = False
    """Whether its strings are for the player to read, and so may be translated."""


@dataclass(frozen=True, slots=True)
class Skipped(Event):
    """An instruction was passed over, because its opcode is unknown or switched off."""

    opcode: str


@dataclass(frozen=True, slots=True)
class Noted(Event):
    """Something doubtful happened; or, as an ``error``, a lenient machine repaired a fault."""

    code: str
    severity: Severity
    message: str


@dataclass(frozen=True, slots=True)
class Printed(Event):
    """The script's own debugging output."""

    text: str


@dataclass(frozen=True, slots=True)
class Break(Event):
    """The script asks a debugger to stop. With none listening, nothing happens."""


class Renderer(Protocol):
    """Whatever shows pictures and plays sounds for a machine."""

    def perform(self, command: Media) -> int | None:
        """Carry out a command, and return its result if it has one."""
