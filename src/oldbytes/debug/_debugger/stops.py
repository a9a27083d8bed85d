"""Where a debugger stopped, and why."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from .._machine.program import Address, Value
from .._machine.screen import Wait
from .._machine.simulation import Status
from .breakpoints import Breakpoint

Reason: TypeAlias = Literal[
    "start", "step", "breakpoint", "write", "break", "check", "waiting", "halted", "fault", "limit"
]


class Moment(NamedTuple):
    """A point in a run: ``step`` instructions are done, and the next is at ``address``."""

    step: int
    address: Address


@dataclass(frozen=True, slots=True)
class Write:
    """A change to a variable. It is done at ``step``, so the step before is at the writer."""

    step: int
    address: Address
    name: str
    old: Value
    new: Value
    is_edit: bool = False
    """Whether it was set in the debugger."""


@dataclass(frozen=True, slots=True)
class Failure:
    """A check that failed, with the last moment when it was seen to hold."""

    label: str
    message: str
    first_failure: Moment
    last_pass: Moment | None = None


@dataclass(frozen=True, slots=True)
class Stop:
    """Why the debugger is where it is.

    ``start`` is the beginning of the history, ``write`` a data breakpoint, ``break`` the script's own break
    instruction. After ``limit``, and after ``waiting`` and an answer, `Debugger.proceed` goes on.
    """

    reason: Reason
    step: int
    address: Address
    text: str = ""
    """The reason as a sentence, where there is more to say."""
    breakpoints: tuple[Breakpoint, ...] = ()
    write: Write | None = None
    failure: Failure | None = None


@dataclass(frozen=True, slots=True)
class Thread:
    """A running script."""

    id: int
    name: str
    address: Address
    status: Status
    waiting: Wait | None
